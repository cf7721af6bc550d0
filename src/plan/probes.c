/* Calls the model on the host, on a few trajectories, to catch what would silently give a wrong answer. */
#include "plan/methods.h"
#include "plan/stages.h"

#include <math.h>
#include <shoal/random.h>
#include <string.h>

enum { PROBED_TRAJECTORIES = 12, PROBED_STATES = 6 };

typedef struct Trial {
    const Plan *plan;
    const shoal_hooks *hooks;
    int64_t states;
    double t;
    double params[SHOAL_MAX_PARAMS], prepared[SHOAL_MAX_PARAMS], start[SHOAL_MAX_STATES];
    shoal_random rng;
} Trial;

static bool differ(double a, double b) { return a != b && !(isnan(a) && isnan(b)); }

static shoal_code check_prepare(const Trial *trial)
{
    const Plan *plan = trial->plan;
    const int64_t count = shoal_model_count(plan->view.model, SHOAL_PARAM);
    double forced[SHOAL_MAX_PARAMS], prepared[SHOAL_MAX_PARAMS];
    memcpy(forced, trial->params, (size_t)count * sizeof *forced);
    for (int64_t f = 0; f < plan->view.force_count; f++)
        forced[plan->view.forced[f]] += 0x1p-10 * (fabs(forced[plan->view.forced[f]]) + 0x1p-200);
    memcpy(prepared, forced, (size_t)count * sizeof *forced);
    trial->hooks->prepare(prepared);
    for (int64_t i = 0; i < count; i++) {
        const bool set = plan->sources[i] != FROM_MODEL && differ(trial->params[i], trial->prepared[i]);
        if (set || (differ(forced[i], trial->params[i]) && differ(forced[i], prepared[i])))
            return REFUSE("%s cannot be %s, because the model's `prepare` overwrites it",
                          shoal_model_label(plan->view.model, SHOAL_PARAM, i), set ? "set" : "forced");
    }
    return SHOAL_OK;
}

/* The parameter is changed alone, since it may be what another is derived from. */
static bool is_overwritten(const Trial *trial, int64_t param)
{
    double params[SHOAL_MAX_PARAMS];
    memcpy(params, trial->params,
           (size_t)shoal_model_count(trial->plan->view.model, SHOAL_PARAM) * sizeof *params);
    const double changed = params[param] += 0x1p-10 * (fabs(params[param]) + 0x1p-200);
    trial->hooks->prepare(params);
    return differ(params[param], changed);
}

static shoal_code check_scheduled(const Trial *trial)
{
    const IndexList *targets = &trial->plan->schedule.params;
    for (const int16_t *target = targets->indices; target < targets->indices + targets->count; target++)
        if (is_overwritten(trial, *target))
            return REFUSE("the schedule cannot change %s, because the model's `prepare` overwrites it",
                          shoal_model_label(trial->plan->view.model, SHOAL_PARAM, *target));
    return SHOAL_OK;
}

static shoal_code check_driven(const Trial *trial, IndexList driven, const char *macro)
{
    for (int32_t i = 0; i < driven.count; i++)
        if (is_overwritten(trial, driven.indices[i]))
            return FAIL(SHOAL_ERROR_MODEL, "%s cannot name %s, because the model's `prepare` overwrites it",
                        macro, shoal_model_label(trial->plan->view.model, SHOAL_PARAM, driven.indices[i]));
    return SHOAL_OK;
}

static void add_one(Trial *trial, IndexList params)
{
    for (int32_t i = 0; i < params.count; i++)
        trial->params[params.indices[i]] += 1;
}

static shoal_code check_sensitivities(const Trial *trial)
{
    const shoal_plan *view = &trial->plan->view;
    for (int64_t i = 0; i < view->sensitivity_count; i++) {
        const char *param = shoal_model_label(view->model, SHOAL_PARAM, view->sensitivities[i]);
        if (param && is_overwritten(trial, view->sensitivities[i]))
            return REFUSE(
                "--sensitivity cannot name %s, because the model's `prepare` overwrites it; name the "
                "parameters that it is derived from",
                param);
    }
    return SHOAL_OK;
}

/* A value near the start, or far from it, on the scale of the start or of 1. */
static double scatter(Trial *trial, double start, int round)
{
    const double spread = (round % 3 == 0   ? 0.1
                           : round % 3 == 1 ? 1
                                            : 30) *
                          (round < 3 && start != 0 ? fabs(start) : 1);
    return start + spread * shoal_random_normal_f64(&trial->rng);
}

static void apply_noise(const Trial *trial, const double *y, const double *dw, double *out)
{
    memset(out, 0, (size_t)trial->states * sizeof *out);
    if (trial->hooks->noise)
        trial->hooks->noise(trial->t, y, trial->prepared, dw, out);
    else
        trial->hooks->diffusion(trial->t, y, trial->prepared, out);
}

static shoal_code check_linear(Trial *trial, const double *y, const double *dw, const double *kick)
{
    double opposite[SHOAL_MAX_STATES], out[SHOAL_MAX_STATES];
    for (int64_t j = 0; j < trial->plan->view.noises; j++)
        opposite[j] = -2 * dw[j];
    apply_noise(trial, y, opposite, out);
    for (int64_t i = 0; i < trial->states; i++)
        if (fabs(out[i] + 2 * kick[i]) > 1e-9 * fabs(kick[i]))
            return FAIL(SHOAL_ERROR_MODEL,
                        "`noise` must be linear in dw, but its %s is not; put other terms in `rhs`",
                        shoal_model_label(trial->plan->view.model, SHOAL_STATE, i));
    return SHOAL_OK;
}

/* Additive noise depends on no state. Diagonal noise in a state depends on that state alone. */
static shoal_code check_structure(Trial *trial, double *y, const double *dw, const double *kick, int round)
{
    const shoal_plan *view = &trial->plan->view;
    const Method *traits = method_traits(view->method);
    const bool additive = traits->noise == NOISE_ADDITIVE;
    for (int64_t j = 0; j < trial->states && (additive || traits->noise == NOISE_DIAGONAL); j++) {
        double out[SHOAL_MAX_STATES];
        const double kept = y[j];
        y[j] = scatter(trial, trial->start[j], round);
        apply_noise(trial, y, dw, out);
        y[j] = kept;
        for (int64_t i = 0; i < trial->states; i++)
            if ((additive || i != j) && differ(out[i], kick[i]))
                return FAIL(SHOAL_ERROR_MODEL, "%s needs %s, but the noise of %s depends on %s; use %s",
                            view->method->name,
                            additive ? "additive noise" : "each state's noise to depend on that state alone",
                            shoal_model_label(view->model, SHOAL_STATE, i),
                            shoal_model_label(view->model, SHOAL_STATE, j),
                            view->stratonovich                  ? "heun"
                            : i == j && trial->hooks->diffusion ? "sriw1 or euler"
                                                                : "euler");
    }
    return SHOAL_OK;
}

static shoal_code check_noise(Trial *trial)
{
    for (int round = 0; round < PROBED_STATES; round++) {
        double y[SHOAL_MAX_STATES] = {0}, dw[SHOAL_MAX_STATES] = {0}, kick[SHOAL_MAX_STATES];
        trial->t = trial->plan->view.t0 + trial->plan->reach * (round + 0.5) / PROBED_STATES;
        for (int64_t i = 0; i < trial->states; i++)
            y[i] = scatter(trial, trial->start[i], round);
        for (int64_t j = 0; j < trial->plan->view.noises; j++)
            dw[j] = shoal_random_normal_f64(&trial->rng);
        apply_noise(trial, y, dw, kick);
        if (trial->hooks->noise)
            TRY(check_linear(trial, y, dw, kick));
        TRY(check_structure(trial, y, dw, kick, round));
    }
    return SHOAL_OK;
}

shoal_code plan_probe_model(const Plan *plan)
{
    const shoal_plan *view = &plan->view;
    const shoal_hooks *hooks = shoal_model_hooks(view->model);
    if (!hooks->prepare && !view->noises)
        return SHOAL_OK;
    Trial trial = {.plan = plan, .hooks = hooks, .states = shoal_model_count(view->model, SHOAL_STATE)};
    trial.rng = shoal_random_open((shoal_stream){0, 0, 0}, SHOAL_FOR_SAMPLE, 0);
    for (int64_t i = 0;
         i < min_i64(PROBED_TRAJECTORIES, times_capped(view->trajectories, plan->launch.agents)); i++) {
        const double anywhere = shoal_random_uniform_f64(&trial.rng) * (double)view->trajectories;
        const int64_t trajectory = i == 0   ? 0
                                   : i == 1 ? view->trajectories - 1
                                            : min_i64((int64_t)anywhere, view->trajectories - 1);
        plan_start(plan, view->trajectories <= PROBED_TRAJECTORIES ? i % view->trajectories : trajectory,
                   i % plan->launch.agents, trial.params, trial.prepared, trial.start);
        if (hooks->prepare) {
            TRY(check_prepare(&trial));
            TRY(check_sensitivities(&trial));
            TRY(check_driven(&trial, plan->coupled, "SHOAL_COUPLING"));
            TRY(check_driven(&trial, plan->totals, "SHOAL_TOTALS"));
        }
        if (hooks->prepare && plan->schedule.params.count > 0)
            TRY(check_scheduled(&trial));
        /* An amplitude may be zero until it is forced, scheduled or coupled. */
        for (int64_t f = 0; f < view->force_count; f++)
            trial.params[view->forced[f]] += 1;
        add_one(&trial, plan->schedule.params);
        add_one(&trial, plan->coupled);
        add_one(&trial, plan->totals);
        memcpy(trial.prepared, trial.params, sizeof trial.params);
        if (hooks->prepare)
            hooks->prepare(trial.prepared);
        if (view->noises)
            TRY(check_noise(&trial));
    }
    return SHOAL_OK;
}
