/* Sizes and launches the kernels of integrators/coupled/, and brings them a given network's links. */
#include "agents/parts.h"
#include "base/error.h"
#include "base/util.h"

#include <string.h>

/* Bytes of shared memory that the driver keeps for each block; blocks that a multiprocessor can hold. */
enum { RESERVED_SHARED = 1024, RESIDENT_BLOCKS = 32 };

/* With fewer agents than this for each, more blocks only wait longer for each other. */
enum { LEAST_AGENTS_IN_BLOCK = 1024 };

/* See integrators/coupled/storage.h. Each part is aligned for any vector. */
static CoupledLaunch size_parts(const Stepper *stepper)
{
    const Plan *plan = stepper->plan;
    const TracedCode *code = &stepper->code;
    const int64_t real = plan->view.precision == SHOAL_F32 ? sizeof(float) : sizeof(double);
    const int64_t padded = round_up(plan->view.agents, SUM_WIDTH), forces = plan->view.force_count;
    const int64_t rows = (2 + stepper->kept_stages) * code->spec.states + 3 * forces;
    const int64_t sizes[PARTS] = {
        [PART_TILES] = padded * (rows * real + (1 + max_i64(code->hoisted, 1)) * (int64_t)sizeof(double)),
        [PART_PUBLISHED] = max_i64(code->published, 1) * padded * real,
        [PART_PATHS] = forces * padded * (2 * (int64_t)sizeof(double) + 2 * real), /* of a ForcePath */
        [PART_PARTIALS] = (plan->totals.count + code->link_sums) * partials_for(padded) * real,
        [PART_HUBS] = (padded / 3 + 1) * (int64_t)sizeof(int32_t)};
    CoupledLaunch launch = {.padded = padded, .blocks = 1};
    for (int part = 0; part < PARTS; part++) {
        launch.parts[part] = launch.bytes;
        launch.bytes += round_up(sizes[part], 128);
    }
    return launch;
}

static bool fits_on_chip(const Stepper *stepper)
{
    return size_parts(stepper).bytes + (int64_t)sizeof(Signals) <= stepper->chip_bytes;
}

CoupledLaunch coupled_lay_out(const Stepper *stepper, Partition *partition)
{
    CoupledLaunch launch = size_parts(stepper);
    const bool on_chip = fits_on_chip(stepper);
    char *memory = take_part(partition, on_chip ? 0 : launch.bytes + 128, 1);
    launch.memory = memory ? memory + (128 - (uintptr_t)memory % 128) : NULL;
    launch.signals = take_part(partition, !on_chip, sizeof(Signals));
    return launch;
}

/* ---- Links ---- */

/* Where each agent's links begin if those of neighbouring agents are interleaved, so that a warp reads them
 * together. Returns how many places that takes. */
static int64_t interleave(const int64_t *offsets, int64_t agents, uint32_t *starts)
{
    const int64_t hub = hub_degree(agents, offsets[agents]);
    int64_t used = 0;
    for (int64_t first = 0; first < agents; first += SUM_WIDTH) {
        int64_t longest = 0;
        for (int64_t agent = first; agent < min_i64(first + SUM_WIDTH, agents); agent++) {
            const int64_t degree = offsets[agent + 1] - offsets[agent];
            starts[agent] = (uint32_t)(used + agent - first);
            longest = degree > hub ? longest : max_i64(longest, degree);
        }
        used += longest * SUM_WIDTH;
    }
    for (int64_t agent = 0; agent < agents; agent++) {
        const int64_t degree = offsets[agent + 1] - offsets[agent];
        starts[agent] = degree > hub ? (uint32_t)used : starts[agent];
        used += degree > hub ? degree : 0;
    }
    return used;
}

/* All of a network in one piece of memory: its weights, offsets, starts and sources. */
static void *pack_links(const Plan *plan, Arena *arena, IncomingLinks *incoming, int64_t *bytes)
{
    const int64_t agents = plan->view.agents, *given = plan->incoming.offsets,
                  hub = hub_degree(agents, given[agents]);
    const bool single = plan->view.precision == SHOAL_F32, narrow = agents <= UINT16_MAX + 1;
    uint32_t *starts = arena_take(arena, agents, sizeof *starts);
    const int64_t places = starts ? interleave(given, agents, starts) : 0;
    const int64_t weight_bytes =
        !plan->incoming.weights ? 0 : places * (int64_t)(single ? sizeof(float) : sizeof(double));
    *bytes = weight_bytes + (2 * agents + 1) * (int64_t)sizeof(uint32_t) + places * (narrow ? 2 : 4);
    void *memory = starts && places <= UINT32_MAX ? arena_take(arena, *bytes / 8 + 1, sizeof(double)) : NULL;
    if (!memory)
        return NULL;
    uint32_t *offsets = (uint32_t *)((char *)memory + weight_bytes), *sources = offsets + 2 * agents + 1;
    *incoming = (IncomingLinks){offsets, offsets + agents + 1, sources, weight_bytes ? memory : NULL,
                                .narrow = narrow};
    for (int64_t agent = 0; agent < agents; agent++) {
        const int64_t degree = given[agent + 1] - given[agent];
        offsets[agent + 1] = (uint32_t)given[agent + 1];
        offsets[agents + 1 + agent] = starts[agent];
        for (int64_t j = 0, link = given[agent]; j < degree; j++, link++) {
            const int64_t place = starts[agent] + j * (degree > hub ? 1 : SUM_WIDTH);
            if (narrow)
                ((uint16_t *)sources)[place] = (uint16_t)plan->incoming.sources[link];
            else
                sources[place] = plan->incoming.sources[link];
            if (weight_bytes && single)
                ((float *)memory)[place] = (float)plan->incoming.weights[link];
            else if (weight_bytes)
                ((double *)memory)[place] = plan->incoming.weights[link];
        }
    }
    return memory;
}

static const void *moved(const void *pointer, const void *from, const void *to)
{
    return pointer ? (const char *)to + ((const char *)pointer - (const char *)from) : NULL;
}

static shoal_code upload_incoming(Coupled *coupled, const Plan *plan, Device *device, Arena *arena)
{
    IncomingLinks host;
    int64_t bytes = 0;
    const void *from = pack_links(plan, arena, &host, &bytes);
    if (!from)
        return FAIL_MEMORY();
    TRY(buffer_reserve(device, &coupled->links, (size_t)bytes));
    void *to = coupled->links.memory;
    coupled->incoming =
        (IncomingLinks){moved(host.offsets, from, to), moved(host.starts, from, to),
                        moved(host.sources, from, to), moved(host.weights, from, to), .narrow = host.narrow};
    TRY(device->ops->upload(device, 0, to, from, (size_t)bytes));
    return device->ops->wait(device, 0);
}

shoal_code coupled_prepare(Coupled *coupled, const Plan *plan, Device *device)
{
    Arena arena = {0};
    coupled->incoming = (IncomingLinks){0};
    const shoal_code code =
        plan->incoming.offsets ? upload_incoming(coupled, plan, device, &arena) : SHOAL_OK;
    arena_free(&arena);
    return code;
}

/* ---- Launching ---- */

/* Blocks are as small as it takes to fill a multiprocessor, since their threads wait for each other. */
static Grid grid_on_chip(const Stepper *stepper, const Job *job, const CoupledLaunch *launch)
{
    const int64_t bytes = launch->bytes + (int64_t)sizeof(Signals);
    const int64_t fitting =
        min_i64((stepper->chip_bytes + RESERVED_SHARED) / (bytes + RESERVED_SHARED), RESIDENT_BLOCKS);
    const int64_t blocks = min_i64(fitting, divide_up(job->count, job->device->description.units));
    const int64_t warps = launch->padded / WARP, most = divide_up(stepper->grid.block / WARP, blocks);
    const int64_t block = WARP * divide_up(warps, divide_up(warps, most));
    return (Grid){job->count * block, (int)block, (size_t)bytes, false};
}

/* Realisations that are too few to fill the card get several blocks each. */
static Grid grid_in_memory(const Stepper *stepper, const Job *job, CoupledLaunch *launch)
{
    const int64_t block = stepper->grid.block, resident = stepper->grid.workers / block;
    launch->blocks =
        (int32_t)max_i64(min_i64(resident / job->count, launch->padded / LEAST_AGENTS_IN_BLOCK), 1);
    return (Grid){job->count * launch->blocks * block, (int)block, 0, launch->blocks > 1};
}

shoal_code coupled_enqueue(const Coupled *coupled, Job *job, const Stepper *stepper, Links drawn,
                           Launch *launch)
{
    Device *device = job->device;
    CoupledLaunch *own = &launch->coupled;
    own->incoming = coupled->incoming.offsets ? coupled->incoming
                                              : (IncomingLinks){drawn.offsets,       NULL,
                                                                drawn.neighbours,    NULL,
                                                                drawn.offset_stride, drawn.neighbour_stride,
                                                                drawn.narrow};
    const Grid grid = !device_is_gpu(device) ? (Grid){.workers = min_i64(job->count, stepper->grid.workers)}
                      : own->memory          ? grid_in_memory(stepper, job, own)
                                             : grid_on_chip(stepper, job, own);
    if (own->memory)
        TRY(device->ops->fill(device, job->queue, own->signals, 0, (size_t)job->count * sizeof(Signals)));
    if (!device_is_gpu(device))
        TRY(device->ops->fill(device, job->queue, launch->next_item, 0, sizeof *launch->next_item));
    memcpy(stepper->arguments.data, launch, sizeof *launch);
    return job_launch(job, own->memory ? &stepper->kernel : &stepper->on_chip, grid, stepper->arguments.data);
}
