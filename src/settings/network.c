/* The agents' network, and the interval between exchanges. */
#include "settings/setters.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Bytes of each part of network_block. In this order, every part is aligned. */
typedef struct Sizes {
    size_t offsets, pointers, neighbours, letters;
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

shoal_code shoal_solver_set_network(shoal_solver *solver, const shoal_network *network)
{
    TRY(check_solver(solver));
    if (!network || network->kind == SHOAL_NETWORK_NONE) {
        settings_edit(solver)->network = (shoal_network){0};
        return SHOAL_OK;
    }
    TRY(check_network(network));
    Sizes sizes = {0};
    TRY(measure(network, &sizes));
    Settings *settings = settings_of(solver);
    const size_t bytes = sizes.offsets + sizes.pointers + sizes.neighbours + sizes.letters;
    shoal_network copy = numbers_of(network);
    if (bytes > settings->network_capacity) {
        char *block = malloc(bytes);
        if (!block)
            return FAIL_MEMORY();
        copy_arrays(&copy, network, sizes, block);
        free(settings->network_block);
        settings->network_block = block;
        settings->network_capacity = bytes;
    } else if (bytes > 0) {
        copy_arrays(&copy, network, sizes, settings->network_block);
    }
    return STORE(solver, network, copy);
}

shoal_code shoal_solver_set_exchange_every(shoal_solver *solver, double interval)
{
    TRY(check_step("the interval between exchanges", interval));
    return STORE(solver, exchange_every, interval);
}
