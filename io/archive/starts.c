#include "io/archive/starts.h"

#include "base/error.h"
#include "base/util.h"
#include "io/archive/digest.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { STATUS_BLOCK = 1 << 14, VISIT_VALUES = 1 << 19 };

static shoal_code spoil_failures(const Starts *starts, int64_t row, int64_t count, int64_t width,
                                 double *states)
{
    uint8_t statuses[STATUS_BLOCK];
    for (int64_t done = 0; done < count; done += STATUS_BLOCK) {
        const int64_t block = min_i64(STATUS_BLOCK, count - done);
        TRY(shoal_archive_read(starts->archive, "/status", row + done, block, statuses));
        for (int64_t i = 0; i < block; i++)
            for (int64_t j = 0; statuses[i] != SHOAL_SUCCESS && statuses[i] != SHOAL_STOPPED && j < width;
                 j++)
                states[(done + i) * width + j] = NAN;
    }
    return SHOAL_OK;
}

static shoal_code read_starts(void *source, int64_t first, int64_t count, double *states)
{
    const Starts *starts = source;
    const int64_t row = first - starts->archive->shard.first;
    TRY(shoal_archive_read(starts->archive, starts->path, row, count, states));
    if (strcmp(starts->path, PATH_START) == 0)
        return SHOAL_OK;
    return spoil_failures(starts, row, count, array_width(shoal_archive_find(starts->archive, starts->path)),
                          states);
}

static void close_starts(void *source)
{
    Starts *starts = source;
    shoal_solver_free(starts->earlier);
    shoal_archive_close(starts->archive);
    free(starts);
}

shoal_code archive_check_states(shoal_archive *archive, const shoal_model *model)
{
    const char *const *labels = NULL;
    int64_t count = 0;
    TRY(archive_labels(archive, "/state_component", &labels, &count));
    if (count != shoal_model_count(model, SHOAL_STATE))
        return FAIL(SHOAL_ERROR_INPUT, "%s has %" PRId64 " states, and the model %s has %" PRId64,
                    archive->path, count, shoal_model_name(model), shoal_model_count(model, SHOAL_STATE));
    for (int64_t i = 0; i < count; i++)
        if (strcmp(labels[i], shoal_model_label(model, SHOAL_STATE, i)) != 0)
            return FAIL(SHOAL_ERROR_INPUT, "%s has the state '%s' where the model %s has '%s'", archive->path,
                        labels[i], shoal_model_name(model), shoal_model_label(model, SHOAL_STATE, i));
    return SHOAL_OK;
}

/* The caller sets the continuation's seed and epoch. */
static shoal_code open_starts(Starts starts, const shoal_model *model, Continuation *continuation)
{
    shoal_archive *archive = starts.archive;
    TRY(archive_check_states(archive, model));
    const shoal_array *array = shoal_archive_find(archive, starts.path);
    const int64_t agents = max_i64(archive_integer(archive, "agents", 0), 1);
    if (!array || array->type != SHOAL_DOUBLE || array_rows(array) != ROWS_TRAJECTORIES ||
        array_width(array) != times_capped(agents, shoal_model_count(model, SHOAL_STATE)))
        return archive_damaged(archive, starts.path);
    Starts *source = malloc(sizeof *source);
    if (!source)
        return FAIL_MEMORY();
    *source = starts;
    archive_share(archive);
    const int64_t points = archive_integer(archive, "points", 1);
    *continuation = (Continuation){.read = read_starts,
                                   .close = close_starts,
                                   .source = source,
                                   .first = archive->shard.first,
                                   .count = range_count(archive->shard),
                                   .setup_seed = (uint64_t)archive_integer(archive, "setup_seed", 0),
                                   .points = points,
                                   .setup_points = archive_integer(archive, "setup_points", points),
                                   .sample_keys = archive_text(archive, "sample_keys"),
                                   .epoch = (uint64_t)archive_integer(archive, "epoch", 0)};
    return SHOAL_OK;
}

static uint64_t identity_digest(const shoal_archive *archive)
{
    const char *options = archive_text(archive, "options"),
               *fingerprint = archive_text(archive, "fingerprint");
    return digest_bytes(options, (int64_t)strlen(options),
                        digest_bytes(fingerprint, (int64_t)strlen(fingerprint), 0));
}

shoal_code starts_after(shoal_archive *archive, const shoal_model *model, Continuation *continuation)
{
    if (!archive_is_complete(archive))
        return FAIL(SHOAL_ERROR_INPUT, "%s is unfinished: --resume its run before you continue it",
                    archive->path);
    const shoal_array *status = shoal_archive_find(archive, "/status");
    if (!status)
        return FAIL(SHOAL_ERROR_INPUT, "%s has no end states to continue from: it was run with --keep none",
                    archive->path);
    if (status->rank != 1 || status->type != SHOAL_UINT8)
        return archive_damaged(archive, "/status");
    const Starts starts = {.archive = archive,
                           .path = "/state_end",
                           .origin = archive->path,
                           .identity = identity_digest(archive)};
    TRY(open_starts(starts, model, continuation));
    continuation->epoch++;
    return SHOAL_OK;
}

/* With --keep none, an archive has no room for its first states. */
static shoal_code starts_from_origin(shoal_archive *archive, const shoal_model *model,
                                     Continuation *continuation)
{
    shoal_archive *earlier = NULL;
    shoal_code code = shoal_archive_open(archive_text(archive, "continued_from"), &earlier);
    if (code == SHOAL_OK &&
        identity_digest(earlier) != (uint64_t)archive_integer(archive, "continued_identity", 0))
        code = FAIL(SHOAL_ERROR_INPUT, "%s now holds another run", earlier->path);
    if (code == SHOAL_OK)
        code = starts_after(earlier, model, continuation);
    shoal_archive_close(earlier);
    if (code != SHOAL_OK)
        return FAIL(code, "%s needs the archive that it continues: %s", archive->path, shoal_error_message());
    return SHOAL_OK;
}

shoal_code starts_of(shoal_archive *archive, const shoal_model *model, Continuation *continuation)
{
    if (!archive_entry(archive, PATH_START))
        return starts_from_origin(archive, model, continuation);
    const Starts starts = {.archive = archive,
                           .path = PATH_START,
                           .origin = archive_text(archive, "continued_from"),
                           .identity = (uint64_t)archive_integer(archive, "continued_identity", 0)};
    return open_starts(starts, model, continuation);
}

void starts_install(Settings *settings, Continuation continuation)
{
    if (settings->continuation.close)
        settings->continuation.close(settings->continuation.source);
    settings->continuation = continuation;
}

shoal_code starts_visit(const Plan *plan, StartsVisitor *visit, void *context)
{
    const shoal_plan *view = &plan->view;
    const int64_t width = max_i64(view->agents, 1) * shoal_model_count(view->model, SHOAL_STATE);
    const int64_t most = max_i64(VISIT_VALUES / max_i64(width, 1), 1), end = view->first + view->count;
    double *states = malloc((size_t)(most * width + 1) * sizeof *states);
    shoal_code code = states ? SHOAL_OK : FAIL_MEMORY();
    for (int64_t first = view->first; first < end && code == SHOAL_OK; first += most) {
        const int64_t count = min_i64(most, end - first);
        code = plan_read_starts(plan, first, count, states);
        if (code == SHOAL_OK)
            code = visit(context, first, count, width, states);
    }
    free(states);
    return code;
}
