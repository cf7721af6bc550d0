#include "team/shared_writer.h"

#include "base/error.h"
#include "base/util.h"

/* A batch takes at most this fraction of a member's even share of what is left, but need never be less than
 * the second fraction of its share of the whole. So all finish together even when costs are uneven. */
enum { PARTS_OF_REST = 8, PARTS_OF_WHOLE = 256 };

static void note_locked(SharedWriter *shared, int rank, shoal_code code)
{
    if (code == SHOAL_OK || (shared->code != SHOAL_OK && shared->code != SHOAL_CANCELLED))
        return;
    shared->code = code;
    text_clear(&shared->message);
    if (rank > 0 && code != SHOAL_CANCELLED)
        text_printf(&shared->message, "rank %d: ", rank);
    text_printf(&shared->message, "%s", shoal_error_message());
}

void shared_writer_note(SharedWriter *shared, int rank, shoal_code code)
{
    pthread_mutex_lock(&shared->mutex);
    note_locked(shared, rank, code);
    pthread_mutex_unlock(&shared->mutex);
}

bool shared_writer_is_stopping(SharedWriter *shared)
{
    pthread_mutex_lock(&shared->mutex);
    const bool stopping = shared->code != SHOAL_OK;
    pthread_mutex_unlock(&shared->mutex);
    return stopping;
}

int64_t shared_writer_done(SharedWriter *shared)
{
    pthread_mutex_lock(&shared->mutex);
    const int64_t done = progress_done(&shared->writer.progress);
    pthread_mutex_unlock(&shared->mutex);
    return done;
}

shoal_code shared_writer_next(void *context, int64_t most, int64_t *first, int64_t *count)
{
    SharedWriter *shared = context;
    const Plan *plan = &shared->writer.solver->plan;
    *first = *count = 0;
    pthread_mutex_lock(&shared->mutex);
    const int64_t share =
        max_i64(shared->unassigned / PARTS_OF_REST, plan->view.count / PARTS_OF_WHOLE) / shared->members;
    if (shared->code == SHOAL_OK)
        note_locked(shared, 0,
                    writer_next(&shared->writer, min_i64(most, round_up(share + 1, plan->batch_alignment)),
                                first, count));
    shared->unassigned -= *count;
    pthread_mutex_unlock(&shared->mutex);
    return SHOAL_OK;
}

shoal_code shared_writer_deliver(void *context, const Batch *batch)
{
    SharedWriter *shared = context;
    pthread_mutex_lock(&shared->mutex);
    const shoal_code code = shared->write_failed ? SHOAL_OK : writer_deliver(&shared->writer, batch);
    shared->write_failed |= code != SHOAL_OK;
    note_locked(shared, 0, code);
    pthread_mutex_unlock(&shared->mutex);
    return SHOAL_OK;
}
