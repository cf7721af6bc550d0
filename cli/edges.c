#include "edges.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void say_agent(const shoal_network *network, int64_t agent, char end)
{
    const char *label = network->labels ? network->labels[agent] : NULL;
    if (!label) {
        say("%" PRId64 "%c", agent, end);
    } else if (!strpbrk(label, " \t\",;#%")) {
        say("%s%c", label, end);
    } else {
        say("\"");
        for (; *label; label++)
            say("%s%c", *label == '"' ? "\"" : "", *label);
        say("\"%c", end);
    }
}

/* Row a of a network lists whom a draws in games, or else the sources of the links into a. */
typedef struct Listing {
    shoal_network network;
    const double *weights; /* NULL if there are none */
    bool incoming;
} Listing;

static void say_edge(const Listing *listing, int64_t from, int64_t to, int64_t link)
{
    say_agent(&listing->network, from, '\t');
    say_agent(&listing->network, to, listing->weights ? '\t' : '\n');
    if (listing->weights)
        say("%.17g\n", listing->weights[link]);
}

static uint64_t scramble(int64_t a, int64_t b, uint64_t weight)
{
    uint64_t bits = (uint64_t)a << 32 | (uint64_t)b;
    for (int round = 0; round < 6; round++)
        bits = (bits ^ bits >> 32 ^ (round == 3 ? weight : 0)) * UINT64_C(0x9e3779b97f4a7c15);
    return bits;
}

/* Whether each link has one back, with its weight. Comparing sums of hashes finds that in one pass. */
static bool is_mutual(const Listing *listing)
{
    const shoal_network *network = &listing->network;
    uint64_t balance = 0, weight = 0;
    for (int64_t a = 0; a < network->agents; a++) {
        for (int64_t k = network->offsets[a]; k < network->offsets[a + 1]; k++) {
            if (listing->weights)
                memcpy(&weight, &listing->weights[k], sizeof weight);
            balance +=
                scramble(a, network->neighbours[k], weight) - scramble(network->neighbours[k], a, weight);
        }
    }
    return balance == 0;
}

static void say_network(const Listing *listing, int64_t trajectory)
{
    const shoal_network *network = &listing->network;
    const bool complete = network->kind == SHOAL_NETWORK_COMPLETE, mutual = complete || is_mutual(listing);
    say("# Realisation %" PRId64 ": %" PRId64 " agents, %s\n", trajectory, network->agents,
        mutual ? "each link once" : "directed links");
    if (listing->weights)
        say("source\ttarget\tweight\n");
    for (int64_t a = 0; a < network->agents && !ferror(stdout); a++) {
        if (complete) {
            for (int64_t b = a + 1; b < network->agents; b++)
                say_edge(listing, a, b, 0);
            continue;
        }
        for (int64_t k = network->offsets[a]; k < network->offsets[a + 1]; k++) {
            if (!mutual && listing->incoming)
                say_edge(listing, network->neighbours[k], a, k);
            else if (!mutual || a <= network->neighbours[k])
                say_edge(listing, a, network->neighbours[k], k);
        }
    }
}

int edges_print(shoal_archive *archive, const Arguments *arguments)
{
    const char *index = arguments_value(arguments, "edges"),
               *agents = shoal_archive_attribute(archive, "agents");
    if (index[strspn(index, "0123456789")] || strlen(index) > 18)
        return complain(EXIT_USAGE, "--edges takes the index of a realisation, from 0, not '%s'", index);
    if (!agents || !strcmp(agents, "0"))
        return complain(EXIT_ERROR, "%s is not of a run on a network", arguments->operands[0]);
    const int64_t trajectory = strtoll(index, NULL, 10);
    shoal_model *model = NULL;
    shoal_solver *solver = NULL;
    Listing listing = {0};
    shoal_code code = shoal_archive_load_model(archive, arguments_value(arguments, "model"),
                                               arguments_find(arguments, "trust-model") != NULL, &model);
    if (!code)
        code = shoal_solver_create(model, &solver);
    if (!code)
        code = shoal_archive_restore(archive, solver);
    listing.incoming = shoal_model_count(model, SHOAL_COUPLED) > 0;
    if (!code)
        code = listing.incoming
                   ? shoal_solver_get_links(solver, trajectory, &listing.network, &listing.weights)
                   : shoal_solver_get_network(solver, trajectory, &listing.network);
    if (!code)
        say_network(&listing, trajectory);
    const int status = code ? complain_of(code) : EXIT_DONE;
    shoal_solver_free(solver);
    shoal_model_free(model);
    return status;
}
