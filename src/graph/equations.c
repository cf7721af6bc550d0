#include "graph/equations.h"

#include "base/error.h"
#include "base/util.h"
#include "graph/bounds.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Emitted code takes time to compile in proportion to its length. These bound the nodes of a Jacobian and the
 * multiplications of its factors: tightly where a dense matrix would serve instead, and else loosely. */
enum { MAX_NODES = 8 * MAX_TRACED_NODES, TIGHT_BUDGET = 1 << 15, LOOSE_BUDGET = 1 << 18 };
enum { JUMP_BUDGET = 1 << 12 };

/* `context` has a node for each parameter. */
static NodeId substitute(const Rewrite *rewrite, NodeId id)
{
    const Node *node = &rewrite->from->nodes[id];
    return node->op == OP_PARAM ? ((const NodeId *)rewrite->context)[node->index] : rewrite_copy(rewrite, id);
}

/* What drives the parameters that a function sees. Each kind includes those before it. */
typedef enum Drives { FORCES, TOTALS, COUPLING } Drives;

/* Fills `params` with the prepared parameters. integrators/coupled/storage.h lays out the OP_SEED. */
static void import_params(Graph *graph, const CodeSpec *spec, Drives drives, NodeId *params)
{
    const Trace *trace = spec->trace;
    NodeId given[SHOAL_MAX_PARAMS];
    for (int32_t i = 0; i < spec->params; i++)
        params[i] = given[i] = graph_input(graph, OP_PARAM, trace->real, i);
    if (!prepares_each_stage(spec))
        return;
    for (int32_t f = 0; f < spec->force_count; f++)
        given[spec->forced[f]] = graph_input(graph, OP_FORCE, trace->real, f);
    const int32_t sums = (drives >= TOTALS) * spec->total_count + (drives >= COUPLING) * spec->coupled_count;
    for (int32_t k = 0; k < sums; k++) {
        NodeId *param =
            &given[k < spec->total_count ? spec->totals[k] : spec->coupled[k - spec->total_count]];
        *param = graph_op(graph, OP_ADD, *param,
                          graph_input(graph, OP_SEED, trace->real, 2 * spec->force_count + k), 0);
    }
    memcpy(params, trace->hooks[TRACED_PREPARE].outputs, (size_t)spec->params * sizeof *params);
    rewrite_into(graph, &trace->graph, (Roots){params, spec->params}, substitute, given);
}

/* Copies the outputs of the hooks from `first` to `last`, whose roots lie side by side. */
static Roots import_hooks(Equations *equations, const CodeSpec *spec, int first, int last)
{
    const Trace *trace = spec->trace;
    Graph *graph = &equations->graph;
    NodeId params[SHOAL_MAX_PARAMS];
    import_params(graph, spec, first == TRACED_TOTAL ? FORCES : COUPLING, params);
    Roots all = {equations->hooks[first].ids, 0};
    for (int hook = first; hook <= last; hook++) {
        const Roots roots = equations->hooks[hook];
        for (int32_t i = 0; i < roots.count; i++)
            roots.ids[i] = trace->hooks[hook].outputs[i];
        all.count += roots.count;
    }
    rewrite_into(graph, &trace->graph, all, substitute, params);
    return all;
}

/* Lays out the roots: the Jacobian's rows, each hook's outputs, and the solution of a linear system. */
static bool allocate_roots(Equations *equations, const CodeSpec *spec)
{
    const int32_t states = spec->trace->hooks[TRACED_RHS].count;
    int32_t count = spec->stiff ? states * (states + 1) : 0;
    equations->jacobian.count = count;
    for (int hook = TRACED_RHS; hook < TRACED_HOOKS; hook++) {
        const TracedHook *traced = &spec->trace->hooks[hook];
        count += equations->hooks[hook].count = traced->obstacle ? 0 : traced->count;
    }
    NodeId *next = equations->memory = calloc((size_t)count + (size_t)states, sizeof *next);
    if (!next)
        return false;
    equations->jacobian.ids = next;
    next += equations->jacobian.count;
    for (int hook = TRACED_RHS; hook < TRACED_HOOKS; next += equations->hooks[hook++].count)
        equations->hooks[hook].ids = next;
    equations->factors.solution = next;
    return true;
}

/* `moving` are the roots of the hooks that have been through the passes. */
static bool add_jacobian(Equations *equations, const CodeSpec *spec, Roots moving, int32_t budget)
{
    Graph *graph = &equations->graph;
    const Roots slope = equations->hooks[TRACED_RHS];
    const NodeId first = graph->count;
    graph->limit = 2 * first + budget;
    differentiate(graph, slope, spec->force_count, spec->adaptive ? ADAPTIVE_STEPS : FIXED_STEPS,
                  equations->jacobian.ids);
    const bool too_large = graph->count >= graph->limit;
    graph->limit = MAX_NODES;
    graph->full = graph->full && !too_large;
    if (!too_large)
        fuse_derivatives(graph, (Roots){equations->jacobian.ids, equations->jacobian.count + moving.count},
                         first);
    return !too_large;
}

/* Factors without pivoting rely on rejecting a step, so fixed steps take a dense matrix where they can. So
 * do algebraic equations that must be solved together, whose pivots no shorter step would mend. */
static shoal_code linearise(Equations *equations, const CodeSpec *spec, Roots moving)
{
    Graph *graph = &equations->graph;
    const int32_t states = equations->hooks[TRACED_RHS].count;
    const bool may_be_dense = states <= MAX_DENSE_STATES;
    const int32_t budget = may_be_dense ? TIGHT_BUDGET : LOOSE_BUDGET;
    mark_singular_states(graph, equations->hooks[TRACED_RHS], equations->singular);
    const bool needs_differences = may_be_dense && has_bisection(graph, equations->hooks[TRACED_RHS]);
    if (!needs_differences && add_jacobian(equations, spec, moving, 2 * budget))
        equations->form = JACOBIAN_DENSE;
    if (equations->form == JACOBIAN_NONE && spec->tangents)
        return FAIL(
            SHOAL_ERROR_USAGE,
            "--sensitivity needs the exact Jacobian, and this model's is too large for a stiff method");
    Matching matching = {true, -1};
    if (equations->form == JACOBIAN_DENSE && !graph->full)
        matching = match_constraints(equations->jacobian.ids, states, spec->algebraic, equations->matched);
    if (matching.unmatched >= 0)
        return FAIL(
            SHOAL_ERROR_MODEL,
            "the system's index is above 1: no algebraic state is left for the equation of %s to determine; "
            "differentiate the constraint until it reads the state that it is to fix",
            shoal_model_label(spec->model, SHOAL_STATE, matching.unmatched));
    equations->factors.algebraic = spec->algebraic;
    equations->factors.equations = equations->matched;
    if (equations->form == JACOBIAN_DENSE && ((spec->adaptive && matching.triangular) || !may_be_dense) &&
        factor(graph, spec->trace->real, equations->jacobian.ids, states, budget, &equations->factors))
        equations->form = JACOBIAN_SPARSE;
    equations->outside_domain = find_domain_faults(graph, equations->hooks[TRACED_RHS]);
    if (!may_be_dense && equations->form != JACOBIAN_SPARSE)
        return FAIL(SHOAL_ERROR_USAGE,
                    "with more than %d states a stiff method needs a sparse Jacobian, and this model's takes "
                    "more than %d operations to %s; use fewer states, or an explicit method",
                    MAX_DENSE_STATES, equations->form == JACOBIAN_NONE ? 2 * budget : budget,
                    equations->form == JACOBIAN_NONE ? "compute" : "factor");
    return SHOAL_OK;
}

static shoal_code add_tangents(Equations *equations, const CodeSpec *spec)
{
    const Roots *hooks = equations->hooks;
    if (has_bisection(&equations->graph, hooks[TRACED_RHS]))
        return FAIL(SHOAL_ERROR_USAGE, "--sensitivity cannot differentiate the bisection in `rhs`; make its "
                                       "unknown an algebraic state, or use Newton's method");
    (void)import_hooks(equations, spec, TRACED_ON_EVENT, TRACED_ON_EVENT);
    find_tangents(
        &equations->graph, spec,
        (Primal){hooks[TRACED_RHS], hooks[TRACED_OBSERVE], hooks[TRACED_EVENTS], hooks[TRACED_ON_EVENT]},
        &equations->tangents);
    return SHOAL_OK;
}

static void expand(Equations *equations, const CodeSpec *spec)
{
    Graph *graph = &equations->graph;
    const Roots slope = equations->hooks[TRACED_RHS];
    Series series = {graph, spec->tangents ? equations->tangents.slope : slope, spec->trace->real,
                     spec->force_count, .degree = spec->degree};
    const int32_t states = series.slope.count;
    series_expand(&series);
    equations->series = (Roots){calloc((size_t)states * (size_t)spec->degree, sizeof(NodeId)), 0};
    graph->full = graph->full || !equations->series.ids;
    for (int32_t i = 0; !graph->full && i < states * spec->degree; i++)
        equations->series.ids[equations->series.count++] =
            series_term(&series, graph_input(graph, OP_STATE, series.real, i % states), i / states + 1);
    if (spec->adaptive && !graph->full)
        equations->horizons = find_horizons(&series, slope);
    series_free(&series);
}

/* This only serves to end a hopeless trajectory early, so a model with a great many conditions does without.
 */
static void bound_jumps(Equations *equations, Type real)
{
    Graph *graph = &equations->graph;
    const NodeId first = graph->count;
    Bounds *bounds = enclose(graph, equations->hooks[TRACED_RHS], ASK_JUMPS, 0);
    const NodeId broken = any_broken(graph, bounds, equations->hooks[TRACED_RHS]);
    if (broken != NODE_FALSE && graph->count - first < JUMP_BUDGET)
        equations->at_jump = graph_convert(graph, real, broken);
    free(bounds);
}

static void bound_events(Equations *equations, Type real, int32_t forces)
{
    Graph *graph = &equations->graph;
    const Roots events = equations->hooks[TRACED_EVENTS];
    Bounds *bounds = enclose(graph, events, ASK_RANGES, forces);
    NodeId *rates = rates_of(graph, events, ALONG_SOLUTION, forces), *range = equations->event_ranges;
    for (int32_t e = 0; bounds && rates && e < events.count; e++) {
        const Bounds own = bounds[events.ids[e]];
        equations->event_rates[e] = rates[events.ids[e]];
        *range++ = own.known ? own.low : graph_constant(graph, real, NAN);
        *range++ = own.known ? own.high : graph_constant(graph, real, NAN);
    }
    free(bounds);
    free(rates);
}

/* Appends the roots of the coupling to `moving`, in a new list, so that the passes take them along. */
static Roots add_coupling(Equations *equations, const CodeSpec *spec, Roots moving)
{
    Coupling *coupling = &equations->coupling;
    NodeId params[SHOAL_MAX_PARAMS];
    coupling->total = import_hooks(equations, spec, TRACED_TOTAL, TRACED_TOTAL);
    import_params(&equations->graph, spec, TOTALS, params);
    divide_coupling(&equations->graph, spec, params, coupling);
    Roots *const parts[] = {&equations->hooks[TRACED_RHS],
                            &equations->hooks[TRACED_DIFFUSION],
                            &equations->hooks[TRACED_NOISE],
                            &coupling->total,
                            &coupling->publish,
                            &coupling->link,
                            &coupling->coupling};
    Roots all = {NULL, 0};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        all.count += parts[i]->count;
    NodeId *next = all.ids = arena_take(&coupling->arena, all.count, sizeof *next);
    equations->graph.full = equations->graph.full || !next;
    for (size_t i = 0; !equations->graph.full && i < COUNT_OF(parts); next += parts[i++]->count) {
        for (int32_t j = 0; j < parts[i]->count; j++)
            next[j] = parts[i]->ids[j];
        parts[i]->ids = next;
    }
    return equations->graph.full ? moving : all;
}

shoal_code equations_build(Equations *equations, const CodeSpec *spec)
{
    *equations = (Equations){0};
    Graph *graph = &equations->graph;
    graph_init(graph, MAX_NODES);
    if (graph->full || !allocate_roots(equations, spec))
        return FAIL_MEMORY();
    Roots moving = import_hooks(equations, spec, TRACED_RHS, TRACED_NOISE);
    if (spec->coupled_run)
        moving = add_coupling(equations, spec, moving);
    cheapen(graph, moving,
            (Cheapening){.reciprocals = spec->stiff || spec->degree || spec->tangents,
                         .shared_exponentials = spec->fast});
    if (spec->coupled_run && !graph->full)
        find_staged_totals(graph, spec, moving, &equations->coupling);
    fuse(graph, moving, !spec->stiff);
    if (spec->stiff && !graph->full)
        TRY(linearise(equations, spec, moving));
    (void)import_hooks(equations, spec, TRACED_OBSERVE, TRACED_EVENTS);
    if (spec->tangents && !graph->full)
        TRY(add_tangents(equations, spec));
    if (spec->degree && !graph->full)
        expand(equations, spec);
    if (spec->switches && !graph->full)
        equations->has_switches =
            find_switches(graph, spec->trace->real, spec->coupled_run ? moving : equations->hooks[TRACED_RHS],
                          equations->switches);
    if (spec->switches && spec->adaptive && !spec->coupled_run && !graph->full)
        bound_jumps(equations, spec->trace->real);
    if (equations->hooks[TRACED_EVENTS].count > 0 && !graph->full)
        bound_events(equations, spec->trace->real, spec->force_count);
    return graph->full ? FAIL_MEMORY() : SHOAL_OK;
}

void equations_free(Equations *equations)
{
    graph_release(&equations->graph);
    free(equations->factors.stored);
    arena_free(&equations->tangents.arena);
    arena_free(&equations->coupling.arena);
    free(equations->series.ids);
    free(equations->horizons.values.ids);
    free(equations->memory);
}
