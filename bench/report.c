/* The results as a table, and as JSON. */
#include "bench.h"

#include <dlfcn.h>
#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <time.h>

static const char *const states[] = {"waiting", "measured", "skipped", "failed"};
static const char *const units[] = {"x", "x", "ms", "%"};
static const char *const bounds[] = {">=", "<=", "<=", ">="};

static const char *timing(const Curve *curve)
{
    if (curve->entry->cpu_time)
        return "cpu";
    return times_kernels(curve->entry) && curve->entry->peer->run != run_startup ? "kernel" : "host";
}

/* The file that holds the library, which LD_LIBRARY_PATH can choose. */
static const char *library(void)
{
    Dl_info info;
    return dladdr(shoal_version(), &info) ? info.dli_fname : "";
}

void print_heading(void)
{
    printf("Shoal %s on %s%s%s, %d threads%s\n", shoal_version(), bench->gpu, bench->gpu[0] ? " and " : "",
           bench->cpu, bench->threads, bench->quick ? " (quick: ensembles are too small to judge by)" : "");
    printf("library: %s\n", library());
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

static json_t *number(double value) { return isfinite(value) ? json_real(value) : json_null(); }

static json_t *curve_json(const Curve *curve)
{
    json_t *points = json_array();
    for (const Point *p = curve->points; p < curve->points + curve->point_count; p++)
        json_array_append_new(points, json_pack("{so so so so si sI}", "rtol", number(p->rtol), "error",
                                                number(p->error), "seconds", number(p->seconds), "steps",
                                                number(p->steps), "runs", p->runs, "failures",
                                                (json_int_t)p->failures));
    /* A note that was cut inside a character is not UTF-8, and becomes null. */
    return json_pack("{ss ss ss ss so? ss sI si si sf so}", "name", curve->name, "workload",
                     curve->workload->name, "options", curve->entry->options, "state", states[curve->state],
                     "note", json_string(curve->note), "timing", timing(curve), "trajectories",
                     (json_int_t)curve->count, "registers", curve->registers, "local_bytes",
                     curve->local_bytes, "elapsed", curve->elapsed, "points", points);
}

static json_t *target_json(const Workload *workload, const Target *target)
{
    Verdict verdict;
    const bool known = judge(target, bench->curves, bench->curve_count, &verdict);
    json_t *figure =
        json_pack("{ss ss so ss ss so}", "label", target->label, "workload", workload->name, "value",
                  number(verdict.value), "unit", units[target->measure], "bound", bounds[target->measure],
                  "goal", number(target->goal > 0 ? target->goal : NAN));
    if (known)
        json_object_update_new(figure,
                               json_pack("{ss ss so sb}", "ours", verdict.ours->name, "theirs",
                                         target->theirs ? verdict.theirs->name : "", "error",
                                         number(verdict.error), "extrapolated", verdict.extrapolated));
    if (known && target->goal > 0)
        json_object_set_new(figure, "met", json_boolean(goal_met(target, verdict.value)));
    return figure;
}

bool write_json(void)
{
    if (!bench->json)
        return true;
    const time_t now = time(NULL);
    char date[16];
    json_t *arguments = json_array(), *entries = json_array(), *figures = json_array();
    (void)strftime(date, sizeof date, "%F", gmtime(&now));
    for (char **word = bench->arguments; *word; word++)
        json_array_append_new(arguments, json_string(*word));
    for (int i = 0; i < bench->curve_count; i++)
        json_array_append_new(entries, curve_json(&bench->curves[i]));
    for (const Workload *const *workload = workloads; *workload; workload++)
        for (int i = 0; i < (*workload)->target_count && was_chosen(*workload); i++)
            json_array_append_new(figures, target_json(*workload, &(*workload)->targets[i]));
    json_t *results = json_pack("{ss so? ss ss ss si sb so so so}", "version", shoal_version(), "library",
                                json_string(library()), "date", date, "gpu", bench->gpu, "cpu", bench->cpu,
                                "threads", bench->threads, "quick", bench->quick, "arguments", arguments,
                                "entries", entries, "figures", figures);
    const bool written = json_dump_file(results, bench->json, JSON_INDENT(1) | JSON_REAL_PRECISION(9)) == 0;
    json_decref(results);
    return written;
}
