/* The span, and the instants in it at which steps must end. */
#include "integrators/abi/boundaries.h"
#include "integrators/abi/brownian_limits.h"
#include "plan/stages.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

static double elapsed_at(const Plan *plan, double time)
{
    return instant_at_time(&plan->launch.timeline, time).elapsed;
}

static shoal_code plan_span(Plan *plan)
{
    Timeline *timeline = &plan->launch.timeline;
    const double t0 = plan->view.t0, t1 = plan->view.t1;
    double low = t1, high = t1;
    if (plan->launch.t1_column >= 0)
        input_range(&plan->inputs.inputs[plan->launch.t1_column], &low, &high);
    *timeline = (Timeline){
        .t0 = t0, .t1 = t1, .direction = t1 < t0 || (t1 == t0 && low < t0) ? -1 : 1, .dt = plan->view.dt};
    if (elapsed_at(plan, low) < 0 || elapsed_at(plan, high) < 0)
        return REFUSE("t1 can be %g, which is on the wrong side of the start at %g",
                      elapsed_at(plan, low) < 0 ? low : high, t0);
    plan->reach = fmax(elapsed_at(plan, low), elapsed_at(plan, high));

    const bool single = plan->view.precision == SHOAL_F32;
    const double longest = single ? 1e30 : 1e290, shortest = single ? 1e-25 : 1e-280;
    if (!(fabs(t0) + fmax(plan->reach, elapsed_at(plan, t1)) <= longest) ||
        (plan->reach > 0 && plan->reach < shortest))
        return REFUSE("in %s, times must be within %g of zero, and a span at least %g long",
                      single ? "f32" : "f64", longest, shortest);
    if (timeline->direction < 0 && (plan->view.noises || plan->view.agents))
        return REFUSE("%s cannot run backward in time", plan->view.noises ? "a noisy model" : "a network");

    plan->view.from = isnan(plan->settings->from) ? t0 : plan->settings->from;
    plan->launch.from = elapsed_at(plan, plan->view.from);
    if (plan->launch.from > 0 && plan->launch.from >= plan->reach)
        return REFUSE("--from %g is not before the end of the run", plan->view.from);
    return SHOAL_OK;
}

/* Counts the intervals of one length in the span, if the clock can tell them apart. */
static shoal_code count_intervals(const Plan *plan, const char *what, double interval, int64_t *count)
{
    const double width = instant_width(plan->view.t0, plan->reach),
                 intervals = (plan->reach + width) / interval;
    if (intervals > (double)SHOAL_MAX_STEPS)
        return REFUSE("%s %g divides the span into %.3g parts; the limit is %" PRId64, what, interval,
                      intervals, SHOAL_MAX_STEPS);
    if (interval < 16 * width)
        return REFUSE("%s %g is lost in the rounding of times near %g", what, interval, plan->view.t0);
    *count = (int64_t)intervals;
    return SHOAL_OK;
}

static shoal_code plan_stops(Plan *plan)
{
    const Doubles *given = &plan->settings->stops;
    Timeline *timeline = &plan->launch.timeline;
    double *stops = NULL;
    TAKE(stops, plan, given->count);
    for (int64_t i = 0; i < given->count; i++) {
        const double time = given->values[timeline->direction > 0 ? i : given->count - 1 - i];
        if (elapsed_at(plan, time) > 0 && !has_reached(timeline->t0, elapsed_at(plan, time), plan->reach))
            stops[timeline->stop_count++] = time;
    }
    plan->view.stops = timeline->stops = stops;
    plan->view.stop_count = plan->segments = timeline->stop_count;
    return SHOAL_OK;
}

/* Takes the table's points from the last one at or before the start to the first at or past the end. */
static shoal_code plan_force_table(Plan *plan, const Forcing *forcing, Force *force)
{
    const int64_t count = forcing->times.count;
    const double t0 = plan->view.t0;
    double *times = NULL, *values = NULL;
    TAKE(times, plan, count);
    TAKE(values, plan, count);
    int64_t used = 0;
    for (int64_t i = 0; i < count && (used < 2 || times[used - 1] < plan->reach); i++) {
        const int64_t from = plan->launch.timeline.direction > 0 ? i : count - 1 - i;
        const double elapsed = elapsed_at(plan, forcing->times.values[from]);
        used = elapsed <= 0 ? 0 : used;
        times[used] = elapsed;
        values[used++] = forcing->values.values[from];
    }
    if (used == 0 || !has_reached(t0, 0, times[0]) || !has_reached(t0, times[used - 1], plan->reach))
        return REFUSE("the forcing table of %s runs from %g to %g, which does not cover the span",
                      shoal_model_label(plan->view.model, SHOAL_PARAM, forcing->param),
                      forcing->times.values[0], forcing->times.values[count - 1]);
    force->scale = 1;
    force->count = used;
    force->times = times;
    force->values = values;
    return SHOAL_OK;
}

/* sqrt(1 - exp(-2 x)), without cancellation for small x. */
static double innovation(double x)
{
    double series = 1;
    for (int n = 20; n > 1; n--)
        series = 1 - 2 * x / n * series;
    return sqrt(x < 0.25 ? 2 * x * series : 1 - shoal_exp_f64(-2 * x));
}

static shoal_code plan_forces(Plan *plan)
{
    const Settings *settings = plan->settings;
    int64_t *forced = NULL;
    TAKE(forced, plan, settings->forcing_count);
    for (int64_t f = 0; f < settings->forcing_count; f++) {
        const Forcing *forcing = &settings->forcings[f];
        Force *force = &plan->launch.timeline.forces[f];
        *force = (Force){.kind = (int32_t)forcing->kind,
                         .param = (int32_t)forcing->param,
                         .scale_param = (int32_t)forcing->scale_param,
                         .scale = forcing->scale,
                         .dt = forcing->dt};
        if (forcing->kind == SHOAL_FORCE_OU) {
            force->decay = shoal_exp_f64(-forcing->dt / forcing->tau);
            force->spread = innovation(forcing->dt / forcing->tau);
        }
        if (forcing->kind == SHOAL_FORCE_TABLE) {
            force->scale_param = -1;
            TRY(plan_force_table(plan, forcing, force));
        } else {
            TRY(count_intervals(plan, "the forcing's dt", forcing->dt, &force->count));
            force->count += 2;
        }
        forced[f] = forcing->param;
        plan->segments += force->count;
    }
    plan->view.forced = forced;
    plan->view.force_count = plan->launch.timeline.force_count = (int32_t)settings->forcing_count;
    return SHOAL_OK;
}

static shoal_code plan_steps(Plan *plan)
{
    const Settings *settings = plan->settings;
    const bool single = settings->precision == SHOAL_F32;
    const double shortest = single ? 1e-30 : 1e-290, longest = single ? FLT_MAX : DBL_MAX;
    int64_t steps = settings->max_steps, capped = 0;
    if (settings->dt > 0)
        TRY(count_intervals(plan, "--dt", settings->dt, &steps));
    if (settings->dt_max > 0)
        TRY(count_intervals(plan, "--dt-max", settings->dt_max, &capped));
    if (capped > settings->max_steps)
        return REFUSE("--dt-max %g needs %" PRId64 " steps, more than --max-steps allows", settings->dt_max,
                      capped);
    if (steps + plan->segments > SHOAL_MAX_STEPS)
        return REFUSE("steps, stops, knots, actions and exchanges add up to more than the limit of %" PRId64,
                      SHOAL_MAX_STEPS);
    if (plan->view.noises && settings->dt == 0 && plan->segments >= ADAPTIVE_INTERVALS)
        return REFUSE("an adaptive noisy run has at most %d stops, knots, actions and exchanges; give --dt",
                      ADAPTIVE_INTERVALS - 1);
    plan->launch.max_attempts = (int32_t)(settings->dt > 0 ? SHOAL_MAX_STEPS + 1 - plan->segments : steps);
    plan->launch.dt0 = settings->dt0 > 0 ? fmin(fmax(settings->dt0, shortest), longest / 16) : 0;
    plan->launch.dt_max = settings->dt_max > 0 ? fmin(fmax(settings->dt_max, shortest), longest) : longest;
    return SHOAL_OK;
}

shoal_code plan_timeline(Plan *plan, Text *notices)
{
    TRY(plan_span(plan));
    TRY(plan_stops(plan));
    TRY(plan_forces(plan));
    TRY(plan_rows(plan, notices));
    if (plan->view.exchange_every > 0) {
        TRY(count_intervals(plan, "--exchange-every", plan->view.exchange_every, &plan->view.exchanges));
        plan->launch.timeline.exchange_every = plan->view.exchange_every;
        plan->segments += plan->view.method ? plan->view.exchanges : 0;
    }
    plan->launch.pause = plan->launch.until = infinity();
    return plan->view.method ? plan_steps(plan) : SHOAL_OK;
}
