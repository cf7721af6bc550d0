/* shoal_solver_advance and shoal_solver_set_states. */
#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* On saves, exchanges and actions, a rounding away from them, twice at one time, and anywhere else. */
static const double times[] = {0,   0.1, 0.35, 0.5, 0.6,  0.6, 0.7,   0.1 * 9, 1, 1.0625, 1.2345,
                               1.3, 1.5, 1.95, 2.1, 2.15, 2.5, 3.001, 3.3,     4, 4.75};
static const double own_stops[] = {0.25, 0.5, 2.2, 2.3};

static void advance_to(Run *run, double until)
{
    assert_ok(shoal_solver_advance(run->solver, until, &run->results));
}

static void set_all_stops(const Run *run, double direction)
{
    double stops[COUNT(times) + COUNT(own_stops)];
    for (int i = 0; i < COUNT(stops); i++)
        stops[i] = direction * (i < COUNT(times) ? times[i] : own_stops[i - COUNT(times)]);
    assert_ok(shoal_solver_set_stops(run->solver, stops, COUNT(stops)));
}

static int64_t state_count(const Run *run)
{
    const shoal_array *array = shoal_results_find(run->results, "/state_end");
    return array->shape[0] * array->shape[1] * (array->rank == 3 ? array->shape[2] : 1);
}

/* The span is 0:5, or 0:-5. With `echo`, the caller hands back the states and parameters that it finds. */
static void expect_bits_of_stops(const char *model, const char *options, const char *echo)
{
    print_message("%s %s\n", model, options);
    Run whole = run_open(model, "--time 0:5 %s", options), run = run_open(model, "--time 0:5 %s", options);
    const shoal_plan *plan = NULL;
    assert_ok(shoal_solver_plan(whole.solver, &plan));
    const double direction = plan->t1 < 0 ? -1 : 1;
    double stops[COUNT(own_stops)];
    for (int i = 0; i < COUNT(stops); i++)
        stops[i] = direction * own_stops[i];
    set_all_stops(&whole, direction);
    assert_ok(shoal_solver_run(whole.solver, &whole.results));
    assert_ok(shoal_solver_set_stops(run.solver, stops, COUNT(stops)));
    for (int i = 0; i < COUNT(times); i++) {
        const bool looks = i % 3 != 1;
        assert_ok(shoal_solver_advance(run.solver, direction * times[i], looks ? &run.results : NULL));
        if (echo && looks) {
            assert_ok(shoal_solver_set_states(run.solver, run.results->state_end, state_count(&run)));
            run_apply(&run, echo);
        }
    }
    for (int again = 0; again < 2; again++) {
        advance_to(&run, direction * 5);
        assert_same_results(run.results, whole.results);
    }
    run_close(&whole);
    run_close(&run);
}

TEST(plain_windows_have_the_bits_of_stops)
{
    expect_bits_of_stops("lorenz", "--sweep rho=20:40:37 --save 11 --precision f32", "--set sigma=10");
    expect_bits_of_stops("lorenz", "--sweep t1=0.3:5:9 --sample x=normal:0:1 -n 3 --precision f32", NULL);
    expect_bits_of_stops("lorenz", "--time 0:-5 --set sigma=-10 --set beta=-3 --save 7 --precision f32",
                         NULL);
}

TEST(shards_agreement_and_continued_runs_have_windows_too)
{
    char options[1024];
    const char *earlier = scratch_path("earlier.h5");
    Run first = run_open("lorenz", "--time -1:0 --sweep rho=20:40:70 --precision f32");
    assert_ok(shoal_solver_write(first.solver, earlier, SHOAL_CREATE));
    run_close(&first);
    (void)snprintf(options, sizeof options, "--continue %s --save 3 --precision f32 --shard 2/3", earlier);
    expect_bits_of_stops("lorenz", options, "--set sigma=10");
    expect_bits_of_stops("lorenz", "--sweep rho=20:40:70 --warp-agreement", NULL);
}

TEST(noisy_windows_have_the_bits_of_stops)
{
    expect_bits_of_stops("ornstein_uhlenbeck", "--dt 0.03 -n 37 --save 21 --stats", "--set theta=1");
    expect_bits_of_stops("ornstein_uhlenbeck", "--method sra1 --rtol 1e-2 --atol 1e-2 -n 9 --save 21", NULL);
}

static void expect_bits_of_hybrid(const char *more, const char *echo)
{
    char options[1024];
    (void)snprintf(
        options, sizeof options,
        "--save 11 --sweep deadline=2:8:13 --force push=ou:sigma=gain,tau=1 --record hit:3 --summary "
        "x:min,argmax,mean,std --schedule %s --observe %s %s",
        source_path("tests/models/hybrid_schedule.csv"), source_path("tests/models/hybrid_samples.csv"),
        more);
    expect_bits_of_stops("hybrid.c", options, echo);
}

TEST(events_forcing_summaries_and_schedules_go_on) { expect_bits_of_hybrid("", "--set k=2"); }

TEST(sensitivities_go_on_through_all_of_those) { expect_bits_of_hybrid("--sensitivity k,lag", NULL); }

TEST(algebraic_states_go_on)
{
    expect_bits_of_stops("archived_constraint.c", "--sweep a=0.5:2:5 --save 11", "--sweep a=0.5:2:5");
}

#define DERIVATIVES "--method taylor --order 5 --rtol 1e-4 --sensitivity mu,x --save 7"

TEST(sensitivities_and_taylor_go_on)
{
    expect_bits_of_stops("vanderpol", DERIVATIVES " --sweep mu=1:3:5", NULL);
}

TEST(a_trajectory_that_has_turned_stiff_stays_so)
{
    expect_bits_of_stops("vanderpol", "--method auto --sweep mu=0.1:1e4:19:log --save 11",
                         "--sweep mu=0.1:1e4:19:log");
}

#define SOCIETY "--exchange-every 0.3 --force income=normal:sigma=1,dt=0.4 "

TEST(games_go_on)
{
    expect_bits_of_stops(
        "leaky_wealth.c",
        SOCIETY "--network er:12:0.4 -n 3 --save 11 --agent-sample rate=uniform:0:2 --population w:gini",
        "--agent-sample rate=uniform:0:2");
    expect_bits_of_stops("fragile.c",
                         "--network complete:6 --exchange-every 0.1 --sweep limit=10:90:5 --save 6", NULL);
}

#define TANGLE                                                                                               \
    "-D GAMES --exchange-every 0.7 --force drive=ou:sigma=1,tau=1,dt=0.4 --agent-sample omega=uniform:0:1 "  \
    "--save 11 "

TEST(coupled_agents_go_on)
{
    expect_bits_of_stops("tangled.c",
                         TANGLE "--network er:11:0.3 -n 2 --sample onset=uniform:1:4 --population felt:mean",
                         "--agent-sample omega=uniform:0:1");
}

/* Games move only v, and u does not depend on it. So a run that begins at 1.4 must find the same u. */
TEST(coupled_agents_take_new_states_and_values)
{
    const char *options =
        TANGLE "--network complete:3 --force drive=ou:sigma=0,tau=1,dt=0.4 --rtol 1e-10 --atol 1e-10";
    const double states[] = {0.1, 0, 0.2, 0, 0.3, 0};
    Run run = run_open("tangled.c", "%s --time 0:3 --set onset=9", options);
    Run later = run_open("tangled.c", "%s --time 1.4:3 --set onset=2", options);
    advance_to(&run, 1.4);
    assert_int_equal(run.results->status[0], SHOAL_PENDING);
    assert_near(run.results->t_end[0], 1.4, 0);
    run_apply(&run, "--sweep onset=2:2:1");
    assert_ok(shoal_solver_set_states(run.solver, states, COUNT(states)));
    advance_to(&run, 3);
    assert_ok(shoal_solver_set_agent_column(later.solver, "u", (const double[]){0.1, 0.2, 0.3}, 3));
    assert_ok(shoal_solver_run(later.solver, &later.results));
    for (int agent = 0; agent < 3; agent++)
        assert_near(run.results->state_end[2 * agent], later.results->state_end[2 * agent], 1e-9);
    run_close(&run);
    run_close(&later);
}

TEST(realisations_that_fail_go_on_no_further)
{
    expect_bits_of_stops("leaky_wealth.c",
                         SOCIETY "--network complete:4 --save 11 --sweep rate=1:100:4 --max-steps 400", NULL);
}

static Run open_dosed(void)
{
    return run_open("dosed.c", "--time 0:4 --save 5 --set ka=0 --summary gut:mean --schedule %s",
                    scratch_file("doses.csv", "time,target,add,every\n0,gut,dose,1\n1,k,0.2,\n3,k,0.4,\n"));
}

TEST(a_window_gives_the_results_so_far)
{
    Run run = open_dosed();
    advance_to(&run, 2);
    assert_int_equal(run.results->status[0], SHOAL_PENDING);
    assert_int_equal(shoal_solver_report(run.solver)->statuses[SHOAL_PENDING], 1);
    assert_near(run.results->t_end[0], 2, 0);
    assert_near(run.results->state_end[0], 300, 0);
    assert_near(run.results->state[2 * 4], 300, 0);
    assert_true(isnan(run.results->state[3 * 4]));
    assert_near(*(const double *)run_array(&run, "/summary/gut_mean"), 150, 1e-12);

    /* Later actions take the new value of a name, and the one at the present instant is not repeated. */
    run_apply(&run, "--set dose=7");
    advance_to(&run, 4);
    assert_int_equal(run.results->status[0], SHOAL_SUCCESS);
    assert_near(run.results->state_end[0], 314, 0);
    run_close(&run);
}

TEST(a_parameter_that_the_schedule_changes_can_be_set_too)
{
    Run run = open_dosed();
    run_apply(&run, "--set central=1 --set k=0.1 --rtol 1e-11 --atol 1e-13");
    advance_to(&run, 2);
    run_apply(&run, "--set k=0.5");
    advance_to(&run, 4);
    assert_near(run.results->state_end[1], exp(-(0.1 + 0.3 + 0.5 + 0.9)), 1e-10);
    run_close(&run);
}

/* x' = a sin t, with z = a sin t - x. */
TEST(new_states_and_values_are_taken_up_without_compiling)
{
    enum { ROWS = 3 };
    const double ones[ROWS] = {1, 1, 1}, amplitudes[ROWS] = {1, 2, 3}, starts[2 * ROWS] = {4, 0, 5, 0, 6, 0};
    Run run = run_open("archived_constraint.c", "--time 0:3 --rtol 1e-10 --atol 1e-12");
    assert_ok(shoal_solver_set_column(run.solver, "a", ones, ROWS));
    assert_ok(shoal_solver_set_states(run.solver, starts, COUNT(starts)));
    advance_to(&run, 1);
    double states[2 * ROWS];
    memcpy(states, run.results->state_end, sizeof states);
    for (int i = 0; i < ROWS; i++) {
        assert_near(states[2 * i], starts[2 * i] + 1 - cos(1), 1e-8);
        states[2 * i] = i < ROWS - 1 ? -i : NAN;
    }
    assert_ok(shoal_solver_set_states(run.solver, states, COUNT(states)));
    assert_ok(shoal_solver_set_column(run.solver, "a", amplitudes, ROWS));
    advance_to(&run, 1);
    assert_near(shoal_solver_report(run.solver)->compile_seconds, 0, 0);
    assert_near(run.results->state_end[3], 2 * sin(1) + 1, 1e-9);
    advance_to(&run, 3);
    for (int i = 0; i < ROWS - 1; i++)
        assert_near(run.results->state_end[2 * i], -i + amplitudes[i] * (cos(1) - cos(3)), 1e-8);
    assert_int_equal(run.results->status[ROWS - 1], SHOAL_NON_FINITE);
    assert_near(run.results->t_end[ROWS - 1], 1, 0);
    run_close(&run);
}

TEST(a_shared_value_can_come_to_vary)
{
    Run run = run_open("ornstein_uhlenbeck",
                       "--time 0:2 --dt 0.03 -n 37 --save 21 --stats --set sigma=0 --set x=1");
    advance_to(&run, 0.99);
    run_apply(&run, "--sample theta=uniform:0:1");
    advance_to(&run, 1.98);
    for (int i = 0; i < 37; i++) {
        assert_near(run.results->state[21 * i + 3], pow(0.97, 10), 1e-14);
        assert_near(run.results->state_end[i], pow(0.97, 33) * pow(1 - 0.03 * run.results->inputs[i], 33),
                    1e-14);
    }
    run_close(&run);
}

TEST(a_new_state_fires_no_event_and_arms_the_next)
{
    Run run = run_open(source_path("examples/models/ball.c"),
                       "--time 0:1 --set level=0 --set h=1 --record floor:1");
    advance_to(&run, 0.1);
    assert_ok(shoal_solver_set_states(run.solver, (const double[]){-1, 0}, 2));
    advance_to(&run, 0.2);
    assert_int_equal(*(const int64_t *)run_array(&run, "/events/floor/count"), 0);
    assert_ok(shoal_solver_set_states(run.solver, (const double[]){4.9e-4, 0}, 2));
    advance_to(&run, 0.215);
    assert_near(*(const double *)run_array(&run, "/events/floor/time"), 0.21, 1e-12);
    run_close(&run);
}

TEST(agents_take_new_states_and_values)
{
    Run run = run_open("leaky_wealth.c", SOCIETY "--time 0:2 --network complete:4 --set rate=0 --force "
                                                 "income=normal:sigma=0,dt=1 --population w:sum --save 3");
    advance_to(&run, 0.5);
    assert_int_equal(run.results->status[0], SHOAL_PENDING);
    assert_near(run.results->t_end[0], 0.5, 0);
    assert_ok(shoal_solver_set_states(run.solver, (const double[]){1, 2, 3, 4}, 4));
    run_apply(&run, "--set income=2");
    advance_to(&run, 2);
    const double *sums = run_array(&run, "/population/w_sum");
    assert_near(sums[0], 4, 1e-12);
    assert_near(sums[2], 10 + 4 * 2 * 1.5, 1e-12);
    run_close(&run);
}

/* Windows by shoal_solver_set_time would add the same kicks again and again. */
TEST(noise_is_new_in_each_window_but_not_in_each_run)
{
    Run run = run_open("ornstein_uhlenbeck", "--time 0:5 --dt 0.01 -n 4000");
    for (int window = 1; window <= 50; window++)
        advance_to(&run, 0.1 * window);
    assert_mean(run, run.results->state_end[i] * run.results->state_end[i], 0.5);
    run_again(&run, "--time 0:0.1 -n 4");
    run_again(&run, "--set mu=1");
    run_again(&run, "--time 0.1:0.2 --seed 2");
    assert_null(strstr(shoal_solver_take_notices(run.solver), "advance"));
    run_again(&run, "--time 0.2:0.3");
    assert_non_null(strstr(shoal_solver_take_notices(run.solver), "shoal_solver_advance goes on"));
    run_close(&run);
}

static void expect_refusal(Run *run, double until, const char *words)
{
    assert_fails(shoal_solver_advance(run->solver, until, &run->results), SHOAL_ERROR_USAGE, words);
    assert_null(run->results);
}

TEST(what_cannot_go_on_is_refused)
{
    const double states[6] = {0};
    Run run = run_open("lorenz", "--time 0:5 --sweep rho=20:40:2 --save 11 --precision f32");
    assert_fails(shoal_solver_advance(NULL, 1, NULL), SHOAL_ERROR_USAGE, "NULL");
    assert_fails(shoal_solver_set_states(run.solver, NULL, 6), SHOAL_ERROR_USAGE, "needs an array");
    assert_fails(shoal_solver_set_states(run.solver, states, 5), SHOAL_ERROR_USAGE, "state_end has 6");
    expect_refusal(&run, NAN, "finite");
    expect_refusal(&run, -1, "outside the span 0:5");
    expect_refusal(&run, 5.5, "outside the span 0:5");
    advance_to(&run, 2);
    const double first = run.results->state_end[0];
    expect_refusal(&run, 1, "is at 2, and cannot go back");
    run_apply(&run, "--sweep rho=20:40:3");
    expect_refusal(&run, 3, "it had 2 points");
    run_apply(&run, "--sweep rho=20:40:2");
    advance_to(&run, 3);
    assert_fails(shoal_solver_set_seed(run.solver, 1), SHOAL_ERROR_USAGE, "shoal_solver_set_seed is refused");
    advance_to(&run, 5);
    run_apply(&run, "--seed 1");
    expect_refusal(&run, 5, "has reached its end");
    run_apply(&run, "--time 0:5");
    advance_to(&run, 2);
    assert_near(run.results->state_end[0], first, 0);

    assert_ok(shoal_solver_set_states(run.solver, states, 6));
    assert_ok(shoal_solver_run(run.solver, NULL));
    assert_non_null(strstr(shoal_solver_take_notices(run.solver), "has dropped them"));
    advance_to(&run, 2);
    assert_near(run.results->state_end[0], first, 0);

    run_close(&run);

    run = run_open("vanderpol", DERIVATIVES " --time 0:5 --sweep mu=1:3:3");
    assert_fails(shoal_solver_set_states(run.solver, states, 6), SHOAL_ERROR_USAGE, "with sensitivities");
    advance_to(&run, 1);
    assert_fails(shoal_solver_set_value(run.solver, "mu", 2), SHOAL_ERROR_USAGE, "with sensitivities 'mu'");
    advance_to(&run, 2);
    run_close(&run);
}

static int cancel(int64_t done, int64_t total, void *user) { return (void)done, (void)total, (void)user, 1; }

TEST(a_cancelled_window_is_not_gone_on_from)
{
    Run run = run_open("lorenz",
                       "--time 0:1e8 --sweep rho=20:40:37 --save 11 --precision f32 --max-steps 2000000000");
    assert_ok(shoal_solver_set_progress(run.solver, cancel, NULL));
    assert_fails(shoal_solver_advance(run.solver, 9e7, NULL), SHOAL_CANCELLED, "cancel");
    expect_refusal(&run, 1e8, "cancelled or failed");
    run_close(&run);
}

/* Nearly all the time goes to compiling, and the bits do not depend on the optimiser. */
int main(int argc, char **argv)
{
    char compiler[4096];
    test_start(argc, argv);
    (void)snprintf(compiler, sizeof compiler, "%s %s", source_path("tests/support/quickly"),
                   getenv("CC") ? getenv("CC") : "cc");
    return setenv("SHOAL_CC", compiler, 0) ? 1 : test_run(NULL, NULL);
}
