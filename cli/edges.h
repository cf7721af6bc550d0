/* `shoal info --edges`: the network of one realisation, rebuilt from an archive's settings. */
#ifndef SHOAL_CLI_EDGES_H
#define SHOAL_CLI_EDGES_H

#include "command.h"

/* Returns the exit status. */
int edges_print(shoal_archive *archive, const Arguments *arguments);

#endif
