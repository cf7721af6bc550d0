/* Compares one archived trajectory with its reference solution, and sets the allowed error from control runs.
 * A piecewise comparison restarts both from the archived states. */
#ifndef SHOAL_VALIDATION_COMPARE_COMPARISON_H
#define SHOAL_VALIDATION_COMPARE_COMPARISON_H

#include "reference/solution.h"

typedef struct Comparison {
    Study *study;
    const SampledTrajectory *trajectory;
    Solution reference, control_run;
    Scheme scheme;        /* of the reference */
    double amplification; /* the largest error, in tolerances, of scheme_amplification */
    int exhausted;        /* control runs that ran out of work */

    /* Beyond the free tolerances, for each value. */
    double *allowed;       /* an error within this passes */
    double *spread;        /* the same but for being too wide; NaN until a control run gets there */
    double *coarse_spread; /* from coarse control runs. An error within either spread is undecided */
    uint8_t *verdict;
} Comparison;

/* Gives each compared value its verdict. The rows are in the trajectory's arena. */
bool compare_trajectory(Study *study, SampledTrajectory *trajectory, bool piecewise, Comparison *comparison);

/* The largest error that passes; for a value that does not pass, the largest that is not wrong. */
double allowance_at(const Comparison *comparison, int64_t i);

/* A value that only one side has is infinitely far off. */
static inline double distance(double a, double b)
{
    if (a == b || (isnan(a) && isnan(b)))
        return 0;
    return isfinite(a) && isfinite(b) ? fabs(a - b) : INFINITY;
}

static inline double error_at(const Comparison *comparison, int64_t i)
{
    return distance(comparison->trajectory->archived[i], comparison->reference.values[i]);
}

#endif
