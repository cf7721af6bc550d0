/* The agents that are integrated as one system: all of them if they are coupled, and otherwise the selected
 * one. Their states, slopes and increments of noise lie agent by agent. */
#ifndef SHOAL_VALIDATION_REFERENCE_COUPLING_H
#define SHOAL_VALIDATION_REFERENCE_COUPLING_H

#include "reference/system.h"

/* Leaves the system's `coupling` NULL if the run has none, or on failure. */
void coupling_create(System *system, Arena *arena);

/* Finds every agent's parameters, with totals and coupling, for system_params to give. */
void coupling_update(System *system, double t, const double *y);

/* As system_slope and system_noise, for the whole group. */
bool group_slope(System *system, double t, const double *y, double *slope);
void group_noise(System *system, double t, const double *y, const double *dw, double *change);

#endif
