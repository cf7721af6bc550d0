/* Networks from edge lists and Matrix Market files. Links have no direction and no weight.
 *
 * Errors give the place and the cause, and leave the file's name to the caller. */
#ifndef SHOAL_IO_READ_EDGES_H
#define SHOAL_IO_READ_EDGES_H

#include "base/arena.h"
#include "io/read/ids.h"

/* Starts zeroed. */
typedef struct Edges {
    shoal_network network; /* with sorted neighbours; without labels if the ids are 0 to N - 1 */
    Text remarks;          /* how the file was understood, as clauses that each begin with "; " */

    int64_t most_agents;
    Arena arena;
    Row row;
    Ids ids;
    int32_t *ends; /* two for each entry */
    int64_t entries, capacity, loops;
} Edges;

/* Decodes `bytes` in place. */
shoal_code edges_read(Edges *edges, Text *bytes, int64_t most_agents);
void edges_free(Edges *edges);

/* The parts of edges_read. They add the links, and set the network's agents and labels. */
shoal_code edge_list_read(Edges *edges, Scanner scanner);
shoal_code market_read(Edges *edges, Scanner scanner);
shoal_code edges_add_link(Edges *edges, int32_t a, int32_t b);

/* Where an edge list's links begin, and which columns hold their ends. */
typedef struct EdgeLayout {
    Scanner body;
    int ends[2];
    bool has_header;
    int headings; /* with R's column of row names */
    bool whole;   /* the ids are whole numbers, not names */
} EdgeLayout;
shoal_code edge_layout_find(Edges *edges, Scanner scanner, EdgeLayout *layout);

/* The cells of a row, without NetworkX's attributes in braces. */
int edge_row_width(const Row *row);

#define NAME_THE_ENDS "name the agents' columns 'source' and 'target' in a header"

#endif
