/* Writes the rows of /state. Saves never change the steps. */
#ifndef SHOAL_OUTPUT_SAVES_H
#define SHOAL_OUTPUT_SAVES_H

#include "output/derivatives.h"
#include "output/rows.h"

INLINE void write_save(const Arguments *arguments, LaneState *state, int l, Sample *sample, int in_segment)
{
    TrajectoryState *traj = &state->traj[l];
    const int64_t row = next_row(&arguments->launch, traj);
    real components[COMPONENTS + 1], *observed = components + MODEL_DIM;
    if (SHOAL_N_OBSERVABLES)
        sample->time = arguments->launch.save_times[traj->save];
    evaluate_at(OBSERVED, sample, observed);
    EACH_MODEL_STATE (i)
        components[i] = sample->y[i];
    if (in_segment)
        write_row_in_segment(arguments, traj, row, components);
    else
        write_row(arguments, row, components);
    save_derivatives(arguments, state, l, row, sample, observed);
    traj->save++;
}

/* Samples an accepted step at an elapsed time, and returns 1, if that lies inside it. A time at a segment's
 * end, or at an event that cuts the step, does not: the boundary comes first. */
INLINE int sample_inside(const Launch *launch, const LaneState *state, const Step *step, int l,
                         double elapsed, Sample *sample)
{
    const TrajectoryState *traj = &state->traj[l];
    if (!(on_clock(launch, traj, elapsed) <= LANE(step->end.t_offset, l)) ||
        (SHOAL_N_EVENTS && LANE(step->cut, l) &&
         has_reached(launch->timeline.t0, elapsed, elapsed_in(state, step, l, LANE(step->reach, l)))))
        return 0;
    const double x =
        (elapsed - traj->t_base - LANE(state->clock.t_offset, l)) * (1.0 / LANE(step->length, l));
    sample_step(launch, state, step, l, (real)x, sample);
    add_bridge(launch, state, step, l, x, sample->y);
    return 1;
}

INLINE void save_inside(const Arguments *arguments, LaneState *state, const Step *step, mask stepped)
{
    const Launch *launch = &arguments->launch;
    EACH_LANE_IN (l, stepped) {
        TrajectoryState *traj = &state->traj[l];
        Sample sample;
        while (sample_inside(launch, state, step, l, next_save(launch, traj), &sample))
            write_save(arguments, state, l, &sample, 1);
        set_next_output(launch, state, l);
    }
}

INLINE void save_present(const Arguments *arguments, LaneState *state, int l)
{
    const Launch *launch = &arguments->launch;
    TrajectoryState *traj = &state->traj[l];
    while (traj->save < save_count(launch) &&
           has_reached(launch->timeline.t0, traj->t_base,
                       SHOAL_INTERPOLATES ? launch->saves[traj->save] : end_of(launch, traj).elapsed)) {
        Sample sample;
        sample_present(state, l, 0, &sample);
        write_save(arguments, state, l, &sample, 0);
    }
}

INLINE void save_unreached(const Launch *launch, TrajectoryState *traj)
{
    for (; traj->save < save_count(launch); traj->save++) {
        const int64_t row = next_row(launch, traj);
        save_no_derivatives(launch, DERIVATIVE_STATE, row * state_width(launch), state_width(launch));
        ROLLED
        for (int column = 0; column < state_width(launch); column++)
            store_value(launch->state, row * state_width(launch) + column, (real)missing());
        ROLLED
        for (int column = 0; column < watched_width(launch); column++)
            store_value(launch->watched, row * watched_width(launch) + column, (real)missing());
    }
}

#endif
