#include "command.h"

#include <inttypes.h>
#include <math.h>
#include <shoal/validate.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static const shoal_option OPTIONS[] = {
    {"sample", "N|all", "Options",
     "Trajectories to check, beside the costliest (default 100, or fewer if they are slow).", "sample",
     false},
    {"reference", "cvode|arkode", "Options", "The SUNDIALS integrator (default cvode).", "reference", false},
    {"model", "FILE", "Options", "Compile this file, and not the archived source.", "model", false},
    {"trust-model", NULL, "Options", "Compile and run the source that the archive holds.", NULL, false},
    {"max-work", "N", "Options", "Calls of the model in one integration (default 1e7).", "max-work", false},
    {0},
};

static const Command VALIDATE = {
    .name = "validate",
    .usage = "FILE.h5 [options]",
    .about =
        "Integrates a sample of an archive again with SUNDIALS, and compares the differences with what the "
        "run's settings can deliver on that problem. Exits with 0 for a pass, and with 3 if the archive "
        "fails or the check is inconclusive.",
    .options = OPTIONS,
    .least_operands = 1,
    .most_operands = 1,
    .examples = "  shoal validate lorenz.h5\n"
                "  shoal validate runs.h5 --model my_model.c --sample all --reference arkode\n",
};

/* A whole number from 1 up, such as 500 or 1e6. */
static bool read_count(const char *text, int64_t *count)
{
    char *end = NULL;
    const double value = strtod(text, &end);
    if (end == text || *end != '\0' || !(value >= 1 && value <= 0x1p62) || value != floor(value))
        return false;
    *count = (int64_t)value;
    return true;
}

static int read_options(const Arguments *arguments, shoal_validation_options *options)
{
    const char *sample = arguments_value(arguments, "sample"), *work = arguments_value(arguments, "max-work");
    const char *reference = arguments_value(arguments, "reference");
    if (sample && strcmp(sample, "all") == 0)
        options->sample = SHOAL_SAMPLE_ALL;
    else if (sample && !read_count(sample, &options->sample))
        return complain(EXIT_USAGE, "--sample takes a positive whole number or 'all', not '%s'", sample);
    if (work && !read_count(work, &options->max_work))
        return complain(EXIT_USAGE, "--max-work takes a positive whole number, not '%s'", work);
    if (reference && strcmp(reference, "arkode") == 0)
        options->reference = SHOAL_ARKODE;
    else if (reference && strcmp(reference, "cvode") != 0)
        return complain(EXIT_USAGE, "--reference takes 'cvode' or 'arkode', not '%s'", reference);
    return EXIT_DONE;
}

static int show_progress(int64_t done, int64_t total, __attribute__((unused)) void *user)
{
    bar_show(done, total);
    return 0;
}

typedef struct Label {
    char text[256];
} Label;

static Label label_of(shoal_archive *archive, const char *what, int64_t agent)
{
    Label label;
    const char *name = shoal_archive_label(archive, "/agent", agent);
    if (name)
        (void)snprintf(label.text, sizeof label.text, "%s, agent %s", what, name);
    else if (agent >= 0)
        (void)snprintf(label.text, sizeof label.text, "%s, agent[%" PRId64 "]", what, agent);
    else
        (void)snprintf(label.text, sizeof label.text, "%s", what);
    return label;
}

/* Of the column of values, in both tables. */
static int label_width(shoal_archive *archive, const shoal_validation *v)
{
    size_t width = 24;
    for (int i = 0; i < v->error_count; i++)
        width = MAX(width, strlen(label_of(archive, v->errors[i].what, v->errors[i].agent).text));
    for (int i = 0; i < v->worst_count; i++)
        width = MAX(width, strlen(label_of(archive, v->worst[i].what, v->worst[i].agent).text));
    return (int)width;
}

static void say_errors(shoal_archive *archive, const shoal_validation *v)
{
    const int width = label_width(archive, v);
    if (v->error_count == 0)
        return;
    say("Largest errors along the whole path\n  %-*s %9s %13s %11s %11s\n", width, "value", "error",
        "of its range", "t", "trajectory");
    for (int i = 0; i < v->error_count; i++) {
        const shoal_path_error *e = &v->errors[i];
        say("  %-*s %9.3g %12.*g%% %11.6g %11" PRId64 "\n", width, label_of(archive, e->what, e->agent).text,
            e->error, e->share < 0.99 ? 2 : 4, 100 * e->share, e->time, e->trajectory);
    }
    say("\n");
}

static void say_case(shoal_archive *archive, const shoal_comparison *c, int width)
{
    static const char *const marks[] = {"", "  undecided", "  WRONG"};
    const double error = isnan(c->archived) && isnan(c->reference) ? 0 : fabs(c->archived - c->reference);
    say("  %10" PRId64 "  %-*s %11.6g %18.11g %18.11g %9.2e %9.2e%s%s\n", c->trajectory, width,
        label_of(archive, c->what, c->agent).text, c->time, c->archived, c->reference, error, c->allowed,
        marks[c->verdict], c->piecewise ? "  (piecewise)" : "");
}

static void say_cases(shoal_archive *archive, const shoal_validation *v)
{
    const int width = label_width(archive, v);
    if (v->worst_count == 0)
        return;
    say("\nWorst cases\n  %10s  %-*s %11s %18s %18s %9s %9s\n", "trajectory", width, "value", "t", "archive",
        "reference", "error", "allowed");
    for (int i = 0; i < v->worst_count; i++)
        say_case(archive, &v->worst[i], width);
}

static void say_failures(const shoal_validation *v)
{
    if (v->failed == 0)
        return;
    say("\nFailed in the run: %s of the sample; the reference breaks down on %s of them\n",
        figure_count(v->failed).text, figure_count(v->confirmed).text);
    for (int i = 0; i < v->failure_count; i++) {
        const shoal_failure *f = &v->failures[i];
        say("  %10" PRId64 "  %s at t = %.9g; the reference %s t = %.9g\n", f->trajectory,
            shoal_status_name(f->status), f->t_end, f->confirmed ? "breaks down at" : "gets to",
            f->reference_t_end);
    }
}

static void say_convergence(const shoal_validation *v)
{
    if (v->convergence_count == 0)
        return;
    say("\nConvergence on the same Brownian path (root mean square, as a fraction of each range)\n"
        "  %10s  %16s  %19s\n",
        "step", "from the archive", "from the line above");
    for (int i = 0; i < v->convergence_count; i++) {
        const shoal_convergence *c = &v->convergence[i];
        say("  run's / %-2d  %16.2e", c->refinement, c->from_archive);
        if (i > 0)
            say("  %19.2e", c->from_coarser);
        say("\n");
    }
}

static void say_drift(const shoal_validation *v, const shoal_model *model)
{
    if (!v->drift || !shoal_model_hooks(model)->exchange)
        return;
    say("\nLargest relative drift of each state's sum over the agents, which games may conserve\n");
    for (int64_t i = 0; i < shoal_model_count(model, SHOAL_STATE); i++)
        say("  %10s  %.2e\n", shoal_model_label(model, SHOAL_STATE, i), v->drift[i]);
}

static void say_validation(shoal_archive *archive, const shoal_validation *v, const shoal_model *model)
{
    static const char *const verdicts[] = {"pass", "inconclusive", "fail"};
    say_errors(archive, v);
    say("Reference  %s\n", v->reference);
    say("Sample     %s of %s trajectories, %s values\n", figure_count(v->sampled).text,
        figure_count(v->trajectories).text, figure_count(v->values).text);
    say("Outcome    %" PRId64 " passed, %" PRId64 " undecided, %" PRId64 " wrong, %" PRId64
        " failed in the run\n",
        v->passed, v->undecided, v->wrong, v->failed);
    for (const char *line = v->notes; *line; line += strcspn(line, "\n") + 1)
        say("Note       %.*s\n", (int)strcspn(line, "\n"), line);
    say_cases(archive, v);
    say_failures(v);
    say_convergence(v);
    say_drift(v, model);
    say("\nVerdict: %s. %s\n", verdicts[v->verdict], v->reason);
}

static int validate_and_report(shoal_archive *archive, const shoal_model *model,
                               shoal_validation_options options)
{
    bar_start(true);
    options.progress = show_progress;
    shoal_validation *validation = NULL;
    const shoal_code code = shoal_validate(archive, model, &options, &validation);
    bar_clear();
    if (code)
        return complain(EXIT_ERROR, "%s", shoal_validation_error());
    say_validation(archive, validation, model);
    const int status = validation->verdict == SHOAL_PASS ? EXIT_DONE : EXIT_FAILURES;
    shoal_validation_free(validation);
    return status;
}

static int validate(const Arguments *arguments, __attribute__((unused)) const void *context)
{
    shoal_validation_options options = {0};
    int status = read_options(arguments, &options);
    if (status != EXIT_DONE)
        return status;
    shoal_archive *archive = NULL;
    shoal_model *model = NULL;
    shoal_code code = shoal_archive_open(arguments->operands[0], &archive);
    if (!code)
        code = shoal_archive_load_model(archive, arguments_value(arguments, "model"),
                                        arguments_find(arguments, "trust-model") != NULL, &model);
    status = code ? complain_of(code) : validate_and_report(archive, model, options);
    shoal_model_free(model);
    shoal_archive_close(archive);
    return status;
}

int command_validate(int argc, char **argv) { return command_perform(&VALIDATE, argc, argv, validate, NULL); }
