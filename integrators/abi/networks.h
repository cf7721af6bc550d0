/* The network generators. The host and the kernels share this text, so a network is the same everywhere.
 *
 * A generator lists its links, in an order that depends on its draws alone. An agent's neighbours keep that
 * order. No generator repeats a link or joins an agent to itself. */
#ifndef SHOAL_ABI_NETWORKS_H
#define SHOAL_ABI_NETWORKS_H

#include "abi/agents.h"
#include "abi/target.h"

/* The includer defines this. It tells whether the run has been cancelled. */
INLINE bool generator_interrupted(const void *watch);

typedef struct Generator {
    Shape shape;
    shoal_random rng;
    uint32_t *ends;    /* two agents for each link */
    uint32_t *offsets; /* agents + 2 */
    uint32_t links;
    const void *watch;
    uint32_t effort;
    bool stopped;
} Generator;

/* Counts a step of work, and now and then looks for a cancellation. */
INLINE bool going(Generator *g)
{
    if ((++g->effort & 0x3fff) == 0 && generator_interrupted(g->watch))
        g->stopped = true;
    return !g->stopped;
}

INLINE void add_link(Generator *g, uint32_t from, uint32_t to)
{
    g->ends[2 * (uint64_t)g->links] = from;
    g->ends[2 * (uint64_t)g->links + 1] = to;
    g->links++;
}

/* Whether one of `count` links from `first` leads to `agent`. */
INLINE bool leads_to(const Generator *g, uint64_t first, uint32_t count, uint32_t agent)
{
    bool found = false;
    for (uint64_t link = first; link < first + count; link++)
        found |= g->ends[2 * link + 1] == agent;
    return found;
}

INLINE void link_ring(Generator *g)
{
    for (uint32_t agent = 0; agent < g->shape.agents && going(g); agent++)
        for (uint32_t ahead = agent + 1; ahead <= agent + g->shape.reach; ahead++)
            add_link(g, agent, ahead < g->shape.agents ? ahead : ahead - g->shape.agents);
}

INLINE void link_grid(Generator *g)
{
    const uint32_t width = g->shape.reach;
    for (uint32_t agent = 0; agent < g->shape.agents && going(g); agent++) {
        if ((agent + 1) % width != 0)
            add_link(g, agent, agent + 1);
        if (agent + width < g->shape.agents)
            add_link(g, agent, agent + width);
    }
}

/* log(1 - p) for 0 < p < 1. The quotient undoes the rounding of 1 - p. */
INLINE double log_complement(double p)
{
    const double q = 1 - p;
    return q == 1 ? -p : shoal_log_f64(q) * (p / (1 - q));
}

/* Erdos and Renyi's G(n, p), by geometric skips over the pairs, as Batagelj and Brandes do. */
INLINE void link_er(Generator *g)
{
    const double chance = g->shape.chance;
    if (chance == 0)
        return;
    const double scale = chance < 1 ? 1 / log_complement(chance) : 0;
    int64_t agent = 1, other = -1;
    while (g->links < g->shape.capacity && going(g)) {
        const double skip = shoal_log_f64(shoal_random_uniform_f64(&g->rng)) * scale;
        other += 1 + (int64_t)(skip < 0x1p60 ? skip : 0x1p60);
        for (; other >= agent && agent < g->shape.agents; agent++)
            other -= agent;
        if (agent == g->shape.agents)
            return;
        add_link(g, (uint32_t)agent, (uint32_t)other);
    }
}

INLINE void link_star(Generator *g)
{
    for (uint32_t leaf = 0; leaf < g->shape.reach; leaf++)
        add_link(g, g->shape.reach, leaf);
}

/* Barabasi and Albert's growth from a star. An agent appears among the ends as often as its degree. */
INLINE void link_ba(Generator *g)
{
    const uint32_t m = g->shape.reach;
    link_star(g);
    for (uint32_t agent = m + 1; agent < g->shape.agents && !g->stopped; agent++) {
        const uint32_t before = g->links;
        while (g->links < before + m && going(g)) {
            const uint32_t target = g->ends[shoal_random_index(&g->rng, 2 * before)];
            if (!leads_to(g, before, g->links - before, target))
                add_link(g, agent, target);
        }
    }
}

INLINE void rewire(Generator *g, uint32_t link, uint32_t *degrees)
{
    const uint32_t reach = g->shape.reach, agent = link / reach;
    while (degrees[agent] < g->shape.agents - 1 && going(g)) {
        const uint32_t target = shoal_random_index(&g->rng, g->shape.agents);
        if (target == agent || leads_to(g, (uint64_t)agent * reach, reach, target) ||
            leads_to(g, (uint64_t)target * reach, reach, agent))
            continue;
        uint32_t *end = &g->ends[2 * (uint64_t)link + 1];
        degrees[*end]--;
        degrees[target]++;
        *end = target;
        return;
    }
}

/* Watts and Strogatz's small world: lap by lap, each link of a ring may get a new far end. */
INLINE void link_ws(Generator *g)
{
    uint32_t *degrees = g->offsets;
    link_ring(g);
    for (uint32_t agent = 0; agent < g->shape.agents; agent++)
        degrees[agent] = 2 * g->shape.reach;
    for (uint32_t lap = 0; lap < g->shape.reach; lap++)
        for (uint32_t agent = 0; agent < g->shape.agents && going(g); agent++)
            if (shoal_random_uniform_f64(&g->rng) < g->shape.chance)
                rewire(g, agent * g->shape.reach + lap, degrees);
}

INLINE Generator open_generator(const NetworksLaunch *launch, int64_t row, const void *watch, uint32_t effort)
{
    const shoal_stream stream = setup_stream(&launch->streams, launch->first + row, 0);
    const Generator g = {launch->shape,
                         shoal_random_open(stream, SHOAL_FOR_NETWORK, 0),
                         launch->ends + row * launch->links.neighbour_stride,
                         launch->links.offsets + row * launch->links.offset_stride,
                         0,
                         watch,
                         effort,
                         false};
    return g;
}

INLINE void list_links(Generator *g)
{
    if (g->shape.kind == SHAPE_RING)
        link_ring(g);
    else if (g->shape.kind == SHAPE_GRID)
        link_grid(g);
    else if (g->shape.kind == SHAPE_ER)
        link_er(g);
    else if (g->shape.kind == SHAPE_BA)
        link_ba(g);
    else
        link_ws(g);
}

INLINE void put_neighbour(const Links *links, int64_t row, uint32_t place, uint32_t neighbour)
{
    if (links->narrow)
        ((uint16_t *)links->neighbours)[row * links->neighbour_stride + place] = (uint16_t)neighbour;
    else
        ((uint32_t *)links->neighbours)[row * links->neighbour_stride + place] = neighbour;
}

/* A counting sort of the ends into rows. offsets[agent + 1] runs from the start of the agent's row to its
 * end. */
INLINE void index_links(Generator *g, const Links *links, int64_t row)
{
    const uint64_t ends = 2 * (uint64_t)g->links;
    for (uint32_t agent = 0; agent < g->shape.agents + 2; agent++)
        g->offsets[agent] = 0;
    for (uint64_t end = 0; end < ends && going(g); end++)
        g->offsets[g->ends[end] + 2]++;
    for (uint32_t agent = 2; agent < g->shape.agents + 2; agent++)
        g->offsets[agent] += g->offsets[agent - 1];
    for (uint64_t end = 0; end < ends && going(g); end++)
        put_neighbour(links, row, g->offsets[g->ends[end] + 1]++, g->ends[end ^ 1]);
}

#endif
