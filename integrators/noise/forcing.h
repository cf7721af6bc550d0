/* Forcing: keeps each lane's paths at the knots on both sides of it. */
#ifndef SHOAL_NOISE_FORCING_H
#define SHOAL_NOISE_FORCING_H

#include "state/lane_state.h"

/* The parameter that scales each force, or -1. */
TABLE int force_scale_params[] = {SHOAL_FORCE_SCALE_PARAMS};

/* `prepared` are the lane's parameters without forcing. */
INLINE void begin_forcing(const Launch *launch, LaneState *state, int l, const real *prepared)
{
    EACH_INDEX (f, SHOAL_N_FORCES) {
        ForcePath *path = &state->forcing.paths[f][l];
        const int param = force_scale_params[f];
        path->scale = param < 0 ? (real)launch->timeline.forces[f].scale : prepared[param < 0 ? 0 : param];
        path->knot = -2;
        path->ahead = 0;
    }
    (void)launch, (void)state, (void)l, (void)prepared;
}

/* Draws the knots that the lane has passed, and sets each path's value and rate at t_base. */
INLINE void follow_forcing(const Launch *launch, LaneState *state, int l)
{
    TrajectoryState *traj = &state->traj[l];
    EACH_INDEX (f, SHOAL_N_FORCES) {
        ForcePath *path = &state->forcing.paths[f][l];
        const Force *force = &launch->timeline.forces[f];
        for (; path->knot < traj->passed.knots[f]; path->knot++) {
            path->behind = path->ahead;
            path->ahead = knot_value(force, noise_stream(launch, state, l), path->knot + 2, path->behind);
        }
        const double knot = knot_time(force, path->knot), scale = path->scale;
        const double rate = force_is_held(force)
                                ? 0
                                : (path->ahead - path->behind) / (knot_time(force, path->knot + 1) - knot);
        LANE(state->forcing.value[f], l) =
            (real)(scale * shoal_fma_f64(rate, traj->t_base - knot, path->behind));
        LANE(state->forcing.rate[f], l) = (real)(scale * rate);
        LANE(state->forcing.unit_value[f], l) = (real)shoal_fma_f64(rate, traj->t_base - knot, path->behind);
        LANE(state->forcing.unit_rate[f], l) = (real)rate;
    }
    (void)launch, (void)traj;
}

#endif
