/* `real`, and the maths functions on it. A model gets these through <shoal/model.h>.
 *
 * Each function is a macro that takes arguments, so its name stays free for members and variables. */
#ifndef SHOAL_MATHS_H
#define SHOAL_MATHS_H

/* These names belong to the model, not to libm's Bessel and gamma functions. */
#define gamma shoal_libm_gamma
#define j0 shoal_libm_j0
#define j1 shoal_libm_j1
#define jn shoal_libm_jn
#define y0 shoal_libm_y0
#define y1 shoal_libm_y1
#define yn shoal_libm_yn
#include <math.h>
#undef gamma
#undef j0
#undef j1
#undef jn
#undef y0
#undef y1
#undef yn

/* <tgmath.h> would take the name I, and this file does its job. */
#define _TGMATH_H 1
#define __CLANG_TGMATH_H 1

#include <shoal/exact.h>

#if defined(SHOAL_SINGLE) && SHOAL_SINGLE
typedef float real;
#define SHOAL_LIBM(name) name##f
#define SHOAL_EXACT(name) shoal_##name##_f32
#else
typedef double real;
#define SHOAL_LIBM(name) name
#define SHOAL_EXACT(name) shoal_##name##_f64
#endif

#ifndef __CUDACC__
/* `abs` of a real would truncate on the CPU alone. */
int abs(int); /* NOLINT(readability-redundant-declaration,readability-named-parameter) */
#pragma GCC diagnostic error "-Wabsolute-value"
#endif

#define SHOAL_UNARY(name)                                                                                    \
    SHOAL_INLINE real shoal_real_##name(real x) { return SHOAL_LIBM(name)(x); }
#define SHOAL_BINARY(name)                                                                                   \
    SHOAL_INLINE real shoal_real_##name(real x, real y) { return SHOAL_LIBM(name)(x, y); }

/* clang-format off */
SHOAL_UNARY(acos) SHOAL_UNARY(acosh) SHOAL_UNARY(asin) SHOAL_UNARY(asinh) SHOAL_UNARY(atan)
SHOAL_UNARY(atanh) SHOAL_UNARY(cbrt) SHOAL_UNARY(ceil) SHOAL_UNARY(cos) SHOAL_UNARY(cosh)
SHOAL_UNARY(erf) SHOAL_UNARY(erfc) SHOAL_UNARY(exp) SHOAL_UNARY(exp2) SHOAL_UNARY(expm1)
SHOAL_UNARY(fabs) SHOAL_UNARY(floor) SHOAL_UNARY(lgamma) SHOAL_UNARY(log) SHOAL_UNARY(log10)
SHOAL_UNARY(log1p) SHOAL_UNARY(log2) SHOAL_UNARY(rint) SHOAL_UNARY(round) SHOAL_UNARY(sin)
SHOAL_UNARY(sinh) SHOAL_UNARY(tan) SHOAL_UNARY(tanh) SHOAL_UNARY(tgamma) SHOAL_UNARY(trunc)
SHOAL_BINARY(atan2) SHOAL_BINARY(copysign) SHOAL_BINARY(fdim) SHOAL_BINARY(fmod)
SHOAL_BINARY(hypot) SHOAL_BINARY(nextafter) SHOAL_BINARY(pow) SHOAL_BINARY(remainder)

/* As C's, these pass over a NaN. Adding 0 makes every zero positive: builds differ on which of two they pick. */
#ifdef __CUDACC__
    /* clang-format on */
    SHOAL_INLINE real shoal_real_fmin(real x, real y)
{
    return SHOAL_LIBM(fmin)(x, y) + 0;
}
SHOAL_INLINE real shoal_real_fmax(real x, real y) { return SHOAL_LIBM(fmax)(x, y) + 0; }
#else
                                SHOAL_INLINE real shoal_real_fmin(real x, real y)
{
    return (((y < x) | (x != x)) ? y : x) + 0;
}
SHOAL_INLINE real shoal_real_fmax(real x, real y) { return (((y > x) | (x != x)) ? y : x) + 0; }
#endif

/* Squares, cubes and fourth powers are products: many times faster, and good to 2 ulp. */
SHOAL_INLINE real shoal_real_power(real x, real y)
{
#ifndef __CUDACC__
    if (__builtin_constant_p(y) && y == (real)0.5) /* gcc would take the root in vector code alone */
        return SHOAL_EXACT(sqrt)(x);
#endif
    const int small = (y == 2) | (y == 3) | (y == 4);
    const real product = x * x * (y == 2 ? 1 : y == 3 ? x : x * x);
    return small ? product : shoal_real_pow(x, y);
}

#define acos(x) shoal_real_acos(x)
#define acosh(x) shoal_real_acosh(x)
#define asin(x) shoal_real_asin(x)
#define asinh(x) shoal_real_asinh(x)
#define atan(x) shoal_real_atan(x)
#define atanh(x) shoal_real_atanh(x)
#define cbrt(x) shoal_real_cbrt(x)
#define ceil(x) shoal_real_ceil(x)
#define cos(x) shoal_real_cos(x)
#define cosh(x) shoal_real_cosh(x)
#define erf(x) shoal_real_erf(x)
#define erfc(x) shoal_real_erfc(x)
#define exp(x) shoal_real_exp(x)
#define exp2(x) shoal_real_exp2(x)
#define expm1(x) shoal_real_expm1(x)
#define fabs(x) shoal_real_fabs(x)
#define floor(x) shoal_real_floor(x)
#define lgamma(x) shoal_real_lgamma(x)
#define log(x) shoal_real_log(x)
#define log10(x) shoal_real_log10(x)
#define log1p(x) shoal_real_log1p(x)
#define log2(x) shoal_real_log2(x)
#define rint(x) shoal_real_rint(x)
#define round(x) shoal_real_round(x)
#define sin(x) shoal_real_sin(x)
#define sinh(x) shoal_real_sinh(x)
#define tan(x) shoal_real_tan(x)
#define tanh(x) shoal_real_tanh(x)
#define tgamma(x) shoal_real_tgamma(x)
#define trunc(x) shoal_real_trunc(x)
#define atan2(x, y) shoal_real_atan2(x, y)
#define copysign(x, y) shoal_real_copysign(x, y)
#define fdim(x, y) shoal_real_fdim(x, y)
#define fmax(x, y) shoal_real_fmax(x, y)
#define fmin(x, y) shoal_real_fmin(x, y)
#define fmod(x, y) shoal_real_fmod(x, y)
#define hypot(x, y) shoal_real_hypot(x, y)
#define nextafter(x, y) shoal_real_nextafter(x, y)
#define remainder(x, y) shoal_real_remainder(x, y)
#define pow(x, y) shoal_real_power(x, y)
#define sqrt(x) SHOAL_EXACT(sqrt)((real)(x))
#define fma(x, y, z) SHOAL_EXACT(fma)((real)(x), (real)(y), (real)(z))

/* The constants are reals, so that they do not promote single precision. */
#undef M_E
#undef M_LN2
#undef M_LN10
#undef M_PI
#undef M_PI_2
#undef M_PI_4
#undef M_SQRT2
#undef M_SQRT1_2
#define M_E ((real)2.718281828459045)
#define M_LN2 ((real)0.6931471805599453)
#define M_LN10 ((real)2.302585092994046)
#define M_PI ((real)3.141592653589793)
#define M_PI_2 ((real)1.5707963267948966)
#define M_PI_4 ((real)0.7853981633974483)
#define M_SQRT2 ((real)1.4142135623730951)
#define M_SQRT1_2 ((real)0.7071067811865476)

#endif
