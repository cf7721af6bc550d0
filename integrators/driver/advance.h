/* Moves lanes to the end of their accepted steps. */
#ifndef SHOAL_DRIVER_ADVANCE_H
#define SHOAL_DRIVER_ADVANCE_H

#include "driver/trajectory.h"

INLINE void advance(LaneState *state, const Step *step, mask accepted)
{
    advance_summaries(state, step, accepted);
    EACH_STATE (i) {
        state->y[i] = vselect(accepted, step->y[i], state->y[i]);
        if (SHOAL_COMPENSATES)
            state->remainder[i] = vselect(accepted, step->remainder[i], state->remainder[i]);
        if (FSAL)
            state->slope[i] = vselect(accepted, step->k[FSAL ? STAGES : 0][i], state->slope[i]);
    }
    state->clock.t_offset = vselect(accepted, step->end.t_offset, state->clock.t_offset);
    if (SHOAL_ADAPTIVE)
        update_controller(state, step, accepted);
    else
        state->clock.steps_taken = vselect(accepted, step->number, state->clock.steps_taken);
    advance_noise(state, step, accepted);
}

/* A step for which advance() changes nothing. */
INLINE void make_null_step(LaneState *state, Step *step)
{
    step->error_level = splat_int(0);
    step->whole = all_or_none(0);
    step->log_h = state->control.log_h;
    step->memory = state->control.last_error;
    if (SHOAL_ADAPTIVE)
        return;
    EACH_STATE (i) {
        step->y[i] = state->y[i];
        step->remainder[i] = state->remainder[i];
        step->k[FSAL ? STAGES : 0][i] = state->slope[i];
    }
    step->end.t_offset = state->clock.t_offset;
    step->number = state->clock.steps_taken;
    hold_noise(state, step);
}

/* advance(), after the last of several attempts, for steps that may end a segment or a trajectory. */
INLINE void advance_last(const Launch *launch, LaneState *state, Step *step, int32_t attempts)
{
    const mask arrived = step->accepted & (step->end.t_offset >= state->clock.t_stop);
    double cut_at[LANES] = {0};
    EACH_LANE_IN (l, step->cut)
        cut_at[l] = elapsed_in(state, step, l, LANE(step->reach, l));
    if (SHOAL_ADAPTIVE)
        keep_log_h(state, step, arrived & invert(step->cut));
    else
        state->accepted += vselect_int(state->live, splat_int(attempts), splat_int(0)) -
                           vselect_int(step->accepted, splat_int(0), splat_int(1));
    advance(state, step, step->accepted);
    state->attempts += vselect_int(state->live, splat_int(attempts), splat_int(0));
    EACH_LANE_IN (l, state->live &
                         (arrived | step->tiny_step | step->cut | (state->attempts >= attempt_limit(state))))
        end_segment(launch, state, step, l, SHOAL_N_EVENTS && LANE(step->cut, l) ? cut_at[l] : 0);
}

#endif
