/* Finds a file's encoding, and rewrites it as plain UTF-8. */
#include "base/error.h"
#include "base/util.h"
#include "io/read/bytes.h"

#include <errno.h>
#include <iconv.h>
#include <inttypes.h>
#include <string.h>

typedef struct Encoding {
    const char *name; /* for iconv */
    size_t width;     /* bytes in a code unit */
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
                   {"CDF\x01", "in netCDF 3 format; save it as netCDF 4"},
                   {"CDF\x02", "in netCDF 3 format; save it as netCDF 4"},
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
        return (Encoding){bytes->data[0] ? "UTF-32LE" : "UTF-32BE", 4};
    if (starts_with(bytes, "\xff\xfe", 2) || starts_with(bytes, "\xfe\xff", 2))
        return (Encoding){bytes->data[0] == '\xff' ? "UTF-16LE" : "UTF-16BE", 2};
    const size_t pairs = (size_t)min_i64((int64_t)bytes->length, 1024) / 2;
    size_t zeros[2] = {0, 0};
    for (size_t i = 0; i < 2 * pairs; i++)
        zeros[i % 2] += bytes->data[i] == 0;
    if ((2 * zeros[0] > pairs) == (2 * zeros[1] > pairs))
        return (Encoding){"UTF-8", 1};
    return (Encoding){zeros[0] > zeros[1] ? "UTF-16BE" : "UTF-16LE", 2};
}

/* The length of the start that is ASCII, in whole words. It stops sooner at a control character that
 * copy_plain changes. */
static size_t plain_length(const char *text, size_t length)
{
    const uint64_t ones = UINT64_C(0x0101010101010101), tops = 0x80 * ones;
    size_t at = 0;
    for (uint64_t word = 0; at + sizeof word <= length; at += sizeof word) {
        memcpy(&word, text + at, sizeof word);
        if ((word | ((word ^ '\r' * ones) - ones) | ((word ^ 0x1a * ones) - ones)) & tops)
            break;
    }
    return at;
}

/* The bytes of the character at `at`, or 0 if it is not UTF-8. */
static size_t character_length(const uint8_t *at, const uint8_t *end)
{
    if (*at < 0xc2 || *at > 0xf4)
        return *at < 0x80;
    const ptrdiff_t length = 2 + (*at >= 0xe0) + (*at >= 0xf0);
    for (ptrdiff_t i = 1; i < length; i++)
        if (i == end - at || (at[i] & 0xc0) != 0x80)
            return 0;
    return (size_t)length;
}

static const uint8_t *skip_utf8(const uint8_t *at, const uint8_t *end)
{
    while ((at += plain_length((const char *)at, (size_t)(end - at))) < end && character_length(at, end))
        at += character_length(at, end);
    return at;
}

/* Each byte that is no part of a UTF-8 character is read as Latin-1, so a stray one spoils nothing else. */
static shoal_code mend_utf8(Text *bytes)
{
    const uint8_t *at = (const uint8_t *)bytes->data, *end = at + bytes->length, *stray = skip_utf8(at, end);
    if (stray == end)
        return SHOAL_OK;
    Text text = {0};
    for (; stray < end; at = stray + 1, stray = skip_utf8(at, end)) {
        text_append(&text, at, (size_t)(stray - at));
        text_append(&text, (uint8_t[]){0xc0 | *stray >> 6, 0x80 | (*stray & 0x3f)}, 2);
    }
    text_append(&text, at, (size_t)(end - at));
    text_free(bytes);
    *bytes = text;
    return text.failed ? FAIL_MEMORY() : SHOAL_OK;
}

/* A code unit that is no character, such as half of a surrogate pair, becomes U+FFFD. */
static shoal_code recode(Text *bytes, Encoding encoding)
{
    if (bytes->length % encoding.width != 0)
        return FAIL(SHOAL_ERROR_INPUT, "the file ends in the middle of a UTF-%zu character",
                    8 * encoding.width);
    iconv_t converter = iconv_open("UTF-8", encoding.name);
    if ((intptr_t)converter == -1)
        return FAIL(SHOAL_ERROR_SYSTEM, "the C library cannot convert %s: %s", encoding.name,
                    strerror(errno));
    Text text = {0};
    char *from = bytes->data, chunk[16384];
    for (size_t left = bytes->length; left > 0;) {
        char *to = chunk;
        size_t room = sizeof chunk;
        const bool invalid = iconv(converter, &from, &left, &to, &room) == (size_t)-1 && errno != E2BIG;
        text_append(&text, chunk, (size_t)(to - chunk));
        if (invalid) {
            text_append(&text, "\ufffd", 3);
            from += encoding.width, left -= encoding.width;
        }
    }
    iconv_close(converter);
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
    for (size_t at = 0; at < text->length;) {
        const size_t plain = plain_length(text->data + at, text->length - at);
        if (to != text->data + at)
            memmove(to, text->data + at, plain);
        to += plain;
        at += plain;
        for (const size_t end = at + sizeof(uint64_t); at < end && at < text->length;)
            at += copy_plain(text->data + at, &to);
    }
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

int64_t count_lines(const char *start, const char *end)
{
    int64_t lines = 0;
    for (; end - start >= 64; start += 64) {
        uint8_t block = 0; /* a narrow sum of a fixed count, which compilers vectorise */
        for (int i = 0; i < 64; i++)
            block += start[i] == '\n';
        lines += block;
    }
    for (; start < end; start++)
        lines += *start == '\n';
    return lines;
}

static shoal_code check_text(const Text *text)
{
    TRY(refuse_binary(text));
    const char *end = text->data + text->length;
    for (const char *at = text->data, *stop; end - at > MAX_LINE_BYTES; at = stop + 1)
        if (!(stop = memrchr(at, '\n', MAX_LINE_BYTES + 1)))
            return FAIL(SHOAL_ERROR_INPUT, "line %" PRId64 " is longer than the limit of 1 MiB",
                        count_lines(text->data, at) + 1);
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
    TRY(encoding.width > 1 ? recode(bytes, encoding) : mend_utf8(bytes));
    make_plain(bytes);
    return bytes->failed ? FAIL_MEMORY() : check_text(bytes);
}
