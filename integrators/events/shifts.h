/* Takes the tangents through an event, whose time moves with them. */
#ifndef SHOAL_EVENTS_SHIFTS_H
#define SHOAL_EVENTS_SHIFTS_H

#include "events/rates.h"
#include "tangents/jumps.h"

#if SENSITIVITIES
/* Of events that fire together, the first sets the time. */
INLINE real of_first_crossed(const lanes *values, int l, const real *crossed)
{
    real value = 0;
    EACH_INDEX (e, EVENTS)
        value = crossed[EVENTS - 1 - e] != 0 ? LANE(values[EVENTS - 1 - e], l) : value;
    return value;
}

/* Gives `after` the total derivatives of what the handler made, and `shifts` those of the event's time. */
INLINE void differentiate_event(const Launch *launch, const LaneState *state, int l, const Sample *before,
                                const real *crossed, Sample *after, real *shifts)
{
    const Moment at = moment_of(before);
    real slope[MODEL_DIM];
    lanes y[LOCAL_DIM], slopes[MODEL_DIM], fired[EVENTS], rates[EVENTS], moves[EVENTS], out[MODEL_DIM];
    slope_at(launch, state, l, before, slope);
    splat_sample(before, y);
    EACH_MODEL_STATE (i)
        slopes[i] = splat(slope[i]);
    EACH_INDEX (e, EVENTS)
        fired[e] = splat(crossed[e]);
    CALL_TRACED_WITH_RATES(rates, state, at, launch->timeline.direction, y, splat(0), slopes, rates, rates);
    EACH_DIRECTION(d)
    {
        Tangent tangent;
        tangent_of_sample(launch, state, before, d, &tangent);
        CALL_TANGENT(event_tangent, state, at, tangent, splat(0), y, moves, moves);
        shifts[d] = -of_first_crossed(moves, l, crossed) / of_first_crossed(rates, l, crossed);
        shift_tangent(&tangent, slope, shifts[d]);
        CALL_TANGENT(handler_tangent, state, at, tangent, splat(0), fired, out, out);
        EACH_MODEL_STATE (i)
            after->y[TANGENT(d, i)] = LANE(out[i], l);
    }
}

/* A trajectory that goes on needs its tangents at a fixed time. One that stops needs them at its end. */
INLINE void shift_event(const Launch *launch, LaneState *state, const Step *step, int l, const Sample *at,
                        const real *crossed, Sample *after)
{
    const int stopped = state->traj[l].status == STATUS_STOPPED;
    if (!SHOAL_HAS_ON_EVENT && !stopped)
        return;
    Sample start, before = *at;
    real shifts[DIRECTIONS], slope[MODEL_DIM];
    sample_present(state, l, LANE(step->begin.t, l), &start);
    cross_jumps(launch, state, l, &start, &before);
    differentiate_event(launch, state, l, &before, crossed, after, shifts);
    if (!stopped || SHOAL_HAS_ALGEBRAIC) {
        slope_at(launch, state, l, after, slope);
        EACH_DIRECTION(d)
        move_along(after, d, slope, -shifts[d]);
        (void)make_consistent(launch, state, l, after);
    }
    EACH_DIRECTION(d)
    {
        LANE(state->directions[d].t_end, l) = stopped ? shifts[d] : 0;
        EACH_MODEL_STATE (i)
            after->y[TANGENT(d, i)] += stopped && SHOAL_HAS_ALGEBRAIC ? slope[i] * shifts[d] : 0;
    }
}
#else
#define shift_event(launch, state, step, l, at, crossed, after) (void)0
#endif

#endif
