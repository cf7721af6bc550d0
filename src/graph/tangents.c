#include "graph/tangents.h"

#include "graph/algebra.h"
#include "graph/functions.h"
#include "graph/passes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef enum Seeding { AT_FIXED_TIME, WITH_TIME, OF_PARAMS, OF_STEP } Seeding;

typedef struct Context {
    Graph *graph;
    const CodeSpec *spec;
    Arena *arena;
    Seeding seeding;
} Context;

static NodeId seed_of_param(Graph *graph, const CodeSpec *spec, int32_t param)
{
    int32_t place = 4 * spec->force_count + 1;
    for (int32_t i = 0; i < param; i++)
        place += spec->seeded[i];
    return spec->seeded[param] ? graph_input(graph, OP_SEED, spec->trace->real, place) : NODE_FALSE;
}

static NodeId seed_of_step(Graph *graph, const CodeSpec *spec, Node input)
{
    const NodeId time = graph_input(graph, OP_WEIGHT, input.type, 0);
    if (input.op == OP_STATE && input.index < spec->states)
        return graph_input(graph, OP_VECTOR, input.type, input.index);
    if (input.op == OP_FORCE)
        return times(graph, time, graph_input(graph, OP_FORCE, input.type, input.index + spec->force_count));
    return input.op == OP_TIME ? time : NODE_FALSE;
}

static NodeId seed_of(Graph *graph, Node input, const void *data)
{
    const Context *context = data;
    const CodeSpec *spec = context->spec;
    if (input.op == OP_CONSTANT)
        return NODE_FALSE;
    if (context->seeding == OF_STEP)
        return seed_of_step(graph, spec, input);
    if (input.op == (context->seeding == OF_PARAMS ? OP_STATE : OP_PARAM))
        return seed_of_param(graph, spec, input.index);
    if (input.op == OP_STATE || input.op == OP_FORCE)
        return graph_input(graph, input.op, input.type,
                           input.index + (input.op == OP_STATE ? spec->states : 2 * spec->force_count));
    return input.op == OP_TIME && context->seeding == WITH_TIME
               ? graph_input(graph, OP_SEED, input.type, 4 * spec->force_count)
               : NODE_FALSE;
}

/* No roots, and a full graph, if memory runs out. */
static Roots take_roots(const Context *context, int32_t count)
{
    NodeId *ids = arena_take(context->arena, count + 1, sizeof *ids);
    context->graph->full = context->graph->full || !ids;
    return (Roots){ids, ids ? count : 0};
}

static Roots joined(const Context *context, Roots a, Roots b)
{
    const Roots both = take_roots(context, a.count + b.count);
    for (int32_t i = 0; i < both.count; i++)
        both.ids[i] = i < a.count ? a.ids[i] : b.ids[i - a.count];
    return both;
}

static Roots tangent_of(Context context, Seeding seeding, Roots roots)
{
    context.seeding = seeding;
    const Roots tangents = take_roots(&context, roots.count);
    NodeId *all = context.graph->full ? NULL : derive_along(context.graph, roots, seed_of, &context);
    for (int32_t i = 0; all && i < tangents.count; i++)
        tangents.ids[i] = all[roots.ids[i]];
    free(all);
    return tangents;
}

/* ---- What runs once, at the start ---- */

/* As states, the parameters move, so that none of this is hoisted. */
static NodeId params_as_states(const Rewrite *rewrite, NodeId id)
{
    const Node *node = &rewrite->from->nodes[id];
    return node->op == OP_PARAM ? graph_input(rewrite->to, OP_STATE, node->type, node->index)
                                : rewrite_copy(rewrite, id);
}

/* `wanted` picks among the outputs, unless it is NULL. */
static Roots tangent_of_start(const Context *context, TracedHookId id, const bool *wanted)
{
    const TracedHook *hook = &context->spec->trace->hooks[id];
    Roots roots = take_roots(context, hook->count);
    roots.count = 0;
    for (int32_t i = 0; roots.ids && i < hook->count; i++)
        if (!wanted || wanted[i])
            roots.ids[roots.count++] = hook->outputs[i];
    rewrite_into(context->graph, &context->spec->trace->graph, roots, params_as_states, NULL);
    return tangent_of(*context, OF_PARAMS, roots);
}

/* ---- Jumps ---- */

/* An equality holds for an instant or for good. A look-up follows the staircase that makes its position. */
static bool makes_jump(const Node *node)
{
    const bool function =
        node->op == OP_CALL && function_jumps(node->index) && node->index != FUNCTION_nextafter;
    return node->moving && (function || node->op == OP_LESS || node->op == OP_LESS_EQUAL);
}

static bool is_sawtooth(const Node *node)
{
    return node->op == OP_CALL && (node->index == FUNCTION_fmod || node->index == FUNCTION_remainder);
}

static bool is_sign(const Node *node) { return node->op == OP_CALL && node->index == FUNCTION_copysign; }

/* An angle jumps where its first operand changes sign, if the second is negative. */
static bool is_angle(const Node *node) { return node->op == OP_CALL && node->index == FUNCTION_atan2; }

static NodeId decision_of(Graph *graph, NodeId id)
{
    const Node node = graph->nodes[id];
    const NodeId x = node.in[0], y = node.in[1];
    if (is_sawtooth(&node))
        return graph_call(graph, FUNCTION_rint, over(graph, minus(graph, x, id), y), 0);
    return is_sign(&node) || is_angle(&node)
               ? graph_call(graph, FUNCTION_copysign, number_like(graph, y, 1), is_sign(&node) ? y : x)
               : id;
}

/* The node's value if its decision is `held`. */
static NodeId held_value(Graph *graph, Node node, NodeId held)
{
    const NodeId x = node.in[0], y = node.in[1], own = graph_convert(graph, node.type, held);
    if (is_sawtooth(&node))
        return multiply_add(graph, negated(graph, own), y, x);
    if (is_angle(&node)) {
        const NodeId angle = graph_add(graph, node);
        return either(graph, below(graph, times(graph, own, angle), number_like(graph, x, -M_PI_2)),
                      multiply_add(graph, own, number_like(graph, x, 2 * M_PI), angle), angle);
    }
    return is_sign(&node) ? times(graph, own, graph_call(graph, FUNCTION_fabs, x, 0)) : own;
}

/* What has a fixed value where the decision changes from `held`. */
static NodeId margin_of(Graph *graph, NodeId id, NodeId held)
{
    const Node node = graph->nodes[id];
    const NodeId x = node.in[0], y = node.in[1];
    if (!is_sawtooth(&node))
        return node.op != OP_CALL ? minus(graph, x, y) : is_sign(&node) ? y : x;
    const NodeId before = graph_convert(graph, node.type, held), after = decision_of(graph, id);
    const NodeId middle = times(graph, number_like(graph, x, 0.5), plus(graph, before, after));
    const NodeId edge = node.index == FUNCTION_fmod ? graph_call(graph, FUNCTION_round, middle, 0) : middle;
    return minus(graph, x, times(graph, edge, y));
}

static void find_jumps(const Context *context, Roots slope, Tangents *tangents)
{
    Graph *graph = context->graph;
    const Type real = context->spec->trace->real;
    const NodeId count = graph->count, level = graph_input(graph, OP_WEIGHT, real, 0);
    int32_t *uses = count_uses(graph, slope);
    const Roots map = take_roots(context, count), held = take_roots(context, slope.count);
    Roots decisions = take_roots(context, count);
    NodeId margin = NODE_FALSE;
    graph->full = graph->full || !uses;
    decisions.count = 0;
    for (NodeId id = NODE_TRUE; !graph->full && id < count; id++) {
        Node node = graph->nodes[id];
        if (uses[id] == 0)
            continue;
        for (int i = 0; i < MAX_OPERANDS; i++)
            node.in[i] = map.ids[node.in[i]];
        const NodeId live = map.ids[id] = graph_add(graph, node);
        if (!makes_jump(&node) || graph->nodes[live].op != node.op)
            continue;
        const NodeId given = graph_input(graph, OP_VECTOR, real, decisions.count);
        const NodeId number = graph_constant(graph, real, decisions.count);
        decisions.ids[decisions.count++] = graph_convert(graph, real, decision_of(graph, id));
        margin = either(graph, graph_op(graph, OP_EQUAL, level, number, 0),
                        graph_convert(graph, real, margin_of(graph, live, given)), margin);
        map.ids[id] =
            graph_op(graph, OP_SELECT, below(graph, number, level), held_value(graph, node, given), live);
    }
    for (int32_t i = 0; !graph->full && i < slope.count; i++)
        held.ids[i] = map.ids[slope.ids[i]];
    free(uses);
    tangents->decisions = decisions;
    tangents->held = joined(context, held, tangent_of(*context, WITH_TIME, (Roots){&margin, 1}));
}

void find_tangents(Graph *graph, const CodeSpec *spec, Primal primal, Tangents *tangents)
{
    const Context context = {graph, spec, &tangents->arena, AT_FIXED_TIME};
    const Roots slope = tangent_of(context, AT_FIXED_TIME, primal.slope);
    tangents->slope = joined(&context, primal.slope, slope);
    if (spec->stiff)
        tangents->coupling = tangent_of(context, OF_STEP, slope);
    tangents->observe = tangent_of(context, AT_FIXED_TIME, primal.observe);
    tangents->events = tangent_of(context, AT_FIXED_TIME, primal.events);
    tangents->handler = tangent_of(context, WITH_TIME, primal.handler);
    tangents->prepare = tangent_of_start(&context, TRACED_PREPARE, spec->seeded);
    tangents->initial = tangent_of_start(&context, TRACED_INITIAL, NULL);
    find_jumps(&context, primal.slope, tangents);
}

bool spread_seeds(const Trace *trace, bool *seeded)
{
    const Graph *graph = &trace->graph;
    const TracedHook *prepare = &trace->hooks[TRACED_PREPARE];
    bool *reached = calloc((size_t)graph->count, sizeof *reached);
    for (NodeId id = 0; reached && id < graph->count; id++) {
        const Node *node = &graph->nodes[id];
        reached[id] = (node->op == OP_PARAM && seeded[node->index]) || reached[node->in[0]] ||
                      reached[node->in[1]] || reached[node->in[2]];
    }
    for (int32_t i = 0; reached && i < prepare->count; i++)
        seeded[i] |= reached[prepare->outputs[i]];
    free(reached);
    return reached != NULL;
}
