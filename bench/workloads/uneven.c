/* Neighbours whose costs differ a hundredfold: what refilling lanes is for. */
#include "../bench.h"

#define VANDERPOL                                                                                            \
    .model = "vanderpol", .options = "", .count = 1 << 22, .param = "mu", .low = 0.1, .high = 300,           \
    .system = "vanderpol", .t1 = 20

static const Problem uneven = {"uneven", VANDERPOL, .layout = LOG_SHUFFLED};
/* In order, neighbours cost the same, so a kernel that does not refill loses nothing. */
static const Problem sorted = {"uneven-sorted", VANDERPOL, .layout = LOG_SPACED};

static const Entry entries[] = {
    ENTRY(uneven, shoal_gpu, "rkf45", "--method rkf45", .digits = {7, 9}),
    ENTRY(uneven, shoal_gpu, "tsit5", "--method tsit5", .digits = {7, 9}),
    ENTRY(uneven, shoal_gpu, "rkf45-fast", "--method rkf45 --fast", .digits = {7, 9}),
    ENTRY(uneven, shoal_gpu, "rkf45-agreement", "--method rkf45 --warp-agreement", .digits = {7, 9}),
    ENTRY(uneven, shoal_gpu, "host-rkf45", "--method rkf45", .digits = {8, 8}, .host = true),
    ENTRY(uneven, textbook, "rkf45", "rkf45", .digits = {8, 8}),
    ENTRY(uneven, textbook, "tsit5", "tsit5", .digits = {7, 9}),
    ENTRY(uneven, diffrax, "tsit5", "Tsit5", .digits = {8, 8}, .thinning = 8),
    ENTRY(sorted, shoal_gpu, "rkf45", "--method rkf45", .digits = {7, 9}),
    ENTRY(sorted, shoal_gpu, "tsit5", "--method tsit5", .digits = {7, 9}),
    ENTRY(sorted, textbook, "rkf45", "rkf45", .digits = {8, 8}),
    ENTRY(sorted, textbook, "tsit5", "tsit5", .digits = {8, 8}),
};

#define OURS "uneven/gpu/shoal/"
#define TEXTBOOK "uneven/gpu/textbook/"

static const Target targets[] = {
    TARGET("uneven, RKF45, against textbook RKF45", OURS "rkf45", TEXTBOOK "rkf45", 7, .digits = 8),
    TARGET("uneven, against textbook", OURS "@(rkf45|tsit5)", TEXTBOOK "*", 8, .digits = 8),
    TARGET("uneven, sorted, against textbook", "uneven-sorted/gpu/shoal/*", "uneven-sorted/gpu/textbook/*", 0,
           .digits = 8),
    TARGET("uneven, RKF45 --fast, against textbook RKF45", OURS "rkf45-fast", TEXTBOOK "rkf45", 8,
           .digits = 8),
    TARGET("uneven, Tsit5, against diffrax", OURS "tsit5", "uneven/gpu/diffrax/*", 0, .digits = 8),
    TARGET("uneven, --warp-agreement against none", OURS "rkf45-agreement", OURS "rkf45", 0, .digits = 8),
    TARGET("uneven, host to host over kernel time", OURS "host-rkf45", OURS "rkf45", 0, .measure = TIME_RATIO,
           .digits = 8),
};

WORKLOAD(uneven);
