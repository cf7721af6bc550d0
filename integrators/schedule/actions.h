/* Applies a lane's schedule at a boundary. */
#ifndef SHOAL_SCHEDULE_ACTIONS_H
#define SHOAL_SCHEDULE_ACTIONS_H

#include "events/switches.h"
#include "output/observations.h"
#include "state/setup.h"

#if SHOAL_SCHEDULED
#include "schedule/shifts.h"

#define MOST_OCCURRENCES 0x1p30
#define CREDITED_INSTANTS                                                                                    \
    (1 << 24) /* each adds an allowed attempt; more would let a tiny period hang a run */

INLINE void open_rows(const Launch *launch, LaneState *state, int l)
{
    const ScheduleRows *rows = &launch->schedule;
    const int64_t group = (launch->first + state->traj[l].item) / rows->stride % rows->group_count;
    EACH_INDEX (list, ACTION_LISTS)
        state->schedule.of[l].open[list] = rows->ranges[group * ACTION_LISTS + list];
}

/* `p` are the prepared parameters. */
INLINE void begin_schedule(const Launch *launch, const Arguments *arguments, LaneState *state, int l,
                           const real *p)
{
    ScheduleCursor *cursor = &state->schedule.of[l];
    open_rows(launch, state, l);
    cursor->last = cursor->next = LONG_AGO;
    cursor->instants = 0;
    EACH_INDEX (j, SHOAL_N_OPERANDS)
        cursor->operands[j] = p[operand_params[j]];
    EACH_INDEX (j, SHOAL_N_TARGET_PARAMS)
        cursor->lasting[j] = cursor->present[j] = input_value(arguments, &state->traj[l], target_params[j]);
    EACH_INDEX (j, SHOAL_N_INFUSED)
        LANE(state->schedule.rates[j], l) = 0;
    if (SHOAL_N_OPERANDS) {
        EACH_OPEN_ROW (walk, launch, state, l, -LONG_AGO)
            if (!is_meaningful(&walk.row))
                state->traj[l].status = STATUS_NON_FINITE;
            else if (count_past(&launch->timeline, &walk.row, end_of(launch, &state->traj[l]).elapsed, 0) >
                     MOST_OCCURRENCES)
                state->traj[l].status = STATUS_TOO_MANY_STEPS;
    }
}

/* How many times an instant row acts at `now`. What lies before the start acts only on parameters. */
INLINE double times_due(const Launch *launch, const ScheduleCursor *cursor, const RowWalk *walk, double now)
{
    const Timeline *timeline = &launch->timeline;
    const double eve = eve_of(launch);
    const double since = walk->action->target >= SHOAL_N_PARAMS && cursor->last < eve ? eve : cursor->last;
    return walk->row.duration > 0 || now <= since
               ? 0
               : count_past(timeline, &walk->row, now, 0) - count_past(timeline, &walk->row, since, 0);
}

/* Applies the instant rows whose order lies between the two, in that order. */
INLINE void apply_instant_rows(const Launch *launch, LaneState *state, int l, double now, int32_t after,
                               int32_t before)
{
    ScheduleCursor *cursor = &state->schedule.of[l];
    for (int more = 1; more;) {
        const Action *first = 0;
        double amount = 0, times = 0, begun = 0;
        real shifts[NONEMPTY(DIRECTIONS)];
        more = 0;
        EACH_OPEN_ROW (walk, launch, state, l, now) {
            const int32_t order = walk.action->order;
            const double due = order > after && order < before ? times_due(launch, cursor, &walk, now) : 0;
            more |= due > 0 && first;
            if (due > 0 && (!first || order < first->order)) {
                first = walk.action, amount = walk.row.amount, times = due;
                begun = SENSITIVITIES ? count_past(&launch->timeline, &walk.row, now, 0) : 0;
            }
        }
        if (!first)
            return;
        begin_instant_row(launch, state, l, first, begun - 1, times, shifts);
        EACH_INDEX (j, SHOAL_N_TARGET_PARAMS)
            if (first->target == target_params[j])
                cursor->lasting[j] = changed_by(first, cursor->lasting[j], amount, times);
        EACH_INDEX (j, SHOAL_N_TARGET_STATES) {
            lanes *y = &state->y[target_states[j]];
            if (first->target == SHOAL_N_PARAMS + target_states[j])
                LANE(*y, l) = changed_by(first, LANE(*y, l), amount, times);
        }
        end_instant_row(launch, state, l, shifts);
        after = first->order;
    }
}

/* Finds the rates, the parameters and the next instant anew, from the rows that are in force. Those from
 * order `before` on have yet to begin at `now`. Returns whether a parameter has changed. */
INLINE int settle_rows(const Launch *launch, LaneState *state, int l, double now, int32_t before)
{
    const Timeline *timeline = &launch->timeline;
    ScheduleCursor *cursor = &state->schedule.of[l];
    double rates[NONEMPTY(SHOAL_N_INFUSED)] = {0}, next = now < 0 ? 0 : infinity();
    Override overrides[NONEMPTY(SHOAL_N_TARGET_PARAMS)];
    EACH_INDEX (j, SHOAL_N_TARGET_PARAMS)
        overrides[j] = no_override(cursor->lasting[j]);
    EACH_OPEN_ROW (walk, launch, state, l, now) {
        const Recurrence *row = &walk.row;
        const int target = walk.action->target;
        const Progress progress = progress_of(timeline, cursor, &walk, now, before);
        const double begun = progress.begun, ended = progress.ended;
        const double begins = occurrence(timeline, row, begun, 0),
                     ends = occurrence(timeline, row, ended, row->duration);
        if (now >= 0 || begun == 0 || target < SHOAL_N_PARAMS)
            next = shoal_math_fmin_f64(next, begins < ends ? begins : ends);
        EACH_INDEX (j, SHOAL_N_INFUSED)
            if (begun > ended && target == SHOAL_N_PARAMS + infused_states[j])
                rates[j] += (begun - ended) * (row->amount / row->duration);
        EACH_INDEX (j, SHOAL_N_TARGET_PARAMS)
            if (begun > ended && target == target_params[j])
                add_override(&overrides[j], &walk, begun - ended, occurrence(timeline, row, begun - 1, 0));
    }
    cursor->next = next;
    int changed = 0;
    EACH_INDEX (j, SHOAL_N_INFUSED)
        LANE(state->schedule.rates[j], l) = (real)rates[j];
    EACH_INDEX (j, SHOAL_N_TARGET_PARAMS) {
        const real value = (real)(overrides[j].value + overrides[j].added);
        changed |= value != cursor->present[j];
        cursor->present[j] = value;
    }
    return changed;
}

INLINE void close_rows(const Launch *launch, ScheduleCursor *cursor, double now)
{
    EACH_INDEX (list, ACTION_LISTS) {
        RowRange *open = &cursor->open[list];
        for (; open->first < open->end; open->first++) {
            const Recurrence row =
                recurrence_of(&launch->timeline, cursor, &launch->schedule.actions[open->first], 0);
            if (count_past(&launch->timeline, &row, now, row.duration) < row.count)
                break;
        }
    }
}

/* Acts on all that is due at t_base, with the observations that lie among it. At the start that includes each
 * earlier instant in turn. Returns whether anything was due. */
INLINE int follow_schedule(const Arguments *arguments, LaneState *state, int l)
{
    const Launch *launch = &arguments->launch;
    TrajectoryState *traj = &state->traj[l];
    ScheduleCursor *cursor = &state->schedule.of[l];
    if (traj->status != STATUS_PENDING || !has_reached(launch->timeline.t0, traj->t_base, cursor->next))
        return 0;
    int32_t after = -1;
    Impulses impulses = {{{0}}};
    do {
        const double now = is_past(&launch->timeline, cursor->next, 0) ? traj->t_base : cursor->next;
        const int32_t before = now < 0 ? LAST_ORDER : order_of_due_observation(launch, state, l);
        apply_instant_rows(launch, state, l, now, after, before);
        real old[NONEMPTY(SHOAL_N_TARGET_PARAMS)];
        EACH_INDEX (j, SHOAL_N_TARGET_PARAMS)
            old[j] = cursor->present[j];
        const int changed = settle_rows(launch, state, l, now, before);
        shift_rows(arguments, state, l, now, before, old, &impulses);
        if (changed) {
            real p[NONEMPTY(SHOAL_N_PARAMS)];
            set_params(arguments, state, l, p, cursor->present);
            forget_switch(state, l);
        }
        if (before < LAST_ORDER) {
            (void)make_present_consistent(launch, state, l, traj->t_behind);
            observe_one_present(launch, state, l);
            after = before - 1 > after ? before - 1 : after;
            cursor->next = now;
        } else {
            close_rows(launch, cursor, now);
            cursor->last = now;
        }
    } while (cursor->last < traj->t_base);
    traj->t_boundary = instant_after(&launch->timeline, traj->t_base).time;
    LANE(state->allowed, l) += cursor->instants++ < CREDITED_INSTANTS;
    return 1;
}

INLINE void next_action(const Launch *launch, const LaneState *state, int l, Instant *next)
{
    if (!has_reached(launch->timeline.t0, state->schedule.of[l].next, next->elapsed))
        *next = instant_after(&launch->timeline, state->schedule.of[l].next);
}
#else
#define begin_schedule(launch, arguments, state, l, p) (void)0
#define follow_schedule(arguments, state, l) 0
#define next_action(launch, state, l, next) (void)0
#endif

#endif
