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

#define IS_HUB (~0U) /* in place of its count of links */

INLINE int is_narrow(const Realisation *r) { return r->on_chip || incoming_of(r)->narrow; }

/* Notes each agent's links in its tile, and lists the hubs. */
INLINE void find_links(Realisation *r)
{
    const uint32_t most = is_complete(r) ? IS_HUB : hub_degree(r->agents, offsets_of(r)[r->agents]);
    r->sources = (const char *)incoming_of(r)->sources +
                 r->row * incoming_of(r)->source_stride * (is_narrow(r) ? 2 : 4);
    EACH_AGENTS(v, r)
    {
        EACH_LANE_IN (l, all_or_none(LINK_SUMS > 0)) {
            const int32_t agent = v * LANES + l;
            const uint32_t degree = agent < r->agents ? degree_of(r, agent) : 0;
            const OwnLinks own = {first_link(r, agent_in(r, v, l)), degree > most ? IS_HUB : degree};
            *links_at(r, agent) = own;
            if (degree > most)
                PART(int32_t, r, PART_HUBS)[count_hub(&r->team)] = agent;
        }
    }
    wait_for_team(&r->team);
    r->hub_count = r->team.signals->hubs;
}

/* Some links of one agent for each lane. */
typedef struct LinkRun {
    int32_t agent[LANES];
    OwnLinks links[LANES];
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

/* Each form of a run has its own loop, which then tests nothing. */
typedef enum LinkForm { ALL_OTHERS, ADJACENT, SPACED, WEIGHTED } LinkForm;

INLINE void sum_in_form(const Realisation *r, const LinkRun *run, LinkForm form, Moment at, lanes *sums)
{
    lanes own[NONEMPTY(PUBLISHED)], other[NONEMPTY(PUBLISHED)];
    uint32_t longest = 0;
    load_published(r, run->agent, own);
    EACH_LANE (l)
        longest = run->links[l].count > longest ? run->links[l].count : longest;
    EACH_INDEX (k, LINK_SUMS)
        sums[k] = splat(0);
    IN_PAIRS
    for (uint32_t j = 0; j < longest; j++) {
        int32_t sources[LANES];
        Spread weight;
        mask wanted = all_or_none(0);
        EACH_LANE (l) {
            const int within = LANES == 1 || j < run->links[l].count;
            const uint64_t link = run->links[l].first + (uint64_t)j * (form >= SPACED ? SUM_WIDTH : 1);
            sources[l] = !within              ? 0
                         : form == ALL_OTHERS ? (int32_t)(j + (j >= (uint32_t)run->agent[l]))
                         : is_narrow(r)       ? READ_ONLY((const uint16_t *)r->sources + link)
                                              : READ_ONLY((const int32_t *)r->sources + link);
            weight.one[l] =
                within && form == WEIGHTED ? READ_ONLY((const real *)incoming_of(r)->weights + link) : 1;
            LANE(wanted, l) = within ? YES : NO;
        }
        load_published(r, sources, other);
        add_link(at, own, other, weight.all, wanted, sums);
    }
}

REUSED void sum_run(const Realisation *r, const LinkRun *run, int spaced, Moment at, lanes *sums)
{
    if (incoming_of(r)->weights)
        sum_in_form(r, run, WEIGHTED, at, sums);
    else if (spaced)
        sum_in_form(r, run, SPACED, at, sums);
    else if (SHOAL_SEPARATES || !is_complete(r))
        sum_in_form(r, run, ADJACENT, at, sums);
    else
        sum_in_form(r, run, ALL_OTHERS, at, sums);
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
        EACH_LANE (l) {
            const uint32_t strand = (uint32_t)strand_of(vector, l);
            run.agent[l] = hub;
            run.links[l].first = links_at(r, hub)->first + strand;
            run.links[l].count = (degree + SUM_WIDTH - 1 - strand) / SUM_WIDTH;
        }
        sum_run(r, &run, 1, at, sums);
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
    EACH_LANE (l)
        run.agent[l] = v * LANES + l;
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
        const OwnLinks own = run.links[l] = *links_at(r, run.agent[l]);
        run.links[l].count = own.count == IS_HUB ? 0 : own.count;
        LANE(summed.wanted, l) = own.count == IS_HUB ? NO : YES;
        LANE(summed.linked, l) = own.count > 0 ? YES : NO;
    }
    sum_run(r, &run, incoming_of(r)->starts != 0, at, sums);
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
