#include "io/read/headings.h"

#include "base/util.h"

#include <string.h>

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

Heading read_heading(Cell cell, int column)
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
