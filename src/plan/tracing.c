/* Decides whether a run uses the model's graph, or calls its compiled functions. */
#include "plan/tracing.h"

#include "graph/tangents.h"
#include "plan/methods.h"
#include "plan/stages.h"

#include <string.h>

/* A forced run repeats `prepare` at every stage, so that must trace too. */
static const char *find_obstacle(const Trace *trace, bool forced)
{
    return forced && !trace_obstacle(trace) ? trace->hooks[TRACED_PREPARE].obstacle : trace_obstacle(trace);
}

static shoal_code check_sensitivities(const Plan *plan, const Trace *trace)
{
    const Settings *settings = plan->settings;
    const char *obstacle = trace ? sensitivity_obstacle(trace) : NULL;
    if (!trace || obstacle)
        return REFUSE("--sensitivity takes its derivatives from the model's graph; %s%s",
                      obstacle ? "that is prevented by " : "leave out --opaque", obstacle ? obstacle : "");
    if (settings->warp_agreement)
        return REFUSE(
            "--warp-agreement cannot run with --sensitivity, which may give a trajectory several threads");
    return SHOAL_OK;
}

static shoal_code trace_coupled(Plan *plan, Text *notices)
{
    const Settings *settings = plan->settings;
    if (settings->opaque)
        return REFUSE("coupled agents are integrated from the model's graph; leave out --opaque");
    TRY(trace_of(settings->model, settings->precision, &plan->trace));
    if (coupling_obstacle(plan->trace))
        return REFUSE("coupled agents are integrated from the model's graph; that is prevented by %s",
                      coupling_obstacle(plan->trace));
    plan_note_link_switch(plan, notices);
    return SHOAL_OK;
}

shoal_code plan_trace(Plan *plan, Text *notices)
{
    const Settings *settings = plan->settings;
    const shoal_method *method = plan->view.method;
    const Trace *trace = NULL;
    if (plan_is_coupled(plan))
        return trace_coupled(plan, notices);
    if (method && !settings->opaque)
        TRY((settings->sensitivity_count ? whole_trace_of : trace_of)(settings->model, settings->precision,
                                                                      &trace));
    const char *obstacle = trace ? find_obstacle(trace, settings->forcing_count > 0) : NULL;
    plan->trace = obstacle ? NULL : trace;
    if (!plan->trace && method && method->family == SHOAL_STIFF &&
        shoal_model_count(settings->model, SHOAL_STATE) > MAX_DENSE_STATES)
        return REFUSE("%s takes at most %d states of an opaque model, whose matrix is dense; %s%s",
                      method->name, MAX_DENSE_STATES,
                      obstacle ? "this one is opaque because of " : "leave out --opaque",
                      obstacle ? obstacle : "");
    if (!plan->trace && is_taylor(method))
        return REFUSE("taylor takes its series from the model's graph; %s%s",
                      obstacle ? "this model is opaque because of " : "leave out --opaque",
                      obstacle ? obstacle : "");
    if (settings->sensitivity_count)
        TRY(check_sensitivities(plan, trace));
    if (plan->trace)
        plan_note_timetables(plan, notices);
    if (obstacle)
        text_printf(notices, "the model runs opaque, which is slower: %s\n", obstacle);
    return SHOAL_OK;
}

/* A schedule may give any of its targets the value of a parameter. */
static void choose_seeds(const Plan *plan, CodeSpec *spec)
{
    const ScheduleLayout *schedule = &plan->schedule;
    for (int64_t i = 0; i < plan->view.sensitivity_count; i++)
        if (plan->view.sensitivities[i] < spec->params)
            spec->seeded[plan->view.sensitivities[i]] = true;
    for (int i = 0; schedule->operands.count > 0 && i < schedule->params.count; i++)
        spec->seeded[schedule->params.indices[i]] = true;
    if (!spread_seeds(plan->trace, spec->seeded))
        memset(spec->seeded, true, (size_t)spec->params);
}

CodeSpec plan_code_spec(const Plan *plan, bool gpu)
{
    const Timeline *timeline = &plan->launch.timeline;
    CodeSpec spec;
    memset(&spec, 0, sizeof spec);
    spec.trace = plan->trace;
    spec.gpu = gpu;
    spec.fast = plan->view.fast;
    spec.stiff = plan->view.method && plan->view.method->family == SHOAL_STIFF;
    spec.degree = is_taylor(plan->view.method) ? (int32_t)plan->view.method->order - 1 : 0;
    spec.switches = plan->view.method && plan->view.noises == 0;
    spec.adaptive = plan->view.dt == 0;
    spec.states = (int32_t)shoal_model_count(plan->view.model, SHOAL_STATE);
    spec.params = (int32_t)shoal_model_count(plan->view.model, SHOAL_PARAM);
    spec.force_count = timeline->force_count;
    for (int f = 0; f < timeline->force_count; f++)
        spec.forced[f] = timeline->forces[f].param;
    for (int i = 0; gpu && i < spec.params; i++)
        spec.varies[i] = plan->sources[i] >= 0;
    for (int i = 0; gpu && i < plan->schedule.params.count; i++)
        spec.varies[plan->schedule.params.indices[i]] = true;
    spec.model = plan->view.model;
    if (shoal_model_algebraic(spec.model))
        memcpy(spec.algebraic, shoal_model_algebraic(spec.model), (size_t)spec.states);
    spec.coupled_run = plan_is_coupled(plan);
    for (; spec.coupled_run && spec.total_count < plan->totals.count; spec.total_count++)
        spec.totals[spec.total_count] = plan->totals.indices[spec.total_count];
    for (; spec.coupled_run && spec.coupled_count < plan->coupled.count; spec.coupled_count++)
        spec.coupled[spec.coupled_count] = plan->coupled.indices[spec.coupled_count];
    spec.tangents = plan->view.sensitivity_count > 0;
    if (spec.tangents)
        choose_seeds(plan, &spec);
    return spec;
}
