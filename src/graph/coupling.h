/* Divides `couple` into what each agent computes once, and the little that is left for each link.
 *
 * A coupling separates if it is a short sum of products, each of a factor of the receiving agent and one of
 * the source and the weight. Then only the second factors are summed over links. sin(b - a) is cos a sin b -
 * sin a cos b, so its links need no sine. */
#ifndef SHOAL_GRAPH_COUPLING_H
#define SHOAL_GRAPH_COUPLING_H

#include "base/arena.h"
#include "graph/code.h"

/* In the first two and the last, the inputs are one agent's, as in `rhs`. */
typedef struct Coupling {
    Roots total;
    bool staged[SHOAL_MAX_PARAMS]; /* the totals that change, and that a stage reads */
    Roots publish;                 /* what links read of an agent */
    Roots link;     /* the link sums OP_STATE, after a link of weight OP_WEIGHT from OP_VECTOR to OP_STORED */
    Roots coupling; /* from the link sums OP_VECTOR, and what the agent has published, OP_STORED */
    bool separates; /* links read nothing of the receiving agent */
    Arena arena;
} Coupling;

/* Fills all but the totals. `params` are the prepared parameters that `couple` sees, in `graph`. */
void divide_coupling(Graph *graph, const CodeSpec *spec, const NodeId *params, Coupling *coupling);

/* `moving` is all that a stage computes. */
void find_staged_totals(Graph *graph, const CodeSpec *spec, Roots moving, Coupling *coupling);

#endif
