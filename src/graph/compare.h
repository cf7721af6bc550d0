/* Compares a traced function with the compiled one, bit for bit. */
#ifndef SHOAL_GRAPH_COMPARE_H
#define SHOAL_GRAPH_COMPARE_H

#include "graph/interpret/interpret.h"

typedef struct Comparison {
    const Graph *graph;
    const Invocation *invocation; /* the `values` of each argument are those around which points are drawn */
    const Outcome *outcome;
    void *compiled;
    uint64_t seed;
    bool pair; /* the function is `couple`: each of the states and the parameters are those of two agents */
} Comparison;

typedef enum Agreement {
    AGREES,
    DIFFERS,
    RARELY_DEFINED, /* at too few of the points */
    NO_MEMORY
} Agreement;

/* The compiled function is called only at points where the graph says that its behaviour is defined. Any NaN
 * equals any other. If they differ, `output` gets the first that does. */
Agreement compare_with_compiled(const Comparison *comparison, int32_t *output);

#endif
