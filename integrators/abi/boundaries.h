/* Divides a trajectory's time into segments, across whose ends no step goes. The host includes this too.
 *
 * A boundary is a stop, an exchange, a knot or the end. An adaptive segment runs to the next boundary. With a
 * fixed step, a segment is a run of whole steps, or one short step onto or off the grid t0 + n dt. */
#ifndef SHOAL_ABI_BOUNDARIES_H
#define SHOAL_ABI_BOUNDARIES_H

#include "abi/force_path.h"

#ifdef SHOAL_KERNEL
#define EACH_FORCE(f, timeline)                                                                              \
    UNROLLED                                                                                                 \
    for (int f = 0; f < SHOAL_N_FORCES; f++)
#define FORCE_CAPACITY (SHOAL_N_FORCES + !SHOAL_N_FORCES)
#define MAY_EXCHANGE SHOAL_NETWORK
#define MAY_STOP SHOAL_STOPS
#else
#define EACH_FORCE(f, timeline) for (int f = 0; f < (timeline)->force_count; f++)
#define FORCE_CAPACITY LAUNCH_FORCES
#define MAY_EXCHANGE 1
#define MAY_STOP 1
#endif

/* The sources of boundaries, each with a member of BoundaryCounts. A row is (next, pass, action):
 * - next() moves `next` to the source's next boundary, if that is earlier by more than rounding.
 * - pass() passes its boundaries at `now`, and returns `count` plus their number.
 * - The kernel calls action(launch, state, l) before every segment, to catch up with what has been passed.
 * A GIVEN source has times from the user, which its pass() reports exactly. It comes first, and so wins ties.
 */
#define BOUNDARY_SOURCES(GIVEN, COMPUTED)                                                                    \
    GIVEN(next_stop, pass_stops, NO_ACTION)                                                                  \
    COMPUTED(next_exchange, pass_exchanges, NO_ACTION)                                                       \
    COMPUTED(next_knot, pass_knots, follow_forcing)

/* How many boundaries of each source lie behind. */
typedef struct BoundaryCounts {
    int32_t stops, exchanges, knots[FORCE_CAPACITY];
} BoundaryCounts;

typedef struct Instant {
    double elapsed, time;
} Instant;

typedef struct Segment {
    double t_end; /* elapsed */
    double step;  /* of a fixed-step segment */
    int32_t steps;
} Segment;

SHOAL_INLINE Instant instant_at_time(const Timeline *timeline, double time)
{
    const Instant instant = {(time - timeline->t0) * timeline->direction, time};
    return instant;
}

SHOAL_INLINE Instant instant_after(const Timeline *timeline, double elapsed)
{
    const Instant instant = {elapsed, shoal_fma_f64(timeline->direction, elapsed, timeline->t0)};
    return instant;
}

SHOAL_INLINE int has_stop_ahead(const Timeline *timeline, const BoundaryCounts *passed)
{
    return MAY_STOP && passed->stops < timeline->stop_count;
}

SHOAL_INLINE Instant stop_instant(const Timeline *timeline, const BoundaryCounts *passed)
{
    const Instant none = {infinity(), infinity()};
    return has_stop_ahead(timeline, passed) ? instant_at_time(timeline, timeline->stops[passed->stops])
                                            : none;
}

SHOAL_INLINE void next_stop(const Timeline *timeline, const BoundaryCounts *passed, Instant *next)
{
    if (has_stop_ahead(timeline, passed) &&
        !has_reached(timeline->t0, stop_instant(timeline, passed).elapsed, next->elapsed))
        *next = stop_instant(timeline, passed);
}

SHOAL_INLINE int32_t pass_stops(const Timeline *timeline, BoundaryCounts *passed, double now, int32_t count,
                                double *time)
{
    for (; has_stop_ahead(timeline, passed) &&
           has_reached(timeline->t0, now, stop_instant(timeline, passed).elapsed);
         passed->stops++, count++)
        *time = timeline->stops[passed->stops];
    return count;
}

SHOAL_INLINE double exchange_time(const Timeline *timeline, const BoundaryCounts *passed)
{
    return timeline->exchange_every > 0 ? (passed->exchanges + 1.0) * timeline->exchange_every : infinity();
}

SHOAL_INLINE void next_exchange(const Timeline *timeline, const BoundaryCounts *passed, Instant *next)
{
    if (MAY_EXCHANGE && !has_reached(timeline->t0, exchange_time(timeline, passed), next->elapsed))
        *next = instant_after(timeline, exchange_time(timeline, passed));
}

SHOAL_INLINE int32_t pass_exchanges(const Timeline *timeline, BoundaryCounts *passed, double now,
                                    int32_t count)
{
    for (; MAY_EXCHANGE && has_reached(timeline->t0, now, exchange_time(timeline, passed));
         passed->exchanges++)
        count++;
    return count;
}

SHOAL_INLINE void next_knot(const Timeline *timeline, const BoundaryCounts *passed, Instant *next)
{
    EACH_FORCE (f, timeline) {
        const double knot = knot_time(&timeline->forces[f], passed->knots[f] + 1);
        if (!has_reached(timeline->t0, knot, next->elapsed))
            *next = instant_after(timeline, knot);
    }
}

SHOAL_INLINE int32_t pass_knots(const Timeline *timeline, BoundaryCounts *passed, double now, int32_t count)
{
    EACH_FORCE (f, timeline)
        for (; has_reached(timeline->t0, now, knot_time(&timeline->forces[f], passed->knots[f] + 1));
             passed->knots[f]++)
            count++;
    return count;
}

SHOAL_INLINE Instant next_boundary(const Timeline *timeline, const BoundaryCounts *passed, Instant end)
{
    Instant next = end;
#define NEXT_OF_SOURCE(next_of, pass, action) next_of(timeline, passed, &next);
    BOUNDARY_SOURCES(NEXT_OF_SOURCE, NEXT_OF_SOURCE)
    return next;
}

/* Passes the boundaries at `now`, and returns how many there were. If there were any, `time` gets theirs. */
SHOAL_INLINE int32_t pass_boundaries(const Timeline *timeline, BoundaryCounts *passed, double now,
                                     double *time)
{
    int32_t count = 0;
#define SKIP_SOURCE(next_of, pass, action)
#define PASS_COMPUTED(next_of, pass, action) count = pass(timeline, passed, now, count);
#define PASS_GIVEN(next_of, pass, action) count = pass(timeline, passed, now, count, time);
    BOUNDARY_SOURCES(SKIP_SOURCE, PASS_COMPUTED)
    if (count)
        *time = instant_after(timeline, now).time;
    BOUNDARY_SOURCES(PASS_GIVEN, SKIP_SOURCE)
    return count;
}

/* How many whole fixed steps fit into `elapsed`. */
SHOAL_INLINE double whole_steps(const Timeline *timeline, double elapsed)
{
    return (double)(int64_t)((elapsed + instant_width(timeline->t0, elapsed)) / timeline->dt);
}

SHOAL_INLINE Segment fixed_segment(const Timeline *timeline, double now, double boundary, int32_t max_steps)
{
    const double done = whole_steps(timeline, now), ahead = whole_steps(timeline, boundary) - done;
    const int whole = ahead >= 1 && has_reached(timeline->t0, done * timeline->dt, now);
    Segment segment = {0, timeline->dt, !whole ? 1 : ahead < max_steps ? (int32_t)ahead : max_steps};
    segment.t_end = (done + segment.steps) * timeline->dt;
    if (has_reached(timeline->t0, segment.t_end, boundary))
        segment.t_end = boundary;
    if (!whole)
        segment.step = segment.t_end - now;
    return segment;
}

#endif
