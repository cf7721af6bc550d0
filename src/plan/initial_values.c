/* A state that the user gives replaces what `initial` wrote, so nothing that was derived from it follows. A
 * model may offer the parameter X_initial for that, as imported SBML does. This tells a user who gives X
 * instead. */
#include "plan/stages.h"

#include <math.h>

typedef struct Start {
    double params[SHOAL_MAX_PARAMS], prepared[SHOAL_MAX_PARAMS], state[SHOAL_MAX_STATES];
} Start;

static bool is_named(const Plan *plan, int64_t slot)
{
    for (int64_t i = 0; i < plan->view.sensitivity_count; i++)
        if (plan->view.sensitivities[i] == slot)
            return true;
    return plan->sources[slot] != FROM_MODEL;
}

/* The index of the state's parameter X_initial, or -1. */
static int64_t find_initial_parameter(const shoal_model *model, const char *state)
{
    Text name = {0};
    Span span = {0};
    text_printf(&name, "%s_initial", state);
    const bool found = model_lookup(model, 1U << SHOAL_PARAM, text_get(&name), &span);
    text_free(&name);
    return found ? span.first : -1;
}

static const char *first_change(const shoal_model *model, shoal_group group, const double *a, const double *b,
                                int64_t except)
{
    for (int64_t i = 0; i < shoal_model_count(model, group); i++)
        if (i != except && islessgreater(a[i], b[i]))
            return shoal_model_label(model, group, i);
    return NULL;
}

static void note_state(const Plan *plan, int64_t state, int64_t param, Text *notices)
{
    const shoal_model *model = plan->view.model;
    const char *name = shoal_model_label(model, SHOAL_STATE, state);
    Start base, shifted;
    plan_start(plan, 0, 0, base.params, base.prepared, base.state);
    const Shift shift = {param, 0x1p-10 * (fabs(base.params[param]) + 1)};
    plan_shifted_start(plan, shift, 0, 0, shifted.params, shifted.prepared, shifted.state);
    if (islessgreater(shifted.params[param], shifted.prepared[param])) {
        text_printf(
            notices,
            "other starting values follow %s_initial, and not the state %s; to move them with it, name "
            "the parameters that %s_initial is derived from\n",
            name, name, name);
        return;
    }
    const char *follower = first_change(model, SHOAL_STATE, base.state, shifted.state, state);
    follower = follower ? follower : first_change(model, SHOAL_PARAM, base.prepared, shifted.prepared, param);
    if (follower)
        text_printf(notices,
                    "the starting value of %s follows %s_initial, and not the state %s; to move both, name "
                    "%s_initial instead\n",
                    follower, name, name, name);
}

void plan_note_initial_values(const Plan *plan, Text *notices)
{
    const shoal_model *model = plan->view.model;
    if (plan->settings->continuation.read)
        return;
    for (int64_t i = 0; i < shoal_model_count(model, SHOAL_STATE); i++) {
        if (!is_named(plan, shoal_model_count(model, SHOAL_PARAM) + i))
            continue;
        const int64_t param = find_initial_parameter(model, shoal_model_label(model, SHOAL_STATE, i));
        if (param >= 0 && !is_named(plan, param))
            note_state(plan, i, param, notices);
    }
}
