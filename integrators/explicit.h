/* Explicit Runge-Kutta steps, from a tableau in methods/.
 *
 * Every stepper has these two functions:
 *   propose()  fills step->y and step->error; with FSAL, also step->k[STAGES], the next slope
 *   extend()   fills step->curve, for a step that has been proposed */
#ifndef SHOAL_EXPLICIT_H
#define SHOAL_EXPLICIT_H

#include "equations.h"

/* Stages are spelled out, so that each sees its row as constants before any loop is optimised. */
#define STAGES_BETWEEN(first, last, call)                                                                    \
    STAGE_IF(1, first, last, call)                                                                           \
    STAGE_IF(2, first, last, call) STAGE_IF(3, first, last, call) STAGE_IF(4, first, last, call)             \
        STAGE_IF(5, first, last, call) STAGE_IF(6, first, last, call) STAGE_IF(7, first, last, call)         \
            STAGE_IF(8, first, last, call) STAGE_IF(9, first, last, call) STAGE_IF(10, first, last, call)    \
                STAGE_IF(11, first, last, call) STAGE_IF(12, first, last, call)                              \
                    STAGE_IF(13, first, last, call) STAGE_IF(14, first, last, call)                          \
                        STAGE_IF(15, first, last, call)
#define STAGE_IF(stage, first, last, call)                                                                   \
    if ((stage) >= (first) && (stage) < (last))                                                              \
        call(pack, step, stage);

#if DENSE_STAGES > 16
#error "STAGES_BETWEEN needs more stages"
#endif

INLINE int leading(const double *weights, int count)
{
    int first = 0;
    EACH_INDEX (j, count - 1)
        first += first == j && weights[j] == 0;
    return first;
}

/* The sum of weights[j] k[j], divided by its first weight that is not zero; returns h times that weight.
 * Taking it out saves a multiplication for each state. */
INLINE lanes combine(const Step *step, const double *weights, int count, lanes *sum)
{
    const int first = leading(weights, count);
    EACH_STATE (i)
        sum[i] = step->k[first][i];
    EACH_INDEX (j, count) {
        if (j > first && weights[j] != 0) {
            const lanes weight = splat((real)(weights[j] / weights[first]));
            EACH_STATE (i)
                sum[i] = fma_lanes(weight, step->k[j][i], sum[i]);
        }
    }
    return step->h * splat((real)weights[first]);
}

INLINE void scaled_sum(const Step *step, const double *weights, int count, lanes *sum)
{
    const lanes factor = combine(step, weights, count, sum);
    EACH_STATE (i)
        sum[i] *= factor;
}

INLINE void stage_state(const Pack *pack, const Step *step, int stage, lanes *y)
{
    const lanes factor = combine(step, rk_a[stage], stage, y);
    EACH_STATE (i)
        y[i] = fma_lanes(factor, y[i], pack->y[i]);
}

INLINE void take_stage(const Pack *pack, Step *step, int stage)
{
    lanes y[DIM];
    stage_state(pack, step, stage, y);
    derivative(pack, moment_in(step, rk_c[stage]), y, step->k[stage]);
}

INLINE void propose(const Arguments *arguments, Pack *pack, Step *step)
{
    if (FSAL) {
        EACH_STATE (i)
            step->k[0][i] = pack->slope[i];
    } else {
        derivative(pack, step->begin, pack->y, step->k[0]);
    }
    STAGES_BETWEEN(1, STAGES, take_stage)
    stage_state(pack, step, STAGES, step->y);
    if (FSAL)
        derivative(pack, step->end, step->y, step->k[STAGES]);
    if (SHOAL_ADAPTIVE)
        scaled_sum(step, rk_e, STAGES + FSAL, step->error);
#ifdef COARSE_ERROR
    if (SHOAL_ADAPTIVE)
        scaled_sum(step, rk_e_coarse, STAGES + FSAL, step->coarse_error);
#endif
    (void)arguments;
}

INLINE void extend(const Arguments *arguments, const Pack *pack, Step *step)
{
    if (!FSAL)
        derivative(pack, step->end, step->y, step->k[STAGES]);
    STAGES_BETWEEN(STAGES + 1, DENSE_STAGES, take_stage)
    EACH_INDEX (m, DENSE_DEGREE)
        scaled_sum(step, rk_dense[m], DENSE_STAGES, step->curve[m]);
    (void)arguments;
}

#endif
