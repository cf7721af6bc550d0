/* What writers and readers of format 1 agree on. docs/archive.md describes the layout. */
#ifndef SHOAL_ARCHIVE_FORMAT_H
#define SHOAL_ARCHIVE_FORMAT_H

#include "base/util.h"

#include <shoal/shoal.h>
#include <string.h>

#define FORMAT_NAME "shoal"
enum { FORMAT_VERSION = 1 };

#define PATH_FILES "/provenance/file"
#define PATH_SOURCES "/provenance/source"
#define PATH_MACROS "/provenance/macro"
#define PATH_DEVICES "/provenance/devices"
#define PATH_TALLY "/provenance/tally"
#define PATH_START "/provenance/start"
#define PATH_OFFSETS "/provenance/network/offsets"
#define PATH_NEIGHBOURS "/provenance/network/neighbours"
#define PATH_WEIGHTS "/provenance/network/weights"
#define PATH_SELF_WEIGHTS "/provenance/network/self_weights"
#define PATH_END_AGGREGATES "/provenance/shard/accumulators"
#define PATH_AGGREGATE_LAYOUT "/provenance/shard/layout"
/* Each of these takes a name. */
#define PATH_COLUMN "/provenance/table/%s"
#define PATH_AGENT_COLUMN "/provenance/agent_table/%s"
#define PATH_FORCE_TIMES "/provenance/force/%s/times"
#define PATH_FORCE_VALUES "/provenance/force/%s/values"

/* PATH_TALLY counts each status, then the steps. */
enum { TALLY_ACCEPTED = SHOAL_STATUSES, TALLY_REJECTED, TALLY_FIGURES };
static const char *const TALLY_NAMES[TALLY_FIGURES] = {
    "pending",        "success",           "stopped_by_event", "non_finite",    "step_too_small",
    "too_many_steps", "events_accumulate", "steps_accepted",   "steps_rejected"};

/* The types in a file. The first three are those of shoal_type. */
typedef enum Stored {
    STORED_DOUBLE = SHOAL_DOUBLE,
    STORED_INT64 = SHOAL_INT64,
    STORED_UINT8 = SHOAL_UINT8,
    STORED_FLOAT,
    STORED_INT32,
    STORED_TEXT, /* a pointer in memory */
    STORED_LINE  /* of fixed length, so that it can be rewritten in place */
} Stored;

enum { LINE_BYTES = 1024 };

static inline int64_t stored_bytes(Stored type)
{
    static const int64_t bytes[] = {8, 8, 1, 4, 4, sizeof(char *), LINE_BYTES};
    return bytes[type];
}

/* The values in one row of the first axis. */
static inline int64_t array_width(const shoal_array *array)
{
    int64_t width = 1;
    for (int axis = 1; axis < array->rank; axis++)
        width *= array->shape[axis];
    return width;
}

static inline int64_t array_row_bytes(const shoal_array *array)
{
    return array_width(array) * stored_bytes((Stored)array->type);
}

/* A file's size with more rows, capped far above that of any disk. */
static inline int64_t plus_rows(int64_t bytes, int64_t rows, int64_t row_bytes)
{
    return min_i64(bytes + min_i64(times_capped(rows, row_bytes), INT64_MAX / 4), INT64_MAX / 4);
}

static inline bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static inline const char *path_leaf(const char *path) { return strrchr(path, '/') + 1; }

/* A scale has the name of its one axis. */
static inline bool array_is_scale(const shoal_array *array)
{
    return array->rank == 1 && strcmp(array->axes[0], path_leaf(array->path)) == 0;
}

/* What an array has a row for. A sweep may have any name, even "point". */
typedef enum Rows { ROWS_FIXED, ROWS_TRAJECTORIES, ROWS_POINTS } Rows;

static inline Rows array_rows(const shoal_array *array)
{
    if (starts_with(array->path, "/grid/"))
        return ROWS_FIXED;
    if (strcmp(array->axes[0], "trajectory") == 0)
        return ROWS_TRAJECTORIES;
    return strcmp(array->axes[0], "point") == 0 ? ROWS_POINTS : ROWS_FIXED;
}

/* Global trajectories or points, from `first` up to, but without, `end`. */
typedef struct Range {
    int64_t first, end;
} Range;

static inline int64_t range_count(Range range) { return range.end - range.first; }

static inline Range range_of_shard(const shoal_plan *plan)
{
    return (Range){plan->first, plan->first + plan->count};
}

/* The points that some trajectories touch. */
static inline Range range_points(Range trajectories, int64_t repeats)
{
    const int64_t first = trajectories.first / repeats;
    return (Range){first, range_count(trajectories) > 0 ? (trajectories.end - 1) / repeats + 1 : first};
}

#endif
