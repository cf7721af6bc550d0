/* On a network, keeps an agent's progress in memory while games are played. */
#ifndef SHOAL_DRIVER_SUSPEND_H
#define SHOAL_DRIVER_SUSPEND_H

#include "state/setup.h"

typedef struct Suspended {
    double t_base, t_boundary, behind[SHOAL_N_FORCES + 1], ahead[SHOAL_N_FORCES + 1];
    BoundaryCounts passed;
    int32_t save, log_h, last_error, attempts, allowed, accepted, interval;
} Suspended;

#if !ON_GPU
_Static_assert(sizeof(Suspended) <= SUSPENDED_BYTES(SHOAL_N_FORCES), "the host reserves too little");
#endif

INLINE int must_pause(const Launch *launch, const TrajectoryState *traj)
{
    return SHOAL_NETWORK && has_reached(launch->timeline.t0, traj->t_base, launch->pause);
}

INLINE int is_resuming(const Launch *launch) { return SHOAL_NETWORK && launch->resuming; }

/* Whether a resumed agent has already failed, or its realisation has. */
INLINE int is_abandoned(const Launch *launch, const TrajectoryState *traj)
{
    return is_resuming(launch) && (launch->status[traj->item] != STATUS_PENDING ||
                                   (launch->failed && launch->failed[row_of(launch, traj)]));
}

INLINE void suspend(const Launch *launch, const LaneState *state, int l)
{
    const TrajectoryState *traj = &state->traj[l];
    Suspended *suspended = (Suspended *)launch->suspended + traj->item;
    suspended->t_base = traj->t_base;
    suspended->save = traj->save;
    if (SHOAL_MOVES) {
        suspended->t_boundary = traj->t_boundary;
        suspended->passed = traj->passed;
        suspended->log_h = (int32_t)LANE(state->control.log_h, l);
        suspended->last_error = (int32_t)LANE(state->control.last_error, l);
        suspended->attempts = (int32_t)LANE(state->attempts, l);
        suspended->allowed = (int32_t)LANE(state->allowed, l);
        suspended->accepted = (int32_t)LANE(state->accepted, l);
        suspended->interval = (int32_t)LANE(state->noise.interval, l);
    }
    EACH_INDEX (f, SHOAL_N_FORCES) {
        suspended->behind[f] = state->forcing.paths[f][l].behind;
        suspended->ahead[f] = state->forcing.paths[f][l].ahead;
    }
    if (launch->agent_params) {
        real p[NONEMPTY(SHOAL_N_PARAMS)];
        params_of(state, l, 0, p);
        EACH_INDEX (i, SHOAL_N_PARAMS)
            launch->agent_params[(int64_t)traj->item * SHOAL_N_PARAMS + i] = p[i];
    }
}

INLINE void resume(const Launch *launch, LaneState *state, int l)
{
    TrajectoryState *traj = &state->traj[l];
    const Suspended *suspended = (const Suspended *)launch->suspended + traj->item;
    load_state(state, l, (const double *)launch->state_end);
    traj->t_base = suspended->t_base;
    traj->save = suspended->save;
    if (SHOAL_MOVES) {
        traj->t_boundary = suspended->t_boundary;
        traj->passed = suspended->passed;
        LANE(state->control.log_h, l) = suspended->log_h;
        LANE(state->control.last_error, l) = suspended->last_error;
        LANE(state->attempts, l) = suspended->attempts;
        LANE(state->allowed, l) = suspended->allowed;
        LANE(state->accepted, l) = suspended->accepted;
        LANE(state->noise.interval, l) = suspended->interval;
    }
    EACH_INDEX (f, SHOAL_N_FORCES) {
        state->forcing.paths[f][l].knot = suspended->passed.knots[f];
        state->forcing.paths[f][l].behind = suspended->behind[f];
        state->forcing.paths[f][l].ahead = suspended->ahead[f];
    }
}

#endif
