/* What one lane does between segments: it starts a work item, handles each boundary, and writes the
 * result. */
#ifndef SHOAL_DRIVER_TRAJECTORY_H
#define SHOAL_DRIVER_TRAJECTORY_H

#include "driver/review.h"
#include "driver/start.h"
#include "driver/suspend.h"
#include "driver/windows.h"
#include "noise/forcing.h"
#include "schedule/actions.h"
#include "step/controller.h"
#include "tangents/seeds.h"

/* A lane that is not `wanted` stays idle. It still gets the item's values, so the model sees only real
 * inputs. */
INLINE void start_item(const Arguments *arguments, LaneState *state, int l, uint32_t item, int wanted)
{
    const Launch *launch = &arguments->launch;
    TrajectoryState *traj = &state->traj[l];
    real p[NONEMPTY(SHOAL_N_PARAMS)];
    reset_trajectory(launch, state, l, item);
    set_params(arguments, state, l, p, 0);
    set_stream(launch, state, l);
    begin_noise(state, l);
    begin_forcing(launch, state, l, p);
    begin_schedule(launch, arguments, state, l, p);
    const int waited_for = SHOAL_WINDOWS && wanted ? awaited_by(launch, traj) : FOR_START;
    if (!SHOAL_WINDOWS && is_resuming(launch) && wanted && !is_abandoned(launch, traj))
        resume(launch, state, l);
    else if (is_continuing(launch))
        load_state(state, l, launch->start);
    else
        set_initial_state(arguments, state, l, p);
    begin_tangents(arguments, state, l, p);
    if (!wanted || is_abandoned(launch, traj) || is_passed_over(waited_for))
        return;
    if (SHOAL_WINDOWS && waited_for == FOR_START)
        (void)take_states(launch, state, l);
    if (!SHOAL_WINDOWS && !state_is_finite(state, l))
        traj->status = STATUS_NON_FINITE;
    begin_events(launch, state, l);
    begin_summaries(state, l);
    begin_observations(launch, state, l);
    if (SHOAL_TAKES_OVER && !SHOAL_WINDOWS)
        (void)take_over(arguments, state, l, FOR_STIFF_KERNEL);
    begin_reviews(launch, state, l);
    forget_switch(state, l);
    if (SHOAL_WINDOWS) {
        enter_window(arguments, state, l, waited_for);
        traj->status = state_is_finite(state, l) ? traj->status : STATUS_NON_FINITE;
    }
    LANE(state->live, l) = LANE(state->at_boundary, l) = YES;
}

/* Writes the item's final state, status and step counts, and frees the lane. */
INLINE void release_lane(const Launch *launch, LaneState *state, int l, double time)
{
    const int64_t item = state->traj[l].item;
    EACH_MODEL_STATE (i)
        store_value(launch->state_end, item * MODEL_DIM + i, LANE(state->y[i], l));
    launch->status[item] = (uint8_t)state->traj[l].status;
    launch->t_end[item] = time;
    launch->accepted[item] = LANE(state->accepted, l);
    launch->rejected[item] = LANE(state->attempts, l) - LANE(state->accepted, l);
    LANE(state->live, l) = NO;
    stop_clock(state, l);
}

/* A model that only exchanges has no steps: it waits for the next save, pause or end. */
INLINE void skip_ahead(const Launch *launch, LaneState *state, int l, Instant end)
{
    const double next = next_wait(launch, &state->traj[l]);
    set_base(state, l, has_reached(launch->timeline.t0, next, end.elapsed) ? end.elapsed : next);
    LANE(state->at_boundary, l) = YES;
}

INLINE real time_behind(const Launch *launch, const LaneState *state, int l)
{
    const real direction = (real)launch->timeline.direction, first = LANE(state->clock.t_first, l),
               last = LANE(state->clock.t_last, l);
    const real now = direction * (real)instant_after(&launch->timeline, state->traj[l].t_base).time;
    return direction * (LANE(state->attempts, l) == 0 ? now : now < first ? first : now < last ? now : last);
}

#define NO_ACTION(launch, state, l) (void)0
#define RUN_ACTION(next_of, pass, action) action(launch, state, l);

/* Takes the actions that are due at t_base. */
INLINE void act_at_boundary(const Arguments *arguments, LaneState *state, int l, int at_end)
{
    const Launch *launch = &arguments->launch;
    TrajectoryState *traj = &state->traj[l];
    traj->t_behind = time_behind(launch, state, l);
    if (SHOAL_MOVES && !at_end)
        LANE(state->allowed, l) +=
            pass_boundaries(&launch->timeline, &traj->passed, traj->t_base, &traj->t_boundary) > 0;
    BOUNDARY_SOURCES(RUN_ACTION, RUN_ACTION)
    const int scheduled = follow_schedule(arguments, state, l);
    const int arrival = take_arrival(traj);
    if ((arrival != UNCHANGED && make_present_consistent(launch, state, l, traj->t_behind)) | scheduled |
        (arrival == CHANGED))
        follow_jump(launch, state, l);
}

INLINE void begin_segment(const Launch *launch, LaneState *state, int l, Instant end)
{
    const TrajectoryState *traj = &state->traj[l];
    Instant limit = end;
    next_action(launch, state, l, &limit);
    next_switch_by(ask_lane, state, launch, state, l, end, &limit);
    plan_segment(launch, state, l, limit);
    avoid_switches(state, l);
    if (cross_switch(launch, state, l, traj->t_behind))
        follow_jump(launch, state, l);
    LANE(state->at_boundary, l) = SHOAL_HAS_ALGEBRAIC && traj->status != STATUS_PENDING ? YES : NO;
    if (is_rushing(state, l))
        LANE(state->control.log_h_min, l) = LEAST_LOG_H;
    plan_noise(state, l);
    plan_summaries(launch, state, l);
    LANE(state->stale_slope, l) = YES;
}

/* At t_base: acts, pauses for an exchange, saves, and then ends or begins the next segment. */
INLINE void handle_boundary(const Arguments *arguments, LaneState *state, int l)
{
    const Launch *launch = &arguments->launch;
    TrajectoryState *traj = &state->traj[l];
    const Instant end = end_of(launch, traj);
    const int at_end = traj->t_base >= end.elapsed;
    LANE(state->at_boundary, l) = NO;
    write_unpaired(launch, traj);
    act_at_boundary(arguments, state, l, at_end);
    if (!at_end)
        review(arguments, state, l, end.elapsed);

    const int paused = traj->status == STATUS_PENDING && must_pause(launch, state, l, at_end);
    if (paused) {
        suspend(launch, state, l);
    } else if (!SHOAL_HAS_ALGEBRAIC || traj->status != STATUS_NON_FINITE) {
        observe_present(launch, state, l);
        save_present(arguments, state, l);
        if (traj->status == STATUS_PENDING && at_end)
            traj->status = STATUS_SUCCESS;
        if (traj->status == STATUS_PENDING && SHOAL_MOVES &&
            (LANE(state->attempts, l) >= LANE(state->allowed, l) || noise_is_spent(state, l)))
            traj->status = STATUS_TOO_MANY_STEPS;
    }
    const int waits = !paused && leave_window(launch, state, l);
    if (traj->status != STATUS_PENDING) {
        record_wait(launch, traj, FOR_NOTHING);
        save_unreached(launch, traj);
        finish_observations(launch, state, l);
    }
    if (waits || traj->status != STATUS_PENDING) {
        finish_events(launch, state, l);
        finish_summaries(launch, state, l);
        finish_derivatives(launch, state, l);
    }
    if (paused || waits || traj->status != STATUS_PENDING)
        release_lane(launch, state, l,
                     at_end  ? end.time
                     : waits ? launch->until_time
                             : instant_after(&launch->timeline, traj->t_base).time);
    else if (SHOAL_MOVES)
        begin_segment(launch, state, l, end);
    else
        skip_ahead(launch, state, l, end);
}

/* Ends one lane's segment after its step: moves t_base to the present, and sets the status if the step
 * failed. */
INLINE void end_segment(const Launch *launch, LaneState *state, const Step *step, int l, double cut_at)
{
    TrajectoryState *traj = &state->traj[l];
    if (SHOAL_N_EVENTS && LANE(step->cut, l)) {
        set_base(state, l,
                 has_reached(launch->timeline.t0, cut_at, traj->segment_end) ? traj->segment_end : cut_at);
        /* A step that was made for a steep rise says nothing about what follows the jump. */
        if (MAY_RUSH && LANE(state->control.log_h, l) < finest_log_h(traj) + 8 * OCTAVE)
            LANE(state->control.log_h, l) = NO_LOG_H;
        if (is_rushing(state, l))
            begin_reviews(launch, state, l);
    } else if (LANE(state->clock.t_offset, l) >= LANE(state->clock.t_stop, l) && LANE(step->accepted, l)) {
        set_base(state, l, traj->segment_end);
    } else {
        rebase_clock(state, l);
        if (SHOAL_ADAPTIVE ? LANE(state->control.log_h, l) < LANE(state->control.log_h_min, l)
                           : !LANE(step->finite, l))
            fail_or_rush(launch, state, l, LANE(step->finite, l) ? STATUS_STEP_TOO_SMALL : STATUS_NON_FINITE);
        if (is_rushing(state, l))
            LANE(state->clock.t_offset, l) = 0;
    }
    leave_noise(state, l);
    LANE(state->at_boundary, l) = YES;
}

#endif
