/* Runs a model's C functions on symbols, which leaves their arithmetic as a graph. */
#ifndef SHOAL_GRAPH_TRACE_H
#define SHOAL_GRAPH_TRACE_H

#include "graph/graph.h"

#include <shoal/shoal.h>

enum { MAX_TRACED_NODES = 1 << 18 };

/* In `prepare`, OP_PARAM is a parameter as given, and the outputs are all the parameters. In the others it is
 * a prepared parameter, and the outputs are the members of the struct that the function fills.
 * In `initial` they start at 0. In `on_event` they are the states afterwards, and OP_NOISE is a member of
 * `crossed`. In `couple`, the states and parameters of `b` are numbered after those of `a`, and OP_NOISE 0 is
 * the weight. Without their macros, `total` and `couple` have no outputs. */
typedef enum TracedHookId {
    TRACED_PREPARE,
    TRACED_RHS,
    TRACED_DIFFUSION,
    TRACED_NOISE,
    TRACED_OBSERVE,
    TRACED_EVENTS,
    TRACED_INITIAL,
    TRACED_ON_EVENT,
    TRACED_TOTAL,
    TRACED_COUPLE,
    TRACED_HOOKS
} TracedHookId;

/* A function that the model lacks traces as one with an empty body. */
typedef struct TracedHook {
    const char *obstacle; /* NULL if it traced; else "FILE:LINE: what cannot be followed" */
    const NodeId *outputs;
    int32_t count;
} TracedHook;

typedef struct Trace {
    Graph graph;
    Type real;
    TracedHook hooks[TRACED_HOOKS];
} Trace;

/* The model's trace in one precision. It is made, and compared with the compiled functions, at the first
 * call from any thread, and lasts as long as the model. What cannot be traced is no failure. */
shoal_code trace_of(const shoal_model *model, shoal_precision precision, const Trace **trace);

/* The same, with `initial` and `on_event` too. Only sensitivities need those, and in trace_of's trace they
 * have an obstacle, so that other runs spend no time on them. */
shoal_code whole_trace_of(const shoal_model *model, shoal_precision precision, const Trace **trace);

/* The name of the file, as messages show it. */
const char *location_file(const shoal_model *model, Location at);

/* The obstacle of the first of `rhs`, `diffusion` and `noise` that has one. NULL if the model is traced. */
const char *trace_obstacle(const Trace *trace);

/* The obstacle of the first function that a coupled run needs and that has one, or NULL. */
const char *coupling_obstacle(const Trace *trace);

/* The obstacle of the first function of a whole trace that has one. NULL if it can have sensitivities. */
const char *sensitivity_obstacle(const Trace *trace);

#endif
