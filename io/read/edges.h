/* Networks from edge lists, Matrix Market files and dense tables.
 *
 * Errors give the place and the cause, and leave the file's name to the caller. */
#ifndef SHOAL_IO_READ_EDGES_H
#define SHOAL_IO_READ_EDGES_H

#include "base/arena.h"
#include "io/read/ids.h"

typedef struct EdgeReading {
    bool weighted; /* the model reads weights; otherwise they are passed over, whatever they are */
    bool directed;
    bool dense; /* the file is a table of weights, unless it is in Matrix Market's form */
} EdgeReading;

/* Starts zeroed, but for `reading`. */
typedef struct Edges {
    EdgeReading reading;
    double *weights, *self_weights; /* for shoal_solver_set_weighted_network; NULL if there are none */
    shoal_network network;          /* with sorted neighbours; without labels if the ids are 0 to N - 1 */
    Text remarks;                   /* how the file was understood, as clauses that each begin with "; " */

    int64_t most_agents;
    Arena arena;
    Row row;
    Ids ids;
    int32_t *ends; /* two for each entry */
    double *entry_weights;
    int64_t entries, capacity, loops; /* a link from an agent to itself is an entry only if it has a weight */
    bool has_weights;
    bool is_matrix;                 /* which says that a link it lacks has the weight 0 */
    int64_t point_line, comma_line; /* the first with each mark in a weight */
    bool comma_is_decimal;
} Edges;

/* Decodes `bytes` in place. */
shoal_code edges_read(Edges *edges, Text *bytes, int64_t most_agents);
void edges_free(Edges *edges);

/* Between two agents. A mutual link counts once. */
int64_t edges_link_count(const Edges *edges);

/* The parts of edges_read. They add the links, and set the network's agents and labels. */
shoal_code edge_list_read(Edges *edges, Scanner scanner);
shoal_code market_read(Edges *edges, Scanner scanner);
shoal_code matrix_read(Edges *edges, Scanner scanner);
shoal_code edges_add_link(Edges *edges, int32_t from, int32_t to, double weight);
shoal_code edges_make_rows(Edges *edges);

enum { NO_WEIGHTS = -1, WEIGHTS_IN_BRACES = -2 };

/* What a header says about the ends, from least to most. */
typedef enum EndsEvidence {
    ENDS_GUESSED,   /* nothing, so they are the first two columns that may be */
    ENDS_PAIRED,    /* "bus0" and "bus1", which could also be names of agents */
    ENDS_DESCRIBED, /* "from_bus" and "to_bus" */
    ENDS_NAMED      /* "source" and "target" */
} EndsEvidence;

typedef struct EndsFound {
    int ends[2];
    EndsEvidence evidence;
    bool rivalled;  /* other headings fit as well */
    bool of_agents; /* both headings have a word such as "node" or "bus" */
} EndsFound;
EndsFound edge_ends_find(const Row *header);

/* Where an edge list's links begin, and which columns hold their ends. */
typedef struct EdgeLayout {
    Scanner body;
    int ends[2];
    bool has_header;
    EndsEvidence evidence;
    bool rivalled;
    int headings;   /* with R's column of row names */
    bool whole;     /* the ids are whole numbers, not names */
    Row header;     /* empty if there is none */
    bool row_names; /* the first column has no cell in the header */
    int weights;    /* their column, or one of the two values above */
} EdgeLayout;
shoal_code edge_layout_find(Edges *edges, Scanner scanner, EdgeLayout *layout);

/* Both refuse ends that were guessed: if a heading points the other way; if another column could be one. */
shoal_code edge_ends_check_direction(const EdgeLayout *layout);
shoal_code edge_ends_check_guess(Edges *edges, const EdgeLayout *layout);

static inline Cell edge_heading(const EdgeLayout *layout, int column)
{
    return row_cell(&layout->header, column < layout->row_names ? MAX_COLUMNS : column - layout->row_names);
}

/* The cells of a row, without NetworkX's attributes in braces. */
int edge_row_width(const Row *row);

#define NAME_THE_ENDS "name the agents' columns 'source' and 'target' in a header"
#define LOOKS_LIKE_MATRIX                                                                                    \
    "this looks like an adjacency matrix; read it as matrix:FILE, or else " NAME_THE_ENDS

#endif
