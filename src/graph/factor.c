/* Writes the sparse LU factorisation and its solves as formulas.
 *
 * Pivots lie on the diagonal, in Markowitz order. Neither triangle is scaled by them, so an entry that the
 * elimination does not touch stays a multiple of a state or a parameter, and needs no storage. */
#include "graph/algebra.h"
#include "graph/functions.h"
#include "graph/passes.h"

#include <math.h>
#include <stdlib.h>

typedef struct Elimination {
    Graph *graph;
    int32_t size;
    NodeId *entries; /* as differentiate() lays them out. The diagonal ends up as the pivots' reciprocals */
    int32_t *order;  /* of the pivots */
    int32_t *slots;  /* for each node, one more than its place among the stored values, or 0 */
    Factors *factors;
} Elimination;

static NodeId *entry(const Elimination *e, int32_t i, int32_t j) { return &e->entries[i * e->size + j]; }

/* The entry at a row and column that count in the order of the pivots. */
static NodeId *ordered(const Elimination *e, int32_t i, int32_t j)
{
    return entry(e, e->order[i], e->order[j]);
}

/* ---- The order ---- */

/* Off-diagonal entries among the rows and columns that are left. */
typedef struct Pattern {
    int32_t size;
    bool *filled;
    int32_t *in_row, *in_column;
} Pattern;

static void set_filled(Pattern *pattern, int32_t i, int32_t j, bool filled)
{
    const int change = i == j ? 0 : filled - pattern->filled[i * pattern->size + j];
    pattern->filled[i * pattern->size + j] = filled && i != j;
    pattern->in_row[i] += change;
    pattern->in_column[j] += change;
}

static int64_t work_of(const Pattern *pattern, int32_t k)
{
    return (int64_t)pattern->in_row[k] * pattern->in_column[k];
}

static void remove_pivot(Pattern *pattern, int32_t k)
{
    const int32_t n = pattern->size;
    for (int32_t i = 0; i < n; i++) {
        for (int32_t j = 0; pattern->filled[i * n + k] && j < n; j++)
            if (pattern->filled[k * n + j])
                set_filled(pattern, i, j, true);
        set_filled(pattern, i, k, false);
    }
    for (int32_t j = 0; j < n; j++)
        set_filled(pattern, k, j, false);
}

/* Returns the number of multiplications, or any number past `budget`. */
static int64_t choose_order(const Elimination *e, Pattern *pattern, int64_t budget)
{
    const int32_t n = e->size;
    for (int32_t i = 0; i < n; i++) {
        e->order[i] = i;
        for (int32_t j = 0; j < n; j++)
            set_filled(pattern, i, j, *entry(e, i, j) != NODE_FALSE);
    }
    int64_t work = 0;
    for (int32_t k = 0; k < n && work <= budget; k++) {
        int32_t best = k;
        for (int32_t i = k + 1; i < n; i++)
            best = work_of(pattern, e->order[i]) < work_of(pattern, e->order[best]) ? i : best;
        const int32_t pivot = e->order[best];
        e->order[best] = e->order[k];
        e->order[k] = pivot;
        work += work_of(pattern, pivot);
        remove_pivot(pattern, pivot);
    }
    return work;
}

/* ---- The factors ---- */

/* A pivot is small beside the shift w, which it equals where the state does not act on itself. A shorter step
 * always mends that. An algebraic state has no shift. */
static NodeId is_sound(Graph *graph, NodeId pivot, NodeId shift, bool algebraic)
{
    if (pivot == shift)
        return NODE_TRUE;
    const double smallest = algebraic ? 0 : graph->nodes[shift].type == TYPE_F64 ? 0x1p-16 : 0x1p-6;
    const NodeId size = graph_call(graph, FUNCTION_fabs, without_negation(graph, pivot), 0);
    const NodeId bound =
        times(graph, number_like(graph, shift, smallest), graph_call(graph, FUNCTION_fabs, shift, 0));
    const NodeId large = below(graph, bound, size);
    return graph_op(graph, OP_AND, large, below(graph, size, number_like(graph, shift, INFINITY)), 0);
}

/* Row by row, which keeps few values alive. */
static void eliminate(const Elimination *e, NodeId shift)
{
    Graph *graph = e->graph;
    e->factors->regular = NODE_TRUE;
    for (int32_t i = 0; i < e->size; i++) {
        const bool algebraic = e->factors->algebraic[e->order[i]];
        *ordered(e, i, i) = plus(graph, *ordered(e, i, i), algebraic ? NODE_FALSE : shift);
        for (int32_t k = 0; k < i; k++) {
            const NodeId multiplier = negated(graph, times(graph, *ordered(e, i, k), *ordered(e, k, k)));
            for (int32_t j = k + 1; multiplier != NODE_FALSE && j < e->size; j++)
                if (*ordered(e, k, j) != NODE_FALSE)
                    *ordered(e, i, j) = multiply_add(graph, multiplier, *ordered(e, k, j), *ordered(e, i, j));
        }
        const NodeId sound = is_sound(graph, *ordered(e, i, i), shift, algebraic);
        e->factors->regular = graph_op(graph, OP_AND, e->factors->regular, sound, 0);
        *ordered(e, i, i) = reciprocal(graph, *ordered(e, i, i));
    }
}

/* An entry as the solves see it: a coefficient, times a state, a stored value or 1. */
static Term recall(const Elimination *e, NodeId value)
{
    Graph *graph = e->graph;
    Term term = split_term(graph, value);
    for (Term inner = split_term(graph, term.rest); inner.rest != term.rest;
         inner = split_term(graph, term.rest))
        term = (Term){times(graph, term.coefficient, inner.coefficient), inner.rest};
    const Node rest = graph->nodes[term.rest];
    if (!rest.moving || rest.op == OP_STATE)
        return term;
    if (e->slots[term.rest] == 0) {
        e->factors->stored[e->factors->stored_count] = term.rest;
        e->slots[term.rest] = ++e->factors->stored_count;
    }
    return (Term){term.coefficient, graph_input(graph, OP_STORED, rest.type, e->slots[term.rest] - 1)};
}

/* sum + value x. */
static NodeId add_product(const Elimination *e, NodeId sum, NodeId value, NodeId x)
{
    Graph *graph = e->graph;
    if (is_zero(graph, value))
        return sum;
    const Term term = recall(e, value);
    if (graph_is_constant(graph, term.coefficient, 1) || graph_is_constant(graph, term.coefficient, -1))
        return multiply_add(graph, times(graph, term.coefficient, term.rest), x, sum);
    return multiply_add(graph, term.coefficient, times(graph, term.rest, x), sum);
}

static void write_solves(const Elimination *e, Type real)
{
    Graph *graph = e->graph;
    const int32_t n = e->size;
    NodeId *x = e->factors->solution;
    for (int32_t i = 0; i < n; i++) {
        x[i] = graph_input(graph, OP_VECTOR, real, e->factors->equations[i]);
        for (int32_t j = 0; j < n; j++) /* numbers the stored values in the order in which they are made */
            (void)recall(e, *ordered(e, i, j));
    }
    for (int32_t i = 0; i < n; i++)
        x[i] = add_product(e, x[i], *entry(e, n, i), graph_input(graph, OP_WEIGHT, real, 0));
    for (int32_t k = 0; k < n; k++) {
        const NodeId scaled = negated(graph, add_product(e, NODE_FALSE, *ordered(e, k, k), x[e->order[k]]));
        for (int32_t i = k + 1; i < n; i++)
            x[e->order[i]] = add_product(e, x[e->order[i]], *ordered(e, i, k), scaled);
    }
    for (int32_t k = n - 1; k >= 0; k--) {
        NodeId sum = x[e->order[k]];
        for (int32_t j = n - 1; j > k; j--)
            sum = add_product(e, sum, *ordered(e, k, j), negated(graph, x[e->order[j]]));
        x[e->order[k]] = add_product(e, NODE_FALSE, *ordered(e, k, k), sum);
    }
}

bool factor(Graph *graph, Type real, const NodeId *rows, int32_t states, int64_t budget, Factors *factors)
{
    const size_t n = (size_t)states, count = n * (n + 1);
    Elimination e = {graph, states, malloc(count * sizeof(NodeId)), calloc(3 * n, sizeof(int32_t)),
                     NULL,  factors};
    Pattern pattern = {states, calloc(n * n, sizeof(bool)), NULL, NULL};
    factors->stored = malloc(count * sizeof(NodeId));
    factors->stored_count = 0;
    graph->full = graph->full || !e.entries || !e.order || !pattern.filled || !factors->stored;
    for (size_t i = 0; !graph->full && i < count; i++)
        e.entries[i] = i >= n * n ? rows[n * n + (size_t)factors->equations[i % n]]
                                  : negated(graph, rows[(size_t)factors->equations[i / n] * n + i % n]);
    pattern.in_row = graph->full ? NULL : e.order + n;
    pattern.in_column = graph->full ? NULL : e.order + 2 * n;
    const bool affordable = graph->full || choose_order(&e, &pattern, budget) <= budget;
    if (affordable && !graph->full) {
        eliminate(&e, graph_input(graph, OP_WEIGHT, real, 0));
        e.slots = calloc((size_t)graph->count, sizeof *e.slots);
        graph->full = graph->full || !e.slots;
    }
    if (affordable && !graph->full)
        write_solves(&e, real);
    free(e.entries);
    free(e.order);
    free(e.slots);
    free(pattern.filled);
    return affordable;
}
