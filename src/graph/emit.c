#include "graph/emit.h"

#include "base/arena.h"
#include "graph/functions.h"
#include "graph/passes.h"

#include <math.h>
#include <shoal/exact.h>
#include <stdlib.h>
#include <string.h>

/* Where a computed node is, for the parts that follow its own. */
typedef struct Life {
    int32_t part, last_part;
    int32_t carry;       /* its place in carry[] plus 1, or 0 */
    int32_t first_store; /* the first of the stores that it feeds, plus 1 */
    NodeId partner;      /* the sine or cosine of the same operand */
    bool written;
} Life;

typedef struct Store {
    char array; /* out, m or h, by its first letter */
    int32_t index, next;
    NodeId node;
} Store;

typedef struct Routine {
    Emitter *emitter;
    Text *text;
    const Node *nodes;
    bool *computed;
    Life *lives;
    Store *stores;
    int32_t store_count, part;
    Roots order;
    bool hoisting;
} Routine;

static const char *kind_of(const Routine *r, Type type)
{
    return type == TYPE_BOOL ? "mask" : type == r->emitter->real ? "lanes" : "other_lanes";
}

static const char *splat_of(const Routine *r, Type type)
{
    return type == r->emitter->real ? "splat" : "SPLAT_OTHER";
}
static const char *width_of(Type type) { return type == TYPE_F64 ? "f64" : "f32"; }

/* A constant expression of type double. */
static void put_number(Text *text, double value)
{
    const Number number = number_format(value);
    if (isfinite(value))
        text_printf(text, "%s%s", number.text, strpbrk(number.text, ".e") ? "" : ".0");
    else
        text_printf(text, "%s", isnan(value) ? "NAN" : value < 0 ? "-INFINITY" : "INFINITY");
}

/* ---- Operands ---- */

/* On a GPU, a double whose low half is not zero costs less from constant memory than as a literal. A call
 * keeps its literal, which may settle its branches. */
static bool is_worth_sharing(const Node *node, bool in_call)
{
    return node->op != OP_CONSTANT ||
           (!in_call && node->type == TYPE_F64 && (uint32_t)shoal_bits_f64(node->value));
}

static bool put_shared(Routine *r, NodeId id, bool in_call)
{
    Emitter *e = r->emitter;
    const Node *node = &r->nodes[id];
    if (!e->is_shared || !e->is_shared[id] || !is_worth_sharing(node, in_call))
        return false;
    if (e->places[id] == 0 && e->shared.count < MAX_SHARED) {
        e->shared.ids[e->shared.count++] = id;
        e->places[id] = -e->shared.count;
    }
    if (e->places[id] < 0)
        text_printf(r->text, node->type == TYPE_BOOL ? "(shoal_shared[%d].%s != 0)" : "shoal_shared[%d].%s",
                    -e->places[id] - 1, width_of(node->type));
    return e->places[id] < 0;
}

static void put_leaf(Routine *r, const Node *node)
{
    static const char *const spellings[] = {
        [OP_TIME] = "t",         [OP_STATE] = "y[%d]", [OP_PARAM] = "p[%d]",  [OP_NOISE] = "x[%d]",
        [OP_FORCE] = "f[%d]",    [OP_WEIGHT] = "w",    [OP_VECTOR] = "x[%d]", [OP_STORED] = "m[%d]",
        [OP_DIRECTION] = "x[0]", [OP_SEED] = "f[%d]"};
    if (node->op != OP_CONSTANT) {
        text_printf(r->text, spellings[node->op], node->index);
    } else if (node->type == TYPE_BOOL) {
        text_printf(r->text, "all_or_none(%d)", node->value != 0);
    } else {
        text_printf(r->text, "%s(", splat_of(r, node->type));
        put_number(r->text, node->value);
        text_printf(r->text, ")");
    }
}

static void put_operand(Routine *r, NodeId id, bool in_call)
{
    Emitter *e = r->emitter;
    const Node *node = &r->nodes[id];
    const Life *life = &r->lives[id];
    if (node->op == OP_NEGATE) {
        text_printf(r->text, "(-");
        put_operand(r, node->in[0], in_call);
        text_printf(r->text, ")");
    } else if (r->computed[id] && life->part == r->part) {
        text_printf(r->text, "v%d", id);
    } else if (r->computed[id] && life->carry) {
        text_printf(r->text, "carry[%d].as_%s", life->carry - 1, kind_of(r, node->type));
    } else if (r->computed[id]) {
        text_printf(r->text, "m[%d]", r->stores[life->first_store - 1].index);
    } else if (put_shared(r, id, in_call)) {
        return;
    } else if (node_arity(node) == 0 && !(node->op == OP_PARAM && e->hoists_params && !r->hoisting)) {
        put_leaf(r, node);
    } else {
        if (e->places[id] == 0) {
            e->hoisted.ids[e->hoisted.count++] = id;
            e->places[id] = e->hoisted.count;
        }
        text_printf(r->text, "h[%d].as_%s", e->places[id] - 1, kind_of(r, node->type));
    }
}

/* Copies `pattern`, with the node's operands for $0, $1 and $2. */
static void put_pattern(Routine *r, const Node *node, const char *pattern)
{
    for (; *pattern; pattern++) {
        if (*pattern == '$')
            put_operand(r, node->in[*++pattern - '0'], node->op == OP_CALL || node->op == OP_DIVIDE);
        else
            text_append(r->text, pattern, 1);
    }
}

/* ---- Statements ---- */

static const char *pattern_of(const Routine *r, const Node *node)
{
    static const char *const patterns[][2] = {
        [OP_ADD] = {"$0 + $1", "$0 + $1"},
        [OP_SUBTRACT] = {"$0 - $1", "$0 - $1"},
        [OP_MULTIPLY] = {"$0 * $1", "$0 * $1"},
        [OP_DIVIDE] = {"$0 / $1", "$0 / $1"},
        [OP_FMA] = {"fma_lanes($0, $1, $2)"},
        [OP_LESS] = {"$0 < $1", "MASK_OF_OTHER($0 < $1)"},
        [OP_LESS_EQUAL] = {"$0 <= $1", "MASK_OF_OTHER($0 <= $1)"},
        [OP_EQUAL] = {"$0 == $1", "MASK_OF_OTHER($0 == $1)"},
        [OP_NOT] = {"invert($0)"},
        [OP_AND] = {"$0 & $1"},
        [OP_OR] = {"$0 | $1"},
        [OP_SELECT] = {"vselect($0, $1, $2)", "SELECT_OTHER($0, $1, $2)"},
        [OP_CONVERT] = {"TO_OTHER($0)", "FROM_OTHER($0)"}};
    const Type type = r->nodes[node->in[node->op == OP_SELECT]].type;
    if (node->op == OP_SELECT && type == TYPE_BOOL)
        return "($0 & $1) | (invert($0) & $2)";
    return patterns[node->op][type != TYPE_BOOL && type != r->emitter->real];
}

/* Look-ups, and functions in the precision that is not the kernel's, go one lane at a time. */
static void put_by_lane(Routine *r, NodeId id)
{
    const Node *node = &r->nodes[id];
    const LookupTable *tables = r->emitter->graph->tables;
    text_printf(r->text,
                "    %s v%d = %s(0);\n    EACH_LANE (l)\n        LANE(v%d, l) = ", kind_of(r, node->type), id,
                splat_of(r, node->type), id);
    if (node->op == OP_LOOKUP)
        text_printf(r->text, "shoal_table_%d[table_position(%d, ", node->index, tables[node->index].count);
    else
        text_printf(r->text, "shoal_math_%s_%s(", node->op == OP_FMA ? "fma" : functions[node->index].name,
                    width_of(node->type));
    static const char *const operands[] = {"LANE($0, l))", "LANE($0, l), LANE($1, l))",
                                           "LANE($0, l), LANE($1, l), LANE($2, l))"};
    put_pattern(r, node, operands[node_arity(node) - 1]);
    text_printf(r->text, node->op == OP_LOOKUP ? "];\n" : ";\n");
}

static void put_definition(Routine *r, NodeId id)
{
    const Node *node = &r->nodes[id];
    const NodeId partner = r->lives[id].partner;
    if (node->op == OP_LOOKUP ||
        ((node->op == OP_CALL || node->op == OP_FMA) && node->type != r->emitter->real)) {
        put_by_lane(r, id);
    } else if (partner && r->lives[partner].part == r->part) {
        const NodeId sine = node->index == FUNCTION_sin ? id : partner, cosine = id + partner - sine;
        text_printf(r->text, "    lanes v%d, v%d;\n", sine, cosine);
        put_pattern(r, node, "    shoal_math_sincos_lanes($0");
        text_printf(r->text, ", &v%d, &v%d);\n", sine, cosine);
        r->lives[partner].written = true;
    } else {
        text_printf(r->text, "    const %s v%d = ", kind_of(r, node->type), id);
        if (node->op == OP_CALL)
            text_printf(r->text, "shoal_math_%s_lanes", functions[node->index].name);
        put_pattern(r, node,
                    node->op != OP_CALL     ? pattern_of(r, node)
                    : node_arity(node) == 2 ? "($0, $1)"
                                            : "($0)");
        text_printf(r->text, ";\n");
    }
}

static void put_store(Routine *r, const Store *store)
{
    if (store->array == 'h')
        text_printf(r->text, "    h[%d].as_%s = ", store->index, kind_of(r, r->nodes[store->node].type));
    else
        text_printf(r->text, "    %s[%d] = ", store->array == 'm' ? "m" : "out", store->index);
    if (store->node == NODE_FALSE)
        text_printf(r->text, "splat(0)");
    else
        put_operand(r, store->node, false);
    text_printf(r->text, ";\n");
}

static void put_statement(Routine *r, NodeId id)
{
    const Life *life = &r->lives[id];
    if (!life->written)
        put_definition(r, id);
    if (life->carry)
        text_printf(r->text, "    carry[%d].as_%s = v%d;\n", life->carry - 1, kind_of(r, r->nodes[id].type),
                    id);
    for (int32_t next = life->first_store; next; next = r->stores[next - 1].next)
        put_store(r, &r->stores[next - 1]);
}

/* ---- Routines ---- */

static int64_t cost_of(const Node *node)
{
    if (node->op == OP_CALL)
        return node->index == FUNCTION_fabs ? 1 : node->index == FUNCTION_pow ? 60 : 20;
    return node->op == OP_DIVIDE ? 10 : 1;
}

/* Cuts the order into parts, and returns its cost. */
static int64_t find_lives(Routine *r, int64_t part_cost)
{
    int64_t cost = 0;
    for (int32_t i = 0; i < r->order.count; i++) {
        const NodeId id = r->order.ids[i];
        const Node *node = &r->nodes[id];
        r->lives[id].part = r->lives[id].last_part = (int32_t)(cost / part_cost);
        cost += cost_of(node);
        for (int j = 0; j < node_arity(node); j++)
            r->lives[without_negation(r->emitter->graph, node->in[j])].last_part = r->lives[id].part;
    }
    return cost;
}

static void pair_sines(Routine *r, NodeId *first_of)
{
    for (int32_t i = 0; i < r->order.count; i++) {
        const NodeId id = r->order.ids[i];
        const Node *node = &r->nodes[id];
        if (node->op != OP_CALL || (node->index != FUNCTION_sin && node->index != FUNCTION_cos))
            continue;
        if (first_of[node->in[0]])
            r->lives[first_of[node->in[0]]].partner = id;
        first_of[node->in[0]] = id;
    }
}

/* Gives a place in carry[] to each value that outlives its part, unless m[] has it. `free_after` has the last
 * part that reads each place. Returns the number of places. */
static int32_t assign_carries(Routine *r, int32_t *free_after)
{
    int32_t count = 0, place = 0, part = 0;
    for (int32_t i = 0; i < r->order.count; i++) {
        Life *life = &r->lives[r->order.ids[i]];
        const Store *store = life->first_store ? &r->stores[life->first_store - 1] : NULL;
        if (life->last_part == life->part || (store && store->array == 'm' && store->node == r->order.ids[i]))
            continue;
        place = life->part == part ? place : 0;
        part = life->part;
        while (place < count && free_after[place] >= part)
            place++;
        count += place == count;
        free_after[place] = life->last_part;
        life->carry = place + 1;
    }
    return count;
}

static void put_body(Routine *r, const char *name, const char *signature, int64_t cost, int32_t carried)
{
    const int32_t parts = r->order.count ? r->lives[r->order.ids[r->order.count - 1]].part + 1 : 1;
    const char *linkage = cost > r->emitter->inline_cost ? "OUTLINED" : "INLINE";
    for (int32_t i = 0; r->part < parts; r->part++) {
        if (parts > 1)
            text_printf(r->text, "\nOUTLINED void shoal_traced_%s_%d(%s, Value *carry)\n{\n", name, r->part,
                        signature);
        else
            text_printf(r->text, "\n%s void shoal_traced_%s(%s)\n{\n", linkage, name, signature);
        for (; i < r->order.count && r->lives[r->order.ids[i]].part == r->part; i++)
            put_statement(r, r->order.ids[i]);
        for (int32_t j = 0; r->part == parts - 1 && j < r->store_count; j++)
            if (!r->computed[without_negation(r->emitter->graph, r->stores[j].node)])
                put_store(r, &r->stores[j]);
        text_printf(r->text, "}\n");
    }
    if (parts == 1)
        return;
    text_printf(r->text, "\nINLINE void shoal_traced_%s(%s)\n{\n    Value carry[%d];\n", name, signature,
                carried + 1);
    for (int32_t part = 0; part < parts; part++)
        text_printf(r->text, "    shoal_traced_%s_%d(TRACED_ARGUMENTS, carry);\n", name, part);
    text_printf(r->text, "}\n");
}

static void add_stores(Routine *r, char array, Roots roots, Roots *all)
{
    for (int32_t i = 0; i < roots.count; i++) {
        if (array == 'm' && roots.ids[i] == NODE_FALSE)
            continue;
        Life *life = &r->lives[without_negation(r->emitter->graph, roots.ids[i])];
        r->stores[r->store_count++] = (Store){array, i, life->first_store, roots.ids[i]};
        life->first_store = r->store_count;
        all->ids[all->count++] = roots.ids[i];
    }
}

static int64_t emit(Emitter *e, const char *name, Roots results, Roots stored, bool hoisting)
{
    const int32_t count = e->graph->count, outputs = results.count + stored.count;
    Arena arena = {0};
    Routine r = {e, e->text, e->graph->nodes, .computed = arena_take(&arena, count, sizeof(bool)),
                 .hoisting = hoisting};
    r.lives = arena_take(&arena, count, sizeof *r.lives);
    r.stores = arena_take(&arena, outputs, sizeof *r.stores);
    Roots all = {arena_take(&arena, outputs, sizeof(NodeId)), 0};
    int32_t *scratch = arena_take(&arena, 2 * (int64_t)count, sizeof *scratch);
    int64_t cost = 0;
    if (r.computed && r.lives && r.stores && all.ids && scratch) {
        for (NodeId id = 0; id < count; id++)
            r.computed[id] =
                node_arity(&r.nodes[id]) > 0 && (hoisting ? e->places[id] >= 0 : r.nodes[id].moving);
        add_stores(&r, hoisting ? 'h' : 'o', results, &all);
        add_stores(&r, 'm', stored, &all);
        r.order = schedule(e->graph, all, r.computed);
    }
    if (r.order.ids) {
        cost = find_lives(&r, hoisting ? INT64_MAX : e->part_cost);
        pair_sines(&r, scratch);
        const int32_t carried = assign_carries(&r, scratch + count);
        e->carried = carried > e->carried ? carried : e->carried;
        put_body(&r, name, hoisting ? "const lanes *p, Value *h" : "TRACED_PARAMETERS", cost, carried);
    }
    e->text->failed |= !r.order.ids;
    free(r.order.ids);
    arena_free(&arena);
    return cost;
}

int64_t emit_routine(Emitter *emitter, const char *name, Roots results, Roots stored)
{
    return emit(emitter, name, results, stored, false);
}

void emit_hoist(Emitter *emitter) { (void)emit(emitter, "hoist", emitter->hoisted, (Roots){0}, true); }

void emit_tables(Emitter *emitter)
{
    for (int32_t i = 0; i < emitter->graph->table_count; i++) {
        const LookupTable *table = &emitter->graph->tables[i];
        text_printf(emitter->text, "SCATTERED_TABLE double shoal_table_%d[] = {", i);
        for (int32_t j = 0; j < table->count; j++) {
            put_number(emitter->text, table->values[j]);
            text_printf(emitter->text, j % 4 == 3 ? ",\n" : ", ");
        }
        text_printf(emitter->text, "};\n");
    }
}
