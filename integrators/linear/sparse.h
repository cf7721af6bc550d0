/* linear.h with the factors that src/graph/factor.c writes for a traced model. */
#ifndef SHOAL_LINEAR_SPARSE_H
#define SHOAL_LINEAR_SPARSE_H

#include "state/system.h"

typedef struct Matrix {
    lanes stored[NONEMPTY(SHOAL_N_STORED)];
} Matrix;

INLINE void linearise(const Arguments *arguments, const LaneState *state, const Step *step, lanes shift,
                      Matrix *matrix, lanes *slope)
{
    CALL_TRACED_WITH_RATES(factor, state, step->begin, arguments->launch.timeline.direction, state->y, shift,
                           slope, matrix->stored, slope);
    add_infusions(state, slope);
}

INLINE void solve_linear(Matrix *matrix, const LaneState *state, const Step *step, real weight,
                         const lanes *b, lanes *x)
{
    CALL_TRACED(solve, state, step->begin, state->y, splat(weight) * step->h, b, matrix->stored, x);
}

#endif
