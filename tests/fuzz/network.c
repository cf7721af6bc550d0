/* Any bytes as a network, read in each way: an error of one line, or sorted rows that the setter would take.
 */
#include "io/read/edges.h"
#include "settings/setters.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool links_back(const Edges *edges, int32_t from, int64_t link)
{
    const shoal_network *network = &edges->network;
    const int32_t to = network->neighbours[link];
    for (int64_t i = network->offsets[to]; i < network->offsets[to + 1]; i++)
        if (network->neighbours[i] == from)
            return !edges->weights || edges->weights[i] == edges->weights[link];
    return false;
}

static bool is_sound(const Edges *edges)
{
    const shoal_network *network = &edges->network;
    if (check_network(network) != SHOAL_OK || (edges->weights && !edges->reading.weighted))
        return false;
    for (int32_t agent = 0; agent < network->agents; agent++) {
        if (edges->self_weights && !isfinite(edges->self_weights[agent]))
            return false;
        for (int64_t i = network->offsets[agent]; i < network->offsets[agent + 1]; i++)
            if ((!edges->reading.directed && !links_back(edges, agent, i)) ||
                (edges->weights && !isfinite(edges->weights[i])) ||
                (i > network->offsets[agent] && network->neighbours[i] <= network->neighbours[i - 1]))
                return false;
    }
    return true;
}

static bool have_same_links(const shoal_network *a, const shoal_network *b)
{
    return a->agents == b->agents &&
           !memcmp(a->offsets, b->offsets, (size_t)(a->agents + 1) * sizeof *a->offsets) &&
           !memcmp(a->neighbours, b->neighbours, (size_t)a->offsets[a->agents] * sizeof *a->neighbours);
}

static bool read_soundly(Edges *edges, Text *bytes, const uint8_t *data, size_t size)
{
    enum { MOST_AGENTS = 1000 }; /* a few bytes can declare any number */
    text_append(bytes, data, size);
    const shoal_code code = edges_read(edges, bytes, MOST_AGENTS);
    if (code ? strchr(shoal_error_message(), '\n') != NULL : !is_sound(edges))
        abort();
    return code == SHOAL_OK;
}

/* Games have the same links, whether or not the weights are read. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    for (int way = 0; way < 4; way++) {
        Edges plain = {.reading = {false, way & 1, way & 2}},
              weighted = {.reading = {true, way & 1, way & 2}};
        Text bytes[2] = {{0}};
        const bool read = read_soundly(&plain, &bytes[0], data, size);
        if (read_soundly(&weighted, &bytes[1], data, size) && read &&
            !have_same_links(&plain.network, &weighted.network))
            abort();
        edges_free(&plain);
        edges_free(&weighted);
        text_free(&bytes[0]);
        text_free(&bytes[1]);
    }
    return 0;
}
