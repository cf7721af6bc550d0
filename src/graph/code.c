#include "graph/code.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/util.h"
#include "graph/algebra.h"
#include "graph/emit.h"
#include "graph/equations.h"
#include "graph/functions.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* Costs, for a CPU and for a GPU. Compilers slow down more than in proportion on longer functions. */
static const int64_t inline_costs[] = {100, 40000}, part_costs[] = {600, 40000};

/* Marks what depends on shared parameters alone. The system's gamma functions differ on the host. */
static void mark_shared(const Graph *graph, const bool *varies, bool *shared)
{
    for (NodeId id = 0; id < graph->count; id++) {
        const Node *node = &graph->nodes[id];
        shared[id] =
            !node->moving && !(node->op == OP_PARAM && varies[node->index]) &&
            !(node->op == OP_CALL && (node->index == FUNCTION_tgamma || node->index == FUNCTION_lgamma));
        for (int i = 0; i < node_arity(node); i++)
            shared[id] &= shared[node->in[i]];
    }
}

/* NULL if memory runs out. The host cannot repeat a `prepare` that did not trace. */
static const bool *find_shared(const CodeSpec *spec, const Graph *graph, Arena *arena)
{
    const TracedHook *prepare = &spec->trace->hooks[TRACED_PREPARE];
    bool *in_trace = arena_take(arena, spec->trace->graph.count, sizeof(bool));
    bool *shared = arena_take(arena, graph->count, sizeof(bool)), varies[SHOAL_MAX_PARAMS];
    if (!in_trace || !shared)
        return NULL;
    mark_shared(&spec->trace->graph, spec->varies, in_trace);
    for (int32_t i = 0; i < spec->params; i++)
        varies[i] =
            prepares_each_stage(spec) ? spec->varies[i] : prepare->obstacle || !in_trace[prepare->outputs[i]];
    mark_shared(graph, varies, shared);
    return shared;
}

static void define(TracedCode *code, const char *name, int64_t value)
{
    text_printf(&code->macros, "#define SHOAL_%s %lld\n", name, (long long)value);
}

/* Results that carry a condition as a NaN, which rejects the step. */
typedef struct Checks {
    NodeId domain;
    Roots slope; /* NaN in the first place if the factors are not sound */
} Checks;

static void emit_stiff(TracedCode *code, Emitter *emitter, const Equations *equations, Checks *checks)
{
    const Roots none = {0}, stored = {equations->factors.stored, equations->factors.stored_count};
    const int32_t states = checks->slope.count;
    (void)emit_routine(emitter, "domain", (Roots){&checks->domain, 1}, none);
    if (equations->form == JACOBIAN_DENSE)
        (void)emit_routine(emitter, "jacobian", checks->slope, equations->jacobian);
    if (equations->form == JACOBIAN_SPARSE) {
        (void)emit_routine(emitter, "factor", checks->slope, stored);
        (void)emit_routine(emitter, "solve", (Roots){equations->factors.solution, states}, none);
    }
    text_printf(&code->macros, "#define SHOAL_SINGULAR_STATES ");
    for (int32_t i = 0; i < states; i++)
        text_printf(&code->macros, "%d%s", equations->singular[i], i + 1 < states ? "," : "\n");
    code->scratch = equations->form == JACOBIAN_SPARSE ? stored.count : 3 * (int64_t)states * states;
}

static void emit_tangents(TracedCode *code, Emitter *emitter, const Tangents *tangents)
{
    const struct {
        const char *name;
        Roots roots;
    } routines[] = {{"coupling", tangents->coupling},       {"observe_tangent", tangents->observe},
                    {"event_tangent", tangents->events},    {"handler_tangent", tangents->handler},
                    {"prepare_tangent", tangents->prepare}, {"initial_tangent", tangents->initial},
                    {"decisions", tangents->decisions}};
    code->slope_cost = emit_routine(emitter, "tangent", tangents->slope, (Roots){0});
    for (size_t i = 0; i < COUNT_OF(routines); i++)
        (void)emit_routine(emitter, routines[i].name, routines[i].roots, (Roots){0});
    if (tangents->decisions.count > 0)
        (void)emit_routine(emitter, "held", tangents->held, (Roots){0});
}

static void emit_coupling(TracedCode *code, Emitter *emitter, const Coupling *coupling)
{
    const Roots none = {0};
    (void)emit_routine(emitter, "total", coupling->total, none);
    NodeId ids[SHOAL_MAX_PARAMS];
    Roots staged = {ids, 0};
    text_printf(&code->macros, "#define SHOAL_STAGED_TOTALS ");
    for (int32_t k = 0; k < coupling->total.count; k++) {
        if (coupling->staged[k]) {
            ids[staged.count++] = coupling->total.ids[k];
            text_printf(&code->macros, "%d,", k);
        }
    }
    text_printf(&code->macros, "0\n");
    define(code, "N_STAGED_TOTALS", staged.count);
    (void)emit_routine(emitter, "staged_total", staged, none);
    (void)emit_routine(emitter, "publish", coupling->publish, none);
    (void)emit_routine(emitter, "link", coupling->link, none);
    (void)emit_routine(emitter, "coupling", coupling->coupling, none);
    define(code, "N_PUBLISHED", code->published = coupling->publish.count);
    define(code, "N_LINK_SUMS", code->link_sums = coupling->link.count);
    define(code, "SEPARATES", coupling->separates);
}

static void emit_series(TracedCode *code, Emitter *emitter, const Equations *equations)
{
    const Horizons *horizons = &equations->horizons;
    code->slope_cost = emit_routine(emitter, "series", equations->series, horizons->values);
    code->scratch = 2 * (int64_t)equations->series.count + horizons->values.count;
    define(code, "N_MARGINS", horizons->margins);
    define(code, "N_EXPONENTIALS", horizons->exponentials);
    define(code, "N_POWERS", horizons->powers);
    define(code, "HOLDS", horizons->holds);
}

static void emit_bounds(TracedCode *code, Emitter *emitter, Equations *equations)
{
    const Roots none = {0};
    const int32_t events = equations->hooks[TRACED_EVENTS].count;
    if (equations->has_switches)
        (void)emit_routine(emitter, "switches", (Roots){equations->switches, SWITCH_RESULTS}, none);
    if (equations->at_jump != NODE_FALSE)
        (void)emit_routine(emitter, "jumps", (Roots){&equations->at_jump, 1}, none);
    if (events > 0) {
        (void)emit_routine(emitter, "rates", (Roots){equations->event_rates, events}, none);
        (void)emit_routine(emitter, "ranges", (Roots){equations->event_ranges, 2 * events}, none);
    }
    define(code, "SWITCHES", equations->has_switches);
    define(code, "JUMPS", equations->at_jump != NODE_FALSE);
}

static void emit_all(TracedCode *code, Emitter *emitter, Equations *equations, Checks *checks)
{
    static const char *const names[TRACED_HOOKS] = {NULL, "rhs", "diffusion", "noise", "observe", "events"};
    emit_tables(emitter);
    for (int hook = TRACED_RHS; hook <= TRACED_EVENTS; hook++) {
        const int64_t cost = emit_routine(emitter, names[hook], equations->hooks[hook], (Roots){0});
        code->slope_cost = hook == TRACED_RHS ? cost : code->slope_cost;
    }
    if (code->spec.stiff)
        emit_stiff(code, emitter, equations, checks);
    if (code->spec.coupled_run)
        emit_coupling(code, emitter, &equations->coupling);
    if (code->spec.tangents)
        emit_tangents(code, emitter, &equations->tangents);
    if (code->spec.degree)
        emit_series(code, emitter, equations);
    emit_bounds(code, emitter, equations);
    emit_hoist(emitter);
    code->scratch += 2 * (int64_t)(emitter->hoisted.count + emitter->carried);
    define(code, "TRACED_DIGEST", (int64_t)XXH3_64bits(text_get(&code->source), code->source.length));
    define(code, "TRACED", 1);
    define(code, "N_DECISIONS", equations->tangents.decisions.count);
    define(code, "TRACED_OBSERVE", equations->hooks[TRACED_OBSERVE].count > 0);
    define(code, "TRACED_EVENTS", equations->hooks[TRACED_EVENTS].count > 0);
    define(code, "DENSE_JACOBIAN", equations->form == JACOBIAN_DENSE);
    define(code, "SPARSE_JACOBIAN", equations->form == JACOBIAN_SPARSE);
    define(code, "N_STORED", equations->factors.stored_count);
    define(code, "N_HOISTED", code->hoisted = emitter->hoisted.count);
    define(code, "N_SHARED", emitter->shared.count);
    define(code, "SLOPE_COST", code->slope_cost);
}

static Checks make_checks(Equations *equations, Type real, NodeId *slope)
{
    Graph *graph = &equations->graph;
    const Roots rhs = equations->hooks[TRACED_RHS];
    const NodeId nan = graph_constant(graph, real, NAN);
    memcpy(slope, rhs.ids, (size_t)rhs.count * sizeof *slope);
    if (equations->form == JACOBIAN_SPARSE)
        slope[0] = either(graph, equations->factors.regular, slope[0], nan);
    return (Checks){either(graph, equations->outside_domain, nan, NODE_FALSE), {slope, rhs.count}};
}

static shoal_code write_code(TracedCode *code, Equations *equations, Arena *arena)
{
    const CodeSpec *spec = &code->spec;
    const Graph *graph = &equations->graph;
    NodeId slope[SHOAL_MAX_STATES];
    Checks checks = make_checks(equations, spec->trace->real, slope);
    Emitter emitter = {graph,
                       spec->trace->real,
                       .inline_cost = inline_costs[spec->gpu],
                       .part_cost = part_costs[spec->gpu],
                       .text = &code->source,
                       .hoists_params = spec->coupled_run};
    emitter.is_shared = spec->gpu ? find_shared(spec, graph, arena) : NULL;
    emitter.hoisted.ids = arena_take(arena, graph->count, sizeof(NodeId));
    emitter.places = arena_take(arena, graph->count, sizeof(int32_t));
    emitter.shared.ids = code->shared.ids = malloc(MAX_SHARED * sizeof(NodeId));
    if (graph->full || (spec->gpu && !emitter.is_shared) || !emitter.hoisted.ids || !emitter.places ||
        !emitter.shared.ids)
        return FAIL_MEMORY();
    emit_all(code, &emitter, equations, &checks);
    code->shared = emitter.shared;
    graph_init(&code->graph, graph->limit);
    rewrite_into(&code->graph, graph, code->shared, rewrite_copy, NULL);
    return code->graph.full || code->source.failed || code->macros.failed ? FAIL_MEMORY() : SHOAL_OK;
}

/* The macros that the engine reads outside traced code. The cost of a slope is a guess. */
static shoal_code describe_opaque(TracedCode *code)
{
    const int64_t states = code->spec.states;
    define(code, "TRACED", 0);
    define(code, "SWITCHES", 0);
    define(code, "JUMPS", 0);
    define(code, "N_DECISIONS", 0);
    define(code, "TRACED_OBSERVE", 0);
    define(code, "TRACED_EVENTS", 0);
    define(code, "SLOPE_COST", code->slope_cost = 8 * states);
    code->scratch = code->spec.stiff ? 3 * states * states : 0;
    return code->macros.failed ? FAIL_MEMORY() : SHOAL_OK;
}

shoal_code traced_code_build(TracedCode *code, const CodeSpec *spec)
{
    if (code->macros.length > 0 && !memcmp(&code->spec, spec, sizeof *spec))
        return SHOAL_OK;
    traced_code_free(code);
    memcpy(&code->spec, spec, sizeof *spec);
    if (!spec->trace)
        return describe_opaque(code);
    Equations equations;
    Arena arena = {0};
    shoal_code status = equations_build(&equations, spec);
    if (status == SHOAL_OK)
        status = write_code(code, &equations, &arena);
    equations_free(&equations);
    arena_free(&arena);
    if (status != SHOAL_OK)
        traced_code_free(code);
    return status;
}

void traced_code_free(TracedCode *code)
{
    text_free(&code->macros);
    text_free(&code->source);
    graph_release(&code->graph);
    free(code->shared.ids);
    memset(code, 0, sizeof *code);
}

void traced_code_share(const TracedCode *code, const double *params, Text *values)
{
    const CodeSpec *spec = &code->spec;
    const Trace *trace = spec->trace;
    const TracedHook *prepare = &trace->hooks[TRACED_PREPARE];
    double p[SHOAL_MAX_PARAMS];
    double *found = malloc((size_t)(trace->graph.count + code->graph.count) * sizeof *found);
    values->failed |= !found;
    if (!found)
        return;
    for (int32_t i = 0; i < spec->params; i++)
        p[i] = trace->real == TYPE_F32 ? (float)params[i] : params[i];
    if (!prepares_each_stage(spec) && !prepare->obstacle) {
        graph_evaluate(&trace->graph, &(GraphInputs){.params = p}, found);
        for (int32_t i = 0; i < spec->params; i++)
            p[i] = found[prepare->outputs[i]];
    }
    graph_evaluate(&code->graph, &(GraphInputs){.params = p}, found);
    for (int32_t i = 0; i < code->shared.count; i++) {
        const NodeId id = code->shared.ids[i];
        SharedValue value = {found[id]};
        if (code->graph.nodes[id].type != TYPE_F64)
            value.f32 = (float)found[id];
        text_append(values, &value, sizeof value);
    }
    free(found);
}
