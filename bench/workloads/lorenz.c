/* An even sweep of a small, cheap system: the cost of the step loop itself. */
#include "../bench.h"

#define LORENZ .model = "lorenz", .options = "", .param = "rho", .low = 0, .high = 21, .t1 = 1

static const Problem lorenz = {"lorenz", LORENZ, .count = 1 << 22, .system = "lorenz"};
/* Statistics are over the repeats of a point. */
static const Problem repeated = {"lorenz-repeats", LORENZ, .count = 1 << 22, .points = 4096};

static const Peer peak = {"peak", SHOAL_GPU, run_module, .module = "peak"};
static const Problem multiply_add = {"fma", .count = 1};

/* The f64 instructions of one RKF45 attempt with --fast. The first is counted in the step loop's disassembly
 * for sm_90 (87 DFMA, 22 DMUL, 14 DADD, 2 DSETP), and must be counted again when that loop changes. The
 * second is the method as it is usually written, which bench/README.md derives. */
enum { LOOP_INSTRUCTIONS = 125, USUAL_INSTRUCTIONS = 133 };

static const Entry entries[] = {
    ENTRY(multiply_add, peak, "f64", ""),
    ENTRY(lorenz, shoal_gpu, "rkf45", "--method rkf45", .digits = {6, 10}),
    ENTRY(lorenz, shoal_gpu, "rkf45-fast", "--method rkf45 --fast", .digits = {6, 10}),
    ENTRY(lorenz, shoal_gpu, "rkf45-agreement", "--method rkf45 --warp-agreement", .digits = {7, 9}),
    ENTRY(lorenz, shoal_gpu, "tsit5", "--method tsit5", .digits = {6, 10}),
    ENTRY(lorenz, shoal_gpu, "tsit5-fast", "--method tsit5 --fast", .digits = {6, 10}),
    ENTRY(lorenz, shoal_gpu, "dop853", "--method dop853", .digits = {6, 10}),
    ENTRY(lorenz, shoal_gpu, "taylor", "--method taylor", .digits = {4, 8}),
    ENTRY(lorenz, shoal_gpu, "f32-tsit5", "--method tsit5 --precision f32", .digits = {3, 6}),
    ENTRY(lorenz, shoal_gpu, "f32-dopri5", "--method dopri5 --precision f32", .digits = {3, 6}),
    ENTRY(lorenz, shoal_gpu, "f32-dop853", "--method dop853 --precision f32", .digits = {3, 6}),
    ENTRY(lorenz, shoal_gpu, "f32-taylor", "--method taylor --precision f32", .digits = {2, 4}),
    ENTRY(lorenz, shoal_gpu, "host-rkf45", "--method rkf45", .digits = {8, 8}, .host = true),
    ENTRY(lorenz, shoal_gpu, "host-f32", "--method tsit5 --precision f32", .digits = {5, 5}, .host = true),
    ENTRY(lorenz, shoal_gpu, "host-1024", "--method rkf45", .digits = {8, 8}, .host = true, .thinning = 4096),
    ENTRY(repeated, shoal_gpu, "plain", "--method rkf45", .digits = {8, 8}),
    ENTRY(repeated, shoal_gpu, "stats", "--method rkf45 --stats", .digits = {8, 8}),
    ENTRY(lorenz, textbook, "rkf45", "rkf45", .digits = {6, 10}),
    ENTRY(lorenz, textbook, "tsit5", "tsit5", .digits = {6, 10}),
    ENTRY(lorenz, textbook_f32, "f32-rkf45", "rkf45", .digits = {5, 5}),
    ENTRY(lorenz, textbook_f32, "f32-tsit5", "tsit5", .digits = {4, 6}),
    ENTRY(lorenz, diffrax, "tsit5", "Tsit5", .digits = {8, 8}),
    /* Here the plain controller takes as few steps as CuBIE's default one, with one power for its two. */
    ENTRY(lorenz, cubie, "vern7", "vern7 step_controller=i", .digits = {5, 8}),
    ENTRY(lorenz, cubie, "dop853", "dop853 step_controller=i", .digits = {5, 7}),
    ENTRY(lorenz, cubie, "f32-dopri54", "dopri54 precision=f32", .digits = {4, 5}),
    ENTRY(lorenz, cubie, "f32-vern7", "vern7 precision=f32", .digits = {3, 4}),
    ENTRY(lorenz, cubie, "f32-dop853", "dop853 precision=f32", .digits = {3, 4}),

    ENTRY(lorenz, shoal_cpu, "dopri5", "--method dopri5 --threads 1", .digits = {6, 10}, .thinning = 256),
    ENTRY(lorenz, odeint_gcc, "dopri5-gcc", "dopri5", .digits = {7, 9}, .thinning = 256),
    ENTRY(lorenz, odeint_clang, "dopri5-clang", "dopri5", .digits = {7, 9}, .thinning = 256),
    ENTRY(lorenz, sundials, "erkstep", "dopri5", .digits = {7, 9}, .thinning = 2048),
    ENTRY(lorenz, sundials_packaged, "erkstep-packaged", "dopri5", .digits = {8, 8}, .thinning = 2048),
    ENTRY(lorenz, shoal_cpu, "all-threads", "--method dopri5", .digits = {8, 8}, .thinning = 2),
    ENTRY(lorenz, shoal_processes, "one-each", "--method dopri5 --threads 1", .digits = {8, 8},
          .thinning = 2),
};

#define OURS "lorenz/gpu/shoal/"
#define BEST OURS "@(rkf45|tsit5|dop853|taylor)"
#define CUBIE "lorenz/gpu/cubie/"
#define TEXTBOOK "lorenz/gpu/textbook/"

static const Target targets[] = {
    TARGET("lorenz, RKF45, against textbook RKF45", OURS "rkf45", TEXTBOOK "rkf45", 1.7, .digits = 8),
    TARGET("lorenz, Tsit5, against textbook Tsit5", OURS "tsit5", TEXTBOOK "tsit5", 1.8, .digits = 8),
    TARGET("lorenz, Tsit5 --fast, against textbook Tsit5", OURS "tsit5-fast", TEXTBOOK "tsit5", 2,
           .digits = 8),
    TARGET("lorenz, Tsit5, against diffrax", OURS "tsit5", "lorenz/gpu/diffrax/*", 150, .digits = 8),
    TARGET("lorenz, Tsit5 --fast, against diffrax", OURS "tsit5-fast", "lorenz/gpu/diffrax/*", 150,
           .digits = 8),
    TARGET("lorenz, best method, against textbook", BEST, TEXTBOOK "tsit5", 4, .error = 2e-9),
    TARGET("lorenz, against CuBIE at 1e-7", BEST, CUBIE "!(f32-*)", 2.5, .error = 1e-7),
    TARGET("lorenz, against CuBIE at 2e-9", BEST, CUBIE "!(f32-*)", 2.5, .error = 2e-9),
    TARGET("lorenz, f32, against CuBIE", OURS "f32-*", CUBIE "f32-*", 1, .error = 3e-5),
    TARGET("lorenz, RKF45 --fast, share of the f64 instruction peak", OURS "rkf45-fast", "fma/*", 75,
           .measure = PEAK_SHARE, .digits = 8, .instructions = LOOP_INSTRUCTIONS),
    TARGET("lorenz, RKF45 --fast, the same at 133 instructions a step", OURS "rkf45-fast", "fma/*", 75,
           .measure = PEAK_SHARE, .digits = 8, .instructions = USUAL_INSTRUCTIONS),
    TARGET("lorenz, f32, against textbook", OURS "f32-*", TEXTBOOK "f32-tsit5", 1.4, .digits = 5),
    TARGET("lorenz, --warp-agreement against none", OURS "rkf45-agreement", OURS "rkf45", 0, .digits = 8),
    TARGET("lorenz, host to host over kernel time", OURS "host-rkf45", OURS "rkf45", 3, .measure = TIME_RATIO,
           .digits = 8),
    TARGET("lorenz, f32, host to host over kernel time", OURS "host-f32", OURS "f32-tsit5", 0,
           .measure = TIME_RATIO, .digits = 5),
    TARGET("lorenz, a call with 1,024 trajectories", OURS "host-1024", NULL, 0.3, .measure = MILLISECONDS),
    TARGET("lorenz, time with --stats over time without", "lorenz-repeats/*/stats", "lorenz-repeats/*/plain",
           1.1, .measure = TIME_RATIO),
    TARGET("lorenz, one CPU thread, against Boost.odeint", "lorenz/cpu/shoal/dopri5", "lorenz/cpu/odeint/*",
           3, .digits = 8),
    TARGET("lorenz, one CPU thread, against -O3 ERKStep", "lorenz/cpu/shoal/dopri5",
           "lorenz/cpu/sundials/erkstep", 40, .digits = 8),
    TARGET("lorenz, one CPU thread, against packaged ERKStep", "lorenz/cpu/shoal/dopri5",
           "lorenz/cpu/sundials/erkstep-packaged", 40, .digits = 8),
    TARGET("lorenz, all CPU threads, against as many processes", "lorenz/cpu/shoal/all-threads",
           "lorenz/cpu/processes/*", 0.8, .digits = 8),
    TARGET("lorenz, all CPU threads, against one", "lorenz/cpu/shoal/all-threads", "lorenz/cpu/shoal/dopri5",
           0, .digits = 8, .equal_tolerance = true),
};

WORKLOAD(lorenz);
