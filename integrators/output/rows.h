/* Puts saved values into their fields.
 *
 * The rows of a warp lie far apart, so each store is a request of its own to the L2 cache, and their number
 * limits a GPU that saves often. There, rows inside a segment go in aligned pairs of values. The last value
 * of a row may then wait for the first of the next. */
#ifndef SHOAL_OUTPUT_ROWS_H
#define SHOAL_OUTPUT_ROWS_H

#include "state/clock.h"

#if SHOAL_SINGLE && !SHOAL_NETWORK
typedef float Stored;
INLINE Stored as_stored(real value) { return value == value ? value : shoal_from_bits_f32(0x7fc00000U); }
#else
typedef double Stored;
INLINE Stored as_stored(real value) { return storable(value); }
#endif

/* Writes an element of /state, the watched components or /state_end. */
INLINE void store_value(void *field, int64_t index, real value)
{
    ((Stored *)field)[index] = as_stored(value);
}

/* The index of the lane's next row, in a field of trajectory x time x agent x component. */
INLINE int64_t next_row(const Launch *launch, const TrajectoryState *traj)
{
    const int64_t row = row_of(launch, traj) * save_count(launch) + traj->save;
    return SHOAL_NETWORK ? row * launch->agents + agent_of(launch, traj) : row;
}

INLINE void write_row(const Arguments *arguments, int64_t row, const real *components)
{
    const Launch *launch = &arguments->launch;
    EACH_OF (i, COMPONENTS) {
        const int column = column_of(arguments, i);
        if (column >= WATCHED_COLUMN_0)
            store_value(launch->watched, row * watched_width(launch) + (column - WATCHED_COLUMN_0),
                        components[i]);
        else if (column != UNSAVED)
            store_value(launch->state, row * state_width(launch) + column, components[i]);
    }
}

#if ON_GPU && !SHOAL_NETWORK && SHOAL_INTERPOLATES
typedef struct __attribute__((aligned(2 * sizeof(Stored)))) StoredPair {
    Stored first, second;
} StoredPair;

INLINE void store_pair(void *field, int64_t index, real first, real second)
{
    *(StoredPair *)((Stored *)field + index) = StoredPair{as_stored(first), as_stored(second)};
}

/* If the width is odd, an odd row begins with the second value of a pair. */
INLINE void store_in_pairs(void *field, int width, int64_t row, const real *values, int waiting,
                           real *unpaired)
{
    const int late = width % 2 && row % 2;
    if (late && waiting)
        store_pair(field, row * width - 1, *unpaired, values[0]);
    else if (late)
        store_value(field, row * width, values[0]);
    EACH_OF (k, width / 2)
        store_pair(field, row * width + late + 2 * k, late ? values[2 * k + 1] : values[2 * k],
                   late ? values[2 * k + 2] : values[2 * k + 1]);
    if (width % 2)
        *unpaired = values[width - 1];
}

INLINE void write_row_in_segment(const Arguments *arguments, TrajectoryState *traj, int64_t row,
                                 const real *components)
{
    const Launch *launch = &arguments->launch;
    real kept[SHOAL_STATE_WIDTH + 1], watched[SHOAL_WATCHED_WIDTH + 1];
    EACH_OF (i, COMPONENTS) {
        const int column = column_of(arguments, i);
        if (column >= WATCHED_COLUMN_0)
            watched[column - WATCHED_COLUMN_0] = components[i];
        else if (column != UNSAVED)
            kept[column] = components[i];
    }
    store_in_pairs(launch->state, SHOAL_STATE_WIDTH, row, kept, traj->unpaired.waiting, &traj->unpaired.kept);
    store_in_pairs(launch->watched, SHOAL_WATCHED_WIDTH, row, watched, traj->unpaired.waiting,
                   &traj->unpaired.watched);
    traj->unpaired.waiting = row % 2 == 0;
}

/* At the end of a segment. */
INLINE void write_unpaired(const Launch *launch, TrajectoryState *traj)
{
    if (SHOAL_STATE_WIDTH % 2 && traj->unpaired.waiting)
        store_value(launch->state, next_row(launch, traj) * SHOAL_STATE_WIDTH - 1, traj->unpaired.kept);
    if (SHOAL_WATCHED_WIDTH % 2 && traj->unpaired.waiting)
        store_value(launch->watched, next_row(launch, traj) * SHOAL_WATCHED_WIDTH - 1,
                    traj->unpaired.watched);
    traj->unpaired.waiting = 0;
}
#else
#define write_row_in_segment(arguments, traj, row, components) write_row(arguments, row, components)
#define write_unpaired(launch, traj) (void)0
#endif

#endif
