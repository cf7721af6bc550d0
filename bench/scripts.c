/* Peers in Python. Each entry has a process, or one for each tolerance, which compiles while the others do,
 * and then waits for jobs. peers/channel.py describes what the two sides say. */
#include "bench.h"

#include <limits.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* A script may compile for so many times the patience, counted from its start. */
enum { COMPILE_PATIENCE = 5 };

static struct Worker {
    pid_t pid;
    int socket;
    double deadline;
} workers[MAX_ENTRIES][MAX_POINTS];

static int worker_count(const Entry *entry)
{
    return entry->peer->per_tolerance ? entry->digits[1] - entry->digits[0] + 1 : 1;
}

static void transfer(bool sending, int socket, void *data, int64_t doubles)
{
    char *next = data, *end = next + doubles * (int64_t)sizeof(double);
    while (next < end) {
        const ssize_t moved = sending ? send(socket, next, (size_t)(end - next), MSG_NOSIGNAL)
                                      : recv(socket, next, (size_t)(end - next), 0);
        if (moved <= 0)
            fail("its script stopped");
        next += moved;
    }
}

static void send_network(const Problem *problem, int socket)
{
    Oscillators all = oscillators_open(problem);
    double sizes[] = {(double)all.network.agents, (double)all.links};
    double *ends = allocate(2 * all.links, sizeof *ends);
    for (int64_t from = 0; from < all.network.agents; from++) {
        for (int64_t k = all.network.offsets[from]; k < all.network.offsets[from + 1]; k++) {
            ends[k] = (double)from;
            ends[all.links + k] = all.network.neighbours[k];
        }
    }
    transfer(true, socket, sizes, LENGTH(sizes));
    transfer(true, socket, all.omega, all.network.agents);
    transfer(true, socket, all.theta, all.network.agents);
    transfer(true, socket, ends, 2 * all.links);
    transfer(true, socket, all.weights, all.links);
    free(ends);
    oscillators_close(&all);
}

static void start_worker(Curve *curve, int index)
{
    struct Worker *worker = &workers[curve - bench->curves][index];
    const Entry *entry = curve->entry;
    const Problem *problem = entry->problem;
    const char *python = getenv("SHOAL_BENCH_PYTHON");
    const double rtol = rtol_of(entry->digits[0] + index);
    Path script = peer_path(entry->peer->script, ".py");
    char count[32], tolerances[64];
    (void)snprintf(count, sizeof count, "%lld", (long long)curve->count);
    (void)snprintf(tolerances, sizeof tolerances, "%g,%g", rtol, atol_of(problem, rtol));
    char *argv[] = {(char *)(python ? python : "python3"),
                    script.text,
                    entry->peer->backend == SHOAL_GPU ? "gpu" : "cpu",
                    (char *)(problem->system ? problem->system : problem->name),
                    (char *)entry->options,
                    count,
                    tolerances,
                    NULL};
    int ends[2];
    posix_spawn_file_actions_t actions;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) || posix_spawn_file_actions_init(&actions))
        fail("cannot open a socket pair");
    if (posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO) ||
        posix_spawnp(&worker->pid, argv[0], &actions, NULL, argv, environ)) {
        worker->pid = 0;
        set_state(curve, SKIPPED, "Python is not installed");
    }
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    worker->socket = ends[0];
    worker->deadline = seconds_now() + COMPILE_PATIENCE * (double)bench->patience;
    if (problem->network && worker->pid > 0)
        send_network(problem, worker->socket);
}

void script_start(Curve *curve)
{
    for (int i = 0; i < worker_count(curve->entry); i++)
        start_worker(curve, i);
}

/* Reads a line, which is empty if the other side has gone, or is silent until the deadline. */
static void read_line(const struct Worker *worker, char *line, size_t size)
{
    struct pollfd waiting = {worker->socket, POLLIN, 0};
    const int milliseconds = (int)fmin(fmax(1e3 * (worker->deadline - seconds_now()), 0), INT_MAX);
    size_t length = 0;
    char next = 0;
    while (poll(&waiting, 1, milliseconds) == 1 && read(worker->socket, &next, 1) == 1 && next != '\n')
        if (length + 1 < size)
            line[length++] = next;
    line[length] = '\0';
}

void script_await(Curve *curve)
{
    for (int i = 0; i < worker_count(curve->entry) && curve->state == WAITING; i++) {
        char line[sizeof curve->note];
        read_line(&workers[curve - bench->curves][i], line, sizeof line);
        if (!strncmp(line, "ready ", 6))
            set_state(curve, WAITING, line + 6);
        else if (!strncmp(line, "skip ", 5))
            set_state(curve, SKIPPED, line + 5);
        else
            set_state(curve, FAILED, "its script stopped, or compiled for too long (see --patience)");
    }
    /* Any that still compile would disturb the timing. */
    if (curve->state != WAITING)
        script_stop(curve);
}

void script_stop(const Curve *curve)
{
    for (int i = 0; i < MAX_POINTS; i++) {
        struct Worker *worker = &workers[curve - bench->curves][i];
        if (worker->pid > 0) {
            kill(worker->pid, SIGKILL);
            waitpid(worker->pid, NULL, 0);
            close(worker->socket);
            worker->pid = 0;
        }
    }
}

static void attempt_script(void *context, const Job *job, Outcome *outcome)
{
    const Curve *curve = context;
    const int socket =
        workers[curve - bench->curves][curve->entry->peer->per_tolerance ? curve->point_count : 0].socket;
    double request[] = {job->t1, job->rtol, job->atol, (double)job->every}, answer[3];
    transfer(true, socket, request, LENGTH(request));
    transfer(true, socket, (void *)job->values, job->values ? job->count : 0);
    transfer(false, socket, answer, LENGTH(answer));
    transfer(false, socket, job->sample, (int64_t)curve->samples * curve->dim);
    outcome->seconds = answer[0];
    outcome->steps = answer[1];
    outcome->failures = (int64_t)answer[2];
}

void run_script(Curve *curve) { trace(curve, attempt_script, curve); }

const Peer diffrax = {"diffrax", SHOAL_GPU, run_script, .script = "diffrax_peer"};
const Peer cubie = {"cubie", SHOAL_GPU, run_script, .script = "cubie_peer", .per_tolerance = true};
const Peer heyoka = {"heyoka", SHOAL_CPU, run_script, .script = "heyoka_peer"};
