/* The derivatives of a solution by one name, from solutions with that name's value shifted. They follow the
 * name through everything that the model does with it, and share nothing with the run's tangent equations. */
#ifndef SHOAL_VALIDATION_REFERENCE_DIFFERENCES_H
#define SHOAL_VALIDATION_REFERENCE_DIFFERENCES_H

#include "reference/solution.h"

enum { SHIFTS = 5, UNSHIFTED = 2 };

/* Rows of the study's `extended` size. They are at -2, -1, 0, 1 and 2 times `shift`, and NaN where not
 * reached. */
typedef struct Differences {
    double shift;
    double *rows[SHIFTS];
} Differences;

typedef struct Derivative {
    double value, uncertainty; /* NaN if the solutions do not tell */
} Derivative;

/* Integrates with the value of `slot` changed, into an extended row. */
bool solve_shifted(Study *study, const SampledTrajectory *trajectory, const Scheme *scheme, int64_t slot,
                   double change, double *row);

/* Fills all rows but the unshifted one, which is given. `shift` is a first guess: it is changed until it
 * moves the solution by about DIFFERENCE_SHARE of the `magnitudes`, or with `may_grow` false, by no more than
 * that. */
bool differences_take(Study *study, const SampledTrajectory *trajectory, const Scheme *scheme, int64_t slot,
                      const double *magnitudes, bool may_grow, Differences *differences);

/* Of order four. At a kink, this is the mean of the two sides. */
double central_difference(const Differences *differences, int64_t index);

/* Where the two sides disagree, as at a kink or a jump, gives the side that is nearer to `hint`; without a
 * hint, the gentler side. */
Derivative derivative_at(const Differences *differences, int64_t index, double hint);

#endif
