/* Runs the entries: first all compiling, in parallel; then the timing, one entry at a time. Both happen in
 * child processes, so that a crash or a hang costs one entry. This process never touches the GPU. */
#include "bench.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { REHEARSAL_SECONDS = 300 };

static volatile sig_atomic_t interrupted;

static void note_interrupt(__attribute__((unused)) int signal) { interrupted = 1; }

static void on_interrupt(void (*handler)(int))
{
    const struct sigaction action = {.sa_handler = handler};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

static pid_t spawn(void (*work)(void))
{
    (void)fflush(NULL);
    const pid_t child = fork();
    if (child < 0)
        fail("cannot start a process");
    if (child == 0) {
        on_interrupt(SIG_DFL);
        work();
        (void)fflush(NULL);
        _exit(0);
    }
    return child;
}

static int await(pid_t child)
{
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        kill(child, SIGKILL);
    return status;
}

void set_state(Curve *curve, State state, const char *note)
{
    curve->state = state;
    (void)snprintf(curve->note, sizeof curve->note, "%s", note);
}

static void *rehearse_one(void *curve)
{
    fail_into(curve, true);
    rehearse_shoal(curve);
    return NULL;
}

/* An ensemble of one cannot be made smaller. */
static bool needs_rehearsal(const Curve *curve)
{
    const Entry *entry = curve->entry;
    return curve->state == WAITING && !strcmp(entry->peer->name, "shoal") && entry->problem->model &&
           entry->problem->count > 1;
}

static void *rehearse_some(__attribute__((unused)) void *unused)
{
    static _Atomic int next;
    /* An entry that fails ends its thread, so each has one of its own. */
    for (int i = next++; i < bench->curve_count; i = next++) {
        Curve *curve = &bench->curves[i];
        pthread_t thread;
        if (needs_rehearsal(curve) && !pthread_create(&thread, NULL, rehearse_one, curve))
            pthread_join(thread, NULL);
    }
    return NULL;
}

static void find_gpu(void)
{
    shoal_device device;
    if (shoal_device_describe(SHOAL_GPU, 0, &device) == SHOAL_OK)
        (void)snprintf(bench->gpu, sizeof bench->gpu, "%s", device.name);
    else
        (void)snprintf(bench->no_gpu, sizeof bench->no_gpu, "%s", shoal_error_message());
}

static void rehearse(void)
{
    pthread_t threads[MAX_ENTRIES];
    int started = 0;
    alarm(REHEARSAL_SECONDS);
    while (started < bench->threads && started < MAX_ENTRIES &&
           !pthread_create(&threads[started], NULL, rehearse_some, NULL))
        started++;
    while (started > 0)
        pthread_join(threads[--started], NULL);
}

static void skip_absent(void)
{
    bool wants_gpu = false;
    for (Curve *curve = bench->curves; curve < bench->curves + bench->curve_count; curve++)
        wants_gpu |= curve->entry->peer->backend == SHOAL_GPU;
    if (wants_gpu)
        await(spawn(find_gpu));
    for (Curve *curve = bench->curves; curve < bench->curves + bench->curve_count; curve++) {
        const Peer *peer = curve->entry->peer;
        const Problem *problem = curve->entry->problem;
        if (problem->published && access(model_path(problem).text, F_OK))
            set_state(curve, SKIPPED, "its model is in no folder that --models names");
        else if (peer->backend == SHOAL_GPU && !bench->gpu[0])
            set_state(curve, SKIPPED, bench->no_gpu);
        else if (peer->module && access(peer_path(peer->module, ".so").text, F_OK))
            set_state(curve, SKIPPED, "not built (bench/README.md says how)");
    }
}

/* Compiles everything side by side. Returns false if Shoal's compiling crashed, or ran out of time. */
static bool prepare(bool with_references)
{
    skip_absent();
    const pid_t rehearsal = spawn(rehearse);
    for (Curve *curve = bench->curves; curve < bench->curves + bench->curve_count; curve++)
        if (curve->state == WAITING && curve->entry->peer->script)
            script_start(curve);
    if (with_references)
        attach_references();
    const int status = await(rehearsal);
    for (Curve *curve = bench->curves; curve < bench->curves + bench->curve_count; curve++)
        if (curve->state == WAITING && curve->entry->peer->script)
            script_await(curve);
    return status == 0;
}

bool fill_cache(void)
{
    bool filled = prepare(false);
    for (const Curve *curve = bench->curves; curve < bench->curves + bench->curve_count; curve++) {
        script_stop(curve);
        if (curve->state != WAITING)
            print_curve(curve);
        filled &= curve->state != FAILED;
    }
    return filled;
}

static Curve *next_curve(void)
{
    return bench->printed < bench->curve_count ? &bench->curves[bench->printed] : NULL;
}

/* A run that is killed leaves what it has measured. A failure to write is reported at the end. */
static void finish(const Curve *curve)
{
    (void)write_json();
    print_curve(curve);
    (void)fflush(stdout);
    bench->printed++;
}

static void measure_rest(void)
{
    for (Curve *curve = next_curve(); curve; curve = next_curve()) {
        if (curve->state == WAITING) {
            const double start = seconds_now();
            fail_into(curve, false);
            alarm(bench->patience);
            curve->entry->peer->run(curve);
            alarm(0);
            curve->elapsed = seconds_now() - start;
            curve->state = MEASURED;
        }
        finish(curve);
    }
}

static void blame(Curve *curve, int status)
{
    const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    const char *why = signal ? strsignal(signal) : "exited";
    if (curve->state != FAILED)
        set_state(curve, FAILED, signal == SIGALRM ? "out of time (see --patience)" : why);
    script_stop(curve);
    finish(curve);
}

/* An interrupt ends the timing, and keeps what has been measured. */
bool run_entries(void)
{
    const double start = seconds_now();
    prepare(true);
    bench->preparation = seconds_now() - start;
    print_heading();
    on_interrupt(note_interrupt);
    while (next_curve() && !interrupted) {
        const int status = await(spawn(measure_rest));
        if (next_curve() && !interrupted)
            blame(next_curve(), status);
    }
    for (const Curve *curve = bench->curves; curve < bench->curves + bench->curve_count; curve++)
        script_stop(curve);
    bench->elapsed = seconds_now() - start;
    return !interrupted;
}
