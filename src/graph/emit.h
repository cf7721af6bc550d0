/* Writes formulas as C on the engine's type `lanes`. integrators/state/traced.h declares what the text uses.
 */
#ifndef SHOAL_GRAPH_EMIT_H
#define SHOAL_GRAPH_EMIT_H

#include "base/text.h"
#include "graph/rewrite.h"

/* A GPU has 64 kB of constant memory, of which this takes half. */
enum { MAX_SHARED = 4096 };

/* A value that is not moving is computed once: by the host if all trajectories share it, and else at the
 * start of each trajectory. */
typedef struct Emitter {
    const Graph *graph;
    Type real;
    const bool *is_shared; /* for each node; NULL if the host is to compute nothing */
    int64_t inline_cost;   /* a routine that costs more is a function of its own */
    int64_t part_cost;     /* and one that costs more than this is several */
    Text *text;
    bool hoists_params; /* routines read even a plain parameter from h[] */

    /* Start these zeroed, with room for every node. */
    Roots hoisted, shared;
    int32_t *places; /* for each node in one of those lists, its place plus 1; negative if shared */
    int32_t carried; /* the most values that a routine keeps between its parts */
} Emitter;

void emit_tables(Emitter *emitter);

/* Writes shoal_traced_NAME, which puts `results` in out[], and those of `stored` that are not NODE_FALSE in
 * m[]. Returns its cost, which is about its number of instructions. */
int64_t emit_routine(Emitter *emitter, const char *name, Roots results, Roots stored);

/* Writes shoal_traced_hoist, which computes what the routines so far have hoisted. */
void emit_hoist(Emitter *emitter);

#endif
