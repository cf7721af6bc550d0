#include "command.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

static bool muted;

void output_mute(void) { muted = true; }

void say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!muted)
        (void)vprintf(format, arguments);
    va_end(arguments);
}

void notify(const char *prefix, const char *lines)
{
    (void)fflush(stdout); /* keeps the order when both streams go to one file */
    while (!muted && *lines) {
        const size_t length = strcspn(lines, "\n");
        (void)fprintf(stderr, "%s%.*s\n", prefix, (int)length, lines);
        lines += length + (lines[length] == '\n');
    }
}

int complain(int status, const char *format, ...)
{
    char message[10000] = "shoal: error: ";
    const size_t used = strlen(message);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message + used, sizeof message - used, format, arguments);
    va_end(arguments);
    notify("", message);
    return status;
}

int complain_of(shoal_code code)
{
    return complain(code == SHOAL_ERROR_USAGE ? EXIT_USAGE : EXIT_ERROR, "%s", shoal_error_message());
}

int output_finish(int status)
{
    if (fflush(stdout) != 0)
        return complain(EXIT_ERROR, "cannot write to standard output: %s", strerror(errno));
    return ferror(stdout) ? complain(EXIT_ERROR, "cannot write to standard output") : status;
}

Figure figure_count(int64_t count)
{
    Figure digits, figure = {""};
    const int length = snprintf(digits.text, sizeof digits.text, "%" PRId64, count);
    for (int from = 0, to = 0; from < length; from++) {
        if (from > (count < 0) && (length - from) % 3 == 0)
            figure.text[to++] = ',';
        figure.text[to++] = digits.text[from];
    }
    return figure;
}

Figure figure_scaled(double value, const char *unit)
{
    static const char *const prefixes[] = {"", "k", "M", "G", "T", "P", "E"};
    size_t power = 0;
    for (; value >= 999.5 && power + 1 < sizeof prefixes / sizeof *prefixes; power++)
        value /= 1000;
    Figure figure;
    (void)snprintf(figure.text, sizeof figure.text, "%.3g%s%s%s", value, power || *unit ? " " : "",
                   prefixes[power], unit);
    return figure;
}

Figure figure_duration(double seconds)
{
    const long whole = seconds < 1e15 ? (long)(seconds + 0.5) : (long)1e15;
    Figure figure;
    if (seconds < 0.9995)
        (void)snprintf(figure.text, sizeof figure.text, "%.3g ms", 1000 * seconds);
    else if (whole < 60)
        (void)snprintf(figure.text, sizeof figure.text, "%.3g s", seconds);
    else if (whole < 3600)
        (void)snprintf(figure.text, sizeof figure.text, "%ld min %ld s", whole / 60, whole % 60);
    else
        (void)snprintf(figure.text, sizeof figure.text, "%ld h %ld min", whole / 3600, whole / 60 % 60);
    return figure;
}
