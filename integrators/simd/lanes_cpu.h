/* lanes.h on a CPU, in the vector extension of gcc and clang. The x86 builtins spare us <immintrin.h>, which
 * takes longer to compile than the kernel. */
#ifndef SHOAL_SIMD_LANES_CPU_H
#define SHOAL_SIMD_LANES_CPU_H

#if defined(__AVX512DQ__)
#define VECTOR_BYTES 64
#elif defined(__AVX2__) && defined(__FMA__)
#define VECTOR_BYTES 32
#else
#define VECTOR_BYTES 16
#endif

#if SHOAL_SINGLE
#define LANES (VECTOR_BYTES / 4)
typedef int lane_int;
typedef unsigned lane_bits;
#else
#define LANES (VECTOR_BYTES / 8)
typedef long long lane_int;
typedef unsigned long long lane_bits;
#endif

typedef real lanes __attribute__((vector_size(VECTOR_BYTES)));
typedef lane_int ints __attribute__((vector_size(VECTOR_BYTES)));
typedef lane_bits raw_lanes __attribute__((vector_size(VECTOR_BYTES)));
typedef ints mask;

#define LANE(x, l) (x)[l]
#define YES (-1)
#define NO 0
#define FIRST_LANE(set) __builtin_ctz((unsigned)(set) | 1U << (LANES - 1))
/* Left to itself, gcc copies the body for each lane, and takes four times as long to compile. */
#define EACH_LANE_IN(l, lanes_in)                                                                            \
    ROLLED                                                                                                   \
    for (int l##_set = lane_set(lanes_in), l = FIRST_LANE(l##_set); l##_set;                                 \
         l##_set &= l##_set - 1, l = FIRST_LANE(l##_set))
#ifdef __clang__
#define SIMD_LANES(l)                                                                                        \
    _Pragma("clang loop vectorize(assume_safety) unroll(disable)") for (int l = 0; l < LANES; l++)
#else
#define SIMD_LANES(l) _Pragma("omp simd") for (int l = 0; l < LANES; l++)
#endif

INLINE lanes splat(real x) { return x - (lanes){0}; }
INLINE ints splat_int(int32_t x) { return (lane_int)x + (ints){0}; }
INLINE mask invert(mask m) { return ~m; }
INLINE ints vselect_int(mask m, ints a, ints b) { return (a & m) | (b & ~m); }
INLINE lanes vselect(mask m, lanes a, lanes b) { return (lanes)vselect_int(m, (ints)a, (ints)b); }
INLINE lanes abs_lanes(lanes x) { return (lanes)((ints)x & ~(ints)splat((real)-0.0)); }
INLINE lanes with_sign(lanes x, real sign)
{
    return (lanes)((ints)x ^ ((ints)splat(sign) & (ints)splat((real)-0.0)));
}
INLINE ints log_lanes(lanes x) { return (ints)((raw_lanes)abs_lanes(x) >> (8 * sizeof(real) - 32)); }
INLINE ints log_unsigned(lanes x) { return log_lanes(x); }
INLINE lanes from_log(ints x) { return (lanes)((raw_lanes)x << (8 * sizeof(real) - 32)); }

INLINE lanes fma_lanes(lanes a, lanes b, lanes c)
{
#if VECTOR_BYTES > 16 && __clang_major__ >= 17 /* newer versions drop the builtins below */
    return __builtin_elementwise_fma(a, b, c);
#elif VECTOR_BYTES == 64 && SHOAL_SINGLE
    return __builtin_ia32_vfmaddps512_mask(a, b, c, 0xffff, 4);
#elif VECTOR_BYTES == 64
    return __builtin_ia32_vfmaddpd512_mask(a, b, c, 0xff, 4);
#elif VECTOR_BYTES == 32 && SHOAL_SINGLE
    return __builtin_ia32_vfmaddps256(a, b, c);
#elif VECTOR_BYTES == 32
    return __builtin_ia32_vfmaddpd256(a, b, c);
#else
    for (int l = 0; l < LANES; l++)
        c[l] = fused(a[l], b[l], c[l]);
    return c;
#endif
}

/* gcc does not see a minimum in a comparison and a choice, and these lie on the controller's critical path.
 * An integer lane holds a 32-bit value and its sign, so comparing its halves apart gives the right answer. */
#if VECTOR_BYTES > 16 && !defined(__clang__)
#define NATIVE_EXTREMES
typedef int halves __attribute__((vector_size(VECTOR_BYTES)));
#if VECTOR_BYTES == 32
#define EXTREME_INT(kind, a, b) __builtin_ia32_p##kind##sd256(a, b)
#define EXTREME_F32(kind, a, b) __builtin_ia32_##kind##ps256(a, b)
#define EXTREME_F64(kind, a, b) __builtin_ia32_##kind##pd256(a, b)
#else
#define EXTREME_INT(kind, a, b) __builtin_ia32_p##kind##sd512_mask(a, b, a, 0xffff)
#define EXTREME_F32(kind, a, b) __builtin_ia32_##kind##ps512_mask(a, b, a, 0xffff, 4)
#define EXTREME_F64(kind, a, b) __builtin_ia32_##kind##pd512_mask(a, b, a, 0xff, 4)
#endif
#if SHOAL_SINGLE
#define EXTREME EXTREME_F32
#else
#define EXTREME EXTREME_F64
#endif
INLINE lanes vmin(lanes a, lanes b) { return EXTREME(min, a, b); }
INLINE lanes vmax(lanes a, lanes b) { return EXTREME(max, a, b); }
INLINE ints vmin_int(ints a, ints b) { return (ints)EXTREME_INT(min, (halves)a, (halves)b); }
INLINE ints vmax_int(ints a, ints b) { return (ints)EXTREME_INT(max, (halves)a, (halves)b); }

/* For the same path. gcc makes a long chain of shifts and sums of a product in 64 bits. */
INLINE ints times_int(ints a, int32_t b)
{
#if SHOAL_SINGLE
    return a * b;
#elif VECTOR_BYTES == 32
    return (ints)__builtin_ia32_pmuldq256((halves)a, (halves)splat_int(b));
#else
    typedef long long products __attribute__((vector_size(VECTOR_BYTES)));
    return (ints)__builtin_ia32_pmuldq512_mask((halves)a, (halves)splat_int(b), (products)a, 0xff);
#endif
}
#endif

/* Bit l tells lane l. */
INLINE int lane_set(mask m)
{
#if VECTOR_BYTES == 64 && SHOAL_SINGLE
    return __builtin_ia32_cvtd2mask512(m);
#elif VECTOR_BYTES == 64
    return __builtin_ia32_cvtq2mask512(m);
#elif VECTOR_BYTES == 32 && SHOAL_SINGLE
    return __builtin_ia32_movmskps256((lanes)m);
#elif VECTOR_BYTES == 32
    return __builtin_ia32_movmskpd256((lanes)m);
#else
    int set = 0;
    for (int l = 0; l < LANES; l++)
        set |= (int)(m[l] & 1) << l;
    return set;
#endif
}

INLINE int any_lane(mask m) { return lane_set(m) != 0; }

INLINE int32_t min_over_lanes(ints x)
{
    lane_int found = x[0];
    for (int l = 1; l < LANES; l++)
        found = x[l] < found ? x[l] : found;
    return (int32_t)found;
}

#endif
