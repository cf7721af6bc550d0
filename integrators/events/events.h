/* Finds events on the interpolant. All lanes test signs at a few points of each step; only a lane that sees a
 * change searches further. */
#ifndef SHOAL_EVENTS_EVENTS_H
#define SHOAL_EVENTS_EVENTS_H

#include "events/firing.h"
#include "events/screen.h"
#include "events/touches.h"
#include "noise/forcing.h"
#include "step/controller.h"

#define FINEST_DIP (SHOAL_SINGLE ? (real)0x1p-10 : (real)0x1p-20)

INLINE void begin_events(const Launch *launch, LaneState *state, int l)
{
    Probe probe;
    state->events.stalls[l] = 0;
    state->events.last_jump[l] = 0;
    EACH_INDEX (e, EVENTS) {
        state->events.counts[e][l] = 0;
        LANE(state->events.barriers[e], l) = LANE(state->events.bands[e], l) = 0;
        LANE(state->events.sides[e], l) = 1;
    }
    follow_forcing(launch, state, l);
    sample_present(state, l, launch->timeline.t0, &probe.sample);
    evaluate_at(EVENT_VALUES, &probe.sample, probe.g);
    take_sides(state, l, &probe);
}

/* After a jump between steps. */
INLINE void follow_jump(const Launch *launch, LaneState *state, int l)
{
    Probe probe;
    sample_present(state, l, instant_after(&launch->timeline, state->traj[l].t_base).time, &probe.sample);
    evaluate_at(EVENT_VALUES, &probe.sample, probe.g);
    take_sides(state, l, &probe);
}

INLINE void probe_step(const Launch *launch, const LaneState *state, const Step *step, int l, real x,
                       Probe *probe)
{
    probe->x = x;
    sample_step(launch, state, step, l, x, &probe->sample);
    evaluate_at(EVENT_VALUES, &probe->sample, probe->g);
}

/* Narrows two probes onto the first crossing between them. Secant steps keep a margin from both ends, so the
 * bracket closes from both sides; bisection steps in when they are slow. Returns a bit for each crossing
 * whose change has not shrunk with the bracket. */
INLINE uint32_t locate_root(const Launch *launch, const LaneState *state, const Step *step, int l,
                            Probe *near, Probe *far)
{
    const real width = far->x - near->x;
    real earlier_width = 4 * width, changes[EVENTS];
    EACH_INDEX (e, EVENTS)
        changes[e] = size_of(far->g[e] - near->g[e]);
    ROLLED
    for (int turn = 0; turn < 256; turn++) {
        const real a = near->x, b = far->x;
        if (b - a <= 2 * REAL_EPSILON * b)
            break;
        real part = 1 - (real)0x1p-8;
        EACH_INDEX (e, EVENTS)
            if (has_crossed(state, l, e, far->g[e]) && near->g[e] / (near->g[e] - far->g[e]) < part)
                part = near->g[e] / (near->g[e] - far->g[e]);
        if (turn % 3 == 2) {
            part = b - a > earlier_width / 4 ? (real)0.5 : part;
            earlier_width = b - a;
        }
        const real x = fused(part > (real)0x1p-8 ? part : (real)0x1p-8, b - a, a);
        Probe probe;
        probe_step(launch, state, step, l, x <= a ? next_above(a) : x >= b ? -next_above(-b) : x, &probe);
        if (any_left(state, l, probe.g))
            *far = probe;
        else
            *near = probe;
    }
    uint32_t abrupt = 0;
    EACH_INDEX (e, EVENTS)
        abrupt |= (uint32_t)(has_crossed(state, l, e, far->g[e]) &&
                             16 * size_of(far->g[e] - near->g[e]) > changes[e])
                  << e;
    return 4096 * (far->x - near->x) < width ? abrupt : 0;
}

/* Whether an event could pass zero and come back between two probes. A bend can do so where both have the
 * same sign. Corners can wherever the slope would reach zero, and also hide two more roots before a crossing.
 */
INLINE int may_dip(const Screening *screening, int l, const Probe *near, const Probe *far)
{
    const real width = far->x - near->x;
    int dips = 0;
    EACH_INDEX (e, EVENTS) {
        const real sag = LANE(screening->bends[e], l) * width * width / 8, a = size_of(near->g[e]),
                   b = size_of(far->g[e]);
        const int bends =
            sign_of(near->g[e]) == sign_of(far->g[e]) && size_of(a - b) < 4 * sag && (a < sag || b < sag);
        dips |= a > 0 && (bends || a + b < LANE(screening->slopes[e], l) * width);
    }
    return dips && width > FINEST_DIP;
}

/* Scans one lane's step, and fires its events in order. Probes lie closer where an event may dip through
 * zero. After the start and after each event, they begin very close, to find the side on which a disarmed
 * event leaves zero. */
INLINE void search(const Launch *launch, LaneState *state, Step *step, int l, const Screening *screening,
                   Touches *touches)
{
    const real spacing = 1 / (real)LANE(screening->tests, l);
    real distance = any_disarmed(state, l) ? REAL_EPSILON : spacing;
    Probe near, far;
    probe_step(launch, state, step, l, 0, &near);
    while (near.x < 1 && !LANE(step->cut, l)) {
        distance = distance < spacing ? distance : spacing;
        real x = near.x + distance < 1 ? near.x + distance : 1, crossed[EVENTS];
        EACH_INDEX (e, SHOAL_N_WIENER ? EVENTS : 0)
            x = touches->at[e] < x ? touches->at[e] : x;
        probe_step(launch, state, step, l, x, &far);
        if (may_dip(screening, l, &near, &far)) {
            distance /= 2;
            continue;
        }
        const int left = any_left(state, l, far.g);
        int fired = 0, touched = 0;
        const uint32_t abrupt = left ? locate_root(launch, state, step, l, &near, &far) : 0;
        EACH_INDEX (e, EVENTS) {
            const int touching = SHOAL_N_WIENER && !left && touches->at[e] <= far.x;
            crossed[e] =
                touching || has_crossed(state, l, e, far.g[e]) ? -LANE(state->events.sides[e], l) : 0;
            touches->at[e] = touching ? NO_TOUCH : touches->at[e];
            touched |= touching;
            fired |= crossed[e] != 0;
        }
        if (follow_sides(state, l, far.g, distance >= FINEST_DIP)) {
            state->traj[l].status = STATUS_EVENTS_ACCUMULATE;
            probe_step(launch, state, step, l, 0, &near);
            cut_step(step, l, &near);
        } else if (fired) {
            if (touched)
                move_onto_zero(state, step, l, crossed, &far);
            fire(launch, state, step, l, &near, &far, crossed, touches->variance, abrupt);
        }
        distance = fired                    ? REAL_EPSILON
                   : any_disarmed(state, l) ? 4 * distance
                   : distance < FINEST_DIP  ? FINEST_DIP
                                            : 2 * distance;
        near = far;
    }
}

/* A step's error was judged by the states at its end. If they grew manyfold, as past the peak of a spike,
 * that says little about a crossing on the way, so the step is rejected after all. Returns whether it was. */
INLINE int reject_overshoot(const Arguments *arguments, const LaneState *state, Step *step, int l,
                            mask coarse)
{
    Probe end;
    if (!LANE(coarse, l) || LANE(step->log_h, l) < LEAST_LOG_H + 8 * OCTAVE)
        return 0;
    probe_step(&arguments->launch, state, step, l, 1, &end);
    if (!any_left(state, l, end.g))
        return 0;
    LANE(step->accepted, l) = NO;
    LANE(step->log_h, l) = log_of(LANE(step->length, l)) - OCTAVE;
    return 1;
}

INLINE mask is_coarse_at_start(const Arguments *arguments, const LaneState *state, const Step *step)
{
    ints top = splat_int(0);
    if (!SHOAL_ADAPTIVE || SHOAL_N_WIENER)
        return all_or_none(0);
    mask grew = all_or_none(0);
    EACH_MODEL_STATE (i)
        grew |= tolerance_of(arguments, step->y[i], i) >
                tolerance_of(arguments, state->y[i], i) + splat_int(3 * OCTAVE);
    return grew & (error_norm(arguments, step->error, state->y, &top) > splat_int(3 * OCTAVE));
}

INLINE void locate_events(const Arguments *arguments, LaneState *state, Step *step, mask stepped)
{
    const Launch *launch = &arguments->launch;
    const mask coarse = is_coarse_at_start(arguments, state, step);
    Screening screening;
    screening.tests = splat_int(SIGN_TESTS);
    EACH_INDEX (e, EVENTS)
        screening.bends[e] = screening.slopes[e] = splat(0);
    const mask suspects = SHOAL_N_WIENER ? stepped : screen(launch, state, step, stepped, &screening);
    EACH_LANE_IN (l, suspects) {
        Touches touches;
        int suspect = !SHOAL_N_WIENER || any_disarmed(state, l);
        EACH_INDEX (e, EVENTS) {
            touches.at[e] = NO_TOUCH;
            touches.variance[e] = 0;
        }
        if (SHOAL_N_WIENER) {
            Probe start, end;
            probe_step(launch, state, step, l, 0, &start);
            probe_step(launch, state, step, l, 1, &end);
            find_touches(launch, state, step, l, &start, &end, &touches);
            EACH_INDEX (e, EVENTS)
                suspect |= touches.at[e] != NO_TOUCH || !(end.g[e] * LANE(state->events.sides[e], l) > 0);
            suspect &= !reject_near_event(launch, state, step, l, &start, &end);
        }
        if (suspect && !reject_overshoot(arguments, state, step, l, coarse))
            search(launch, state, step, l, &screening, &touches);
    }
}

#endif
