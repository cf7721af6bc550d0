/* An open archive. Nothing in the file is trusted. */
#ifndef SHOAL_ARCHIVE_READER_H
#define SHOAL_ARCHIVE_READER_H

#include "base/arena.h"
#include "io/archive/journal.h"
#include "io/archive/progress.h"
#include "io/hdf5.h"

typedef struct Entry {
    shoal_array array; /* an axis without a name is "" */
    Stored stored;
    bool bare;           /* a scale without values */
    int64_t offset;      /* of contiguous data in the file, or -1 */
    const char **labels; /* of text, once read */
} Entry;

typedef struct Attribute {
    const char *name, *text;
    Stored stored; /* text, double or int64 */
    union {
        const char *text;
        double real;
        int64_t integer;
    } value;
} Attribute;

struct shoal_archive {
    const char *path;
    hid_t file;
    int64_t file_bytes;
    int users; /* the HDF5 lock guards this */
    Arena arena;
    Text entries, attributes; /* arrays of Entry and Attribute */

    Range shard;
    int64_t repeats;
    Progress progress;
    Journal journal; /* with no file; `latest` is zero if the run has removed its checkpoints */
};

/* These list the root attributes and the datasets. Call them inside hdf5_enter. */
shoal_code catalogue_attributes(shoal_archive *archive);
shoal_code catalogue_entries(shoal_archive *archive);

/* Each call needs a shoal_archive_close of its own. */
shoal_archive *archive_share(shoal_archive *archive);

static inline bool archive_is_complete(const shoal_archive *archive)
{
    return progress_covers(&archive->progress, archive->shard);
}

/* NULL past the end, or if there is none. */
Entry *archive_entry_at(const shoal_archive *archive, int64_t index);
Entry *archive_entry(const shoal_archive *archive, const char *path);
const Attribute *archive_attribute_at(const shoal_archive *archive, int64_t index);

/* These give "" or `otherwise` if the attribute is missing or of another type. */
const char *archive_text(const shoal_archive *archive, const char *name);
int64_t archive_integer(const shoal_archive *archive, const char *name, int64_t otherwise);

/* Refuses NULL. */
shoal_code check_archive(const shoal_archive *archive);

/* Fails with a message that the archive is damaged at `what`. */
shoal_code archive_damaged(const shoal_archive *archive, const char *what);

/* Rows as they stand in the file, finished or not. The caller has checked the range. */
shoal_code archive_rows(const shoal_archive *archive, const Entry *entry, Stored type, int64_t first,
                        int64_t count, void *data);

/* The whole of a dataset that is stored as `type`, in memory that the caller frees. */
shoal_code archive_load(const shoal_archive *archive, const char *path, Stored type, void **data,
                        int64_t *count);

/* The whole of a list of text, which the archive owns. The list ends with NULL. */
shoal_code archive_labels(shoal_archive *archive, const char *path, const char *const **labels,
                          int64_t *count);

#endif
