/* Weighted sums of an explicit step's stages. */
#ifndef SHOAL_STEP_STAGES_H
#define SHOAL_STEP_STAGES_H

#include "state/system.h"
#include "step/weights.h"

/* Stages are spelled out, so that each sees its row as constants before any loop is optimised. `call` gets
 * the remaining arguments, and then the stage. */
#define STAGES_BETWEEN(...)                                                                                  \
    FIVE_STAGES(1, __VA_ARGS__) FIVE_STAGES(6, __VA_ARGS__) FIVE_STAGES(11, __VA_ARGS__)
#define FIVE_STAGES(stage, ...)                                                                              \
    STAGE_IF(stage, __VA_ARGS__);                                                                            \
    STAGE_IF(stage + 1, __VA_ARGS__);                                                                        \
    STAGE_IF(stage + 2, __VA_ARGS__);                                                                        \
    STAGE_IF(stage + 3, __VA_ARGS__);                                                                        \
    STAGE_IF(stage + 4, __VA_ARGS__);
#define STAGE_IF(stage, first, last, call, ...)                                                              \
    if ((stage) >= (first) && (stage) < (last))                                                              \
    call(__VA_ARGS__, stage)

#if DENSE_STAGES > 16
#error "STAGES_BETWEEN needs more stages"
#endif

/* The sum of weights[j] k[j], divided by its first weight that is not zero; returns h times that weight. */
INLINE lanes combine(const Step *step, int number, const double *weights, int count, lanes *sum)
{
    const int first = leading(weights, count);
    EACH_STATE (i)
        sum[i] = step->k[first][i];
    EACH_INDEX (j, count) {
        if (j > first && weights[j] != 0) {
            const lanes weight = fetch_weight(number, j, scaled_weight(weights, first, j));
            EACH_STATE (i)
                sum[i] = fma_lanes(weight, step->k[j][i], sum[i]);
        }
    }
    return step->h * fetch_weight(number, first, scaled_weight(weights, first, first));
}

INLINE void scaled_sum(const Step *step, const double *weights, int count, lanes *sum)
{
    const lanes factor = combine(step, OTHER_SUM, weights, count, sum);
    EACH_STATE (i)
        sum[i] *= factor;
}

/* The same without signs, as the controller wants its errors. */
INLINE void error_sum(const Step *step, int number, const double *weights, int count, lanes *sum)
{
    const lanes factor = abs_lanes(combine(step, number, weights, count, sum));
    EACH_STATE (i)
        sum[i] = abs_lanes(sum[i]) * factor;
}

INLINE void stage_state(const LaneState *state, const Step *step, int stage, lanes *y)
{
    const lanes factor = combine(step, stage <= STAGES ? stage : OTHER_SUM, rk_a[stage], stage, y);
    EACH_STATE (i)
        y[i] = fma_lanes(factor, y[i], state->y[i]);
}

#endif
