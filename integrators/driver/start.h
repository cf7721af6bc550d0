/* Lanes before their first item, and a trajectory before its first step. */
#ifndef SHOAL_DRIVER_START_H
#define SHOAL_DRIVER_START_H

#include "state/clock.h"
#include "step/controller.h"

INLINE void clear_lanes(const Arguments *arguments, LaneState *state)
{
#if ON_GPU
    *state = LaneState{};
#else
    __builtin_memset(state, 0, sizeof *state);
#endif
    EACH_INDEX (i, SHOAL_N_PARAMS)
        state->params[i] = splat(arguments->values[i]);
    state->clock.t_first = state->clock.t_last =
        splat((real)(arguments->launch.timeline.direction * arguments->launch.timeline.t0));
}

INLINE void reset_trajectory(const Launch *launch, LaneState *state, int l, uint32_t item)
{
    TrajectoryState *traj = &state->traj[l];
    const BoundaryCounts nothing_passed = {0, 0, {0}};
    traj->item = item;
    traj->status = STATUS_PENDING;
    traj->save = 0;
    traj->t_boundary = launch->timeline.t0;
    traj->passed = nothing_passed;
    set_base(state, l, 0);
    LANE(state->control.log_h, l) = NO_LOG_H;
    LANE(state->control.last_error, l) = LEVEL_AT_START;
    LANE(state->attempts, l) = LANE(state->accepted, l) = LANE(state->control.strikes, l) = 0;
    LANE(state->allowed, l) = launch->max_attempts;
}

#endif
