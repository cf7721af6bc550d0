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

static int column_called(const Row *row, const char *words)
{
    for (int i = 0; i < row->count; i++)
        if (cell_is_one_of(row->cells[i], words))
            return i;
    return -1;
}

static const char source_words[] =
    "source src from fromnodeid fromnode fromid sourceid sourcenode node1 nodea "
    "agent1 vertex1 id1 origin sender";
static const char target_words[] = "target dst dest to tonodeid tonode toid targetid targetnode node2 nodeb "
                                   "agent2 vertex2 id2 destination receiver";

static bool take_known_header(const Row *row, EdgeLayout *layout)
{
    const int source = column_called(row, source_words), target = column_called(row, target_words);
    if (source < 0 || target < 0)
        return false;
    layout->ends[0] = source;
    layout->ends[1] = target;
    layout->named_ends = true;
    return true;
}

/* The ends are the first two columns that are not plainly something else. */
static void take_other_header(const Row *row, EdgeLayout *layout)
{
    int ends[2], found = 0;
    for (int i = 0; i < row->count && found < 2; i++)
        if (row->cells[i].length &&
            !cell_is_one_of(row->cells[i], "id index edge edgeid link unnamed0 weight type time"))
            ends[found++] = i;
    if (found == 2)
        memcpy(layout->ends, ends, sizeof ends);
}

static void start_below(Scanner after, const Row *header, EdgeLayout *layout)
{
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
        if (row->count == width && take_known_header(row, layout)) {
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

static bool find_known_header(Scanner scanner, Row *row, EdgeLayout *layout)
{
    for (int i = 0; i < SAMPLED_ROWS && scan_data(&scanner, row) && !(is_whole(row, 0) && is_whole(row, 1));
         i++) {
        const bool known = take_known_header(row, layout);
        if (known || (i == 0 && row->count > 2 && !row_has_numbers(row) &&
                      column_called(row, "weight") >= 0 && edge_row_width(row) == row->count)) {
            if (!known)
                take_other_header(row, layout);
            start_below(scanner, row, layout);
            return true;
        }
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
    take_other_header(row, layout);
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
    TRY(layout->has_header ? skip_row_names(row, layout) : refuse_numbering(scanner, row));
    layout->whole = mostly_whole(layout->body, row, layout->ends);
    if (edges->reading.directed && (cell_is_one_of(edge_heading(layout, layout->ends[0]), target_words) ||
                                    cell_is_one_of(edge_heading(layout, layout->ends[1]), source_words)))
        return FAIL(SHOAL_ERROR_INPUT, "the links could go from column %d to %d, or back; " NAME_THE_ENDS,
                    layout->ends[0] + 1, layout->ends[1] + 1);
    return SHOAL_OK;
}
