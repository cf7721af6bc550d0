/* How far a Taylor step may go. Lengths are in the unit of the series, as logarithms with 0 for that unit.
 * src/graph/series.h describes the values that these functions read. */
#ifndef SHOAL_STEP_HORIZONS_H
#define SHOAL_STEP_HORIZONS_H

#include "step/controller.h"

/* The degree of the series that the model's graph gives. */
#define DEGREE (ORDER - 1)

#define HORIZON_VALUES                                                                                       \
    (SHOAL_N_MARGINS * DEGREE + 3 * SHOAL_N_EXPONENTIALS + 9 * SHOAL_N_POWERS + SHOAL_HOLDS)

/* The logarithm of the k-th root of a ratio. */
INLINE ints log_root(ints log_ratio, int k) { return (log_ratio >> 16) * (int32_t)(65536.0 / k + 0.5); }

INLINE lanes length_of(ints log_x) { return from_log(log_x + splat_int(LOG_OF_ONE)); }

/* The least ratio of a state's tolerance to its k-th term. */
INLINE ints headroom_of(const Step *step, const ints *tolerances, int k)
{
    ints least = splat_int(0);
    EACH_STATE (i)
        least = less_headroom(i, least, tolerances[i], log_lanes(step->k[k - 1][i]));
    return system_min(least);
}

/* Where the last term reaches a quarter of the tolerance, or the one before it the whole. The error test then
 * seldom fails. One term would not do, since every other term of an odd or even solution vanishes. */
INLINE ints horizon_of_terms(const Step *step, const ints *tolerances)
{
    return vmin_int(log_root(headroom_of(step, tolerances, DEGREE), DEGREE) - splat_int(2 * OCTAVE / DEGREE),
                    log_root(headroom_of(step, tolerances, DEGREE - 1), DEGREE - 1));
}

/* The rounding of 1 / 3 and its like has the same sign in every step, so near the limit of precision it would
 * make invariants drift. This keeps its effect on the third term to a small share of the tolerance. */
INLINE ints horizon_of_rounding(const Step *step, const ints *tolerances)
{
    return log_root(
        vmin_int(headroom_of(step, tolerances, 3), splat_int(900 * OCTAVE)) + splat_int(48 * OCTAVE), 3);
}

/* Where the first or second term of a series reaches its leeway; `longest` if that is nearer. */
INLINE ints horizon_of_leeway(const lanes *values, ints longest)
{
    const ints leeway = vmax_int(log_lanes(values[0]), splat_int(8 * OCTAVE)), first = log_lanes(values[1]),
               second = log_lanes(values[2]);
    const mask binds = log_is_finite(vmax_int(leeway, vmax_int(first, second)));
    return vselect_int(binds, vmin_int(longest, vmin_int(leeway - first, (leeway - second) >> 1)), longest);
}

/* A power shortens a step only so much, since its bounds vanish where its base rests at 0. */
INLINE ints horizon_of_tails(const lanes *values, ints log_x)
{
    values += SHOAL_N_MARGINS * DEGREE;
    EACH_OF (e, SHOAL_N_EXPONENTIALS)
        log_x = horizon_of_leeway(values + 3 * e, log_x);
    values += 3 * SHOAL_N_EXPONENTIALS;
    EACH_OF (p, SHOAL_N_POWERS) {
        const ints either =
            vmax_int(horizon_of_leeway(values + 9 * p, log_x), horizon_of_leeway(values + 9 * p + 3, log_x));
        log_x =
            vmax_int(horizon_of_leeway(values + 9 * p + 6, either), vmin_int(log_x, splat_int(-12 * OCTAVE)));
    }
    return log_x;
}

/* Replaces each margin's series by a concave polynomial that lies below it. If that is positive at both ends
 * of a step, the margin is so throughout. The last two terms stand for those that are missing. */
INLINE void lower_margins(lanes *values)
{
    EACH_OF (m, SHOAL_N_MARGINS) {
        lanes *terms = values + m * DEGREE;
        EACH_INDEX (k, DEGREE)
            if (k >= 2)
                terms[k] = k < DEGREE - 2 ? vmin(terms[k], splat(0)) : splat(-2) * abs_lanes(terms[k]);
    }
}

/* A margin that is NaN lies in a branch that is not taken. */
INLINE mask may_branch(const lanes *values, ints log_x)
{
    const lanes x = length_of(log_x);
    mask crossed = all_or_none(0);
    EACH_OF (m, SHOAL_N_MARGINS) {
        lanes sum = values[m * DEGREE + DEGREE - 1];
        EACH_INDEX (k, DEGREE - 1)
            sum = fma_lanes(sum, x, values[m * DEGREE + DEGREE - 2 - k]);
        crossed |= sum < splat(0);
    }
    return crossed;
}

/* The longest step between two lengths that keeps to the branches, or else the shorter length. The bound is
 * exact to first order, so a few such steps close in on a branch. */
INLINE ints horizon_of_branches(const lanes *values, ints low, ints high)
{
    ROLLED
    for (int turn = 0; turn < 26; turn++) {
        const ints middle = low + ((high - low) >> 1);
        const mask crossed = may_branch(values, middle);
        high = vselect_int(crossed, middle, high);
        low = vselect_int(crossed, low, middle);
    }
    return low;
}

#endif
