/* Models from applications, timed at a stated error. The including file defines ERROR. */
#ifndef SHOAL_BENCH_WORKLOADS_APPLIED_H
#define SHOAL_BENCH_WORKLOADS_APPLIED_H

#include "../bench.h"

/* `s` is the size below which a state's error is absolute. */
#define STIFF(s, rtol)                                                                                       \
    .samples = 256, .scale = (s), .atol_ratio = (s), .stiff = true, .reference_rtol = (rtol)

/* The tolerance tightens from 10^-loosest until ERROR is reached. */
#define LADDER(loosest) .digits = {(loosest), (loosest) + 3}, .error = ERROR
#define ON_BOTH(problem, method, loosest, thinning_)                                                         \
    ENTRY(problem, shoal_gpu, method, "--method " method, LADDER(loosest)),                                  \
        ENTRY(problem, shoal_cpu, method, "--threads 1 --method " method, LADDER(loosest),                   \
              .thinning = (thinning_))
#define TAYLOR(problem, loosest) ENTRY(problem, shoal_gpu, "taylor", "--method taylor", LADDER(loosest))
#define AGAINST_CUBIE(name)                                                                                  \
    TARGET(name ", against CuBIE", name "/gpu/shoal/*", name "/gpu/cubie/*", 2.5, .error = ERROR)
#define TIMES(name, goal, on_cpu)                                                                            \
    TARGET(name ", on the GPU", name "/gpu/shoal/*", NULL, goal, .measure = MILLISECONDS, .error = ERROR),   \
        TARGET(name ", " on_cpu " on one CPU thread", name "/cpu/shoal/*", NULL, 0, .measure = MILLISECONDS, \
               .error = ERROR)

#define FIRST_RUNS(problem)                                                                                  \
    ENTRY(problem, startup_gpu, "first", "--method rodas4"),                                                 \
        ENTRY(problem, startup_cpu, "first", "--method rodas4")
#define FIRST_RUN_TIMES(name, goal)                                                                          \
    TARGET(name ", a first run on the GPU", name "/gpu/startup/*", NULL, goal, .measure = MILLISECONDS),     \
        TARGET(name ", a first run on the CPU", name "/cpu/startup/*", NULL, goal, .measure = MILLISECONDS)

/* The problem is repeats of one trajectory, so that it does the same work alone and in the batch. */
enum { FULL_BATCH = 64 };
#define ALONE_AND_BATCH(problem, digits_)                                                                    \
    ENTRY(problem, shoal_cpu, "alone", "--threads 1 --method rodas4", .digits = {(digits_), (digits_)},      \
          .thinning = FULL_BATCH),                                                                           \
        ENTRY(problem, shoal_cpu, "batch", "--threads 1 --method rodas4", .digits = {(digits_), (digits_)})
#define COST_ALONE(name)                                                                                     \
    TARGET(name ", one trajectory alone over its share of a batch", name "-repeats/*/alone",                 \
           name "-repeats/*/batch", 3, .measure = TIME_RATIO)

#endif
