/* The attributes by which netCDF's conventions pack a dataset's values and mark the missing ones. */
#ifndef SHOAL_IO_READ_HDF5_PACKING_H
#define SHOAL_IO_READ_HDF5_PACKING_H

#include "io/hdf5.h"

enum { MOST_MISSING_VALUES = 8 };

typedef struct Packing {
    double scale, offset;
    double wrap; /* to add to a negative integer that is really unsigned; else 0 */
    double least, most, missing[MOST_MISSING_VALUES + 1]; /* of the values as stored */
    int missing_count;
} Packing;

/* Call these two inside hdf5_enter. `name` is for messages. */
shoal_code packing_read(hid_t dataset, hid_t type, const char *name, Packing *packing);

/* Leaves "" if there is no such attribute of text. */
void attribute_text(hid_t dataset, const char *name, char *text, size_t room);

/* What a stored value stands for; NaN if it is missing. */
double packing_apply(const Packing *packing, double stored);

static inline bool packing_scales(const Packing *packing)
{
    return packing->scale != 1 || packing->offset != 0;
}

#endif
