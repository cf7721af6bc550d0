/* The code that src/graph/ writes for a traced model, and what that code uses.
 *
 * Each routine takes TRACED_PARAMETERS, and reads those that it needs:
 *
 *   t, y   the time and the state
 *   p, h   the parameters of LaneState, and what shoal_traced_hoist() made of them
 *   f      the forced parameters, then their rates
 *   w, x   a weight and a vector: dW, or the right-hand side of a linear system
 *   m      the Jacobian or its factors
 *
 * shoal_traced_rhs, _diffusion, _noise, _observe and _events fill `out` as the model's functions do.
 * linear/ describes _jacobian, _factor, _solve and _domain. src/graph/equations.h describes _switches,
 * _jumps, _rates, _ranges and _series. */
#ifndef SHOAL_STATE_TRACED_H
#define SHOAL_STATE_TRACED_H

#include "abi/shared_value.h"
#include "simd/maths_lanes.h"
#include "simd/other_precision.h"

typedef union Value {
    lanes as_lanes;
    other_lanes as_other_lanes;
    mask as_mask;
} Value;

#define TRACED_PARAMETERS                                                                                    \
    lanes t, const lanes *y, const lanes *p, const Value *h, const lanes *f, lanes w, const lanes *x,        \
        lanes *m, lanes *out
#define TRACED_ARGUMENTS t, y, p, h, f, w, x, m, out

#if SHOAL_N_SHARED
/* What all trajectories share. The host computes it, and a GPU holds it in no register. */
extern "C" {
__constant__ SharedValue shoal_shared[SHOAL_N_SHARED];
}
#endif

INLINE int table_position(int count, double position)
{
    return position >= count ? count - 1 : position > 0 ? (int)position : 0;
}

#include "shoal_traced.h"

#endif
