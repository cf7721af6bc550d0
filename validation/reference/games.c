/* The serial loop that defines the result of the games at one exchange. */
#include "reference/driver.h"

#include <shoal/random.h>

/* -1 for an isolated agent, who sits out. */
static int64_t draw_partner(const shoal_network *network, int64_t agent, shoal_random *rng)
{
    if (network->kind == SHOAL_NETWORK_COMPLETE) {
        if (network->agents < 2)
            return -1;
        const int64_t other = shoal_random_index(rng, (uint32_t)(network->agents - 1));
        return other < agent ? other : other + 1;
    }
    const int64_t first = network->offsets[agent], degree = network->offsets[agent + 1] - first;
    return degree > 0 ? network->neighbours[first + shoal_random_index(rng, (uint32_t)degree)] : -1;
}

bool games_play(Driver *driver, const Games *games, int64_t number)
{
    Study *study = driver->study;
    for (int64_t a = 0; a < study->agents; a++) {
        shoal_random rng;
        if (!study_check(study,
                         shoal_solver_get_game(study->solver, driver->trajectory->index, a, number, &rng)))
            return false;
        const int64_t b = draw_partner(&games->network, a, &rng);
        if (b >= 0)
            study->hooks->exchange(driver->states + a * study->states, driver->states + b * study->states,
                                   games->params + a * study->params, games->params + b * study->params,
                                   &rng);
    }
    /* A game costs a small part of a step of SUNDIALS. */
    study->work += (double)study->agents / 8 + 1;
    disturb(driver->states, study->agents * study->states, study->epsilon, &driver->seed);
    return true;
}
