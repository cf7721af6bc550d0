/* Takes the tangents through a schedule, whose numbers may be parameters. tangents/jumps.h has the rule. */
#ifndef SHOAL_SCHEDULE_SHIFTS_H
#define SHOAL_SCHEDULE_SHIFTS_H

#include "schedule/rows.h"
#include "tangents/jumps.h"
#include "tangents/seeds.h"

/* What the infusions that begin or end at one instant have added to each tangent so far. */
typedef struct Impulses {
    double of[NONEMPTY(DIRECTIONS)][NONEMPTY(SHOAL_N_INFUSED)];
} Impulses;

#if SENSITIVITIES
/* A row's numbers, differentiated. */
INLINE Recurrence tangent_of_row(const LaneState *state, int l, int d, const Action *action)
{
    double numbers[ACTION_COUNT] = {0};
    EACH_INDEX (which, ACTION_COUNT) {
        EACH_INDEX (j, SHOAL_N_OPERANDS)
            numbers[which] =
                action->operands[which] == j ? LANE(state->directions[d].operands[j], l) : numbers[which];
    }
    const Recurrence row = {numbers[ACTION_TIME], numbers[ACTION_AMOUNT], numbers[ACTION_DURATION],
                            numbers[ACTION_EVERY], 0};
    return row;
}

/* Adds the slope times each direction's shift, and `sign`. */
INLINE void move_present(const Launch *launch, LaneState *state, int l, const real *shifts, real sign)
{
    int moves = 0;
    EACH_DIRECTION(d)
    moves |= SHOAL_N_OPERANDS && shifts[d] != 0;
    if (!moves)
        return;
    Sample sample;
    real slope[MODEL_DIM];
    sample_present(state, l, state->traj[l].t_behind, &sample);
    Sample solved = sample;
    (void)make_consistent(launch, state, l, &solved);
    slope_at(launch, state, l, &solved, slope);
    EACH_DIRECTION(d)
    move_along(&sample, d, slope, sign * shifts[d]);
    take_sample(state, l, &sample);
}

/* Before occurrence k of an instant row changes its target. end_instant_row() follows the change. A bolus
 * that is given a duration comes later by half of that. */
INLINE void begin_instant_row(const Launch *launch, LaneState *state, int l, const Action *action, double k,
                              double times, real *shifts)
{
    EACH_DIRECTION(d)
    {
        const Recurrence row = tangent_of_row(state, l, d, action);
        shifts[d] = action->target < SHOAL_N_PARAMS ? 0 : (real)(row.time + k * row.every + row.duration / 2);
    }
    move_present(launch, state, l, shifts, 1);
    EACH_DIRECTION(d)
    {
        const double amount = tangent_of_row(state, l, d, action).amount;
        EACH_INDEX (j, SHOAL_N_TARGET_PARAMS) {
            lanes *lasting = &state->directions[d].lasting[j];
            if (action->target == target_params[j])
                LANE(*lasting, l) = changed_by(action, LANE(*lasting, l), amount, times);
        }
        EACH_INDEX (j, SHOAL_N_TARGET_STATES) {
            lanes *y = &state->y[TANGENT(d, target_states[j])];
            if (action->target == SHOAL_N_PARAMS + target_states[j])
                LANE(*y, l) = changed_by(action, LANE(*y, l), amount, times);
        }
    }
}

#define end_instant_row(launch, state, l, shifts) move_present(launch, state, l, shifts, -1)

/* What the rows in force do in one direction. */
typedef struct RowTangents {
    double rates[NONEMPTY(SHOAL_N_INFUSED)], impulses[NONEMPTY(SHOAL_N_INFUSED)];
    Override overrides[NONEMPTY(SHOAL_N_TARGET_PARAMS)];
    real shifts[NONEMPTY(SHOAL_N_TARGET_PARAMS)]; /* of the time at which each parameter changes now */
} RowTangents;

INLINE void add_row_tangent(const Launch *launch, const LaneState *state, int l, int d, const RowWalk *walk,
                            double now, int32_t before, RowTangents *sums)
{
    const Timeline *timeline = &launch->timeline;
    const ScheduleCursor *cursor = &state->schedule.of[l];
    const Recurrence *row = &walk->row;
    const Progress is = progress_of(timeline, cursor, walk, now, before);
    const double since = cursor->last < eve_of(launch) ? eve_of(launch) : cursor->last;
    const int begins = now >= 0 && is.begun > count_past(timeline, row, since, 0);
    const int ends =
        now >= 0 && row->duration > 0 && is.ended > count_past(timeline, row, since, row->duration);
    RowWalk moved = *walk;
    moved.row = tangent_of_row(state, l, d, walk->action);
    const double begin_shift = begins ? moved.row.time + (is.begun - 1) * moved.row.every : 0;
    const double end_shift =
        ends ? moved.row.time + (is.ended - 1) * moved.row.every + moved.row.duration : 0;
    EACH_INDEX (j, SHOAL_N_INFUSED) {
        if (row->duration > 0 && walk->action->target == SHOAL_N_PARAMS + infused_states[j]) {
            const double rate = row->amount / row->duration;
            sums->rates[j] +=
                (is.begun - is.ended) * (moved.row.amount - rate * moved.row.duration) / row->duration;
            sums->impulses[j] += rate * (end_shift - begin_shift);
        }
    }
    EACH_INDEX (j, SHOAL_N_TARGET_PARAMS) {
        if (walk->action->target != target_params[j])
            continue;
        if (is.begun > is.ended)
            add_override(&sums->overrides[j], &moved, is.begun - is.ended,
                         occurrence(timeline, row, is.begun - 1, 0));
        sums->shifts[j] = begins ? (real)begin_shift : ends ? (real)end_shift : sums->shifts[j];
    }
}

/* Changes the parameters from `values` to those in force, one at a time, since each has its own shift. */
INLINE void shift_params(const Arguments *arguments, LaneState *state, int l, real *values,
                         real (*shifts)[DIRECTIONS])
{
    ROLLED
    for (int turn = 0; turn < 2 * SHOAL_N_TARGET_PARAMS * (SHOAL_N_OPERANDS > 0); turn++) {
        const int j = turn / 2;
        real p[NONEMPTY(SHOAL_N_PARAMS)];
        if (values[j] == state->schedule.of[l].present[j]) {
            turn++;
            continue;
        }
        if (turn % 2) {
            values[j] = state->schedule.of[l].present[j];
            set_params(arguments, state, l, p, values);
        }
        move_present(&arguments->launch, state, l, shifts[j], turn % 2 ? -1 : 1);
    }
}

/* Follows settle_rows(), before the lane takes its new parameters. `values` are the old ones. */
INLINE void shift_rows(const Arguments *arguments, LaneState *state, int l, double now, int32_t before,
                       real *values, Impulses *applied)
{
    const Launch *launch = &arguments->launch;
    real shifts[NONEMPTY(SHOAL_N_TARGET_PARAMS)][DIRECTIONS];
    EACH_DIRECTION(d)
    {
        Direction *direction = &state->directions[d];
        RowTangents sums = {{0}, {0}, {{0, 0, 0, 0}}, {0}};
        real present[NONEMPTY(SHOAL_N_TARGET_PARAMS)], dp[NONEMPTY(SHOAL_N_PARAMS)];
        EACH_INDEX (j, SHOAL_N_TARGET_PARAMS)
            sums.overrides[j] = no_override(LANE(direction->lasting[j], l));
        EACH_OPEN_ROW (walk, launch, state, l, now)
            add_row_tangent(launch, state, l, d, &walk, now, before, &sums);
        EACH_INDEX (j, SHOAL_N_INFUSED) {
            LANE(direction->infusions[j], l) = (real)sums.rates[j];
            LANE(state->y[TANGENT(d, infused_states[j])], l) += (real)(sums.impulses[j] - applied->of[d][j]);
            applied->of[d][j] = sums.impulses[j];
        }
        EACH_INDEX (j, SHOAL_N_TARGET_PARAMS) {
            present[j] = (real)(sums.overrides[j].value + sums.overrides[j].added);
            shifts[j][d] = sums.shifts[j];
        }
        if (SHOAL_N_TARGET_PARAMS)
            seed_params(arguments, state, l, d, state->schedule.of[l].present, present, dp);
    }
    shift_params(arguments, state, l, values, shifts);
}
#else
#define begin_instant_row(launch, state, l, action, k, times, shifts) (void)(k), (void)(shifts)
#define end_instant_row(launch, state, l, shifts) (void)0
#define shift_rows(arguments, state, l, now, before, values, applied) (void)(values), (void)(applied)
#endif

#endif
