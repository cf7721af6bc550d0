/* Whole files and folders. These functions return false and leave the cause in errno. */
#ifndef SHOAL_COMPILE_FILES_H
#define SHOAL_COMPILE_FILES_H

#include "base/text.h"

#include <limits.h>

/* A path that is too long becomes "", which no call accepts. */
typedef struct Path {
    char text[PATH_MAX];
} Path;
__attribute__((format(printf, 1, 2))) Path path_of(const char *format, ...);

/* Appends to `text`. Fails with EFBIG past `limit` bytes. */
bool file_read(const char *path, size_t limit, Text *text);
bool descriptor_read(int descriptor, size_t limit, Text *text);

/* Makes the folders above the file as needed. What these two create is private to the user. */
bool file_write(const char *path, const void *bytes, size_t count);
bool folder_make(const char *path);

void folder_remove(const char *path);

/* The variable's value, or NULL if it is unset or empty. */
const char *environment(const char *name);

#endif
