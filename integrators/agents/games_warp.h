/* Small networks: a warp for each realisation, which it holds in shared memory. A block is one warp.
 *
 * The lanes draw 32 turns at once. Each finds, as a mask, the earlier lanes that share an agent with it, and
 * plays when none of them still waits. A window takes at most 32 rounds, whatever the network. */

/* Column k of the states, and then of the own parameters, starts at columns[k * agents]. */
typedef struct SharedAgents {
    uint32_t *marks; /* the lanes whose partner falls in each bucket */
    real *columns;
    uint32_t agents;
} SharedAgents;

INLINE real *cell(const SharedAgents *shared, int column, uint32_t agent)
{
    return &shared->columns[column * shared->agents + agent];
}

INLINE void load_board(const SharedAgents *shared, const Realisation *r)
{
    for (uint32_t bucket = own_lane(); bucket < MARKS; bucket += WARP)
        shared->marks[bucket] = 0;
#pragma unroll 4
    for (uint32_t agent = own_lane(); agent < r->agents; agent += WARP) {
        const Traits traits = traits_of(r, agent);
        EACH_INDEX (k, SHOAL_N_STATES)
            *cell(shared, k, agent) = (real)states_of(r, agent)[k];
        EACH_INDEX (k, N_OWN_PARAMS)
            *cell(shared, SHOAL_N_STATES + k, agent) = traits.param[own_params[k]];
    }
    __syncwarp();
}

INLINE void store_board(const SharedAgents *shared, const Realisation *r)
{
    for (uint32_t agent = own_lane(); agent < r->agents; agent += WARP)
        EACH_INDEX (k, SHOAL_N_STATES)
            states_of(r, agent)[k] = (double)*cell(shared, k, agent);
}

INLINE Traits traits_on(const SharedAgents *shared, const Realisation *r, uint32_t agent)
{
    Traits traits = r->common;
    EACH_INDEX (k, N_OWN_PARAMS)
        traits.param[own_params[k]] = *cell(shared, SHOAL_N_STATES + k, agent);
    return traits;
}

INLINE void play_on(const SharedAgents *shared, const Realisation *r, const Game *game, const Traits *traits,
                    AgentValues *a, AgentValues *b)
{
    EACH_INDEX (k, SHOAL_N_STATES) {
        a->state[k] = *cell(shared, k, game->agent);
        b->state[k] = *cell(shared, k, game->partner);
    }
    play(a, b, &traits[0], &traits[1], draws_of(r, game));
    EACH_INDEX (k, SHOAL_N_STATES) {
        *cell(shared, k, game->agent) = a->state[k];
        *cell(shared, k, game->partner) = b->state[k];
    }
}

/* 0 for a number past the last lane. */
INLINE uint32_t bit_of(uint32_t lane) { return __funnelshift_lc(0, 1, lane); }

/* The lanes that must play before this one. The window's own agents have a bucket each. The others share
 * buckets, which adds some lanes, and costs only time. */
INLINE uint32_t find_predecessors(const SharedAgents *shared, uint32_t first, uint32_t partner)
{
    const uint32_t place = partner - first;
    uint32_t *bucket = &shared->marks[min(place, WARP + place % SHARED_MARKS)];
    atomicOr(bucket, 1U << own_lane());
    __syncwarp();
    const uint32_t rivals = *bucket & lanes_below(), callers = shared->marks[own_lane()];
    __syncwarp();
    if (!rivals)
        *bucket = 0;
    __syncwarp();
    return (rivals | callers | bit_of(place)) & lanes_below();
}

/* `after` gets the states that this lane's game leaves, so that one inspection serves all rounds. */
INLINE void play_window(const SharedAgents *shared, const Realisation *r, const Game *game,
                        uint32_t predecessors, AgentValues *after)
{
    const bool plays = game->partner != NOBODY;
    const Traits traits[2] = {traits_on(shared, r, plays ? game->agent : 0),
                              traits_on(shared, r, plays ? game->partner : 0)};
    bool waits = plays;
    uint32_t waiting = __ballot_sync(ALL_LANES, waits);
    do {
        const bool blocked = waiting & predecessors;
        waiting = __ballot_sync(ALL_LANES, waits & blocked);
        if (waits & !blocked)
            play_on(shared, r, game, traits, &after[0], &after[1]);
        waits &= blocked;
        __syncwarp();
    } while (waiting);
}

/* A warp is bound by instruction latency. So it draws several windows at once, and fetches their offsets
 * one group of windows ahead. Each window has a copy of `exchange`. */
enum { WINDOWS = SHOAL_N_STATES <= 4 ? 2 : 1 };

typedef struct Lookahead {
    Game games[WINDOWS];
    Choice ahead[WINDOWS]; /* of the next group of windows */
} Lookahead;

INLINE void look_ahead(Lookahead *lookahead, const Realisation *r, uint32_t first)
{
    if (r->complete || first + WINDOWS * WARP > r->agents) {
        EACH_INDEX (w, WINDOWS)
            lookahead->ahead[w] = choice_of(r, first + w * WARP + own_lane());
        return;
    }
    const uint32_t *offsets = r->offsets + (first + own_lane());
    EACH_INDEX (w, WINDOWS)
        lookahead->ahead[w] = Choice{offsets[w * WARP], offsets[w * WARP + 1]};
}

INLINE void draw_hand(Lookahead *lookahead, const Realisation *r, uint32_t first, uint32_t exchange)
{
    uint32_t picks[WINDOWS];
    bool doubtful = false;
    EACH_INDEX (w, WINDOWS) {
        lookahead->games[w] = draw_game_bits(r, first + w * WARP + own_lane(), NOBODY, exchange);
        picks[w] = likely_pick(&lookahead->games[w], lookahead->ahead[w], &doubtful);
    }
    if (__any_sync(ALL_LANES, doubtful))
        EACH_INDEX (w, WINDOWS)
            picks[w] = pick_of(r, &lookahead->games[w], lookahead->ahead[w]);
    EACH_INDEX (w, WINDOWS)
        lookahead->games[w].partner = partner_at(r, lookahead->games[w].agent, lookahead->ahead[w], picks[w]);
    look_ahead(lookahead, r, first + WINDOWS * WARP);
}

/* Returns whether a state is not finite. */
INLINE bool play_shared(const SharedAgents *shared, const Realisation *r, uint32_t exchange)
{
    FiniteCheck finite_check = 0;
    AgentValues after[2] = {};
    Lookahead lookahead;
    look_ahead(&lookahead, r, 0);
    ROLLED
    for (uint32_t first = 0; first < r->agents; first += WINDOWS * WARP) {
        draw_hand(&lookahead, r, first, exchange);
        uint32_t predecessors[WINDOWS];
        EACH_INDEX (w, WINDOWS)
            predecessors[w] = find_predecessors(shared, first + w * WARP, lookahead.games[w].partner);
        EACH_INDEX (w, WINDOWS) {
            play_window(shared, r, &lookahead.games[w], predecessors[w], after);
            inspect(&after[0], &after[1], &finite_check);
        }
    }
    return __any_sync(ALL_LANES, has_non_finite(finite_check));
}

INLINE void play_piece(const GamesLaunch *launch, int64_t row, uint64_t piece, bool complete)
{
    uint32_t *marks = (uint32_t *)shared_memory;
    const SharedAgents shared = {marks, (real *)(marks + MARKS), launch->agents};
    Realisation r = open_realisation(launch, row);
    r.narrow = true; /* as any network that fits here is */
    r.complete = complete;
    uint32_t exchange = launch->exchange + (uint32_t)(piece * launch->exchanges / launch->piece_queue.pieces),
             effort = 0;
    const uint32_t end =
        launch->exchange + (uint32_t)((piece + 1) * launch->exchanges / launch->piece_queue.pieces);
    load_board(&shared, &r);
    for (; exchange < end; exchange++) {
        if (poll_is_due(&effort, r.agents + WARP) && __any_sync(ALL_LANES, *launch->cancel))
            break;
        if (play_shared(&shared, &r, exchange)) {
            if (own_lane() == 0)
                fail_realisation(launch, row, exchange);
            break;
        }
    }
    store_board(&shared, &r);
}

/* Blocks take tickets as they start, so the one with a row's previous piece is running or has ended. */
INLINE uint32_t await_ticket(const GamesLaunch *launch)
{
    const uint32_t rows = (uint32_t)launch->count;
    const uint32_t ticket =
        __shfl_sync(ALL_LANES, own_lane() ? 0 : atomicAdd(launch->piece_queue.tickets, 1), 0);
    while (__any_sync(ALL_LANES, launch->piece_queue.played[ticket % rows] != ticket / rows))
        __nanosleep(500);
    __threadfence();
    return ticket;
}

/* `complete` is a constant in each kernel, which spares the draws a test. */
INLINE void play_ticket(const GamesLaunch *launch, bool complete)
{
    const bool relayed = launch->piece_queue.pieces > 1;
    const uint32_t ticket = relayed ? await_ticket(launch) : blockIdx.x;
    const uint32_t row = ticket % (uint32_t)launch->count, piece = ticket / (uint32_t)launch->count;
    if (!launch->failed[row])
        play_piece(launch, row, piece, complete);
    if (!relayed)
        return;
    __threadfence();
    __syncwarp();
    if (own_lane() == 0)
        launch->piece_queue.played[row] = piece + 1;
}

BOUNDED_KERNEL(games_warp, GamesLaunch, __launch_bounds__(WARP, 1)) { play_ticket(arguments, false); }
BOUNDED_KERNEL(games_warp_complete, GamesLaunch, __launch_bounds__(WARP, 1)) { play_ticket(arguments, true); }
