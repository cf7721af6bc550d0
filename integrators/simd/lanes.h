/* The type that the steppers compute on: one real on a GPU, a vector of them on a CPU. Each lane is a
 * trajectory.
 *
 *   lanes  reals; + - * / and comparisons work
 *   ints   integers of at least 32 bits; + - * >> << and comparisons work
 *   mask   the result of a comparison; & and | work
 *
 * A warp stands where a CPU has one vector: all its threads must reach any_lane() and min_over_lanes()
 * together.
 */
#ifndef SHOAL_SIMD_LANES_H
#define SHOAL_SIMD_LANES_H

#include "abi/target.h"

/* The top 32 bits of a positive real are its logarithm to within 0.09 octaves, plus a constant. */
#if SHOAL_SINGLE
#define OCTAVE_BITS 23
#define LOG_OF_ONE 0x3f800000
#define LOG_OF_INFINITY 0x7f800000
#define REAL_EPSILON 0x1p-23F
#else
#define OCTAVE_BITS 20
#define LOG_OF_ONE 0x3ff00000
#define LOG_OF_INFINITY 0x7ff00000
#define REAL_EPSILON 0x1p-52
#endif
#define OCTAVE (1 << OCTAVE_BITS)

#if SHOAL_SINGLE
INLINE real fused(real a, real b, real c) { return shoal_fma_f32(a, b, c); }
INLINE real root_of(real x) { return shoal_sqrt_f32(x); }
INLINE int32_t log_of(real x) { return (int32_t)(shoal_bits_f32(x) & 0x7fffffff); }
INLINE real bits_on(real x, int count) { return shoal_from_bits_f32(shoal_bits_f32(x) + (uint32_t)count); }
INLINE real size_of(real x) { return shoal_from_bits_f32(shoal_bits_f32(x) & 0x7fffffff); }
#else
INLINE real fused(real a, real b, real c) { return shoal_fma_f64(a, b, c); }
INLINE real root_of(real x) { return shoal_sqrt_f64(x); }
INLINE int32_t log_of(real x) { return (int32_t)(shoal_bits_f64(x) >> 32 & 0x7fffffff); }
INLINE real bits_on(real x, int count)
{
    return shoal_from_bits_f64(shoal_bits_f64(x) + (uint64_t)(int64_t)count);
}
INLINE real size_of(real x) { return shoal_from_bits_f64(shoal_bits_f64(x) & 0x7fffffffffffffffULL); }
#endif

INLINE int is_finite(real x) { return log_of(x) < LOG_OF_INFINITY; }
INLINE real next_above(real x) { return x == 0 ? bits_on(0, 1) : bits_on(x, x > 0 ? 1 : -1); }

#if ON_GPU
#include "simd/lanes_gpu.h"
#elif SHOAL_ONE_LANE
#include "simd/lanes_scalar.h"
#else
#include "simd/lanes_cpu.h"
#endif

#define EACH_LANE(l) for (int l = 0; l < LANES; l++)

/* Lanes as an array, for code that the compiler is to vectorise under SIMD_LANES. */
typedef union Spread {
    lanes all;
    real one[LANES];
} Spread;

#ifndef NATIVE_EXTREMES
/* If either is NaN, these give `b`. */
INLINE lanes vmin(lanes a, lanes b) { return vselect(a < b, a, b); }
INLINE lanes vmax(lanes a, lanes b) { return vselect(a > b, a, b); }
INLINE ints vmin_int(ints a, ints b) { return vselect_int(a < b, a, b); }
INLINE ints vmax_int(ints a, ints b) { return vselect_int(a > b, a, b); }
INLINE ints times_int(ints a, int32_t b) { return a * b; }
#endif

/* log_unsigned() is log_lanes() for numbers known not to be negative. A NaN may still have its sign bit set
 * on a GPU, so such logarithms are compared with these. */
#if ON_GPU
INLINE ints higher_log(ints a, ints b) { return (uint32_t)a > (uint32_t)b ? a : b; }
INLINE mask log_is_finite(ints x) { return (uint32_t)x < LOG_OF_INFINITY; }
#else
INLINE ints higher_log(ints a, ints b) { return vmax_int(a, b); }
INLINE mask log_is_finite(ints x) { return x < splat_int(LOG_OF_INFINITY); }
#endif

INLINE mask all_or_none(int on) { return splat_int(on) != splat_int(0); }

#endif
