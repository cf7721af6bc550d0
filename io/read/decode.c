/* Finds a file's encoding, and rewrites it as plain UTF-8. */
#include "base/error.h"
#include "base/util.h"
#include "io/read/bytes.h"

#include <inttypes.h>
#include <string.h>

typedef struct Encoding {
    size_t width; /* bytes in a code unit */
    bool big_endian;
} Encoding;

static bool starts_with(const Text *bytes, const char *magic, size_t length)
{
    return bytes->length >= length && memcmp(bytes->data, magic, length) == 0;
}

static shoal_code refuse_other_formats(const Text *bytes)
{
    static const struct {
        const char *magic, *advice;
    } formats[] = {{"\x1f\x8b", "compressed with gzip; unpack it, or pass <(zcat FILE)"},
                   {"\x28\xb5\x2f\xfd", "compressed with zstd; unpack it"},
                   {"\xfd\x37zXZ", "compressed with xz; unpack it"},
                   {"BZh91AY", "compressed with bzip2; unpack it"},
                   {"PK\x03\x04", "a workbook or zip archive; save it as CSV"},
                   {"\xd0\xcf\x11\xe0", "an Excel workbook; save it as CSV"},
                   {"\x93NUMPY", "a NumPy array; save it as CSV or HDF5"},
                   {"PAR1\x15", "in Parquet format; save it as CSV or HDF5"},
                   {"<?xml", "XML; save it as CSV"}};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (starts_with(bytes, formats[i].magic, strlen(formats[i].magic)))
            return FAIL(SHOAL_ERROR_INPUT, "the file is %s", formats[i].advice);
    return SHOAL_OK;
}

/* Without a byte-order mark, UTF-16 shows by its zeros, since tables are mostly ASCII. */
static Encoding find_encoding(const Text *bytes)
{
    if (starts_with(bytes, "\xff\xfe\0\0", 4) || starts_with(bytes, "\0\0\xfe\xff", 4))
        return (Encoding){4, bytes->data[0] == 0};
    if (starts_with(bytes, "\xff\xfe", 2) || starts_with(bytes, "\xfe\xff", 2))
        return (Encoding){2, bytes->data[0] == '\xfe'};
    const size_t pairs = (size_t)min_i64((int64_t)bytes->length, 1024) / 2;
    size_t zeros[2] = {0, 0};
    for (size_t i = 0; i < 2 * pairs; i++)
        zeros[i % 2] += bytes->data[i] == 0;
    const bool wide = (2 * zeros[0] > pairs) != (2 * zeros[1] > pairs);
    return (Encoding){wide ? 2 : 1, zeros[0] > zeros[1]};
}

static bool is_utf8(const Text *bytes)
{
    const uint8_t *at = (const uint8_t *)bytes->data, *end = at + bytes->length;
    while (at < end) {
        const uint8_t lead = *at++;
        if (lead < 0x80)
            continue;
        if (lead < 0xc2 || lead > 0xf4)
            return false;
        for (int more = 1 + (lead >= 0xe0) + (lead >= 0xf0); more > 0; more--)
            if (at == end || (*at++ & 0xc0) != 0x80)
                return false;
    }
    return true;
}

static uint32_t unit_at(const Text *bytes, Encoding encoding, size_t at)
{
    uint32_t unit = 0;
    for (size_t i = 0; i < encoding.width && at + encoding.width <= bytes->length; i++)
        unit = unit << 8 | (uint8_t)bytes->data[at + (encoding.big_endian ? i : encoding.width - 1 - i)];
    return unit;
}

static void append_utf8(Text *text, uint32_t point)
{
    static const uint8_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    const int more = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    uint8_t bytes[4] = {(uint8_t)(leads[more] | point >> 6 * more)};
    for (int i = 1; i <= more; i++)
        bytes[i] = 0x80 | (point >> 6 * (more - i) & 0x3f);
    text_append(text, bytes, (size_t)more + 1);
}

/* Units of one byte are Latin-1. */
static shoal_code recode(Text *bytes, Encoding encoding)
{
    if (bytes->length % encoding.width != 0)
        return FAIL(SHOAL_ERROR_INPUT, "the file ends in the middle of a UTF-%zu character",
                    8 * encoding.width);
    Text text = {0};
    for (size_t at = 0; at < bytes->length; at += encoding.width) {
        uint32_t point = unit_at(bytes, encoding, at);
        if (encoding.width == 2 && point >> 10 == 0x36 && unit_at(bytes, encoding, at + 2) >> 10 == 0x37) {
            at += 2;
            point = 0x10000 + ((point & 0x3ff) << 10 | (unit_at(bytes, encoding, at) & 0x3ff));
        }
        append_utf8(&text, point > 0x10ffff || point >> 11 == 0x1b ? 0xfffd : point);
    }
    text_free(bytes);
    *bytes = text;
    return text.failed ? FAIL_MEMORY() : SHOAL_OK;
}

/* Copies one byte, or the plain form of a character. Gives the bytes that it took. */
static size_t copy_plain(const char *from, char **to)
{
    static const struct {
        const char *fancy;
        char plain;
    } forms[] = {{"\r\r\n", '\n'}, {"\r\n", '\n'},  {"\r", '\n'},  {"\u00a0", ' '}, {"\u202f", ' '},
                 {"\u2009", ' '},  {"\u2212", '-'}, {"\ufeff", 0}, {"\u200b", 0},   {"\x1a", 0}};
    for (size_t i = 0; (*from & 0x80 || *from == '\r' || *from == '\x1a') && i < COUNT_OF(forms); i++) {
        if (*from == forms[i].fancy[0] && strncmp(from, forms[i].fancy, strlen(forms[i].fancy)) == 0) {
            if (forms[i].plain)
                *(*to)++ = forms[i].plain;
            return strlen(forms[i].fancy);
        }
    }
    *(*to)++ = *from;
    return 1;
}

static void make_plain(Text *text)
{
    char *to = text->data;
    for (size_t at = 0; at < text->length;)
        at += copy_plain(text->data + at, &to);
    text->length = (size_t)(to - text->data);
    text_append(text, "\n", 1);
}

static shoal_code refuse_binary(const Text *text)
{
    const int64_t sampled = min_i64((int64_t)text->length, 1024);
    int64_t controls = 0;
    for (int64_t i = 0; i < sampled; i++)
        controls += (uint8_t)text->data[i] < '\t';
    return controls > 4 + sampled / 64 ? FAIL(SHOAL_ERROR_INPUT, "the file is not text") : SHOAL_OK;
}

shoal_code bytes_check_start(const Text *bytes)
{
    TRY(refuse_other_formats(bytes));
    return find_encoding(bytes).width == 1 ? refuse_binary(bytes) : SHOAL_OK;
}

static shoal_code check_text(const Text *text)
{
    TRY(refuse_binary(text));
    const char *end = text->data + text->length;
    int64_t line = 1;
    for (const char *at = text->data, *stop; (stop = memchr(at, '\n', (size_t)(end - at)));
         at = stop + 1, line++)
        if (stop - at > MAX_LINE_BYTES)
            return FAIL(SHOAL_ERROR_INPUT, "line %" PRId64 " is longer than the limit of 1 MiB", line);
    return strspn(text->data, " \t\n") == text->length ? FAIL(SHOAL_ERROR_INPUT, "the file is empty")
                                                       : SHOAL_OK;
}

shoal_code bytes_decode(Text *bytes)
{
    TRY(refuse_other_formats(bytes));
    if (bytes->length == 0)
        return FAIL(SHOAL_ERROR_INPUT, "the file is empty");
    const Encoding encoding = find_encoding(bytes);
    if (starts_with(bytes, "\xef\xbb\xbf", 3))
        memmove(bytes->data, bytes->data + 3, (bytes->length -= 3) + 1);
    if (encoding.width > 1 || !is_utf8(bytes))
        TRY(recode(bytes, encoding));
    make_plain(bytes);
    return bytes->failed ? FAIL_MEMORY() : check_text(bytes);
}
