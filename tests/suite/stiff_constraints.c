/* Algebraic states against closed forms. */
#include "support.h"

#include <string.h>

enum { SINE, STEEP, NO_ROOT, SAWTOOTH, SWITCHED };
static const char *const methods[] = {"rodas4", "rodas5p"};

static Run run_kind(const char *method, int kind, const char *options)
{
    return run_model("constraints.c",
                     "--method %s --rtol 1e-8 --atol 1e-8 --save 101 --sweep kind=%d --sweep a=0 --sweep x=0 "
                     "--sweep z=0 %s",
                     method, kind, options);
}

TEST(saves_of_an_algebraic_state_are_as_good_as_steps)
{
    for (int m = 0; m < COUNT(methods); m++) {
        Run run = run_kind(methods[m], SINE, "--time 0:10 --sweep x=1:3:1001 --sweep z=2");
        assert_near(run.results->state[1], -1, 1e-12);
        assert_near(run.results->state_end[0], 2.839071529, 1e-7);
        assert_near(run.results->state_end[1], -3.383092640, 1e-7);
        for (int64_t i = 0; i < 1001 * 101; i++) {
            const int64_t member = i / 101;
            const double t = 0.1 * (double)(i % 101), x = 2 + 0.002 * (double)member - cos(t);
            assert_near(run.results->state[2 * i + 1], sin(t) - x, 3e-7);
        }
        run_close(&run);
    }
}

/* Undamped, Newton's method diverges on an arctangent. */
TEST(a_poor_guess_is_corrected)
{
    Run run = run_kind("rodas5p", STEEP, "--time 0:1 --sweep a=-30:30:2001");
    for (int64_t i = 0; i <= 2000; i++)
        assert_near(run.results->state[202 * i + 1], 0.03 * (double)(i - 1000), 1e-10);
    run_close(&run);
}

TEST(a_start_without_a_solution_fails_and_says_so)
{
    Run run = run_kind("rodas5p", NO_ROOT, "--time 0:1 --sweep a=-4,1 --sweep z=1");
    assert_near(run.results->state_end[1], 2, 1e-9);
    assert_int_equal(run.results->status[1], SHOAL_NON_FINITE);
    assert_true(run.results->t_end[1] == 0 && isnan(run.results->state[203]));
    assert_non_null(strstr(shoal_solver_report(run.solver)->advice, "algebraic"));
    run_close(&run);
}

TEST(constraints_hold_after_each_jump)
{
    for (int m = 0; m < COUNT(methods); m++) {
        Run run = run_kind(methods[m], SAWTOOTH, "--time 0:3 --sweep a=0.1:1.3:1000");
        for (int64_t i = 0; i < 1000; i++)
            assert_near(run.results->state_end[2 * i + 1],
                        log1p(fmod(3, expm1(run.results->inputs[4 * i + 1]))), 1e-5);
        run_again(&run, "--sweep kind=%d %s", SWITCHED, test_opaque ? "--sweep a=1 --stops 1" : "");
        for (int64_t i = 0; i < run.results->count; i++)
            assert_near(run.results->state_end[2 * i], 6 - run.results->inputs[4 * i + 1], 1e-9);
        run_close(&run);
    }
}

/* At x = 1, the first of the joint equations does not depend on its own state. */
TEST(equations_need_not_match_their_states)
{
    static const char *const forms[] = {"CROSSED", "JOINT"};
    for (int i = 0; i < COUNT(forms); i++) {
        Run run = run_model("constraints.c", "-D %s --time 0:2 --set x=1 --rtol 1e-9", forms[i]);
        assert_near(run.results->state_end[1], exp(-2), 1e-8);
        assert_near(run.results->state_end[2], 2 * exp(-2), 1e-8);
        run_close(&run);
    }
}

TEST(what_cannot_be_solved_is_refused)
{
    assert_refused("constraints.c", "--time 0:1 --method tsit5", "algebraic");
    assert_refused("constraints.c", "--time 0:1 --method ros23", "rodas5p");
    if (!test_opaque) {
        assert_refused("constraints.c", "-D HIGH_INDEX --time 0:1", "index is above 1");
        return;
    }
    Run run = run_model("constraints.c", "-D HIGH_INDEX --time 0:1");
    assert_int_equal(run.results->status[0], SHOAL_NON_FINITE);
    assert_non_null(strstr(shoal_solver_report(run.solver)->advice, "index"));
    run_close(&run);
}
