/* What happens beside a run: the progress bar, notices, and signals. */
#include "run.h"

#include <signal.h>
#include <unistd.h>

static volatile sig_atomic_t interrupted, working;

/* `timeout` and `mpirun` deliver one request twice, so only a signal that comes well after the first kills.
 */
static void on_signal(int number)
{
    static volatile double first;
    if (!interrupted) {
        first = seconds_now();
        interrupted = 1;
        alarm(1);
    } else if (seconds_now() - first > 2) {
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

void watch_notices(shoal_solver *solver)
{
    const char *notices = shoal_solver_take_notices(solver);
    if (*notices) {
        bar_clear();
        notify("shoal: ", notices);
    }
}

static int on_progress(int64_t done, int64_t total, void *solver)
{
    working = 1;
    watch_notices(solver);
    bar_show(done, total);
    return interrupted;
}

shoal_code watch_start(shoal_solver *solver, bool show_bar)
{
    bar_start(show_bar);
    catch_signals();
    return shoal_solver_set_progress(solver, on_progress, solver);
}

bool watch_stop(void)
{
    working = 1;
    bar_clear();
    return interrupted;
}
