/* Feeds batches through the pipeline to a sink. While one is delivered, the next ones run. */
#include "base/error.h"
#include "base/util.h"
#include "run/pipeline.h"
#include "run/report.h"

static const double progress_seconds = 0.1;

typedef struct Feed {
    shoal_solver *solver;
    const Sink *sink;
    int64_t next; /* of a sink that takes the shard in order */
    int64_t submitted, delivered;
    bool drained;
    double began, last_progress;
    Diagnosis diagnosis;
} Feed;

static bool call_progress(const shoal_solver *solver)
{
    return solver->progress(solver->report.resumed + solver->report.trajectories, solver->plan.view.count,
                            solver->progress_user) != 0;
}

static bool tick(void *context)
{
    Feed *feed = context;
    Device *device = feed->solver->pipeline->device;
    if (seconds_now() - feed->last_progress < progress_seconds)
        return false;
    feed->last_progress = seconds_now();
    device->ops->unbind(device);
    const bool cancel = call_progress(feed->solver);
    return device->ops->bind(device) != SHOAL_OK || cancel;
}

/* Follows `unbind` and a call of the sink, and gives the first failure. */
static shoal_code bind_after(Device *device, shoal_code outcome)
{
    const shoal_code bound = device->ops->bind(device);
    return outcome != SHOAL_OK ? outcome : bound;
}

static shoal_code submit_next(Feed *feed)
{
    shoal_solver *solver = feed->solver;
    Device *device = solver->pipeline->device;
    const shoal_plan *view = &solver->plan.view;
    const int queue = (int)(feed->submitted % solver->pipeline->workspace_count);
    Batch *batch = &solver->pipeline->workspaces[queue].batch;
    const int64_t most = next_batch_size(solver);
    batch->first = feed->next;
    batch->count = min_i64(most, view->first + view->count - feed->next);
    if (feed->sink->next) {
        device->ops->unbind(device);
        TRY(bind_after(device, feed->sink->next(feed->sink->context, most, &batch->first, &batch->count)));
    }
    feed->next = batch->first + batch->count;
    feed->drained = batch->count == 0;
    feed->submitted += !feed->drained;
    return feed->drained ? SHOAL_OK : batch_submit(solver, feed->sink, queue);
}

static shoal_code deliver_oldest(Feed *feed)
{
    shoal_solver *solver = feed->solver;
    Device *device = solver->pipeline->device;
    const int queue = (int)(feed->delivered++ % solver->pipeline->workspace_count);
    const Batch *batch = &solver->pipeline->workspaces[queue].batch;
    TRY(batch_collect(solver, queue));
    if (batch->tally.exhausted && !feed->diagnosis.made)
        TRY(report_diagnose(solver, queue, &feed->diagnosis));
    device->ops->unbind(device);
    TRY(bind_after(device, feed->sink->deliver(feed->sink->context, batch)));
    report_add(&solver->report, &batch->tally, &solver->report.trajectories);
    solver->report.statuses[SHOAL_PENDING] += batch->tally.statuses[SHOAL_PENDING];
    solver->pipeline->rate = (double)solver->report.trajectories / (seconds_now() - feed->began + 1e-9);
    return SHOAL_OK;
}

static shoal_code feed_all(Feed *feed)
{
    while (!feed->drained || feed->delivered < feed->submitted) {
        const bool has_room = feed->submitted - feed->delivered < feed->solver->pipeline->workspace_count;
        TRY(!feed->drained && has_room ? submit_next(feed) : deliver_oldest(feed));
    }
    return SHOAL_OK;
}

shoal_code run_batches(shoal_solver *solver, const Sink *sink)
{
    Device *device = solver->pipeline->device;
    Feed feed = {.solver = solver, .sink = sink, .next = solver->plan.view.first, .began = seconds_now()};
    report_add(&solver->report, &sink->resumed, &solver->report.resumed);
    TRY(device->ops->begin(device));
    device->tick = solver->progress ? tick : NULL;
    device->tick_context = &feed;
    const shoal_code code = feed_all(&feed);
    device->tick = NULL;
    device->ops->end(device);

    /* The work is done, so there is nothing left for this last call to cancel. */
    if (code == SHOAL_OK && solver->progress)
        (void)call_progress(solver);
    solver->report.kernel_seconds = device->kernel_seconds;
    solver->report.seconds = seconds_now() - solver->pipeline->began;
    report_advise(solver, feed.diagnosis);
    return code;
}
