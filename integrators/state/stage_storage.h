/* Where a step keeps its stages.
 *
 * A small model is compiled once for each stage, and its stages live in registers. A large one is compiled
 * once for all, in a loop. The loop indexes its stages, so they then lie in memory of their own, which lets
 * the rest of a Step stay in registers. The arithmetic is the same either way. */
#ifndef SHOAL_STATE_STAGE_STORAGE_H
#define SHOAL_STATE_STAGE_STORAGE_H

#include "state/sizes.h"

/* Events and summaries may look inside any step. */
#define INSPECTS_STEPS (SHOAL_N_EVENTS || SHOAL_N_SUMMARIES)

/* About how many instructions a step has when its stages are spelled out. */
#define UNROLLED_COST (STAGES * (SHOAL_SLOPE_COST * NONEMPTY(DIRECTIONS) + STAGES * LOCAL_DIM / 2))

#ifdef GAMMA
#define ROLLS_STAGES (LOCAL_DIM > (ON_GPU ? 12 : 6) || UNROLLED_COST > 1500)
#else
#define ROLLS_STAGES (ON_GPU && UNROLLED_COST > 5000)
#endif

#if ROLLS_STAGES
#define EACH_STAGE(j, count)                                                                                 \
    ROLLED                                                                                                   \
    for (int j = 0; j < (count); j++)
#else
#define EACH_STAGE EACH_INDEX
#endif

/* A small system waits on its newest Rosenbrock stage, so its sums take that last. A large one takes it
 * first, while it is in registers; only the interpolant then reads the last stage again. */
#define OLDEST_STAGE_FIRST (SYSTEM_DIM <= 8)
#if defined(GAMMA) && !OLDEST_STAGE_FIRST && !SHOAL_INTERPOLATES && !INSPECTS_STEPS && !SHOAL_HAS_ALGEBRAIC
#define KEPT_STAGES (STAGES - 1)
#else
#define KEPT_STAGES DENSE_STAGES
#endif

#if ON_GPU && ROLLS_STAGES
typedef lanes (*Stages)[LOCAL_DIM];
#define PLACE_STAGES(step)                                                                                   \
    lanes stage_memory[KEPT_STAGES][LOCAL_DIM];                                                              \
    (step)->k = stage_memory
#else
typedef lanes Stages[KEPT_STAGES][LOCAL_DIM];
#define PLACE_STAGES(step) (void)0
#endif

#endif
