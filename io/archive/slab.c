#include "io/archive/slab.h"

hid_t slab_type(Stored type)
{
    const hid_t bases[] = {H5T_NATIVE_DOUBLE, H5T_NATIVE_INT64, H5T_NATIVE_UINT8, H5T_NATIVE_FLOAT,
                           H5T_NATIVE_INT32,  H5T_C_S1,         H5T_C_S1};
    const hid_t copy = H5Tcopy(bases[type]);
    if (type == STORED_TEXT || type == STORED_LINE) {
        (void)H5Tset_size(copy, type == STORED_TEXT ? H5T_VARIABLE : LINE_BYTES);
        (void)H5Tset_cset(copy, H5T_CSET_UTF8);
    }
    return copy;
}

hid_t slab_type_like(Stored type, hid_t file_type)
{
    const hid_t copy = slab_type(type);
    if (type == STORED_TEXT || type == STORED_LINE)
        (void)H5Tset_cset(copy, H5Tget_cset(file_type));
    return copy;
}

/* Reads into `into`, or else writes `from`. */
static bool transfer(hid_t dataset, Stored type, int64_t first, int64_t count, void *into, const void *from)
{
    hsize_t start[H5S_MAX_RANK] = {(hsize_t)first}, shape[H5S_MAX_RANK] = {0};
    const hid_t file_space = H5Dget_space(dataset);
    const int rank = H5Sget_simple_extent_dims(file_space, shape, NULL);
    shape[0] = (hsize_t)count;
    const hid_t memory_space = H5Screate_simple(rank, shape, NULL);
    const hid_t file_type = H5Dget_type(dataset), memory_type = slab_type_like(type, file_type);
    bool done = rank > 0 && H5Sget_simple_extent_npoints(memory_space) == 0;
    if (!done && H5Sselect_hyperslab(file_space, H5S_SELECT_SET, start, NULL, shape, NULL) >= 0)
        done = (into ? H5Dread(dataset, memory_type, memory_space, file_space, H5P_DEFAULT, into)
                     : H5Dwrite(dataset, memory_type, memory_space, file_space, H5P_DEFAULT, from)) >= 0;
    hdf5_close(memory_type);
    hdf5_close(file_type);
    hdf5_close(memory_space);
    hdf5_close(file_space);
    return done;
}

bool slab_read(hid_t dataset, Stored type, int64_t first, int64_t count, void *data)
{
    return transfer(dataset, type, first, count, data, NULL);
}

bool slab_write(hid_t dataset, Stored type, int64_t first, int64_t count, const void *data)
{
    return transfer(dataset, type, first, count, NULL, data);
}
