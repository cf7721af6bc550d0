/* What schedules and observations share: ids, and rows that are gathered by id and sorted. */
#include "settings/rows.h"

#include "base/pages.h"
#include "base/util.h"
#include "settings/setters.h"

#include <stdlib.h>
#include <string.h>

static shoal_code move_to_room(void **array, int64_t used, int64_t count, size_t size)
{
    void *room = NULL;
    TRY(pages_allocate((size_t)count * size, &room));
    if (used > 0)
        memcpy(room, *array, (size_t)used * size);
    free(*array);
    *array = room;
    return SHOAL_OK;
}

shoal_code list_reserve(RowList *list, const RowKind *kind, void **rows, int64_t count)
{
    count = min_i64(count, SHOAL_MAX_ROWS);
    if (count <= list->capacity)
        return SHOAL_OK;
    TRY(move_to_room(rows, list->count, count, kind->size));
    TRY(move_to_room((void **)&list->groups, list->count, count, sizeof *list->groups));
    list->capacity = count;
    return SHOAL_OK;
}

shoal_code list_append(RowList *list, const RowKind *kind, void **rows, int32_t group)
{
    if (list->count == list->capacity) {
        TRY(check_range("the number of rows", list->count + 1, 1, SHOAL_MAX_ROWS));
        TRY(list_reserve(list, kind, rows, 2 * list->capacity + 16));
    }
    list->groups[list->count++] = group;
    return SHOAL_OK;
}

static int64_t range_of(const RowList *list, const RowKind *kind, const char *rows, int64_t row)
{
    return (int64_t)list->groups[row] * kind->lists +
           (kind->list_of ? kind->list_of(rows + (size_t)row * kind->size) : 0);
}

/* Ranges need not be in order, so rows that already stand together stay where they are. */
static bool find_ranges(RowList *list, const RowKind *kind, const char *rows)
{
    bool together = true;
    for (int64_t row = 0; row < list->count; row++) {
        RowRange *range = &list->ranges[range_of(list, kind, rows, row)];
        if (range->end == 0)
            *range = (RowRange){row, row};
        together &= range->end++ == row;
    }
    return together;
}

static shoal_code move_together(RowList *list, const RowKind *kind, void **rows)
{
    char *moved = NULL;
    TRY(pages_allocate((size_t)list->count * kind->size, (void **)&moved));
    for (int64_t i = 0, first = 0; i < list_groups(list) * kind->lists; i++) {
        const int64_t count = list->ranges[i].end - list->ranges[i].first;
        list->ranges[i] = (RowRange){first, first};
        first += count;
    }
    for (int64_t row = 0; row < list->count; row++)
        memcpy(moved + (size_t)list->ranges[range_of(list, kind, *rows, row)].end++ * kind->size,
               (const char *)*rows + (size_t)row * kind->size, kind->size);
    free(*rows);
    *rows = moved;
    return SHOAL_OK;
}

shoal_code list_gather(RowList *list, const RowKind *kind, void **rows)
{
    list->ranges = calloc((size_t)(list_groups(list) * kind->lists), sizeof *list->ranges);
    if (!list->ranges)
        return FAIL_MEMORY();
    if (!find_ranges(list, kind, *rows))
        TRY(move_together(list, kind, rows));
    free(list->groups);
    list->groups = NULL;
    return SHOAL_OK;
}

void list_sort(const RowList *list, const RowKind *kind, void *rows)
{
    for (int64_t i = 0; i < list_groups(list) * kind->lists; i++) {
        const size_t count = (size_t)(list->ranges[i].end - list->ranges[i].first);
        if (count < 2)
            continue;
        char *first = (char *)rows + (size_t)list->ranges[i].first * kind->size;
        size_t sorted = 1;
        while (sorted < count &&
               kind->compare(first + (sorted - 1) * kind->size, first + sorted * kind->size) < 0)
            sorted++;
        if (sorted < count)
            qsort(first, count, kind->size, kind->compare);
    }
}

void list_free(RowList *list)
{
    ids_free(&list->ids);
    free(list->groups);
    free(list->ranges);
}

shoal_code list_group_of(RowList *list, const char *id, int32_t *group)
{
    *group = 0;
    if (list->count > 0 && !id != !list->ids.count)
        return FAIL(SHOAL_ERROR_USAGE, "either every row has an id, or none has");
    if (id && !*id)
        return FAIL(SHOAL_ERROR_USAGE, "the id is empty");
    return id ? ids_add_text(&list->ids, id, group) : SHOAL_OK;
}

void settings_take_ids(shoal_solver *solver, Text *ids, int64_t count)
{
    Settings *settings = settings_edit(solver);
    text_free(&settings->ids);
    settings->ids = *ids;
    settings->id_count = count;
    *ids = (Text){0};
}

shoal_code shoal_solver_set_ids(shoal_solver *solver, const char *const *ids, int64_t rows)
{
    TRY(CHECK_CHANGE(solver));
    TRY(check_range("the number of ids", rows, 0, SHOAL_MAX_POINTS));
    for (int64_t i = 0; i < rows; i++)
        if (!ids || !ids[i])
            return FAIL(SHOAL_ERROR_USAGE, "the array of ids, or one of them, is NULL");
    Text texts = {0};
    for (int64_t i = 0, whole = 0; i < rows; i++) {
        if (id_is_whole(ids[i], &whole))
            id_append_whole(&texts, whole);
        else
            text_append(&texts, ids[i], strlen(ids[i]));
        text_append(&texts, "", 1);
    }
    const shoal_code code = texts.failed ? FAIL_MEMORY() : SHOAL_OK;
    if (code == SHOAL_OK)
        settings_take_ids(solver, &texts, rows);
    text_free(&texts);
    return code;
}
