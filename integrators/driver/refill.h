/* Idle lanes take the next work items from a shared counter, which balances trajectories of unequal
 * cost. */
#ifndef SHOAL_DRIVER_REFILL_H
#define SHOAL_DRIVER_REFILL_H

#include "driver/trajectory.h"
#include "step/agreement.h"

/* Lanes refill only every few attempts, unless all are idle. Those of a warp then share the cost of starting,
 * and noisy ones stay in phase, so that they need new normals at the same steps. */
#define REFILL_PERIOD (ON_GPU || SHOAL_N_WIENER ? 4 : 1)

/* Attempts between looks at the cancel flag. */
#define POLL_PERIOD (SYSTEM_DIM <= 64 ? 1024 : 16)

/* One counter serves a few hundred million requests a second, which short trajectories would exceed. So a CPU
 * thread takes many items at once, and so does a warp if its model is small. */
#define CHUNK 128
#define TAKES_CHUNKS (SYSTEM_DIM <= 8 && SHOAL_SLOPE_COST <= (STAGES > 0 ? 100 : 600))

typedef struct WorkQueue {
    uint32_t total;
    uint32_t next, end, chunk;
    uint32_t attempts; /* of the worker, since it last polled */
    int opened, exhausted;
} WorkQueue;

INLINE WorkQueue open_queue(const Launch *launch, Worker worker)
{
    const uint32_t total =
        (uint32_t)(SHOAL_TAKES_OVER ? (int64_t)*launch->handed_count : launch->count * launch->agents);
    const int64_t share = total / (16 * worker.count), min_chunk = SHOAL_AGREEMENT ? GROUP : LANES;
    const WorkQueue queue = {total, 0, 0, (uint32_t)(share > CHUNK ? CHUNK : min_chunk), 0, 0, 0};
    return queue;
}

/* An item for each idle lane; `total` or more if none is left. */
#if ON_GPU
INLINE ints take_items(const Launch *launch, WorkQueue *queue, mask idle)
{
    /* With no steps to take, all lanes fall idle together, and the counter would set the pace. */
    if (!SHOAL_MOVES) {
        const uint32_t workers = gridDim.x * blockDim.x;
        const uint32_t item = queue->next + blockIdx.x * blockDim.x + threadIdx.x;
        queue->next += workers;
        queue->exhausted = queue->next >= queue->total;
        return (ints)item;
    }
    const uint32_t takers = __ballot_sync(WHOLE_WARP, idle && sharer() == 0 && !is_left_over()),
                   lane = threadIdx.x % 32;
    const uint32_t wanted = __popc(takers), rank = __popc(takers & ((1U << (lane - sharer())) - 1));
    const uint32_t held = TAKES_CHUNKS ? queue->end - queue->next : 0;
    uint32_t item = queue->next + rank;
    queue->next += wanted;
    if (!TAKES_CHUNKS || held < wanted) {
        const int far_from_end =
            (uint64_t)queue->end + 4 * CHUNK / 32 * gridDim.x * blockDim.x < queue->total;
        const uint32_t count = TAKES_CHUNKS && far_from_end ? CHUNK : wanted - held;
        uint32_t first = 0;
        if (lane == 0)
            first = (uint32_t)atomic_add(launch->next_item, count);
        first = __shfl_sync(WHOLE_WARP, first, 0);
        item = rank < held ? item : first + rank - held;
        queue->next = first + wanted - held;
        queue->end = first + count;
    }
    queue->exhausted = any_lane(queue->next >= queue->total);
    return (ints)(is_left_over() ? queue->total : item);
}
#else
INLINE ints take_items(const Launch *launch, WorkQueue *queue, mask idle)
{
    ints items = splat_int(0);
    EACH_LANE_IN (l, idle) {
        if (queue->next == queue->end) {
            queue->next = (uint32_t)atomic_add(launch->next_item, queue->chunk);
            queue->end = queue->next + queue->chunk;
        }
        LANE(items, l) = (int32_t)queue->next++;
    }
    queue->exhausted = queue->next >= queue->total;
    return items;
}
#endif

INLINE void start_idle(const Arguments *arguments, WorkQueue *queue, LaneState *state)
{
    const mask idle = invert(state->live);
    const ints items = take_items(&arguments->launch, queue, idle);
    EACH_LANE_IN (l, idle) {
        const uint32_t place = (uint32_t)LANE(items, l);
        const int wanted = place < queue->total;
        if (wanted || !queue->opened)
            start_item(arguments, state, l,
                       !wanted            ? 0
                       : SHOAL_TAKES_OVER ? arguments->launch.handed_over[place]
                                          : place,
                       wanted);
    }
}

INLINE int any_live(const LaneState *states)
{
    int live = 0;
    EACH_VECTOR (v)
        live |= any_lane(states[v].live);
    return live;
}

/* Whether idle lanes are waiting for their turn to refill. A group that agrees on steps refills only as a
 * whole. */
INLINE int awaits_refill(const WorkQueue *queue, const LaneState *states)
{
    return !SHOAL_AGREEMENT && !queue->exhausted && any_lane(invert(states[0].live | is_left_over()));
}

INLINE int is_cancelled(const Launch *launch, WorkQueue *queue)
{
    if (queue->attempts < POLL_PERIOD)
        return 0;
    queue->attempts %= REFILL_PERIOD;
    return any_lane(all_or_none(*launch->cancel));
}

/* Handles each lane that is at a boundary, and refills the idle ones. Returns whether any lane is live. */
INLINE int refill(const Arguments *arguments, WorkQueue *queue, LaneState *states)
{
    for (;;) {
        int at_boundary = 0;
        EACH_VECTOR (v) {
            EACH_LANE_IN (l, states[v].at_boundary)
                handle_boundary(arguments, &states[v], l);
            at_boundary |= (!SHOAL_MOVES || SHOAL_HAS_ALGEBRAIC) && any_lane(states[v].at_boundary);
        }
        if (at_boundary)
            continue;
        const int live = any_live(states);
        if (!live)
            queue->attempts += (REFILL_PERIOD - queue->attempts % REFILL_PERIOD) % REFILL_PERIOD;
        if (live ? !awaits_refill(queue, states) || queue->attempts % REFILL_PERIOD : queue->exhausted)
            return live && !is_cancelled(&arguments->launch, queue);
        EACH_VECTOR (v)
            start_idle(arguments, queue, &states[v]);
        queue->opened = 1;
    }
}

/* How many attempts may pass before a lane runs out of them, a refill is due, or it is time to poll. */
INLINE int32_t attempt_budget(const WorkQueue *queue, const LaneState *states)
{
    int32_t attempts = REFILL_PERIOD > 1 && awaits_refill(queue, states)
                           ? REFILL_PERIOD - (int32_t)(queue->attempts % REFILL_PERIOD)
                           : POLL_PERIOD;
    EACH_VECTOR (v)
        attempts = min_over_lanes(vmin_int(
            splat_int(attempts), vselect_int(states[v].live, attempt_limit(&states[v]) - states[v].attempts,
                                             splat_int(attempts))));
    return attempts;
}

#endif
