/* What the step-size controller remembers, as the logarithms that step/controller.h describes. */
#ifndef SHOAL_STATE_CONTROLLER_STATE_H
#define SHOAL_STATE_CONTROLLER_STATE_H

#include "state/sizes.h"

typedef struct ControllerState {
    ints log_h, log_h_min, last_error;
    ints strikes; /* see step/stiffness.h */
} ControllerState;

#endif
