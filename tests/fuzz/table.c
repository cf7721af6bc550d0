/* Any bytes as a text table: of points, of a force, and of agents. HDF5's own parser is not fuzzed. */
#include "io/read/bytes.h"
#include "io/read/roles.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

typedef enum Role { POINTS, GIVEN_NAMES, FORCE, CHOSEN_FORCE, NAMED_AGENTS, COUNTED_AGENTS, ROLES } Role;

static shoal_code read_in_role(Table *table, Role role)
{
    const char *names[] = {"rho", "sigma", "Gain", "GAIN", "x", "q[0]", "q[1]", "t1"};
    static const char *const labels[] = {"ann", "bob", "cy"};
    Vocabulary vocabulary = {.names = names, .count = sizeof names / sizeof *names};
    vocabulary_sort(&vocabulary);
    static const char *const given[] = {"id", "rho", NULL};
    const bool forcing = role == FORCE || role == CHOSEN_FORCE;
    const ForceColumns wanted = {"rho", role == FORCE ? NULL : "date", role == FORCE ? NULL : "3"};
    if (forcing)
        vocabulary = force_vocabulary(&wanted, names);
    table->given = given;
    table->given_count = role == GIVEN_NAMES ? 3 : 0;
    TRY(table_open(table, &vocabulary));
    shoal_force force;
    if (forcing)
        return table_read_force(table, &wanted, &force);
    const Column *id = NULL;
    TRY(role == GIVEN_NAMES ? table_take_given(table, &vocabulary, &id) : table_match(table, &vocabulary));
    const shoal_network network = {SHOAL_NETWORK_COMPLETE, 3, .labels = role == NAMED_AGENTS ? labels : NULL};
    TRY(role <= GIVEN_NAMES ? table_read(table) : table_read_agents(table, &network, &id));
    table_report_ignored(table, &vocabulary, id, "", &table->remarks);
    return SHOAL_OK;
}

static bool is_sound(const Table *table)
{
    for (int i = 0; i < table->column_count; i++)
        for (int64_t row = 0; table->columns[i].values && row < table->rows; row++)
            if (isnan(table->columns[i].values[row]))
                return false;
    return table->rows > 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    for (Role role = POINTS; role < ROLES; role++) {
        Table table = {0};
        text_append(&table.bytes, data, size);
        if (!bytes_are_hdf5(&table.bytes) &&
            (read_in_role(&table, role) ? strchr(shoal_error_message(), '\n') != NULL : !is_sound(&table)))
            abort();
        table_close(&table);
    }
    return 0;
}
