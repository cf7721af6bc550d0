/* Tables whose columns the user has named. The names say which cells hold numbers, and so where rows begin.
 */
#include "io/read/table.h"

#include <string.h>

static bool holds_numbers(const Table *table, int column)
{
    return table->given[column] && strcmp(table->given[column], "id") != 0;
}

static bool has_given_width(const Table *table, const Row *row)
{
    return !row->problem && row->count <= table->given_count && row->width >= table->given_count;
}

static bool is_whole_row(const Table *table, const Row *row)
{
    Reading reading;
    for (int i = 0; i < table->given_count; i++)
        if (holds_numbers(table, i) && !cell_number(row_cell(row, i), &reading))
            return false;
    return has_given_width(table, row);
}

/* In a single column, a comma must not pass for a decimal mark: the file may have two. */
static bool find_whole_row(Table *table, Scanner line, Scanner *found)
{
    const char hinted[2] = {line.separator, '\0'};
    const char *separators = hinted[0] ? hinted : table->given_count == 1 ? "," : SEPARATORS;
    for (int titles = 0; line.at < line.end && titles < MOST_TITLES; scan_skip_line(&line)) {
        if (scan_comment(&line) || *line.at == '\n')
            continue;
        for (const char *separator = separators; *separator; separator++) {
            *found = line;
            found->separator = *separator;
            scan_peek(line, *separator, &table->row);
            if (is_whole_row(table, &table->row))
                return true;
        }
        titles++;
    }
    return false;
}

/* A row with a value missing must not be skipped as a header. */
static bool has_only_words(const Table *table, const Row *row)
{
    for (int i = 0; i < table->given_count && has_given_width(table, row); i++)
        if (holds_numbers(table, i) && (row_cell(row, i).length == 0 || row->cells[i].text[0] == '#' ||
                                        cell_is_one_of(row->cells[i], "na nan none null .")))
            return false;
    return !row_has_numbers(row);
}

static void take_header(Table *table, Scanner after)
{
    for (int i = 0; i < table->given_count; i++)
        table->columns[i].heading = row_cell(&table->row, i);
    table->body = after;
    text_printf(&table->remarks, "; line %" PRId64 " is a header", table->row.line);
}

/* Lines of words are titles, up to the first as wide as the rows, which is the header. */
static void skip_words(Table *table, int64_t first_row)
{
    for (Scanner next = table->body; scan_data(&next, &table->row) && table->row.line < first_row &&
                                     has_only_words(table, &table->row);) {
        if (has_given_width(table, &table->row)) {
            take_header(table, next);
            return;
        }
        table->body = next;
        text_printf(&table->remarks, "%s", table->remarks.length ? "" : "; words above the rows are skipped");
    }
}

/* pandas calls the columns of an array 0, 1, 2 and so on, and its index has no name. */
static shoal_code check_numbered_header(Table *table)
{
    Scanner next = table->body;
    Row *row = &table->row;
    if (!scan_data(&next, row) || !has_given_width(table, row))
        return SHOAL_OK;
    if (row->cells[0].length == 0 && row_counts_columns(row, 1)) {
        take_header(table, next);
        return SHOAL_OK;
    }
    const int64_t line = row->line;
    if (row_counts_columns(row, 0) && scan_data(&next, row) && row_has_fractions(row))
        return FAIL(SHOAL_ERROR_INPUT,
                    "line %" PRId64 " could be a row, or a header that numbers the columns; begin it with # "
                    "if it is a header, or else write its 0 as 0.0",
                    line);
    return SHOAL_OK;
}

shoal_code text_table_open_given(Table *table)
{
    const Scanner start = scan_start(&table->bytes);
    Scanner first;
    if (!find_whole_row(table, start, &first))
        return FAIL(SHOAL_ERROR_INPUT,
                    "--columns has %d name%s, but no row has as many cells, with a number for each parameter "
                    "and state; give - for each column to skip, row names included",
                    table->given_count, table->given_count == 1 ? "" : "s");
    table->columns = arena_take(&table->arena, table->given_count, sizeof *table->columns);
    if (!table->columns)
        return FAIL_MEMORY();
    table->column_count = table->named_width = table->given_count;
    for (int i = 0; i < table->column_count; i++)
        table->columns[i].heading = cell_of("");
    table->body = start;
    table->body.separator = first.separator;
    skip_words(table, first.line);
    table->body.comments = 0;
    return check_numbered_header(table);
}

shoal_code table_take_given(Table *table, const Vocabulary *vocabulary, const Column **id)
{
    if (table->column_count != table->given_count)
        return FAIL(SHOAL_ERROR_INPUT, "the table has %d columns, but --columns names %d",
                    table->column_count, table->given_count);
    for (int i = 0; i < table->column_count; i++) {
        Column *column = &table->columns[i];
        const char *given = table->given[i], *name = NULL;
        if (!given)
            continue;
        if (vocabulary_find(vocabulary, cell_of(given), &name) == 1 && strcmp(name, given) == 0)
            column->name = name;
        column->use = column->name ? USE_NUMBERS : USE_TEXT;
        if (strcmp(given, "id") == 0)
            *id = column;
        if (column->heading.length == 0)
            column->heading = cell_of(given);
        else if (column->name && cell_compare(column->heading, given) != 0)
            text_printf(&table->remarks, "; '%s' is %s", cell_show(column->heading).text, given);
    }
    return SHOAL_OK;
}
