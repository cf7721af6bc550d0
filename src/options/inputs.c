#include "options/inputs.h"

#include "io/read/bytes.h"
#include "io/read/edges.h"
#include "io/read/ids.h"
#include "io/read/roles.h"
#include "settings/files.h"
#include "settings/rows.h"
#include "settings/setters.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

shoal_code finish_loading(shoal_solver *solver, const char *path, shoal_code code)
{
    if (code == SHOAL_OK)
        settings_note_read(settings_of(solver), path);
    return code && !strstr(shoal_error_message(), path) ? FAIL(code, "%s: %s", path, shoal_error_message())
                                                        : code;
}

static int64_t slot_count(const Settings *settings)
{
    return shoal_model_count(settings->model, SHOAL_PARAM) + shoal_model_count(settings->model, SHOAL_STATE) +
           1;
}

static const Column *column_for(const Table *table, const Settings *settings, int64_t slot)
{
    const char *label = settings_slot_label(settings, slot);
    for (int i = 0; i < table->column_count; i++)
        if (table->columns[i].name == label)
            return &table->columns[i];
    return NULL;
}

static void free_lists(const Table *table, const Settings *settings, Assignment *entries, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        if (column_for(table, settings, entries[i].slot))
            doubles_free(&entries[i].list);
}

/* Sets all the named columns, or none. The old lists are kept aside, and put back after a failure. */
static shoal_code set_columns(shoal_solver *solver, Table *table, bool agents)
{
    Settings *settings = settings_edit(solver);
    const int64_t count = settings->assignment_count;
    Assignment *before = arena_take(&table->arena, count, sizeof *before);
    if (!before)
        return FAIL_MEMORY();
    for (int64_t i = 0; i < count; i++) {
        before[i] = settings->assignments[i];
        if (column_for(table, settings, before[i].slot))
            settings->assignments[i].list = (Doubles){0};
    }
    shoal_code code = SHOAL_OK;
    for (const Column *column = table->columns; column < table->columns + table->column_count && !code;
         column++)
        if (column->name)
            code = (agents ? shoal_solver_set_agent_column
                           : shoal_solver_set_column)(solver, column->name, column->values, table->rows);
    if (!code) {
        free_lists(table, settings, before, count);
        return SHOAL_OK;
    }
    free_lists(table, settings, settings->assignments, settings->assignment_count);
    settings->assignment_count = count;
    for (int64_t i = 0; i < count; i++)
        settings->assignments[i] = before[i];
    return code;
}

static void report_table(const Table *table, const char *path, Text *notices)
{
    text_printf(notices, "%s: read %" PRId64 " row%s of", path, table->rows, table->rows == 1 ? "" : "s");
    int named = 0;
    for (int i = 0; i < table->column_count; i++)
        if (table->columns[i].name && ++named <= 8)
            text_printf(notices, "%s %s", named > 1 ? "," : "", table->columns[i].name);
    if (named > 8)
        text_printf(notices, " and %d more", named - 8);
    text_printf(notices, "%s\n", text_get(&table->remarks));
}

/* A parameter may be called id too. */
static const Column *claim_ids(Table *table)
{
    for (Column *column = table->columns; column < table->columns + table->column_count; column++) {
        if (cell_compare(column->heading, "id") == 0) {
            column->use = column->name ? column->use : USE_TEXT;
            return column;
        }
    }
    return NULL;
}

static shoal_code set_columns_and_ids(shoal_solver *solver, Table *table, const Column *id)
{
    Text ids = {0};
    for (int64_t row = 0; id && row < table->rows; row++)
        id_append(&ids, id->use == USE_TEXT ? id->cells[row] : cell_of(number_format(id->values[row]).text));
    const shoal_code code = ids.failed ? FAIL_MEMORY() : set_columns(solver, table, false);
    if (code == SHOAL_OK && id)
        settings_take_ids(solver, &ids, table->rows);
    text_free(&ids);
    return code;
}

static shoal_code give_names(const Settings *settings, Table *table)
{
    const char **names = arena_take(&table->arena, settings->column_name_count, sizeof *names);
    if (!names)
        return FAIL_MEMORY();
    const char *name = text_get(&settings->column_names);
    for (int64_t i = 0; i < settings->column_name_count; i++, name += strlen(name) + 1)
        names[i] = *name ? name : NULL;
    table->given = names;
    table->given_count = (int)settings->column_name_count;
    table->can_be_given = table->given_count == 0;
    return SHOAL_OK;
}

static shoal_code match_points(Table *table, const Vocabulary *vocabulary, const Column **id)
{
    if (table->given_count > 0)
        return table_take_given(table, vocabulary, id);
    TRY(table_match(table, vocabulary));
    *id = claim_ids(table);
    return SHOAL_OK;
}

static shoal_code read_columns(shoal_solver *solver, Table *table, const char *path, bool agents)
{
    const Settings *settings = settings_of(solver);
    Vocabulary vocabulary = {.count = slot_count(settings)};
    vocabulary.names = arena_take(&table->arena, vocabulary.count, sizeof *vocabulary.names);
    if (!vocabulary.names)
        return FAIL_MEMORY();
    for (int64_t slot = 0; slot < vocabulary.count; slot++)
        vocabulary.names[slot] = settings_slot_label(settings, slot);
    vocabulary.refused = agents ? vocabulary.names[vocabulary.count - 1] : NULL; /* t1 */
    vocabulary_sort(&vocabulary);
    if (!agents)
        TRY(give_names(settings, table));
    TRY(table_open_file(table, path, &vocabulary));
    if (table->can_be_given && table_is_nonmem(table))
        text_printf(settings->notices,
                    "%s looks like a NONMEM data set; --table makes a point of each row, so give it to "
                    "--schedule and --observe instead\n",
                    path);
    const Column *id = NULL;
    TRY(agents ? table_match(table, &vocabulary) : match_points(table, &vocabulary, &id));
    const Column *end = column_for(table, settings, vocabulary.count - 1);
    if (end)
        table->columns[end - table->columns].use = USE_FINITE;
    TRY(agents ? table_read_agents(table, &settings->network, &id) : table_read(table));
    TRY(agents ? set_columns(solver, table, true) : set_columns_and_ids(solver, table, id));
    if (id && !agents)
        text_printf(&table->remarks, "; '%s' names the rows", cell_show(id->heading).text);
    else if (id)
        text_printf(&table->remarks, "; column %d says which agent each row is",
                    (int)(id - table->columns) + 1);
    else if (agents)
        text_printf(&table->remarks, "; the rows go to the agents in order");
    report_table(table, path, settings_of(solver)->notices);
    if (table->given_count > 0)
        settings_of(solver)->column_names_unused = false;
    else
        table_report_ignored(table, &vocabulary, id, path, settings_of(solver)->notices);
    return SHOAL_OK;
}

static shoal_code load_columns(shoal_solver *solver, const char *path, bool agents)
{
    Table table = {0};
    const shoal_code code = read_columns(solver, &table, path, agents);
    table_close(&table);
    return finish_loading(solver, path, code);
}

shoal_code load_table(shoal_solver *solver, const char *path) { return load_columns(solver, path, false); }
shoal_code load_agent_table(shoal_solver *solver, const char *path)
{
    return load_columns(solver, path, true);
}

static shoal_code read_force(shoal_solver *solver, Table *table, const ForceColumns *wanted, const char *path)
{
    const char *param = wanted->param;
    const char *names[FORCE_NAMES];
    const Vocabulary vocabulary = force_vocabulary(wanted, names);
    shoal_force force;
    TRY(table_open_file(table, path, &vocabulary));
    TRY(table_read_force(table, wanted, &force));
    TRY(shoal_solver_set_force(solver, param, &force));
    text_printf(settings_of(solver)->notices,
                "%s: read %" PRId64 " values that force %s, from t = %s to %s%s\n", path, force.count, param,
                number_format(force.times[0]).text, number_format(force.times[force.count - 1]).text,
                text_get(&table->remarks));
    return SHOAL_OK;
}

/* The first "time=" or "value=" that follows `mark`, or NULL. A heading may hold commas and colons. */
static char *find_choice(char *text, char mark)
{
    for (char *at = strchr(text, mark); at; at = strchr(at + 1, mark))
        if (!strncmp(at + 1, "time=", strlen("time=")) || !strncmp(at + 1, "value=", strlen("value=")))
            return at;
    return NULL;
}

/* Cuts the choice of columns off `value`, unless a file has that whole name. */
static shoal_code take_choices(char *value, ForceColumns *wanted)
{
    for (char *at = access(value, F_OK) == 0 ? NULL : find_choice(value, ':'); at;
         at = find_choice(at, ',')) {
        *at++ = '\0';
        const bool time = *at == 't';
        const char **choice = time ? &wanted->time : &wanted->value;
        at = strchr(at, '=') + 1;
        if (*choice || !*at || at == find_choice(at, ','))
            return FAIL(SHOAL_ERROR_USAGE,
                        "%s needs one column; expected table:FILE:time=COLUMN,value=COLUMN",
                        time ? "time" : "value");
        *choice = at;
    }
    return SHOAL_OK;
}

shoal_code load_force_table(shoal_solver *solver, const char *param, const char *value)
{
    Span span;
    TRY(find_element(solver, PARAMS, param, &span));
    Table table = {0};
    ForceColumns wanted = {.param = param};
    char *path = arena_printf(&table.arena, "%s", value);
    shoal_code code = path ? take_choices(path, &wanted) : FAIL_MEMORY();
    if (code == SHOAL_OK)
        code = finish_loading(solver, path, read_force(solver, &table, &wanted, path));
    table_close(&table);
    return code;
}

static bool has_agent_columns(const Settings *settings)
{
    for (int64_t i = 0; i < settings->assignment_count; i++)
        if (settings->assignments[i].origin == ORIGIN_AGENT_COLUMN)
            return true;
    return false;
}

static shoal_code read_network(shoal_solver *solver, Edges *edges, Text *bytes, const char *path)
{
    bool hdf5_in_place = false;
    TRY(bytes_read(path, bytes, &hdf5_in_place));
    if (hdf5_in_place || bytes_are_hdf5(bytes))
        return FAIL(
            SHOAL_ERROR_INPUT,
            "a network is read from an edge list, a matrix as text or a Matrix Market file, not from HDF5");
    TRY(edges_read(edges, bytes, SHOAL_MAX_AGENTS));
    const shoal_network *network = &edges->network;
    TRY(shoal_solver_set_weighted_network(solver, network, edges->weights, edges->self_weights));
    const int64_t links = edges_link_count(edges);
    text_printf(settings_of(solver)->notices, "%s: read %" PRId64 " agents and %" PRId64 " link%s%s\n", path,
                network->agents, links, links == 1 ? "" : "s", text_get(&edges->remarks));
    if (network->labels && has_agent_columns(settings_of(solver)))
        text_printf(settings_of(solver)->notices,
                    "%s: the agents' values were given before this network, so they go to its ids in "
                    "ascending order\n",
                    path);
    return SHOAL_OK;
}

static shoal_code load_links(shoal_solver *solver, const char *path, bool dense)
{
    const Settings *settings = settings_of(solver);
    Edges edges = {
        .reading = {shoal_model_hooks(settings->model)->couple != NULL, settings->directed, dense}};
    Text bytes = {0};
    const shoal_code code = read_network(solver, &edges, &bytes, path);
    edges_free(&edges);
    text_free(&bytes);
    return finish_loading(solver, path, code);
}

shoal_code load_network(shoal_solver *solver, const char *path) { return load_links(solver, path, false); }

shoal_code load_network_matrix(shoal_solver *solver, const char *path)
{
    return load_links(solver, path, true);
}
