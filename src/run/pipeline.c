/* Gets a device ready for a plan: opens it, loads the kernels, and gives it what all batches share. */
#include "run/pipeline.h"

#include "base/error.h"
#include "base/util.h"
#include "run/widen.h"
#include "run/windows.h"
#include "stats/stats.h"

#include <stdlib.h>
#include <string.h>

static void close_device(Pipeline *pipeline)
{
    Device *device = pipeline->device;
    if (!device)
        return;
    const bool bound = device->ops->begin(device) == SHOAL_OK;
    workspaces_release(pipeline);
    staging_release(device, &pipeline->destinations);
    buffer_release(device, &pipeline->constants);
    if (pipeline->agents)
        agents_free(pipeline->agents, device);
    if (bound)
        device->ops->end(device);
    device_close(device);
    stepper_free(&pipeline->stepper);
    if (pipeline->wideners.threads)
        pool_close(&pipeline->wideners);
    *pipeline = (Pipeline){0};
}

void pipeline_free(shoal_solver *solver)
{
    if (solver->pipeline)
        close_device(solver->pipeline);
    free(solver->pipeline);
}

static shoal_code open_device(shoal_solver *solver)
{
    const Settings *settings = &solver->settings;
    Pipeline *pipeline = solver->pipeline;
    if (pipeline->device && pipeline->backend == settings->backend &&
        pipeline->device_index == settings->device &&
        (device_is_gpu(pipeline->device) || pipeline->threads == settings->threads))
        return SHOAL_OK;
    close_device(pipeline);
    if (settings->backend != SHOAL_CPU) {
        const shoal_code code = cuda_open(settings->device < 0 ? 0 : settings->device, &pipeline->device);
        if (code != SHOAL_OK && settings->backend == SHOAL_GPU)
            return code;
        if (code != SHOAL_OK)
            text_printf(&solver->notices, "using the CPU: %s\n", shoal_error_message());
    }
    if (!pipeline->device)
        TRY(cpu_open(settings->threads, &pipeline->device));
    if (pipeline->device->watchdog)
        text_printf(&solver->notices,
                    "this GPU drives a display, so it kills a kernel after some seconds; batches "
                    "are kept short, but one trajectory must not take that long\n");
    pipeline->device->notices = &solver->notices;
    pipeline->backend = settings->backend;
    pipeline->device_index = settings->device;
    pipeline->threads = settings->threads;
    return SHOAL_OK;
}

/* Counts the bytes of the plan's arrays or, given a buffer, copies them there and points at the copies. */
typedef struct Upload {
    Device *device;
    char *base;
    size_t used;
    shoal_code code;
} Upload;

/* Gives the array's place from now on. */
static const void *upload_bytes(Upload *upload, const void *array, size_t bytes)
{
    if (!array || bytes == 0)
        return array;
    upload->used += bytes;
    if (!upload->base || upload->code != SHOAL_OK)
        return array;
    char *copy = upload->base + upload->used - bytes;
    upload->code = upload->device->ops->upload(upload->device, 0, copy, array, bytes);
    return copy;
}

#define UPLOAD(array, count) ((array) = upload_bytes(upload, array, (size_t)(count) * sizeof *(array)))

/* The table's columns are left out: each batch takes its own rows. */
static void upload_plan(Upload *upload, Pipeline *pipeline, const Plan *plan)
{
    Launch *launch = &pipeline->launch;
    UPLOAD(launch->saves, launch->save_count);
    UPLOAD(launch->save_times, launch->save_count);
    UPLOAD(launch->timeline.stops, launch->timeline.stop_count);
    for (Force *force = launch->timeline.forces;
         force < launch->timeline.forces + launch->timeline.force_count; force++) {
        UPLOAD(force->times, force->count);
        UPLOAD(force->values, force->count);
    }
    UPLOAD(launch->schedule.ranges, launch->schedule.group_count * ACTION_LISTS);
    UPLOAD(launch->schedule.actions, plan->view.action_count);
    UPLOAD(launch->observations.ranges, launch->observations.group_count);
    UPLOAD(launch->observations.rows, plan->view.observation_count);
    for (int i = plan->view.table_columns; i < launch->input_count + launch->agent_input_count; i++)
        UPLOAD(pipeline->inputs[i].list, pipeline->inputs[i].count);
}

static shoal_code share_constants(Pipeline *pipeline, Plan *plan)
{
    Device *device = pipeline->device;
    const int inputs = plan->inputs.input_count + plan->inputs.agent_input_count;
    pipeline->launch = plan->launch;
    pipeline->launch.cancel = device->cancel;
    pipeline->inputs = arena_take(&plan->arena, inputs, sizeof(Input));
    if (!pipeline->inputs)
        return FAIL_MEMORY();
    memcpy(pipeline->inputs, plan->inputs.inputs, (size_t)inputs * sizeof(Input));
    if (!device_is_gpu(device))
        return SHOAL_OK;
    Upload upload = {device, NULL, 0, SHOAL_OK};
    upload_plan(&upload, pipeline, plan);
    TRY(buffer_reserve(device, &pipeline->constants, upload.used));
    upload = (Upload){device, pipeline->constants.memory, 0, SHOAL_OK};
    upload_plan(&upload, pipeline, plan);
    TRY(upload.code);
    return device->ops->wait(device, 0);
}

static shoal_code load_plan(shoal_solver *solver)
{
    Pipeline *pipeline = solver->pipeline;
    Device *device = pipeline->device;
    const Recipe recipe = {.source = "integrators/driver/batch.h"};
    pipeline->plan = 0;
    if (device->watchdog) /* the new plan may be far slower */
        pipeline->rate = 0;
    device->local_bytes = 0;
    TRY(stepper_prepare(&pipeline->stepper, &solver->plan, device, &solver->scratch));
    TRY(device_kernel(device, &recipe, "make_inputs", &pipeline->make_inputs));
    TRY(device_kernel(device, &recipe, "tally", &pipeline->tally));
    if (solver->stats)
        TRY(stats_prepare(solver->stats, device));
    if (solver->plan.view.agents)
        TRY(agents_prepare(&pipeline->agents, &solver->plan, device));
    if (solver->plan.fields[FIELD_STATE_END].floats && !pipeline->wideners.threads)
        TRY(wideners_open(&pipeline->wideners, solver->settings.threads));
    TRY(share_constants(pipeline, &solver->plan));
    pipeline->plan = solver->plans;
    pipeline->in_windows = solver->plan.in_windows;
    return SHOAL_OK;
}

static bool saves_end_state_only(const Plan *plan)
{
    return plan->settings->save_rule == SAVE_END && plan->settings->keep_rule == KEEP_ALL &&
           plan->launch.t1_column < 0 &&
           plan->fields[FIELD_STATE].row_bytes == plan->fields[FIELD_STATE_END].row_bytes;
}

shoal_code pipeline_prepare(shoal_solver *solver, RunKind kind)
{
    const double began = seconds_now();
    TRY(solver_plan(solver));
    solver->plan.in_windows = kind == RUN_ONE_WINDOW;
    if (!solver->plan.in_windows)
        windows_give_way(solver);
    solver->report = (shoal_report){.advice = ""};
    TRY(solver_check_jacobian(solver));
    if (!solver->pipeline)
        solver->pipeline = calloc(1, sizeof *solver->pipeline);
    Pipeline *pipeline = solver->pipeline;
    if (!pipeline)
        return FAIL_MEMORY();
    TRY(open_device(solver));
    Device *device = pipeline->device;
    pipeline->began = began;
    pipeline->direct = kind != RUN_IN_BATCHES;
    pipeline->state_is_end =
        kind == RUN_INTO_MEMORY && device_is_gpu(device) && saves_end_state_only(&solver->plan);
    solver->report.device = device->description;

    TRY(device->ops->begin(device));
    const bool loaded = pipeline->plan == solver->plans && pipeline->in_windows == solver->plan.in_windows;
    shoal_code code = loaded ? SHOAL_OK : load_plan(solver);
    if (code == SHOAL_OK)
        code = workspaces_reserve(solver);
    device->ops->end(device);
    solver->report.compile_seconds = device->compile_seconds;
    if (device_is_gpu(device)) {
        solver->report.registers = pipeline->stepper.kernel.registers;
        solver->report.local_bytes = pipeline->stepper.kernel.local_bytes;
    }
    return code;
}

shoal_code run_prepare(shoal_solver *solver) { return pipeline_prepare(solver, RUN_IN_BATCHES); }
