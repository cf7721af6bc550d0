/* Sparse forward differentiation: one sweep for each direction, over the nodes that it reaches. */
#include "graph/algebra.h"
#include "graph/functions.h"
#include "graph/passes.h"

#include <math.h>
#include <stdlib.h>

static NodeId size_of(Graph *graph, NodeId x)
{
    return graph_call(graph, FUNCTION_fabs, without_negation(graph, x), 0);
}

/* A derivative that is infinite or NaN counts as 0. That happens where a function is not smooth, as sqrt is
 * at 0, and where it has saturated, as 1 / (1 + exp(x)) has once the exponential overflows. Dropping it at
 * the function, and not at the end, keeps the other terms of the entry. */
static NodeId finite_or_zero(Graph *graph, NodeId d)
{
    if (is_zero(graph, d))
        return d;
    bool negative = false;
    const NodeId x = unsigned_part(graph, d, &negative), size = size_of(graph, x);
    const NodeId kept = either(graph, below(graph, size, number_like(graph, x, INFINITY)), x, NODE_FALSE);
    return negative ? negated(graph, kept) : kept;
}

/* A root's slope is finite beside 0, but so large that it describes none of a step that leaves there. So the
 * step counts as starting at 0 if the operand is negligible beside its change, which is `d` times `reach`. */
static NodeId unless_at_cusp(Graph *graph, Node call, NodeId term, NodeId d, NodeId reach)
{
    const NodeId x = call.in[0];
    const NodeId is_root = call.index == FUNCTION_pow
                               ? below(graph, call.in[1], number_like(graph, x, 1))
                               : call.index == FUNCTION_sqrt || call.index == FUNCTION_cbrt;
    if (reach == NODE_FALSE || is_root == NODE_FALSE)
        return term;
    const NodeId change = times(graph, d, graph_convert(graph, call.type, reach));
    const NodeId negligible = below(graph, size_of(graph, x), size_of(graph, change));
    return either(graph, graph_op(graph, OP_AND, is_root, negligible, 0), NODE_FALSE, term);
}

static NodeId derive_call(Graph *graph, NodeId id, const NodeId *d, NodeId reach)
{
    const Node node = graph->nodes[id];
    if (node.index == FUNCTION_fmin || node.index == FUNCTION_fmax)
        return either(graph, graph_op(graph, OP_EQUAL, id, node.in[0], 0), d[0], d[1]);
    NodeId sum = NODE_FALSE;
    for (int i = 0; i < node_arity(&node); i++) {
        if (d[i] == NODE_FALSE)
            continue;
        const NodeId exact = times(graph, function_partial(graph, id, i), d[i]);
        const NodeId term = i == 0 ? unless_at_cusp(graph, node, exact, d[0], reach) : exact;
        const bool is_safe = node.index == FUNCTION_sin || node.index == FUNCTION_cos ||
                             node.index == FUNCTION_fabs ||
                             (node.index == FUNCTION_exp && !graph->nodes[d[i]].moving);
        sum = plus(graph, sum, is_safe ? term : finite_or_zero(graph, term));
    }
    return sum;
}

static NodeId derive_quotient(Graph *graph, NodeId id, const NodeId *d)
{
    const NodeId inverse = reciprocal(graph, graph->nodes[id].in[1]);
    if (d[0] == NODE_FALSE)
        return finite_or_zero(graph, negated(graph, times(graph, times(graph, id, inverse), d[1])));
    const NodeId slope = times(graph, minus(graph, d[0], times(graph, id, d[1])), inverse);
    return graph->nodes[inverse].moving ? finite_or_zero(graph, slope) : slope;
}

/* `d` holds the derivatives of the operands, not all of which are 0. */
static NodeId derive(Graph *graph, NodeId id, const NodeId *d, NodeId reach)
{
    const Node node = graph->nodes[id];
    switch (node.op) {
    case OP_NEGATE:
        return negated(graph, d[0]);
    case OP_ADD:
        return plus(graph, d[0], d[1]);
    case OP_SUBTRACT:
        return minus(graph, d[0], d[1]);
    case OP_MULTIPLY:
    case OP_FMA: {
        const NodeId left = plus(graph, d[2], times(graph, node.in[1], d[0]));
        return plus(graph, left, times(graph, node.in[0], d[1]));
    }
    case OP_DIVIDE:
        return derive_quotient(graph, id, d);
    case OP_SELECT:
        return either(graph, node.in[0], d[1], d[2]);
    case OP_CONVERT:
        return graph_convert(graph, node.type, d[0]);
    case OP_CALL:
        return derive_call(graph, id, d, reach);
    default:
        return NODE_FALSE;
    }
}

/* For derivatives that no pass fuses afterwards. */
static NodeId derive_fused(Graph *graph, Node node, const NodeId *d)
{
    if (node.in[0] == node.in[1])
        return multiply_add(graph, plus(graph, node.in[0], node.in[0]), d[0], d[2]);
    return multiply_add(graph, node.in[0], d[1], multiply_add(graph, node.in[1], d[0], d[2]));
}

/* What a derivative is taken along: a state, the time with the forces, or what rates_of() describes. */
typedef struct Direction {
    int32_t state, forces;
    bool time;
    Motion motion;
    Seeder *seeder; /* if not NULL, this decides */
    const void *context;
} Direction;

static NodeId seed(Graph *graph, Node input, Direction along)
{
    if (along.seeder)
        return along.seeder(graph, input, along.context);
    if (along.motion == TIME_ALONE)
        return input.op == OP_TIME ? graph_input(graph, OP_DIRECTION, input.type, 0) : NODE_FALSE;
    if (along.time && input.op == OP_FORCE)
        return graph_input(graph, OP_FORCE, input.type, along.forces + input.index);
    if (along.motion == ALONG_SOLUTION && input.op == OP_STATE)
        return graph_input(graph, OP_VECTOR, input.type, input.index);
    const bool chosen = along.time ? input.op == OP_TIME : input.op == OP_STATE && input.index == along.state;
    return chosen ? graph_constant(graph, input.type, 1) : NODE_FALSE;
}

static void sweep(Graph *graph, NodeId count, const int32_t *uses, Direction along, NodeId reach,
                  NodeId *derivatives)
{
    for (NodeId id = NODE_TRUE; id < count; id++) {
        const Node *node = &graph->nodes[id];
        const NodeId d[] = {derivatives[node->in[0]], derivatives[node->in[1]], derivatives[node->in[2]]};
        NodeId found = NODE_FALSE;
        if (node->op < OP_NEGATE && (uses[id] > 0 || !along.seeder))
            found = seed(graph, *node, along);
        else if ((d[0] | d[1] | d[2]) && uses[id] > 0)
            found = along.seeder && (node->op == OP_MULTIPLY || node->op == OP_FMA)
                        ? derive_fused(graph, *node, d)
                        : derive(graph, id, d, reach);
        derivatives[id] = is_zero(graph, found) ? NODE_FALSE : found;
    }
}

static NodeId *derive_all(Graph *graph, Roots roots, Direction along)
{
    int32_t *uses = count_uses(graph, roots);
    NodeId *rates = uses ? calloc((size_t)graph->count, sizeof *rates) : NULL;
    graph->full = graph->full || !rates;
    if (rates)
        sweep(graph, graph->count, uses, along, NODE_FALSE, rates);
    free(uses);
    return rates;
}

NodeId *rates_of(Graph *graph, Roots roots, Motion motion, int32_t forces)
{
    return derive_all(graph, roots, (Direction){0, forces, true, .motion = motion});
}

NodeId *derive_along(Graph *graph, Roots roots, Seeder *seeder, const void *context)
{
    return derive_all(graph, roots, (Direction){.seeder = seeder, .context = context});
}

/* A negligible part of the change that a step makes in one direction. Stiffness inflates a state's slope, so
 * its part is far smaller than the time's: that of state_increment() in integrators/linear/jacobian.h. */
static NodeId reach_of(Graph *graph, Roots slope, int32_t direction, Stepping stepping)
{
    if (stepping == NO_STEPS)
        return NODE_FALSE;
    const Type real = graph->nodes[slope.ids[0]].type;
    const int precision = real == TYPE_F64 ? 52 : 23;
    const int octaves = direction == slope.count ? 6 : stepping == FIXED_STEPS ? precision / 2 : precision;
    const NodeId length = reciprocal(graph, graph_input(graph, OP_WEIGHT, real, 0));
    const NodeId part = times(graph, graph_constant(graph, real, ldexp(1, -octaves)), length);
    return direction == slope.count ? part : times(graph, part, slope.ids[direction]);
}

void differentiate(Graph *graph, Roots roots, int32_t forces, Stepping stepping, NodeId *rows)
{
    const NodeId count = graph->count;
    const int32_t states = roots.count;
    int32_t *uses = count_uses(graph, roots);
    NodeId *derivatives = calloc((size_t)count, sizeof *derivatives);
    graph->full = graph->full || !uses || !derivatives;
    for (int32_t direction = 0; !graph->full && direction <= states; direction++) {
        const NodeId reach = reach_of(graph, roots, direction, stepping);
        sweep(graph, count, uses, (Direction){direction, forces, direction == states, .motion = PARTIAL},
              reach, derivatives);
        for (int32_t i = 0; i < roots.count; i++)
            rows[direction < states ? i * states + direction : roots.count * states + i] =
                derivatives[roots.ids[i]];
    }
    free(uses);
    free(derivatives);
}
