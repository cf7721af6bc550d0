/* Integrals and times of extrema, --nonnegative, and the advice on timetables, against closed forms. */
#include "support.h"

#include <string.h>

static const char *const methods[] = {"rkf45", "ck45",   "dopri5",  "tsit5", "dop853",
                                      "ros23", "rodas4", "rodas5p", "taylor"};

static double figure(const Run *run, const char *path, int64_t i)
{
    return ((const double *)run_array(run, path))[i];
}

/* x = sin(w t), with w from 1 to 1.5: one peak and one trough before t = 5. */
static const char spring[] = "#include <shoal/model.h>\nSHOAL_STATES(x, v);\nSHOAL_PARAMS(w);\n"
                             "void initial(const Params *p, State *s) { s->v = 1; }\n"
                             "void rhs(real t, const State *s, const Params *p, State *d)\n"
                             "{ d->x = p->w * s->v; d->v = -p->w * s->x; }\n";

static void check_spring(const Run *run, double from, double to, double within)
{
    for (int64_t i = 0; i < run->results->count; i++) {
        const double w = run->results->inputs[i], integral = (cos(w * from) - cos(w * to)) / w;
        assert_near(figure(run, "/summary/x_integral", i), integral, within);
        assert_near(figure(run, "/summary/x_mean", i), integral / (to - from), within);
        assert_near(figure(run, "/summary/x_max", i), 1, within);
        assert_near(figure(run, "/summary/x_min", i), -1, within);
        assert_near(figure(run, "/summary/x_argmax", i), (to > 0 ? 0.5 : -1.5) * M_PI / w, 10 * within);
        assert_near(figure(run, "/summary/x_argmin", i), (to > 0 ? 1.5 : -0.5) * M_PI / w, 10 * within);
    }
}

TEST(integrals_and_extrema_of_a_sine)
{
    const char *model = scratch_file("spring.c", spring);
    for (int m = 0; m < COUNT(methods); m++) {
        const double within = m == 5 ? 1e-5 : 1e-7;
        Run run = run_model(model,
                            "--method %s --rtol 1e-9 --sweep w=1:1.5:1000 --time 0:5 --summary "
                            "x:min,max,mean,integral,argmin,argmax",
                            methods[m]);
        check_spring(&run, 0, 5, within);
        run_again(&run, "--time 0:-5");
        check_spring(&run, 0, -5, within);
        run_again(&run, "--time 0:5 --from 0.7");
        check_spring(&run, 0.7, 5, within);
        run_close(&run);
    }
}

TEST(a_summary_does_not_depend_on_saves_or_on_other_summaries)
{
    const char *options = "--method tsit5 --sweep rho=20:30:500 --time 0:5 --from 1";
    Run run = run_model("lorenz", "%s --summary z:max,mean,argmax", options);
    Run other = run_model(
        "lorenz", "%s --summary z:max,mean,std,argmax --summary x:min --save 301 --backend cpu --batch 7",
        options);
    const char *const paths[] = {"/summary/z_max", "/summary/z_mean", "/summary/z_argmax"};
    for (int i = 0; i < COUNT(paths); i++)
        assert_memory_equal(run_array(&run, paths[i]), run_array(&other, paths[i]), 500 * sizeof(double));
    run_close(&run);
    run_close(&other);
}

TEST(a_nonnegative_state_comes_to_rest_at_zero)
{
    const char *model =
        scratch_file("uptake.c", "#include <shoal/model.h>\nSHOAL_STATES(x);\nSHOAL_PARAMS(drain);\n"
                                 "void rhs(real t, const State *s, const Params *p, State *d)\n"
                                 "{ d->x = -s->x / (1e-7 + s->x) - p->drain; }\n");
    for (int m = 0; m < COUNT(methods); m++) {
        Run run = run_model(model, "--method %s --sweep x=%s --time 0:2 --nonnegative x", methods[m],
                            m < 5 ? "1,1.9" : "0.1:1.9:500");
        for (int64_t i = 0; i < run.results->count; i++) {
            assert_int_equal(run.results->status[i], SHOAL_SUCCESS);
            assert_near(run.results->state_end[i], 0, 2e-9);
        }
        run_again(&run, "--set drain=1");
        assert_int_equal(run.results->status[0], SHOAL_STEP_TOO_SMALL);
        assert_non_null(strstr(shoal_solver_report(run.solver)->advice, "--nonnegative"));
        run_close(&run);
    }
}

TEST(a_list_of_times_in_an_event_gets_a_notice)
{
    const char *model = scratch_file(
        "doses.c",
        "#include <shoal/model.h>\nSHOAL_STATES(a, k);\nSHOAL_PARAMS(when[3]);\nSHOAL_EVENTS(dose);\n"
        "void rhs(real t, const State *s, const Params *p, State *d) { d->a = -s->a; }\n"
        "void events(real t, const State *s, const Params *p, Events *g) { g->dose = s->k < 3 ? t - "
        "p->when[(int)s->k] : -1; }\n"
        "int on_event(real t, State *s, const Params *p, const Events *c) { s->a += 1; s->k += 1; return "
        "SHOAL_CONTINUE; }\n");
    Run run = run_model(model, "--time 0:1");
    assert_non_null(strstr(shoal_solver_take_notices(run.solver), "--schedule"));
    run_close(&run);
    run = run_model("shaken_floor.c", "--time 0:0.1");
    assert_null(strstr(shoal_solver_take_notices(run.solver), "--schedule"));
    run_close(&run);
}
