/* Random C models against their compiled code: the graph, its derivatives, and what the passes make of both.
 * SHOAL_TEST_SEEDS=FIRST:END tries other models. */
#include "random_model.h"
#include "tracing.h"

#include "graph/equations.h"

#include <stdio.h>

enum { N = RANDOM_STATES, POINTS = 40 };

/* The time follows the states, as its derivatives follow theirs. */
typedef struct Point {
    double variables[N + 1], params[RANDOM_PARAMS];
    double weight, vector[N], stored[N * (N + 1)];
} Point;

typedef struct Subject {
    const shoal_model *model;
    const char *name;
    uint64_t seed;
} Subject;

/* With `ties`, some values are whole, so that comparisons and casts are on their edges. */
static Point draw_point(uint64_t *seed, bool ties)
{
    Point point = {.weight = 1e9};
    for (int i = 0; i <= N + RANDOM_PARAMS; i++)
        *(i <= N ? &point.variables[i] : &point.params[i - N - 1]) =
            ties ? fresh_value(seed, false) : 6 * test_uniform(seed) - 3;
    for (int i = 0; i < N; i++)
        point.vector[i] = 2 * test_uniform(seed) - 1;
    return point;
}

static const double *input_of(const Point *point, const Node *node)
{
    const double *const arrays[OP_NEGATE] = {
        [OP_TIME] = &point->variables[N], [OP_STATE] = point->variables, [OP_PARAM] = point->params,
        [OP_WEIGHT] = &point->weight,     [OP_VECTOR] = point->vector,   [OP_STORED] = point->stored};
    return node->op < OP_NEGATE && arrays[node->op] ? arrays[node->op] + node->index : NULL;
}

static void evaluate_roots(const Graph *graph, const Point *point, Roots roots, double *results)
{
    double *values = calloc((size_t)graph->count, sizeof *values);
    for (NodeId id = NODE_TRUE; id < graph->count; id++) {
        const Node *node = &graph->nodes[id];
        const double *input = input_of(point, node);
        const double operands[] = {values[node->in[0]], values[node->in[1]], values[node->in[2]]};
        values[id] = input ? *input : node_evaluate(graph, node, operands);
    }
    for (int32_t i = 0; i < roots.count; i++)
        results[i] = values[roots.ids[i]];
    free(values);
}

static void compiled_slope(const Subject *subject, Point point, int direction, double shift, double *slope)
{
    point.variables[direction] += shift;
    memset(slope, 0, N * sizeof *slope);
    shoal_model_hooks(subject->model)->rhs(point.variables[N], point.variables, point.params, slope);
}

/* A derivative lies between the one-sided differences, even beside a jump or a kink. Counts the entries for
 * which those are close, so that the check says something. */
static int check_derivatives(const Subject *subject, const Point *point, const double *rows)
{
    const double h = 0x1p-24;
    double below[N], here[N], above[N];
    int sharp = 0;
    compiled_slope(subject, *point, 0, 0, here);
    for (int j = 0; j <= N; j++) {
        compiled_slope(subject, *point, j, -h, below);
        compiled_slope(subject, *point, j, h, above);
        for (int i = 0; i < N; i++) {
            const double central = (above[i] - below[i]) / (2 * h), scale = 1 + fabs(central);
            const double spread = fabs(above[i] - 2 * here[i] + below[i]) / h;
            const double derived = rows[j < N ? i * N + j : N * N + i];
            if (!(fabs(derived - central) <= spread + 1e-5 * scale))
                fail_msg("%s: entry %d, %d is %.9g, not %.9g", subject->name, i, j, derived, central);
            sharp += spread < 1e-4 * scale;
        }
    }
    return sharp;
}

static void check_jacobian(Subject *subject, const Graph *graph, Roots jacobian)
{
    int sharp = 0;
    for (int k = 0; k < POINTS; k++) {
        const Point point = draw_point(&subject->seed, false);
        double rows[N * (N + 1)] = {0};
        evaluate_roots(graph, &point, jacobian, rows);
        sharp += check_derivatives(subject, &point, rows);
    }
    if (sharp < 0.9 * POINTS * N * (N + 1))
        fail_msg("%s: only %d differences are sharp", subject->name, sharp);
}

static void check_plain_jacobian(Subject *subject)
{
    const Trace *trace = trace_in(subject->model, SHOAL_F64);
    NodeId slope[N], rows[N * (N + 1)];
    Graph graph;
    graph_init(&graph, 8 * MAX_TRACED_NODES);
    memcpy(slope, trace->hooks[TRACED_RHS].outputs, sizeof slope);
    rewrite_into(&graph, &trace->graph, (Roots){slope, N}, rewrite_copy, NULL);
    differentiate(&graph, (Roots){slope, N}, 0, NO_STEPS, rows);
    assert_false(graph.full);
    check_jacobian(subject, &graph, (Roots){rows, COUNT(rows)});
    graph_release(&graph);
}

static void check_slope(Subject *subject, const Equations *equations)
{
    for (int k = 0; k < POINTS; k++) {
        const Point point = draw_point(&subject->seed, true);
        double slope[N] = {0}, compiled[N];
        evaluate_roots(&equations->graph, &point, equations->hooks[TRACED_RHS], slope);
        compiled_slope(subject, point, 0, 0, compiled);
        for (int i = 0; i < N; i++)
            if (!(fabs(slope[i] - compiled[i]) <= 1e-11))
                fail_msg("%s: slope %d is %.17g, not %.17g", subject->name, i, slope[i], compiled[i]);
    }
}

/* (w I - J) x = b + v df/dt. The weight w is as large as any row of J, so no pivot is small. */
static void check_solve(Subject *subject, const Equations *equations)
{
    const Graph *graph = &equations->graph;
    Factors factors = equations->factors;
    Point point = draw_point(&subject->seed, false);
    double rows[N * (N + 1)] = {0}, x[N] = {0}, regular = 0, w = 1;
    evaluate_roots(graph, &point, equations->jacobian, rows);
    for (int i = 0; i < N * N; i++)
        w += fabs(rows[i]);
    point.weight = w;
    evaluate_roots(graph, &point, equations->jacobian, rows);
    evaluate_roots(graph, &point, (Roots){&factors.regular, 1}, &regular);
    evaluate_roots(graph, &point, (Roots){factors.stored, factors.stored_count}, point.stored);
    point.weight = 0.3;
    evaluate_roots(graph, &point, (Roots){factors.solution, N}, x);
    assert_true(regular != 0);
    for (int i = 0; i < N; i++) {
        const double drive = point.weight * rows[N * N + i];
        double residual = point.vector[i] + drive - w * x[i];
        for (int j = 0; j < N; j++)
            residual += rows[i * N + j] * x[j];
        if (!(fabs(residual) <= 1e-13 * (1 + fabs(drive) + w * fabs(x[i]))))
            fail_msg("%s: row %d has the residual %g", subject->name, i, residual);
    }
}

static void check_passes(Subject *subject, bool stiff, bool fast)
{
    const CodeSpec spec = {trace_in(subject->model, SHOAL_F64),
                           .fast = fast,
                           .stiff = stiff,
                           .adaptive = true,
                           .states = N,
                           .params = RANDOM_PARAMS};
    Equations equations;
    assert_ok(equations_build(&equations, &spec));
    check_slope(subject, &equations);
    if (stiff) {
        assert_int_equal(equations.form, JACOBIAN_SPARSE);
        check_jacobian(subject, &equations.graph, equations.jacobian);
        for (int k = 0; k < POINTS / 4; k++)
            check_solve(subject, &equations);
    }
    equations_free(&equations);
}

/* Every third model is traced in single precision too. */
static void check_model(long seed, RandomStyle style)
{
    char name[48], *text = random_model((uint64_t)seed, style);
    shoal_model *model = load_text(text);
    for (int single = seed % 3 == 0; single >= 0; single--) {
        (void)snprintf(name, sizeof name, "seed %ld in f%d", seed, single ? 32 : 64);
        const double largest =
            assert_traced(model, single ? SHOAL_F32 : SHOAL_F64, style == RANDOM_WILD, name);
        assert_true(largest > 0 && (style == RANDOM_WILD || largest <= 4));
    }
    if (style == RANDOM_MODERATE) {
        Subject subject = {model, name, (uint64_t)seed};
        check_plain_jacobian(&subject);
        for (int options = 0; options < 4; options++)
            check_passes(&subject, options & 1, options & 2);
    }
    shoal_model_free(model);
    free(text);
}

static void check_models(RandomStyle style, long count)
{
    const SeedRange seeds = random_seeds(count);
    for (long seed = seeds.first; seed < seeds.end; seed++)
        check_model(seed, style);
}

TEST(wild_models_equal_their_graphs) { check_models(RANDOM_WILD, 4); }

TEST(moderate_models_have_the_right_slopes_derivatives_and_factors) { check_models(RANDOM_MODERATE, 4); }
