#include "graph/compare.h"

#include <math.h>
#include <string.h>

enum { POINTS = 48, FEWEST_POINTS = 3, MOST_DRAWS = 8 * POINTS };

/* How the values of one argument are drawn. Whole numbers reach branches such as `kind == 3`. */
typedef enum Spread { USUAL, NEAR, SCALED, FRACTION, WHOLE, SIGNED, WIDE, MIXED, SPREADS } Spread;

/* Each argument as doubles for the graph, and as reals for the compiled function. */
typedef struct Point {
    double *values[MAX_ARGUMENTS];
    void *reals[MAX_ARGUMENTS];
    GraphInputs inputs;
    double *nodes;
} Point;

/* Knuth's linear congruential generator, from MMIX. */
static double uniform(uint64_t *seed)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (double)(*seed >> 11) * 0x1p-53;
}

static double draw(uint64_t *seed, Spread spread, double usual)
{
    const double u = uniform(seed), size = usual == 0 ? 1 : usual;
    switch (spread) {
    case NEAR:
        return usual == 0 ? 0.01 * u : usual * (0.9 + 0.2 * u);
    case SCALED:
        return ldexp(size * (1 + u), (int)(6 * uniform(seed)) - 3);
    case FRACTION:
        return u;
    case WHOLE:
        return floor(12 * u * u) - (uniform(seed) < 0.1);
    case SIGNED:
        return size * (6 * u - 3);
    case WIDE:
        return ldexp(uniform(seed) < 0.25 ? -1 - u : 1 + u, (int)(32 * uniform(seed)) - 16);
    case MIXED:
        return draw(seed, (Spread)(u * MIXED), usual);
    default:
        return usual;
    }
}

/* A member of the Events that a handler is given. Most often, about one of them has fired. */
static double draw_crossing(uint64_t *seed, int32_t events)
{
    const double u = uniform(seed) * (events + 1);
    return u < 0.75 ? 1 : u < 1.5 ? -1 : 0;
}

/* The first point is the usual one. Parameters often stay so, since some are counts or choices. */
static void draw_point(const Invocation *invocation, uint64_t *seed, bool first, Point *point)
{
    for (int a = 0; a < invocation->count; a++) {
        const Argument argument = invocation->arguments[a];
        const bool usual =
            first || argument.source == OP_CONSTANT || (argument.source == OP_PARAM && uniform(seed) < 0.25);
        const Spread spread = usual ? USUAL : (Spread)(uniform(seed) * SPREADS);
        for (int32_t i = 0; i < argument.count; i++) {
            const double value = a > filled_argument(invocation)
                                     ? draw_crossing(seed, argument.count)
                                     : draw(seed, spread, argument.values ? argument.values[i] : 0);
            if (invocation->real == TYPE_F32)
                point->values[a][i] = ((float *)point->reals[a])[i] = (float)value;
            else
                point->values[a][i] = ((double *)point->reals[a])[i] = value;
        }
        if (argument.source == OP_TIME)
            point->inputs.t = point->values[a][0];
    }
}

#define CALL_WITH_TIME(Real, function, count, t, r)                                                          \
    ((count) == MAX_ARGUMENTS                                                                                \
         ? ((void (*)(Real, void *, void *, void *, void *))(function))((Real)(t), r[1], r[2], r[3], r[4])   \
         : ((void (*)(Real, void *, void *, void *))(function))((Real)(t), r[1], r[2], r[3]))

#define CALL_HANDLER(Real, function, t, r)                                                                   \
    (void)((int (*)(Real, void *, void *, void *))(function))((Real)(t), r[1], r[2], r[3])

#define CALL_COUPLE(Real, function, arguments, t, r)                                                         \
    ((void (*)(Real, void *, void *, void *, void *, Real, void *))(function))(                              \
        (Real)(t), r[1], (Real *)r[1] + (arguments)[1].count / 2, r[2],                                      \
        (Real *)r[2] + (arguments)[2].count / 2, *(Real *)r[3], r[4])

static void call_compiled(const Comparison *comparison, const Point *point)
{
    const int count = comparison->invocation->count;
    const Argument *arguments = comparison->invocation->arguments;
    if (comparison->pair && comparison->invocation->real == TYPE_F32)
        CALL_COUPLE(float, comparison->compiled, arguments, point->inputs.t, point->reals);
    else if (comparison->pair)
        CALL_COUPLE(double, comparison->compiled, arguments, point->inputs.t, point->reals);
    else if (count == 1)
        ((void (*)(void *))comparison->compiled)(point->reals[0]);
    else if (count == 2)
        ((void (*)(void *, void *))comparison->compiled)(point->reals[0], point->reals[1]);
    else if (comparison->invocation->trailing && comparison->invocation->real == TYPE_F32)
        CALL_HANDLER(float, comparison->compiled, point->inputs.t, point->reals);
    else if (comparison->invocation->trailing)
        CALL_HANDLER(double, comparison->compiled, point->inputs.t, point->reals);
    else if (comparison->invocation->real == TYPE_F32)
        CALL_WITH_TIME(float, comparison->compiled, count, point->inputs.t, point->reals);
    else
        CALL_WITH_TIME(double, comparison->compiled, count, point->inputs.t, point->reals);
}

static bool find_difference(const Comparison *comparison, const Point *point, int32_t *output)
{
    const Invocation *invocation = comparison->invocation;
    const void *reals = point->reals[filled_argument(invocation)];
    for (*output = 0; *output < invocation->arguments[filled_argument(invocation)].count; ++*output) {
        const double traced = point->nodes[comparison->outcome->outputs[*output]];
        const double compiled =
            invocation->real == TYPE_F32 ? ((const float *)reals)[*output] : ((const double *)reals)[*output];
        if (memcmp(&traced, &compiled, sizeof traced) != 0 && !(isnan(traced) && isnan(compiled)))
            return true;
    }
    return false;
}

static Agreement compare_points(const Comparison *comparison, Point *point, int32_t *output)
{
    uint64_t seed = comparison->seed;
    int compared = 0;
    for (int draws = 0; draws < MOST_DRAWS && compared < POINTS; draws++) {
        draw_point(comparison->invocation, &seed, draws == 0, point);
        graph_evaluate(comparison->graph, &point->inputs, point->nodes);
        if (point->nodes[comparison->outcome->undefined] != 0)
            continue;
        call_compiled(comparison, point);
        if (find_difference(comparison, point, output))
            return DIFFERS;
        compared++;
    }
    return compared < FEWEST_POINTS ? RARELY_DEFINED : AGREES;
}

Agreement compare_with_compiled(const Comparison *comparison, int32_t *output)
{
    const Invocation *invocation = comparison->invocation;
    Arena arena = {0};
    Point point = {.nodes = arena_take(&arena, comparison->graph->count, sizeof(double))};
    bool ready = point.nodes != NULL;
    for (int a = 0; a < invocation->count; a++) {
        const Argument argument = invocation->arguments[a];
        point.values[a] = arena_take(&arena, argument.count, sizeof(double));
        point.reals[a] = arena_take(&arena, argument.count, sizeof(double));
        ready = ready && point.values[a] && point.reals[a];
        point.inputs.states = argument.source == OP_STATE ? point.values[a] : point.inputs.states;
        point.inputs.params = argument.source == OP_PARAM ? point.values[a] : point.inputs.params;
        point.inputs.noises = argument.source == OP_NOISE ? point.values[a] : point.inputs.noises;
    }
    const Agreement agreement = ready ? compare_points(comparison, &point, output) : NO_MEMORY;
    arena_free(&arena);
    return agreement;
}
