/* Tables in text or HDF5. Open one, say which columns are wanted, then read it.
 *
 * Errors give the place and the cause, and leave the file's name to the caller. */
#ifndef SHOAL_IO_READ_TABLE_H
#define SHOAL_IO_READ_TABLE_H

#include "base/arena.h"
#include "io/read/cells.h"

/* The names that columns may have, by which a header is told from a title. */
typedef struct Vocabulary {
    const char **names;
    int64_t count;
    const char *refused; /* one of them that is known only to be refused, and so never suggested; or NULL */
} Vocabulary;

/* Puts the names in the order that the other functions need. */
void vocabulary_sort(Vocabulary *vocabulary);

/* How many names a heading fits, and the first of them. An exact match is the only one; otherwise letter case
 * and a unit, as in "Mass (kg)", do not count. */
int64_t vocabulary_find(const Vocabulary *vocabulary, Cell heading, const char **name);

Cell heading_without_unit(Cell heading);

/* USE_TIMES is USE_FINITE, or in a text ISO dates, which count days from the first row. */
typedef enum Use { USE_NONE, USE_FINITE, USE_NUMBERS, USE_TIMES, USE_TEXT } Use;

enum { MOST_TITLES = 1002 /* with the header and the first row */ };

typedef struct Column {
    Cell heading;     /* empty if it has none */
    const char *name; /* of the vocabulary, if it matches one */
    Use use;
    double *values; /* for numbers */
    Cell *cells;    /* for text */
} Column;

/* The first number with some decimal mark, and whether any shows that the mark is not one for thousands. */
typedef struct Mark {
    int64_t line;
    int column;
    Cell cell;
    bool decimal;
} Mark;

/* Starts zeroed, but for the names that the user may have given its columns. */
typedef struct Table {
    const char *const *given; /* NULL for a column to skip */
    int given_count;
    bool can_be_given; /* so messages may advise that */

    Column *columns;
    int column_count;
    int64_t rows;
    int64_t *lines; /* where each row of a text begins */
    Text remarks;   /* how the file was understood, as clauses that each begin with "; " */

    Arena arena;
    Text bytes;
    Scanner body; /* after the header of a text */
    Row row;
    Mark point, comma;
    bool dated; /* its times are dates */
    Date first_date;
    int named_width;        /* columns up to the last with a heading */
    struct Hdf5Table *hdf5; /* NULL for a text */
} Table;

/* `path` may be FILE:/PLACE, for a group or dataset of an HDF5 file. */
shoal_code table_open_file(Table *table, const char *path, const Vocabulary *vocabulary);
/* Opens what is in table->bytes. */
shoal_code table_open(Table *table, const Vocabulary *vocabulary);
shoal_code table_read(Table *table);
void table_close(Table *table);

/* Instead of table_read: puts each row in table->row, calls `visit`, and keeps nothing of a text. Wanted
 * columns have USE_TEXT. Cells stay valid until the table is closed. */
typedef shoal_code RowVisitor(void *context);
shoal_code table_visit(Table *table, RowVisitor *visit, void *context);

/* For a visitor: reads a cell as a finite number; and puts the place of a cell, or of the row if `column` is
 * -1, before the latest error. */
shoal_code table_number(Table *table, int column, double *value);
shoal_code table_blame(const Table *table, int column);

/* No fewer than an open text has; 0 for HDF5. */
int64_t table_most_rows(const Table *table);

/* Gives each column that has no name, and matches one, that name and USE_NUMBERS. Fails on a repeat. */
shoal_code table_name_columns(Table *table, const Vocabulary *vocabulary);
/* Fails if a column without a name is likely to be a misspelling. */
shoal_code table_refuse_slips(const Table *table, const Vocabulary *vocabulary);
/* Does both, and fails if no column matches. */
shoal_code table_match(Table *table, const Vocabulary *vocabulary);

/* Instead of table_match, if the names are given. Sets `id` if a column is called that. */
shoal_code table_take_given(Table *table, const Vocabulary *vocabulary, const Column **id);

/* False for the datasets of an HDF5 group, which come in the order of their names. */
bool table_has_order(const Table *table);

/* Appends a line, which begins with `prefix`, for each column that matched no name, but for `except`. */
void table_report_ignored(const Table *table, const Vocabulary *vocabulary, const Column *except,
                          const char *prefix, Text *notices);

/* "line 7", or "index 5" in HDF5. */
Shown table_place(const Table *table, int64_t row);

/* The parts of table_open and table_read. `path` is NULL if the file is in table->bytes. */
shoal_code text_table_open(Table *table, const Vocabulary *vocabulary);
shoal_code text_table_open_given(Table *table);
shoal_code text_table_read(Table *table);
shoal_code text_table_visit(Table *table, RowVisitor *visit, void *context);
shoal_code hdf5_table_open(Table *table, const char *path, const char *place, const Vocabulary *vocabulary);
shoal_code hdf5_table_read(Table *table);
void hdf5_table_close(Table *table);

/* Makes room for `rows` in each wanted column. */
shoal_code table_reserve(Table *table, int64_t rows);

#endif
