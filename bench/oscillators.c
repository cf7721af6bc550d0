/* Kuramoto's oscillators on one weighted network, as Shoal, the reference and the peers all get them. */
#include "bench.h"

#include <math.h>
#include <shoal/random.h>
#include <stdlib.h>
#include <string.h>

static void *copy_of(const void *array, int64_t count, size_t size)
{
    return memcpy(allocate(count, size), array, (size_t)count * size);
}

/* Shoal's generator draws the network, which is then given to every solver as arrays. */
static shoal_network draw_network(const char *generator)
{
    shoal_model *model = NULL;
    shoal_solver *solver = NULL;
    shoal_network network;
    check(shoal_model_load("kuramoto", NULL, &model));
    check(shoal_solver_create(model, &solver));
    check(shoal_solver_set_time(solver, 0, 1));
    check(shoal_solver_set_option(solver, "network", generator));
    check(shoal_solver_get_network(solver, 0, &network));
    if (network.kind == SHOAL_NETWORK_GIVEN) {
        network.neighbours = copy_of(network.neighbours, network.offsets[network.agents], sizeof(int32_t));
        network.offsets = copy_of(network.offsets, network.agents + 1, sizeof(int64_t));
    }
    session_close((Session){model, solver});
    return network;
}

Oscillators oscillators_open(const Problem *problem)
{
    Oscillators all = {.network = draw_network(problem->network)};
    const int64_t agents = all.network.agents;
    shoal_random rng = shoal_random_open((shoal_stream){0, 0, 0}, SHOAL_FOR_SAMPLE, 0);
    all.omega = allocate(agents, sizeof(double));
    all.theta = allocate(agents, sizeof(double));
    for (int64_t i = 0; i < agents; i++) {
        all.omega[i] = shoal_random_normal_f64(&rng);
        all.theta[i] = 2 * M_PI * shoal_random_uniform_f64(&rng);
    }
    all.links = all.network.offsets ? all.network.offsets[agents] : 0;
    all.weights = all.links ? allocate(all.links, sizeof(double)) : NULL;
    for (int64_t k = 0; k < all.links; k++)
        all.weights[k] = (0.5 + shoal_random_uniform_f64(&rng)) * (double)agents / (double)all.links;
    return all;
}

void oscillators_close(Oscillators *all)
{
    free((void *)all->network.offsets);
    free((void *)all->network.neighbours);
    free(all->weights);
    free(all->omega);
    free(all->theta);
}

void oscillators_give(const Problem *problem, shoal_solver *solver)
{
    Oscillators all = oscillators_open(problem);
    check(shoal_solver_set_weighted_network(solver, &all.network, all.weights, NULL));
    check(shoal_solver_set_agent_column(solver, "omega", all.omega, all.network.agents));
    check(shoal_solver_set_agent_column(solver, "theta", all.theta, all.network.agents));
    oscillators_close(&all);
}

void oscillators_slope(const Oscillators *all, double gain, const double *theta, double *slope)
{
    const shoal_network *network = &all->network;
    memcpy(slope, all->omega, (size_t)network->agents * sizeof *slope);
    for (int64_t from = 0; from < network->agents; from++) {
        for (int64_t k = network->offsets[from]; k < network->offsets[from + 1]; k++) {
            const int32_t to = network->neighbours[k];
            slope[to] += gain * all->weights[k] * sin(theta[from] - theta[to]);
        }
    }
}
