/* Finds the table in an HDF5 file, and lists its columns. */
#include "io/read/hdf5_table.h"

#include <string.h>

/* Lists the columns that the object at `place` would have. */
typedef struct Listing {
    Table *table;
    const Vocabulary *vocabulary;
    Column *columns; /* NULL to only count them */
    int count, matches;
    bool failed;
} Listing;

static void list_name(Listing *listing, const char *name)
{
    const char *match = NULL;
    listing->matches += vocabulary_find(listing->vocabulary, cell_of(name), &match) > 0;
    if (listing->columns && listing->count < MAX_COLUMNS) {
        const char *copy = arena_printf(&listing->table->arena, "%s", name);
        listing->failed |= !copy;
        listing->columns[listing->count].heading = cell_of(copy ? copy : "");
    }
    listing->count++;
}

static herr_t list_link(hid_t group, const char *name, const H5L_info_t *link, void *listing)
{
    (void)link;
    const hid_t dataset = hdf5_open_dataset(group, name);
    const hid_t type = dataset >= 0 ? H5Dget_type(dataset) : H5I_INVALID_HID;
    if (type >= 0 && H5Tget_class(type) != H5T_COMPOUND)
        list_name(listing, name);
    hdf5_close(type);
    hdf5_close(dataset);
    return 0;
}

/* Says whether the object is a dataset. */
static bool list_columns(hid_t file, const char *place, Listing *listing)
{
    const hid_t dataset = hdf5_open_dataset(file, place);
    if (dataset < 0) {
        (void)H5Literate_by_name(file, place, H5_INDEX_NAME, H5_ITER_INC, NULL, list_link, listing,
                                 H5P_DEFAULT);
        return false;
    }
    const hid_t type = H5Dget_type(dataset);
    const int members = H5Tget_class(type) == H5T_COMPOUND ? H5Tget_nmembers(type) : 0;
    for (int i = 0; i < members; i++) {
        char *name = H5Tget_member_name(type, (unsigned)i);
        list_name(listing, name ? name : "");
        H5free_memory(name);
    }
    hdf5_close(type);
    hdf5_close(dataset);
    return true;
}

/* The first two places with a known column, and the first with any column. */
typedef struct Places {
    Listing blank;
    const char *known[2], *any;
} Places;

static herr_t offer_place(hid_t file, const char *name, const H5L_info_t *link, void *argument)
{
    Places *places = argument;
    Listing listing = places->blank;
    if (!link || link->type == H5L_TYPE_HARD)
        list_columns(file, link ? name : "/", &listing);
    if (listing.matches == 0 && (listing.count == 0 || places->any))
        return 0;
    const char *place = arena_printf(&listing.table->arena, "/%s", name);
    if (listing.matches > 0)
        places->known[places->known[0] != NULL] = place;
    else
        places->any = place;
    return !place ? -1 : places->known[1] != NULL;
}

static shoal_code find_place(Table *table, const Vocabulary *vocabulary)
{
    Places places = {.blank = {.table = table, .vocabulary = vocabulary}};
    if (offer_place(table->hdf5->file, "", NULL, &places) < 0 ||
        H5Lvisit(table->hdf5->file, H5_INDEX_NAME, H5_ITER_INC, offer_place, &places) < 0)
        return FAIL(SHOAL_ERROR_INPUT, "cannot list the file: %s", hdf5_reason());
    if (places.known[1])
        return FAIL(SHOAL_ERROR_INPUT, "both %s and %s could be the table; choose one, as in FILE:%s",
                    cell_show(cell_of(places.known[0])).text, cell_show(cell_of(places.known[1])).text,
                    cell_show(cell_of(places.known[1])).text);
    table->hdf5->place = places.known[0] ? places.known[0] : places.any ? places.any : "/";
    return SHOAL_OK;
}

static shoal_code open_image(Table *table)
{
    /* HDF5 takes two images of one name for the same file. */
    const char *name = arena_printf(&table->arena, "shoal table %p", (void *)table);
    const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    if (name && H5Pset_fapl_core(access, 1 << 16, false) >= 0 &&
        H5Pset_file_image(access, table->bytes.data, table->bytes.length) >= 0)
        table->hdf5->file = H5Fopen(name, H5F_ACC_RDONLY, access);
    hdf5_close(access);
    return table->hdf5->file < 0
               ? FAIL(SHOAL_ERROR_INPUT, "the HDF5 file is truncated or damaged: %s", hdf5_reason())
               : SHOAL_OK;
}

static shoal_code open_locked(Table *table, const char *path, const Vocabulary *vocabulary)
{
    Hdf5Table *hdf5 = table->hdf5;
    TRY(path ? hdf5_open(path, &hdf5->file) : open_image(table));
    if (!hdf5->place)
        TRY(find_place(table, vocabulary));
    table->columns = arena_take(&table->arena, MAX_COLUMNS, sizeof *table->columns);
    Listing listing = {.table = table, .vocabulary = vocabulary, .columns = table->columns};
    hdf5->compound = list_columns(hdf5->file, hdf5->place, &listing);
    if (!table->columns || listing.failed)
        return FAIL_MEMORY();
    const Shown place = cell_show(cell_of(hdf5->place));
    if (listing.count > MAX_COLUMNS)
        return FAIL(SHOAL_ERROR_INPUT, "%s has more than the limit of %d columns", place.text, MAX_COLUMNS);
    if (listing.count == 0)
        return FAIL(SHOAL_ERROR_INPUT, "%s is neither a group of datasets nor a compound dataset",
                    place.text);
    table->column_count = table->named_width = listing.count;
    if (strcmp(hdf5->place, "/") != 0)
        text_printf(&table->remarks, "; the table is %s", place.text);
    return SHOAL_OK;
}

shoal_code hdf5_table_open(Table *table, const char *path, const char *place, const Vocabulary *vocabulary)
{
    table->hdf5 = arena_take(&table->arena, 1, sizeof *table->hdf5);
    if (!table->hdf5)
        return FAIL_MEMORY();
    *table->hdf5 = (Hdf5Table){.file = H5I_INVALID_HID, .place = place};
    hdf5_enter();
    const shoal_code code = open_locked(table, path, vocabulary);
    hdf5_leave();
    return code;
}

bool table_has_order(const Table *table) { return !table->hdf5 || table->hdf5->compound; }

void hdf5_table_close(Table *table)
{
    hdf5_enter();
    hdf5_close(table->hdf5->file);
    hdf5_leave();
}
