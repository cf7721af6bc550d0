/* A trajectory depends on its own inputs and random stream alone, and the CPU and the GPU give the same bits.
 */
#include "support.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

/* The run on the back end under test equals one on a single CPU thread, whatever the batches, threads and
 * shards. */
static void expect_same_everywhere(const char *model, const char *options)
{
    Run reference = run_model(model, "%s --backend cpu --threads 1", options),
        run = run_model(model, "%s", options);
    assert_same_results(reference.results, run.results);
    assert_true(reference.results->status[reference.results->count - 1] <= SHOAL_STOPPED);
    const int batches[] = {1, 33, 100};
    for (int i = 0; i < COUNT(batches); i++) {
        run_again(&run, "--batch %d --threads %d", batches[i], i + 2);
        assert_same_results(reference.results, run.results);
    }
    const size_t states = (size_t)shoal_model_count(run.model, SHOAL_STATE);
    run_again(&run, "--shard 1/3");
    assert_memory_equal(run.results->state_end,
                        reference.results->state_end + (size_t)run.results->first * states,
                        (size_t)run.results->count * states * sizeof(double));
    run_close(&run);
    run_close(&reference);
}

/* What is saved changes no bit, neither of the end nor of a save that two grids share. */
static void expect_same_for_any_saves(const char *model, const char *options, double span)
{
    Run end = run_model(model, "%s --time 0:%g", options, span);
    Run few = run_model(model, "%s --time 0:%g --save-at %.17g", options, span, span * 37 / 128);
    Run many = run_model(model, "%s --time 0:%g --save 129", options, span);
    const size_t states = (size_t)shoal_model_count(end.model, SHOAL_STATE),
                 rows = (size_t)end.results->count;
    assert_memory_equal(end.results->state_end, few.results->state_end, rows * states * sizeof(double));
    assert_memory_equal(end.results->state_end, many.results->state_end, rows * states * sizeof(double));
    for (size_t row = 0; row < rows; row++)
        assert_memory_equal(few.results->state + row * states,
                            many.results->state + (row * 129 + 37) * states, states * sizeof(double));
    run_close(&end);
    run_close(&few);
    run_close(&many);
}

TEST(chaos)
{
    const char *const variants[] = {"--rtol 1e-8", "--method tsit5", "--method dop853",
                                    "--precision f32 --rtol 1e-5", "--method rk4 --dt 0.013"};
    for (int i = 0; i < COUNT(variants); i++) {
        char options[200];
        (void)snprintf(options, sizeof options,
                       "--time 0:50 --save 7 --set rho=28 --sample x=normal:0:5 -n 150 %s", variants[i]);
        expect_same_everywhere("lorenz", options);
        if (i < 2)
            expect_same_for_any_saves("lorenz", options, 50);
    }
}

/* A GPU writes saves in pairs of values, which straddle rows, boundaries and trajectories. The hardest of
 * these run out of steps. */
TEST(rows_of_any_width)
{
    const char *const rows[] = {"--keep y", "--keep z,x --histogram y=-30:30:64", "--precision f32"};
    for (int i = 0; i < COUNT(rows); i++) {
        char options[200];
        (void)snprintf(options, sizeof options,
                       "--time 0:3 --save 41 --stops 0.1,0.15,0.4,1.7 --sweep rho=90:0:75 --rtol 1e-4 "
                       "--max-steps 90 %s",
                       rows[i]);
        expect_same_everywhere("lorenz", options);
    }
}

TEST(sweeps_and_samples)
{
    expect_same_everywhere(
        "lorenz", "--time 0:1 --sweep rho=0.1:30:11:log --sweep z=-1:2:7 --sample x=lognormal:0:1 --sample "
                  "y=loguniform:1e-9:3 --sample beta=uniform:2:3 -n 2 --seed 18446744073709551615");
}

/* On a GPU this takes the path of low_storage.h. */
TEST(wide_system)
{
    expect_same_everywhere("lorenz96", "-D N=16 --time 0:3 --sweep F=4:12:110 --method tsit5");
}

TEST(noise)
{
    const char *const variants[] = {"--dt 0.013", "--dt 0.013 --precision f32", "--method sriw1 --rtol 1e-3"};
    for (int i = 0; i < COUNT(variants); i++) {
        char options[200];
        (void)snprintf(options, sizeof options, "--time 0:1 --save 8 --sweep mu=0,1 -n 70 --seed 3 %s",
                       variants[i]);
        expect_same_everywhere("gbm", options);
        expect_same_for_any_saves("gbm", options, 1);
    }
}

/* On a GPU these take the path of blocked_steps.h. Half of the first run's paths overflow, each at its own
 * step. */
TEST(noise_in_blocks)
{
    expect_same_everywhere("gbm", "--time 0:3 --save 8 --dt 0.001 --precision f32 --sweep mu=60:0:150");
    expect_same_everywhere("noises.c", "--time 0:1 --save 8 --dt 0.003 --stops 0.5 -n 150");
}

TEST(forcing_events_and_summaries)
{
    expect_same_everywhere("phase.c", "--time 0:1 --sample rate=loguniform:0.1:1000 -n 150 --record fading:1 "
                                      "--summary wave:max,mean --summary high:mean --summary rounding:max");
    expect_same_everywhere("lorenz",
                           "--time 0:10 --save 7 --set rho=28 -n 110 --force rho=ou:sigma=2,tau=0.5 --force "
                           "sigma=uniform:width=1,dt=0.3 --summary z:min,max,mean,std --from 1");
    expect_same_everywhere(
        "double_well",
        "--time 0:30 --save 5 --dt 0.01 --sweep sigma=0.5:1:110 --stop-after escape:2 --record escape:3");
    expect_same_everywhere(source_path("examples/models/ball.c"),
                           "--time 0:1.4 --save 9 --sweep restitution=0.3:0.9:110 --record floor:4");
}

TEST(warp_agreement_repeats)
{
    expect_same_everywhere("vanderpol",
                           "--time 0:10 --save 3 --sample mu=loguniform:0.1:30 -n 150 --warp-agreement");
}

TEST(a_group_shares_its_steps_but_not_its_failures)
{
    Run run =
        run_model("cases.c", "--time 0:2 --set kind=4 --sweep p=-3:0.4:70 --warp-agreement --rtol 1e-9");
    for (int64_t i = 0; i < 70; i++) {
        assert_int_equal(run.results->steps_accepted[i], run.results->steps_accepted[i / 32 * 32]);
        assert_near(run.results->state_end[2 * i], 1 / (1 - 2 * run.results->inputs[i]), 1e-6);
    }
    assert_true(run.results->steps_accepted[0] != run.results->steps_accepted[32]);
    run_again(&run, "--sweep p=-1,1,0.25,inf,0.4");
    assert_true(run.results->status[1] > SHOAL_STOPPED && run.results->status[3] == SHOAL_NON_FINITE);
    for (int64_t i = 0; i < 5; i += 2)
        assert_near(run.results->state_end[2 * i], 1 / (1 - 2 * run.results->inputs[i]), 1e-6);
    run_close(&run);
}

TEST(fast_repeats_within_one_kernel)
{
    Run run = run_model("lorenz", "--time 0:30 --sweep rho=25:30:150 --fast"),
        other = run_model("lorenz", "--time 0:30 --sweep rho=25:30:150 --fast --batch 7");
    assert_same_results(run.results, other.results);
    run_close(&run);
    run_close(&other);
}

static void *solve(void *argument)
{
    Run *run = argument;
    for (int i = 0; i < 5; i++)
        if (shoal_solver_run(run->solver, &run->results) != SHOAL_OK)
            return run;
    return NULL;
}

TEST(solvers_work_from_separate_threads)
{
    Run runs[4];
    pthread_t threads[4];
    for (int i = 0; i < 4; i++) {
        runs[i] = run_open("lorenz", "--time 0:30 --sweep rho=25:30:150 --fast");
        assert_int_equal(pthread_create(&threads[i], NULL, solve, &runs[i]), 0);
    }
    for (int i = 0; i < 4; i++) {
        void *failed = NULL;
        assert_int_equal(pthread_join(threads[i], &failed), 0);
        assert_null(failed);
        assert_same_results(runs[0].results, runs[i].results);
    }
    for (int i = 0; i < 4; i++)
        run_close(&runs[i]);
}
