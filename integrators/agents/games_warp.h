/* Small networks: a warp for each realisation, which it holds in shared memory. A block is one warp.
 *
 * The lanes draw 32 turns at once. Each finds, as a mask, the earlier lanes that share an agent with it, and
 * plays when none of them still waits. A window takes at most 32 rounds, whatever the network. */

/* Column k of the states, and then of the own parameters, starts at cells[k * agents]. */
typedef struct Board {
    uint32_t *marks; /* the lanes whose partner falls in each slot */
    uint32_t slot_mask;
    real *cells;
    uint32_t agents;
} Board;

INLINE real *cell(const Board *board, int column, uint32_t agent)
{
    return &board->cells[column * board->agents + agent];
}

INLINE void load_board(const Board *board, const Realisation *r)
{
#pragma unroll 4
    for (uint32_t agent = own_lane(); agent < r->agents; agent += WARP) {
        const Traits traits = traits_of(r, agent);
        EACH_INDEX (k, SHOAL_N_STATES)
            *cell(board, k, agent) = (real)states_of(r, agent)[k];
        EACH_INDEX (k, N_OWN_PARAMS)
            *cell(board, SHOAL_N_STATES + k, agent) = traits.param[own_params[k]];
    }
    __syncwarp();
}

INLINE void store_board(const Board *board, const Realisation *r)
{
    for (uint32_t agent = own_lane(); agent < r->agents; agent += WARP)
        EACH_INDEX (k, SHOAL_N_STATES)
            states_of(r, agent)[k] = (double)*cell(board, k, agent);
    __syncwarp();
}

INLINE Traits traits_on(const Board *board, const Realisation *r, uint32_t agent)
{
    Traits traits = r->common;
    EACH_INDEX (k, N_OWN_PARAMS)
        traits.param[own_params[k]] = *cell(board, SHOAL_N_STATES + k, agent);
    return traits;
}

INLINE void play_on(const Board *board, const Realisation *r, const Game *game, const Traits *pa,
                    const Traits *pb, Taint *taint)
{
    Holdings a, b;
    EACH_INDEX (k, SHOAL_N_STATES) {
        a.state[k] = *cell(board, k, game->agent);
        b.state[k] = *cell(board, k, game->partner);
    }
    play(&a, &b, pa, pb, draws_of(r, game), taint);
    EACH_INDEX (k, SHOAL_N_STATES) {
        *cell(board, k, game->agent) = a.state[k];
        *cell(board, k, game->partner) = b.state[k];
    }
}

/* The lanes that must play before this one. Agents that share a slot add some, which costs only time. */
INLINE uint32_t find_predecessors(const Board *board, const Game *game)
{
    const bool plays = game->partner != NOBODY;
    uint32_t *slot = &board->marks[game->partner & board->slot_mask];
    if (plays)
        atomicOr(slot, 1U << own_lane());
    __syncwarp();
    const uint32_t rivals = *slot & lanes_below();
    const uint32_t callers = board->marks[game->agent & board->slot_mask];
    __syncwarp();
    if (plays && !rivals)
        *slot = 0;
    const uint32_t partner_lane = game->partner - (game->agent - own_lane());
    return (rivals | callers | (partner_lane < WARP ? 1U << partner_lane : 0)) & lanes_below();
}

INLINE void play_window(const Board *board, const Realisation *r, const Game *game, Taint *taint)
{
    const bool plays = game->partner != NOBODY;
    const Traits pa = traits_on(board, r, plays ? game->agent : 0);
    const Traits pb = traits_on(board, r, plays ? game->partner : 0);
    const uint32_t self = 1U << own_lane(), involved = find_predecessors(board, game) | self;
    uint32_t waiting = __ballot_sync(ALL_LANES, plays);
    do {
        const bool ready = (waiting & involved) == self;
        waiting ^= __ballot_sync(ALL_LANES, ready);
        if (ready)
            play_on(board, r, game, &pa, &pb, taint);
        __syncwarp();
    } while (waiting);
}

/* Neighbours are fetched a window ahead, and their offsets two, which hides the trips to global memory.
 * Returns whether the sweep has spoiled a state. */
INLINE bool sweep_board(const Board *board, const Realisation *r, uint32_t sweep)
{
    Taint taint = 0;
    Choice choice = choice_of(r, own_lane() + WARP);
    Game next = draw_game(r, own_lane(), choice_of(r, own_lane()), sweep);
    for (uint32_t first = 0; first < r->agents; first += WARP) {
        const Game game = {first + own_lane(), next.partner, sweep, next.block};
        if (first + WARP < r->agents) {
            next = draw_game(r, game.agent + WARP, choice, sweep);
            choice = choice_of(r, game.agent + 2 * WARP);
        }
        play_window(board, r, &game, &taint);
    }
    return __any_sync(ALL_LANES, is_spoiled(taint));
}

BOUNDED_KERNEL(games_warp, GamesLaunch, __launch_bounds__(WARP))
{
    uint32_t *marks = (uint32_t *)shared_memory;
    const Board board = {marks, arguments->slots - 1, (real *)(marks + arguments->slots), arguments->agents};
    for (uint32_t slot = own_lane(); slot < arguments->slots; slot += WARP)
        marks[slot] = 0;
    uint32_t effort = 0;
    for (int64_t row = blockIdx.x; row < arguments->count; row += gridDim.x) {
        if (arguments->failed[row])
            continue;
        Realisation r = open_realisation(arguments, row);
        r.narrow = true; /* as any network that fits here is */
        load_board(&board, &r);
        for (uint32_t sweep = arguments->sweep; sweep - arguments->sweep < arguments->sweeps; sweep++) {
            if (poll_is_due(&effort, r.agents + WARP) && __any_sync(ALL_LANES, *arguments->cancel))
                return;
            if (sweep_board(&board, &r, sweep)) {
                if (own_lane() == 0)
                    fail_realisation(arguments, row, sweep);
                break;
            }
        }
        store_board(&board, &r);
    }
}
