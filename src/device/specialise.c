/* The macros that specialise integrators/driver/integrate.h for a plan. */
#include "device/stepper.h"
#include "model/model.h"
#include "plan/methods.h"

static void define(Text *macros, const char *name, int64_t value)
{
    text_printf(macros, "#define SHOAL_%s %lld\n", name, (long long)value);
}

static void define_method(const Stepper *stepper, Text *macros)
{
    const Plan *plan = stepper->plan;
    const shoal_method *method = plan->view.method;
    const char *name = !method                    ? "euler"
                       : !is_automatic(method)    ? method->name
                       : stepper->code.spec.stiff ? "rodas5p"
                                                  : "tsit5";
    if (method && method->family == SHOAL_STOCHASTIC)
        text_printf(macros, "#define SHOAL_STEPPER \"stochastic/%s.h\"\n", name);
    else
        text_printf(macros, "#define SHOAL_METHOD \"methods/%s.h\"\n#define SHOAL_STEPPER \"%s.h\"\n", name,
                    is_taylor(method)          ? "step/taylor"
                    : stepper->code.spec.stiff ? "step/rosenbrock"
                                               : "step/explicit");
    if (is_taylor(method))
        define(macros, "ORDER", (int64_t)method->order);
    define(macros, "HANDS_OVER", stepper->role == UNTIL_STIFF);
    define(macros, "TAKES_OVER", stepper->role == ONCE_STIFF);
    define(macros, "WINDOWS", plan->in_windows);
    define(macros, "SUSPENDED_VALUES", stepper->suspended_values);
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

/* Whether any state has the flag, and then the flags. `flags` is NULL if none has. */
static void define_flags(Text *macros, const char *any, const char *name, const bool *flags, int64_t states)
{
    define(macros, any, flags != NULL);
    text_printf(macros, "#define SHOAL_%s ", name);
    for (int64_t i = 0; flags && i < states; i++)
        text_printf(macros, "%d,", flags[i]);
    text_printf(macros, "0\n");
}

/* See integrators/state/sizes.h and tangent_state.h. */
static void define_tangents(const Stepper *stepper, Text *macros)
{
    const shoal_plan *view = &stepper->plan->view;
    int16_t slots[SHOAL_MAX_PARAMS];
    for (int64_t i = 0; i < view->sensitivity_count; i++)
        slots[i] = (int16_t)view->sensitivities[i];
    define_list(macros, "SENSITIVITIES", (IndexList){(int32_t)view->sensitivity_count, slots});
    define(macros, "N_DIRECTIONS", stepper->directions);
    IndexList seeds = {0, slots};
    for (int32_t i = 0; i < stepper->code.spec.params; i++)
        if (stepper->code.spec.seeded[i])
            slots[seeds.count++] = (int16_t)i;
    define_list(macros, "SEEDS", seeds);
}

/* See integrators/coupled/. */
static void define_coupling(const Stepper *stepper, Text *macros)
{
    const Plan *plan = stepper->plan;
    define(macros, "COUPLED_RUN", plan_is_coupled(plan));
    if (!plan_is_coupled(plan))
        return;
    define(macros, "N_TOTALS", plan->totals.count);
    define_array(macros, "TOTAL_PARAMS", plan->totals.indices, plan->totals.count);
    define(macros, "N_COUPLED", plan->coupled.count);
    define_array(macros, "COUPLED_PARAMS", plan->coupled.indices, plan->coupled.count);
    define(macros, "KEPT_STAGES", stepper->kept_stages);
    define(macros, "STRATONOVICH", plan->view.stratonovich);
}

void specialise(const Stepper *stepper, bool gpu, Text *macros)
{
    const Plan *plan = stepper->plan;
    const int64_t states = stepper->code.spec.states;
    define_method(stepper, macros);
    define_tangents(stepper, macros);
    define_coupling(stepper, macros);
    define_lists(plan, macros);
    define_schedule(plan, macros);
    text_printf(macros, "%s", text_get(&stepper->code.macros));
    define_flags(macros, "HAS_NONNEGATIVE", "NONNEGATIVE", plan->nonnegative, states);
    define_flags(macros, "HAS_ALGEBRAIC", "ALGEBRAIC_STATES", shoal_model_algebraic(plan->view.model),
                 states);
    define(macros, "NETWORK", plan->view.agents > 0);
    define(macros, "AGREEMENT", plan->view.warp_agreement);
    define(macros, "ONE_LANE", stepper->scalar);
    define(macros, "INTERPOLATES", stepper->interpolates);
    define(macros, "STOPS", !gpu || plan->settings->stops.count > 0 || plan->in_windows);
    if (!gpu)
        return;
    define(macros, "BLOCK", stepper->grid.block);
    if (stepper->indirect)
        define(macros, "INDIRECT", 1);
    define_layout(plan, macros);
}
