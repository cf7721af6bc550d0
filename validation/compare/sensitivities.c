/* Adaptive control runs are too rough to be differenced. So a derivative's allowance follows from the error
 * of the states, which has been checked, and from its own tolerance. Fixed steps do get control runs. */
#include "compare/sensitivities.h"

#include "compare/comparison.h"
#include "reference/cvodes.h"
#include "reference/differences.h"
#include "row.h"

#include <stdio.h>

/* What all names of a trajectory share, and then what is made anew for each. A quantity is a component, or
 * after them t_end. */
typedef struct Check {
    Study *study;
    SampledTrajectory *trajectory;
    Verdict *verdict;
    Scheme scheme, control_scheme, cvodes_scheme;
    bool tries_cvodes;
    double *magnitudes; /* of each quantity */
    double state_error; /* the largest, as a share of its component's range */

    const char *name;
    double size;      /* of the name's value, as the run's error test takes it */
    double *archived; /* a row */
    Differences reference, control_run;
    Tangent tangent;        /* from CVODES */
    bool smooth;            /* so that the tangent is the reference */
    double *disagreements;  /* each quantity's largest distance between the tangent and the difference */
    double *ranges;         /* each quantity's largest derivative */
    double *control_errors; /* and the largest error that fixed steps make in it */
} Check;

static int64_t quantity_at(const Study *study, int64_t i)
{
    if (i >= study->layout.size)
        return (i - study->layout.size) % study->components;
    return i == study->layout.t_end  ? study->components
           : i < study->layout.t_end ? row_value(study, i).component
                                     : -1;
}

static bool has_fixed_steps(const Check *check) { return check->study->plan->dt > 0; }

static Derivative reference_at(const Check *check, int64_t i, double hint)
{
    if (!check->smooth)
        return derivative_at(&check->reference, i, hint);
    const int64_t q = quantity_at(check->study, i);
    return (Derivative){check->tangent.row[i], q < 0 ? NAN : check->disagreements[q]};
}

/* The error that the solutions' own errors may cause in a difference. */
static double difference_noise(const Check *check, int64_t q)
{
    return RESOLVED_RTOL * check->magnitudes[q] / check->reference.shift;
}

static double reference_noise(const Check *check, int64_t q)
{
    return (check->smooth ? SLIGHT : 1) * difference_noise(check, q);
}

static void measure_states(Check *check)
{
    const Study *study = check->study;
    const Solution *whole = &check->verdict->reference;
    for (int64_t i = 0; i < study->layout.extended; i++) {
        const int64_t q = quantity_at(study, i);
        if (q >= 0)
            check->magnitudes[q] = fmax(check->magnitudes[q], fabs(check->reference.rows[UNSHIFTED][i]));
        if (q < 0 || i >= study->layout.size)
            continue;
        check->magnitudes[q] = fmax(check->magnitudes[q], whole->scales[i]);
        if (check->trajectory->compared[i] && whole->scales[i] > 0)
            check->state_error =
                fmax(check->state_error,
                     fabs(check->trajectory->archived[i] - whole->values[i]) / whole->scales[i]);
    }
}

static void measure_derivatives(Check *check)
{
    const Study *study = check->study;
    fill(check->ranges, 0, study->components + 1);
    fill(check->control_errors, 0, study->components + 1);
    for (int64_t i = 0; i < study->layout.extended; i++) {
        const int64_t q = quantity_at(study, i);
        const Derivative d = reference_at(check, i, NAN);
        if (q < 0 || !(d.uncertainty <= WIDE * fabs(d.value)))
            continue;
        check->ranges[q] = fmax(check->ranges[q], fabs(d.value));
        if (has_fixed_steps(check))
            check->control_errors[q] =
                fmax(check->control_errors[q],
                     fabs(derivative_at(&check->control_run, i, d.value).value - d.value));
    }
    /* The time of a stop has no path, and its derivative can be small by luck. */
    double *of_end = &check->ranges[study->components];
    for (int64_t c = 0; c < study->states && check->trajectory->status == SHOAL_STOPPED; c++)
        if (check->magnitudes[c] > 0)
            *of_end = fmax(*of_end, SHARED_ERROR * check->verdict->reference.scales[study->layout.t_end] *
                                        check->ranges[c] / check->magnitudes[c]);
}

/* As difference_noise, but measured: CVODES and the unshifted solution take different steps. Where errors
 * grow along the path, this is the larger. */
static double measured_noise(const Check *check, int64_t q)
{
    const Study *study = check->study;
    const double *unshifted = check->reference.rows[UNSHIFTED] + study->layout.size;
    double largest = 0;
    for (int64_t i = q; i < CHECKPOINTS * study->components && q < study->components; i += study->components)
        largest = fmax(largest, fabs(check->tangent.checkpoints[i] - unshifted[i]));
    return SAFETY_SAME * largest / check->reference.shift;
}

/* The sensitivity equations do not hold where `rhs` jumps on a condition of the state, nor at a kink. Only
 * the shifted solutions show those. */
static bool cvodes_agrees(Check *check)
{
    const Study *study = check->study;
    fill(check->ranges, 0, study->components + 1);
    fill(check->disagreements, 0, study->components + 1);
    for (int64_t i = 0; i < study->layout.extended; i++) {
        const int64_t q = quantity_at(study, i);
        if (q < 0)
            continue;
        const double central = central_difference(&check->reference, i);
        check->ranges[q] = fmax(check->ranges[q], isfinite(central) ? fabs(central) : 0);
        check->disagreements[q] = fmax(check->disagreements[q], distance(check->tangent.row[i], central));
    }
    const double share = fmax(SMOOTH_AGREEMENT, check->trajectory->rtol);
    for (int64_t q = 0; q <= study->components; q++)
        if (check->disagreements[q] >
            share * check->ranges[q] + difference_noise(check, q) + measured_noise(check, q))
            return false;
    return true;
}

static bool take_reference(Check *check, int64_t slot, bool may_grow)
{
    Study *study = check->study;
    const SampledTrajectory *trajectory = check->trajectory;
    const double work = study->work, guess = check->reference.shift;
    if (!differences_take(study, trajectory, &check->scheme, slot, check->magnitudes, may_grow,
                          &check->reference))
        return false;
    check->smooth = false;
    if (check->tries_cvodes) {
        check->cvodes_scheme.max_work = (int64_t)(CVODES_WORK * (study->work - work) / study->call_cost);
        if (!cvodes_differentiate(study, trajectory, &check->cvodes_scheme, slot,
                                  may_grow ? check->reference.shift : guess, check->magnitudes,
                                  &check->tangent))
            return false;
        check->smooth = cvodes_agrees(check);
        check->tries_cvodes = !isnan(check->tangent.row[study->layout.t_end]);
    }
    if (!check->tries_cvodes)
        fill(check->tangent.peaks, 0, study->components);
    check->verdict->by_cvodes = check->verdict->by_cvodes || check->smooth;
    check->verdict->by_differences = check->verdict->by_differences || !check->smooth;
    return true;
}

/* Takes the derivatives by the name in `slot`. A value of 0 has no size, so its shift is found by trial. */
static bool differentiate(Check *check, int64_t slot)
{
    Study *study = check->study;
    const SampledTrajectory *trajectory = check->trajectory;
    const int64_t state = slot - study->params;
    const double value = fabs(state < 0 ? trajectory->params[slot] : trajectory->start[state]);
    const double scale = state < 0 ? value : fmax(value, check->magnitudes[state]);
    check->name = shoal_model_label(study->plan->model, state < 0 ? SHOAL_PARAM : SHOAL_STATE,
                                    state < 0 ? slot : state);
    check->size = state >= 0  ? fmax(value, trajectory->atol[state] / trajectory->rtol)
                  : value > 0 ? value
                              : 1;
    check->reference.shift = DIFFERENCE_SHARE * (scale > 0 ? scale : 1);
    if (!take_reference(check, slot, scale == 0))
        return false;
    check->control_run.shift = check->reference.shift;
    if (has_fixed_steps(check) && !differences_take(study, trajectory, &check->control_scheme, slot,
                                                    check->magnitudes, false, &check->control_run))
        return false;
    measure_derivatives(check);
    return true;
}

static shoal_verdict assess(const Check *check, int64_t i, shoal_comparison *result)
{
    const SampledTrajectory *trajectory = check->trajectory;
    const int64_t q = quantity_at(check->study, i);
    const Derivative d = reference_at(check, i, check->archived[i]);
    const double range = check->ranges[q], error = distance(check->archived[i], d.value);
    const double tolerance = check->verdict->reference.tolerances[i] / check->size + trajectory->rtol * range;
    const double noise = reference_noise(check, q);
    const double free = FREE_TOLERANCES * (tolerance + noise);
    /* In a relaxation, a derivative is huge for a moment, and the error that was tolerated then remains. */
    const double from_peak = FREE_TOLERANCES * trajectory->rtol * check->tangent.peaks[q];
    const double spread = trajectory->steps * tolerance + from_peak +
                          SAFETY_DERIVATIVE * check->state_error * range +
                          SAFETY_FIXED * check->control_errors[q] + SAFETY_SAME * d.uncertainty;
    *result =
        (shoal_comparison){.archived = check->archived[i], .reference = d.value, .allowed = free + spread};
    if (isnan(trajectory->archived[i]) || !isfinite(d.value))
        return !isnan(trajectory->archived[i]) ? SHOAL_INCONCLUSIVE
               : isnan(check->archived[i])     ? SHOAL_PASS
                                               : SHOAL_FAIL;
    const bool has_range = range > SLIGHT * tolerance + noise / SLIGHT;
    const double allowed =
        fmin(free + (spread <= WIDE * range ? spread : SLIGHT * range), has_range ? WIDE * range : INFINITY);
    if (error <= allowed) {
        result->allowed = allowed;
        return SHOAL_PASS;
    }
    const bool diverged = check->state_error > SLIGHT || isnan(check->verdict->reference.values[i]);
    /* Where the two references disagree, a value that has one of them on its side is not shown to be wrong.
     */
    const double from_cvodes =
        check->tries_cvodes ? distance(check->archived[i], check->tangent.row[i]) : INFINITY;
    return fmin(error, from_cvodes) <= free + spread || diverged ? SHOAL_INCONCLUSIVE : SHOAL_FAIL;
}

/* Names the value "d WHAT / d NAME". */
static void rename_as_derivative(const Check *check, shoal_comparison *result)
{
    char what[sizeof result->what];
    (void)snprintf(what, sizeof what, "d %.70s / d %.48s", result->what, check->name);
    memcpy(result->what, what, sizeof what);
}

static void add_result(Check *check, const shoal_comparison *result)
{
    Verdict *verdict = check->verdict;
    verdict->worst = *result;
    rename_as_derivative(check, &verdict->worst);
    verdict->outcome = result->verdict;
    verdict->obstacle = result->verdict != SHOAL_INCONCLUSIVE ? OBSTACLE_NONE
                        : study_out_of_work(check->study)     ? OBSTACLE_WORK
                                                              : OBSTACLE_DERIVATIVE;
}

static void note_error(Check *check, int64_t i, const shoal_comparison *result)
{
    const double range = check->ranges[quantity_at(check->study, i)],
                 error = fabs(result->archived - result->reference);
    const double noise = reference_noise(check, quantity_at(check->study, i));
    const double uncertainty = reference_at(check, i, result->archived).uncertainty;
    if (!(SLIGHT * range > noise && WIDE * error > uncertainty &&
          error / range > check->verdict->derivative_error.share))
        return;
    shoal_comparison value;
    row_describe(check->study, check->trajectory, i, &value);
    rename_as_derivative(check, &value);
    check->verdict->derivative_error = path_error_of(&value, error, error / range);
}

static void compare_row(Check *check)
{
    const SampledTrajectory *trajectory = check->trajectory;
    for (int64_t i = 0; i <= check->study->layout.t_end; i++) {
        shoal_comparison result;
        if (!trajectory->compared[i])
            continue;
        const shoal_verdict outcome = assess(check, i, &result);
        result.verdict = outcome;
        /* Next to a failure, little can be decided. */
        if (outcome == SHOAL_INCONCLUSIVE && trajectory_failed(trajectory))
            continue;
        note_error(check, i, &result);
        if (check->verdict->values++ == 0 || result_worse(&result, &check->verdict->worst)) {
            row_describe(check->study, trajectory, i, &result);
            add_result(check, &result);
        }
    }
}

/* The misfit's derivative must follow from those of the observations, to rounding. */
static void compare_misfit(Check *check, double archived)
{
    const Study *study = check->study;
    const SampledTrajectory *trajectory = check->trajectory;
    double sum = trajectory_failed(trajectory) ? NAN : 0, size = 0;
    for (int64_t column = 0; column < trajectory->observation_count; column++) {
        const shoal_planned_observation *row = &trajectory->observations[column];
        const int64_t i = row_observation(study, column) + row->component;
        const double term =
            2 * (trajectory->archived[i] - row->value) / (row->sigma * row->sigma) * check->archived[i];
        sum += isnan(row->value) ? 0 : term;
        size += isfinite(term) ? fabs(term) : 0;
    }
    const double allowed = DBL_EPSILON * (double)(8 + trajectory->observation_count) * size;
    if (distance(archived, sum) > allowed && check->verdict->outcome != SHOAL_FAIL)
        add_result(check, &(shoal_comparison){trajectory->index, -1, "misfit",
                                              study_absolute(study, trajectory->t_end), archived, sum,
                                              allowed, false, SHOAL_FAIL});
}

static bool begin(Check *check)
{
    Study *study = check->study;
    Arena *arena = &check->trajectory->arena;
    check->magnitudes = arena_doubles(arena, study->components + 1);
    check->ranges = arena_doubles(arena, study->components + 1);
    check->control_errors = arena_doubles(arena, study->components + 1);
    check->archived = arena_doubles(arena, study->layout.size);
    for (int k = 0; k < SHIFTS; k++) {
        check->reference.rows[k] = arena_doubles(arena, study->layout.extended);
        check->control_run.rows[k] =
            has_fixed_steps(check) ? arena_doubles(arena, study->layout.extended) : NULL;
    }
    check->scheme = scheme_for_differences(&check->verdict->scheme);
    check->cvodes_scheme = scheme_for_cvodes(&check->verdict->scheme);
    check->tries_cvodes = cvodes_applies(study, check->trajectory, &check->cvodes_scheme);
    check->tangent.row = arena_doubles(arena, check->tries_cvodes ? study->layout.extended : 0);
    check->tangent.checkpoints = arena_doubles(arena, CHECKPOINTS * study->components);
    check->tangent.peaks = arena_doubles(arena, study->components + 1);
    check->disagreements = arena_doubles(arena, study->components + 1);
    scheme_control_run(study, check->trajectory, 0, &check->control_scheme);
    check->control_scheme.seed = 0;
    check->control_scheme.perturbation = check->control_scheme.switch_delay = 0;
    if (!study_check_arena(study, arena) ||
        !solve_shifted(study, check->trajectory, &check->scheme, 0, 0, check->reference.rows[UNSHIFTED]) ||
        (has_fixed_steps(check) && !solve_shifted(study, check->trajectory, &check->control_scheme, 0, 0,
                                                  check->control_run.rows[UNSHIFTED])))
        return false;
    measure_states(check);
    return true;
}

bool check_sensitivities(Study *study, SampledTrajectory *trajectory, Verdict *verdict)
{
    Check check = {.study = study, .trajectory = trajectory, .verdict = verdict};
    if (study->plan->sensitivity_count == 0 || verdict->outcome == SHOAL_FAIL)
        return true;
    if (!begin(&check))
        return false;
    for (int64_t s = 0; s < study->plan->sensitivity_count && verdict->outcome != SHOAL_FAIL; s++) {
        double misfit = 0;
        if (!differentiate(&check, study->plan->sensitivities[s]) ||
            !row_read_derivatives(study, trajectory, check.name, check.archived, &misfit))
            return false;
        compare_row(&check);
        if (study->plan->observation_width > 0)
            compare_misfit(&check, misfit);
    }
    return true;
}
