/* Events, observables and summaries, against closed forms. */
#include "support.h"

static const char *const methods[] = {"rkf45", "dop853", "rodas4", "rk4 --dt 0.37", "taylor"};

static int64_t count_of(const Run *run, const char *path) { return *(const int64_t *)run_array(run, path); }

/* All inputs are columns, so that a GPU needs one kernel for each method. */
static Run open_roots(const char *method)
{
    return run_open(
        "roots.c",
        "--method %s --time -8:4 --save 2 --record zero:4 --record rising:2 --record first:1 --record "
        "second:1 "
        "--sweep early=100 --sweep late=100 --sweep counting=0 --sweep jump=0 --sweep quit=0 --sweep y=-120",
        method);
}

TEST(several_roots_in_one_step)
{
    for (int m = 0; m < COUNT(methods); m++) {
        Run run = open_roots(methods[m]);
        for (int counting = 0; counting < 2; counting++) {
            run_again(&run, "--sweep counting=%d", counting);
            const double *times = run_array(&run, "/events/zero/time"),
                         *rising = run_array(&run, "/events/rising/time");
            assert_int_equal(count_of(&run, "/events/zero/count"), 3);
            assert_int_equal(count_of(&run, "/events/rising/count"), 2);
            for (int i = 0; i < 3; i++)
                assert_near(times[i], -6 + 4 * i, 1e-5);
            assert_true(isnan(times[3]) && rising[0] == times[0] && rising[1] == times[2]);
            /* Events at one instant arrive in one call. */
            assert_true(run.results->state_end[1] == 3 * counting);
            assert_near(run.results->state[5], 240, 1e-3);
        }
        run_close(&run);
    }
}

TEST(a_root_at_the_start_does_not_fire)
{
    Run run = open_roots("rkf45");
    run_again(&run, "--time -6:0 --sweep y=0 --sweep early=-6");
    assert_int_equal(count_of(&run, "/events/zero/count"), 1);
    assert_int_equal(count_of(&run, "/events/first/count"), 0);
    run_again(&run, "--time -6.000001:0 --sweep y=-3.2e-5");
    assert_int_equal(count_of(&run, "/events/zero/count"), 2);
    assert_int_equal(count_of(&run, "/events/first/count"), 1);
    run_close(&run);
}

TEST(close_roots_arrive_once_each_and_in_order)
{
    Run run = open_roots("rkf45");
    uint64_t seed = 1;
    for (int i = 0; i < 60; i++) {
        const double early = 2.5 + test_uniform(&seed), late = early + ldexp(1, -i % 44 - 3);
        run_again(&run, "--sweep counting=1 --sweep early=%.17g --sweep late=%.17g", early, late);
        assert_true(count_of(&run, "/events/first/count") == 1 &&
                    count_of(&run, "/events/second/count") == 1);
        assert_near(*(const double *)run_array(&run, "/events/first/time"), early, 4e-15);
        assert_near(*(const double *)run_array(&run, "/events/second/time"), late, 4e-15);
        assert_true(((const double *)run_array(&run, "/events/second/state"))[1] == 4);
    }
    run_close(&run);
}

TEST(a_jump_is_no_crossing_and_saves_follow_it)
{
    Run run = open_roots("rkf45");
    run_again(&run, "--sweep early=0 --sweep jump=1000 --save-at -1,0,1 --time -8:1");
    assert_int_equal(count_of(&run, "/events/zero/count"), 2);
    assert_near(*(const double *)run_array(&run, "/events/first/state"), -24, 1e-9);
    assert_near(run.results->state[0], -15, 1e-9);
    assert_near(run.results->state[3], 976, 1e-9);
    assert_near(run.results->state[6], 979, 1e-9);
    run_close(&run);
}

TEST(stopping_skipping_and_the_transient)
{
    Run run = open_roots("rkf45");
    run_again(&run, "--sweep late=1 --sweep quit=1");
    assert_int_equal(run.results->status[0], SHOAL_STOPPED);
    assert_near(run.results->t_end[0], 1, 1e-14);
    assert_near(run.results->state_end[0], -21, 1e-9);
    assert_true(isnan(run.results->state[3]));

    run_again(&run, "--sweep quit=0 --sweep counting=1 --from -5 --stop-after zero:2 --record zero:1:skip=1");
    assert_int_equal(count_of(&run, "/events/zero/count"), 2);
    assert_near(*(const double *)run_array(&run, "/events/zero/time"), 2, 1e-9);
    assert_near(run.results->t_end[0], 2, 1e-9);
    assert_true(run.results->state_end[1] == 4);
    run_close(&run);
}

TEST(backward_in_time)
{
    Run run = open_roots("rkf45");
    run_again(&run, "--time 4:-8 --sweep y=120");
    assert_int_equal(count_of(&run, "/events/zero/count"), 3);
    assert_near(*(const double *)run_array(&run, "/events/rising/time"), -2, 1e-9);
    run_close(&run);
}

TEST(bounces_accumulate_and_never_fall_through)
{
    const char *const variants[] = {"", "--method dop853", "--method rk4 --dt 0.01", "--precision f32"};
    for (int i = 0; i < COUNT(variants); i++) {
        Run run = run_model(source_path("examples/models/ball.c"),
                            "--time 0:200 --record floor:1 --save 2001 --sweep restitution=0.5,0,0.1,0.95 "
                            "--sweep level=-1,-1e-3,-37 %s",
                            variants[i]);
        const double rounding = i == 3 ? 1e-6 : 1e-14;
        for (int64_t k = 0; k < run.results->count; k++) {
            const double e = run.results->inputs[2 * k], level = run.results->inputs[2 * k + 1],
                         speed = sqrt(1 - 19.6 * level);
            const double first = (1 + speed) / 9.8, rest = first + 2 * e * speed / (9.8 * (1 - e));
            assert_int_equal(run.results->status[k], SHOAL_EVENTS_ACCUMULATE);
            assert_near(((const double *)run_array(&run, "/events/floor/time"))[k], first,
                        100 * rounding * first);
            assert_near(run.results->t_end[k], rest, 20 * sqrt(rounding) * rest);
            assert_near(run.results->state_end[2 * k], level, 10 * rounding * (1 - level));
            for (int64_t save = 0; save < 2001; save++)
                assert_false(run.results->state[2 * (2001 * k + save)] < level - 10 * rounding * (1 - level));
        }
        assert_near(run.results->t_end[0], 1.491445598, sqrt(rounding) * 10);
        run_close(&run);
    }
}

TEST(a_valve_chatters_from_the_first_point)
{
    Run run = run_model(source_path("examples/models/relief_valve.c"), "--time 0:10");
    assert_int_equal(run.results->status[0], SHOAL_EVENTS_ACCUMULATE);
    assert_near(run.results->t_end[0], 1.60, 0.01);
    run_close(&run);
}

/* y = cos t, over a window that begins and ends inside steps. */
TEST(events_and_observables_that_swing_many_times_in_a_step)
{
    const char *const variants[] = {"--set kick=0", "--set kick=1", "--set kick=0 --precision f32"};
    for (int v = 0; v < COUNT(variants); v++) {
        Run run = run_model("phase.c",
                            "--time 0:1 --sweep rate=700.5:2000.5:14 --record fading:1 "
                            "--summary wave:max,mean --summary high:mean --summary rounding:max %s",
                            variants[v]);
        const double slack = v < 2 ? 1e-5 : 1e-3;
        for (int64_t i = 0; i < run.results->count; i++) {
            const double rate = run.results->inputs[i];
            assert_true(v == 1 || run.results->steps_accepted[i] < 50);
            assert_int_equal(((const int64_t *)run_array(&run, "/events/half_turn/count"))[i], (int64_t)rate);
            assert_near(((const double *)run_array(&run, "/events/fading/time"))[i], (700 - 1.0 / 64) / rate,
                        1e-6);
            assert_near(((const double *)run_array(&run, "/summary/wave_mean"))[i], 1.0 / 3, slack);
            assert_near(((const double *)run_array(&run, "/summary/wave_max"))[i], 1, 10 * slack);
            assert_near(((const double *)run_array(&run, "/summary/high_mean"))[i], 0.025,
                        slack + 0.02 / rate);
        }
        run_close(&run);
    }
}

TEST(summaries_are_integrals_over_time)
{
    const double a = 0.7, b = 8, mean = (sin(b) - sin(a)) / (b - a),
                 square = 0.5 + (sin(2 * b) - sin(2 * a)) / (4 * (b - a));
    for (int m = 0; m < 2; m++) {
        Run run = run_model("cases.c",
                            "--method %s --time 0:8 --from 0.7 --set kind=5 --rtol 1e-10 --atol 1e-12 "
                            "--summary y:min,max,mean,std",
                            methods[m]);
        assert_near(*(const double *)run_array(&run, "/summary/y_mean"), mean, 2e-9);
        assert_near(*(const double *)run_array(&run, "/summary/y_std"), sqrt(square - mean * mean), 2e-9);
        assert_near(*(const double *)run_array(&run, "/summary/y_min"), -1, 2e-9);
        assert_near(*(const double *)run_array(&run, "/summary/y_max"), 1, 2e-9);
        run_again(&run, "--set kind=4 --set p=1 --from 0");
        assert_true(isnan(*(const double *)run_array(&run, "/summary/y_mean")));
        run_close(&run);
    }
}

/* The cubic's steps are long, so its extrema lie far from their ends. */
TEST(summaries_of_observables_end_at_a_stop)
{
    Run run = run_model("roots.c",
                        "--time -8:4 --from -7 --stop-after rising:2 --summary twice:min,max,mean --keep y");
    const double peak = 256 / (3 * sqrt(3));
    assert_near(*(const double *)run_array(&run, "/summary/twice_max"), peak, 1e-7);
    assert_near(*(const double *)run_array(&run, "/summary/twice_min"), -90, 1e-9);
    assert_near(*(const double *)run_array(&run, "/summary/twice_mean"), -4.5, 1e-9);
    run_close(&run);
}

/* A cosine passes 0.3 twice in each period. A ball with restitution 1 lands at t = 1, 3, 5 and so on. */
TEST(an_event_function_may_jump_across_zero)
{
    const char *model = scratch_file(
        "stepped.c",
        "#include <shoal/model.h>\nSHOAL_STATES(x, v, y, w);\nSHOAL_PARAMS(k);\nSHOAL_EVENTS(above, floor);\n"
        "void initial(const Params *p, State *s) { *s = (State){1, 0, p->k / 2, 0}; }\n"
        "void rhs(real t, const State *s, const Params *p, State *d) { *d = (State){p->k * s->v, -p->k * "
        "s->x, s->w, -p->k}; }\n"
        "void events(real t, const State *s, const Params *p, Events *g) { *g = (Events){s->x > 0.3 ? 1 : "
        "-1, s->y > 0 ? 2 : -1}; }\n"
        "int on_event(real t, State *s, const Params *p, const Events *e) { s->w *= e->floor ? -1 : 1; "
        "return SHOAL_CONTINUE; }\n");
    Run run = run_model(model, "--time 0:20 --sweep k=1:3:1000 --rtol 1e-9 --atol 1e-9");
    const int64_t *above = run_array(&run, "/events/above/count"),
                  *landed = run_array(&run, "/events/floor/count");
    for (int64_t i = 0; i < 1000; i++) {
        const double phase = 20 * run.results->inputs[i];
        assert_int_equal(above[i], floor((phase + acos(0.3)) / (2 * M_PI)) +
                                       floor((phase - acos(0.3)) / (2 * M_PI)) + 1);
        assert_int_equal(landed[i], 10);
    }
    run_close(&run);
}

TEST(a_long_step_meets_small_bodies)
{
    enum { FLIGHTS = 4000 };
    static const char *const ways[] = {"tsit5", "dop853", "taylor", "dop853 --opaque", "rk4 --dt 1000"};
    for (int m = 0; m < COUNT(ways); m++) {
        Run run = run_model("flyby.c",
                            "--method %s --time 0:3000 -n %d --sample x=uniform:-2000:-2 --sample "
                            "y=uniform:-1.5:1.5 --record circle:1 --record square:1",
                            ways[m], FLIGHTS);
        const int64_t *circles = run_array(&run, "/events/circle/count"),
                      *squares = run_array(&run, "/events/square/count"),
                      *pairs = run_array(&run, "/events/pair/count");
        const double *times = run_array(&run, "/events/circle/time");
        for (int64_t i = 0; i < FLIGHTS; i++) {
            const double y = run.results->state_end[2 * i + 1], x0 = run.results->state_end[2 * i] - 3000;
            assert_int_equal(circles[i], fabs(y) < 1 ? 2 : 0);
            assert_int_equal(squares[i], circles[i]);
            assert_int_equal(pairs[i], 2 * circles[i]);
            if (circles[i])
                assert_near(times[i], -x0 - sqrt(1 - y * y), 1e-6);
        }
        run_close(&run);
    }
}
