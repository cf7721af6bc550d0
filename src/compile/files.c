#include "compile/files.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

Path path_of(const char *format, ...)
{
    Path path;
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(path.text, sizeof path.text, format, arguments);
    va_end(arguments);
    if (length < 0 || length >= (int)sizeof path.text)
        path.text[0] = '\0';
    return path;
}

bool descriptor_read(int descriptor, size_t limit, Text *text)
{
    char block[1 << 14];
    for (size_t total = 0; total <= limit && !text->failed;) {
        const ssize_t count = read(descriptor, block, sizeof block);
        if (count == 0 || (count < 0 && errno != EINTR))
            return count == 0;
        if (count > 0) {
            text_append(text, block, (size_t)count);
            total += (size_t)count;
        }
    }
    errno = text->failed ? ENOMEM : EFBIG;
    return false;
}

/* Closes the descriptor, and keeps the errno of an earlier failure. */
static bool close_after(bool succeeded, int descriptor)
{
    const int cause = errno;
    const bool closed = close(descriptor) == 0;
    if (!succeeded)
        errno = cause;
    return succeeded && closed;
}

bool file_read(const char *path, size_t limit, Text *text)
{
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    return descriptor >= 0 && close_after(descriptor_read(descriptor, limit, text), descriptor);
}

static void make_parents(const char *path)
{
    Path parent = path_of("%s", path);
    for (char *slash = strchr(parent.text, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        (void)mkdir(parent.text, S_IRWXU);
        *slash = '/';
    }
}

bool folder_make(const char *path)
{
    if (mkdir(path, S_IRWXU) == 0 || errno == EEXIST)
        return true;
    make_parents(path);
    return mkdir(path, S_IRWXU) == 0 || errno == EEXIST;
}

static bool write_all(int descriptor, const char *bytes, size_t count)
{
    for (size_t done = 0; done < count;) {
        const ssize_t written = write(descriptor, bytes + done, count - done);
        if (written < 0 && errno != EINTR)
            return false;
        done += written > 0 ? (size_t)written : 0;
    }
    return true;
}

bool file_write(const char *path, const void *bytes, size_t count)
{
    const int flags = O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC;
    int descriptor = open(path, flags, S_IRUSR | S_IWUSR);
    if (descriptor < 0 && errno == ENOENT) {
        make_parents(path);
        descriptor = open(path, flags, S_IRUSR | S_IWUSR);
    }
    return descriptor >= 0 && close_after(write_all(descriptor, bytes, count), descriptor);
}

static int remove_visited(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    (void)remove(path);
    return 0;
}

void folder_remove(const char *path) { (void)nftw(path, remove_visited, 8, FTW_DEPTH | FTW_PHYS); }

const char *environment(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}
