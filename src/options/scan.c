#include "options/scan.h"

#include "base/error.h"
#include "base/text.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char DIGITS[] = "0123456789";

static Piece trimmed(const char *text, size_t length)
{
    length = trim_spaces(&text, length);
    return (Piece){text, length};
}

Piece piece_of(const char *text) { return trimmed(text, strlen(text)); }

bool piece_is(Piece piece, const char *word)
{
    return piece.text && piece.length == strlen(word) && !memcmp(piece.text, word, piece.length);
}

size_t piece_count(Piece piece, char separator)
{
    size_t count = piece.text != NULL;
    for (size_t i = 0; piece.text && i < piece.length; i++)
        count += piece.text[i] == separator;
    return count;
}

Piece piece_take(Piece *rest, char separator)
{
    const Piece whole = *rest;
    const char *end = whole.text ? memchr(whole.text, separator, whole.length) : NULL;
    if (!end) {
        *rest = (Piece){0};
        return whole;
    }
    const size_t length = (size_t)(end - whole.text);
    *rest = trimmed(end + 1, whole.length - length - 1);
    return trimmed(whole.text, length);
}

shoal_code scan_pieces(Piece piece, char separator, size_t least, size_t most, const char *syntax,
                       Piece *pieces)
{
    const size_t count = piece_count(piece, separator);
    for (size_t i = 0; i < most; i++)
        pieces[i] = piece_take(&piece, separator);
    return count < least || count > most ? FAIL(SHOAL_ERROR_USAGE, "expected %s", syntax) : SHOAL_OK;
}

shoal_code scan_word(Piece piece, Word *word)
{
    word->text[0] = '\0';
    if (piece.length >= sizeof word->text)
        return FAIL(SHOAL_ERROR_USAGE, "'%.20s...' is too long for a name or a number", piece.text);
    if (piece.length > 0)
        memcpy(word->text, piece.text, piece.length);
    word->text[piece.length] = '\0';
    return SHOAL_OK;
}

static const char *skip_sign(const char *text) { return text + (*text == '+' || *text == '-'); }

/* Narrower than strtod, which also takes hexadecimal, "nan" and leading blanks. */
static bool is_decimal(const char *text)
{
    text = skip_sign(text);
    size_t digits = strspn(text, DIGITS);
    text += digits;
    if (*text == '.') {
        const size_t decimals = strspn(++text, DIGITS);
        digits += decimals;
        text += decimals;
    }
    if (digits > 0 && (*text == 'e' || *text == 'E')) {
        text = skip_sign(text + 1);
        digits = strspn(text, DIGITS);
        text += digits;
    }
    return digits > 0 && !*text;
}

static shoal_code check_decimal(const char *text)
{
    if (is_decimal(text))
        return SHOAL_OK;
    if (!*text)
        return FAIL(SHOAL_ERROR_USAGE, "a number is missing");
    return FAIL(SHOAL_ERROR_USAGE, "'%s' is not a number%s", text,
                strchr(text, ',') ? "; one value is expected here, with a point for decimals" : "");
}

shoal_code scan_real(Piece piece, double *value)
{
    Word word;
    TRY(scan_word(piece, &word));
    if (!strcmp(skip_sign(word.text), "inf")) {
        *value = word.text[0] == '-' ? -INFINITY : INFINITY;
        return SHOAL_OK;
    }
    TRY(check_decimal(word.text));
    errno = 0;
    *value = strtod_l(word.text, NULL, c_locale());
    if (errno == ERANGE && (isinf(*value) || *value == 0))
        return FAIL(SHOAL_ERROR_USAGE, "'%s' is too %s for double precision", word.text,
                    *value == 0 ? "small" : "large");
    return SHOAL_OK;
}

static bool push_digit(uint64_t *value, int digit)
{
    return !__builtin_mul_overflow(*value, 10, value) && !__builtin_add_overflow(*value, digit, value);
}

/* Reads the digits itself: a double would round 9007199254740993, and make 1.00000000000000001 whole. */
shoal_code scan_unsigned(Piece piece, uint64_t *value)
{
    enum { FAR = 1000 }; /* larger than the number of digits in any Word */
    Word word;
    TRY(scan_word(piece, &word));
    TRY(check_decimal(word.text));
    const char *digit = skip_sign(word.text), *end = digit + strcspn(digit, "eE");
    const long exponent = *end ? strtol(end + 1, NULL, 10) : 0;
    long places = (long)strspn(digit, DIGITS) + (exponent > FAR ? FAR : exponent < -FAR ? -FAR : exponent);
    bool fits = true;
    *value = 0;
    for (; digit < end; digit++) {
        if (*digit == '.')
            continue;
        if (places-- > 0)
            fits = fits && push_digit(value, *digit - '0');
        else if (*digit != '0')
            return FAIL(SHOAL_ERROR_USAGE, "'%s' is not a whole number", word.text);
    }
    for (; places > 0; places--)
        fits = fits && push_digit(value, 0);
    if (word.text[0] == '-' && (*value > 0 || !fits))
        return FAIL(SHOAL_ERROR_USAGE, "'%s' cannot be negative", word.text);
    return fits ? SHOAL_OK : FAIL(SHOAL_ERROR_USAGE, "'%s' is too large", word.text);
}

static shoal_code scan_at_most(Piece piece, uint64_t most, uint64_t *value)
{
    TRY(scan_unsigned(piece, value));
    if (*value > most)
        return FAIL(SHOAL_ERROR_USAGE, "'%.*s' is too large", (int)piece.length, piece.text);
    return SHOAL_OK;
}

shoal_code scan_count(Piece piece, int64_t *value)
{
    uint64_t wide = 0;
    TRY(scan_at_most(piece, INT64_MAX, &wide));
    *value = (int64_t)wide;
    return SHOAL_OK;
}

shoal_code scan_int(Piece piece, int *value)
{
    uint64_t wide = 0;
    TRY(scan_at_most(piece, INT_MAX, &wide));
    *value = (int)wide;
    return SHOAL_OK;
}

shoal_code scan_list(Piece piece, Doubles *list)
{
    const size_t count = piece_count(piece, ',');
    *list = (Doubles){calloc(count + 1, sizeof(double)), (int64_t)count, (int64_t)count};
    if (!list->values)
        return FAIL_MEMORY();
    for (size_t i = 0; i < count; i++)
        TRY(scan_real(piece_take(&piece, ','), &list->values[i]));
    return SHOAL_OK;
}

shoal_code scan_choice(Piece piece, const char *what, const char *const *choices, int *index)
{
    Word word;
    TRY(scan_word(piece, &word));
    Nearest nearest = {.wanted = word.text};
    for (*index = 0; choices[*index]; ++*index) {
        if (!strcmp(choices[*index], word.text))
            return SHOAL_OK;
        nearest_offer(&nearest, choices[*index]);
    }
    Text all = {0};
    for (int i = 0; choices[i]; i++)
        text_printf(&all, "%s%s", i == 0 ? "" : choices[i + 1] ? ", " : " or ", choices[i]);
    if (nearest.distance <= 2)
        error_set("unknown %s '%s'; did you mean '%s'? (%s)", what, word.text, nearest.best, text_get(&all));
    else
        error_set("unknown %s '%s'; choose %s", what, word.text, text_get(&all));
    text_free(&all);
    return SHOAL_ERROR_USAGE;
}
