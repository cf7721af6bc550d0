/* Tells from an edge list's headings which columns hold the ends of its links. */
#include "io/read/edges.h"
#include "io/read/headings.h"

/* Whole headings. */
#define SOURCES                                                                                              \
    "source src from fromnodeid fromnode fromid sourceid sourcenode node1 nodea agent1 vertex1 id1 origin "  \
    "sender fbus"
#define TARGETS                                                                                              \
    "target dst dest to tonodeid tonode toid targetid targetnode node2 nodeb agent2 vertex2 id2 "            \
    "destination receiver tbus"

static int column_called(const Row *row, const char *words)
{
    for (int i = 0; i < row->count; i++)
        if (cell_is_one_of(row->cells[i], words))
            return i;
    return -1;
}

/* Beside "from" and "to", a column "source" says where the data came from. */
static bool find_exact_ends(const Row *row, int ends[2])
{
    const int from = column_called(row, "from"), to = column_called(row, "to");
    ends[0] = column_called(row, SOURCES);
    ends[1] = column_called(row, TARGETS);
    if (from >= 0 && to >= 0 && (ends[0] == from || ends[1] == to)) {
        ends[0] = from;
        ends[1] = to;
    }
    return ends[0] >= 0 && ends[1] >= 0;
}

/* The first two columns that are not plainly something else. */
static void find_first_columns(const Row *row, int first[2])
{
    int found = 0;
    for (int i = 0; i < row->count && found < 2; i++)
        if (row->cells[i].length && !cell_is_one_of(row->cells[i], NEVER_FIRST))
            first[found++] = i;
    if (found < 2) {
        first[0] = 0;
        first[1] = 1;
    }
}

/* How well two headings fit as source and target, from worst to best. */
typedef enum Fit { NO_FIT, FIT_UNLIKE, FIT_SEQUENCE, FIT_DIRECTION, FIT_FIRST } Fit;

typedef struct Pair {
    Heading ends[2];
    Fit fit;
    bool rivalled; /* another fits as well */
} Pair;

static int count_among(const Heading *source, const Heading *target, const int first[2])
{
    return (source->column == first[0] || source->column == first[1]) +
           (target->column == first[0] || target->column == first[1]);
}

static Fit fit_of(const Heading *source, const Heading *target, const int first[2])
{
    const bool alike = source->rest == target->rest, in_sequence = source->marking == BY_SEQUENCE;
    if (target->rank != source->rank + 1 || in_sequence != (target->marking == BY_SEQUENCE) ||
        (!alike && (source->marking != BY_DIRECTION || target->marking != BY_DIRECTION)))
        return NO_FIT;
    const int among = count_among(source, target, first);
    if (among == 2)
        return FIT_FIRST;
    if (alike && !in_sequence)
        return FIT_DIRECTION;
    if (among == 0 && !(source->agent && target->agent))
        return NO_FIT;
    return alike ? FIT_SEQUENCE : FIT_UNLIKE;
}

static Pair find_pair(const Row *row, const int first[2])
{
    enum { MOST_MARKED = 256 };
    Heading marked[MOST_MARKED];
    int count = 0;
    for (int i = 0; i < row->count && count < MOST_MARKED; i++) {
        marked[count] = read_heading(row->cells[i], i);
        count += marked[count].marking != UNMARKED && !marked[count].quantity;
    }
    Pair best = {0};
    for (int i = 0; i < count * count; i++) {
        const Heading *source = &marked[i / count], *target = &marked[i % count];
        const Fit fit = fit_of(source, target, first);
        if (fit > best.fit)
            best = (Pair){.ends = {*source, *target}, .fit = fit};
        else if (fit == best.fit && fit != NO_FIT)
            best.rivalled = true;
    }
    return best;
}

/* As in "node,neighbour1,neighbour2" and "person,friend,from_city,to_city". */
static bool passes_over_agents(const Row *row, const Pair *pair, const int first[2])
{
    int agents = 0;
    for (int i = 0; i < 2; i++)
        agents += first[i] != pair->ends[0].column && first[i] != pair->ends[1].column &&
                  read_heading(row_cell(row, first[i]), first[i]).agent;
    return agents >= (pair->fit == FIT_DIRECTION ? 2 : 1);
}

EndsFound edge_ends_find(const Row *header)
{
    EndsFound found = {.evidence = ENDS_NAMED};
    if (find_exact_ends(header, found.ends))
        return found;
    find_first_columns(header, found.ends);
    const Pair pair = find_pair(header, found.ends);
    if (pair.fit == NO_FIT) {
        found.evidence = ENDS_GUESSED;
        return found;
    }
    const bool directed = pair.ends[0].marking != BY_SEQUENCE && pair.ends[0].rest == pair.ends[1].rest;
    return (EndsFound){.ends = {pair.ends[0].column, pair.ends[1].column},
                       .evidence = directed ? ENDS_DESCRIBED : ENDS_PAIRED,
                       .rivalled = pair.rivalled || passes_over_agents(header, &pair, found.ends),
                       .of_agents = pair.ends[0].agent && pair.ends[1].agent};
}

shoal_code edge_ends_check_direction(const EdgeLayout *layout)
{
    for (int end = 0; end < 2 && layout->evidence == ENDS_GUESSED; end++) {
        const Cell cell = edge_heading(layout, layout->ends[end]);
        const Heading heading = read_heading(cell, 0);
        if (cell_is_one_of(cell, end ? SOURCES : TARGETS) ||
            (heading.marking == BY_DIRECTION && heading.rank != end))
            return FAIL(SHOAL_ERROR_INPUT, "the links could go from column %d to %d, or back; " NAME_THE_ENDS,
                        layout->ends[0] + 1, layout->ends[1] + 1);
    }
    return SHOAL_OK;
}
