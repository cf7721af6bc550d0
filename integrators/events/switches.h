/* Ends steps where a condition of `rhs` on the time and the parameters changes. */
#ifndef SHOAL_EVENTS_SWITCHES_H
#define SHOAL_EVENTS_SWITCHES_H

#include "abi/switch_search.h"
#include "state/clock.h"

#if SHOAL_SWITCHES
/* Stairs this fine, as from rounding the time, are a slope. */
#define CROWDED_SHARE 0x1p-24
#define CROWD 16

INLINE void forget_switch(LaneState *state, int l)
{
    state->traj[l].switches.next = (real)-infinity();
    state->traj[l].switches.crowded = 0;
}

/* Whether a switch may lie between two times, and how long Newton's method would wait for it. */
typedef int SwitchOracle(void *context, lanes near, lanes far, lanes way, int l, real *wait);

INLINE int ask_lane(void *context, lanes near, lanes far, lanes way, int l, real *wait)
{
    const LaneState *state = (const LaneState *)context;
    lanes out[2];
    shoal_traced_switches(near, state->y, state->params, state->hoisted, state->y, far, &way, out, out);
    *wait = LANE(out[1], l);
    return LANE(out[0], l) != 0;
}

INLINE void search_for_switch(SwitchOracle *ask, void *context, const Timeline *timeline, LaneState *state,
                              int l, double now, Instant end)
{
    SwitchState *switches = &state->traj[l].switches;
    const real direction = (real)timeline->direction;
    SwitchSearch search = begin_search(now > switches->next ? now : switches->next, direction * end.time,
                                       end.elapsed, SHOAL_SINGLE);
    switches->first = (real)search.from;
    if (switches->crowded >= CROWD)
        pass_over(&search);
    for (int asking = switches->crowded < CROWD; asking;) {
        const lanes near = splat(direction * (real)search.from), far = splat(direction * (real)search.to);
        real wait = 0;
        const int possible = ask(context, near, far, splat(direction), l, &wait);
        asking = narrow_search(&search, possible, wait);
    }
    switches->crowded = search.to - now < CROWDED_SHARE * end.elapsed + CROWD * grain_at(&search, now)
                            ? switches->crowded + 1
                            : 0;
    switches->last = (real)search.from;
    switches->next = (real)(search.to < search.end ? search.to : infinity());
}

/* Moves `next` to the lane's next switch, if that is earlier by more than rounding. */
INLINE void next_switch_by(SwitchOracle *ask, void *context, const Launch *launch, LaneState *state, int l,
                           Instant end, Instant *next)
{
    const Timeline *timeline = &launch->timeline;
    const TrajectoryState *traj = &state->traj[l];
    const double start = timeline->direction * timeline->t0;
    if (has_reached(timeline->t0, traj->t_base, traj->switches.next - start))
        search_for_switch(ask, context, timeline, state, l,
                          start + traj->t_base + instant_width(timeline->t0, traj->t_base), end);
    if (!has_reached(timeline->t0, traj->switches.next - start, next->elapsed))
        *next = instant_at_time(timeline, timeline->direction * traj->switches.next);
}

/* Keeps the stages of a planned segment on its side of the switches, if there is room. */
INLINE void avoid_switches(LaneState *state, int l)
{
    const SwitchState *switches = &state->traj[l].switches;
    const real first = LANE(state->clock.t_first, l), last = LANE(state->clock.t_last, l);
    LANE(state->clock.t_first, l) = switches->first > first ? switches->first : first;
    LANE(state->clock.t_last, l) = switches->last < last ? switches->last : last;
}
#else
#define forget_switch(state, l) (void)0
#define next_switch_by(ask, context, launch, state, l, end, next) (void)0
#define avoid_switches(state, l) (void)0
#endif

#endif
