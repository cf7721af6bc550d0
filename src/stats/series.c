/* Finds the values that a statistic's name stands for. */
#include "base/error.h"
#include "model/model.h"
#include "stats/layout.h"

#include <string.h>

static int64_t axis_length(const shoal_array *array, const char *name, int64_t otherwise)
{
    for (int axis = 0; axis < array->rank; axis++)
        if (strcmp(array->axes[axis], name) == 0)
            return array->shape[axis];
    return otherwise;
}

Series series_of_field(const Plan *plan, int field, const char *name)
{
    const shoal_array *array = &plan->fields[field].array;
    const int64_t width = axis_length(array, "component", 1);
    return (Series){.name = name,
                    .field = field,
                    .timed = axis_length(array, "time", -1) >= 0,
                    .times = axis_length(array, "time", 1),
                    .agents = axis_length(array, "agent", 1),
                    .width = width,
                    .columns = width};
}

static const Series *figure_named(const Series *figures, int count, const char *name)
{
    for (int i = 0; i < count; i++)
        if (strcmp(figures[i].name, name) == 0)
            return &figures[i];
    return NULL;
}

static const char *last_part(const char *path) { return strrchr(path, '/') + 1; }

shoal_code series_figures(Plan *plan, Series figures[MAX_FIGURES], int *count)
{
    const shoal_plan *view = &plan->view;
    *count = 0;
    figures[(*count)++] = series_of_field(plan, FIELD_T_END, "t_end");
    if (view->observation_count > 0)
        figures[(*count)++] = series_of_field(plan, FIELD_MISFIT, "misfit");
    for (int event = 0; event < shoal_model_count(view->model, SHOAL_EVENT); event++) {
        const char *name =
            arena_printf(&plan->arena, "%s_count", shoal_model_label(view->model, SHOAL_EVENT, event));
        if (!name)
            return FAIL_MEMORY();
        figures[(*count)++] =
            series_of_field(plan, plan->event_fields + EVENT_FIELDS * event + EVENT_FIELD_COUNT, name);
    }
    for (int i = 0; i < view->summary_count; i++)
        figures[(*count)++] =
            series_of_field(plan, plan->summary_fields + i, last_part(view->summaries[i].path));
    for (int i = 0; i < view->population_count; i++)
        figures[(*count)++] =
            series_of_field(plan, plan->population_fields + i, last_part(view->populations[i].path));
    for (int field = plan->figure_summary_fields; field < plan->derivative_fields; field++)
        figures[(*count)++] = series_of_field(plan, field, last_part(plan->fields[field].array.path));
    return SHOAL_OK;
}

static shoal_code component_series(const Plan *plan, const char *name, Span span, Series *series)
{
    const shoal_model *model = plan->view.model;
    const int64_t component =
        span.first + (span.group == SHOAL_STATE ? 0 : shoal_model_count(model, SHOAL_STATE));
    if (span.count > 1)
        return FAIL(SHOAL_ERROR_USAGE, "--histogram: '%s' is an array; name one element, such as '%s'", name,
                    model_component_label(model, component));
    const Place *place = &plan->places[component];
    *series = series_of_field(plan, place->field, name);
    series->width = place->width;
    series->column = place->column;
    series->columns = 1;
    return SHOAL_OK;
}

static shoal_code refuse_unknown(const Plan *plan, const Series *figures, int count, const char *name)
{
    Nearest nearest = {.wanted = name};
    for (int64_t component = 0; component < model_component_count(plan->view.model); component++)
        nearest_offer(&nearest, model_component_label(plan->view.model, component));
    for (int i = 0; i < count; i++)
        nearest_offer(&nearest, figures[i].name);
    return FAIL(SHOAL_ERROR_USAGE,
                "--histogram: '%s' is no state, observable, event count, misfit, summary or population "
                "figure of this "
                "run (those need --observe, --summary or --population); did you mean '%s'?",
                name, nearest.best);
}

shoal_code series_find(const Plan *plan, const Series *figures, int count, const char *name, Series *series)
{
    const Series *figure = figure_named(figures, count, name);
    Span span;
    if (model_lookup(plan->view.model, 1U << SHOAL_STATE | 1U << SHOAL_OBSERVABLE, name, &span))
        return figure
                   ? FAIL(
                         SHOAL_ERROR_USAGE,
                         "--histogram: '%s' names both a figure of the run and a member of the model; rename "
                         "the member",
                         name)
                   : component_series(plan, name, span, series);
    if (!figure)
        return refuse_unknown(plan, figures, count, name);
    *series = *figure;
    return SHOAL_OK;
}
