/* The code that Shoal writes for a model has the same bits in each of its forms: for a GPU, for each compiler
 * and width of vector, for one trajectory alone, and whichever names vary. */
#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __x86_64__
#define NARROW " -mno-avx2"
#else
#define NARROW ""
#endif

static Run run_with_compiler(const char *compiler, const char *model, const char *options)
{
    const char *usual = getenv("SHOAL_CC");
    char before[1024];
    (void)snprintf(before, sizeof before, "%s", usual ? usual : "");
    assert_int_equal(setenv("SHOAL_CC", compiler, 1), 0);
    Run run = {0};
    const bool absent = shoal_model_load(model, NULL, &run.model) != SHOAL_OK &&
                        strstr(shoal_error_message(), "cannot find the C compiler");
    shoal_model_free(run.model);
    run = absent ? (Run){0} : run_model(model, "%s --backend cpu --threads 1", options);
    assert_int_equal(setenv("SHOAL_CC", before, 1), 0);
    return run;
}

/* With as many threads as trajectories, a CPU takes the scalar form. */
static void expect_same_alone(const Run *all, const char *model, const char *options)
{
    const int64_t count = all->results->count, states = shoal_model_count(all->model, SHOAL_STATE);
    Run one = run_model(model, "%s --shard %lld/%lld", options, (long long)count - 1, (long long)count);
    assert_int_equal(one.results->count, 1);
    assert_memory_equal(one.results->state_end, all->results->state_end + (count - 1) * states,
                        (size_t)states * sizeof(double));
    run_close(&one);
}

static void expect_same_in_every_form(const char *model, const char *options)
{
    static const char *const compilers[] = {"gcc", "gcc" NARROW, "clang", "clang" NARROW};
    Run run = run_model(model, "%s", options);
    assert_null(strstr(shoal_solver_take_notices(run.solver), "opaque"));
    assert_int_equal(shoal_solver_report(run.solver)->statuses[SHOAL_SUCCESS], run.results->count);
    int compared = 0;
    for (int i = 0; i < COUNT(compilers); i++) {
        Run other = run_with_compiler(compilers[i], model, options);
        if (!other.results)
            continue;
        assert_same_results(run.results, other.results);
        compared++;
        run_close(&other);
    }
    assert_true(compared >= 2);
    expect_same_alone(&run, model, options);
    run_close(&run);
}

TEST(a_chaotic_pendulum)
{
    expect_same_in_every_form("pendulum", "--time 0:500 --sweep amplitude=1.08:1.5:1000 --method tsit5");
}

TEST(taylor_series_with_branches)
{
    expect_same_in_every_form(source_path("tests/models/series.c"),
                              "-D BRANCHES --time 0:7 --sweep a=0.3:2.9:1000 --method taylor");
}

TEST(a_stiff_neuron)
{
    expect_same_in_every_form("hodgkin_huxley", "--time 0:30 --sweep current=7:40:1000 --method rodas4");
}

TEST(every_function)
{
    expect_same_in_every_form(source_path("tests/models/shaken_lorenz.c"),
                              "--time 0:30 --sweep rho=25:35:200 --rtol 1e-4");
}

/* A GPU's host works out what depends on shared parameters alone, and the kernel does the rest. Each of the
 * first `count` parameters in turn joins a table, with the value that it had. */
static void expect_same_whichever_names_vary(const char *model, const char *options, int count)
{
    Run shared = run_model(model, "%s", options), varied = run_open(model, "%s", options);
    double defaults[SHOAL_MAX_PARAMS] = {0};
    shoal_model_hooks(shared.model)->defaults(defaults);
    for (int i = 0; i < count; i++) {
        const char *name = shoal_model_label(shared.model, SHOAL_PARAM, i);
        assert_ok(shoal_solver_set_column(varied.solver, name, &defaults[i], 1));
        assert_ok(shoal_solver_run(varied.solver, &varied.results));
        assert_int_equal(varied.results->status[0], SHOAL_SUCCESS);
        assert_memory_equal(shared.results->state_end, varied.results->state_end,
                            (size_t)shoal_model_count(shared.model, SHOAL_STATE) * sizeof(double));
    }
    run_close(&shared);
    run_close(&varied);
}

TEST(whichever_names_vary)
{
    expect_same_whichever_names_vary("keller_miksis", "--time 0:8", 5);
    expect_same_whichever_names_vary("hodgkin_huxley", "--time 0:30 --method rodas4", 3);
}
