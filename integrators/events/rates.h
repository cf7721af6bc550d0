/* How fast events move along the solution, and how much of their values is rounding. */
#ifndef SHOAL_EVENTS_RATES_H
#define SHOAL_EVENTS_RATES_H

#include "step/instant.h"

#define EVENTS SHOAL_N_EVENTS

/* A sample of the trajectory at a fraction `x` of a step, with its event values. */
typedef struct Probe {
    Sample sample;
    real x, g[EVENTS];
} Probe;

/* How much each event moves when the time and the states move by a few units in their last place. Each is
 * moved both ways, and the lesser change counts: a jump, as of (int)k, lies on one side only. */
INLINE void rounding_of_events(const Probe *probe, real *rounding)
{
    real first[EVENTS];
    EACH_INDEX (e, EVENTS)
        rounding[e] = first[e] = 0;
    ROLLED
    for (int turn = 0; turn < 2 * (MODEL_DIM + 1); turn++) {
        const real factor = turn % 2 ? 1 + 4 * REAL_EPSILON : 1 - 4 * REAL_EPSILON;
        Probe near = *probe;
        EACH_MODEL_STATE (i)
            near.sample.y[i] *= i == turn / 2 ? factor : 1;
        near.sample.time *= turn / 2 == MODEL_DIM ? factor : 1;
        evaluate_at(EVENT_VALUES, &near.sample, near.g);
        EACH_INDEX (e, EVENTS) {
            const real change = is_finite(near.g[e] - probe->g[e]) ? size_of(near.g[e] - probe->g[e]) : 0;
            rounding[e] += turn % 2 == 0 ? 0 : change < first[e] ? change : first[e];
            first[e] = change;
        }
    }
}

/* In the direction of the run. The true rate is within `doubt` of it. */
typedef struct Rates {
    real of[EVENTS], doubt[EVENTS];
} Rates;

#if !SHOAL_TRACED_EVENTS
/* Central differences along the slope, over two lengths, whose gap tells their error. */
INLINE void difference_rates(const LaneState *state, const Step *step, int l, const Probe *probe,
                             const lanes *slope, Rates *rates)
{
    const real part = SHOAL_SINGLE ? (real)0x1p-6 : (real)0x1p-12, length = LANE(step->length, l);
    real sums[2][EVENTS] = {{0}};
    ROLLED
    for (int turn = 0; turn < 4; turn++) {
        const real share = (turn % 2 ? part : -part) * (turn < 2 ? 1 : 2), h = share * LANE(step->h, l);
        Probe moved = *probe;
        EACH_MODEL_STATE (i)
            moved.sample.y[i] = fused(h, LANE(slope[i], l), probe->sample.y[i]);
        moved.sample.time += h;
        params_of(state, l, fused(probe->x + share, length, LANE(state->clock.t_offset, l)), moved.sample.p);
        evaluate_at(EVENT_VALUES, &moved.sample, moved.g);
        EACH_INDEX (e, EVENTS) {
            const real term = (moved.g[e] - probe->g[e]) / (2 * share * length);
            sums[0][e] += turn < 2 ? term : 0;
            sums[1][e] += turn < 2 ? 0 : term;
        }
    }
    EACH_INDEX (e, EVENTS) {
        const real band = LANE(state->events.bands[e], l);
        rates->of[e] = sums[0][e];
        rates->doubt[e] = size_of(sums[0][e] - sums[1][e]) + (band > 0 ? band : 0) / (part * length);
    }
}
#endif

INLINE void find_rates(const Launch *launch, const LaneState *state, const Step *step, int l,
                       const Probe *probe, Rates *rates)
{
    const Moment at = moment_at_fraction(launch, state, step, splat(probe->x));
    lanes y[MODEL_DIM], slope[MODEL_DIM];
    real own[MODEL_DIM];
    Sample inside = probe->sample;
    inside.time = LANE(at.t, l);
    slope_at(launch, state, l, &inside, own);
    EACH_MODEL_STATE (i) {
        y[i] = splat(inside.y[i]);
        slope[i] = splat(own[i]);
    }
#if SHOAL_TRACED_EVENTS
    lanes out[EVENTS];
    CALL_TRACED_WITH_RATES(rates, state, at, launch->timeline.direction, y, splat(0), slope, out, out);
    EACH_INDEX (e, EVENTS) {
        rates->of[e] = (real)launch->timeline.direction * LANE(out[e], l);
        rates->doubt[e] = 0;
    }
#else
    difference_rates(state, step, l, probe, slope, rates);
#endif
}

#endif
