/* One batch on one queue: inputs, steps, reductions, and the copies to the host. */
#include "base/error.h"
#include "base/util.h"
#include "run/pipeline.h"
#include "run/widen.h"
#include "stats/stats.h"

#include <string.h>

/* For light kernels: a GPU thread takes a few items, and a CPU thread is not woken for fewer than many. */
static Grid grid_for(const Device *device, int64_t items, int64_t each_on_gpu)
{
    return (Grid){.workers = divide_up(items, device_is_gpu(device) ? each_on_gpu : 16384)};
}

/* Gives the GPU the rows of the table that this batch needs. */
static shoal_code upload_rows(const shoal_solver *solver, const Workspace *workspace, int queue)
{
    Device *device = solver->pipeline->device;
    for (int i = 0; i < solver->plan.view.table_columns && device_is_gpu(device); i++) {
        Input *input = &workspace->host_inputs[i];
        input->list_first = workspace->batch.first / input->stride;
        const int64_t rows =
            (workspace->batch.first + workspace->batch.count - 1) / input->stride - input->list_first + 1;
        double *column = workspace->columns + i * rows;
        TRY(device->ops->upload(device, queue, column, input->list + input->list_first,
                                (size_t)rows * sizeof *column));
        input->list = column;
    }
    return SHOAL_OK;
}

static shoal_code upload_inputs(const shoal_solver *solver, const Workspace *workspace, int queue)
{
    const Plan *plan = &solver->plan;
    const Continuation *earlier = &solver->settings.continuation;
    Device *device = solver->pipeline->device;
    const size_t input_bytes =
        (size_t)(plan->inputs.input_count + plan->inputs.agent_input_count) * sizeof(Input);
    if (earlier->read && !is_resuming(solver)) {
        TRY(plan_read_starts(plan, workspace->batch.first, workspace->batch.count, workspace->host_start));
        TRY(device->ops->upload(device, queue, workspace->start, workspace->host_start,
                                (size_t)(workspace->batch.count * plan->fields[FIELD_STATE_END].row_bytes)));
    }
    if (input_bytes == 0)
        return SHOAL_OK;
    memcpy(workspace->host_inputs, solver->pipeline->inputs, input_bytes);
    TRY(upload_rows(solver, workspace, queue));
    return device->ops->upload(device, queue, workspace->inputs, workspace->host_inputs, input_bytes);
}

/* Tells the kernel where this batch's derivatives go. They are too many for its arguments. */
static shoal_code upload_derivatives(const shoal_solver *solver, const Workspace *workspace, int queue)
{
    Device *device = solver->pipeline->device;
    const int64_t count = solver->plan.view.sensitivity_count * DERIVATIVE_KINDS;
    for (int64_t i = 0; i < count; i++)
        workspace->host_derivatives[i] = workspace->fields[solver->plan.derivative_fields + i];
    return count ? device->ops->upload(device, queue, (void *)workspace->derivatives,
                                       (const void *)workspace->host_derivatives,
                                       (size_t)count * sizeof(double *))
                 : SHOAL_OK;
}

static shoal_code make_inputs(const shoal_solver *solver, const Workspace *workspace, int queue)
{
    Device *device = solver->pipeline->device;
    InputsLaunch launch = solver->plan.inputs;
    launch.first = workspace->batch.first;
    launch.count = workspace->batch.count;
    launch.inputs = workspace->inputs;
    launch.values = workspace->fields[FIELD_INPUTS];
    launch.agent_values = workspace->fields[FIELD_AGENT_INPUTS];
    const int64_t items = launch.count * (launch.agent_input_count ? launch.agents : 1);
    return workspace->inputs ? device->ops->launch(device, queue, &solver->pipeline->make_inputs,
                                                   grid_for(device, items, 1), &launch)
                             : SHOAL_OK;
}

/* Results that lie past the window are NaN until they are written. All ones is such a value. */
static shoal_code blank_results(const shoal_solver *solver, const Workspace *workspace, int queue)
{
    Device *device = solver->pipeline->device;
    for (int f = 0; f < solver->plan.field_count; f++)
        if (workspace->fields[f] && f != FIELD_INPUTS && f != FIELD_AGENT_INPUTS)
            TRY(device->ops->fill(
                device, queue, workspace->fields[f], 0xff,
                (size_t)(workspace->batch.count * device_row_bytes(&solver->plan.fields[f]))));
    return SHOAL_OK;
}

/* Points `place` at a list of the host, or on a GPU at its copy in `room`. */
static shoal_code hand_list(Device *device, int queue, const Doubles *list, double *room,
                            const double **place)
{
    *place = list->count == 0 ? NULL : room ? room : list->values;
    return list->count > 0 && room
               ? device->ops->upload(device, queue, room, list->values, (size_t)list->count * sizeof *room)
               : SHOAL_OK;
}

static shoal_code enter_window(const shoal_solver *solver, const Workspace *workspace, int queue,
                               Launch *launch)
{
    const AdvanceState *windows = &solver->windows;
    Device *device = solver->pipeline->device;
    launch->since = windows->since;
    launch->until = windows->until;
    launch->until_time = windows->time;
    launch->resuming = is_resuming(solver);
    launch->timeline.stop_count = (int32_t)windows->stops.count;
    TRY(hand_list(device, queue, &windows->stops, workspace->stops, &launch->timeline.stops));
    TRY(hand_list(device, queue, &windows->states, workspace->states, &launch->states));
    return launch->resuming ? SHOAL_OK : blank_results(solver, workspace, queue);
}

static shoal_code take_steps(const shoal_solver *solver, const Workspace *workspace, int queue)
{
    const Plan *plan = &solver->plan;
    const Pipeline *pipeline = solver->pipeline;
    void *const *fields = workspace->fields;
    Launch launch = pipeline->launch;
    launch.first = workspace->batch.first;
    launch.count = workspace->batch.count;
    launch.next_item = workspace->next_item;
    launch.start = workspace->start;
    launch.inputs = fields[FIELD_INPUTS];
    launch.agent_inputs = fields[FIELD_AGENT_INPUTS];
    launch.state = fields[FIELD_STATE];
    launch.watched = fields[FIELD_WATCHED];
    launch.state_end = fields[FIELD_STATE_END];
    launch.status = fields[FIELD_STATUS];
    launch.t_end = fields[FIELD_T_END];
    launch.accepted = fields[FIELD_ACCEPTED];
    launch.rejected = fields[FIELD_REJECTED];
    launch.derivatives = workspace->derivatives;
    launch.observations.value = fields[FIELD_OBSERVED_VALUE];
    launch.observations.time = fields[FIELD_OBSERVED_TIME];
    launch.observations.misfit = fields[FIELD_MISFIT];
    for (int f = plan->event_fields, e = 0; f < plan->summary_fields; f += EVENT_FIELDS, e++) {
        launch.events[e].time = fields[f + EVENT_FIELD_TIME];
        launch.events[e].state = fields[f + EVENT_FIELD_STATE];
        launch.events[e].observables = fields[f + EVENT_FIELD_OBSERVABLES];
        launch.events[e].count = fields[f + EVENT_FIELD_COUNT];
    }
    for (int i = 0; i < plan->view.summary_count; i++)
        launch.summaries[i] = fields[plan->summary_fields + i];
    if (plan->in_windows)
        TRY(enter_window(solver, workspace, queue, &launch));
    if (plan->view.agents)
        return agents_enqueue(pipeline->agents, pipeline->device, queue, &pipeline->stepper, &launch, fields,
                              workspace->scratch, workspace->stages);
    launch.suspended = workspace->scratch;
    return stepper_enqueue(&pipeline->stepper, pipeline->device, queue, &launch);
}

static shoal_code reduce(const shoal_solver *solver, const Workspace *workspace, int queue)
{
    Device *device = solver->pipeline->device;
    const Batch *batch = &workspace->batch;
    const TallyLaunch launch = {batch->first,
                                batch->count,
                                workspace->fields[FIELD_STATUS],
                                workspace->fields[FIELD_ACCEPTED],
                                workspace->fields[FIELD_REJECTED],
                                workspace->tally};
    TRY(device->ops->launch(device, queue, &solver->pipeline->tally, grid_for(device, batch->count, 32),
                            &launch));
    return solver->stats ? stats_enqueue(solver->stats, device, queue, batch->first, batch->count,
                                         workspace->fields, workspace->aggregates)
                         : SHOAL_OK;
}

static shoal_code download_field(const shoal_solver *solver, const Workspace *workspace, int queue, int f)
{
    const Field *field = &solver->plan.fields[f];
    Device *device = solver->pipeline->device;
    return device->ops->download(
        device, queue, field->floats ? workspace->host_floats[f] : workspace->batch.fields[f],
        workspace->fields[f], (size_t)(workspace->batch.count * device_row_bytes(field)));
}

static shoal_code download(const shoal_solver *solver, const Workspace *workspace, int queue)
{
    const Plan *plan = &solver->plan;
    const Batch *batch = &workspace->batch;
    Device *device = solver->pipeline->device;
    for (int f = 0; f < plan->field_count; f++)
        if (batch->fields[f] && !(f == FIELD_STATE && solver->pipeline->state_is_end))
            TRY(download_field(solver, workspace, queue, f));
    if (solver->stats)
        TRY(device->ops->download(device, queue, workspace->host_aggregates, workspace->aggregates,
                                  (size_t)(plan_point_count(plan, batch->first, batch->count) *
                                           stats_aggregate_bytes(solver->stats))));
    return device->ops->download(device, queue, workspace->host_tally, workspace->tally,
                                 sizeof *workspace->tally);
}

static void aim_results(const shoal_solver *solver, const Sink *sink, Workspace *workspace)
{
    const Plan *plan = &solver->plan;
    for (int f = 0; f < plan->field_count; f++) {
        workspace->batch.fields[f] = workspace->host_fields[f];
        if (sink->destinations && sink->destinations[f]) {
            workspace->batch.fields[f] =
                (char *)sink->destinations[f] +
                (workspace->batch.first - plan->view.first) * plan->fields[f].row_bytes;
            if (writes_in_place(solver, &plan->fields[f]))
                workspace->fields[f] = workspace->batch.fields[f];
        }
    }
    workspace->batch.aggregates = workspace->host_aggregates;
}

shoal_code batch_submit(shoal_solver *solver, const Sink *sink, int queue)
{
    Pipeline *pipeline = solver->pipeline;
    Device *device = pipeline->device;
    Workspace *workspace = &pipeline->workspaces[queue];
    aim_results(solver, sink, workspace);
    TRY(upload_inputs(solver, workspace, queue));
    TRY(upload_derivatives(solver, workspace, queue));
    TRY(device->ops->fill(device, queue, workspace->tally, 0, sizeof *workspace->tally));
    TRY(device->ops->time(device, queue, true));
    TRY(make_inputs(solver, workspace, queue));
    TRY(take_steps(solver, workspace, queue));
    TRY(reduce(solver, workspace, queue));
    TRY(device->ops->time(device, queue, false));
    /* A copy to memory that is not pinned would hold up the host until the kernels end. */
    workspace->early = workspace->staging.pinned && (!sink->destinations || pipeline->destinations.pinned);
    return workspace->early ? download(solver, workspace, queue) : SHOAL_OK;
}

shoal_code batch_collect(shoal_solver *solver, int queue)
{
    Device *device = solver->pipeline->device;
    Workspace *workspace = &solver->pipeline->workspaces[queue];
    TRY(device->ops->wait(device, queue));
    if (!workspace->early) {
        TRY(download(solver, workspace, queue));
        TRY(device->ops->wait(device, queue));
    }
    workspace->batch.tally = *workspace->host_tally;
    const Batch *batch = &workspace->batch;
    const bool shared =
        solver->pipeline->state_is_end && batch->tally.statuses[SHOAL_SUCCESS] == batch->count;
    if (solver->pipeline->state_is_end && !shared) {
        TRY(download_field(solver, workspace, queue, FIELD_STATE));
        TRY(device->ops->wait(device, queue));
    }
    /* Meanwhile a GPU goes on with the steps and copies of the other queues. */
    for (int f = 0; f < solver->plan.field_count; f++)
        if (workspace->host_floats[f] && batch->fields[f] && !(f == FIELD_STATE && shared))
            TRY(widen(&solver->pipeline->wideners, batch->fields[f], workspace->host_floats[f],
                      batch->count * solver->plan.fields[f].row_bytes / (int64_t)sizeof(double)));
    return SHOAL_OK;
}
