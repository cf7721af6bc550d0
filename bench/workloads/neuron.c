/* Hodgkin and Huxley's axon, without its event: a right-hand side of exponentials and divisions. */
#include "applied.h"

#define ERROR 3e-7

static const Problem neuron = {
    "neuron",         .model = "neuron.c", .options = "", .samples = 256, .scale = 1, .reference_rtol = 1e-14,
    .count = 1 << 18, .param = "current",  .low = 7,      .high = 40,     .t1 = 50};

static const Entry entries[] = {
    ON_BOTH(neuron, "tsit5", 7, 256),
    ON_BOTH(neuron, "dop853", 7, 256),
    TAYLOR(neuron, 6),
    ENTRY(neuron, cubie, "vern7", "vern7", .digits = {6, 8}),
    ENTRY(neuron, cubie, "dop853", "dop853", .digits = {6, 8}),
};

static const Target targets[] = {
    TIMES("neuron", 34, "1,024"),
    AGAINST_CUBIE("neuron"),
};

WORKLOAD(neuron);
