/* The derivatives of a smooth solution by one name, from CVODES' forward sensitivity equations. Their
 * right-hand side is a difference quotient of the compiled model, so they share nothing with the run's graph.
 */
#ifndef SHOAL_VALIDATION_REFERENCE_CVODES_H
#define SHOAL_VALIDATION_REFERENCE_CVODES_H

#include "reference/scheme.h"

/* Whether the settings and the switches leave the trajectory in one piece, and its equations are plain ODEs.
 * A jump on a condition of the state does not show here. */
bool cvodes_applies(Study *study, const SampledTrajectory *trajectory, const Scheme *scheme);

typedef struct Tangent {
    double *row;         /* of the study's `extended` size; NaN where not reached */
    double *peaks;       /* each component's largest magnitude at any step */
    double *checkpoints; /* the components themselves, as in a Solution */
} Tangent;

/* Takes the derivatives by `slot`. The quotients change its value by
 * up to `increment`, and the states by up to DIFFERENCE_SHARE of their `magnitudes`. At a kink, the
 * derivative is that of a rising value. False on an error of the machine or the library. */
bool cvodes_differentiate(Study *study, const SampledTrajectory *trajectory, const Scheme *scheme,
                          int64_t slot, double increment, const double *magnitudes, Tangent *tangent);

#endif
