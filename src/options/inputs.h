/* Reads the user's tables and networks into a solver.
 *
 * Each function reads the file or pipe at `path` at once, and appends what it read or ignored to the solver's
 * notices. A failure leaves the solver as it was. */
#ifndef SHOAL_OPTIONS_INPUTS_H
#define SHOAL_OPTIONS_INPUTS_H

#include "io/read/table.h"

/* A row for each point. A column names a parameter, a state or t1, or holds the ids. */
shoal_code load_table(shoal_solver *solver, const char *path);

/* A row for each agent. Rows are matched to agents by an id column, or else by their order. Load the network
 * first. */
shoal_code load_agent_table(shoal_solver *solver, const char *path);

/* Times, and the values that are added to `param`. `value` is FILE[:time=COLUMN,value=COLUMN]. */
shoal_code load_force_table(shoal_solver *solver, const char *param, const char *value);

/* An edge list or a Matrix Market file. */
shoal_code load_network(shoal_solver *solver, const char *path);
shoal_code load_network_matrix(shoal_solver *solver, const char *path); /* a dense table of weights */

/* `value` is FILE or FILE:NAME. The third reads FILE once, as both. */
shoal_code load_schedule(shoal_solver *solver, const char *path);
shoal_code load_observations(shoal_solver *solver, const char *value);
shoal_code load_schedule_and_observations(shoal_solver *solver, const char *value);

/* Whether the FILE of such a value is `path`. */
bool observes_file(const char *value, const char *path);

/* Whether an open table has the columns of a NONMEM data set. */
bool table_is_nonmem(const Table *table);

/* Records that the file was read or, if `code` is an error, makes its message name the file. */
shoal_code finish_loading(shoal_solver *solver, const char *path, shoal_code code);

#endif
