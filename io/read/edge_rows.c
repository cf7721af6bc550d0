/* Sorts the links of a file into compressed rows, and merges or refuses those that it lists twice.
 *
 * An arc is a link in one direction: arc i goes from ends[i] to ends[i ^ 1], and has the weight of entry i
 * / 2. The even arcs are as the file has them. */
#include "io/read/edges.h"

#include <stdio.h>
#include <string.h>

static Shown agent_name(const Edges *edges, int32_t agent)
{
    char digits[16];
    (void)snprintf(digits, sizeof digits, "%" PRId32, agent);
    return cell_show(cell_of(edges->network.labels ? edges->network.labels[agent] : digits));
}

/* A stable counting sort by ends[arc ^ side]. Without `from`, the arcs are 0, step, 2 step and so on. */
static void sort_arcs(const Edges *edges, const uint32_t *from, uint32_t side, int64_t *starts, uint32_t *to)
{
    const uint32_t step = edges->reading.directed ? 2 : 1, count = (uint32_t)(2 * edges->entries / step);
    memset(starts, 0, (size_t)(edges->network.agents + 1) * sizeof *starts);
    for (uint32_t i = 0; i < count; i++)
        starts[edges->ends[i * step ^ side] + 1]++;
    for (int64_t agent = 0; agent < edges->network.agents; agent++)
        starts[agent + 1] += starts[agent];
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t arc = from ? from[i] : i * step;
        to[starts[edges->ends[arc ^ side]]++] = arc;
    }
}

static bool is_triangular(const Edges *edges)
{
    bool above = false, below = false;
    for (int64_t i = 0; i < edges->entries; i++) {
        above |= edges->ends[2 * i] < edges->ends[2 * i + 1];
        below |= edges->ends[2 * i] > edges->ends[2 * i + 1];
    }
    return !above || !below;
}

/* `arcs` all have the same two ends. A mutual link may be listed once from each, with one weight. */
static shoal_code check_weights(const Edges *edges, const uint32_t *arcs, int64_t count, bool needs_both)
{
    const int32_t a = edges->ends[arcs[0] & ~1U], b = edges->ends[arcs[0] | 1];
    const int64_t usual = a == b && !edges->reading.directed ? 2 : 1;
    if (count > 2 || (count > usual && (arcs[0] ^ arcs[1]) % 2 == 0))
        return FAIL(
            SHOAL_ERROR_INPUT,
            "the link between '%s' and '%s' is repeated, so its weights could add up or not; list it once",
            agent_name(edges, a).text, agent_name(edges, b).text);
    const double there = edges->entry_weights[arcs[0] / 2], back = count > 1
                                                                       ? edges->entry_weights[arcs[1] / 2]
                                                                   : needs_both ? 0
                                                                                : there;
    if (there != back)
        return FAIL(
            SHOAL_ERROR_INPUT,
            "the link from '%s' to '%s' has the weight %s, but the link back has %s; give --directed, "
            "or make them equal",
            agent_name(edges, a).text, agent_name(edges, b).text, number_format(there).text,
            number_format(back).text);
    return SHOAL_OK;
}

static bool is_same_pair(const Edges *edges, uint32_t arc, uint32_t other)
{
    return edges->ends[arc] == edges->ends[other] && edges->ends[arc ^ 1] == edges->ends[other ^ 1];
}

static shoal_code fill_rows(Edges *edges, const uint32_t *arcs, int64_t count, int64_t *offsets,
                            int32_t *neighbours)
{
    const bool needs_both = edges->is_matrix && !edges->reading.directed && !is_triangular(edges);
    int64_t links = 0;
    for (int64_t first = 0, end = 0; first < count; first = end) {
        while (end < count && is_same_pair(edges, arcs[first], arcs[end]))
            end++;
        const int32_t from = edges->ends[arcs[first]], to = edges->ends[arcs[first] ^ 1];
        if (edges->has_weights) {
            TRY(check_weights(edges, arcs + first, end - first, needs_both));
            *(from == to ? &edges->self_weights[from] : &edges->weights[links]) =
                edges->entry_weights[arcs[first] / 2];
        }
        if (from != to) {
            neighbours[links++] = to;
            offsets[from + 1]++;
        }
    }
    for (int64_t agent = 0; agent < edges->network.agents; agent++)
        offsets[agent + 1] += offsets[agent];
    return SHOAL_OK;
}

shoal_code edges_make_rows(Edges *edges)
{
    const int64_t agents = edges->network.agents, count = edges->entries * (edges->reading.directed ? 1 : 2);
    int64_t *offsets = arena_take(&edges->arena, agents + 1, sizeof *offsets);
    uint32_t *by_target = arena_take(&edges->arena, count, sizeof *by_target);
    uint32_t *sorted = arena_take(&edges->arena, count, sizeof *sorted);
    if (edges->has_weights) {
        edges->weights = arena_take(&edges->arena, count, sizeof *edges->weights);
        edges->self_weights = arena_take(&edges->arena, agents, sizeof *edges->self_weights);
    }
    if (edges->arena.failed)
        return FAIL_MEMORY();
    sort_arcs(edges, NULL, 1, offsets, by_target);
    sort_arcs(edges, by_target, 0, offsets, sorted);
    memset(offsets, 0, (size_t)(agents + 1) * sizeof *offsets);
    edges->network.offsets = offsets;
    edges->network.neighbours = (int32_t *)by_target;
    return fill_rows(edges, sorted, count, offsets, (int32_t *)by_target);
}
