/* --method auto: on an ensemble of which only some trajectories are stiff, and on one of which none is. */
#include "../bench.h"

static const Problem mixed = {"mixed",
                              .model = "vanderpol",
                              .options = "",
                              .count = 1 << 18,
                              .param = "mu",
                              .low = 0.1,
                              .high = 1e5,
                              .layout = LOG_SPACED,
                              .t1 = 20,
                              .stiff = true,
                              .scale = 1,
                              .reference_rtol = 1e-12,
                              .max_attempts = 10000000};
static const Problem lorenz = {"lorenz-auto",  .model = "lorenz", .options = "", .count = 1 << 22,
                               .param = "rho", .low = 0,          .high = 21,    .t1 = 1};

#define METHOD(problem, name, loosest, tightest)                                                             \
    ENTRY(problem, shoal_gpu, name, "--method " name, .digits = {(loosest), (tightest)})
#define ON_CPU(problem, name, loosest, tightest, thinning_)                                                  \
    ENTRY(problem, shoal_cpu, name, "--threads 1 --method " name, .digits = {(loosest), (tightest)},         \
          .thinning = (thinning_))

/* Stability limits the explicit methods, whatever the tolerance, so each of them runs at only one. */
static const Entry entries[] = {
    METHOD(mixed, "auto", 5, 9),        METHOD(mixed, "rodas5p", 5, 9),  METHOD(mixed, "rodas4", 5, 9),
    METHOD(mixed, "ros23", 7, 7),       METHOD(mixed, "rkf45", 7, 7),    METHOD(mixed, "ck45", 7, 7),
    METHOD(mixed, "dopri5", 7, 7),      METHOD(mixed, "tsit5", 7, 7),    METHOD(mixed, "dop853", 7, 7),
    METHOD(mixed, "taylor", 7, 7),      ON_CPU(mixed, "auto", 5, 9, 64), ON_CPU(mixed, "rodas5p", 5, 9, 64),
    METHOD(lorenz, "auto", 8, 8),       METHOD(lorenz, "tsit5", 8, 8),   ON_CPU(lorenz, "auto", 8, 8, 256),
    ON_CPU(lorenz, "tsit5", 8, 8, 256),
};

static const Target targets[] = {
    TARGET("mixed, auto, against the best Rodas at equal error", "mixed/gpu/shoal/auto",
           "mixed/gpu/shoal/rodas*", 1, .digits = 7),
    TARGET("mixed, auto, against the best single method at equal tolerance", "mixed/gpu/shoal/auto",
           "mixed/gpu/shoal/!(auto)", 1, .digits = 7, .equal_tolerance = true),
    TARGET("mixed, auto, against rodas5p on one CPU thread", "mixed/cpu/shoal/auto",
           "mixed/cpu/shoal/rodas5p", 0, .digits = 7),
    TARGET("lorenz, auto over tsit5", "lorenz-auto/gpu/shoal/auto", "lorenz-auto/gpu/shoal/tsit5", 1.15,
           .measure = TIME_RATIO),
    TARGET("lorenz, auto over tsit5, on one CPU thread", "lorenz-auto/cpu/shoal/auto",
           "lorenz-auto/cpu/shoal/tsit5", 0, .measure = TIME_RATIO),
};

WORKLOAD(switching);
