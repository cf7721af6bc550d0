#include "plan/stages.h"

#include <math.h>
#include <string.h>

#define SAME_STATUS(name) ((int)STATUS_##name == (int)SHOAL_##name)
#define SAME_FORCE(name) ((int)FORCE_##name == (int)SHOAL_FORCE_##name)
#define SAME_SUMMARY(name) (1 << SUMMARY_##name == SHOAL_##name)
_Static_assert(LAUNCH_EVENTS == SHOAL_MAX_EVENTS && LAUNCH_FORCES == SHOAL_MAX_FORCES &&
                   LAUNCH_SUMMARIES == SHOAL_MAX_REDUCTIONS && LAUNCH_STATUSES == SHOAL_STATUSES &&
                   SAME_STATUS(PENDING) && SAME_STATUS(SUCCESS) && SAME_STATUS(STOPPED) &&
                   SAME_STATUS(NON_FINITE) && SAME_STATUS(STEP_TOO_SMALL) && SAME_STATUS(TOO_MANY_STEPS) &&
                   SAME_STATUS(EVENTS_ACCUMULATE) && SAME_FORCE(OU) && SAME_FORCE(NORMAL) &&
                   SAME_FORCE(UNIFORM) && SAME_FORCE(TABLE) && SAME_SUMMARY(MIN) && SAME_SUMMARY(MAX) &&
                   SAME_SUMMARY(MEAN) && SAME_SUMMARY(STD) && SAME_SUMMARY(INTEGRAL) &&
                   SAME_SUMMARY(ARGMIN) && SAME_SUMMARY(ARGMAX),
               "launch.h must agree with shoal.h");

static shoal_code plan_tolerances(Plan *plan)
{
    const Settings *settings = plan->settings;
    const int64_t states = shoal_model_count(settings->model, SHOAL_STATE);
    const bool single = settings->precision == SHOAL_F32;
    double *atol = NULL;
    TAKE(atol, plan, states);
    for (int64_t i = 0; i < states; i++)
        atol[i] = isnan(settings->state_atol[i]) ? settings->atol : settings->state_atol[i];
    plan->view.atol = atol;
    plan->view.rtol = plan->launch.rtol = settings->rtol;

    /* Below this the error estimate still shrinks, so steps would be accepted at an accuracy that they lack.
     */
    const double least = single ? 1e-7 : 1e-16;
    if (plan->view.method && settings->dt == 0 && settings->rtol > 0 && settings->rtol < least)
        return REFUSE("--rtol %g is below the rounding error of %s; use at least %g%s", settings->rtol,
                      single ? "f32" : "f64", least, single ? ", or --precision f64" : "");
    return SHOAL_OK;
}

static shoal_code plan_nonnegative(Plan *plan)
{
    const Settings *settings = plan->settings;
    if (!memchr(settings->nonnegative, true, sizeof settings->nonnegative))
        return SHOAL_OK;
    if (settings->dt > 0 || !plan->view.method)
        return REFUSE("--nonnegative rejects steps and tries shorter ones, so it needs an adaptive method, "
                      "without --dt");
    plan->view.nonnegative = plan->nonnegative = settings->nonnegative;
    return SHOAL_OK;
}

static shoal_code plan_sensitivities(Plan *plan)
{
    const Settings *settings = plan->settings;
    if (settings->sensitivity_count == 0)
        return SHOAL_OK;
    if (plan->view.noises)
        return REFUSE("--sensitivity cannot run with white noise; --force can add coloured noise instead");
    if (plan->view.agents || !plan->view.method)
        return REFUSE("--sensitivity cannot run on a network: exchanges have no derivatives");
    if (settings->continuation.read)
        return REFUSE("--sensitivity cannot run with --continue, since the derivatives would leave out the "
                      "earlier run; run the whole span at once");
    if (plan->view.keep_none)
        return REFUSE("--sensitivity writes rows for each trajectory, which --keep none leaves out; keep one "
                      "state instead");
    const bool *algebraic = shoal_model_algebraic(settings->model);
    for (int64_t i = 0; algebraic && i < settings->sensitivity_count; i++) {
        const int64_t state = settings->sensitivities[i] - shoal_model_count(settings->model, SHOAL_PARAM);
        if (state >= 0 && algebraic[state])
            return REFUSE(
                "--sensitivity cannot name %s, which is algebraic: its initial value is only a guess",
                shoal_model_label(settings->model, SHOAL_STATE, state));
    }
    plan->view.sensitivities = settings->sensitivities;
    plan->view.sensitivity_count = settings->sensitivity_count;
    return SHOAL_OK;
}

/* Settings that do less than they seem to. */
static void note_weak_settings(const Plan *plan, Text *notices)
{
    const Settings *settings = plan->settings;
    if (settings->dt > 0 && (settings->rtol != DEFAULT_RTOL || settings->atol != DEFAULT_ATOL))
        text_printf(notices, "--dt fixes the step, so --rtol and --atol do not bound its error\n");
    if (settings->summary_count && plan->view.noises && plan->view.dt == 0 && plan->view.dt_max == 0)
        text_printf(notices,
                    "with white noise, --summary sees only the ends of steps, and adaptive ones can be "
                    "long; --dt-max bounds them\n");
}

shoal_code plan_build(Plan *plan, const Settings *settings, Text *notices)
{
    Arena arena = plan->arena;
    arena_reset(&arena);
    *plan = (Plan){.settings = settings, .arena = arena};
    plan->view = (shoal_plan){
        .model = settings->model,
        .precision = settings->precision,
        .fast = settings->fast,
        .warp_agreement = settings->warp_agreement,
        .stratonovich = settings->stratonovich,
        .dt = settings->dt,
        .dt_max = settings->dt_max,
        .keep_none = settings->keep_rule == KEEP_NONE,
        .stats = settings->stats,
        .events = settings->events,
        .agents = settings->network.kind == SHOAL_NETWORK_NONE ? 0 : settings->network.agents,
        .agent_labels = settings->network.labels,
        .exchange_every = settings->exchange_every,
    };
    plan->launch.agents = max_i64(plan->view.agents, 1);

    if (!settings->has_time)
        return REFUSE("the time span is not set; give --time T0:T1");
    TRY(plan_table(plan, notices));
    if (settings->continuation.read && settings->continuation.check)
        TRY(settings->continuation.check(settings->continuation.source, plan->settings, notices));
    TRY(plan_coupling(plan));
    TRY(plan_method(plan));
    TRY(plan_nonnegative(plan));
    TRY(plan_sensitivities(plan));
    TRY(plan_combinations(plan));
    TRY(plan_trace(plan, notices));
    TRY(plan_tolerances(plan));
    TRY(plan_order(plan));
    TRY(plan_ensemble(plan));
    TRY(plan_timeline(plan, notices));
    TRY(plan_saves(plan));
    TRY(plan_fields(plan));
    note_weak_settings(plan, notices);
    plan_note_initial_values(plan, notices);
    return plan_probe_model(plan);
}

void plan_free(Plan *plan) { arena_free(&plan->arena); }
