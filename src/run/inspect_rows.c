/* The part of the API that gives one trajectory's rows of the schedule and of the observations. */
#include "plan/stages.h"
#include "run/run.h"

#include <inttypes.h>
#include <stdlib.h>

static shoal_code plan_for(shoal_solver *solver, int64_t trajectory, bool has_places)
{
    TRY(solver_plan(solver));
    if (!has_places)
        return REFUSE("there is no place for the rows or for their count");
    if (trajectory < 0 || trajectory >= solver->plan.view.trajectories)
        return REFUSE("there is no trajectory %" PRId64 " among %" PRId64, trajectory,
                      solver->plan.view.trajectories);
    return SHOAL_OK;
}

static shoal_planned_action resolve(const Plan *plan, const Action *action, const double *prepared)
{
    double numbers[ACTION_NUMBERS];
    for (int i = 0; i < ACTION_NUMBERS; i++)
        numbers[i] = action->operands[i] < 0 ? action->numbers[i]
                                             : prepared[plan->schedule.operands.indices[action->operands[i]]];
    return (shoal_planned_action){.target = action->target,
                                  .set = action->sets,
                                  .time = numbers[ACTION_TIME],
                                  .amount = numbers[ACTION_AMOUNT],
                                  .duration = numbers[ACTION_DURATION],
                                  .every = numbers[ACTION_EVERY],
                                  .count = numbers[ACTION_COUNT],
                                  .order = action->order};
}

static int compare_orders(const void *first, const void *second)
{
    const shoal_planned_action *a = first, *b = second;
    return (a->order > b->order) - (a->order < b->order);
}

shoal_code trajectory_actions(const Plan *plan, Shift shift, int64_t trajectory, Arena *arena,
                              const shoal_planned_action **actions, int64_t *count)
{
    const ScheduleRows *rows = &plan->launch.schedule;
    *actions = NULL;
    *count = 0;
    if (rows->group_count == 0)
        return SHOAL_OK;
    const RowRange *ranges = rows->ranges + trajectory / rows->stride % rows->group_count * ACTION_LISTS;
    shoal_planned_action *own =
        arena_take(arena, ranges[0].end - ranges[0].first + ranges[1].end - ranges[1].first, sizeof *own);
    if (!own)
        return FAIL_MEMORY();
    double params[SHOAL_MAX_PARAMS], prepared[SHOAL_MAX_PARAMS];
    plan_shifted_start(plan, shift, trajectory, 0, params, prepared, NULL);
    for (const RowRange *range = ranges; range < ranges + ACTION_LISTS; range++)
        for (int64_t i = range->first; i < range->end; i++)
            own[(*count)++] = resolve(plan, &rows->actions[i], prepared);
    qsort(own, (size_t)*count, sizeof *own, compare_orders);
    *actions = own;
    return SHOAL_OK;
}

shoal_code shoal_solver_get_schedule(shoal_solver *solver, int64_t trajectory,
                                     const shoal_planned_action **actions, int64_t *count)
{
    TRY(plan_for(solver, trajectory, actions && count));
    arena_reset(&solver->action_arena);
    return trajectory_actions(&solver->plan, solver->shift, trajectory, &solver->action_arena, actions,
                              count);
}

shoal_code shoal_solver_get_observations(shoal_solver *solver, int64_t trajectory,
                                         const shoal_planned_observation **observations, int64_t *count)
{
    TRY(plan_for(solver, trajectory, observations && count));
    const ObservationRows *rows = &solver->plan.launch.observations;
    *observations = NULL;
    *count = 0;
    if (rows->group_count == 0)
        return SHOAL_OK;
    const RowRange range = rows->ranges[trajectory / rows->stride % rows->group_count];
    arena_reset(&solver->observation_arena);
    shoal_planned_observation *own =
        arena_take(&solver->observation_arena, range.end - range.first, sizeof *own);
    if (!own)
        return FAIL_MEMORY();
    for (const Observation *row = rows->rows + range.first; row < rows->rows + range.end; row++)
        own[row->column] =
            (shoal_planned_observation){row->component, row->time, row->value, row->sigma, row->order};
    *observations = own;
    *count = range.end - range.first;
    return SHOAL_OK;
}
