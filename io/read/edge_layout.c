/* Finds an edge list's separator and header, and whether it has ids or names, from its first rows. */
#include "io/read/edges.h"

#include <string.h>

static bool is_whole(const Row *row, int column)
{
    int64_t value = 0;
    return cell_whole(row_cell(row, column), &value);
}

static bool is_number(const Row *row, int column)
{
    Reading reading;
    return cell_number(row_cell(row, column), &reading);
}

static bool has_brace(Cell cell) { return memchr(cell.text, '{', (size_t)cell.length) != NULL; }

/* A separator scores for each row that it splits, and more where that gives two ids, or a weight. NetworkX
 * writes attributes in braces, whose commas separate nothing. */
static char find_separator(Scanner start, Row *row)
{
    char best = ' ';
    int best_score = 0;
    for (const char *separator = SEPARATORS; *separator; separator++) {
        Scanner scanner = start;
        scanner.separator = *separator;
        int score = 0;
        for (int i = 0; i < SAMPLED_ROWS && scan_data(&scanner, row); i++)
            if (row->count >= 2 && !row->problem && !has_brace(row->cells[0]))
                score +=
                    2 + 2 * (is_whole(row, 0) && is_whole(row, 1)) + (row->count == 3 && is_number(row, 2));
        if (score > best_score) {
            best = *separator;
            best_score = score;
        }
    }
    return best;
}

static bool has_weight_heading(const Row *row)
{
    for (int i = 0; i < row->count; i++)
        if (cell_is_one_of(row->cells[i], "weight"))
            return true;
    return false;
}

static void start_below(Scanner after, const Row *header, EdgeLayout *layout)
{
    const EndsFound found = edge_ends_find(header);
    memcpy(layout->ends, found.ends, sizeof found.ends);
    layout->evidence = found.evidence;
    layout->rivalled = found.rivalled;
    layout->body = after;
    layout->headings = header->width;
    layout->has_header = true;
    layout->header.count = header->count;
    memcpy(layout->header.cells, header->cells, (size_t)header->count * sizeof(Cell));
}

/* R and a printed DataFrame give each row a name, and no heading above it. So a row with one cell more than
 * the header may begin with that, or end with a weight that has no heading. */
static shoal_code skip_row_names(Row *row, EdgeLayout *layout)
{
    const FirstCells first = survey_first_cells(layout->body, row);
    Scanner body = layout->body;
    if (!scan_data(&body, row) || edge_row_width(row) != layout->headings + 1)
        return SHOAL_OK;
    const bool pair = layout->headings == 2;
    if (pair && is_number(row, 2) && (!first.distinct || !is_whole(row, 2))) {
        layout->headings++;
        return SHOAL_OK;
    }
    const bool names_follow = !is_number(row, layout->ends[0] + 1) && !is_number(row, layout->ends[1] + 1);
    const bool numbered = is_whole(row, 0) && first.distinct &&
                          ((row->cells[0].quoted && !row->cells[1].quoted) || names_follow ||
                           (!pair && (first.from_zero || first.from_one)));
    if (!numbered)
        return FAIL_AT(row, 0,
                       "the row has %d values under %d headings, so it could begin with its own name or end "
                       "with a further value; give each column a heading",
                       layout->headings + 1, layout->headings);
    layout->row_names = true;
    layout->ends[0]++;
    layout->ends[1]++;
    layout->headings++;
    return SHOAL_OK;
}

/* NumPy and SNAP write the header as the last comment above the links. */
static void find_commented_header(Scanner scanner, Row *row, EdgeLayout *layout)
{
    Scanner last = {0};
    for (; scanner.at < scanner.end && scan_comment(&scanner); scan_skip_line(&scanner))
        last = scanner;
    if (!last.at || !scan_data(&scanner, row))
        return;
    const int width = row->count;
    last.at += scan_comment(&last);
    for (const char *separator = SEPARATORS; *separator && !layout->has_header; separator++) {
        scan_peek(last, *separator, row);
        const EndsFound found = edge_ends_find(row);
        if (row->count == width && (found.evidence >= ENDS_DESCRIBED || found.of_agents)) {
            Scanner body = last;
            scan_skip_line(&body);
            start_below(body, row, layout);
        }
    }
}

/* pandas numbers the columns, or the rows, of a frame that has no names for them. */
static shoal_code refuse_numbering(Scanner scanner, Row *row)
{
    const FirstCells first = survey_first_cells(scanner, row);
    if (!scan_data(&scanner, row))
        return SHOAL_OK;
    const Row top = *row;
    const bool ends_follow =
        (row->count >= 3 && !is_number(row, 1) && !is_number(row, 2) && edge_row_width(row) > 2) ||
        (edge_row_width(row) >= 4 && is_whole(row, 1) && is_whole(row, 2));
    if ((first.from_zero || first.from_one) && first.rows >= 3 && ends_follow)
        return FAIL_AT(&top, 0, "%s", "this column could hold agents, or number the rows; " NAME_THE_ENDS);
    if (row->count >= 3 && row_counts_columns(row, 0) && scan_data(&scanner, row) &&
        (row_has_fractions(row) || !is_number(row, 0)))
        return FAIL_AT(&top, 0, "%s", "this line could be a link, or number the columns; " NAME_THE_ENDS);
    return SHOAL_OK;
}

/* Only the plainest headings are looked for below lines that are as wide as they. */
static bool find_known_header(Scanner scanner, Row *row, EdgeLayout *layout)
{
    int widest = 0;
    for (int i = 0; i < SAMPLED_ROWS && scan_data(&scanner, row) && !(is_whole(row, 0) && is_whole(row, 1));
         i++) {
        const EndsEvidence evidence = edge_ends_find(row).evidence;
        const bool words = !row_has_numbers(row) && edge_row_width(row) == row->count;
        if (evidence == ENDS_NAMED || (words && evidence == ENDS_DESCRIBED && row->count > widest) ||
            (words && i == 0 && row->count > 2 && has_weight_heading(row))) {
            start_below(scanner, row, layout);
            return true;
        }
        widest = row->count > widest ? row->count : widest;
    }
    return false;
}

static bool mostly_whole(Scanner scanner, Row *row, const int ends[2])
{
    int balance = 0;
    for (int i = 0; i < SAMPLED_ROWS && scan_data(&scanner, row); i++)
        for (int end = 0; end < 2; end++)
            balance += is_number(row, ends[end]) ? 1 : -1;
    return balance > 0;
}

/* Quotes show that a word among numbers is meant, unless a line of such words may have been taken for a
 * header. */
static bool has_quoted_name(const EdgeLayout *layout, Row *row)
{
    Scanner scanner = layout->body;
    if ((layout->has_header && layout->evidence < ENDS_DESCRIBED) ||
        !memchr(scanner.at, '"', (size_t)(scanner.end - scanner.at)))
        return false;
    while (scan_data(&scanner, row))
        for (int end = 0; end < 2; end++) {
            const Cell id = row_cell(row, layout->ends[end]);
            if (id.quoted && id.length > 0 && !is_whole(row, layout->ends[end]))
                return true;
        }
    return false;
}

/* Lines of words above ids are titles, and the last may be a header. Above names, only the first line can be
 * one, and only a column of numbers below it shows that. */
static void find_other_header(Scanner scanner, Row *row, EdgeLayout *layout)
{
    Scanner words = scanner, body = scanner;
    int lines = 0;
    for (; lines < SAMPLED_ROWS && scan_data(&scanner, row) && !is_number(row, 0) && !is_number(row, 1);
         lines++) {
        words = body;
        body = scanner;
    }
    if (lines == 0 || !mostly_whole(body, row, layout->ends)) {
        words = body = layout->body;
        if (!scan_data(&body, row) || row_has_numbers(row) || row->count < 3 || has_brace(row->cells[2]))
            return;
        const int headings = row->count;
        scanner = body;
        if (!scan_data(&scanner, row) || !row_has_numbers(row) || row->count != headings)
            return;
    }
    scan_data(&words, row);
    start_below(body, row, layout);
}

static shoal_code refuse_other_formats(Scanner scanner, Row *row)
{
    scanner.separator = ' ';
    if (!scan_data(&scanner, row) || row->count == 0)
        return SHOAL_OK;
    const Cell first = row->cells[0];
    const bool graph = cell_is_one_of(first, "graph digraph") &&
                       (row->count == 1 || strchr("[{", row->cells[row->count - 1].text[0]));
    if (graph || (first.length > 0 && first.text[0] && strchr("*<{", first.text[0])))
        return FAIL_AT(row, 0, "'%s' begins a format that is not read; save the network as an edge list",
                       cell_show(first).text);
    return SHOAL_OK;
}

shoal_code edge_layout_find(Edges *edges, Scanner scanner, EdgeLayout *layout)
{
    Row *row = &edges->row;
    if (!scanner.separator)
        scanner.separator = find_separator(scanner, row);
    TRY(refuse_other_formats(scanner, row));
    *layout = (EdgeLayout){.body = scanner, .ends = {0, 1}, .weights = NO_WEIGHTS};
    if (!(layout->header.cells = arena_take(&edges->arena, MAX_COLUMNS, sizeof(Cell))))
        return FAIL_MEMORY();
    if (!find_known_header(scanner, row, layout))
        find_other_header(scanner, row, layout);
    if (!layout->has_header)
        find_commented_header(scanner, row, layout);
    if (layout->rivalled)
        return FAIL(SHOAL_ERROR_INPUT,
                    "the agents could be in the columns '%s' and '%s', or in others; " NAME_THE_ENDS,
                    cell_show(edge_heading(layout, layout->ends[0])).text,
                    cell_show(edge_heading(layout, layout->ends[1])).text);
    TRY(layout->has_header ? skip_row_names(row, layout) : refuse_numbering(scanner, row));
    layout->whole = mostly_whole(layout->body, row, layout->ends) && !has_quoted_name(layout, row);
    return edges->reading.directed ? edge_ends_check_direction(layout) : SHOAL_OK;
}
