#include "compare/report.h"

#include "row.h"

/* Convergence is measured on this many trajectories. */
enum { REFINED_TRAJECTORIES = 16 };

static void add_case(shoal_validation *view, const shoal_comparison *result)
{
    int at = view->worst_count;
    view->worst_count += view->worst_count < SHOAL_VALIDATION_CASES;
    for (; at > 0 && result_worse(result, &view->worst[at - 1]); at--)
        if (at < SHOAL_VALIDATION_CASES)
            view->worst[at] = view->worst[at - 1];
    if (at < SHOAL_VALIDATION_CASES)
        view->worst[at] = *result;
}

/* All derivatives count as one quantity. */
enum { DERIVATIVES = -2 };

/* Numbers the components, and after them the summaries. -1 for a value that is neither. */
static int64_t quantity_of(const Study *study, int64_t index)
{
    const Value value = row_value(study, index);
    if (value.kind != VALUE_SUMMARY)
        return value.component;
    return is_peak_time(&study->plan->summaries[value.number]) ? -1 : study->components + value.number;
}

/* Makes room for an error in the list, which holds each quantity once. Returns its place, or -1. */
static int place_error(Report *report, int64_t quantity, double share)
{
    shoal_validation *view = &report->view;
    int at = 0;
    while (at < view->error_count && report->erring[at] != quantity)
        at++;
    if (at == view->error_count && at < SHOAL_VALIDATION_CASES)
        view->errors[view->error_count++].share = -1;
    at -= at == SHOAL_VALIDATION_CASES;
    if (share <= view->errors[at].share)
        return -1;
    for (; at > 0 && share > view->errors[at - 1].share; at--) {
        view->errors[at] = view->errors[at - 1];
        report->erring[at] = report->erring[at - 1];
    }
    report->erring[at] = quantity;
    return at;
}

/* `reference` is that of the whole path, whichever comparison gave the verdict. */
static void add_errors(Report *report, const Study *study, const SampledTrajectory *trajectory,
                       const Solution *reference)
{
    for (int64_t i = 0; i < study->layout.size && reference->scales; i++) {
        const double error = fabs(trajectory->archived[i] - reference->values[i]),
                     share = error / reference->scales[i];
        const int64_t quantity = trajectory->compared[i] && isfinite(share) ? quantity_of(study, i) : -1;
        const int at = quantity < 0 ? -1 : place_error(report, quantity, share);
        if (at < 0)
            continue;
        shoal_comparison value;
        row_describe(study, trajectory, i, &value);
        report->view.errors[at] = path_error_of(&value, error, share);
    }
}

/* Whether the reference breaks down at about the same time. Fixed steps take a while to overflow. */
static bool confirms(const Study *study, const SampledTrajectory *trajectory, const Solution *reference)
{
    const double leeway = FAILURE_LEEWAY * reference->reached + STEPS_TO_OVERFLOW * study->plan->dt;
    return reference->ending == BROKEN &&
           fabs(trajectory->t_end - reference->reached) <= leeway + 1e-9 * trajectory->span;
}

static void add_failure(shoal_validation *view, const Study *study, const SampledTrajectory *trajectory,
                        const Solution *reference)
{
    const shoal_failure failure = {
        trajectory->index, trajectory->status, study_absolute(study, trajectory->t_end),
        confirms(study, trajectory, reference), study_absolute(study, reference->reached)};
    view->failed++;
    view->confirmed += failure.confirmed;
    if (view->failure_count < SHOAL_VALIDATION_CASES)
        view->failures[view->failure_count++] = failure;
}

static void add_total_changes(Report *report, const Study *study, const SampledTrajectory *trajectory)
{
    const double *end = trajectory->archived + study->layout.end;
    for (int64_t i = 0; i < study->states; i++) {
        long double change = 0, size_before = 0, size_after = 0;
        for (int64_t at = i; at < study->agents * study->states; at += study->states) {
            const double start =
                study->plan->precision == SHOAL_F32 ? (float)trajectory->start[at] : trajectory->start[at];
            change += (long double)end[at] - start;
            size_before += fabs(start);
            size_after += fabs(end[at]);
        }
        const long double size = size_before > 0 ? size_before : size_after;
        report->total_changes[i] =
            fmax(report->total_changes[i], size > 0 ? (double)fabsl(change / size) : 0);
    }
    report->view.drift = report->total_changes;
}

static bool add_convergence(Report *report, Study *study, SampledTrajectory *trajectory,
                            const Solution *reference)
{
    const double work = study->work;
    Solution solutions[REFINEMENTS];
    for (int level = 0; level < REFINEMENTS; level++) {
        const Scheme scheme = scheme_refined(study, trajectory, 1 << 2 * level);
        solutions[level] = (Solution){.values = arena_doubles(&trajectory->arena, study->layout.size)};
        if (!study_check_arena(study, &trajectory->arena) ||
            !solve(study, trajectory, &scheme, &solutions[level]))
            return false;
    }
    report->refined_work += study->work - work;
    report->refined_trajectories++;
    for (int64_t i = 0; i < study->layout.t_end; i++) {
        bool usable =
            trajectory->compared[i] && isfinite(trajectory->archived[i]) && reference->scales[i] > 0;
        for (int level = 0; level < REFINEMENTS; level++)
            usable = usable && isfinite(solutions[level].values[i]);
        report->refined_values += usable;
        for (int level = 0; level < REFINEMENTS && usable; level++) {
            const double value = solutions[level].values[i],
                         coarser = level > 0 ? solutions[level - 1].values[i] : NAN;
            report->from_archive[level] += pow((value - trajectory->archived[i]) / reference->scales[i], 2);
            report->from_coarser[level] += pow((value - coarser) / reference->scales[i], 2);
        }
    }
    return true;
}

bool report_add(Report *report, Study *study, SampledTrajectory *trajectory, const Verdict *verdict)
{
    shoal_validation *view = &report->view;
    view->sampled++;
    view->values += verdict->values;
    view->piecewise += verdict->piecewise;
    report->stiff += is_implicit(verdict->scheme.stepping);
    report->by_ida += verdict->scheme.stepping == STEP_IDA;
    report->by_cvodes += verdict->by_cvodes;
    report->by_differences += verdict->by_differences;
    report->obstacles[verdict->obstacle]++;
    if (verdict->values > 0)
        add_case(view, &verdict->worst);
    add_errors(report, study, trajectory, &verdict->reference);
    const int at = verdict->derivative_error.share > 0
                       ? place_error(report, DERIVATIVES, verdict->derivative_error.share)
                       : -1;
    if (at >= 0)
        view->errors[at] = verdict->derivative_error;
    const double step = scheme_run_step(study, trajectory);
    if (verdict->obstacle == OBSTACLE_SENSITIVE &&
        (report->shortest_step == 0 || step < report->shortest_step))
        report->shortest_step = step;
    if (verdict->outcome == SHOAL_FAIL)
        view->wrong++;
    else if (verdict->outcome == SHOAL_INCONCLUSIVE)
        view->undecided++;
    else if (trajectory_failed(trajectory))
        add_failure(view, study, trajectory, &verdict->reference);
    else
        view->passed++;
    if (trajectory_failed(trajectory))
        return true;
    if (study->plan->agents > 0)
        add_total_changes(report, study, trajectory);
    const double work =
        report->refined_work + scheme_refined_work(study, trajectory, (1 << 2 * REFINEMENTS) / 3);
    if (study->plan->noises > 0 && verdict->reference.scales &&
        report->refined_trajectories < REFINED_TRAJECTORIES && work <= (double)study->options.max_work)
        return add_convergence(report, study, trajectory, &verdict->reference);
    return true;
}
