/* What a solver keeps on its device between runs, and the steps that one batch goes through. */
#ifndef SHOAL_RUN_PIPELINE_H
#define SHOAL_RUN_PIPELINE_H

#include "agents/agents.h"
#include "device/cpu/pool.h"
#include "device/stepper.h"
#include "run/run.h"

/* Host memory that is kept between runs, and pinned for a GPU when that pays. Starts zeroed. */
typedef struct Staging {
    void *memory;
    size_t bytes;
    bool pinned;
} Staging;

/* Growing it loses its content. */
shoal_code staging_reserve(Device *device, Staging *staging, size_t bytes);
void staging_pin(Device *device, Staging *staging);
void staging_release(Device *device, Staging *staging);

/* The memory of a batch while its queue works on it. */
typedef struct Workspace {
    Buffer buffer;
    Buffer lasting; /* in windows, the parts that must stay in place from one to the next */
    Staging staging;
    Batch batch;
    bool early; /* its copies to the host are already queued */

    /* Parts of the buffer. */
    void *fields[MAX_FIELDS], *aggregates, *scratch, *stages;
    double *start, *columns;
    double *stops, *states; /* of a window, on a GPU */
    Input *inputs;
    double **derivatives; /* Launch.derivatives */
    uint64_t *next_item;
    Tally *tally;

    /* Parts of the staging memory. On a CPU, only widened results need any. */
    void *host_fields[MAX_FIELDS], *host_aggregates;
    float *host_floats[MAX_FIELDS]; /* where a kept field of floats waits to be widened */
    double *host_start;
    Input *host_inputs;
    double **host_derivatives;
    Tally *host_tally;
} Workspace;

struct Pipeline {
    Device *device;
    shoal_backend backend; /* the settings for which the device was opened */
    int device_index, threads;
    Pool wideners; /* starts no threads until a large field of floats arrives */

    uint64_t plan; /* the value of solver->plans for which the members below were made */
    bool in_windows;
    Stepper stepper;
    Kernel make_inputs, tally;
    Agents *agents;
    Buffer constants;
    Launch launch; /* the plan's, pointing into `constants` */
    Input *inputs; /* likewise; in the plan's arena */

    bool direct;          /* results go straight to `destinations` */
    bool state_is_end;    /* /state equals /state_end, if every trajectory succeeds */
    Staging destinations; /* of a run into memory */
    Workspace workspaces[QUEUES];
    int workspace_count;
    int64_t capacity;  /* trajectories in a workspace */
    int64_t row_bytes; /* that go to the host, for each trajectory */
    double rate;       /* trajectories a second, lately; 0 if unknown */
    double began;
};

/* run_prepare, for a whole run into a sink without destinations or with them, or for the next window. */
typedef enum RunKind { RUN_IN_BATCHES, RUN_INTO_MEMORY, RUN_ONE_WINDOW } RunKind;
shoal_code pipeline_prepare(shoal_solver *solver, RunKind kind);
void pipeline_free(shoal_solver *solver);

/* Reserves a GPU's local memory, and then sizes the workspaces to what is left and gives them memory. */
shoal_code workspaces_reserve(shoal_solver *solver);
void workspaces_release(Pipeline *pipeline);

/* Whether the kernel writes a field where the sink reads it. Windows keep their own, for the next one. */
static inline bool writes_in_place(const shoal_solver *solver, const Field *field)
{
    return !device_is_gpu(solver->pipeline->device) && !field->floats && !solver->plan.in_windows;
}

/* Whether the window under way goes on from an earlier one. */
static inline bool is_resuming(const shoal_solver *solver)
{
    return solver->plan.in_windows && solver->windows.count > 1;
}

/* How many trajectories the next batch should have. */
int64_t next_batch_size(const shoal_solver *solver);

/* Queues all the work of workspace->batch, whose range is set. */
shoal_code batch_submit(shoal_solver *solver, const Sink *sink, int queue);

/* Waits for it, and completes workspace->batch. */
shoal_code batch_collect(shoal_solver *solver, int queue);

#endif
