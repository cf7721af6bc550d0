/* Goes through a lane's rows, and tells what each does. */
#ifndef SHOAL_SCHEDULE_ROWS_H
#define SHOAL_SCHEDULE_ROWS_H

#include "schedule/occurrences.h"

#define LONG_AGO (-0x1p1000)

/* Walks the rows that are not over, up to the first of each list that lies ahead, and that one too. */
typedef struct RowWalk {
    int list;
    int64_t index;
    const Action *action;
    Recurrence row;
} RowWalk;

INLINE RowWalk begin_walk(const ScheduleCursor *cursor)
{
    const RowWalk walk = {0, cursor->open[0].first, 0, {0, 0, 0, 0, 0}};
    return walk;
}

INLINE int walk_on(const Launch *launch, const LaneState *state, int l, double now, RowWalk *walk)
{
    const ScheduleCursor *cursor = &state->schedule.of[l];
    if (walk->list == 0 && walk->index == cursor->open[0].end) {
        walk->list = 1;
        walk->index = cursor->open[1].first;
    }
    const int64_t end = walk->list ? cursor->open[1].end : cursor->open[0].end;
    if (walk->index == end)
        return 0;
    const Timeline *timeline = &launch->timeline;
    walk->action = &launch->schedule.actions[walk->index++];
    walk->row = recurrence_of(timeline, cursor, walk->action, end_of(launch, &state->traj[l]).elapsed);
    if (walk->action->operands[ACTION_TIME] < 0 && !is_past(timeline, now, walk->row.time - timeline->t0))
        walk->index = end;
    return 1;
}

#define EACH_OPEN_ROW(walk, launch, state, l, now)                                                           \
    for (RowWalk walk = begin_walk(&(state)->schedule.of[l]); walk_on(launch, state, l, now, &walk);)

/* What happens up to this elapsed time happens before the start. */
INLINE double eve_of(const Launch *launch)
{
    return launch->schedule.skips_start ? 0 : -2 * instant_width(launch->timeline.t0, 0) - 0x1p-1000;
}

/* How many of a row's occurrences have begun, and how many have ended. */
typedef struct Progress {
    double begun, ended;
} Progress;

/* Rows from order `before` on have yet to begin at `now`. */
INLINE Progress progress_of(const Timeline *timeline, const ScheduleCursor *cursor, const RowWalk *walk,
                            double now, int32_t before)
{
    const Recurrence *row = &walk->row;
    const double begun = count_past(timeline, row, walk->action->order < before ? now : cursor->last, 0);
    const Progress progress = {begun,
                               row->duration > 0 ? count_past(timeline, row, now, row->duration) : begun};
    return progress;
}

INLINE real changed_by(const Action *action, real value, double amount, double times)
{
    return (real)(action->sets ? amount : shoal_fma_f64(times, amount, value));
}

/* What the rows with a duration do to one parameter. */
typedef struct Override {
    double added, value, begun; /* the last two are of the latest `set` */
    int32_t order;
} Override;

INLINE Override no_override(double value)
{
    const Override none = {0, value, LONG_AGO, 0};
    return none;
}

INLINE void add_override(Override *override, const RowWalk *walk, double active, double begun)
{
    const int later =
        begun > override->begun || (begun == override->begun && walk->action->order > override->order);
    if (!walk->action->sets)
        override->added = shoal_fma_f64(active, walk->row.amount, override->added);
    else if (later)
        override->value = walk->row.amount, override->begun = begun, override->order = walk->action->order;
}

#endif
