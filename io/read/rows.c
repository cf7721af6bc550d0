/* Reads the wanted columns of a text table. */
#include "io/read/table.h"

#include <math.h>
#include <string.h>

static bool has_digits_around(Cell cell, const char *marks)
{
    for (int i = 0; i < cell.length; i++)
        if (!cell.text[i] || (!strchr("+-0123456789", cell.text[i]) && !strchr(marks, cell.text[i])))
            return false;
    return cell.length > 4 && strcspn(cell.text, marks) < (size_t)cell.length;
}

static shoal_code refuse_cell(const Table *table, int column, const Reading *reading)
{
    const Cell cell = row_cell(&table->row, column), heading = table->columns[column].heading;
    const Shown name = cell_show(heading.length ? heading : cell_of("this column"));
    const char *hint = has_digits_around(cell, ".,' ") ? "; write it without separators of thousands"
                       : table->rows == 0 && !row_has_numbers(&table->row)
                           ? "; if this line is no row of values, begin it with #"
                           : "";
    if (cell.length == 0)
        error_set("%s needs a number, but the cell is empty", name.text);
    else if (isinf(reading->value))
        error_set("'%s' is too large for %s", cell_show(cell).text, name.text);
    else
        error_set("%s needs a number, not '%s'%s", name.text, cell_show(cell).text, hint);
    return table_blame(table, column);
}

shoal_code table_number(Table *table, int column, double *value)
{
    const Cell cell = row_cell(&table->row, column);
    Reading reading;
    if (!cell_number(cell, &reading) || (isinf(reading.value) && table->columns[column].use != USE_NUMBERS))
        return refuse_cell(table, column, &reading);
    *value = reading.value;
    if (!reading.mark || table->hdf5)
        return SHOAL_OK;
    Mark *mark = reading.mark == '.' ? &table->point : &table->comma;
    const Mark *other = reading.mark == '.' ? &table->comma : &table->point;
    if (other->line)
        return FAIL_AT(&table->row, column,
                       "'%s' and '%s' on line %" PRId64
                       " mix points and commas; use one decimal mark, and none for thousands",
                       cell_show(cell).text, cell_show(other->cell).text, other->line);
    if (!mark->line)
        *mark = (Mark){table->row.line, column, cell, false};
    mark->decimal |= !reading.grouped;
    return SHOAL_OK;
}

/* The first row decides between numbers and dates. */
static shoal_code read_time(Table *table, int column, double *value)
{
    enum { DAY = 24 * 60 * 60 };
    const Cell cell = row_cell(&table->row, column);
    const Date *first = &table->first_date;
    if (table->rows == 0 && (table->dated = cell_date(cell, &table->first_date)))
        text_printf(&table->remarks, "; dates count days from %s", cell_show(cell).text);
    if (!table->dated)
        return table_number(table, column, value);
    Date date;
    if (!cell_date(cell, &date))
        return FAIL_AT(&table->row, column, "'%s' is not a date as the first row has, such as 2020-02-29",
                       cell_show(cell).text);
    if (date.zoned != first->zoned)
        return FAIL_AT(&table->row, column, "'%s' has %s time zone, unlike the first row",
                       cell_show(cell).text, date.zoned ? "a" : "no");
    *value = ((double)(date.seconds - first->seconds) + (date.fraction - first->fraction)) / DAY;
    return SHOAL_OK;
}

/* Spreadsheets write semicolons where the comma is the decimal mark, so there the point is the suspect one.
 */
static shoal_code check_marks(Table *table)
{
    const Mark *suspect = table->body.separator == ';' ? &table->point : &table->comma;
    if (suspect->line && !suspect->decimal) {
        const Shown number = cell_show(suspect->cell);
        return FAIL_AT(
            suspect, suspect->column,
            "the mark in '%s' could be for decimals or thousands; write %s0, or leave the mark out",
            number.text, number.text);
    }
    if (table->comma.line)
        text_printf(&table->remarks, "; commas are decimal marks");
    return SHOAL_OK;
}

static shoal_code check_width(const Table *table)
{
    const Row *row = &table->row;
    TRY(row_check(row));
    const int width = table->body.separator == ' ' ? row->count : row->width;
    if (width < table->named_width)
        return FAIL_AT(row, width, "the row ends after %d of %d columns", width, table->named_width);
    if (row->count > table->named_width)
        return FAIL_AT(row, row->count - 1, "the row has %d values for %d columns%s%s", row->count,
                       table->named_width,
                       table->body.separator == ',' ? "; a comma within a value needs quotation marks" : "",
                       table->can_be_given && table->rows == 0 ? "; --columns can name them all" : "");
    return SHOAL_OK;
}

/* Such as "[m], [m/s]". Bare units cannot be told from damaged values. */
static bool is_row_of_units(const Row *row)
{
    for (int i = 0; i < row->count; i++) {
        const Cell cell = row->cells[i];
        Reading reading;
        if (cell.length == 0)
            continue;
        const char first = cell.text[0], last = cell.text[cell.length - 1];
        if (!(first == '[' && last == ']') && !(first == '(' && last == ')'))
            return false;
        if (cell_number((Cell){.text = cell.text + 1, .length = cell.length - 2}, &reading) &&
            reading.value != 1)
            return false;
    }
    return !row->problem;
}

/* Where the first column holds any names, "#1,5" can be a row as well as a comment. */
static shoal_code check_comments(Table *table)
{
    const Column *first = table->columns;
    Row *row = &table->row;
    Reading reading;
    if ((first->use != USE_NONE && first->use != USE_TEXT) || (first->name && strcmp(first->name, "id") != 0))
        return SHOAL_OK;
    bool named = table->rows == 0;
    for (Scanner rows = table->body; !named && scan_data(&rows, row);)
        named = !cell_number(row_cell(row, 0), &reading);
    for (Scanner rows = table->body; named && scan_doubtful_comment(&rows, row);)
        if (row->count <= table->named_width && row->width >= table->named_width && row_has_numbers(row))
            return refuse_doubtful_comment(row);
    return SHOAL_OK;
}

shoal_code text_table_visit(Table *table, RowVisitor *visit, void *context)
{
    Scanner scanner = table->body, ahead = scanner;
    if (scan_data(&ahead, &table->row) && is_row_of_units(&table->row)) {
        text_printf(&table->remarks, "; line %" PRId64 " holds units", table->row.line);
        scanner = ahead;
    }
    for (; scan_data(&scanner, &table->row); table->rows++) {
        TRY(check_width(table));
        TRY(visit(context));
    }
    if (scanner.comments > 0) {
        TRY(check_comments(table));
        text_printf(&table->remarks, "; lines skipped as comments among the rows: %" PRId64,
                    scanner.comments);
    }
    return check_marks(table);
}

typedef struct Keeper {
    Table *table;
    int64_t capacity;
    const char *last; /* the start of the latest row */
} Keeper;

static shoal_code keep_row(void *context)
{
    Keeper *keeper = context;
    Table *table = keeper->table;
    if (table->rows == keeper->capacity)
        TRY(table_reserve(table, keeper->capacity = 2 * keeper->capacity + 16));
    for (int i = 0; i < table->column_count; i++) {
        Column *column = &table->columns[i];
        if (column->use == USE_TEXT)
            column->cells[table->rows] = row_cell(&table->row, i);
        else if (column->use != USE_NONE)
            TRY((column->use == USE_TIMES ? read_time : table_number)(table, i,
                                                                      &column->values[table->rows]));
    }
    table->lines[table->rows] = table->row.line;
    keeper->last = table->row.start;
    return SHOAL_OK;
}

/* Reads the last row again. */
static shoal_code refuse_totals(Table *table, const char *start)
{
    if (table->rows < 2)
        return SHOAL_OK;
    Scanner last = table->body;
    last.at = start;
    last.line = table->lines[table->rows - 1];
    scan_row(&last, &table->row);
    for (int i = 0; i < table->row.count; i++)
        if (cell_is_one_of(table->row.cells[i], "total totals grandtotal sum average"))
            return FAIL_AT(&table->row, i, "'%s' looks like a row of totals; begin it with #, or rename it",
                           cell_show(table->row.cells[i]).text);
    return SHOAL_OK;
}

shoal_code text_table_read(Table *table)
{
    Keeper keeper = {.table = table};
    TRY(text_table_visit(table, keep_row, &keeper));
    return refuse_totals(table, keeper.last);
}
