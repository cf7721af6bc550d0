/* Where each parameter, initial state and end time comes from. */
#include "settings/rows.h"
#include "settings/setters.h"

#include <math.h>
#include <string.h>

typedef struct Slots {
    int64_t first, count;
    bool is_t1;
} Slots;

static shoal_code find_slots(const shoal_solver *solver, const char *name, bool allow_array, Slots *slots)
{
    const int64_t params = shoal_model_count(settings_of(solver)->model, SHOAL_PARAM);
    if (name && !strcmp(name, "t1")) {
        *slots = (Slots){params + shoal_model_count(settings_of(solver)->model, SHOAL_STATE), 1, true};
        return SHOAL_OK;
    }
    Span span = {0};
    TRY((allow_array ? find_name : find_element)(solver, STATES | PARAMS, name, &span));
    *slots = (Slots){span.first + (span.group == SHOAL_STATE ? params : 0), span.count, false};
    return SHOAL_OK;
}

Assignment *settings_find_assignment(const Settings *settings, int64_t slot)
{
    for (int64_t i = 0; i < settings->assignment_count; i++)
        if (settings->assignments[i].slot == slot)
            return &settings->assignments[i];
    return NULL;
}

static int section_of(Origin origin)
{
    return origin == ORIGIN_COLUMN ? 0 : origin == ORIGIN_AGENT_COLUMN ? 1 : 2;
}

static bool is_sweep(Origin origin)
{
    return origin == ORIGIN_LINEAR || origin == ORIGIN_LOG || origin == ORIGIN_LIST;
}

static bool has_table(const Settings *settings)
{
    return settings->assignment_count > 0 && settings->assignments[0].origin == ORIGIN_COLUMN;
}

/* Ids go with the table's last column, or they would keep its rows as points. */
static void drop_lone_ids(shoal_solver *solver, bool had_table)
{
    if (had_table && !has_table(settings_of(solver)) && settings_of(solver)->id_count > 0)
        settings_take_ids(solver, &(Text){0}, 0);
}

/* Before these slots leave the table. */
static shoal_code check_ids_stay(const shoal_solver *solver, Slots slots)
{
    const Settings *settings = settings_of(solver);
    if (settings->id_count == 0 || !has_table(settings))
        return SHOAL_OK;
    for (const Assignment *entry = settings->assignments;
         entry < settings->assignments + settings->assignment_count; entry++)
        if (entry->origin == ORIGIN_COLUMN &&
            (entry->slot < slots.first || entry->slot >= slots.first + slots.count))
            return SHOAL_OK;
    return check_change(solver, "removing the last column of a table with ids");
}

static void take_out(Settings *settings, Assignment *entry)
{
    const Assignment *end = settings->assignments + --settings->assignment_count;
    memmove(entry, entry + 1, (size_t)(end - entry) * sizeof *entry);
}

/* An entry of the same kind is replaced in place, so that changing a sweep does not reorder the grid. */
static void place(Settings *settings, Assignment *old, Assignment fresh)
{
    if (old && section_of(old->origin) == section_of(fresh.origin) &&
        is_sweep(old->origin) == is_sweep(fresh.origin)) {
        *old = fresh;
        return;
    }
    if (old)
        take_out(settings, old);
    int64_t at = settings->assignment_count++;
    for (; at > 0 && section_of(settings->assignments[at - 1].origin) > section_of(fresh.origin); at--)
        settings->assignments[at] = settings->assignments[at - 1];
    settings->assignments[at] = fresh;
}

static shoal_code check_slots_change(const shoal_solver *solver, Slots slots)
{
    const Settings *settings = settings_of(solver);
    if (slots.is_t1)
        return check_change(solver, "changing t1");
    if (settings->under_way && slots.first >= shoal_model_count(settings->model, SHOAL_PARAM))
        return FAIL(SHOAL_ERROR_USAGE,
                    "the initial value of '%s' cannot change between windows; shoal_solver_set_states gives "
                    "the states to go on from, and " START_AGAIN,
                    settings_slot_label(settings, slots.first));
    if (settings->sensitivity_count > 0 && settings->under_way)
        return FAIL(SHOAL_ERROR_USAGE,
                    "with sensitivities '%s' cannot change between windows, since the derivatives are by one "
                    "value for the whole run; " START_AGAIN,
                    settings_slot_label(settings, slots.first));
    return SHOAL_OK;
}

/* With `values`, there is one slot, and the entry gets `count` of them. */
static shoal_code assign(shoal_solver *solver, Slots slots, Assignment entry, const double *values)
{
    const bool for_agents = entry.origin == ORIGIN_AGENT_COLUMN || entry.origin == ORIGIN_AGENT_SAMPLE;
    if (slots.is_t1 && for_agents)
        return FAIL(SHOAL_ERROR_USAGE,
                    "the agents of a network share one end time, so t1 cannot vary among them");
    TRY(check_slots_change(solver, slots));
    if (entry.origin != ORIGIN_COLUMN)
        TRY(check_ids_stay(solver, slots));
    const int64_t listed = values ? entry.count : 0;
    const bool had_table = has_table(settings_of(solver));
    for (entry.slot = slots.first; entry.slot < slots.first + slots.count; entry.slot++) {
        Assignment *old = settings_find_assignment(settings_of(solver), entry.slot);
        entry.list = old ? old->list : (Doubles){0};
        TRY(doubles_reserve(&entry.list, listed));
        doubles_fill(&entry.list, values, listed);
        place(settings_edit_slot(solver, entry.slot), old, entry);
    }
    drop_lone_ids(solver, had_table);
    return SHOAL_OK;
}

shoal_code copy_assignment(shoal_solver *solver, const Assignment *entry)
{
    return assign(solver, (Slots){entry->slot, 1, false}, *entry,
                  entry->list.count > 0 ? entry->list.values : NULL);
}

shoal_code shoal_solver_set_value(shoal_solver *solver, const char *name, double value)
{
    TRY(check_solver(solver));
    Slots slots = {0};
    TRY(find_slots(solver, name, true, &slots));
    if (isnan(value))
        return FAIL(SHOAL_ERROR_USAGE, "the value of '%s' is not a number", name);
    if (slots.is_t1)
        TRY(check_finite("t1", value));
    return assign(solver, slots, (Assignment){.origin = ORIGIN_VALUE, .a = value}, NULL);
}

static bool share_a_sign(double a, double b) { return (a > 0 && b > 0) || (a < 0 && b < 0); }

shoal_code shoal_solver_set_sweep(shoal_solver *solver, const char *name, double first, double last,
                                  int64_t count, shoal_spacing spacing)
{
    TRY(check_solver(solver));
    Slots slots = {0};
    TRY(find_slots(solver, name, false, &slots));
    TRY(check_finite("a sweep's first value", first));
    TRY(check_finite("a sweep's last value", last));
    TRY(check_finite("a sweep's width", last - first));
    TRY(check_range("a sweep's count", count, 1, SHOAL_MAX_POINTS));
    TRY(check_range("the shoal_spacing", spacing, SHOAL_LINEAR, SHOAL_LOG));
    if (spacing == SHOAL_LOG && !share_a_sign(first, last))
        return FAIL(SHOAL_ERROR_USAGE, "a log sweep cannot touch or cross zero");
    const Origin origin = spacing == SHOAL_LOG ? ORIGIN_LOG : ORIGIN_LINEAR;
    return assign(solver, slots, (Assignment){.origin = origin, .a = first, .b = last, .count = count}, NULL);
}

static shoal_code assign_list(shoal_solver *solver, const char *name, Origin origin, const double *values,
                              int64_t count)
{
    Slots slots = {0};
    TRY(find_slots(solver, name, false, &slots));
    TRY(check_range("the number of values", count, 1,
                    origin == ORIGIN_AGENT_COLUMN ? SHOAL_MAX_AGENTS : SHOAL_MAX_POINTS));
    TRY(check_list(name, values, count, !slots.is_t1));
    return assign(solver, slots, (Assignment){.origin = origin, .count = count}, values);
}

shoal_code shoal_solver_set_sweep_values(shoal_solver *solver, const char *name, const double *values,
                                         int64_t count)
{
    TRY(check_solver(solver));
    return assign_list(solver, name, ORIGIN_LIST, values, count);
}

shoal_code shoal_solver_set_column(shoal_solver *solver, const char *name, const double *values, int64_t rows)
{
    TRY(check_solver(solver));
    return assign_list(solver, name, ORIGIN_COLUMN, values, rows);
}

shoal_code shoal_solver_set_agent_column(shoal_solver *solver, const char *name, const double *values,
                                         int64_t agents)
{
    TRY(check_solver(solver));
    return assign_list(solver, name, ORIGIN_AGENT_COLUMN, values, agents);
}

static shoal_code check_distribution(shoal_distribution distribution, double a, double b)
{
    TRY(check_range("the shoal_distribution", distribution, SHOAL_UNIFORM, SHOAL_LOGNORMAL));
    if (distribution == SHOAL_NORMAL || distribution == SHOAL_LOGNORMAL) {
        TRY(check_finite("the mean", a));
        return check_not_negative("the standard deviation", b);
    }
    TRY(check_finite("the lower bound", a));
    TRY(check_finite("the upper bound", b));
    TRY(check_finite("the distance between the bounds", b - a));
    if (a > b)
        return FAIL(SHOAL_ERROR_USAGE, "the lower bound %s is above the upper bound %s",
                    number_format(a).text, number_format(b).text);
    return distribution == SHOAL_LOGUNIFORM ? check_positive("a loguniform bound", a) : SHOAL_OK;
}

/* Each element of an array is drawn on its own. */
static shoal_code assign_sample(shoal_solver *solver, const char *name, Assignment entry)
{
    Slots slots = {0};
    TRY(find_slots(solver, name, true, &slots));
    TRY(check_distribution(entry.distribution, entry.a, entry.b));
    return assign(solver, slots, entry, NULL);
}

shoal_code shoal_solver_set_sample(shoal_solver *solver, const char *name, shoal_distribution distribution,
                                   double a, double b)
{
    TRY(check_solver(solver));
    return assign_sample(solver, name,
                         (Assignment){.origin = ORIGIN_SAMPLE, .distribution = distribution, .a = a, .b = b});
}

shoal_code shoal_solver_set_agent_sample(shoal_solver *solver, const char *name,
                                         shoal_distribution distribution, double a, double b)
{
    TRY(check_solver(solver));
    return assign_sample(
        solver, name,
        (Assignment){.origin = ORIGIN_AGENT_SAMPLE, .distribution = distribution, .a = a, .b = b});
}

shoal_code shoal_solver_unset(shoal_solver *solver, const char *name)
{
    TRY(check_solver(solver));
    Slots slots = {0};
    TRY(find_slots(solver, name, true, &slots));
    TRY(check_slots_change(solver, slots));
    TRY(check_ids_stay(solver, slots));
    const bool had_table = has_table(settings_of(solver));
    for (int64_t slot = slots.first; slot < slots.first + slots.count; slot++) {
        Assignment *entry = settings_find_assignment(settings_of(solver), slot);
        if (entry) {
            doubles_free(&entry->list);
            take_out(settings_edit_slot(solver, slot), entry);
        }
    }
    drop_lone_ids(solver, had_table);
    return SHOAL_OK;
}

shoal_code shoal_solver_unset_table(shoal_solver *solver)
{
    TRY(CHECK_CHANGE(solver));
    while (has_table(settings_of(solver))) {
        doubles_free(&settings_of(solver)->assignments[0].list);
        take_out(settings_edit(solver), &settings_of(solver)->assignments[0]);
    }
    settings_take_ids(solver, &(Text){0}, 0);
    return SHOAL_OK;
}

shoal_code shoal_solver_set_repeats(shoal_solver *solver, int64_t repeats)
{
    TRY(check_range("the number of repeats", repeats, 1, SHOAL_MAX_POINTS));
    return STORE(solver, repeats, repeats);
}

shoal_code shoal_solver_set_seed(shoal_solver *solver, uint64_t seed) { return STORE(solver, seed, seed); }

shoal_code shoal_solver_set_common_noise(shoal_solver *solver, bool on)
{
    return STORE(solver, common_noise, on);
}
