/* A series sees neither past a branch or a kink, nor the rise of an exponential or of a high power that
 * is still negligible. */
#include "base/util.h"
#include "graph/algebra.h"
#include "graph/bounds.h"
#include "graph/functions.h"
#include "graph/series.h"

#include <math.h>
#include <stdlib.h>

#define NUMBER(value) number_like(graph, x, value)
#define CALL(name, a, b) graph_call(graph, FUNCTION_##name, a, b)

enum { MAX_MARGINS = 2, EXPONENTIAL_VALUES = 3, LOW_EXPONENT = 4 };

/* `a` where the condition holds, and else its opposite. */
static NodeId signed_by(Graph *graph, NodeId condition, NodeId a)
{
    return either(graph, condition, a, negated(graph, a));
}

static void between(Graph *graph, NodeId low, NodeId x, NodeId high, NodeId *margins)
{
    margins[0] = minus(graph, x, low);
    margins[1] = minus(graph, high, x);
}

/* The step of a staircase `v` reaches this far to each side of `v`. */
static void stair(Graph *graph, NodeId v, NodeId x, NodeId down, NodeId up, NodeId *margins)
{
    between(graph, minus(graph, v, down), x, plus(graph, v, up), margins);
}

static void margins_of_call(Graph *graph, NodeId v, NodeId *margins)
{
    const Node node = graph->nodes[v];
    const NodeId x = node.in[0], y = node.in[1], zero = NUMBER(0), one = NUMBER(1), half = NUMBER(0.5);
    switch (node.index) {
    case FUNCTION_copysign:
        margins[1] = times(graph, CALL(copysign, one, y), y);
        margins[0] = CALL(fabs, x, 0);
        return;
    case FUNCTION_fabs:
        margins[0] = v;
        return;
    case FUNCTION_fdim:
        margins[0] = signed_by(graph, below(graph, y, x), minus(graph, x, y));
        return;
    case FUNCTION_fmax:
    case FUNCTION_fmin:
        margins[0] = signed_by(graph, graph_op(graph, OP_EQUAL, v, x, 0),
                               node.index == FUNCTION_fmax ? minus(graph, x, y) : minus(graph, y, x));
        return;
    case FUNCTION_floor:
    case FUNCTION_ceil:
        stair(graph, v, x, NUMBER(node.index == FUNCTION_ceil), NUMBER(node.index == FUNCTION_floor),
              margins);
        return;
    case FUNCTION_rint:
    case FUNCTION_round:
        stair(graph, v, x, half, half, margins);
        return;
    case FUNCTION_trunc:
        stair(graph, v, x, either(graph, below(graph, zero, v), zero, one),
              either(graph, below(graph, v, zero), zero, one), margins);
        return;
    case FUNCTION_fmod:
        between(graph, zero, signed_by(graph, below(graph, zero, x), v), CALL(fabs, y, 0), margins);
        return;
    case FUNCTION_remainder:
    case FUNCTION_atan2: {
        const NodeId limit =
            node.index == FUNCTION_atan2 ? NUMBER(M_PI) : times(graph, half, CALL(fabs, y, 0));
        between(graph, negated(graph, limit), v, limit, margins);
        return;
    }
    default:
        return;
    }
}

/* What stays positive until a decision changes. An equality holds for an instant or for good, and the
 * position of a look-up is a staircase already. */
static void margins_of(Graph *graph, NodeId id, NodeId *margins)
{
    const Node node = graph->nodes[id];
    if (node.op == OP_LESS || node.op == OP_LESS_EQUAL)
        margins[0] = signed_by(graph, id, minus(graph, node.in[1], node.in[0]));
    else if (node.op == OP_CALL)
        margins_of_call(graph, id, margins);
}

static void append(Series *series, Roots *values, NodeId id)
{
    values->ids[values->count++] = graph_convert(series->graph, series->real, id);
}

static void add_margins(Series *series, NodeId id, Horizons *horizons)
{
    NodeId margins[MAX_MARGINS] = {NODE_FALSE, NODE_FALSE};
    margins_of(series->graph, id, margins);
    for (int i = 0; i < MAX_MARGINS; i++) {
        if (series_term(series, margins[i], 1) == NODE_FALSE)
            continue;
        for (int32_t k = 0; k < series->degree; k++)
            append(series, &horizons->values, series_term(series, margins[i], k));
        horizons->margins++;
    }
}

/* Far out in a tail, the operand may move by half its size. Elsewhere it may move as far as the series of an
 * exponential is good for. A bell's tail falls with the square of its operand, so that may move less. */
static void add_exponential(Series *series, NodeId id, Horizons *horizons)
{
    Graph *graph = series->graph;
    const int function = graph->nodes[id].index;
    const NodeId x = graph->nodes[id].in[0];
    const bool bell = function == FUNCTION_erf || function == FUNCTION_erfc;
    if (!bell && function != FUNCTION_exp && function != FUNCTION_exp2 && function != FUNCTION_expm1 &&
        function != FUNCTION_cosh && function != FUNCTION_sinh && function != FUNCTION_tanh)
        return;
    append(series, &horizons->values,
           multiply_add(graph, CALL(fabs, x, 0), NUMBER(bell ? 0.25 : 0.5), NUMBER(bell ? 1 : 3)));
    for (int32_t k = 1; k < EXPONENTIAL_VALUES; k++)
        append(series, &horizons->values, series_term(series, x, k));
    horizons->exponentials++;
}

/* A high power makes a pulse where the size of its base peaks. So a step may change the base by a share that
 * the power's series can follow, or else go half way to such a peak. A function of the power
 * can make a pulse on the way up, so the base must not grow by more than half. */
static void add_power(Series *series, NodeId x, NodeId exponent, Horizons *horizons)
{
    Graph *graph = series->graph;
    const NodeId first = series_term(series, x, 1), second = series_term(series, x, 2);
    if (first == NODE_FALSE)
        return;
    const NodeId leeway = times(graph, x, over(graph, NUMBER(LOW_EXPONENT), exponent));
    const NodeId high = below(graph, NUMBER(LOW_EXPONENT), exponent),
                 falling = below(graph, times(graph, x, first), NUMBER(0));
    const NodeId slowing = below(graph, times(graph, x, second), NUMBER(0));
    const NodeId values[] = {either(graph, high, leeway, NUMBER(INFINITY)),
                             first,
                             second,
                             times(graph, first, NUMBER(0.25)),
                             either(graph, slowing, second, NUMBER(0)),
                             times(graph, series_term(series, x, series->degree > 3 ? 3 : 2), NUMBER(1.5)),
                             either(graph, falling, NUMBER(INFINITY),
                                    either(graph, high, times(graph, x, NUMBER(0.5)), NUMBER(INFINITY))),
                             first,
                             second};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        append(series, &horizons->values, values[i]);
    horizons->powers++;
}

/* A node as a whole power of another. */
typedef struct Power {
    NodeId base;
    int32_t exponent;
    int32_t highest; /* of the powers of this node */
} Power;

/* A power may be spelled as products. */
static void add_powers(Series *series, const int32_t *uses, Horizons *horizons)
{
    Graph *graph = series->graph;
    Power *powers = calloc((size_t)series->model_nodes, sizeof *powers);
    graph->full = graph->full || !powers;
    for (NodeId id = 0; !graph->full && id < series->model_nodes; id++) {
        const Node node = graph->nodes[id];
        const Power a = powers[node.in[0]], b = powers[node.in[1]];
        powers[id] = (Power){id, 1, 0};
        if (uses[id] > 0 && node.moving && (node.op == OP_MULTIPLY || node.op == OP_FMA) &&
            a.base == b.base) {
            const int32_t exponent = (int32_t)min_i64(a.exponent + b.exponent, 1 << 20);
            powers[a.base].highest = (int32_t)max_i64(powers[a.base].highest, exponent);
            powers[id] = node.op == OP_FMA ? powers[id] : (Power){a.base, exponent, 0};
        }
        if (uses[id] > 0 && node.op == OP_CALL && node.index == FUNCTION_pow &&
            !(graph->nodes[node.in[1]].op == OP_CONSTANT && graph->nodes[node.in[1]].value <= LOW_EXPONENT))
            add_power(series, node.in[0], node.in[1], horizons);
    }
    for (NodeId x = 0; !graph->full && x < series->model_nodes; x++)
        if (powers[x].highest > LOW_EXPONENT)
            add_power(series, x, NUMBER(powers[x].highest), horizons);
    free(powers);
}

Horizons find_horizons(Series *series, Roots slope)
{
    const NodeId count = series->model_nodes;
    Graph *graph = series->graph;
    int32_t *uses = count_uses(graph, slope);
    Bounds *switches = enclose(graph, slope, ASK_SWITCHES, 0);
    size_t room = 1;
    for (NodeId id = 0; id < count; id++)
        room += 6 * (size_t)EXPONENTIAL_VALUES +
                (is_decision(&graph->nodes[id]) ? MAX_MARGINS * (size_t)series->degree : 0);
    Horizons horizons = {{malloc(room * sizeof(NodeId)), 0}, 0, 0, 0, false};
    graph->full = graph->full || !uses || !horizons.values.ids;
    for (NodeId id = 0; !graph->full && id < count; id++)
        if (uses[id] > 0 && is_decision(&graph->nodes[id]) && !switches[id].known)
            add_margins(series, id, &horizons);
    for (NodeId id = 0; !graph->full && id < count; id++)
        if (uses[id] > 0 && graph->nodes[id].moving && graph->nodes[id].op == OP_CALL)
            add_exponential(series, id, &horizons);
    if (!graph->full)
        add_powers(series, uses, &horizons);
    horizons.holds = !graph->full && series->held != NODE_FALSE;
    if (horizons.holds)
        append(series, &horizons.values,
               either(graph, series->held, graph_constant(graph, series->real, 1),
                      graph_constant(graph, series->real, 0)));
    free(uses);
    free(switches);
    return horizons;
}
