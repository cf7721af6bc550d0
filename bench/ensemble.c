/* The members of a problem's ensemble, and the reference solutions of a fixed sample of them. */
#include "bench.h"
#include "reference.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

enum { QUICK_THINNING = 16, QUICK_SAMPLES = 64, MAX_THREADS = 64 };

void curve_init(Curve *curve, const Workload *workload, const Entry *entry)
{
    const Problem *problem = entry->problem;
    const int samples = bench->quick ? QUICK_SAMPLES : MAX_SAMPLES;
    *curve = (Curve){.workload = workload, .entry = entry, .thinning = entry->thinning ? entry->thinning : 1};
    if (bench->quick && problem->count / curve->thinning / QUICK_THINNING >= samples)
        curve->thinning *= QUICK_THINNING;
    curve->count = problem->count / curve->thinning;
    curve->samples = curve->count < samples ? (int)curve->count : samples;
    (void)snprintf(curve->name, sizeof curve->name, "%s/%s/%s/%s", problem->name,
                   entry->peer->backend == SHOAL_GPU ? "gpu" : "cpu", entry->peer->name, entry->variant);
}

/* A fixed permutation of a power of two: multiplying by an odd number and folding can both be undone. */
static int64_t shuffled(int64_t index, int64_t count)
{
    const int half = (__builtin_ctzll((uint64_t)count) + 1) / 2;
    uint64_t x = (uint64_t)index;
    for (int pass = 0; pass < 4; pass++) {
        x = (x + 1) * 0x9e3779b97f4a7c15ULL & (uint64_t)(count - 1);
        x ^= x >> half;
    }
    return (int64_t)x;
}

double member_value(const Problem *problem, int64_t index)
{
    const int64_t rank = problem->layout == LOG_SHUFFLED ? shuffled(index, problem->count) : index;
    const double share = (double)rank / (double)(problem->count - 1);
    return problem->layout == EVEN ? problem->low + (problem->high - problem->low) * share
                                   : problem->low * exp(log(problem->high / problem->low) * share);
}

double *ensemble_values(const Curve *curve)
{
    double *values = allocate(curve->count, sizeof *values);
    for (int64_t i = 0; i < curve->count; i++)
        values[i] = member_value(curve->entry->problem, i * curve->thinning);
    return values;
}

typedef struct Solving {
    const Problem *problem;
    int samples;
    atomic_int next;
    double *states;
} Solving;

static void *solve_samples(void *argument)
{
    Solving *solving = argument;
    const Problem *problem = solving->problem;
    const int64_t dim = system_dim(problem->system);
    for (int i = solving->next++; i < solving->samples; i = solving->next++)
        reference_solve(problem->system, member_value(problem, i * (problem->count / solving->samples)),
                        problem->t1, solving->states + i * dim);
    return NULL;
}

static const double *make_reference(const Curve *curve)
{
    static double storage[MAX_ENTRIES / 16][MAX_SAMPLES * MAX_DIM];
    static int used;
    if (used == LENGTH(storage))
        fail("too many problems");
    Solving solving = {curve->entry->problem, curve->samples, 0, storage[used++]};
    pthread_t threads[MAX_THREADS];
    int started = 0;
    while (started < bench->threads - 1 && started < MAX_THREADS &&
           !pthread_create(&threads[started], NULL, solve_samples, &solving))
        started++;
    solve_samples(&solving);
    while (started > 0)
        pthread_join(threads[--started], NULL);
    return solving.states;
}

/* Thinned ensembles hold the same sample, so entries of one problem share a reference. */
void attach_references(void)
{
    for (Curve *curve = bench->curves; curve < bench->curves + bench->curve_count; curve++) {
        const Problem *problem = curve->entry->problem;
        if (!problem->system || curve->state != WAITING)
            continue;
        for (const Curve *other = bench->curves; other < curve && !curve->reference; other++)
            if (other->entry->problem == problem && other->samples == curve->samples)
                curve->reference = other->reference;
        if (!curve->reference)
            curve->reference = make_reference(curve);
    }
}
