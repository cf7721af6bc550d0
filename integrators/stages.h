/* Weighted sums of a step's stages, which explicit and Rosenbrock steppers share. */
#ifndef SHOAL_STAGES_H
#define SHOAL_STAGES_H

#include "equations.h"

/* What multiplies h in every sum. */
#ifndef STAGE_SCALE
#define STAGE_SCALE 1
#endif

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
    return step->h * splat((real)(STAGE_SCALE * weights[first]));
}

INLINE void scaled_sum(const Step *step, const double *weights, int count, lanes *sum)
{
    const lanes factor = combine(step, weights, count, sum);
    EACH_STATE (i)
        sum[i] *= factor;
}

/* The same without signs, as the controller wants its errors. */
INLINE void error_sum(const Step *step, const double *weights, int count, lanes *sum)
{
    const lanes factor = abs_lanes(combine(step, weights, count, sum));
    EACH_STATE (i)
        sum[i] = abs_lanes(sum[i]) * factor;
}

INLINE void stage_state(const Pack *pack, const Step *step, int stage, lanes *y)
{
    const lanes factor = combine(step, rk_a[stage], stage, y);
    EACH_STATE (i)
        y[i] = fma_lanes(factor, y[i], pack->y[i]);
}

#endif
