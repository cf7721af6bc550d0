/* A search for brief pulses in time that is independent of the run's search for switches. */
#ifndef SHOAL_VALIDATION_REFERENCE_PULSES_H
#define SHOAL_VALIDATION_REFERENCE_PULSES_H

#include "study.h"

/* Fills the trajectory's `pulses`. The trajectories of a sample share the search's work. */
bool pulses_find(Study *study, SampledTrajectory *trajectory, int64_t sample_size);

#endif
