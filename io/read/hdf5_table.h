/* Where in an HDF5 file a table is: the datasets of a group, or the members of a compound dataset. */
#ifndef SHOAL_IO_READ_HDF5_TABLE_H
#define SHOAL_IO_READ_HDF5_TABLE_H

#include "io/hdf5.h"
#include "io/read/table.h"

typedef struct Hdf5Table {
    hid_t file;
    const char *place;
    bool compound;
    const Column *axis; /* the dimension scale among the columns that have been read */
} Hdf5Table;

#endif
