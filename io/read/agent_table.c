/* Lines an agent table's rows up with a network's agents. */
#include "base/util.h"
#include "io/read/ids.h"
#include "io/read/roles.h"

#include <stdio.h>
#include <string.h>

typedef struct Roster {
    const shoal_network *network;
    bool named;    /* some label is no whole number */
    Ids ids;       /* numbered as the agents are */
    int64_t *rows; /* of each agent, plus one */
} Roster;

static bool names_agents(Cell heading)
{
    return cell_is_one_of(heading, "id agent agentid node nodeid vertex vertexid name label");
}

static shoal_code list_agents(Roster *roster)
{
    const shoal_network *network = roster->network;
    int64_t value = 0;
    for (int64_t agent = 0; network->labels && agent < network->agents; agent++)
        roster->named |= !cell_whole(cell_of(network->labels[agent]), &value);
    for (int64_t agent = 0; agent < network->agents; agent++) {
        char digits[24];
        (void)snprintf(digits, sizeof digits, "%" PRId64, agent);
        const char *label = network->labels ? network->labels[agent] : digits;
        int32_t number = 0;
        TRY(ids_add(&roster->ids, cell_of(label), !roster->named, &number));
        if (number != agent)
            return FAIL(SHOAL_ERROR_INPUT, "two agents of the network are called '%s'",
                        cell_show(cell_of(label)).text);
    }
    return SHOAL_OK;
}

static bool has_id(const Table *table, const Column *column, int64_t id)
{
    int64_t value = 0;
    for (int64_t row = 0; row < table->rows; row++)
        if (cell_whole(column->cells[row], &value) && value == id)
            return true;
    return false;
}

/* A generated network has no ids of its own, so its table may count from 1. */
static Cell id_from_zero(Cell id, char digits[24])
{
    int64_t value = 0;
    if (!cell_whole(id, &value))
        return id;
    (void)snprintf(digits, 24, "%" PRId64, value - 1);
    return cell_of(digits);
}

/* Fails unless the column holds each agent once. */
static shoal_code line_up(const Table *table, const Column *column, Roster *roster)
{
    const int64_t agents = roster->network->agents;
    memset(roster->rows, 0, (size_t)agents * sizeof *roster->rows);
    const bool from_one =
        roster->network->kind != SHOAL_NETWORK_GIVEN && !roster->network->labels && !has_id(table, column, 0);
    for (int64_t row = 0; row < table->rows; row++) {
        int32_t agent = 0;
        char digits[24];
        const Cell id = from_one ? id_from_zero(column->cells[row], digits) : column->cells[row];
        TRY(ids_add(&roster->ids, id, !roster->named, &agent));
        if (agent >= agents)
            return FAIL(SHOAL_ERROR_INPUT,
                        "%s: the network has no agent '%s'; its agents are '%s' to '%s', and an edge "
                        "list gives an isolated one as a link to itself",
                        table_place(table, row).text, cell_show(column->cells[row]).text,
                        cell_show(cell_of(ids_text(&roster->ids, 0))).text,
                        cell_show(cell_of(ids_text(&roster->ids, agents - 1))).text);
        if (roster->rows[agent])
            return FAIL(SHOAL_ERROR_INPUT, "%s: agent '%s' already has a row, at %s",
                        table_place(table, row).text, cell_show(column->cells[row]).text,
                        table_place(table, roster->rows[agent] - 1).text);
        roster->rows[agent] = row + 1;
    }
    for (int64_t agent = 0; agent < agents; agent++)
        if (!roster->rows[agent])
            return FAIL(SHOAL_ERROR_INPUT, "agent '%s' of the network has no row",
                        cell_show(cell_of(ids_text(&roster->ids, agent))).text);
    return SHOAL_OK;
}

static bool is_in_order(const Roster *roster)
{
    for (int64_t agent = 0; agent < roster->network->agents; agent++)
        if (roster->rows[agent] != agent + 1)
            return false;
    return true;
}

/* One of the columns whose heading says that it holds ids must line up. Names beside numbers are no ids. */
static shoal_code try_id_columns(const Table *table, Roster *roster, const Column **id)
{
    const Column *first = NULL;
    for (const Column *column = table->columns; column < table->columns + table->column_count; column++) {
        if (column->use != USE_TEXT || !names_agents(column->heading))
            continue;
        int64_t value = 0;
        if (!roster->named && cell_is_one_of(column->heading, "name label") &&
            !cell_whole(column->cells[0], &value))
            continue;
        first = first ? first : column;
        const shoal_code code = line_up(table, column, roster);
        if (code != SHOAL_ERROR_INPUT) {
            *id = column;
            return code;
        }
    }
    return first ? line_up(table, first, roster) : SHOAL_OK;
}

/* The cell's number, or the one that ends it, as in "Bus 3". */
static bool number_in(Cell cell, int64_t *value)
{
    Reading reading;
    if (cell_number(cell, &reading))
        return cell_whole(cell, value);
    int first = cell.length;
    while (first > 0 && cell.text[first - 1] >= '0' && cell.text[first - 1] <= '9')
        first--;
    return cell_whole((Cell){.text = cell.text + first, .length = cell.length - first}, value);
}

typedef enum Numbering { BY_ID, FROM_ZERO, FROM_ONE, NUMBERINGS } Numbering;

typedef struct Match {
    int64_t agents;    /* that some row names */
    bool out_of_order; /* some agent is named, but not by its own row */
    bool repeats;
} Match;

static shoal_code match_agents(const Table *table, const Column *column, Numbering numbering, Roster *roster,
                               Match *match)
{
    const int64_t agents = roster->network->agents;
    memset(roster->rows, 0, (size_t)agents * sizeof *roster->rows);
    *match = (Match){0};
    for (int64_t row = 0; row < table->rows; row++) {
        int64_t value = 0;
        int32_t number = 0;
        if (!number_in(column->cells[row], &value))
            continue;
        if (numbering == BY_ID)
            TRY(ids_add_whole(&roster->ids, value, &number));
        const int64_t agent = numbering == BY_ID ? number : value - (numbering == FROM_ONE);
        if (agent < 0 || agent >= agents)
            continue;
        match->repeats |= roster->rows[agent] != 0;
        match->agents += roster->rows[agent] == 0;
        if (roster->rows[agent] != agent + 1)
            roster->rows[agent] = row + 1;
    }
    for (int64_t agent = 0; agent < agents; agent++)
        match->out_of_order |= roster->rows[agent] && roster->rows[agent] != agent + 1;
    return SHOAL_OK;
}

/* Ids with a slip, or counted from another start, show that the rows are not in the agents' order. Random
 * draws from N ids hit less than two thirds of them. */
static shoal_code refuse_near_ids(const Table *table, const Column *column, Roster *roster)
{
    const int64_t agents = roster->network->agents;
    Match best = {0};
    for (Numbering numbering = BY_ID; numbering < NUMBERINGS; numbering++) {
        Match match;
        TRY(match_agents(table, column, numbering, roster, &match));
        if (match.agents > best.agents || (match.agents == best.agents && !match.out_of_order))
            best = match;
    }
    const bool near =
        5 * best.agents >= 4 * agents || (best.agents >= max_i64(agents - 1, 2) && !best.repeats);
    if (near && best.out_of_order)
        return FAIL(SHOAL_ERROR_INPUT,
                    "column %d nearly holds the agents' ids, which are '%s' to '%s', and in another order; "
                    "give those ids in a column 'id'",
                    (int)(column - table->columns) + 1, cell_show(cell_of(ids_text(&roster->ids, 0))).text,
                    cell_show(cell_of(ids_text(&roster->ids, agents - 1))).text);
    return SHOAL_OK;
}

/* Any column may hold the agents' names. One that holds their numbers out of order may as well be a rank. */
static shoal_code try_other_columns(const Table *table, Roster *roster, const Column **id)
{
    for (const Column *column = table->columns; column < table->columns + table->column_count; column++) {
        if (column->use != USE_TEXT)
            continue;
        const shoal_code code = line_up(table, column, roster);
        if (code == SHOAL_ERROR_INPUT)
            continue;
        if (code == SHOAL_OK && !roster->named && !is_in_order(roster))
            return FAIL(SHOAL_ERROR_INPUT,
                        "column %d could hold the agents' ids; call it 'id' if it does, or else add "
                        "a column 'id'",
                        (int)(column - table->columns) + 1);
        *id = column;
        return code;
    }
    if (roster->named)
        return FAIL(SHOAL_ERROR_INPUT,
                    "the network's agents have names, so the table needs them in a column 'id'");
    for (const Column *column = table->columns; column < table->columns + table->column_count; column++)
        if (column->use == USE_TEXT && table->rows == roster->network->agents)
            TRY(refuse_near_ids(table, column, roster));
    return SHOAL_OK;
}

static shoal_code reorder(Table *table, const Roster *roster)
{
    double *sorted = arena_take(&table->arena, table->rows, sizeof *sorted);
    if (!sorted)
        return FAIL_MEMORY();
    for (const Column *column = table->columns; column < table->columns + table->column_count; column++) {
        if (!column->name)
            continue;
        for (int64_t agent = 0; agent < table->rows; agent++)
            sorted[agent] = column->values[roster->rows[agent] - 1];
        memcpy(column->values, sorted, (size_t)table->rows * sizeof *sorted);
    }
    return SHOAL_OK;
}

static shoal_code put_in_order(Table *table, Roster *roster, const Column **id)
{
    const int64_t agents = roster->network->agents;
    roster->rows = arena_take(&table->arena, agents, sizeof *roster->rows);
    if (!roster->rows)
        return FAIL_MEMORY();
    TRY(list_agents(roster));
    TRY(try_id_columns(table, roster, id));
    if (!*id)
        TRY(try_other_columns(table, roster, id));
    if (table->rows != agents)
        return FAIL(SHOAL_ERROR_INPUT,
                    "the table has %" PRId64 " rows, but the network has %" PRId64 " agents", table->rows,
                    agents);
    return *id ? reorder(table, roster) : SHOAL_OK;
}

shoal_code table_read_agents(Table *table, const shoal_network *network, const Column **id)
{
    bool has_ids = false;
    for (int i = 0; i < table->named_width; i++) {
        Column *column = &table->columns[i];
        has_ids |= !column->name && names_agents(column->heading);
        if (!column->name && (!table->hdf5 || names_agents(column->heading)))
            column->use = USE_TEXT;
    }
    *id = NULL;
    TRY(table_read(table));
    if (network->kind == SHOAL_NETWORK_NONE)
        return has_ids ? FAIL(SHOAL_ERROR_USAGE, "the table has ids, so give the network before it")
                       : SHOAL_OK;
    Roster roster = {.network = network};
    const shoal_code code = put_in_order(table, &roster, id);
    ids_free(&roster.ids);
    return code;
}
