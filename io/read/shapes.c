/* What rows look like when a program has numbered them or their columns, or when a name begins with '#'. */
#include "io/read/cells.h"

#include <math.h>
#include <string.h>

FirstCells survey_first_cells(Scanner scanner, Row *row)
{
    Cell cells[SAMPLED_ROWS];
    FirstCells first = {.from_zero = true, .from_one = true, .distinct = true, .words = true};
    for (; first.rows < SAMPLED_ROWS && scan_data(&scanner, row); first.rows++) {
        const Cell cell = cells[first.rows] = row_cell(row, 0);
        int64_t number = 0;
        Reading reading;
        const bool whole =
            cell_whole(cell, &number) && strspn(cell.text, "0123456789") >= (size_t)cell.length;
        first.from_zero &= whole && number == first.rows;
        first.from_one &= whole && number == first.rows + 1;
        first.words &=
            cell.length > 0 && !(cell.text[0] >= '0' && cell.text[0] <= '9') && !cell_number(cell, &reading);
        for (int i = 0; i < first.rows; i++)
            first.distinct &=
                cells[i].length != cell.length || memcmp(cells[i].text, cell.text, (size_t)cell.length) != 0;
    }
    return first;
}

bool row_counts_columns(const Row *row, int first)
{
    for (int i = first; i < row->count; i++) {
        int64_t number = 0;
        if (!cell_whole(row->cells[i], &number) || number != i - first ||
            strspn(row->cells[i].text, "0123456789") < (size_t)row->cells[i].length)
            return false;
    }
    return row->count > first;
}

bool row_has_fractions(const Row *row)
{
    Reading reading;
    for (int i = 0; i < row->count; i++)
        if (cell_number(row->cells[i], &reading) && (reading.mark || reading.value != floor(reading.value)))
            return true;
    return false;
}

bool scan_doubtful_comment(Scanner *scanner, Row *row)
{
    while (scanner->at < scanner->end) {
        const int mark = scan_comment(scanner);
        if (mark > 0 && !strchr(" \t\n", scanner->at[mark])) {
            scan_peek(*scanner, scanner->separator, row);
            scan_skip_line(scanner);
            return true;
        }
        if (mark > 0)
            scan_skip_line(scanner);
        else
            scan_row(scanner, row);
    }
    return false;
}

shoal_code refuse_doubtful_comment(const Row *row)
{
    return FAIL_AT(
        row, 0,
        "'%s' could be a name, or begin a comment; put the name in quotation marks, or a space after "
        "the comment's mark",
        cell_show(row_cell(row, 0)).text);
}
