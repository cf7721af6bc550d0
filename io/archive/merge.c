/* Copies shards into the archive that one process would have written. It needs no model, and so no trust. */
#include "io/archive/merge.h"

#include "base/error.h"
#include "base/util.h"
#include "io/archive/disk.h"
#include "io/archive/shards.h"
#include "io/archive/split_points.h"

#include <stdlib.h>
#include <sys/stat.h>

enum { COPY_BYTES = 16 << 20 };

static bool is_in_root(const shoal_array *array) { return path_leaf(array->path) == array->path + 1; }

/* The builder makes its own bare scales, and its own links to the root's. */
static bool has_own_data(const shoal_archive *archive, const Entry *entry)
{
    const shoal_array *array = &entry->array;
    if (entry->bare || !array->axes[0][0])
        return false;
    if (!array_is_scale(array) || is_in_root(array) || starts_with(array->path, "/grid/"))
        return true;
    const Entry *original = archive_entry(archive, path_leaf(array->path) - 1);
    return !original || !array_is_scale(&original->array) || original->array.shape[0] != array->shape[0];
}

static bool is_copied(const shoal_archive *archive, const Entry *entry)
{
    return has_own_data(archive, entry) && !starts_with(entry->array.path, "/provenance/shard/");
}

static shoal_array merged_array(const Shards *shards, const Entry *entry)
{
    shoal_array array = entry->array;
    if (array_rows(&array) != ROWS_FIXED)
        array.shape[0] =
            range_points(shards->whole, array_rows(&array) == ROWS_POINTS ? shards->pattern->repeats : 1).end;
    return array;
}

static int64_t merged_bytes(const Shards *shards)
{
    int64_t bytes = 0;
    const Entry *entry = NULL;
    for (int64_t i = 0; (entry = archive_entry_at(shards->pattern, i)); i++) {
        const shoal_array array = merged_array(shards, entry);
        if (is_copied(shards->pattern, entry))
            bytes = plus_rows(bytes, array.shape[0], array_width(&array) * stored_bytes(entry->stored));
    }
    return bytes;
}

static shoal_code copy_rows(Builder *builder, const shoal_archive *archive, const Entry *entry, int64_t to)
{
    const int64_t rows = entry->array.shape[0],
                  row_bytes = array_width(&entry->array) * stored_bytes(entry->stored);
    if (rows * row_bytes == 0)
        return SHOAL_OK;
    const int64_t most = min_i64(max_i64(COPY_BYTES / row_bytes, 1), rows);
    void *block = malloc((size_t)(most * row_bytes));
    builder_keep(builder, block ? SHOAL_OK : FAIL_MEMORY());
    for (int64_t first = 0; first < rows && builder->code == SHOAL_OK; first += most) {
        const int64_t count = min_i64(most, rows - first);
        builder_keep(builder, archive_rows(archive, entry, entry->stored, first, count, block));
        builder_write(builder, entry->array.path, entry->stored, to + first, count, block);
    }
    free(block);
    return builder->code;
}

/* `array` is the entry's, with the rows that it is to have. Only what has no row for each trajectory or point
 * gets its values. */
static shoal_code add_dataset(Builder *builder, shoal_archive *pattern, const Entry *entry, shoal_array array)
{
    const bool fixed = array_rows(&array) == ROWS_FIXED;
    if (fixed ? array.shape[0] * array_width(&array) > pattern->file_bytes : entry->stored >= STORED_TEXT)
        return archive_damaged(pattern, array.path);
    if (entry->stored == STORED_TEXT) {
        const char *const *labels = NULL;
        TRY(archive_labels(pattern, array.path, &labels, &array.shape[0]));
        array.data = labels;
    }
    builder_add(builder, &array, entry->stored);
    return fixed && !array.data ? copy_rows(builder, pattern, entry, 0) : builder->code;
}

/* Scales must exist before what uses them. */
static int turn_of(const shoal_array *array) { return !array_is_scale(array) ? 2 : !is_in_root(array); }

static shoal_code add_datasets(Builder *builder, const Shards *shards)
{
    const Entry *entry = NULL;
    for (int turn = 0; turn < 3; turn++)
        for (int64_t i = 0; (entry = archive_entry_at(shards->pattern, i)); i++)
            if (turn_of(&entry->array) == turn && is_copied(shards->pattern, entry))
                TRY(add_dataset(builder, shards->pattern, entry, merged_array(shards, entry)));
    int64_t figures[TALLY_FIGURES];
    progress_figures(&shards->progress, range_count(shards->whole), figures);
    builder_write(builder, PATH_TALLY, STORED_INT64, 0, TALLY_FIGURES, figures);
    builder_write(builder, PATH_DEVICES, STORED_LINE, 0, 1, shards->devices.text);
    return builder->code;
}

static void add_attributes(Builder *builder, const Shards *shards)
{
    const Attribute changed[] = {
        {"shard", .stored = STORED_INT64, .value.integer = 0},
        {"shards", .stored = STORED_INT64, .value.integer = 1},
        {"first", .stored = STORED_INT64, .value.integer = 0},
        {"count", .stored = STORED_INT64, .value.integer = shards->whole.end},
        {"start_digest", .stored = STORED_INT64, .value.integer = (int64_t)shards->start_digest},
        {"device", .stored = STORED_TEXT, .value.text = shards->devices.text},
        {"machine_options", .stored = STORED_TEXT, .value.text = ""},
    };
    const Attribute *attribute = NULL;
    for (int64_t i = 0; (attribute = archive_attribute_at(shards->pattern, i)); i++) {
        for (size_t j = 0; j < COUNT_OF(changed); j++)
            if (strcmp(attribute->name, changed[j].name) == 0)
                attribute = &changed[j];
        builder_attribute(builder, attribute->name, attribute->stored, &attribute->value);
    }
}

static bool has_same_rows(const Entry *entry, const Entry *wanted)
{
    bool same = entry && entry->stored == wanted->stored && entry->array.rank == wanted->array.rank &&
                array_rows(&entry->array) == array_rows(&wanted->array);
    for (int axis = 1; same && axis < wanted->array.rank; axis++)
        same = entry->array.shape[axis] == wanted->array.shape[axis];
    return same;
}

static shoal_code copy_shard(Builder *builder, const shoal_archive *pattern, const shoal_archive *shard,
                             SplitPoints *split_points)
{
    const Entry *wanted = NULL;
    for (int64_t i = 0; (wanted = archive_entry_at(pattern, i)); i++) {
        const Rows rows = array_rows(&wanted->array);
        if (rows == ROWS_FIXED || !is_copied(pattern, wanted))
            continue;
        const Entry *entry = archive_entry(shard, wanted->array.path);
        if (!has_same_rows(entry, wanted))
            return archive_damaged(shard, wanted->array.path);
        TRY(copy_rows(builder, shard, entry,
                      shard->shard.first / (rows == ROWS_POINTS ? shard->repeats : 1)));
    }
    for (int64_t i = 0; (wanted = archive_entry_at(shard, i)); i++)
        if (array_rows(&wanted->array) != ROWS_FIXED && !archive_entry(pattern, wanted->array.path))
            return archive_damaged(pattern, wanted->array.path);
    return split_points_join(split_points, shard, builder);
}

static shoal_code copy_shards(Builder *builder, const Shards *shards)
{
    SplitPoints split_points;
    shoal_code code = split_points_init(&split_points, shards->pattern);
    for (int64_t i = 0; i < shards->count && code == SHOAL_OK; i++) {
        shoal_archive *shard = NULL;
        code = shards_open(shards, i, &shard);
        if (code == SHOAL_OK)
            code = copy_shard(builder, shards->pattern, shard, &split_points);
        shoal_archive_close(shard);
    }
    split_points_free(&split_points);
    return code;
}

static shoal_code build(const Output *output, const Shards *shards, bool compress)
{
    sigset_t signals;
    disk_hold_size_signal(&signals);
    Builder builder;
    builder_open(&builder, output, compress);
    add_attributes(&builder, shards);
    if (builder.code == SHOAL_OK && builder_keep(&builder, add_datasets(&builder, shards)))
        builder_keep(&builder, copy_shards(&builder, shards));
    const shoal_code code = builder_close(&builder);
    disk_release_size_signal(&signals);
    return code;
}

static shoal_code copy_all(Builder *builder, shoal_archive *archive)
{
    const Attribute *attribute = NULL;
    for (int64_t i = 0; (attribute = archive_attribute_at(archive, i)); i++)
        builder_attribute(builder, attribute->name, attribute->stored, &attribute->value);
    const Entry *entry = NULL;
    for (int turn = 0; turn < 3; turn++) {
        for (int64_t i = 0; (entry = archive_entry_at(archive, i)); i++) {
            if (turn_of(&entry->array) != turn || !has_own_data(archive, entry))
                continue;
            TRY(add_dataset(builder, archive, entry, entry->array));
            if (array_rows(&entry->array) != ROWS_FIXED)
                TRY(copy_rows(builder, archive, entry, 0));
        }
    }
    return SHOAL_OK;
}

shoal_code compress_partial(Output *output)
{
    shoal_archive *archive = NULL;
    TRY(output_redraft(output));
    TRY(shoal_archive_open(output->partial_path, &archive));
    sigset_t signals;
    disk_hold_size_signal(&signals);
    Builder builder;
    builder_open(&builder, output, true);
    builder_keep(&builder, copy_all(&builder, archive));
    const shoal_code code = builder_close(&builder);
    disk_release_size_signal(&signals);
    shoal_archive_close(archive);
    return code;
}

static shoal_code check_output(const Output *output, const Shards *shards)
{
    if (output->partial >= 0)
        return FAIL(SHOAL_ERROR_SYSTEM, "%s holds an unfinished run: remove it, or merge to another name",
                    output->partial_path);
    struct stat target, shard;
    if (shards->count == 1 || stat(output->path, &target) != 0)
        return SHOAL_OK;
    for (int64_t i = 0; i < shards->count; i++)
        if (stat(shards->list[i].path, &shard) == 0 && shard.st_dev == target.st_dev &&
            shard.st_ino == target.st_ino)
            return FAIL(SHOAL_ERROR_USAGE, "%s is one of the shards: merge to another name", output->path);
    return SHOAL_OK;
}

static shoal_code merge_into(Output *output, const Shards *shards, const char *path, unsigned flags)
{
    const bool overwrite = flags & SHOAL_MERGE_OVERWRITE, compress = flags & SHOAL_MERGE_COMPRESS;
    const shoal_code claimed = output_claim(output, path, overwrite ? SHOAL_OVERWRITE : SHOAL_CREATE, NULL);
    if (output->draft >= 0)
        TRY(check_output(output, shards));
    TRY(claimed);
    if (!compress) {
        TRY(disk_check_limit(merged_bytes(shards), path));
        TRY(disk_check_space(output->draft, merged_bytes(shards), path));
    }
    TRY(build(output, shards, compress));
    return output_publish(output, overwrite);
}

shoal_code shoal_archive_merge(const char *const *shards, int64_t count, const char *path, unsigned flags)
{
    if (flags & ~(SHOAL_MERGE_OVERWRITE | SHOAL_MERGE_COMPRESS))
        return FAIL(SHOAL_ERROR_USAGE, "%u is not a sum of SHOAL_MERGE flags", flags);
    Shards surveyed;
    Output output = {.draft = -1, .partial = -1};
    shoal_code code = shards_survey(&surveyed, shards, count);
    if (code == SHOAL_OK)
        code = merge_into(&output, &surveyed, path, flags);
    output_release(&output);
    shards_free(&surveyed);
    return code;
}
