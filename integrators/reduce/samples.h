/* Hands a reduction's samples to workers, a few at a time. */
#ifndef SHOAL_REDUCE_SAMPLES_H
#define SHOAL_REDUCE_SAMPLES_H

#include "abi/accumulators.h"
#include "abi/launch.h"
#include "abi/target.h"

/* Samples read at once: enough to hide a GPU's latency, or to fill a CPU's vectors. */
enum { READ_COUNT = ON_GPU ? 4 : 128 };

/* A GPU inlines the larger steps, to keep arrays in registers. A CPU compiles each once, in half the time. */
#if ON_GPU
#define REDUCE_STEP INLINE
#else
#define REDUCE_STEP OUTLINED
#endif

/* One worker's position in its part of a task. */
typedef struct Cursor {
    int64_t left;   /* samples */
    int64_t offset; /* of the next value */
    int64_t row;
    int32_t agent;
    int32_t member;      /* of the team */
    int64_t element;     /* within the point */
    uint64_t *aggregate; /* of the point */
} Cursor;

INLINE int32_t team_of(const ReduceLaunch *launch) { return ON_GPU ? launch->team : 1; }

/* Divides `*index` and gives the remainder. Wide divisions are slow enough to matter for short tasks. */
INLINE int64_t split_index(int64_t *index, int64_t count)
{
    const int64_t whole = *index;
    if (count > 1)
        *index = (whole | count) >> 32 ? whole / count : (uint32_t)whole / (uint32_t)count;
    return whole - *index * count;
}

/* Neighbouring tasks read neighbouring elements of the same rows, and so share cache lines. */
INLINE Cursor open_task(const ReduceLaunch *launch, int64_t item)
{
    const int32_t team = team_of(launch);
    Cursor cursor;
    cursor.member = (int32_t)split_index(&item, team);
    const int64_t column = split_index(&item, launch->columns);
    const int64_t time = split_index(&item, launch->times);
    const int64_t slice = split_index(&item, launch->slices);
    cursor.element = time * launch->columns + column;
    cursor.aggregate = launch->aggregates + item * launch->aggregate_words;

    const int64_t start = item * launch->repeats - launch->skipped, stop = start + launch->repeats;
    const int64_t first = (start > 0 ? start : 0) * launch->agents + slice * launch->slice_length;
    const int64_t rest = (stop < launch->rows ? stop : launch->rows) * launch->agents - first;
    const int64_t length = rest < launch->slice_length ? rest : launch->slice_length;
    cursor.left = length > 0 ? length + team - 1 - cursor.member : 0;
    split_index(&cursor.left, team);
    cursor.row = first + cursor.member;
    cursor.agent = (int32_t)split_index(&cursor.row, launch->agents);
    cursor.offset =
        ((cursor.row * launch->times + time) * launch->agents + cursor.agent) * launch->width + column;
    return cursor;
}

INLINE void skip_team(const ReduceLaunch *launch, Cursor *cursor)
{
    cursor->offset += team_of(launch) * launch->width;
    cursor->agent += team_of(launch);
    if (cursor->agent >= launch->agents) {
        const int32_t rows = launch->agents == 1 ? cursor->agent : cursor->agent / (int32_t)launch->agents;
        cursor->agent -= rows * (int32_t)launch->agents;
        cursor->row += rows;
        cursor->offset += rows * (launch->times - 1) * launch->agents * launch->width;
    }
}

INLINE double unless_failed(uint8_t status, double value)
{
    return status <= STATUS_STOPPED ? value : missing();
}

/* The bits of a value that is not a status. A float gives those of the equal double. */
INLINE uint64_t word_at(const ReduceLaunch *launch, int64_t offset)
{
    return launch->kind == SAMPLE_FLOAT ? shoal_bits_f64((double)((const float *)launch->values)[offset])
                                        : ((const uint64_t *)launch->values)[offset];
}

INLINE double take_one(const ReduceLaunch *launch, Cursor *cursor)
{
    const uint64_t word = launch->values ? word_at(launch, cursor->offset) : 0;
    const uint8_t status = launch->status ? launch->status[cursor->row] : (uint8_t)STATUS_SUCCESS;
    skip_team(launch, cursor);
    if (launch->kind == SAMPLE_STATUS)
        return status;
    return unless_failed(status,
                         launch->kind == SAMPLE_INTEGER ? (double)(int64_t)word : shoal_from_bits_f64(word));
}

/* Without agents, samples lie at even distances, and their loads can all be under way at once. */
INLINE void take_evenly(const ReduceLaunch *launch, Cursor *cursor, int count, double samples[READ_COUNT])
{
    const int32_t team = team_of(launch);
    const int64_t stride = team * launch->times * launch->width;
    if (launch->kind == SAMPLE_STATUS) {
        for (int i = 0; i < count; i++)
            samples[i] = launch->status[cursor->row + i * team];
    } else {
        for (int i = 0; i < count; i++)
            samples[i] = shoal_from_bits_f64(word_at(launch, cursor->offset + i * stride));
        if (launch->kind == SAMPLE_INTEGER)
            for (int i = 0; i < count; i++)
                samples[i] = (double)(int64_t)shoal_bits_f64(samples[i]);
        if (launch->status)
            for (int i = 0; i < count; i++)
                samples[i] = unless_failed(launch->status[cursor->row + i * team], samples[i]);
    }
    cursor->offset += count * stride;
    cursor->row += count * team;
}

/* Reads the next samples, and returns how many. Excluded ones are NaN. A GPU pads them to READ_COUNT, so
 * that they stay in registers. */
REDUCE_STEP int take_samples(const ReduceLaunch *launch, Cursor *cursor, double samples[READ_COUNT])
{
    const int present = cursor->left < READ_COUNT ? (int)cursor->left : READ_COUNT;
    const int count = ON_GPU ? READ_COUNT : present;
    cursor->left -= present;
    if (launch->agents == 1 && present == count)
        take_evenly(launch, cursor, count, samples);
    else
        for (int i = 0; i < count; i++)
            samples[i] = i < present ? take_one(launch, cursor) : missing();
    return count;
}

#endif
