/* What the tests of archives share. */
#ifndef SHOAL_TESTS_ARCHIVES_H
#define SHOAL_TESTS_ARCHIVES_H

#include "support.h"

/* A run of each kind. Batches of 7 and up to 7 shards cut their points. */
typedef struct Kind {
    const char *name, *model, *options;
} Kind;
extern const Kind PLAIN, EVENTS_AND_STATISTICS, STATISTICS_ALONE, NETWORK;

/* Opens a run of that kind, with more options. */
Run kind_open(const Kind *kind, const char *more);

/* Writes one to a new file in the scratch folder, and returns its path. */
const char *kind_write(const Kind *kind, const char *more);

/* A new name in the scratch folder, and the name that it has while it is unfinished. */
const char *fresh_path(void);
const char *partial_path(const char *path);

/* Writes the run to a fresh path, closes it, and returns the path. */
const char *write_run(Run run);

/* The whole of an array, which the caller frees. */
void *read_whole(shoal_archive *archive, const char *path, size_t *bytes);

/* The archive holds every array of the results, with the same shape, axes and bits. */
void assert_archive_holds(const char *path, const shoal_results *results);

/* Both have the same numeric arrays, with the same bits. */
void assert_same_archives(const char *path, const char *other_path);

#endif
