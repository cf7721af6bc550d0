#include "options/records.h"

#include "io/read/ids.h"
#include "options/inputs.h"
#include "settings/setters.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#define ROLE_NAME(role, name) name,
const char *const ROLE_NAMES[ROLES] = {EACH_ROLE(ROLE_NAME)};

shoal_code record_blame(const Records *records, Role role, shoal_code code)
{
    if (code != SHOAL_ERROR_INPUT && code != SHOAL_ERROR_USAGE)
        return code;
    return table_blame(&records->table, role < ROLES ? records->columns[role] : -1);
}

shoal_code record_name(Records *records, Role role, NameFinder *find, int32_t *index)
{
    const Cell cell = record_cell(records, role);
    Recent *recent = &records->recent[role];
    if (!cell_repeats(cell, recent->cell) || recent->find != find) {
        char name[256] = "";
        if (cell.length >= (int)sizeof name || memchr(cell.text, 0, (size_t)cell.length) ||
            memchr(cell.text, '\n', (size_t)cell.length))
            return FAIL_RECORD(records, role, "'%s' is no name", cell_show(cell).text);
        memcpy(name, cell.text, (size_t)cell.length);
        TRY(record_blame(records, role, find(records->solver, name, &recent->index)));
        recent->cell = cell;
        recent->find = find;
    }
    *index = recent->index;
    return SHOAL_OK;
}

shoal_code record_id(Records *records)
{
    const Cell cell = record_cell(records, ROLE_ID);
    if (records->columns[ROLE_ID] < 0 || cell_repeats(cell, records->recent[ROLE_ID].cell))
        return SHOAL_OK;
    if (cell.length == 0 || cell_compare(cell, ".") == 0)
        return FAIL_RECORD(records, ROLE_ID, "the id is missing");
    records->recent[ROLE_ID].cell = cell;
    return ids_add(&records->ids, cell, true, &records->group);
}

shoal_code record_action(Records *records, const ActionRow *row, const Role roles[ACTION_NUMBERS])
{
    records->actions++;
    if (!records->schedule)
        return SHOAL_OK;
    int culprit = -1;
    const shoal_code code =
        schedule_add(records->schedule, settings_of(records->solver)->model, records->group, row, &culprit);
    return code ? record_blame(records, culprit < 0 ? ROLE_TARGET : roles[culprit], code) : SHOAL_OK;
}

shoal_code record_observation(Records *records, double time, int32_t component, Role value)
{
    Observation row = {time, NAN, 1, component, 0, order_before_action(records->actions)};
    if (value < ROLES)
        TRY(record_number(records, value, &row.value));
    if (!isnan(row.value))
        TRY(record_number(records, ROLE_SIGMA, &row.sigma));
    return record_blame(records, ROLE_SIGMA, observations_add(records->observations, records->group, row));
}

static bool is_called(const Column *column, Role role)
{
    const char *name = ROLE_NAMES[role], *found = NULL;
    return vocabulary_find(&(Vocabulary){.names = &name, .count = 1}, column->heading, &found) > 0;
}

static bool has_column(const Table *table, Role role)
{
    for (int i = 0; i < table->column_count; i++)
        if (is_called(&table->columns[i], role))
            return true;
    return false;
}

shoal_code records_claim(Records *records, Role first, Role last)
{
    Table *table = &records->table;
    for (Role role = first; role <= last; role++) {
        for (int i = 0; i < table->column_count; i++) {
            if (!is_called(&table->columns[i], role))
                continue;
            if (records->columns[role] >= 0)
                return FAIL(SHOAL_ERROR_INPUT, "columns %d and %d both give '%s'", records->columns[role] + 1,
                            i + 1, ROLE_NAMES[role]);
            records->columns[role] = i;
            table->columns[i].name = ROLE_NAMES[role];
            table->columns[i].use = USE_TEXT;
        }
    }
    return SHOAL_OK;
}

static Vocabulary record_vocabulary(const char *names[ROLES])
{
    Vocabulary vocabulary = {.names = names, .count = ROLES};
    memcpy(names, ROLE_NAMES, sizeof ROLE_NAMES);
    vocabulary_sort(&vocabulary);
    return vocabulary;
}

static bool is_nonmem(const Table *table)
{
    return has_column(table, ROLE_TIME) && !has_column(table, ROLE_TARGET) &&
           (has_column(table, ROLE_AMT) || has_column(table, ROLE_EVID) || has_column(table, ROLE_MDV) ||
            has_column(table, ROLE_DV));
}

bool table_is_nonmem(const Table *table)
{
    if (table->hdf5 || table->bytes.length == 0)
        return is_nonmem(table);
    /* Its header is found by other names than a table's. */
    const char *names[ROLES];
    const Vocabulary vocabulary = record_vocabulary(names);
    Table other = {.bytes = table->bytes};
    const bool nonmem = text_table_open(&other, &vocabulary) == SHOAL_OK && is_nonmem(&other);
    other.bytes = (Text){0};
    table_close(&other);
    return nonmem;
}

/* Tells whether two options were given the same file, by whatever paths. */
static uint64_t digest_of(const Table *table)
{
    uint64_t digest = XXH3_64bits(text_get(&table->bytes), table->bytes.length);
    for (int i = 0; table->hdf5 && i < table->column_count; i++)
        for (int64_t row = 0; table->columns[i].use == USE_TEXT && row < table->rows; row++)
            digest = XXH3_64bits_withSeed(table->columns[i].cells[row].text,
                                          (size_t)table->columns[i].cells[row].length, digest);
    return digest | 1;
}

static shoal_code copy_ids(const Records *records, RowList *list)
{
    int32_t group = 0;
    for (int64_t i = 0; i < records->ids.count; i++)
        TRY(ids_add_text(&list->ids, ids_text(&records->ids, i), &group));
    return SHOAL_OK;
}

/* Both lists get every id of the file, so that the points are in its order. */
static shoal_code finish(Records *records)
{
    const uint64_t source = digest_of(&records->table);
    Schedule *schedule = records->schedule;
    Observations *observations = records->observations;
    if (schedule && !records->holds_actions)
        return FAIL(SHOAL_ERROR_INPUT, "no row is %s",
                    records->nonmem ? "a dose" : "an action, with a target");
    if (observations && observations->list.count == 0)
        return FAIL(SHOAL_ERROR_INPUT, "no row is an observation");
    if (observations) {
        for (int64_t i = 0; records->actions == 0 && i < observations->list.count; i++)
            observations->rows[i].order = INT32_MAX;
        observations->list.source = source;
        TRY(copy_ids(records, &observations->list));
        TRY(observations_finish(observations));
    }
    if (!schedule)
        return SHOAL_OK;
    schedule->list.source = source;
    TRY(copy_ids(records, &schedule->list));
    return schedule_finish(schedule, settings_of(records->solver)->model);
}

static void report_count(Text *notices, const char *before, int64_t count, const char *noun)
{
    text_printf(notices, "%s %" PRId64 " %s%s", before, count, noun, count == 1 ? "" : "s");
}

static void report(const Records *records, const char *path, Text *notices)
{
    enum { MOST_REPORTED = 10 };
    const Table *table = &records->table;
    text_printf(notices, "%s: read", path);
    if (records->schedule)
        report_count(notices, "", records->schedule->list.count, "action");
    if (records->observations)
        report_count(notices, records->schedule ? " and" : "", records->observations->list.count,
                     "observation");
    if (records->ids.count > 0)
        report_count(notices, " for", records->ids.count, "id");
    text_printf(notices, "%s%s", records->nonmem ? ", as a NONMEM data set" : "", text_get(&table->remarks));
    int ignored = 0;
    for (const Column *column = table->columns; column < table->columns + table->column_count; column++)
        if (!column->name && column->heading.length > 0 && ++ignored <= MOST_REPORTED)
            text_printf(notices, "%s '%s'", ignored > 1 ? "," : "; ignored", cell_show(column->heading).text);
    if (ignored > MOST_REPORTED)
        text_printf(notices, " and %d more columns", ignored - MOST_REPORTED);
    if (ignored > 0 && records->observations && !records->nonmem && records->columns[ROLE_VALUE] < 0)
        text_printf(notices, "; no column is called 'value', so the misfit compares nothing");
    text_printf(notices, "\n");
}

static shoal_code read_records(Records *records, const char *path, const char *name)
{
    const char *names[ROLES];
    const Vocabulary vocabulary = record_vocabulary(names);
    for (int role = 0; role < ROLES; role++)
        records->columns[role] = -1;
    if (name)
        TRY(find_component(records->solver, name, &records->component));
    TRY(table_open_file(&records->table, path, &vocabulary));
    TRY(records_claim(records, ROLE_ID, ROLE_NAME));
    if (name && records->columns[ROLE_NAME] >= 0)
        return FAIL(SHOAL_ERROR_INPUT, "the file has a column 'name', so leave out ':%s'", name);
    /* Pages that no row reaches cost nothing. */
    const int64_t lines = table_most_rows(&records->table);
    if (records->schedule)
        TRY(schedule_reserve(records->schedule, lines));
    if (records->observations)
        TRY(observations_reserve(records->observations, lines));
    TRY(is_nonmem(&records->table) ? nonmem_read(records) : own_records_read(records));
    return finish(records);
}

static shoal_code load_records(shoal_solver *solver, const char *path, const char *name, bool actions,
                               bool observations)
{
    Records records = {.solver = solver,
                       .component = -1,
                       .schedule = actions ? calloc(1, sizeof(Schedule)) : NULL,
                       .observations = observations ? calloc(1, sizeof(Observations)) : NULL};
    const shoal_code code = !records.schedule != !actions || !records.observations != !observations
                                ? FAIL_MEMORY()
                                : read_records(&records, path, name);
    if (code == SHOAL_OK) {
        report(&records, path, settings_of(solver)->notices);
        if (actions)
            settings_take_schedule(solver, records.schedule);
        if (observations)
            settings_take_observations(solver, records.observations);
    } else {
        schedule_free(records.schedule);
        observations_free(records.observations);
    }
    ids_free(&records.ids);
    table_close(&records.table);
    return finish_loading(solver, path, code);
}

/* The length of FILE in FILE[:NAME]. A file that exists is all of it, and so is FILE:/PLACE. */
static size_t path_length(const char *value)
{
    const char *colon = strrchr(value, ':');
    return colon && colon[1] && !strchr(colon, '/') && access(value, F_OK) != 0 ? (size_t)(colon - value)
                                                                                : strlen(value);
}

static shoal_code load_observed(shoal_solver *solver, const char *value, bool actions)
{
    const size_t length = path_length(value);
    char *path = strndup(value, length);
    const shoal_code code =
        path ? load_records(solver, path, value[length] ? value + length + 1 : NULL, actions, true)
             : FAIL_MEMORY();
    free(path);
    return code;
}

shoal_code load_schedule(shoal_solver *solver, const char *path)
{
    return load_records(solver, path, NULL, true, false);
}

shoal_code load_observations(shoal_solver *solver, const char *value)
{
    return load_observed(solver, value, false);
}

shoal_code load_schedule_and_observations(shoal_solver *solver, const char *value)
{
    return load_observed(solver, value, true);
}

bool observes_file(const char *value, const char *path)
{
    return path_length(value) == strlen(path) && strncmp(value, path, strlen(path)) == 0;
}
