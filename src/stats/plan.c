/* Chooses the reductions that a plan asks for. */
#include "base/error.h"
#include "base/util.h"
#include "stats/layout.h"
#include "stats/moments.h"

#include <inttypes.h>

static shoal_code add_moments(Stats *stats, const Series *series)
{
    const int64_t samples = times_capped(stats->plan->view.repeats, series->agents);
    if (samples > STATS_MAX_SAMPLES)
        return FAIL(SHOAL_ERROR_USAGE,
                    "--stats would pool %" PRId64
                    " samples (repeats times agents) at each point; the limit is "
                    "%" PRId64,
                    samples, STATS_MAX_SAMPLES);
    return layout_moments(stats, series);
}

static shoal_code add_reductions(Stats *stats, Plan *plan)
{
    const Settings *settings = plan->settings;
    Series figures[MAX_FIGURES];
    int figure_count = 0;
    TRY(series_figures(plan, figures, &figure_count));
    if (settings->stats && plan->fields[FIELD_STATE].row_bytes > 0) {
        const Series components = series_of_field(plan, FIELD_STATE, NULL);
        TRY(add_moments(stats, &components));
    }
    for (int i = 0; settings->stats && i < figure_count; i++)
        TRY(add_moments(stats, &figures[i]));
    for (int64_t i = 0; i < settings->histogram_count; i++) {
        const Binning *binning = &settings->histograms[i];
        Series series;
        TRY(series_find(plan, figures, figure_count, binning->name, &series));
        TRY(layout_histogram(stats, &series, binning->low, binning->high, binning->bins));
    }
    return layout_statuses(stats);
}

static shoal_code add_inputs(Stats *stats, const Plan *plan)
{
    stats->inputs = arena_take(stats->arena, plan->view.input_count, sizeof *stats->inputs);
    stats->input_labels = arena_take(stats->arena, plan->view.input_count, sizeof *stats->input_labels);
    if (!stats->inputs || !stats->input_labels)
        return FAIL_MEMORY();
    for (int64_t i = 0; i < plan->view.input_count; i++) {
        const int32_t kind = plan->inputs.inputs[i].kind;
        if (kind == INPUT_LINEAR || kind == INPUT_LOG || kind == INPUT_LIST) {
            stats->inputs[stats->input_count] = i;
            stats->input_labels[stats->input_count++] = plan->view.inputs[i];
        }
    }
    layout_inputs(stats);
    return SHOAL_OK;
}

shoal_code stats_plan(Plan *plan, Stats **stats)
{
    *stats = NULL;
    if (!plan->settings->stats && plan->settings->histogram_count == 0)
        return SHOAL_OK;
    Stats *made = NULL;
    TRY(layout_create(&plan->arena, plan_point_count(plan, plan->view.first, plan->view.count), &made));
    made->plan = plan;
    TRY(add_reductions(made, plan));
    TRY(add_inputs(made, plan));
    TRY(layout_check(made));
    *stats = made;
    return SHOAL_OK;
}
