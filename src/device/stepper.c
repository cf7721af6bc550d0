/* Specialises the stepping kernel for a plan, and packs its argument. */
#include "device/stepper.h"

#include "base/error.h"
#include "base/util.h"
#include "model/model.h"
#include "plan/methods.h"
#include "plan/tracing.h"

#include <math.h>
#include <string.h>

enum { GPU_BLOCK = 128, CPU_LANES = 8 };

/* A slope that costs less waits on its own results, so idle lanes take nothing from it. */
enum { SCALAR_COST = 48 };

static void define(Text *macros, const char *name, int64_t value)
{
    text_printf(macros, "#define SHOAL_%s %lld\n", name, (long long)value);
}

static void define_method(const Plan *plan, Text *macros)
{
    const shoal_method *method = plan->view.method;
    const char *name = method ? method->name : "euler";
    if (method && method->family == SHOAL_STOCHASTIC)
        text_printf(macros, "#define SHOAL_STEPPER \"stochastic/%s.h\"\n", name);
    else
        text_printf(macros, "#define SHOAL_METHOD \"methods/%s.h\"\n#define SHOAL_STEPPER \"%s.h\"\n", name,
                    is_taylor(method)                         ? "step/taylor"
                    : method && method->family == SHOAL_STIFF ? "step/rosenbrock"
                                                              : "step/explicit");
    if (is_taylor(method))
        define(macros, "ORDER", (int64_t)method->order);
    define(macros, "COMPENSATES", plan->compensates);
    define(macros, "MOVES", method != NULL);
    define(macros, "ADAPTIVE", method && plan->view.dt == 0);
    define(macros, "N_WIENER", plan->view.noises);
}

static void define_lists(const Plan *plan, Text *macros)
{
    const Settings *settings = plan->settings;
    const Timeline *timeline = &plan->launch.timeline;
    define(macros, "N_FORCES", timeline->force_count);
    text_printf(macros, "#define SHOAL_FORCED_PARAMS ");
    for (int f = 0; f < timeline->force_count; f++)
        text_printf(macros, "%d,", timeline->forces[f].param);
    text_printf(macros, "0\n#define SHOAL_FORCE_SCALE_PARAMS ");
    for (int f = 0; f < timeline->force_count; f++)
        text_printf(macros, "%d,", timeline->forces[f].scale_param);
    text_printf(macros, "0\n");

    define(macros, "N_SUMMARIES", settings->summary_count);
    text_printf(macros, "#define SHOAL_SUMMARY_COMPONENTS ");
    for (int64_t i = 0; i < settings->summary_count; i++)
        text_printf(macros, "%d,", (int)settings->summaries[i].component);
    text_printf(macros, "0\n#define SHOAL_SUMMARY_KINDS ");
    for (int64_t i = 0; i < settings->summary_count; i++)
        text_printf(macros, "%u,", settings->summaries[i].statistics);
    text_printf(macros, "0\n");
}

static void define_array(Text *macros, const char *name, const int16_t *values, int64_t count)
{
    text_printf(macros, "#define SHOAL_%s ", name);
    for (int64_t i = 0; i < count; i++)
        text_printf(macros, "%d,", values[i]);
    text_printf(macros, "0\n");
}

static void define_list(Text *macros, const char *name, IndexList list)
{
    text_printf(macros, "#define SHOAL_N_%s %d\n", name, list.count);
    define_array(macros, name, list.indices, list.count);
}

/* See integrators/state/schedule_state.h. */
static void define_schedule(const Plan *plan, Text *macros)
{
    define(macros, "OBSERVED", plan->launch.observations.group_count > 0);
    define(macros, "SCHEDULED", plan->launch.schedule.group_count > 0);
    define_list(macros, "OPERANDS", plan->schedule.operands);
    define_list(macros, "TARGET_PARAMS", plan->schedule.params);
    define_list(macros, "TARGET_STATES", plan->schedule.states);
    define_list(macros, "INFUSED", plan->schedule.infused);
}

/* See integrators/state/layout.h. */
static void define_layout(const Plan *plan, Text *macros)
{
    const shoal_model *model = plan->view.model;
    const Launch *launch = &plan->launch;
    define_array(macros, "SOURCES", plan->sources,
                 shoal_model_count(model, SHOAL_PARAM) + shoal_model_count(model, SHOAL_STATE));
    define_array(macros, "COLUMNS", plan->columns, model_component_count(model));
    define(macros, "INPUT_COUNT", launch->input_count);
    define(macros, "STATE_WIDTH", launch->state_width);
    define(macros, "WATCHED_WIDTH", launch->watched_width);
    define(macros, "T1_COLUMN", launch->t1_column);
    define(macros, "CONTINUES", plan->settings->continuation.read != NULL);
}

/* Whether each CPU thread has one trajectory at most, and gains by leaving the vectors alone. */
static bool runs_scalar(const Stepper *stepper, const Device *device)
{
    const Plan *plan = stepper->plan;
    return !device_is_gpu(device) && !plan->view.warp_agreement && stepper->code.slope_cost >= SCALAR_COST &&
           plan->view.count * plan->launch.agents <= device->description.units;
}

/* The macros that specialise integrators/driver/integrate.h. */
static bool passes_indirectly(const Stepper *stepper, const Device *device)
{
    return device_is_gpu(device) && stepper->arguments.length > device->argument_limit;
}

static void define_all(const Stepper *stepper, const Device *device, Text *macros)
{
    const Plan *plan = stepper->plan;
    const bool gpu = device_is_gpu(device);
    define_method(plan, macros);
    define_lists(plan, macros);
    define_schedule(plan, macros);
    text_printf(macros, "%s", text_get(&stepper->code.macros));
    define(macros, "HAS_NONNEGATIVE", plan->nonnegative != NULL);
    text_printf(macros, "#define SHOAL_NONNEGATIVE ");
    for (int64_t i = 0; plan->nonnegative && i < shoal_model_count(plan->view.model, SHOAL_STATE); i++)
        text_printf(macros, "%d,", plan->nonnegative[i]);
    text_printf(macros, "0\n");
    define(macros, "NETWORK", plan->view.agents > 0);
    define(macros, "AGREEMENT", plan->view.warp_agreement);
    define(macros, "ONE_LANE", stepper->scalar);
    /* Only a GPU gains by leaving out the interpolant, and by knowing the layout. */
    define(macros, "INTERPOLATES",
           !gpu || plan->settings->save_rule != SAVE_END || plan->launch.t1_column >= 0 ||
               plan->launch.observations.group_count > 0);
    define(macros, "STOPS", !gpu || plan->settings->stops.count > 0);
    if (!gpu)
        return;
    define(macros, "BLOCK", stepper->grid.block);
    if (passes_indirectly(stepper, device))
        define(macros, "INDIRECT", 1);
    define_layout(plan, macros);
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
    ARGUMENT_ARRAYS(APPEND, params, states, states, shoal_model_count(view->model, SHOAL_OBSERVABLE))
    text_append(arguments, &(uint64_t){0}, sizeof(uint64_t)); /* the struct's tail padding */
    return arguments->failed ? FAIL_MEMORY() : SHOAL_OK;
}

/* A generous guess at the stack that a CPU kernel needs: vectors of stages, parameters and matrices. */
static int stack_bytes(const Stepper *stepper)
{
    const shoal_plan *view = &stepper->plan->view;
    const int64_t vectors = 48 * model_component_count(view->model) +
                            4 * shoal_model_count(view->model, SHOAL_PARAM) + 8 * view->noises +
                            2 * stepper->code.scratch;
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

shoal_code stepper_prepare(Stepper *stepper, const Plan *plan, Device *device, Text *scratch)
{
    stepper->plan = plan;
    stepper->suspended_bytes = SUSPENDED_BYTES(plan->view.force_count);
    stepper->grid = (Grid){.block = GPU_BLOCK};
    const CodeSpec spec = plan_code_spec(plan, device_is_gpu(device));
    TRY(traced_code_build(&stepper->code, &spec));
    TRY(pack_arguments(plan, &stepper->arguments));
    stepper->scalar = runs_scalar(stepper, device);
    text_clear(scratch);
    define_all(stepper, device, scratch);
    if (scratch->failed)
        return FAIL_MEMORY();
    const Recipe recipe = {"integrators/driver/integrate.h",
                           model_code(plan->view.model),
                           plan->view.precision,
                           plan->view.fast,
                           text_get(scratch),
                           stepper->code.source.data};
    TRY(device_kernel(device, &recipe, "integrate", &stepper->kernel));
    TRY(share_values(stepper, device, scratch));
    if (!device_is_gpu(device))
        stepper->kernel.local_bytes = stack_bytes(stepper);
    stepper->grid.workers = count_workers(stepper, device);
    stepper->kernel.indirect_bytes = passes_indirectly(stepper, device) ? stepper->arguments.length : 0;
    return SHOAL_OK;
}

void stepper_free(Stepper *stepper)
{
    traced_code_free(&stepper->code);
    text_free(&stepper->arguments);
}

shoal_code stepper_enqueue(const Stepper *stepper, Device *device, int queue, const Launch *launch)
{
    const int64_t units = launch->count * launch->agents;
    Grid grid = stepper->grid;
    grid.workers =
        min_i64(grid.workers, device_is_gpu(device) || stepper->scalar ? units : divide_up(units, CPU_LANES));
    memcpy(stepper->arguments.data, launch, sizeof *launch);
    TRY(device->ops->fill(device, queue, launch->next_item, 0, sizeof *launch->next_item));
    return device->ops->launch(device, queue, &stepper->kernel, grid, stepper->arguments.data);
}
