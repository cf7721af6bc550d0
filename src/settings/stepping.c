/* The span, the method, its steps, and what is saved along the way. */
#include "settings/setters.h"

#include <stdlib.h>
#include <string.h>

shoal_code shoal_solver_set_time(shoal_solver *solver, double t0, double t1)
{
    TRY(check_solver(solver));
    TRY(check_finite("the start time", t0));
    TRY(check_finite("the end time", t1));
    TRY(check_finite("the length of the span", t1 - t0));
    Settings *settings = settings_edit(solver);
    settings->has_time = settings->restarted = true;
    settings->under_way = false;
    settings->t0 = t0;
    settings->t1 = t1;
    return SHOAL_OK;
}

static shoal_code find_method(const char *wanted, const char **name)
{
    Nearest nearest = {.wanted = wanted};
    for (int64_t i = 0; shoal_method_get(i); i++) {
        *name = shoal_method_get(i)->name;
        if (!strcmp(*name, wanted))
            return SHOAL_OK;
        nearest_offer(&nearest, *name);
    }
    return FAIL(SHOAL_ERROR_USAGE, "unknown method '%s'; did you mean '%s'?", wanted, nearest.best);
}

shoal_code shoal_solver_set_method(shoal_solver *solver, const char *method)
{
    const char *name = NULL;
    if (method)
        TRY(find_method(method, &name));
    return STORE(solver, method, name);
}

shoal_code shoal_solver_set_order(shoal_solver *solver, int order)
{
    if (order != 0)
        TRY(check_range("the order", order, SHOAL_MIN_ORDER, SHOAL_MAX_ORDER));
    return STORE(solver, order, order);
}

shoal_code shoal_solver_set_tolerances(shoal_solver *solver, double rtol, double atol)
{
    TRY(check_not_negative("rtol", rtol));
    TRY(check_not_negative("atol", atol));
    if (rtol == 0 && atol == 0)
        return FAIL(SHOAL_ERROR_USAGE, "rtol and atol cannot both be zero");
    TRY(STORE(solver, rtol, rtol));
    return STORE(solver, atol, atol);
}

shoal_code shoal_solver_set_state_atol(shoal_solver *solver, const char *state, double atol)
{
    TRY(CHECK_CHANGE(solver));
    Span span = {0};
    TRY(find_name(solver, STATES, state, &span));
    TRY(check_not_negative("atol", atol));
    for (int64_t i = 0; i < span.count; i++)
        settings_edit(solver)->state_atol[span.first + i] = atol;
    return SHOAL_OK;
}

shoal_code shoal_solver_set_dt(shoal_solver *solver, double dt)
{
    TRY(check_step("the fixed step", dt));
    return STORE(solver, dt, dt);
}

shoal_code shoal_solver_set_dt0(shoal_solver *solver, double dt0)
{
    TRY(check_step("the first step", dt0));
    return STORE(solver, dt0, dt0);
}

shoal_code shoal_solver_set_dt_max(shoal_solver *solver, double dt_max)
{
    TRY(check_step("the largest step", dt_max));
    return STORE(solver, dt_max, dt_max);
}

shoal_code shoal_solver_set_max_steps(shoal_solver *solver, int64_t attempts)
{
    TRY(check_range("the number of steps", attempts, 1, SHOAL_MAX_STEPS));
    return STORE(solver, max_steps, attempts);
}

shoal_code shoal_solver_set_warp_agreement(shoal_solver *solver, bool on)
{
    return STORE(solver, warp_agreement, on);
}

static int compare_times(const void *a, const void *b)
{
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

static void sort_distinct(Doubles *list)
{
    double *times = list->values;
    int64_t kept = 1;
    while (kept < list->count && times[kept - 1] < times[kept])
        kept++;
    if (kept >= list->count)
        return; /* the usual case, in which qsort would allocate for nothing */
    qsort(times, (size_t)list->count, sizeof *times, compare_times);
    kept = 1;
    for (int64_t i = 1; i < list->count; i++)
        if (times[i] != times[kept - 1])
            times[kept++] = times[i];
    list->count = kept;
}

static shoal_code set_times(Doubles *list, const char *what, const double *times, int64_t count)
{
    TRY(check_range("the number of times", count, 0, SHOAL_MAX_TIMES));
    TRY(check_list(what, times, count, false));
    TRY(doubles_reserve(list, count));
    doubles_fill(list, times, count);
    sort_distinct(list);
    return SHOAL_OK;
}

shoal_code shoal_solver_set_stops(shoal_solver *solver, const double *times, int64_t count)
{
    TRY(CHECK_CHANGE(solver));
    TRY(set_times(&settings_of(solver)->stops, "stops", times, count));
    settings_of(solver)->planned = false;
    return SHOAL_OK;
}

shoal_code shoal_solver_set_save_count(shoal_solver *solver, int64_t count)
{
    TRY(CHECK_CHANGE(solver));
    TRY(check_range("the number of save times", count, 1, SHOAL_MAX_TIMES));
    Settings *settings = settings_edit(solver);
    settings->save_rule = count > 1 ? SAVE_COUNT : SAVE_END;
    settings->save_count = count;
    return SHOAL_OK;
}

shoal_code shoal_solver_set_save_every(shoal_solver *solver, double interval)
{
    TRY(CHECK_CHANGE(solver));
    TRY(check_positive("the interval between saves", interval));
    Settings *settings = settings_edit(solver);
    settings->save_rule = SAVE_EVERY;
    settings->save_every = interval;
    return SHOAL_OK;
}

shoal_code shoal_solver_set_save_times(shoal_solver *solver, const double *times, int64_t count)
{
    TRY(CHECK_CHANGE(solver));
    TRY(set_times(&settings_of(solver)->save_times, "save times", times, count));
    settings_edit(solver)->save_rule = count > 0 ? SAVE_TIMES : SAVE_END;
    return SHOAL_OK;
}

shoal_code shoal_solver_set_nonnegative(shoal_solver *solver, const char *names)
{
    TRY(CHECK_CHANGE(solver));
    const bool all = names && strcmp(names, "all") == 0;
    NameList named = {0};
    TRY(find_names(solver, STATES, all ? NULL : names, &named));
    for (int64_t state = 0; state < shoal_model_count(settings_of(solver)->model, SHOAL_STATE); state++)
        settings_edit(solver)->nonnegative[state] = all || named.has[state];
    return SHOAL_OK;
}

shoal_code shoal_solver_set_keep(shoal_solver *solver, const char *names)
{
    TRY(CHECK_CHANGE(solver));
    const KeepRule rule = !names ? KEEP_ALL : strcmp(names, "none") ? KEEP_NAMED : KEEP_NONE;
    NameList kept = {0};
    TRY(find_names(solver, STATES | OBSERVABLES, rule == KEEP_NAMED ? names : NULL, &kept));
    Settings *settings = settings_edit(solver);
    settings->keep_rule = rule;
    settings->kept_count = kept.count;
    memcpy(settings->kept, kept.indices, (size_t)kept.count * sizeof *settings->kept);
    return SHOAL_OK;
}

shoal_code shoal_solver_set_sensitivity(shoal_solver *solver, const char *names)
{
    TRY(CHECK_CHANGE(solver));
    NameList named = {0};
    TRY(find_names(solver, PARAMS | STATES, names, &named));
    TRY(check_range("the number of sensitivities", named.count, 0, SHOAL_MAX_SENSITIVITIES));
    Settings *settings = settings_edit(solver);
    settings->sensitivity_count = named.count;
    memcpy(settings->sensitivities, named.indices, sizeof settings->sensitivities);
    return SHOAL_OK;
}
