/* Every kind of kernel compiles for a GPU. NVRTC needs none, so this runs wherever the toolkit is. */
#include "support.h"

#include "agents/agents.h"
#include "device/stepper.h"
#include "run/run.h"
#include "stats/stats.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A device whose modules are cubins in host memory. */
static shoal_code load(Device *device, const Recipe *recipe, Text *notices, Module **module)
{
    Text *cubin = calloc(1, sizeof *cubin);
    assert_non_null(cubin);
    *module = (Module *)cubin;
    return compile_for_gpu(recipe, device->description.capability, notices, cubin);
}

static void unload(__attribute__((unused)) Device *device, Module *module)
{
    text_free((Text *)module);
    free(module);
}

static shoal_code find(__attribute__((unused)) Device *device, Module *module, const char *name,
                       Kernel *kernel)
{
    const Text *cubin = (const Text *)module;
    assert_non_null(memmem(cubin->data, cubin->length, name, strlen(name) + 1));
    kernel->max_block = 1024;
    return SHOAL_OK;
}

static shoal_code share(__attribute__((unused)) Device *device, const Kernel *kernel,
                        __attribute__((unused)) const void *values, __attribute__((unused)) size_t bytes)
{
    const Text *cubin = (const Text *)kernel->module;
    assert_non_null(memmem(cubin->data, cubin->length, "\0shoal_shared", sizeof "\0shoal_shared"));
    return SHOAL_OK;
}

static int64_t resident(Device *device, __attribute__((unused)) const Kernel *kernel, Grid grid)
{
    return (int64_t)device->description.units * grid.block;
}

static shoal_code begin(__attribute__((unused)) Device *device) { return SHOAL_OK; }
static void nothing(__attribute__((unused)) Device *device) {}

static void assert_compiles_within(size_t argument_limit, int capability, const char *model,
                                   const char *options)
{
    static const DeviceOps ops = {.close = nothing,
                                  .begin = begin,
                                  .end = nothing,
                                  .load = load,
                                  .unload = unload,
                                  .find = find,
                                  .share = share,
                                  .resident = resident};
    if (compile_gpu_ready(capability) != SHOAL_OK)
        skip();
    Text notices = {0};
    Device device = {.ops = &ops,
                     .description = {.backend = SHOAL_GPU, .units = 100, .capability = capability},
                     .max_shared = 1 << 16,
                     .argument_limit = argument_limit,
                     .notices = &notices};
    Run run = run_open(model, "--time 0:1 %s", options);
    const Plan *plan = &run.solver->plan;
    Stepper stepper = {0};
    Agents *agents = NULL;
    Kernel tally;
    assert_ok(solver_plan(run.solver));
    assert_ok(stepper_prepare(&stepper, plan, &device, &run.solver->scratch));
    assert_ok(device_kernel(&device, &(Recipe){.source = "integrators/driver/batch.h"}, "tally", &tally));
    if (run.solver->stats)
        assert_ok(stats_prepare(run.solver->stats, &device));
    if (plan->view.agents)
        assert_ok(agents_prepare(&agents, plan, &device));
    assert_string_equal(text_get(&notices), "");
    agents_free(agents, &device);
    device_close(&device);
    stepper_free(&stepper);
    text_free(&notices);
    run_close(&run);
}

static void assert_compiles(int capability, const char *model, const char *options)
{
    assert_compiles_within(compile_gpu_argument_limit(capability), capability, model, options);
}

TEST(arguments_past_the_limit_of_cuda_12_0)
{
    assert_compiles_within(4096, 90, "lorenz96", "-D N=80 --method euler --dt 0.1");
}

TEST(explicit_methods)
{
    assert_compiles(90, "lorenz", "--sweep rho=0:21:64 --save 11 --stats");
    assert_compiles(90, "lorenz96", "--method tsit5 --fast");
    assert_compiles(80, "pendulum", "--method rk4 --dt 0.1 --stops 0.25");
}

TEST(agreement_on_the_oldest_architecture)
{
    assert_compiles(75, "lorenz", "--method dop853 --precision f32 --warp-agreement");
}

TEST(stiff_methods) { assert_compiles(90, "robertson", "--method rodas5p --save 3"); }

TEST(forcing_events_and_summaries)
{
    assert_compiles(90, "hodgkin_huxley",
                    "--force current=ou:sigma=1,tau=1 --summary v:max,std --record spike:1");
}

TEST(taylor_series)
{
    assert_compiles(90, "series.c", "-D BRANCHES --method taylor --rtol 1e-14 --order 6 --save 3");
}

TEST(sensitivities_shared_by_threads)
{
    char options[1024];
    (void)snprintf(options, sizeof options,
                   "--method auto --sensitivity k,lag,gain,x,wall,v,onset --force push=ou:sigma=gain,tau=1 "
                   "--schedule %s --observe %s",
                   source_path("tests/models/hybrid_schedule.csv"),
                   source_path("tests/models/hybrid_samples.csv"));
    assert_compiles(75, "hybrid.c", options);
}

TEST(algebraic_states) { assert_compiles(90, "hybrid.c", "-D ALGEBRAIC --sensitivity k"); }

TEST(one_noisy_kernel) { assert_compiles(90, "gbm", "--dt 0.1 --precision f32 --fast --save 4"); }

TEST(adaptive_noise) { assert_compiles(90, "double_well", "--method sra1"); }

TEST(agents)
{
    assert_compiles(90, "growing_wealth",
                    "--dt 0.1 --network ba:16:2 --exchange-every 0.5 --population w:gini");
}

TEST(coupled_agents_on_the_oldest_architecture)
{
    assert_compiles(75, "tangled.c", "-D NOISY --dt 0.1 --network ba:8:2");
}
