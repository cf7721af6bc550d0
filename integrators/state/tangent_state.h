/* What each lane knows of the directions in which --sensitivity differentiates. */
#ifndef SHOAL_STATE_TANGENT_STATE_H
#define SHOAL_STATE_TANGENT_STATE_H

#include "state/sizes.h"

/* The tangents of what a trajectory takes from its names. Those of its states follow the states in y[]. All
 * are scaled by the size of the direction's own name, so that the states' tolerances suit them. */
typedef struct Direction {
    lanes seeds[NONEMPTY(SHOAL_N_SEEDS)]; /* of the LaneState.params that can depend on the names */
    lanes force_scales[NONEMPTY(SHOAL_N_FORCES)];
    lanes infusions[NONEMPTY(SHOAL_N_INFUSED)];
    lanes operands[NONEMPTY(SHOAL_N_OPERANDS)],
        lasting[NONEMPTY(SHOAL_N_TARGET_PARAMS)]; /* of the schedule */
    lanes t_end;
    double misfit[LANES];
    lanes scale; /* a power of two */
} Direction;

#endif
