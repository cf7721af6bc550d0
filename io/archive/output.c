#include "io/archive/output.h"

#include "base/error.h"
#include "io/archive/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char *joined(const char *path, const char *suffix)
{
    char *text = NULL;
    return asprintf(&text, "%s%s", path, suffix) < 0 ? NULL : text;
}

static shoal_code fail_busy(const Output *output)
{
    return FAIL(SHOAL_ERROR_SYSTEM, "another run is writing %s", output->path);
}

static bool still_named(int file, const char *path)
{
    struct stat opened, named;
    return fstat(file, &opened) == 0 && stat(path, &named) == 0 && opened.st_dev == named.st_dev &&
           opened.st_ino == named.st_ino;
}

/* The exclusive lock proves that there is no other writer. It is then held as a shared one, because NFS makes
 * it clash with the lock that HDF5 takes to read. */
static shoal_code lock(const Output *output, int file, const char *path, bool *unguarded)
{
    struct flock range = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    if (fcntl(file, F_OFD_SETLK, &range) != 0) {
        if (errno == EAGAIN || errno == EACCES)
            return fail_busy(output);
        *unguarded = true;
    }
    range.l_type = F_RDLCK;
    (void)fcntl(file, F_OFD_SETLK, &range);
    return still_named(file, path) ? SHOAL_OK : fail_busy(output);
}

static shoal_code claim_draft(Output *output, bool *unguarded)
{
    const int file = open(output->draft_path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (file < 0 && errno == ENOENT)
        return FAIL(SHOAL_ERROR_SYSTEM, "cannot write %s: its folder does not exist", output->path);
    if (file < 0)
        return disk_check(errno, output->path);
    const shoal_code code = lock(output, file, output->draft_path, unguarded);
    if (code != SHOAL_OK) {
        close(file);
        return code;
    }
    output->draft = file;
    return disk_check(ftruncate(file, 0) == 0 ? 0 : errno, output->path);
}

static shoal_code claim_partial(Output *output, bool *unguarded)
{
    output->partial = open(output->partial_path, O_RDWR | O_CLOEXEC);
    if (output->partial < 0)
        return disk_check(errno == ENOENT ? 0 : errno, output->partial_path);
    return lock(output, output->partial, output->partial_path, unguarded);
}

static shoal_code look_at_final_name(Output *output)
{
    struct stat about;
    output->exists = lstat(output->path, &about) == 0;
    if (output->exists && stat(output->path, &about) == 0 && !S_ISREG(about.st_mode))
        return FAIL(SHOAL_ERROR_USAGE, "cannot write %s: it is %s", output->path,
                    S_ISDIR(about.st_mode) ? "a folder" : "not a regular file");
    return SHOAL_OK;
}

/* Names are claimed in the order in which a file takes them, so another writer's file cannot slip past. */
shoal_code output_claim(Output *output, const char *path, shoal_write_mode mode, Text *notices)
{
    *output = (Output){.draft = -1, .partial = -1};
    if (!path || !path[0])
        return FAIL(SHOAL_ERROR_USAGE, "the archive needs a file name");
    output->path = joined(path, "");
    output->partial_path = joined(path, ".partial");
    output->draft_path = joined(path, ".partial.new");
    if (!output->path || !output->partial_path || !output->draft_path)
        return FAIL_MEMORY();
    bool unguarded = false;
    TRY(look_at_final_name(output));
    TRY(claim_draft(output, &unguarded));
    TRY(claim_partial(output, &unguarded));
    TRY(look_at_final_name(output));
    if (mode == SHOAL_CREATE && output->partial >= 0)
        return FAIL(SHOAL_ERROR_SYSTEM,
                    "%s holds an unfinished run: --resume continues it, --overwrite discards it",
                    output->partial_path);
    if (mode == SHOAL_CREATE && output->exists)
        return FAIL(SHOAL_ERROR_SYSTEM, "%s already exists: --overwrite replaces it", path);
    if (unguarded && notices)
        text_printf(notices, "the file system of %s has no locks, so a second writer would go unnoticed\n",
                    path);
    return SHOAL_OK;
}

static void close_file(int *file)
{
    if (*file >= 0)
        close(*file);
    *file = -1;
}

/* Makes a new name survive a power cut, where the file system allows it. */
static void sync_folder(const char *path)
{
    char *copy = strdup(path);
    int folder = copy ? open(dirname(copy), O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    if (folder >= 0)
        (void)fsync(folder);
    close_file(&folder);
    free(copy);
}

shoal_code output_begin(Output *output)
{
    TRY(disk_check(disk_sync(output->draft), output->path));
    if (rename(output->draft_path, output->partial_path) != 0)
        return disk_check(errno, output->partial_path);
    close_file(&output->partial);
    output->partial = output->draft;
    output->draft = -1;
    sync_folder(output->path);
    return SHOAL_OK;
}

void output_drop_draft(Output *output)
{
    if (output->draft < 0)
        return;
    /* After a failed write HDF5 may keep the file open, and with it the disk space. */
    const int ignored = ftruncate(output->draft, 0);
    (void)ignored;
    (void)unlink(output->draft_path);
    close_file(&output->draft);
}

shoal_code output_redraft(Output *output)
{
    bool unguarded = false;
    return claim_draft(output, &unguarded);
}

shoal_code output_check_name(const Output *output, bool replace)
{
    if (replace || access(output->path, F_OK) != 0)
        return SHOAL_OK;
    return FAIL(SHOAL_ERROR_SYSTEM, "another file has taken the name %s: move it away, and %s", output->path,
                output->draft >= 0 ? "try again" : "--resume");
}

shoal_code output_publish(Output *output, bool replace)
{
    int *file = output->draft >= 0 ? &output->draft : &output->partial;
    const char *path = output->draft >= 0 ? output->draft_path : output->partial_path;
    TRY(disk_check(disk_sync(*file), output->path));
    if (!still_named(*file, path))
        return FAIL(SHOAL_ERROR_SYSTEM, "%s was moved or removed while it was being written", path);
    TRY(output_check_name(output, replace));
    if (rename(path, output->path) != 0)
        return disk_check(errno, output->path);
    close_file(file);
    sync_folder(output->path);
    return SHOAL_OK;
}

void output_release(Output *output)
{
    output_drop_draft(output);
    close_file(&output->partial);
    free(output->path);
    free(output->partial_path);
    free(output->draft_path);
    *output = (Output){.draft = -1, .partial = -1};
}
