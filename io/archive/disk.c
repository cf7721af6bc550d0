#include "io/archive/disk.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

int disk_write(int file, const void *bytes, int64_t count, int64_t offset)
{
    for (int64_t done = 0; done < count;) {
        const ssize_t moved = pwrite(file, (const char *)bytes + done, (size_t)(count - done), offset + done);
        if (moved <= 0 && (moved == 0 || errno != EINTR))
            return moved == 0 ? EIO : errno;
        done += moved > 0 ? moved : 0;
    }
    return 0;
}

int disk_read(int file, void *bytes, int64_t count, int64_t offset)
{
    for (int64_t done = 0; done < count;) {
        const ssize_t moved = pread(file, (char *)bytes + done, (size_t)(count - done), offset + done);
        if (moved <= 0 && (moved == 0 || errno != EINTR))
            return moved == 0 ? EIO : errno;
        done += moved > 0 ? moved : 0;
    }
    return 0;
}

int disk_sync(int file)
{
    while (fdatasync(file) != 0) {
        if (errno != EINTR)
            return errno == EINVAL ? 0 : errno; /* EINVAL: this file system has no such thing */
    }
    return 0;
}

/* Where the file system cannot reserve, glibc's posix_fallocate would write to every block instead. */
int disk_reserve(int file, int64_t bytes, bool *reserved)
{
    do
        *reserved = fallocate(file, 0, 0, bytes) == 0;
    while (!*reserved && errno == EINTR);
    if (*reserved)
        return 0;
    const bool unsupported = errno == EOPNOTSUPP || errno == ENOSYS || errno == EINVAL;
    return unsupported && ftruncate(file, bytes) == 0 ? 0 : errno;
}

void disk_forget(int file, int64_t offset, int64_t count)
{
    (void)posix_fadvise(file, offset, count, POSIX_FADV_DONTNEED);
}

shoal_code disk_check(int error, const char *path)
{
    if (error == 0)
        return SHOAL_OK;
    if (error == ENOSPC || error == EDQUOT)
        return FAIL(SHOAL_ERROR_SYSTEM, "cannot write %s: the disk %sis full", path,
                    error == EDQUOT ? "quota " : "");
    if (error == EFBIG)
        return FAIL(SHOAL_ERROR_SYSTEM,
                    "cannot write %s: it would pass the file-size limit (ulimit -f, or the file system's)",
                    path);
    return FAIL(SHOAL_ERROR_SYSTEM, "cannot write %s: %s", path, strerror(error));
}

typedef struct Size {
    char text[32];
} Size;

static Size size_format(int64_t bytes)
{
    static const char *const units[] = {"bytes", "kB", "MB", "GB", "TB", "PB"};
    int unit = 0;
    for (; bytes >= 10000 && unit < 5; unit++)
        bytes = bytes / 1000 + (bytes % 1000 >= 500);
    Size size;
    (void)snprintf(size.text, sizeof size.text, "%lld %s", (long long)bytes, units[unit]);
    return size;
}

shoal_code disk_check_limit(int64_t bytes, const char *path)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) != 0 || (rlim_t)bytes <= limit.rlim_cur)
        return SHOAL_OK;
    return FAIL(SHOAL_ERROR_SYSTEM, "cannot write %s: it needs %s, and the file-size limit (ulimit -f) is %s",
                path, size_format(bytes).text, size_format((int64_t)limit.rlim_cur).text);
}

shoal_code disk_check_space(int file, int64_t bytes, const char *path)
{
    struct statvfs disk;
    if (fstatvfs(file, &disk) != 0 || disk.f_blocks == 0 || disk.f_frsize == 0 ||
        (uint64_t)bytes / disk.f_frsize <= disk.f_bavail)
        return SHOAL_OK;
    return FAIL(
        SHOAL_ERROR_SYSTEM,
        "cannot write %s: it needs %s, and the disk has %s free; save less, or use --keep none --stats", path,
        size_format(bytes).text, size_format((int64_t)(disk.f_bavail * disk.f_frsize)).text);
}

static sigset_t size_signal(void)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGXFSZ);
    return set;
}

void disk_hold_size_signal(sigset_t *before)
{
    const sigset_t set = size_signal();
    pthread_sigmask(SIG_BLOCK, &set, before);
}

void disk_release_size_signal(const sigset_t *before)
{
    if (sigismember(before, SIGXFSZ))
        return;
    const sigset_t set = size_signal();
    const struct timespec no_wait = {0};
    (void)sigtimedwait(&set, NULL, &no_wait);
    pthread_sigmask(SIG_UNBLOCK, &set, NULL);
}
