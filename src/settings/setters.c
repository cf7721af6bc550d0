#include "settings/setters.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

shoal_code check_solver(const shoal_solver *solver)
{
    if (!solver)
        return FAIL(SHOAL_ERROR_USAGE, "the solver is NULL");
    if (settings_of(solver)->running)
        return FAIL(
            SHOAL_ERROR_USAGE,
            "the solver is running, so its callbacks cannot change, run or free it; use another solver");
    return SHOAL_OK;
}

shoal_code check_change(const shoal_solver *solver, const char *action)
{
    TRY(check_solver(solver));
    if (settings_of(solver)->under_way)
        return FAIL(
            SHOAL_ERROR_USAGE,
            "%s is refused between windows, where only states and the values of parameters can change; "
            "the run can go on as it was, or " START_AGAIN,
            action);
    return SHOAL_OK;
}

shoal_code doubles_reserve(Doubles *list, int64_t count)
{
    if (count <= list->capacity)
        return SHOAL_OK;
    double *values = realloc(list->values, (size_t)count * sizeof *values);
    if (!values)
        return FAIL_MEMORY();
    list->values = values;
    list->capacity = count;
    return SHOAL_OK;
}

void doubles_fill(Doubles *list, const double *values, int64_t count)
{
    if (count > 0)
        memmove(list->values, values, (size_t)count * sizeof *values);
    list->count = count;
}

void doubles_free(Doubles *list)
{
    free(list->values);
    *list = (Doubles){0};
}

static shoal_code check(bool holds, const char *what, const char *demand, double value)
{
    if (!holds)
        return FAIL(SHOAL_ERROR_USAGE, "%s must be %s, not %s", what, isfinite(value) ? demand : "finite",
                    number_format(value).text);
    return SHOAL_OK;
}

shoal_code check_finite(const char *what, double value)
{
    return check(isfinite(value), what, "finite", value);
}

shoal_code check_positive(const char *what, double value)
{
    return check(isfinite(value) && value > 0, what, "positive", value);
}

shoal_code check_not_negative(const char *what, double value)
{
    return check(isfinite(value) && value >= 0, what, "zero or positive", value);
}

shoal_code check_step(const char *what, double length)
{
    if (length < 0)
        return FAIL(SHOAL_ERROR_USAGE, "%s must be positive, in backward time too, not %s", what,
                    number_format(length).text);
    return check_finite(what, length);
}

shoal_code check_range(const char *what, int64_t value, int64_t least, int64_t most)
{
    if (value < least)
        return FAIL(SHOAL_ERROR_USAGE, "%s must be at least %" PRId64 ", not %" PRId64, what, least, value);
    if (value > most)
        return FAIL(SHOAL_ERROR_USAGE, "%s must be at most %" PRId64 " (the limit), not %" PRId64, what, most,
                    value);
    return SHOAL_OK;
}

shoal_code check_list(const char *what, const double *values, int64_t count, bool allow_infinity)
{
    if (count > 0 && !values)
        return FAIL(SHOAL_ERROR_USAGE, "%s: the array is NULL", what);
    for (int64_t i = 0; i < count; i++)
        if (!isfinite(values[i]) && (!allow_infinity || isnan(values[i])))
            return FAIL(SHOAL_ERROR_USAGE, "%s: the value at index %" PRId64 " is %s", what, i,
                        isnan(values[i]) ? "not a number" : "not finite");
    return SHOAL_OK;
}

shoal_code find_name(const shoal_solver *solver, unsigned groups, const char *name, Span *span)
{
    if (!name || !*name)
        return FAIL(SHOAL_ERROR_USAGE, "a name is missing");
    return model_find(settings_of(solver)->model, groups, name, span);
}

shoal_code find_element(const shoal_solver *solver, unsigned groups, const char *name, Span *span)
{
    TRY(find_name(solver, groups, name, span));
    if (span->count > 1)
        return FAIL(SHOAL_ERROR_USAGE, "'%s' is an array; name one element, such as '%s'", name,
                    shoal_model_label(settings_of(solver)->model, span->group, span->first));
    return SHOAL_OK;
}

shoal_code find_components(const shoal_solver *solver, const char *name, Span *span)
{
    TRY(find_name(solver, STATES | OBSERVABLES, name, span));
    if (span->group == SHOAL_OBSERVABLE)
        span->first += shoal_model_count(settings_of(solver)->model, SHOAL_STATE);
    return SHOAL_OK;
}

/* Counts the members of group `first`, and then those of `second`. */
static shoal_code find_in_pair(const shoal_solver *solver, shoal_group first, shoal_group second,
                               const char *name, int32_t *index)
{
    Span span = {0};
    TRY(find_element(solver, 1U << first | 1U << second, name, &span));
    *index = (int32_t)(span.first +
                       (span.group == first ? 0 : shoal_model_count(settings_of(solver)->model, first)));
    return SHOAL_OK;
}

shoal_code find_component(const shoal_solver *solver, const char *name, int32_t *component)
{
    return find_in_pair(solver, SHOAL_STATE, SHOAL_OBSERVABLE, name, component);
}

shoal_code find_slot(const shoal_solver *solver, const char *name, int32_t *slot)
{
    return find_in_pair(solver, SHOAL_PARAM, SHOAL_STATE, name, slot);
}

static shoal_code add_name(const shoal_solver *solver, unsigned groups, const char *text, size_t length,
                           NameList *list)
{
    char name[256] = "";
    length = trim_spaces(&text, length);
    if (length >= sizeof name)
        return FAIL(SHOAL_ERROR_USAGE, "the name '%.20s...' is too long", text);
    memcpy(name, text, length);
    Span span = {0};
    TRY(find_name(solver, groups, name, &span));
    const shoal_group leading = groups & PARAMS ? SHOAL_PARAM : SHOAL_STATE;
    if (span.group != leading)
        span.first += shoal_model_count(settings_of(solver)->model, leading);
    for (int64_t index = span.first; index < span.first + span.count; index++) {
        if (!list->has[index])
            list->indices[list->count++] = index;
        list->has[index] = true;
    }
    return SHOAL_OK;
}

shoal_code find_names(const shoal_solver *solver, unsigned groups, const char *names, NameList *list)
{
    for (const char *rest = names; rest;) {
        const size_t length = strcspn(rest, ",");
        TRY(add_name(solver, groups, rest, length, list));
        rest = rest[length] ? rest + length + 1 : NULL;
    }
    return SHOAL_OK;
}
