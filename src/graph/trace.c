/* Each function is run into a graph of its own and compared with the compiled one. Only then do the nodes
 * that its outputs need join the model's graph. */
#include "graph/trace.h"

#include "base/error.h"
#include "compile/unit.h"
#include "graph/compare.h"
#include "model/model.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

/* A function's own graph also holds the conditions for undefined behaviour, and work that proved needless. */
enum { MAX_DRAFT_NODES = 4 * MAX_TRACED_NODES, MAX_STEPS = 1 << 26, MAX_STARTING_STEPS = 1 << 20 };

static const struct {
    const char *name;
    shoal_group output;
} hook_list[TRACED_HOOKS] = {{"prepare", SHOAL_PARAM},      {"rhs", SHOAL_STATE},
                             {"diffusion", SHOAL_STATE},    {"noise", SHOAL_STATE},
                             {"observe", SHOAL_OBSERVABLE}, {"events", SHOAL_EVENT},
                             {"initial", SHOAL_STATE},      {"on_event", SHOAL_STATE},
                             {"total", SHOAL_TOTAL},        {"couple", SHOAL_COUPLED}};

/* Gives `couple` the form of `noise`, with two agents side by side. The line marker puts it in the
 * model's file, since the parser skips the functions of others. */
static const char couple_pair[] =
    "\n# 1 \"" USER_FILE_PREFIX "0\" 1\n"
    "void shoal_couple_pair(real t, const State *s, const Params *p, const real *weight, Coupling *c)"
    "{ couple(t, s, s + 1, p, p + 1, *weight, c); }\n";

/* The equations come first, so that the others cannot take their room in the graph. */
static const TracedHookId tracing_order[TRACED_HOOKS] = {
    TRACED_RHS,     TRACED_DIFFUSION, TRACED_NOISE,   TRACED_COUPLE,  TRACED_TOTAL,
    TRACED_OBSERVE, TRACED_EVENTS,    TRACED_PREPARE, TRACED_INITIAL, TRACED_ON_EVENT};

/* The variants of a model's trace are sums of these. */
enum { IN_F32 = 1, WHOLE = 2 };

typedef struct OwnedTrace {
    Trace trace;
    Arena arena;
} OwnedTrace;

typedef struct Tracer {
    const shoal_model *model;
    OwnedTrace *owned;
    Program program;
    void *library;
    double given[SHOAL_MAX_PARAMS], prepared[2 * SHOAL_MAX_PARAMS],
        states[2 * SHOAL_MAX_STATES]; /* the last two for two agents */
} Tracer;

static Argument group_argument(const Tracer *tracer, Op source, shoal_group group, const double *values)
{
    return (Argument){source, (int32_t)shoal_model_count(tracer->model, group), values};
}

/* Runs a function on numbers. What cannot be followed leaves its output as it was. */
static void run_on_numbers(Tracer *tracer, const char *name, const double *before, shoal_group group,
                           double *after)
{
    Invocation invocation = {name, tracer->owned->trace.real, .max_steps = MAX_STARTING_STEPS};
    if (group == SHOAL_STATE)
        invocation.arguments[invocation.count++] =
            group_argument(tracer, OP_CONSTANT, SHOAL_PARAM, tracer->prepared);
    const Argument output = invocation.arguments[invocation.count++] =
        group_argument(tracer, OP_CONSTANT, group, before);
    NodeId outputs[SHOAL_MAX_PARAMS + SHOAL_MAX_STATES];
    Graph graph;
    graph_init(&graph, MAX_TRACED_NODES);
    const bool followed = interpret(&tracer->program, &invocation, &graph, &(Outcome){.outputs = outputs});
    for (int32_t i = 0; i < output.count; i++)
        after[i] = followed ? graph.nodes[outputs[i]].value : before ? before[i] : 0;
    graph_release(&graph);
}

/* The compiled functions are not called for this, since nothing says that they are safe at the defaults. */
static void find_usual_point(Tracer *tracer)
{
    run_on_numbers(tracer, "defaults", NULL, SHOAL_PARAM, tracer->given);
    run_on_numbers(tracer, "prepare", tracer->given, SHOAL_PARAM, tracer->prepared);
    run_on_numbers(tracer, "initial", NULL, SHOAL_STATE, tracer->states);
    const size_t params = (size_t)shoal_model_count(tracer->model, SHOAL_PARAM),
                 states = (size_t)shoal_model_count(tracer->model, SHOAL_STATE);
    memcpy(tracer->prepared + params, tracer->prepared, params * sizeof(double));
    memcpy(tracer->states + states, tracer->states, states * sizeof(double));
}

static Invocation invocation_of(const Tracer *tracer, TracedHookId id)
{
    Invocation invocation = {hook_list[id].name, tracer->owned->trace.real, .max_steps = MAX_STEPS};
    Argument *next = invocation.arguments;
    if (id == TRACED_PREPARE) {
        *next++ = group_argument(tracer, OP_PARAM, SHOAL_PARAM, tracer->given);
    } else if (id == TRACED_INITIAL) {
        *next++ = group_argument(tracer, OP_PARAM, SHOAL_PARAM, tracer->prepared);
        *next++ = group_argument(tracer, OP_CONSTANT, SHOAL_STATE, NULL);
    } else {
        *next++ = (Argument){OP_TIME, 1, NULL};
        *next++ = group_argument(tracer, OP_STATE, SHOAL_STATE, tracer->states);
        *next++ = group_argument(tracer, OP_PARAM, SHOAL_PARAM, tracer->prepared);
        if (id == TRACED_NOISE)
            *next++ = group_argument(tracer, OP_NOISE, SHOAL_NOISE, NULL);
        if (id == TRACED_COUPLE) {
            static const double usual_weight = 1;
            invocation.name = "shoal_couple_pair";
            invocation.arguments[1].count *= 2;
            invocation.arguments[2].count *= 2;
            *next++ = (Argument){OP_NOISE, 1, &usual_weight};
        }
        *next++ = id == TRACED_ON_EVENT ? group_argument(tracer, OP_NOISE, SHOAL_EVENT, NULL)
                                        : group_argument(tracer, OP_CONSTANT, hook_list[id].output, NULL);
        invocation.trailing = id == TRACED_ON_EVENT ? 2 : 0;
    }
    invocation.count = (int)(next - invocation.arguments);
    return invocation;
}

const char *location_file(const shoal_model *model, Location at)
{
    const UserCode *code = model_code(model);
    return code->files[at.file >= 0 && at.file < code->count ? at.file : 0].shown;
}

static shoal_code obstruct(Tracer *tracer, TracedHookId id, Location at, const char *cause)
{
    const char *file = location_file(tracer->model, at);
    TracedHook *hook = &tracer->owned->trace.hooks[id];
    *hook = (TracedHook){
        .obstacle =
            cause ? arena_printf(&tracer->owned->arena, "%s:%d: %s", file, (int)at.line, cause) : NULL};
    return hook->obstacle ? SHOAL_OK : FAIL_MEMORY();
}

/* Sets `copies` to 1 for the nodes that the outputs need, and counts them. */
static int32_t mark_needed(const Graph *draft, const NodeId *outputs, int32_t count, NodeId *copies)
{
    int32_t needed = 0;
    for (int32_t i = 0; i < count; i++)
        copies[outputs[i]] = 1;
    for (NodeId id = draft->count - 1; id > NODE_FALSE; id--) {
        needed += copies[id];
        for (int i = 0; i < MAX_OPERANDS; i++)
            copies[draft->nodes[id].in[i]] |= copies[id];
    }
    copies[NODE_FALSE] = NODE_FALSE;
    return needed;
}

/* `tables` has 1 more than the index of each table that has been copied, and 0 for the others. */
static NodeId copy_node(Graph *graph, const Graph *draft, Node node, const NodeId *copies, int32_t *tables)
{
    for (int i = 0; i < MAX_OPERANDS; i++)
        node.in[i] = copies[node.in[i]];
    graph->location = node.location;
    if (node.op == OP_LOOKUP) {
        const LookupTable *table = &draft->tables[node.index];
        if (!tables[node.index])
            tables[node.index] = 1 + graph_table(graph, table->values, table->count);
        node.index = tables[node.index] - 1;
    }
    return graph_add(graph, node);
}

static shoal_code adopt(Tracer *tracer, TracedHookId id, const Graph *draft, const Outcome *outcome,
                        int32_t count)
{
    Trace *trace = &tracer->owned->trace;
    NodeId *copies = calloc((size_t)draft->count + draft->table_count, sizeof *copies);
    if (!copies)
        return FAIL_MEMORY();
    const bool fits =
        mark_needed(draft, outcome->outputs, count, copies) <= MAX_TRACED_NODES - trace->graph.count;
    for (NodeId node = NODE_TRUE; fits && node < draft->count; node++)
        if (copies[node])
            copies[node] = copy_node(&trace->graph, draft, draft->nodes[node], copies, copies + draft->count);
    for (int32_t i = 0; i < count; i++)
        outcome->outputs[i] = copies[outcome->outputs[i]];
    free(copies);
    trace->hooks[id] = (TracedHook){NULL, outcome->outputs, count};
    if (trace->graph.full)
        return FAIL_MEMORY();
    return fits ? SHOAL_OK : obstruct(tracer, id, outcome->at, "more operations than a graph can hold");
}

static shoal_code trace_in(Tracer *tracer, TracedHookId id, Graph *draft)
{
    Arena *arena = &tracer->owned->arena;
    const char *name = hook_list[id].name;
    const Invocation invocation = invocation_of(tracer, id);
    const int32_t count = invocation.arguments[filled_argument(&invocation)].count;
    Outcome outcome = {.outputs = arena_take(arena, count, sizeof(NodeId))};
    if (!outcome.outputs || draft->full)
        return FAIL_MEMORY();
    if (!interpret(&tracer->program, &invocation, draft, &outcome))
        return obstruct(tracer, id, outcome.obstacle.at, outcome.obstacle.cause);
    const Comparison comparison = {draft, &invocation,        &outcome, dlsym(tracer->library, name),
                                   id,    id == TRACED_COUPLE};
    const Symbol *function = program_find(&tracer->program, name);
    if (id == TRACED_COUPLE && function)
        outcome.at = function->at;
    if (comparison.compiled && !(function && function->definition))
        return obstruct(tracer, id, outcome.at,
                        arena_printf(arena, "a definition of `%s` that Shoal cannot read", name));
    int32_t output = 0;
    switch (comparison.compiled ? compare_with_compiled(&comparison, &output) : AGREES) {
    case AGREES:
        return adopt(tracer, id, draft, &outcome, count);
    case DIFFERS:
        return obstruct(tracer, id, outcome.at,
                        arena_printf(arena, "the graph of `%s` differs from the compiled function in '%s'",
                                     name, shoal_model_label(tracer->model, hook_list[id].output, output)));
    case RARELY_DEFINED:
        return obstruct(
            tracer, id, outcome.at,
            arena_printf(arena, "`%s` fails an assert or is undefined at nearly all the points tried", name));
    default:
        return FAIL_MEMORY();
    }
}

static shoal_code trace_hooks(Tracer *tracer, const char *text, bool whole)
{
    const bool parsed = program_parse(&tracer->program, text);
    const Obstacle *obstacle = &tracer->program.space.obstacle;
    if (parsed)
        find_usual_point(tracer);
    for (int i = 0; i < TRACED_HOOKS; i++) {
        const TracedHookId id = tracing_order[i];
        if (id >= TRACED_TOTAL && shoal_model_count(tracer->model, hook_list[id].output) == 0)
            continue;
        if ((id == TRACED_INITIAL || id == TRACED_ON_EVENT) && !whole) {
            tracer->owned->trace.hooks[id].obstacle = "it is traced only for sensitivities";
            continue;
        }
        Graph draft;
        graph_init(&draft, MAX_DRAFT_NODES);
        const shoal_code code =
            parsed ? trace_in(tracer, id, &draft) : obstruct(tracer, id, obstacle->at, obstacle->cause);
        graph_release(&draft);
        TRY(code);
    }
    return SHOAL_OK;
}

static void release_trace(void *made)
{
    OwnedTrace *owned = made;
    graph_release(&owned->trace.graph);
    arena_free(&owned->arena);
    free(owned);
}

static shoal_code fill_trace(const shoal_model *model, int variant, OwnedTrace *owned)
{
    const bool single = variant & IN_F32;
    const shoal_precision precision = single ? SHOAL_F32 : SHOAL_F64;
    Tracer tracer = {model, owned, .library = single ? NULL : model_library(model)};
    Text text = {0};
    owned->trace.real = single ? TYPE_F32 : TYPE_F64;
    graph_init(&owned->trace.graph, MAX_TRACED_NODES);
    shoal_code code =
        single ? compile_model(model_code(model), precision, NULL, NULL, &tracer.library) : SHOAL_OK;
    if (code != SHOAL_OK)
        code = FAIL(code, "in f32, %s", shoal_error_message());
    if (code == SHOAL_OK)
        code = preprocess_model(model_code(model), precision, &text);
    if (shoal_model_hooks(model)->couple)
        text_printf(&text, "%s", couple_pair);
    if (code == SHOAL_OK)
        code = text.failed ? FAIL_MEMORY() : trace_hooks(&tracer, text_get(&text), variant & WHOLE);
    if (single && tracer.library)
        (void)dlclose(tracer.library);
    program_free(&tracer.program);
    text_free(&text);
    return code;
}

static shoal_code make_trace(const shoal_model *model, int variant, void **made)
{
    OwnedTrace *owned = calloc(1, sizeof *owned);
    const shoal_code code = owned ? fill_trace(model, variant, owned) : FAIL_MEMORY();
    if (code == SHOAL_OK)
        *made = owned;
    else if (owned)
        release_trace(owned);
    return code;
}

static shoal_code keep_trace(const shoal_model *model, int variant, const Trace **trace)
{
    static const Deriver tracer = {make_trace, release_trace};
    const void *kept = NULL;
    const shoal_code code = model_keep_trace(model, variant, &tracer, &kept);
    *trace = kept;
    return code;
}

shoal_code trace_of(const shoal_model *model, shoal_precision precision, const Trace **trace)
{
    return keep_trace(model, precision == SHOAL_F32 ? IN_F32 : 0, trace);
}

shoal_code whole_trace_of(const shoal_model *model, shoal_precision precision, const Trace **trace)
{
    return keep_trace(model, WHOLE + (precision == SHOAL_F32 ? IN_F32 : 0), trace);
}

const char *sensitivity_obstacle(const Trace *trace)
{
    for (int i = 0; i < TRACED_HOOKS; i++)
        if (tracing_order[i] < TRACED_TOTAL && trace->hooks[tracing_order[i]].obstacle)
            return trace->hooks[tracing_order[i]].obstacle;
    return NULL;
}

const char *coupling_obstacle(const Trace *trace)
{
    for (int i = 0; i < TRACED_HOOKS; i++) {
        const TracedHookId id = tracing_order[i];
        if ((id <= TRACED_OBSERVE || id >= TRACED_TOTAL) && trace->hooks[id].obstacle)
            return trace->hooks[id].obstacle;
    }
    return NULL;
}

const char *trace_obstacle(const Trace *trace)
{
    for (int id = TRACED_RHS; id <= TRACED_NOISE; id++)
        if (trace->hooks[id].obstacle)
            return trace->hooks[id].obstacle;
    return NULL;
}
