#include "base/text.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool reserve(Text *text, size_t extra)
{
    if (text->failed)
        return false;
    if (text->length + extra < text->capacity)
        return true;
    const size_t capacity = 2 * (text->length + extra) + 64;
    char *data = realloc(text->data, capacity);
    text->failed = data == NULL;
    if (data) {
        text->data = data;
        text->capacity = capacity;
    }
    return data != NULL;
}

void text_append(Text *text, const void *bytes, size_t count)
{
    if (!reserve(text, count))
        return;
    if (count > 0)
        memcpy(text->data + text->length, bytes, count);
    text->length += count;
    text->data[text->length] = '\0';
}

void text_printf(Text *text, const char *format, ...)
{
    va_list measuring, writing;
    va_start(measuring, format);
    va_copy(writing, measuring);
    const locale_t previous = uselocale(c_locale());
    const int count = vsnprintf(NULL, 0, format, measuring);
    if (count >= 0 && reserve(text, (size_t)count))
        text->length += (size_t)vsnprintf(text->data + text->length, (size_t)count + 1, format, writing);
    uselocale(previous);
    va_end(writing);
    va_end(measuring);
}

const char *text_get(const Text *text) { return text->length ? text->data : ""; }

void text_clear(Text *text)
{
    text->length = 0;
    text->failed = false;
}

void text_free(Text *text)
{
    free(text->data);
    *text = (Text){0};
}

size_t trim_spaces(const char **text, size_t length)
{
    for (; length > 0 && **text == ' '; length--)
        ++*text;
    while (length > 0 && (*text)[length - 1] == ' ')
        length--;
    return length;
}

static locale_t the_c_locale;

static void make_c_locale(void) { the_c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0); }

locale_t c_locale(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_c_locale);
    return the_c_locale;
}

Number number_format(double value)
{
    Number number;
    const locale_t previous = uselocale(c_locale());
    for (int digits = 15; digits <= 17; digits++) {
        (void)snprintf(number.text, sizeof number.text, "%.*g", digits, value);
        if (strtod(number.text, NULL) == value)
            break;
    }
    uselocale(previous);
    return number;
}

enum { COMPARED = 64 }; /* letters of a name that count */

static bool alike(char a, char b)
{
    return a == b || ((a ^ b) == 'a' - 'A' && (a | b) >= 'a' && (a | b) <= 'z');
}

static size_t min_size(size_t a, size_t b) { return a < b ? a : b; }

static size_t edit_distance(const char *a, const char *b)
{
    const size_t rows = strnlen(a, COMPARED), columns = strnlen(b, COMPARED);
    uint8_t cost[COMPARED + 1][COMPARED + 1] = {{0}};
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            size_t best = i + j;
            if (i > 0 && j > 0)
                best = min_size(min_size(cost[i - 1][j], cost[i][j - 1]) + 1,
                                cost[i - 1][j - 1] + (size_t)!alike(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && alike(a[i - 1], b[j - 2]) && alike(a[i - 2], b[j - 1]))
                best = min_size(best, cost[i - 2][j - 2] + (size_t)1);
            cost[i][j] = (uint8_t)best;
        }
    }
    return cost[rows][columns];
}

void nearest_offer(Nearest *nearest, const char *candidate)
{
    /* An abbreviation ranks before any name that needs three edits, but after a likely typing error. */
    const size_t length = strlen(nearest->wanted), edits = edit_distance(nearest->wanted, candidate);
    const bool abbreviated = edits >= 3 && length >= 3 && !strncmp(nearest->wanted, candidate, length);
    const size_t distance = abbreviated ? 3 : edits;
    if (!nearest->best || distance < nearest->distance + abbreviated) {
        nearest->best = candidate;
        nearest->distance = distance;
    }
}

/* Bytes past ASCII are the UTF-8 of letters such as Greek ones. */
static bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || (c & 0x80);
}

size_t identifier_length(const char *text)
{
    size_t length = 0;
    while (is_letter(text[length]) || (length > 0 && text[length] >= '0' && text[length] <= '9'))
        length++;
    return length;
}

bool nearest_is_close(const Nearest *nearest)
{
    return nearest->best && 4 * nearest->distance <= strlen(nearest->wanted) + strlen(nearest->best);
}
