#include "run/memory_sink.h"

#include "base/error.h"
#include "base/pages.h"
#include "base/util.h"
#include "run/pipeline.h"
#include "settings/setters.h"
#include "stats/stats.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Pinning takes about as long as five copies, so only memory that is used again is pinned; and never most of
 * it. */
static const size_t most_pinned = (size_t)4 << 30;

enum { ALIGNMENT = 64 };

struct MemorySink {
    shoal_solver *solver;
    shoal_batch_fn receive;
    void *user;

    Arena arena; /* owns the descriptions and the statistics, which outlive the plan */
    shoal_results results, batch;
    shoal_array *arrays, *batch_arrays;
    void *destinations[MAX_FIELDS];
    char *lent; /* the part of the caller's memory that is still unused; NULL without any */

    shoal_array *statistics; /* the part of `arrays` that stats_finish fills */
    int64_t statistic_count;
    void **rows;
    bool separate;        /* a trajectory has failed, so /state no longer equals /state_end */
    void *open_aggregate; /* of the point that the latest batch left unfinished */
};

void memory_sink_free(MemorySink *sink)
{
    if (sink)
        arena_free(&sink->arena);
    free(sink);
}

const shoal_array *shoal_results_find(const shoal_results *results, const char *path)
{
    for (int64_t i = 0; results && path && i < results->array_count; i++)
        if (!strcmp(results->arrays[i].path + 1, path + (path[0] == '/')))
            return &results->arrays[i];
    return NULL;
}

static int64_t row_bytes_of(const shoal_array *array)
{
    int64_t bytes = array->type == SHOAL_UINT8 ? 1 : 8;
    for (int axis = 1; axis < array->rank; axis++)
        bytes = times_capped(bytes, array->shape[axis]);
    return bytes;
}

/* The room that rows take in a block of results. The cap keeps sums from overflowing. */
static int64_t room_for(int64_t rows, int64_t row_bytes)
{
    return round_up(min_i64(times_capped(rows, row_bytes), INT64_MAX / 4096), ALIGNMENT);
}

static int64_t room_for_arrays(const shoal_array *arrays, int64_t count)
{
    int64_t bytes = 0;
    for (int64_t i = 0; i < count; i++)
        bytes += room_for(arrays[i].shape[0], row_bytes_of(&arrays[i]));
    return bytes;
}

static int64_t room_for_fields(const Plan *plan)
{
    int64_t bytes = 0;
    for (int f = 0; f < plan->field_count; f++)
        bytes += plan->fields[f].kept ? room_for(plan->view.count, plan->fields[f].row_bytes) : 0;
    return bytes;
}

static int64_t room_for_results(const shoal_solver *solver)
{
    if (!solver->stats)
        return room_for_fields(&solver->plan);
    int64_t statistic_count = 0, constant_count = 0;
    const shoal_array *statistics = stats_arrays(solver->stats, &statistic_count);
    const shoal_array *constants = stats_constants(solver->stats, &constant_count);
    return room_for_fields(&solver->plan) + room_for_arrays(statistics, statistic_count) +
           room_for_arrays(constants, constant_count);
}

/* Describes the kept fields of `count` trajectories. */
static shoal_results describe(const Plan *plan, int64_t first, int64_t count, void *const *fields,
                              shoal_array *arrays)
{
    shoal_results results = {first,
                             count,
                             fields[FIELD_STATE],
                             fields[FIELD_STATE_END],
                             fields[FIELD_INPUTS],
                             fields[FIELD_T_END],
                             fields[FIELD_STATUS],
                             fields[FIELD_ACCEPTED],
                             fields[FIELD_REJECTED],
                             arrays,
                             0};
    for (int f = 0; f < plan->field_count; f++) {
        if (fields[f]) {
            shoal_array *array = &arrays[results.array_count++];
            *array = plan->fields[f].array;
            array->shape[0] = count;
            array->data = fields[f];
        }
    }
    return results;
}

static shoal_code own_names(MemorySink *sink, shoal_array *array)
{
    array->path = arena_printf(&sink->arena, "%s", array->path);
    bool whole = array->path != NULL;
    for (int axis = 0; axis < array->rank; axis++) {
        array->axes[axis] = arena_printf(&sink->arena, "%s", array->axes[axis]);
        whole &= array->axes[axis] != NULL;
    }
    return whole ? SHOAL_OK : FAIL_MEMORY();
}

/* Appends arrays of statistics to the results, with memory of their own. */
static shoal_code add_arrays(MemorySink *sink, const shoal_array *arrays, int64_t count)
{
    for (int64_t i = 0; i < count; i++) {
        const int64_t bytes = times_capped(arrays[i].shape[0], row_bytes_of(&arrays[i]));
        void *data = sink->lent ? sink->lent : arena_take(&sink->arena, bytes, 1);
        if (sink->lent)
            sink->lent += room_for_arrays(&arrays[i], 1);
        if (!data)
            return FAIL(SHOAL_ERROR_MEMORY, "the host has no room for %s; write an archive instead",
                        arrays[i].path);
        if (arrays[i].data)
            memcpy(data, arrays[i].data, (size_t)bytes);
        sink->arrays[sink->results.array_count] = arrays[i];
        sink->arrays[sink->results.array_count++].data = data;
    }
    return SHOAL_OK;
}

static shoal_code describe_results(MemorySink *sink)
{
    const Plan *plan = &sink->solver->plan;
    const Stats *stats = sink->solver->stats;
    int64_t constant_count = 0;
    sink->statistic_count = 0;
    const shoal_array *statistics = stats ? stats_arrays(stats, &sink->statistic_count) : NULL;
    const shoal_array *constants = stats ? stats_constants(stats, &constant_count) : NULL;
    sink->arrays = arena_take(&sink->arena, plan->field_count + sink->statistic_count + constant_count,
                              sizeof(shoal_array));
    sink->batch_arrays = arena_take(&sink->arena, plan->field_count, sizeof(shoal_array));
    sink->rows = arena_take(&sink->arena, sink->statistic_count, sizeof(void *));
    sink->open_aggregate = arena_take(&sink->arena, stats ? stats_aggregate_bytes(stats) : 0, 1);
    if (!sink->arrays || !sink->batch_arrays || !sink->rows || !sink->open_aggregate)
        return FAIL_MEMORY();
    sink->results = describe(plan, plan->view.first, plan->view.count, sink->destinations, sink->arrays);
    sink->statistics = sink->arrays + sink->results.array_count;
    if (stats) {
        TRY(add_arrays(sink, statistics, sink->statistic_count));
        TRY(add_arrays(sink, constants, constant_count));
    }
    for (int64_t i = 0; i < sink->results.array_count; i++)
        TRY(own_names(sink, &sink->arrays[i]));
    return SHOAL_OK;
}

static void finish_points(MemorySink *sink, const void *aggregates, int64_t first_point, int64_t points)
{
    const Plan *plan = &sink->solver->plan;
    const int64_t row = first_point - plan_first_point(plan, plan->view.first);
    for (int64_t i = 0; i < sink->statistic_count; i++)
        sink->rows[i] = (char *)sink->statistics[i].data + row * row_bytes_of(&sink->statistics[i]);
    stats_finish(sink->solver->stats, aggregates, first_point, points, sink->rows);
}

/* Batches come in order, so only a batch's first and last points can be shared with another. */
static void gather_statistics(MemorySink *sink, const Batch *batch)
{
    const Plan *plan = &sink->solver->plan;
    const Stats *stats = sink->solver->stats;
    const size_t aggregate_bytes = (size_t)stats_aggregate_bytes(stats);
    const int64_t first = plan_first_point(plan, batch->first),
                  points = plan_point_count(plan, batch->first, batch->count);
    const int64_t end = batch->first + batch->count;
    const int64_t whole =
        points - (end % plan->view.repeats != 0 && end < plan->view.first + plan->view.count);
    stats_merge(stats, sink->open_aggregate, batch->aggregates, 1);
    if (whole == 0)
        return;
    finish_points(sink, sink->open_aggregate, first, 1);
    if (whole > 1)
        finish_points(sink, (const char *)batch->aggregates + aggregate_bytes, first + 1, whole - 1);
    if (whole < points)
        memcpy(sink->open_aggregate, (const char *)batch->aggregates + (size_t)whole * aggregate_bytes,
               aggregate_bytes);
    else
        memset(sink->open_aggregate, 0, aggregate_bytes);
}

/* A run that saves only its end has /state equal to /state_end while every trajectory succeeds. Until one
 * fails the two share their memory, which saves a copy from the GPU. */
static void share_end_state(MemorySink *sink, const Batch *batch)
{
    const Plan *plan = &sink->solver->plan;
    const size_t row_bytes = (size_t)plan->fields[FIELD_STATE].row_bytes;
    const bool perfect = batch->tally.statuses[SHOAL_SUCCESS] == batch->count;
    if (perfect && sink->separate)
        memcpy(batch->fields[FIELD_STATE], batch->fields[FIELD_STATE_END], (size_t)batch->count * row_bytes);
    if (!perfect && !sink->separate)
        memcpy(sink->destinations[FIELD_STATE], sink->destinations[FIELD_STATE_END],
               (size_t)(batch->first - plan->view.first) * row_bytes);
    sink->separate |= !perfect;
    sink->arrays[FIELD_STATE].data = sink->results.state =
        sink->destinations[sink->separate ? FIELD_STATE : FIELD_STATE_END];
}

static shoal_code deliver(void *context, const Batch *batch)
{
    MemorySink *sink = context;
    if (sink->solver->stats)
        gather_statistics(sink, batch);
    if (sink->solver->pipeline->state_is_end)
        share_end_state(sink, batch);
    if (!sink->receive)
        return SHOAL_OK;
    sink->batch =
        describe(&sink->solver->plan, batch->first, batch->count, batch->fields, sink->batch_arrays);
    return sink->receive(&sink->batch, sink->user) ? FAIL(SHOAL_CANCELLED, "the run was cancelled")
                                                   : SHOAL_OK;
}

/* Gives the first byte after the fields. */
static char *place_fields(MemorySink *sink, char *block)
{
    const Plan *plan = &sink->solver->plan;
    for (int f = 0; f < plan->field_count; f++) {
        sink->destinations[f] = plan->fields[f].kept ? block : NULL;
        block += plan->fields[f].kept ? room_for(plan->view.count, plan->fields[f].row_bytes) : 0;
    }
    return block;
}

static shoal_code borrow_destinations(MemorySink *sink)
{
    shoal_solver *solver = sink->solver;
    Device *device = solver->pipeline->device;
    if (room_for_results(solver) > solver->result_bytes)
        return FAIL(SHOAL_ERROR_USAGE, "the results need %" PRId64 " bytes, but their memory has %" PRId64,
                    room_for_results(solver), solver->result_bytes);
    if (solver->pipeline->destinations.memory) {
        TRY(device->ops->begin(device));
        staging_release(device, &solver->pipeline->destinations);
        device->ops->end(device);
    }
    solver->pipeline->state_is_end = false; /* the caller may write to either array */
    sink->lent = place_fields(sink, solver->result_memory);
    return SHOAL_OK;
}

static shoal_code reserve_destinations(MemorySink *sink)
{
    Device *device = sink->solver->pipeline->device;
    Staging *destinations = &sink->solver->pipeline->destinations;
    const int64_t bytes = room_for_fields(&sink->solver->plan);
    TRY(device->ops->begin(device));
    if (destinations->memory && (size_t)bytes <= destinations->bytes && destinations->bytes <= most_pinned)
        staging_pin(device, destinations);
    const shoal_code code = staging_reserve(device, destinations, (size_t)bytes);
    device->ops->end(device);
    if (code != SHOAL_OK)
        return FAIL(code, "%s of results; stream them, or write an archive", shoal_error_message());
    (void)place_fields(sink, destinations->memory);
    return SHOAL_OK;
}

shoal_code memory_sink_run(shoal_solver *solver, shoal_batch_fn receive, void *user,
                           const shoal_results **results)
{
    if (!solver->memory_sink)
        solver->memory_sink = calloc(1, sizeof *solver->memory_sink);
    MemorySink *sink = solver->memory_sink;
    if (!sink)
        return FAIL_MEMORY();
    arena_reset(&sink->arena);
    *sink = (MemorySink){.solver = solver, .receive = receive, .user = user, .arena = sink->arena};
    const bool unwanted = solver->plan.in_windows && !results;
    if (!receive && !unwanted)
        TRY(solver->result_memory ? borrow_destinations(sink) : reserve_destinations(sink));
    TRY(describe_results(sink));
    const Sink interface = {
        .context = sink, .deliver = deliver, .destinations = receive ? NULL : sink->destinations};
    TRY(run_batches(solver, &interface));
    if (results)
        *results = &sink->results;
    return SHOAL_OK;
}

static shoal_code run_entered(shoal_solver *solver, shoal_batch_fn receive, void *user,
                              const shoal_results **results)
{
    if (results)
        *results = NULL;
    TRY(solver_enter(solver));
    const shoal_code code = pipeline_prepare(solver, receive ? RUN_IN_BATCHES : RUN_INTO_MEMORY);
    return solver_leave(solver, code == SHOAL_OK ? memory_sink_run(solver, receive, user, results) : code);
}

shoal_code shoal_solver_run(shoal_solver *solver, const shoal_results **results)
{
    return run_entered(solver, NULL, NULL, results);
}

shoal_code shoal_solver_set_result_memory(shoal_solver *solver, void *memory, int64_t bytes)
{
    TRY(check_solver(solver));
    if ((uintptr_t)memory % ALIGNMENT != 0)
        return FAIL(SHOAL_ERROR_USAGE, "the memory for results must be aligned to %d bytes", ALIGNMENT);
    solver->result_memory = memory;
    solver->result_bytes = bytes;
    return SHOAL_OK;
}

shoal_code shoal_solver_get_result_bytes(shoal_solver *solver, int64_t *bytes)
{
    TRY(solver_plan(solver));
    if (!bytes)
        return FAIL(SHOAL_ERROR_USAGE, "shoal_solver_get_result_bytes needs a place for the count");
    *bytes = room_for_results(solver);
    return host_has_room((size_t)*bytes)
               ? SHOAL_OK
               : FAIL(SHOAL_ERROR_MEMORY, "the host has no room for %.3g GB of results; write an archive",
                      1e-9 * (double)*bytes);
}

shoal_code shoal_solver_stream(shoal_solver *solver, shoal_batch_fn receive, void *user,
                               const shoal_results **statistics)
{
    if (!receive)
        return FAIL(SHOAL_ERROR_USAGE, "shoal_solver_stream needs a function to receive the batches");
    return run_entered(solver, receive, user, statistics);
}
