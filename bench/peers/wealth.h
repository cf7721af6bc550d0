/* The wealth workload, as its double-lock peer gets it. */
#ifndef SHOAL_BENCH_WEALTH_H
#define SHOAL_BENCH_WEALTH_H

#include "peer.h"

#define WEALTH_AGENTS 1000
#define WEALTH_SWEEPS 200
#define WEALTH_RISK 0.125

/* A network of mean degree 4 or less, in compressed sparse rows. */
typedef struct Society {
    uint16_t offsets[WEALTH_AGENTS + 1];
    uint16_t neighbours[4 * WEALTH_AGENTS];
} Society;

typedef struct Societies {
    const Society *each;
    int64_t count; /* 1 if all realisations share a network */
} Societies;

#ifdef __cplusplus
extern "C" {
#endif

/* As peer_solve. */
__attribute__((visibility("default"))) const char *
double_lock_play(const Job *job, const Societies *societies, Outcome *outcome);

#ifdef __cplusplus
}
#endif

#endif
