/* No event is lost: at impacts, counters, spikes and brief dips, under every adaptive method. */
#include "archives.h"

#include <string.h>

static const char *const methods[] = {"rkf45", "ck45",   "dopri5",  "tsit5", "dop853",
                                      "ros23", "rodas4", "rodas5p", "taylor"};
enum { RODAS5P = 7 };
#define METHODS (COUNT(methods) - test_opaque) /* taylor needs the graph */

/* As in jumps.c. */
enum { COUNTER, SPIKES, DIP };

static const int64_t *counts_of(const Run *run, const char *path) { return run_array(run, path); }

/* The bounces of a ball dropped from `drop` end at sqrt(2 drop / g) (1 + e) / (1 - e). */
static void check_fixed_floor(Run *run)
{
    run_again(run, "--sweep e=0.3,0.5,0.8,0.9 --sweep drop=1:2:250 --time 0:30");
    for (int64_t i = 0; i < run->results->count; i++) {
        const double e = run->results->inputs[2 * i], drop = run->results->inputs[2 * i + 1];
        assert_int_equal(run->results->status[i], SHOAL_EVENTS_ACCUMULATE);
        assert_near(run->results->t_end[i], sqrt(2 * drop / 9.81) * (1 + e) / (1 - e), 1e-4);
    }
}

/* A quarter of the floors are fixed, and half lie at 0. Returns how many balls are still bouncing at the end.
 */
static int64_t check_random_floors(Run *run, int64_t members, double rounding)
{
    run_again(run,
              "--sweep level=0,1 --sweep amplitude=0,1e-3,0.03,0.2 --sample e=uniform:0.1:0.99 "
              "--sample frequency=loguniform:1:30 --sample drop=uniform:0.3:1 --time 0:2 -n %d --seed 14",
              (int)(members / 8));
    const shoal_results *results = run->results;
    int64_t bouncing = 0;
    for (int64_t i = 0; i < results->count; i++) {
        double params[5];
        assert_ok(shoal_solver_get_start(run->solver, i, 0, params, NULL, NULL));
        const double height =
            results->state_end[2 * i] - params[1] - params[2] * sin(params[3] * results->t_end[i]);
        if (results->status[i] != SHOAL_SUCCESS) {
            assert_int_equal(results->status[i], SHOAL_EVENTS_ACCUMULATE);
            assert_near(height, 0, rounding);
        }
        assert_true(height > -rounding);
        bouncing += results->status[i] == SHOAL_SUCCESS;
    }
    return bouncing;
}

TEST(no_ball_falls_through_its_floor)
{
    const bool gpu = !strcmp(test_backend, "gpu");
    for (int m = 0; m < METHODS; m++) {
        Run run = run_open("shaken_floor.c", "--method %s", methods[m]);
        check_fixed_floor(&run);
        const int64_t members = gpu || m == 0 ? 100000 : 4000;
        assert_in_range(check_random_floors(&run, members, 1e-9), members / 3, members);
        run_close(&run);
    }
}

TEST(nor_in_single_precision)
{
    for (int m = 0; m < METHODS; m += m == 0 ? RODAS5P : 1) {
        Run run = run_open("shaken_floor.c", "--method %s --precision f32 --rtol 1e-4", methods[m]);
        assert_in_range(check_random_floors(&run, 100000, 2e-5), 30000, 100000);
        run_close(&run);
    }
}

TEST(a_run_that_stopped_at_a_bounce_can_be_continued)
{
    for (int m = 0; m < METHODS; m++) {
        const char *path = scratch_path(methods[m]);
        Run run = run_open("shaken_floor.c",
                           "--method %s --sweep e=0.3,0.8 --sweep level=0,1 --sweep drop=1:2:250 "
                           "--time 0:9 --stop-after bounce:1",
                           methods[m]);
        assert_ok(shoal_solver_write(run.solver, path, 0));
        run_close(&run);
        run = run_model("shaken_floor.c", "--method %s --continue %s --time 0:9 --stop-after bounce:1",
                        methods[m], path);
        for (int64_t i = 0; i < run.results->count; i++) {
            const double *inputs = run.results->inputs + 3 * i;
            assert_near(run.results->t_end[i], 2 * inputs[0] * sqrt(2 * inputs[2] / 9.81), 1e-9);
        }
        run_close(&run);
    }
}

static void check_counter(Run *run)
{
    run_again(run, "--set kind=%d --sweep a=0.7:12:1000 --set b=0 --time 0:125.0001", COUNTER);
    for (int64_t i = 0; i < run->results->count; i++)
        assert_near(run->results->state_end[2 * i + 1], floor(125.0001 / run->results->inputs[i]), 0);
}

/* The two roots lie 2 b apart, in steps of up to 1000. */
static void check_dips(Run *run)
{
    run_again(run, "--set kind=%d --sweep a=1:999:1000 --set b=0.01 --time 0:1000", DIP);
    for (int64_t i = 0; i < run->results->count; i++)
        assert_int_equal(counts_of(run, "/events/jump/count")[i], 2);
}

/* The counts follow from the integral of dv / v'. */
static void check_spikes(Run *run)
{
    for (int peak = 0; peak <= 20; peak += 20) {
        run_again(run, "--set kind=%d --sweep a=2,1 --set b=%d --time 0:1000", SPIKES, peak);
        for (int i = 0; i < 2; i++) {
            assert_int_equal(run->results->status[i], SHOAL_SUCCESS);
            assert_int_equal(counts_of(run, "/events/jump/count")[i], i ? 93 : 85);
        }
    }
}

TEST(counters_dips_and_spikes_are_all_found)
{
    for (int m = 0; m < METHODS; m++) {
        Run run = run_open("jumps.c", "--method %s", methods[m]);
        check_counter(&run);
        check_dips(&run);
        check_spikes(&run);
        /* The 85th spike comes 0.05% before the end, and ros23 errs by 10 tolerances. */
        run_again(&run, "--precision f32 --rtol %s", strcmp(methods[m], "ros23") ? "1e-4" : "1e-5");
        check_spikes(&run);
        run_close(&run);
    }
}
