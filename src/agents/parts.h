/* The parts of a run on a network, and what they share. */
#ifndef SHOAL_AGENTS_PARTS_H
#define SHOAL_AGENTS_PARTS_H

#include "agents/agents.h"
#include "integrators/abi/agents.h"

/* ---- One batch on its way to the device ---- */

typedef struct Job {
    const Plan *plan;
    Device *device;
    int queue;
    int64_t first, count;
    void *const *fields;
    int launches;  /* since the host last waited */
    bool resuming; /* an earlier window has left its networks and progress in the scratch memory */
} Job;

/* Queues a kernel. Now and then it waits for the queue, since only a waiting host sees a cancellation. */
shoal_code job_launch(Job *job, const Kernel *kernel, Grid grid, const void *arguments);

/* For a kernel that loops over `items` with EACH_ITEM. */
shoal_code job_launch_items(Job *job, const Kernel *kernel, int64_t items, const void *arguments);

/* Hands out scratch memory. Without a base it only measures. */
typedef struct Partition {
    char *base;
    int64_t rows;
    int64_t row_bytes; /* so far */
} Partition;

void *take_part(Partition *partition, int64_t items_per_row, size_t size);

/* Finds an entry point of integrators/agents/realisations.h. */
shoal_code realisation_kernel(Device *device, const char *name, Kernel *kernel);

/* ---- Networks ---- */

typedef struct Networks {
    Kernel draw, grow, index;   /* the CPU has only the first */
    Buffer offsets, neighbours; /* of a network that all realisations share */
} Networks;

shoal_code networks_prepare(Networks *networks, const Plan *plan, Device *device);
void networks_release(Networks *networks, Device *device);
NetworksLaunch networks_lay_out(const Plan *plan, Partition *partition);

/* Completes launch->links, drawing the batch's networks if each has its own. */
shoal_code networks_enqueue(const Networks *networks, Job *job, NetworksLaunch *launch);

/* ---- Agents that are coupled at every stage ---- */

typedef struct Coupled {
    Buffer links;
    IncomingLinks incoming; /* of a given network, in `links` */
} Coupled;

shoal_code coupled_prepare(Coupled *coupled, const Plan *plan, Device *device);
CoupledLaunch coupled_lay_out(const Stepper *stepper, Partition *partition);

/* As stepper_enqueue(). `drawn` are the links of a generated network. */
shoal_code coupled_enqueue(const Coupled *coupled, Job *job, const Stepper *stepper, Links drawn,
                           Launch *launch);

/* ---- Games ---- */

typedef struct Games {
    Kernel serial, warp, warp_complete, block, draw, claim, play; /* the CPU has only the first */
    int64_t state_bytes, own_param_bytes;                         /* of each agent */
} Games;

shoal_code games_prepare(Games *games, const Plan *plan, Device *device);
GamesLaunch games_lay_out(const Plan *plan, Partition *partition);
shoal_code games_enqueue(const Games *games, Job *job, const GamesLaunch *launch);

/* ---- Population figures ---- */

typedef struct Population {
    Kernel total_strands, total_groups, spread_strands, spread_groups, sort_runs, merge_runs,
        summarise_figure;
} Population;

shoal_code population_prepare(Population *population, Device *device);
PopulationLaunch population_lay_out(const Plan *plan, Partition *partition);
shoal_code population_enqueue(const Population *population, Job *job, const PopulationLaunch *laid_out);

#endif
