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

#ifdef __CUDACC__
#define SHOAL_IS_CONSTANT(x) 1 /* a test costs a GPU thread little, and folds away for a literal */
#else
#define SHOAL_IS_CONSTANT(x) __builtin_constant_p(x)
/* `abs` of a real would truncate on the CPU alone. */
int abs(int); /* NOLINT(readability-redundant-declaration,readability-named-parameter) */
#pragma GCC diagnostic error "-Wabsolute-value"
#endif

#define SHOAL_UNARY(name)                                                                                    \
    SHOAL_INLINE real shoal_real_##name(real x) { return SHOAL_LIBM(name)(x); }
#define SHOAL_BINARY(name)                                                                                   \
    SHOAL_INLINE real shoal_real_##name(real x, real y) { return SHOAL_LIBM(name)(x, y); }

/* gcc calls glibc's vector functions if their declarations offer them. Under names of our own it does not
 * merge sin and cos into sincos, which stays scalar. SHOAL_LIBMVEC is glibc's minor version. */
#if defined(SHOAL_LIBMVEC) && !defined(__clang__)
#define SHOAL_QUOTE(name) #name
#define SHOAL_VECTOR_OF(name) __asm__(SHOAL_QUOTE(name)) __attribute__((simd("notinbranch"), const, nothrow))
#define SHOAL_VECTOR_UNARY(name) real shoal_real_##name(real) SHOAL_VECTOR_OF(SHOAL_LIBM(name));
#define SHOAL_VECTOR_BINARY(name) real shoal_real_##name(real, real) SHOAL_VECTOR_OF(SHOAL_LIBM(name));
#else
#define SHOAL_VECTOR_UNARY SHOAL_UNARY
#define SHOAL_VECTOR_BINARY SHOAL_BINARY
#endif
#if defined(SHOAL_LIBMVEC) && SHOAL_LIBMVEC >= 35
#define SHOAL_NEWER_UNARY SHOAL_VECTOR_UNARY
#define SHOAL_NEWER_BINARY SHOAL_VECTOR_BINARY
#else
#define SHOAL_NEWER_UNARY SHOAL_UNARY
#define SHOAL_NEWER_BINARY SHOAL_BINARY
#endif

/* clang-format off */
SHOAL_VECTOR_UNARY(sin) SHOAL_VECTOR_UNARY(cos) SHOAL_VECTOR_UNARY(exp) SHOAL_VECTOR_UNARY(log)
SHOAL_VECTOR_BINARY(pow)
SHOAL_NEWER_UNARY(tan) SHOAL_NEWER_UNARY(asin) SHOAL_NEWER_UNARY(acos) SHOAL_NEWER_UNARY(atan)
SHOAL_NEWER_UNARY(sinh) SHOAL_NEWER_UNARY(cosh) SHOAL_NEWER_UNARY(tanh)
SHOAL_NEWER_UNARY(asinh) SHOAL_NEWER_UNARY(acosh) SHOAL_NEWER_UNARY(atanh)
SHOAL_NEWER_UNARY(exp2) SHOAL_NEWER_UNARY(expm1) SHOAL_NEWER_UNARY(log2) SHOAL_NEWER_UNARY(log10)
SHOAL_NEWER_UNARY(log1p) SHOAL_NEWER_UNARY(cbrt) SHOAL_NEWER_UNARY(erf) SHOAL_NEWER_UNARY(erfc)
SHOAL_NEWER_BINARY(atan2) SHOAL_NEWER_BINARY(hypot)
SHOAL_UNARY(fabs) SHOAL_UNARY(floor) SHOAL_UNARY(ceil) SHOAL_UNARY(trunc) SHOAL_UNARY(round) SHOAL_UNARY(rint)
SHOAL_UNARY(tgamma) SHOAL_UNARY(lgamma)
SHOAL_BINARY(copysign) SHOAL_BINARY(fmod) SHOAL_BINARY(remainder) SHOAL_BINARY(fdim) SHOAL_BINARY(nextafter)

/* As C's, they pass over a NaN. Of two zeros they give the first, where libm's differ between builds. */
SHOAL_INLINE real shoal_real_fmin(real x, real y) { return ((y < x) | (x != x)) ? y : x; }
/* clang-format on */
SHOAL_INLINE real shoal_real_fmax(real x, real y) { return ((y > x) | (x != x)) ? y : x; }

/* Squares, cubes and fourth powers are products: many times faster, and good to 2 ulp. */
SHOAL_INLINE real shoal_real_power(real x, real y)
{
    if (SHOAL_IS_CONSTANT(y) && (y == 2 || y == 3 || y == 4))
        return x * x * (y == 2 ? 1 : y == 3 ? x : x * x);
    return shoal_real_pow(x, y);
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
