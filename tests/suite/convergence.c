/* Every method for ODEs, and its interpolant, shows its order against a closed form. */
#include "support.h"

#include <stdio.h>
#include <string.h>

/* The error of spiral.c at time t. */
static double spiral_error(const double *state, double t, double drift)
{
    const double clock = t + drift * t * t / 2, radius = 1 / sqrt(1 + 3 * exp(-2 * clock));
    return hypot(state[0] - radius * cos(clock), state[1] - radius * sin(clock));
}

/* The largest error at the ends of `steps` equal steps. */
static double global_error(Run *run, double drift, int steps)
{
    run_again(run, "--set drift=%g --time 0:2 --dt %.17g --save %d", drift, 2.0 / steps, steps + 1);
    assert_int_equal(run->results->status[0], SHOAL_SUCCESS);
    assert_int_equal(run->results->steps_accepted[0], steps);
    double worst = 0;
    for (int64_t k = 0; k <= steps; k++)
        worst = fmax(worst, spiral_error(run->results->state + 2 * k, 2.0 * (double)k / steps, drift));
    return worst;
}

/* The largest error inside one step. */
static double interpolation_error(Run *run, double drift, int steps)
{
    const double h = 2.0 / steps;
    run_again(run, "--set drift=%g --time 0:%.17g --dt %.17g --save 8", drift, h, h);
    assert_int_equal(run->results->steps_accepted[0], 1);
    double worst = 0;
    for (int64_t k = 1; k < 7; k++)
        worst = fmax(worst, spiral_error(run->results->state + 2 * k, h * (double)k / 7, drift));
    return worst;
}

typedef double Measure(Run *run, double drift, int steps);

/* The slope over the shortest steps whose error is still above `noise`. */
static double measured_order(Run *run, Measure *measure, double drift, double noise)
{
    double error = measure(run, drift, 4), order = NAN;
    for (int steps = 8; steps <= 1024; steps *= 2) {
        const double finer = measure(run, drift, steps);
        if (!(finer > noise))
            break;
        order = log2(error / finer);
        error = finer;
    }
    return order;
}

static int interpolant_order(const shoal_method *method)
{
    const char *one_less[] = {"rkf45", "dopri5", "dop853", "rk4", "rodas4", "rodas5p"};
    for (int i = 0; i < COUNT(one_less); i++)
        if (!strcmp(method->name, one_less[i]))
            return (int)method->order - 1;
    return (int)method->order;
}

static void check_orders(shoal_family family, const char *defines, double noise)
{
    const shoal_method *method = NULL;
    for (int64_t i = 0; (method = shoal_method_get(i)); i++) {
        if (method->family != family || !strcmp(method->name, "auto"))
            continue;
        Run run = run_open("spiral.c", "%s --method %s %s", defines, method->name,
                           method->order ? "" : "--order 6");
        const shoal_plan *plan = NULL;
        run_apply(&run, "--time 0:2 --dt 1");
        assert_ok(shoal_solver_plan(run.solver, &plan));
        const shoal_method planned = *plan->method;
        method = &planned;
        for (int drift = 0; drift <= 1; drift++) {
            const double step = measured_order(&run, global_error, drift, noise);
            const double inside = measured_order(&run, interpolation_error, drift, noise) - 1;
            print_message("%-8s drift %d: order %.2f, interpolant %.2f\n", method->name, drift, step, inside);
            /* The leading error terms of dopri5 are so small that the next ones show down to rounding. */
            assert_near(step, method->order + (strcmp(method->name, "dopri5") ? 0 : 0.35), 0.35);
            assert_near(inside, interpolant_order(method), 0.35);
        }
        run_close(&run);
    }
}

TEST(explicit_methods_show_their_order) { check_orders(SHOAL_EXPLICIT, "", 1e-14); }
TEST(stiff_methods_show_their_order_when_traced) { check_orders(SHOAL_STIFF, "", 1e-13); }
TEST(stiff_methods_show_their_order_with_a_jacobian)
{
    check_orders(SHOAL_STIFF, "-D JACOBIAN --opaque", 1e-13);
}
TEST(stiff_methods_show_their_order_with_differences) { check_orders(SHOAL_STIFF, "--opaque", 5e-11); }
