/* What happens beside a run: the progress bar, notices, and signals. */
#include "run.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

static volatile sig_atomic_t interrupted, working;

static struct {
    bool wanted, drawn;
    double started;     /* when the first report came; 0 before it */
    int64_t first_done; /* what it said, which includes resumed work */
} bar;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* `timeout` and `mpirun` deliver one request twice, so only a signal that comes well after the first kills.
 */
static void on_signal(int number)
{
    static volatile double first;
    if (!interrupted) {
        first = now();
        interrupted = 1;
        alarm(1);
    } else if (now() - first > 2) {
        (void)signal(number, SIG_DFL);
        (void)raise(number);
    }
}

/* Nothing can cancel a compiler, and until the work begins there is nothing to lose. */
static void on_alarm(int number)
{
    (void)number;
    static const char message[] = "shoal: error: interrupted before the work began\n";
    if (working)
        return;
    const ssize_t ignored = write(STDERR_FILENO, message, sizeof message - 1);
    (void)ignored;
    _exit(EXIT_ERROR);
}

static void catch_signals(void)
{
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART}, hangup;
    (void)sigfillset(&action.sa_mask);
    (void)sigaction(SIGINT, &action, NULL);
    (void)sigaction(SIGTERM, &action, NULL);
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) /* ignored under nohup */
        (void)sigaction(SIGHUP, &action, NULL);
    action.sa_handler = on_alarm;
    (void)sigaction(SIGALRM, &action, NULL);
}

static void clear_bar(void)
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

void watch_notices(shoal_solver *solver)
{
    const char *notices = shoal_solver_take_notices(solver);
    if (*notices) {
        clear_bar();
        notify("shoal: ", notices);
    }
}

static int on_progress(int64_t done, int64_t total, void *solver)
{
    working = 1;
    watch_notices(solver);
    if (bar.started == 0) {
        bar.started = now();
        bar.first_done = done;
    }
    const double elapsed = now() - bar.started;
    if (bar.wanted && total > 0 && elapsed > 0.25) /* a short run needs no bar */
        draw_bar(done, total, elapsed);
    return interrupted;
}

shoal_code watch_start(shoal_solver *solver, bool show_bar)
{
    const char *terminal = getenv("TERM");
    bar.wanted = show_bar && isatty(STDERR_FILENO) && !(terminal && !strcmp(terminal, "dumb"));
    bar.started = 0;
    catch_signals();
    return shoal_solver_set_progress(solver, on_progress, solver);
}

bool watch_stop(void)
{
    working = 1;
    clear_bar();
    return interrupted;
}
