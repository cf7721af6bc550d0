#include "io/read/cells.h"

#include "io/read/bytes.h"

#include <string.h>

Scanner scan_start(const Text *text)
{
    Scanner scanner = {.at = text->data, .end = text->data + text->length, .line = 1};
    const char *hint = scanner.at + (scanner.at[0] == '"');
    if (strncmp(hint, "sep=", 4) == 0 && hint[4] && strchr(SEPARATORS, hint[4])) {
        scanner.separator = hint[4];
        scan_skip_line(&scanner);
    }
    return scanner;
}

/* These begin with '#', but are a row's values, which must not vanish as comments. */
static bool is_spreadsheet_error(const char *at)
{
    const size_t hashes = strspn(at, "#");
    if (hashes >= 3 && at[hashes] && strchr("\t;,", at[hashes]))
        return true;
    const size_t capitals = strspn(at + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    const char *after = at + 1 + capitals;
    return strncmp(at, "#N/A", 4) == 0 || strncmp(at, "#NV", 3) == 0 ||
           (capitals >= 3 && (*after == '!' || *after == '?') && after[1] && strchr("\t;,\n", after[1]));
}

int scan_comment(const Scanner *scanner)
{
    if (*scanner->at >= '0' && *scanner->at <= '9')
        return 0;
    const char *at = scanner->at + strspn(scanner->at, " \t");
    /* A row of tab-separated values may begin with empty cells. */
    if (scanner->separator == '\t' && memchr(scanner->at, '\t', (size_t)(at - scanner->at)) && *at != '\n' &&
        at[1] != ' ')
        return 0;
    if (scanner->comment_letters && *at && strchr(scanner->comment_letters, *at))
        return (int)(at + 1 - scanner->at);
    const bool comment = (*at == '#' && !is_spreadsheet_error(at)) || *at == '%' ||
                         strncmp(at, "//", 2) == 0 || strncmp(at, "```", 3) == 0;
    return comment ? (int)(at + strspn(at, "#%/`") - scanner->at) : 0;
}

static const char *line_end(const Scanner *scanner, const char *at)
{
    return memchr(at, '\n', (size_t)(scanner->end - at));
}

void scan_skip_line(Scanner *scanner)
{
    scanner->at = line_end(scanner, scanner->at) + 1;
    scanner->line++;
}

static bool is_blank(char letter) { return letter == ' ' || letter == '\t'; }

static bool separates(const Scanner *scanner, char letter)
{
    return scanner->separator == ' ' ? is_blank(letter) : letter == scanner->separator;
}

static void skip_padding(Scanner *scanner)
{
    while (*scanner->at == ' ' || (*scanner->at == '\t' && scanner->separator != '\t'))
        scanner->at++;
}

/* A '#' that stands alone after a value. */
static bool at_remark(const char *at, const char *start)
{
    return *at == '#' && at > start && is_blank(at[-1]) && (at[1] == ' ' || at[1] == '\n');
}

static Cell trimmed(const char *text, const char *end, bool quoted)
{
    while (text < end && is_blank(*text))
        text++;
    while (end > text && is_blank(end[-1]))
        end--;
    return (Cell){text, (int)(end - text), quoted};
}

static const char *scan_quoted(Scanner *scanner, const char *start, Cell *cell)
{
    const char *text = scanner->at + 1, *at = text;
    int64_t breaks = 0;
    for (; at < scanner->end && at - start < MAX_LINE_BYTES && (at[0] != '"' || at[1] == '"');
         at += 1 + (*at == '"'))
        breaks += *at == '\n';
    if (at == scanner->end || at - start >= MAX_LINE_BYTES)
        return "a quotation mark opens here and is not closed";
    *cell = trimmed(text, at, true);
    scanner->at = at + 1;
    scanner->line += breaks;
    if (!separates(scanner, *scanner->at))
        skip_padding(scanner);
    const bool ended =
        *scanner->at == '\n' || separates(scanner, *scanner->at) || at_remark(scanner->at, start);
    return ended ? NULL : "text follows the closing quotation mark";
}

static const char *scan_cell(Scanner *scanner, const char *start, Cell *cell)
{
    skip_padding(scanner);
    if (*scanner->at == '"')
        return scan_quoted(scanner, start, cell);
    const char *text = scanner->at, *at = text;
    while (*at != '\n' && !separates(scanner, *at) && !at_remark(at, start))
        at++;
    scanner->at = at;
    *cell = trimmed(text, at, false);
    return NULL;
}

/* The usual row has no blanks but separators, and no quotes or remarks. False for any other. */
static bool scan_plain_row(Scanner *scanner, Row *row)
{
    const char separator = scanner->separator, *at = scanner->at;
    int count = 0;
    for (int width = 0; width < MAX_COLUMNS; at++) {
        const char *text = at;
        while ((uint8_t)*at > '#' && *at != separator)
            at++;
        if (at == text && separator == ' ' && *at == ' ')
            continue;
        row->cells[width++] = (Cell){text, (int)(at - text), false};
        count = at > text ? width : count;
        if (*at == '\n') {
            row->count = count;
            row->width = width;
            scanner->at = at + 1;
            scanner->line++;
            return true;
        }
        if (*at != separator)
            break;
    }
    return false;
}

void scan_row(Scanner *scanner, Row *row)
{
    const char *start = scanner->at;
    *row = (Row){.cells = row->cells, .line = scanner->line, .start = start};
    if (scan_plain_row(scanner, row))
        return;
    for (;; scanner->at++) {
        row->problem = row->width == MAX_COLUMNS ? "a row may have at most 4096 columns"
                                                 : scan_cell(scanner, start, &row->cells[row->width]);
        if (row->problem)
            break;
        if (row->cells[row->width++].length > 0)
            row->count = row->width;
        if (!separates(scanner, *scanner->at))
            break;
    }
    scan_skip_line(scanner);
}

void scan_peek(Scanner scanner, char separator, Row *row)
{
    scanner.separator = separator;
    scan_row(&scanner, row);
}

bool scan_data(Scanner *scanner, Row *row)
{
    while (scanner->at < scanner->end) {
        if (scan_comment(scanner)) {
            scanner->comments++;
            scan_skip_line(scanner);
            continue;
        }
        scan_row(scanner, row);
        if (row->count > 0 || row->problem)
            return true;
    }
    return false;
}
