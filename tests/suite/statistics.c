/* --stats and --histogram, against quad-precision arithmetic on the saved trajectories. */
#include "support.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if LDBL_MANT_DIG >= 113
typedef long double Quad;
#else
__extension__ typedef __float128 Quad;
#endif

/* A saved array, as trajectory x time x agent x component. */
typedef struct Saved {
    const shoal_array *array;
    const uint8_t *status; /* if failed trajectories do not count */
    int64_t repeats, times, agents, width;
} Saved;

static int64_t axis(const shoal_array *array, const char *name)
{
    for (int i = 0; i < array->rank; i++)
        if (!strcmp(array->axes[i], name))
            return array->shape[i];
    return 1;
}

static Saved saved_at(const Run *run, const char *path)
{
    const shoal_plan *plan = NULL;
    assert_ok(shoal_solver_plan(run->solver, &plan));
    run_array(run, path);
    const shoal_array *array = shoal_results_find(run->results, path);
    const bool timed = array->rank > 1 && !strcmp(array->axes[1], "time");
    return (Saved){array,
                   timed ? NULL : run->results->status,
                   plan->repeats,
                   axis(array, "time"),
                   axis(array, "agent"),
                   axis(array, "component")};
}

/* The samples that count in one cell. The caller frees them. */
static double *gather(const Saved *saved, int64_t point, int64_t time, int64_t column, int64_t *count)
{
    double *samples = malloc((size_t)(saved->repeats * saved->agents) * sizeof *samples);
    *count = 0;
    for (int64_t row = point * saved->repeats; row < (point + 1) * saved->repeats; row++) {
        for (int64_t agent = 0; agent < saved->agents; agent++) {
            const int64_t at = ((row * saved->times + time) * saved->agents + agent) * saved->width + column;
            const double value = saved->array->type == SHOAL_INT64
                                     ? (double)((const int64_t *)saved->array->data)[at]
                                     : ((const double *)saved->array->data)[at];
            if (!isnan(value) && (!saved->status || saved->status[row] <= SHOAL_STOPPED))
                samples[(*count)++] = value;
        }
    }
    return samples;
}

static const void *stats_array(const Run *run, const char *prefix, const char *suffix)
{
    char path[128];
    (void)snprintf(path, sizeof path, "/stats/%s%s", prefix, suffix);
    return run_array(run, path);
}

static void assert_within_an_ulp(const Run *run, const char *prefix, const char *suffix, int64_t cell,
                                 double expected)
{
    const double value = ((const double *)stats_array(run, prefix, suffix))[cell];
    if (value != expected && !(isnan(value) && isnan(expected)) &&
        !(isfinite(expected) && fabs(value - expected) <= fmax(DBL_EPSILON * fabs(expected), DBL_TRUE_MIN)))
        fail_msg("%s%s of cell %lld is %.17g, not %.17g", prefix, suffix, (long long)cell, value, expected);
}

static void check_cell(const Run *run, const char *prefix, int64_t cell, const double *samples, int64_t count)
{
    Quad sum = 0, squares = 0;
    double least = NAN, most = NAN;
    for (int64_t i = 0; i < count; i++) {
        sum += samples[i];
        least = fmin(least, samples[i]);
        most = fmax(most, samples[i]);
    }
    const Quad mean = sum / (Quad)count;
    for (int64_t i = 0; i < count; i++)
        squares += (samples[i] - mean) * (samples[i] - mean);
    assert_int_equal(((const int64_t *)stats_array(run, prefix, "count"))[cell], count);
    assert_within_an_ulp(run, prefix, "mean", cell, (double)mean);
    assert_within_an_ulp(run, prefix, "variance", cell,
                         count > 1 ? (double)(squares / (Quad)(count - 1)) : NAN);
    assert_within_an_ulp(run, prefix, "min", cell, least);
    assert_within_an_ulp(run, prefix, "max", cell, most);
}

static void check_moments(const Run *run, const char *path, const char *prefix)
{
    const Saved saved = saved_at(run, path);
    const int64_t cells = saved.array->shape[0] / saved.repeats * saved.times * saved.width;
    for (int64_t cell = 0; cell < cells; cell++) {
        int64_t count = 0;
        double *samples = gather(&saved, cell / saved.width / saved.times, cell / saved.width % saved.times,
                                 cell % saved.width, &count);
        check_cell(run, prefix, cell, samples, count);
        free(samples);
    }
}

/* By bisection of the published edges. */
static int64_t counter_of(const double *edges, int64_t bins, double value)
{
    int64_t low = 0, high = bins + 1;
    while (low < high) {
        const int64_t middle = (low + high) / 2;
        if (value >= edges[middle])
            low = middle + 1;
        else
            high = middle;
    }
    return value == edges[bins] ? bins : low;
}

static void check_histogram(const Run *run, const char *path, int64_t column, const char *prefix,
                            int64_t bins)
{
    const Saved saved = saved_at(run, path);
    for (int64_t cell = 0; cell < saved.array->shape[0] / saved.repeats * saved.times; cell++) {
        int64_t count = 0, *counters = calloc((size_t)bins + 2, sizeof *counters);
        double *samples = gather(&saved, cell / saved.times, cell % saved.times, column, &count);
        const double *edges = stats_array(run, prefix, "edges");
        for (int64_t i = 0; i < count; i++)
            counters[counter_of(edges, bins, samples[i])]++;
        assert_memory_equal((const int64_t *)stats_array(run, prefix, "histogram") + cell * bins,
                            counters + 1, (size_t)bins * sizeof *counters);
        assert_int_equal(((const int64_t *)stats_array(run, prefix, "below"))[cell], counters[0]);
        assert_int_equal(((const int64_t *)stats_array(run, prefix, "above"))[cell], counters[bins + 1]);
        free(samples);
        free(counters);
    }
}

#define SCATTERED "--time 0:1 --save 5 --stats --summary y:max --sample u=normal:0:1 --rtol 1e-3 "
#define ENDING "--sample growth=uniform:-1:1.3 --sample rate=uniform:0:6 --stop-after tick:4 "
#define BINNED                                                                                               \
    "--histogram x=-1:2:30 --histogram y=0:3:20000 --histogram t_end=0.5:1:5 --histogram tick_count=0:4:4 "

static void check_scattered(const Run *run)
{
    check_moments(run, "/state", "");
    check_moments(run, "/t_end", "t_end_");
    check_moments(run, "/events/tick/count", "tick_count_");
    check_moments(run, "/summary/y_max", "y_max_");
}

/* The device holds the saves of an f32 run as floats. */
TEST(statistics_match_the_saves_of_an_f32_run)
{
    Run run =
        run_model("scattered.c", SCATTERED ENDING BINNED "--sweep offset=0:1:3 -n 1100 --precision f32");
    check_scattered(&run);
    check_histogram(&run, "/state", 1, "y_", 20000);
    Run watched = run_model("scattered.c",
                            SCATTERED ENDING BINNED "--sweep offset=0:1:3 -n 1100 --precision f32 --keep x");
    assert_memory_equal(stats_array(&watched, "y_", "histogram"), stats_array(&run, "y_", "histogram"),
                        sizeof(int64_t) * 3 * 5 * 20000);
    run_close(&watched);
    run_close(&run);
}

/* The sizes reach every kernel, with teams of 1 to 32 threads and with one slice or many. */
TEST(statistics_match_the_saved_trajectories)
{
    Run run = run_open("scattered.c", SCATTERED ENDING BINNED "--sweep offset=0:1:3");
    const int repeats[] = {1, 2, 37, 150, 1100, 9000};
    for (int64_t i = 0; i < COUNT(repeats); i++) {
        run_again(&run, "-n %d", repeats[i]);
        check_scattered(&run);
        check_histogram(&run, "/state", 0, "x_", 30);
        check_histogram(&run, "/state", 1, "y_", 20000);
        check_histogram(&run, "/t_end", 0, "t_end_", 5);
        check_histogram(&run, "/events/tick/count", 0, "tick_count_", 4);
    }
    int64_t statuses[3][SHOAL_STATUSES] = {{0}};
    for (int64_t row = 0; row < run.results->count; row++)
        statuses[row / 9000][run.results->status[row]]++;
    assert_memory_equal(run_array(&run, "/stats/status_count"), statuses, sizeof statuses);
    assert_true(statuses[0][SHOAL_STOPPED] > 0 &&
                statuses[0][SHOAL_SUCCESS] + statuses[0][SHOAL_STOPPED] < 9000);
    assert_memory_equal(run_array(&run, "/stats/inputs"), ((const double[]){0, 0.5, 1}), 3 * sizeof(double));
    run_close(&run);
}

TEST(sums_stay_exact_at_any_scale)
{
    Run run = run_model("scattered.c", SCATTERED "-n 700 --sweep offset=0,1e9,-3e15,1e-310,1e300,-1.7e308 "
                                                 "--sweep spread=0,1,1e-320,1e-160,1e150,1e290");
    check_scattered(&run);
    run_again(&run, "--sample size=loguniform:1e-200:1 --batch 333");
    check_scattered(&run);
    run_close(&run);
}

TEST(batches_threads_and_back_ends_change_no_bit)
{
    const char *options =
        SCATTERED ENDING BINNED "--sample size=loguniform:1e-60:1e60 --sweep offset=0:1:2 -n 9001";
    Run reference = run_model("scattered.c", "%s --backend cpu --threads 1", options);
    Run run = run_open("scattered.c", "%s", options);
    const int batches[] = {97, 4096, 9001, 20000};
    for (int i = 0; i < COUNT(batches); i++) {
        run_again(&run, "--batch %d", batches[i]);
        assert_same_results(reference.results, run.results);
        if (!strcmp(test_backend, "cpu"))
            assert_ok(shoal_solver_set_threads(run.solver, 2 + i));
    }
    run_close(&run);
    run_close(&reference);
}

TEST(many_points_with_few_repeats)
{
    Run run = run_model("scattered.c", SCATTERED "--save 2 --sweep offset=0:1:5000 -n 3");
    check_scattered(&run);
    run_close(&run);
}

TEST(a_histogram_needs_neither_stats_nor_kept_values)
{
    const char *options = "--time 0:1 --save 3 --sample u=normal:0:1 -n 2000 --histogram inverse=-3:3:7";
    Run kept = run_model("scattered.c", "%s", options),
        run = run_model("scattered.c", "%s --keep none", options);
    check_histogram(&kept, "/state", 3, "inverse_", 7);
    assert_null(shoal_results_find(run.results, "/stats/mean"));
    for (int i = 0; i < 2; i++) {
        assert_memory_equal(run_array(&run, "/stats/inverse_histogram"),
                            run_array(&kept, "/stats/inverse_histogram"), 3 * 7 * sizeof(int64_t));
        run_again(&run, "--keep y --stats");
    }
    check_moments(&run, "/state", "");
    run_close(&run);
    run_close(&kept);
}

TEST(agents_are_pooled)
{
    Run run =
        run_open("random_split", "--time 0:4 --exchange-every 1 --save 3 --stats --population w:gini,max "
                                 "--histogram w=0:3:12 --histogram w_gini=0:1:10");
    const char *const sizes[] = {"complete:3 -n 700", "ring:45:2 -n 5", "complete:3001 -n 7 --batch 3"};
    for (int i = 0; i < COUNT(sizes); i++) {
        run_again(&run, "--network %s", sizes[i]);
        check_moments(&run, "/state", "");
        check_moments(&run, "/population/w_gini", "w_gini_");
        check_moments(&run, "/t_end", "t_end_");
        check_histogram(&run, "/state", 0, "w_", 12);
        check_histogram(&run, "/population/w_gini", 0, "w_gini_", 10);
    }
    run_close(&run);
}

TEST(wrong_requests_are_refused)
{
    assert_refused("scattered.c", "--time 0:1 --histogram tick_cuont=0:1:4", "did you mean 'tick_count'");
    assert_refused("scattered.c", "--time 0:1 --histogram y_max=0:1:4", "'y_max' is no state");
    assert_refused("scattered.c", "--time 0:1 --histogram x=1:1.0000000000001:1000", "too narrow");
    assert_refused("scattered.c", "--time 0:1 --save 1000 --histogram x=0:1:1000000", "limit of 2 GiB");
    assert_refused("lorenz96", "--time 0:1 --histogram x=0:1:4", "name one element");
    assert_refused("random_split",
                   "--time 0:1 --exchange-every 1 --network complete:1000 -n 40000000 --stats --keep none",
                   "the limit is 34359738367");
}
