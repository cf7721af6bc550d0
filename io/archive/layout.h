/* Lays out a new archive for a solver's plan. The datasets of results get their place, and no values yet. */
#ifndef SHOAL_ARCHIVE_LAYOUT_H
#define SHOAL_ARCHIVE_LAYOUT_H

#include "io/archive/builder.h"
#include "io/archive/identity.h"

/* An f32 run keeps its states as floats. */
Stored layout_stored(const Plan *plan, const shoal_array *array);

/* A little less than the file's size. */
int64_t layout_bytes(const shoal_solver *solver);

void layout_results(Builder *builder, shoal_solver *solver);

/* The root attributes and /provenance. Follows layout_results, whose scales it shares. */
void layout_provenance(Builder *builder, const shoal_solver *solver, const Identity *identity,
                       const char *device);

#endif
