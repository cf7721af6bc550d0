/* A short cut for the fixed steps of a small SDE on a GPU, which cost less than the loop around them.
 *
 * Steps that hold no save and end no leg are taken a whole block of normals at a time, and only the last is
 * checked: a state that is not finite stays so. The arithmetic, and so every bit, is that of single steps. */
#ifndef SHOAL_SPRINT_H
#define SHOAL_SPRINT_H

#include "advance.h"

#if ON_GPU && !SHOAL_ADAPTIVE && !WATCHES_STEPS && DIM <= 8 && (SHOAL_N_WIENER == 1 || SHOAL_N_WIENER == 2)

/* Returns whether the states are still finite. */
INLINE mask take_block(const Arguments *arguments, Pack *pack)
{
    Step step;
    EACH_INDEX (phase, CELLS) {
        frame_step(&arguments->launch, pack, &step, step_end(&arguments->launch, pack, &step));
        step.phase = phase;
        propose(arguments, pack, &step);
        advance(pack, &step, YES);
    }
    judge_fixed(&step);
    return step.finite;
}

INLINE mask block_is_marked(const Pack *pack)
{
    return (pack->steps_taken + CELLS) * pack->fixed_step >= (SHOAL_INTERPOLATES ? pack->mark : pack->limit);
}

/* Returns the number of steps. A block in which a lane fails is undone, so that single steps find where. */
INLINE int32_t take_blocks(const Arguments *arguments, Pack *pack, int32_t blocks)
{
    lanes before[DIM], clock;
    mask failed;
    int32_t taken = 0;
    do {
        EACH_STATE (i)
            before[i] = pack->y[i];
        clock = pack->clock;
        failed = !take_block(arguments, pack);
    } while ((++taken < blocks) & !any_lane(pack->live & (failed | block_is_marked(pack))));
    if (!any_lane(pack->live & failed))
        return taken * CELLS;
    EACH_STATE (i)
        pack->y[i] = before[i];
    pack->cell -= CELLS;
    pack->steps_taken -= CELLS;
    pack->clock = clock;
    return (taken - 1) * CELLS;
}

/* Takes fewer than `allowed` steps, and returns how many. Lowers `allowed` to the single steps that lead to
 * the next whole block. */
INLINE int32_t sprint(const Arguments *arguments, Pack *pack, int32_t *allowed)
{
    const int32_t phase = least_lane(pack->live ? pack->cell % CELLS : CELLS);
    if (any_lane(pack->live & (pack->cell % CELLS != phase)))
        return 0;
    const int ready = phase == 0 && *allowed > CELLS && !any_lane(pack->live & block_is_marked(pack));
    const int32_t steps = ready ? take_blocks(arguments, pack, (*allowed - 1) / CELLS) : 0;
    *allowed = least_int(*allowed - steps, CELLS - phase);
    return steps;
}

#else
#define sprint(arguments, packs, allowed) 0
#endif

#endif
