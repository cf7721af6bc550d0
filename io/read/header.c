/* Finds a text table's separator and header, below any titles and comments.
 *
 * The header is the line with known names that a row of numbers fits. It may be a comment, as NumPy writes
 * it. Without such a line, the table starts at the first row that is mostly numbers. */
#include "io/read/table.h"

#include <string.h>

enum { MOST_CANDIDATES = 40, MOST_TITLES = 1002 /* with the header and the first row */ };

/* A line, read as a header with one separator. */
typedef struct Candidate {
    Scanner start; /* its `at` is NULL if there is no header */
    bool comment;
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

static void peek(Scanner scanner, char separator, Row *row)
{
    scanner.separator = separator;
    scan_row(&scanner, row);
}

static Candidate read_candidate(const Search *search, Scanner line, char separator)
{
    const int mark = scan_comment(&line);
    Candidate candidate = {.start = line, .comment = mark > 0};
    candidate.start.at += mark;
    candidate.start.separator = separator;
    const Row *row = search->row;
    peek(candidate.start, separator, search->row);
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

/* R writes each row's name in quotes, and no heading above it. */
static bool has_row_name(const Candidate *header, const Row *row)
{
    return row->count == header->count + 1 && header->width == header->count && row->cells[0].quoted;
}

static bool fits(const Candidate *header, Scanner line, Row *row)
{
    peek(line, header->start.separator, row);
    const int shift = has_row_name(header, row);
    if (row->problem || row->width < header->count || row->count > header->width + shift)
        return false;
    Reading reading;
    for (int i = 0; i < header->count; i++)
        if (header->matched[i / 8] >> i % 8 & 1 && cell_number(row_cell(row, i + shift), &reading))
            return true;
    return false;
}

static bool beats(const Candidate *later, const Candidate *best)
{
    if (later->comment != best->comment)
        return best->comment;
    return later->matches > best->matches ||
           (later->matches == best->matches && later->comment && later->start.line != best->start.line);
}

static shoal_code choose(const Search *search, Scanner line, const Candidate **best)
{
    for (const Candidate *next = search->candidates; next < search->candidates + search->count; next++) {
        if (!fits(next, line, search->row))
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
        peek(line, *separator, search->row);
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
            peek(line, line.separator, search->row);
            if (header->matches == 0 && header->count != search->row->count &&
                !has_row_name(header, search->row))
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
    }
    Scanner ahead = table->body;
    const bool has_rows = scan_data(&ahead, row);
    const int shift = header->start.at && has_rows && has_row_name(header, row);
    const int count = header->start.at ? header->width + shift : row->count;
    table->columns = arena_take(&table->arena, count, sizeof *table->columns);
    if (!table->columns)
        return FAIL_MEMORY();
    table->column_count = count;
    table->named_width = header->start.at ? header->count + shift : count;
    row->count = 0;
    if (header->start.at)
        peek(header->start, header->start.separator, row);
    for (int i = 0; i < count; i++)
        table->columns[i].heading = i < shift ? cell_of("") : row_cell(row, i - shift);
    return row_check(row);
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
    remark_on_titles(table, start, header);
    return SHOAL_OK;
}
