/* The words and numbers in cells. */
#include "io/read/cells.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

Cell cell_of(const char *text) { return (Cell){.text = text, .length = (int)strnlen(text, INT32_MAX)}; }

static int lower(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : (uint8_t)letter;
}
static bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

int cell_compare(Cell cell, const char *word)
{
    for (int i = 0; i < cell.length; i++)
        if (!word[i] || lower(cell.text[i]) != lower(word[i]))
            return word[i] ? lower(cell.text[i]) - lower(word[i]) : 1;
    return word[cell.length] ? -1 : 0;
}

/* Gives the letters and digits from `at` to `end`, in lower case, and then 0. */
static int next_letter(const char **at, const char *end)
{
    while (*at < end) {
        const int letter = lower(*(*at)++);
        if (letter >= 0x80 || (letter >= 'a' && letter <= 'z') || is_digit((char)letter))
            return letter;
    }
    return 0;
}

bool cell_is_one_of(Cell cell, const char *words)
{
    for (const char *end = words; *end; words = end + 1) {
        end = strchrnul(words, ' ');
        const char *at = cell.text;
        int letter = 1;
        while (letter && (letter = next_letter(&at, cell.text + cell.length)) == next_letter(&words, end))
            if (!letter)
                return true;
    }
    return false;
}

Shown cell_show(Cell cell)
{
    Shown shown = {{0}};
    int length = cell.length <= 60 ? cell.length : 57;
    while (length > 0 && length < cell.length && (cell.text[length] & 0xc0) == 0x80)
        length--;
    for (int i = 0; i < length; i++) {
        const uint8_t letter = (uint8_t)cell.text[i];
        shown.text[i] = (char)(letter < ' ' || letter == 0x7f ? '?' : letter);
    }
    if (length < cell.length)
        memcpy(shown.text + length, "...", 4);
    return shown;
}

static int skip_digits(char **at)
{
    const char *start = *at;
    while (is_digit(**at))
        ++*at;
    return (int)(*at - start);
}

bool cell_number(Cell cell, Reading *reading)
{
    char text[512];
    *reading = (Reading){0};
    if (cell.length == 0 || cell.length >= (int)sizeof text)
        return false;
    memcpy(text, cell.text, (size_t)cell.length);
    text[cell.length] = '\0';
    char *const first = text + (text[0] == '-' || text[0] == '+'), *at = first;
    const int whole = skip_digits(&at);
    if (whole == 0 && (cell_compare(cell_of(at), "inf") == 0 || cell_compare(cell_of(at), "infinity") == 0)) {
        reading->value = text[0] == '-' ? -INFINITY : INFINITY;
        return strlen(text) == (size_t)cell.length;
    }
    if (*at == '.' || *at == ',') {
        reading->mark = *at;
        *at++ = '.';
    }
    const int decimals = skip_digits(&at);
    reading->grouped = whole >= 1 && whole <= 3 && *first != '0' && decimals == 3 && !*at;
    if (lower(*at) == 'e' || lower(*at) == 'd') {
        *at++ = 'e';
        at += *at == '-' || *at == '+';
        if (skip_digits(&at) == 0)
            return false;
    }
    if (whole + decimals == 0 || at != text + cell.length)
        return false;
    reading->value = strtod_l(text, NULL, c_locale());
    return isfinite(reading->value);
}

bool row_has_numbers(const Row *row)
{
    Reading reading;
    for (int i = 0; i < row->count; i++)
        if (cell_number(row->cells[i], &reading))
            return true;
    return false;
}

bool cell_whole(Cell cell, int64_t *value)
{
    int digits = 0;
    for (*value = 0; digits < cell.length && is_digit(cell.text[digits]); digits++)
        if (__builtin_mul_overflow(*value, 10, value) ||
            __builtin_add_overflow(*value, cell.text[digits] - '0', value))
            return false;
    if (digits == cell.length)
        return digits > 0;
    Reading reading;
    if (!cell_number(cell, &reading) || reading.grouped || reading.mark == ',' || reading.value < 0 ||
        reading.value >= 0x1p53)
        return false;
    *value = (int64_t)reading.value;
    return (double)*value == reading.value;
}
