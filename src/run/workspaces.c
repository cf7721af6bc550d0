/* How large batches are, and where their parts lie. */
#include "base/error.h"
#include "base/pages.h"
#include "base/util.h"
#include "run/pipeline.h"
#include "stats/stats.h"

#include <inttypes.h>
#include <stdlib.h>

static const int64_t mebibyte = INT64_C(1) << 20;

enum {
    MOST_UNITS = 1 << 30, /* lanes count units in 32 bits, and overshoot a little */
    LARGEST_BATCH = 1 << 22,
    COPIED_BATCH = 1 << 19, /* small enough that one batch's copies hide behind the next one's steps */
    CPU_UNITS_PER_THREAD = 128,
    ALIGNMENT = 256
};

/* A batch is what a kill loses and what progress counts, so it should not take much longer than this. */
static const double batch_seconds = 0.5;

/* A GPU that drives a display kills a kernel after some seconds, and the kernels of all queues share it. */
static const double watched_batch_seconds = 0.1;

/* Above this many bytes a second, copies to the host take about as long as the steps. */
static const double copy_bound_rate = 5e9;

shoal_code staging_reserve(Device *device, Staging *staging, size_t bytes)
{
    if (staging->memory && bytes <= staging->bytes)
        return SHOAL_OK;
    staging_release(device, staging);
    TRY(pages_allocate(bytes, &staging->memory));
    staging->bytes = bytes;
    return SHOAL_OK;
}

void staging_pin(Device *device, Staging *staging)
{
    staging->pinned =
        staging->pinned || (staging->bytes > 0 && device->ops->pin(device, staging->memory, staging->bytes));
}

void staging_release(Device *device, Staging *staging)
{
    if (staging->pinned)
        device->ops->unpin(device, staging->memory);
    free(staging->memory);
    *staging = (Staging){0};
}

/* Hands out consecutive parts of a block; with no block, only counts. */
typedef struct Partition {
    char *base;
    int64_t used;
} Partition;

static void *take_part(Partition *partition, int64_t count, int64_t each)
{
    const int64_t bytes = min_i64(times_capped(count, each), INT64_MAX / 1024);
    void *part = partition->base && bytes > 0 ? partition->base + partition->used : NULL;
    partition->used += round_up(bytes, ALIGNMENT);
    return part;
}

/* Lays out a workspace for `capacity` trajectories. In windows, the inputs can change their size, so the
 * results and the progress lie in a block of their own. */
static void lay_out(const shoal_solver *solver, Workspace *workspace, int64_t capacity, Partition *device,
                    Partition *own_block, Partition *host)
{
    const Plan *plan = &solver->plan;
    const Pipeline *pipeline = solver->pipeline;
    const bool gpu = device_is_gpu(pipeline->device);
    Partition *lasting = plan->in_windows ? own_block : device;
    const int64_t inputs = plan->inputs.input_count + plan->inputs.agent_input_count;
    const int64_t derivatives = plan->view.sensitivity_count * DERIVATIVE_KINDS;
    const int64_t points = min_i64(capacity, (capacity - 1) / plan->view.repeats + 2);
    const int64_t aggregate_bytes = solver->stats ? stats_aggregate_bytes(solver->stats) : 0;
    const int64_t start_bytes =
        solver->settings.continuation.read ? plan->fields[FIELD_STATE_END].row_bytes : 0;

    workspace->next_item = take_part(device, 1, sizeof *workspace->next_item);
    workspace->tally = take_part(device, 1, sizeof *workspace->tally);
    workspace->inputs = take_part(device, inputs, sizeof(Input));
    workspace->derivatives = take_part(device, derivatives, sizeof(double *));
    workspace->columns = take_part(device, gpu ? points * plan->view.table_columns : 0, sizeof(double));
    workspace->start = take_part(device, capacity, start_bytes);
    workspace->aggregates = take_part(device, points, aggregate_bytes);
    workspace->stops =
        take_part(device, gpu && plan->in_windows ? plan->view.stop_count + 1 : 0, sizeof(double));
    workspace->states =
        take_part(device, gpu && plan->in_windows ? capacity : 0, plan->fields[FIELD_STATE_END].row_bytes);
    workspace->stages = take_part(device, capacity, agents_stage_bytes(plan, &pipeline->stepper));
    workspace->scratch = take_part(lasting, capacity,
                                   plan->view.agents ? agents_scratch_bytes(plan, &pipeline->stepper)
                                                     : stepper_scratch_bytes(&pipeline->stepper));

    workspace->host_tally = take_part(host, 1, sizeof *workspace->tally);
    workspace->host_inputs = take_part(host, inputs, sizeof(Input));
    workspace->host_derivatives = take_part(host, derivatives, sizeof(double *));
    workspace->host_start = gpu ? take_part(host, capacity, start_bytes) : workspace->start;
    workspace->host_aggregates = gpu ? take_part(host, points, aggregate_bytes) : workspace->aggregates;

    for (int f = 0; f < plan->field_count; f++) {
        const Field *field = &plan->fields[f];
        const bool direct = field->kept && pipeline->direct;
        const bool in_place = writes_in_place(solver, field);
        workspace->fields[f] = take_part(f == FIELD_INPUTS || f == FIELD_AGENT_INPUTS ? device : lasting,
                                         capacity, direct && in_place ? 0 : device_row_bytes(field));
        workspace->host_fields[f] = !field->kept ? NULL
                                    : in_place   ? workspace->fields[f]
                                                 : take_part(host, capacity, direct ? 0 : field->row_bytes);
        workspace->host_floats[f] = !field->kept || !field->floats ? NULL
                                    : gpu ? take_part(host, capacity, device_row_bytes(field))
                                          : workspace->fields[f];
    }
}

typedef struct Footprint {
    int64_t device, host, lasting;
} Footprint;

static Footprint footprint(const shoal_solver *solver, int64_t capacity)
{
    Workspace workspace;
    Partition device = {0}, lasting = {0}, host = {0};
    lay_out(solver, &workspace, capacity, &device, &lasting, &host);
    return (Footprint){device.used, host.used, lasting.used};
}

/* The most trajectories, up to `wanted`, whose workspace stays within a budget; at least one batch_alignment.
 */
static int64_t fit(const shoal_solver *solver, int64_t wanted, Footprint budget)
{
    int64_t capacity = round_up(wanted, solver->plan.batch_alignment);
    while (capacity > solver->plan.batch_alignment) {
        const Footprint needed = footprint(solver, capacity);
        if (needed.device <= budget.device && needed.host <= budget.host)
            break;
        capacity = max_i64(1, (capacity - divide_up(capacity, 8)) / solver->plan.batch_alignment) *
                   solver->plan.batch_alignment;
    }
    return capacity;
}

/* The fewest trajectories that keep the whole device busy. */
static int64_t filling_batch(const shoal_solver *solver)
{
    const Pipeline *pipeline = solver->pipeline;
    const int64_t workers = pipeline->stepper.grid.workers, agents = solver->plan.launch.agents;
    if (!device_is_gpu(pipeline->device))
        return workers * divide_up(CPU_UNITS_PER_THREAD, agents);
    return agents > 1 ? max_i64(divide_up(workers, agents), 32 * (int64_t)pipeline->device->description.units)
                      : workers;
}

/* Small workspaces pin quickly and stay in cache; they grow only as far as it takes to fill the device. */
static int64_t choose_capacity(const shoal_solver *solver)
{
    const Plan *plan = &solver->plan;
    const bool gpu = device_is_gpu(solver->pipeline->device);
    const int64_t most = min_i64(plan->view.count, MOST_UNITS / plan->launch.agents);
    if (solver->settings.batch > 0)
        return round_up(min_i64(solver->settings.batch, most), plan->batch_alignment);
    const Footprint small = {gpu ? 2048 * mebibyte : 64 * mebibyte, 64 * mebibyte, 0};
    const Footprint large = {gpu ? 8192 * mebibyte : 512 * mebibyte, 384 * mebibyte, 0};
    return max_i64(fit(solver, min_i64(most, LARGEST_BATCH), small),
                   fit(solver, min_i64(most, filling_batch(solver)), large));
}

static shoal_code reserve_all(shoal_solver *solver)
{
    Pipeline *pipeline = solver->pipeline;
    const Footprint needed = footprint(solver, pipeline->capacity);
    for (Workspace *workspace = pipeline->workspaces;
         workspace < pipeline->workspaces + pipeline->workspace_count; workspace++) {
        TRY(buffer_reserve(pipeline->device, &workspace->buffer, (size_t)needed.device));
        TRY(buffer_reserve(pipeline->device, &workspace->lasting, (size_t)needed.lasting));
        TRY(staging_reserve(pipeline->device, &workspace->staging, (size_t)needed.host));
        staging_pin(pipeline->device, &workspace->staging);
        Partition device = {workspace->buffer.memory, 0}, host = {workspace->staging.memory, 0};
        Partition lasting = {workspace->lasting.memory, 0};
        lay_out(solver, workspace, pipeline->capacity, &device, &lasting, &host);
    }
    return SHOAL_OK;
}

void workspaces_release(Pipeline *pipeline)
{
    for (Workspace *workspace = pipeline->workspaces; workspace < pipeline->workspaces + QUEUES;
         workspace++) {
        buffer_release(pipeline->device, &workspace->buffer);
        buffer_release(pipeline->device, &workspace->lasting);
        staging_release(pipeline->device, &workspace->staging);
    }
}

static const char *less_local_memory(const Plan *plan)
{
    const bool stiff = plan->view.method && plan->view.method->family == SHOAL_STIFF;
    if (stiff && !plan->trace)
        return "let the model be traced, since an opaque one has a dense matrix";
    return stiff && plan->view.dt > 0 ? "leave out --dt, with which the matrix can be dense"
                                      : "use a method with fewer stages";
}

static shoal_code reserve_local_memory(shoal_solver *solver)
{
    Device *device = solver->pipeline->device;
    shoal_code code = device->ops->reserve_local(device, &solver->report.local_memory);
    if (code == SHOAL_ERROR_MEMORY && !is_resuming(solver)) {
        workspaces_release(solver->pipeline); /* those of an earlier run may be in the way */
        code = device->ops->reserve_local(device, &solver->report.local_memory);
    }
    if (code == SHOAL_ERROR_MEMORY)
        return FAIL(code, "%s; smaller batches need as much, so run with --backend cpu, or %s",
                    shoal_error_message(), less_local_memory(&solver->plan));
    return code;
}

static shoal_code refuse_trajectory(const shoal_solver *solver)
{
    if (solver->report.local_memory == 0)
        return FAIL(SHOAL_ERROR_MEMORY, "even one trajectory does not fit, so save less: %s",
                    shoal_error_message());
    return FAIL(SHOAL_ERROR_MEMORY,
                "even one trajectory does not fit beside %.3g GB of local memory, so save less: %s",
                1e-9 * (double)solver->report.local_memory, shoal_error_message());
}

/* All trajectories stay on the device between windows, so they are one batch. */
static shoal_code reserve_for_windows(shoal_solver *solver)
{
    Pipeline *pipeline = solver->pipeline;
    const Plan *plan = &solver->plan;
    if (plan->view.count > MOST_UNITS / plan->launch.agents)
        return FAIL(SHOAL_ERROR_USAGE, "a solver can advance at most %d trajectories or agents; use shards",
                    MOST_UNITS);
    pipeline->capacity = plan->view.count;
    pipeline->workspace_count = 1;
    shoal_code code = reserve_all(solver);
    if (code == SHOAL_ERROR_MEMORY && !is_resuming(solver)) {
        workspaces_release(pipeline);
        code = reserve_all(solver);
    }
    if (code == SHOAL_ERROR_MEMORY)
        return FAIL(
            code,
            "a solver that is advanced holds all its trajectories at once, so save less or use shards: %s",
            shoal_error_message());
    return code;
}

shoal_code workspaces_reserve(shoal_solver *solver)
{
    Pipeline *pipeline = solver->pipeline;
    const Plan *plan = &solver->plan;
    if (device_is_gpu(pipeline->device))
        TRY(reserve_local_memory(solver));
    if (plan->in_windows)
        return reserve_for_windows(solver);
    buffer_release(pipeline->device, &pipeline->workspaces[0].lasting);
    pipeline->row_bytes = 0;
    for (int f = 0; f < plan->field_count; f++)
        pipeline->row_bytes += plan->fields[f].kept ? device_row_bytes(&plan->fields[f]) : 0;
    pipeline->capacity = choose_capacity(solver);
    const int64_t batches = divide_up(plan->view.count, next_batch_size(solver));
    pipeline->workspace_count = device_is_gpu(pipeline->device) ? (int)min_i64(QUEUES, batches) : 1;

    /* Short of memory, take smaller batches, and then fewer at a time. */
    shoal_code code = reserve_all(solver);
    while (code == SHOAL_ERROR_MEMORY &&
           (pipeline->capacity > plan->batch_alignment || pipeline->workspace_count > 1)) {
        workspaces_release(pipeline);
        if (pipeline->capacity == plan->batch_alignment)
            pipeline->workspace_count = 1;
        pipeline->capacity = round_up(divide_up(pipeline->capacity, 2), plan->batch_alignment);
        code = reserve_all(solver);
    }
    return code == SHOAL_ERROR_MEMORY ? refuse_trajectory(solver) : code;
}

int64_t next_batch_size(const shoal_solver *solver)
{
    const Pipeline *pipeline = solver->pipeline;
    if (solver->settings.batch > 0 || solver->plan.in_windows)
        return pipeline->capacity;
    const bool gpu = device_is_gpu(pipeline->device);
    const bool copy_bound =
        gpu && (pipeline->rate == 0 || pipeline->rate * (double)pipeline->row_bytes > copy_bound_rate);
    int64_t paced =
        copy_bound ? COPIED_BATCH / solver->plan.launch.agents : (int64_t)(pipeline->rate * batch_seconds);
    if (pipeline->device->watchdog)
        paced = min_i64(paced, (int64_t)(pipeline->rate * watched_batch_seconds));
    return min_i64(pipeline->capacity,
                   round_up(max_i64(paced, filling_batch(solver)), solver->plan.batch_alignment));
}
