#include "io/read/hdf5_packing.h"

#include "base/error.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* What netCDF leaves in reals that were never written. */
static const double DEFAULT_FILL = 0x1.ep122;

/* Gives the count of the values, or -1 if they are more than `room`, or no numbers. */
static int read_numbers(hid_t dataset, const char *name, int room, double *values)
{
    if (H5Aexists(dataset, name) <= 0)
        return 0;
    const hid_t attribute = H5Aopen(dataset, name, H5P_DEFAULT), space = H5Aget_space(attribute);
    const hssize_t count = H5Sget_simple_extent_npoints(space);
    const bool read = count >= 1 && count <= room && H5Aread(attribute, H5T_NATIVE_DOUBLE, values) >= 0;
    hdf5_close(space);
    hdf5_close(attribute);
    return read ? (int)count : -1;
}

void attribute_text(hid_t dataset, const char *name, char *text, size_t room)
{
    memset(text, 0, room);
    if (H5Aexists(dataset, name) <= 0)
        return;
    const hid_t attribute = H5Aopen(dataset, name, H5P_DEFAULT), space = H5Aget_space(attribute);
    const hid_t type = H5Aget_type(attribute);
    char *variable = NULL;
    if (H5Tget_class(type) == H5T_STRING && H5Sget_simple_extent_npoints(space) == 1) {
        if (H5Tis_variable_str(type) <= 0 && H5Tget_size(type) < room)
            (void)H5Aread(attribute, type, text);
        else if (H5Tis_variable_str(type) > 0 && H5Aread(attribute, type, (void *)&variable) >= 0 && variable)
            (void)snprintf(text, room, "%s", variable);
    }
    (void)H5free_memory(variable);
    hdf5_close(type);
    hdf5_close(space);
    hdf5_close(attribute);
}

static double wrap_of(hid_t dataset, hid_t type)
{
    char unsigned_text[8];
    attribute_text(dataset, "_Unsigned", unsigned_text, sizeof unsigned_text);
    return H5Tget_class(type) == H5T_INTEGER && strcmp(unsigned_text, "true") == 0
               ? ldexp(1, 8 * (int)H5Tget_size(type))
               : 0;
}

static double unwrapped(const Packing *packing, double stored)
{
    return stored < 0 ? stored + packing->wrap : stored;
}

shoal_code packing_read(hid_t dataset, hid_t type, const char *name, Packing *packing)
{
    *packing = (Packing){1, 0, wrap_of(dataset, type), .missing = {DEFAULT_FILL}};
    double range[2] = {-INFINITY, INFINITY};
    const int others = read_numbers(dataset, "missing_value", MOST_MISSING_VALUES, packing->missing + 1);
    const int bounds = read_numbers(dataset, "valid_range", 2, range);
    if (others < 0 || bounds < 0 || bounds == 1 ||
        read_numbers(dataset, "_FillValue", 1, packing->missing) < 0 ||
        read_numbers(dataset, "valid_min", 1, &range[0]) < 0 ||
        read_numbers(dataset, "valid_max", 1, &range[1]) < 0 ||
        read_numbers(dataset, "scale_factor", 1, &packing->scale) < 0 ||
        read_numbers(dataset, "add_offset", 1, &packing->offset) < 0 ||
        !isfinite(packing->scale + packing->offset))
        return FAIL(SHOAL_ERROR_INPUT,
                    "cannot make sense of the attributes that scale '%s' or mark its missing values", name);
    packing->missing_count = 1 + others;
    /* A mark may be a double, and the values floats. */
    for (int i = 0;
         i < packing->missing_count && H5Tget_class(type) == H5T_FLOAT && H5Tget_size(type) == sizeof(float);
         i++)
        packing->missing[i] = (float)packing->missing[i];
    packing->least = isinf(range[0]) ? range[0] : unwrapped(packing, range[0]);
    packing->most = unwrapped(packing, range[1]);
    return SHOAL_OK;
}

double packing_apply(const Packing *packing, double stored)
{
    const double value = unwrapped(packing, stored);
    for (int i = 0; i < packing->missing_count; i++)
        if (value == unwrapped(packing, packing->missing[i]))
            return NAN;
    if (value < packing->least || value > packing->most)
        return NAN;
    return packing_scales(packing) ? value * packing->scale + packing->offset : value;
}
