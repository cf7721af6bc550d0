/* Splits decoded text into rows of cells, and reads the numbers and words in them. */
#ifndef SHOAL_IO_READ_CELLS_H
#define SHOAL_IO_READ_CELLS_H

#include "base/error.h"
#include "base/text.h"

#include <inttypes.h>

enum { MAX_COLUMNS = 4096, SAMPLED_ROWS = 50 /* from which a layout is told */ };

/* In the order in which they are tried. A space stands for any run of spaces and tabs. */
#define SEPARATORS "\t;,| "

/* Without its quotes and the blanks around it. */
typedef struct Cell {
    const char *text;
    int length;
    bool quoted;
} Cell;

typedef struct Row {
    Cell *cells;  /* room for MAX_COLUMNS */
    int count;    /* up to the last cell that is not empty */
    int width;    /* with the empty cells at the end */
    int64_t line; /* where it begins */
    const char *start;
    const char *problem; /* why cell `width`, from 0, cannot be read; or NULL */
} Row;

/* A place at the start of a line. Copy it to look ahead. */
typedef struct Scanner {
    const char *at, *end;
    int64_t line;
    char separator;              /* one of SEPARATORS */
    int64_t comments;            /* lines that scan_data skipped */
    const char *comment_letters; /* more that begin a comment; may be NULL */
} Scanner;

/* Starts on the result of bytes_decode. Takes a first line such as "sep=;", and else leaves the separator 0.
 */
Scanner scan_start(const Text *text);

/* The bytes of the mark, if this line is a comment; else 0. */
int scan_comment(const Scanner *scanner);
void scan_skip_line(Scanner *scanner);
void scan_row(Scanner *scanner, Row *row);
void scan_peek(Scanner scanner, char separator, Row *row);

/* The next row that is neither a comment nor empty. False at the end. */
bool scan_data(Scanner *scanner, Row *row);

#define FAIL_AT(row, column, format, ...)                                                                    \
    FAIL(SHOAL_ERROR_INPUT, "line %" PRId64 ", column %d: " format, (row)->line, (column) + 1, __VA_ARGS__)

static inline shoal_code row_check(const Row *row)
{
    return row->problem ? FAIL_AT(row, row->width, "%s", row->problem) : SHOAL_OK;
}

static inline Cell row_cell(const Row *row, int column)
{
    return column < row->count ? row->cells[column] : (Cell){.text = ""};
}

Cell cell_of(const char *text);

/* Orders ASCII letters without their case, in any locale. */
int cell_compare(Cell cell, const char *word);

/* `words` is a list that single spaces separate. Ignores case, and the cell's spaces and punctuation. */
bool cell_is_one_of(Cell cell, const char *words);

/* Short, and without control characters, for a message. */
typedef struct Shown {
    char text[64];
} Shown;
Shown cell_show(Cell cell);

typedef struct Reading {
    double value;
    char mark;    /* the decimal mark: '.', ',' or 0 */
    bool grouped; /* the mark could separate thousands, as in 1,234 */
} Reading;

/* A decimal number or an infinity, with either mark, and E or D before the exponent. Not NaN, and not a
 * number that overflows. */
bool cell_number(Cell cell, Reading *reading);
bool row_has_numbers(const Row *row);

/* A whole number that is not negative, such as 12, 12.0 or 1.2e+01. */
bool cell_whole(Cell cell, int64_t *value);

typedef struct Date {
    int64_t seconds; /* since 1970 */
    double fraction;
    bool zoned;
} Date;

/* Such as 2020-03, 2020-03-01, 2020-03-01 12:30 or 2020-03-01T12:30:15.5+01:00. */
bool cell_date(Cell cell, Date *date);

/* What the first cells of the next rows have in common, as far as they are sampled. */
typedef struct FirstCells {
    int rows;
    bool from_zero, from_one; /* they count the rows */
    bool distinct, words;
} FirstCells;
FirstCells survey_first_cells(Scanner scanner, Row *row);

/* Whether the cells from `first` on are just 0, 1, 2 and so on. */
bool row_counts_columns(const Row *row, int first);
bool row_has_fractions(const Row *row);

/* The next comment with no blank after its mark, such as "#1,5", read as a row. False at the end. */
bool scan_doubtful_comment(Scanner *scanner, Row *row);
shoal_code refuse_doubtful_comment(const Row *row);

#endif
