/* Finds which column of an edge list holds the weights, and reads them. */
#include "io/read/weights.h"

#include "io/read/table.h"

#include <math.h>
#include <string.h>

#define NAME_THE_WEIGHTS "in a header, call the columns 'source', 'target' and 'weight'"
#define NUMBERING "id idx index row edge edgeid link linkid unnamed0"

shoal_code weight_read(Edges *edges, Cell cell, int column, double *weight)
{
    const Row *row = &edges->row;
    Reading reading;
    if (cell.length == 0)
        return FAIL_AT(row, column, "%s", "the weight is missing");
    if (!cell_number(cell, &reading) || !isfinite(reading.value))
        return FAIL_AT(row, column, "a weight must be a finite number, not '%s'", cell_show(cell).text);
    int64_t *first = reading.mark == '.' ? &edges->point_line : &edges->comma_line;
    if (reading.mark && !*first)
        *first = row->line;
    edges->comma_is_decimal |= reading.mark == ',' && !reading.grouped;
    *weight = reading.value;
    return SHOAL_OK;
}

shoal_code weights_check_marks(const Edges *edges)
{
    if (edges->point_line && edges->comma_line)
        return FAIL(SHOAL_ERROR_INPUT,
                    "a weight has a point on line %" PRId64 ", and a comma on line %" PRId64
                    "; use one decimal mark, and none for thousands",
                    edges->point_line, edges->comma_line);
    if (edges->comma_line && !edges->comma_is_decimal)
        return FAIL(SHOAL_ERROR_INPUT,
                    "line %" PRId64
                    ": the comma in the weight could be a decimal mark, or separate thousands; "
                    "write the weights with a decimal point, or with no mark",
                    edges->comma_line);
    return SHOAL_OK;
}

/* ---- NetworkX's attributes, such as {'colour': 'red', 'weight': np.float64(0.5)} ---- */

static const char *skip_string(const char *at, const char *end)
{
    const char quote = *at++;
    for (; at < end && *at != quote; at++)
        at += *at == '\\' && at + 1 < end;
    return at < end ? at + 1 : end;
}

/* The text up to the comma or bracket that ends a value, without NumPy's name for its type. */
static Cell attribute_value(const char *at, const char *end)
{
    while (at < end && *at == ' ')
        at++;
    const char *bracket = end - at > 3 && !strncmp(at, "np.", 3) ? memchr(at, '(', (size_t)(end - at)) : NULL;
    const char *start = bracket ? bracket + 1 : at;
    for (at = start; at < end && *at != ',' && *at != '}' && !(bracket && *at == ')');)
        at++;
    while (at > start && at[-1] == ' ')
        at--;
    return (Cell){start, (int)(at - start), false};
}

static bool find_attribute(const Row *row, Cell *value)
{
    const int column = edge_row_width(row);
    if (column == row->count)
        return false;
    const Cell braces = row->cells[column];
    const char *at = braces.text, *end = braces.quoted ? at + braces.length : at + strcspn(at, "\r\n");
    const char *key = at;
    for (int depth = 0; at < end; at = *at == '\'' || *at == '"' ? skip_string(at, end) : at + 1) {
        depth += (*at == '{') - (*at == '}');
        if (*at == '{' || *at == ',')
            key = at;
        if (depth == 1 && *at == ':' && cell_is_one_of((Cell){key, (int)(at - key), false}, "weight")) {
            *value = attribute_value(at + 1, end);
            return true;
        }
    }
    return false;
}

/* ---- Columns ---- */

typedef struct Candidates {
    bool numbers[MAX_COLUMNS]; /* some cell of the column begins as a number does */
    bool in_braces;
    int64_t rows;
    int width; /* of the widest row */
} Candidates;

/* Also "5km", "$3" and "1,234.5", which are then refused and not taken for words. */
static bool begins_as_number(Cell cell)
{
    Date date;
    int at = 0;
    while (at < cell.length && cell.text[at] && (strchr("+-.,$(<>~ ", cell.text[at]) || cell.text[at] & 0x80))
        at++;
    return (at < cell.length && cell.text[at] >= '0' && cell.text[at] <= '9' && !cell_date(cell, &date)) ||
           (cell.length > 3 && !strncmp(cell.text, "np.", 3));
}

/* Gephi gives each link a type. */
static shoal_code check_type(const Edges *edges, int column)
{
    const Cell cell = edges->row.cells[column];
    if (cell_compare(cell, edges->reading.directed ? "undirected" : "directed") == 0)
        return FAIL_AT(&edges->row, column, "the link is '%s', but --directed is %s", cell_show(cell).text,
                       edges->reading.directed ? "given; list such a link in both directions" : "not given");
    return SHOAL_OK;
}

static shoal_code survey_columns(Edges *edges, const EdgeLayout *layout, Candidates *found)
{
    const Row *row = &edges->row;
    for (Scanner scanner = layout->body; scan_data(&scanner, &edges->row); found->rows++) {
        const int width = edge_row_width(row);
        Cell value;
        found->in_braces = found->in_braces || find_attribute(row, &value);
        found->width = width > found->width ? width : found->width;
        for (int column = layout->row_names; column < width; column++) {
            if (column == layout->ends[0] || column == layout->ends[1])
                continue;
            found->numbers[column] = found->numbers[column] || begins_as_number(row->cells[column]);
            TRY(check_type(edges, column));
        }
    }
    return SHOAL_OK;
}

static shoal_code find_by_heading(EdgeLayout *layout)
{
    for (int column = 0; column < layout->headings; column++) {
        if (!cell_is_one_of(heading_without_unit(edge_heading(layout, column)), "weight weights edgeweight"))
            continue;
        if (layout->weights >= 0)
            return FAIL(SHOAL_ERROR_INPUT, "columns %d and %d are both called 'weight'", layout->weights + 1,
                        column + 1);
        layout->weights = column;
    }
    if (layout->weights == layout->ends[0] || layout->weights == layout->ends[1])
        return FAIL(SHOAL_ERROR_INPUT, "column %d could hold agents or weights; " NAME_THE_WEIGHTS,
                    layout->weights + 1);
    return SHOAL_OK;
}

static shoal_code find_under_header(EdgeLayout *layout, const Candidates *found)
{
    for (int column = 0; column < found->width; column++) {
        const Cell heading = edge_heading(layout, column);
        if (!found->numbers[column] || cell_is_one_of(heading, NUMBERING) || (column == 0 && !heading.length))
            continue;
        if (layout->weights >= 0)
            return FAIL(SHOAL_ERROR_INPUT, "column %d or %d could hold the weights; call one 'weight'",
                        layout->weights + 1, column + 1);
        layout->weights = column;
    }
    const Cell heading = heading_without_unit(edge_heading(layout, layout->weights));
    if (cell_is_one_of(heading,
                       "t time timestamp unixts date year month day type key label layer group class"))
        return FAIL(SHOAL_ERROR_INPUT,
                    "column %d, '%s', could hold weights or not; call it 'weight', or remove it",
                    layout->weights + 1, cell_show(heading).text);
    return SHOAL_OK;
}

static shoal_code find_without_header(Edges *edges, EdgeLayout *layout, const Candidates *found)
{
    const bool commas = layout->body.separator == ',';
    for (int column = 3; column < found->width; column++)
        if (found->numbers[column] && (commas || !found->numbers[2]))
            return FAIL(SHOAL_ERROR_INPUT, "column %d could %s; " NAME_THE_WEIGHTS, column + 1,
                        found->numbers[2] ? "be a further value, or the rest of a weight with a comma in it"
                                          : "hold weights or not");
    if (found->width > 3 && found->numbers[3] &&
        (found->width == found->rows || found->width == found->rows + 1))
        return FAIL(SHOAL_ERROR_INPUT, LOOKS_LIKE_MATRIX);
    Scanner first = layout->body;
    if (commas && found->width == 3 && scan_data(&first, &edges->row) && edges->row.count == 3 &&
        row_counts_columns(&edges->row, 0))
        return FAIL_AT(&edges->row, 0, "%s",
                       "this line could be a link, or number the columns; " NAME_THE_WEIGHTS);
    layout->weights = found->numbers[2] ? 2 : NO_WEIGHTS;
    layout->headings = found->width;
    return SHOAL_OK;
}

shoal_code edge_weights_find(Edges *edges, EdgeLayout *layout)
{
    Candidates found = {0};
    Scanner first = layout->body;
    if (layout->row_names && layout->whole && first.separator == ',' && scan_data(&first, &edges->row) &&
        !row_cell(&edges->row, 0).quoted)
        return FAIL_AT(&edges->row, 0, "%s",
                       "the row could begin with its own number, or have a comma in its weight; give each "
                       "column a heading");
    TRY(survey_columns(edges, layout, &found));
    TRY(find_by_heading(layout));
    if (layout->weights == NO_WEIGHTS && found.in_braces)
        layout->weights = WEIGHTS_IN_BRACES;
    if (layout->weights == NO_WEIGHTS)
        TRY(layout->has_header ? find_under_header(layout, &found)
                               : find_without_header(edges, layout, &found));
    edges->has_weights = layout->weights != NO_WEIGHTS;
    return SHOAL_OK;
}

shoal_code edge_weight(Edges *edges, const EdgeLayout *layout, double *weight)
{
    const Row *row = &edges->row;
    const int width = edge_row_width(row);
    if (layout->weights == WEIGHTS_IN_BRACES) {
        Cell value;
        if (!find_attribute(row, &value))
            return FAIL_AT(row, width, "%s", "the link has no 'weight', as others have");
        return weight_read(edges, value, width, weight);
    }
    TRY(weight_read(edges, row_cell(row, layout->weights), layout->weights, weight));
    /* Blanks do not show which cell is missing, nor whether one separates thousands. */
    if (layout->body.separator == ' ' && width < layout->headings)
        return FAIL_AT(row, width, "the row has %d of %d values, so its weight is in doubt", width,
                       layout->headings);
    return SHOAL_OK;
}
