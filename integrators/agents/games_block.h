/* Medium networks, and what a large one's rounds leave over: a block for each realisation, whose states stay
 * in global memory.
 *
 * The threads take a window of turns. In each round every waiting game claims its two agents, and the
 * earliest claim on both plays. A window takes at most a round for each thread, whatever the network. */

enum { BLOCK_BITS = 10, MAX_BLOCK = 1 << BLOCK_BITS };

typedef struct Referee {
    uint32_t *claims; /* a later round beats an earlier one, so that none need be cleared */
    uint32_t slot_mask;
    uint32_t round;
    uint32_t effort;
    const volatile int32_t *cancel;
    Taint taint; /* from the games of this thread */
} Referee;

INLINE void clear_claims(Referee *referee)
{
    for (uint32_t slot = threadIdx.x; slot <= referee->slot_mask; slot += blockDim.x)
        referee->claims[slot] = 0;
    referee->round = 0;
    __syncthreads();
}

/* Returns false if the run is cancelled. */
INLINE bool play_by_claims(Referee *referee, const Realisation *r, const Game *game)
{
    if (referee->round >= (1U << (32 - BLOCK_BITS)) - 2 * MAX_BLOCK)
        clear_claims(referee);
    bool waiting = game->partner != NOBODY;
    const uint32_t agent = waiting ? game->agent : 0, partner = waiting ? game->partner : 0;
    prefetch_states(r, agent);
    prefetch_states(r, partner);
    const Traits pa = traits_of(r, agent), pb = traits_of(r, partner);
    uint32_t *on_agent = &referee->claims[agent & referee->slot_mask];
    uint32_t *on_partner = &referee->claims[partner & referee->slot_mask];
    const uint32_t first_round = referee->round;
    do {
        const uint32_t claim = ++referee->round << BLOCK_BITS | (MAX_BLOCK - 1 - threadIdx.x);
        const bool behind = queues_behind(waiting ? partner : NOBODY);
        if (waiting)
            atomicMax(on_agent, claim);
        if (waiting && !behind)
            atomicMax(on_partner, claim);
        __syncthreads();
        if (waiting && !behind && *on_agent == claim && *on_partner == claim) {
            play_in_place(r, game, &pa, &pb, &referee->taint);
            waiting = false;
        }
    } while (__syncthreads_or(waiting));
    return !poll_is_due(&referee->effort, WARP * (referee->round - first_round)) ||
           !__syncthreads_or(threadIdx.x == 0 && *referee->cancel);
}

INLINE bool play_sweep(Referee *referee, const Realisation *r, uint32_t sweep)
{
    for (uint32_t first = 0; first < r->agents; first += blockDim.x) {
        const uint32_t agent = first + threadIdx.x;
        const Game game = draw_game(r, agent, choice_of(r, agent), sweep);
        if (!play_by_claims(referee, r, &game))
            return false;
    }
    return true;
}

/* Leaves in totals[t] the sum of the lengths of threads 0 to t. */
INLINE void add_up_lengths(uint32_t *totals, uint32_t length)
{
    for (uint32_t distance = 1; distance < 2 * blockDim.x; distance *= 2) {
        __syncthreads();
        totals[threadIdx.x] = length;
        __syncthreads();
        if (threadIdx.x >= distance)
            length += totals[threadIdx.x - distance];
    }
}

/* The game at `position` in the lists of a block's worth of segments, taken end to end. */
INLINE Pair find_waiting(const Pair *games, uint32_t segment_size, const uint32_t *totals, uint32_t position)
{
    uint32_t segment = 0;
    for (uint32_t step = blockDim.x / 2; step > 0; step /= 2)
        if (totals[segment + step - 1] <= position)
            segment += step;
    return games[(uint64_t)segment * segment_size + position - (segment ? totals[segment - 1] : 0)];
}

INLINE bool play_backlog(Referee *referee, const Realisation *r, const GamesLaunch *launch, int64_t row)
{
    __shared__ uint32_t totals[MAX_BLOCK];
    const Backlog *backlog = &launch->backlog;
    for (uint32_t first = 0; first < backlog->segments; first += blockDim.x) {
        const uint32_t segment = first + threadIdx.x;
        add_up_lengths(totals,
                       segment < backlog->segments ? backlog->lengths[row * backlog->segments + segment] : 0);
        const Pair *games = backlog->games + row * r->agents + (uint64_t)first * backlog->segment;
        const uint32_t total = totals[blockDim.x - 1];
        for (uint32_t done = 0; done < total; done += blockDim.x) {
            Pair pair = {0, NOBODY};
            if (done + threadIdx.x < total)
                pair = find_waiting(games, backlog->segment, totals, done + threadIdx.x);
            const Game game = deal_game(r, pair.agent, pair.partner, launch->sweep);
            if (!play_by_claims(referee, r, &game))
                return false;
        }
    }
    return true;
}

BOUNDED_KERNEL(games_block, GamesLaunch, __launch_bounds__(MAX_BLOCK))
{
    Referee referee = {(uint32_t *)shared_memory, arguments->slots - 1, 0, 0, arguments->cancel, 0};
    clear_claims(&referee);
    for (int64_t row = blockIdx.x; row < arguments->count; row += gridDim.x) {
        if (arguments->failed[row])
            continue;
        const Realisation r = open_realisation(arguments, row);
        for (uint32_t sweep = arguments->sweep; sweep - arguments->sweep < arguments->sweeps; sweep++) {
            referee.taint = 0;
            if (!(arguments->backlog.games ? play_backlog(&referee, &r, arguments, row)
                                           : play_sweep(&referee, &r, sweep)))
                return;
            if (__syncthreads_or(is_spoiled(referee.taint) ||
                                 (threadIdx.x == 0 && arguments->spoiled[row]))) {
                if (threadIdx.x == 0)
                    fail_realisation(arguments, row, sweep);
                break;
            }
        }
    }
}
