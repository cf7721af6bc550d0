/* Tells a user whether a model traces, and how large its graph is. */
#include "base/error.h"
#include "graph/passes.h"
#include "graph/trace.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_DERIVATIVE_NODES = 8 * MAX_TRACED_NODES };

static int64_t count_operations(const Graph *graph)
{
    int64_t count = 0;
    for (NodeId id = 0; id < graph->count; id++)
        count += node_arity(&graph->nodes[id]) > 0;
    return count;
}

static int64_t count_entries(Graph *graph, Roots slope, NodeId *rows)
{
    int64_t count = 0;
    differentiate(graph, slope, 0, NO_STEPS, rows);
    for (int32_t i = 0; i < slope.count * slope.count; i++)
        count += rows[i] != NODE_FALSE;
    return graph->full ? -1 : count;
}

static shoal_code measure(const Trace *trace, int64_t *operations, int64_t *entries)
{
    const int32_t states = trace->hooks[TRACED_RHS].count;
    NodeId ids[TRACED_HOOKS * SHOAL_MAX_STATES];
    Roots roots = {ids, 0};
    for (int id = TRACED_RHS; id <= TRACED_NOISE; roots.count += trace->hooks[id++].count)
        memcpy(ids + roots.count, trace->hooks[id].outputs, (size_t)trace->hooks[id].count * sizeof *ids);
    Graph graph;
    graph_init(&graph, MAX_DERIVATIVE_NODES);
    rewrite_into(&graph, &trace->graph, roots, rewrite_copy, NULL);
    NodeId *rows = calloc((size_t)states * (states + 1), sizeof *rows);
    const bool ready = rows && !graph.full;
    if (ready) {
        *operations = count_operations(&graph);
        *entries = count_entries(&graph, (Roots){ids, states}, rows);
    }
    free(rows);
    graph_release(&graph);
    return ready ? SHOAL_OK : FAIL_MEMORY();
}

shoal_code shoal_model_trace(const shoal_model *model, const char **obstacle, int64_t *operations,
                             int64_t *entries)
{
    if (!model || !obstacle || !operations || !entries)
        return FAIL(SHOAL_ERROR_USAGE, "shoal_model_trace needs a model, and places for its three results");
    const Trace *trace = NULL;
    TRY(whole_trace_of(model, SHOAL_F64, &trace));
    const shoal_hooks *hooks = shoal_model_hooks(model);
    *obstacle = hooks->couple || hooks->total ? coupling_obstacle(trace) : trace_obstacle(trace);
    *operations = *entries = 0;
    return *obstacle ? SHOAL_OK : measure(trace, operations, entries);
}

shoal_code shoal_model_sensitivity_obstacle(const shoal_model *model, const char **obstacle)
{
    if (!model || !obstacle)
        return FAIL(SHOAL_ERROR_USAGE,
                    "shoal_model_sensitivity_obstacle needs a model, and a place for its result");
    const Trace *trace = NULL;
    TRY(whole_trace_of(model, SHOAL_F64, &trace));
    *obstacle = sensitivity_obstacle(trace);
    return SHOAL_OK;
}
