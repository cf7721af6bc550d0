/* A dense table of weights, with or without the agents' names above its columns and before its rows. */
#include "io/read/weights.h"

#include <string.h>

typedef struct Dense {
    Scanner body;
    int size;
    bool has_header, has_names;
    Cell *headings, *names; /* `size` of each, if it has them */
} Dense;

static bool is_number(Cell cell)
{
    Reading reading;
    return cell_number(cell, &reading);
}

/* The second row has numbers, whether or not there is a header. */
static char find_separator(Scanner start, Row *row)
{
    for (const char *separator = SEPARATORS; *separator; separator++) {
        Scanner scanner = start;
        scanner.separator = *separator;
        if (scan_data(&scanner, row) && scan_data(&scanner, row) && row->count >= 2 &&
            is_number(row->cells[row->count - 1]))
            return *separator;
    }
    return ',';
}

/* Whether the cells are 0, 1, 2 and so on, or the same from 1. */
static bool is_counting(const Cell *cells, int count)
{
    int64_t first = 0, value = 0;
    bool counting = cell_whole(cells[0], &first) && first <= 1;
    for (int i = 1; counting && i < count; i++)
        counting = cell_whole(cells[i], &value) && value == first + i;
    return counting;
}

static bool are_numbers(const Cell *cells, int count)
{
    for (int i = 0; i < count; i++)
        if (!is_number(cells[i]) || cells[i].quoted)
            return false;
    return true;
}

static shoal_code refuse_shape(int64_t rows, int width)
{
    return FAIL(SHOAL_ERROR_INPUT,
                "the matrix of a network must be square, and at least 2 by 2, but this has %" PRId64
                " rows of %d values",
                rows, width);
}

/* `top` is the first row, and `side` the first cell of each row. */
static shoal_code tell_names(Dense *dense, const Row *top, Cell *side, int64_t rows, int width)
{
    const bool bare_top = top->count == width && are_numbers(top->cells, width);
    if (rows == width && bare_top && width > 2 && is_counting(top->cells, width) && is_counting(side, width))
        return FAIL_AT(top, 0, "%s",
                       "the first row and column could be weights, or number the agents; give the agents' "
                       "names in both, with an empty cell in the corner");
    const bool square = rows == width,
               all_quoted = top->cells[0].quoted && top->count == width && is_number(top->cells[0]);
    dense->has_header = rows == width + 1 || (square && !bare_top && !all_quoted);
    dense->has_names = rows == width - 1 || (square && dense->has_header);
    dense->size = width - dense->has_names;
    if (dense->size < 2 || rows != dense->size + dense->has_header)
        return refuse_shape(rows, width);
    if (dense->has_header && top->count != width && top->count != dense->size)
        return FAIL_AT(top, 0, "the row has %d values, but the next has %d", top->count, width);
    dense->headings = dense->has_header ? top->cells + top->count - dense->size : NULL;
    dense->names = dense->has_names ? side + dense->has_header : NULL;
    /* With one row or column too many, only their values can show that those are names. */
    const Cell *extra = square ? NULL : dense->has_header ? dense->headings : dense->names;
    if (extra && are_numbers(extra, dense->size) && !is_counting(extra, dense->size))
        return refuse_shape(rows, width);
    return SHOAL_OK;
}

static shoal_code find_shape(Edges *edges, Scanner scanner, Dense *dense)
{
    Row top = {.cells = arena_take(&edges->arena, MAX_COLUMNS, sizeof(Cell))};
    Cell *side = arena_take(&edges->arena, MAX_COLUMNS + 1, sizeof *side);
    if (!top.cells || !side)
        return FAIL_MEMORY();
    dense->body = scanner;
    if (!scan_data(&scanner, &top))
        return refuse_shape(0, 0);
    TRY(row_check(&top));
    const Scanner below = scanner;
    side[0] = top.cells[0];
    int64_t rows = 1;
    int width = top.count;
    for (const Row *row = &edges->row; scan_data(&scanner, &edges->row); rows++) {
        TRY(row_check(row));
        width = rows == 1 ? row->width - (row->width > row->count && top.width > top.count) : width;
        if (row->count > width)
            return FAIL_AT(row, width, "the row has %d values, but those above have %d", row->count, width);
        if (rows <= MAX_COLUMNS)
            side[rows] = row_cell(row, 0);
    }
    TRY(tell_names(dense, &top, side, rows, width));
    dense->body = dense->has_header ? below : dense->body;
    return SHOAL_OK;
}

/* R changes a heading's punctuation, and puts a letter before one that begins with a digit. */
static bool is_same_name(Cell heading, Cell name)
{
    if (heading.length == name.length + 1 && (heading.text[0] == 'X' || heading.text[0] == 'V'))
        heading = (Cell){heading.text + 1, name.length, false};
    for (int i = 0; heading.length == name.length && i < name.length; i++)
        if (heading.text[i] != name.text[i] && (heading.text[i] != '.' || !strchr(" -/()'&,", name.text[i])))
            return false;
    return heading.length == name.length;
}

static shoal_code take_labels(Edges *edges, const Dense *dense)
{
    const bool both = dense->has_header && dense->has_names;
    const bool plain_rows =
        both && is_counting(dense->names, dense->size) && !are_numbers(dense->headings, dense->size);
    const bool plain_columns =
        both && is_counting(dense->headings, dense->size) && !are_numbers(dense->names, dense->size);
    int unlike = 0;
    while (both && unlike < dense->size && is_same_name(dense->headings[unlike], dense->names[unlike]))
        unlike++;
    if (both && unlike < dense->size && !plain_rows && !plain_columns)
        return FAIL(SHOAL_ERROR_INPUT,
                    "row %d of the matrix is '%s', but its column %d is '%s'; put the agents in one order",
                    unlike + 1, cell_show(dense->names[unlike]).text, unlike + 1,
                    cell_show(dense->headings[unlike]).text);
    const Cell *names =
        !dense->has_names || (plain_rows && unlike < dense->size) ? dense->headings : dense->names;
    int64_t first = 0;
    if (!names || (is_counting(names, dense->size) && cell_whole(names[0], &first) && first == 0))
        return SHOAL_OK;
    for (int32_t agent = 0, number = 0; agent < dense->size; agent++) {
        if (names[agent].length == 0)
            return FAIL(SHOAL_ERROR_INPUT, "agent %d of the matrix has no name", agent + 1);
        TRY(ids_add(&edges->ids, names[agent], false, &number));
        if (number != agent)
            return FAIL(SHOAL_ERROR_INPUT, "two agents of the matrix are called '%s'",
                        cell_show(names[agent]).text);
    }
    const char **labels = arena_take(&edges->arena, dense->size, sizeof *labels);
    for (int32_t agent = 0; labels && agent < dense->size; agent++)
        labels[agent] = ids_text(&edges->ids, agent);
    edges->network.labels = labels;
    return labels ? SHOAL_OK : FAIL_MEMORY();
}

shoal_code matrix_read(Edges *edges, Scanner scanner)
{
    if (!scanner.separator)
        scanner.separator = find_separator(scanner, &edges->row);
    Dense dense = {0};
    TRY(find_shape(edges, scanner, &dense));
    if (dense.size > edges->most_agents)
        return FAIL(SHOAL_ERROR_INPUT, "there are more than the limit of %" PRId64 " agents",
                    edges->most_agents);
    edges->has_weights = edges->reading.weighted;
    edges->is_matrix = true;
    edges->network.agents = dense.size;
    for (int32_t from = 0; scan_data(&dense.body, &edges->row); from++) {
        for (int32_t to = 0, column = dense.has_names; to < dense.size; to++, column++) {
            double weight = 0;
            TRY(weight_read(edges, row_cell(&edges->row, column), column, &weight));
            if (weight != 0)
                TRY(edges_add_link(edges, from, to, weight));
        }
    }
    TRY(take_labels(edges, &dense));
    text_printf(&edges->remarks, "; a matrix, with %s",
                edges->network.labels ? "the agents' names" : "ids from 0");
    if (!edges->has_weights)
        text_printf(&edges->remarks, "; weights are ignored");
    return SHOAL_OK;
}
