/* Kuramoto's oscillators on weighted networks: beside diffrax, and as the agents or the links grow tenfold.
 */
#include "../bench.h"

#define OSCILLATORS(name, network_, count_, ...)                                                             \
    {                                                                                                        \
        name, .model = "kuramoto", .network = (network_), .count = (count_), .param = "K", .low = 0,         \
              .high = 4, .t1 = 10, __VA_ARGS__                                                               \
    }
#define COMPARED(name, network, count)                                                                       \
    OSCILLATORS(name, network, count, .options = "", .listed = true, .reference_rtol = 1e-13, .samples = 32)
/* Fixed steps give every size the same work for each link, and each has enough realisations to fill a GPU. */
#define SCALED(name, network, count) OSCILLATORS(name, network, count, .options = "--method rk4 --dt 0.25")

static const Problem small_world = COMPARED("kuramoto-ws", "ws:128:4:0.1", 16384);
static const Problem scale_free = COMPARED("kuramoto-ba", "ba:1000:2", 2048);
static const Problem agents[] = {
    SCALED("agents-1e2", "ws:100:4:0.1", 32768), SCALED("agents-1e3", "ws:1000:4:0.1", 4096),
    SCALED("agents-1e4", "ws:10000:4:0.1", 512), SCALED("agents-1e5", "ws:100000:4:0.1", 32),
    SCALED("agents-1e6", "ws:1000000:4:0.1", 4)};
static const Problem degrees[] = {SCALED("degree-40", "ws:1000:40:0.1", 2048),
                                  SCALED("degree-400", "ws:1000:400:0.1", 1024)};
static const Problem complete[] = {OSCILLATORS("complete-1e4", "complete:10000", 512,
                                               .options = "--method rk4 --dt 0.25 --set mean_field=1"),
                                   OSCILLATORS("complete-1e5", "complete:100000", 32,
                                               .options = "--method rk4 --dt 0.25 --set mean_field=1")};

static const Peer networked = {"diffrax", SHOAL_GPU, run_script, .script = "diffrax_network"};

#define RIVAL(problem, form, method)                                                                         \
    ENTRY(problem, networked, form "-" method, form "," method, .digits = {8, 8})
#define COMPARISON(problem)                                                                                  \
    ENTRY(problem, shoal_gpu, "tsit5", "--method tsit5", .digits = {6, 9}),                                  \
        ENTRY(problem, shoal_gpu, "dop853", "--method dop853", .digits = {5, 10}),                           \
        RIVAL(problem, "links", "Tsit5"), RIVAL(problem, "links", "Dopri8"),                                 \
        RIVAL(problem, "matrix", "Tsit5"), RIVAL(problem, "matrix", "Dopri8"),                               \
        ENTRY(problem, shoal_cpu, "dop853", "--method dop853 --threads 1", .digits = {8, 8}, .thinning = 64)
#define SIZE(problem) ENTRY(problem, shoal_gpu, "rk4", "")

static const Entry entries[] = {
    COMPARISON(small_world), COMPARISON(scale_free), SIZE(agents[0]),   SIZE(agents[1]),
    SIZE(agents[2]),         SIZE(agents[3]),        SIZE(agents[4]),   SIZE(degrees[0]),
    SIZE(degrees[1]),        SIZE(complete[0]),      SIZE(complete[1]),
};

#define TENFOLD(label, larger, smaller)                                                                      \
    TARGET("kuramoto, " label, larger "/gpu/*", smaller "/gpu/*", 12, .measure = TIME_RATIO)

static const Target targets[] = {
    TARGET("kuramoto, small world, against diffrax", "kuramoto-ws/gpu/shoal/*", "kuramoto-ws/gpu/diffrax/*",
           12, .digits = 8),
    TARGET("kuramoto, scale-free, against diffrax", "kuramoto-ba/gpu/shoal/*", "kuramoto-ba/gpu/diffrax/*",
           10, .digits = 8),
    TENFOLD("time of 1e3 agents over 1e2", "agents-1e3", "agents-1e2"),
    TENFOLD("time of 1e4 agents over 1e3", "agents-1e4", "agents-1e3"),
    TENFOLD("time of 1e5 agents over 1e4", "agents-1e5", "agents-1e4"),
    TENFOLD("time of 1e6 agents over 1e5", "agents-1e6", "agents-1e5"),
    TENFOLD("time of degree 40 over 4", "degree-40", "agents-1e3"),
    TENFOLD("time of degree 400 over 40", "degree-400", "degree-40"),
    TENFOLD("all pairs, time of 1e5 agents over 1e4", "complete-1e5", "complete-1e4"),
};

WORKLOAD(coupled);
