/* linear.h with a dense matrix and partial pivoting. */
#ifndef SHOAL_LINEAR_DENSE_H
#define SHOAL_LINEAR_DENSE_H

#if SHOAL_DENSE_JACOBIAN
#include "linear/lu.h"

/* The routine writes only the entries that can differ from zero. */
INLINE void differentiate(const Arguments *arguments, const LaneState *state, const Step *step, lanes shift,
                          Matrix *matrix, lanes *slope)
{
    EACH_ROW (i) {
        matrix->h_dfdt[i] = splat(0);
        EACH_ROW (j)
            matrix->at[i][j] = splat(0);
    }
    CALL_TRACED_WITH_RATES(jacobian, state, step->begin, arguments->launch.timeline.direction, state->y,
                           shift, slope, (lanes *)matrix, slope);
    add_infusions(state, slope);
    EACH_ROW (i)
        matrix->h_dfdt[i] *= step->h;
    matrix->time_dependent = all_or_none(1);
}
#else
#include "linear/jacobian.h"

INLINE void differentiate(const Arguments *arguments, const LaneState *state, const Step *step, lanes shift,
                          Matrix *matrix, lanes *slope)
{
    model_slope(state, step->begin, state->y, slope);
    matrix->time_dependent = time_derivative(&arguments->launch, state, step, slope, matrix->h_dfdt);
    state_jacobian(arguments, state, step, slope, matrix);
    (void)shift;
}
#endif

INLINE void linearise(const Arguments *arguments, const LaneState *state, const Step *step, lanes shift,
                      Matrix *matrix, lanes *slope)
{
    differentiate(arguments, state, step, shift, matrix, slope);
    EACH_ROW (i) {
        EACH_ROW (j)
            matrix->at[i][j] = -matrix->at[i][j];
        matrix->at[i][i] += is_algebraic(i) ? splat(0) : shift;
    }
    factor_matrix(matrix);
}

INLINE void solve_linear(Matrix *matrix, const LaneState *state, const Step *step, real weight,
                         const lanes *b, lanes *x)
{
    lanes sum[MODEL_DIM];
    EACH_MODEL_STATE (i)
        sum[i] = vselect(matrix->time_dependent, fma_lanes(splat(weight), matrix->h_dfdt[i], b[i]), b[i]);
    solve_factored(matrix, sum);
    EACH_MODEL_STATE (i)
        x[i] = sum[i];
    (void)state, (void)step;
}

#endif
