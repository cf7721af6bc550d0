/* Timing an entry over its tolerances, and giving it up. */
#include "bench.h"

#include <math.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

/* A point is the median of as many runs as fit its budget, but at least one. */
enum { MAX_RUNS = 101, HOST_RUNS = 5, CPU_TIME_RUNS = 3 };
static const double point_seconds = 0.03;
/* Kernels this long are never repeated, nor are whole calls this long. */
static const double long_kernel_seconds = 0.1, long_call_seconds = 2;

Bench *bench;
static _Thread_local Curve *failing;
static _Thread_local bool failing_thread;

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void fail_into(Curve *curve, bool thread_only) { failing = curve, failing_thread = thread_only; }

void fail(const char *format, ...)
{
    char text[sizeof failing->note];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(failing ? failing->note : text, sizeof text, format, arguments);
    va_end(arguments);
    if (failing)
        failing->state = FAILED;
    else
        (void)fprintf(stderr, "shoal-bench: %s\n", text);
    if (failing_thread)
        pthread_exit(NULL);
    _exit(1);
}

void check(shoal_code code)
{
    if (code != SHOAL_OK)
        fail("%s", shoal_error_message());
}

void *allocate(int64_t count, size_t size)
{
    void *memory = calloc((size_t)count, size);
    if (!memory)
        fail("out of memory");
    return memory;
}

static Point measure_point(Curve *curve, Attempt attempt, void *context, const Job *job)
{
    Point point = {.rtol = job->rtol, .error = NAN};
    double times[MAX_RUNS], start = seconds_now();
    Outcome outcome = {0};
    /* An entry's first run loads and allocates. A solver's second pins the memory of its results. */
    int cold_runs = curve->point_count > 0 ? 0 : curve->entry->host ? 2 : 1;
    const double long_run_seconds = times_kernels(curve->entry) ? long_kernel_seconds : long_call_seconds;
    const int least_runs = curve->entry->host ? HOST_RUNS : curve->entry->cpu_time ? CPU_TIME_RUNS : 1;
    /* A slow start must not bend a curve. A long run that is its entry's only point is not worth repeating.
     */
    const bool only_point = curve->entry->digits[0] == curve->entry->digits[1];
    for (int i = 0; i < curve->samples * curve->dim; i++)
        job->sample[i] = NAN;
    while (!point.runs || (outcome.seconds < long_run_seconds && point.runs < MAX_RUNS &&
                           (point.runs < least_runs || seconds_now() - start < point_seconds))) {
        attempt(context, job, &outcome);
        if (cold_runs-- > 0 && !(only_point && outcome.seconds >= long_run_seconds))
            start = seconds_now();
        else
            times[point.runs++] = outcome.seconds;
    }
    point.seconds = median(times, point.runs);
    point.steps = outcome.steps;
    point.failures = outcome.failures;
    curve->registers = outcome.registers;
    curve->local_bytes = outcome.local_bytes;
    if (curve->reference) {
        const Problem *problem = curve->entry->problem;
        point.error = sample_error(job->sample, curve->reference, curve->samples, curve->dim,
                                   problem->scale > 0 ? problem->scale : 1, problem->excused);
        if (!isfinite(point.error))
            fail("a sampled end state is not finite at rtol %g", job->rtol);
    }
    return point;
}

double rtol_of(int digits) { return digits ? pow(10, -digits) : NAN; }

double atol_of(const Problem *problem, double rtol)
{
    return rtol * (problem->atol_ratio > 0 ? problem->atol_ratio : 1);
}

void trace(Curve *curve, Attempt attempt, void *context)
{
    const Entry *entry = curve->entry;
    const Problem *problem = entry->problem;
    double *values = problem->param && entry->peer->run != run_shoal ? ensemble_values(curve) : NULL;
    Job job = {.system = problem->system,
               .method = entry->options,
               .count = curve->count,
               .values = values,
               .t1 = problem->t1,
               .max_attempts = problem->max_attempts ? problem->max_attempts : 1000000,
               .every = curve->count / curve->samples,
               .sample = allocate((int64_t)MAX_SAMPLES * MAX_DIM, sizeof(double))};
    for (int digits = entry->digits[0]; digits <= entry->digits[1] && curve->point_count < MAX_POINTS;
         digits++) {
        job.rtol = rtol_of(digits);
        job.atol = atol_of(problem, job.rtol);
        curve->points[curve->point_count] = measure_point(curve, attempt, context, &job);
        if (curve->points[curve->point_count++].error < entry->error && curve->point_count > 1)
            break;
    }
    free(job.sample);
    free(values);
}
