/* A value may differ from the reference by a few tolerances, plus a multiple of the control runs' errors.
 * Control runs are added until every difference is explained, or there are no more. */
#include "compare/comparison.h"

#include "row.h"

static double free_error(const Comparison *comparison, int64_t i)
{
    return FREE_TOLERANCES * comparison->reference.tolerances[i];
}

double allowance_at(const Comparison *comparison, int64_t i)
{
    const double range = comparison->reference.scales[i];
    if (comparison->verdict[i] != SHOAL_PASS)
        return free_error(comparison, i) + fmax(0, comparison->spread[i]);
    return fmin(free_error(comparison, i) + comparison->allowed[i], range > 0 ? WIDE * range : INFINITY);
}

static shoal_verdict assess(const Comparison *comparison, int64_t i)
{
    if (!has_value(&comparison->reference, i))
        return SHOAL_INCONCLUSIVE;
    const double error = error_at(comparison, i), excess = error - free_error(comparison, i);
    const double range = comparison->reference.scales[i], spread = comparison->spread[i];
    if (error == 0 || excess <= comparison->allowed[i])
        return range > 0 && error > WIDE * range ? SHOAL_INCONCLUSIVE : SHOAL_PASS;
    /* Errors that grow this large have no steady ratio to those of the control runs. */
    const bool diverged = range > 0 && spread > fmax(WIDE * range, free_error(comparison, i));
    const bool explained = excess <= spread || error <= comparison->coarse_spread[i];
    return isnan(spread) || diverged || explained ? SHOAL_INCONCLUSIVE : SHOAL_FAIL;
}

/* Returns whether some error is not explained yet. */
static bool assess_all(Comparison *comparison)
{
    bool open = false;
    for (int64_t i = 0; i < comparison->study->layout.size; i++) {
        if (!comparison->trajectory->compared[i] || comparison->verdict[i] == SHOAL_PASS)
            continue;
        const shoal_verdict verdict = assess(comparison, i);
        comparison->verdict[i] = (uint8_t)verdict;
        open = open || verdict == SHOAL_FAIL ||
               (isnan(comparison->spread[i]) && has_value(&comparison->reference, i) &&
                error_at(comparison, i) > free_error(comparison, i));
    }
    return open;
}

/* An allowance that is too wide to show an error in this value covers only a slight one. */
static void allow(Comparison *comparison, int64_t i, double allowance)
{
    const double size = fmin(comparison->reference.sizes[i], comparison->reference.scales[i]);
    comparison->spread[i] = fmax(comparison->spread[i], allowance);
    comparison->allowed[i] =
        fmax(comparison->allowed[i], allowance <= WIDE * size ? allowance : SLIGHT * size);
}

/* Widens the allowances of the `width` values that belong to one time by the latest control run's errors. */
static void add_control_instant(Comparison *comparison, const Scheme *scheme, int64_t first, int64_t width)
{
    const Solution *reference = &comparison->reference, *control_run = &comparison->control_run;
    double largest = 0;
    for (int64_t i = first; i < first + width; i++) {
        const double ratio = fabs(control_run->values[i] - reference->values[i]) / reference->tolerances[i];
        largest = isfinite(ratio) ? fmax(largest, ratio) : largest;
    }
    for (int64_t i = first; i < first + width; i++) {
        if (!has_value(control_run, i) || !has_value(reference, i))
            continue;
        const double own = distance(control_run->values[i], reference->values[i]);
        const double shared =
            fmin(SHARED_ERROR * largest * reference->tolerances[i], SLIGHT * reference->scales[i]);
        if (!scheme->coarse) {
            allow(comparison, i, scheme->safety * own);
            allow(comparison, i, scheme->safety * shared);
        } else if (own > SLIGHT * reference->scales[i]) {
            comparison->coarse_spread[i] = fmax(comparison->coarse_spread[i], scheme->safety * own);
        }
    }
}

/* Widens the allowance of a mean or an integral by the errors of its parts. */
static void add_control_parts(Comparison *comparison, const Scheme *scheme, int64_t s)
{
    const Study *study = comparison->study;
    const shoal_statistic statistic = study->plan->summaries[s].statistic;
    const double length = comparison->reference.reached - study_elapsed(study, study->plan->from);
    double error = 0;
    for (int64_t k = s * INTEGRAL_PARTS; k < (s + 1) * INTEGRAL_PARTS; k++)
        error += fabs(comparison->control_run.parts[k] - comparison->reference.parts[k]);
    if (statistic & (SHOAL_MEAN | SHOAL_INTEGRAL) && error > 0)
        allow(comparison, study->layout.summaries + s,
              scheme->safety * error / (statistic == SHOAL_MEAN ? length : 1));
}

/* The run interpolates its algebraic states, which a control run solves for. Without a tolerance to cover
 * that, each value gets the control run's largest error, as a share of the range. */
static void share_largest_error(Comparison *comparison, const Scheme *scheme)
{
    const Solution *reference = &comparison->reference;
    double largest = 0;
    for (int64_t i = 0; i < comparison->study->layout.t_end; i++)
        if (reference->scales[i] > 0)
            largest = fmax(largest, fabs(comparison->control_run.values[i] - reference->values[i]) /
                                        reference->scales[i]);
    for (int64_t i = 0; i < comparison->study->layout.size; i++)
        allow(comparison, i, scheme->safety * largest * reference->scales[i]);
}

static bool add_control_run(Comparison *comparison, const Scheme *scheme)
{
    Study *study = comparison->study;
    if (!solve(study, comparison->trajectory, scheme, &comparison->control_run))
        return false;
    for (int64_t i = 0; i < study->layout.size;) {
        const int64_t width = row_value(study, i).width;
        add_control_instant(comparison, scheme, i, width);
        i += width;
    }
    if (study->algebraic && scheme->dt > 0 && !scheme->coarse)
        share_largest_error(comparison, scheme);
    const bool finished =
        comparison->control_run.ending == FINISHED && comparison->reference.ending == FINISHED;
    for (int64_t s = 0;
         s < study->plan->summary_count && finished && !scheme->coarse && study->plan->noises == 0; s++)
        add_control_parts(comparison, scheme, s);
    return true;
}

/* The largest distance of a row from the reference, in tolerances. */
static double largest_distance(const Comparison *comparison, const double *row)
{
    const Solution *reference = &comparison->reference;
    double largest = 0;
    for (int64_t i = 0; i < comparison->study->layout.size; i++)
        if (comparison->trajectory->compared[i] && has_value(reference, i))
            largest = fmax(largest, distance(row[i], reference->values[i]) / reference->tolerances[i]);
    return largest;
}

static bool measure_amplification(Comparison *comparison)
{
    if (!study_has_tolerance(comparison->study) ||
        largest_distance(comparison, comparison->trajectory->archived) <= MISSED_PULSE)
        return true;
    const Scheme scheme = scheme_amplification(comparison->study, comparison->trajectory);
    if (!solve(comparison->study, comparison->trajectory, &scheme, &comparison->control_run))
        return false;
    comparison->amplification = fmax(1, largest_distance(comparison, comparison->control_run.values));
    return true;
}

static bool add_control_runs(Comparison *comparison)
{
    Study *study = comparison->study;
    Scheme scheme;
    for (int n = 0; assess_all(comparison) && comparison->exhausted < 2 &&
                    scheme_control_run(study, comparison->trajectory, n, &scheme);
         n++) {
        if (!add_control_run(comparison, &scheme))
            return false;
        comparison->exhausted += comparison->control_run.ending == EXHAUSTED;
    }
    /* The control runs that could not be made might have explained an error. */
    for (int64_t i = 0; i < study->layout.size && study_out_of_work(study); i++)
        if (comparison->verdict[i] == SHOAL_FAIL)
            comparison->verdict[i] = SHOAL_INCONCLUSIVE;
    return true;
}

/* The penalty for the distance from an archived time of an extremum needs the component's range, so the
 * reference is integrated a second time. */
static bool weigh_peak_times(Comparison *comparison, SampledTrajectory *trajectory, const Scheme *scheme)
{
    Study *study = comparison->study;
    bool changed = false;
    for (int64_t s = 0; s < study->plan->summary_count; s++) {
        const int64_t i = study->layout.summaries + s;
        if (!is_peak_time(&study->plan->summaries[s]) || !trajectory->compared[i] ||
            trajectory->peak_penalties[s] > 0)
            continue;
        trajectory->peak_penalties[s] =
            comparison->reference.scales[i] / fmax(trajectory->peak_times[s], DBL_EPSILON * trajectory->span);
        changed = true;
    }
    return !changed || solve(study, trajectory, scheme, &comparison->reference);
}

bool compare_trajectory(Study *study, SampledTrajectory *trajectory, bool piecewise, Comparison *comparison)
{
    const int64_t size = study->layout.size, parts = study->plan->summary_count * INTEGRAL_PARTS;
    Arena *arena = &trajectory->arena;
    *comparison = (Comparison){.study = study,
                               .trajectory = trajectory,
                               .reference = {.piecewise = piecewise,
                                             .values = arena_doubles(arena, size),
                                             .parts = arena_doubles(arena, parts),
                                             .tolerances = arena_doubles(arena, size),
                                             .sizes = arena_doubles(arena, size),
                                             .scales = arena_doubles(arena, size)},
                               .control_run = {.piecewise = piecewise,
                                               .values = arena_doubles(arena, size),
                                               .parts = arena_doubles(arena, parts)},
                               .amplification = INFINITY,
                               .allowed = arena_doubles(arena, size),
                               .spread = arena_doubles(arena, size),
                               .coarse_spread = arena_doubles(arena, size),
                               .verdict = arena_take(arena, size, sizeof(uint8_t))};
    if (!study_check_arena(study, arena))
        return false;
    comparison->control_run.reference = comparison->reference.values;
    fill(comparison->spread, NAN, size);
    memset(comparison->verdict, SHOAL_INCONCLUSIVE, (size_t)size);
    Scheme scheme;
    for (int attempt = 0; scheme_reference(study, trajectory, attempt, &scheme); attempt++) {
        if (!solve(study, trajectory, &scheme, &comparison->reference))
            return false;
        comparison->scheme = scheme;
        if (comparison->reference.ending == FINISHED || comparison->reference.ending == AT_HORIZON)
            break;
    }
    if (comparison->reference.ending == FINISHED && !weigh_peak_times(comparison, trajectory, &scheme))
        return false;
    return add_control_runs(comparison) && measure_amplification(comparison);
}
