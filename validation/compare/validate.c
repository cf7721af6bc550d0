/* The entry point: restores the run's settings, and goes through the sample. */
#include "compare/report.h"
#include "compare/sensitivities.h"
#include "reference/pulses.h"
#include "row.h"

#include <stdlib.h>

static bool take_options(Study *study, const shoal_validation_options *options)
{
    if (options)
        study->options = *options;
    if (study->options.sample < 0 || study->options.max_work < 0)
        return study_fail(study, SHOAL_ERROR_USAGE, "the sample and the limit of work cannot be negative");
    if (study->options.reference != SHOAL_CVODE && study->options.reference != SHOAL_ARKODE)
        return study_fail(study, SHOAL_ERROR_USAGE, "the reference is neither CVODE nor ARKODE");
    if (study->options.max_work == 0)
        study->options.max_work = (int64_t)DEFAULT_MAX_WORK;
    const double scale =
        study->options.sample > 0 ? INFINITY : fmax((double)study->options.max_work / DEFAULT_MAX_WORK, 1);
    study->work_limit = scale * TOTAL_WORK * DEFAULT_MAX_WORK;
    study->started = study->reported = study_clock();
    study->deadline = study->started + scale * TOTAL_SECONDS;
    return true;
}

static bool restore_traced(Study *study, const shoal_model *model)
{
    const char *options = shoal_archive_attribute(study->archive, "options");
    const bool opaque = options && strstr(options, "\nopaque");
    const char *version = shoal_archive_attribute(study->archive, "library_version");
    study->ignored_switches = opaque || (version && strncmp(version, "0.1.", 4) == 0);
    return study_check(study, shoal_solver_create(model, &study->traced)) &&
           study_check(study, shoal_archive_restore(study->archive, study->traced)) &&
           study_check(study, shoal_solver_set_sensitivity(study->traced, NULL)) &&
           study_check(study, shoal_solver_set_opaque(study->traced, false)) &&
           study_check(study, shoal_solver_set_precision(study->traced, SHOAL_F64));
}

/* The operations of an opaque model are not known. It is taken to have as many as SUNDIALS adds. */
static bool trace(Study *study, const shoal_model *model)
{
    int64_t operations = 0, entries = 0;
    if (!study_check(study, shoal_model_trace(model, &study->obstacle, &operations, &entries)))
        return false;
    const double overhead = CALL_OPERATIONS + STATE_OPERATIONS * (double)study->states;
    study->call_cost = (overhead + (study->obstacle ? overhead : (double)operations)) / CALL_OPERATIONS;
    return true;
}

static bool restore(Study *study, const shoal_model *model)
{
    if (!study_check(study, shoal_solver_create(model, &study->solver)) ||
        !study_check(study, shoal_archive_restore(study->archive, study->solver)) ||
        !study_check(study, shoal_solver_plan(study->solver, &study->plan)))
        return false;
    study->hooks = shoal_model_hooks(model);
    study->algebraic = shoal_model_algebraic(model);
    study->states = shoal_model_count(model, SHOAL_STATE);
    study->params = shoal_model_count(model, SHOAL_PARAM);
    study->components = study->states + shoal_model_count(model, SHOAL_OBSERVABLE);
    study->events = shoal_model_count(model, SHOAL_EVENT);
    study->agents = study->plan->agents > 0 ? study->plan->agents : 1;
    study->coupled = study->plan->agents > 0 && (study->hooks->couple || study->hooks->total);
    study->group = study->coupled ? study->agents : 1;
    study->direction = study->plan->t1 < study->plan->t0 ? -1 : 1;
    study->epsilon = study->plan->precision == SHOAL_F32 ? FLT_EPSILON : DBL_EPSILON;
    return trace(study, model) && restore_traced(study, model);
}

static void check_row(Study *study, int64_t row, int64_t sample_size, Report *report)
{
    SampledTrajectory trajectory;
    if (trajectory_load(study, row, &trajectory) && trajectory.status != SHOAL_PENDING) {
        Verdict verdict = {.outcome = SHOAL_FAIL, .values = 1};
        if (trajectory_inputs_agree(study, &trajectory, &verdict.worst) &&
            observed_agrees(study, &trajectory, &verdict.worst) &&
            figure_summaries_agree(study, &trajectory, &verdict.worst) && study->code == SHOAL_OK &&
            pulses_find(study, &trajectory, sample_size) && check_trajectory(study, &trajectory, &verdict))
            check_sensitivities(study, &trajectory, &verdict);
        if (study->code == SHOAL_OK)
            report_add(report, study, &trajectory, &verdict);
    }
    arena_free(&trajectory.arena);
}

/* A sample that the user did not size takes as many trajectories as its work pays for. */
static int64_t affordable_size(const Study *study, const Sample *sample, double work)
{
    if (study->options.sample > 0)
        return sample->count;
    const double by_work = work / (SAMPLE_WORK * (double)study->options.max_work);
    const double by_time = 2 * (study_clock() - study->started) / (study->deadline - study->started);
    const double size = study_out_of_work(study) ? 0 : ceil((double)study->done / fmax(by_work, by_time));
    return (int64_t)fmax((double)study->done, fmin(size, (double)sample->count));
}

static void check_sample(Study *study, const Sample *sample, Report *report)
{
    study->expected = sample->count;
    while (study->done < study->expected && study->code == SHOAL_OK) {
        check_row(study, sample->rows ? sample->rows[study->done] : study->done, sample->count, report);
        study->done++;
        study->expected = affordable_size(study, sample, study->work - report->refined_work);
        study_report_progress(study);
    }
}

static void validate(Study *study, Report *report)
{
    if (study->plan->keep_none) {
        report_conclude(report, study, NULL);
        return;
    }
    Arena arena = {0};
    Sample sample;
    if (row_lay_out(study) && sample_choose(study, &arena, &sample)) {
        check_sample(study, &sample, report);
        report_conclude(report, study, &sample);
    }
    arena_free(&arena);
}

shoal_code shoal_validate(shoal_archive *archive, const shoal_model *model,
                          const shoal_validation_options *options, shoal_validation **validation)
{
    Study study = {.archive = archive};
    if (validation)
        *validation = NULL;
    if (!archive || !model || !validation) {
        study_fail(&study, SHOAL_ERROR_USAGE,
                   "shoal_validate needs an archive, a model and a place for its result");
        return study.code;
    }
    Report *report = calloc(1, sizeof *report);
    if (!report)
        study_fail(&study, SHOAL_ERROR_MEMORY, "out of memory");
    else if (take_options(&study, options) && restore(&study, model))
        validate(&study, report);
    shoal_solver_free(study.solver);
    shoal_solver_free(study.traced);
    if (study.code == SHOAL_OK)
        *validation = &report->view;
    else
        free(report);
    return study.code;
}

void shoal_validation_free(shoal_validation *validation) { free(validation); }
