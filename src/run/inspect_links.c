/* Tells a caller which links a realisation's coupling is summed over. */
#include "base/error.h"
#include "run/run.h"

/* A generator's links are mutual, so its rows are the incoming ones too. */
shoal_code shoal_solver_get_links(shoal_solver *solver, int64_t trajectory, shoal_network *incoming,
                                  const double **weights)
{
    if (!weights)
        return FAIL(SHOAL_ERROR_USAGE, "shoal_solver_get_links needs a place for the weights");
    TRY(shoal_solver_get_network(solver, trajectory, incoming));
    *weights = NULL;
    if (solver->settings.network.kind != SHOAL_NETWORK_GIVEN)
        return SHOAL_OK;
    Incoming links = solver->plan.incoming;
    if (!links.offsets) {
        arena_reset(&solver->network_arena);
        TRY(transpose_links(&solver->settings, &solver->network_arena, &links));
    }
    incoming->offsets = links.offsets;
    incoming->neighbours = (const int32_t *)links.sources;
    *weights = links.weights;
    return SHOAL_OK;
}
