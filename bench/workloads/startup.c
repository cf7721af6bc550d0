/* The whole life of a process that runs 64 Lorenz trajectories, with an empty cache and with a full one. */
#include "../bench.h"

static const Problem startup = {"startup", .count = 64};
static const Peer on_cpu = {"shoal", SHOAL_CPU, run_startup, NULL};
static const Peer on_gpu = {"shoal", SHOAL_GPU, run_startup, NULL};

static const Entry entries[] = {
    ENTRY(startup, on_gpu, "first", ""),
    ENTRY(startup, on_cpu, "first", ""),
    ENTRY(startup, on_cpu, "cached", ""),
};

static const Target targets[] = {
    TARGET("a first run on the GPU", "startup/gpu/*/first", NULL, 2000, .measure = MILLISECONDS),
    TARGET("a first run on the CPU", "startup/cpu/*/first", NULL, 2000, .measure = MILLISECONDS),
    TARGET("a cached run on the CPU", "startup/cpu/*/cached", NULL, 50, .measure = MILLISECONDS),
};

WORKLOAD(startup);
