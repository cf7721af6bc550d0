/* A product's series is a convolution. A function's follows from its derivative: v' = f'(u) u'. */
#include "graph/series.h"

#include "graph/algebra.h"
#include "graph/bounds.h"
#include "graph/functions.h"

#include <math.h>
#include <shoal/shoal.h>
#include <stdlib.h>
#include <string.h>

enum { UNKNOWN = -1 };

/* The k-th term of a series, or its k-th rate: term k - 1 of its derivative by time. */
typedef enum Kind { TERM, RATE, KINDS } Kind;

static bool make_room(NodeId **array, int32_t *capacity, int32_t count, int fill)
{
    if (count <= *capacity)
        return true;
    NodeId *larger = realloc(*array, 2 * (size_t)count * sizeof *larger);
    if (!larger)
        return false;
    memset(larger + *capacity, fill, (size_t)(2 * count - *capacity) * sizeof *larger);
    *array = larger;
    *capacity = 2 * count;
    return true;
}

/* The place of a term in `found`; 0, with the graph full, if memory runs out. */
static int32_t place_of(Series *s, NodeId id, int32_t k, Kind kind)
{
    const int32_t width = KINDS * s->degree;
    s->graph->full = s->graph->full || !make_room(&s->rows, &s->row_capacity, id + 1, 0) ||
                     !make_room(&s->found, &s->found_capacity, s->found_count + width + 1, UNKNOWN);
    if (s->graph->full)
        return 0;
    if (!s->rows[id]) {
        s->rows[id] = s->found_count + 1;
        s->found_count += width;
    }
    return s->rows[id] + KINDS * (k - 1) + (int32_t)kind;
}

static NodeId find(Series *s, NodeId id, int32_t k, Kind kind);

NodeId series_term(Series *series, NodeId id, int32_t k) { return k == 0 ? id : find(series, id, k, TERM); }

static NodeId scaled(Graph *graph, NodeId a, double factor)
{
    return is_zero(graph, a) ? NODE_FALSE : times(graph, a, number_like(graph, a, factor));
}

/* Rates by the model's time take fewer operations. Floats lack the range for those, so theirs are by the unit
 * of the series. This gives the node in the type of `like` if rates are `by_unit`, and else 1. */
static NodeId factor_if(Series *s, bool by_unit, NodeId factor, NodeId like)
{
    return by_unit == (s->real == TYPE_F32) ? graph_convert(s->graph, s->graph->nodes[like].type, factor)
                                            : number_like(s->graph, like, 1);
}

static NodeId share_of_unit(Series *s, int32_t k)
{
    return graph_input(s->graph, OP_VECTOR, s->real, s->slope.count + k);
}

/* What turns the k-th rate into the k-th term. */
static NodeId integrator(Series *s, NodeId like, int32_t k)
{
    const NodeId share = factor_if(s, false, share_of_unit(s, k), like);
    return s->real == TYPE_F32 ? scaled(s->graph, share, 1.0 / k) : share;
}

/* ---- Sums of products ---- */

typedef struct Product {
    NodeId a, b;
} Product;

typedef struct Sum {
    Product products[SHOAL_MAX_ORDER + 1];
    int count;
} Sum;

static NodeId newest(Product product) { return product.a > product.b ? product.a : product.b; }

/* Older products come first, so that most of a sum need not wait for the terms just found. */
static void include(Sum *sum, NodeId a, NodeId b)
{
    const Product product = {a, b};
    if (a == NODE_FALSE || b == NODE_FALSE)
        return;
    int at = sum->count++;
    for (; at > 0 && newest(sum->products[at - 1]) > newest(product); at--)
        sum->products[at] = sum->products[at - 1];
    sum->products[at] = product;
}

/* Starting from `addend` saves an operation. In a quotient that is the newest term, for which a long sum
 * should not wait. */
static NodeId total(Graph *graph, const Sum *sum, bool subtract, NodeId addend)
{
    enum { LONGEST_WAIT = 6 };
    const bool last = subtract && sum->count > LONGEST_WAIT && addend > newest(sum->products[LONGEST_WAIT]);
    NodeId value = last ? NODE_FALSE : addend;
    for (int i = 0; i < sum->count; i++) {
        const Product product = sum->products[i];
        value = multiply_add(graph, subtract ? negated(graph, product.a) : product.a, product.b, value);
    }
    return last ? plus(graph, value, addend) : value;
}

/* The k-th term of a^2, leaving out `skipped` terms of `a` at each end, added to `addend`. */
static NodeId square(Series *s, NodeId a, int32_t k, int32_t skipped, NodeId addend)
{
    Sum pairs = {0};
    for (int32_t j = skipped; 2 * j < k; j++)
        include(&pairs, series_term(s, a, j), series_term(s, a, k - j));
    const NodeId middle = k % 2 ? NODE_FALSE : series_term(s, a, k / 2);
    const NodeId half = total(s->graph, &pairs, false, NODE_FALSE);
    return multiply_add(s->graph, half, number_like(s->graph, a, 2),
                        multiply_add(s->graph, middle, middle, addend));
}

/* The k-th term of a series q for which q divisor = numerator. */
static NodeId quotient(Series *s, NodeId q, NodeId numerator, NodeId divisor, int32_t k)
{
    Sum sum = {0};
    for (int32_t j = 0; j < k; j++)
        include(&sum, series_term(s, q, j), series_term(s, divisor, k - j));
    const NodeId rest = total(s->graph, &sum, true, series_term(s, numerator, k));
    return times(s->graph, rest, reciprocal(s->graph, divisor));
}

/* What the node is the reciprocal of, or NODE_FALSE. */
static NodeId divisor_of(const Graph *graph, NodeId id)
{
    const Node *node = &graph->nodes[id];
    return node->op == OP_DIVIDE && node->moving && graph_is_constant(graph, node->in[0], 1) ? node->in[1]
                                                                                             : NODE_FALSE;
}

/* A product with a reciprocal is a quotient, which takes one convolution and not two. */
static NodeId product(Series *s, NodeId id, int32_t k)
{
    Graph *graph = s->graph;
    const Node node = graph->nodes[id];
    const NodeId a = node.in[0], b = node.in[1], addend = series_term(s, node.in[2], k);
    if (a == b)
        return square(s, a, k, 0, addend);
    for (int side = 0; side < 2 && graph->nodes[a].moving && graph->nodes[b].moving; side++) {
        const NodeId divisor = divisor_of(graph, node.in[side]);
        if (divisor != NODE_FALSE && node.op == OP_MULTIPLY)
            return quotient(s, id, node.in[!side], divisor, k);
        if (divisor != NODE_FALSE)
            return plus(graph, series_term(s, times(graph, a, b), k), addend);
    }
    Sum sum = {0};
    for (int32_t j = 0; j <= k; j++)
        include(&sum, series_term(s, a, j), series_term(s, b, k - j));
    return total(graph, &sum, false, addend);
}

/* ---- Functions ---- */

/* A root or a power has no series where its operand is 0, nor one of any use where that is negligible
 * beside its change. It is then held constant, for a short step. */
static NodeId unless_singular(Series *s, NodeId operand, NodeId change, NodeId factor, int32_t k)
{
    Graph *graph = s->graph;
    const int octaves = graph->nodes[operand].type == TYPE_F64 || s->degree < 5 ? 20 : 80 / s->degree;
    const NodeId part = scaled(graph, change, ldexp(1, -octaves));
    const NodeId size = graph_call(graph, FUNCTION_fabs, operand, 0);
    const NodeId negligible = graph_op(
        graph, OP_LESS_EQUAL, size,
        part == NODE_FALSE ? number_like(graph, operand, 0) : graph_call(graph, FUNCTION_fabs, part, 0), 0);
    const NodeId term = change == NODE_FALSE || k > 3 ? NODE_FALSE : series_term(s, operand, k);
    if (term != NODE_FALSE) {
        const NodeId moves =
            below(graph, number_like(graph, term, 0), graph_call(graph, FUNCTION_fabs, term, 0));
        s->held = graph_op(graph, OP_OR, s->held, graph_op(graph, OP_AND, negligible, moves, 0), 0);
    }
    return either(graph, negligible, NODE_FALSE, factor);
}

/* For v = sqrt(u), from v^2 = u. */
static NodeId root(Series *s, NodeId v, NodeId u, int32_t k)
{
    Graph *graph = s->graph;
    const NodeId excess = square(s, v, k, 1, negated(graph, series_term(s, u, k)));
    const NodeId factor = over(graph, number_like(graph, v, 0.5), v);
    return times(graph, negated(graph, excess), unless_singular(s, u, series_term(s, u, 1), factor, k));
}

/* Writes a node as coefficient rest + constant, so that functions of one quantity share its rates. */
static Term strip_affine(Graph *graph, NodeId id)
{
    for (Term term = {number_like(graph, id, 1), id};;) {
        const Node node = graph->nodes[term.rest];
        const int side = !graph->nodes[node.in[0]].moving;
        const bool single = !graph->nodes[node.in[!side]].moving && !graph->nodes[node.in[2]].moving;
        if (!single || node.op < OP_NEGATE || node.op > OP_FMA || node.op == OP_DIVIDE)
            return term;
        if (node.op == OP_NEGATE || (node.op == OP_SUBTRACT && side == 1))
            term.coefficient = negated(graph, term.coefficient);
        if (node.op == OP_MULTIPLY || node.op == OP_FMA)
            term.coefficient = times(graph, term.coefficient, node.in[!side]);
        term.rest = node.in[side];
    }
}

/* The k-th rate of a v for which v' = derivative u', as a coefficient that does not move and the rest. */
static Term chain(Series *s, NodeId derivative, NodeId u, int32_t k)
{
    Graph *graph = s->graph;
    const Term inner = strip_affine(graph, u), outer = split_term(graph, derivative);
    Sum sum = {0};
    for (int32_t j = 1; j <= k; j++)
        include(&sum, find(s, inner.rest, j, RATE), series_term(s, outer.rest, k - j));
    return (Term){times(graph, inner.coefficient, outer.coefficient), total(graph, &sum, false, NODE_FALSE)};
}

/* The k-th rate of a v for which v' divisor = numerator u', where the numerator does not move. */
static NodeId divided_chain(Series *s, NodeId v, NodeId numerator, NodeId divisor, NodeId u, int32_t k)
{
    Graph *graph = s->graph;
    Sum sum = {0};
    for (int32_t j = 1; j < k; j++)
        include(&sum, find(s, v, j, RATE), series_term(s, divisor, k - j));
    const NodeId rest = total(graph, &sum, true, times(graph, numerator, find(s, u, k, RATE)));
    const NodeId change = divisor == u ? series_term(s, u, 1) : NODE_FALSE;
    return times(graph, rest, unless_singular(s, divisor, change, reciprocal(graph, divisor), k));
}

/* The k-th rate of a smooth function. A power is the exponential of a logarithm, whose value is not read. */
static Term rate_of_call(Series *s, NodeId id, int32_t k)
{
    Graph *graph = s->graph;
    const Node node = graph->nodes[id];
    const NodeId x = node.in[0], y = node.in[1], one = number_like(graph, id, 1);
    if (node.index == FUNCTION_pow)
        return chain(s, id, times(graph, y, graph_call(graph, FUNCTION_log, x, 0)), k);
    if (node_arity(&node) == 2) {
        NodeId sum = NODE_FALSE;
        for (int i = 0; i < 2; i++) {
            const Term part = graph->nodes[node.in[i]].moving
                                  ? chain(s, function_partial(graph, id, i), node.in[i], k)
                                  : (Term){one, NODE_FALSE};
            sum = multiply_add(graph, part.coefficient, part.rest, sum);
        }
        return (Term){one, sum};
    }
    const NodeId derivative = function_partial(graph, id, 0);
    const Term outer = split_term(graph, derivative);
    const Node ratio = graph->nodes[outer.rest];
    if (ratio.op == OP_DIVIDE && !graph->nodes[ratio.in[0]].moving)
        return (Term){one,
                      divided_chain(s, id, times(graph, outer.coefficient, ratio.in[0]), ratio.in[1], x, k)};
    return chain(s, derivative, x, k);
}

static bool is_root(const Node *call)
{
    return call->index == FUNCTION_sqrt || call->index == FUNCTION_hypot;
}

static bool is_piecewise_linear(const Node *call)
{
    return is_decision(call) && call->index != FUNCTION_atan2;
}

static NodeId term_of_call(Series *s, NodeId id, int32_t k)
{
    Graph *graph = s->graph;
    const Node node = graph->nodes[id];
    const NodeId x = node.in[0], y = node.in[1];
    if (is_root(&node))
        return root(s, id, y == NODE_FALSE ? x : multiply_add(graph, x, x, times(graph, y, y)), k);
    if (node.index == FUNCTION_fmin || node.index == FUNCTION_fmax)
        return either(graph, graph_op(graph, OP_EQUAL, id, x, 0), series_term(s, x, k), series_term(s, y, k));
    if (is_piecewise_linear(&node)) {
        NodeId sum = NODE_FALSE;
        for (int i = 0; i < node_arity(&node); i++)
            sum = multiply_add(graph, function_partial(graph, id, i), series_term(s, node.in[i], k), sum);
        return sum;
    }
    const Term rate = rate_of_call(s, id, k);
    return times(graph, rate.rest, times(graph, rate.coefficient, integrator(s, id, k)));
}

/* ---- Nodes ---- */

/* Term k - 1 of an input's derivative by the model's time. */
static NodeId slope_of(Series *s, Node input, int32_t k)
{
    Graph *graph = s->graph;
    if (input.op == OP_STATE)
        return plus(graph, series_term(s, s->slope.ids[input.index], k - 1),
                    k == 1 ? graph_input(graph, OP_VECTOR, s->real, input.index) : NODE_FALSE);
    return k > 1                 ? NODE_FALSE
           : input.op == OP_TIME ? graph_constant(graph, s->real, 1)
                                 : graph_input(graph, OP_FORCE, s->real, s->forces + input.index);
}

static NodeId term_of(Series *s, NodeId id, int32_t k)
{
    Graph *graph = s->graph;
    const Node node = graph->nodes[id];
    const NodeId a = node.in[0], b = node.in[1];
    switch (node.op) {
    case OP_TIME:
    case OP_FORCE:
    case OP_STATE:
        return times(graph, slope_of(s, node, k), share_of_unit(s, k));
    case OP_NEGATE:
        return negated(graph, series_term(s, a, k));
    case OP_ADD:
        return plus(graph, series_term(s, a, k), series_term(s, b, k));
    case OP_SUBTRACT:
        return minus(graph, series_term(s, a, k), series_term(s, b, k));
    case OP_MULTIPLY:
    case OP_FMA:
        return product(s, id, k);
    case OP_DIVIDE:
        return quotient(s, id, a, b, k);
    case OP_SELECT:
        return either(graph, a, series_term(s, b, k), series_term(s, node.in[2], k));
    case OP_CONVERT:
        return series_term(s, a, k) ? graph_convert(graph, node.type, series_term(s, a, k)) : NODE_FALSE;
    case OP_CALL:
        return term_of_call(s, id, k);
    default:
        return NODE_FALSE;
    }
}

static NodeId rate_of(Series *s, NodeId id, int32_t k)
{
    Graph *graph = s->graph;
    const Node node = graph->nodes[id];
    if (node.op == OP_STATE || node.op == OP_TIME || node.op == OP_FORCE)
        return times(graph, slope_of(s, node, k),
                     factor_if(s, true, graph_input(graph, OP_WEIGHT, s->real, 0), id));
    if (node.op == OP_CALL && !is_root(&node) && !is_piecewise_linear(&node)) {
        const Term rate = rate_of_call(s, id, k);
        return times(graph, rate.rest, rate.coefficient);
    }
    const NodeId inverse_unit = graph_input(graph, OP_VECTOR, s->real, s->slope.count);
    return times(graph, series_term(s, id, k), scaled(graph, factor_if(s, false, inverse_unit, id), k));
}

static bool is_exponential(const Node *node)
{
    return node->op == OP_CALL && node->moving &&
           (node->index == FUNCTION_exp || node->index == FUNCTION_exp2 || node->index == FUNCTION_expm1 ||
            node->index == FUNCTION_cosh || node->index == FUNCTION_sinh);
}

enum { OVERFLOWS = 1, HAS_POLE = 2 };

static uint8_t hazard_of(const Graph *graph, const Node *node)
{
    return is_exponential(node)                                        ? OVERFLOWS
           : node->op == OP_DIVIDE && graph->nodes[node->in[1]].moving ? HAS_POLE
                                                                       : 0;
}

/* Nodes that the series have added are few steps from those of the model. */
static uint8_t hazards_of(const Series *s, NodeId id)
{
    const Node *node = &s->graph->nodes[id];
    if (id < s->model_nodes)
        return s->hazards[id];
    return hazard_of(s->graph, node) | hazards_of(s, node->in[0]) | hazards_of(s, node->in[1]) |
           hazards_of(s, node->in[2]);
}

/* An exponential may overflow harmlessly, as in 1 / (1 + exp(x)), and so may its operand, as in
 * exp(-1 / x). What has saturated so is held constant. */
static NodeId unless_saturated(Series *s, NodeId id, NodeId term)
{
    Graph *graph = s->graph;
    const Node node = graph->nodes[id];
    NodeId operand = node.op == OP_DIVIDE                                ? node.in[1]
                     : node.op == OP_CALL && !is_piecewise_linear(&node) ? node.in[0]
                                                                         : NODE_FALSE;
    for (int side = 1; node.op == OP_MULTIPLY && side >= 0; side--)
        operand = divisor_of(graph, node.in[side]) ? divisor_of(graph, node.in[side]) : operand;
    if (is_zero(graph, term) ||
        !(hazards_of(s, operand) & (is_exponential(&node) ? OVERFLOWS | HAS_POLE : OVERFLOWS)))
        return term;
    const NodeId limit =
        number_like(graph, operand, graph->nodes[operand].type == TYPE_F64 ? 0x1p900 : 0x1p100);
    return either(graph, below(graph, graph_call(graph, FUNCTION_fabs, operand, 0), limit), term, NODE_FALSE);
}

static NodeId find(Series *s, NodeId id, int32_t k, Kind kind)
{
    if (s->graph->full || !s->graph->nodes[id].moving || s->graph->nodes[id].type == TYPE_BOOL)
        return NODE_FALSE;
    const int32_t place = place_of(s, id, k, kind);
    if (place && s->found[place] == UNKNOWN) {
        const NodeId value = unless_saturated(s, id, kind == TERM ? term_of(s, id, k) : rate_of(s, id, k));
        s->found[place] = is_zero(s->graph, value) ? NODE_FALSE : value;
    }
    return place ? s->found[place] : NODE_FALSE;
}

/* Going through the nodes in order keeps the recursion shallow. */
void series_expand(Series *series)
{
    const NodeId count = series->graph->count;
    int32_t *uses = count_uses(series->graph, series->slope);
    uint8_t *hazards = series->hazards = calloc((size_t)count, sizeof *hazards);
    series->model_nodes = count;
    series->graph->full = series->graph->full || !uses || !hazards;
    for (NodeId id = 0; hazards && id < count; id++) {
        const Node *node = &series->graph->nodes[id];
        hazards[id] = hazard_of(series->graph, node) | hazards[node->in[0]] | hazards[node->in[1]] |
                      hazards[node->in[2]];
    }
    for (int32_t k = 1; !series->graph->full && k < series->degree; k++)
        for (NodeId id = 0; id < count; id++)
            if (uses[id] > 0)
                (void)series_term(series, id, k);
    free(uses);
}

void series_free(Series *series)
{
    free(series->hazards);
    free(series->rows);
    free(series->found);
}

int32_t count_series(const Graph *graph, Roots slope)
{
    int32_t *uses = count_uses(graph, slope), count = slope.count;
    bool *kept = calloc((size_t)graph->count, sizeof *kept);
    for (NodeId id = graph->count - 1; uses && kept && id > NODE_TRUE; id--) {
        const Node *node = &graph->nodes[id];
        const bool first = graph->nodes[node->in[0]].moving, second = graph->nodes[node->in[1]].moving;
        const bool smooth = node->op == OP_CALL && node->moving && !is_piecewise_linear(node);
        const bool divides = node->op == OP_DIVIDE && second;
        if (uses[id] == 0)
            continue;
        kept[node->in[0]] |= smooth || (node->op == OP_MULTIPLY && first && second);
        kept[node->in[1]] |= divides || (node->op == OP_MULTIPLY && first && second);
        count += node->op >= OP_NEGATE && (kept[id] || smooth || divides);
    }
    free(uses);
    free(kept);
    return count;
}
