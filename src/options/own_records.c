/* Shoal's own layout of records: a row with a target is an action, and any other is an observation. */
#include "options/records.h"
#include "settings/setters.h"

#include <math.h>
#include <string.h>

static shoal_code find_param(const shoal_solver *solver, const char *name, int32_t *param)
{
    Span span = {0};
    TRY(find_element(solver, PARAMS, name, &span));
    *param = (int32_t)span.first;
    return SHOAL_OK;
}

/* A number, or the name of a parameter. An infinite count is as good as none. */
static shoal_code read_term(Records *records, Role role, ActionRow *row, int number)
{
    const Cell cell = record_cell(records, role);
    if (cell_is_missing(cell) || (role == ROLE_COUNT && cell_compare(cell, "inf") == 0))
        return SHOAL_OK;
    return cell_is_name(cell) ? record_name(records, role, find_param, &row->params[number])
                              : record_number(records, role, &row->numbers[number]);
}

static bool never_occurs(const Records *records)
{
    int64_t count = 0;
    return cell_whole(record_cell(records, ROLE_COUNT), &count) && count == 0;
}

static shoal_code read_action(Records *records)
{
    ActionRow row = PLAIN_ACTION;
    row.sets = record_has(records, ROLE_SET);
    const Role roles[ACTION_NUMBERS] = {ROLE_TIME, row.sets ? ROLE_SET : ROLE_ADD, ROLE_DURATION, ROLE_EVERY,
                                        ROLE_COUNT};
    if (record_has(records, ROLE_NAME))
        return FAIL_RECORD(records, ROLE_NAME, "a row has a target or a name, not both");
    if (row.sets == record_has(records, ROLE_ADD))
        return FAIL_RECORD(records, records->columns[ROLE_ADD] < 0 ? ROLE_SET : roles[ACTION_AMOUNT], "%s",
                           row.sets ? "a row has 'add' or 'set', not both" : "the row needs 'add' or 'set'");
    records->holds_actions = true;
    if (records->schedule) {
        TRY(record_name(records, ROLE_TARGET, find_slot, &row.target));
        for (int number = 0; number < ACTION_NUMBERS; number++) {
            if (number == ACTION_COUNT && (row.numbers[ACTION_EVERY] != 0 || row.params[ACTION_EVERY] >= 0))
                row.numbers[ACTION_COUNT] = INFINITY;
            TRY(read_term(records, roles[number], &row, number));
        }
    }
    return never_occurs(records) ? SHOAL_OK : record_action(records, &row, roles);
}

static shoal_code read_observation(Records *records)
{
    if (record_has(records, ROLE_ADD) || record_has(records, ROLE_SET))
        return FAIL_RECORD(records, ROLE_TARGET, "the target is missing");
    if (!records->observations) {
        const bool observes = records->columns[ROLE_NAME] >= 0 ? record_has(records, ROLE_NAME)
                                                               : records->columns[ROLE_VALUE] >= 0;
        return observes ? SHOAL_OK : FAIL_RECORD(records, ROLE_TARGET, "the target is missing");
    }
    double time = 0;
    int32_t component = records->component;
    TRY(record_number(records, ROLE_TIME, &time));
    if (component < 0)
        TRY(record_name(records, ROLE_NAME, find_component, &component));
    return record_observation(records, time, component, ROLE_VALUE);
}

static shoal_code read_row(void *context)
{
    Records *records = context;
    TRY(record_id(records));
    if (!record_has(records, ROLE_TIME))
        return FAIL_RECORD(records, ROLE_TIME, "the time is missing");
    return record_has(records, ROLE_TARGET) ? read_action(records) : read_observation(records);
}

/* A misspelled heading would silently turn an infusion into a bolus, or drop the values. */
static shoal_code check_headings(Records *records)
{
    const bool actions = records->schedule || records->columns[ROLE_TARGET] >= 0;
    const char *names[ROLES];
    Vocabulary vocabulary = {.names = names, .count = (actions ? ROLE_COUNT : ROLE_SIGMA) + 1};
    memcpy(names, ROLE_NAMES, sizeof names);
    vocabulary_sort(&vocabulary);
    TRY(table_refuse_slips(&records->table, &vocabulary));
    const int *columns = records->columns;
    if (records->schedule && (columns[ROLE_TIME] < 0 || columns[ROLE_TARGET] < 0 ||
                              (columns[ROLE_ADD] < 0 && columns[ROLE_SET] < 0)))
        return FAIL(SHOAL_ERROR_INPUT, "a schedule needs the columns time, target, and add or set; a NONMEM "
                                       "data set needs TIME and AMT");
    if (columns[ROLE_TIME] < 0)
        return FAIL(SHOAL_ERROR_INPUT, "observations need the column time");
    if (records->observations && columns[ROLE_NAME] < 0 && records->component < 0)
        return FAIL(SHOAL_ERROR_INPUT,
                    "there is no column 'name', so say what is observed: --observe FILE:NAME");
    return SHOAL_OK;
}

shoal_code own_records_read(Records *records)
{
    TRY(records_claim(records, ROLE_VALUE, ROLE_COUNT));
    TRY(check_headings(records));
    return table_visit(&records->table, read_row, records);
}
