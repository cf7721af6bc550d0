/* Reads the wanted columns of a text table. */
#include "io/read/table.h"

#include <math.h>
#include <string.h>

/* The first number with some decimal mark, and whether any shows that the mark is not one for thousands. */
typedef struct Mark {
    int64_t line;
    int column;
    Cell cell;
    bool decimal;
} Mark;

typedef struct Marks {
    Mark point, comma;
} Marks;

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
    if (cell.length == 0)
        return FAIL_AT(&table->row, column, "the value of %s is missing", name.text);
    if (isinf(reading->value))
        return FAIL_AT(&table->row, column, "'%s' is too large for %s", cell_show(cell).text, name.text);
    const char *hint = has_digits_around(cell, ".,' ") ? "; write it without separators of thousands"
                       : table->rows == 0 && !row_has_numbers(&table->row)
                           ? "; if this line is no row of values, begin it with #"
                           : "";
    return FAIL_AT(&table->row, column, "%s needs a number, not '%s'%s", name.text, cell_show(cell).text,
                   hint);
}

static shoal_code read_number(Table *table, int column, Marks *marks)
{
    const Cell cell = row_cell(&table->row, column);
    Reading reading;
    if (!cell_number(cell, &reading) || (isinf(reading.value) && table->columns[column].use == USE_FINITE))
        return refuse_cell(table, column, &reading);
    table->columns[column].values[table->rows] = reading.value;
    if (!reading.mark)
        return SHOAL_OK;
    Mark *mark = reading.mark == '.' ? &marks->point : &marks->comma;
    const Mark *other = reading.mark == '.' ? &marks->comma : &marks->point;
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

/* Spreadsheets write semicolons where the comma is the decimal mark, so there the point is the suspect one.
 */
static shoal_code check_marks(Table *table, const Marks *marks)
{
    const Mark *suspect = table->body.separator == ';' ? &marks->point : &marks->comma;
    if (suspect->line && !suspect->decimal) {
        const Shown number = cell_show(suspect->cell);
        return FAIL_AT(
            suspect, suspect->column,
            "the mark in '%s' could be for decimals or thousands; write %s0, or leave the mark out",
            number.text, number.text);
    }
    if (marks->comma.line)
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
        return FAIL_AT(row, row->count - 1, "the row has %d values for %d columns%s", row->count,
                       table->named_width,
                       table->body.separator == ',' ? "; a comma within a value needs quotation marks" : "");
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

static shoal_code read_row(Table *table, Marks *marks)
{
    TRY(check_width(table));
    for (int i = 0; i < table->column_count; i++) {
        Column *column = &table->columns[i];
        const Cell cell = row_cell(&table->row, i);
        if (column->use == USE_TEXT)
            column->cells[table->rows] = cell;
        else if (column->use != USE_NONE)
            TRY(read_number(table, i, marks));
    }
    table->lines[table->rows++] = table->row.line;
    return SHOAL_OK;
}

/* Reads the last row again. */
static shoal_code refuse_totals(Table *table, Scanner last)
{
    if (table->rows < 2 || !scan_data(&last, &table->row))
        return SHOAL_OK;
    for (int i = 0; i < table->row.count; i++)
        if (cell_is_one_of(table->row.cells[i], "total totals grandtotal sum average"))
            return FAIL_AT(&table->row, i, "'%s' looks like a row of totals; begin it with #, or rename it",
                           cell_show(table->row.cells[i]).text);
    return SHOAL_OK;
}

shoal_code text_table_read(Table *table)
{
    Marks marks = {0};
    Scanner scanner = table->body, last = scanner;
    if (scan_data(&last, &table->row) && is_row_of_units(&table->row)) {
        text_printf(&table->remarks, "; line %" PRId64 " holds units", table->row.line);
        scanner = last;
    }
    int64_t capacity = 0;
    for (Scanner before = scanner; scan_data(&scanner, &table->row); last = before, before = scanner) {
        if (table->rows == capacity)
            TRY(table_reserve(table, capacity = 2 * capacity + 16));
        TRY(read_row(table, &marks));
    }
    if (scanner.comments > 0)
        text_printf(&table->remarks, "; lines skipped as comments among the rows: %" PRId64,
                    scanner.comments);
    TRY(refuse_totals(table, last));
    return check_marks(table, &marks);
}
