/* Conditions in `rhs`: those of the time end steps, and those of the state may chatter. */
#include "support.h"

#include <string.h>

static const char *const methods[] = {"rkf45", "ck45",   "dopri5",  "tsit5", "dop853",
                                      "ros23", "rodas4", "rodas5p", "taylor"};
enum { STATES = 7 };

/* The time before `end` that lies between these two shares of each period. */
static double time_within(double end, double period, double from, double to)
{
    const double whole = floor(end / period), rest = end / period - whole;
    return period * (whole * (to - from) + fmin(fmax(rest - from, 0), to - from));
}

/* The integrals from 0 to 10, with the sign of the run's direction. */
static void check_integrals(const Run *run, double sign, double within)
{
    const double phase = asin(0.9999) / (2 * M_PI);
    for (int64_t i = 0; i < run->results->count; i++) {
        const double a = run->results->inputs[2 * i], period = run->results->inputs[2 * i + 1];
        const double *y = run->results->state_end + STATES * i, whole = floor(10 / period);
        assert_int_equal(run->results->status[i], SHOAL_SUCCESS);
        assert_near(sign * y[1], time_within(10, period, 0, 1.0 / 1024), within);
        assert_near(sign * y[2], whole * (10 - period * (whole + 1) / 2), 100 * within);
        assert_near(sign * y[3], time_within(10, period, phase, 0.5 - phase), 100 * within);
        assert_near(sign * y[4], (a * a + (10 - a) * (10 - a)) / 2, 100 * within);
        assert_near(sign * y[5], 5 * time_within(10, period, 0.25, 0.5) + time_within(10, period, 0.75, 1),
                    100 * within);
    }
}

#define SWEEPS "--sweep a=0.5:8.5:17 --sweep period=0.3:12:60:log"

TEST(no_pulse_is_passed_over)
{
    for (int m = 0; m < COUNT(methods); m++) {
        Run run = run_model("switched.c", "--method %s --time 0:10 --atol 1e-12 " SWEEPS, methods[m]);
        check_integrals(&run, 1, 1e-12);
        for (int64_t i = 0; i < run.results->count; i++) {
            const double gate = (1 - exp(-2)) * exp(run.results->inputs[2 * i] - 9) / 2;
            assert_near(run.results->state_end[STATES * i], gate, gate * (m == 5 ? 1e-3 : 1e-5));
        }
        run_close(&run);
    }
}

TEST(backward_with_fixed_steps_and_in_single_precision)
{
    Run run = run_model("switched.c", "--time 10:0 " SWEEPS);
    check_integrals(&run, -1, 1e-12);
    run_again(&run, "--time 0:10 --stops 0.5,1.5,3,6 --precision f32");
    check_integrals(&run, 1, 3e-5);
    run_again(&run, "--precision f64 --method rk4 --dt 0.25");
    check_integrals(&run, 1, 1e-12);
    run_close(&run);
}

TEST(switches_have_the_same_bits_in_any_batch_and_on_the_cpu)
{
    Run run = run_model("switched.c", "--time 0:10 " SWEEPS);
    Run other = run_model("switched.c", "--time 0:10 --backend cpu --batch 7 " SWEEPS);
    assert_same_results(run.results, other.results);
    run_close(&run);
    run_close(&other);
}

TEST(a_caller_is_told_the_switches)
{
    const double expected[] = {8.0 / 1024, 0.5, 1.5};
    Run run = run_open("switched.c", "--time 0:10");
    double t = 0;
    for (int i = 0; i < COUNT(expected); i++) {
        assert_ok(shoal_solver_get_switch(run.solver, (const double[]){0.5, 8}, t, 10, &t));
        assert_near(t, expected[i], 1e-14);
    }
    assert_ok(shoal_solver_get_switch(run.solver, (const double[]){0.5, 8}, t, 1.9, &t));
    assert_near(t, 1.9, 0);
    run_close(&run);
}

static const char *model_with(const char *name, const char *body)
{
    char text[512] = "#include <shoal/model.h>\nSHOAL_STATES(x, v);\nvoid rhs(real t, const State *s, const "
                     "Params *p, State *d)\n{\n";
    strncat(text, body, sizeof text - strlen(text) - 1);
    return scratch_file(name, text);
}

/* 99 days of 24 hours, with a dose at the start of each. */
TEST(a_switch_costs_few_steps)
{
    const char *model = model_with("daily.c", "const real day = floor(t / 24);\nd->x = isnan(t) ? 0 : "
                                              "day;\nd->v = t - 24 * day < (real)1 / 64;\n}\n");
    for (int single = 0; single < 2; single++) {
        Run run = run_model(model, "--time 0:2376 --precision f%d", single ? 32 : 64);
        assert_near(run.results->state_end[0], 24 * 99 * 98 / 2.0, single ? 0.5 : 1e-8);
        assert_near(run.results->state_end[1], 99.0 / 64, single ? 0.03 : 1e-9);
        assert_in_range(run.results->steps_accepted[0], 2 * 99, 6 * 99);
        run_close(&run);
    }
}

TEST(conditions_that_bounds_cannot_follow_do_not_hold_a_run_up)
{
    Run run = run_model(
        model_with(
            "fine.c",
            "d->x = floor(t * 1e12) / 1e12;\nd->v = sin(t) * sin(t) + cos(t) * cos(t) > 1.000000001;\n}\n"),
        "--time 0:2 --max-steps 100000");
    assert_int_equal(run.results->status[0], SHOAL_SUCCESS);
    assert_near(run.results->state_end[0], 2, 1e-9);
    run_again(&run, "--precision f32");
    assert_int_equal(run.results->status[0], SHOAL_SUCCESS);
    assert_near(run.results->state_end[0], 2, 1e-3);
    run_close(&run);
}

/* x'' = -x - 10 sign(x') sticks where it first comes to rest. */
TEST(chattering_ends_early_and_is_named)
{
    const char *model =
        model_with("friction.c", "d->x = s->v;\nd->v = -s->x - 10 * ((s->v > 0) - (s->v < 0));\n}\n");
    for (int m = 0; m < COUNT(methods); m++) {
        Run run = run_model(model, "--method %s --set v=5 --time 0:10", methods[m]);
        const shoal_report *report = shoal_solver_report(run.solver);
        assert_near(run.results->state_end[0], sqrt(125) - 10, 1e-4);
        assert_in_range(report->steps_accepted + report->steps_rejected, 1, 100000);
        if (run.results->status[0] != SHOAL_SUCCESS) {
            assert_int_equal(run.results->status[0], SHOAL_TOO_MANY_STEPS);
            assert_non_null(strstr(report->advice, "chatters"));
            assert_non_null(strstr(report->advice, "friction.c:6"));
        }
        run_close(&run);
    }
}
