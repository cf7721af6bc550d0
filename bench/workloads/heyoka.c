/* One CPU thread against heyoka, a Taylor integrator, from a moderate error down to rounding. Both sides
 * count CPU time, so the machine may be shared. */
#include "../bench.h"

#define LISTED(system_, model_, param_, low_, high_, t1_, count_)                                            \
    .system = (system_), .model = (model_), .options = "--threads 1", .param = (param_), .low = (low_),      \
    .high = (high_), .t1 = (t1_), .count = (count_), .samples = 256, .listed = true

static const Problem lorenz = {"lorenz-thread", LISTED("lorenz", "lorenz", "rho", 0, 21, 1, 1 << 15)};
static const Problem maths = {"maths-thread",
                              LISTED("pendulum", "pendulum", "amplitude", 0.9, 1.5, 30, 1 << 12)};
static const Problem kepler = {"kepler-thread", LISTED("kepler", "kepler", "e", 0.1, 0.7, 62.8, 1 << 11)};
static const Problem bubble = {"bubble-thread",
                               LISTED("bubble", "keller_miksis", "frequency", 1e5, 1e6, 32, 1 << 10)};

#define LADDER(loosest, tightest) .digits = {(loosest), (tightest)}, .error = 1e-12, .cpu_time = true
#define BATCHES(problem, size, loosest)                                                                      \
    ENTRY(problem, heyoka, "batch-" size, size " fast_math", LADDER(loosest, 16))
#define ENTRIES(problem, loosest)                                                                            \
    ENTRY(problem, shoal_cpu, "taylor", "--method taylor", LADDER(loosest, 15)),                             \
        ENTRY(problem, shoal_cpu, "dop853", "--method dop853", LADDER(loosest, 15)),                         \
        BATCHES(problem, "4", loosest), BATCHES(problem, "8", loosest), BATCHES(problem, "16", loosest),     \
        BATCHES(problem, "32", loosest)

static const Entry entries[] = {ENTRIES(lorenz, 3), ENTRIES(maths, 5), ENTRIES(kepler, 6),
                                ENTRIES(bubble, 4)};

#define AT_ERROR(name, error_)                                                                               \
    TARGET(name ", one CPU thread, against heyoka at " #error_, name "-thread/cpu/shoal/*",                  \
           name "-thread/cpu/heyoka/*", 1, .error = (error_))
#define TARGETS(name) AT_ERROR(name, 1e-6), AT_ERROR(name, 1e-10), AT_ERROR(name, 1e-12)

static const Target targets[] = {TARGETS("lorenz"), TARGETS("maths"), TARGETS("kepler"), TARGETS("bubble")};

WORKLOAD(heyoka);
