/* Derivatives of a model's functions in one direction, for sensitivities. integrators/state/system.h lays out
 * their inputs: with n states, OP_STATE n + i is the tangent of state i, and with F forces, OP_FORCE 2 F + f
 * is that of force f. OP_SEED 4 F is the tangent of the time, and those of the seeded parameters follow. */
#ifndef SHOAL_GRAPH_TANGENTS_H
#define SHOAL_GRAPH_TANGENTS_H

#include "base/arena.h"
#include "graph/code.h"

typedef struct Tangents {
    Roots slope; /* the model's, and then its tangent */
    Roots
        coupling; /* the change of that tangent as the states move by OP_VECTOR, and the time by OP_WEIGHT */
    Roots observe, events, handler; /* only the last has the time move */
    Roots prepare, initial;         /* these two read the parameters as OP_STATE */

    /* Where the slope jumps. Each decision is a number that changes there. */
    Roots decisions;
    /* The slope with the first OP_WEIGHT decisions held at OP_VECTOR; then the tangent of the quantity that
     * makes the next decision, with the time moving. */
    Roots held;

    Arena arena;
} Tangents;

/* The roots of the model's functions, in the graph that the tangents join. */
typedef struct Primal {
    Roots slope, observe, events, handler;
} Primal;

void find_tangents(Graph *graph, const CodeSpec *spec, Primal primal, Tangents *tangents);

/* Adds the parameters that `prepare` derives from those in `seeded`. Returns false if memory runs out. */
bool spread_seeds(const Trace *trace, bool *seeded);

#endif
