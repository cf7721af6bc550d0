/* Medium networks, and what a large one's rounds leave over: a block for each realisation.
 *
 * The threads take a window of turns, and put its agents in a hash table in shared memory. In each round
 * every waiting game claims its two entries, and a game that is the earliest to claim both is played. A
 * window takes at most one round for each thread, whatever the network. */

enum { BLOCK_BITS = 10, MAX_BLOCK = 1 << BLOCK_BITS };

/* Whether agents' states are copied into the hash table. Large ones stay in global memory. */
#define SEATED (sizeof(AgentValues) <= MOST_SEATED_BYTES)

typedef struct BlockState {
    uint32_t seats;
    uint32_t *occupants; /* NOBODY between windows */
    uint32_t *claims;    /* 0 between windows */
    AgentValues *holdings;
    const volatile int32_t *cancel;
    uint32_t effort;
    FiniteCheck finite_check; /* from the games of this thread */
} BlockState;

typedef struct TableEntry {
    uint32_t index;
    bool hosted; /* this thread inserted the agent, and will write it back */
} TableEntry;

INLINE TableEntry take_seat(const BlockState *block_state, uint32_t agent, const AgentValues *holdings)
{
    TableEntry seat = {__umulhi(agent * 0x9e3779b9U, block_state->seats), false};
    for (;; seat.index = (seat.index + 1) & (block_state->seats - 1)) {
        const uint32_t occupant = atomicCAS(&block_state->occupants[seat.index], NOBODY, agent);
        seat.hosted = occupant == NOBODY;
        if (seat.hosted || occupant == agent)
            break;
    }
    if (SEATED && seat.hosted)
        block_state->holdings[seat.index] = *holdings;
    return seat;
}

INLINE void leave_seat(const BlockState *block_state, const Realisation *r, TableEntry seat, uint32_t agent)
{
    if (!seat.hosted)
        return;
    if (SEATED)
        store_holdings(r, agent, &block_state->holdings[seat.index]);
    block_state->occupants[seat.index] = NOBODY;
    block_state->claims[seat.index] = 0;
}

INLINE void play_seated(BlockState *block_state, const Realisation *r, const Game *game,
                        const TableEntry *seats, const Traits *traits)
{
    if (!SEATED)
        return play_in_place(r, game, &traits[0], &traits[1], &block_state->finite_check);
    AgentValues a = block_state->holdings[seats[0].index], b = block_state->holdings[seats[1].index];
    play(&a, &b, &traits[0], &traits[1], draws_of(r, game));
    inspect(&a, &b, &block_state->finite_check);
    block_state->holdings[seats[0].index] = a;
    block_state->holdings[seats[1].index] = b;
}

/* A later round's claim beats an earlier one's, so none need be withdrawn. Returns the number of rounds. */
INLINE uint32_t play_rounds(BlockState *block_state, const Realisation *r, const Game *game,
                            const TableEntry *seats, const Traits *traits)
{
    uint32_t *on_agent = &block_state->claims[seats[0].index],
             *on_partner = &block_state->claims[seats[1].index];
    const uint32_t alike = __match_any_sync(ALL_LANES, game->partner) & lanes_below();
    bool waiting = game->partner != NOBODY;
    uint32_t round = 0;
    do {
        const uint32_t claim = ++round << BLOCK_BITS | (MAX_BLOCK - 1 - threadIdx.x);
        /* A game cannot win if an earlier one in its warp has the same partner, so it makes no claim. */
        const bool leads = !(__ballot_sync(ALL_LANES, waiting) & alike) && waiting;
        if (waiting)
            atomicMax(on_agent, claim);
        if (leads)
            atomicMax(on_partner, claim);
        __syncthreads();
        if (leads && (*on_agent == claim) & (*on_partner == claim)) {
            play_seated(block_state, r, game, seats, traits);
            waiting = false;
        }
    } while (__syncthreads_or(waiting));
    return round;
}

/* Returns false if the run is cancelled. */
INLINE bool play_by_claims(BlockState *block_state, const Realisation *r, const Game *game)
{
    const bool plays = game->partner != NOBODY;
    const uint32_t agent = plays ? game->agent : 0, partner = plays ? game->partner : 0;
    const Traits traits[2] = {traits_of(r, agent), traits_of(r, partner)};
    TableEntry seats[2] = {{0, false}, {0, false}};
    if (plays) {
        const AgentValues a = load_holdings(r, agent), b = load_holdings(r, partner);
        seats[0] = take_seat(block_state, agent, &a);
        seats[1] = take_seat(block_state, partner, &b);
    }
    const uint32_t rounds = play_rounds(block_state, r, game, seats, traits);
    leave_seat(block_state, r, seats[0], agent);
    leave_seat(block_state, r, seats[1], partner);
    return !__syncthreads_or(poll_is_due(&block_state->effort, WARP * rounds) && threadIdx.x == 0 &&
                             *block_state->cancel);
}

/* Each window is drawn while the one before it is played, which hides the trips to global memory. */
INLINE bool play_exchange(BlockState *block_state, const Realisation *r, uint32_t exchange)
{
    Game next = draw_game(r, threadIdx.x, choice_of(r, threadIdx.x), exchange);
    Choice ahead = choice_of(r, threadIdx.x + blockDim.x);
    for (uint32_t first = 0; first < r->agents; first += blockDim.x) {
        const Game game = {first + threadIdx.x, next.partner, exchange, next.block};
        next = draw_game(r, game.agent + blockDim.x, ahead, exchange);
        ahead = choice_of(r, game.agent + 2 * blockDim.x);
        if (!play_by_claims(block_state, r, &game))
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

INLINE bool play_backlog(BlockState *block_state, const Realisation *r, const GamesLaunch *launch,
                         int64_t row)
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
            const Game game = draw_game_bits(r, pair.agent, pair.partner, launch->exchange);
            if (!play_by_claims(block_state, r, &game))
                return false;
        }
    }
    return true;
}

BOUNDED_KERNEL(games_block, GamesLaunch, __launch_bounds__(MAX_BLOCK))
{
    const uint32_t seats = arguments->seats;
    uint32_t *words = (uint32_t *)shared_memory;
    BlockState block_state = {
        seats, words, words + seats, (AgentValues *)(words + 2 * seats), arguments->cancel, 0, 0};
    for (uint32_t seat = threadIdx.x; seat < seats; seat += blockDim.x) {
        block_state.occupants[seat] = NOBODY;
        block_state.claims[seat] = 0;
    }
    __syncthreads();
    for (int64_t row = blockIdx.x; row < arguments->count; row += gridDim.x) {
        if (arguments->failed[row])
            continue;
        const Realisation r = open_realisation(arguments, row);
        for (uint32_t exchange = arguments->exchange; exchange - arguments->exchange < arguments->exchanges;
             exchange++) {
            block_state.finite_check = 0;
            if (!(arguments->backlog.games ? play_backlog(&block_state, &r, arguments, row)
                                           : play_exchange(&block_state, &r, exchange)))
                return;
            if (__syncthreads_or(has_non_finite(block_state.finite_check) ||
                                 (threadIdx.x == 0 && arguments->failed_exchange[row]))) {
                if (threadIdx.x == 0)
                    fail_realisation(arguments, row, exchange);
                break;
            }
        }
    }
}
