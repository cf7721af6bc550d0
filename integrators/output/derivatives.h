/* Writes the fields of --sensitivity. */
#ifndef SHOAL_OUTPUT_DERIVATIVES_H
#define SHOAL_OUTPUT_DERIVATIVES_H

#include "tangents/jumps.h"

#if SENSITIVITIES
#define EACH_NAME(d)                                                                                         \
    EACH_DIRECTION(d)                                                                                        \
    if (name_of(d) < SENSITIVITIES)

INLINE double *field_of(const Launch *launch, int d, int kind)
{
    return launch->derivatives[name_of(d) * DERIVATIVE_KINDS + kind];
}

INLINE double unscaled(const LaneState *state, int l, int d, double tangent)
{
    return storable(tangent / LANE(state->directions[d].scale, l));
}

/* The tangents of a sample's states, and then of its observables. */
INLINE void tangents_of_components(const Launch *launch, const LaneState *state, int l, const Sample *sample,
                                   int d, real *tangents)
{
    Tangent tangent;
    lanes observed[NONEMPTY(SHOAL_N_OBSERVABLES)];
    tangent_of_sample(launch, state, sample, d, &tangent);
    CALL_TANGENT(observe_tangent, state, moment_of(sample), tangent, splat(0), tangent.y, observed, observed);
    EACH_MODEL_STATE (i)
        tangents[i] = sample->y[TANGENT(d, i)];
    EACH_INDEX (i, SHOAL_N_OBSERVABLES)
        tangents[MODEL_DIM + i] = LANE(observed[i], l);
}

/* `observed` are the sample's observables. One that is NaN has no derivative. */
INLINE void save_derivatives(const Arguments *arguments, const LaneState *state, int l, int64_t row,
                             const Sample *sample, const real *observed)
{
    const Launch *launch = &arguments->launch;
    EACH_NAME(d)
    {
        real tangents[COMPONENTS];
        tangents_of_components(launch, state, l, sample, d, tangents);
        EACH_INDEX (i, SHOAL_N_OBSERVABLES)
            tangents[MODEL_DIM + i] = observed[i] == observed[i] ? tangents[MODEL_DIM + i] : observed[i];
        double *values = field_of(launch, d, DERIVATIVE_STATE) + row * state_width(launch);
        EACH_OF (component, COMPONENTS) {
            const int column = column_of(arguments, component);
            if (column != UNSAVED && column < WATCHED_COLUMN_0)
                values[column] = unscaled(state, l, d, tangents[component]);
        }
    }
}

INLINE void save_no_derivatives(const Launch *launch, int kind, int64_t first, int count)
{
    EACH_NAME(d)
    {
        ROLLED
        for (int i = 0; i < count; i++)
            field_of(launch, d, kind)[first + i] = missing();
    }
}

/* `value` is the component's, which is to be written at `place`. */
INLINE void observe_derivatives(const Launch *launch, LaneState *state, int l, const Sample *sample,
                                const Observation *row, int64_t place, double value)
{
    EACH_NAME(d)
    {
        real tangents[COMPONENTS];
        double tangent = missing(), *misfit = &state->directions[d].misfit[l];
        tangents_of_components(launch, state, l, sample, d, tangents);
        EACH_OF (component, COMPONENTS)
            tangent = component == row->component && value == value ? tangents[component] : tangent;
        field_of(launch, d, DERIVATIVE_OBSERVED)[place] = unscaled(state, l, d, tangent);
        if (row->value == row->value)
            *misfit = shoal_fma_f64(2 * (value - row->value) / row->sigma, tangent / row->sigma, *misfit);
    }
}

INLINE void finish_derivatives(const Launch *launch, const LaneState *state, int l)
{
    const int64_t item = state->traj[l].item;
    const double failure = state->traj[l].status <= STATUS_STOPPED ? 0 : missing();
    EACH_NAME(d)
    {
        const Direction *direction = &state->directions[d];
        double *ends = field_of(launch, d, DERIVATIVE_STATE_END) + item * MODEL_DIM;
        EACH_MODEL_STATE (i)
            ends[i] = unscaled(state, l, d, failure + LANE(state->y[TANGENT(d, i)], l));
        field_of(launch, d, DERIVATIVE_T_END)[item] =
            unscaled(state, l, d, failure + LANE(direction->t_end, l));
        if (SHOAL_OBSERVED)
            field_of(launch, d, DERIVATIVE_MISFIT)[item] =
                unscaled(state, l, d, failure + 0 * state->observations.misfit[l] + direction->misfit[l]);
    }
}
#else
#define save_derivatives(arguments, state, l, row, sample, observed) (void)0
#define save_no_derivatives(launch, kind, first, count) (void)0
#define observe_derivatives(launch, state, l, sample, row, place, value) (void)0
#define finish_derivatives(launch, state, l) (void)0
#endif

#endif
