/* Sensitivities against closed forms, and against central differences of tight runs. */
#include "support.h"

#include <stdio.h>
#include <string.h>

static const double *derivative(const Run *run, const char *name, const char *field)
{
    char path[128];
    (void)snprintf(path, sizeof path, "/sensitivity/%s/%s", name, field);
    return run_array(run, path);
}

TEST(closed_forms)
{
    static const char *const methods[] = {"rkf45", "dop853", "taylor", "rodas4", "rodas5p", "auto"};
    enum { SOURCE, AT_REST, RESET, FRICTION, COUNT = 1000 };
    for (int m = 0; m < COUNT(methods); m++) {
        Run run = run_model("derivatives.c",
                            "--method %s --rtol 1e-9 --atol 1e-12 --time 0:1 --sensitivity p,k,y "
                            "--sweep kind=%d --sweep p=2 --sweep k=1",
                            methods[m], SOURCE);
        assert_near(derivative(&run, "p", "state_end")[1], 0.632120559, 1e-8);
        assert_near(derivative(&run, "k", "state_end")[1], -0.528482235, 1e-8);
        run_again(&run, "--sweep kind=%d --time 0:10", AT_REST);
        assert_near(derivative(&run, "y", "state_end")[1], exp(-10), 1e-9);
        run_again(&run, "--sweep kind=%d --sweep p=0.0301:0.7:%d --time 0:1", RESET, COUNT);
        for (int64_t i = 0; i < COUNT; i++)
            assert_near(derivative(&run, "p", "state_end")[2 * i + 1],
                        -floor(1 / run.results->inputs[3 * i + 1]), 1e-9);
        run_again(&run, "--sweep kind=%d --sweep k=3", FRICTION);
        for (int64_t i = 0; i < COUNT; i++) {
            assert_near(derivative(&run, "p", "state_end")[2 * i + 1], -2, 1e-6);
            assert_near(derivative(&run, "y", "state_end")[2 * i + 1], 3, 1e-6);
            assert_near(derivative(&run, "k", "state_end")[2 * i + 1], 1 - run.results->inputs[3 * i + 1],
                        1e-6);
        }
        run_close(&run);
    }
}

static const struct {
    const char *name;
    double value;
} names[] = {{"k", 2},        {"onset", 0.7}, {"period", 1.3},  {"level", 0.4}, {"wall", -0.5},
             {"bounce", 0.8}, {"push", 0.1},  {"lag", 0.35},    {"dose", 0.3},  {"length", 0.45},
             {"gain", 0.2},   {"v", 0.1},     {"deadline", 4.2}};
#define ALL_NAMES "--sensitivity k,onset,period,level,wall,bounce,push,lag,dose,length,gain,v,deadline"

static Run open_hybrid(const char *options)
{
    Run run = run_open("hybrid.c",
                       "--time 0:5 --save 7 --keep x,v,energy --force push=ou:sigma=gain,tau=1 --schedule %s "
                       "--observe %s %s",
                       source_path("tests/models/hybrid_schedule.csv"),
                       source_path("tests/models/hybrid_samples.csv"), options);
    for (int j = 0; j < COUNT(names); j++)
        assert_ok(shoal_solver_set_value(run.solver, names[j].name, names[j].value));
    return run;
}

/* Rows 2 j and 2 j + 1 have name j moved up and down. */
#define STEP 1e-6
static Run run_differences(void)
{
    Run run = open_hybrid("--method taylor --rtol 1e-14 --atol 1e-14 --common-noise --backend cpu");
    for (int j = 0; j < COUNT(names); j++) {
        double column[2 * COUNT(names)];
        for (int row = 0; row < COUNT(column); row++)
            column[row] = names[j].value + (row / 2 != j ? 0 : row % 2 ? -STEP : STEP);
        assert_ok(shoal_solver_set_column(run.solver, names[j].name, column, COUNT(column)));
    }
    assert_ok(shoal_solver_run(run.solver, &run.results));
    return run;
}

/* Of /state_end, the algebraic state is left out. */
static double largest_error(const Run *run, const Run *moved)
{
    static const struct {
        const char *field, *path;
        int64_t width, compared;
    } fields[] = {{"state", "/state", 21, 21},
                  {"state_end", "/state_end", 3, 2},
                  {"t_end", "/t_end", 1, 1},
                  {"observed", "/observed/value", 3, 3},
                  {"misfit", "/misfit", 1, 1}};
    double worst = 0;
    assert_int_equal(run->results->status[0], SHOAL_STOPPED);
    for (int64_t j = 0; j < COUNT(names); j++) {
        for (int f = 0; f < COUNT(fields); f++) {
            const double *found = derivative(run, names[j].name, fields[f].field);
            const double *up = (const double *)run_array(moved, fields[f].path) + 2 * j * fields[f].width;
            for (int64_t i = 0; i < fields[f].compared; i++) {
                const double expected = (up[i] - up[fields[f].width + i]) / (2 * STEP);
                assert_int_equal(isnan(found[i]), isnan(expected));
                worst = fmax(worst, fabs(found[i] - expected) / (1 + fabs(expected)));
            }
        }
    }
    return worst;
}

TEST(every_path_from_a_name_to_a_result)
{
    static const char *const settings[] = {"--method tsit5", "--method taylor",
                                           "--method rodas5p -D ALGEBRAIC"};
    Run moved = run_differences();
    for (int i = 0; i < COUNT(settings); i++) {
        Run run = open_hybrid(settings[i]);
        run_again(&run, ALL_NAMES " --rtol 1e-10 --atol 1e-10");
        print_message("%s: %.1e\n", settings[i], largest_error(&run, &moved));
        assert_true(largest_error(&run, &moved) < 2e-6);
        run_close(&run);
    }
    run_close(&moved);
}

/* A GPU shares these directions among threads, and a CPU does not. */
static void expect_same_bits(const char *model, const char *options, const char *name)
{
    Run run = run_model(model, "%s", options),
        other = run_model(model, "%s --backend cpu --batch 96", options);
    Run last = run_model(model, "%s --shard 2/3", options);
    assert_same_results(run.results, other.results);
    const int64_t states = shoal_model_count(run.model, SHOAL_STATE);
    assert_memory_equal(derivative(&run, name, "state_end") + last.results->first * states,
                        derivative(&last, name, "state_end"),
                        (size_t)(last.results->count * states) * sizeof(double));
    run_close(&run);
    run_close(&other);
    run_close(&last);
}

TEST(bits_depend_on_no_back_end_batch_or_shard)
{
    expect_same_bits("hybrid.c", "--time 0:5 --save 3 --sweep k=1:3:1000 --method dop853 " ALL_NAMES, "wall");
    expect_same_bits(
        "lorenz", "--time 0:20 --sweep rho=20:40:1000 --method taylor --sensitivity rho,sigma,beta,x,y", "y");
    expect_same_bits("pollu.c", "--time 0:60 --sweep no=0.1:0.3:300 --method auto --sensitivity no,no2,o3",
                     "no");
}

/* w integrates an angle that wraps at k t = pi, and a save falls at any distance from that jump. */
TEST(saves_beside_a_jump_lie_on_their_own_side)
{
    const char *model =
        scratch_file("wrap.c", "#include <shoal/model.h>\nSHOAL_STATES(x, w);\nSHOAL_PARAMS(k);\n"
                               "void rhs(real t, const State *s, const Params *p, State *d) { *d = "
                               "(State){p->k, atan2(sin(s->x), cos(s->x))}; }\n");
    static const char *const methods[] = {"tsit5", "dop853", "rodas5p", "taylor"};
    for (int m = 0; m < COUNT(methods); m++) {
        Run run = run_model(model,
                            "--method %s --rtol 1e-5 --atol 1e-5 --time 0:4 --save 5 --sweep "
                            "k=1.03:1.06:1000 --sensitivity k",
                            methods[m]);
        const double *derivatives = run_array(&run, "/sensitivity/k/state");
        for (int64_t i = 0; i < 1000; i++) {
            const double k = run.results->inputs[i];
            if (fabs(3 * k - M_PI) > 1e-3)
                assert_near(derivatives[10 * i + 7], 4.5 - (3 * k > M_PI ? 2 * M_PI * M_PI / (k * k) : 0),
                            1e-2);
        }
        run_close(&run);
    }
}

TEST(a_model_that_cannot_be_differentiated_is_refused)
{
    const char *model = scratch_file(
        "loop.c", "#include <shoal/model.h>\nSHOAL_STATES(y);\nSHOAL_PARAMS(a);\n"
                  "void rhs(real t, const State *s, const Params *p, State *d) { d->y = -s->y; }\n"
                  "void initial(const Params *p, State *s) { while (s->y < p->a) s->y += 1; }\n");
    assert_refused(model, "--time 0:1 --sensitivity a", "loop.c:5");
    assert_refused("lorenz", "--time 0:1 --sensitivity rho --opaque", "leave out --opaque");
    assert_refused("lorenz", "--time 0:1 --sensitivity rho --warp-agreement", "--warp-agreement");
}
