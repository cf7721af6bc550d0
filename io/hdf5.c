#include "io/hdf5.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

/* The lock guards all of these. */
static struct {
    bool started, failed_write, closing;
    int depth;
    H5E_auto2_t driver_handler;
    void *driver_data;
    char reason[160];
    int error_number;
} shared;

/* Does what HDF5 would have done at exit, for a driver that leaves files open. */
static void shut_down(void)
{
    if (pthread_mutex_trylock(&lock) != 0)
        return;
    if (!shared.failed_write && shared.depth == 0)
        (void)H5close();
    pthread_mutex_unlock(&lock);
}

/* The innermost entry names the cause. One about a system call holds "errno = N". */
static herr_t note_entry(unsigned depth, const H5E_error2_t *entry, void *unused)
{
    (void)unused;
    const char *text = entry->desc ? entry->desc : "";
    const char *number = strstr(text, "errno = ");
    if (depth == 0) {
        (void)snprintf(shared.reason, sizeof shared.reason, "%.*s", (int)strcspn(text, "\n"), text);
        shared.error_number = 0;
    }
    if (number && shared.error_number == 0)
        shared.error_number = (int)strtol(number + strlen("errno = "), NULL, 10);
    return 0;
}

static herr_t note_failure(hid_t stack, void *unused)
{
    return shared.closing ? 0 : H5Ewalk2(stack, H5E_WALK_UPWARD, note_entry, unused);
}

void hdf5_enter(void)
{
    pthread_mutex_lock(&lock);
    if (shared.depth++ > 0)
        return;
    /* H5dont_atexit fails if the driver has already started HDF5, which then shuts itself down. */
    if (!shared.started && H5dont_atexit() >= 0)
        (void)atexit(shut_down);
    shared.started = true;
    shared.reason[0] = '\0';
    shared.error_number = 0;
    if (H5Eget_auto2(H5E_DEFAULT, &shared.driver_handler, &shared.driver_data) < 0)
        shared.driver_handler = NULL;
    (void)H5Eset_auto2(H5E_DEFAULT, note_failure, NULL);
}

void hdf5_leave(void)
{
    if (--shared.depth == 0)
        (void)H5Eset_auto2(H5E_DEFAULT, shared.driver_handler, shared.driver_data);
    pthread_mutex_unlock(&lock);
}

void hdf5_close(hid_t handle)
{
    shared.closing = true;
    if (handle >= 0)
        (void)H5Idec_ref(handle);
    shared.closing = false;
}

const char *hdf5_reason(void)
{
    if (shared.error_number != 0)
        return strerror(shared.error_number);
    return shared.reason[0] ? shared.reason : "unexpected content";
}

int hdf5_errno(void) { return shared.error_number; }

void hdf5_note_failed_write(void) { shared.failed_write = true; }

/* HDF5 would wait for ever on a pipe. */
static shoal_code check_readable(const char *path)
{
    struct stat about;
    if (stat(path, &about) != 0 || access(path, R_OK) != 0)
        return FAIL(SHOAL_ERROR_SYSTEM, "cannot read %s: %s", path, strerror(errno));
    if (!S_ISREG(about.st_mode))
        return FAIL(SHOAL_ERROR_INPUT, "%s is %s, not an HDF5 file", path,
                    S_ISDIR(about.st_mode) ? "a folder" : "a device or pipe");
    if (about.st_size == 0)
        return FAIL(SHOAL_ERROR_INPUT, "%s is empty", path);
    return SHOAL_OK;
}

hid_t hdf5_access_without_lock(void)
{
    const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
#if H5_VERSION_GE(1, 12, 1) || (H5_VERSION_GE(1, 10, 7) && !H5_VERSION_GE(1, 11, 0))
    (void)H5Pset_file_locking(access, false, true);
#endif
    return access;
}

shoal_code hdf5_open(const char *path, hid_t *file)
{
    *file = H5I_INVALID_HID;
    TRY(check_readable(path));
    const hid_t access = hdf5_access_without_lock();
    *file = H5Fopen(path, H5F_ACC_RDONLY, access);
    /* HDF5 refuses a file that the driver has open with other settings. */
    if (*file < 0)
        *file = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT);
    hdf5_close(access);
    if (*file >= 0)
        return SHOAL_OK;
    if (strstr(shared.reason, "truncated") || strstr(shared.reason, "addr overflow"))
        return FAIL(SHOAL_ERROR_INPUT, "%s is truncated: copy it again", path);
    if (strstr(shared.reason, "signature not found"))
        return FAIL(SHOAL_ERROR_INPUT, "%s is not an HDF5 file", path);
    return FAIL(SHOAL_ERROR_INPUT, "%s is truncated, damaged or in use: %s", path, hdf5_reason());
}

// NOLINTBEGIN(readability-non-const-parameter): HDF5 sets this signature.
static herr_t refuse_link(const char *parent, const char *group, const char *file, const char *object,
                          unsigned *flags, hid_t access, void *unused)
{
    (void)parent, (void)group, (void)file, (void)object, (void)flags, (void)access, (void)unused;
    return -1;
}
// NOLINTEND(readability-non-const-parameter)

hid_t hdf5_open_dataset(hid_t place, const char *path)
{
    const hid_t access = H5Pcreate(H5P_DATASET_ACCESS);
    (void)H5Pset_elink_cb(access, refuse_link, NULL);
    const hid_t dataset = H5Dopen2(place, path, access);
    hdf5_close(access);
    if (dataset < 0)
        return H5I_INVALID_HID;
    const hid_t creation = H5Dget_create_plist(dataset);
    const bool inside = H5Pget_layout(creation) != H5D_VIRTUAL && H5Pget_external_count(creation) == 0;
    hdf5_close(creation);
    if (!inside)
        hdf5_close(dataset);
    return inside ? dataset : H5I_INVALID_HID;
}
