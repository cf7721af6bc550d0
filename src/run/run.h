/* A solver's insides, and the loop that feeds batches to a sink. */
#ifndef SHOAL_RUN_RUN_H
#define SHOAL_RUN_RUN_H

#include "device/device.h"
#include "graph/probe.h"
#include "plan/plan.h"

#include <sys/types.h>

typedef struct Stats Stats;
typedef struct Pipeline Pipeline;
typedef struct MemorySink MemorySink;

/* How far shoal_solver_advance has taken a solver. */
typedef enum WindowPhase { BEFORE_WINDOWS, BETWEEN_WINDOWS, WINDOW_BROKEN_OFF } WindowPhase;

typedef struct AdvanceState {
    WindowPhase phase;
    int64_t count;             /* of those begun */
    double since, until, time; /* the latest one's ends, elapsed, and its absolute end */
    Doubles stops;             /* the latest one's */
    Doubles states;            /* the caller's, for the next one; empty if there are none */
    int64_t points;            /* of the ensemble */
} AdvanceState;

/* Where the latest whole run ended, and the key of its noise. */
typedef struct LastRun {
    bool made;
    double t0, t1;
    uint64_t noise_seed;
} LastRun;

struct shoal_solver {
    Settings settings; /* first, so that the setters can reach it without this header */
    Text notices;      /* append whole lines */
    Text notices_taken;
    shoal_progress_fn progress;
    void *progress_user;

    Plan plan;
    Stats *stats;   /* the layout of the plan's statistics; NULL if it has none */
    uint64_t plans; /* how many have been built */
    bool jacobian_checked;
    Text scratch;
    Arena scratch_arena;
    Pipeline *pipeline;
    pid_t process; /* that made the pipeline */
    AdvanceState windows;
    LastRun last_run;
    MemorySink *memory_sink;
    char *result_memory; /* the caller's; NULL if results go to the solver's own */
    int64_t result_bytes;
    shoal_report report;
    Text advice;
    Shift shift;
    SwitchProbe switches;                                             /* behind shoal_solver_get_switch */
    Arena path_arena, network_arena, action_arena, observation_arena; /* behind shoal_solver_get_... */
};

/* Each public function that runs a solver does its work between these. The first fails if the solver is NULL
 * or is running already. The second returns `outcome`. */
shoal_code solver_enter(shoal_solver *solver);
shoal_code solver_leave(shoal_solver *solver, shoal_code outcome);

/* Brings solver->plan and solver->stats up to date with the settings. */
shoal_code solver_plan(shoal_solver *solver);

/* What shoal_solver_get_schedule gives, in memory from `arena`. */
shoal_code trajectory_actions(const Plan *plan, Shift shift, int64_t trajectory, Arena *arena,
                              const shoal_planned_action **actions, int64_t *count);

/* Checks the model's Jacobian, the first time that a plan uses it. */
shoal_code solver_check_jacobian(shoal_solver *solver);

/* A finished batch, in host memory. */
typedef struct Batch {
    int64_t first, count;
    void *fields[MAX_FIELDS]; /* `count` rows of each kept field; NULL for the others */
    const void *aggregates;   /* with statistics: one aggregate for each point that the batch touches */
    Tally tally;
} Batch;

typedef struct Sink {
    void *context;
    /* Chooses the next batch: at most `most` trajectories, which is a multiple of batch_alignment, or a count
     * of 0 when none are left. NULL takes the whole shard in order. */
    shoal_code (*next)(void *context, int64_t most, int64_t *first, int64_t *count);
    /* Takes batches in the order in which they were chosen. */
    shoal_code (*deliver)(void *context, const Batch *batch);
    /* Work that was done before this run, for the progress callback and the report. */
    Tally resumed;
    /* If not NULL, each kept field of the whole shard, into which batches are written directly. */
    void *const *destinations;
} Sink;

/* Opens the device, compiles the kernels and reserves memory: all that can fail before work begins. Starts
 * the report, whose device is then known. */
shoal_code run_prepare(shoal_solver *solver);

/* Runs batches until the sink has no more, and completes the report. Follows run_prepare. */
shoal_code run_batches(shoal_solver *solver, const Sink *sink);

#endif
