/* On random models with events, switches and schedules, sensitivities equal central differences of tight runs
 * without them, and converge with the tolerance. SHOAL_TEST_SEEDS=FIRST:END tries more models. */
#include "random_model.h"
#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { POINTS = 48, NAMES = 7, SHIFTS = 4, SHIFTED = POINTS * NAMES * SHIFTS };

static const char *const names[NAMES] = {"k[0]", "k[1]", "k[2]", "k[3]", "k[4]", "k[5]", "x[1]"};
static const char *const methods[] = {"tsit5", "rodas5p", "taylor", "dop853", "rodas4", "rkf45"};
static const double step = 1e-5, shifts[SHIFTS] = {1, -1, 2, -2};
static const char *const values[] = {"/state", "/state_end", "/t_end", "/observed/value", "/misfit"};
static const char *const derivatives[] = {"state", "state_end", "t_end", "observed", "misfit"};

/* In a template, @K is a parameter, @X a state, @N a number, @B a smooth term within 1 of zero, and @J a term
 * that may jump or bend. Parameters lie between 0.7 and 1.3. The phase always rises, and no handler moves
 * the event that called it back across zero, so nothing chatters. */
static const char *const smooth_terms[] = {
    "sin(@K * @X + @N)", "tanh(@X - @K * @X)",     "cos(@K * t + @X)",   "1 / (1 + pow(@X * @K, 2))",
    "exp(-pow(@X, 2))",  "atan(@X * @X + @K) / 2", "@N * sin(s->phase)", "log(@K + pow(cos(@X), 2))"};
static const char *const jumping_terms[] = {
    "(t > @N + @K ? @B : @N)", "(fmod(t, @K) < @N / 2 ? @K : 0)", "(s->phase > @N * @K / 2 ? @B : -@K)",
    "fmax(@B, @N / 4)",        "fabs(@X - @N / 4) / 4",           "@B"};
static const char model_template[] =
    "#include <shoal/model.h>\n"
    "SHOAL_STATES(phase, x[3]);\nSHOAL_PARAMS(k[6], derived);\nSHOAL_OBSERVABLES(o);\n"
    "SHOAL_EVENTS(wrap, level, end);\n"
    "void prepare(Params *p) { p->derived = sqrt(p->k[@6] * p->k[@6]); }\n"
    "void initial(const Params *p, State *s) { s->x[0] = @K - @N; s->x[2] = sin(@K * @K); }\n"
    "void rhs(real t, const State *s, const Params *p, State *d)\n{\n"
    "    d->phase = @K + @B / 4;\n"
    "    d->x[0] = @B + @J - @K * s->x[0];\n"
    "    d->x[1] = 2 * cos(3 * t * @K) + @B * @B - s->x[1];\n"
    "    d->x[2] = @J + @J - @K * s->x[2];\n}\n"
    "void observe(real t, const State *s, const Params *p, Observables *o) { o->o = @X * @K + @B; }\n"
    "void events(real t, const State *s, const Params *p, Events *g)\n{\n"
    "    g->wrap = s->phase - @K;\n"
    "    g->level = s->x[1] - @K * sin(t) / 4;\n"
    "    g->end = t + @B / 8 - 3 * @K;\n}\n"
    "void event_directions(Events *direction) { direction->wrap = 1; }\n"
    "int on_event(real t, State *s, const Params *p, const Events *crossed)\n{\n"
    "    if (crossed->wrap) { s->x[0] += @B; s->phase = @B / 4; }\n"
    "    if (crossed->level) s->x[2] = s->x[2] * @K / 2 + crossed->level * @B;\n"
    "    return crossed->end ? SHOAL_STOP : SHOAL_CONTINUE;\n}\n";

static int pick(uint64_t *seed, int64_t count) { return (int)(test_uniform(seed) * (double)count); }

static void expand(FILE *out, const char *text, uint64_t *seed)
{
    for (; *text; text++) {
        const int symbol = *text == '@' ? *++text : 0;
        if (symbol == 'K')
            expand(out, pick(seed, 7) ? "p->k[@6]" : "p->derived", seed);
        else if (symbol == 'X')
            expand(out, "s->x[@3]", seed);
        else if (symbol == 'N')
            (void)fprintf(out, "%.3f", 0.3 + 0.7 * test_uniform(seed));
        else if (symbol == 'B')
            expand(out, smooth_terms[pick(seed, COUNT(smooth_terms))], seed);
        else if (symbol == 'J')
            expand(out, jumping_terms[pick(seed, COUNT(jumping_terms))], seed);
        else if (symbol)
            (void)fprintf(out, "%d", pick(seed, symbol - '0'));
        else
            (void)fputc(*text, out);
    }
}

static const char *write_file(const char *name, const char *text, uint64_t *seed)
{
    const char *path = scratch_path(name);
    FILE *out = fopen(path, "w");
    assert_non_null(out);
    expand(out, text, seed);
    assert_int_equal(fclose(out), 0);
    return path;
}

typedef struct Case {
    long number;
    const char *model;
    char options[1024];
    double points[NAMES][POINTS];
    Run shifted;
} Case;

static void make_case(Case *c, long number)
{
    uint64_t seed = (uint64_t)number;
    c->number = number;
    c->model = write_file("random.c", model_template, &seed);
    const char *actions = write_file("actions.csv",
                                     "time,target,add,duration,every\nk[@6],x[0],k[@6],,\n"
                                     "@N,x[2],k[@6],k[@6],\n0.1,x[0],-@N,,k[@6]\n1.5,k[@6],0.1,k[@6],\n",
                                     &seed);
    const char *data = write_file("data.csv", "time,name,value\n@N,o,@N\n1.9,x[2],@N\n", &seed);
    const bool scheduled = (number + number / COUNT(methods)) % 2;
    (void)snprintf(c->options, sizeof c->options, "--time 0:3.2 --save 5 --observe %s %s %s %s", data,
                   scheduled ? "--schedule" : "", scheduled ? actions : "",
                   number % 5 == 2 ? "--common-noise --force k[0]=ou:sigma=0.02,tau=1,dt=0.3" : "");
    for (int name = 0; name < NAMES; name++)
        for (int point = 0; point < POINTS; point++)
            c->points[name][point] = 0.7 + 0.6 * test_uniform(&seed);
}

/* Its rows run over points, then the name that is shifted, then shifts. */
static void run_shifted(Case *c)
{
    c->shifted = run_open(c->model, "%s --method dop853 --rtol 1e-14 --atol 1e-14", c->options);
    for (int name = 0; name < NAMES; name++) {
        double column[SHIFTED];
        for (int row = 0; row < SHIFTED; row++)
            column[row] = c->points[name][row / (NAMES * SHIFTS)] +
                          (row / SHIFTS % NAMES == name ? step * shifts[row % SHIFTS] : 0);
        assert_ok(shoal_solver_set_column(c->shifted.solver, names[name], column, SHIFTED));
    }
    assert_ok(shoal_solver_run(c->shifted.solver, &c->shifted.results));
}

/* The largest error among a point's derivatives by one name. It is NaN if the differences of two steps
 * disagree, as when a shift moves a jump past a save, or an event nearly grazes. */
static double error_of(const Case *c, const Run *run, int point, int name)
{
    double worst = 0;
    for (int kind = 0; kind < COUNT(values); kind++) {
        const shoal_array *array = shoal_results_find(c->shifted.results, values[kind]);
        const int64_t width =
            (array->rank > 1 ? array->shape[1] : 1) * (array->rank > 2 ? array->shape[2] : 1);
        char path[64];
        (void)snprintf(path, sizeof path, "/sensitivity/%s/%s", names[name], derivatives[kind]);
        const double *derivative = (const double *)run_array(run, path) + point * width;
        const double *y = (const double *)array->data + width * SHIFTS * (point * NAMES + name);
        for (int64_t i = 0; i < width; i++) {
            const double near = (y[i] - y[width + i]) / (2 * step);
            const double far = (y[2 * width + i] - y[3 * width + i]) / (4 * step);
            if (isnan(y[i]) && isnan(y[width + i])) { /* an event had stopped the trajectory */
                worst = isnan(derivative[i]) ? worst : INFINITY;
                continue;
            }
            if (!(fabs(near - far) < 1e-6 * (1 + fabs(near))))
                return NAN;
            const double error = fabs(derivative[i] - (4 * near - far) / 3) / (1 + fabs(near));
            worst = isnan(error) ? INFINITY : fmax(worst, error);
        }
    }
    return worst;
}

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

typedef struct Errors {
    double median, worst;
} Errors;

static Errors errors_at(const Case *c, Run *run, double tolerance)
{
    run_again(run, "--rtol %g --atol %g", tolerance, tolerance);
    double errors[POINTS * NAMES];
    int count = 0;
    for (int i = 0; i < POINTS * NAMES; i++) {
        errors[count] = error_of(c, run, i / NAMES, i % NAMES);
        count += !isnan(errors[count]);
    }
    if (count < 0.8 * POINTS * NAMES)
        fail_msg("seed %ld: only %d differences are reliable", c->number, count);
    qsort(errors, (size_t)count, sizeof *errors, compare_doubles);
    return (Errors){errors[count / 2], errors[count - 1]};
}

static void check_case(long number)
{
    Case c;
    make_case(&c, number);
    run_shifted(&c);
    const char *method = methods[number % COUNT(methods)];
    Run run = run_open(c.model, "%s --method %s --sensitivity k,x[1]", c.options, method);
    for (int name = 0; name < NAMES; name++)
        assert_ok(shoal_solver_set_column(run.solver, names[name], c.points[name], POINTS));
    const Errors loose = errors_at(&c, &run, 1e-4), middle = errors_at(&c, &run, 1e-7),
                 tight = errors_at(&c, &run, 1e-12);
    print_message("seed %ld, %s: median errors %.1e, %.1e, %.1e; the worst of the last is %.1e\n", number,
                  method, loose.median, middle.median, tight.median, tight.worst);
    /* A jump on the state costs hundreds of tolerances. It also leaves the differences good to about 1e-8. */
    assert_true(tight.worst < 1e-5 && tight.median < 1e-7);
    assert_true(middle.median < 1e-4 && middle.median < fmax(loose.median / 20, 1e-7));
    run_close(&run);
    run_close(&c.shifted);
}

TEST(derivatives_equal_differences_and_converge)
{
    /* Nearly all the time goes to compiling, and the bits do not depend on the optimiser. */
    char compiler[4096];
    (void)snprintf(compiler, sizeof compiler, "%s %s", source_path("tests/support/quickly"),
                   getenv("CC") ? getenv("CC") : "cc");
    assert_int_equal(setenv("SHOAL_CC", compiler, 0), 0);
    const SeedRange seeds = random_seeds(2);
    for (long number = seeds.first; number < seeds.end; number++)
        check_case(number);
}
