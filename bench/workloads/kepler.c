/* Ten Kepler orbits, to high accuracy. */
#include "applied.h"

#define ERROR 1e-9

static const Problem kepler = {"kepler",           .model = "kepler", .options = "", .samples = 256,
                               .system = "kepler", .count = 1 << 19,  .param = "e",  .low = 0.1,
                               .high = 0.7,        .t1 = 62.8};

static const Entry entries[] = {
    ON_BOTH(kepler, "dop853", 11, 256),
    TAYLOR(kepler, 9),
};

static const Target targets[] = {
    TIMES("kepler", 10, "2,048"),
};

WORKLOAD(kepler);
