/* --method auto. */
#include "support.h"

#include <string.h>

static int64_t attempts_of(const Run *run, int64_t i)
{
    return run->results->steps_accepted[i] + run->results->steps_rejected[i];
}

TEST(a_decayed_mode_costs_hundreds_of_steps)
{
    for (int digits = 3; digits <= 9; digits += 3) {
        Run run = run_model(
            "cases.c", "--method auto --rtol 1e-%d --time 0:24 --set y=3e4 --sweep p=-2e5:-2e3:1000", digits);
        for (int64_t i = 0; i < 1000; i++) {
            assert_near(run.results->state_end[2 * i], 0, 1e-9);
            assert_in_range(attempts_of(&run, i), 1, 999);
        }
        run_close(&run);
    }
}

TEST(a_trajectory_that_is_never_stiff_has_the_bits_of_tsit5)
{
    for (int digits = 3; digits <= 9; digits += 3) {
        const char *options = "--time 0:20 --sweep rho=25:60:1000 --save 5";
        Run run = run_model("lorenz", "--method auto --rtol 1e-%d %s", digits, options);
        Run plain = run_model("lorenz", "--method tsit5 --rtol 1e-%d %s", digits, options);
        assert_same_results(run.results, plain.results);
        run_close(&run);
        run_close(&plain);
    }
}

/* A stiff step costs about three explicit ones. */
TEST(no_member_of_a_sweep_is_left_with_the_wrong_method)
{
    for (int digits = 4; digits <= 10; digits += 3) {
        const char *options = "--time 0:20 --sweep mu=0.1:1e5:1000:log";
        Run run =
            run_model("vanderpol", "--method auto --rtol 1e-%d --atol 1e-%d %s", digits, digits, options);
        Run stiff =
            run_model("vanderpol", "--method rodas5p --rtol 1e-%d --atol 1e-%d %s", digits, digits, options);
        for (int64_t i = 0; i < 1000; i++) {
            assert_near(run.results->state_end[2 * i], stiff.results->state_end[2 * i],
                        1e3 * pow(10, -digits));
            assert_in_range(attempts_of(&run, i), 1, 3 * attempts_of(&stiff, i) + 150);
        }
        run_close(&run);
        run_close(&stiff);
    }
}

static const char *stiffening_model(void)
{
    return scratch_file(
        "stiffening.c",
        "#include <shoal/model.h>\nSHOAL_STATES(x, y);\nSHOAL_PARAMS(onset, drive, gain);\n"
        "SHOAL_OBSERVABLES(sum);\nSHOAL_EVENTS(up);\n"
        "void rhs(real t, const State *s, const Params *p, State *d) {\n"
        "  d->x = cos(3 * t) + p->drive + p->gain; d->y = (t > p->onset ? 1e6 : 1) * (s->x - s->y); }\n"
        "void observe(real t, const State *s, const Params *p, Observables *o) { o->sum = s->x + s->y; }\n"
        "void events(real t, const State *s, const Params *p, Events *g) { g->up = sin(5 * t + (real)0.1); "
        "}\n");
}

static void assert_close(const Run *a, const Run *b, const char *path)
{
    const shoal_array *array = shoal_results_find(a->results, path);
    const double *x = run_array(a, path), *y = run_array(b, path);
    int64_t count = 1;
    for (int axis = 0; axis < array->rank; axis++)
        count *= array->shape[axis];
    for (int64_t i = 0; i < count; i++)
        assert_near(x[i], y[i], 1e-5 * (1 + fabs(y[i])));
}

TEST(every_output_goes_on_across_the_change)
{
    static const char *const paths[] = {"/state",
                                        "/events/up/time",
                                        "/summary/y_max",
                                        "/summary/sum_mean",
                                        "/summary/x_std",
                                        "/observed/value",
                                        "/misfit",
                                        "/sensitivity/gain/state",
                                        "/sensitivity/gain/misfit"};
    Run runs[3];
    const char *model = stiffening_model();
    const char *schedule =
        scratch_file("schedule.csv", "time,target,add,duration,every\n0.3,x,gain,0.9,1.3\n1,gain,0.1,2,\n");
    const char *samples = scratch_file("samples.csv", "time,name,value\n0.9,x,1\n2.1,sum,2\n3.9,y,3\n");
    for (int i = 0; i < 3; i++)
        runs[i] = run_model(model,
                            "--method %s --time 0:4 --rtol 1e-9 --sweep onset=0.013:3.5:300 --set gain=0.2 "
                            "--save 11 --record up:6 "
                            "--summary y:max --summary sum:mean --summary x:std --force "
                            "drive=ou:sigma=1,tau=2,dt=0.5 --schedule %s --observe %s "
                            "--sensitivity gain",
                            i == 0   ? "auto"
                            : i == 1 ? "auto --backend cpu --batch 32"
                                     : "rodas5p --backend cpu",
                            schedule, samples);
    assert_same_results(runs[0].results, runs[1].results);
    for (int i = 0; i < COUNT(paths); i++)
        assert_close(&runs[0], &runs[2], paths[i]);
    for (int64_t i = 0; i < 300; i++)
        assert_in_range(attempts_of(&runs[0], i), 1, 2 * attempts_of(&runs[2], i));
    for (int i = 0; i < 3; i++)
        run_close(&runs[i]);
}

TEST(auto_needs_steps_of_its_own)
{
    assert_refused("lorenz", "--time 0:1 --method auto --dt 0.1", "--dt");
    assert_refused("lorenz", "--time 0:1 --method auto --warp-agreement", "--warp-agreement");
}
