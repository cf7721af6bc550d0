/* A bubble driven by sound, for 32 periods: a power, a sine and a cosine, and steps of very different
 * lengths. */
#include "applied.h"

#define ERROR 1.4e-8

static const Problem bubble = {
    "bubble",         .model = "keller_miksis", .options = "", .samples = 256, .system = "bubble",
    .count = 1 << 18, .param = "frequency",     .low = 1e5,    .high = 1e6,    .t1 = 32};

static const Entry entries[] = {
    ON_BOTH(bubble, "tsit5", 7, 256),
    ON_BOTH(bubble, "dop853", 7, 256),
    TAYLOR(bubble, 5),
    ENTRY(bubble, cubie, "vern7", "vern7", .digits = {7, 9}),
    ENTRY(bubble, cubie, "dop853", "dop853", .digits = {6, 7}),
};

static const Target targets[] = {
    TIMES("bubble", 20, "1,024"),
    AGAINST_CUBIE("bubble"),
};

WORKLOAD(bubble);
