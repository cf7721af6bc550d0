/* Finds the times and the values of a force among a table's columns. */
#include "io/read/roles.h"

#include <string.h>

enum { TIMES, VALUES };

#define CHOOSE "choose with table:FILE:time=COLUMN,value=COLUMN"

Vocabulary force_vocabulary(const ForceColumns *wanted, const char *names[FORCE_NAMES])
{
    Vocabulary vocabulary = {.names = names, .count = 0};
    const char *const all[FORCE_NAMES] = {"t", "time", "value", wanted->param, wanted->time, wanted->value};
    int64_t number = 0;
    for (int i = 0; i < FORCE_NAMES; i++)
        if (all[i] && !cell_whole(cell_of(all[i]), &number))
            names[vocabulary.count++] = all[i];
    vocabulary_sort(&vocabulary);
    return vocabulary;
}

/* How a heading can fit a word. */
typedef bool Fit(Cell heading, const char *word);

static bool is_exactly(Cell heading, const char *word)
{
    return strlen(word) == (size_t)heading.length && memcmp(heading.text, word, strlen(word)) == 0;
}

static bool is_but_for_unit(Cell heading, const char *word)
{
    return is_exactly(heading_without_unit(heading), word);
}

static bool is_in_any_case(Cell heading, const char *word)
{
    return cell_compare(heading_without_unit(heading), word) == 0;
}

static bool is_among(Cell heading, const char *words)
{
    return cell_is_one_of(heading_without_unit(heading), words);
}

/* Claims the free column that fits, unless `*column` has one. Gives how many fit; only a lone one is claimed.
 */
static int claim(Table *table, Fit *fits, const char *word, Column **column)
{
    Column *found = NULL;
    int count = 0;
    for (Column *next = table->columns; !*column && next < table->columns + table->named_width; next++) {
        if (next->use == USE_NONE && fits(next->heading, word)) {
            found = next;
            count++;
        }
    }
    if (count == 1) {
        found->use = USE_FINITE;
        *column = found;
    }
    return count;
}

/* The closest fit wins. */
static shoal_code claim_name(Table *table, const char *name, bool any_case, Column **column)
{
    if (claim(table, is_exactly, name, column) > 1 || claim(table, is_but_for_unit, name, column) > 1 ||
        (any_case && claim(table, is_in_any_case, name, column) > 1))
        return FAIL(SHOAL_ERROR_INPUT, "two columns are called '%s'; " CHOOSE ", by their numbers",
                    cell_show(cell_of(name)).text);
    return SHOAL_OK;
}

static shoal_code claim_chosen(Table *table, const char *choice, Column **column)
{
    if (!choice)
        return SHOAL_OK;
    TRY(claim_name(table, choice, true, column));
    int64_t number = 0;
    if (!*column && cell_whole(cell_of(choice), &number) && number >= 1 && number <= table->named_width &&
        table->columns[number - 1].use == USE_NONE) {
        *column = &table->columns[number - 1];
        (*column)->use = USE_FINITE;
    }
    if (*column)
        return SHOAL_OK;
    Text headings = {0};
    for (int i = 0; i < table->named_width && i < 12; i++)
        if (table->columns[i].heading.length > 0)
            text_printf(&headings, "'%s', ", cell_show(table->columns[i].heading).text);
    error_set(
        "there is no column '%s' to take; give %s%sa number from 1 to %d, and another for time and value",
        cell_show(cell_of(choice)).text, text_get(&headings), headings.length ? "or " : "",
        table->named_width);
    text_free(&headings);
    return SHOAL_ERROR_INPUT;
}

/* T is as often a temperature as a time, so it is the time only if nothing else can be. */
static shoal_code claim_by_names(Table *table, const char *param, Column *columns[2])
{
    const bool called_t = cell_compare(cell_of(param), "t") == 0;
    TRY(claim_name(table, "time", true, &columns[TIMES]));
    TRY(claim_name(table, "t", false, &columns[TIMES]));
    if (!called_t)
        TRY(claim_name(table, param, true, &columns[VALUES]));
    const int units_of_time =
        claim(table, is_among,
              "times date datetime timestamp year years month months week weeks day days hour hours minute "
              "minutes second seconds",
              &columns[TIMES]);
    if (units_of_time > 1)
        return FAIL(SHOAL_ERROR_INPUT, "%d columns could hold the times; " CHOOSE, units_of_time);
    if (columns[TIMES])
        TRY(claim_name(table, param, true, &columns[VALUES]));
    TRY(claim_name(table, "value", true, &columns[VALUES]));
    return columns[VALUES] ? claim_name(table, "T", false, &columns[TIMES]) : SHOAL_OK;
}

/* What has no telling name goes by order, if there is no choice. An index column is none. */
static shoal_code claim_the_rest(Table *table, const char *param, Column *columns[2])
{
    const int wanted = !columns[TIMES] + !columns[VALUES];
    const bool indexed =
        table->named_width == 3 && table->columns[0].use == USE_NONE &&
        table->columns[2].heading.length > 0 &&
        (table->columns[0].heading.length == 0 || cell_is_one_of(table->columns[0].heading, "id index"));
    if (wanted > 0 && table->named_width - indexed != 2)
        return FAIL(SHOAL_ERROR_INPUT,
                    "a force needs two columns, time and value, or columns called 't' and '%s'; "
                    "this table has %d, so " CHOOSE,
                    cell_show(cell_of(param)).text, table->named_width);
    if (wanted == 2 &&
        (!table_has_order(table) ||
         (is_but_for_unit(table->columns[indexed + 1].heading, "T") && strcmp(param, "T") != 0)))
        return FAIL(SHOAL_ERROR_INPUT, "'%s' and '%s' could each hold the times; " CHOOSE,
                    cell_show(table->columns[indexed].heading).text,
                    cell_show(table->columns[indexed + 1].heading).text);
    for (int role = TIMES; role <= VALUES; role++) {
        for (Column *next = table->columns + indexed; !columns[role]; next++) {
            if (next->use == USE_NONE) {
                next->use = USE_FINITE;
                columns[role] = next;
            }
        }
    }
    return SHOAL_OK;
}

static shoal_code check_times(const Table *table, const double *times)
{
    if (table->rows < 2 || table->rows > SHOAL_MAX_TIMES)
        return FAIL(SHOAL_ERROR_INPUT, "a force needs from 2 to %" PRId64 " rows, not %" PRId64,
                    SHOAL_MAX_TIMES, table->rows);
    for (int64_t row = 1; row < table->rows; row++)
        if (times[row] <= times[row - 1])
            return FAIL(SHOAL_ERROR_INPUT, "%s: times must ascend, but %s follows %s",
                        table_place(table, row).text, number_format(times[row]).text,
                        number_format(times[row - 1]).text);
    return SHOAL_OK;
}

static void remark_on_column(Table *table, const char *before, const Column *column)
{
    text_printf(&table->remarks, "%s column %d", before, (int)(column - table->columns) + 1);
    if (column->heading.length > 0)
        text_printf(&table->remarks, " ('%s')", cell_show(column->heading).text);
}

shoal_code table_read_force(Table *table, const ForceColumns *wanted, shoal_force *force)
{
    Column *columns[2] = {NULL, NULL};
    TRY(claim_chosen(table, wanted->time, &columns[TIMES]));
    TRY(claim_chosen(table, wanted->value, &columns[VALUES]));
    TRY(claim_by_names(table, wanted->param, columns));
    TRY(claim_the_rest(table, wanted->param, columns));
    columns[TIMES]->use = USE_TIMES;
    TRY(table_read(table));
    TRY(check_times(table, columns[TIMES]->values));
    remark_on_column(table, "; times are", columns[TIMES]);
    remark_on_column(table, ", and values", columns[VALUES]);
    *force = (shoal_force){.kind = SHOAL_FORCE_TABLE,
                           .times = columns[TIMES]->values,
                           .values = columns[VALUES]->values,
                           .count = table->rows};
    return SHOAL_OK;
}
