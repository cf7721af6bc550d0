/* The linear algebra of a stiff step. A stepper treats a Matrix as opaque, and uses only these:
 *
 *   linearise()     gives the slope f at the start of the step, and factors shift I - J there. If that is
 *                   singular or not finite, no solution will be finite
 *   solve_linear()  solves for the right-hand side b + weight h df/dt
 *   domain_error()  NaN if the model is not defined at the end of the step, and else 0 */
#ifndef SHOAL_LINEAR_LINEAR_H
#define SHOAL_LINEAR_LINEAR_H

#if SHOAL_SPARSE_JACOBIAN
#include "linear/sparse.h"
#else
#include "linear/dense.h"
#endif

INLINE lanes domain_error(const LaneState *state, const Step *step)
{
    lanes out[MODEL_DIM];
#if SHOAL_TRACED
    CALL_TRACED(domain, state, step->end, step->y, splat(0), out, out, out);
    return out[0];
#else
    model_slope(state, step->end, step->y, out);
    return nan_unless_finite(out);
#endif
}

#endif
