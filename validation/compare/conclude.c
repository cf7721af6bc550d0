/* The verdict on an archive, and its wording. */
#include "compare/report.h"
#include "reference/integrator.h"

#include <stdarg.h>
#include <stdio.h>

static const char *const obstacles[OBSTACLES] = {
    [OBSTACLE_SENSITIVE] = "the errors that the run's settings allow grow too large to show a wrong value",
    [OBSTACLE_TOLERANCE] = "the run's tolerance is as large as the range of a component",
    [OBSTACLE_PULSE] =
        "the run is far off, as if its steps passed over a brief pulse; use --stops or --dt-max",
    [OBSTACLE_DERIVATIVE] =
        ("the reference cannot tell a derivative closely enough, as in chaos, "
         "at a jump, after a sharp peak or with coarse settings; validate a shorter or a tighter run"),
    [OBSTACLE_BROKEN] = "the reference breaks down where the run went on",
    [OBSTACLE_WORK] = "the check reached its limit of work; raise --max-work, or validate a shorter run",
    [OBSTACLE_HORIZON] = "a path of white noise cannot be followed past a handler that changes the state",
    [OBSTACLE_ROUNDING] =
        ("the games agree with the serial loop to rounding, but not in every bit, as they must "
         "unless the model calls tgamma or lgamma")};

__attribute__((format(printf, 3, 4))) static void append(char *text, size_t size, const char *format, ...)
{
    const size_t length = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text + length, size - length, format, arguments);
    va_end(arguments);
}

#define APPEND(array, ...) append(array, sizeof(array), __VA_ARGS__)

static void name_reference(Report *report, const Study *study)
{
    const shoal_plan *plan = study->plan;
    const bool cvode = study->options.reference == SHOAL_CVODE;
    const char *plain = cvode ? "Adams" : "explicit Runge-Kutta",
               *stiff = cvode ? "BDF" : "implicit Runge-Kutta";
    if (plan->noises > 0) {
        APPEND(report->reference, "a plain %s stepper on refinements of the same Brownian path",
               plan->stratonovich        ? "Heun"
               : study->hooks->diffusion ? "Milstein"
                                         : "Euler");
    } else if (plan->method) {
        const char *package = report->by_ida == 0                     ? (cvode ? "CVODE" : "ARKODE")
                              : report->by_ida < report->view.sampled ? "IDA and CVODE"
                                                                      : "IDA";
        const bool both = report->stiff > 0 && report->stiff < report->view.sampled;
        APPEND(report->reference, "SUNDIALS %s %s (%s%s%s)%s", sundials_version(), package,
               report->stiff == 0 || both ? plain : "", both ? " and " : "", report->stiff > 0 ? stiff : "",
               plan->force_count > 0 ? " on the same forcing path" : "");
    }
    if (plan->action_count > 0)
        APPEND(report->reference, ", with the same schedule");
    if (report->by_cvodes > 0 || report->by_differences > 0)
        APPEND(report->reference, ", and %s for the sensitivities",
               report->by_cvodes == 0        ? "its differences"
               : report->by_differences == 0 ? "CVODES"
                                             : "CVODES or differences");
    if (study->coupled && plan->method)
        APPEND(report->reference, " for all agents as one system");
    if (plan->agents > 0 && (plan->exchanges > 0 || !study->coupled))
        APPEND(report->reference, "%sa serial loop for the games",
               plan->method ? " between exchanges, and " : "");
}

static void write_notes(Report *report, const Study *study, const Sample *sample)
{
    const shoal_plan *plan = study->plan;
    if (report->view.piecewise > 0)
        APPEND(report->notes,
               "errors grow too much along the whole path of %lld of the sample, so these were checked "
               "from each saved state to the next\n",
               (long long)report->view.piecewise);
    if (report->view.wrong > 0 && study_has_tolerance(study) && plan->dt_max == 0)
        APPEND(
            report->notes,
            "steps can misjudge a jump or a pulse of rhs; if the model has any, use --stops or --dt-max\n");
    if (study->obstacle && plan->method && plan->noises == 0)
        APPEND(report->notes, "the model is opaque (%.200s), so the reference can miss a brief pulse too\n",
               study->obstacle);
    if (study_has_tolerance(study) && plan->rtol < TIGHTEST_RTOL / SLIGHT)
        APPEND(report->notes,
               "the reference cannot be much tighter than this run, so the errors may be its own\n");
    if (plan->noises > 0)
        APPEND(report->notes, "SUNDIALS was not the reference: it does not integrate white noise\n");
    if (plan->noises > 0 && study->events > 0)
        APPEND(report->notes, "the counts and times of events under white noise were not checked\n");
    if (plan->stats)
        APPEND(report->notes, "/stats was not checked, only the trajectories behind it\n");
    if (study->done < sample->count)
        APPEND(report->notes,
               "the sample is small because the trajectories are slow; --sample sets its size\n");
    if (sample->pending > 0)
        APPEND(report->notes, "the archive is partial: %lld of its trajectories have not been run\n",
               (long long)sample->pending);
}

/* The largest of 1, 2, 5, 10, 20 and so on, times a power of ten, that is not above `x`. */
static double round_down(double x)
{
    const double unit = pow(10, floor(log10(x)));
    return unit * (x >= 5 * unit ? 5 : x >= 2 * unit ? 2 : 1);
}

static double longest_gap_between_saves(const Study *study)
{
    const shoal_plan *plan = study->plan;
    double gap = 0, before = plan->t0;
    for (int64_t k = 0; k <= plan->time_count; k++) {
        const double t = k < plan->time_count ? plan->times[k] : plan->t1;
        gap = fmax(gap, fabs(t - before));
        before = t;
    }
    return gap;
}

/* Says what to save so that the piecewise check can decide. */
static void advise_saves(Report *report, const Study *study)
{
    const double span = fabs(study->plan->t1 - study->plan->t0), gap = longest_gap_between_saves(study);
    const double interval =
        round_down(fmin(STEPS_BETWEEN_SAVES * report->shortest_step, span / STEPS_BETWEEN_SAVES));
    const bool whole = keeps_whole_state(study), seldom = gap > 2 * fmax(interval, 2 * report->shortest_step);
    if (whole && !seldom)
        APPEND(report->reason, "; lower %s", study->plan->dt > 0 ? "--dt" : "--rtol and --atol");
    else if (seldom)
        APPEND(report->reason, ". For a verdict, run a few of them with --save-every %g%s", interval,
               whole ? "" : " and without --keep");
    else
        APPEND(report->reason, ". For a verdict, run a few of them without --keep");
}

static void explain_undecided(Report *report, const Study *study)
{
    int commonest = OBSTACLE_SENSITIVE;
    for (int o = commonest; o < OBSTACLES; o++)
        commonest = report->obstacles[o] > report->obstacles[commonest] ? o : commonest;
    APPEND(report->reason, "%lld of %lld trajectories cannot be decided: %s",
           (long long)report->view.undecided, (long long)report->view.sampled, obstacles[commonest]);
    if (commonest == OBSTACLE_SENSITIVE)
        advise_saves(report, study);
    if (commonest == OBSTACLE_TOLERANCE)
        APPEND(report->reason, "; lower %s", study->plan->dt > 0 ? "--dt" : "--atol or --rtol");
}

static shoal_verdict decide(Report *report, const Study *study)
{
    const shoal_validation *view = &report->view;
    const long long sampled = view->sampled;
    if (view->wrong > 0) {
        APPEND(report->reason,
               "%lld of %lld trajectories differ from the reference by more than the run's settings explain",
               (long long)view->wrong, sampled);
        return SHOAL_FAIL;
    }
    if (view->undecided > 0)
        explain_undecided(report, study);
    else if (view->failed > view->confirmed)
        APPEND(report->reason,
               "%lld of %lld trajectories failed in the run, and the reference does not break down there",
               (long long)(view->failed - view->confirmed), sampled);
    else if (view->passed == 0)
        APPEND(report->reason, "no trajectory in the archive reached its end");
    if (report->reason[0] != '\0')
        return SHOAL_INCONCLUSIVE;
    APPEND(report->reason, "%lld of %lld trajectories %s", (long long)view->passed, sampled,
           must_be_exact(study) ? "equal the serial loop in every bit"
                                : "are as close to the reference as the run's settings can deliver");
    if (view->failed > 0)
        APPEND(report->reason, "; the rest failed, in the run and in the reference");
    if (view->error_count > 0 && view->errors[0].share > SLIGHT)
        APPEND(report->reason, ". But along the whole path, %s is off by %.0f%% of its range",
               view->errors[0].what, 100 * view->errors[0].share);
    return SHOAL_PASS;
}

void report_conclude(Report *report, const Study *study, const Sample *sample)
{
    shoal_validation *view = &report->view;
    view->reason = report->reason;
    view->reference = report->reference;
    view->notes = report->notes;
    view->trajectories = study->plan->count;
    if (!sample) {
        view->verdict = SHOAL_INCONCLUSIVE;
        APPEND(report->reason,
               "the archive keeps no trajectories (--keep none); validate a smaller run that does");
        APPEND(report->reference, "none");
        return;
    }
    for (int level = 0; level < REFINEMENTS && report->refined_values > 0; level++)
        view->convergence[view->convergence_count++] = (shoal_convergence){
            1 << 2 * level, sqrt(report->from_archive[level] / (double)report->refined_values),
            sqrt(report->from_coarser[level] / (double)report->refined_values)};
    name_reference(report, study);
    write_notes(report, study, sample);
    view->verdict = decide(report, study);
}
