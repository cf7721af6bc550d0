/* What derivatives cost, over the solve alone at the same tolerance. */
#include "../bench.h"

static const Problem lorenz = {"lorenz-slopes",
                               .model = "lorenz",
                               .options = "--method tsit5",
                               .count = 1 << 18,
                               .param = "rho",
                               .low = 0,
                               .high = 21,
                               .t1 = 1};
static const Problem jakstat = {
    "jakstat-slopes", .model = "jakstat.c", .published = true, .options = "--method rodas5p",
    .count = 1 << 13, .param = "STAT5Imp",  .low = 0.02,       .high = 0.1,
    .t1 = 240,        .stiff = true,        .atol_ratio = 1e-3};

/* Rates from each part of the pathway: the receptor, STAT5, and the three feedback loops. */
#define TEN                                                                                                  \
    "JAK2ActEpo,EpoRActJAK2,SHP1ActEpoR,SHP1Dea,STAT5ActJAK2,STAT5Imp,STAT5Exp,CISInh,CISTurn,SOCS3Inh"

#define WITH_AND_WITHOUT(problem, peer, options, names, digits_, thinning_)                                  \
    ENTRY(problem, peer, "alone", options, .digits = {(digits_), (digits_)}, .thinning = (thinning_)),       \
        ENTRY(problem, peer, "derivatives", options " --sensitivity " names,                                 \
              .digits = {(digits_), (digits_)}, .thinning = (thinning_))

static const Entry entries[] = {
    WITH_AND_WITHOUT(lorenz, shoal_gpu, "", "rho", 8, 0),
    WITH_AND_WITHOUT(lorenz, shoal_cpu, "--threads 1", "rho", 8, 16),
    WITH_AND_WITHOUT(jakstat, shoal_gpu, "", TEN, 6, 0),
    WITH_AND_WITHOUT(jakstat, shoal_cpu, "--threads 1", TEN, 6, 64),
};

#define COST(label, where, goal)                                                                             \
    TARGET(label, where "/shoal/derivatives", where "/shoal/alone", goal, .measure = TIME_RATIO)

static const Target targets[] = {
    COST("lorenz, one sensitivity, over the solve alone", "lorenz-slopes/gpu", 2.5),
    TARGET("lorenz, one sensitivity, on the GPU", "lorenz-slopes/gpu/shoal/derivatives", NULL, 0,
           .measure = MILLISECONDS),
    COST("jakstat, ten sensitivities, over the solve alone", "jakstat-slopes/gpu", 8),
    COST("lorenz, one sensitivity, the same on one CPU thread", "lorenz-slopes/cpu", 0),
    COST("jakstat, ten sensitivities, the same on one CPU thread", "jakstat-slopes/cpu", 0),
};

WORKLOAD(sensitivity);
