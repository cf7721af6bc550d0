/* Reads the links of an edge list. Its agents are the ids that appear, in ascending order, so that the order
 * of the lines changes nothing. */
#include "base/util.h"
#include "io/read/weights.h"

#include <stdlib.h>
#include <string.h>

/* What shows a file to be something other than it seems. */
typedef struct Survey {
    int64_t rows, first_line;
    int first_width, widest;
    bool first_has_third_id, has_braces;
    int64_t first_ids[2];  /* the values, if they are whole */
    int64_t first_uses[2]; /* how often the first two agents appear */
    int64_t zeros[2];      /* rows with 0 on the diagonal, were the file a matrix without or with row names */
    int64_t relations;     /* rows that read as "NAME RELATION NAME", with the first row's relation */
    int64_t wordy_line;    /* the first with cells that may be pieces of its names */
} Survey;

int edge_row_width(const Row *row)
{
    int width = 0;
    while (width < row->count && !(row->cells[width].length > 0 && row->cells[width].text[0] == '{'))
        width++;
    return width;
}

/* Further cells may be pieces of names that hold the separator. After two names, NetworkX writes either its
 * braces or a weight. */
static bool is_wordy(const Row *row, const EdgeLayout *layout)
{
    const int width = edge_row_width(row);
    if (layout->has_header && width > layout->headings)
        return true;
    if (layout->has_header || layout->whole || !strchr(" ,", layout->body.separator))
        return false;
    Reading reading;
    Date date;
    for (int i = 2; i < width; i++)
        if (!row->cells[i].quoted && row->cells[i].length > 0 &&
            (width < row->count ||
             !(cell_number(row->cells[i], &reading) || cell_date(row->cells[i], &date))))
            return true;
    return false;
}

/* Rows of different lengths may be adjacency lists, or names with spaces, whose ends would be lost. */
static shoal_code check_width(const Row *row, const EdgeLayout *layout, Survey *survey)
{
    const int width = edge_row_width(row);
    int64_t value = 0;
    const bool third_id = cell_whole(row_cell(row, 2), &value);
    if (survey->rows == 0) {
        survey->first_line = row->line;
        survey->first_width = width;
        survey->first_has_third_id = third_id;
    }
    if (!survey->wordy_line && row->count > 2 && is_wordy(row, layout))
        survey->wordy_line = row->line;
    survey->widest = width > survey->widest ? width : survey->widest;
    survey->has_braces |= width < row->count;
    const bool lists = layout->whole && !layout->has_header && (third_id || survey->first_has_third_id);
    const bool spaces = !layout->whole && layout->body.separator == ' ';
    if (width == survey->first_width || (!lists && !spaces))
        return SHOAL_OK;
    return FAIL_AT(row, (int)min_i64(width, survey->first_width),
                   "the row has %d values, but line %" PRId64 " has %d; %s", width, survey->first_line,
                   survey->first_width,
                   lists ? "give one link on each line, not lists of neighbours"
                         : "a name with spaces needs quotation marks");
}

/* An arrow, or a piece of a tuple such as "(1, 2)". */
static bool is_fragment(Cell id)
{
    int depth = 0, marks = 0;
    for (int i = 0; i < id.length; i++) {
        depth += (id.text[i] == '(' || id.text[i] == '[') - (id.text[i] == ')' || id.text[i] == ']');
        marks += strchr("-<>=:", id.text[i]) != NULL;
        if (depth < 0)
            break;
    }
    return !id.quoted && (depth != 0 || marks == id.length);
}

static shoal_code read_end(Edges *edges, const EdgeLayout *layout, int column, int64_t *value,
                           int32_t *number)
{
    const Row *row = &edges->row;
    const Cell id = row_cell(row, column);
    if (id.length == 0)
        return FAIL_AT(row, column, "%s",
                       "a link needs two agents; list an isolated agent as a link to itself");
    if (layout->whole && !cell_whole(id, value))
        return FAIL_AT(row, column,
                       "an id must be a whole number from 0, as the others are, not '%s'; if the ids are "
                       "names, put them in quotation marks, below the headings 'source' and 'target'",
                       cell_show(id).text);
    if (!layout->whole && is_fragment(id))
        return FAIL_AT(row, column,
                       "'%s' looks like part of other notation; put a name such as this in quotation marks",
                       cell_show(id).text);
    TRY(ids_add(&edges->ids, id, layout->whole, number));
    if (edges->ids.count > edges->most_agents)
        return FAIL_AT(row, column, "there are more than the limit of %" PRId64 " agents",
                       edges->most_agents);
    return SHOAL_OK;
}

static void note_shape(const Row *row, int32_t second_end, Survey *survey)
{
    Reading reading;
    for (int shift = 0; shift < 2 && survey->rows + shift < row->count; shift++)
        survey->zeros[shift] += cell_number(row->cells[survey->rows + shift], &reading) && reading.value == 0;
    survey->relations += second_end == 1 && edge_row_width(row) == 3 && !row_has_numbers(row);
}

static shoal_code read_link(Edges *edges, const EdgeLayout *layout, Survey *survey)
{
    int32_t ends[2] = {0, 0};
    int64_t values[2] = {0, 0};
    if (edges->row.width <= layout->ends[0] || edges->row.width <= layout->ends[1])
        TRY(row_check(&edges->row));
    for (int end = 0; end < 2; end++) {
        TRY(read_end(edges, layout, layout->ends[end], &values[end], &ends[end]));
        if (ends[end] < 2)
            survey->first_uses[ends[end]]++;
    }
    if (edge_row_width(&edges->row) == edges->row.count)
        TRY(row_check(&edges->row));
    TRY(check_width(&edges->row, layout, survey));
    note_shape(&edges->row, ends[1], survey);
    if (survey->rows++ == 0)
        memcpy(survey->first_ids, values, sizeof values);
    double weight = 1;
    if (edges->has_weights)
        TRY(edge_weight(edges, layout, &weight));
    return edges_add_link(edges, ends[0], ends[1], weight);
}

static shoal_code refuse_lookalikes(const Edges *edges, const EdgeLayout *layout, const Survey *survey)
{
    const int64_t agents = edges->ids.count;
    const int64_t alone = (survey->first_uses[0] == 1) + (survey->first_uses[1] == 1);
    const int64_t shift = survey->first_width - survey->rows;
    if (layout->evidence < ENDS_DESCRIBED && survey->rows >= 3 && (shift == 0 || shift == 1) &&
        (agents <= 2 || survey->zeros[shift] == survey->rows))
        return FAIL(SHOAL_ERROR_INPUT, LOOKS_LIKE_MATRIX);
    if (!layout->has_header && survey->rows >= 2 && survey->relations == survey->rows)
        return FAIL(SHOAL_ERROR_INPUT, "column 2 could be an agent or a relation; " NAME_THE_ENDS);
    if (survey->wordy_line)
        return FAIL(SHOAL_ERROR_INPUT,
                    "line %" PRId64 " could have names with %s, or further columns; separate names by tabs, "
                    "put them in quotation marks, or give each column a heading",
                    survey->wordy_line, layout->body.separator == ' ' ? "spaces" : "the separator in them");
    if (layout->has_header)
        return SHOAL_OK;
    const bool counts = layout->whole && alone > 0 && survey->first_ids[1] == survey->rows - 1 &&
                        survey->first_ids[0] == agents - alone &&
                        (!edges->has_weights || survey->first_has_third_id);
    const bool headings = !layout->whole && alone == 2 && agents < 2 * survey->rows;
    if (counts || headings)
        return FAIL(SHOAL_ERROR_INPUT,
                    "line %" PRId64
                    " could be a link or %s; begin it with # if it is no link, or else put a header "
                    "with 'source' and 'target' above it",
                    survey->first_line, counts ? "the numbers of agents and links" : "a header");
    return SHOAL_OK;
}

/* Among names, "#rust #zig" can be a link as well as a comment. */
static shoal_code check_comments(Edges *edges, const EdgeLayout *layout, const Survey *survey)
{
    for (Scanner lines = layout->body; scan_doubtful_comment(&lines, &edges->row);)
        if (edge_row_width(&edges->row) == survey->first_width)
            return refuse_doubtful_comment(&edges->row);
    return SHOAL_OK;
}

typedef struct Labelled {
    const char *label;
    int32_t digits; /* of a whole number, which order it before its text does */
    int32_t number;
} Labelled;

static int compare_labels(const void *left, const void *right)
{
    const Labelled *a = left, *b = right;
    return a->digits != b->digits ? a->digits - b->digits : strcmp(a->label, b->label);
}

static shoal_code sort_agents(Edges *edges, bool whole)
{
    const int64_t agents = edges->ids.count;
    Labelled *sorted = arena_take(&edges->arena, agents, sizeof *sorted);
    const char **labels = arena_take(&edges->arena, agents, sizeof *labels);
    int32_t *ranks = arena_take(&edges->arena, agents, sizeof *ranks);
    if (!sorted || !labels || !ranks)
        return FAIL_MEMORY();
    for (int32_t number = 0; number < agents; number++) {
        const char *label = ids_text(&edges->ids, number);
        sorted[number] = (Labelled){label, whole ? (int32_t)strlen(label) : 0, number};
    }
    qsort(sorted, (size_t)agents, sizeof *sorted, compare_labels);
    for (int32_t rank = 0; rank < agents; rank++) {
        labels[rank] = sorted[rank].label;
        ranks[sorted[rank].number] = rank;
    }
    for (int64_t i = 0; i < 2 * edges->entries; i++)
        edges->ends[i] = ranks[edges->ends[i]];
    edges->network.agents = agents;
    edges->network.labels = labels;
    return SHOAL_OK;
}

static void describe_ids(Edges *edges)
{
    shoal_network *network = &edges->network;
    const int64_t least = strtoll(network->labels[0], NULL, 10);
    const int64_t most = strtoll(network->labels[network->agents - 1], NULL, 10);
    const int64_t unused = most - least - (network->agents - 1);
    text_printf(&edges->remarks, "; ids %" PRId64 " to %" PRId64, least, most);
    if (unused > 0)
        text_printf(&edges->remarks, ", less %" PRId64 " that do not appear and so are no agents", unused);
    if (least == 0 && unused == 0)
        network->labels = NULL;
}

static void describe_column(Edges *edges, const EdgeLayout *layout, const char *before, int column)
{
    const Cell heading = edge_heading(layout, column);
    text_printf(&edges->remarks, "%s column %d", before, column + 1);
    if (heading.length > 0)
        text_printf(&edges->remarks, " ('%s')", cell_show(heading).text);
}

static void describe_ignored(Edges *edges, const EdgeLayout *layout, const Survey *survey)
{
    enum { MOST_REPORTED = 10 };
    int ignored = 0;
    for (int column = 0; column < survey->widest; column++)
        if (column != layout->ends[0] && column != layout->ends[1] && column != layout->weights &&
            ++ignored <= MOST_REPORTED)
            describe_column(edges, layout, ignored == 1 ? "; ignored" : ",", column);
    if (ignored > MOST_REPORTED)
        text_printf(&edges->remarks, " and %d more", ignored - MOST_REPORTED);
    if (survey->has_braces && layout->weights != WEIGHTS_IN_BRACES)
        text_printf(&edges->remarks, "; ignored the attributes in braces");
}

static void describe_columns(Edges *edges, const EdgeLayout *layout, const Survey *survey)
{
    const bool directed = edges->reading.directed;
    if (directed || layout->has_header || survey->widest > 2) {
        describe_column(edges, layout, directed ? "; links go from" : "; links join", layout->ends[0]);
        describe_column(edges, layout, directed ? " to" : " and", layout->ends[1]);
    }
    if (layout->weights == WEIGHTS_IN_BRACES)
        text_printf(&edges->remarks, "; weights are the attribute 'weight'");
    else if (edges->has_weights)
        describe_column(edges, layout, "; weights are in", layout->weights);
    describe_ignored(edges, layout, survey);
}

shoal_code edge_list_read(Edges *edges, Scanner scanner)
{
    EdgeLayout layout;
    Survey survey = {0};
    TRY(edge_layout_find(edges, scanner, &layout));
    if (edges->reading.weighted)
        TRY(edge_weights_find(edges, &layout));
    int64_t comments_above = 0;
    for (scanner = layout.body; scan_data(&scanner, &edges->row);) {
        if (survey.rows == 0)
            comments_above = scanner.comments;
        TRY(read_link(edges, &layout, &survey));
    }
    TRY(refuse_lookalikes(edges, &layout, &survey));
    TRY(edge_ends_check_guess(edges, &layout));
    if (!layout.whole && scanner.comments > layout.body.comments)
        TRY(check_comments(edges, &layout, &survey));
    if (edges->entries == 0)
        return SHOAL_OK;
    TRY(sort_agents(edges, layout.whole));
    if (layout.whole)
        describe_ids(edges);
    else
        text_printf(&edges->remarks, "; agents have names");
    if (layout.has_header)
        text_printf(&edges->remarks, "; the links begin at line %" PRId64, survey.first_line);
    describe_columns(edges, &layout, &survey);
    if (scanner.comments > comments_above)
        text_printf(&edges->remarks, "; lines skipped as comments among the links: %" PRId64,
                    scanner.comments - comments_above);
    return SHOAL_OK;
}
