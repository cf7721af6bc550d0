// What the CUDA peers share. A failure is thrown as its message, and `guarded` returns it.
#ifndef SHOAL_BENCH_GPU_CUH
#define SHOAL_BENCH_GPU_CUH

#include "peer.h"

#include <cuda_runtime.h>

static inline void check(cudaError_t code)
{
    if (code != cudaSuccess)
        throw cudaGetErrorString(code);
}

template <class Work> static const char *guarded(Work work)
{
    try {
        work();
        return nullptr;
    } catch (const char *message) {
        return message;
    }
}

template <class T> struct DeviceArray {
    T *data = nullptr;
    explicit DeviceArray(int64_t count) { check(cudaMalloc(&data, count * sizeof(T))); }
    DeviceArray(const DeviceArray &) = delete;
    ~DeviceArray() { cudaFree(data); }
};

// The device's time for whatever `launch` starts.
template <class Launch> static double time_kernels(Launch launch)
{
    cudaEvent_t start, stop;
    float milliseconds = 0;
    check(cudaEventCreate(&start));
    check(cudaEventCreate(&stop));
    check(cudaEventRecord(start));
    launch();
    check(cudaGetLastError());
    check(cudaEventRecord(stop));
    check(cudaEventSynchronize(stop));
    check(cudaEventElapsedTime(&milliseconds, start, stop));
    check(cudaEventDestroy(start));
    check(cudaEventDestroy(stop));
    return 1e-3 * milliseconds;
}

// Also loads the kernel, so call it before timing.
template <class Kernel> static void describe_kernel(Kernel kernel, Outcome *outcome)
{
    cudaFuncAttributes attributes;
    check(cudaFuncGetAttributes(&attributes, kernel));
    outcome->registers = attributes.numRegs;
    outcome->local_bytes = (int)attributes.localSizeBytes;
}

#endif
