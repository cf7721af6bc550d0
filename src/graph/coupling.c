#include "graph/coupling.h"

#include "graph/algebra.h"
#include "graph/functions.h"

#include <stdlib.h>

/* What a node of `couple` depends on, besides the time. */
enum { RECEIVER = 1, SOURCE = 2, WEIGHT = 4 };

enum { MAX_TERMS = 8, INSEPARABLE = -1, NODES_PER_NODE = 16 * MAX_TERMS };

/* A sum of terms, whose coefficients depend on the receiver alone, and whose rests do not depend on it. */
typedef struct Terms {
    int count;
    Term of[MAX_TERMS];
} Terms;

typedef struct Division {
    const CodeSpec *spec;
    Graph pair; /* `couple`, and its separated parts */
    uint8_t *sides;
    NodeId sided; /* the nodes whose sides are known */
    Terms *terms;

    Graph *graph;
    const NodeId *params;
    NodeId *own, *linked, *finished; /* for each node of the pair, what it is in each routine */
    Coupling *coupling;
} Division;

static int sides_of(Division *d, NodeId id)
{
    for (; d->sided <= id; d->sided++) {
        const Node *node = &d->pair.nodes[d->sided];
        int sides = node->op == OP_NOISE ? WEIGHT : 0;
        if (node->op == OP_STATE || node->op == OP_PARAM)
            sides =
                node->index < (node->op == OP_STATE ? d->spec->states : d->spec->params) ? RECEIVER : SOURCE;
        for (int i = 0; i < node_arity(node); i++)
            sides |= d->sides[node->in[i]];
        d->sides[d->sided] = (uint8_t)sides;
    }
    return d->sides[id];
}

/* ---- Separation ---- */

static void add_term(Graph *pair, Terms *terms, NodeId coefficient, NodeId rest)
{
    bool negative = false;
    rest = unsigned_part(pair, rest, &negative);
    coefficient = negative ? negated(pair, coefficient) : coefficient;
    for (int i = 0; i < terms->count; i++) {
        if (terms->of[i].rest == rest) {
            terms->of[i].coefficient = plus(pair, terms->of[i].coefficient, coefficient);
            return;
        }
    }
    if (terms->count == INSEPARABLE || terms->count == MAX_TERMS)
        terms->count = INSEPARABLE;
    else
        terms->of[terms->count++] = (Term){coefficient, rest};
}

static void add_terms(Graph *pair, Terms *sum, const Terms *terms, Term factor)
{
    sum->count = terms->count == INSEPARABLE ? INSEPARABLE : sum->count;
    for (int i = 0; i < terms->count; i++)
        add_term(pair, sum, times(pair, factor.coefficient, terms->of[i].coefficient),
                 times(pair, factor.rest, terms->of[i].rest));
}

static NodeId wave_of(Graph *pair, int function, NodeId angle)
{
    bool negative = false;
    const NodeId value = graph_call(pair, function, unsigned_part(pair, angle, &negative), 0);
    return negative && function == FUNCTION_sin ? negated(pair, value) : value;
}

/* The sine or cosine of a receiver's angle plus a source's. */
static Terms separate_wave(Division *d, Node call)
{
    Graph *pair = &d->pair;
    const Terms *angle = &d->terms[call.in[0]];
    Terms terms = {angle->count == INSEPARABLE ? INSEPARABLE : 0, {{0, 0}}};
    NodeId u = number_like(pair, call.in[0], 0), v = u;
    for (int i = 0; i < angle->count; i++) {
        const Term term = angle->of[i];
        NodeId *side = sides_of(d, term.rest) ? &v : &u;
        terms.count = sides_of(d, term.rest) && sides_of(d, term.coefficient) ? INSEPARABLE : terms.count;
        *side = plus(pair, *side, times(pair, term.coefficient, term.rest));
    }
    const NodeId sine = wave_of(pair, FUNCTION_sin, u), cosine = wave_of(pair, FUNCTION_cos, u);
    const bool is_sine = call.index == FUNCTION_sin;
    add_term(pair, &terms, is_sine ? cosine : negated(pair, sine), wave_of(pair, FUNCTION_sin, v));
    add_term(pair, &terms, is_sine ? sine : cosine, wave_of(pair, FUNCTION_cos, v));
    return terms;
}

/* Two sums are not multiplied out, since the terms of (b - a)^3 would cancel. */
static Terms separate(Division *d, NodeId id)
{
    Graph *pair = &d->pair;
    const Node node = pair->nodes[id];
    Terms terms = {0};
    if (node.type == TYPE_BOOL)
        return (Terms){.count = INSEPARABLE};
    const NodeId one = number_like(pair, id, 1);
    const Terms *a = &d->terms[node.in[0]], *b = &d->terms[node.in[1]];
    const int divisor = sides_of(d, node.in[1]);
    if (!(sides_of(d, id) & ~RECEIVER)) {
        add_term(pair, &terms, id, one);
    } else if (!(sides_of(d, id) & RECEIVER)) {
        add_term(pair, &terms, one, id);
    } else if (node.op == OP_NEGATE) {
        add_terms(pair, &terms, a, (Term){negated(pair, one), one});
    } else if (node.op == OP_ADD || node.op == OP_SUBTRACT) {
        add_terms(pair, &terms, a, (Term){one, one});
        add_terms(pair, &terms, b, (Term){node.op == OP_ADD ? one : negated(pair, one), one});
    } else if (node.op == OP_MULTIPLY && a->count != INSEPARABLE && (a->count < 2 || b->count < 2)) {
        for (int i = 0; i < a->count; i++)
            add_terms(pair, &terms, b, a->of[i]);
    } else if (node.op == OP_DIVIDE && (divisor == RECEIVER || !(divisor & RECEIVER))) {
        const NodeId inverse = reciprocal(pair, node.in[1]);
        add_terms(pair, &terms, a, divisor & ~RECEIVER ? (Term){one, inverse} : (Term){inverse, one});
    } else if (node.op == OP_CALL && (node.index == FUNCTION_sin || node.index == FUNCTION_cos)) {
        terms = separate_wave(d, node);
    } else {
        terms.count = INSEPARABLE;
    }
    return terms;
}

/* ---- The routines ---- */

static bool is_one_sided(Division *d, NodeId id) { return sides_of(d, id) <= SOURCE; }

/* The place of a node in a list, which it joins if need be. */
static int32_t place_in(Roots *list, NodeId id)
{
    int32_t place = 0;
    while (place < list->count && list->ids[place] != id)
        place++;
    list->ids[place] = id;
    list->count += place == list->count;
    return place;
}

static NodeId copy_with(Division *d, const NodeId *map, NodeId id)
{
    return rewrite_copy(&(Rewrite){&d->pair, d->graph, NULL, map, NULL}, id);
}

/* Each node of one side, as an agent computes it for itself. */
static void find_own(Division *d)
{
    for (NodeId id = NODE_TRUE; id < d->pair.count; id++) {
        const Node node = d->pair.nodes[id];
        if (node.op == OP_STATE)
            d->own[id] = graph_input(d->graph, OP_STATE, node.type, node.index % d->spec->states);
        else if (node.op == OP_PARAM)
            d->own[id] = d->params[node.index % d->spec->params];
        else if (is_one_sided(d, id))
            d->own[id] = copy_with(d, d->own, id);
    }
}

static NodeId read_published(Division *d, Op op, NodeId id)
{
    const Type real = d->spec->trace->real;
    const int32_t place = place_in(&d->coupling->publish, graph_convert(d->graph, real, d->own[id]));
    return graph_convert(d->graph, d->pair.nodes[id].type, graph_input(d->graph, op, real, place));
}

static void link_operand(Division *d, NodeId id)
{
    const int sides = sides_of(d, id);
    if (is_one_sided(d, id))
        d->linked[id] =
            sides == 0 ? d->own[id] : read_published(d, sides == RECEIVER ? OP_STORED : OP_VECTOR, id);
    d->coupling->separates &= sides != RECEIVER;
}

static void write_link(Division *d, Roots sums)
{
    const Type real = d->spec->trace->real;
    int32_t *uses = count_uses(&d->pair, sums);
    d->graph->full = d->graph->full || !uses;
    for (NodeId id = NODE_TRUE; uses && id < d->pair.count; id++) {
        const Node node = d->pair.nodes[id];
        if (uses[id] == 0 || is_one_sided(d, id))
            continue;
        for (int i = 0; i < node_arity(&node); i++)
            link_operand(d, node.in[i]);
        d->linked[id] =
            node.op == OP_NOISE ? graph_input(d->graph, OP_WEIGHT, real, 0) : copy_with(d, d->linked, id);
    }
    for (int32_t k = 0; k < sums.count; k++) {
        link_operand(d, sums.ids[k]);
        d->coupling->link.ids[k] = graph_op(d->graph, OP_ADD, graph_input(d->graph, OP_STATE, real, k),
                                            graph_convert(d->graph, real, d->linked[sums.ids[k]]), 0);
    }
    d->coupling->link.count = sums.count;
    free(uses);
}

/* The receiver's factors, which read what it has published and do not compute that again. */
static void find_finished(Division *d)
{
    const Roots published = d->coupling->publish;
    for (NodeId id = NODE_TRUE; id < d->pair.count; id++) {
        if (sides_of(d, id) > RECEIVER)
            continue;
        const bool computed = node_arity(&d->pair.nodes[id]) > 0;
        d->finished[id] = computed ? copy_with(d, d->finished, id) : d->own[id];
        for (int32_t k = 0; computed && k < published.count; k++)
            if (published.ids[k] == d->own[id])
                d->finished[id] = graph_input(d->graph, OP_STORED, d->spec->trace->real, k);
    }
}

static void write_routines(Division *d, Roots outputs, Roots sums)
{
    const Type real = d->spec->trace->real;
    for (int32_t j = 0; j < outputs.count; j++) {
        Terms *terms = &d->terms[outputs.ids[j]];
        if (terms->count == INSEPARABLE)
            *terms = (Terms){1, {{number_like(&d->pair, outputs.ids[j], 1), outputs.ids[j]}}};
        for (int i = 0; i < terms->count; i++)
            (void)place_in(&sums, terms->of[i].rest);
    }
    find_own(d);
    write_link(d, sums);
    find_finished(d);
    for (int32_t j = 0; j < outputs.count; j++) {
        const Terms *terms = &d->terms[outputs.ids[j]];
        NodeId sum = graph_constant(d->graph, real, 0);
        for (int i = 0; i < terms->count; i++)
            sum = plus(d->graph, sum,
                       times(d->graph, d->finished[terms->of[i].coefficient],
                             graph_input(d->graph, OP_VECTOR, real, place_in(&sums, terms->of[i].rest))));
        d->coupling->coupling.ids[d->coupling->coupling.count++] = sum;
    }
}

void divide_coupling(Graph *graph, const CodeSpec *spec, const NodeId *params, Coupling *coupling)
{
    const TracedHook *couple = &spec->trace->hooks[TRACED_COUPLE];
    Division d = {.spec = spec, .graph = graph, .params = params, .coupling = coupling};
    Arena *arena = &coupling->arena;
    const int64_t most_sums = (int64_t)couple->count * MAX_TERMS + 1;
    const Roots outputs = {arena_take(arena, couple->count + 1, sizeof(NodeId)), couple->count};
    graph_init(&d.pair, MAX_TRACED_NODES);
    for (int32_t j = 0; outputs.ids && j < outputs.count; j++)
        outputs.ids[j] = couple->outputs[j];
    if (outputs.ids)
        rewrite_into(&d.pair, &spec->trace->graph, outputs, rewrite_copy, NULL);
    const NodeId count = d.pair.count, limit = d.pair.limit = NODES_PER_NODE * count;
    d.sides = arena_take(arena, limit, sizeof *d.sides);
    d.terms = arena_take(arena, count, sizeof *d.terms);
    NodeId *memory = arena_take(arena, 4 * (int64_t)limit + 3 * most_sums, sizeof *memory);
    graph->full = graph->full || d.pair.full || !outputs.ids || !d.sides || !d.terms || !memory;
    for (NodeId id = 0; !graph->full && id < count; id++)
        d.terms[id] = separate(&d, id);
    if (!graph->full) {
        d.own = memory, d.linked = d.own + limit, d.finished = d.linked + limit;
        coupling->publish.ids = d.finished + limit;
        coupling->link.ids = coupling->publish.ids + limit;
        coupling->coupling.ids = coupling->link.ids + most_sums;
        coupling->separates = true;
        write_routines(&d, outputs, (Roots){coupling->coupling.ids + most_sums, 0});
    }
    graph->full = graph->full || d.pair.full;
    graph_release(&d.pair);
}

void find_staged_totals(Graph *graph, const CodeSpec *spec, Roots moving, Coupling *coupling)
{
    int32_t *uses = count_uses(graph, moving);
    graph->full = graph->full || !uses;
    for (NodeId id = 0; uses && id < graph->count; id++) {
        const int32_t k = graph->nodes[id].index - 2 * spec->force_count;
        if (uses[id] > 0 && graph->nodes[id].op == OP_SEED && k < spec->total_count)
            coupling->staged[k] = graph->nodes[coupling->total.ids[k]].moving;
    }
    free(uses);
}
