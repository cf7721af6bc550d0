/* The verdict on one trajectory. */
#ifndef SHOAL_VALIDATION_COMPARE_VERDICT_H
#define SHOAL_VALIDATION_COMPARE_VERDICT_H

#include "reference/solution.h"

/* Why a value could not be decided. */
typedef enum Obstacle {
    OBSTACLE_NONE,
    OBSTACLE_SENSITIVE, /* errors that the settings allow grow too large to show a wrong value */
    OBSTACLE_TOLERANCE, /* the tolerance itself is as large as a component */
    OBSTACLE_PULSE,     /* long steps explain the error, but the tolerance does not */
    OBSTACLE_BROKEN,    /* the reference broke down */
    OBSTACLE_WORK,
    OBSTACLE_HORIZON,
    OBSTACLE_ROUNDING,   /* games that should agree in every bit agree to rounding */
    OBSTACLE_DERIVATIVE, /* the reference cannot tell a derivative well enough */
    OBSTACLES
} Obstacle;

typedef struct Verdict {
    shoal_verdict outcome;
    Obstacle obstacle;
    int64_t values;
    shoal_comparison worst;            /* if there are values */
    shoal_path_error derivative_error; /* the largest share; 0 if there is none */
    bool by_cvodes, by_differences;    /* where the derivatives' references came from */
    bool piecewise;                    /* the comparison over the whole span could not decide */

    /* The reference over the whole span, and its method. Its rows are in the trajectory's arena. */
    Solution reference;
    Scheme scheme;
} Verdict;

bool check_trajectory(Study *study, SampledTrajectory *trajectory, Verdict *verdict);

/* Whether the archive keeps every state, so that the reference can restart from a save. */
bool keeps_whole_state(const Study *study);

/* Whether `a` is the worse case: by its verdict, then by the share of the allowance that it takes. */
bool result_worse(const shoal_comparison *a, const shoal_comparison *b);

static inline shoal_path_error path_error_of(const shoal_comparison *value, double error, double share)
{
    shoal_path_error result = {value->trajectory, value->agent, "", value->time, error, share};
    memcpy(result.what, value->what, sizeof result.what);
    return result;
}

/* A model that only exchanges must, in double precision, match the serial loop in every bit. Coupling has
 * sums in an order of their own. */
static inline bool must_be_exact(const Study *study)
{
    const shoal_plan *plan = study->plan;
    return !study->coupled && !plan->method && plan->precision == SHOAL_F64 && !plan->fast;
}

#endif
