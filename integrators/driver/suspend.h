/* Keeps an item's progress in memory between launches: an agent's while games are played, a trajectory's
 * while it waits for the stiff kernel of --method auto, and either's between the windows of a solver that is
 * advanced. */
#ifndef SHOAL_DRIVER_SUSPEND_H
#define SHOAL_DRIVER_SUSPEND_H

#include "driver/review.h"
#include "state/setup.h"
#include "step/instant.h"
#include "step/stiffness.h"

#define CHANGES_KERNEL (SHOAL_HANDS_OVER || SHOAL_TAKES_OVER)

/* What a suspended item waits for. Only a run in windows records it, as the first of the item's values. */
enum { FOR_START = -1, FOR_GAMES, FOR_STIFF_KERNEL, FOR_WINDOW, FOR_STIFF_WINDOW, FOR_NOTHING };
#define FOR_NEXT_WINDOW (SHOAL_TAKES_OVER ? FOR_STIFF_WINDOW : FOR_WINDOW)

/* Goes through an item's values in Launch.suspended. Each is a double, and lies beside that of the next item.
 */
typedef struct Transfer {
    double *values;
    int64_t stride;
    int count, saving;
    int changed; /* a parameter differs from the one that was kept */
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

/* What begins anew after games and in the stiff kernel, but goes on across a stop. */
INLINE void transfer_watches(Transfer *transfer, LaneState *state, int l)
{
    TrajectoryState *traj = &state->traj[l];
    if (SHOAL_HANDS_OVER)
        KEEP_INT(state->control.strikes);
    if (REVIEWS) {
        KEEP_INT(state->review_at);
        KEEP(double, traj->review.elapsed);
        KEEP(int32_t, traj->review.strikes);
        KEEP(int32_t, traj->review.verdict);
    }
#if SHOAL_SWITCHES
    KEEP(real, traj->switches.first);
    KEEP(real, traj->switches.last);
    KEEP(real, traj->switches.next);
    KEEP(int32_t, traj->switches.crowded);
#endif
}

/* Keeps the parameters as they were given, to find those that the caller changes between windows. */
INLINE void transfer_params(const Launch *launch, Transfer *transfer, LaneState *state, int l)
{
    EACH_INDEX (i, SHOAL_N_PARAMS) {
        const real given = input_value(arguments_of(launch), &state->traj[l], i);
        const int changed = shoal_bits_f64(transferred(transfer, given)) != shoal_bits_f64(given);
        transfer->changed |= changed;
#if SHOAL_SCHEDULED
        EACH_INDEX (j, SHOAL_N_TARGET_PARAMS)
            if (changed && i == target_params[j])
                state->schedule.of[l].lasting[j] = given;
#endif
    }
    (void)launch, (void)transfer, (void)state, (void)l;
}

INLINE double *suspended_values(const Launch *launch, const TrajectoryState *traj)
{
    return launch->suspended + (int64_t)traj->item * SHARERS + sharer();
}

/* An agent's state waits in /state_end, where games change it. */
INLINE Transfer transfer_lane(const Launch *launch, LaneState *state, int l, int saving, int waits_for)
{
    Transfer own = {suspended_values(launch, &state->traj[l]), launch->count * launch->agents * SHARERS,
                    SHOAL_WINDOWS, saving, 0};
    Transfer *transfer = &own;
    transfer_progress(transfer, state, l);
    if (CHANGES_KERNEL || SHOAL_WINDOWS) {
        transfer_outputs(transfer, state, l);
        transfer_schedule(transfer, state, l);
        KEEP_REAL(state->clock.t_offset);
        KEEP_REAL(state->clock.t_first);
        KEEP_REAL(state->clock.t_last);
        EACH_STATE (i)
            KEEP_REAL(state->y[i]);
    }
    if (SHOAL_WINDOWS && waits_for == FOR_NEXT_WINDOW) {
        transfer_params(launch, transfer, state, l);
        transfer_watches(transfer, state, l);
    }
    return own;
}

INLINE void record_wait(const Launch *launch, const TrajectoryState *traj, int waits_for)
{
    if (SHOAL_WINDOWS)
        *suspended_values(launch, traj) = waits_for;
}

/* Fails the item if the host has left too little room. Returns whether it has been kept. */
INLINE int keep_lane(const Launch *launch, LaneState *state, int l, int waits_for)
{
    const int kept = transfer_lane(launch, state, l, 1, waits_for).count < SHOAL_SUSPENDED_VALUES;
    record_wait(launch, &state->traj[l], waits_for);
    if (!kept)
        state->traj[l].status = STATUS_NON_FINITE;
    return kept;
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
    if (keep_lane(launch, state, l, SHOAL_HANDS_OVER ? FOR_STIFF_KERNEL : FOR_GAMES) && SHOAL_HANDS_OVER &&
        sharer() == 0)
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
    (void)transfer_lane(launch, state, l, 0, FOR_GAMES);
}

/* Follows the start of the same item from T0, which has set all that does not change. Returns
 * whether a parameter has changed. */
INLINE int take_over(const Arguments *arguments, LaneState *state, int l, int waited_for)
{
    const int changed = transfer_lane(&arguments->launch, state, l, 0, waited_for).changed;
#if SHOAL_SCHEDULED
    real p[NONEMPTY(SHOAL_N_PARAMS)];
    if (SHOAL_N_TARGET_PARAMS)
        set_params(arguments, state, l, p, state->schedule.of[l].present);
#endif
    return changed;
}

INLINE int awaited_by(const Launch *launch, const TrajectoryState *traj)
{
    return SHOAL_TAKES_OVER || launch->resuming ? (int)*suspended_values(launch, traj) : FOR_START;
}

/* Whether an item has ended, or belongs to the other kernel of --method auto. */
INLINE int is_passed_over(int waits_for)
{
    return waits_for == FOR_NOTHING || (!SHOAL_TAKES_OVER && waits_for == FOR_STIFF_WINDOW);
}

/* Returns whether the caller's states differ from the lane's. */
INLINE int take_states(const Launch *launch, LaneState *state, int l)
{
    int changed = 0;
    if (!launch->states)
        return 0;
    EACH_MODEL_STATE (i) {
        const real given = (real)launch->states[(int64_t)state->traj[l].item * MODEL_DIM + i];
        changed |= given != LANE(state->y[i], l);
        LANE(state->y[i], l) = given;
    }
    return changed;
}

INLINE int is_at_window_end(const Launch *launch, const TrajectoryState *traj)
{
    return SHOAL_WINDOWS && has_reached(launch->timeline.t0, traj->t_base, launch->until);
}

/* Where a model that only exchanges has something to do next, unless the run ends first. */
INLINE double next_wait(const Launch *launch, const TrajectoryState *traj)
{
    double next = next_save(launch, traj);
    next = SHOAL_NETWORK && launch->pause < next ? launch->pause : next;
    return SHOAL_WINDOWS && launch->until < next ? launch->until : next;
}

#endif
