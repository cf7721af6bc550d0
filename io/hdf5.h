/* The one way into HDF5, most builds of which are not thread-safe.
 *
 * Put every HDF5 call, and every use of a constant such as H5T_NATIVE_DOUBLE, between hdf5_enter and
 * hdf5_leave. The pair may nest. Inside it HDF5 prints nothing; outside it, a driver that uses HDF5 itself
 * finds its own settings. */
#ifndef SHOAL_IO_HDF5_H
#define SHOAL_IO_HDF5_H

#include <hdf5.h>
#include <shoal/shoal.h>

void hdf5_enter(void);
void hdf5_leave(void);

/* Closes a handle of any kind. Ignores a negative one, which is what a failed call gives. Keeps the reason
 * for an earlier failure. */
void hdf5_close(hid_t handle);

/* Why the latest failed call since the outermost hdf5_enter failed, in a few words; and its errno, or 0. */
const char *hdf5_reason(void);
int hdf5_errno(void);

/* Call this after HDF5 has failed to write a file. Version 1.10 then crashes if it is shut down. */
void hdf5_note_failed_write(void);

/* A file access list, which the caller closes. */
hid_t hdf5_access_without_lock(void);

/* Opens a file to read, without a lock. The error names the file, and tells a missing, foreign and truncated
 * one apart. */
shoal_code hdf5_open(const char *path, hid_t *file);

/* Opens a dataset of such a file. Negative if there is none, or if its data lie in other files. */
hid_t hdf5_open_dataset(hid_t place, const char *path);

#endif
