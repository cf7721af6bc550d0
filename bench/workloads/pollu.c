/* Air pollution: 20 species, and a sparse Jacobian. */
#include "applied.h"

#define ERROR 3e-9

#define POLLU .model = "pollu.c", .options = "", .t1 = 60

static const Problem pollu = {"pollu",       POLLU,      STIFF(1e-4, 1e-13), .count = 1 << 17,
                              .param = "no", .low = 0.1, .high = 0.3};
static const Problem repeats = {"pollu-repeats", POLLU, .atol_ratio = 1e-4, .count = FULL_BATCH};
/* The sweep on which CuBIE is compared. */
static const Problem k1 = {"pollu-k1",    POLLU,        STIFF(1, 1e-13), .count = 1 << 17,
                           .param = "k1", .low = 0.035, .high = 3.5,     .layout = LOG_SPACED};

static const Entry entries[] = {
    ON_BOTH(pollu, "rodas4", 5, 512),
    ON_BOTH(pollu, "rodas5p", 5, 512),
    ALONE_AND_BATCH(repeats, 7),
    ENTRY(k1, shoal_gpu, "rodas4", "--method rodas4", .digits = {3, 9}, .error = 1e-8),
    ENTRY(k1, shoal_gpu, "rodas5p", "--method rodas5p", .digits = {3, 9}, .error = 1e-8),
    ENTRY(k1, cubie, "rodas3p", "rodas3p", .digits = {5, 8}),
    /* The faster of the two placements that CuBIE's tuner tries. Its other candidates unroll loops, which
       numba-cuda ignores. */
    ENTRY(k1, cubie, "radau_iia_5-shared", "radau_iia_5 stage_increment_location=shared", .digits = {3, 5}),
};

static const Target targets[] = {
    TIMES("pollu", 5, "256"),
    COST_ALONE("pollu"),
    TARGET("pollu over k1, against CuBIE at 1e-6", "pollu-k1/gpu/shoal/*", "pollu-k1/gpu/cubie/*", 6,
           .error = 1e-6),
    TARGET("pollu over k1, against CuBIE at 1e-8", "pollu-k1/gpu/shoal/*", "pollu-k1/gpu/cubie/*", 6,
           .error = 1e-8),
};

WORKLOAD(pollu);
