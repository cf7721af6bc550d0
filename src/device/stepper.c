/* Builds the stepping kernel for a plan, packs its argument, and launches it. */
#include "device/stepper.h"

#include "base/error.h"
#include "base/util.h"
#include "model/model.h"
#include "plan/methods.h"
#include "plan/tracing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { GPU_BLOCK = 128, WARP = 32, CPU_LANES = 8 };

/* The states and tangents whose stages fit the registers of a GPU thread. */
enum { THREAD_VALUES = 14 };

/* A slope that costs less waits on its own results, so idle lanes take nothing from it. */
enum { SCALAR_COST = 48 };

/* Whether each CPU thread has one trajectory at most, and gains by leaving the vectors alone. */
static bool runs_scalar(const Stepper *stepper, const Device *device)
{
    const Plan *plan = stepper->plan;
    return !device_is_gpu(device) && !plan->view.warp_agreement && !plan_is_coupled(plan) &&
           stepper->code.slope_cost >= SCALAR_COST &&
           plan->view.count * plan->launch.agents <= device->description.units;
}

static shoal_code share_values(const Stepper *stepper, Device *device, Text *scratch)
{
    if (stepper->code.shared.count == 0)
        return SHOAL_OK;
    text_clear(scratch);
    traced_code_share(&stepper->code, stepper->plan->values, scratch);
    return scratch->failed ? FAIL_MEMORY()
                           : device->ops->share(device, &stepper->kernel, scratch->data, scratch->length);
}

static void append_real(Text *arguments, shoal_precision precision, const double *values, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        if (precision == SHOAL_F32)
            text_append(arguments, &(float){(float)values[i]}, sizeof(float));
        else
            text_append(arguments, &values[i], sizeof(double));
}

/* Each array of ARGUMENT_ARRAYS comes from the local variable of its name. */
static shoal_code pack_arguments(const Plan *plan, Text *arguments)
{
    const shoal_plan *view = &plan->view;
    const int64_t params = shoal_model_count(view->model, SHOAL_PARAM),
                  states = shoal_model_count(view->model, SHOAL_STATE);
    const double *values = plan->values;
    const int16_t *sources = plan->sources, *columns = plan->columns;
    /* With no tolerance at all, an error of exactly zero could not let the step grow. */
    const bool single = view->precision == SHOAL_F32;
    double atol[SHOAL_MAX_STATES];
    for (int64_t i = 0; i < states; i++)
        atol[i] = fmin(fmax(view->atol[i], single ? 0x1p-116 : 0x1p-1012), single ? 1e30 : 1e300);

    text_clear(arguments);
    text_append(arguments, &plan->launch, sizeof plan->launch);
#define APPEND_real(name, length) append_real(arguments, view->precision, name, length);
#define APPEND_int16_t(name, length) text_append(arguments, name, (size_t)(length) * sizeof(int16_t));
#define APPEND(type, name, length) APPEND_##type(name, length)
    ARGUMENT_ARRAYS(APPEND, params, states, shoal_model_count(view->model, SHOAL_OBSERVABLE))
    text_append(arguments, &(uint64_t){0}, sizeof(uint64_t)); /* the struct's tail padding */
    return arguments->failed ? FAIL_MEMORY() : SHOAL_OK;
}

/* A generous guess at the stack that a CPU kernel needs: vectors of stages, parameters and matrices. */
static int stack_bytes(const Stepper *stepper)
{
    const shoal_plan *view = &stepper->plan->view;
    const int64_t vectors = (48 + 4 * (int64_t)stepper->code.spec.degree) *
                                model_component_count(view->model) * (1 + 2 * stepper->directions) +
                            (16 + 8 * stepper->directions) * shoal_model_count(view->model, SHOAL_PARAM) +
                            8 * view->noises +
                            (shoal_model_algebraic(view->model) ? 4 : 2) * stepper->code.scratch;
    return (int)(64 * vectors * (view->warp_agreement ? 4 : 1));
}

/* A stiff step reads all its local memory at every stage. Fewer threads are faster if theirs then stays in
 * the GPU's cache. */
static int64_t count_workers(const Stepper *stepper, Device *device)
{
    const int64_t resident = device->ops->resident(device, &stepper->kernel, stepper->grid);
    if (!device_is_gpu(device) || !stepper->code.spec.stiff || stepper->kernel.local_bytes == 0)
        return resident;
    const int64_t layer = (int64_t)stepper->grid.block * device->description.units;
    const int64_t cached_layers = device->cache_bytes / (layer * stepper->kernel.local_bytes);
    return cached_layers > 0 ? min_i64(resident, cached_layers * layer) : resident;
}

/* A GPU thread takes as many directions as fit its registers, and at least one. Others share the rest. */
static int64_t count_directions(const Plan *plan, bool gpu)
{
    const int64_t names = plan->view.sensitivity_count,
                  states = shoal_model_count(plan->view.model, SHOAL_STATE);
    if (!gpu || names == 0)
        return names;
    const int64_t fitting = is_taylor(plan->view.method) ? 1 : max_i64(THREAD_VALUES / states - 1, 1);
    return divide_up(names, min_i64(divide_up(names, fitting), WARP));
}

static int64_t count_sharers(const Stepper *stepper)
{
    return stepper->directions ? divide_up(stepper->plan->view.sensitivity_count, stepper->directions) : 1;
}

/* More than integrators/driver/suspend.h keeps for one thread. */
static int64_t count_suspended(const Stepper *stepper)
{
    const Plan *plan = stepper->plan;
    const shoal_model *model = plan->view.model;
    const int64_t progress = 12 + 3 * plan->view.force_count;
    if (stepper->role == WHOLE_RUN && !plan->in_windows)
        return progress;
    const int64_t windows = plan->in_windows ? 10 + shoal_model_count(model, SHOAL_PARAM) : 0;
    const int64_t scheduled = plan->launch.schedule.group_count == 0
                                  ? 0
                                  : 2 * plan->schedule.params.count + plan->schedule.infused.count +
                                        (stepper->directions ? shoal_model_count(model, SHOAL_PARAM) : 0);
    return progress + windows + 13 + 4 * shoal_model_count(model, SHOAL_EVENT) +
           10 * plan->view.summary_count +
           (1 + stepper->directions) * (shoal_model_count(model, SHOAL_STATE) + 1 + scheduled);
}

/* At least the stages that a coupled step keeps. The kernel checks this against its tableau. */
static int64_t count_kept_stages(const Stepper *stepper)
{
    const shoal_plan *view = &stepper->plan->view;
    const double order = view->method && !view->noises ? view->method->order : 1;
    return order > 5   ? (stepper->interpolates ? 16 : 13)
           : order > 4 ? (stepper->interpolates ? 9 : 7)
           : order > 1 ? 5
                       : 3;
}

/* The largest block of a coupled run leaves a thread 64 registers, or 128 for a larger model. */
static int choose_block(const Plan *plan)
{

    return !plan_is_coupled(plan)                                  ? GPU_BLOCK
           : shoal_model_count(plan->view.model, SHOAL_STATE) <= 3 ? 1024
                                                                   : 512;
}

static shoal_code prepare_kernel(Stepper *stepper, const Plan *plan, Device *device, Text *scratch)
{
    stepper->plan = plan;
    stepper->directions = count_directions(plan, device_is_gpu(device));
    stepper->suspended_values = count_suspended(stepper);
    stepper->suspended_bytes = stepper->suspended_values * count_sharers(stepper) * (int64_t)sizeof(double);
    stepper->grid = (Grid){.block = choose_block(plan)};
    /* Only a GPU gains by leaving out the interpolant. */
    stepper->interpolates = !device_is_gpu(device) || plan->settings->save_rule != SAVE_END ||
                            plan->launch.t1_column >= 0 || plan->launch.observations.group_count > 0;
    stepper->kept_stages = count_kept_stages(stepper);
    stepper->chip_bytes = device_is_gpu(device) ? (int64_t)device->max_shared : 0;
    CodeSpec spec = plan_code_spec(plan, device_is_gpu(device));
    spec.stiff &= stepper->role != UNTIL_STIFF;
    TRY(traced_code_build(&stepper->code, &spec));
    TRY(pack_arguments(plan, &stepper->arguments));
    stepper->scalar = runs_scalar(stepper, device);
    stepper->indirect = device_is_gpu(device) && stepper->arguments.length > device->argument_limit;
    text_clear(scratch);
    specialise(stepper, device_is_gpu(device), scratch);
    if (scratch->failed)
        return FAIL_MEMORY();
    const Recipe recipe = {plan_is_coupled(plan) ? "integrators/coupled/realisation.h"
                                                 : "integrators/driver/integrate.h",
                           model_code(plan->view.model),
                           plan->view.precision,
                           plan->view.fast,
                           text_get(scratch),
                           stepper->code.source.data};
    TRY(device_kernel(device, &recipe, "integrate", &stepper->kernel));
    if (!device_is_gpu(device))
        stepper->kernel.local_bytes = stack_bytes(stepper);
    stepper->grid.workers = count_workers(stepper, device);
    stepper->kernel.indirect_bytes = stepper->indirect ? stepper->arguments.length : 0;
    if (plan_is_coupled(plan) && device_is_gpu(device)) {
        TRY(device_kernel(device, &recipe, "integrate_on_chip", &stepper->on_chip));
        stepper->on_chip.indirect_bytes = stepper->kernel.indirect_bytes;
    }
    TRY(share_values(stepper, device, scratch));
    return SHOAL_OK;
}

/* Algebraic states need the stiff method from the start. */
shoal_code stepper_prepare(Stepper *stepper, const Plan *plan, Device *device, Text *scratch)
{
    const bool hands_over = is_automatic(plan->view.method) && !shoal_model_algebraic(plan->view.model);
    stepper->role = hands_over ? UNTIL_STIFF : WHOLE_RUN;
    TRY(prepare_kernel(stepper, plan, device, scratch));
    if (!hands_over)
        return SHOAL_OK;
    if (!stepper->sequel && !(stepper->sequel = calloc(1, sizeof *stepper)))
        return FAIL_MEMORY();
    stepper->sequel->role = ONCE_STIFF;
    return prepare_kernel(stepper->sequel, plan, device, scratch);
}

void stepper_free(Stepper *stepper)
{
    if (stepper->sequel)
        stepper_free(stepper->sequel);
    free(stepper->sequel);
    stepper->sequel = NULL;
    traced_code_free(&stepper->code);
    text_free(&stepper->arguments);
}

static shoal_code launch_kernel(const Stepper *stepper, Device *device, int queue, const Launch *launch)
{
    const int64_t units = launch->count * launch->agents, sharers = count_sharers(stepper);
    const int64_t threads = sharers > 1 ? WARP * divide_up(units, WARP / sharers) : units;
    Grid grid = stepper->grid;
    grid.workers = min_i64(grid.workers,
                           device_is_gpu(device) || stepper->scalar ? threads : divide_up(units, CPU_LANES));
    memcpy(stepper->arguments.data, launch, sizeof *launch);
    TRY(device->ops->fill(device, queue, launch->next_item, 0, sizeof *launch->next_item));
    return device->ops->launch(device, queue, &stepper->kernel, grid, stepper->arguments.data);
}

int64_t stepper_scratch_bytes(const Stepper *stepper)
{
    if (stepper->role == UNTIL_STIFF)
        return stepper->suspended_bytes + 2 * (int64_t)sizeof(uint64_t);
    return stepper->plan->in_windows ? stepper->suspended_bytes : 0;
}

shoal_code stepper_enqueue(const Stepper *stepper, Device *device, int queue, const Launch *launch)
{
    if (stepper->role == WHOLE_RUN)
        return launch_kernel(stepper, device, queue, launch);
    Launch both = *launch;
    both.handed_count =
        (uint64_t *)launch->suspended + launch->count * stepper->suspended_values * count_sharers(stepper);
    both.handed_over = (uint32_t *)(both.handed_count + 1);
    if (!launch->resuming) /* those of earlier windows stay on the list */
        TRY(device->ops->fill(device, queue, both.handed_count, 0, sizeof *both.handed_count));
    TRY(launch_kernel(stepper, device, queue, &both));
    return launch_kernel(stepper->sequel, device, queue, &both);
}
