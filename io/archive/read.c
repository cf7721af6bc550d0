/* Reads an archive's data. What a run has not committed reads as NaN or 0, whatever the file holds there. */
#include "base/error.h"
#include "base/util.h"
#include "io/archive/reader.h"
#include "io/archive/slab.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

shoal_code archive_rows(const shoal_archive *archive, const Entry *entry, Stored type, int64_t first,
                        int64_t count, void *data)
{
    hdf5_enter();
    const hid_t dataset = hdf5_open_dataset(archive->file, entry->array.path);
    shoal_code code = SHOAL_OK;
    if (dataset < 0 || !slab_read(dataset, type, first, count, data))
        code = FAIL(SHOAL_ERROR_INPUT, "cannot read %s of %s: %s", entry->array.path, archive->path,
                    hdf5_reason());
    hdf5_close(dataset);
    hdf5_leave();
    return code;
}

/* These datasets are never compressed, so one that claims more values than the file has bytes is false. */
shoal_code archive_load(const shoal_archive *archive, const char *path, Stored type, void **data,
                        int64_t *count)
{
    *data = NULL;
    const Entry *entry = archive_entry(archive, path);
    if (!entry || entry->stored != type)
        return archive_damaged(archive, path);
    *count = entry->array.shape[0] * array_width(&entry->array);
    if (*count > archive->file_bytes / min_i64(stored_bytes(type), 8))
        return archive_damaged(archive, path);
    void *values = calloc((size_t)*count + 1, (size_t)stored_bytes(type));
    if (!values)
        return FAIL_MEMORY();
    const shoal_code code = archive_rows(archive, entry, type, 0, entry->array.shape[0], values);
    if (code == SHOAL_OK)
        *data = values;
    else
        free(values);
    return code;
}

static shoal_code load_labels(shoal_archive *archive, Entry *entry)
{
    void *loaded = NULL;
    int64_t count = 0;
    TRY(archive_load(archive, entry->array.path, STORED_TEXT, &loaded, &count));
    char **texts = loaded;
    const char **labels = arena_take(&archive->arena, count + 1, sizeof *labels);
    int64_t bytes = 0;
    for (int64_t i = 0; i < count; i++)
        bytes += texts[i] ? (int64_t)strlen(texts[i]) + 1 : 1;
    char *letters = arena_take(&archive->arena, bytes + 1, 1);
    for (int64_t i = 0; i < count; i++) {
        if (labels && letters) {
            labels[i] = letters;
            letters = stpcpy(letters, texts[i] ? texts[i] : "") + 1;
        }
        (void)H5free_memory(texts[i]);
    }
    free(loaded);
    entry->labels = letters ? labels : NULL;
    return entry->labels ? SHOAL_OK : FAIL_MEMORY();
}

shoal_code archive_labels(shoal_archive *archive, const char *path, const char *const **labels,
                          int64_t *count)
{
    Entry *entry = archive_entry(archive, path);
    if (!entry || entry->array.rank != 1)
        return archive_damaged(archive, path);
    hdf5_enter();
    const shoal_code code = entry->labels ? SHOAL_OK : load_labels(archive, entry);
    hdf5_leave();
    *labels = entry->labels;
    *count = entry->array.shape[0];
    return code;
}

const char *shoal_archive_label(shoal_archive *archive, const char *path, int64_t index)
{
    const Entry *entry = archive_entry(archive, path);
    const char *const *labels = NULL;
    int64_t count = 0;
    if (!entry || entry->stored != STORED_TEXT || archive_labels(archive, path, &labels, &count) != SHOAL_OK)
        return NULL;
    return index >= 0 && index < count ? labels[index] : NULL;
}

/* `data` holds the global rows `held`. */
static void blank(const shoal_array *array, Range held, Range rows, void *data)
{
    const int64_t width = array_width(array), size = stored_bytes((Stored)array->type);
    const int64_t first = (max_i64(rows.first, held.first) - held.first) * width;
    const int64_t end = (min_i64(rows.end, held.end) - held.first) * width;
    if (array->type != SHOAL_DOUBLE && first < end)
        memset((char *)data + first * size, 0, (size_t)((end - first) * size));
    for (int64_t i = first; array->type == SHOAL_DOUBLE && i < end; i++)
        ((double *)data)[i] = NAN;
}

static void hide_unfinished(const shoal_archive *archive, const shoal_array *array, int64_t first,
                            int64_t count, void *data)
{
    const int64_t repeats = array_rows(array) == ROWS_POINTS ? archive->repeats : 1;
    const int64_t origin = archive->shard.first / repeats + first;
    const Range held = {origin, origin + count};
    if (array_is_scale(array) && array->type == SHOAL_INT64) {
        for (int64_t i = 0; i < count; i++)
            ((int64_t *)data)[i] = origin + i;
        return;
    }
    for (Range gap = progress_gap(&archive->progress, archive->shard); range_count(gap) > 0;
         gap = progress_gap(&archive->progress, (Range){gap.end, archive->shard.end}))
        blank(array, held, range_points(gap, repeats), data);
}

shoal_code shoal_archive_read(shoal_archive *archive, const char *path, int64_t first, int64_t count,
                              void *data)
{
    TRY(check_archive(archive));
    const shoal_array *array = shoal_archive_find(archive, path);
    if (!array)
        return FAIL(SHOAL_ERROR_USAGE, "%s has no array of numbers at %s", archive->path,
                    path ? path : "NULL");
    if (first < 0 || count < 0 || count > array->shape[0] - first)
        return FAIL(SHOAL_ERROR_USAGE, "%s of %s has %" PRId64 " rows, so not %" PRId64 " from row %" PRId64,
                    array->path, archive->path, array->shape[0], count, first);
    if (count * array_width(array) == 0)
        return SHOAL_OK;
    if (!data)
        return FAIL(SHOAL_ERROR_USAGE, "there is no memory to read %s into", array->path);
    if (strcmp(array->path, PATH_TALLY) == 0 && array->rank == 1 && array->type == SHOAL_INT64 &&
        array->shape[0] == TALLY_FIGURES) {
        int64_t figures[TALLY_FIGURES];
        progress_figures(&archive->progress, range_count(archive->shard), figures);
        memcpy(data, figures + first, (size_t)count * sizeof *figures);
        return SHOAL_OK;
    }
    TRY(archive_rows(archive, archive_entry(archive, path), (Stored)array->type, first, count, data));
    if (array_rows(array) != ROWS_FIXED && !archive_is_complete(archive) &&
        strcmp(array->path, PATH_START) != 0)
        hide_unfinished(archive, array, first, count, data);
    return SHOAL_OK;
}
