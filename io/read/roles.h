/* What the columns of an open table mean to a network's agents, or to a force. These read the table. */
#ifndef SHOAL_IO_READ_ROLES_H
#define SHOAL_IO_READ_ROLES_H

#include "io/read/table.h"

/* Follows table_match. Puts the rows of the named columns in the agents' order. `id` is the column that gave
 * that order, or NULL if the rows did. */
shoal_code table_read_agents(Table *table, const shoal_network *network, const Column **id);

/* The parameter to force, and the headings or numbers of its two columns; NULL where the user chose none. */
typedef struct ForceColumns {
    const char *param, *time, *value;
} ForceColumns;

/* The table was opened with force_vocabulary, which fills `names`. */
enum { FORCE_NAMES = 6 };
Vocabulary force_vocabulary(const ForceColumns *wanted, const char *names[FORCE_NAMES]);
shoal_code table_read_force(Table *table, const ForceColumns *wanted, shoal_force *force);

#endif
