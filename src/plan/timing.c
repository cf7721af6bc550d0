/* Notices about a traced model whose conditions on the time a run may not follow as its author expects. */
#include "graph/bounds.h"
#include "graph/trace.h"
#include "plan/stages.h"

#include <stdlib.h>

/* What a node reads. A counter is a state whose slope is 0. A link's weight belongs to both of its agents. */
enum { TIME = 1, COUNTER = 2, MOVING = 4, RECEIVER = 8, SOURCE = 16, LINK = RECEIVER | SOURCE };

static int read_by_input(const Plan *plan, const Node *node)
{
    const TracedHook *rhs = &plan->trace->hooks[TRACED_RHS];
    switch (node->op) {
    case OP_TIME:
        return TIME;
    case OP_STATE:
        return graph_is_constant(&plan->trace->graph, rhs->outputs[node->index % rhs->count], 0) ? COUNTER
                                                                                                 : MOVING;
    case OP_PARAM:
        return node->index < shoal_model_count(plan->view.model, SHOAL_PARAM) ? RECEIVER : SOURCE;
    default:
        return node->op == OP_NOISE ? LINK : 0;
    }
}

/* What each node reads, or 0 if the roots do not use it. The caller frees this. NULL if memory runs out. */
static int *find_reads(const Plan *plan, const NodeId *roots, int32_t count)
{
    const Graph *graph = &plan->trace->graph;
    int32_t *uses = count_uses(graph, (Roots){(NodeId *)roots, count});
    int *reads = uses ? calloc((size_t)graph->count, sizeof *reads) : NULL;
    for (NodeId id = 0; reads && id < graph->count; id++) {
        const Node *node = &graph->nodes[id];
        reads[id] = uses[id] > 0 ? read_by_input(plan, node) : 0;
        for (int i = 0; uses[id] > 0 && i < node_arity(node); i++)
            reads[id] |= reads[node->in[i]];
    }
    free(uses);
    return reads;
}

/* Whether an event reads the time and a counter, and no state that moves: a timetable. Such a list stops
 * where the function starts at 0. One that tests for that, as imported SBML does, has chosen what happens
 * then. */
static bool is_timetable(const Plan *plan, NodeId event)
{
    const Graph *graph = &plan->trace->graph;
    int *reads = find_reads(plan, &event, 1);
    bool found = reads && (reads[event] & (TIME | COUNTER | MOVING)) == (TIME | COUNTER);
    for (NodeId id = 0; found && id < graph->count; id++)
        found = graph->nodes[id].op != OP_EQUAL || !(reads[id] & TIME);
    free(reads);
    return found;
}

void plan_note_timetables(const Plan *plan, Text *notices)
{
    const TracedHook *events = &plan->trace->hooks[TRACED_EVENTS];
    for (int32_t e = 0; !events->obstacle && e < events->count; e++)
        if (is_timetable(plan, events->outputs[e]))
            text_printf(
                notices,
                "the event %s follows a list of times; one at T0, or two at the same time, stops that list, "
                "which --schedule would not\n",
                shoal_model_label(plan->view.model, SHOAL_EVENT, e));
}

/* The first condition of `couple` on the time that belongs to a link, and to neither of its agents; or 0. */
static NodeId find_link_switch(const Plan *plan)
{
    const Graph *graph = &plan->trace->graph;
    const TracedHook *couple = &plan->trace->hooks[TRACED_COUPLE];
    int *reads = find_reads(plan, couple->outputs, couple->count);
    NodeId found = 0;
    for (NodeId id = 0; reads && !found && id < graph->count; id++)
        found = reads[id] == (TIME | LINK) && is_decision(&graph->nodes[id]) ? id : 0;
    free(reads);
    return found;
}

void plan_note_link_switch(const Plan *plan, Text *notices)
{
    const Settings *settings = plan->settings;
    const NodeId id = find_link_switch(plan);
    const Location at = plan->trace->graph.nodes[id].location;
    if (id && settings->dt == 0 && settings->dt_max == 0 && settings->stops.count == 0)
        text_printf(
            notices,
            "%s:%d: this condition on the time reads the weight, or both agents, so its switches are not "
            "located and a step can pass over a pulse; give --stops or --dt-max\n",
            location_file(settings->model, at), (int)at.line);
}
