/* Reads the wanted columns of an HDF5 table. */
#include "io/read/hdf5_packing.h"
#include "io/read/hdf5_table.h"

#include <math.h>
#include <string.h>

/* One column's dataset, and the type of its values. */
typedef struct Stored {
    Table *table;
    Column *column;
    Shown name;
    hid_t dataset, type;
    Packing packing;
} Stored;

static shoal_code read_as(const Stored *stored, hid_t type, void *values)
{
    hid_t record = H5I_INVALID_HID;
    if (stored->table->hdf5->compound) {
        record = H5Tcreate(H5T_COMPOUND, H5Tget_size(type));
        (void)H5Tinsert(record, stored->column->heading.text, 0, type);
    }
    const herr_t result =
        H5Dread(stored->dataset, record >= 0 ? record : type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values);
    hdf5_close(record);
    return result < 0 ? FAIL(SHOAL_ERROR_INPUT, "cannot read '%s': %s", stored->name.text, hdf5_reason())
                      : SHOAL_OK;
}

static shoal_code read_numbers(const Stored *stored)
{
    const H5T_class_t kind = H5Tget_class(stored->type);
    if (kind != H5T_INTEGER && kind != H5T_FLOAT)
        return FAIL(SHOAL_ERROR_INPUT, "'%s' does not hold one number in each row", stored->name.text);
    double *values = stored->column->values;
    TRY(read_as(stored, H5T_NATIVE_DOUBLE, values));
    for (int64_t row = 0; row < stored->table->rows; row++) {
        const double raw = values[row];
        values[row] = packing_apply(&stored->packing, raw);
        if (isnan(values[row]) && !isnan(raw))
            return FAIL(SHOAL_ERROR_INPUT, "index %" PRId64 " of '%s' is %s, which marks a missing value",
                        row, stored->name.text, number_format(raw).text);
        if (isnan(values[row]) || (isinf(values[row]) && stored->column->use != USE_NUMBERS))
            return FAIL(SHOAL_ERROR_INPUT, "index %" PRId64 " of '%s' is %s", row, stored->name.text,
                        isnan(values[row]) ? "not a number" : "infinite");
    }
    return SHOAL_OK;
}

static void append_item(Text *texts, const Stored *stored, bool variable, const char *item, size_t size)
{
    union {
        int64_t integer;
        double real;
        char *text;
    } value = {0};
    const H5T_class_t kind = H5Tget_class(stored->type);
    if (kind == H5T_STRING && !variable) {
        text_append(texts, item, strnlen(item, size));
        return;
    }
    memcpy(&value, item, sizeof value);
    if (kind == H5T_STRING) {
        text_printf(texts, "%s", value.text ? value.text : "");
        H5free_memory(value.text);
        return;
    }
    const double number =
        packing_apply(&stored->packing, kind == H5T_FLOAT ? value.real : (double)value.integer);
    if (kind == H5T_INTEGER && number == (double)value.integer)
        text_printf(texts, "%" PRId64, value.integer);
    else if (!isnan(number))
        text_printf(texts, "%s", number_format(number).text);
}

/* Missing values, and a column of another type, read as empty cells. */
static shoal_code read_texts(const Stored *stored)
{
    const H5T_class_t kind = H5Tget_class(stored->type);
    const bool readable = kind == H5T_INTEGER || kind == H5T_FLOAT || kind == H5T_STRING;
    const bool variable = kind == H5T_STRING && H5Tis_variable_str(stored->type) > 0;
    const hid_t type = kind == H5T_STRING  ? stored->type
                       : kind == H5T_FLOAT ? H5T_NATIVE_DOUBLE
                                           : H5T_NATIVE_INT64;
    const size_t size = H5Tget_size(type);
    Table *table = stored->table;
    char *items = arena_take(&table->arena, table->rows, size);
    if (!items)
        return FAIL_MEMORY();
    if (readable)
        TRY(read_as(stored, type, items));
    Text texts = {0};
    for (int64_t row = 0; row < table->rows; row++) {
        const size_t before = texts.length;
        if (readable)
            append_item(&texts, stored, variable, items + (size_t)row * size, size);
        stored->column->cells[row].length = (int)(texts.length - before);
    }
    char *packed = texts.failed ? NULL : arena_take(&table->arena, (int64_t)texts.length + 1, 1);
    if (packed)
        memcpy(packed, text_get(&texts), texts.length);
    text_free(&texts);
    if (!packed)
        return FAIL_MEMORY();
    for (Cell *cell = stored->column->cells; cell < stored->column->cells + table->rows;
         packed += cell++->length)
        *cell = (Cell){.text = packed, .length = cell->length};
    return SHOAL_OK;
}

/* A matrix of one row or one column counts as a list, since MATLAB has no other. -1 for any other shape. */
static int64_t list_length(hid_t dataset)
{
    const hid_t space = H5Dget_space(dataset);
    hsize_t shape[H5S_MAX_RANK];
    const int rank = H5Sget_simple_extent_dims(space, shape, NULL);
    hdf5_close(space);
    if (rank != 1 && !(rank == 2 && (shape[0] == 1 || shape[1] == 1)))
        return -1;
    const hsize_t length = rank == 1 ? shape[0] : shape[0] * shape[1];
    return length > INT64_MAX ? INT64_MAX : (int64_t)length;
}

/* Two coordinates of a grid may have one length, but their values do not pair up as rows. */
static shoal_code check_axes(const Stored *stored)
{
    Hdf5Table *hdf5 = stored->table->hdf5;
    char kind[32];
    attribute_text(stored->dataset, "CLASS", kind, sizeof kind);
    if (strcmp(kind, "DIMENSION_SCALE") != 0)
        return SHOAL_OK;
    if (hdf5->axis)
        return FAIL(SHOAL_ERROR_INPUT, "'%s' and '%s' are two axes of a grid, not columns of one table",
                    cell_show(hdf5->axis->heading).text, stored->name.text);
    hdf5->axis = stored->column;
    return SHOAL_OK;
}

static shoal_code read_attributes(Stored *stored)
{
    Text *remarks = &stored->table->remarks;
    char units[64];
    TRY(check_axes(stored));
    TRY(packing_read(stored->dataset, stored->type, stored->name.text, &stored->packing));
    if (packing_scales(&stored->packing))
        text_printf(remarks, "; '%s' is unpacked as %s x + %s", stored->name.text,
                    number_format(stored->packing.scale).text, number_format(stored->packing.offset).text);
    attribute_text(stored->dataset, "units", units, sizeof units);
    if (strstr(units, " since "))
        text_printf(remarks, "; '%s' counts %s", stored->name.text, cell_show(cell_of(units)).text);
    return SHOAL_OK;
}

static shoal_code read_stored(Stored *stored, const Column **first)
{
    Table *table = stored->table;
    const int64_t rows = list_length(stored->dataset);
    if (rows < 0)
        return FAIL(SHOAL_ERROR_INPUT, "'%s' is not a one-dimensional dataset", stored->name.text);
    if (rows > SHOAL_MAX_POINTS)
        return FAIL(SHOAL_ERROR_INPUT, "'%s' has more than the limit of %" PRId64 " rows", stored->name.text,
                    SHOAL_MAX_POINTS);
    if (rows > 0 && H5Dget_storage_size(stored->dataset) == 0)
        return FAIL(SHOAL_ERROR_INPUT, "'%s' was created but never written", stored->name.text);
    if (*first && rows != table->rows)
        return FAIL(SHOAL_ERROR_INPUT, "'%s' has %" PRId64 " rows, but '%s' has %" PRId64, stored->name.text,
                    rows, cell_show((*first)->heading).text, table->rows);
    if (!*first) {
        *first = stored->column;
        table->rows = rows;
        TRY(table_reserve(table, rows));
    }
    TRY(read_attributes(stored));
    return stored->column->use == USE_TEXT ? read_texts(stored) : read_numbers(stored);
}

static shoal_code read_column(Table *table, Column *column, const Column **first)
{
    const Hdf5Table *hdf5 = table->hdf5;
    const char *path = hdf5->compound
                           ? hdf5->place
                           : arena_printf(&table->arena, "%s/%s", hdf5->place, column->heading.text);
    if (!path)
        return FAIL_MEMORY();
    Stored stored = {table, column, cell_show(column->heading), hdf5_open_dataset(hdf5->file, path),
                     .type = H5I_INVALID_HID};
    const hid_t whole = H5Dget_type(stored.dataset);
    stored.type = hdf5->compound ? H5Tget_member_type(whole, (unsigned)(column - table->columns))
                                 : H5Dget_type(stored.dataset);
    const shoal_code code = read_stored(&stored, first);
    hdf5_close(stored.type);
    hdf5_close(whole);
    hdf5_close(stored.dataset);
    return code;
}

shoal_code hdf5_table_read(Table *table)
{
    shoal_code code = SHOAL_OK;
    const Column *first = NULL;
    hdf5_enter();
    for (int i = 0; i < table->column_count && !code; i++)
        if (table->columns[i].use != USE_NONE)
            code = read_column(table, &table->columns[i], &first);
    hdf5_leave();
    return code;
}
