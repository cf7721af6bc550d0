/* Walks over the lines of a text without changing it. */
#ifndef SHOAL_ARCHIVE_LINES_H
#define SHOAL_ARCHIVE_LINES_H

#include <stdbool.h>
#include <string.h>

typedef struct Line {
    const char *text; /* NULL after the last line */
    size_t length;
} Line;

static inline Line line_first(const char *text) { return (Line){text[0] ? text : NULL, strcspn(text, "\n")}; }

static inline Line line_next(Line line)
{
    return line_first(line.text + line.length + (line.text[line.length] != '\0'));
}

static inline bool line_equals(Line a, Line b)
{
    return a.length == b.length && (a.length == 0 || !memcmp(a.text, b.text, a.length));
}

#endif
