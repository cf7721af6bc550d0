/* The games at an exchange. The serial loop here defines the result; a GPU's other kernels reproduce its
 * bits. */
#include "agents/game.h"

/* A CPU draws many turns before it plays them: the draws vectorise, and the partners' loads overlap. */
enum { LOOKAHEAD = ON_GPU ? 1 : 64 };

INLINE void play_hand(const Realisation *r, uint32_t first, uint32_t count, uint32_t exchange,
                      FiniteCheck *finite_check)
{
    uint32_t words[4][LOOKAHEAD], partners[LOOKAHEAD];
    ROLLED
    for (uint32_t k = 0; k < count; k++) {
        const Game game = draw_game_bits(r, first + k, NOBODY, exchange);
        EACH_INDEX (w, 4)
            words[w][k] = game.block.word[w];
    }
    ROLLED
    for (uint32_t k = 0; k < count; k++) {
        const Game game = {first + k, NOBODY, exchange, {{words[0][k], 0, 0, 0}}};
        partners[k] = draw_partner(r, &game, choice_of(r, game.agent));
#if !ON_GPU
        if (partners[k] != NOBODY)
            __builtin_prefetch(states_of(r, partners[k]), 1);
#endif
    }
    ROLLED
    for (uint32_t k = 0; k < count; k++) {
        const Game game = {first + k, partners[k], exchange, {{0, words[1][k], words[2][k], words[3][k]}}};
        if (game.partner == NOBODY)
            continue;
        const Traits pa = traits_of(r, game.agent), pb = traits_of(r, game.partner);
        play_in_place(r, &game, &pa, &pb, finite_check);
    }
}

/* Returns false if the run is cancelled. */
INLINE bool play_serially(const GamesLaunch *launch, int64_t row, uint32_t *effort)
{
    const Realisation r = open_realisation(launch, row);
    for (uint32_t exchange = launch->exchange; exchange - launch->exchange < launch->exchanges; exchange++) {
        FiniteCheck finite_check = 0;
        for (uint32_t first = 0; first < r.agents; first += LOOKAHEAD) {
            if (poll_is_due(effort, WARP) && *launch->cancel)
                return false;
            play_hand(&r, first,
                      LOOKAHEAD == 1 || r.agents - first > LOOKAHEAD ? LOOKAHEAD : r.agents - first, exchange,
                      &finite_check);
        }
        if (has_non_finite(finite_check)) {
            fail_realisation(launch, row, exchange);
            break;
        }
    }
    return true;
}

KERNEL(games_serial, GamesLaunch)
{
    uint32_t effort = 0;
    EACH_ITEM (row, arguments->count)
        if (!arguments->failed[row] && !play_serially(arguments, row, &effort))
            return;
}

#if ON_GPU
#include "agents/warp.h"

/* Aligned for any real. */
extern __shared__ double shared_memory[];

#include "agents/games_block.h"
#include "agents/games_grid.h"
#include "agents/games_warp.h"
#endif
