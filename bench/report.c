/* The results as a table, and as JSON. */
#include "bench.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

static const char *const states[] = {"waiting", "measured", "skipped", "failed"};
static const char *const units[] = {"x", "x", "ms", "%"};
static const char *const bounds[] = {">=", "<=", "<=", ">="};

static const char *timing(const Curve *curve)
{
    return times_kernels(curve->entry) && curve->entry->peer->run != run_startup ? "kernel" : "host";
}

void print_heading(void)
{
    printf("Shoal %s on %s%s%s, %d threads%s\n", shoal_version(), bench->gpu, bench->gpu[0] ? " and " : "",
           bench->cpu, bench->threads, bench->quick ? " (quick: ensembles are too small to judge by)" : "");
    printf("entry, trajectories, what is timed[, registers + local bytes]: -log10 rtol=ms(error) ...\n");
}

void print_curve(const Curve *curve)
{
    printf("%-42s", curve->name);
    if (curve->state != MEASURED) {
        printf(" %s: %s\n", states[curve->state], curve->note);
        return;
    }
    printf(" %lld %s", (long long)curve->count, timing(curve));
    if (curve->registers)
        printf(" %d+%d", curve->registers, curve->local_bytes);
    printf(":");
    for (const Point *point = curve->points; point < curve->points + curve->point_count; point++) {
        if (isnan(point->rtol))
            printf(" %.4g", 1e3 * point->seconds);
        else
            printf(" %.0f=%.4g", -log10(point->rtol), 1e3 * point->seconds);
        if (!isnan(point->error))
            printf("(%.1e)", point->error);
        if (point->failures)
            printf("[%lld failed]", (long long)point->failures);
        if (curve->point_count == 1 && point->steps > 0)
            printf(", %.4g G steps/s", 1e-9 * point->steps / point->seconds);
    }
    printf("\n");
}

static bool was_chosen(const Workload *workload)
{
    for (int i = 0; i < bench->curve_count; i++)
        if (bench->curves[i].workload == workload)
            return true;
    return false;
}

static void print_target(const Target *target)
{
    Verdict verdict;
    const bool known = judge(target, bench->curves, bench->curve_count, &verdict);
    char goal[32] = "";
    if (!known && !verdict.ours)
        return;
    if (target->goal > 0)
        (void)snprintf(goal, sizeof goal, "%s %g", bounds[target->measure], target->goal);
    if (!known) {
        printf("%-58s the curves share no error\n", target->label);
        return;
    }
    printf("%-58s %7.*f %-2s %-8s %-6s %s", target->label, verdict.value < 100 ? 2 : 0, verdict.value,
           units[target->measure], goal,
           !goal[0]                          ? ""
           : goal_met(target, verdict.value) ? "met"
                                             : "MISSED",
           verdict.ours->entry->variant);
    if (target->theirs)
        printf(" : %s", verdict.theirs->entry->variant);
    if (!isnan(verdict.error))
        printf(" at %.1e%s", verdict.error, verdict.extrapolated ? ", off the curve" : "");
    printf("\n");
}

void print_targets(void)
{
    int unknown = 0;
    Verdict verdict;
    printf("\n%-58s %-10s %-15s %s\n", "figure", "  value", "goal", "ours : theirs");
    for (const Workload *const *workload = workloads; *workload; workload++)
        for (int i = 0; i < (*workload)->target_count && was_chosen(*workload); i++) {
            print_target(&(*workload)->targets[i]);
            unknown += !judge(&(*workload)->targets[i], bench->curves, bench->curve_count, &verdict);
        }
    if (unknown)
        printf("%d figures lack an entry that was not chosen, was skipped, or failed\n", unknown);
    printf("%.1f s in all: %.1f to prepare", bench->elapsed, bench->preparation);
    for (const Workload *const *workload = workloads; *workload; workload++) {
        double elapsed = 0;
        for (int i = 0; i < bench->curve_count; i++)
            elapsed += bench->curves[i].workload == *workload ? bench->curves[i].elapsed : 0;
        if (elapsed > 0)
            printf(", %.1f for %s", elapsed, (*workload)->name);
    }
    printf("\n");
}

/* ---- JSON. Write errors are found at the end. ---- */

static void put_text(FILE *file, const char *text)
{
    (void)fputc('"', file);
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        (void)fprintf(file, *c < ' ' || *c == '"' || *c == '\\' ? "\\u%04x" : "%c", *c);
    (void)fputc('"', file);
}

static void text_member(FILE *file, const char *before, const char *key, const char *text)
{
    (void)fprintf(file, "%s\"%s\": ", before, key);
    put_text(file, text);
}

static void number_member(FILE *file, const char *before, const char *key, double number)
{
    (void)fprintf(file, isfinite(number) ? "%s\"%s\": %.9g" : "%s\"%s\": null", before, key, number);
}

static void put_curve(FILE *file, const Curve *curve)
{
    text_member(file, "\n  {", "name", curve->name);
    text_member(file, ", ", "workload", curve->workload->name);
    text_member(file, ", ", "options", curve->entry->options);
    text_member(file, ", ", "state", states[curve->state]);
    text_member(file, ", ", "note", curve->note);
    text_member(file, ",\n   ", "timing", timing(curve));
    number_member(file, ", ", "trajectories", (double)curve->count);
    number_member(file, ", ", "registers", curve->registers);
    number_member(file, ", ", "local_bytes", curve->local_bytes);
    number_member(file, ", ", "elapsed", curve->elapsed);
    (void)fputs(", \"points\": [", file);
    for (const Point *point = curve->points; point < curve->points + curve->point_count; point++) {
        number_member(file, point == curve->points ? "\n    {" : ",\n    {", "rtol", point->rtol);
        number_member(file, ", ", "error", point->error);
        number_member(file, ", ", "seconds", point->seconds);
        number_member(file, ", ", "steps", point->steps);
        number_member(file, ", ", "runs", point->runs);
        number_member(file, ", ", "failures", (double)point->failures);
        (void)fputc('}', file);
    }
    (void)fputs("]}", file);
}

static void put_target(FILE *file, const Workload *workload, const Target *target)
{
    Verdict verdict;
    const bool known = judge(target, bench->curves, bench->curve_count, &verdict);
    text_member(file, "\n  {", "label", target->label);
    text_member(file, ", ", "workload", workload->name);
    number_member(file, ", ", "value", verdict.value);
    text_member(file, ", ", "unit", units[target->measure]);
    text_member(file, ", ", "bound", bounds[target->measure]);
    number_member(file, ", ", "goal", target->goal > 0 ? target->goal : NAN);
    if (known) {
        text_member(file, ",\n   ", "ours", verdict.ours->name);
        text_member(file, ", ", "theirs", target->theirs ? verdict.theirs->name : "");
        number_member(file, ", ", "error", verdict.error);
        (void)fprintf(file, ", \"extrapolated\": %s", verdict.extrapolated ? "true" : "false");
    }
    if (known && target->goal > 0)
        (void)fprintf(file, ", \"met\": %s", goal_met(target, verdict.value) ? "true" : "false");
    (void)fputc('}', file);
}

bool write_json(FILE *file, char **argv)
{
    const time_t now = time(NULL);
    char date[16];
    (void)strftime(date, sizeof date, "%F", gmtime(&now));
    text_member(file, "{", "version", shoal_version());
    text_member(file, ", ", "date", date);
    text_member(file, ", ", "gpu", bench->gpu);
    text_member(file, ", ", "cpu", bench->cpu);
    number_member(file, ", ", "threads", bench->threads);
    (void)fprintf(file, ", \"quick\": %s,\n \"arguments\": [", bench->quick ? "true" : "false");
    for (char **argument = argv + 1; *argument; argument++) {
        (void)fputs(argument > argv + 1 ? ", " : "", file);
        put_text(file, *argument);
    }
    (void)fputs("],\n \"entries\": [", file);
    for (int i = 0; i < bench->curve_count; i++) {
        (void)fputs(i ? "," : "", file);
        put_curve(file, &bench->curves[i]);
    }
    (void)fputs("],\n \"figures\": [", file);
    const char *separator = "";
    for (const Workload *const *workload = workloads; *workload; workload++)
        for (int i = 0; i < (*workload)->target_count && was_chosen(*workload); i++, separator = ",") {
            (void)fputs(separator, file);
            put_target(file, *workload, &(*workload)->targets[i]);
        }
    (void)fputs("]}\n", file);
    return !fflush(file) && !ferror(file);
}
