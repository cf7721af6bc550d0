/* Checks a guess at the ends of an edge list's links against its values. The two ends have more ids in common
 * than any other two columns. */
#include "base/util.h"
#include "io/read/edges.h"
#include "io/read/headings.h"

enum { MOST_COMPARED = 16, MOST_VALUES = 1 << 24 };

/* The two ends, and then the columns that could be one. */
typedef struct Comparison {
    int columns[MOST_COMPARED], count;
    bool ruled_out[MOST_COMPARED];      /* by a cell that is no id */
    bool counts_from[MOST_COMPARED][2]; /* it numbers the rows, from 0 or from 1 */
    int64_t rows;
    Ids values;
    Text seen; /* for each value, a byte for each column */
} Comparison;

static shoal_code note_cell(Comparison *comparison, int index, Cell cell, bool whole)
{
    static const char unseen[MOST_COMPARED];
    int64_t value = 0;
    Reading reading;
    Date date;
    const bool is_id = whole ? cell_whole(cell, &value)
                             : cell.length > 0 && !cell_number(cell, &reading) && !cell_date(cell, &date);
    const bool counts = whole && is_id;
    for (int from = 0; from < 2; from++)
        comparison->counts_from[index][from] =
            (comparison->rows == 0 || comparison->counts_from[index][from]) && counts &&
            value == comparison->rows + from;
    comparison->ruled_out[index] |= index >= 2 && !is_id;
    if (comparison->ruled_out[index])
        return SHOAL_OK;
    int32_t number = 0;
    TRY(ids_add(&comparison->values, cell, whole, &number));
    if ((size_t)number * MOST_COMPARED == comparison->seen.length)
        text_append(&comparison->seen, unseen, sizeof unseen);
    if (comparison->seen.failed)
        return FAIL_MEMORY();
    comparison->seen.data[(size_t)number * MOST_COMPARED + (size_t)index] = 1;
    return SHOAL_OK;
}

/* The share of two columns' values that both have. */
static double overlap(const Comparison *comparison, int a, int b)
{
    int64_t both = 0, either = 0;
    for (size_t at = 0; at < comparison->seen.length; at += MOST_COMPARED) {
        const char *seen = comparison->seen.data + at;
        both += seen[a] && seen[b];
        either += seen[a] || seen[b];
    }
    return (double)both / (double)max_i64(either, 1);
}

static bool numbers_rows(const Comparison *comparison, int index)
{
    return comparison->counts_from[index][0] || comparison->counts_from[index][1];
}

static bool has_rivals(const Comparison *comparison)
{
    for (int i = 2; i < comparison->count; i++)
        if (!comparison->ruled_out[i])
            return true;
    return false;
}

static shoal_code compare_columns(Comparison *comparison, const EdgeLayout *layout, Row *row, bool suspect)
{
    for (Scanner scanner = layout->body;
         has_rivals(comparison) && comparison->values.count < MOST_VALUES && scan_data(&scanner, row);
         comparison->rows++)
        for (int i = 0; i < comparison->count; i++)
            TRY(note_cell(comparison, i, row_cell(row, comparison->columns[i]), layout->whole));
    suspect |= comparison->rows >= 3 && numbers_rows(comparison, 0);
    for (int i = 2; i < comparison->count; i++) {
        const Cell heading = edge_heading(layout, comparison->columns[i]);
        if (comparison->ruled_out[i] || (numbers_rows(comparison, i) && cell_is_one_of(heading, NEVER_FIRST)))
            continue;
        const double ends = overlap(comparison, 0, 1);
        if (suspect || overlap(comparison, 0, i) >= ends || overlap(comparison, 1, i) >= ends)
            return FAIL(
                SHOAL_ERROR_INPUT,
                "the headings do not say which two of '%s', '%s' and '%s' hold the agents; " NAME_THE_ENDS,
                cell_show(edge_heading(layout, layout->ends[0])).text,
                cell_show(edge_heading(layout, layout->ends[1])).text, cell_show(heading).text);
    }
    return SHOAL_OK;
}

shoal_code edge_ends_check_guess(Edges *edges, const EdgeLayout *layout)
{
    const Heading source = read_heading(edge_heading(layout, layout->ends[0]), 0),
                  target = read_heading(edge_heading(layout, layout->ends[1]), 0);
    if (layout->evidence != ENDS_GUESSED || (source.agent && target.agent))
        return SHOAL_OK;
    Comparison comparison = {.columns = {layout->ends[0], layout->ends[1]}, .count = 2};
    for (int column = 0; column < layout->headings && comparison.count < MOST_COMPARED; column++) {
        const Cell cell = edge_heading(layout, column);
        const bool skipped = cell_is_one_of(cell, NEVER_FIRST) && !cell_is_one_of(cell, "id");
        if (column != layout->ends[0] && column != layout->ends[1] && cell.length && !skipped &&
            !read_heading(cell, column).quantity)
            comparison.columns[comparison.count++] = column;
    }
    const bool suspect = source.quantity != target.quantity;
    const shoal_code code = compare_columns(&comparison, layout, &edges->row, suspect);
    ids_free(&comparison.values);
    text_free(&comparison.seen);
    return code;
}
