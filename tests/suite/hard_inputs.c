/* Inputs on which integrators go wrong, each against its closed form and under every method that it concerns.
 */
#include "support.h"

#include <string.h>

enum { LINEAR, CONSTANT, INVERSE, ROOT, SQUARE, OSCILLATOR, PULSE, FENCED };

static const char *const adaptive[] = {"rkf45", "ck45",   "dopri5",  "tsit5", "dop853",
                                       "ros23", "rodas4", "rodas5p", "taylor"};

/* Columns for all inputs, and saves, so that a GPU needs one kernel for each method. */
static Run open_case(const char *method, int kind, double y0, double p)
{
    const bool low_order = !strcmp(method, "ros23");
    return run_open("cases.c",
                    "--method %s --rtol %s --atol 1e-12 --save 2 --stops 1e9 --sweep kind=%d --sweep y=%.17g "
                    "--sweep p=%.17g",
                    method, low_order ? "1e-11" : "1e-10", kind, y0, p);
}

static void expect_end(const char *method, int kind, double y0, double p, const char *options,
                       double expected)
{
    Run run = open_case(method, kind, y0, p);
    run_again(&run, "%s", options);
    if (run.results->status[0] != SHOAL_SUCCESS ||
        !(fabs(run.results->state_end[0] - expected) <= 1e-7 * fabs(expected)))
        fail_msg("%s %s: status %d and %.12g, not %.12g", method, options, run.results->status[0],
                 run.results->state_end[0], expected);
    assert_true(run.results->state[2 * (shoal_results_find(run.results, "/state")->shape[1] - 1)] ==
                run.results->state_end[0]);
    run_close(&run);
}

TEST(known_ends)
{
    const double pulse = exp(-2) + 20 * (exp(-0.95) - exp(-1));
    for (int m = 0; m < COUNT(adaptive); m++) {
        const char *method = adaptive[m];
        expect_end(method, LINEAR, 1, -100, "--time 0:0.01 --dt0 0.1", exp(-1));
        expect_end(method, CONSTANT, 0, -2 * M_PI / 35, "--time 0:-23.8", 4.272566009);
        expect_end(method, INVERSE, 1e6, 1e50, "--time 1:2", 1.414213562e25);
        expect_end(method, CONSTANT, 0, 1, "--time 0:5", 5);
        expect_end(method, CONSTANT, 3, 0, "--time 0:5", 3);
        expect_end(method, OSCILLATOR, 1, 1, "--time 0:1 --atol 0", cos(1));
        expect_end(method, PULSE, 1, 0, "--time 0:2 --set low=1 --set high=1.05 --stops 1,1.05", pulse);
        expect_end(method, PULSE, 1, 0, "--time 0:2 --set low=1 --set high=1.05 --dt-max 0.02", pulse);
        expect_end(method, FENCED, 0, 0, "--time 0.3:0.9 --set low=0.3 --set high=0.9", 0.36);
        expect_end(method, FENCED, 0, 0, "--time 0.9:0.3 --set low=0.3 --set high=0.9", -0.36);
    }
}

TEST(no_unit_of_time_or_state_is_assumed)
{
    for (int m = 0; m < COUNT(adaptive); m++) {
        expect_end(adaptive[m], OSCILLATOR, 1e-200, 1e100, "--time 0:1e-100 --atol 0", 1e-200 * cos(1));
        expect_end(adaptive[m], OSCILLATOR, 1e100, 1e-100, "--time 0:1e100 --atol 1e88", 1e100 * cos(1));
        expect_end(adaptive[m], OSCILLATOR, 1, 1, "--time 1700000000:1700000001", cos(1));
    }
}

/* Stages at a stop lie on their own side of it, so the pulse's edges cost no accuracy and no rejections. */
TEST(stops_are_met_from_both_sides)
{
    Run run = open_case("rkf45", PULSE, 1, 0);
    run_again(&run, "--time 0:2 --set low=1 --set high=1.05 --stops 1,1.05 --rtol 1e-6");
    assert_near(run.results->state_end[0], 0.5125669289, 1e-6);
    assert_in_range(run.results->steps_rejected[0], 0, 2);
    run_close(&run);
}

TEST(empty_span)
{
    Run run = open_case("rkf45", LINEAR, 3, 1);
    run_again(&run, "--time 0:0");
    assert_int_equal(run.results->status[0], SHOAL_SUCCESS);
    assert_int_equal(run.results->steps_accepted[0] + run.results->steps_rejected[0], 0);
    assert_true(run.results->state[0] == 3 && run.results->state_end[0] == 3);
    run_close(&run);
}

TEST(not_a_number_from_the_start)
{
    for (int m = 0; m < COUNT(adaptive); m++) {
        Run run = open_case(adaptive[m], ROOT, 1, 0);
        run_again(&run, "--time 4:5");
        assert_int_equal(run.results->status[0], SHOAL_NON_FINITE);
        assert_true(run.results->t_end[0] == 4 && run.results->state_end[0] == 1 &&
                    run.results->state[0] == 1);
        assert_true(isnan(run.results->state[2]));
        assert_in_range(run.results->steps_rejected[0], 1, 1000);
        assert_non_null(strstr(shoal_solver_report(run.solver)->advice, "non-finite"));
        run_close(&run);
    }
}

TEST(one_bad_member)
{
    const double rates[] = {-1, 0.25, 1, 0.4}, ends[] = {1.0 / 3, 2, NAN, 5};
    for (int m = 0; m < COUNT(adaptive); m++) {
        Run all = open_case(adaptive[m], SQUARE, 1, 0), solo = open_case(adaptive[m], SQUARE, 1, 0);
        run_again(&all, "--time 0:2 --sweep p=-1,0.25,1,0.4");
        assert_true(all.results->status[2] > SHOAL_STOPPED && isnan(all.results->state[10]));
        assert_near(all.results->t_end[2], 1, 1e-4);
        for (int i = 0; i < 4; i += i == 1 ? 2 : 1) {
            run_again(&solo, "--time 0:2 --sweep p=%g", rates[i]);
            assert_near(all.results->state_end[2 * i], ends[i], 1e-6);
            assert_memory_equal(&all.results->state_end[2 * i], solo.results->state_end, sizeof(double));
        }
        run_close(&all);
        run_close(&solo);
    }
}

/* With the end as the only save, a GPU run into memory shares /state with /state_end until a trajectory
 * fails. */
TEST(failures_show_in_the_only_save)
{
    Run run = run_model("cases.c", "--time 0:2 --set kind=%d --sweep p=-1,0.25,1,0.4,0.1 --batch 2", SQUARE);
    for (int i = 0; i < 5; i++)
        assert_true(i == 2 ? isnan(run.results->state[4])
                           : run.results->state[2 * i] == run.results->state_end[2 * i]);
    assert_true(isfinite(run.results->state_end[4]));
    run_close(&run);
}

TEST(step_budget_is_exact)
{
    Run run = open_case("rkf45", OSCILLATOR, 1, 1);
    run_again(&run, "--time 0:1000 --max-steps 3000 --sweep p=1,0.001");
    assert_int_equal(run.results->status[0], SHOAL_TOO_MANY_STEPS);
    assert_int_equal(run.results->steps_accepted[0] + run.results->steps_rejected[0], 3000);
    assert_near(run.results->state_end[0], cos(run.results->t_end[0]), 1e-6);
    assert_int_equal(run.results->status[1], SHOAL_SUCCESS);
    run_again(&run, "--time 0:1 --max-steps 2 --sweep p=0 --dt0 1 --stops 0.1,0.2,0.3,0.4,0.5,0.6");
    assert_int_equal(run.results->status[0], SHOAL_SUCCESS);
    run_close(&run);
}

TEST(saves_are_as_accurate_as_steps)
{
    for (int m = 0; m < COUNT(adaptive); m++) {
        Run run = open_case(adaptive[m], LINEAR, 1, 1.5);
        run_again(&run, "--time 0:2 --rtol 1e-6 --save 201");
        const double at_end = fabs(run.results->state_end[0] / exp(3) - 1);
        for (int64_t i = 0; i <= 200; i++)
            assert_near(run.results->state[2 * i] / exp(0.015 * (double)i), 1, 2 * at_end + 1e-6);
        run_close(&run);
    }
}

TEST(save_grids_keep_their_end)
{
    const shoal_plan *plan = NULL;
    Run run = run_model("cases.c", "--precision f32 --time 0:1 --save-every 0.1 --set p=-1");
    assert_ok(shoal_solver_plan(run.solver, &plan));
    assert_true(plan->time_count == 11 && plan->times[10] == 1);
    for (int64_t i = 0; i <= 10; i++)
        assert_near(run.results->state[2 * i], exp(-0.1 * (double)i), 3e-6);
    run_again(&run, "--time 0:2.1 --save-every 0.3");
    assert_ok(shoal_solver_plan(run.solver, &plan));
    assert_true(plan->time_count == 8 && plan->times[7] == 2.1);
    run_again(&run, "--time 0:-1 --save-every 0.4");
    assert_ok(shoal_solver_plan(run.solver, &plan));
    assert_true(plan->time_count == 4 && plan->times[1] == -0.4 && plan->times[3] == -1);
    assert_near(run.results->state[2], exp(0.4), 1e-5);

    /* Steps of 0.05 would be lost in a single-precision time of 50,000. */
    run_again(&run, "--time 0:50000 --save 2 --set kind=%d --set p=1 --dt-max 0.05 --rtol 1e-4", OSCILLATOR);
    assert_near(run.results->state_end[0], cos(50000), 0.02);
    assert_near(run.results->state_end[1], -sin(50000), 0.02);
    run_close(&run);
}

TEST(fixed_steps_do_not_drift)
{
    Run run = run_model("cases.c", "--precision f32 --method euler --dt 1e-4 --time 0:5.9 --stops 9");
    assert_int_equal(run.results->steps_accepted[0], 59000);
    assert_near(run.results->state_end[0], 364.93, 0.365);
    /* A stop off the grid splits one step, and the last step is short. */
    run_again(&run, "--dt 0.25 --time 0:1.125 --stops 0.375,0.5");
    assert_int_equal(run.results->steps_accepted[0], 6);
    assert_near(run.results->state_end[0], pow(1.25, 3) * pow(1.125, 3), 1e-6);
    run_again(&run, "--dt 1 --time 0:1000 --stops 2000");
    assert_int_equal(run.results->status[0], SHOAL_NON_FINITE);
    assert_true(run.results->t_end[0] == 127 && run.results->state_end[0] == 0x1p127);
    assert_true(run.results->steps_accepted[0] == 127 && run.results->steps_rejected[0] == 1);
    run_close(&run);
}

TEST(rounding_that_outweighs_the_tolerance_gets_a_notice)
{
    Run run = run_model("linear_system.c", "-D SIZE=2 --precision f32 --set y[0]=1000 --set y[1]=1 "
                                           "--set a[1]=5e-5 --time 0:31622400");
    assert_near(run.results->state_end[0], 2581.12, 2e-3);
    assert_null(strstr(shoal_solver_take_notices(run.solver), "rounding"));
    run_again(&run, "--dt-max 60");
    assert_non_null(strstr(shoal_solver_take_notices(run.solver), "rounding in f32 can add up to 3.1%"));
    assert_near(run.results->state_end[0], 2581.12, 0.031 * 2581.12);
    run_close(&run);
}

TEST(each_row_has_its_own_end)
{
    const double ends[] = {0, 0.5, 1, 3};
    Run run = run_open("cases.c", "--time 0:1 --save 3 --rtol 1e-10");
    assert_ok(shoal_solver_set_column(run.solver, "t1", ends, 4));
    assert_ok(shoal_solver_run(run.solver, &run.results));
    for (int64_t i = 0; i < 4; i++) {
        assert_true(run.results->t_end[i] == ends[i]);
        assert_near(run.results->state_end[2 * i], exp(ends[i]), 1e-7);
        for (int64_t k = 0; k < 3; k++) {
            const double saved = run.results->state[6 * i + 2 * k], time = 0.5 * (double)k;
            assert_true(time > ends[i] ? isnan(saved) : fabs(saved - exp(time)) < 1e-8);
        }
    }
    run_close(&run);
}

/* The last shard of 2^34 trajectories has indices far past 32 bits. */
TEST(huge_indices_and_limits)
{
    Run run = run_model("cases.c",
                        "--time 0:1 --sweep p=0:1:4194305 --sweep y=1:2:3 -n 1365 --shard 1048575/1048576");
    const int64_t last = run.results->count - 1;
    assert_true(run.results->first + last == INT64_C(4194305) * 3 * 1365 - 1);
    assert_near(run.results->state_end[2 * last], 2 * M_E, 1e-5);
    run_close(&run);
    assert_refused("cases.c", "--time 0:1 --dt 1e-10", "limit");
    assert_refused("cases.c", "--time 0:1 --sweep p=0:1:100000 --sweep y=0:1:100000", "limit");
    assert_refused("cases.c", "--time 0:1 --save-every 1e-9", "limit");
    assert_refused("cases.c", "--time 0:1 --sweep p=0:1:1000000000 -n 1000", "no room");
    assert_refused("cases.c", "--time 1e15:1000000000000010 --dt 0.01", "rounding");
    assert_refused("cases.c", "--time 0:1 --save-at 0.5,2", "outside the span");
    assert_refused("cases.c", "--time 0:1 --precision f32 --rtol 1e-9", "rounding error");
}
