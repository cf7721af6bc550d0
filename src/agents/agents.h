/* Runs on a network: the stepping kernel between exchanges, and the games at them. */
#ifndef SHOAL_AGENTS_AGENTS_H
#define SHOAL_AGENTS_AGENTS_H

#include "device/device.h"
#include "device/stepper.h"
#include "plan/plan.h"

typedef struct Agents Agents;

/* Draws a trajectory's random network on the host. Its arrays belong to `arena`. */
shoal_code agents_draw_network(const Plan *plan, int64_t trajectory, Arena *arena, shoal_network *network);

/* Device memory that one realisation needs, beyond its fields. */
int64_t agents_scratch_bytes(const Plan *plan, const Stepper *stepper);

/* What it needs beyond that for coupled steps. This can depend on which names vary, and no window leaves
 * anything in it. */
int64_t agents_stage_bytes(const Plan *plan, const Stepper *stepper);

/* Compiles the kernels, and uploads what all realisations share. Creates `*agents` if it is NULL. */
shoal_code agents_prepare(Agents **agents, const Plan *plan, Device *device);
void agents_free(Agents *agents, Device *device);

/* Takes a batch from its inputs to its end, and fills every other field. `launch` is ready but for the
 * members that it lists for networks. `scratch` and `stages` have the bytes above for each realisation. */
shoal_code agents_enqueue(Agents *agents, Device *device, int queue, const Stepper *stepper,
                          const Launch *launch, void *const *fields, void *scratch, void *stages);

#endif
