/* End states to 1e-13, by code that shares nothing with any solver under test. */
#ifndef SHOAL_BENCH_REFERENCE_H
#define SHOAL_BENCH_REFERENCE_H

/* The dimension of a system of systems.h, or 0. */
int system_dim(const char *system);

/* Integrates from 0 to t1. The state is NaN if that fails. */
void reference_solve(const char *name, double param, double t1, double *state);

#endif
