/* The progress bar, on standard error. */
#include "command.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

static struct {
    bool wanted, drawn;
    double started;     /* when the first report came; 0 before it */
    int64_t first_done; /* what it said, which includes resumed work */
} bar;

double seconds_now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

void bar_clear(void)
{
    if (bar.drawn)
        (void)fputs("\r\033[K", stderr);
    bar.drawn = false;
}

static int terminal_columns(void)
{
    struct winsize size;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

static void draw_bar(int64_t done, int64_t total, double elapsed)
{
    enum { CELLS = 24 };
    const double share = (double)done / (double)total;
    char cells[CELLS + 1] = "", left[64] = "", line[192];
    for (int i = 0; i < CELLS; i++)
        cells[i] = (char)(i < (int)(share * CELLS) ? '#' : '.');
    if (done > bar.first_done) {
        const double seconds = elapsed * (double)(total - done) / (double)(done - bar.first_done);
        (void)snprintf(left, sizeof left, "%s left  ", figure_duration((double)(int64_t)seconds + 1).text);
    }
    (void)snprintf(line, sizeof line, "[%s] %3d%%  %s%s of %s", cells, (int)(100 * share), left,
                   figure_count(done).text, figure_count(total).text);
    (void)fprintf(stderr, "\r%.*s\033[K", terminal_columns() - 1, line);
    bar.drawn = true;
}

void bar_start(bool wanted)
{
    const char *terminal = getenv("TERM");
    bar.wanted = wanted && isatty(STDERR_FILENO) && !(terminal && !strcmp(terminal, "dumb"));
    bar.started = 0;
}

void bar_show(int64_t done, int64_t total)
{
    if (bar.started == 0) {
        bar.started = seconds_now();
        bar.first_done = done;
    }
    const double elapsed = seconds_now() - bar.started;
    if (bar.wanted && total > 0 && elapsed > 0.25) /* a short run needs no bar */
        draw_bar(done, total, elapsed);
}
