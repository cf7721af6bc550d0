/* Finds the times and the values of a force among a table's columns. */
#include "io/read/roles.h"

Vocabulary force_vocabulary(const char *param, const char *names[FORCE_NAMES])
{
    Vocabulary vocabulary = {names, FORCE_NAMES};
    names[0] = "t";
    names[1] = "time";
    names[2] = "value";
    names[3] = param;
    vocabulary_sort(&vocabulary);
    return vocabulary;
}

/* Claims the one free column with this name, unless `*column` has one. */
static shoal_code claim(Table *table, const char *name, Column **column)
{
    const Vocabulary one = {&name, 1};
    if (*column)
        return SHOAL_OK;
    for (Column *next = table->columns; next < table->columns + table->named_width; next++) {
        const char *found = NULL;
        if (next->use != USE_NONE || vocabulary_find(&one, next->heading, &found) == 0)
            continue;
        if (*column)
            return FAIL(SHOAL_ERROR_INPUT, "two columns are called '%s'", cell_show(cell_of(name)).text);
        *column = next;
    }
    if (*column)
        (*column)->use = USE_FINITE;
    return SHOAL_OK;
}

/* What has no telling name goes by order, if there is no choice. An index column is none. */
static shoal_code claim_the_rest(Table *table, const char *param, Column *columns[2])
{
    const int wanted = !columns[0] + !columns[1];
    const bool indexed =
        table->named_width == 3 && table->columns[2].heading.length > 0 &&
        (table->columns[0].heading.length == 0 || cell_is_one_of(table->columns[0].heading, "id index"));
    if (wanted > 0 && table->named_width - indexed != 2)
        return FAIL(SHOAL_ERROR_INPUT,
                    "a force needs two columns, time and value, or columns called 't' and '%s'; "
                    "this table has %d",
                    cell_show(cell_of(param)).text, table->named_width);
    for (int role = 0; role < 2; role++) {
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

shoal_code table_read_force(Table *table, const char *param, shoal_force *force)
{
    Column *columns[2] = {NULL, NULL};
    /* A parameter T must not take the column t, nor the time take the column T. */
    const bool clash = cell_compare(cell_of(param), "t") == 0;
    TRY(claim(table, "time", &columns[0]));
    if (!clash)
        TRY(claim(table, "t", &columns[0]));
    if (!clash || columns[0])
        TRY(claim(table, param, &columns[1]));
    TRY(claim(table, "value", &columns[1]));
    TRY(claim_the_rest(table, param, columns));
    TRY(table_read(table));
    TRY(check_times(table, columns[0]->values));
    text_printf(&table->remarks, "; times are column %d, and values column %d",
                (int)(columns[0] - table->columns) + 1, (int)(columns[1] - table->columns) + 1);
    *force = (shoal_force){.kind = SHOAL_FORCE_TABLE,
                           .times = columns[0]->values,
                           .values = columns[1]->values,
                           .count = table->rows};
    return SHOAL_OK;
}
