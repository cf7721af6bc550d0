/* The stepping kernel, specialised for a plan and loaded on a device. */
#ifndef SHOAL_DEVICE_STEPPER_H
#define SHOAL_DEVICE_STEPPER_H

#include "device/device.h"
#include "graph/code.h"
#include "plan/plan.h"

/* --method auto has two kernels, so that trajectories that never turn stiff do not pay for the stiff one. */
typedef enum Role { WHOLE_RUN, UNTIL_STIFF, ONCE_STIFF } Role;

typedef struct Stepper {
    const Plan *plan;
    Role role;
    struct Stepper *sequel; /* the one that takes over from UNTIL_STIFF */
    int64_t directions;     /* the sensitivities that one thread takes */
    bool indirect;          /* the argument is too large to pass by value */
    TracedCode code;
    bool scalar; /* a CPU kernel with one lane */
    Kernel kernel;
    Kernel on_chip; /* of a coupled run on a GPU, for realisations of up to chip_bytes */
    int64_t chip_bytes, kept_stages;
    bool interpolates;
    Grid grid;                                 /* as many workers as the device holds at once */
    int64_t suspended_values, suspended_bytes; /* of Launch.suspended, for each thread and for each item */
    Text arguments;                            /* the kernel's, whose Launch is replaced at each call */
} Stepper;

/* The stepper starts zeroed, and may be prepared again for another plan. */
shoal_code stepper_prepare(Stepper *stepper, const Plan *plan, Device *device, Text *scratch);
void stepper_free(Stepper *stepper);

/* For each trajectory, what Launch.suspended must point to, off a network. */
int64_t stepper_scratch_bytes(const Stepper *stepper);

/* Appends the macros that specialise the kernel. */
void specialise(const Stepper *stepper, bool gpu, Text *macros);

/* Queues the integration of the launch's trajectories, or on a network, of their agents up to launch->pause.
 */
shoal_code stepper_enqueue(const Stepper *stepper, Device *device, int queue, const Launch *launch);

#endif
