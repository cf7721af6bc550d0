/* Paths that are added to parameters, and the interpretation of white noise. */
#include "settings/setters.h"

#include <inttypes.h>

static shoal_code check_table(const shoal_force *force)
{
    TRY(check_range("the number of rows of a force's table", force->count, 2, SHOAL_MAX_TIMES));
    TRY(check_list("the force's times", force->times, force->count, false));
    TRY(check_list("the force's values", force->values, force->count, false));
    for (int64_t i = 1; i < force->count; i++)
        if (force->times[i] <= force->times[i - 1])
            return FAIL(SHOAL_ERROR_USAGE, "a force's times must ascend, but %s follows %s at index %" PRId64,
                        number_format(force->times[i]).text, number_format(force->times[i - 1]).text, i);
    return SHOAL_OK;
}

static shoal_code read_scale(const shoal_solver *solver, const shoal_force *force, Forcing *entry)
{
    if (!force->scale_param) {
        entry->scale = force->scale;
        return check_not_negative(force->kind == SHOAL_FORCE_UNIFORM ? "width" : "sigma", force->scale);
    }
    Span span = {0};
    TRY(find_element(solver, PARAMS, force->scale_param, &span));
    if (span.first == entry->param)
        return FAIL(SHOAL_ERROR_USAGE, "'%s' cannot scale its own forcing", force->scale_param);
    entry->scale_param = span.first;
    return SHOAL_OK;
}

static shoal_code read_force(const shoal_solver *solver, const shoal_force *force, Forcing *entry)
{
    TRY(check_range("the shoal_force_kind", force->kind, SHOAL_FORCE_OU, SHOAL_FORCE_TABLE));
    entry->kind = force->kind;
    if (force->kind == SHOAL_FORCE_TABLE)
        return check_table(force);
    TRY(read_scale(solver, force, entry));
    entry->dt = force->dt;
    if (force->kind == SHOAL_FORCE_OU) {
        TRY(check_positive("tau", force->tau));
        entry->tau = force->tau;
        if (force->dt == 0)
            entry->dt = force->tau / 20;
    }
    return check_positive("the force's dt", entry->dt);
}

/* Entries are swapped, never overwritten, so each list of the array keeps exactly one owner. */
static void move(Forcing *entries, int64_t from, int64_t to)
{
    const Forcing moved = entries[from];
    for (int64_t step = to > from ? 1 : -1; from != to; from += step)
        entries[from] = entries[from + step];
    entries[to] = moved;
}

static void put_tables_last(Settings *settings)
{
    for (int64_t i = 0, drawn = 0; i < settings->forcing_count; i++)
        if (settings->forcings[i].kind != SHOAL_FORCE_TABLE)
            move(settings->forcings, i, drawn++);
}

shoal_code shoal_solver_set_force(shoal_solver *solver, const char *param, const shoal_force *force)
{
    TRY(CHECK_CHANGE(solver));
    Settings *settings = settings_of(solver);
    Span span = {0};
    TRY(find_element(solver, PARAMS, param, &span));
    int64_t at = 0;
    while (at < settings->forcing_count && settings->forcings[at].param != span.first)
        at++;
    if (!force) {
        if (at < settings->forcing_count)
            move(settings_edit(solver)->forcings, at, --settings->forcing_count);
        return SHOAL_OK;
    }
    TRY(check_range("the number of forced parameters", at + 1, 1, SHOAL_MAX_FORCES));
    Forcing entry = {.param = span.first, .scale_param = -1}, *home = &settings->forcings[at];
    TRY(read_force(solver, force, &entry));

    const int64_t rows = force->kind == SHOAL_FORCE_TABLE ? force->count : 0;
    settings_of(solver)->planned = false; /* the plan may point into the lists, which can move */
    TRY(doubles_reserve(&home->times, rows));
    TRY(doubles_reserve(&home->values, rows));
    entry.times = home->times;
    entry.values = home->values;
    doubles_fill(&entry.times, force->times, rows);
    doubles_fill(&entry.values, force->values, rows);
    *home = entry;
    settings->forcing_count += at == settings->forcing_count;
    put_tables_last(settings);
    return SHOAL_OK;
}

shoal_code shoal_solver_set_stratonovich(shoal_solver *solver, bool on)
{
    return STORE(solver, stratonovich, on);
}
