/* Chooses the trajectories to check, in one pass over the statuses and step counts. */
#include "study.h"

#include <stdlib.h>

enum { CHUNK = 1 << 16 };

typedef struct Candidate {
    int64_t row;
    uint64_t rank;
} Candidate;

/* The `capacity` candidates of highest rank, in a heap with the lowest at its root. */
typedef struct Best {
    Candidate *heap;
    int64_t count, capacity;
} Best;

static void best_offer(Best *best, Candidate candidate)
{
    Candidate *heap = best->heap;
    int64_t i = 0;
    if (best->count < best->capacity) {
        for (i = best->count++; i > 0 && heap[(i - 1) / 2].rank > candidate.rank; i = (i - 1) / 2)
            heap[i] = heap[(i - 1) / 2];
    } else if (best->count > 0 && candidate.rank > heap[0].rank) {
        for (int64_t child = 1; child < best->count; i = child, child = 2 * i + 1) {
            child += child + 1 < best->count && heap[child + 1].rank < heap[child].rank;
            if (heap[child].rank >= candidate.rank)
                break;
            heap[i] = heap[child];
        }
    } else {
        return;
    }
    heap[i] = candidate;
}

static int by_falling_rank(const void *left, const void *right)
{
    const Candidate *a = left, *b = right;
    return a->rank != b->rank ? (a->rank < b->rank) - (a->rank > b->rank)
                              : (a->row > b->row) - (a->row < b->row);
}

static void add_row(Sample *sample, const Best *best, int64_t i)
{
    bool present = i >= best->count;
    for (int64_t j = 0; j < sample->count && j < (int64_t)3 * SUSPECTS && !present; j++)
        present = sample->rows[j] == best->heap[i].row;
    if (!present)
        sample->rows[sample->count++] = best->heap[i].row;
}

/* The lists take turns, so that a sample which its work cuts short has some of each. */
static void merge(Sample *sample, Best *const lists[3])
{
    for (int k = 0; k < 3; k++)
        qsort(lists[k]->heap, (size_t)lists[k]->count, sizeof(Candidate), by_falling_rank);
    for (int64_t i = 0; i < SUSPECTS || i < lists[2]->count; i++)
        for (int k = 0; k < 3; k++)
            add_row(sample, lists[k], i);
}

typedef struct Choice {
    Best costliest, failed, random;
    uint8_t *status;
    int64_t *accepted, *rejected;
} Choice;

static bool read_column(Study *study, const char *path, shoal_type type, int64_t first, int64_t count,
                        void *data)
{
    const shoal_array *array = shoal_archive_find(study->archive, path);
    if (!array || array->type != type || array->rank != 1 || array->shape[0] != study->plan->count)
        return study_fail(study, SHOAL_ERROR_INPUT,
                          "the archive's %s is missing, or does not fit its settings", path);
    return study_check(study, shoal_archive_read(study->archive, path, first, count, data));
}

static bool consider_chunk(Study *study, Choice *choice, int64_t first, int64_t count, Sample *sample)
{
    if (!read_column(study, "/status", SHOAL_UINT8, first, count, choice->status) ||
        !read_column(study, "/steps_accepted", SHOAL_INT64, first, count, choice->accepted) ||
        !read_column(study, "/steps_rejected", SHOAL_INT64, first, count, choice->rejected))
        return false;
    for (int64_t i = 0; i < count; i++) {
        uint64_t seed = (uint64_t)(study->plan->first + first + i);
        const Candidate drawn = {first + i, next_random(&seed)};
        const Candidate costed = {first + i, (uint64_t)choice->accepted[i] + (uint64_t)choice->rejected[i]};
        if (choice->status[i] == SHOAL_PENDING) {
            sample->pending++;
            continue;
        }
        best_offer(&choice->random, drawn);
        if (choice->status[i] > SHOAL_STOPPED)
            best_offer(&choice->failed, drawn);
        else
            best_offer(&choice->costliest, costed);
    }
    return true;
}

static Best best_create(Arena *arena, int64_t capacity)
{
    return (Best){arena_take(arena, capacity, sizeof(Candidate)), 0, capacity};
}

bool sample_choose(Study *study, Arena *arena, Sample *sample)
{
    const int64_t rows = study->plan->count, asked = study->options.sample;
    const bool all = asked >= rows;
    const int64_t drawn = all ? 0 : asked > 0 ? asked : DEFAULT_SAMPLE;
    Choice choice = {best_create(arena, SUSPECTS),
                     best_create(arena, SUSPECTS),
                     best_create(arena, drawn),
                     arena_take(arena, CHUNK, sizeof(uint8_t)),
                     arena_take(arena, CHUNK, sizeof(int64_t)),
                     arena_take(arena, CHUNK, sizeof(int64_t))};
    *sample = (Sample){.rows = arena_take(arena, (int64_t)2 * SUSPECTS + drawn, sizeof(int64_t))};
    if (!study_check_arena(study, arena))
        return false;
    for (int64_t first = 0; first < rows; first += CHUNK)
        if (!consider_chunk(study, &choice, first, rows - first < CHUNK ? rows - first : CHUNK, sample))
            return false;
    if (all) {
        *sample = (Sample){NULL, rows, sample->pending};
        return true;
    }
    merge(sample, (Best *[]){&choice.costliest, &choice.failed, &choice.random});
    return true;
}
