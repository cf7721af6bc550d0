/* The later stages of an explicit step, for systems too wide for a GPU's registers.
 *
 * Once more stages lie behind than sums ahead, each stage is added to all the sums that need it, and
 * dropped. Every sum still adds its terms in the same order, so the bits are those of stages.h. */
#ifndef SHOAL_STEP_LOW_STORAGE_H
#define SHOAL_STEP_LOW_STORAGE_H

#include "step/stages.h"

/* With more stages, as in dop853, there are too many sums ahead for this to pay. */
#define LOW_STORAGE                                                                                          \
    (ON_GPU && !ROLLS_STAGES && LOCAL_DIM > (SHOAL_SINGLE ? 28 : 14) && LOCAL_DIM <= 64 && STAGES == 6 &&    \
     !SHOAL_INTERPOLATES && !SHOAL_N_EVENTS && !SHOAL_N_SUMMARIES && !SHOAL_HANDS_OVER)

#if LOW_STORAGE
#define FIRST_ACCUMULATED 3

/* The sums are the tableau's rows up to STAGES, and then its error estimate. */
#define SUMS (STAGES + 1 + SHOAL_ADAPTIVE)

INLINE const double *weights_of(int sum) { return sum <= STAGES ? rk_a[sum] : rk_e; }
INLINE int first_of(int sum) { return leading(weights_of(sum), sum <= STAGES ? sum : STAGES + FSAL); }
INLINE lanes factor_of(const Step *step, int sum) { return step->h * (real)weights_of(sum)[first_of(sum)]; }

/* Stages `from` to `to` - 1, as they enter the sums from `to` on. */
typedef struct Accumulation {
    int first[SUMS + 1];
    real ratio[SUMS + 1][STAGES + 1]; /* to the sum's first weight */
} Accumulation;

INLINE void plan_accumulation(int from, int to, Accumulation *plan)
{

    UNROLLED
    for (int sum = to; sum < SUMS; sum++) {
        plan->first[sum] = first_of(sum);
        UNROLLED
        for (int j = from; j < to; j++)
            plan->ratio[sum][j] = (real)(weights_of(sum)[j] / weights_of(sum)[plan->first[sum]]);
    }
}

/* One state at a time, so that its stages free their registers as its sums take them. */
INLINE void accumulate_state(const Accumulation *plan, int from, int to, const Step *step, int i,
                             lanes (*sums)[LOCAL_DIM])
{
    UNROLLED
    for (int sum = to; sum < SUMS; sum++) {
        UNROLLED
        for (int j = from; j < to; j++) {
            const real ratio = plan->ratio[sum][j];
            sums[sum][i] = j == plan->first[sum] ? step->k[j][i]
                           : ratio != 0          ? fused(ratio, step->k[j][i], sums[sum][i])
                                                 : sums[sum][i];
        }
    }
}

INLINE void take_accumulated_stage(const LaneState *state, Step *step, lanes (*sums)[LOCAL_DIM], int stage)
{
    const lanes factor = factor_of(step, stage);
    lanes own[LOCAL_DIM], *y = stage == STAGES ? step->y : own;
    Accumulation plan;
    const int from = stage == FIRST_ACCUMULATED ? 0 : stage - 1;
    plan_accumulation(from, stage, &plan);
    EACH_STATE (i) {
        accumulate_state(&plan, from, stage, step, i, sums);
        y[i] = fused(factor, sums[stage][i], state->y[i]);
    }
    if (stage < STAGES + FSAL)
        derivative(state, moment_in(step, rk_c[stage]), y, step->k[stage]);
}

INLINE void finish_step(const LaneState *state, Step *step)
{
    lanes sums[SUMS + 1][LOCAL_DIM];
    STAGES_BETWEEN(FIRST_ACCUMULATED, STAGES + 1, take_accumulated_stage, state, step, sums)
    const lanes factor = factor_of(step, STAGES + 1);
    Accumulation plan;
    plan_accumulation(STAGES, STAGES + FSAL, &plan);
    EACH_STATE (i) {
        accumulate_state(&plan, STAGES, STAGES + FSAL, step, i, sums);
        if (SHOAL_ADAPTIVE)
            step->error[i] = abs_lanes(sums[STAGES + 1][i]) * abs_lanes(factor);
    }
}
#endif

#endif
