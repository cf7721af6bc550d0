/* Sums over the links into an agent. An ordinary agent adds its links in their order. A hub deals them out to
 * SUM_WIDTH strands first, so that it does not keep the others waiting. */
#ifndef SHOAL_COUPLED_LINKS_H
#define SHOAL_COUPLED_LINKS_H

#include "coupled/storage.h"

INLINE const IncomingLinks *incoming_of(const Realisation *r) { return &layout_of(r)->incoming; }
INLINE int is_complete(const Realisation *r) { return !incoming_of(r)->offsets; }

/* Where the sums separate, those of a complete network are sums over all agents, less the agent's own part.
 */
INLINE int sums_whole(const Realisation *r) { return SHOAL_SEPARATES && is_complete(r); }

INLINE const uint32_t *offsets_of(const Realisation *r)
{
    return incoming_of(r)->offsets + r->row * incoming_of(r)->offset_stride;
}

INLINE uint32_t degree_of(const Realisation *r, int32_t agent)
{
    return is_complete(r) ? (uint32_t)r->agents - 1 : offsets_of(r)[agent + 1] - offsets_of(r)[agent];
}

INLINE uint32_t first_link(const Realisation *r, int32_t agent)
{
    return is_complete(r) ? 0 : incoming_of(r)->starts ? incoming_of(r)->starts[agent] : offsets_of(r)[agent];
}

INLINE uint32_t source_at(const Realisation *r, uint32_t link, int32_t agent)
{
    const IncomingLinks *incoming = incoming_of(r);
    const int64_t first = r->row * incoming->source_stride;
    if (!SHOAL_SEPARATES && is_complete(r))
        return link + (link >= (uint32_t)agent);
    return incoming->narrow ? ((const uint16_t *)incoming->sources + first)[link]
                            : ((const uint32_t *)incoming->sources + first)[link];
}

INLINE void find_hubs(Realisation *r)
{
    r->hub_degree = is_complete(r) ? ~0U : hub_degree(r->agents, offsets_of(r)[r->agents]);
    EACH_AGENTS(v, r)
    {
        EACH_LANE_IN (l, are_agents(r, v) & all_or_none(LINK_SUMS))
            if (degree_of(r, agent_in(r, v, l)) > r->hub_degree)
                PART(int32_t, r, PART_HUBS)[count_hub(&r->team)] = agent_in(r, v, l);
    }
    wait_for_team(&r->team);
    r->hub_count = r->team.signals->hubs;
}

/* Some links of one agent for each lane. */
typedef struct LinkRun {
    int32_t agent[LANES];
    uint32_t first[LANES], count[LANES], spacing;
} LinkRun;

INLINE void load_published(const Realisation *r, const int32_t *agents, lanes *values)
{
    Spread loaded[NONEMPTY(PUBLISHED)];
    EACH_LANE (l) {
        const Published published = PART(Published, r, PART_PUBLISHED)[agents[l]];
        EACH_INDEX (k, PUBLISHED)
            loaded[k].one[l] = published.of[k];
    }
    EACH_INDEX (k, PUBLISHED)
        values[k] = loaded[k].all;
}

INLINE void add_link(Moment at, const lanes *own, const lanes *other, lanes weight, mask wanted, lanes *sums)
{
    lanes next[NONEMPTY(LINK_SUMS)];
    shoal_traced_link(at.t, sums, sums, 0, sums, weight, other, (lanes *)own, next);
    EACH_INDEX (k, LINK_SUMS)
        sums[k] = vselect(wanted, next[k], sums[k]);
}

REUSED void sum_run(const Realisation *r, const LinkRun *run, Moment at, lanes *sums)
{
    const real *weights = (const real *)incoming_of(r)->weights;
    lanes own[NONEMPTY(PUBLISHED)], other[NONEMPTY(PUBLISHED)];
    uint32_t longest = 0;
    load_published(r, run->agent, own);
    EACH_LANE (l)
        longest = run->count[l] > longest ? run->count[l] : longest;
    EACH_INDEX (k, LINK_SUMS)
        sums[k] = splat(0);
    for (uint32_t j = 0; j < longest; j++) {
        int32_t sources[LANES];
        Spread weight;
        mask wanted = all_or_none(0);
        EACH_LANE (l) {
            const int within = LANES == 1 || j < run->count[l];
            const uint32_t link = run->first[l] + j * run->spacing;
            sources[l] = within ? (int32_t)source_at(r, link, run->agent[l]) : run->agent[l];
            weight.one[l] = within && weights ? weights[link] : 1;
            LANE(wanted, l) = within ? YES : NO;
        }
        load_published(r, sources, other);
        add_link(at, own, other, weight.all, wanted, sums);
    }
}

/* What sum_links() has done: the lanes of a vector whose sums it gives, and those of them that have links. */
typedef struct Summed {
    int32_t v;
    mask wanted, linked;
} Summed;

INLINE Summed sum_for_hub(const Realisation *r, int32_t hub, Moment at, lanes *sums)
{
    const uint32_t degree = degree_of(r, hub);
    Strands strands[NONEMPTY(LINK_SUMS)];
    for (int vector = 0; vector < STRAND_VECTORS; vector++) {
        LinkRun run;
        run.spacing = SUM_WIDTH;
        EACH_LANE (l) {
            const uint32_t strand = (uint32_t)strand_of(vector, l);
            run.agent[l] = hub;
            run.first[l] = first_link(r, hub) + strand;
            run.count[l] = (degree + SUM_WIDTH - 1 - strand) / SUM_WIDTH;
        }
        sum_run(r, &run, at, sums);
        EACH_INDEX (k, LINK_SUMS)
            strands[k].of[vector] = sums[k];
    }
    EACH_INDEX (k, LINK_SUMS)
        sums[k] = splat(sum_of_strands(&strands[k]));
    Summed summed = {hub / LANES, all_or_none(0), all_or_none(1)};
    LANE(summed.wanted, hub % LANES) = strand_of(0, 0) == 0 ? YES : NO;
    return summed;
}

INLINE Summed sum_for_vector(const Realisation *r, int32_t v, Moment at, lanes *sums)
{
    Summed summed = {v, all_or_none(1), all_or_none(1)};
    LinkRun run;
    run.spacing = incoming_of(r)->starts ? SUM_WIDTH : 1;
    EACH_LANE (l)
        run.agent[l] = agent_in(r, v, l);
    if (sums_whole(r)) {
        lanes own[NONEMPTY(PUBLISHED)];
        load_published(r, run.agent, own);
        EACH_INDEX (k, LINK_SUMS)
            sums[k] = splat(0);
        add_link(at, own, own, splat(1), summed.wanted, sums);
        EACH_INDEX (k, LINK_SUMS)
            sums[k] = splat(r->whole[k]) - sums[k];
        return summed;
    }
    EACH_LANE (l) {
        const uint32_t degree = v * LANES + l < r->agents ? degree_of(r, run.agent[l]) : 0;
        run.first[l] = first_link(r, run.agent[l]);
        run.count[l] = degree > r->hub_degree ? 0 : degree;
        LANE(summed.wanted, l) = degree > r->hub_degree ? NO : YES;
        LANE(summed.linked, l) = degree > 0 ? YES : NO;
    }
    sum_run(r, &run, at, sums);
    return summed;
}

/* The hubs come first, since they take longest. */
INLINE int32_t count_tasks(const Realisation *r) { return (int32_t)r->hub_count + r->vectors / TASK_WORKERS; }

INLINE Summed sum_links(const Realisation *r, int32_t task, Moment at, lanes *sums)
{
    const int32_t v = (task - (int32_t)r->hub_count) * TASK_WORKERS + r->team.rank % TASK_WORKERS;
    const Summed unlinked = {v, all_or_none(1), all_or_none(0)};
    if (!LINK_SUMS)
        return unlinked;
    return task < (int32_t)r->hub_count ? sum_for_hub(r, PART(int32_t, r, PART_HUBS)[task], at, sums)
                                        : sum_for_vector(r, v, at, sums);
}

#endif
