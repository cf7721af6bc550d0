/* Lists what an archive holds. */
#include "base/error.h"
#include "base/util.h"
#include "io/archive/reader.h"
#include "io/archive/slab.h"

#include <inttypes.h>

enum { MAX_ENTRIES = 1 << 14 }; /* several times what the limits on a run allow */

/* False for a type that archives do not use. */
static bool classify(hid_t type, Stored *stored)
{
    const size_t size = H5Tget_size(type);
    switch (H5Tget_class(type)) {
    case H5T_FLOAT:
        *stored = size == sizeof(float) ? STORED_FLOAT : STORED_DOUBLE;
        return true;
    case H5T_INTEGER:
        *stored = size == 1 ? STORED_UINT8 : size == sizeof(int32_t) ? STORED_INT32 : STORED_INT64;
        return true;
    case H5T_STRING:
        *stored = H5Tis_variable_str(type) > 0 ? STORED_TEXT : STORED_LINE;
        return true;
    default:
        return false;
    }
}

/* False unless the attribute has exactly `count` values, of at most 8 bytes each in memory. */
static bool read_attribute(hid_t attribute, int64_t count, Stored *stored, void *values)
{
    const hid_t space = H5Aget_space(attribute), file_type = H5Aget_type(attribute);
    bool read =
        H5Sget_simple_extent_npoints(space) == count && classify(file_type, stored) && *stored != STORED_LINE;
    if (read) {
        if (*stored != STORED_TEXT)
            *stored = *stored == STORED_DOUBLE || *stored == STORED_FLOAT ? STORED_DOUBLE : STORED_INT64;
        const hid_t type = slab_type_like(*stored, file_type);
        read = H5Aread(attribute, type, values) >= 0;
        hdf5_close(type);
    }
    hdf5_close(file_type);
    hdf5_close(space);
    return read;
}

static const char *adopt_text(shoal_archive *archive, const char *text)
{
    const char *copy = arena_printf(&archive->arena, "%s", text ? text : "");
    (void)H5free_memory((void *)text);
    return copy;
}

static herr_t note_attribute(hid_t root, const char *name, const H5A_info_t *about, void *context)
{
    (void)about;
    shoal_archive *archive = context;
    Attribute found = {0};
    const hid_t attribute = H5Aopen(root, name, H5P_DEFAULT);
    const bool read = attribute >= 0 && read_attribute(attribute, 1, &found.stored, &found.value);
    hdf5_close(attribute);
    if (!read)
        return 0;
    found.name = arena_printf(&archive->arena, "%s", name);
    if (found.stored == STORED_TEXT)
        found.text = found.value.text = adopt_text(archive, found.value.text);
    else if (found.stored == STORED_DOUBLE)
        found.text = arena_printf(&archive->arena, "%s", number_format(found.value.real).text);
    else
        found.text = arena_printf(&archive->arena, "%" PRId64, found.value.integer);
    text_append(&archive->attributes, &found, sizeof found);
    return found.name && found.text && !archive->attributes.failed ? 0 : -1;
}

shoal_code catalogue_attributes(shoal_archive *archive)
{
    if (H5Aiterate2(archive->file, H5_INDEX_NAME, H5_ITER_INC, NULL, note_attribute, archive) < 0)
        return archive_damaged(archive, "its attributes");
    return SHOAL_OK;
}

static bool read_axes(shoal_archive *archive, hid_t dataset, shoal_array *array)
{
    union {
        const char *texts[SHOAL_MAX_RANK];
        int64_t numbers[SHOAL_MAX_RANK];
    } labels = {0};
    Stored stored = STORED_INT64;
    const hid_t attribute = H5Aopen(dataset, "DIMENSION_LABELS", H5P_DEFAULT);
    const bool named =
        attribute >= 0 && read_attribute(attribute, array->rank, &stored, &labels) && stored == STORED_TEXT;
    hdf5_close(attribute);
    bool copied = true;
    for (int axis = 0; axis < array->rank; axis++) {
        array->axes[axis] = named ? adopt_text(archive, labels.texts[axis]) : "";
        copied = copied && array->axes[axis];
    }
    return copied;
}

/* False for a shape that archives do not use. */
static bool read_shape(hid_t dataset, shoal_array *array)
{
    hsize_t shape[H5S_MAX_RANK] = {0};
    const hid_t space = H5Dget_space(dataset);
    array->rank = H5Sget_simple_extent_dims(space, shape, NULL);
    hdf5_close(space);
    if (array->rank < 1 || array->rank > SHOAL_MAX_RANK)
        return false;
    int64_t bytes = LINE_BYTES;
    for (int axis = 0; axis < array->rank; axis++) {
        array->shape[axis] = shape[axis] < INT64_MAX ? (int64_t)shape[axis] : INT64_MAX;
        bytes = times_capped(bytes, max_i64(array->shape[axis], 1));
    }
    return bytes < INT64_MAX;
}

/* False for a dataset that is none of ours, such as one that a user has added. */
static bool describe(hid_t dataset, Entry *entry)
{
    const hid_t type = H5Dget_type(dataset);
    const bool known = classify(type, &entry->stored) && read_shape(dataset, &entry->array);
    hdf5_close(type);
    entry->array.type = entry->stored == STORED_UINT8                                    ? SHOAL_UINT8
                        : entry->stored == STORED_INT64 || entry->stored == STORED_INT32 ? SHOAL_INT64
                                                                                         : SHOAL_DOUBLE;
    const haddr_t offset = H5Dget_offset(dataset);
    entry->offset = offset < INT64_MAX ? (int64_t)offset : -1;
    return known;
}

static herr_t note_link(hid_t root, const char *name, const H5L_info_t *about, void *context)
{
    shoal_archive *archive = context;
    const hid_t dataset = about->type == H5L_TYPE_HARD ? hdf5_open_dataset(root, name) : H5I_INVALID_HID;
    Entry entry = {0};
    bool fine = true;
    if (dataset >= 0 && describe(dataset, &entry)) {
        entry.array.path = arena_printf(&archive->arena, "/%s", name);
        fine = entry.array.path && read_axes(archive, dataset, &entry.array);
        entry.bare = fine && starts_with(name, "provenance/") && array_is_scale(&entry.array) &&
                     entry.stored == STORED_INT64 && array_rows(&entry.array) == ROWS_FIXED;
        text_append(&archive->entries, &entry, sizeof entry);
    }
    hdf5_close(dataset);
    return fine && !archive->entries.failed && archive->entries.length < MAX_ENTRIES * sizeof entry ? 0 : -1;
}

shoal_code catalogue_entries(shoal_archive *archive)
{
    if (H5Lvisit(archive->file, H5_INDEX_NAME, H5_ITER_INC, note_link, archive) < 0)
        return archive_damaged(archive, "its list of datasets");
    return SHOAL_OK;
}

Entry *archive_entry_at(const shoal_archive *archive, int64_t index)
{
    const bool inside = archive && index >= 0 && (size_t)index < archive->entries.length / sizeof(Entry);
    return inside ? (Entry *)(void *)archive->entries.data + index : NULL;
}

Entry *archive_entry(const shoal_archive *archive, const char *path)
{
    Entry *entry = NULL;
    for (int64_t i = 0; path && (entry = archive_entry_at(archive, i)); i++)
        if (strcmp(entry->array.path + (path[0] != '/'), path) == 0)
            break;
    return entry;
}

const Attribute *archive_attribute_at(const shoal_archive *archive, int64_t index)
{
    const bool inside = (size_t)index < archive->attributes.length / sizeof(Attribute);
    return inside ? (const Attribute *)(void *)archive->attributes.data + index : NULL;
}

static const Attribute *find_attribute(const shoal_archive *archive, const char *name)
{
    const Attribute *attribute = NULL;
    for (int64_t i = 0; name && (attribute = archive_attribute_at(archive, i)); i++)
        if (strcmp(attribute->name, name) == 0)
            break;
    return attribute;
}

const char *archive_text(const shoal_archive *archive, const char *name)
{
    const Attribute *attribute = find_attribute(archive, name);
    return attribute && attribute->stored == STORED_TEXT ? attribute->text : "";
}

int64_t archive_integer(const shoal_archive *archive, const char *name, int64_t otherwise)
{
    const Attribute *attribute = find_attribute(archive, name);
    return attribute && attribute->stored == STORED_INT64 ? attribute->value.integer : otherwise;
}

const char *shoal_archive_attribute(shoal_archive *archive, const char *name)
{
    if (!archive)
        return NULL;
    if (name && strcmp(name, "complete") == 0)
        return archive_is_complete(archive) ? "yes" : "no";
    const Attribute *attribute = find_attribute(archive, name);
    return attribute ? attribute->text : NULL;
}

static bool is_numeric(const Entry *entry) { return entry->stored < STORED_TEXT && !entry->bare; }

const shoal_array *shoal_archive_get(const shoal_archive *archive, int64_t index)
{
    const Entry *entry = NULL;
    for (int64_t i = 0; (entry = archive_entry_at(archive, i)); i++)
        if (is_numeric(entry) && index-- == 0)
            return &entry->array;
    return NULL;
}

const shoal_array *shoal_archive_find(const shoal_archive *archive, const char *path)
{
    const Entry *entry = archive_entry(archive, path);
    return entry && is_numeric(entry) ? &entry->array : NULL;
}
