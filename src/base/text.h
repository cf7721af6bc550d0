/* Growing strings, numbers as text in any locale, and the nearest of a list of names. */
#ifndef SHOAL_BASE_TEXT_H
#define SHOAL_BASE_TEXT_H

#include <locale.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Starts zeroed. Running out of memory sets `failed`, so a caller can check once, after many appends. */
typedef struct Text {
    char *data;
    size_t length, capacity;
    bool failed;
} Text;

void text_append(Text *text, const void *bytes, size_t count);
__attribute__((format(printf, 2, 3))) void text_printf(Text *text, const char *format, ...);
const char *text_get(const Text *text); /* never NULL */
void text_clear(Text *text);            /* keeps the memory */
void text_free(Text *text);

/* The length of the C identifier at the start of `text`, or 0. */
size_t identifier_length(const char *text);

/* Moves `*text` past its leading spaces, and returns the length that is left without trailing ones. */
size_t trim_spaces(const char **text, size_t length);

locale_t c_locale(void);

/* The shortest decimal text that reads back as the same double. */
typedef struct Number {
    char text[32];
} Number;
Number number_format(double value);

/* Finds what a mistyped name may have meant: offer every candidate, then read `best`. */
typedef struct Nearest {
    const char *wanted;
    const char *best; /* NULL until a candidate is offered */
    size_t distance;  /* edits from `wanted` to `best`, ignoring case; swapping two letters is one */
} Nearest;
void nearest_offer(Nearest *nearest, const char *candidate);
bool nearest_is_close(const Nearest *nearest); /* `best` is similar enough to be worth suggesting */

#endif
