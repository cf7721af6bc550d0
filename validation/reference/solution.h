/* One integration of a whole trajectory, with its events and games, into a row like the archive's. */
#ifndef SHOAL_VALIDATION_REFERENCE_SOLUTION_H
#define SHOAL_VALIDATION_REFERENCE_SOLUTION_H

#include "reference/scheme.h"

typedef enum Ending {
    FINISHED,
    BROKEN,    /* the solution blows up, or its events accumulate */
    EXHAUSTED, /* the scheme's work ran out */
    AT_HORIZON /* see SampledTrajectory */
} Ending;

typedef struct Solution {
    /* Restart from the archived state at each save and each recorded event, after storing the computed one.
     * Errors then have only one interval in which to grow. */
    bool piecewise;
    const double *reference; /* for a control run, the reference's values */

    double *values; /* NaN where never reached */
    double *parts;  /* if not NULL, gets each summary's integral over each of INTEGRAL_PARTS of the span */
    double *checkpoints; /* if not NULL, gets the components at CHECKPOINTS times along the path */
    double *tolerances;  /* if not NULL, gets the size of the run's tolerance at each value */
    double *scales;      /* with `tolerances`, gets the range that each value's quantity covers */
    double *sizes;       /* likewise, each value's magnitude; infinite for a quantity that changes its sign */

    Ending ending;
    double reached;
} Solution;

/* False on an error of the machine or the library. */
bool solve(Study *study, const SampledTrajectory *trajectory, const Scheme *scheme, Solution *solution);

double checkpoint_time(const SampledTrajectory *trajectory, int64_t number);

static inline bool has_value(const Solution *solution, int64_t index)
{
    return solution->ending == FINISHED || !isnan(solution->values[index]);
}

#endif
