#include "io/archive/layout.h"

#include "base/error.h"
#include "base/util.h"
#include "model/model.h"
#include "stats/stats.h"

enum { AXIS_BLOCK = 1 << 17 };

Stored layout_stored(const Plan *plan, const shoal_array *array)
{
    const char *last = array->axes[array->rank - 1];
    const bool states = array_rows(array) == ROWS_TRAJECTORIES &&
                        !starts_with(array->path, "/sensitivity/") &&
                        (strcmp(last, "component") == 0 || strcmp(last, "state_component") == 0 ||
                         strcmp(last, "observable") == 0);
    return states && plan->view.precision == SHOAL_F32 ? STORED_FLOAT : (Stored)array->type;
}

int64_t layout_bytes(const shoal_solver *solver)
{
    const Plan *plan = &solver->plan;
    int64_t bytes = plan->view.keep_none ? 0 : plus_rows(0, plan->view.count, sizeof(int64_t));
    for (int i = 0; i < plan->field_count; i++) {
        const shoal_array *array = &plan->fields[i].array;
        if (plan->fields[i].kept && plan->fields[i].row_bytes > 0)
            bytes = plus_rows(bytes, plan->view.count,
                              array_width(array) * stored_bytes(layout_stored(plan, array)));
    }
    int64_t count = 0;
    const shoal_array *arrays = solver->stats ? stats_arrays(solver->stats, &count) : NULL;
    for (int64_t i = 0; i < count; i++)
        bytes = plus_rows(bytes, arrays[i].shape[0], array_row_bytes(&arrays[i]));
    for (int64_t i = 0; i < plan->view.sweep_count; i++)
        bytes = plus_rows(bytes, plan->view.sweeps[i].count, sizeof(double));
    return bytes;
}

/* Without a list of components, the first `count`. */
static void add_components(Builder *builder, const shoal_model *model, const char *path,
                           const int64_t *components, int64_t count)
{
    const char *labels[2 * SHOAL_MAX_STATES];
    for (int64_t i = 0; i < count; i++)
        labels[i] = model_component_label(model, components ? components[i] : i);
    builder_add_list(builder, path, NULL, STORED_TEXT, count, labels);
}

static bool records_observables(const Plan *plan)
{
    for (int f = plan->event_fields; f < plan->summary_fields; f += EVENT_FIELDS)
        if (plan->fields[f + EVENT_FIELD_OBSERVABLES].kept)
            return true;
    return false;
}

static void add_observables(Builder *builder, const shoal_model *model)
{
    int64_t components[SHOAL_MAX_STATES];
    const int64_t count = shoal_model_count(model, SHOAL_OBSERVABLE);
    for (int64_t i = 0; i < count; i++)
        components[i] = shoal_model_count(model, SHOAL_STATE) + i;
    add_components(builder, model, "/observable", components, count);
}

static void add_scales(Builder *builder, const Plan *plan)
{
    const shoal_plan *view = &plan->view;
    builder_add_list(builder, "/time", NULL, STORED_DOUBLE, view->time_count, view->times);
    add_components(builder, view->model, "/component", view->components, view->component_count);
    add_components(builder, view->model, "/state_component", NULL,
                   shoal_model_count(view->model, SHOAL_STATE));
    if (records_observables(plan))
        add_observables(builder, view->model);
    if (view->agents > 0 && plan->settings->network.labels)
        builder_add_list(builder, "/agent", NULL, STORED_TEXT, view->agents, plan->settings->network.labels);
    if (view->keep_none)
        return;
    builder_add_list(builder, "/trajectory", NULL, STORED_INT64, view->count, NULL);
    builder_add_list(builder, "/input", NULL, STORED_TEXT, view->input_count, view->inputs);
    if (view->agent_input_count > 0)
        builder_add_list(builder, "/agent_input", NULL, STORED_TEXT, view->agent_input_count,
                         view->agent_inputs);
}

static void add_grid(Builder *builder, shoal_solver *solver)
{
    const shoal_plan *view = &solver->plan.view;
    double *values = arena_take(&builder->arena, AXIS_BLOCK, sizeof *values);
    builder_keep(builder, values ? SHOAL_OK : FAIL_MEMORY());
    for (int64_t sweep = 0; sweep < view->sweep_count; sweep++) {
        const shoal_axis *axis = &view->sweeps[sweep];
        const char *path = builder_path(builder, "/grid/%s", axis->name);
        builder_add_list(builder, path, NULL, STORED_DOUBLE, axis->count, NULL);
        for (int64_t first = 0; first < axis->count && builder->code == SHOAL_OK; first += AXIS_BLOCK) {
            const int64_t count = min_i64(AXIS_BLOCK, axis->count - first);
            builder_keep(builder, shoal_solver_get_axis(solver, sweep, first, count, values));
            builder_write(builder, path, STORED_DOUBLE, first, count, values);
        }
    }
}

static void add_fields(Builder *builder, const Plan *plan)
{
    for (int i = 0; i < plan->field_count; i++) {
        const Field *field = &plan->fields[i];
        if (field->kept && field->row_bytes > 0)
            builder_add(builder, &field->array, layout_stored(plan, &field->array));
    }
    /* Readers need not ask whether anything varies. */
    const shoal_array no_inputs = {
        .path = "/inputs", .rank = 2, .shape = {plan->view.count, 0}, .axes = {"trajectory", "input"}};
    if (!plan->view.keep_none && plan->view.input_count == 0)
        builder_add(builder, &no_inputs, STORED_DOUBLE);
}

static void add_statistics(Builder *builder, const Plan *plan, const Stats *stats)
{
    builder_add_list(builder, "/stats/point", NULL, STORED_INT64,
                     plan_point_count(plan, plan->view.first, plan->view.count), NULL);
    int64_t count = 0;
    const char *const *labels = stats_input_labels(stats, &count);
    if (count > 0)
        builder_add_list(builder, "/stats/point_input", NULL, STORED_TEXT, count, labels);
    const shoal_array *arrays = stats_constants(stats, &count);
    for (int64_t i = 0; i < count; i++)
        builder_add(builder, &arrays[i], (Stored)arrays[i].type);
    arrays = stats_arrays(stats, &count);
    for (int64_t i = 0; i < count; i++)
        builder_add(builder, &arrays[i], (Stored)arrays[i].type);
}

void layout_results(Builder *builder, shoal_solver *solver)
{
    add_scales(builder, &solver->plan);
    add_grid(builder, solver);
    if (solver->stats)
        add_statistics(builder, &solver->plan, solver->stats);
    add_fields(builder, &solver->plan);
}
