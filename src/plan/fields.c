/* The arrays that a run makes for each trajectory. */
#include "integrators/abi/instants.h"
#include "plan/stages.h"

typedef struct Axis {
    const char *name; /* NULL to leave the axis out */
    int64_t length;
} Axis;

static const Axis no_axis = {NULL, 0};

/* No machine holds one trajectory's field past this size; it also keeps sums of sizes from overflowing. */
static const int64_t most_row_bytes = INT64_C(1) << 40;

static shoal_code set_field(Plan *plan, int index, const char *path, shoal_type type, Axis a, Axis b, Axis c)
{
    if (!path)
        return FAIL_MEMORY();
    Field *field = &plan->fields[index];
    *field = (Field){.array = {path, type, 1, {plan->view.count}, {"trajectory"}, NULL},
                     .row_bytes = type == SHOAL_UINT8 ? 1 : 8};
    const Axis axes[] = {a, b, c};
    for (size_t i = 0; i < COUNT_OF(axes); i++) {
        if (axes[i].name) {
            field->array.axes[field->array.rank] = axes[i].name;
            field->array.shape[field->array.rank++] = axes[i].length;
            field->row_bytes = times_capped(field->row_bytes, axes[i].length);
        }
    }
    if (field->row_bytes > most_row_bytes)
        return REFUSE("one trajectory's %s would take over a terabyte; save less", path);
    field->kept = field->row_bytes > 0 && !plan->view.keep_none && index != FIELD_WATCHED;
    field->floats = plan->view.precision == SHOAL_F32 && !plan->view.agents &&
                    (index == FIELD_STATE || index == FIELD_STATE_END || index == FIELD_WATCHED);
    return SHOAL_OK;
}

static shoal_code add_field(Plan *plan, const char *path, shoal_type type, Axis a, Axis b)
{
    return set_field(plan, plan->field_count++, path, type, a, b, no_axis);
}

static void watch(Plan *plan, int64_t component)
{
    if (plan->columns[component] == UNSAVED)
        plan->columns[component] = (int16_t)(WATCHED_COLUMN_0 + plan->launch.watched_width++);
}

/* Chooses the columns of /state, and watches the other components that a reduction needs. */
static shoal_code place_components(Plan *plan)
{
    const Settings *settings = plan->settings;
    const int64_t all = model_component_count(settings->model),
                  states = shoal_model_count(settings->model, SHOAL_STATE);
    const bool named = settings->keep_rule == KEEP_NAMED;
    int64_t *components = NULL;
    TAKE(components, plan, all);
    TAKE(plan->columns, plan, all);
    TAKE(plan->places, plan, all);
    for (int64_t c = 0; c < all; c++)
        plan->columns[c] = UNSAVED;
    plan->view.component_count = named                                      ? settings->kept_count
                                 : plan->view.keep_none && !settings->stats ? 0
                                                                            : all;
    for (int64_t column = 0; column < plan->view.component_count; column++) {
        components[column] = named ? settings->kept[column] : column;
        plan->columns[components[column]] = (int16_t)column;
    }
    plan->view.components = components;
    plan->launch.state_width = (int32_t)plan->view.component_count;

    for (int64_t i = 0; i < settings->population_count; i++)
        watch(plan, settings->populations[i].component);
    for (int64_t i = 0; i < settings->histogram_count; i++) {
        Span span;
        if (model_lookup(settings->model, 1U << SHOAL_STATE | 1U << SHOAL_OBSERVABLE,
                         settings->histograms[i].name, &span))
            for (int64_t j = 0; j < span.count; j++)
                watch(plan, span.first + j + (span.group == SHOAL_OBSERVABLE ? states : 0));
    }
    for (int64_t c = 0; c < all; c++) {
        const int column = plan->columns[c];
        if (column >= WATCHED_COLUMN_0)
            plan->places[c] = (Place){FIELD_WATCHED, column - WATCHED_COLUMN_0, plan->launch.watched_width};
        else if (column != UNSAVED)
            plan->places[c] = (Place){FIELD_STATE, column, plan->launch.state_width};
    }
    return SHOAL_OK;
}

static shoal_code add_observed(Plan *plan)
{
    const Axis rows = {"observation", plan->view.observation_width};
    if (rows.length == 0)
        return SHOAL_OK;
    TRY(set_field(plan, FIELD_OBSERVED_VALUE, "/observed/value", SHOAL_DOUBLE, rows, no_axis, no_axis));
    TRY(set_field(plan, FIELD_OBSERVED_TIME, "/observed/time", SHOAL_DOUBLE, rows, no_axis, no_axis));
    return set_field(plan, FIELD_MISFIT, "/misfit", SHOAL_DOUBLE, no_axis, no_axis, no_axis);
}

static shoal_code add_events(Plan *plan, Axis states)
{
    plan->event_fields = plan->field_count;
    for (int64_t e = 0; e < shoal_model_count(plan->view.model, SHOAL_EVENT); e++) {
        const char *name = shoal_model_label(plan->view.model, SHOAL_EVENT, e);
        const shoal_event_plan *event = &plan->view.events[e];
        const Axis records = {"record", event->records};
        if (event->skip > SHOAL_MAX_STEPS || event->stop_after > SHOAL_MAX_STEPS)
            return REFUSE("no trajectory can meet %s more than %lld times", name, (long long)SHOAL_MAX_STEPS);
        if (event->records && plan->view.keep_none)
            return REFUSE("--record writes rows for each trajectory, which --keep none leaves out; keep one "
                          "state instead");
        plan->launch.events[e] = (EventOutput){.records = (int32_t)event->records,
                                               .skip = (int32_t)event->skip,
                                               .stop_after = (int32_t)event->stop_after};
        TRY(add_field(plan, arena_printf(&plan->arena, "/events/%s/time", name), SHOAL_DOUBLE, records,
                      no_axis));
        TRY(add_field(plan, arena_printf(&plan->arena, "/events/%s/state", name), SHOAL_DOUBLE, records,
                      states));
        TRY(add_field(plan, arena_printf(&plan->arena, "/events/%s/observables", name), SHOAL_DOUBLE, records,
                      (Axis){"observable", shoal_model_count(plan->view.model, SHOAL_OBSERVABLE)}));
        TRY(add_field(plan, arena_printf(&plan->arena, "/events/%s/count", name), SHOAL_INT64, no_axis,
                      no_axis));
    }
    return SHOAL_OK;
}

/* One field for each statistic of each request. */
static shoal_code add_reductions(Plan *plan, const char *group, const Reducing *requests,
                                 int64_t request_count, Axis axis, const shoal_reduction **listed,
                                 int64_t *count)
{
    shoal_reduction *reductions = NULL;
    TAKE(reductions, plan, SHOAL_MAX_REDUCTIONS);
    for (int64_t i = 0; i < request_count; i++) {
        for (unsigned statistic = SHOAL_MIN; statistic <= requests[i].statistics; statistic *= 2) {
            if (!(requests[i].statistics & statistic))
                continue;
            if (*count == SHOAL_MAX_REDUCTIONS)
                return REFUSE("more than the limit of %d %s figures", SHOAL_MAX_REDUCTIONS, group);
            const char *path = arena_printf(&plan->arena, "/%s/%s_%s", group,
                                            model_component_label(plan->view.model, requests[i].component),
                                            statistic_name((shoal_statistic)statistic));
            reductions[(*count)++] =
                (shoal_reduction){requests[i].component, (shoal_statistic)statistic, path};
            TRY(add_field(plan, path, SHOAL_DOUBLE, axis, no_axis));
        }
    }
    *listed = reductions;
    return SHOAL_OK;
}

int plan_figure_field(const Plan *plan, int64_t component, shoal_statistic figure)
{
    for (int i = 0; i < plan->view.population_count; i++)
        if (plan->view.populations[i].component == component && plan->view.populations[i].statistic == figure)
            return plan->population_fields + i;
    return -1;
}

static shoal_code add_figure_summary(Plan *plan, const FigureSummary *summary)
{
    const char *label = model_component_label(plan->view.model, summary->component),
               *figure = statistic_name(summary->figure);
    if (plan_figure_field(plan, summary->component, summary->figure) < 0)
        return REFUSE("--summary %s_%s is of a population figure, so it needs --population %s:%s", label,
                      figure, label, figure);
    if (plan->view.time_count - plan->first_summarised < 2)
        return REFUSE("--summary %s_%s sees only the save times, and needs at least two%s; give --save N",
                      label, figure, plan->first_summarised > 0 ? " from --from on" : "");
    for (unsigned statistic = SHOAL_MIN; statistic <= summary->statistics; statistic *= 2)
        if (summary->statistics & statistic)
            TRY(add_field(plan,
                          arena_printf(&plan->arena, "/summary/%s_%s_%s", label, figure,
                                       statistic_name((shoal_statistic)statistic)),
                          SHOAL_DOUBLE, no_axis, no_axis));
    return SHOAL_OK;
}

/* A network has no other summaries, so these have their room among the fields. */
static shoal_code add_figure_summaries(Plan *plan)
{
    while (plan->settings->figure_summary_count > 0 && plan->first_summarised < plan->view.time_count &&
           !has_reached(plan->view.t0, plan->launch.saves[plan->first_summarised], plan->launch.from))
        plan->first_summarised++;
    plan->figure_summary_fields = plan->field_count;
    for (int64_t i = 0; i < plan->settings->figure_summary_count; i++)
        TRY(add_figure_summary(plan, &plan->settings->figure_summaries[i]));
    return SHOAL_OK;
}

/* Each is shaped like the field that it differentiates. */
static shoal_code add_derivatives(Plan *plan)
{
    static const struct {
        const char *name;
        int of;
    } kinds[DERIVATIVE_KINDS] = {[DERIVATIVE_STATE] = {"state", FIELD_STATE},
                                 [DERIVATIVE_STATE_END] = {"state_end", FIELD_STATE_END},
                                 [DERIVATIVE_T_END] = {"t_end", FIELD_T_END},
                                 [DERIVATIVE_OBSERVED] = {"observed", FIELD_OBSERVED_VALUE},
                                 [DERIVATIVE_MISFIT] = {"misfit", FIELD_MISFIT}};
    plan->derivative_fields = plan->field_count;
    for (int64_t i = 0; i < plan->view.sensitivity_count * DERIVATIVE_KINDS; i++) {
        const char *name =
            settings_slot_label(plan->settings, plan->view.sensitivities[i / DERIVATIVE_KINDS]);
        Field *field = &plan->fields[plan->field_count++];
        *field = plan->fields[kinds[i % DERIVATIVE_KINDS].of];
        field->floats = false;
        field->array.path =
            arena_printf(&plan->arena, "/sensitivity/%s/%s", name, kinds[i % DERIVATIVE_KINDS].name);
        if (!field->array.path)
            return FAIL_MEMORY();
    }
    return SHOAL_OK;
}

shoal_code plan_fields(Plan *plan)
{
    TRY(place_components(plan));
    const Settings *settings = plan->settings;
    shoal_plan *view = &plan->view;
    const Axis time = {"time", view->time_count}, agent = {view->agents ? "agent" : NULL, view->agents};
    const Axis states = {"state_component", shoal_model_count(view->model, SHOAL_STATE)};
    TRY(set_field(plan, FIELD_STATE, "/state", SHOAL_DOUBLE, time, agent,
                  (Axis){"component", view->component_count}));
    TRY(set_field(plan, FIELD_STATE_END, "/state_end", SHOAL_DOUBLE, agent, states, no_axis));
    TRY(set_field(plan, FIELD_INPUTS, "/inputs", SHOAL_DOUBLE, (Axis){"input", view->input_count}, no_axis,
                  no_axis));
    TRY(set_field(plan, FIELD_AGENT_INPUTS, "/agent_inputs", SHOAL_DOUBLE, agent,
                  (Axis){"agent_input", view->agent_input_count}, no_axis));
    TRY(set_field(plan, FIELD_STATUS, "/status", SHOAL_UINT8, no_axis, no_axis, no_axis));
    TRY(set_field(plan, FIELD_T_END, "/t_end", SHOAL_DOUBLE, no_axis, no_axis, no_axis));
    TRY(set_field(plan, FIELD_ACCEPTED, "/steps_accepted", SHOAL_INT64, no_axis, no_axis, no_axis));
    TRY(set_field(plan, FIELD_REJECTED, "/steps_rejected", SHOAL_INT64, no_axis, no_axis, no_axis));
    TRY(set_field(plan, FIELD_WATCHED, "/state", SHOAL_DOUBLE, time, agent,
                  (Axis){"component", plan->launch.watched_width}));
    TRY(add_observed(plan));
    plan->field_count = FIXED_FIELDS;

    TRY(add_events(plan, states));
    plan->summary_fields = plan->field_count;
    TRY(add_reductions(plan, "summary", settings->summaries, settings->summary_count, no_axis,
                       &view->summaries, &view->summary_count));
    plan->population_fields = plan->field_count;
    TRY(add_reductions(plan, "population", settings->populations, settings->population_count, time,
                       &view->populations, &view->population_count));
    TRY(add_figure_summaries(plan));
    return add_derivatives(plan);
}
