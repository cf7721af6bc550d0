/* Chooses the method, and refuses options that do not fit it, the model or each other. */
#include "plan/methods.h"
#include "plan/stages.h"

#include <math.h>
#include <string.h>

static const shoal_method *find_method(const char *name, bool stochastic)
{
    const shoal_method *method = NULL;
    for (int64_t i = 0; (method = shoal_method_get(i)); i++)
        if (!strcmp(method->name, name) && (method->family == SHOAL_STOCHASTIC) == stochastic)
            break;
    return method;
}

static shoal_code check_reading(const Plan *plan)
{
    const char *name = plan->view.method->name;
    const Method *traits = method_traits(plan->view.method);
    const bool stratonovich = plan->view.stratonovich;
    if (!stratonovich && traits->calculus == CALCULUS_STRATONOVICH)
        return REFUSE("%s converges to the Stratonovich solution; add --stratonovich if that is the one "
                      "you mean, or use euler",
                      name);
    if (stratonovich && traits->calculus == CALCULUS_ITO)
        return REFUSE(
            "%s converges to the Ito solution; with --stratonovich use heun, or sra1 for additive noise",
            name);
    if (traits->noise == NOISE_DIAGONAL && !shoal_model_hooks(plan->view.model)->diffusion)
        return FAIL(SHOAL_ERROR_MODEL,
                    "%s needs diagonal noise, given by `diffusion`; for `noise` use "
                    "euler, or sra1 if it is additive",
                    name);
    return SHOAL_OK;
}

static shoal_code check_step_options(const Plan *plan)
{
    const Settings *settings = plan->settings;
    const shoal_method *method = plan->view.method;
    if (settings->dt == 0 && !method->adaptive)
        return REFUSE("%s takes fixed steps; give --dt%s", method->name,
                      plan->view.noises ? ", or an adaptive --method (sra1, sriw1)" : "");
    if (settings->dt > 0 && (settings->dt0 > 0 || settings->dt_max > 0))
        return REFUSE("--dt fixes the step, so --dt0 and --dt-max do not apply");
    if (is_automatic(method) && (settings->dt > 0 || settings->warp_agreement || plan->view.agents))
        return REFUSE(
            "auto chooses by each trajectory's own adaptive steps, so it cannot run with %s; name one method",
            settings->dt > 0    ? "--dt"
            : plan->view.agents ? "--network"
                                : "--warp-agreement");
    if (settings->warp_agreement && is_taylor(method))
        return REFUSE("--warp-agreement cannot run with taylor, where each series sets its own step");
    if (settings->warp_agreement && (settings->dt > 0 || plan->view.noises))
        return REFUSE("--warp-agreement needs an adaptive ODE method: %s",
                      settings->dt > 0 ? "fixed steps agree already"
                                       : "each noisy path has steps of its own");
    return SHOAL_OK;
}

static shoal_code check_coupled_method(const shoal_method *method)
{
    if (method->family == SHOAL_STOCHASTIC && method->adaptive)
        return REFUSE("%s cannot integrate coupled agents; use euler or heun, with --dt", method->name);
    if (method->family == SHOAL_STIFF || is_taylor(method) || is_automatic(method))
        return REFUSE("%s cannot integrate coupled agents; use an explicit Runge-Kutta method, such as tsit5",
                      method->name);
    return SHOAL_OK;
}

shoal_code plan_method(Plan *plan)
{
    const Settings *settings = plan->settings;
    const shoal_hooks *hooks = shoal_model_hooks(settings->model);
    const bool noisy = hooks->diffusion || hooks->noise;
    plan->view.noises =
        noisy ? shoal_model_count(settings->model, hooks->diffusion ? SHOAL_STATE : SHOAL_NOISE) : 0;
    if (settings->stratonovich && !noisy)
        return REFUSE("--stratonovich needs a model with `diffusion` or `noise`");
    if (hooks->exchange && !hooks->rhs && !noisy) {
        if (settings->method || settings->dt > 0 || settings->forcing_count)
            return REFUSE("this model only exchanges, so --method, --dt and --force do not apply");
        return SHOAL_OK;
    }

    const char *fallback = shoal_model_algebraic(settings->model) ? "rodas5p"
                           : !noisy                               ? "rkf45"
                           : settings->stratonovich               ? "heun"
                                                                  : "euler";
    const char *name = settings->method ? settings->method : fallback;
    plan->view.method = find_method(name, noisy);
    if (!plan->view.method && noisy)
        return REFUSE("%s would ignore the model's noise; use euler, heun, sra1 or sriw1", name);
    if (!plan->view.method)
        return REFUSE("%s is for noisy models, and this one has neither `diffusion` nor `noise`", name);
    if (plan_is_coupled(plan))
        TRY(check_coupled_method(plan->view.method));
    if (noisy)
        TRY(check_reading(plan));
    if (shoal_model_algebraic(settings->model) &&
        (plan->view.method->family != SHOAL_STIFF || plan->view.method->order < 4))
        return REFUSE("%s cannot integrate algebraic states; use rodas5p, rodas4 or auto", name);
    return check_step_options(plan);
}

static bool has_agent_inputs(const Settings *settings)
{
    for (int64_t i = 0; i < settings->assignment_count; i++)
        if (settings->assignments[i].origin == ORIGIN_AGENT_COLUMN ||
            settings->assignments[i].origin == ORIGIN_AGENT_SAMPLE)
            return true;
    return false;
}

static shoal_code check_network(const Plan *plan)
{
    const Settings *settings = plan->settings;
    const bool exchanges = shoal_model_hooks(settings->model)->exchange != NULL;
    if (!exchanges && !plan_is_coupled(plan))
        return REFUSE("--network needs a model with an `exchange` function, SHOAL_COUPLING or SHOAL_TOTALS");
    if (!exchanges && settings->exchange_every > 0)
        return REFUSE("--exchange-every needs a model with an `exchange` function");
    if (exchanges && settings->exchange_every == 0)
        return REFUSE("--network needs --exchange-every DT, the time between exchanges");
    if (shoal_model_count(settings->model, SHOAL_EVENT))
        return REFUSE(
            "a model with events cannot run on a network: one agent's event has no meaning for the others");
    if (settings->summary_count)
        return REFUSE("--summary cannot run on a network, except of a population figure, as in --population "
                      "%s:mean --summary %s_mean:max",
                      model_component_label(settings->model, settings->summaries[0].component),
                      model_component_label(settings->model, settings->summaries[0].component));
    if (settings->warp_agreement)
        return REFUSE("--warp-agreement cannot run on a network, where each agent has steps of its own");
    return SHOAL_OK;
}

shoal_code plan_combinations(const Plan *plan)
{
    const Settings *settings = plan->settings;
    if (settings->backend == SHOAL_CPU && settings->device >= 0)
        return REFUSE("--device chooses a GPU, but the back end is cpu");
    if (!isnan(settings->from) && !settings->summary_count && !settings->figure_summary_count &&
        !shoal_model_count(settings->model, SHOAL_EVENT))
        return REFUSE("--from governs summaries and events, and this run has neither; to skip early saves, "
                      "use --save-at");
    if (settings->direction_unused)
        return REFUSE("--directed says how to read the file of --network, and none was read after it");
    if (settings->schedule && !plan->view.method)
        return REFUSE("--schedule needs a model with `rhs` or noise, and this one only exchanges");
    if (plan->view.agents && (settings->schedule || settings->observations))
        return REFUSE("%s cannot run on a network: its rows are for trajectories, not for agents",
                      settings->schedule ? "--schedule" : "--observe");
    if (settings->observations && plan->view.keep_none && !settings->stats && !settings->histogram_count)
        return REFUSE("--observe writes rows for each trajectory, which --keep none leaves out; keep one "
                      "state instead, or reduce the misfit with --stats");
    if (plan->view.agents)
        return check_network(plan);
    if (plan->totals.count > 0)
        return REFUSE("this model has SHOAL_TOTALS, which are sums over agents, so it needs --network");
    if (!plan->view.method)
        return REFUSE("this model only exchanges, so it needs --network and --exchange-every");
    if (settings->exchange_every > 0 || settings->population_count || has_agent_inputs(settings))
        return REFUSE("--exchange-every, --population, --agent-table and --agent-sample need --network");
    return SHOAL_OK;
}
