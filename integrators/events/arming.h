/* Which side of zero each event is on.
 *
 * An event that is at zero, because it started there or has just fired, is disarmed until it leaves a band as
 * wide as its own rounding error. One that has jumped across zero has no such band, and waits a moment. */
#ifndef SHOAL_EVENTS_ARMING_H
#define SHOAL_EVENTS_ARMING_H

#include "events/rates.h"

INLINE real sign_of(real x) { return x > 0 ? (real)1 : x < 0 ? (real)-1 : (real)0; }

/* Whether event e fires when it leaves `side`, given the model's event_directions. */
INLINE int is_wanted(int e, real side)
{
    real directions[EVENTS];
    EACH_INDEX (i, EVENTS)
        directions[i] = 0;
#if SHOAL_HAS_EVENT_DIRECTIONS
    event_directions((Events *)directions);
#endif
    return side != 0 && directions[e] * side <= 0;
}

INLINE int has_crossed(const LaneState *state, int l, int e, real g)
{
    const real side = LANE(state->events.sides[e], l);
    return is_wanted(e, side) && g * side <= 0;
}

/* Whether an event has crossed, or has become NaN, which may hide a crossing before it. */
INLINE int any_left(const LaneState *state, int l, const real *g)
{
    int left = 0;
    EACH_INDEX (e, EVENTS)
        left |=
            is_wanted(e, LANE(state->events.sides[e], l)) && !(g[e] * LANE(state->events.sides[e], l) > 0);
    return left;
}

INLINE int any_disarmed(const LaneState *state, int l)
{
    int disarmed = 0;
    EACH_INDEX (e, EVENTS)
        disarmed |= LANE(state->events.sides[e], l) == 0;
    return disarmed;
}

/* Disarms each event whose `at_zero` is not 0. */
INLINE void disarm(LaneState *state, int l, const Probe *probe, const real *at_zero)
{
    real rounding[EVENTS];
    rounding_of_events(probe, rounding);
    EACH_INDEX (e, EVENTS) {
        if (at_zero[e] != 0) {
            LANE(state->events.sides[e], l) = 0;
            LANE(state->events.bands[e], l) =
                is_finite(probe->g[e]) ? 2 * size_of(probe->g[e]) + rounding[e] : 0;
        }
    }
}

#define AFTER_JUMP (-1) /* in place of a band */

/* Follows disarm(). `abrupt` events changed as much across their zero as over a far wider bracket. That is a
 * jump, unless rounding explains it. */
INLINE void mark_jumped(LaneState *state, int l, const Probe *probe, uint32_t abrupt)
{
    EACH_INDEX (e, EVENTS)
        if (abrupt >> e & 1 && LANE(state->events.bands[e], l) < (real)2.0625 * size_of(probe->g[e]))
            LANE(state->events.bands[e], l) = AFTER_JUMP;
}

/* Follows events that leave their band, cross in a direction that is not wanted, or become NaN, which has no
 * side. Returns whether one has left through its barrier. */
INLINE int follow_sides(LaneState *state, int l, const real *g, int moment_passed)
{
    int through = 0;
    EACH_INDEX (e, EVENTS) {
        const real side = LANE(state->events.sides[e], l), band = LANE(state->events.bands[e], l);
        if (g[e] != g[e]) {
            LANE(state->events.sides[e], l) = LANE(state->events.barriers[e], l) = 0;
        } else if (side == 0 ? (band == AFTER_JUMP ? moment_passed : size_of(g[e]) > band)
                             : !is_wanted(e, side) && g[e] * side < 0) {
            through |= side == 0 && g[e] * LANE(state->events.barriers[e], l) > 0;
            LANE(state->events.sides[e], l) = sign_of(g[e]);
        }
    }
    return through;
}

/* After a jump, or at the start: takes each event's side from where it is now, and fires none. */
INLINE void take_sides(LaneState *state, int l, const Probe *probe)
{
    real at_zero[EVENTS];
    int any = 0;
    EACH_INDEX (e, EVENTS) {
        const real band = LANE(state->events.bands[e], l);
        const int in_band =
            LANE(state->events.sides[e], l) == 0 && (band == AFTER_JUMP || size_of(probe->g[e]) <= band);
        at_zero[e] = (real)(!in_band && sign_of(probe->g[e]) == 0);
        any |= at_zero[e] != 0;
        LANE(state->events.sides[e], l) = in_band ? 0 : sign_of(probe->g[e]);
    }
    if (any)
        disarm(state, l, probe, at_zero);
}

#endif
