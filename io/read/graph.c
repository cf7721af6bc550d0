#include "io/read/graph.h"

#include "io/read/bytes.h"

#include <stdlib.h>
#include <string.h>

shoal_code graph_add_link(Graph *graph, int32_t a, int32_t b)
{
    if (a == b) {
        graph->loops++;
        return SHOAL_OK;
    }
    if (graph->entries == graph->capacity) {
        const int64_t capacity = 2 * graph->capacity + 64;
        int32_t *ends = reallocarray(graph->ends, (size_t)capacity, 2 * sizeof *ends);
        if (!ends)
            return FAIL_MEMORY();
        graph->ends = ends;
        graph->capacity = capacity;
    }
    graph->ends[2 * graph->entries] = a;
    graph->ends[2 * graph->entries++ + 1] = b;
    return SHOAL_OK;
}

/* Moves the rows together. Row i lies from offsets[i] to filled[i]. */
static void close_gaps(int64_t agents, int64_t *offsets, const int64_t *filled, int32_t *neighbours)
{
    int64_t length = 0;
    for (int64_t agent = 0; agent < agents; agent++) {
        const int64_t degree = filled[agent] - offsets[agent];
        memmove(neighbours + length, neighbours + offsets[agent], (size_t)degree * sizeof *neighbours);
        offsets[agent] = length;
        length += degree;
    }
    offsets[agents] = length;
}

/* Two counting sorts. The matrix is symmetric, so the second, which transposes it, orders each row. */
static shoal_code make_rows(Graph *graph)
{
    const int64_t agents = graph->network.agents, count = 2 * graph->entries;
    int64_t *offsets = arena_take(&graph->arena, agents + 1, sizeof *offsets);
    int64_t *filled = arena_take(&graph->arena, agents, sizeof *filled);
    int32_t *unsorted = arena_take(&graph->arena, count, sizeof *unsorted), *ends = graph->ends;
    if (!offsets || !filled || !unsorted)
        return FAIL_MEMORY();
    for (int64_t i = 0; i < count; i++)
        offsets[ends[i] + 1]++;
    for (int64_t agent = 0; agent < agents; agent++)
        offsets[agent + 1] += offsets[agent];
    memcpy(filled, offsets, (size_t)agents * sizeof *filled);
    for (int64_t i = 0; i < count; i++)
        unsorted[filled[ends[i]]++] = ends[i ^ 1];

    int32_t *neighbours = ends;
    memcpy(filled, offsets, (size_t)agents * sizeof *filled);
    for (int32_t agent = 0; agent < agents; agent++) {
        for (int64_t i = offsets[agent]; i < offsets[agent + 1]; i++) {
            const int32_t other = unsorted[i];
            if (filled[other] == offsets[other] || neighbours[filled[other] - 1] != agent)
                neighbours[filled[other]++] = agent;
        }
    }
    close_gaps(agents, offsets, filled, neighbours);
    graph->network.offsets = offsets;
    graph->network.neighbours = neighbours;
    return SHOAL_OK;
}

static void remark(Graph *graph, const char *what, int64_t count)
{
    if (count > 0)
        text_printf(&graph->remarks, "; %s: %" PRId64, what, count);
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

shoal_code graph_read(Graph *graph, Text *bytes, int64_t most_agents)
{
    TRY(bytes_decode(bytes));
    graph->most_agents = most_agents;
    graph->network.kind = SHOAL_NETWORK_GIVEN;
    graph->row.cells = arena_take(&graph->arena, MAX_COLUMNS, sizeof(Cell));
    if (!graph->row.cells)
        return FAIL_MEMORY();
    Scanner scanner = scan_start(bytes);
    TRY(find_banner(&scanner, &graph->row) ? market_read(graph, scanner) : edge_list_read(graph, scanner));
    if (graph->entries == 0)
        return FAIL(SHOAL_ERROR_INPUT, "the file has no link between two agents");
    TRY(make_rows(graph));
    const shoal_network *network = &graph->network;
    int64_t isolated = 0;
    for (int64_t agent = 0; agent < network->agents; agent++)
        isolated += network->offsets[agent] == network->offsets[agent + 1];
    remark(graph, "repeated or reversed links merged",
           graph->entries - network->offsets[network->agents] / 2);
    remark(graph, "self-loops dropped", graph->loops);
    remark(graph, "isolated agents", isolated);
    return graph->remarks.failed ? FAIL_MEMORY() : SHOAL_OK;
}

void graph_free(Graph *graph)
{
    text_free(&graph->remarks);
    arena_free(&graph->arena);
    ids_free(&graph->ids);
    free(graph->ends);
    *graph = (Graph){0};
}
