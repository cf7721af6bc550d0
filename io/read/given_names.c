/* Tables whose columns the user has named. The names say which cells hold numbers, and so where rows begin.
 */
#include "io/read/table.h"

#include <math.h>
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

/* How well a separator explains a line, and what the line then gives. */
typedef struct Split {
    int score; /* 0 if it makes no whole row */
    double sum;
} Split;

static Split try_split(Table *table, Scanner above, Scanner line, char separator)
{
    Row *row = &table->row;
    Split split = {1, 0};
    if (above.at) {
        scan_peek(above, separator, row);
        split.score += has_given_width(table, row) ? MAX_COLUMNS : 0;
    }
    scan_peek(line, separator, row);
    Reading reading;
    for (int i = 0; i < row->count && i < table->given_count; i++) {
        split.score += cell_number(row->cells[i], &reading);
        split.sum += holds_numbers(table, i) && isfinite(reading.value) ? reading.value : 0;
    }
    return is_whole_row(table, row) ? split : (Split){0};
}

/* Another separator, between which the line's commas are decimal marks; or 0. */
static char find_decimal_commas(const char *separators, Scanner line, Row *row)
{
    Reading reading;
    for (; *separators; separators++) {
        scan_peek(line, *separators, row);
        for (int i = 1; *separators != ',' && i < row->count; i++)
            if (cell_number(row->cells[i], &reading) && reading.mark == ',' &&
                row->cells[i].text[row->cells[i].length - 1] != ',')
                return *separators;
    }
    return 0;
}

/* Leaves the line's separator 0 if none makes it a whole row. */
static shoal_code choose_separator(Table *table, const char *separators, Scanner above, Scanner *line)
{
    Split best = {0};
    char rival = 0;
    line->separator = 0;
    for (const char *next = separators; *next; next++) {
        const Split split = try_split(table, above, *line, *next);
        if (split.score > best.score) {
            best = split;
            line->separator = *next;
            rival = 0;
        } else if (split.score == best.score && split.sum != best.sum) {
            rival = *next;
        }
    }
    if (!rival && line->separator == ',' && best.score <= MAX_COLUMNS)
        rival = find_decimal_commas(separators, *line, &table->row);
    if (!rival)
        return SHOAL_OK;
    return FAIL(SHOAL_ERROR_INPUT,
                "line %" PRId64
                ": either '%c' or '%c' could separate the cells; say which in a first line such as sep=%c",
                line->line, line->separator, rival, line->separator);
}

/* In a single column, a comma must not pass for a decimal mark: the file may have two. */
static shoal_code find_whole_row(Table *table, Scanner *line)
{
    const char hinted[2] = {line->separator, '\0'};
    const char *separators = hinted[0] ? hinted : table->given_count == 1 ? "," : SEPARATORS;
    Scanner above = {0};
    for (int titles = 0; line->at < line->end && titles < MOST_TITLES; scan_skip_line(line)) {
        if (scan_comment(line) || *line->at == '\n')
            continue;
        TRY(choose_separator(table, separators, above, line));
        if (line->separator)
            return SHOAL_OK;
        above = *line;
        titles++;
    }
    return FAIL(SHOAL_ERROR_INPUT,
                "--columns has %d name%s, but no row has as many cells, with a number for each parameter "
                "and state; give - for each column to skip, row names included",
                table->given_count, table->given_count == 1 ? "" : "s");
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
    Scanner first = start;
    TRY(find_whole_row(table, &first));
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
