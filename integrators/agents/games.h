/* Sweeps of games. The serial loop here defines the result; a GPU's other kernels reproduce its bits. */
#include "integrators/agents/game.h"

/* Returns false if the run is cancelled. */
INLINE bool play_serially(const GamesLaunch *launch, int64_t row, uint32_t *effort)
{
    const Realisation r = open_realisation(launch, row);
    for (uint32_t sweep = launch->sweep; sweep - launch->sweep < launch->sweeps; sweep++) {
        Taint taint = 0;
        for (uint32_t agent = 0; agent < r.agents; agent++) {
            if (poll_is_due(effort, ON_GPU ? WARP : 1) && *launch->cancel)
                return false;
            const Game game = draw_game(&r, agent, choice_of(&r, agent), sweep);
            if (game.partner == NOBODY)
                continue;
            const Traits pa = traits_of(&r, agent), pb = traits_of(&r, game.partner);
            play_in_place(&r, &game, &pa, &pb, &taint);
        }
        if (is_spoiled(taint)) {
            fail_realisation(launch, row, sweep);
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
#define ALL_LANES 0xffffffffU

/* Aligned for any real. */
extern __shared__ double shared_memory[];

INLINE uint32_t own_lane(void) { return threadIdx.x % WARP; }
INLINE uint32_t lanes_below(void) { return (1U << own_lane()) - 1; }

/* If the lane below waits with the same partner, this one cannot be first, and its claim would only contend.
 * All lanes call this. */
INLINE bool queues_behind(uint32_t partner)
{
    return __shfl_up_sync(ALL_LANES, partner, 1) == partner && own_lane() > 0;
}

#include "integrators/agents/games_block.h"
#include "integrators/agents/games_grid.h"
#include "integrators/agents/games_warp.h"
#endif
