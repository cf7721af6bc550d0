/* Opens an archive, and decides whether it is one, and how much of it is finished. */
#include "base/error.h"
#include "io/archive/reader.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

shoal_code check_archive(const shoal_archive *archive)
{
    return archive ? SHOAL_OK : FAIL(SHOAL_ERROR_USAGE, "the archive is NULL");
}

shoal_code archive_damaged(const shoal_archive *archive, const char *what)
{
    return FAIL(SHOAL_ERROR_INPUT, "%s is damaged: cannot make sense of %s", archive->path, what);
}

static shoal_code check_format(const shoal_archive *archive)
{
    const int64_t version = archive_integer(archive, "format_version", 0);
    if (strcmp(archive_text(archive, "format"), FORMAT_NAME) != 0 || version < 1)
        return FAIL(SHOAL_ERROR_INPUT, "%s is an HDF5 file, but not a Shoal archive", archive->path);
    if (version > FORMAT_VERSION)
        return FAIL(SHOAL_ERROR_INPUT,
                    "%s has the newer format %" PRId64 ", and Shoal %s reads format %d: upgrade Shoal",
                    archive->path, version, shoal_version(), FORMAT_VERSION);
    return SHOAL_OK;
}

static shoal_code read_extent(shoal_archive *archive)
{
    const int64_t total = archive_integer(archive, "trajectories", -1);
    const int64_t first = archive_integer(archive, "first", -1),
                  count = archive_integer(archive, "count", -1);
    const int64_t shard = archive_integer(archive, "shard", -1);
    archive->repeats = archive_integer(archive, "repeats", 0);
    if (total < 0 || total > SHOAL_MAX_TRAJECTORIES || first < 0 || first > total || count < 0 ||
        count > total - first || archive->repeats < 1 || archive->repeats > SHOAL_MAX_POINTS || shard < 0 ||
        shard >= archive_integer(archive, "shards", 0))
        return archive_damaged(archive, "its counts of trajectories");
    archive->shard = (Range){first, first + count};
    const int64_t points = range_count(range_points(archive->shard, archive->repeats));
    const Entry *entry = NULL;
    for (int64_t i = 0; (entry = archive_entry_at(archive, i)); i++) {
        const Rows rows = array_rows(&entry->array);
        if (rows != ROWS_FIXED && entry->array.shape[0] != (rows == ROWS_POINTS ? points : count))
            return archive_damaged(archive, entry->array.path);
    }
    return SHOAL_OK;
}

/* A run removes its checkpoints only after it has written its tally. */
static shoal_code read_final_tally(shoal_archive *archive)
{
    const Entry *entry = archive_entry(archive, PATH_TALLY);
    if (!entry || entry->stored != STORED_INT64 || entry->array.rank != 1 ||
        entry->array.shape[0] != TALLY_FIGURES)
        return archive_damaged(archive, PATH_TALLY);
    int64_t figures[TALLY_FIGURES];
    TRY(archive_rows(archive, entry, STORED_INT64, 0, TALLY_FIGURES, figures));
    if (figures[SHOAL_PENDING] != 0)
        return FAIL(SHOAL_ERROR_INPUT,
                    "%s is truncated: it is unfinished, and has lost its record of what is done",
                    archive->path);
    Tally tally = {.accepted = figures[TALLY_ACCEPTED], .rejected = figures[TALLY_REJECTED]};
    memcpy(tally.statuses, figures, sizeof tally.statuses);
    if (range_count(archive->shard) > 0)
        TRY(progress_add(&archive->progress, archive->shard, &tally));
    return progress_is_consistent(&archive->progress, archive->shard) ? SHOAL_OK
                                                                      : archive_damaged(archive, PATH_TALLY);
}

static shoal_code read_progress(shoal_archive *archive)
{
    /* The descriptor that HDF5 holds stays right even if the run renames its file now. */
    void *descriptor = NULL;
    haddr_t end = 0;
    struct stat about;
    const hid_t access = H5Fget_access_plist(archive->file);
    const bool plain = H5Pget_driver(access) == H5FD_SEC2;
    hdf5_close(access);
    if (!plain || H5Fget_vfd_handle(archive->file, H5P_DEFAULT, &descriptor) < 0 ||
        H5Fget_eoa(archive->file, &end) < 0 || fstat(*(int *)descriptor, &about) != 0)
        return FAIL(SHOAL_ERROR_SYSTEM, "cannot read %s: HDF5 does not have it open as a plain file",
                    archive->path);
    archive->file_bytes = about.st_size;
    archive->journal = (Journal){.file = *(int *)descriptor, .base = (int64_t)end};
    Text checkpoint = {0};
    const bool found = journal_load(&archive->journal, &checkpoint);
    const bool sound = found && progress_decode(&archive->progress, &checkpoint, archive->shard);
    text_free(&checkpoint);
    archive->journal.file = -1;
    if (found)
        return sound ? SHOAL_OK : archive_damaged(archive, "its record of what is done");
    archive->journal.latest = (JournalHeader){0};
    return read_final_tally(archive);
}

static shoal_code open_and_list(shoal_archive *archive, const char *path)
{
    archive->path = arena_printf(&archive->arena, "%s", path);
    if (!archive->path)
        return FAIL_MEMORY();
    TRY(hdf5_open(path, &archive->file));
    TRY(catalogue_attributes(archive));
    TRY(check_format(archive));
    TRY(catalogue_entries(archive));
    TRY(read_extent(archive));
    return read_progress(archive);
}

/* The likeliest reason for a missing archive. */
static shoal_code check_for_partial(const char *path)
{
    Text partial = {0};
    text_printf(&partial, "%s.partial", path);
    const bool unfinished = access(path, F_OK) != 0 && access(text_get(&partial), F_OK) == 0;
    text_free(&partial);
    return unfinished ? FAIL(SHOAL_ERROR_SYSTEM, "there is no %s yet: its run is unfinished, in %s.partial",
                             path, path)
                      : SHOAL_OK;
}

shoal_code shoal_archive_open(const char *path, shoal_archive **archive)
{
    if (!archive)
        return FAIL(SHOAL_ERROR_USAGE, "shoal_archive_open needs a place for the archive");
    *archive = NULL;
    if (!path)
        return FAIL(SHOAL_ERROR_USAGE, "the archive needs a file name");
    TRY(check_for_partial(path));
    shoal_archive *opened = malloc(sizeof *opened);
    if (!opened)
        return FAIL_MEMORY();
    *opened = (shoal_archive){.file = -1, .users = 1};
    hdf5_enter();
    const shoal_code code = open_and_list(opened, path);
    hdf5_leave();
    if (code == SHOAL_OK)
        *archive = opened;
    else
        shoal_archive_close(opened);
    return code;
}

shoal_archive *archive_share(shoal_archive *archive)
{
    hdf5_enter();
    archive->users++;
    hdf5_leave();
    return archive;
}

void shoal_archive_close(shoal_archive *archive)
{
    if (!archive)
        return;
    hdf5_enter();
    const bool last = --archive->users == 0;
    if (last)
        hdf5_close(archive->file);
    hdf5_leave();
    if (!last)
        return;
    progress_free(&archive->progress);
    text_free(&archive->entries);
    text_free(&archive->attributes);
    arena_free(&archive->arena);
    free(archive);
}
