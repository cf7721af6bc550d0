/* The summaries of population figures need no integration: they must follow from the archived figures, by the
 * trapezoidal rule over the saves. The figures themselves are compared with the reference. */
#include "row.h"

#include <stdio.h>

enum { LOWEST, HIGHEST, MEAN, STD, INTEGRAL, FIRST_LOWEST, FIRST_HIGHEST, STATISTICS };
static const char *const NAMES[STATISTICS] = {"min", "max", "mean", "std", "integral", "argmin", "argmax"};

/* Of (value - origin) to the given power. */
static double trapezoid(const double *times, const double *values, int64_t count, double origin, int power)
{
    long double sum = 0;
    for (int64_t k = 1; k < count; k++)
        sum += (times[k] - times[k - 1]) *
               (powl(values[k] - origin, power) + powl(values[k - 1] - origin, power)) / 2;
    return (double)sum;
}

/* Also gives the rounding error of each. */
static void summarise(const double *times, const double *values, int64_t count, double *expected,
                      double *allowed)
{
    int64_t lowest = 0, highest = 0;
    for (int64_t k = 0; k < count; k++) {
        lowest = values[k] < values[lowest] ? k : lowest;
        highest = values[k] > values[highest] ? k : highest;
    }
    const double span = times[count - 1] - times[0];
    expected[LOWEST] = values[lowest];
    expected[HIGHEST] = values[highest];
    expected[FIRST_LOWEST] = times[lowest];
    expected[FIRST_HIGHEST] = times[highest];
    expected[INTEGRAL] = trapezoid(times, values, count, 0, 1);
    expected[MEAN] = expected[INTEGRAL] / span;
    expected[STD] = sqrt(trapezoid(times, values, count, expected[MEAN], 2) / span);
    fill(allowed, 0, STATISTICS);
    allowed[MEAN] = allowed[STD] = RESOLVED_RTOL * fmax(-values[lowest], values[highest]);
    allowed[INTEGRAL] = allowed[MEAN] * fabs(span);
}

static bool figure_agrees(Study *study, SampledTrajectory *trajectory, int64_t figure, int64_t first,
                          shoal_comparison *wrong)
{
    const shoal_plan *plan = study->plan;
    const double *values = trajectory->archived + study->layout.populations + figure * plan->time_count;
    double expected[STATISTICS], allowed[STATISTICS];
    summarise(plan->times + first, values + first, plan->time_count - first, expected, allowed);
    for (int s = 0; s < STATISTICS && isfinite(expected[STD]); s++) {
        char path[512];
        (void)snprintf(path, sizeof path, "/summary/%s_%s", strrchr(plan->populations[figure].path, '/') + 1,
                       NAMES[s]);
        const double *found =
            shoal_archive_find(study->archive, path) ? row_read_array(study, trajectory, path, 1) : NULL;
        if (!found || fabs(*found - expected[s]) <= allowed[s])
            continue;
        *wrong = (shoal_comparison){trajectory->index, -1,         "",    plan->t1,  *found,
                                    expected[s],       allowed[s], false, SHOAL_FAIL};
        (void)snprintf(wrong->what, sizeof wrong->what, "%.120s", strrchr(path, '/') + 1);
        return false;
    }
    return true;
}

bool figure_summaries_agree(Study *study, SampledTrajectory *trajectory, shoal_comparison *wrong)
{
    const shoal_plan *plan = study->plan;
    const double from = study_elapsed(study, plan->from);
    int64_t first = 0;
    while (first < plan->time_count &&
           study_elapsed(study, plan->times[first]) < from - study_roundoff(study, from))
        first++;
    for (int64_t f = 0; f < plan->population_count && plan->time_count - first > 1; f++)
        if (!figure_agrees(study, trajectory, f, first, wrong))
            return false;
    return true;
}
