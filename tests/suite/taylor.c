/* Taylor's method: its recurrences, and the places that a series cannot see. */
#include "../models/smooth_formulas.h"
#include "support.h"

#include <string.h>

static void assert_all_succeed(const Run *run)
{
    assert_int_equal(shoal_solver_report(run->solver)->statuses[SHOAL_SUCCESS], run->results->count);
}

static double attempts_of(const Run *run)
{
    const shoal_report *report = shoal_solver_report(run->solver);
    return (double)(report->steps_accepted + report->steps_rejected) / (double)run->results->count;
}

/* Simpson's rule on the system's functions. */
static void integrate_formulas(double start, double *integrals)
{
    enum { PANELS = 4000 };
    memset(integrals, 0, SMOOTH_COUNT * sizeof *integrals);
    for (int n = 0; n <= PANELS; n++) {
        const double t = (double)n / PANELS, u = start * exp(-t), v = (1 + sin(t)) / 3;
        const double weight = (n % PANELS == 0 ? 1 : n % 2 ? 4 : 2) / (3.0 * PANELS);
        double *sum = integrals;
#define ADD(formula) *sum++ += weight * (formula);
        SMOOTH_FORMULAS(ADD)
    }
}

/* Fixed steps, since shorter ones would make up for a wrong term. */
TEST(every_smooth_function_has_its_series)
{
    Run run =
        run_model("series.c", "-D SMOOTH --method taylor --order 9 --dt 0.04 --time 0:1 --sweep u=0.3:0.6:4");
    for (int64_t i = 0; i < 4; i++) {
        double integrals[SMOOTH_COUNT];
        integrate_formulas(0.3 + 0.1 * (double)i, integrals);
        for (int j = 0; j < SMOOTH_COUNT; j++)
            assert_near(run.results->state_end[i * (SMOOTH_COUNT + 1) + 1 + j], integrals[j],
                        2e-11 * (1 + fabs(integrals[j])));
    }
    run_close(&run);
}

static void expect_located(const char *options, double tolerance, double most_attempts)
{
    const char *sweep = "-D BRANCHES --time 0:7 --sweep a=0.3:2.9:2000";
    Run run = run_model("series.c", "%s --method taylor %s", sweep, options);
    Run timed = run_model("series.c", "%s -D OF_TIME --method dop853 --rtol 1e-12 --atol 1e-12", sweep);
    assert_all_succeed(&run);
    for (int64_t i = 0; i < 2000; i++) {
        const double *y = run.results->state_end + 16 * i + 2,
                     *expected = timed.results->state_end + 16 * i + 2;
        assert_near(y[0], 3 * acos(0.9999), 300 * tolerance);
        /* A level that u only just reaches is crossed at a time that is less certain than u. */
        for (int j = 1; j < 14; j++)
            assert_near(y[j], expected[j], fmin(1000 * tolerance, 3 * sqrt(tolerance)));
    }
    assert_true(attempts_of(&run) < most_attempts);
    run_close(&run);
    run_close(&timed);
}

TEST(branches_on_the_state_are_located)
{
    expect_located("--rtol 1e-9 --atol 1e-9", 1e-9, 400);
    expect_located("--rtol 1e-6 --atol 1e-6 --precision f32", 1e-5, 400);
}

/* Several of these start within rounding of a step of a staircase, and at rest. */
TEST(a_branch_within_rounding_is_passed)
{
    Run run =
        run_model("series.c", "-D BRANCHES --method taylor --atol 1e-7 --time 0:7 --sweep a=0.1:2.9:29");
    assert_all_succeed(&run);
    assert_true(attempts_of(&run) < 300);
    run_close(&run);
}

enum { POWER, HIDDEN_POWER, ODD, EVERY_FOURTH, HUMP, BELL, SECH, EMPTY, DRAINED, AT_REST };

static void expect_end(int kind, const char *options, double expected)
{
    for (int digits = 5; digits <= 13; digits += 4) {
        Run run =
            run_model("series.c",
                      "--method taylor --rtol 1e-%d --atol 1e-%d --sweep kind=%d --sweep a=1 --sweep y=0 %s",
                      digits, digits, kind, options);
        assert_all_succeed(&run);
        assert_near(run.results->state_end[0], expected, 20 * pow(10, -digits) * (1 + fabs(expected)));
        assert_true(attempts_of(&run) < 300);
        run_close(&run);
    }
}

TEST(vanishing_terms_do_not_lengthen_the_step)
{
    double hidden = 0, term = pow(1.5, 21) / 21;
    for (int k = 22; k < 60; k++) {
        hidden += term;
        term *= -1.5 / k;
    }
    expect_end(POWER, "--time 0:1.5", pow(1.5, 21) / 21);
    expect_end(POWER, "--time 0:-1.5 --dt0 10", -pow(1.5, 21) / 21);
    expect_end(HIDDEN_POWER, "--time 0:1.5 --sweep y=1", exp(-1.5) + hidden);
    expect_end(ODD, "--time 0:1.5", tan(1.5));
    expect_end(EVERY_FOURTH, "--time 0:1", 0.35023184431675578); /* J(3/4, 1/2) / J(-1/4, 1/2) */
    expect_end(HUMP, "--time 0:3.141592653589793", sqrt(M_PI) * tgamma(15.5) / tgamma(16));
}

/* From rest, the series of x begins past the order, and its slope is negligible again at any late time. With
 * c = t^7 / 63, x is the integral of c^2 / (1 + c^4). */
TEST(the_first_step_does_not_pass_over_a_late_rise)
{
    const char *model = scratch_file(
        "chain.c",
        "#include <shoal/model.h>\nSHOAL_STATES(x, a, b, c);\n"
        "void rhs(real t, const State *s, const Params *p, State *d)\n"
        "{ const real q = s->c * s->c; *d = (State){q / (1 + q * q), 1, s->a * s->a, s->b * s->b}; }\n");
    Run run = run_model(model, "--method taylor --time 0:50");
    assert_near(run.results->state_end[0], pow(63, 1.0 / 7) * M_PI / 28 / sin(15 * M_PI / 28), 1e-5);
    run_close(&run);
}

TEST(a_function_without_a_series_is_passed)
{
    expect_end(EMPTY, "--time 0:3 --sweep a=0.7", pow(2, 1.7) / 1.7);
    expect_end(EMPTY, "--time 0:3 --sweep a=2", 8.0 / 3);
    expect_end(DRAINED, "--time 0:3 --sweep y=1", 0);
    expect_end(AT_REST, "--time 0:2", tanh(2));
}

/* At most of these times, the pulse underflows at the start. */
TEST(smooth_pulses_are_not_stepped_over)
{
    const double areas[] = {sqrt(M_PI) / 100 * exp(0.25e-4), M_PI / 100 / cos(M_PI / 200)};
    for (int kind = BELL; kind <= SECH; kind++) {
        Run run = run_model("series.c",
                            "--method taylor --rtol 1e-9 --atol 1e-12 --time 0:5 --sweep kind=%d "
                            "--sweep a=0.5:4.5:2001 --sweep y=0",
                            kind);
        assert_all_succeed(&run);
        for (int64_t i = 0; i <= 2000; i++)
            assert_near(run.results->state_end[2 * i] / exp(0.002 * (double)i - 4.5), areas[kind - BELL],
                        1e-8);
        run_close(&run);
    }
}

/* The mean of sin^n, for an even n. */
static double mean_power(int n) { return exp(lgamma(n / 2.0 + 0.5) - lgamma(n / 2.0 + 1)) / sqrt(M_PI); }

static double second_exponential_integral(double x)
{
    double first = -0.5772156649015329 - log(x), term = -1;
    for (int k = 1; k < 20; k++) {
        term *= -x / k;
        first += term / k;
    }
    return exp(-x) - x * first;
}

TEST(tails_hide_no_pulse_and_may_overflow)
{
    const double euler = 0.5772156649015329, end = 32 * M_PI;
    for (int tail = 0; tail < 7; tail++) {
        Run run = run_model(
            "series.c",
            "-D TAILS=%d --method taylor --atol 1e-8 --rtol 1e-8 --time 0:%.17g --sweep a=1:32.21875:1000",
            tail, end);
        assert_all_succeed(&run);
        for (int64_t i = 0; i < 1000; i++) {
            const double a = run.results->inputs[i], rest = end - a;
            const double expected[] = {end * mean_power(400),
                                       end * mean_power(16),
                                       rest,
                                       0.04,
                                       rest - euler / 50,
                                       a * M_PI / 1600 / sin(M_PI / 40),
                                       end * second_exponential_integral(a / end)};
            assert_near(run.results->state_end[i], expected[tail], 1e-4);
        }
        assert_true(attempts_of(&run) < (tail < 2 ? 20000 : 1000));
        run_close(&run);
    }
}

TEST(a_step_from_a_singular_point_is_short)
{
    for (int kind = 0; kind < 4; kind++) {
        Run run = run_model("series.c",
                            "-D SINGULAR=%d --method taylor --atol 1e-8 --rtol 1e-8 --time 0:400 --set two=2 "
                            "--sweep a=1.5:7:1000",
                            kind);
        assert_all_succeed(&run);
        for (int64_t i = 0; i < 1000; i++)
            assert_near(run.results->state_end[i], 1, 1e-5);
        run_close(&run);
    }
}

TEST(a_contact_force_keeps_the_energy)
{
    Run run = run_model("series.c", "-D CONTACT --method taylor --rtol 1e-11 --atol 1e-11 --time 0:10 --set "
                                    "x=1 --sweep k=10:1e5:2000:log");
    assert_all_succeed(&run);
    for (int64_t i = 0; i < 2000; i++) {
        const double x = run.results->state_end[2 * i], v = run.results->state_end[2 * i + 1];
        assert_near(v * v / 2 + 10 * x + 0.4 * run.results->inputs[i] * pow(fmax(-x, 0), 2.5), 10, 1e-7);
    }
    run_close(&run);
}

TEST(terms_stay_in_range_for_any_unit_of_time)
{
    for (int power = -12; power <= 12; power += 12) {
        for (int single = 0; single <= 1; single++) {
            const double unit = pow(10, power);
            Run run = run_model("series.c", "-D TANGENT --method taylor --order %s --set a=%g --time 0:%g",
                                single ? "8 --precision f32" : "30 --rtol 1e-12", 1 / unit, unit);
            assert_all_succeed(&run);
            assert_near(run.results->state_end[0], tan(1), single ? 1e-5 : 1e-9);
            assert_true(attempts_of(&run) < 30);
            run_close(&run);
        }
    }
}

TEST(kepler_keeps_its_energy_over_ten_thousand_orbits)
{
    Run run = run_model("kepler", "--method taylor --rtol 1e-16 --atol 1e-16 --time 0:62831.853 --sweep "
                                  "e=0:0.7:8 --save 101 --max-steps 1000000");
    assert_all_succeed(&run);
    double worst = 0;
    for (int64_t i = 0; i < 8 * 101; i++) {
        const double *y = run.results->state + 4 * i;
        worst = fmax(worst, fabs((y[2] * y[2] + y[3] * y[3] - 2 / hypot(y[0], y[1])) + 1));
    }
    print_message("relative error of the energy: %.2g\n", worst);
    assert_true(worst < 1e-12);
    run_close(&run);
}

TEST(compensated_sums_keep_small_increments)
{
    Run run =
        run_model("linear_system.c", "-D SIZE=2 --method taylor --precision f32 --set y[0]=1000 --set y[1]=1 "
                                     "--set a[1]=5e-5 --time 0:31622400 --dt-max 60");
    assert_near(run.results->state_end[0], 2581.12, 0.01);
    assert_null(strstr(shoal_solver_take_notices(run.solver), "rounding"));
    run_close(&run);
}

static double order_for(const char *model, const char *options)
{
    const shoal_plan *plan = NULL;
    Run run = run_open(model, "--method taylor --time 0:1 %s", options);
    assert_ok(shoal_solver_plan(run.solver, &plan));
    const double order = plan->method->order;
    run_close(&run);
    return order;
}

TEST(the_order_follows_the_tolerance_and_the_model)
{
    assert_true(order_for("lorenz", "--rtol 1e-4") < order_for("lorenz", "--rtol 1e-12"));
    assert_true(order_for("pleiades", "--rtol 1e-12") < order_for("lorenz", "--rtol 1e-12"));
    assert_true(order_for("lorenz", "--order 7") == 7);
}

TEST(what_taylor_cannot_do_is_refused)
{
    assert_refused("lorenz", "--time 0:1 --method taylor --opaque", "leave out --opaque");
    assert_refused("lorenz", "--time 0:1 --method taylor --warp-agreement", "--warp-agreement");
    assert_refused("lorenz", "--time 0:1 --method taylor --order 33", "order");
    assert_refused("lorenz", "--time 0:1 --order 12", "--method taylor");
    assert_refused("gbm", "--time 0:1 --method taylor", "noise");
    assert_refused("pleiades", "--time 0:1 --method taylor --order 32", "a lower --order");
}
