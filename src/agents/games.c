/* Specialises the game kernels for a plan, and picks the one that suits a batch. */
#include "agents/parts.h"
#include "base/error.h"
#include "base/util.h"
#include "model/model.h"

#include <inttypes.h>
#include <math.h>

enum {
    FEWEST_FOR_GRID = 1 << 15, /* agents; with fewer, an exchange's launches cost more than its games */
    SHORTEST_SEGMENT = 128,    /* turns */
    SMALLEST_STAGE = 1 << 20,  /* turns that join a large exchange in one round */
    MOST_STAGES = 8,
    WAVES = 16,        /* of blocks, that small networks' exchanges are cut into */
    SHORTEST_PIECE = 8 /* exchanges */
};

/* ---- Specialising ---- */

static const Assignment *assignment_of(const Plan *plan, int64_t param)
{
    for (int64_t k = 0; k < plan->settings->assignment_count; k++)
        if (plan->settings->assignments[k].slot == param)
            return &plan->settings->assignments[k];
    return NULL;
}

static bool is_set_by_agent(const Plan *plan, int64_t param)
{
    for (int64_t force = 0; force < plan->view.force_count; force++)
        if (plan->view.forced[force] == param)
            return true;
    const Assignment *given = assignment_of(plan, param);
    return given && (given->origin == ORIGIN_AGENT_COLUMN || given->origin == ORIGIN_AGENT_SAMPLE);
}

/* Lists the parameters that can differ between agents: those set so, and all that `prepare` could derive from
 * them. Returns how many. */
static int64_t list_own_params(const Plan *plan, Text *macros)
{
    const int64_t params = shoal_model_count(plan->view.model, SHOAL_PARAM);
    bool derived = false;
    for (int64_t param = 0; param < params; param++)
        derived |= is_set_by_agent(plan, param) && shoal_model_hooks(plan->view.model)->prepare;
    int64_t count = 0;
    text_printf(macros, "#define OWN_PARAMS");
    for (int64_t param = 0; param < params; param++) {
        if (is_set_by_agent(plan, param) || (derived && !assignment_of(plan, param))) {
            text_printf(macros, " %" PRId64 ",", param);
            count++;
        }
    }
    text_printf(macros, "\n#define N_OWN_PARAMS %" PRId64 "\n", count);
    return count;
}

static shoal_code find_kernels(Games *games, const Recipe *recipe, Device *device)
{
    TRY(device_kernel(device, recipe, "games_serial", &games->serial));
    if (!device_is_gpu(device))
        return SHOAL_OK;
    TRY(device_kernel(device, recipe, "games_warp", &games->warp));
    TRY(device_kernel(device, recipe, "games_warp_complete", &games->warp_complete));
    TRY(device_kernel(device, recipe, "games_block", &games->block));
    TRY(device_kernel(device, recipe, "games_draw", &games->draw));
    TRY(device_kernel(device, recipe, "games_claim", &games->claim));
    return device_kernel(device, recipe, "games_play", &games->play);
}

shoal_code games_prepare(Games *games, const Plan *plan, Device *device)
{
    const shoal_plan *view = &plan->view;
    Text macros = {0};
    const int64_t real_bytes = view->precision == SHOAL_F32 ? sizeof(float) : sizeof(double);
    games->state_bytes = real_bytes * shoal_model_count(view->model, SHOAL_STATE);
    games->own_param_bytes = real_bytes * list_own_params(plan, &macros);
    const Recipe recipe = {"integrators/agents/games.h",
                           model_code(view->model),
                           view->precision,
                           view->fast,
                           text_get(&macros),
                           NULL};
    const shoal_code code = macros.failed ? FAIL_MEMORY() : find_kernels(games, &recipe, device);
    text_free(&macros);
    return code;
}

GamesLaunch games_lay_out(const Plan *plan, Partition *partition)
{
    const int64_t agents = plan->view.agents >= FEWEST_FOR_GRID ? plan->view.agents : 0;
    GamesLaunch launch = {0};
    launch.failed = take_part(partition, 1, sizeof(uint8_t));
    launch.failed_exchange = take_part(partition, 1, sizeof(uint32_t));
    launch.piece_queue.tickets =
        take_part(partition, 2, sizeof(uint32_t)); /* and `played`, which follows it */
    launch.backlog.games = take_part(partition, agents, sizeof(Pair));
    launch.backlog.lengths = take_part(partition, divide_up(agents, SHORTEST_SEGMENT), sizeof(uint32_t));
    launch.backlog.claims = take_part(partition, agents, sizeof(uint32_t));
    return launch;
}

/* ---- Launching ---- */

static int64_t resident_blocks(const Job *job, const Kernel *kernel, Grid grid)
{
    return max_i64(job->device->ops->resident(job->device, kernel, grid) / grid.block, 1);
}

/* The number of blocks that shares the tasks evenly in the fewest waves. */
static int64_t blocks_per_wave(int64_t tasks, int64_t resident)
{
    return divide_up(tasks, divide_up(tasks, resident));
}

static size_t warp_shared_bytes(const Games *games, int64_t agents)
{
    return MARKS * sizeof(uint32_t) + (size_t)(agents * (games->state_bytes + games->own_param_bytes));
}

/* Networks differ in pace, and the last wave of blocks leaves much of the device idle. Cutting the exchanges
 * into pieces makes that wave short. A piece's start costs about an exchange. */
static uint32_t pieces_for(int64_t rows, int64_t resident, int64_t exchanges)
{
    const int64_t wanted = WAVES * resident / rows;
    return rows > resident ? (uint32_t)max_i64(min_i64(wanted, exchanges / SHORTEST_PIECE), 1) : 1;
}

static shoal_code enqueue_warps(const Games *games, Job *job, GamesLaunch launch)
{
    const Kernel *kernel = launch.links.offsets ? &games->warp : &games->warp_complete;
    Grid grid = {.block = WARP, .shared = warp_shared_bytes(games, launch.agents)};
    PieceQueue *piece_queue = &launch.piece_queue;
    piece_queue->pieces = pieces_for(job->count, resident_blocks(job, kernel, grid), launch.exchanges);
    piece_queue->played = piece_queue->tickets + 1;
    if (piece_queue->pieces > 1)
        TRY(job->device->ops->fill(job->device, job->queue, piece_queue->tickets, 0,
                                   (size_t)(job->count + 1) * sizeof(uint32_t)));
    grid.workers = job->count * piece_queue->pieces * WARP;
    return job_launch(job, kernel, grid, &launch);
}

/* A window much wider than an eighth of the network has many conflicts. Its table is at most half full. */
static shoal_code enqueue_blocks(const Games *games, Job *job, GamesLaunch launch)
{
    const size_t seat_bytes =
        2 * sizeof(uint32_t) + (size_t)(games->state_bytes <= MOST_SEATED_BYTES ? games->state_bytes : 0);
    int block = 1024;
    while (block > 128 &&
           (block > (int)launch.agents / 8 || 4 * block * seat_bytes > job->device->max_shared / 2))
        block /= 2;
    launch.seats = 4 * (uint32_t)block;
    Grid grid = {.block = block, .shared = launch.seats * seat_bytes};
    grid.workers = blocks_per_wave(job->count, resident_blocks(job, &games->block, grid)) * block;
    return job_launch(job, &games->block, grid, &launch);
}

/* On a scale-free network, round r plays about agents / r^2 games, and is worth a few thousand of the block
 * kernel's. A claim holds the round in the bits that the agent leaves free. */
static uint32_t rounds_for(uint32_t agents, uint32_t stages)
{
    const double worthwhile = 5 + stages + sqrt(agents / 8000.0);
    return (uint32_t)fmin(worthwhile, ldexp(1, __builtin_clz(agents - 1)));
}

static shoal_code enqueue_grid_exchange(const Games *games, Job *job, GamesLaunch launch)
{
    Backlog *backlog = &launch.backlog;
    const Grid grid = {.workers = job->count * backlog->segments * WARP, .block = 128};
    TRY(job->device->ops->fill(job->device, job->queue, backlog->claims, 0,
                               (size_t)job->count * launch.agents * sizeof(uint32_t)));
    const uint32_t stages = (uint32_t)divide_up(backlog->segments, backlog->intake);
    for (backlog->round = 0; backlog->round < rounds_for(launch.agents, stages); backlog->round++) {
        TRY(job_launch(job, backlog->round < stages ? &games->draw : &games->claim, grid, &launch));
        TRY(job_launch(job, &games->play, grid, &launch));
    }
    return enqueue_blocks(games, job, launch);
}

static shoal_code enqueue_grid(const Games *games, Job *job, GamesLaunch launch)
{
    const int64_t turns = job->count * launch.agents;
    const int64_t stages = min_i64(divide_up(turns, SMALLEST_STAGE), MOST_STAGES);
    const int64_t warps = 24 * max_i64(stages, 2) * job->device->description.units;
    const int64_t segment = max_i64(round_up(turns / warps, WARP), SHORTEST_SEGMENT);
    launch.backlog.segment = (uint32_t)segment;
    launch.backlog.segments = (uint32_t)divide_up(launch.agents, segment);
    launch.backlog.intake = (uint32_t)divide_up(launch.backlog.segments, stages);
    const uint32_t end = launch.exchange + launch.exchanges;
    for (launch.exchanges = 1; launch.exchange < end; launch.exchange++)
        TRY(enqueue_grid_exchange(games, job, launch));
    return SHOAL_OK;
}

typedef enum Player { BY_THREAD, BY_WARP, BY_BLOCK, BY_GRID } Player;

/* Chooses how many threads play one realisation's games: the fewest that keep the device busy. */
static Player choose_player(const Games *games, const Job *job, const GamesLaunch *launch)
{
    const int64_t agents = launch->agents, units = job->device->description.units;
    if (!device_is_gpu(job->device) || (agents <= WARP / 2 && job->count >= 64 * units))
        return BY_THREAD;
    if (agents >= FEWEST_FOR_GRID && job->count * 8 < units)
        return BY_GRID;
    const bool fits = launch->links.narrow && warp_shared_bytes(games, agents) <= job->device->max_shared / 4;
    return fits && (agents < 2048 || job->count > 2 * units) ? BY_WARP : BY_BLOCK;
}

shoal_code games_enqueue(const Games *games, Job *job, const GamesLaunch *launch)
{
    const Player player = choose_player(games, job, launch);
    if (player == BY_GRID)
        return enqueue_grid(games, job, *launch);
    GamesLaunch whole = *launch;
    whole.backlog = (Backlog){0};
    if (player == BY_BLOCK)
        return enqueue_blocks(games, job, whole);
    if (player == BY_WARP)
        return enqueue_warps(games, job, whole);
    return job_launch(job, &games->serial, (Grid){.workers = job->count, .block = WARP}, &whole);
}
