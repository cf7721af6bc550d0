/* A right-hand side whose cost is a sine and a cosine. */
#include "textbook.h"

static const Problem maths = {"maths",          .model = "pendulum",  .options = "",
                              .count = 1 << 20, .param = "amplitude", .low = 0.9,
                              .high = 1.5,      .system = "pendulum", .t1 = 30};

static const Entry entries[] = {
    ENTRY(maths, shoal_gpu, "dop853", "--method dop853", .digits = {6, 11}),
    ENTRY(maths, shoal_gpu, "taylor", "--method taylor", .digits = {5, 10}, .error = 2e-9),
    TEXTBOOK_ENTRIES(maths, 9),
    ENTRY(maths, shoal_cpu, "dopri5", "--method dopri5 --threads 1", .digits = {6, 10}, .thinning = 512),
    ENTRY(maths, odeint_gcc, "dopri5-gcc", "dopri5", .digits = {7, 9}, .thinning = 2048),
    ENTRY(maths, odeint_clang, "dopri5-clang", "dopri5", .digits = {7, 9}, .thinning = 2048),
    ENTRY(maths, sundials, "erkstep", "dopri5", .digits = {7, 9}, .thinning = 2048),
    ENTRY(maths, sundials_packaged, "erkstep-packaged", "dopri5", .digits = {8, 8}, .thinning = 2048),
};

static const Target targets[] = {
    TEXTBOOK_TARGETS("maths", 1.2),
    TARGET("maths, on the GPU", "maths/gpu/shoal/@(dop853|taylor)", NULL, 3, .measure = MILLISECONDS,
           .error = 2e-9),
    TARGET("maths, one CPU thread, against Boost.odeint", "maths/cpu/shoal/*", "maths/cpu/odeint/*", 3,
           .digits = 8),
    TARGET("maths, one CPU thread, against -O3 ERKStep", "maths/cpu/shoal/*", "maths/cpu/sundials/erkstep",
           40, .digits = 8),
    TARGET("maths, one CPU thread, against packaged ERKStep", "maths/cpu/shoal/*",
           "maths/cpu/sundials/erkstep-packaged", 40, .digits = 8),
};

WORKLOAD(maths);
