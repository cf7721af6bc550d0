/* Checks the rows of observations, and lays them out for the kernel. */
#include "base/util.h"
#include "settings/rows.h"
#include "settings/setters.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static int compare_observations(const void *first, const void *second)
{
    const Observation *a = first, *b = second;
    if (a->time != b->time)
        return (a->time > b->time) - (a->time < b->time);
    return a->order != b->order ? (a->order > b->order) - (a->order < b->order) : a->column - b->column;
}

static const RowKind OBSERVATIONS = {sizeof(Observation), 1, NULL, compare_observations};

shoal_code observations_reserve(Observations *observations, int64_t count)
{
    return list_reserve(&observations->list, &OBSERVATIONS, (void **)&observations->rows, count);
}

shoal_code observations_add(Observations *observations, int32_t group, Observation row)
{
    TRY(check_finite("time", row.time));
    if (!isnan(row.value))
        TRY(check_finite("value", row.value));
    TRY(check_positive("sigma", row.sigma));
    TRY(list_append(&observations->list, &OBSERVATIONS, (void **)&observations->rows, group));
    row.value = isnan(row.value) ? NAN : row.value; /* one pattern of bits, for digests */
    observations->rows[observations->list.count - 1] = row;
    return SHOAL_OK;
}

shoal_code observations_finish(Observations *observations)
{
    RowList *list = &observations->list;
    TRY(list_gather(list, &OBSERVATIONS, (void **)&observations->rows));
    observations->earliest = INFINITY;
    observations->latest = -INFINITY;
    for (const RowRange *range = list->ranges; range < list->ranges + list_groups(list); range++) {
        observations->width = max_i64(observations->width, range->end - range->first);
        for (int64_t i = range->first; i < range->end; i++) {
            Observation *row = &observations->rows[i];
            row->column = (int32_t)(i - range->first);
            observations->interleaved |= row->order != INT32_MAX;
            observations->earliest = row->time < observations->earliest ? row->time : observations->earliest;
            observations->latest = row->time > observations->latest ? row->time : observations->latest;
        }
    }
    list_sort(list, &OBSERVATIONS, observations->rows);
    return SHOAL_OK;
}

void observations_free(Observations *observations)
{
    if (!observations)
        return;
    list_free(&observations->list);
    free(observations->rows);
    free(observations);
}

void settings_take_observations(shoal_solver *solver, Observations *observations)
{
    observations_free(settings_of(solver)->observations);
    settings_edit(solver)->observations = observations;
}

static shoal_code add_given(const shoal_solver *solver, Observations *observations,
                            const shoal_observation *given)
{
    Observation row = {given->time, given->value, given->sigma == 0 ? 1 : given->sigma, 0, 0, INT32_MAX};
    TRY(find_component(solver, given->name, &row.component));
    TRY(check_range("precedes", given->precedes, 0, SHOAL_MAX_ROWS + 1));
    if (given->precedes > 0)
        row.order = order_before_action(given->precedes - 1);
    int32_t group = 0;
    TRY(list_group_of(&observations->list, given->id, &group));
    return observations_add(observations, group, row);
}

static shoal_code fill(const shoal_solver *solver, Observations *observations, const shoal_observation *given,
                       int64_t count)
{
    TRY(observations_reserve(observations, count));
    for (int64_t i = 0; i < count; i++) {
        const shoal_code code = add_given(solver, observations, &given[i]);
        if (code != SHOAL_OK)
            return FAIL(code, "the observation at index %" PRId64 ": %s", i, shoal_error_message());
    }
    return observations_finish(observations);
}

shoal_code shoal_solver_set_observations(shoal_solver *solver, const shoal_observation *observations,
                                         int64_t count)
{
    TRY(CHECK_CHANGE(solver));
    TRY(check_range("the number of observations", count, 0, SHOAL_MAX_ROWS));
    if (count > 0 && !observations)
        return FAIL(SHOAL_ERROR_USAGE, "the array of observations is NULL");
    Observations *made = count > 0 ? calloc(1, sizeof *made) : NULL;
    const shoal_code code = made ? fill(solver, made, observations, count) : count ? FAIL_MEMORY() : SHOAL_OK;
    if (code == SHOAL_OK)
        settings_take_observations(solver, made);
    else
        observations_free(made);
    return code;
}
