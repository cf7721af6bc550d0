#include "io/archive/builder.h"

#include "base/error.h"
#include "base/util.h"
#include "io/archive/disk.h"
#include "io/archive/slab.h"

#include <hdf5_hl.h>
#include <stdio.h>

/* How netCDF marks a scale that has a length and no values. */
#define BARE_SCALE "This is a netCDF dimension but not a netCDF variable."

enum { CHUNK_BYTES = 256 << 10, LEAST_COMPRESSED_BYTES = 4096, DEFLATE_LEVEL = 4, INDEX_BLOCK = 4096 };

bool builder_keep(Builder *builder, shoal_code code)
{
    if (builder->code == SHOAL_OK && code != SHOAL_OK) {
        builder->code = code;
        (void)snprintf(builder->message, sizeof builder->message, "%s", shoal_error_message());
    }
    return builder->code == SHOAL_OK;
}

/* Takes whether an HDF5 call succeeded, and returns whether all is well. */
static bool check(Builder *builder, bool succeeded)
{
    if (succeeded)
        return builder->code == SHOAL_OK;
    hdf5_note_failed_write();
    if (hdf5_errno() != 0)
        return builder_keep(builder, disk_check(hdf5_errno(), builder->name));
    return builder_keep(builder,
                        FAIL(SHOAL_ERROR_SYSTEM, "cannot write %s: %s", builder->name, hdf5_reason()));
}

void builder_open(Builder *builder, const Output *output, bool compress)
{
    *builder = (Builder){.name = output->path, .compress = compress};
    hdf5_enter();
    const hid_t access = hdf5_access_without_lock();
    builder->file = H5Fcreate(output->draft_path, H5F_ACC_TRUNC, H5P_DEFAULT, access);
    hdf5_close(access);
    check(builder, builder->file >= 0);
    hdf5_leave();
}

shoal_code builder_close(Builder *builder)
{
    hdf5_enter();
    if (builder->file >= 0)
        check(builder, H5Fclose(builder->file) >= 0);
    hdf5_leave();
    builder->file = H5I_INVALID_HID;
    arena_free(&builder->arena);
    return builder->code == SHOAL_OK ? SHOAL_OK : FAIL(builder->code, "%s", builder->message);
}

static const char *kept_text(Builder *builder, const char *text)
{
    builder_keep(builder, text ? SHOAL_OK : FAIL_MEMORY());
    return text ? text : "/";
}

const char *builder_path(Builder *builder, const char *format, const char *name)
{
    return kept_text(builder, arena_printf(&builder->arena, format, name));
}

/* A negative `count` makes a scalar. */
static void write_attribute(Builder *builder, hid_t object, const char *name, Stored stored, int64_t count,
                            const void *values)
{
    const hsize_t length = (hsize_t)count;
    const hid_t space = count < 0 ? H5Screate(H5S_SCALAR) : H5Screate_simple(1, &length, NULL);
    const hid_t type = slab_type(stored);
    const hid_t attribute = H5Acreate2(object, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    check(builder, attribute >= 0 && H5Awrite(attribute, type, values) >= 0);
    hdf5_close(attribute);
    hdf5_close(type);
    hdf5_close(space);
}

void builder_attribute(Builder *builder, const char *name, Stored type, const void *value)
{
    hdf5_enter();
    if (builder->code == SHOAL_OK)
        write_attribute(builder, builder->file, name, type, -1, value);
    hdf5_leave();
}

void builder_text(Builder *builder, const char *name, const char *text)
{
    builder_attribute(builder, name, STORED_TEXT, &text);
}

void builder_integer(Builder *builder, const char *name, int64_t value)
{
    builder_attribute(builder, name, STORED_INT64, &value);
}

void builder_write(Builder *builder, const char *path, Stored type, int64_t first, int64_t count,
                   const void *data)
{
    if (builder->code != SHOAL_OK)
        return;
    hdf5_enter();
    const hid_t dataset = H5Dopen2(builder->file, path, H5P_DEFAULT);
    check(builder, dataset >= 0 && slab_write(dataset, type, first, count, data));
    if (dataset >= 0)
        check(builder, H5Dclose(dataset) >= 0);
    hdf5_leave();
}

/* Chunks take whole rows, as far as they fit. */
static void ask_for_compression(hid_t creation, const shoal_array *array, Stored stored)
{
    hsize_t chunk[SHOAL_MAX_RANK];
    int64_t room = CHUNK_BYTES / stored_bytes(stored);
    for (int axis = array->rank - 1; axis >= 0; axis--) {
        chunk[axis] = (hsize_t)min_i64(array->shape[axis], room);
        room /= (int64_t)chunk[axis];
    }
    (void)H5Pset_chunk(creation, array->rank, chunk);
    (void)H5Pset_shuffle(creation);
    (void)H5Pset_deflate(creation, DEFLATE_LEVEL);
}

static hid_t creation_for(const Builder *builder, const shoal_array *array, Stored stored)
{
    const hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
    (void)H5Pset_obj_track_times(creation, false);
    if (stored == STORED_TEXT)
        return creation;
    const bool results = array_rows(array) != ROWS_FIXED;
    if (builder->compress && results &&
        array->shape[0] * array_width(array) * stored_bytes(stored) >= LEAST_COMPRESSED_BYTES) {
        ask_for_compression(creation, array, stored);
    } else {
        (void)H5Pset_alloc_time(creation, H5D_ALLOC_TIME_EARLY);
        (void)H5Pset_fill_time(creation, H5D_FILL_TIME_NEVER);
    }
    return creation;
}

static hid_t links_that_make_groups(void)
{
    const hid_t links = H5Pcreate(H5P_LINK_CREATE);
    (void)H5Pset_create_intermediate_group(links, 1);
    return links;
}

/* Closes `creation`. */
static hid_t create_dataset(Builder *builder, const shoal_array *array, Stored stored, hid_t creation)
{
    hsize_t shape[SHOAL_MAX_RANK];
    for (int axis = 0; axis < array->rank; axis++)
        shape[axis] = (hsize_t)array->shape[axis];
    const hid_t space = H5Screate_simple(array->rank, shape, NULL), type = slab_type(stored);
    const hid_t links = links_that_make_groups();
    const hid_t dataset = H5Dcreate2(builder->file, array->path, type, space, links, creation, H5P_DEFAULT);
    if (check(builder, dataset >= 0))
        write_attribute(builder, dataset, "DIMENSION_LABELS", STORED_TEXT, array->rank, array->axes);
    hdf5_close(links);
    hdf5_close(type);
    hdf5_close(space);
    hdf5_close(creation);
    return dataset;
}

/* Negative if there is no scale of that length. */
static hid_t open_scale(const Builder *builder, const char *path, int64_t length)
{
    const hid_t scale = H5Dopen2(builder->file, path, H5P_DEFAULT);
    if (scale < 0)
        return H5I_INVALID_HID;
    const hid_t space = H5Dget_space(scale);
    const bool fits = H5DSis_scale(scale) > 0 && H5Sget_simple_extent_npoints(space) == length;
    hdf5_close(space);
    if (!fits)
        hdf5_close(scale);
    return fits ? scale : H5I_INVALID_HID;
}

/* The axes of /provenance need no values, and some are long. */
static hid_t create_counting_scale(Builder *builder, const char *path, int64_t length)
{
    const shoal_array array = {.path = path, .rank = 1, .shape = {length}, .axes = {path_leaf(path)}};
    const bool bare = starts_with(path, "/provenance/");
    const hid_t creation = creation_for(builder, &array, bare ? STORED_TEXT : STORED_INT64);
    const hid_t scale = create_dataset(builder, &array, STORED_INT64, creation);
    char bare_name[sizeof BARE_SCALE + 24];
    (void)snprintf(bare_name, sizeof bare_name, BARE_SCALE "%10lld", (long long)length);
    check(builder, scale >= 0 && H5DSset_scale(scale, bare ? bare_name : array.axes[0]) >= 0);
    int64_t indices[INDEX_BLOCK];
    for (int64_t first = 0; !bare && first < length && builder->code == SHOAL_OK; first += INDEX_BLOCK) {
        for (int64_t i = 0; i < INDEX_BLOCK; i++)
            indices[i] = first + i;
        check(builder, slab_write(scale, STORED_INT64, first, min_i64(INDEX_BLOCK, length - first), indices));
    }
    return scale;
}

static hid_t scale_for(Builder *builder, const shoal_array *array, int axis)
{
    const int group = (int)(path_leaf(array->path) - array->path);
    const char *path =
        kept_text(builder, arena_printf(&builder->arena, "%.*s%s", group, array->path, array->axes[axis]));
    hid_t scale = open_scale(builder, path, array->shape[axis]);
    if (scale >= 0)
        return scale;
    scale = open_scale(builder, array->axes[axis], array->shape[axis]);
    if (scale < 0)
        return create_counting_scale(builder, path, array->shape[axis]);
    check(builder, H5Olink(scale, builder->file, path, H5P_DEFAULT, H5P_DEFAULT) >= 0);
    return scale;
}

static void attach_scales(Builder *builder, hid_t dataset, const shoal_array *array)
{
    if (array_is_scale(array)) {
        check(builder, H5DSset_scale(dataset, array->axes[0]) >= 0);
        return;
    }
    for (int axis = 0; axis < array->rank && builder->code == SHOAL_OK; axis++) {
        const hid_t scale = scale_for(builder, array, axis);
        check(builder, scale >= 0 && H5DSattach_scale(dataset, scale, (unsigned)axis) >= 0);
        hdf5_close(scale);
    }
}

/* As the CF conventions spell them. */
static void add_status_flags(Builder *builder, hid_t dataset)
{
    uint8_t values[SHOAL_STATUSES];
    const char *meanings = "";
    for (int status = 0; status < SHOAL_STATUSES; status++) {
        values[status] = (uint8_t)status;
        meanings = kept_text(builder, arena_printf(&builder->arena, "%s%s%s", meanings, status ? " " : "",
                                                   TALLY_NAMES[status]));
    }
    write_attribute(builder, dataset, "flag_values", STORED_UINT8, SHOAL_STATUSES, values);
    write_attribute(builder, dataset, "flag_meanings", STORED_TEXT, -1, &meanings);
}

void builder_add(Builder *builder, const shoal_array *array, Stored stored)
{
    if (builder->code != SHOAL_OK)
        return;
    hdf5_enter();
    const hid_t dataset = create_dataset(builder, array, stored, creation_for(builder, array, stored));
    if (builder->code == SHOAL_OK)
        attach_scales(builder, dataset, array);
    if (builder->code == SHOAL_OK && strcmp(array->path, "/status") == 0)
        add_status_flags(builder, dataset);
    if (builder->code == SHOAL_OK && array->data)
        check(builder, slab_write(dataset, stored, 0, array->shape[0], array->data));
    if (dataset >= 0)
        check(builder, H5Dclose(dataset) >= 0);
    hdf5_leave();
}

void builder_add_list(Builder *builder, const char *path, const char *axis, Stored stored, int64_t count,
                      const void *data)
{
    const shoal_array array = {
        .path = path, .rank = 1, .shape = {count}, .axes = {axis ? axis : path_leaf(path)}, .data = data};
    builder_add(builder, &array, stored);
}
