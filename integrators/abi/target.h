/* What differs between a GPU and a CPU for any kernel: entry points, workers and integer atomics. */
#ifndef SHOAL_ABI_TARGET_H
#define SHOAL_ABI_TARGET_H

#include <shoal/exact.h>

#define INLINE SHOAL_INLINE

/* A GPU thread, or a CPU thread, among those of one launch. */
typedef struct Worker {
    int64_t index, count;
} Worker;

#ifdef __CUDACC__
#define ON_GPU 1
#define TABLE static constexpr __constant__
#define SCATTERED_TABLE static const __device__ /* one whose index differs between threads */
#define CONSTANT constexpr INLINE
#define OUTLINED static __device__ __noinline__
#define UNROLLED _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")

/* KERNEL(name, Arguments) { ... } defines the entry point "shoal_name". Its body sees `arguments` and
 * `worker`. */
#define KERNEL(name, Arguments) BOUNDED_KERNEL(name, Arguments, )
#define BOUNDED_KERNEL(name, Arguments, bounds)                                                              \
    INLINE void name##_body(const Arguments *arguments, Worker worker);                                      \
    extern "C" __global__ void bounds shoal_##name(const __grid_constant__ Arguments arguments)              \
    {                                                                                                        \
        const Worker worker = {(int64_t)blockIdx.x * blockDim.x + threadIdx.x,                               \
                               (int64_t)gridDim.x * blockDim.x};                                             \
        name##_body(&arguments, worker);                                                                     \
    }                                                                                                        \
    INLINE void name##_body(const Arguments *arguments, Worker worker)

/* The same, for arguments that are too large to pass by value. They lie in the GPU's memory. */
#define INDIRECT_KERNEL(name, Arguments, bounds)                                                             \
    INLINE void name##_body(const Arguments *arguments, Worker worker);                                      \
    extern "C" __global__ void bounds shoal_##name(const Arguments *__restrict__ arguments)                  \
    {                                                                                                        \
        const Worker worker = {(int64_t)blockIdx.x * blockDim.x + threadIdx.x,                               \
                               (int64_t)gridDim.x * blockDim.x};                                             \
        name##_body(arguments, worker);                                                                      \
    }                                                                                                        \
    INLINE void name##_body(const Arguments *arguments, Worker worker)

/* This worker's share of `total` items: interleaved on a GPU, contiguous on a CPU. */
#define EACH_ITEM(item, total) for (int64_t item = worker.index; item < (total); item += worker.count)

INLINE uint64_t atomic_add(uint64_t *to, uint64_t value)
{
    return atomicAdd((unsigned long long *)to, value);
}
INLINE void atomic_max(uint64_t *to, uint64_t value) { atomicMax((unsigned long long *)to, value); }
#else
#define ON_GPU 0
#define TABLE static const __attribute__((unused))
#define SCATTERED_TABLE TABLE
#define CONSTANT INLINE
#define OUTLINED static __attribute__((noinline, flatten, unused))
#ifdef __clang__
#define UNROLLED _Pragma("unroll")
#else
#define UNROLLED _Pragma("GCC unroll 64")
#endif
#define ROLLED _Pragma("GCC unroll 1")

#define KERNEL(name, Arguments)                                                                              \
    __attribute__((visibility("default"), flatten)) void shoal_##name(const Arguments *arguments,            \
                                                                      Worker worker);                        \
    void shoal_##name(const Arguments *arguments, __attribute__((unused)) Worker worker)
#define BOUNDED_KERNEL(name, Arguments, bounds) KERNEL(name, Arguments)

#define EACH_ITEM(item, total)                                                                               \
    for (int64_t item = worker.index * (total) / worker.count,                                               \
                 item##_end = (worker.index + 1) * (total) / worker.count;                                   \
         item < item##_end; item++)

INLINE uint64_t atomic_add(uint64_t *to, uint64_t value)
{
    return __atomic_fetch_add(to, value, __ATOMIC_RELAXED);
}

INLINE void atomic_max(uint64_t *to, uint64_t value)
{
    uint64_t seen = __atomic_load_n(to, __ATOMIC_RELAXED);
    while (seen < value &&
           !__atomic_compare_exchange_n(to, &seen, value, 1, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
}
#endif

/* One bit pattern for "no value", since processors differ in the NaN that they make. */
INLINE double missing(void) { return shoal_from_bits_f64(0x7ff8000000000000ULL); }
INLINE double storable(double value) { return value == value ? value : missing(); }

#endif
