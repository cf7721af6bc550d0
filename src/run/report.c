#include "run/report.h"

#include "graph/probe.h"
#include "plan/stages.h"
#include "plan/stiffness.h"
#include "run/pipeline.h"

#include <float.h>
#include <math.h>
#include <string.h>

const char *shoal_status_name(int status)
{
    static const char *const names[SHOAL_STATUSES] = {
        "pending",        "success",        "stopped by an event", "non-finite",
        "step too small", "too many steps", "events accumulate"};
    return status >= 0 && status < SHOAL_STATUSES ? names[status] : NULL;
}

void report_add(shoal_report *report, const Tally *tally, int64_t *trajectories)
{
    for (int status = SHOAL_SUCCESS; status < SHOAL_STATUSES; status++) {
        report->statuses[status] += tally->statuses[status];
        *trajectories += tally->statuses[status];
    }
    report->steps_accepted += tally->accepted;
    report->steps_rejected += tally->rejected;
}

static shoal_code fetch_row(shoal_solver *solver, int queue, int field, int64_t row, void *to)
{
    Device *device = solver->pipeline->device;
    const int64_t bytes = device_row_bytes(&solver->plan.fields[field]);
    return device->ops->download(
        device, queue, to, (const char *)solver->pipeline->workspaces[queue].fields[field] + row * bytes,
        (size_t)bytes);
}

shoal_code report_diagnose(shoal_solver *solver, int queue, Diagnosis *diagnosis)
{
    const Plan *plan = &solver->plan;
    const Batch *batch = &solver->pipeline->workspaces[queue].batch;
    if (plan->view.agents || plan->view.noises)
        return SHOAL_OK;
    const int64_t trajectory = batch->tally.exhausted - 1;
    double params[SHOAL_MAX_PARAMS], prepared[SHOAL_MAX_PARAMS], state[SHOAL_MAX_STATES], t_end = 0;
    int64_t steps = 0;
    float narrow[SHOAL_MAX_STATES];
    const bool floats = plan->fields[FIELD_STATE_END].floats;
    TRY(fetch_row(solver, queue, FIELD_STATE_END, trajectory - batch->first,
                  floats ? (void *)narrow : state));
    TRY(fetch_row(solver, queue, FIELD_T_END, trajectory - batch->first, &t_end));
    TRY(fetch_row(solver, queue, FIELD_ACCEPTED, trajectory - batch->first, &steps));
    TRY(solver->pipeline->device->ops->wait(solver->pipeline->device, queue));
    for (int64_t i = 0; floats && i < shoal_model_count(plan->view.model, SHOAL_STATE); i++)
        state[i] = narrow[i];
    plan_start(plan, trajectory, 0, params, prepared, NULL);
    diagnosis->made = true;
    diagnosis->stiff =
        plan->view.method->family == SHOAL_EXPLICIT && steps > 0 &&
        looks_stiff(plan->view.model, prepared, state, t_end, (t_end - plan->view.t0) / (double)steps);
    double margins[SHOAL_MAX_STATES];
    for (int64_t i = 0; i < shoal_model_count(plan->view.model, SHOAL_STATE); i++)
        margins[i] = CHATTER_TOLERANCES * (plan->view.atol[i] + plan->view.rtol * fabs(state[i]));
    return plan->trace
               ? find_jump(plan->trace, (GraphInputs){.t = t_end, .states = state, .params = prepared},
                           margins, &diagnosis->jump)
               : SHOAL_OK;
}

static const char *advice_on_steps(shoal_solver *solver, Diagnosis diagnosis)
{
    const shoal_plan *view = &solver->plan.view;
    if (diagnosis.jump.line) {
        text_clear(&solver->scratch);
        text_printf(
            &solver->scratch,
            "from /t_end on, the solution chatters across the condition at %s:%d; smooth it, as with tanh, "
            "or let an event switch to equations for sliding along it",
            location_file(view->model, diagnosis.jump), (int)diagnosis.jump.line);
        return text_get(&solver->scratch);
    }
    if (plan_is_coupled(&solver->plan))
        return "raise --max-steps or loosen --rtol; strong coupling limits the step, and coupled agents have "
               "no stiff method";
    if (diagnosis.stiff)
        return "the problem is stiff; try --method rodas5p";
    if (!diagnosis.made && view->method && view->method->family == SHOAL_EXPLICIT)
        return "raise --max-steps or loosen --rtol; if the problem is stiff, try --method rodas5p";
    return "raise --max-steps, or loosen --rtol and --atol";
}

/* Each step rounds the state. A slowly changing one is rounded the same way each time, so the errors add up.
 */
static void note_rounding(shoal_solver *solver)
{
    const shoal_plan *view = &solver->plan.view;
    const shoal_report *report = &solver->report;
    const int64_t paths = (report->trajectories + report->resumed + report->statuses[SHOAL_PENDING]) *
                          solver->plan.launch.agents;
    const double steps = (double)report->steps_accepted / (double)paths, share = steps * FLT_EPSILON / 2;
    if (view->precision == SHOAL_F32 && !solver->plan.compensates && share > fmax(view->rtol, 1e-3) &&
        !strstr(text_get(&solver->notices), "rounding in f32"))
        text_printf(
            &solver->notices,
            "over %.3g steps, rounding in f32 can add up to %.2g%% of a state, whatever the tolerance; "
            "check a few trajectories with --precision f64\n",
            steps, 100 * share);
}

void report_advise(shoal_solver *solver, Diagnosis diagnosis)
{
    const shoal_plan *view = &solver->plan.view;
    const char *const advice[SHOAL_STATUSES] = {
        [SHOAL_NON_FINITE] =
            shoal_model_algebraic(view->model)
                ? "at /t_end the algebraic equations could not be solved, or the model gave NaN or infinity; "
                  "at T0, give better guesses. Their Jacobian by the algebraic states must be regular: "
                  "otherwise the index is above 1"
            : view->sensitivity_count
                ? "the model or a derivative gave NaN or infinity at /t_end; a derivative does so where an "
                  "event or a condition is only grazed, or once chaos has made it overflow"
            : solver->plan.schedule.operands.count
                ? "the model gave NaN or infinity at /t_end; or, if that is T0, a name in the schedule is "
                  "NaN, or a negative duration, period or count"
            : view->dt > 0
                ? "try a smaller --dt, and check the model's domain at /t_end and /state_end"
                : "the model gave NaN or infinity; check its inputs, and its domain at /t_end and /state_end",
        [SHOAL_STEP_TOO_SMALL] =
            shoal_model_algebraic(view->model)
                ? "at /t_end the solution may blow up, or an algebraic state jump, or the index be above 1"
            : solver->plan.nonnegative ? "at /t_end the model may drive a state of --nonnegative below zero, "
                                         "or blow up; if neither, lower --atol"
            : view->precision == SHOAL_F32
                ? "the solution may blow up at /t_end; if not, try --precision f64"
                : "the solution may blow up at /t_end; if not, loosen --rtol and --atol",
        [SHOAL_TOO_MANY_STEPS] = advice_on_steps(solver, diagnosis),
        [SHOAL_EVENTS_ACCUMULATE] =
            "events come ever faster near /t_end; let on_event stop the run, or bring the system to rest",
    };
    text_clear(&solver->advice);
    for (int status = SHOAL_NON_FINITE; status < SHOAL_STATUSES; status++)
        if (solver->report.statuses[status])
            text_printf(&solver->advice, "%s: %s\n", shoal_status_name(status), advice[status]);
    solver->report.advice = text_get(&solver->advice);
    note_rounding(solver);
}
