/* Where a step begins and ends. */
#ifndef SHOAL_STATE_CLOCK_H
#define SHOAL_STATE_CLOCK_H

#include "state/layout.h"

/* Whole steps in a fixed-step segment: few enough that the clock counts them exactly. */
#define SEGMENT_STEPS (SHOAL_SINGLE ? 1 << 10 : 1 << 20)

/* A step is too small this many octaves below the elapsed time. */
#define FINEST_OCTAVES (SHOAL_SINGLE ? 44 : 56)

INLINE Instant end_of(const Launch *launch, const TrajectoryState *traj)
{
    const double t1 = t1_column(launch) < 0
                          ? launch->timeline.t1
                          : launch->inputs[row_of(launch, traj) * input_count(launch) + t1_column(launch)];
    return instant_at_time(&launch->timeline, t1);
}

INLINE Moment moment_at(const Launch *launch, const LaneState *state, lanes t_offset)
{
    const lanes t =
        vmin(vmax(state->clock.signed_base + t_offset, state->clock.t_first), state->clock.t_last);
    const Moment moment = {t * splat((real)launch->timeline.direction), t_offset};
    return moment;
}

/* log_h, limited by --dt-max. */
INLINE ints bounded_log_h(const Launch *launch, const LaneState *state)
{
    return vmin_int(state->control.log_h, splat_int(log_of((real)launch->dt_max)));
}

/* Sets the step's length and its end on the clock, for a fixed step or for an adaptive one of an ODE. */
INLINE lanes step_end(const Launch *launch, const LaneState *state, Step *step)
{
    if (!SHOAL_ADAPTIVE) {
        step->length = state->clock.fixed_step;
        step->number = state->clock.steps_taken + splat(1);
        return step->number * state->clock.fixed_step;
    }
    /* The length is a difference of clock readings, so the clock gathers no rounding error. */
    const lanes end =
        vmin(state->clock.t_offset + from_log(bounded_log_h(launch, state)), state->clock.t_stop);
    step->length = end - state->clock.t_offset;
    return end;
}

INLINE void frame_step(const Launch *launch, const LaneState *state, Step *step, lanes end)
{
    step->begin = moment_at(launch, state, state->clock.t_offset);
    step->end = moment_at(launch, state, end);
    step->h = SHOAL_N_WIENER ? step->length : with_sign(step->length, (real)launch->timeline.direction);
}

/* The elapsed time at a fraction of one lane's step. */
INLINE double elapsed_in(const LaneState *state, const Step *step, int l, real fraction)
{
    return state->traj[l].t_base +
           shoal_fma_f64(fraction, LANE(step->length, l), LANE(state->clock.t_offset, l));
}

/* These two are elapsed, and infinite after the last. */
INLINE double next_save(const Launch *launch, const TrajectoryState *traj)
{
    return traj->save < save_count(launch) ? launch->saves[traj->save] : infinity();
}

INLINE double next_observation(const Launch *launch, const LaneState *state, int l)
{
    const RowRange *open = &state->observations.open[l];
    return SHOAL_OBSERVED && open->first < open->end
               ? launch->observations.rows[open->first].time - launch->timeline.t0
               : infinity();
}

/* An elapsed time on one lane's clock; infinite if it is not inside the segment. */
INLINE real on_clock(const Launch *launch, const TrajectoryState *traj, double elapsed)
{
    const int inside = SHOAL_INTERPOLATES && !has_reached(launch->timeline.t0, elapsed, traj->segment_end);
    return (real)(inside ? elapsed - traj->t_base : infinity());
}

INLINE void set_next_output(const Launch *launch, LaneState *state, int l)
{
    const double save = next_save(launch, &state->traj[l]), observation = next_observation(launch, state, l);
    const real output =
        on_clock(launch, &state->traj[l], SHOAL_OBSERVED && observation < save ? observation : save);
    const real t_stop = LANE(state->clock.t_stop, l);
    LANE(state->clock.t_next_output, l) = output < t_stop ? output : t_stop;
}

/* Keeps stages one unit in the last place inside the boundaries on both sides, if there is room. */
INLINE void set_stage_bounds(const Launch *launch, LaneState *state, int l, double boundary_time)
{
    const Timeline *timeline = &launch->timeline;
    const real behind = (real)(timeline->direction * state->traj[l].t_boundary),
               ahead = (real)(timeline->direction * boundary_time);
    const real first = next_above(behind), last = -next_above(-ahead);
    LANE(state->clock.signed_base, l) =
        (real)shoal_fma_f64(timeline->direction, timeline->t0, state->traj[l].t_base);
    LANE(state->clock.t_first, l) = first <= last ? first : behind;
    LANE(state->clock.t_last, l) = first <= last ? last : behind;
}

#define LEAST_LOG_H (8 * OCTAVE)

INLINE int32_t finest_log_h(const TrajectoryState *traj)
{
    const int32_t relative = log_of((real)traj->t_base) - FINEST_OCTAVES * OCTAVE;
    return relative > LEAST_LOG_H ? relative : LEAST_LOG_H;
}

/* Plans one lane's segment, from t_base toward the next boundary. */
INLINE void plan_segment(const Launch *launch, LaneState *state, int l, Instant end)
{
    TrajectoryState *traj = &state->traj[l];
    const Instant boundary = next_boundary(&launch->timeline, &traj->passed, end);
    if (SHOAL_ADAPTIVE) {
        traj->segment_end = boundary.elapsed;
        LANE(state->clock.t_stop, l) = (real)(traj->segment_end - traj->t_base);
        LANE(state->control.log_h_min, l) = finest_log_h(traj);
    } else {
        const Segment segment =
            fixed_segment(&launch->timeline, traj->t_base, boundary.elapsed, SEGMENT_STEPS);
        traj->segment_end = segment.t_end;
        LANE(state->clock.fixed_step, l) = (real)segment.step;
        LANE(state->clock.steps_taken, l) = 0;
        LANE(state->clock.t_stop, l) = (real)segment.steps * (real)segment.step;
    }
    set_stage_bounds(launch, state, l, boundary.time);
    set_next_output(launch, state, l);
}

/* Moves t_base to the present. t_offset keeps the rounding error. */
INLINE void rebase_clock(LaneState *state, int l)
{
    TrajectoryState *traj = &state->traj[l];
    const double t_offset = LANE(state->clock.t_offset, l), now = traj->t_base + t_offset;
    LANE(state->clock.t_offset, l) = (real)(t_offset - (now - traj->t_base));
    traj->t_base = now;
}

INLINE void set_base(LaneState *state, int l, double now)
{
    state->traj[l].t_base = now;
    LANE(state->clock.t_offset, l) = 0;
}

/* An idle lane still computes with the others, but its steps have zero length. */
INLINE void stop_clock(LaneState *state, int l)
{
    LANE(state->clock.t_offset, l) = LANE(state->clock.t_stop, l) = LANE(state->clock.fixed_step, l) =
        LANE(state->clock.root_step, l) = 0;
}

#endif
