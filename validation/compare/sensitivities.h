/* Compares a trajectory's /sensitivity with differences of the reference. */
#ifndef SHOAL_VALIDATION_COMPARE_SENSITIVITIES_H
#define SHOAL_VALIDATION_COMPARE_SENSITIVITIES_H

#include "compare/verdict.h"

/* Adds to the verdict that check_trajectory gave. */
bool check_sensitivities(Study *study, SampledTrajectory *trajectory, Verdict *verdict);

#endif
