/* Checks a schedule's rows, and lays them out for the kernel. */
#include "base/pages.h"
#include "settings/rows.h"
#include "settings/setters.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(SCHEDULED_PARAMS == SHOAL_MAX_SCHEDULED, "schedule.h must agree with shoal.h");

const ActionRow PLAIN_ACTION = {.numbers = {[ACTION_COUNT] = 1}, .params = {-1, -1, -1, -1, -1}};
const char *const ACTION_NUMBER_NAMES[ACTION_NUMBERS] = {"time", "amount", "duration", "every", "count"};

static bool is_plain_zero(const Action *action, int number)
{
    return action->operands[number] < 0 && action->numbers[number] == 0;
}

static int list_of(const void *row)
{
    const Action *action = row;
    return action->operands[ACTION_TIME] < 0 && is_plain_zero(action, ACTION_EVERY) ? SINGLE_ACTIONS
                                                                                    : OTHER_ACTIONS;
}

static int compare_actions(const void *first, const void *second)
{
    const Action *a = first, *b = second;
    const double x = a->operands[ACTION_TIME] < 0 ? a->numbers[ACTION_TIME] : -INFINITY;
    const double y = b->operands[ACTION_TIME] < 0 ? b->numbers[ACTION_TIME] : -INFINITY;
    return x != y ? (x > y) - (x < y) : (a->order > b->order) - (a->order < b->order);
}

static const RowKind ACTIONS = {sizeof(Action), ACTION_LISTS, list_of, compare_actions};

shoal_code schedule_reserve(Schedule *schedule, int64_t count)
{
    return list_reserve(&schedule->list, &ACTIONS, (void **)&schedule->actions, count);
}

static shoal_code check_number(int number, double value)
{
    if (number == ACTION_TIME || number == ACTION_AMOUNT)
        return check_finite(ACTION_NUMBER_NAMES[number], value);
    if (number != ACTION_COUNT)
        return check_not_negative(ACTION_NUMBER_NAMES[number], value);
    if (value != 1 && !(value > 1 && value == floor(value)))
        return FAIL(SHOAL_ERROR_USAGE, "count must be a whole number that is not negative, not %s",
                    number_format(value).text);
    return SHOAL_OK;
}

static shoal_code check_action(const Action *action, const shoal_model *model, int *culprit)
{
    for (*culprit = 0; *culprit < ACTION_NUMBERS; ++*culprit)
        if (action->operands[*culprit] < 0)
            TRY(check_number(*culprit, action->numbers[*culprit]));
    *culprit = ACTION_COUNT;
    if (is_plain_zero(action, ACTION_EVERY) && action->numbers[ACTION_COUNT] != 1)
        return FAIL(SHOAL_ERROR_USAGE, "a count needs 'every', the time between the actions");
    *culprit = ACTION_DURATION;
    if (action->sets && action->target >= shoal_model_count(model, SHOAL_PARAM) &&
        !is_plain_zero(action, ACTION_DURATION))
        return FAIL(SHOAL_ERROR_USAGE, "a state cannot be set for a duration; only 'add' is spread over one");
    *culprit = -1;
    return SHOAL_OK;
}

/* Finds a parameter's place in a list, and adds it if it is new. */
static shoal_code place_param(int16_t *list, int32_t *count, int32_t param, const char *verb, int8_t *place)
{
    int32_t at = 0;
    while (at < *count && list[at] != param)
        at++;
    if (at == SCHEDULED_PARAMS)
        return FAIL(SHOAL_ERROR_USAGE, "the schedule %s more than the limit of %d parameters", verb,
                    SCHEDULED_PARAMS);
    list[at] = (int16_t)param;
    *count += at == *count;
    *place = (int8_t)at;
    return SHOAL_OK;
}

shoal_code schedule_add(Schedule *schedule, const shoal_model *model, int32_t group, const ActionRow *row,
                        int *culprit)
{
    *culprit = -1;
    TRY(list_append(&schedule->list, &ACTIONS, (void **)&schedule->actions, group));
    Action *action = &schedule->actions[schedule->list.count - 1];
    action->sets = (int8_t)row->sets;
    action->target = (int16_t)row->target;
    action->order = order_of_action(schedule->list.count - 1);
    for (*culprit = 0; *culprit < ACTION_NUMBERS; ++*culprit) {
        const int number = *culprit;
        action->numbers[number] = row->params[number] < 0 ? row->numbers[number] : 0;
        action->operands[number] = -1;
        if (row->params[number] >= 0)
            TRY(place_param(schedule->operands, &schedule->layout.operands.count, row->params[number],
                            "names", &action->operands[number]));
    }
    TRY(check_action(action, model, culprit));
    int8_t place = 0;
    return row->target < shoal_model_count(model, SHOAL_PARAM)
               ? place_param(schedule->params, &schedule->layout.params.count, row->target, "changes", &place)
               : SHOAL_OK;
}

/* Whether a single action is still under way after many of those that follow it. */
static bool outlasts(const Action *actions, int64_t row, int64_t end)
{
    enum { MANY = 32 };
    return row + MANY < end && actions[row].numbers[ACTION_TIME] + actions[row].numbers[ACTION_DURATION] >
                                   actions[row + MANY].numbers[ACTION_TIME];
}

static bool any_outlasts(const Schedule *schedule)
{
    for (int64_t group = 0; group < list_groups(&schedule->list); group++) {
        const RowRange singles = schedule->list.ranges[group * ACTION_LISTS + SINGLE_ACTIONS];
        for (int64_t row = singles.first; row < singles.end; row++)
            if (outlasts(schedule->actions, row, singles.end))
                return true;
    }
    return false;
}

/* At each instant the kernel looks at a list from its first unfinished row on. So a long infusion goes with
 * the recurring rows, or each bolus during it would cost as much as all before. */
static shoal_code move_long_actions(Schedule *schedule)
{
    const Action *actions = schedule->actions;
    Action *moved = NULL;
    TRY(pages_allocate((size_t)schedule->list.count * sizeof *moved, (void **)&moved));
    for (int64_t group = 0, next = 0; group < list_groups(&schedule->list); group++) {
        RowRange *ranges = schedule->list.ranges + group * ACTION_LISTS;
        const RowRange singles = ranges[SINGLE_ACTIONS], others = ranges[OTHER_ACTIONS];
        for (int list = 0; list < ACTION_LISTS; list++) {
            ranges[list].first = next;
            for (int64_t row = singles.first; row < singles.end; row++)
                if (outlasts(actions, row, singles.end) == (list == OTHER_ACTIONS))
                    moved[next++] = actions[row];
            for (int64_t row = others.first; list == OTHER_ACTIONS && row < others.end; row++)
                moved[next++] = actions[row];
            ranges[list].end = next;
        }
    }
    free(schedule->actions);
    schedule->actions = moved;
    list_sort(&schedule->list, &ACTIONS, moved);
    return SHOAL_OK;
}

static int compare_indices(const void *a, const void *b) { return *(const int16_t *)a - *(const int16_t *)b; }

/* Operands were numbered as they appeared, and the kernel wants them ascending. */
static void sort_operands(Schedule *schedule)
{
    const int32_t count = schedule->layout.operands.count;
    int8_t places[SCHEDULED_PARAMS] = {0};
    for (int32_t i = 0; i < count; i++)
        for (int32_t j = 0; j < count; j++)
            places[i] = (int8_t)(places[i] + (schedule->operands[j] < schedule->operands[i]));
    qsort(schedule->operands, (size_t)count, sizeof *schedule->operands, compare_indices);
    for (int64_t row = 0; count > 1 && row < schedule->list.count; row++)
        for (int8_t *operand = schedule->actions[row].operands;
             operand < schedule->actions[row].operands + ACTION_NUMBERS; operand++)
            if (*operand >= 0)
                *operand = places[*operand];
}

static IndexList list_marked(const bool *marks, int16_t *indices)
{
    IndexList list = {0, indices};
    for (int16_t state = 0; state < SHOAL_MAX_STATES; state++)
        if (marks[state])
            indices[list.count++] = state;
    return list;
}

static void survey_targets(Schedule *schedule, int64_t params)
{
    bool targeted[SHOAL_MAX_STATES] = {0}, infused[SHOAL_MAX_STATES] = {0};
    schedule->first_jump = INFINITY;
    for (int64_t row = 0; row < schedule->list.count; row++) {
        const Action *action = &schedule->actions[row];
        const bool instant = is_plain_zero(action, ACTION_DURATION);
        schedule->single_durations |= !instant && list_of(action) == SINGLE_ACTIONS;
        if (action->target < params)
            continue;
        targeted[action->target - params] = true;
        infused[action->target - params] |= !instant;
        if (instant && action->operands[ACTION_TIME] < 0 &&
            action->numbers[ACTION_TIME] < schedule->first_jump)
            schedule->first_jump = action->numbers[ACTION_TIME];
    }
    schedule->layout.states = list_marked(targeted, schedule->states);
    schedule->layout.infused = list_marked(infused, schedule->infused);
}

shoal_code schedule_finish(Schedule *schedule, const shoal_model *model)
{
    TRY(list_gather(&schedule->list, &ACTIONS, (void **)&schedule->actions));
    list_sort(&schedule->list, &ACTIONS, schedule->actions);
    if (any_outlasts(schedule))
        TRY(move_long_actions(schedule));
    sort_operands(schedule);
    qsort(schedule->params, (size_t)schedule->layout.params.count, sizeof *schedule->params, compare_indices);
    schedule->layout.operands.indices = schedule->operands;
    schedule->layout.params.indices = schedule->params;
    survey_targets(schedule, shoal_model_count(model, SHOAL_PARAM));
    return SHOAL_OK;
}

void schedule_free(Schedule *schedule)
{
    if (!schedule)
        return;
    list_free(&schedule->list);
    for (int64_t i = 0; i < schedule->covariate_count; i++)
        doubles_free(&schedule->covariates[i].values);
    free(schedule->covariates);
    free(schedule->actions);
    free(schedule);
}

void settings_take_schedule(shoal_solver *solver, Schedule *schedule)
{
    schedule_free(settings_of(solver)->schedule);
    settings_edit(solver)->schedule = schedule;
}

static shoal_code add_given(const shoal_solver *solver, Schedule *schedule, const shoal_action *given)
{
    const shoal_model *model = settings_of(solver)->model;
    const char *const names[ACTION_NUMBERS] = {given->time_param, given->amount_param, given->duration_param,
                                               given->every_param, given->count_param};
    const double all = given->every != 0 || given->every_param ? INFINITY : 1;
    ActionRow row = {.numbers = {given->time, given->amount, given->duration, given->every,
                                 given->count == 0 ? all : given->count},
                     .sets = given->set};
    Span span = {0};
    for (int number = 0; number < ACTION_NUMBERS; number++) {
        if (names[number])
            TRY(find_element(solver, PARAMS, names[number], &span));
        row.params[number] = names[number] ? (int32_t)span.first : -1;
    }
    TRY(find_slot(solver, given->target, &row.target));
    int32_t group = 0;
    int culprit = 0;
    TRY(list_group_of(&schedule->list, given->id, &group));
    return schedule_add(schedule, model, group, &row, &culprit);
}

static shoal_code fill(const shoal_solver *solver, Schedule *schedule, const shoal_action *actions,
                       int64_t count)
{
    TRY(schedule_reserve(schedule, count));
    for (int64_t i = 0; i < count; i++) {
        const shoal_code code = add_given(solver, schedule, &actions[i]);
        if (code != SHOAL_OK)
            return FAIL(code, "the action at index %" PRId64 ": %s", i, shoal_error_message());
    }
    return schedule_finish(schedule, settings_of(solver)->model);
}

shoal_code shoal_solver_set_schedule(shoal_solver *solver, const shoal_action *actions, int64_t count)
{
    TRY(CHECK_CHANGE(solver));
    TRY(check_range("the number of actions", count, 0, SHOAL_MAX_ROWS));
    if (count > 0 && !actions)
        return FAIL(SHOAL_ERROR_USAGE, "the array of actions is NULL");
    Schedule *schedule = count > 0 ? calloc(1, sizeof *schedule) : NULL;
    const shoal_code code = schedule ? fill(solver, schedule, actions, count)
                            : count  ? FAIL_MEMORY()
                                     : SHOAL_OK;
    if (code == SHOAL_OK)
        settings_take_schedule(solver, schedule);
    else
        schedule_free(schedule);
    return code;
}
