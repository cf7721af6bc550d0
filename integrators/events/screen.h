/* Tells, for all lanes at once, whose step may hold an event, and how finely to search it.
 *
 * Bounds on a traced event clear most steps, with no interpolant. The others are sampled. Steps follow the
 * states alone. An event such as sin(t) can swing many times in one, so it is sampled on ever shorter parts
 * of the step until it looks smooth. */
#ifndef SHOAL_EVENTS_SCREEN_H
#define SHOAL_EVENTS_SCREEN_H

#include "events/arming.h"

#define SIGN_TESTS (SHOAL_N_WIENER ? 1 : 8)
#define MAX_HALVINGS (SHOAL_SINGLE ? 12 : 20)

/* Uneven, so that no period makes a swing look flat. No gap is more than a seventh. */
#define SCREEN_POINTS 8
TABLE double screen_at[] = {0.114859, 0.240401, 0.370129, 0.505141, 0.635633, 0.750606, 0.866349, 1};

/* The lanes whose step the bounds cannot clear. The compiler drops the states that no event reads. */
INLINE mask may_hold_event(const Launch *launch, const LaneState *state, const Step *step)
{
#if SHOAL_TRACED_EVENTS && !SHOAL_N_WIENER
    lanes low[MODEL_DIM], high[MODEL_DIM], forces[2 * SHOAL_N_FORCES + 1], ranges[2 * EVENTS];
    EACH_MODEL_STATE (i) {
        const lanes stray = stray_of(state, step, i);
        low[i] = fma_lanes(splat((real)-0.5), stray, vmin(state->y[i], step->y[i]));
        high[i] = fma_lanes(splat((real)0.5), stray, vmax(state->y[i], step->y[i]));
    }
    forces[2 * SHOAL_N_FORCES] = splat(0);
    forced_values(state, step->begin, 1, forces);
    EACH_INDEX (f, SHOAL_N_FORCES) {
        const lanes first = forces[f], last = fma_lanes(state->forcing.rate[f], step->length, first);
        forces[f] = vmin(first, last);
        forces[SHOAL_N_FORCES + f] = vmax(first, last);
    }
    shoal_traced_ranges(step->begin.t, low, state->params, state->hoisted, forces, step->end.t, high, ranges,
                        ranges);
    mask clear = all_or_none(1);
    EACH_INDEX (e, EVENTS) {
        const lanes side = state->events.sides[e];
        clear &= vselect(side > splat(0), ranges[2 * e], ranges[2 * e + 1]) * side > splat(0);
    }
    return (void)launch, invert(clear);
#else
    return (void)launch, (void)state, (void)step, all_or_none(1);
#endif
}

/* How a lane's step is to be searched. */
typedef struct Screening {
    ints tests;
    lanes bends[EVENTS];  /* twice the largest second derivative by the fraction of the step that the samples
                             show */
    lanes slopes[EVENTS]; /* twice their largest slope, if they show a corner, as a distance has; else 0 */
} Screening;

INLINE lanes bend_of(const lanes *g, lanes *steepest)
{
    lanes bend = splat(0), last = *steepest = splat(0);
    EACH_INDEX (j, SCREEN_POINTS - 1) {
        const lanes slope = (g[j + 1] - g[j]) * splat((real)(1 / (screen_at[j + 1] - screen_at[j])));
        bend = j == 0 ? bend : vmax(abs_lanes(slope - last), bend);
        *steepest = vmax(abs_lanes(slope), *steepest);
        last = slope;
    }
    return bend * splat(2 * SCREEN_POINTS);
}

/* The weight of point j in the fifth divided difference from point `first` on. Their sizes sum to about 1. */
INLINE double difference_weight(int first, int j)
{
    double weight = 1.1e-4;
    EACH_INDEX (m, 6)
        weight /= first + m == j ? 1 : screen_at[j] - screen_at[first + m];
    return weight;
}

/* Whether the samples stray from a smooth curve, by enough to matter at their distance from zero. */
INLINE mask is_rough(const lanes *g, lanes rounding)
{
    lanes lowest = g[0], highest = g[0], roughness = splat(0);
    EACH_INDEX (j, SCREEN_POINTS) {
        lowest = vmin(g[j], lowest);
        highest = vmax(g[j], highest);
    }
    EACH_INDEX (first, SCREEN_POINTS - 5) {
        lanes difference = splat(0);
        EACH_INDEX (m, 6)
            difference =
                fma_lanes(splat((real)difference_weight(first, first + m)), g[first + m], difference);
        roughness += abs_lanes(difference);
    }
    const mask bent = roughness * splat(1024) > highest - lowest;
    const mask near_zero = roughness * splat(256) > vmax(lowest, -highest);
    return bent & near_zero & (roughness > splat(4) * rounding);
}

/* The line through samples j and j + 1, at x. */
INLINE lanes secant_at(const lanes *g, int j, double x)
{
    return fma_lanes(g[j + 1] - g[j], splat((real)((x - screen_at[j]) / (screen_at[j + 1] - screen_at[j]))),
                     g[j]);
}

/* A corner near an end of the step leaves the samples smooth. But their line then passes zero on the way to
 * that end.
 */
INLINE mask turns_near_end(const lanes *g, lanes side)
{
    const mask early = secant_at(g, 0, 0) * side < splat(0),
               late = secant_at(g, SCREEN_POINTS - 3, 1) * side < splat(0);
    return early | (late & (g[SCREEN_POINTS - 1] * side > splat(0)));
}

/* Samples the last `part` of each step. Adds to `suspect` the lanes in which an event is disarmed, shows
 * its other side or could dip to it between samples, and returns those in which one is rough. */
INLINE mask sample_events(const Launch *launch, const LaneState *state, const Step *step, real part,
                          mask *suspect, Screening *found)
{
    lanes samples[EVENTS][SCREEN_POINTS];
    EACH_INDEX (j, SCREEN_POINTS) {
        const lanes x = splat(fused(part, (real)(screen_at[j] - 1), 1));
        lanes y[LOCAL_DIM], g[EVENTS];
        interpolate(state, step, x, y);
        evaluate_lanes(EVENT_VALUES, state, moment_at_fraction(launch, state, step, x), y, y, g);
        EACH_INDEX (e, EVENTS)
            samples[e][j] = g[e];
    }
    mask rough = all_or_none(0);
    EACH_INDEX (e, EVENTS) {
        const lanes *g = samples[e], side = state->events.sides[e];
        lanes steepest;
        found->bends[e] = bend_of(g, &steepest);
        EACH_INDEX (j, SCREEN_POINTS)
            *suspect |= invert(g[j] * side > found->bends[e] * splat((real)0x1p-6));
        const mask at_ends = turns_near_end(g, side);
        const mask own = is_rough(g, vmax(state->events.bands[e], splat(0)));
        found->slopes[e] = vselect(own | at_ends, steepest + steepest, splat(0));
        *suspect |= at_ends;
        rough |= own;
    }
    return rough;
}

/* Returns the lanes to search, and raises their `tests`. A step that ends a segment is always searched, since
 * the samples stay on the inner side of its end. What is rough at every scale is noise, and gets no more
 * tests.
 */
INLINE mask screen(const Launch *launch, const LaneState *state, const Step *step, mask stepped,
                   Screening *screening)
{
    mask suspect = step->end.t_offset >= state->clock.t_stop, rough = stepped & step->near_event;
    real part = 1;
    ROLLED
    for (int halvings = 0; halvings <= MAX_HALVINGS; halvings++) {
        if (!any_lane(rough))
            break;
        mask seen = all_or_none(0);
        Screening found;
        const mask sampled = rough;
        rough &= sample_events(launch, state, step, part, &seen, &found);
        suspect |= rough | (seen & sampled);
        EACH_INDEX (e, EVENTS) {
            screening->bends[e] =
                vselect(sampled, found.bends[e] * splat(1 / (part * part)), screening->bends[e]);
            screening->slopes[e] = vselect(
                sampled, vmax(found.slopes[e] * splat(1 / part), screening->slopes[e]), screening->slopes[e]);
        }
        screening->tests =
            vselect_int(rough, splat_int(halvings < MAX_HALVINGS ? 2 * SIGN_TESTS << halvings : SIGN_TESTS),
                        screening->tests);
        part *= (real)0.5;
    }
    EACH_INDEX (e, EVENTS) {
        screening->bends[e] = vselect(rough, splat(0), screening->bends[e]);
        screening->slopes[e] = vselect(rough, splat(0), screening->slopes[e]);
    }
    return stepped & suspect;
}

#endif
