/* Decides where each window begins and ends, and whether the settings still let the run go on. */
#include "run/windows.h"

#include "base/error.h"
#include "base/util.h"
#include "integrators/abi/boundaries.h"
#include "integrators/abi/brownian_limits.h"
#include "run/memory_sink.h"
#include "run/pipeline.h"
#include "settings/setters.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* Each window allows one more attempt at a step, and kernels count those in 32 bits. */
static const int64_t most_windows = 100000000;

/* Keeps the states that the caller has given. */
static void forget_windows(AdvanceState *windows)
{
    *windows = (AdvanceState){.stops = windows->stops, .states = windows->states};
}

static bool draws_in_time(const shoal_plan *view, const Timeline *timeline)
{
    bool draws = view->noises > 0 || view->exchanges > 0;
    for (int f = 0; f < timeline->force_count; f++)
        draws |= timeline->forces[f].kind != FORCE_TABLE;
    return draws;
}

static void add_notice(shoal_solver *solver, const char *line)
{
    if (!strstr(text_get(&solver->notices), line))
        text_printf(&solver->notices, "%s\n", line);
}

void windows_give_way(shoal_solver *solver)
{
    const Plan *plan = &solver->plan;
    const LastRun last = solver->last_run,
                  next = {true, plan->view.t0, plan->view.t1, plan->launch.streams.noise_seed};
    if (last.made && last.t0 != last.t1 && last.noise_seed == next.noise_seed &&
        same_instant(last.t0, fabs(last.t1 - last.t0), fabs(next.t0 - last.t0)) &&
        draws_in_time(&plan->view, &plan->launch.timeline))
        add_notice(solver,
                   "this run starts where the last one ended, and with the same seed it draws the same "
                   "random numbers again; shoal_solver_advance goes on with new ones");
    if (solver->windows.states.count > 0)
        add_notice(solver,
                   "the states from shoal_solver_set_states are for shoal_solver_advance, so this run "
                   "has dropped them");
    solver->last_run = next;
    solver->settings.under_way = false;
    solver->windows.states.count = 0;
    forget_windows(&solver->windows);
}

/* Brings the plan up to date, and checks that it describes the run that is under way, if one is. */
static shoal_code follow_settings(shoal_solver *solver)
{
    AdvanceState *windows = &solver->windows;
    Settings *settings = &solver->settings;
    if (settings->restarted)
        forget_windows(windows);
    settings->restarted = false;
    if (windows->phase == WINDOW_BROKEN_OFF)
        return FAIL(SHOAL_ERROR_USAGE,
                    "the solver cannot go on after a window that was cancelled or failed, or in "
                    "the child of a fork; " START_AGAIN);
    if (windows->phase == BETWEEN_WINDOWS && settings->reshaped)
        return FAIL(SHOAL_ERROR_USAGE,
                    "the run has reached its end, and its settings have changed since; " START_AGAIN);
    TRY(solver_plan(solver));
    const shoal_plan *view = &solver->plan.view;
    if (windows->phase == BETWEEN_WINDOWS && view->points != windows->points)
        return FAIL(SHOAL_ERROR_USAGE,
                    "the ensemble must keep its size between windows: it had %" PRId64
                    " points, and now has %" PRId64,
                    windows->points, view->points);
    return SHOAL_OK;
}

static int64_t count_states(const Plan *plan)
{
    return times_capped(plan->view.count, plan->fields[FIELD_STATE_END].row_bytes / (int64_t)sizeof(double));
}

static shoal_code check_state_count(const Plan *plan, int64_t count)
{
    if (count != count_states(plan))
        return FAIL(SHOAL_ERROR_USAGE, "%" PRId64 " states were given, but state_end has %" PRId64 " values",
                    count, count_states(plan));
    if (plan->view.sensitivity_count > 0)
        return FAIL(SHOAL_ERROR_USAGE,
                    "with sensitivities the states cannot be set, since their derivatives would "
                    "be unknown");
    return SHOAL_OK;
}

static shoal_code set_states(shoal_solver *solver, const double *states, int64_t count)
{
    if (!states)
        return FAIL(SHOAL_ERROR_USAGE, "shoal_solver_set_states needs an array of states");
    TRY(follow_settings(solver));
    TRY(check_state_count(&solver->plan, count));
    TRY(doubles_reserve(&solver->windows.states, count));
    doubles_fill(&solver->windows.states, states, count);
    return SHOAL_OK;
}

shoal_code shoal_solver_set_states(shoal_solver *solver, const double *states, int64_t count)
{
    TRY(solver_enter(solver));
    return solver_leave(solver, set_states(solver, states, count));
}

static shoal_code check_window(const shoal_solver *solver, Instant end)
{
    const Plan *plan = &solver->plan;
    const AdvanceState *windows = &solver->windows;
    const double t0 = plan->view.t0;
    TRY(check_finite("the end of a window", end.time));
    if (!has_reached(t0, plan->reach, end.elapsed) || end.elapsed < -instant_width(t0, 0))
        return FAIL(SHOAL_ERROR_USAGE, "the solver cannot advance to %s, which is outside the span %s:%s",
                    number_format(end.time).text, number_format(t0).text,
                    number_format(instant_after(&plan->launch.timeline, plan->reach).time).text);
    const double now = windows->count ? instant_at_time(&plan->launch.timeline, windows->time).elapsed : 0;
    if (!has_reached(t0, fmax(end.elapsed, 0), now))
        return FAIL(SHOAL_ERROR_USAGE, "the solver is at %s, and cannot go back to %s; " START_AGAIN,
                    number_format(windows->time).text, number_format(end.time).text);
    const int64_t most =
        plan->view.noises && plan->view.dt == 0 ? ADAPTIVE_INTERVALS - 1 - plan->segments : most_windows;
    if (windows->count >= most)
        return FAIL(SHOAL_ERROR_USAGE, "this run has had its limit of %" PRId64 " windows", most);
    return windows->states.count ? check_state_count(plan, windows->states.count) : SHOAL_OK;
}

/* How many of the plan's stops lie at or before an elapsed time. */
static int64_t stops_by(const Timeline *timeline, double elapsed)
{
    int64_t low = 0, high = timeline->stop_count;
    while (low < high) {
        const int64_t middle = (low + high) / 2;
        if (has_reached(timeline->t0, elapsed, instant_at_time(timeline, timeline->stops[middle]).elapsed))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The window's stops are the plan's that lie in it, and its end, unless that is also its start or the run's
 * end. */
static shoal_code frame_window(AdvanceState *windows, const Plan *plan, Instant end)
{
    const Timeline *timeline = &plan->launch.timeline;
    const double since = windows->until;
    const double until = has_reached(timeline->t0, end.elapsed, plan->reach) ? infinity()
                         : has_reached(timeline->t0, since, end.elapsed)     ? since
                                                                             : end.elapsed;
    const int64_t first = windows->count ? stops_by(timeline, since) : 0,
                  count = stops_by(timeline, until) - first;
    TRY(doubles_reserve(&windows->stops, count + 1));
    doubles_fill(&windows->stops, timeline->stops + first, count);
    if (until > since && until < infinity()) {
        double *stops = windows->stops.values;
        int64_t at = windows->stops.count++;
        for (; at > 0 && instant_at_time(timeline, stops[at - 1]).elapsed > until; at--)
            stops[at] = stops[at - 1];
        stops[at] = end.time;
    }
    windows->since = since;
    windows->until = until;
    windows->time = end.time;
    windows->count++;
    return SHOAL_OK;
}

static shoal_code advance(shoal_solver *solver, double until, const shoal_results **results)
{
    AdvanceState *windows = &solver->windows;
    TRY(follow_settings(solver));
    const Instant end = instant_at_time(&solver->plan.launch.timeline, until);
    TRY(check_window(solver, end));
    TRY(frame_window(windows, &solver->plan, end));
    windows->phase = WINDOW_BROKEN_OFF;
    windows->points = solver->plan.view.points;
    solver->settings.reshaped = solver->settings.under_way = false;
    shoal_code code = pipeline_prepare(solver, RUN_ONE_WINDOW);
    if (code != SHOAL_OK && windows->count == 1) /* nothing has been lost */
        forget_windows(windows);
    if (code == SHOAL_OK)
        code = memory_sink_run(solver, NULL, NULL, results);
    if (code != SHOAL_OK)
        return code;
    windows->phase = BETWEEN_WINDOWS;
    solver->settings.under_way = windows->until < infinity();
    windows->states.count = 0;
    return SHOAL_OK;
}

shoal_code shoal_solver_advance(shoal_solver *solver, double until, const shoal_results **results)
{
    if (results)
        *results = NULL;
    TRY(solver_enter(solver));
    return solver_leave(solver, advance(solver, until, results));
}
