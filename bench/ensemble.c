/* The members of a problem's ensemble, and the reference solutions of a fixed sample of them. */
#include "bench.h"
#include "reference.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { QUICK_THINNING = 16, QUICK_SAMPLES = 64, MAX_THREADS = 64 };

void curve_init(Curve *curve, const Workload *workload, const Entry *entry)
{
    const Problem *problem = entry->problem;
    const int samples = problem->samples && (!bench->quick || problem->samples < QUICK_SAMPLES)
                            ? problem->samples
                        : bench->quick ? QUICK_SAMPLES
                                       : MAX_SAMPLES;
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
    const Curve *curve;
    const shoal_model *model;
    Oscillators oscillators;
    atomic_int next;
    double *params, *states; /* of each sample */
} Solving;

static void *solve_samples(void *argument)
{
    Solving *solving = argument;
    const Curve *curve = solving->curve;
    const Problem *problem = curve->entry->problem;
    for (int64_t i = solving->next++; i < curve->samples; i = solving->next++) {
        double *state = solving->states + i * curve->dim;
        const double value = member_value(problem, i * (problem->count / curve->samples));
        if (problem->system)
            reference_solve(problem->system, value, problem->t1, state);
        else if (problem->network)
            solve_oscillators(problem, &solving->oscillators, value, state);
        else
            solve_hooks(problem, solving->model, solving->params + i * SHOAL_MAX_PARAMS, state);
    }
    return NULL;
}

static void read_starts(Curve *curve, Solving *solving)
{
    const Session session = session_open(curve);
    solving->model = session.model;
    solving->params = allocate((int64_t)curve->samples * SHOAL_MAX_PARAMS, sizeof(double));
    curve->dim = (int)shoal_model_count(session.model, SHOAL_STATE);
    if (curve->dim > MAX_DIM)
        fail("the model has more than %d states", MAX_DIM);
    for (int64_t i = 0; i < curve->samples; i++)
        check(shoal_solver_get_start(session.solver, i * (curve->count / curve->samples), 0,
                                     solving->params + i * SHOAL_MAX_PARAMS, solving->states + i * curve->dim,
                                     NULL));
}

static void read_oscillators(Curve *curve, Solving *solving)
{
    solving->oscillators = oscillators_open(curve->entry->problem);
    curve->dim = (int)solving->oscillators.network.agents;
    if (curve->dim > MAX_SAMPLES * MAX_DIM / curve->samples)
        fail("the sample has more than %d states", MAX_SAMPLES * MAX_DIM);
}

/* This is a process of its own, so that a model that does not load fails only its entries. */
__attribute__((noreturn)) static void solve_reference(Curve *curve, double *states)
{
    Solving solving = {.curve = curve, .states = states};
    pthread_t threads[MAX_THREADS];
    int started = 0;
    fail_into(curve, false);
    if (curve->entry->problem->system)
        curve->dim = system_dim(curve->entry->problem->system);
    else if (curve->entry->problem->network)
        read_oscillators(curve, &solving);
    else
        read_starts(curve, &solving);
    while (started < bench->threads - 1 && started < MAX_THREADS &&
           !pthread_create(&threads[started], NULL, solve_samples, &solving))
        started++;
    solve_samples(&solving);
    while (started > 0)
        pthread_join(threads[--started], NULL);
    curve->reference = states;
    _exit(0);
}

static void make_reference(Curve *curve)
{
    double *states = mmap(NULL, sizeof(double) * MAX_SAMPLES * MAX_DIM, PROT_READ | PROT_WRITE,
                          MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    const pid_t child = states == MAP_FAILED ? -1 : fork();
    if (child < 0)
        fail("cannot start a process");
    if (child == 0)
        solve_reference(curve, states);
    waitpid(child, NULL, 0);
    if (!curve->reference && curve->state != FAILED)
        set_state(curve, FAILED, "the reference solver crashed");
}

/* Thinned ensembles hold the same sample, so entries of one problem share a reference. */
void attach_references(void)
{
    for (Curve *curve = bench->curves; curve < bench->curves + bench->curve_count; curve++) {
        const Problem *problem = curve->entry->problem;
        if (!(problem->system || problem->reference_rtol > 0) || !curve->entry->digits[0] ||
            curve->state != WAITING)
            continue;
        for (const Curve *other = bench->curves; other < curve && !curve->reference; other++)
            if (other->entry->problem == problem && other->samples == curve->samples)
                curve->reference = other->reference, curve->dim = other->dim;
        if (!curve->reference)
            make_reference(curve);
    }
}
