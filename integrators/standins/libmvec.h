/* Lets a CPU kernel call glibc's vector maths functions, which come with -lm.
 *
 * Each width of such a function rounds in its own way, and the compiler picks a width at each call. So that
 * its choice changes no bit, the scalar and the narrower forms are defined here: they repeat their argument
 * across a register and jump to the widest. The names are those of the x86-64 vector function ABI. */
#include <features.h>

#if defined(__AVX2__) && __GLIBC_MINOR__ >= 22

#if SHOAL_SINGLE
#define SHOAL_MVEC_REAL float
#define SHOAL_MVEC_NAME(name) name##f
#define SHOAL_MVEC_SHAPE "f, ss, 4, 8, 16"
#else
#define SHOAL_MVEC_REAL double
#define SHOAL_MVEC_NAME(name) name
#define SHOAL_MVEC_SHAPE ", sd, 2, 4, 8"
#endif

/* clang-format off */
/* clang calls no form that is wider than 256 bits. */
#if defined(__AVX512F__) && !defined(__clang__)
__asm__(".macro shoal_widen name, v, f, s, n128, n256, n512\n"
        "\\name\\f:                    vbroadcast\\s %xmm0, %ymm0; vbroadcast\\s %xmm1, %ymm1\n"
        "_ZGVbN\\n128\\v\\()_\\name\\f: vinsertf128 $1, %xmm0, %ymm0, %ymm0; vinsertf128 $1, %xmm1, %ymm1, %ymm1\n"
        "_ZGVcN\\n256\\v\\()_\\name\\f:\n"
        "_ZGVdN\\n256\\v\\()_\\name\\f: vinsertf64x4 $1, %ymm0, %zmm0, %zmm0; vinsertf64x4 $1, %ymm1, %zmm1, %zmm1\n"
        "jmp _ZGVeN\\n512\\v\\()_\\name\\f@PLT\n"
        ".endm");
#else
__asm__(".macro shoal_widen name, v, f, s, n128, n256, n512\n"
        "shoal_scalar_\\name:\n"
        "\\name\\f:                    vbroadcast\\s %xmm0, %ymm0; vbroadcast\\s %xmm1, %ymm1\n"
        "_ZGVbN\\n128\\v\\()_\\name\\f: vinsertf128 $1, %xmm0, %ymm0, %ymm0; vinsertf128 $1, %xmm1, %ymm1, %ymm1\n"
        "_ZGVcN\\n256\\v\\()_\\name\\f: jmp _ZGVdN\\n256\\v\\()_\\name\\f@PLT\n"
        ".endm");
#endif

#ifdef __clang__
#define SHOAL_MVEC_OFFER(name, ...)
#else
#define SHOAL_MVEC_OFFER(name, ...) \
    __attribute__((simd("notinbranch"), const, nothrow)) SHOAL_MVEC_REAL SHOAL_MVEC_NAME(name)(__VA_ARGS__);
#endif
#define SHOAL_MVEC(name, v, ...) \
    SHOAL_MVEC_OFFER(name, __VA_ARGS__) \
    __asm__(".pushsection .text; shoal_widen " #name ", " #v ", " SHOAL_MVEC_SHAPE "\n.popsection");
#define SHOAL_MVEC_1(name) SHOAL_MVEC(name, v, SHOAL_MVEC_REAL)
#define SHOAL_MVEC_2(name) SHOAL_MVEC(name, vv, SHOAL_MVEC_REAL, SHOAL_MVEC_REAL)

SHOAL_MVEC_1(sin) SHOAL_MVEC_1(cos) SHOAL_MVEC_1(exp) SHOAL_MVEC_1(log) SHOAL_MVEC_2(pow)
#if __GLIBC_MINOR__ >= 35
SHOAL_MVEC_1(tan) SHOAL_MVEC_1(asin) SHOAL_MVEC_1(acos) SHOAL_MVEC_1(atan) SHOAL_MVEC_2(atan2)
SHOAL_MVEC_1(sinh) SHOAL_MVEC_1(cosh) SHOAL_MVEC_1(tanh) SHOAL_MVEC_1(asinh) SHOAL_MVEC_1(acosh)
SHOAL_MVEC_1(atanh) SHOAL_MVEC_1(exp2) SHOAL_MVEC_1(expm1) SHOAL_MVEC_1(log2) SHOAL_MVEC_1(log10)
SHOAL_MVEC_1(log1p) SHOAL_MVEC_1(cbrt) SHOAL_MVEC_1(erf) SHOAL_MVEC_1(erfc) SHOAL_MVEC_2(hypot)
#endif

/* clang merges a scalar sin and cos into sincos. */
#ifdef __clang__
SHOAL_MVEC_REAL shoal_scalar_sin(SHOAL_MVEC_REAL), shoal_scalar_cos(SHOAL_MVEC_REAL);
void SHOAL_MVEC_NAME(sincos)(SHOAL_MVEC_REAL x, SHOAL_MVEC_REAL *sine, SHOAL_MVEC_REAL *cosine)
{
    *sine = shoal_scalar_sin(x);
    *cosine = shoal_scalar_cos(x);
}
#endif
/* clang-format on */

#endif
