/* The agents' network, and the interval between exchanges. */
#include "settings/setters.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Bytes of each part of network_block. In this order, and with padding before the weights, every part is
 * aligned. A caller may give back the arrays of shoal_solver_get_network, which then stay in place. */
typedef struct Sizes {
    size_t offsets, pointers, neighbours, letters, weights, self_weights;
} Sizes;

static shoal_code measure(const shoal_network *network, Sizes *sizes)
{
    if (network->kind == SHOAL_NETWORK_GIVEN) {
        sizes->offsets = (size_t)(network->agents + 1) * sizeof(int64_t);
        sizes->neighbours = (size_t)network->offsets[network->agents] * sizeof(int32_t);
    }
    for (int64_t i = 0; network->labels && i < network->agents; i++) {
        if (!network->labels[i])
            return FAIL(SHOAL_ERROR_USAGE, "the label of agent %" PRId64 " is NULL", i);
        sizes->pointers += sizeof(char *);
        sizes->letters += strlen(network->labels[i]) + 1;
    }
    return SHOAL_OK;
}

static void *copy_part(char **cursor, const void *from, size_t bytes)
{
    void *part = *cursor;
    if (bytes > 0)
        memmove(part, from, bytes);
    *cursor += bytes;
    return part;
}

static void copy_arrays(shoal_network *copy, const shoal_network *network, Sizes sizes, char *cursor)
{
    const int64_t *offsets = copy_part(&cursor, network->offsets, sizes.offsets);
    const char **labels = copy_part(&cursor, network->labels, sizes.pointers);
    const int32_t *neighbours = copy_part(&cursor, network->neighbours, sizes.neighbours);
    for (size_t i = 0; i < sizes.pointers / sizeof *labels; i++)
        labels[i] = copy_part(&cursor, labels[i], strlen(labels[i]) + 1);
    copy->offsets = sizes.offsets ? offsets : NULL;
    copy->neighbours = sizes.offsets ? neighbours : NULL;
    copy->labels = sizes.pointers ? labels : NULL;
}

/* A copy without the arrays, and with zero for the numbers that its kind ignores. */
static shoal_network numbers_of(const shoal_network *network)
{
    const shoal_network_kind kind = network->kind;
    const bool has_degree = kind == SHOAL_NETWORK_RING || kind == SHOAL_NETWORK_ER ||
                            kind == SHOAL_NETWORK_BA || kind == SHOAL_NETWORK_WS;
    return (shoal_network){.kind = kind,
                           .agents = network->agents,
                           .degree = has_degree ? network->degree : 0,
                           .rewiring = kind == SHOAL_NETWORK_WS ? network->rewiring : 0,
                           .width = kind == SHOAL_NETWORK_GRID ? network->width : 0};
}

static shoal_code check_weights(const shoal_network *network, const double *weights,
                                const double *self_weights)
{
    if ((weights || self_weights) && network->kind != SHOAL_NETWORK_GIVEN)
        return FAIL(SHOAL_ERROR_USAGE, "only a network of the kind SHOAL_NETWORK_GIVEN can have weights");
    for (int64_t agent = 0; (weights || self_weights) && agent < network->agents; agent++) {
        bool finite = !self_weights || isfinite(self_weights[agent]);
        for (int64_t link = network->offsets[agent]; weights && link < network->offsets[agent + 1]; link++)
            finite = finite && isfinite(weights[link]);
        if (!finite)
            return FAIL(SHOAL_ERROR_USAGE, "a link from agent %" PRId64 " has a weight that is not finite",
                        agent);
    }
    return SHOAL_OK;
}

/* 0 if all the values are the usual one, so that one network has one form. */
static size_t bytes_unless_all(double usual, const double *values, int64_t count)
{
    for (int64_t i = 0; values && i < count; i++)
        if (values[i] != usual)
            return (size_t)count * sizeof *values;
    return 0;
}

shoal_code shoal_solver_set_weighted_network(shoal_solver *solver, const shoal_network *network,
                                             const double *weights, const double *self_weights)
{
    TRY(CHECK_CHANGE(solver));
    const shoal_network none = {0};
    network = network && network->kind != SHOAL_NETWORK_NONE ? network : &none;
    TRY(check_network(network));
    TRY(check_weights(network, weights, self_weights));
    Sizes sizes = {0};
    TRY(measure(network, &sizes));
    sizes.weights = bytes_unless_all(1, weights, (int64_t)(sizes.neighbours / sizeof(int32_t)));
    sizes.self_weights = bytes_unless_all(0, self_weights, network->agents);
    Settings *settings = settings_of(solver);
    const size_t unweighted = (sizes.offsets + sizes.pointers + sizes.neighbours + sizes.letters + 7) / 8 * 8;
    const size_t bytes = unweighted + sizes.weights + sizes.self_weights;
    char *block = bytes > settings->network_capacity ? malloc(bytes) : settings->network_block;
    if (bytes > 0 && !block)
        return FAIL_MEMORY();
    shoal_network copy = numbers_of(network);
    if (bytes > 0)
        copy_arrays(&copy, network, sizes, block);
    char *cursor = bytes > 0 ? block + unweighted : NULL;
    settings->weights = sizes.weights ? copy_part(&cursor, weights, sizes.weights) : NULL;
    settings->self_weights = sizes.self_weights ? copy_part(&cursor, self_weights, sizes.self_weights) : NULL;
    if (block != settings->network_block) {
        free(settings->network_block);
        settings->network_block = block;
        settings->network_capacity = bytes;
    }
    settings->direction_unused = settings->directed && copy.kind != SHOAL_NETWORK_GIVEN;
    settings_edit(solver)->network = copy;
    return network == &none ? SHOAL_OK : settings_mark_set(settings, offsetof(Settings, network));
}

shoal_code shoal_solver_set_network(shoal_solver *solver, const shoal_network *network)
{
    return shoal_solver_set_weighted_network(solver, network, NULL, NULL);
}

shoal_code shoal_solver_set_directed(shoal_solver *solver, bool on)
{
    TRY(CHECK_CHANGE(solver));
    Settings *settings = settings_of(solver);
    settings->direction_unused = on && (settings->direction_unused || !settings->directed);
    return STORE(solver, directed, on);
}

shoal_code shoal_solver_set_exchange_every(shoal_solver *solver, double interval)
{
    TRY(check_step("the interval between exchanges", interval));
    return STORE(solver, exchange_every, interval);
}
