#include "stats/moments.h"

#include <math.h>
#include <stdbool.h>

/* Adds limbs that belong to a window `drop` lower. Those that fall below the last are lost. */
static void add_limbs(uint64_t *into, const uint64_t *from, int count, int drop)
{
    for (int limb = drop; limb < count; limb++)
        into[limb] += from[limb - drop];
}

static void add_moments(Moments *into, const Moments *from)
{
    const int drop = window_of(&into->range) - window_of(&from->range);
    add_limbs(into->limbs, from->limbs, SUM_LIMBS, drop);
    add_limbs(into->limbs + SUM_LIMBS, from->limbs + SUM_LIMBS, SQUARE_LIMBS, 2 * drop);
}

void moments_merge(Moments *into, const Moments *from)
{
    if (into->range.count == 0) {
        *into = *from;
        return;
    }
    Moments merged = {.range = {into->range.count + from->range.count,
                                greater(into->range.least, from->range.least),
                                greater(into->range.greatest, from->range.greatest)}};
    add_moments(&merged, into);
    add_moments(&merged, from);
    *into = merged;
}

__extension__ typedef unsigned __int128 Wide;
__extension__ typedef __int128 SignedWide;

/* An integer in two's complement, least word first. A sum needs 176 bits, and its square twice that. */
enum { WORDS = 6, SUM_WORDS = 3 };
typedef struct Big {
    uint64_t words[WORDS];
} Big;

static Big big_of_limbs(const uint64_t *limbs, int count)
{
    Big big;
    SignedWide carry = 0;
    int limb = count - 1, bit = 0;
    for (int word = 0; word < WORDS; word++, bit -= 64) {
        for (; limb >= 0 && bit < 64; limb--, bit += DIGIT_BITS)
            carry += (SignedWide)(int64_t)limbs[limb] * (SignedWide)(UINT64_C(1) << bit);
        big.words[word] = (uint64_t)carry;
        carry >>= 64;
    }
    return big;
}

static bool is_negative(const Big *big) { return big->words[WORDS - 1] >> 63; }

static void subtract(Big *from, const Big *amount)
{
    uint64_t borrow = 0;
    for (int word = 0; word < WORDS; word++) {
        const Wide difference = (Wide)from->words[word] - amount->words[word] - borrow;
        from->words[word] = (uint64_t)difference;
        borrow = (uint64_t)(difference >> 127);
    }
}

/* `factor` has SUM_WORDS words, and is not negative. */
static Big multiply(const Big *big, const uint64_t *factor)
{
    Big product = {{0}};
    for (int i = 0; i < SUM_WORDS; i++) {
        Wide carry = 0;
        for (int j = 0; i + j < WORDS; j++) {
            carry += (Wide)factor[i] * big->words[j] + product.words[i + j];
            product.words[i + j] = (uint64_t)carry;
            carry >>= 64;
        }
    }
    return product;
}

/* The number (bits + a fraction, if inexact) * 2^exponent. */
typedef struct Leading {
    Wide bits;
    int exponent;
    bool inexact;
} Leading;

static Leading leading_bits(const Big *big, int exponent)
{
    int top = WORDS - 1;
    while (top > 0 && big->words[top] == 0)
        top--;
    if (big->words[top] == 0)
        return (Leading){0};
    const int zeros = __builtin_clzll(big->words[top]);
    const Wide high = (Wide)big->words[top] << 64 | (top >= 1 ? big->words[top - 1] : 0);
    const Wide low = (Wide)(top >= 2 ? big->words[top - 2] : 0) << zeros;
    Leading leading = {high << zeros | low >> 64, exponent + 64 * (top - 1) - zeros, (uint64_t)low != 0};
    for (int word = 0; word < top - 2; word++)
        leading.inexact |= big->words[word] != 0;
    return leading;
}

/* Rounds to nearest, ties to even. The divisor is below 2^70, which leaves the quotient at least 57 bits. */
static double rounded_quotient(Leading leading, Wide divisor)
{
    if (leading.bits == 0)
        return 0;
    const Wide quotient = leading.bits / divisor;
    const bool inexact = leading.inexact || quotient * divisor != leading.bits;
    const int length = quotient >> 64 ? 128 - __builtin_clzll((uint64_t)(quotient >> 64))
                                      : 64 - __builtin_clzll((uint64_t)quotient);
    const int subnormal = -1074 - leading.exponent,
              dropped = length - 53 > subnormal ? length - 53 : subnormal;
    if (dropped > length)
        return 0;
    const Wide half = (Wide)1 << (dropped - 1);
    const uint64_t kept = (uint64_t)(quotient >> (dropped - 1) >> 1);
    const bool up = (quotient & half) && (inexact || (quotient & (half - 1)) || (kept & 1));
    return ldexp((double)(int64_t)(kept + up), leading.exponent + dropped);
}

/* The variance is (n * squares - sum^2) / (n (n - 1)), whose cancellation costs integers nothing. */
static void describe_finite(const Moments *moments, Description *description)
{
    enum { GAP = (2 * SUM_LIMBS - SQUARE_LIMBS) * DIGIT_BITS }; /* between the units of the two terms */
    _Static_assert(GAP > 64 && GAP < 128, "n * 2^GAP lies in the second and third word");
    const uint64_t n = moments->range.count;
    const int unit = DIGIT_BITS * (window_of(&moments->range) - SUM_LIMBS);
    Big sum = big_of_limbs(moments->limbs, SUM_LIMBS);
    const bool negative = is_negative(&sum);
    if (negative) {
        Big magnitude = {{0}};
        subtract(&magnitude, &sum);
        sum = magnitude;
    }
    const double mean = rounded_quotient(leading_bits(&sum, unit), n);
    description->mean = negative ? -mean : mean;

    const Big squares = big_of_limbs(moments->limbs + SUM_LIMBS, SQUARE_LIMBS);
    const Big sum_squared = multiply(&sum, sum.words);
    Big spread = multiply(&squares, (const uint64_t[SUM_WORDS]){0, n << (GAP - 64), n >> (128 - GAP)});
    subtract(&spread, &sum_squared);
    description->variance = rounded_quotient(leading_bits(&spread, 2 * unit), (Wide)n * (n - 1));
}

Description moments_describe(const Moments *moments)
{
    const Range *range = &moments->range;
    Description description = {NAN, NAN, NAN, NAN};
    if (range->count == 0 || range->count > (uint64_t)STATS_MAX_SAMPLES)
        return description;
    const double min = value_of_key(~range->least), max = value_of_key(range->greatest);
    description.min = min;
    description.max = max;
    if (isinf(min) || isinf(max)) {
        if (min != -max)
            description.mean = isinf(min) ? min : max;
    } else if (min == max || range->count == 1) {
        description.mean = max;
        description.variance = range->count > 1 ? 0 : NAN;
    } else {
        describe_finite(moments, &description);
    }
    return description;
}
