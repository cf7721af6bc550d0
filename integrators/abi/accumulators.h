/* The accumulators of --stats and --histogram, and the arguments of their kernels. Both sides include this.
 *
 * A sum is kept as digits of 28 bits, each in a 64-bit limb of its own that never carries. Digits lie at
 * fixed powers of two, and the largest magnitude chooses the window of them that is kept. So a limb's content
 * does not depend on how samples are ordered or grouped. */
#ifndef SHOAL_ABI_ACCUMULATORS_H
#define SHOAL_ABI_ACCUMULATORS_H

#include <shoal/exact.h>

enum { DIGIT_BITS = 28, SUM_LIMBS = 5, SQUARE_LIMBS = 6, LIMBS = SUM_LIMBS + SQUARE_LIMBS };

/* The extremes are keys, so that an integer maximum updates them and zero means empty. */
typedef struct Range {
    uint64_t count;
    uint64_t least;    /* the complement of the minimum's key */
    uint64_t greatest; /* the maximum's key */
} Range;

/* In window w, limb k of the sum counts units of 2^(28 (w - k - 1)). The squares follow, in window 2 w. Limbs
 * are signed, in two's complement. */
typedef struct Moments {
    Range range;
    uint64_t limbs[LIMBS];
} Moments;

#define SIGN_BIT 0x8000000000000000ULL

/* Keys are ordered as their values are, with -0 below 0. */
SHOAL_INLINE uint64_t key_of(double value)
{
    const uint64_t bits = shoal_bits_f64(value);
    return bits ^ ((uint64_t)((int64_t)bits >> 63) | SIGN_BIT);
}

SHOAL_INLINE double value_of_key(uint64_t key)
{
    return shoal_from_bits_f64(key & SIGN_BIT ? key ^ SIGN_BIT : ~key);
}

SHOAL_INLINE uint64_t greater(uint64_t a, uint64_t b) { return a > b ? a : b; }

/* An infinity's window is so high that no digit of a finite number lies in it. */
enum { LOWEST_WINDOW = -36, INFINITE_WINDOW = 64 };

/* The lowest window w in which every magnitude is below 2^(28 w) / 4. */
SHOAL_INLINE int32_t window_of(const Range *range)
{
    const uint64_t largest = greater(greater(range->least, range->greatest), SIGN_BIT);
    const int32_t biased = (int32_t)((largest ^ SIGN_BIT) >> 52);
    if (biased == 0x7ff)
        return INFINITE_WINDOW;
    const int32_t excess = biased - 1023 + 3 - LOWEST_WINDOW * DIGIT_BITS;
    return LOWEST_WINDOW + (excess > 0 ? (excess + DIGIT_BITS - 1) / DIGIT_BITS : 0);
}

/* A histogram's counters: below the range, each bin, above the range. */
enum { OUTER_COUNTERS = 2, FEW_COUNTERS = 8192 };

typedef struct Bins {
    double low, high, width, inverse_width;
    int32_t count;
} Bins;

SHOAL_INLINE double bin_edge(const Bins *bins, int32_t edge)
{
    return edge == bins->count ? bins->high : edge * bins->width + bins->low;
}

enum { SAMPLE_DOUBLE, SAMPLE_FLOAT, SAMPLE_INTEGER, SAMPLE_STATUS };

/* An element is a point, a time and a column. Its samples are the point's rows, or every agent of them. The
 * work is cut into tasks, each a slice of one element's samples, which a team of workers shares. */
typedef struct ReduceLaunch {
    int32_t kind;
    int32_t team;          /* a power of two; 1 on the CPU */
    const void *values;    /* row x time x agent x width, from the first column; NULL for SAMPLE_STATUS */
    const uint8_t *status; /* if not NULL, the values of failed rows are left out */
    int64_t times, agents, width, columns;
    int64_t skipped; /* repeats of the first point that precede the batch */
    int64_t rows, repeats;
    int64_t slices, slice_length, tasks;
    uint64_t *aggregates; /* this reduction's part of the first aggregate */
    int64_t aggregate_words;
    Bins bins;
} ReduceLaunch;

#endif
