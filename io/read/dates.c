/* Dates and times of day in the extended form of ISO 8601. */
#include "io/read/cells.h"

#include <time.h>

typedef struct Cursor {
    const char *at, *end;
} Cursor;

static bool take_mark(Cursor *cursor, char mark)
{
    const bool there = cursor->at < cursor->end && *cursor->at == mark;
    cursor->at += there;
    return there;
}

static bool take_field(Cursor *cursor, int digits, int most, int *value)
{
    for (*value = 0; digits > 0; digits--, cursor->at++) {
        if (cursor->at == cursor->end || *cursor->at < '0' || *cursor->at > '9')
            return false;
        *value = 10 * *value + (*cursor->at - '0');
    }
    return *value <= most;
}

/* A month alone stands for its first day. */
static bool take_day(Cursor *cursor, Date *date)
{
    int year = 0, month = 0, day = 1;
    if (!take_field(cursor, 4, 9999, &year) || !take_mark(cursor, '-') || !take_field(cursor, 2, 12, &month))
        return false;
    if (cursor->at < cursor->end && !(take_mark(cursor, '-') && take_field(cursor, 2, 31, &day)))
        return false;
    struct tm fields = {.tm_year = year - 1900, .tm_mon = month - 1, .tm_mday = day};
    date->seconds = timegm(&fields);
    return fields.tm_mon == month - 1; /* timegm carries 30 February over into March */
}

static bool take_time(Cursor *cursor, Date *date)
{
    int hours = 0, minutes = 0, seconds = 0, digit = 0;
    if (!take_field(cursor, 2, 24, &hours) || !take_mark(cursor, ':') || !take_field(cursor, 2, 59, &minutes))
        return false;
    if (take_mark(cursor, ':') && !take_field(cursor, 2, 60, &seconds))
        return false;
    date->seconds += 3600 * hours + 60 * minutes + seconds;
    double scale = 1;
    for (const bool has_fraction = take_mark(cursor, '.'); has_fraction && take_field(cursor, 1, 9, &digit);)
        date->fraction += digit / (scale *= 10);
    return true;
}

static bool take_zone(Cursor *cursor, Date *date)
{
    int hours = 0, minutes = 0;
    date->zoned = cursor->at < cursor->end;
    if (!date->zoned || take_mark(cursor, 'Z'))
        return true;
    const bool west = take_mark(cursor, '-');
    if ((!west && !take_mark(cursor, '+')) || !take_field(cursor, 2, 23, &hours))
        return false;
    if ((take_mark(cursor, ':') || cursor->at < cursor->end) && !take_field(cursor, 2, 59, &minutes))
        return false;
    date->seconds += (int64_t)(west ? 1 : -1) * (3600 * hours + 60 * minutes);
    return true;
}

bool cell_date(Cell cell, Date *date)
{
    Cursor cursor = {cell.text, cell.text + cell.length};
    *date = (Date){0};
    if (!take_day(&cursor, date))
        return false;
    if ((take_mark(&cursor, 'T') || take_mark(&cursor, ' ')) &&
        !(take_time(&cursor, date) && take_zone(&cursor, date)))
        return false;
    return cursor.at == cursor.end;
}
