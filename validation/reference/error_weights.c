/* Computes the run's tolerance, atol + rtol |y|, at each value of a solution, and each component's range. */
#include "reference/constraints.h"
#include "reference/driver.h"

static void widen_ranges(Driver *driver, const double *values, int64_t count)
{
    for (int64_t c = 0; c < count; c++) {
        if (!isfinite(values[c]))
            continue;
        driver->low[c] = values[c] < driver->low[c] ? values[c] : driver->low[c];
        driver->high[c] = values[c] > driver->high[c] ? values[c] : driver->high[c];
    }
}

/* A component's range. For one that is nearly constant, a share of its magnitude stands in. For a conserved
 * observable, what the ranges of the states would do to it does. */
static double scale_of(const Driver *driver, int64_t c)
{
    const double peak = fmax(fabs(driver->low[c]), fabs(driver->high[c])),
                 range = driver->high[c] - driver->low[c];
    if (range < 0)
        return 0;
    return fmax(range < SLIGHT * driver->sensitivity[c] ? driver->sensitivity[c] : range, LEAST_RANGE * peak);
}

/* The run's error test takes |y| at both ends of a step, so it is not small where y crosses zero. This
 * imitates that, with the run's mean step. */
void error_weights_update(Driver *driver, const double *before, double interval)
{
    const int64_t n = driver->study->states, first = driver->system.agent * n;
    const double reach = fmin(driver->trajectory->span / driver->trajectory->steps, driver->t);
    const double fading = interval > 0 ? fmax(0, 1 - interval / reach) : 1;
    const double ahead = interval > 0 ? reach / interval : 0;
    for (int64_t i = 0; i < n; i++) {
        const double recent = fmax(fabs(driver->y[i]), fading * driver->recent[first + i]);
        driver->recent[first + i] = recent;
        driver->magnitudes[first + i] = fmax(recent, ahead * fabs(driver->y[i] - before[i]));
    }
    double components[MAX_COMPONENTS];
    copy(components, driver->y, n);
    const bool observed = driver->solution->tolerances && interval > 0;
    if (observed)
        system_observe(&driver->system, driver->t, components);
    widen_ranges(driver, components, observed ? driver->study->components : n);
}

static double state_tolerance(const Driver *driver, int64_t state)
{
    const double magnitude = driver->magnitudes[driver->system.agent * driver->study->states + state];
    return driver->trajectory->atol[state] +
           driver->trajectory->rtol * fmax(magnitude, fabs(driver->y[state]));
}

/* An observable's tolerance is the sum of its changes when each state moves by its own tolerance. A conserved
 * observable has no range of its own, so the states' ranges are propagated likewise. */
static void measure_observables(Driver *driver, double t, const double *components, double *tolerances)
{
    const int64_t n = driver->study->states, count = driver->study->components;
    double moved[MAX_COMPONENTS], sensitivity[MAX_COMPONENTS];
    for (int64_t c = n; c < count; c++) {
        tolerances[c] = driver->trajectory->rtol * fabs(components[c]);
        sensitivity[c] = 0;
    }
    for (int64_t i = 0; i < n; i++) {
        copy(moved, components, n);
        moved[i] += tolerances[i];
        system_observe(&driver->system, t, moved);
        for (int64_t c = n; c < count; c++) {
            const double change = isfinite(moved[c]) ? fabs(moved[c] - components[c]) : 0;
            tolerances[c] += change;
            sensitivity[c] += change / tolerances[i] * scale_of(driver, i);
        }
    }
    for (int64_t c = n; c < count; c++)
        driver->sensitivity[c] =
            fmax(driver->sensitivity[c],
                 fmin(sensitivity[c], (scale_of(driver, c) + tolerances[c]) / LEAST_RANGE));
}

/* Adds to `tolerances` what one step's noise does to each state. With `second_order`, adds instead how much
 * that changes within the step, which is how far off a save between two steps is. */
static void allow_for_noise(Driver *driver, double t, const double *y, bool second_order, double *tolerances)
{
    const Study *study = driver->study;
    double dw[SHOAL_MAX_STATES] = {0}, moved[SHOAL_MAX_STATES], first[SHOAL_MAX_STATES],
           next[SHOAL_MAX_STATES];
    for (int64_t j = 0; j < study->plan->noises; j++) {
        dw[j] = sqrt(scheme_run_step(study, driver->trajectory));
        system_noise(&driver->system, t, y, dw, first);
        for (int64_t i = 0; i < study->states; i++)
            moved[i] = y[i] + first[i];
        system_noise(&driver->system, t, moved, dw, next);
        dw[j] = 0;
        for (int64_t i = 0; i < study->states; i++)
            tolerances[i] += fmax(0, second_order ? fabs(next[i] - first[i]) : fabs(first[i]));
    }
}

/* Under white noise, steps do not end at switches. All through a step that has one, the state is off by up to
 * the step times the jump of the slope. */
static void allow_for_switches(Driver *driver, double t, const double *y, double *tolerances)
{
    const double h = scheme_run_step(driver->study, driver->trajectory);
    double before[SHOAL_MAX_STATES], after[SHOAL_MAX_STATES];
    if (driver->study->plan->noises > 0 && system_slope(&driver->system, t - h, y, before) &&
        system_slope(&driver->system, t + h, y, after))
        for (int64_t i = 0; i < driver->study->states; i++)
            tolerances[i] += h * fabs(after[i] - before[i]);
}

void state_tolerances(Driver *driver, double t, const double *y, double *tolerances)
{
    for (int64_t i = 0; i < driver->study->states; i++)
        tolerances[i] = fmax(state_tolerance(driver, i), driver->trajectory->rtol * fabs(y[i]));
    if (t > 0) {
        allow_for_noise(driver, t, y, !driver->within_a_step, tolerances);
        allow_for_switches(driver, t, y, tolerances);
    }
}

static void measure(Driver *driver, double t, const double *components, int64_t count, double *tolerances)
{
    widen_ranges(driver, components, count);
    state_tolerances(driver, t, components, tolerances);
    if (count > driver->study->states)
        measure_observables(driver, t, components, tolerances);
}

void store_values(Driver *driver, int64_t index, double t, const double *y, bool observed)
{
    const Study *study = driver->study;
    double *values = driver->solution->values + index;
    copy(values, y, study->states);
    if (observed)
        system_observe(&driver->system, t, values);
    else
        constraints_solve(&driver->system, t, values);
    if (driver->solution->tolerances)
        measure(driver, t, values, observed ? study->components : study->states,
                driver->solution->tolerances + index);
}

void store_time(Driver *driver, int64_t index, double t)
{
    const double absolute = study_absolute(driver->study, t);
    driver->solution->values[index] = absolute;
    if (driver->solution->tolerances)
        driver->solution->tolerances[index] =
            driver->trajectory->rtol * t + driver->study->epsilon * fabs(absolute);
}

/* The mean time between events, or the length of the run if there are none. */
static double time_scale(const Driver *driver)
{
    int64_t count = 0;
    for (int64_t e = 0; e < driver->study->events; e++)
        count = driver->events[e].count > count ? driver->events[e].count : count;
    return driver->solution->reached / (double)(count + 1);
}

double summary_tolerance(Driver *driver, int64_t component)
{
    const Study *study = driver->study;
    double components[MAX_COMPONENTS], tolerances[MAX_COMPONENTS];
    copy(components, driver->y, study->states);
    system_observe(&driver->system, driver->t, components);
    measure(driver, driver->t, components, study->components, tolerances);
    return fmax(tolerances[component],
                driver->trajectory->rtol * fmax(-driver->low[component], driver->high[component]));
}

/* How large a value is, over about one step. Near 0 that is atol / rtol, or else a slight part of the range.
 */
static double magnitude_at(const Driver *driver, int64_t i)
{
    const Solution *solution = driver->solution;
    return fmax(fabs(solution->values[i]), study_has_tolerance(driver->study)
                                               ? solution->tolerances[i] / driver->trajectory->rtol
                                               : SLIGHT / WIDE * solution->scales[i]);
}

/* Whether a range may be nothing but the reference's own error, as in a state that is exactly 0. */
static bool is_lost(const Driver *driver, int64_t i, double widest)
{
    return driver->solution->scales[i] < SLIGHT * fmin(driver->solution->tolerances[i], widest);
}

void error_weights_finish(Driver *driver)
{
    const Study *study = driver->study;
    Solution *solution = driver->solution;
    if (!solution->tolerances)
        return;
    for (int64_t s = 0; s < study->plan->summary_count; s++) {
        const int64_t c = study->plan->summaries[s].component;
        driver->low[c] = fmin(driver->low[c], driver->summaries[s].least);
        driver->high[c] = fmax(driver->high[c], driver->summaries[s].greatest);
        driver->within_a_step =
            driver->trajectory->status == SHOAL_STOPPED || !is_integral(&study->plan->summaries[s]);
        solution->tolerances[study->layout.summaries + s] = summary_tolerance(driver, c);
    }
    double widest = 0;
    for (int64_t c = 0; c < study->states; c++)
        widest = fmax(widest, scale_of(driver, c));
    for (int64_t i = 0; i < study->layout.size; i++) {
        const Value value = row_value(study, i);
        if (value.kind == VALUE_T_END || value.kind == VALUE_EVENT_TIME)
            solution->scales[i] = time_scale(driver);
        else
            solution->scales[i] = value.component < 0 ? 0 : scale_of(driver, value.component);
        const bool one_sign = value.component >= 0 && value.kind != VALUE_SUMMARY &&
                              driver->low[value.component] * driver->high[value.component] >= 0;
        solution->sizes[i] = one_sign ? magnitude_at(driver, i) : INFINITY;
        if (is_lost(driver, i, widest))
            solution->scales[i] = 0;
    }
    for (int64_t s = 0; s < study->plan->summary_count; s++)
        if (study->plan->summaries[s].statistic == SHOAL_INTEGRAL) {
            solution->tolerances[study->layout.summaries + s] *= driver->summarised;
            solution->scales[study->layout.summaries + s] *= driver->summarised;
        }
}
