/* Tells from an edge list's headings which columns hold the ends of its links, and refuses a guess that the
 * values put in doubt. */
#include "base/util.h"
#include "io/read/edges.h"

#include <stdlib.h>
#include <string.h>

/* Whole headings. */
#define SOURCES                                                                                              \
    "source src from fromnodeid fromnode fromid sourceid sourcenode node1 nodea agent1 vertex1 id1 origin "  \
    "sender fbus"
#define TARGETS                                                                                              \
    "target dst dest to tonodeid tonode toid targetid targetnode node2 nodeb agent2 vertex2 id2 "            \
    "destination receiver tbus"
#define NEVER_FIRST "id index edge edgeid link unnamed0 weight type time"

/* Words of headings. */
#define AGENT_WORDS                                                                                          \
    "node vertex agent bus zone city station stop airport region country site junction user person friend "  \
    "neighbor neighbour parent child ego alter head tail gene protein neuron pre post "                      \
    "predator prey follower followee caller callee lender borrower buyer seller author coauthor"
#define QUANTITY_WORDS                                                                                       \
    "weight weights w count trips flow value amount cost length distance capacity rating score sign "        \
    "strength duration population pop age type kind layer t time timestamp date year years month day hour "  \
    "since lat lon lng latitude longitude x y z n rank"

/* Each of these and the next mark the two ends, where the rest of two headings is the same. */
static const char *const sequence[] = {"0", "1", "2", "",  "a", "b",     "",   "i",
                                       "j", "",  "u", "v", "",  "start", "end"};

/* A word comes before those that it begins with. */
static const struct {
    const char *word;
    int end;
} directions[] = {{"from", 0}, {"source", 0}, {"src", 0}, {"origin", 0},      {"orig", 0}, {"sender", 0},
                  {"to", 1},   {"target", 1}, {"dst", 1}, {"destination", 1}, {"dest", 1}, {"receiver", 1}};

typedef enum Marking { UNMARKED, BY_SEQUENCE, BY_PREFIX /* "frombus" */, BY_DIRECTION } Marking;

typedef struct Heading {
    Marking marking;
    int column, rank; /* in `sequence`, or else the end */
    uint64_t rest;    /* a hash of the letters without the mark; 0 if there are none */
    bool agent, quantity;
} Heading;

typedef enum Letter { SIGN, DIGIT, SMALL, CAPITAL } Letter;

static Letter letter_at(Cell cell, int at)
{
    const uint8_t byte = at < cell.length ? (uint8_t)cell.text[at] : 0;
    return byte >= '0' && byte <= '9'                     ? DIGIT
           : byte >= 'A' && byte <= 'Z'                   ? CAPITAL
           : (byte >= 'a' && byte <= 'z') || byte >= 0x80 ? SMALL
                                                          : SIGN;
}

/* Splits "from_bus", "From Bus", "fromBus" and "bus0" in two. */
static bool next_word(Cell cell, int *at, Cell *word)
{
    while (*at < cell.length && letter_at(cell, *at) == SIGN)
        ++*at;
    if (*at == cell.length)
        return false;
    const int first = (*at)++;
    while (letter_at(cell, *at) == letter_at(cell, *at - 1) ||
           (letter_at(cell, *at) == SMALL && letter_at(cell, *at - 1) == CAPITAL))
        ++*at;
    *word = (Cell){.text = cell.text + first, .length = *at - first};
    return true;
}

/* Keeps the strongest mark of a heading, and the last of equals. */
static void find_mark(Cell word, Heading *heading, Cell *mark)
{
    for (int i = 0; i < (int)COUNT_OF(directions); i++) {
        const Cell start = {.text = word.text, .length = (int)strlen(directions[i].word)};
        if (start.length > word.length || cell_compare(start, directions[i].word) != 0)
            continue;
        const Marking marking = start.length == word.length ? BY_DIRECTION : BY_PREFIX;
        if (marking == BY_DIRECTION || heading->marking == UNMARKED) {
            heading->marking = marking;
            heading->rank = directions[i].end;
            *mark = start;
        }
        return;
    }
    for (int i = 0; i < (int)COUNT_OF(sequence) && heading->marking != BY_DIRECTION; i++) {
        if (cell_compare(word, sequence[i]) == 0) {
            heading->marking = BY_SEQUENCE;
            heading->rank = i;
            *mark = word;
        }
    }
}

static Heading read_heading(Cell cell, int column)
{
    Heading heading = {.column = column};
    Cell word, mark = {.text = cell.text};
    for (int at = 0; next_word(cell, &at, &word);) {
        heading.agent |= cell_is_one_of(word, AGENT_WORDS);
        heading.quantity |= cell_is_one_of(word, QUANTITY_WORDS);
        find_mark(word, &heading, &mark);
    }
    for (int at = 0; at < cell.length; at++)
        if (letter_at(cell, at) != SIGN &&
            (at < mark.text - cell.text || at >= mark.text + mark.length - cell.text))
            heading.rest = 257 * heading.rest + ((uint8_t)cell.text[at] | 0x20U);
    heading.agent &= !heading.quantity;
    return heading;
}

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

/* ---- A guess, against the values. The two ends have more ids in common than any other two columns. ---- */

enum { MOST_COMPARED = 16, MOST_VALUES = 1 << 24 };

/* The two ends, and then the columns that could be one. */
typedef struct Comparison {
    int columns[MOST_COMPARED], count;
    bool ruled_out[MOST_COMPARED];      /* by a cell that is no id */
    bool counts_from[MOST_COMPARED][2]; /* it numbers the rows, from 0 or from 1 */
    int64_t rows;
    Ids values;
    Text seen; /* for each value, a byte for each column */
} Comparison;

static shoal_code note_cell(Comparison *comparison, int index, Cell cell, bool whole)
{
    static const char unseen[MOST_COMPARED];
    int64_t value = 0;
    Reading reading;
    Date date;
    const bool is_id = whole ? cell_whole(cell, &value)
                             : cell.length > 0 && !cell_number(cell, &reading) && !cell_date(cell, &date);
    const bool counts = whole && is_id;
    for (int from = 0; from < 2; from++)
        comparison->counts_from[index][from] =
            (comparison->rows == 0 || comparison->counts_from[index][from]) && counts &&
            value == comparison->rows + from;
    comparison->ruled_out[index] |= index >= 2 && !is_id;
    if (comparison->ruled_out[index])
        return SHOAL_OK;
    int32_t number = 0;
    TRY(ids_add(&comparison->values, cell, whole, &number));
    if ((size_t)number * MOST_COMPARED == comparison->seen.length)
        text_append(&comparison->seen, unseen, sizeof unseen);
    if (comparison->seen.failed)
        return FAIL_MEMORY();
    comparison->seen.data[(size_t)number * MOST_COMPARED + (size_t)index] = 1;
    return SHOAL_OK;
}

/* The share of two columns' values that both have. */
static double overlap(const Comparison *comparison, int a, int b)
{
    int64_t both = 0, either = 0;
    for (size_t at = 0; at < comparison->seen.length; at += MOST_COMPARED) {
        const char *seen = comparison->seen.data + at;
        both += seen[a] && seen[b];
        either += seen[a] || seen[b];
    }
    return (double)both / (double)max_i64(either, 1);
}

static bool numbers_rows(const Comparison *comparison, int index)
{
    return comparison->counts_from[index][0] || comparison->counts_from[index][1];
}

static bool has_rivals(const Comparison *comparison)
{
    for (int i = 2; i < comparison->count; i++)
        if (!comparison->ruled_out[i])
            return true;
    return false;
}

static shoal_code compare_columns(Comparison *comparison, const EdgeLayout *layout, Row *row, bool suspect)
{
    for (Scanner scanner = layout->body;
         has_rivals(comparison) && comparison->values.count < MOST_VALUES && scan_data(&scanner, row);
         comparison->rows++)
        for (int i = 0; i < comparison->count; i++)
            TRY(note_cell(comparison, i, row_cell(row, comparison->columns[i]), layout->whole));
    suspect |= comparison->rows >= 3 && numbers_rows(comparison, 0);
    for (int i = 2; i < comparison->count; i++) {
        const Cell heading = edge_heading(layout, comparison->columns[i]);
        if (comparison->ruled_out[i] || (numbers_rows(comparison, i) && cell_is_one_of(heading, NEVER_FIRST)))
            continue;
        const double ends = overlap(comparison, 0, 1);
        if (suspect || overlap(comparison, 0, i) >= ends || overlap(comparison, 1, i) >= ends)
            return FAIL(
                SHOAL_ERROR_INPUT,
                "the headings do not say which two of '%s', '%s' and '%s' hold the agents; " NAME_THE_ENDS,
                cell_show(edge_heading(layout, layout->ends[0])).text,
                cell_show(edge_heading(layout, layout->ends[1])).text, cell_show(heading).text);
    }
    return SHOAL_OK;
}

shoal_code edge_ends_check_guess(Edges *edges, const EdgeLayout *layout)
{
    const Heading source = read_heading(edge_heading(layout, layout->ends[0]), 0),
                  target = read_heading(edge_heading(layout, layout->ends[1]), 0);
    if (layout->evidence != ENDS_GUESSED || (source.agent && target.agent))
        return SHOAL_OK;
    Comparison comparison = {.columns = {layout->ends[0], layout->ends[1]}, .count = 2};
    for (int column = 0; column < layout->headings && comparison.count < MOST_COMPARED; column++) {
        const Cell cell = edge_heading(layout, column);
        const bool skipped = cell_is_one_of(cell, NEVER_FIRST) && !cell_is_one_of(cell, "id");
        if (column != layout->ends[0] && column != layout->ends[1] && cell.length && !skipped &&
            !read_heading(cell, column).quantity)
            comparison.columns[comparison.count++] = column;
    }
    const bool suspect = source.quantity != target.quantity;
    const shoal_code code = compare_columns(&comparison, layout, &edges->row, suspect);
    ids_free(&comparison.values);
    text_free(&comparison.seen);
    return code;
}
