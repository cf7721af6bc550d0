/* Moves rows between memory and an HDF5 dataset. Call these inside hdf5_enter. */
#ifndef SHOAL_ARCHIVE_SLAB_H
#define SHOAL_ARCHIVE_SLAB_H

#include "io/archive/format.h"
#include "io/hdf5.h"

/* The caller closes these. HDF5 does not convert between character sets, so to read text, give the type that
 * it has in the file. */
hid_t slab_type(Stored type);
hid_t slab_type_like(Stored type, hid_t file_type);

/* `count` rows from `first`, which have `type` in memory. */
bool slab_read(hid_t dataset, Stored type, int64_t first, int64_t count, void *data);
bool slab_write(hid_t dataset, Stored type, int64_t first, int64_t count, const void *data);

#endif
