/* What programs do around a solver: call it from its own callbacks, and fork. */
#include "archives.h"

#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define OPTIONS "--time 0:1 --sweep rho=0:28:1000 --batch 256 --threads 2"

typedef struct Intruder {
    shoal_solver *solver, *other;
    int64_t received, refusals, calls;
} Intruder;

static int ignore(const shoal_results *batch, void *user) { return !batch && user; }

static void intrude(Intruder *intruder)
{
    shoal_solver *solver = intruder->solver;
    const shoal_code codes[] = {shoal_solver_run(solver, NULL),
                                shoal_solver_stream(solver, ignore, NULL, NULL),
                                shoal_solver_write(solver, fresh_path(), SHOAL_CREATE),
                                shoal_solver_set_option(solver, "sweep", "rho=1,2"),
                                shoal_solver_set_progress(solver, NULL, NULL),
                                shoal_solver_set_seed(solver, 1)};
    shoal_solver_free(solver);
    bool refused = strstr(shoal_error_message(), "the solver is running") != NULL;
    for (int i = 0; i < COUNT(codes); i++)
        refused &= codes[i] == SHOAL_ERROR_USAGE;
    double params[3];
    intruder->calls++;
    intruder->refusals += refused;
    assert_ok(shoal_solver_get_start(solver, 0, 0, params, NULL, NULL));
    assert_ok(shoal_solver_run(intruder->other, NULL));
}

static int receive(const shoal_results *batch, void *user)
{
    Intruder *intruder = user;
    intrude(intruder);
    for (int64_t i = 0; i < batch->count; i++)
        intruder->received += batch->status[i] == SHOAL_SUCCESS;
    return 0;
}

static int progress(int64_t done, int64_t total, void *intruder)
{
    intrude(intruder);
    return done > total;
}

TEST(a_callback_can_look_at_its_solver_and_run_another_but_no_more)
{
    Run run = run_open("lorenz", OPTIONS), other = run_model("lorenz", OPTIONS);
    Intruder intruder = {run.solver, other.solver, .calls = 0};
    assert_ok(shoal_solver_stream(run.solver, receive, &intruder, NULL));
    assert_int_equal(intruder.received, 1000);
    assert_int_equal(intruder.refusals, 4);

    const char *path = fresh_path();
    assert_ok(shoal_solver_set_progress(run.solver, progress, &intruder));
    assert_ok(shoal_solver_write(run.solver, path, SHOAL_CREATE));
    assert_true(intruder.calls > 4 && intruder.refusals == intruder.calls);
    assert_archive_holds(path, other.results);
    run_close(&run);
    run_close(&other);
}

static bool repeats_on_the_cpu(const Run *run, const Run *expected)
{
    const shoal_results *results = NULL;
    alarm(200);
    const bool same = !shoal_solver_run(run->solver, &results) &&
                      shoal_solver_report(run->solver)->device.backend == SHOAL_CPU &&
                      !memcmp(results->state_end, expected->results->state_end, 3000 * sizeof(double));
    shoal_solver_free(run->solver);
    shoal_solver_free(expected->solver);
    return same;
}

static int go_on(int64_t done, int64_t total, void *user) { return done > total && user; }

/* With a progress function, only the pool's threads compute. */
TEST(a_used_solver_works_on_the_cpu_after_a_fork)
{
    Run expected = run_model("lorenz", OPTIONS);
    Run run = run_model("lorenz", OPTIONS " --backend %s", strcmp(test_backend, "gpu") ? "cpu" : "auto");
    assert_ok(shoal_solver_set_progress(run.solver, go_on, NULL));
    assert_ok(shoal_solver_run(run.solver, NULL));
    const pid_t child = fork();
    if (child == 0)
        _exit(!repeats_on_the_cpu(&run, &expected));
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    assert_ok(shoal_solver_run(run.solver, &run.results));
    assert_same_results(run.results, expected.results);
    run_close(&run);
    run_close(&expected);
}
