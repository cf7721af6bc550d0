/* Matrix Market files, as adjacency matrices: an entry that is not zero is a link. */
#include "io/read/weights.h"

#include <stdio.h>

typedef struct Matrix {
    bool dense, general, skew;
    int values; /* in each entry */
    int64_t size, entries;
} Matrix;

static shoal_code expect_word(const Row *row, int column, const char *words)
{
    const Cell cell = row_cell(row, column);
    return cell_is_one_of(cell, words) ? SHOAL_OK
                                       : FAIL_AT(row, column, "found '%s' where one of these belongs: %s",
                                                 cell_show(cell).text, words);
}

static shoal_code read_banner(const Row *row, Matrix *matrix)
{
    TRY(expect_word(row, 1, "matrix"));
    TRY(expect_word(row, 2, "coordinate array"));
    matrix->dense = cell_is_one_of(row->cells[2], "array");
    TRY(expect_word(row, 3,
                    matrix->dense ? "real double integer unsigned-integer complex"
                                  : "real double integer unsigned-integer complex pattern"));
    TRY(expect_word(row, 4, "general symmetric skew-symmetric hermitian"));
    matrix->values = cell_is_one_of(row->cells[3], "pattern")   ? 0
                     : cell_is_one_of(row->cells[3], "complex") ? 2
                                                                : 1;
    matrix->general = cell_is_one_of(row->cells[4], "general");
    matrix->skew = cell_is_one_of(row->cells[4], "skew-symmetric");
    return SHOAL_OK;
}

static shoal_code read_whole(const Row *row, int column, const char *what, int64_t least, int64_t most,
                             int64_t *value)
{
    TRY(row_check(row));
    const Cell cell = row_cell(row, column);
    if (!cell_whole(cell, value) || *value < least || *value > most)
        return FAIL_AT(row, column, "%s must be a whole number from %" PRId64 " to %" PRId64 ", not '%s'",
                       what, least, most, cell_show(cell).text);
    return SHOAL_OK;
}

static shoal_code read_size(const Edges *edges, Matrix *matrix)
{
    const Row *row = &edges->row;
    int64_t columns = 0;
    TRY(read_whole(row, 0, "the number of rows", 2, edges->most_agents, &matrix->size));
    TRY(read_whole(row, 1, "the number of columns", 1, edges->most_agents, &columns));
    if (columns != matrix->size)
        return FAIL_AT(row, 1, "the matrix of a network must be square, not %" PRId64 " by %" PRId64,
                       matrix->size, columns);
    if (!matrix->dense)
        return read_whole(row, 2, "the number of entries", 0, INT64_C(1) << 32, &matrix->entries);
    matrix->entries = matrix->general ? columns * columns : columns * (columns + (matrix->skew ? -1 : 1)) / 2;
    return SHOAL_OK;
}

/* `place` holds the row and column, from 1. A dense matrix goes down each column of what it stores. */
static shoal_code read_entry(Edges *edges, const Matrix *matrix, int64_t place[2], int64_t *zeros)
{
    const Row *row = &edges->row;
    TRY(row_check(row));
    if (!matrix->dense) {
        TRY(read_whole(row, 0, "the row", 1, matrix->size, &place[0]));
        TRY(read_whole(row, 1, "the column", 1, matrix->size, &place[1]));
    } else if (++place[0] > matrix->size) {
        place[1]++;
        place[0] = matrix->general ? 1 : place[1] + matrix->skew;
    }
    const int first = matrix->dense ? 0 : 2;
    bool linked = matrix->values == 0;
    for (int column = first; column < first + matrix->values; column++) {
        Reading reading;
        if (!cell_number(row_cell(row, column), &reading))
            return FAIL_AT(row, column, "the entry needs a number, not '%s'",
                           cell_show(row_cell(row, column)).text);
        linked |= reading.value != 0;
    }
    *zeros += !linked;
    double weight = 1;
    if (edges->has_weights)
        TRY(weight_read(edges, row->cells[first], first, &weight));
    if (edges->reading.weighted && row->count > first + matrix->values)
        return FAIL_AT(row, first + matrix->values, "%s",
                       "the entry has more values than the first line declares");
    const int32_t from = (int32_t)place[0] - 1, to = (int32_t)place[1] - 1;
    if (linked && edges->reading.directed && !matrix->general && from != to)
        TRY(edges_add_link(edges, to, from, matrix->skew ? -weight : weight));
    return linked ? edges_add_link(edges, from, to, weight) : SHOAL_OK;
}

static shoal_code label_from_one(Edges *edges, int64_t agents)
{
    enum { LABEL_BYTES = 10 }; /* SHOAL_MAX_AGENTS has nine digits */
    const char **labels = arena_take(&edges->arena, agents, sizeof *labels);
    char *text = arena_take(&edges->arena, agents + 1, LABEL_BYTES);
    if (!labels || !text)
        return FAIL_MEMORY();
    for (int32_t agent = 0; agent < agents; agent++) {
        labels[agent] = text;
        text += sprintf(text, "%" PRId32, agent + 1) + 1;
    }
    edges->network.agents = agents;
    edges->network.labels = labels;
    return SHOAL_OK;
}

shoal_code market_read(Edges *edges, Scanner scanner)
{
    Matrix matrix = {0};
    scan_row(&scanner, &edges->row);
    TRY(read_banner(&edges->row, &matrix));
    edges->has_weights = edges->reading.weighted && matrix.values > 0;
    edges->is_matrix = matrix.general;
    if (edges->has_weights && matrix.values == 2)
        return FAIL_AT(&edges->row, 3, "%s", "a weight must be real, not complex");
    if (edges->has_weights && matrix.skew && !edges->reading.directed)
        return FAIL_AT(&edges->row, 4, "%s",
                       "a link and the link back have opposite weights; give --directed");
    if (!scan_data(&scanner, &edges->row))
        return FAIL(SHOAL_ERROR_INPUT, "the file ends before the size of the matrix");
    TRY(read_size(edges, &matrix));
    int64_t place[2] = {matrix.skew, 1}, entries = 0, zeros = 0;
    for (; scan_data(&scanner, &edges->row); entries++) {
        if (entries == matrix.entries)
            return FAIL_AT(&edges->row, 0, "there are more than the %" PRId64 " entries declared",
                           matrix.entries);
        TRY(read_entry(edges, &matrix, place, &zeros));
    }
    if (entries < matrix.entries)
        return FAIL(SHOAL_ERROR_INPUT, "the file ends after %" PRId64 " of its %" PRId64 " entries", entries,
                    matrix.entries);
    text_printf(&edges->remarks, "; Matrix Market, with ids from 1%s",
                matrix.values && !edges->has_weights ? "; weights are ignored" : "");
    if (zeros > 0 && !matrix.dense)
        text_printf(&edges->remarks, "; entries of zero, which are no links: %" PRId64, zeros);
    return label_from_one(edges, matrix.size);
}
