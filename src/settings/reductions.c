/* What is recorded of events, and what is reduced over time, agents and repeats. */
#include "settings/setters.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *statistic_name(shoal_statistic statistic)
{
    static const char *const names[] = {"min",  "max",      "mean",   "std",   "sum",
                                        "gini", "integral", "argmin", "argmax"};
    for (unsigned bit = 0; bit < sizeof names / sizeof *names; bit++)
        if ((unsigned)statistic == 1U << bit)
            return names[bit];
    return NULL;
}

shoal_code shoal_solver_set_record(shoal_solver *solver, const char *event, int64_t count, int64_t skip)
{
    TRY(CHECK_CHANGE(solver));
    Span span = {0};
    TRY(find_name(solver, EVENTS, event, &span));
    TRY(check_range("the number of records", count, 0, SHOAL_MAX_TIMES));
    TRY(check_range("the number of events to skip", skip, 0, SHOAL_MAX_STEPS));
    shoal_event_plan *events = settings_edit(solver)->events + span.first;
    for (int64_t i = 0; i < span.count; i++) {
        events[i].records = count;
        events[i].skip = count > 0 ? skip : 0;
    }
    return SHOAL_OK;
}

shoal_code shoal_solver_set_stop_after(shoal_solver *solver, const char *event, int64_t count)
{
    TRY(CHECK_CHANGE(solver));
    Span span = {0};
    TRY(find_name(solver, EVENTS, event, &span));
    TRY(check_range("the number of events", count, 0, SHOAL_MAX_STEPS));
    for (int64_t i = 0; i < span.count; i++)
        settings_edit(solver)->events[span.first + i].stop_after = count;
    return SHOAL_OK;
}

static void put_reducing(Reducing *list, int64_t *count, Reducing entry)
{
    int64_t at = 0;
    while (at < *count && list[at].component != entry.component)
        at++;
    if (entry.statistics) {
        list[at] = entry;
        *count += at == *count;
    } else if (at < *count) {
        --*count;
        memmove(&list[at], &list[at + 1], (size_t)(*count - at) * sizeof *list);
    }
}

static shoal_code set_reducing(shoal_solver *solver, const char *what, Reducing *list, int64_t *count,
                               const char *name, unsigned statistics)
{
    Span span = {0};
    TRY(find_components(solver, name, &span));
    int64_t figures = span.count * __builtin_popcount(statistics);
    for (int64_t i = 0; i < *count; i++)
        if (list[i].component < span.first || list[i].component >= span.first + span.count)
            figures += __builtin_popcount(list[i].statistics);
    TRY(check_range(what, figures, 0, SHOAL_MAX_REDUCTIONS));
    (void)settings_edit(solver);
    for (int64_t i = 0; i < span.count; i++)
        put_reducing(list, count, (Reducing){span.first + i, statistics});
    return SHOAL_OK;
}

/* Reads a name such as r_mean, unless the model has that name itself. */
static bool names_figure(const shoal_model *model, const char *name, Span *span, shoal_statistic *figure)
{
    char member[256];
    const char *suffix = name ? strrchr(name, '_') : NULL;
    if (!suffix || suffix - name >= (ptrdiff_t)sizeof member ||
        model_lookup(model, STATES | OBSERVABLES, name, span))
        return false;
    (void)snprintf(member, sizeof member, "%.*s", (int)(suffix - name), name);
    for (*figure = SHOAL_MIN; *figure <= SHOAL_GINI; *figure *= 2)
        if (!strcmp(suffix + 1, statistic_name(*figure)))
            return model_lookup(model, STATES | OBSERVABLES, member, span);
    return false;
}

static shoal_code set_figure_summary(shoal_solver *solver, Span span, shoal_statistic figure,
                                     unsigned statistics)
{
    const Settings *settings = settings_of(solver);
    const int64_t first =
        span.first + (span.group == SHOAL_STATE ? 0 : shoal_model_count(settings->model, SHOAL_STATE));
    FigureSummary list[SHOAL_MAX_REDUCTIONS];
    int64_t count = 0, total = span.count * __builtin_popcount(statistics);
    for (int64_t i = 0; i < settings->figure_summary_count; i++) {
        const FigureSummary old = settings->figure_summaries[i];
        if (old.figure != figure || old.component < first || old.component >= first + span.count) {
            list[count++] = old;
            total += __builtin_popcount(old.statistics);
        }
    }
    TRY(check_range("the number of summaries", total, 0, SHOAL_MAX_REDUCTIONS));
    for (int64_t i = 0; statistics && i < span.count; i++)
        list[count++] = (FigureSummary){first + i, figure, statistics};
    memcpy(settings_edit(solver)->figure_summaries, list, (size_t)count * sizeof *list);
    settings_edit(solver)->figure_summary_count = count;
    return SHOAL_OK;
}

shoal_code shoal_solver_set_summary(shoal_solver *solver, const char *name, unsigned statistics)
{
    TRY(CHECK_CHANGE(solver));
    if (statistics & ~(unsigned)SUMMARY_STATISTICS)
        return FAIL(SHOAL_ERROR_USAGE,
                    "a summary over time is one of min, max, mean, std, integral, argmin and argmax");
    Settings *settings = settings_of(solver);
    Span span;
    shoal_statistic figure = SHOAL_MIN;
    if (names_figure(settings->model, name, &span, &figure))
        return set_figure_summary(solver, span, figure, statistics);
    return set_reducing(solver, "the number of summaries", settings->summaries, &settings->summary_count,
                        name, statistics);
}

shoal_code shoal_solver_set_population(shoal_solver *solver, const char *name, unsigned statistics)
{
    TRY(CHECK_CHANGE(solver));
    if (statistics & ~(unsigned)POPULATION_STATISTICS)
        return FAIL(SHOAL_ERROR_USAGE, "a population figure is one of gini, mean, std, min, max and sum");
    Settings *settings = settings_of(solver);
    return set_reducing(solver, "the number of population figures", settings->populations,
                        &settings->population_count, name, statistics);
}

shoal_code shoal_solver_set_from(shoal_solver *solver, double time)
{
    TRY(check_finite("the end of the transient", time));
    return STORE(solver, from, time);
}

shoal_code shoal_solver_set_stats(shoal_solver *solver, bool on) { return STORE(solver, stats, on); }

static shoal_code check_histogram(const char *name, double low, double high, int64_t bins)
{
    if (!name || !*name)
        return FAIL(SHOAL_ERROR_USAGE, "a name is missing");
    TRY(check_range("the number of bins", bins, 0, SHOAL_MAX_BINS));
    if (bins == 0)
        return SHOAL_OK;
    TRY(check_finite("a histogram's lower edge", low));
    TRY(check_finite("a histogram's upper edge", high));
    if (low >= high)
        return FAIL(SHOAL_ERROR_USAGE, "a histogram's lower edge must be below its upper edge");
    return check_finite("a histogram's width", high - low);
}

shoal_code shoal_solver_set_histogram(shoal_solver *solver, const char *name, double low, double high,
                                      int64_t bins)
{
    TRY(CHECK_CHANGE(solver));
    TRY(check_histogram(name, low, high, bins));
    Binning *list = settings_of(solver)->histograms;
    int64_t at = 0, *count = &settings_of(solver)->histogram_count;
    while (at < *count && strcmp(list[at].name, name) != 0)
        at++;
    if (bins > 0) {
        TRY(check_range("the number of histograms", at + 1, 1, SHOAL_MAX_REDUCTIONS));
        char *owned = at < *count ? list[at].name : strdup(name);
        if (!owned)
            return FAIL_MEMORY();
        list[at] = (Binning){owned, low, high, bins};
        *count += at == *count;
    } else if (at < *count) {
        free(list[at].name);
        --*count;
        memmove(&list[at], &list[at + 1], (size_t)(*count - at) * sizeof *list);
    }
    (void)settings_edit(solver);
    return SHOAL_OK;
}
