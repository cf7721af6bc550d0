/* How a run treats the driver's state: contexts, a display's watchdog, and forks. The GPU is the stand-in. */
#include "../standin/driver.h"
#include "support.h"

#include "compile/compile.h"
#include "compile/nvrtc.h"

#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static Run open_on(StandinGpu gpu, const char *options)
{
    standin = gpu;
    standin.memory = (size_t)1 << 30;
    if (compile_gpu_ready(90) != SHOAL_OK)
        skip();
    return run_open("gbm", "--time 0:1 --dt 0.5 --save 2 %s", options);
}

static int choose_context(int64_t done, int64_t total, void *context)
{
    (void)done, (void)total;
    return cuCtxSetCurrent(context);
}

static int receive_and_choose(const shoal_results *batch, void *context)
{
    return choose_context(batch->first, batch->count, context);
}

TEST(a_callback_may_make_another_context_current)
{
    for (int streaming = 0; streaming < 2; streaming++) {
        Run run = open_on((StandinGpu){0}, "--backend gpu -n 1000 --batch 64");
        int other = 0;
        void *current = NULL;
        assert_ok(shoal_solver_set_progress(run.solver, streaming ? NULL : choose_context, &other));
        assert_ok(streaming ? shoal_solver_stream(run.solver, receive_and_choose, &other, NULL)
                            : shoal_solver_run(run.solver, NULL));
        assert_true(standin.launches >= 16);
        assert_int_equal(standin.launches_elsewhere, 0);
        run_close(&run);
        cuCtxGetCurrent(&current);
        assert_ptr_equal(current, &other);
        cuCtxSetCurrent(NULL);
    }
}

static int note_first_size(const shoal_results *batch, void *size)
{
    *(int64_t *)size = batch->count;
    return 1;
}

TEST(a_watchdog_brings_a_notice_short_batches_and_advice)
{
    int64_t sizes[2] = {0, 0};
    for (int watchdog = 0; watchdog < 2; watchdog++) {
        Run run = open_on((StandinGpu){.watchdog = watchdog}, "--backend gpu -n 200000");
        assert_int_equal(shoal_solver_stream(run.solver, note_first_size, &sizes[watchdog], NULL),
                         SHOAL_CANCELLED);
        assert_int_equal(strstr(shoal_solver_take_notices(run.solver), "drives a display") != NULL, watchdog);
        standin.kernel_result = 702;
        assert_fails(shoal_solver_run(run.solver, NULL), SHOAL_ERROR_DEVICE,
                     "killed a kernel that ran for too long");
        run_close(&run);
    }
    assert_true(sizes[1] <= STANDIN_THREADS && sizes[0] > 10 * sizes[1]);
}

/* Says whether the child did as it should, without a call of the driver. */
static bool falls_back(const Run *run)
{
    const shoal_results *results = NULL;
    const int launches = standin.launches;
    const size_t allocated = standin.allocated;
    bool right = shoal_solver_run(run->solver, &results) == SHOAL_OK && results->status[0] == SHOAL_SUCCESS &&
                 strstr(shoal_solver_take_notices(run->solver), "using the CPU: CUDA does not work");
    right = right && shoal_solver_set_backend(run->solver, SHOAL_GPU) == SHOAL_OK &&
            shoal_solver_run(run->solver, NULL) == SHOAL_ERROR_DEVICE &&
            strstr(shoal_error_message(), "forked");
    shoal_solver_free(run->solver);
    return right && standin.launches == launches && standin.allocated == allocated;
}

TEST(the_child_of_a_fork_leaves_the_gpu_alone)
{
    Run run = open_on((StandinGpu){0}, "--backend auto");
    assert_ok(shoal_solver_run(run.solver, NULL));
    assert_int_equal(shoal_solver_report(run.solver)->device.backend, SHOAL_GPU);
    const pid_t child = fork();
    if (child == 0)
        _exit(!falls_back(&run));
    int status = 0;
    assert_true(waitpid(child, &status, 0) == child && status == 0);
    run_close(&run);
}

TEST(an_nvrtc_that_is_too_new_for_the_driver_is_not_used)
{
    Run run = open_on((StandinGpu){.version = 11080}, "--backend gpu");
    assert_fails(shoal_solver_run(run.solver, NULL), SHOAL_ERROR_DEVICE,
                 "needs a newer driver than this one, which runs CUDA 11");
    const Nvrtc *nvrtc = NULL;
    standin.version = 12040;
    const shoal_code code = shoal_solver_run(run.solver, NULL);
    if (code == SHOAL_OK)
        assert_true(nvrtc_find(90, &nvrtc) == SHOAL_OK && nvrtc->major == 12);
    else
        assert_fails(code, SHOAL_ERROR_DEVICE, "install CUDA 12");
    print_message("A driver of CUDA 12.4 gets %s\n", nvrtc ? nvrtc->file.text : "no NVRTC here");
    standin.version = 0;
    assert_ok(shoal_solver_run(run.solver, NULL));
    run_close(&run);
}
