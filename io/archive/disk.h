/* Plain reads and writes, with errors that say what to do. */
#ifndef SHOAL_ARCHIVE_DISK_H
#define SHOAL_ARCHIVE_DISK_H

#include <shoal/shoal.h>
#include <signal.h>

/* These return 0, or an errno. Reading past the end gives EIO. */
int disk_write(int file, const void *bytes, int64_t count, int64_t offset);
int disk_read(int file, void *bytes, int64_t count, int64_t offset);
int disk_sync(int file);
/* Lengthens the file to `bytes`, and takes the space for them if the file system can. */
int disk_reserve(int file, int64_t bytes, bool *reserved);

/* Lets the system drop these bytes from its cache, so that a long run does not push out all else. */
void disk_forget(int file, int64_t offset, int64_t count);

/* Turns what those return into a code and a message about writing `path`. */
shoal_code disk_check(int error, const char *path);

/* Refuses at once a file of `bytes` that the file-size limit, or the free space, does not allow. */
shoal_code disk_check_limit(int64_t bytes, const char *path);
shoal_code disk_check_space(int file, int64_t bytes, const char *path);

/* Between these, a write by this thread past the file-size limit fails, and does not kill the process. */
void disk_hold_size_signal(sigset_t *before);
void disk_release_size_signal(const sigset_t *before);

#endif
