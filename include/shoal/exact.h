/* Arithmetic that gives the same bits on every CPU and GPU: only IEEE operations and explicit fma.
 * Compile with contraction off. */
#ifndef SHOAL_EXACT_H
#define SHOAL_EXACT_H

#include <stdint.h>

#ifdef __CUDACC__
#define SHOAL_INLINE static __device__ __forceinline__

SHOAL_INLINE double shoal_fma_f64(double a, double b, double c) { return __fma_rn(a, b, c); }
SHOAL_INLINE float shoal_fma_f32(float a, float b, float c) { return __fmaf_rn(a, b, c); }
SHOAL_INLINE double shoal_sqrt_f64(double x) { return __dsqrt_rn(x); }
SHOAL_INLINE float shoal_sqrt_f32(float x) { return __fsqrt_rn(x); }

/* For x from 2^-100 to 2^100: the correctly rounded root, without the branch for other arguments. */
SHOAL_INLINE float shoal_sqrt_tame_f32(float x)
{
    float estimate;
    asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(estimate) : "f"(x));
    const float root = __fmul_rn(x, estimate);
    return __fmaf_rn(__fmaf_rn(-root, root, x), __fmul_rn(estimate, 0.5F), root);
}

SHOAL_INLINE uint64_t shoal_bits_f64(double x) { return (uint64_t)__double_as_longlong(x); }
SHOAL_INLINE uint32_t shoal_bits_f32(float x) { return __float_as_uint(x); }
SHOAL_INLINE double shoal_from_bits_f64(uint64_t bits) { return __longlong_as_double((long long)bits); }
SHOAL_INLINE float shoal_from_bits_f32(uint32_t bits) { return __uint_as_float(bits); }
#else
#define SHOAL_INLINE static inline __attribute__((always_inline, unused))

typedef union {
    double value;
    uint64_t bits;
} shoal_pun_f64;

typedef union {
    float value;
    uint32_t bits;
} shoal_pun_f32;

SHOAL_INLINE double shoal_fma_f64(double a, double b, double c) { return __builtin_fma(a, b, c); }
SHOAL_INLINE float shoal_fma_f32(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
SHOAL_INLINE double shoal_sqrt_f64(double x) { return __builtin_sqrt(x); }
SHOAL_INLINE float shoal_sqrt_f32(float x) { return __builtin_sqrtf(x); }
SHOAL_INLINE float shoal_sqrt_tame_f32(float x) { return __builtin_sqrtf(x); }
SHOAL_INLINE uint64_t shoal_bits_f64(double x) { return ((shoal_pun_f64){.value = x}).bits; }
SHOAL_INLINE uint32_t shoal_bits_f32(float x) { return ((shoal_pun_f32){.value = x}).bits; }
SHOAL_INLINE double shoal_from_bits_f64(uint64_t bits) { return ((shoal_pun_f64){.bits = bits}).value; }
SHOAL_INLINE float shoal_from_bits_f32(uint32_t bits) { return ((shoal_pun_f32){.bits = bits}).value; }
#endif

#define SHOAL_LN2 0.6931471805599453
#define SHOAL_LN2_TAIL 2.3190468138462996e-17

/* The logarithm of a positive normal number, to about 2 ulp: the series of 2 atanh((m - 1) / (m + 1)). */
SHOAL_INLINE double shoal_log_f64(double x)
{
    const int32_t exponent = (int32_t)((int64_t)(shoal_bits_f64(x) - 0x3fe6a09e667f3bcdULL) >> 52);
    const double m = shoal_from_bits_f64(shoal_bits_f64(x) - ((uint64_t)(int64_t)exponent << 52));
    const double s = (m - 1) / (m + 1), z = s * s;
    double p = shoal_fma_f64(2.0 / 19, z, 2.0 / 17);
    p = shoal_fma_f64(p, z, 2.0 / 15);
    p = shoal_fma_f64(p, z, 2.0 / 13);
    p = shoal_fma_f64(p, z, 2.0 / 11);
    p = shoal_fma_f64(p, z, 2.0 / 9);
    p = shoal_fma_f64(p, z, 2.0 / 7);
    p = shoal_fma_f64(p, z, 2.0 / 5);
    p = shoal_fma_f64(p, z, 2.0 / 3);
    return shoal_fma_f64(exponent, SHOAL_LN2, shoal_fma_f64(p, z, 2) * s);
}

/* The same without a division: a Chebyshev interpolant of (log(1 + f) - f) / f^2, good to 2e-7. */
SHOAL_INLINE float shoal_log_f32(float x)
{
    const uint32_t exponent = (shoal_bits_f32(x) - 0x3f3504f3U) & 0xff800000U;
    const float f = shoal_from_bits_f32(shoal_bits_f32(x) - exponent) - 1;
    float p = shoal_fma_f32(0.0878726551F, f, -0.14159647F);
    p = shoal_fma_f32(p, f, 0.148347868F);
    p = shoal_fma_f32(p, f, -0.165884885F);
    p = shoal_fma_f32(p, f, 0.199720497F);
    p = shoal_fma_f32(p, f, -0.250011477F);
    p = shoal_fma_f32(p, f, 0.333336706F);
    p = shoal_fma_f32(p, f, -0.499999971F);
    return shoal_fma_f32((float)(int32_t)exponent, (float)SHOAL_LN2 * 0x1p-23F, shoal_fma_f32(p, f, 1) * f);
}

/* The exponential, to about 1 ulp: Taylor's series after taking out powers of two. */
SHOAL_INLINE double shoal_exp_f64(double x)
{
    if (x != x)
        return x;
    x = x < -750 ? -750 : x > 750 ? 750 : x;
    const int32_t k = (int32_t)shoal_fma_f64(x, 1 / SHOAL_LN2, x < 0 ? -0.5 : 0.5);
    const double r = shoal_fma_f64(-k, SHOAL_LN2_TAIL, shoal_fma_f64(-k, SHOAL_LN2, x));
    double p = 1;
    for (int n = 13; n > 0; n--)
        p = shoal_fma_f64(p, r * (1.0 / n), 1);
    /* Two factors, so that the result overflows and underflows as it should. */
    return p * shoal_from_bits_f64((uint64_t)(1023 + k / 2) << 52) *
           shoal_from_bits_f64((uint64_t)(1023 + k - k / 2) << 52);
}

#endif
