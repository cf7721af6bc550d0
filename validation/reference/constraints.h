/* Solves a model's constraints for its algebraic states, by Newton's method with a Jacobian of differences.
 */
#ifndef SHOAL_VALIDATION_REFERENCE_CONSTRAINTS_H
#define SHOAL_VALIDATION_REFERENCE_CONSTRAINTS_H

#include "reference/system.h"

/* Leaves the system's `constraints` NULL if the model has none, or if the arena fails. */
void constraints_create(System *system, Arena *arena);

/* Corrects the algebraic states in `y`, which are guesses. If that fails, they become NaN. */
void constraints_solve(System *system, double t, double *y);

/* Replaces the algebraic states in `y` by the latest solution. */
void constraints_recall(const System *system, double *y);

#endif
