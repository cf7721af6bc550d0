/* Makes an HDF5 file in which every axis has a scale in its own group, as xarray needs.
 *
 * After a failure the calls do nothing, and builder_close reports it. */
#ifndef SHOAL_ARCHIVE_BUILDER_H
#define SHOAL_ARCHIVE_BUILDER_H

#include "base/arena.h"
#include "io/archive/format.h"
#include "io/archive/output.h"
#include "io/hdf5.h"

typedef struct Builder {
    const char *name; /* for messages */
    hid_t file;
    bool compress;      /* otherwise numbers are contiguous, and have their place from the start */
    shoal_code code;    /* of the first failure */
    char message[8192]; /* later calls may overwrite the thread's own */
    Arena arena;
} Builder;

void builder_open(Builder *builder, const Output *output, bool compress);
shoal_code builder_close(Builder *builder);

/* Keeps the first failure, and returns whether all is well. */
bool builder_keep(Builder *builder, shoal_code code);

/* Text that lasts until the builder closes. */
const char *builder_path(Builder *builder, const char *format, const char *name);

/* Creates a dataset, and writes array->data, of type `stored`, unless that is NULL. An axis gets the scale of
 * its name in the dataset's group, or else in the root group, or else a new one that counts from 0. */
void builder_add(Builder *builder, const shoal_array *array, Stored stored);

/* The same with one axis. Where that is NULL, the dataset is a scale. */
void builder_add_list(Builder *builder, const char *path, const char *axis, Stored stored, int64_t count,
                      const void *data);

void builder_write(Builder *builder, const char *path, Stored type, int64_t first, int64_t count,
                   const void *data);

/* A root attribute. `value` points at one value of the type. */
void builder_attribute(Builder *builder, const char *name, Stored type, const void *value);
void builder_text(Builder *builder, const char *name, const char *text);
void builder_integer(Builder *builder, const char *name, int64_t value);

#endif
