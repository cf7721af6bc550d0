/* The maths functions on lanes: shoal_math_NAME_lanes. Each lane gets the bits of the scalar function.
 * Include this after simd/lanes.h. */
#ifndef SHOAL_SIMD_MATHS_LANES_H
#define SHOAL_SIMD_MATHS_LANES_H

#include <shoal/maths/scalar.h>

#if SHOAL_SINGLE
#define SHOAL_LANE_F(name) shoal_math_##name##_f32
#else
#define SHOAL_LANE_F(name) shoal_math_##name##_f64
#endif

#if LANES == 1
#define shoal_math_acos_lanes SHOAL_LANE_F(acos)
#define shoal_math_acosh_lanes SHOAL_LANE_F(acosh)
#define shoal_math_asin_lanes SHOAL_LANE_F(asin)
#define shoal_math_asinh_lanes SHOAL_LANE_F(asinh)
#define shoal_math_atan_lanes SHOAL_LANE_F(atan)
#define shoal_math_atan2_lanes SHOAL_LANE_F(atan2)
#define shoal_math_atanh_lanes SHOAL_LANE_F(atanh)
#define shoal_math_cbrt_lanes SHOAL_LANE_F(cbrt)
#define shoal_math_ceil_lanes SHOAL_LANE_F(ceil)
#define shoal_math_copysign_lanes SHOAL_LANE_F(copysign)
#define shoal_math_cos_lanes SHOAL_LANE_F(cos)
#define shoal_math_cosh_lanes SHOAL_LANE_F(cosh)
#define shoal_math_erf_lanes SHOAL_LANE_F(erf)
#define shoal_math_erfc_lanes SHOAL_LANE_F(erfc)
#define shoal_math_exp_lanes SHOAL_LANE_F(exp)
#define shoal_math_exp2_lanes SHOAL_LANE_F(exp2)
#define shoal_math_expm1_lanes SHOAL_LANE_F(expm1)
#define shoal_math_fabs_lanes SHOAL_LANE_F(fabs)
#define shoal_math_fdim_lanes SHOAL_LANE_F(fdim)
#define shoal_math_floor_lanes SHOAL_LANE_F(floor)
#define shoal_math_fma_lanes SHOAL_LANE_F(fma)
#define shoal_math_fmax_lanes SHOAL_LANE_F(fmax)
#define shoal_math_fmin_lanes SHOAL_LANE_F(fmin)
#define shoal_math_fmod_lanes SHOAL_LANE_F(fmod)
#define shoal_math_hypot_lanes SHOAL_LANE_F(hypot)
#define shoal_math_lgamma_lanes SHOAL_LANE_F(lgamma)
#define shoal_math_log_lanes SHOAL_LANE_F(log)
#define shoal_math_log10_lanes SHOAL_LANE_F(log10)
#define shoal_math_log1p_lanes SHOAL_LANE_F(log1p)
#define shoal_math_log2_lanes SHOAL_LANE_F(log2)
#define shoal_math_nextafter_lanes SHOAL_LANE_F(nextafter)
#define shoal_math_pow_lanes SHOAL_LANE_F(pow)
#define shoal_math_remainder_lanes SHOAL_LANE_F(remainder)
#define shoal_math_rint_lanes SHOAL_LANE_F(rint)
#define shoal_math_round_lanes SHOAL_LANE_F(round)
#define shoal_math_sin_lanes SHOAL_LANE_F(sin)
#define shoal_math_sincos_lanes SHOAL_LANE_F(sincos)
#define shoal_math_sinh_lanes SHOAL_LANE_F(sinh)
#define shoal_math_sqrt_lanes SHOAL_LANE_F(sqrt)
#define shoal_math_tan_lanes SHOAL_LANE_F(tan)
#define shoal_math_tanh_lanes SHOAL_LANE_F(tanh)
#define shoal_math_tgamma_lanes SHOAL_LANE_F(tgamma)
#define shoal_math_trunc_lanes SHOAL_LANE_F(trunc)
#else

/* What <shoal/maths/primitives.h> has for a scalar. A word is as wide as its lane. */
#if SHOAL_SINGLE
#define SHOAL_LANE_BYTES (4 * LANES)
#define SHOAL_TOP_SHIFT 0
#define SHOAL_X86(name, width) __builtin_ia32_##name##ps##width
typedef uint32_t shoal_math_words __attribute__((vector_size(SHOAL_LANE_BYTES)));
typedef int shoal_math_signed __attribute__((vector_size(SHOAL_LANE_BYTES)));
#else
#define SHOAL_LANE_BYTES (8 * LANES)
#define SHOAL_TOP_SHIFT 32
#define SHOAL_X86(name, width) __builtin_ia32_##name##pd##width
typedef uint64_t shoal_math_words __attribute__((vector_size(SHOAL_LANE_BYTES)));
typedef long long shoal_math_signed __attribute__((vector_size(SHOAL_LANE_BYTES)));
#endif
#define SHOAL_AVX2 (SHOAL_LANE_BYTES == 32 && __AVX2__ && __FMA__)
#define SHOAL_AVX512 (SHOAL_LANE_BYTES == 64 && __AVX512DQ__)

SHOAL_INLINE shoal_math_words shoal_math_top_lanes(lanes x) { return (shoal_math_words)x >> SHOAL_TOP_SHIFT; }
SHOAL_INLINE shoal_math_words shoal_math_bottom_lanes(lanes x) { return (shoal_math_words)x; }
SHOAL_INLINE lanes shoal_math_from_top_lanes(shoal_math_words w) { return (lanes)(w << SHOAL_TOP_SHIFT); }

SHOAL_INLINE lanes shoal_math_add_top_lanes(lanes x, shoal_math_words w)
{
    return (lanes)((shoal_math_words)x + (w << SHOAL_TOP_SHIFT));
}

SHOAL_INLINE lanes shoal_math_xor_top_lanes(lanes x, shoal_math_words w)
{
    return (lanes)((shoal_math_words)x ^ (w << SHOAL_TOP_SHIFT));
}

SHOAL_INLINE lanes shoal_math_select_lanes(shoal_math_words test, lanes a, lanes b)
{
#if SHOAL_AVX2
    return SHOAL_X86(blendv, 256)(b, a, (lanes)test);
#else
    return (lanes)(((shoal_math_words)a & test) | ((shoal_math_words)b & ~test));
#endif
}

SHOAL_INLINE int shoal_math_any_lanes(shoal_math_words test)
{
#if SHOAL_AVX512 && SHOAL_SINGLE
    return __builtin_ia32_cvtd2mask512((shoal_math_signed)test) != 0;
#elif SHOAL_AVX512
    return __builtin_ia32_cvtq2mask512((shoal_math_signed)test) != 0;
#elif SHOAL_AVX2
    return SHOAL_X86(movmsk, 256)((lanes)test) != 0;
#else
    uint64_t found = 0;
    SHOAL_MATH_UNROLLED
    for (int l = 0; l < LANES; l++)
        found |= test[l];
    return found != 0;
#endif
}

SHOAL_INLINE lanes shoal_math_look_up_lanes(const real *table, shoal_math_words index)
{
    lanes found = {0};
    SHOAL_MATH_UNROLLED
    for (int l = 0; l < LANES; l++)
        found[l] = table[index[l]];
    return found;
}

SHOAL_INLINE void shoal_math_look_up_pair_lanes(const real *table, shoal_math_words index, lanes *first,
                                                lanes *second)
{
    const shoal_math_words at = index + index;
#if SHOAL_AVX2 && !SHOAL_SINGLE
    typedef double pair __attribute__((vector_size(16), may_alias));
    const lanes even = __builtin_ia32_vinsertf128_pd256((lanes){table[at[0]], table[at[0] + 1]},
                                                        *(const pair *)(table + at[2]), 1);
    const lanes odd = __builtin_ia32_vinsertf128_pd256((lanes){table[at[1]], table[at[1] + 1]},
                                                       *(const pair *)(table + at[3]), 1);
    *first = (lanes){even[0], odd[0], even[2], odd[2]};
    *second = (lanes){even[1], odd[1], even[3], odd[3]};
#else
    *first = shoal_math_look_up_lanes(table, at);
    *second = shoal_math_look_up_lanes(table + 1, at);
#endif
}

SHOAL_INLINE lanes shoal_math_unbias_lanes(shoal_math_words w, int bias)
{
    const real unit_spacing = sizeof(real) == 4 ? 0x1p23F : 0x1p52F;
    return (lanes)(w | (shoal_math_words)(unit_spacing - (lanes){0})) - (unit_spacing + (real)bias);
}

SHOAL_INLINE lanes shoal_math_copysign_lanes(lanes x, lanes y)
{
    const shoal_math_words sign = (shoal_math_words)(-(lanes){0});
    return (lanes)(((shoal_math_words)x & ~sign) | ((shoal_math_words)y & sign));
}

SHOAL_INLINE lanes shoal_math_fabs_lanes(lanes x) { return shoal_math_copysign_lanes(x, (lanes){0}); }

SHOAL_INLINE lanes shoal_math_saturate_lanes(lanes x, real limit)
{
    const lanes high = limit - (lanes){0};
#if SHOAL_AVX2
    return SHOAL_X86(min, 256)(high, SHOAL_X86(max, 256)(-high, x));
#else
    const shoal_math_words beyond = (shoal_math_words)(shoal_math_fabs_lanes(x) > high);
    return shoal_math_select_lanes(beyond, shoal_math_copysign_lanes(high, x), x);
#endif
}

SHOAL_INLINE lanes shoal_math_fma_lanes(lanes x, lanes y, lanes z)
{
#if (SHOAL_AVX512 || SHOAL_AVX2) && __clang_major__ >= 17 /* newer versions drop the builtins below */
    return __builtin_elementwise_fma(x, y, z);
#elif SHOAL_AVX512
    return SHOAL_X86(vfmadd, 512_mask)(x, y, z, (1 << LANES) - 1, 4);
#elif SHOAL_AVX2
    return SHOAL_X86(vfmadd, 256)(x, y, z);
#else
    SHOAL_MATH_UNROLLED
    for (int l = 0; l < LANES; l++)
        z[l] = SHOAL_LANE_F(fma)(x[l], y[l], z[l]);
    return z;
#endif
}

/* These apply a scalar function to each lane. The compiler makes one instruction of the inlined ones. */
#define SHOAL_BY_LANE_1(storage, name, function)                                                             \
    storage lanes shoal_math_##name##_lanes(lanes x)                                                         \
    {                                                                                                        \
        lanes result = {0};                                                                                  \
        for (int l = 0; l < LANES; l++)                                                                      \
            result[l] = SHOAL_LANE_F(function)(x[l]);                                                        \
        return result;                                                                                       \
    }
#define SHOAL_BY_LANE_2(storage, name, function)                                                             \
    storage lanes shoal_math_##name##_lanes(lanes x, lanes y)                                                \
    {                                                                                                        \
        lanes result = {0};                                                                                  \
        for (int l = 0; l < LANES; l++)                                                                      \
            result[l] = SHOAL_LANE_F(function)(x[l], y[l]);                                                  \
        return result;                                                                                       \
    }
SHOAL_BY_LANE_1(SHOAL_INLINE, sqrt, sqrt)
SHOAL_BY_LANE_1(SHOAL_INLINE, floor, floor)
SHOAL_BY_LANE_1(SHOAL_INLINE, ceil, ceil)
SHOAL_BY_LANE_1(SHOAL_INLINE, trunc, trunc)
SHOAL_BY_LANE_1(SHOAL_INLINE, rint, rint)
SHOAL_BY_LANE_1(SHOAL_MATH_FUNCTION, tgamma, tgamma)
SHOAL_BY_LANE_1(SHOAL_MATH_FUNCTION, lgamma, lgamma)
SHOAL_BY_LANE_2(SHOAL_MATH_FUNCTION, fmod, fmod)
SHOAL_BY_LANE_2(SHOAL_MATH_FUNCTION, remainder, remainder)
SHOAL_BY_LANE_2(SHOAL_MATH_FUNCTION, nextafter, nextafter)
SHOAL_BY_LANE_1(SHOAL_MATH_RARE, log_by_lane, log)
SHOAL_BY_LANE_1(SHOAL_MATH_RARE, log2_by_lane, log2)
SHOAL_BY_LANE_1(SHOAL_MATH_RARE, log10_by_lane, log10)
SHOAL_BY_LANE_1(SHOAL_MATH_RARE, log1p_by_lane, log1p)
SHOAL_BY_LANE_1(SHOAL_MATH_RARE, sin_by_lane, sin)
SHOAL_BY_LANE_1(SHOAL_MATH_RARE, cos_by_lane, cos)
SHOAL_BY_LANE_1(SHOAL_MATH_RARE, tan_by_lane, tan)
SHOAL_BY_LANE_1(SHOAL_MATH_RARE, cbrt_by_lane, cbrt)
SHOAL_BY_LANE_1(SHOAL_MATH_RARE, asinh_by_lane, asinh)
SHOAL_BY_LANE_1(SHOAL_MATH_RARE, acosh_by_lane, acosh)
SHOAL_BY_LANE_2(SHOAL_MATH_RARE, pow_by_lane, pow)
SHOAL_BY_LANE_2(SHOAL_MATH_RARE, hypot_by_lane, hypot)

SHOAL_MATH_RARE void shoal_math_sincos_by_lane_lanes(lanes x, lanes *sine, lanes *cosine)
{
    *sine = shoal_math_sin_by_lane_lanes(x);
    *cosine = shoal_math_cos_by_lane_lanes(x);
}

#define SHOAL_MATH_DOUBLE (!SHOAL_SINGLE)
#define SHOAL_MATH_VECTOR 1
#define SHOAL_T lanes
#define SHOAL_WORD shoal_math_words
#define SHOAL_F(name) shoal_math_##name##_lanes
#include <shoal/maths/functions.h>

#endif
#endif
