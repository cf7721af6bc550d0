/* Matches a table's headings with the names that it may set. */
#include "base/util.h"
#include "io/read/table.h"

#include <stdlib.h>
#include <string.h>

static int compare_names(const void *a, const void *b)
{
    return cell_compare(cell_of(*(const char *const *)a), *(const char *const *)b);
}

void vocabulary_sort(Vocabulary *vocabulary)
{
    qsort(vocabulary->names, (size_t)vocabulary->count, sizeof *vocabulary->names, compare_names);
}

static bool is_exactly(Cell heading, const char *name)
{
    return strlen(name) == (size_t)heading.length && memcmp(heading.text, name, (size_t)heading.length) == 0;
}

static int64_t find_in_any_case(const Vocabulary *vocabulary, Cell heading, const char **name)
{
    int64_t first = 0;
    for (int64_t end = vocabulary->count; first < end;) {
        const int64_t middle = (first + end) / 2;
        if (cell_compare(heading, vocabulary->names[middle]) > 0)
            first = middle + 1;
        else
            end = middle;
    }
    int64_t found = 0;
    for (; first + found < vocabulary->count && cell_compare(heading, vocabulary->names[first + found]) == 0;
         found++) {
        *name = vocabulary->names[first + found];
        if (is_exactly(heading, *name))
            return 1;
    }
    return found;
}

/* Brackets around digits are an index, not a unit. */
Cell heading_without_unit(Cell heading)
{
    const char last = (char)(heading.length > 0 ? heading.text[heading.length - 1] : 0);
    const char *open = last == ')' || last == ']'
                           ? memrchr(heading.text, last == ')' ? '(' : '[', (size_t)heading.length)
                           : NULL;
    if (!open || strspn(open + 1, "0123456789") == (size_t)(heading.text + heading.length - open - 2))
        return heading;
    heading.length = (int)(open - heading.text);
    while (heading.length > 0 && heading.text[heading.length - 1] == ' ')
        heading.length--;
    return heading;
}

int64_t vocabulary_find(const Vocabulary *vocabulary, Cell heading, const char **name)
{
    return find_in_any_case(vocabulary, heading_without_unit(heading), name);
}

static Column *column_named(const Table *table, const char *name)
{
    for (int i = 0; i < table->column_count; i++)
        if (table->columns[i].name == name)
            return &table->columns[i];
    return NULL;
}

/* Exact headings go first. An inexact one for a name that has an exact one is some other quantity. */
static shoal_code match_column(Table *table, const Vocabulary *vocabulary, Column *column, bool exact)
{
    const char *name = NULL;
    const int64_t found = vocabulary_find(vocabulary, column->heading, &name);
    const int number = (int)(column - table->columns) + 1;
    if (found == 0 || column->name || is_exactly(column->heading, name) != exact)
        return SHOAL_OK;
    if (found > 1)
        return FAIL(SHOAL_ERROR_INPUT,
                    "column %d, '%s', fits several names that differ in case, such as '%s'", number,
                    cell_show(column->heading).text, name);
    const Column *earlier = column_named(table, name);
    if (earlier && is_exactly(earlier->heading, name) == exact)
        return FAIL(SHOAL_ERROR_INPUT, "columns %d and %d both give '%s'",
                    (int)(earlier - table->columns) + 1, number, name);
    if (earlier)
        return SHOAL_OK;
    column->name = name;
    column->use = USE_NUMBERS;
    if (!exact)
        text_printf(&table->remarks, "; '%s' is %s", cell_show(column->heading).text, name);
    return SHOAL_OK;
}

static bool counts_rows(Cell heading)
{
    return heading.length == 0 || cell_is_one_of(heading, "id idx index row run case name label unnamed0");
}

static bool is_symbol_of(Cell heading, const char *name)
{
    static const char *const greek[] = {"alpha",   "beta", "gamma", "delta",  "epsilon", "zeta", "eta",
                                        "theta",   "iota", "kappa", "lambda", "mu",      "nu",   "xi",
                                        "omicron", "pi",   "rho",   "sigma",  "sigma",   "tau",  "upsilon",
                                        "phi",     "chi",  "psi",   "omega"};
    if (heading.length != 2 || (heading.text[0] & 0xe0) != 0xc0)
        return false;
    const unsigned point = (heading.text[0] & 0x1fU) << 6 | (heading.text[1] & 0x3fU), letter = point - 0x3b1;
    return cell_compare(cell_of(name), point == 0xb5              ? "mu"
                                       : letter < COUNT_OF(greek) ? greek[letter]
                                                                  : "") == 0;
}

/* "q_2" for q[2], "x0" for x, or "q" and "q[9]" for an element of q. */
static bool is_other_spelling(Cell heading, const char *name)
{
    const size_t stem = strcspn(name, "[");
    if (cell_is_one_of(heading, name) || is_symbol_of(heading, name) ||
        (!strcmp(name, "t1") && cell_is_one_of(heading, "tend tmax tfinal tstop")))
        return true;
    if (name[stem] == '[')
        return (size_t)heading.length >= stem && memcmp(heading.text, name, stem) == 0 &&
               ((size_t)heading.length == stem || heading.text[stem] == '[' || heading.text[stem] == '(');
    const char *zero = memrchr(heading.text, '0', (size_t)heading.length);
    return zero && zero >= heading.text + heading.length - 2 &&
           cell_is_one_of((Cell){.text = heading.text, .length = (int)(zero - heading.text)}, name) &&
           (zero[1] == ')' || zero == heading.text + heading.length - 1);
}

/* The name nearest to a heading. A slip is likely only if no other column gives that name; in one or two
 * letters, any change makes another word. */
static const char *nearest_name(const Table *table, const Vocabulary *vocabulary, Cell heading, bool *likely)
{
    heading = heading_without_unit(heading);
    const Shown wanted = cell_show(heading);
    Nearest nearest = {.wanted = wanted.text};
    for (int64_t i = 0; i < vocabulary->count; i++) {
        const char *name = vocabulary->names[i];
        if (name == vocabulary->refused)
            continue;
        if (is_other_spelling(heading, name) && (strchr(name, '[') || !column_named(table, name))) {
            *likely = true;
            return name;
        }
        nearest_offer(&nearest, name);
    }
    const size_t length = strlen(nearest.best), letters = length + (size_t)heading.length;
    const size_t slips = letters >= 12 ? 2 : letters >= 5 && length > 1 ? 1 : 0;
    *likely = nearest.distance <= slips && !counts_rows(heading) && !column_named(table, nearest.best);
    return nearest.best;
}

shoal_code table_name_columns(Table *table, const Vocabulary *vocabulary)
{
    for (int i = 0; i < 2 * table->column_count; i++)
        TRY(match_column(table, vocabulary, &table->columns[i % table->column_count],
                         i < table->column_count));
    return SHOAL_OK;
}

shoal_code table_refuse_slips(const Table *table, const Vocabulary *vocabulary)
{
    for (const Column *column = table->columns; column < table->columns + table->column_count; column++) {
        bool likely = false;
        if (column->name || column->heading.length == 0)
            continue;
        const char *nearest = nearest_name(table, vocabulary, column->heading, &likely);
        if (likely)
            return FAIL(SHOAL_ERROR_INPUT,
                        "column %d, '%s', matches no name; did you mean '%s'? If not, rename it%s",
                        (int)(column - table->columns) + 1, cell_show(column->heading).text, nearest,
                        table->can_be_given ? ", or name the columns with --columns" : "");
    }
    return SHOAL_OK;
}

shoal_code table_match(Table *table, const Vocabulary *vocabulary)
{
    TRY(table_name_columns(table, vocabulary));
    TRY(table_refuse_slips(table, vocabulary));
    const Column *example = NULL;
    bool matched = false, likely = false;
    for (const Column *column = table->columns; column < table->columns + table->column_count; column++) {
        matched |= column->name != NULL;
        if (!column->name && column->heading.length > 0 && (!example || counts_rows(example->heading)))
            example = column;
    }
    if (matched)
        return SHOAL_OK;
    if (!example)
        return FAIL(SHOAL_ERROR_INPUT,
                    "the table has no header; name each column in a line above the values%s",
                    table->can_be_given ? ", or with --columns" : "");
    return FAIL(SHOAL_ERROR_INPUT,
                "no column matches a parameter or state; the name nearest to '%s' is '%s'%s",
                cell_show(example->heading).text, nearest_name(table, vocabulary, example->heading, &likely),
                table->can_be_given ? ", and --columns gives other names" : "");
}

void table_report_ignored(const Table *table, const Vocabulary *vocabulary, const Column *except,
                          const char *prefix, Text *notices)
{
    enum { MOST_REPORTED = 10 };
    int ignored = 0;
    for (int i = 0; i < table->column_count && (table->hdf5 || i < table->named_width); i++) {
        const Column *column = &table->columns[i];
        bool likely = false;
        if (column->name || column == except || ++ignored > MOST_REPORTED)
            continue;
        if (column->heading.length == 0)
            text_printf(notices, "%s: ignored column %d, which has no name\n", prefix, i + 1);
        else
            text_printf(notices, "%s: ignored column '%s' (the nearest name is '%s')\n", prefix,
                        cell_show(column->heading).text,
                        nearest_name(table, vocabulary, column->heading, &likely));
    }
    if (ignored > MOST_REPORTED)
        text_printf(notices, "%s: ignored %d more columns\n", prefix, ignored - MOST_REPORTED);
}
