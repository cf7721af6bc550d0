/* Brings networks to the device, and to the caller of shoal_solver_get_network. */
#include "integrators/abi/networks.h"
#include "agents/parts.h"
#include "base/error.h"
#include "base/util.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* A GPU thread draws a network about this many times slower than the host does. */
enum { FEWEST_DRAWN_ON_GPU = 24 };

enum { INDEXING_WARPS = 4 }; /* in a block */

INLINE bool generator_interrupted(const void *watch)
{
    const Device *device = watch;
    return device && device->tick && device->tick(device->tick_context);
}

static bool is_random(const shoal_network *network)
{
    return network->kind == SHOAL_NETWORK_ER || network->kind == SHOAL_NETWORK_BA ||
           network->kind == SHOAL_NETWORK_WS;
}

static bool is_narrow(const shoal_network *network) { return network->agents <= UINT16_MAX + 1; }

/* The count of links is binomial. It passes this bound with a probability below 1e-20. */
static uint32_t er_capacity(const shoal_network *network)
{
    const double agents = (double)network->agents, mean = agents * network->degree / 2;
    return (uint32_t)fmin(mean + 10 * sqrt(mean) + 50, agents * (agents - 1) / 2);
}

static Shape shape_of(const shoal_network *network)
{
    const uint32_t agents = (uint32_t)network->agents;
    if (network->kind == SHOAL_NETWORK_GRID)
        return (Shape){SHAPE_GRID, agents, (uint32_t)network->width, 2 * agents, 0};
    if (network->kind == SHOAL_NETWORK_ER)
        return (Shape){SHAPE_ER, agents, 0, er_capacity(network), network->degree / (agents - 1)};
    const uint32_t degree = (uint32_t)network->degree;
    if (network->kind == SHOAL_NETWORK_BA)
        return (Shape){SHAPE_BA, agents, degree, degree * (agents - degree), 0};
    return (Shape){network->kind == SHOAL_NETWORK_WS ? SHAPE_WS : SHAPE_RING, agents, degree / 2,
                   degree / 2 * agents, network->rewiring};
}

/* All but the memory and the batch. */
static NetworksLaunch describe(const Plan *plan)
{
    const shoal_network *network = &plan->settings->network;
    NetworksLaunch launch = {.shape = shape_of(network), .streams = plan->launch.streams};
    launch.links.narrow = is_narrow(network);
    launch.links.offset_stride = network->agents + 2;
    launch.links.neighbour_stride = 2 * (int64_t)launch.shape.capacity;
    return launch;
}

static size_t neighbour_size(const Links *links)
{
    return links->narrow ? sizeof(uint16_t) : sizeof(uint32_t);
}

/* ---- On the host ---- */

/* `device`, if not NULL, can cancel. */
static shoal_code draw_on_host(NetworksLaunch launch, int64_t trajectory, const Device *device, Arena *arena,
                               Links *links)
{
    launch.first = trajectory;
    launch.ends = arena_take(arena, launch.links.neighbour_stride, sizeof(uint32_t));
    launch.links.offsets = arena_take(arena, launch.links.offset_stride, sizeof(uint32_t));
    launch.links.neighbours = arena_take(arena, launch.links.neighbour_stride, neighbour_size(&launch.links));
    if (!launch.ends || !launch.links.offsets || !launch.links.neighbours)
        return FAIL_MEMORY();
    Generator generator = open_generator(&launch, 0, device, 0);
    list_links(&generator);
    index_links(&generator, &launch.links, 0);
    if (generator.stopped)
        return FAIL(SHOAL_CANCELLED, "the run was cancelled");
    *links = launch.links;
    return SHOAL_OK;
}

static shoal_code pack_given(const shoal_network *network, Arena *arena, Links *links)
{
    const int64_t ends = network->offsets[network->agents];
    *links = (Links){.narrow = is_narrow(network)};
    links->offsets = arena_take(arena, network->agents + 1, sizeof(uint32_t));
    links->neighbours =
        links->narrow ? arena_take(arena, ends + 1, sizeof(uint16_t)) : (void *)network->neighbours;
    if (!links->offsets || (links->narrow && !links->neighbours))
        return FAIL_MEMORY();
    for (int64_t agent = 0; agent <= network->agents; agent++)
        links->offsets[agent] = (uint32_t)network->offsets[agent];
    for (int64_t end = 0; links->narrow && end < ends; end++)
        ((uint16_t *)links->neighbours)[end] = (uint16_t)network->neighbours[end];
    return SHOAL_OK;
}

static shoal_code upload_links(Device *device, int queue, int64_t agents, const Links *host, void *offsets,
                               void *neighbours)
{
    const size_t bytes = host->offsets[agents] * neighbour_size(host);
    TRY(device->ops->upload(device, queue, offsets, host->offsets, (size_t)(agents + 1) * sizeof(uint32_t)));
    return bytes ? device->ops->upload(device, queue, neighbours, host->neighbours, bytes) : SHOAL_OK;
}

/* ---- On the device ---- */

static shoal_code upload_shared(Networks *networks, const Plan *plan, Device *device, Arena *arena)
{
    const shoal_network *network = &plan->settings->network;
    Links host;
    TRY(network->kind == SHOAL_NETWORK_GIVEN ? pack_given(network, arena, &host)
                                             : draw_on_host(describe(plan), 0, device, arena, &host));
    const size_t ends = host.offsets[network->agents];
    TRY(buffer_reserve(device, &networks->offsets, (size_t)(network->agents + 1) * sizeof(uint32_t)));
    TRY(buffer_reserve(device, &networks->neighbours, (ends + 1) * neighbour_size(&host)));
    TRY(upload_links(device, 0, network->agents, &host, networks->offsets.memory,
                     networks->neighbours.memory));
    return device->ops->wait(device, 0);
}

shoal_code networks_prepare(Networks *networks, const Plan *plan, Device *device)
{
    if (is_random(&plan->settings->network) && device_is_gpu(device)) {
        TRY(realisation_kernel(device, "grow_networks", &networks->grow));
        TRY(realisation_kernel(device, "index_networks", &networks->index));
    }
    if (is_random(&plan->settings->network))
        return realisation_kernel(device, "draw_networks", &networks->draw);
    if (plan->settings->network.kind == SHOAL_NETWORK_COMPLETE)
        return SHOAL_OK;
    Arena arena = {0};
    const shoal_code code = upload_shared(networks, plan, device, &arena);
    arena_free(&arena);
    return code;
}

void networks_release(Networks *networks, Device *device)
{
    buffer_release(device, &networks->offsets);
    buffer_release(device, &networks->neighbours);
}

NetworksLaunch networks_lay_out(const Plan *plan, Partition *partition)
{
    if (!is_random(&plan->settings->network))
        return (NetworksLaunch){.links.narrow = is_narrow(&plan->settings->network)};
    NetworksLaunch launch = describe(plan);
    launch.link_counts = take_part(partition, 1, sizeof(uint32_t));
    launch.ends = take_part(partition, launch.links.neighbour_stride, sizeof(uint32_t));
    launch.links.offsets = take_part(partition, launch.links.offset_stride, sizeof(uint32_t));
    launch.links.neighbours =
        take_part(partition, launch.links.neighbour_stride, neighbour_size(&launch.links));
    return launch;
}

static shoal_code draw_and_upload(const Job *job, const NetworksLaunch *launch, int64_t row, Arena *arena)
{
    const Links *links = &launch->links;
    Links host;
    arena_reset(arena);
    TRY(draw_on_host(*launch, job->first + row, job->device, arena, &host));
    return upload_links(
        job->device, job->queue, launch->shape.agents, &host, links->offsets + row * links->offset_stride,
        (char *)links->neighbours + (size_t)(row * links->neighbour_stride) * neighbour_size(links));
}

/* The threads of a warp wait for each other's scattered loads, so warps are no fuller than they must be. */
static shoal_code list_on_gpu(const Networks *networks, Job *job, const NetworksLaunch *launch)
{
    if (launch->shape.kind == SHAPE_BA)
        return job_launch_items(job, &networks->grow, job->count * WARP, launch);
    const int64_t warps = 8 * (int64_t)job->device->description.units;
    const Grid sparse = {.workers = job->count, .block = (int)min_i64(divide_up(job->count, warps), WARP)};
    return job_launch(job, &networks->draw, sparse, launch);
}

static shoal_code draw_on_gpu(const Networks *networks, Job *job, NetworksLaunch *launch)
{
    const size_t bytes = INDEXING_WARPS * (size_t)launch->links.offset_stride * sizeof(uint32_t);
    launch->staged = bytes <= job->device->max_shared / 4;
    const Grid grid = {job->count * WARP, INDEXING_WARPS * WARP, launch->staged ? bytes : 0, false};
    TRY(list_on_gpu(networks, job, launch));
    return job_launch(job, &networks->index, grid, launch);
}

shoal_code networks_enqueue(const Networks *networks, Job *job, NetworksLaunch *launch)
{
    const shoal_network *network = &job->plan->settings->network;
    if (network->kind == SHOAL_NETWORK_COMPLETE)
        return SHOAL_OK;
    if (!is_random(network)) {
        launch->links.offsets = networks->offsets.memory;
        launch->links.neighbours = networks->neighbours.memory;
        return SHOAL_OK;
    }
    if (job->resuming)
        return SHOAL_OK;
    launch->first = job->first;
    launch->count = job->count;
    launch->cancel = job->device->cancel;
    if (!device_is_gpu(job->device))
        return job_launch_items(job, &networks->draw, job->count, launch);
    if (job->count >= FEWEST_DRAWN_ON_GPU)
        return draw_on_gpu(networks, job, launch);
    Arena arena = {0};
    shoal_code code = SHOAL_OK;
    for (int64_t row = 0; row < job->count && !code; row++)
        code = draw_and_upload(job, launch, row, &arena);
    arena_free(&arena);
    return code;
}

shoal_code agents_draw_network(const Plan *plan, int64_t trajectory, Arena *arena, shoal_network *network)
{
    const shoal_network *own = &plan->settings->network;
    NetworksLaunch launch = describe(plan);
    launch.links.narrow = false;
    Links links;
    TRY(draw_on_host(launch, trajectory, NULL, arena, &links));
    int64_t *offsets = arena_take(arena, own->agents + 1, sizeof *offsets);
    if (!offsets)
        return FAIL_MEMORY();
    for (int64_t agent = 0; agent <= own->agents; agent++)
        offsets[agent] = links.offsets[agent];
    *network = (shoal_network){.kind = SHOAL_NETWORK_GIVEN,
                               .agents = own->agents,
                               .offsets = offsets,
                               .neighbours = links.neighbours,
                               .labels = own->labels};
    return SHOAL_OK;
}
