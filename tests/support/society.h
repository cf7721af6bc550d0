/* One realisation on a network, played by a plain serial loop that shares no code with the kernels. */
#ifndef SHOAL_TESTS_SOCIETY_H
#define SHOAL_TESTS_SOCIETY_H

#include "support.h"

#include <shoal/random.h>

typedef void (*Rule)(double *a, double *b, const double *pa, const double *pb, shoal_random *rng);

typedef struct Society {
    const Run *run;
    const shoal_plan *plan;
    int64_t trajectory;
    shoal_network network;
    int64_t state_count, param_count;
    double *states, *params; /* agent x state; agent x parameter, prepared */
    Rule rule;               /* the model's `exchange`, unless a test replaces it */
} Society;

/* At the start of the run. Only one society of a run can be open at a time. */
Society society_open(const Run *run, int64_t trajectory);
void society_close(Society *society);

void society_sweep(Society *society, int64_t sweep);

/* The run's states at a save, or at the end for a `save` of -1, are the society's. With a `tolerance` of 0
 * they have the same bits. The run must keep every component. */
void assert_society(const Society *society, int64_t save, double tolerance);

/* Every realisation of a run that only exchanges has the serial loop's bits, at each save and at the end.
 * `rule` is NULL for the model's own. */
void assert_serial(const Run *run, Rule rule);

#endif
