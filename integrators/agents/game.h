/* One game: who plays, with which parameters, and what a non-finite result does. Every kernel uses these.
 *
 * OWN_PARAMS lists the N_OWN_PARAMS parameters that can differ between the agents of a realisation. */
#ifndef SHOAL_AGENTS_GAME_H
#define SHOAL_AGENTS_GAME_H

#include "abi/agents.h"
#include "abi/target.h"

#define NOBODY 0xffffffffU
#define EACH_INDEX(k, count)                                                                                 \
    UNROLLED                                                                                                 \
    for (int k = 0; k < (count); k++)

TABLE int own_params[N_OWN_PARAMS + 1] = {OWN_PARAMS 0};

typedef struct Traits {
    real param[SHOAL_N_PARAMS > 0 ? SHOAL_N_PARAMS : 1];
} Traits;

typedef struct AgentValues {
    real state[SHOAL_N_STATES];
} AgentValues;

typedef struct Realisation {
    shoal_stream stream; /* agent 0's */
    uint32_t agents;
    const uint32_t *offsets;
    const void *neighbours;
    bool complete, narrow;
    double *states;
    const double *params;
    Traits common; /* agent 0's */
} Realisation;

INLINE Realisation open_realisation(const GamesLaunch *launch, int64_t row)
{
    const Links *links = &launch->links;
    Realisation r;
    r.stream = stream_of(&launch->streams, launch->streams.noise_seed, launch->first + row, 0);
    r.agents = launch->agents;
    r.complete = !links->offsets;
    r.narrow = links->narrow;
    r.offsets = links->offsets ? links->offsets + row * links->offset_stride : links->offsets;
    r.neighbours = links->offsets
                       ? (const char *)links->neighbours + row * links->neighbour_stride * (r.narrow ? 2 : 4)
                       : links->neighbours;
    r.states = launch->states + row * r.agents * SHOAL_N_STATES;
    r.params = launch->params + row * r.agents * SHOAL_N_PARAMS;
    r.common.param[0] = 0;
    EACH_INDEX (k, SHOAL_N_PARAMS)
        r.common.param[k] = (real)r.params[k];
    return r;
}

/* ---- Drawing ---- */

typedef struct Game {
    uint32_t agent, partner; /* the partner is NOBODY if the agent has no neighbours */
    uint32_t exchange;
    shoal_block block; /* its first random words */
} Game;

/* Where an agent's neighbours are. */
typedef struct Choice {
    uint32_t begin, end;
} Choice;

/* An agent past the last has no neighbours. */
INLINE Choice choice_of(const Realisation *r, uint32_t agent)
{
    Choice choice = {0, r->complete && agent < r->agents ? r->agents - 1 : 0};
    if (!r->complete && agent < r->agents) {
        choice.begin = r->offsets[agent];
        choice.end = r->offsets[(uint64_t)agent + 1];
    }
    return choice;
}

INLINE shoal_random open_game(const Realisation *r, uint32_t agent, uint32_t exchange)
{
    shoal_stream stream = r->stream;
    stream.point |= agent;
    return shoal_random_open_game(stream, exchange);
}

/* The costly part of a game, which depends on no other game. */
INLINE Game draw_game_bits(const Realisation *r, uint32_t agent, uint32_t partner, uint32_t exchange)
{
    const shoal_random rng = open_game(r, agent, exchange);
    const Game game = {agent, partner, exchange, shoal_draw(rng.stream, rng.purpose, 0, rng.draw)};
    return game;
}

/* The game's generator at its first word, with the block of bits already drawn. */
INLINE shoal_random generator_of(const Realisation *r, const Game *game)
{
    shoal_random rng = open_game(r, game->agent, game->exchange);
    rng.block = game->block;
    rng.left = 4;
    rng.draw++;
    return rng;
}

/* Which of its neighbours the agent draws. */
INLINE uint32_t pick_of(const Realisation *r, const Game *game, Choice choice)
{
    shoal_random rng = generator_of(r, game);
    return shoal_random_index(&rng, choice.end - choice.begin);
}

/* The same without a branch, unless it sets `doubtful`: shoal_random_index may then draw again. */
INLINE uint32_t likely_pick(const Game *game, Choice choice, bool *doubtful)
{
    const uint64_t product = (uint64_t)game->block.word[0] * (choice.end - choice.begin);
    *doubtful |= (uint32_t)product < choice.end - choice.begin;
    return (uint32_t)(product >> 32);
}

INLINE uint32_t partner_at(const Realisation *r, uint32_t agent, Choice choice, uint32_t pick)
{
    if (choice.end == choice.begin)
        return NOBODY;
    if (r->complete)
        return pick + (pick >= agent);
    return r->narrow ? ((const uint16_t *)r->neighbours)[choice.begin + pick]
                     : ((const uint32_t *)r->neighbours)[choice.begin + pick];
}

INLINE uint32_t draw_partner(const Realisation *r, const Game *game, Choice choice)
{
    return partner_at(r, game->agent, choice, pick_of(r, game, choice));
}

INLINE Game draw_game(const Realisation *r, uint32_t agent, Choice choice, uint32_t exchange)
{
    Game game = draw_game_bits(r, agent, NOBODY, exchange);
    game.partner = draw_partner(r, &game, choice);
    return game;
}

/* The generator that `exchange` gets: the partner has taken one word. */
INLINE shoal_random draws_of(const Realisation *r, const Game *game)
{
    shoal_random rng = generator_of(r, game);
    (void)shoal_random_word(&rng);
    return rng;
}

/* ---- Playing ---- */

/* Zero until a game leaves a state non-finite, and NaN from then on: one instruction for each state. */
typedef real FiniteCheck;

INLINE bool has_non_finite(FiniteCheck finite_check) { return finite_check != finite_check; }

INLINE void play(AgentValues *a, AgentValues *b, const Traits *pa, const Traits *pb, shoal_random rng)
{
    exchange((State *)a->state, (State *)b->state, (const Params *)pa->param, (const Params *)pb->param,
             &rng);
}

INLINE void inspect(const AgentValues *a, const AgentValues *b, FiniteCheck *finite_check)
{
    EACH_INDEX (k, SHOAL_N_STATES)
        *finite_check = SHOAL_EXACT(fma)(a->state[k], 0, SHOAL_EXACT(fma)(b->state[k], 0, *finite_check));
}

INLINE Traits traits_of(const Realisation *r, uint32_t agent)
{
    Traits traits = r->common;
    EACH_INDEX (k, N_OWN_PARAMS)
        traits.param[own_params[k]] = (real)r->params[(int64_t)agent * SHOAL_N_PARAMS + own_params[k]];
    return traits;
}

INLINE double *states_of(const Realisation *r, uint32_t agent)
{
    return r->states + (int64_t)agent * SHOAL_N_STATES;
}

INLINE AgentValues load_holdings(const Realisation *r, uint32_t agent)
{
    AgentValues holdings;
    EACH_INDEX (k, SHOAL_N_STATES)
        holdings.state[k] = (real)states_of(r, agent)[k];
    return holdings;
}

INLINE void store_holdings(const Realisation *r, uint32_t agent, const AgentValues *holdings)
{
    EACH_INDEX (k, SHOAL_N_STATES)
        states_of(r, agent)[k] = (double)holdings->state[k];
}

/* Plays on the states where the stepping kernel left them. */
INLINE void play_in_place(const Realisation *r, const Game *game, const Traits *pa, const Traits *pb,
                          FiniteCheck *finite_check)
{
    AgentValues a = load_holdings(r, game->agent), b = load_holdings(r, game->partner);
    play(&a, &b, pa, pb, draws_of(r, game));
    inspect(&a, &b, finite_check);
    store_holdings(r, game->agent, &a);
    store_holdings(r, game->partner, &b);
}

/* A realisation fails at the end of the sweep that makes a state non-finite, so the result does not depend
 * on the order in which independent games ran. */
INLINE void fail_realisation(const GamesLaunch *launch, int64_t row, uint32_t exchange)
{
    launch->failed[row] = 1;
    launch->failed_exchange[row] = exchange + 1;
}

/* Counts work, and tells when it is time to read the cancel word, which is slow to reach from a GPU. */
INLINE bool poll_is_due(uint32_t *effort, uint32_t games)
{
    *effort += games;
    if (*effort < 1U << 16)
        return false;
    *effort = 0;
    return true;
}

#endif
