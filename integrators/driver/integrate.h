/* The stepping kernel. src/device/specialise.c lists the macros that specialise it. */
#include "abi/target.h"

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
#include "noise/noise_off.h"
#endif
#if SHOAL_N_EVENTS
#include "events/events.h"
#else
#include "events/events_off.h"
#endif
#include "output/summaries.h"

#include "driver/advance.h"
#include "driver/blocked_steps.h"
#include "driver/refill.h"

#if SHOAL_N_WIENER && SHOAL_ADAPTIVE
#define STEP_END node_end
#else
#define STEP_END step_end
#endif

/* Lanes that begin a segment need their slope anew, and new ones a first step. */
INLINE void restart(const Arguments *arguments, LaneState *state)
{
    const mask beginning = state->stale_slope & (state->control.log_h == splat_int(NO_LOG_H));
    if ((FSAL || SHOAL_ADAPTIVE) && any_lane(FSAL ? state->stale_slope : beginning)) {
        lanes slope[LOCAL_DIM];
        derivative(state, moment_at(&arguments->launch, state, state->clock.t_offset), state->y, slope);
        EACH_STATE (i)
            state->slope[i] = vselect(state->stale_slope, slope[i], state->slope[i]);
        if (SHOAL_ADAPTIVE)
            state->control.log_h =
                vselect_int(beginning, first_log_h(arguments, state, pace_of(arguments, state->y, slope)),
                            state->control.log_h);
    }
    if (SHOAL_COMPENSATES) {
        EACH_STATE (i)
            state->remainder[i] = vselect(state->stale_slope, splat(0), state->remainder[i]);
    }
    state->stale_slope = all_or_none(0);
}

/* Attempts one step in every lane and tests its error. Returns whether a live lane needs more than
 * advance(). */
INLINE int attempt_all(const Arguments *arguments, LaneState *states, Step *steps, const int *live,
                       int32_t attempts)
{
    agree_on_step_size(states);
    EACH_VECTOR (v) {
        frame_step(&arguments->launch, &states[v], &steps[v],
                   STEP_END(&arguments->launch, &states[v], &steps[v]));
        steps[v].phase = ANY_PHASE;
        attempt_step(arguments, &states[v], &steps[v]);
        mark_jumps(&states[v], &steps[v]);
        error_test(arguments, &states[v], &steps[v]);
    }
    agree_on_acceptance(states, steps);
    int due = 0;
    EACH_VECTOR (v) {
        Step *step = &steps[v];
        watch_stiffness(arguments, &states[v], step, attempts);
        step->near_event = may_hold_event(&arguments->launch, &states[v], step);
        step->wanted = step->near_event | assess_summaries(&states[v], step);
        const mask reached = step->wanted | step->jumps |
                             (step->end.t_offset >=
                              (SHOAL_INTERPOLATES ? states[v].clock.t_next_output : states[v].clock.t_stop));
        due |= live[v] & lane_set((SHOAL_ADAPTIVE ? step->accepted & reached : reached) | step->tiny_step);
    }
    return due;
}

/* The hot loop. Returns the number of attempts; the caller advances the last one. The first advance() is
 * of a null step, so that the loop's only exit is at the bottom: otherwise compilers make two copies of
 * attempt_all(). */
INLINE int32_t step_loop(const Arguments *arguments, LaneState *states, Step *steps, int32_t allowed)
{
    int live[VECTORS], due = 0;
    int32_t attempts = 0;
    EACH_VECTOR (v) {
        live[v] = lane_set(states[v].live);
        make_null_step(&states[v], &steps[v]);
    }
    do {
        /* A fixed step that fails ends the loop, so those in it have all been accepted. */
        EACH_VECTOR (v)
            advance(&states[v], &steps[v],
                    (steps[v].error_level < splat_int(0)) | all_or_none(!SHOAL_ADAPTIVE));
        due = attempt_all(arguments, states, steps, live, attempts);
    } while (!due & (++attempts < allowed));
    return attempts;
}

/* Finds the events, summaries and saves inside accepted steps. An event can still reject a noisy step. */
INLINE void inspect_step(const Arguments *arguments, LaneState *state, Step *step)
{
    const mask stepped = state->live & step->accepted;
    const mask saving = stepped & (step->end.t_offset >= state->clock.t_next_output) &
                        (state->clock.t_next_output < state->clock.t_stop);
    step->reach = splat(1);
    step->cut = all_or_none(0);
    const mask ending = all_or_none(SHOAL_N_EVENTS) & (step->end.t_offset >= state->clock.t_stop);
    if ((INSPECTS_STEPS || SHOAL_INTERPOLATES) &&
        any_lane((stepped & (step->wanted | ending)) | (saving & all_or_none(SHOAL_INTERPOLATES)))) {
        build_dense_output(arguments, state, step);
        locate_events(arguments, state, step, stepped);
        summarise(&arguments->launch, state, step, stepped & step->accepted);
        if (SHOAL_INTERPOLATES) {
            observe_inside(&arguments->launch, state, step, saving & step->accepted);
            save_inside(arguments, state, step, saving & step->accepted);
        }
    }
    cross_jumps_in_step(&arguments->launch, state, step, stepped & step->accepted);
}

/* Where the stages are few and little else needs registers, another block gains more than it spills. */
#if SHOAL_TRACED && STAGES > 0 && !defined(GAMMA) && !SHOAL_INTERPOLATES && !SHOAL_SCHEDULED &&              \
    !ROLLS_STAGES && STAGES * LOCAL_DIM <= 48 && SHOAL_N_HOISTED <= 16
#define LEAST_BLOCKS (INSPECTS_STEPS ? 3 : 4)
#elif defined(TAYLOR) && !SHOAL_INTERPOLATES && !INSPECTS_STEPS && !SHOAL_SCHEDULED &&                       \
    ORDER * LOCAL_DIM <= 48 && SHOAL_SLOPE_COST <= 28 * ORDER
#define LEAST_BLOCKS 4
#else
#define LEAST_BLOCKS 1
#endif

#ifdef SHOAL_INDIRECT
INDIRECT_KERNEL(integrate, Arguments, __launch_bounds__(SHOAL_BLOCK, LEAST_BLOCKS))
#else
BOUNDED_KERNEL(integrate, Arguments, __launch_bounds__(SHOAL_BLOCK, LEAST_BLOCKS))
#endif
{
    LaneState states[VECTORS];
    Step steps[VECTORS];
    PLACE_STAGES(steps);
    WorkQueue queue = open_queue(&arguments->launch, worker);
    if (SHOAL_TAKES_OVER && queue.total == 0)
        return;
    EACH_VECTOR (v)
        clear_lanes(arguments, &states[v]);

    while (refill(arguments, &queue, states)) {
        EACH_VECTOR (v)
            restart(arguments, &states[v]);

        int32_t allowed = attempt_budget(&queue, states);
        int32_t attempts = blocked_steps(arguments, states, &allowed);
        attempts += step_loop(arguments, states, steps, allowed);

        EACH_VECTOR (v) {
            inspect_step(arguments, &states[v], &steps[v]);
            advance_last(&arguments->launch, &states[v], &steps[v], attempts);
        }
        queue.attempts += (uint32_t)attempts;
    }
}
