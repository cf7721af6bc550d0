/* Finds a text table's separator and header, below any titles and comments.
 *
 * The header is the line with known names that a row of numbers fits. It may be a comment, as NumPy writes
 * it. Without such a line, the table starts at the first row that is mostly numbers. */
#include "io/read/table.h"

#include <string.h>

enum { MOST_CANDIDATES = 40 };

/* A line, read as a header with one separator. */
typedef struct Candidate {
    Scanner start; /* its `at` is NULL if there is no header */
    bool comment;
    char row_separator; /* NumPy's header keeps its own, whatever separates the values */
    int count, width;
    int matches;
    uint8_t matched[MAX_COLUMNS / 8];
} Candidate;

typedef struct Search {
    const Vocabulary *vocabulary;
    const char *separators;
    Row *row;
    Candidate candidates[MOST_CANDIDATES];
    int count;
} Search;

static Candidate read_candidate(const Search *search, Scanner line, char separator)
{
    const int mark = scan_comment(&line);
    Candidate candidate = {.start = line, .comment = mark > 0, .row_separator = separator};
    candidate.start.at += mark;
    candidate.start.separator = separator;
    const Row *row = search->row;
    scan_peek(candidate.start, separator, search->row);
    candidate.count = row->count;
    candidate.width = row->width;
    for (int i = 0; i < row->count && !row->problem; i++) {
        const char *name = NULL;
        if (vocabulary_find(search->vocabulary, row->cells[i], &name) > 0) {
            candidate.matches++;
            candidate.matched[i / 8] |= 1U << i % 8;
        }
    }
    return candidate;
}

/* When the list is full, the oldest leaves it. */
static void offer(Search *search, Scanner line)
{
    for (const char *separator = search->separators; *separator; separator++) {
        const Candidate candidate = read_candidate(search, line, *separator);
        if (candidate.matches == 0)
            continue;
        if (search->count == MOST_CANDIDATES)
            memmove(search->candidates, search->candidates + 1, (size_t)--search->count * sizeof candidate);
        search->candidates[search->count++] = candidate;
    }
}

/* R writes each row's name, and no heading above it. Without quotation marks, only their values tell such
 * names from a column whose heading is missing. This reads the row at `line`. */
static bool has_row_name(const Candidate *header, Scanner line, Row *row)
{
    line.separator = header->row_separator;
    Scanner ahead = line;
    if (!scan_data(&ahead, row) || row->count != header->count + 1 || header->width != header->count)
        return false;
    if (row->cells[0].quoted || header->comment || row->line != header->start.line + 1)
        return row->cells[0].quoted;
    Reading reading;
    const bool number_follows = cell_number(row->cells[1], &reading);
    const FirstCells first = survey_first_cells(line, row);
    (void)scan_data(&line, row);
    return first.words ? first.distinct && number_follows
                       : first.from_one && (first.rows > 1 || line.separator != ',');
}

/* How many of the header's known columns have a number or a date in this line; 0 if it is of another width.
 */
static int count_fitting(const Candidate *header, Scanner line, Row *row)
{
    scan_peek(line, header->row_separator, row);
    const int shift = row->count == header->count + 1 && has_row_name(header, line, row);
    if (row->problem || row->width < header->count || row->count > header->width + shift)
        return 0;
    int fitting = 0;
    Reading reading;
    Date date;
    for (int i = 0; i < header->count; i++)
        fitting += header->matched[i / 8] >> i % 8 & 1 && (cell_number(row_cell(row, i + shift), &reading) ||
                                                           cell_date(row_cell(row, i + shift), &date));
    return fitting;
}

/* Sets the separator of the rows. A line needs mostly known names to be a header for another than its own. */
static bool fits(const Search *search, Candidate *header, Scanner line)
{
    char best = header->row_separator = header->start.separator;
    int most = count_fitting(header, line, search->row);
    const bool known = header->count > 1 && (header->comment ? 2 : 1) * header->matches >= header->count;
    for (const char *other = search->separators; known && most < header->matches && *other; other++) {
        header->row_separator = *other;
        const int fitting = count_fitting(header, line, search->row);
        if (fitting > most && search->row->count == header->count) {
            most = fitting;
            best = *other;
        }
    }
    header->row_separator = best;
    return most > 0;
}

static bool beats(const Candidate *later, const Candidate *best)
{
    if (later->comment != best->comment)
        return best->comment;
    return later->matches > best->matches ||
           (later->matches == best->matches && later->comment && later->start.line != best->start.line);
}

static shoal_code choose(Search *search, Scanner line, const Candidate **best)
{
    for (Candidate *next = search->candidates; next < search->candidates + search->count; next++) {
        if (!fits(search, next, line))
            continue;
        if (*best && !next->comment && !(*best)->comment && next->start.line != (*best)->start.line)
            return FAIL(SHOAL_ERROR_INPUT,
                        "lines %" PRId64 " and %" PRId64 " could both be the header; begin the other with #",
                        (*best)->start.line, next->start.line);
        if (!*best || beats(next, *best))
            *best = next;
    }
    return SHOAL_OK;
}

static shoal_code find_by_names(Search *search, Scanner line, const Candidate **header)
{
    for (int titles = 0; line.at < line.end && titles < MOST_TITLES && !*header; scan_skip_line(&line)) {
        if (!scan_comment(&line) && *line.at != '\n') {
            TRY(choose(search, line, header));
            titles++;
        }
        if (!*header)
            offer(search, line);
    }
    return SHOAL_OK;
}

/* The separator that makes the largest share of the line numbers, if that is at least a half; else 0. */
static char separator_of_numbers(const Search *search, Scanner line)
{
    char best = 0;
    double best_score = 0;
    for (const char *separator = search->separators; *separator; separator++) {
        const Row *row = search->row;
        scan_peek(line, *separator, search->row);
        int numbers = 0;
        Reading reading;
        for (int i = 0; i < row->count; i++)
            numbers += cell_number(row->cells[i], &reading);
        const double score = numbers ? (double)numbers / row->count + (row->count > 1 ? 0.01 : 0) : 0;
        if (score >= 0.5 && score > best_score) {
            best = *separator;
            best_score = score;
        }
    }
    return best;
}

/* Finds the first row of numbers. The line before it is the header, unless it is narrower, as a title is. */
static bool find_by_shape(const Search *search, Scanner line, Candidate *header, Scanner *body)
{
    Scanner previous = {0};
    for (int titles = 0; line.at < line.end && titles < MOST_TITLES; scan_skip_line(&line)) {
        if (scan_comment(&line) || line.at[strspn(line.at, SEPARATORS)] == '\n')
            continue;
        line.separator = separator_of_numbers(search, line);
        if (line.separator) {
            *body = line;
            if (previous.at)
                *header = read_candidate(search, previous, line.separator);
            scan_peek(line, line.separator, search->row);
            if (header->matches == 0 && header->count != search->row->count &&
                !(previous.at && has_row_name(header, line, search->row)))
                *header = (Candidate){0};
            return true;
        }
        previous = line;
        titles++;
    }
    return false;
}

/* A line with known names that no row fits: reading its rows says what is wrong with them. */
static const Candidate *likeliest(const Search *search)
{
    const Candidate *best = NULL;
    for (const Candidate *next = search->candidates; next < search->candidates + search->count; next++)
        if ((!next->comment || next->matches == next->count) && (!best || beats(next, best)))
            best = next;
    return best;
}

static shoal_code make_columns(Table *table, const Candidate *header)
{
    Row *row = &table->row;
    if (header->start.at) {
        table->body = header->start;
        scan_row(&table->body, row);
        table->body.separator = header->row_separator;
    }
    Scanner ahead = table->body;
    (void)scan_data(&ahead, row);
    const int shift = header->start.at && has_row_name(header, table->body, row);
    if (shift)
        text_printf(&table->remarks, "; each row begins with its name, as R writes it");
    const int count = header->start.at ? header->width + shift : row->count;
    table->columns = arena_take(&table->arena, count, sizeof *table->columns);
    if (!table->columns)
        return FAIL_MEMORY();
    table->column_count = count;
    table->named_width = header->start.at ? header->count + shift : count;
    row->count = 0;
    if (header->start.at)
        scan_peek(header->start, header->start.separator, row);
    for (int i = 0; i < count; i++)
        table->columns[i].heading = i < shift ? cell_of("") : row_cell(row, i - shift);
    return row_check(row);
}

/* R's CSV of one column, without quotation marks, also reads as numbers with decimal commas. */
static shoal_code refuse_counting_commas(Table *table)
{
    Scanner rows = table->body;
    if (table->column_count != 1 || rows.separator == ',')
        return SHOAL_OK;
    rows.separator = ',';
    const FirstCells first = survey_first_cells(rows, &table->row);
    if (first.rows < 2 || !first.distinct || !scan_data(&rows, &table->row) || table->row.count != 2 ||
        cell_compare(table->row.cells[0], "0") == 0)
        return SHOAL_OK;
    return FAIL_AT(&table->row, 0, "%s",
                   "the comma could be a decimal mark, or follow the row's number; say which with a first "
                   "line sep=; or sep=,");
}

/* Between blanks, "Time (s)" would be two headings, and shift those after it. */
static shoal_code refuse_loose_units(const Table *table, const Candidate *header)
{
    for (int i = 1; header->start.separator == ' ' && i < table->named_width; i++) {
        const Cell heading = table->columns[i].heading;
        if (!heading.quoted && heading.length > 0 && (heading.text[0] == '(' || heading.text[0] == '['))
            return FAIL_AT(&header->start, i,
                           "'%s' could be a column, or part of the heading before it; put a heading with "
                           "spaces in quotation marks",
                           cell_show(heading).text);
    }
    return SHOAL_OK;
}

static void remark_on_titles(Table *table, Scanner line, const Candidate *header)
{
    const int64_t first = header->start.at ? header->start.line : table->body.line;
    line.separator = table->body.separator;
    if (scan_data(&line, &table->row) && table->row.line < first)
        text_printf(&table->remarks, "; the table begins at line %" PRId64, first);
}

shoal_code text_table_open(Table *table, const Vocabulary *vocabulary)
{
    const Scanner start = scan_start(&table->bytes);
    const char given[2] = {start.separator, '\0'};
    Search search = {
        .vocabulary = vocabulary, .separators = given[0] ? given : SEPARATORS, .row = &table->row};
    table->row.cells = arena_take(&table->arena, MAX_COLUMNS, sizeof(Cell));
    if (!table->row.cells)
        return FAIL_MEMORY();
    if (table->given_count > 0)
        return text_table_open_given(table);
    const Candidate *header = NULL;
    Candidate unnamed = {0};
    TRY(find_by_names(&search, start, &header));
    if (!header) {
        const bool numbers = find_by_shape(&search, start, &unnamed, &table->body);
        header = likeliest(&search);
        if (numbers &&
            (!header || (unnamed.start.at && header->matches < header->count && unnamed.matches == 0)))
            header = &unnamed;
    }
    if (!header)
        return FAIL(SHOAL_ERROR_INPUT,
                    "found neither a header with a known name nor a row of numbers (a row may "
                    "have 4096 columns, and 1000 lines may precede it)");
    TRY(make_columns(table, header));
    TRY(refuse_loose_units(table, header));
    remark_on_titles(table, start, header);
    return given[0] ? SHOAL_OK : refuse_counting_commas(table);
}
