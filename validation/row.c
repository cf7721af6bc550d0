#include "row.h"

#include <stdio.h>

/* About eight rows are held at once. */
static const double MAX_VALUES = 0x1p27;

bool row_lay_out(Study *study)
{
    const shoal_plan *plan = study->plan;
    Layout *layout = &study->layout;
    const double instants = (double)(plan->time_count + plan->observation_width + 1);
    if (instants * (double)study->agents * (double)study->components > MAX_VALUES)
        return study_fail(study, SHOAL_ERROR_USAGE,
                          "one trajectory has more than 2^27 values; validate a run with fewer save times");
    layout->saves = 0;
    layout->observations = plan->time_count * study->agents * study->components;
    layout->end = row_observation(study, plan->observation_width);
    layout->t_end = layout->end + study->agents * study->states;
    layout->status = layout->t_end + 1;
    layout->populations = layout->status + 1;
    layout->summaries = layout->populations + plan->population_count * plan->time_count;
    layout->size = layout->summaries + plan->summary_count;
    for (int64_t e = 0; e < study->events; e++) {
        layout->events[e] = layout->size;
        layout->size = row_record(study, e, plan->events[e].records);
    }
    layout->extended = layout->size + CHECKPOINTS * study->components;
    return true;
}

static Value event_value(const Study *study, int64_t index)
{
    int64_t e = study->events - 1;
    while (index < study->layout.events[e])
        e--;
    const int64_t offset = index - row_record(study, e, 0), stride = 1 + study->components;
    if (offset < 0)
        return (Value){.kind = VALUE_EVENT_COUNT, .component = -1, .source = e, .width = 1};
    const int64_t component = offset % stride - 1;
    if (component < 0)
        return (Value){VALUE_EVENT_TIME, offset / stride, -1, 0, e, 1};
    return (Value){VALUE_EVENT_STATE, offset / stride, component, 0, e, study->components};
}

Value row_value(const Study *study, int64_t index)
{
    const Layout *layout = &study->layout;
    if (index < layout->observations) {
        const int64_t width = study->components, entry = index / width;
        return (Value){VALUE_SAVE, entry / study->agents, index % width, entry % study->agents, 0, width};
    }
    if (index < layout->end) {
        const int64_t offset = index - layout->observations, width = study->components;
        return (Value){VALUE_OBSERVATION, offset / width, offset % width, 0, 0, width};
    }
    if (index < layout->t_end) {
        const int64_t offset = index - layout->end, width = study->states;
        return (Value){VALUE_END, 0, offset % width, offset / width, 0, width};
    }
    if (index < layout->populations)
        return (Value){index == layout->t_end ? VALUE_T_END : VALUE_STATUS, 0, -1, 0, 0, 1};
    if (index < layout->summaries) {
        const int64_t offset = index - layout->populations, saves = study->plan->time_count;
        return (Value){VALUE_POPULATION, offset % saves, -1, 0, offset / saves, 1};
    }
    const int64_t summary = index - layout->summaries;
    if (summary < study->plan->summary_count)
        return (Value){VALUE_SUMMARY, summary, study->plan->summaries[summary].component, 0, 0, 1};
    return event_value(study, index);
}

static bool has_shape(const Study *study, const shoal_array *array, int64_t count)
{
    double width = 1;
    for (int axis = 1; axis < array->rank; axis++)
        width *= (double)array->shape[axis];
    return array->rank > 0 && array->shape[0] == study->plan->count && width == (double)count;
}

double *row_read_array(Study *study, SampledTrajectory *trajectory, const char *path, int64_t count)
{
    const shoal_array *array = shoal_archive_find(study->archive, path);
    if (!array || !has_shape(study, array, count)) {
        study_fail(study, SHOAL_ERROR_INPUT, "the archive's %s is missing, or does not fit the model", path);
        return NULL;
    }
    double *values = arena_doubles(&trajectory->arena, count);
    void *raw = array->type == SHOAL_DOUBLE ? values : arena_take(&trajectory->arena, count, sizeof(int64_t));
    if (!study_check_arena(study, &trajectory->arena) ||
        !study_check(study, shoal_archive_read(study->archive, path, trajectory->row, 1, raw)))
        return NULL;
    for (int64_t i = 0; i < count && array->type != SHOAL_DOUBLE; i++)
        values[i] = array->type == SHOAL_INT64 ? (double)((int64_t *)raw)[i] : ((uint8_t *)raw)[i];
    return values;
}

static void place(SampledTrajectory *trajectory, int64_t index, double value)
{
    trajectory->archived[index] = value;
    trajectory->compared[index] = true;
}

/* An array of `runs` runs of `width` values. In the row, the runs begin `stride` apart. */
static void read_runs(Study *study, SampledTrajectory *trajectory, const char *path, int64_t first,
                      int64_t runs, int64_t width, int64_t stride)
{
    const double *values = row_read_array(study, trajectory, path, runs * width);
    for (int64_t i = 0; values && i < runs * width; i++)
        place(trajectory, first + i / width * stride + i % width, values[i]);
}

static void read_saves(Study *study, SampledTrajectory *trajectory)
{
    const int64_t kept = study->plan->component_count;
    const int64_t count = study->plan->time_count * study->agents * kept;
    const double *values = count > 0 ? row_read_array(study, trajectory, "/state", count) : NULL;
    for (int64_t i = 0; values && i < count; i++)
        place(trajectory, i / kept * study->components + study->plan->components[i % kept], values[i]);
}

static void read_event(Study *study, SampledTrajectory *trajectory, int64_t e)
{
    const char *name = shoal_model_label(study->plan->model, SHOAL_EVENT, e);
    const int64_t records = study->plan->events[e].records, first = row_record(study, e, 0);
    const int64_t stride = 1 + study->components, observables = study->components - study->states;
    char path[512];
    (void)snprintf(path, sizeof path, "/events/%s/count", name);
    read_runs(study, trajectory, path, study->layout.events[e], 1, 1, 1);
    if (records == 0)
        return;
    (void)snprintf(path, sizeof path, "/events/%s/time", name);
    read_runs(study, trajectory, path, first, records, 1, stride);
    (void)snprintf(path, sizeof path, "/events/%s/state", name);
    read_runs(study, trajectory, path, first + 1, records, study->states, stride);
    (void)snprintf(path, sizeof path, "/events/%s/observables", name);
    if (observables > 0 && shoal_archive_find(study->archive, path)) /* version 0.1 recorded none */
        read_runs(study, trajectory, path, first + 1 + study->states, records, observables, stride);
}

/* In the row, the time of an extremum is replaced by the shortfall that the archive claims there: none. */
static void read_summary(Study *study, SampledTrajectory *trajectory, int64_t s)
{
    double *value = &trajectory->archived[study->layout.summaries + s];
    read_runs(study, trajectory, study->plan->summaries[s].path, study->layout.summaries + s, 1, 1, 1);
    if (is_peak_time(&study->plan->summaries[s])) {
        trajectory->peak_times[s] = study_elapsed(study, *value);
        *value = isnan(*value) ? NAN : 0;
    }
}

bool row_read(Study *study, SampledTrajectory *trajectory)
{
    const Layout *layout = &study->layout;
    trajectory->archived = arena_doubles(&trajectory->arena, layout->size);
    trajectory->compared = arena_take(&trajectory->arena, layout->size, sizeof(bool));
    if (!study_check_arena(study, &trajectory->arena))
        return false;
    fill(trajectory->archived, NAN, layout->size);
    read_saves(study, trajectory);
    read_runs(study, trajectory, "/state_end", layout->end, 1, study->agents * study->states, 0);
    read_runs(study, trajectory, "/t_end", layout->t_end, 1, 1, 1);
    read_runs(study, trajectory, "/status", layout->status, 1, 1, 1);
    for (int64_t f = 0, saves = study->plan->time_count; f < study->plan->population_count; f++)
        read_runs(study, trajectory, study->plan->populations[f].path, layout->populations + f * saves, 1,
                  saves, 0);
    for (int64_t s = 0; s < study->plan->summary_count; s++)
        read_summary(study, trajectory, s);
    for (int64_t e = 0; e < study->events; e++)
        read_event(study, trajectory, e);
    return study->code == SHOAL_OK;
}

static const double *read_derivatives(Study *study, SampledTrajectory *trajectory, const char *name,
                                      const char *field, int64_t count)
{
    char path[512];
    (void)snprintf(path, sizeof path, "/sensitivity/%s/%s", name, field);
    return count > 0 ? row_read_array(study, trajectory, path, count) : NULL;
}

bool row_read_derivatives(Study *study, SampledTrajectory *trajectory, const char *name, double *row,
                          double *misfit)
{
    const shoal_plan *plan = study->plan;
    const int64_t kept = plan->component_count, width = plan->observation_width;
    fill(row, NAN, study->layout.size);
    const double *values = read_derivatives(study, trajectory, name, "state", plan->time_count * kept);
    for (int64_t i = 0; values && i < plan->time_count * kept; i++)
        row[row_save(study, i / kept, 0) + plan->components[i % kept]] = values[i];
    values = read_derivatives(study, trajectory, name, "observed", width);
    for (int64_t i = 0; values && i < trajectory->observation_count; i++)
        row[row_observation(study, i) + trajectory->observations[i].component] = values[i];
    if ((values = read_derivatives(study, trajectory, name, "state_end", study->states)))
        copy(row + study->layout.end, values, study->states);
    if ((values = read_derivatives(study, trajectory, name, "t_end", 1)))
        row[study->layout.t_end] = *values;
    if ((values = read_derivatives(study, trajectory, name, "misfit", width > 0)))
        *misfit = *values;
    return study->code == SHOAL_OK;
}

static void name_value(const Study *study, const Value *value, char *name, size_t size)
{
    const shoal_model *model = study->plan->model;
    const char *event = shoal_model_label(model, SHOAL_EVENT, value->source);
    const char *component =
        value->component < study->states
            ? shoal_model_label(model, SHOAL_STATE, value->component)
            : shoal_model_label(model, SHOAL_OBSERVABLE, value->component - study->states);
    const long long record = value->number;
    if (value->kind == VALUE_SAVE || value->kind == VALUE_END)
        (void)snprintf(name, size, "%s%s", value->kind == VALUE_END ? "end of " : "", component);
    else if (value->kind == VALUE_OBSERVATION)
        (void)snprintf(name, size, "observed #%lld %s", record, component);
    else if (value->kind == VALUE_T_END || value->kind == VALUE_STATUS)
        (void)snprintf(name, size, "%s", value->kind == VALUE_T_END ? "t_end" : "status");
    else if (value->kind == VALUE_POPULATION)
        (void)snprintf(name, size, "%s", strrchr(study->plan->populations[value->source].path, '/') + 1);
    else if (value->kind == VALUE_SUMMARY)
        (void)snprintf(name, size, "%s%s", strrchr(study->plan->summaries[value->number].path, '/') + 1,
                       is_peak_time(&study->plan->summaries[value->number]) ? " shortfall" : "");
    else if (value->kind == VALUE_EVENT_COUNT)
        (void)snprintf(name, size, "%s count", event);
    else
        (void)snprintf(name, size, "%s #%lld %s", event, record,
                       value->kind == VALUE_EVENT_TIME ? "time" : component);
}

void row_describe(const Study *study, const SampledTrajectory *trajectory, int64_t index,
                  shoal_comparison *comparison)
{
    const Value value = row_value(study, index);
    const bool of_agent = study->plan->agents > 0 && value.kind <= VALUE_END;
    comparison->trajectory = trajectory->index;
    comparison->agent = of_agent ? value.agent : -1;
    name_value(study, &value, comparison->what, sizeof comparison->what);
    comparison->time = trajectory->archived[study->layout.t_end];
    if (value.kind == VALUE_SAVE || value.kind == VALUE_POPULATION)
        comparison->time = study->plan->times[value.number];
    if (value.kind == VALUE_OBSERVATION)
        comparison->time = trajectory->observations[value.number].time;
    if (value.kind == VALUE_SUMMARY && is_peak_time(&study->plan->summaries[value.number]))
        comparison->time = study_absolute(study, trajectory->peak_times[value.number]);
    if (value.kind >= VALUE_EVENT_TIME)
        comparison->time = trajectory->archived[row_record(study, value.source, value.number)];
}
