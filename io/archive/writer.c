#include "io/archive/writer.h"

#include "base/error.h"
#include "base/util.h"
#include "io/archive/disk.h"
#include "io/archive/layout.h"
#include "io/archive/merge.h"
#include "run/report.h"
#include "settings/files.h"
#include "stats/stats.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PROGRESS_BYTES = 4096 }; /* holds progress with some hundreds of ranges, and no aggregates */

static shoal_code check_found(Writer *writer, const char *path)
{
    TRY(shoal_archive_open(path, &writer->found));
    const shoal_archive *found = writer->found;
    const shoal_code code = identity_check(&writer->identity, writer->solver, found);
    if (code != SHOAL_OK)
        return FAIL(code, "cannot resume %s: %s", path, shoal_error_message());
    if (!archive_is_complete(found) && writer->output.partial < 0)
        return FAIL(SHOAL_ERROR_INPUT, "%s is unfinished: to resume it, name it %s", path,
                    writer->output.partial_path);
    if (!archive_is_complete(found) && found->progress.aggregate_bytes != writer->progress.aggregate_bytes)
        return archive_damaged(found, "its record of what is done");
    return devices_add_archive(&writer->devices, found);
}

static shoal_code locate_outcome(Writer *writer)
{
    TRY(store_locate(writer->found, PATH_TALLY, STORED_INT64, TALLY_FIGURES, 1, &writer->tally_place));
    return store_locate(writer->found, PATH_DEVICES, STORED_LINE, 1, 1, &writer->devices_place);
}

static shoal_code take_up(Writer *writer)
{
    Output *output = &writer->output;
    output_drop_draft(output);
    TRY(check_found(writer, output->partial >= 0 ? output->partial_path : output->path));
    shoal_archive *found = writer->found;
    writer->journal = found->journal;
    writer->journal.file = output->partial;
    progress_encode(&found->progress, &writer->checkpoint);
    if (writer->checkpoint.failed || !progress_decode(&writer->progress, &writer->checkpoint, found->shard))
        return FAIL_MEMORY();
    /* A run that had removed its checkpoints was about to take the name. */
    writer->progress.replaces |= writer->journal.latest.sequence == 0;
    if (output->partial < 0)
        return SHOAL_OK;
    TRY(disk_check_limit(found->file_bytes, output->path));
    return locate_outcome(writer);
}

static void report_found(const Writer *writer)
{
    shoal_report *report = &writer->solver->report;
    report_add(report, &writer->progress.tally, &report->resumed);
    report_advise(writer->solver, (Diagnosis){0});
    (void)snprintf(report->device.name, sizeof report->device.name, "%s",
                   archive_text(writer->found, "device"));
}

shoal_code writer_claim(Writer *writer, shoal_solver *solver, const char *path, shoal_write_mode mode)
{
    *writer = (Writer){.solver = solver, .output = {.draft = -1, .partial = -1}};
    if (mode != SHOAL_CREATE && mode != SHOAL_OVERWRITE && mode != SHOAL_RESUME)
        return FAIL(SHOAL_ERROR_USAGE, "%d is not a shoal_write_mode", (int)mode);
    TRY(solver_plan(solver));
    if (path && settings_has_read(&solver->settings, path))
        return FAIL(SHOAL_ERROR_USAGE, "%s is an input of this run: write the archive under another name",
                    path);
    Output *output = &writer->output;
    TRY(output_claim(output, path, mode, &solver->notices));
    writer->progress.aggregate_bytes = solver->stats ? stats_aggregate_bytes(solver->stats) : 0;
    writer->progress.replaces = mode == SHOAL_OVERWRITE;
    writer->offered = solver->plan.view.first;
    if (mode != SHOAL_RESUME || (output->partial < 0 && !output->exists)) {
        TRY(disk_check_limit(layout_bytes(solver), path));
        TRY(disk_check_space(output->draft, layout_bytes(solver), path));
        return identity_of(solver, &writer->identity);
    }
    TRY(identity_of(solver, &writer->identity));
    TRY(take_up(writer));
    if (writer_found_whole(writer))
        report_found(writer);
    return SHOAL_OK;
}

bool writer_found_whole(const Writer *writer) { return writer->found && archive_is_complete(writer->found); }

/* Takes all the disk space now, so that a full disk stops the run before it begins. */
static shoal_code reserve_space(Writer *writer)
{
    const Output *output = &writer->output;
    struct stat about;
    TRY(disk_check(fstat(output->draft, &about) == 0 ? 0 : errno, output->path));
    writer->journal = (Journal){.file = output->draft, .base = about.st_size};
    const int64_t aggregates = writer->solver->plan.view.repeats > 1 ? writer->progress.aggregate_bytes : 0;
    const int64_t bytes = about.st_size + journal_room(PROGRESS_BYTES + aggregates);
    TRY(disk_check_limit(bytes, output->path));
    bool reserved = false;
    TRY(disk_check(disk_reserve(output->draft, bytes, &reserved), output->path));
    if (!reserved)
        text_printf(
            &writer->solver->notices,
            "the file system of %s cannot reserve space, so a full disk would stop the run midway; it "
            "could then be resumed\n",
            output->path);
    progress_encode(&writer->progress, &writer->checkpoint);
    return disk_check(journal_commit(&writer->journal, &writer->checkpoint), output->path);
}

static shoal_code create_draft(Writer *writer, const char *devices)
{
    Builder builder;
    builder_open(&builder, &writer->output, false);
    layout_results(&builder, writer->solver);
    layout_provenance(&builder, writer->solver, &writer->identity, devices);
    TRY(builder_close(&builder));
    TRY(reserve_space(writer));
    TRY(shoal_archive_open(writer->output.draft_path, &writer->found));
    return locate_outcome(writer);
}

static shoal_code note_devices(Writer *writer, const char *devices)
{
    const Devices before = writer->devices;
    if (devices_add(&writer->devices, devices) && before.text[0])
        text_printf(&writer->solver->notices,
                    "the run began on %s; with --fast or maths functions, other devices differ in rounding\n",
                    before.text);
    return disk_check(
        disk_write(writer->journal.file, writer->devices.text, LINE_BYTES, writer->devices_place),
        writer->output.path);
}

shoal_code writer_begin(Writer *writer, const char *devices)
{
    Output *output = &writer->output;
    const bool fresh = !writer->found;
    sigset_t signals;
    disk_hold_size_signal(&signals);
    shoal_code code = fresh ? create_draft(writer, devices) : SHOAL_OK;
    disk_release_size_signal(&signals);
    if (code == SHOAL_OK)
        code = store_init(&writer->store, writer->solver, writer->found, writer->journal.file, output->path);
    shoal_archive_close(writer->found);
    writer->found = NULL;
    TRY(code);
    TRY(note_devices(writer, devices));
    const bool discards = fresh && output->partial >= 0;
    if (fresh)
        TRY(output_begin(output));
    if (discards)
        text_printf(&writer->solver->notices, "discarded the unfinished run in %s\n", output->partial_path);
    return disk_check(journal_start(&writer->journal), output->path);
}

shoal_code writer_next(void *context, int64_t most, int64_t *first, int64_t *count)
{
    Writer *writer = context;
    const Range gap = progress_gap(&writer->progress,
                                   (Range){writer->offered, range_of_shard(&writer->solver->plan.view).end});
    *first = gap.first;
    *count = min_i64(range_count(gap), most);
    writer->offered = *first + *count;
    return SHOAL_OK;
}

shoal_code writer_deliver(void *context, const Batch *batch)
{
    Writer *writer = context;
    writer->store.written = 0;
    TRY(store_batch(&writer->store, &writer->progress, batch));
    progress_encode(&writer->progress, &writer->checkpoint);
    return disk_check(journal_post(&writer->journal, &writer->checkpoint, writer->store.written),
                      writer->output.path);
}

/* A kill between any two of these steps leaves a file from which the rest can be done. */
static shoal_code finish(Writer *writer)
{
    Output *output = &writer->output;
    if (!progress_covers(&writer->progress, range_of_shard(&writer->solver->plan.view)))
        return FAIL(SHOAL_ERROR_SYSTEM, "the run ended before %s was whole", output->partial_path);
    int64_t figures[TALLY_FIGURES];
    progress_figures(&writer->progress, range_count(range_of_shard(&writer->solver->plan.view)), figures);
    TRY(disk_check(disk_write(output->partial, figures, sizeof figures, writer->tally_place), output->path));
    TRY(disk_check(disk_sync(output->partial), output->path));
    TRY(output_check_name(output, writer->progress.replaces));
    TRY(disk_check(ftruncate(output->partial, writer->journal.base) == 0 ? 0 : errno, output->path));
    if (!writer->solver->settings.compress)
        return output_publish(output, writer->progress.replaces);
    const shoal_code code = compress_partial(output);
    if (code != SHOAL_OK)
        return FAIL(code, "%s; the run is whole, and --resume without --compress needs no more room",
                    shoal_error_message());
    TRY(output_publish(output, writer->progress.replaces));
    (void)unlink(output->partial_path);
    return SHOAL_OK;
}

shoal_code writer_end(Writer *writer, shoal_code outcome)
{
    shoal_archive_close(writer->found);
    const int error = journal_stop(&writer->journal);
    if (error != 0 && (outcome == SHOAL_OK || outcome == SHOAL_CANCELLED))
        outcome = disk_check(error, writer->output.path);
    if (outcome == SHOAL_OK && writer->output.partial >= 0)
        outcome = finish(writer);
    output_release(&writer->output);
    store_free(&writer->store);
    progress_free(&writer->progress);
    text_free(&writer->checkpoint);
    identity_free(&writer->identity);
    return outcome;
}

shoal_code shoal_solver_write(shoal_solver *solver, const char *path, shoal_write_mode mode)
{
    TRY(solver_enter(solver));
    const double started = seconds_now();
    solver->report = (shoal_report){.advice = ""};
    Writer writer;
    shoal_code code = writer_claim(&writer, solver, path, mode);
    if (code == SHOAL_OK && !writer_found_whole(&writer)) {
        const Sink sink = {&writer, writer_next, writer_deliver, .resumed = writer.progress.tally};
        code = run_prepare(solver);
        if (code == SHOAL_OK)
            code = writer_begin(&writer, solver->report.device.name);
        if (code == SHOAL_OK)
            code = run_batches(solver, &sink);
    }
    code = writer_end(&writer, code);
    solver->report.seconds = seconds_now() - started;
    return solver_leave(solver, code);
}
