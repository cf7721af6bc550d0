/* Robertson's chemical kinetics. */
#include "../bench.h"

static const Problem stiff = {"stiff",          .model = "robertson", .options = "",
                              .count = 1 << 20, .param = "k1",        .low = 0.004,
                              .high = 0.4,      .layout = LOG_SPACED, .system = "robertson",
                              .t1 = 1e5,        .atol_ratio = 1e-4};

static const Entry entries[] = {
    ENTRY(stiff, shoal_gpu, "rodas4", "--method rodas4", .digits = {4, 8}),
    ENTRY(stiff, shoal_gpu, "rodas5p", "--method rodas5p", .digits = {4, 8}),
    ENTRY(stiff, diffrax, "kvaerno5", "Kvaerno5", .digits = {6, 6}, .thinning = 4),
    ENTRY(stiff, shoal_cpu, "rodas4", "--method rodas4 --threads 1", .digits = {3, 8}, .thinning = 512),
    ENTRY(stiff, shoal_cpu, "rodas5p", "--method rodas5p --threads 1", .digits = {3, 8}, .thinning = 512),
    ENTRY(stiff, sundials, "cvode", "bdf", .digits = {5, 8}, .thinning = 2048),
    ENTRY(stiff, sundials_packaged, "cvode-packaged", "bdf", .digits = {6, 6}, .thinning = 2048),
};

static const Target targets[] = {
    TARGET("stiff, against diffrax's Kvaerno5", "stiff/gpu/shoal/*", "stiff/gpu/diffrax/*", 50, .digits = 6),
    TARGET("stiff, one CPU thread, against -O3 CVODE", "stiff/cpu/shoal/*", "stiff/cpu/sundials/cvode", 5,
           .digits = 6),
    TARGET("stiff, one CPU thread, against packaged CVODE", "stiff/cpu/shoal/*",
           "stiff/cpu/sundials/cvode-packaged", 5, .digits = 6),
};

WORKLOAD(stiff);
