/* The stepping kernel. src/run/stepper.c lists the macros that specialise it. */
#include "target.h"

#if SHOAL_N_WIENER
#define STAGES 0
#define FSAL 0
#define DENSE_STAGES 1
#define DENSE_DEGREE 1
#else
#include SHOAL_METHOD
#endif

#include SHOAL_STEPPER

#if !SHOAL_N_WIENER
#include "noise_off.h"
#endif
#if SHOAL_N_EVENTS
#include "events.h"
#else
#include "events_off.h"
#endif
#include "summaries.h"

#include "refill.h"

/* Events and summaries look inside every step. */
#define WATCHES_STEPS (SHOAL_N_EVENTS || SHOAL_N_SUMMARIES)

/* Lanes that begin a leg need their slope anew, and new ones a first step. */
INLINE void restart(const Arguments *arguments, Pack *pack)
{
    const mask beginning = pack->fresh & (pack->stride == splat_int(NO_STRIDE));
    if ((FSAL || SHOAL_ADAPTIVE) && any_lane(FSAL ? pack->fresh : beginning)) {
        lanes slope[DIM];
        derivative(pack, moment_at(&arguments->launch, pack, pack->clock), pack->y, slope);
        EACH_STATE (i)
            pack->slope[i] = choose(pack->fresh, slope[i], pack->slope[i]);
        if (SHOAL_ADAPTIVE)
            pack->stride = choose_int(beginning, first_stride(arguments, pack, slope), pack->stride);
    }
    pack->fresh = all_or_none(0);
}

/* Proposes and judges one step in every lane. Returns whether any needs more than advance(). */
INLINE int attempt(const Arguments *arguments, Pack *packs, Step *steps)
{
    const Launch *launch = &arguments->launch;
    agree_on_stride(packs);
    EACH_PACK (p) {
        Pack *pack = &packs[p];
        Step *step = &steps[p];
        frame_step(launch, pack, step,
                   SHOAL_N_WIENER && SHOAL_ADAPTIVE ? node_end(launch, pack, step)
                                                    : step_end(launch, pack, step));
        propose(arguments, pack, step);
        judge(arguments, pack, step);
    }
    agree_on_verdict(packs, steps);
    int due = WATCHES_STEPS;
    EACH_PACK (p) {
        const mask marked =
            steps[p].accepted & (steps[p].end.clock >= (SHOAL_INTERPOLATES ? packs[p].mark : packs[p].limit));
        due |= any_lane(packs[p].live & (marked | steps[p].strained));
    }
    return due;
}

INLINE void advance(Pack *pack, const Step *step)
{
    EACH_STATE (i) {
        pack->y[i] = choose(step->accepted, step->y[i], pack->y[i]);
        if (FSAL)
            pack->slope[i] = choose(step->accepted, step->k[FSAL ? STAGES : 0][i], pack->slope[i]);
    }
    pack->clock = choose(step->accepted, step->end.clock, pack->clock);
    if (SHOAL_ADAPTIVE)
        control(pack, step);
    else
        pack->steps_taken = choose(step->accepted, pack->steps_taken + splat(1), pack->steps_taken);
    pack->accepted = choose_int(step->accepted, pack->accepted + splat_int(1), pack->accepted);
    advance_noise(pack, step);
}

/* The hot loop. Returns the number of attempts, of which the last is still to be advanced. It opens with a step
 * that is refused, so that its one exit is at the bottom: otherwise compilers make two copies of attempt(). */
INLINE int32_t march(const Arguments *arguments, Pack *packs, Step *steps, int32_t allowed)
{
    EACH_PACK (p) {
        steps[p].accepted = all_or_none(0);
        steps[p].stride = packs[p].stride;
    }
    int32_t attempts = 0;
    int due = 0;
    do {
        EACH_PACK (p)
            advance(&packs[p], &steps[p]);
        due = attempt(arguments, packs, steps);
    } while (!due & (++attempts < allowed));
    return attempts;
}

/* Looks inside the steps that were accepted. */
INLINE void record(const Arguments *arguments, Pack *pack, Step *step)
{
    const mask stepped = pack->live & step->accepted;
    const mask saving = stepped & (step->end.clock >= pack->mark) & (pack->mark < pack->limit);
    step->reach = splat(1);
    step->cut = all_or_none(0);
    if (WATCHES_STEPS || (SHOAL_INTERPOLATES && any_lane(saving))) {
        extend(arguments, pack, step);
        locate_events(&arguments->launch, pack, step, stepped);
        summarise(&arguments->launch, pack, step, stepped);
        if (SHOAL_INTERPOLATES)
            save_inside(arguments, pack, step, saving);
    }
}

/* advance(), after the last of several attempts, for steps that may end a leg or a trajectory. */
INLINE void advance_with_care(const Launch *launch, Pack *pack, Step *step, int32_t attempts)
{
    const mask arrived = step->accepted & (step->end.clock >= pack->limit);
    double cut_at[LANES];
    EACH_LANE_IN (l, step->cut)
        cut_at[l] = elapsed_in(pack, step, l, LANE(step->reach, l));
    if (SHOAL_ADAPTIVE)
        keep_stride(pack, step, arrived);
    
    advance(pack, step);
    pack->attempts += choose_int(pack->live, splat_int(attempts), splat_int(0));
    EACH_LANE_IN (l, pack->live & (arrived | step->strained | step->cut | (pack->attempts >= pack->allowed)))
        conclude(launch, pack, step, l, SHOAL_N_EVENTS && LANE(step->cut, l) ? cut_at[l] : 0);
}

INLINE void open_pack(const Arguments *arguments, Pack *pack)
{
#if ON_GPU
    *pack = Pack{};
#else
    __builtin_memset(pack, 0, sizeof *pack);
#endif
    EACH_INDEX (i, SHOAL_N_PARAMS)
        pack->params[i] = splat(arguments->values[i]);
    pack->t_first = pack->t_last =
        splat((real)(arguments->launch.timeline.direction * arguments->launch.timeline.t0));
}

#ifndef MIN_BLOCKS
#define MIN_BLOCKS 1
#endif

BOUNDED_KERNEL(integrate, Arguments, __launch_bounds__(SHOAL_BLOCK, MIN_BLOCKS))
{
    Pack packs[PACKS];
    Step steps[PACKS];
    Supply supply = open_supply(&arguments->launch, worker);
    EACH_PACK (p)
        open_pack(arguments, &packs[p]);

    while (refill(arguments, &supply, packs)) {
        EACH_PACK (p)
            restart(arguments, &packs[p]);

        const int32_t attempts = march(arguments, packs, steps, WATCHES_STEPS ? 1 : patience(&supply, packs));

        EACH_PACK (p) {
            record(arguments, &packs[p], &steps[p]);
            advance_with_care(&arguments->launch, &packs[p], &steps[p], attempts);
        }
        supply.attempts += attempts;
    }
}
