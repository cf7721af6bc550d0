/* Where each lane is on its forcing paths. */
#ifndef SHOAL_STATE_FORCING_STATE_H
#define SHOAL_STATE_FORCING_STATE_H

#include "state/sizes.h"

/* The path is `behind` at this knot, and `ahead` at the next, before scaling. */
typedef struct ForcePath {
    double behind, ahead;
    int32_t knot;
    real scale;
} ForcePath;

typedef struct ForcingState {
    lanes value[NONEMPTY(SHOAL_N_FORCES)], rate[NONEMPTY(SHOAL_N_FORCES)]; /* at t_base */
    lanes unit_value[NONEMPTY(SHOAL_N_FORCES)],
        unit_rate[NONEMPTY(SHOAL_N_FORCES)]; /* the same before scaling */
    ForcePath paths[NONEMPTY(SHOAL_N_FORCES)][LANES];
} ForcingState;

#endif
