#include "command.h"

#include <string.h>
#include <strings.h>

/* The letters of either word that the other lacks: those outside their longest common subsequence. */
static size_t edits_between(const char *a, const char *b)
{
    size_t common[65] = {0};
    const size_t a_length = strnlen(a, 64), b_length = strnlen(b, 64);
    for (size_t i = 0; i < a_length; i++) {
        for (size_t j = 1, diagonal = 0; j <= b_length; j++) {
            const size_t above = common[j];
            if (!strncasecmp(&a[i], &b[j - 1], 1))
                common[j] = diagonal + 1;
            else if (common[j - 1] > above)
                common[j] = common[j - 1];
            diagonal = above;
        }
    }
    return a_length + b_length - 2 * common[b_length];
}

void guess_offer(Guess *guess, const char *candidate)
{
    const size_t length = strlen(guess->wanted);
    const bool abbreviated = length >= 3 && !strncasecmp(guess->wanted, candidate, length);
    const size_t edits = abbreviated ? 1 : edits_between(guess->wanted, candidate);
    const bool alike = 2 * edits <= length + strlen(candidate);
    if (alike && (!guess->best || edits < guess->edits)) {
        guess->best = candidate;
        guess->edits = edits;
    }
}
