#include "io/read/edges.h"

#include "base/util.h"
#include "io/read/bytes.h"
#include "io/read/weights.h"

#include <stdlib.h>

/* Both directions of every entry are counted in 32 bits. */
static shoal_code make_room(Edges *edges)
{
    if (edges->capacity == INT32_MAX)
        return FAIL(SHOAL_ERROR_INPUT, "the file lists more than the limit of %" PRId32 " links", INT32_MAX);
    const int64_t capacity = min_i64(2 * edges->capacity + 64, INT32_MAX);
    int32_t *ends = reallocarray(edges->ends, (size_t)capacity, 2 * sizeof *ends);
    if (!ends)
        return FAIL_MEMORY();
    edges->ends = ends;
    double *weights =
        edges->has_weights ? reallocarray(edges->entry_weights, (size_t)capacity, sizeof *weights) : NULL;
    if (edges->has_weights && !weights)
        return FAIL_MEMORY();
    edges->entry_weights = weights;
    edges->capacity = capacity;
    return SHOAL_OK;
}

shoal_code edges_add_link(Edges *edges, int32_t from, int32_t to, double weight)
{
    edges->loops += from == to;
    if (from == to && !edges->has_weights)
        return SHOAL_OK;
    if (edges->entries == edges->capacity)
        TRY(make_room(edges));
    if (edges->has_weights)
        edges->entry_weights[edges->entries] = weight;
    edges->ends[2 * edges->entries] = from;
    edges->ends[2 * edges->entries++ + 1] = to;
    return SHOAL_OK;
}

int64_t edges_link_count(const Edges *edges)
{
    return edges->network.offsets[edges->network.agents] / (edges->reading.directed ? 1 : 2);
}

static void remark(Edges *edges, const char *what, int64_t count)
{
    if (count > 0)
        text_printf(&edges->remarks, "; %s: %" PRId64, what, count);
}

/* Moves to "%%MatrixMarket", if only comments and blank lines precede it. */
static bool find_banner(Scanner *scanner, Row *row)
{
    Scanner line = *scanner;
    line.separator = ' ';
    for (; line.at < line.end; scan_skip_line(&line)) {
        Scanner ahead = line;
        scan_row(&ahead, row);
        if (row->count > 0 && !scan_comment(&line))
            break;
        if (row->count > 0 && row->cells[0].text[0] == '%' && cell_is_one_of(row->cells[0], "MatrixMarket")) {
            *scanner = line;
            return true;
        }
    }
    return false;
}

static shoal_code count_isolated(Edges *edges, int64_t *isolated)
{
    const shoal_network *network = &edges->network;
    bool *reached = arena_take(&edges->arena, network->agents, sizeof *reached);
    if (!reached)
        return FAIL_MEMORY();
    for (int64_t link = 0; link < network->offsets[network->agents]; link++)
        reached[network->neighbours[link]] = true;
    for (int64_t agent = 0; agent < network->agents; agent++)
        *isolated += !reached[agent] && network->offsets[agent] == network->offsets[agent + 1];
    return SHOAL_OK;
}

shoal_code edges_read(Edges *edges, Text *bytes, int64_t most_agents)
{
    TRY(bytes_decode(bytes));
    edges->most_agents = most_agents;
    edges->network.kind = SHOAL_NETWORK_GIVEN;
    edges->row.cells = arena_take(&edges->arena, MAX_COLUMNS, sizeof(Cell));
    if (!edges->row.cells)
        return FAIL_MEMORY();
    Scanner scanner = scan_start(bytes);
    TRY(find_banner(&scanner, &edges->row) ? market_read(edges, scanner)
        : edges->reading.dense             ? matrix_read(edges, scanner)
                                           : edge_list_read(edges, scanner));
    TRY(weights_check_marks(edges));
    const int64_t listed = edges->entries - (edges->has_weights ? edges->loops : 0);
    if (listed == 0)
        return FAIL(SHOAL_ERROR_INPUT, "the file has no link between two agents");
    TRY(edges_make_rows(edges));
    if (edges->reading.weighted && !edges->reading.directed)
        text_printf(&edges->remarks, "; without --directed, each link goes both ways");
    remark(edges, edges->reading.directed ? "repeated links merged" : "repeated or reversed links merged",
           listed - edges_link_count(edges));
    remark(edges, edges->has_weights ? "self-loops kept" : "self-loops dropped", edges->loops);
    int64_t isolated = 0;
    TRY(count_isolated(edges, &isolated));
    remark(edges, "isolated agents", isolated);
    return edges->remarks.failed ? FAIL_MEMORY() : SHOAL_OK;
}

void edges_free(Edges *edges)
{
    text_free(&edges->remarks);
    arena_free(&edges->arena);
    ids_free(&edges->ids);
    free(edges->ends);
    free(edges->entry_weights);
    *edges = (Edges){0};
}
