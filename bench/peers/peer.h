/* What the benchmark asks of a peer: a module, in any language, that exports peer_solve. */
#ifndef SHOAL_BENCH_PEER_H
#define SHOAL_BENCH_PEER_H

#include <stdint.h>

typedef struct Job {
    const char *system, *method;
    int64_t count;
    const double *values; /* the parameter of each trajectory, or NULL; the same for all of an entry's jobs */
    double t1, rtol, atol;
    int max_attempts;
    int64_t every;
    double *sample; /* gets the end states of trajectories 0, every, 2 every, ... */
} Job;

typedef struct Outcome {
    double seconds;
    double steps; /* attempts, or other units of work; 0 if unknown */
    int registers, local_bytes;
    int64_t failures; /* trajectories that did not reach the end, if known */
} Outcome;

#ifdef __cplusplus
extern "C" {
#endif

/* Runs the job once. Returns NULL, or why it failed. */
__attribute__((visibility("default"))) const char *peer_solve(const Job *job, Outcome *outcome);

#ifdef __cplusplus
}
#endif

#endif
