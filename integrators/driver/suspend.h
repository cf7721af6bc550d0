/* Keeps an item's progress in memory between launches: an agent's while games are played, or a trajectory's
 * while it waits for the stiff kernel of --method auto. */
#ifndef SHOAL_DRIVER_SUSPEND_H
#define SHOAL_DRIVER_SUSPEND_H

#include "driver/review.h"
#include "state/setup.h"
#include "step/stiffness.h"

#define CHANGES_KERNEL (SHOAL_HANDS_OVER || SHOAL_TAKES_OVER)

/* Goes through an item's values in Launch.suspended. Each is a double, and lies beside that of the next item.
 */
typedef struct Transfer {
    double *values;
    int64_t stride;
    int count, saving;
} Transfer;

INLINE double transferred(Transfer *transfer, double value)
{
    if (transfer->count >= SHOAL_SUSPENDED_VALUES)
        return missing();
    double *place = transfer->values + transfer->count++ * transfer->stride;
    if (transfer->saving)
        *place = value;
    return transfer->saving ? value : *place;
}

#define KEEP(type, value) ((value) = (type)transferred(transfer, (double)(value)))
#define KEEP_REAL(value) KEEP(real, LANE(value, l))
#define KEEP_INT(value) KEEP(int32_t, LANE(value, l))

INLINE void transfer_progress(Transfer *transfer, LaneState *state, int l)
{
    TrajectoryState *traj = &state->traj[l];
    KEEP(double, traj->t_base);
    KEEP(int32_t, traj->save);
    if (!SHOAL_MOVES)
        return;
    KEEP(double, traj->t_boundary);
    KEEP(int32_t, traj->passed.stops);
    KEEP(int32_t, traj->passed.exchanges);
    KEEP_INT(state->control.log_h);
    KEEP_INT(state->control.last_error);
    KEEP_INT(state->attempts);
    KEEP_INT(state->allowed);
    KEEP_INT(state->accepted);
    KEEP_INT(state->noise.interval);
    EACH_INDEX (f, SHOAL_N_FORCES) {
        ForcePath *path = &state->forcing.paths[f][l];
        KEEP(int32_t, traj->passed.knots[f]);
        KEEP(double, path->behind);
        KEEP(double, path->ahead);
        path->knot = traj->passed.knots[f];
    }
}

INLINE void transfer_outputs(Transfer *transfer, LaneState *state, int l)
{
#if SHOAL_N_EVENTS
    KEEP(double, state->events.last_jump[l]);
    KEEP(int32_t, state->events.stalls[l]);
    EACH_INDEX (e, SHOAL_N_EVENTS) {
        KEEP(int32_t, state->events.counts[e][l]);
        KEEP_REAL(state->events.sides[e]);
        KEEP_REAL(state->events.bands[e]);
        KEEP_REAL(state->events.barriers[e]);
    }
#endif
    if (SHOAL_N_SUMMARIES)
        KEEP(double, state->summaries.duration[l]);
    EACH_INDEX (s, SHOAL_N_SUMMARIES) {
        Summary *summary = &state->summaries.of[s];
        KEEP_REAL(summary->lowest.value);
        KEEP_REAL(summary->highest.value);
        KEEP(double, summary->lowest.at[l]);
        KEEP(double, summary->highest.at[l]);
        KEEP(double, summary->integral[l]);
        KEEP_REAL(summary->shift);
        KEEP(double, summary->sum[l]);
        KEEP(double, summary->squares[l]);
        KEEP_REAL(summary->jump_times.present);
        KEEP_REAL(summary->jump_times.previous);
    }
    if (SHOAL_OBSERVED) {
        KEEP(int64_t, state->observations.open[l].first);
        KEEP(double, state->observations.misfit[l]);
        EACH_DIRECTION(d)
        KEEP(double, state->directions[d].misfit[l]);
    }
}

INLINE void transfer_schedule(Transfer *transfer, LaneState *state, int l)
{
#if SHOAL_SCHEDULED
    ScheduleCursor *cursor = &state->schedule.of[l];
    EACH_INDEX (list, ACTION_LISTS)
        KEEP(int64_t, cursor->open[list].first);
    KEEP(double, cursor->last);
    KEEP(double, cursor->next);
    KEEP(int32_t, cursor->instants);
    EACH_INDEX (j, SHOAL_N_TARGET_PARAMS) {
        KEEP(real, cursor->lasting[j]);
        KEEP(real, cursor->present[j]);
    }
    EACH_INDEX (j, SHOAL_N_INFUSED)
        KEEP_REAL(state->schedule.rates[j]);
    EACH_DIRECTION(d)
    {
        EACH_INDEX (j, SHOAL_N_SEEDS)
            KEEP_REAL(state->directions[d].seeds[j]);
        EACH_INDEX (j, SHOAL_N_TARGET_PARAMS)
            KEEP_REAL(state->directions[d].lasting[j]);
        EACH_INDEX (j, SHOAL_N_INFUSED)
            KEEP_REAL(state->directions[d].infusions[j]);
    }
#endif
    (void)transfer, (void)state, (void)l;
}

/* An agent's state waits in /state_end, where games change it. Returns whether the host left room for all. */
INLINE int transfer_lane(const Launch *launch, LaneState *state, int l, int saving)
{
    Transfer own = {launch->suspended + (int64_t)state->traj[l].item * SHARERS + sharer(),
                    launch->count * launch->agents * SHARERS, 0, saving};
    Transfer *transfer = &own;
    transfer_progress(transfer, state, l);
    if (CHANGES_KERNEL) {
        transfer_outputs(transfer, state, l);
        transfer_schedule(transfer, state, l);
        KEEP_REAL(state->clock.t_offset);
        KEEP_REAL(state->clock.t_first);
        KEEP_REAL(state->clock.t_last);
        EACH_STATE (i)
            KEEP_REAL(state->y[i]);
    }
    return own.count < SHOAL_SUSPENDED_VALUES;
}

INLINE int must_pause(const Launch *launch, const LaneState *state, int l, int at_end)
{
    return (SHOAL_NETWORK && has_reached(launch->timeline.t0, state->traj[l].t_base, launch->pause)) ||
           (has_turned_stiff(state, l) && !at_end && !is_rushing(state, l));
}

INLINE int is_resuming(const Launch *launch) { return SHOAL_NETWORK && launch->resuming; }

/* Whether a resumed agent has already failed, or its realisation has. */
INLINE int is_abandoned(const Launch *launch, const TrajectoryState *traj)
{
    return is_resuming(launch) && (launch->status[traj->item] != STATUS_PENDING ||
                                   (launch->failed && launch->failed[row_of(launch, traj)]));
}

INLINE void suspend(const Launch *launch, LaneState *state, int l)
{
    const uint32_t item = state->traj[l].item;
    if (!transfer_lane(launch, state, l, 1))
        state->traj[l].status = STATUS_NON_FINITE;
    else if (SHOAL_HANDS_OVER && sharer() == 0)
        launch->handed_over[atomic_add(launch->handed_count, 1)] = item;
    if (SHOAL_NETWORK && launch->agent_params) {
        real p[NONEMPTY(SHOAL_N_PARAMS)];
        params_of(state, l, 0, p);
        EACH_INDEX (i, SHOAL_N_PARAMS)
            launch->agent_params[(int64_t)item * SHOAL_N_PARAMS + i] = p[i];
    }
}

INLINE void resume(const Launch *launch, LaneState *state, int l)
{
    load_state(state, l, (const double *)launch->state_end);
    (void)transfer_lane(launch, state, l, 0);
}

/* Follows the start of the same item from T0, which has set all that does not change. */
INLINE void take_over(const Arguments *arguments, LaneState *state, int l)
{
    (void)transfer_lane(&arguments->launch, state, l, 0);
#if SHOAL_SCHEDULED
    real p[NONEMPTY(SHOAL_N_PARAMS)];
    if (SHOAL_N_TARGET_PARAMS)
        set_params(arguments, state, l, p, state->schedule.of[l].present);
#endif
}

#endif
