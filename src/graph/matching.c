/* Pairs each algebraic state with an equation that reads it, so that pivots can lie on the diagonal. */
#include "graph/passes.h"

#include <shoal/shoal.h>

enum { UNMATCHED = -1 };

typedef struct Block {
    const NodeId *rows;
    const bool *algebraic;
    int32_t states, *equations;
    bool visited[SHOAL_MAX_STATES];
} Block;

static bool reads(const Block *block, int32_t equation, int32_t state)
{
    return block->algebraic[state] && block->rows[equation * block->states + state] != NODE_FALSE;
}

/* Matches an equation that has one unmatched state left. */
static bool match_if_forced(Block *block, int32_t equation)
{
    int32_t count = 0, last = 0;
    for (int32_t j = 0; j < block->states; j++)
        if (reads(block, equation, j) && block->equations[j] == UNMATCHED)
            count++, last = j;
    if (count == 1)
        block->equations[last] = equation;
    return count == 1;
}

/* Finds the equation a state, if need be one whose own equation can take another. */
static bool augment(Block *block, int32_t equation)
{
    for (int32_t j = 0; j < block->states; j++) {
        if (!reads(block, equation, j) || block->visited[j])
            continue;
        block->visited[j] = true;
        if (block->equations[j] == UNMATCHED || augment(block, block->equations[j])) {
            block->equations[j] = equation;
            return true;
        }
    }
    return false;
}

Matching match_constraints(const NodeId *rows, int32_t states, const bool *algebraic, int32_t *equations)
{
    Block block = {rows, algebraic, states, equations, {false}};
    bool placed[SHOAL_MAX_STATES];
    for (int32_t i = 0; i < states; i++) {
        equations[i] = algebraic[i] ? UNMATCHED : i;
        placed[i] = !algebraic[i];
    }
    for (bool progress = true; progress;) {
        progress = false;
        for (int32_t i = 0; i < states; i++)
            if (!placed[i] && match_if_forced(&block, i))
                placed[i] = progress = true;
    }
    Matching matching = {true, UNMATCHED};
    for (int32_t i = 0; i < states && matching.unmatched == UNMATCHED; i++) {
        for (int32_t j = 0; j < states; j++)
            block.visited[j] = false;
        matching.triangular &= placed[i];
        matching.unmatched = placed[i] || augment(&block, i) ? UNMATCHED : i;
    }
    return matching;
}
