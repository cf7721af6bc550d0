/* --observe: writes one component at each of a lane's own times, and sums the misfit. */
#ifndef SHOAL_OUTPUT_OBSERVATIONS_H
#define SHOAL_OUTPUT_OBSERVATIONS_H

#include "output/saves.h"

#define LAST_ORDER 0x7fffffff

/* The place of the lane's next observation. */
INLINE int64_t next_place(const Launch *launch, const LaneState *state, int l)
{
    const ObservationRows *rows = &launch->observations;
    return (int64_t)state->traj[l].item * rows->width + rows->rows[state->observations.open[l].first].column;
}

INLINE void write_observation(const Launch *launch, LaneState *state, int l, double time, double value)
{
    const ObservationRows *rows = &launch->observations;
    const int64_t place = next_place(launch, state, l);
    const Observation *row = &rows->rows[state->observations.open[l].first++];
    rows->time[place] = time;
    rows->value[place] = value;
    if (time != time)
        save_no_derivatives(launch, DERIVATIVE_OBSERVED, place, 1);
    const double deviation = (value - row->value) / row->sigma;
    if (row->value == row->value)
        state->observations.misfit[l] = shoal_fma_f64(deviation, deviation, state->observations.misfit[l]);
}

/* The lane has reached the time of its next observation, and `sample` is its state there. */
INLINE void observe_sample(const Launch *launch, LaneState *state, int l, Sample *sample)
{
    const Observation *row = &launch->observations.rows[state->observations.open[l].first];
    real observed[NONEMPTY(SHOAL_N_OBSERVABLES)], value = 0;
    sample->time = row->time;
    evaluate_at(OBSERVED, sample, observed);
    EACH_MODEL_STATE (i)
        value = i == row->component ? sample->y[i] : value;
    EACH_INDEX (i, SHOAL_N_OBSERVABLES)
        value = MODEL_DIM + i == row->component ? observed[i] : value;
    observe_derivatives(launch, state, l, sample, row, next_place(launch, state, l), value);
    write_observation(launch, state, l, row->time, storable(value));
}

INLINE void begin_observations(const Launch *launch, LaneState *state, int l)
{
    if (!SHOAL_OBSERVED)
        return;
    const ObservationRows *rows = &launch->observations;
    const RowRange range =
        rows->ranges[(launch->first + state->traj[l].item) / rows->stride % rows->group_count];
    state->observations.open[l] = range;
    state->observations.misfit[l] = 0;
    for (int64_t column = range.end - range.first; column < rows->width; column++) {
        const int64_t place = (int64_t)state->traj[l].item * rows->width + column;
        rows->time[place] = rows->value[place] = missing();
        save_no_derivatives(launch, DERIVATIVE_OBSERVED, place, 1);
    }
    while (next_observation(launch, state, l) < -instant_width(launch->timeline.t0, 0))
        write_observation(launch, state, l, missing(), missing());
}

/* As save_inside(). */
INLINE void observe_inside(const Launch *launch, LaneState *state, const Step *step, mask stepped)
{
    EACH_LANE_IN (l, stepped & all_or_none(SHOAL_OBSERVED)) {
        Sample sample;
        while (sample_inside(launch, state, step, l, next_observation(launch, state, l), &sample))
            observe_sample(launch, state, l, &sample);
    }
}

INLINE int is_observation_due(const Launch *launch, const LaneState *state, int l)
{
    return SHOAL_OBSERVED &&
           has_reached(launch->timeline.t0, state->traj[l].t_base, next_observation(launch, state, l));
}

INLINE int32_t order_of_due_observation(const Launch *launch, const LaneState *state, int l)
{
    return is_observation_due(launch, state, l)
               ? launch->observations.rows[state->observations.open[l].first].order
               : LAST_ORDER;
}

INLINE void observe_one_present(const Launch *launch, LaneState *state, int l)
{
    Sample sample;
    sample_present(state, l, 0, &sample);
    observe_sample(launch, state, l, &sample);
}

INLINE void observe_present(const Launch *launch, LaneState *state, int l)
{
    while (is_observation_due(launch, state, l))
        observe_one_present(launch, state, l);
}

INLINE void write_misfit(const Launch *launch, const LaneState *state, int l)
{
    if (!SHOAL_OBSERVED)
        return;
    const double misfit = state->observations.misfit[l];
    const int sound = state->traj[l].status <= STATUS_STOPPED && misfit == misfit;
    launch->observations.misfit[state->traj[l].item] = sound ? misfit : missing();
}

INLINE void finish_observations(const Launch *launch, LaneState *state, int l)
{
    while (SHOAL_OBSERVED && state->observations.open[l].first < state->observations.open[l].end)
        write_observation(launch, state, l, missing(), missing());
    write_misfit(launch, state, l);
}

#endif
