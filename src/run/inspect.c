/* The part of the API that tells what a run will do, without running it. */
#include "agents/agents.h"
#include "plan/stages.h"
#include "run/run.h"
#include "settings/setters.h"

typedef double real;
#define SHOAL_SINGLE 0
#include "integrators/abi/boundaries.h"
#include "integrators/abi/brownian.h"
#include "integrators/abi/inputs.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

shoal_code shoal_solver_plan(shoal_solver *solver, const shoal_plan **plan)
{
    if (!solver || !plan)
        return REFUSE("shoal_solver_plan needs a solver and a place for the plan");
    *plan = NULL;
    TRY(solver_plan(solver));
    *plan = &solver->plan.view;
    return SHOAL_OK;
}

static shoal_code check_index(const char *what, int64_t index, int64_t count)
{
    if (index < 0 || index >= count)
        return REFUSE("there is no %s %" PRId64 " among %" PRId64, what, index, count);
    return SHOAL_OK;
}

static shoal_code check_place(const char *what, bool given)
{
    return given ? SHOAL_OK : REFUSE("the pointer for %s is NULL", what);
}

static shoal_code plan_for_agent(shoal_solver *solver, int64_t trajectory, int64_t agent)
{
    TRY(solver_plan(solver));
    TRY(check_index("trajectory", trajectory, solver->plan.view.trajectories));
    return check_index("agent", agent, solver->plan.launch.agents);
}

static shoal_stream noise_stream(const Plan *plan, int64_t trajectory, int64_t agent)
{
    return stream_of(&plan->launch.streams, plan->launch.streams.noise_seed, trajectory, agent);
}

shoal_code shoal_solver_get_axis(shoal_solver *solver, int64_t sweep, int64_t first, int64_t count,
                                 double *values)
{
    TRY(solver_plan(solver));
    const Plan *plan = &solver->plan;
    TRY(check_index("sweep", sweep, plan->view.sweep_count));
    const Input *input = plan->inputs.inputs + plan->view.table_columns;
    while (input->kind > INPUT_LIST || sweep-- > 0)
        input++;
    if (first < 0 || count < 0 || count > input->count - first)
        return REFUSE("the sweep has %" PRId64 " values", input->count);
    TRY(check_place("the values", values || count == 0));
    for (int64_t i = 0; i < count; i++)
        values[i] = axis_value(input, first + i);
    return SHOAL_OK;
}

static shoal_code read_continued(const Plan *plan, int64_t trajectory, int64_t agent, double *state)
{
    const size_t states = (size_t)shoal_model_count(plan->view.model, SHOAL_STATE);
    double *row = malloc((size_t)plan->fields[FIELD_STATE_END].row_bytes);
    if (!row)
        return FAIL_MEMORY();
    const shoal_code code = plan_read_starts(plan, trajectory, 1, row);
    if (code == SHOAL_OK)
        memcpy(state, row + (size_t)agent * states, states * sizeof *state);
    free(row);
    return code;
}

shoal_code shoal_solver_get_start(shoal_solver *solver, int64_t trajectory, int64_t agent, double *params,
                                  double *state, double *t1)
{
    TRY(plan_for_agent(solver, trajectory, agent));
    double own[SHOAL_MAX_PARAMS];
    plan_shifted_start(&solver->plan, solver->shift, trajectory, agent, params ? params : own, NULL, state);
    if (t1)
        *t1 = plan_end(&solver->plan, trajectory);
    return state && solver->settings.continuation.read
               ? read_continued(&solver->plan, trajectory, agent, state)
               : SHOAL_OK;
}

shoal_code shoal_solver_shift_start(shoal_solver *solver, int64_t slot, double change)
{
    const shoal_plan *view = NULL;
    TRY(shoal_solver_plan(solver, &view));
    TRY(check_index("slot", slot,
                    shoal_model_count(view->model, SHOAL_PARAM) +
                        shoal_model_count(view->model, SHOAL_STATE)));
    TRY(check_finite("change", change));
    solver->shift = (Shift){slot, change};
    return SHOAL_OK;
}

shoal_code shoal_solver_get_force(shoal_solver *solver, int64_t trajectory, int64_t agent, int64_t force,
                                  shoal_path *path)
{
    TRY(plan_for_agent(solver, trajectory, agent));
    const Plan *plan = &solver->plan;
    TRY(check_place("the path", path));
    TRY(check_index("force", force, plan->view.force_count));
    const Force *chosen = &plan->launch.timeline.forces[force];
    arena_reset(&solver->path_arena);
    double *times = arena_take(&solver->path_arena, 2 * chosen->count, sizeof *times);
    if (!times)
        return FAIL_MEMORY();
    double *values = times + chosen->count, params[SHOAL_MAX_PARAMS], prepared[SHOAL_MAX_PARAMS], unit = 0;
    plan_shifted_start(plan, solver->shift, trajectory, agent, params, prepared, NULL);
    for (int32_t knot = 0; knot < chosen->count; knot++) {
        unit = knot_value(chosen, noise_stream(plan, trajectory, agent), knot, unit);
        times[knot] = instant_after(&plan->launch.timeline, knot_time(chosen, knot)).time;
        values[knot] = unit * (chosen->scale_param < 0 ? chosen->scale : prepared[chosen->scale_param]);
    }
    *path = (shoal_path){chosen->count, times, values, force_is_held(chosen)};
    return SHOAL_OK;
}

/* Walks a Brownian path, interval by interval, as the stepping kernel does. */
typedef struct Walk {
    const Timeline *timeline;
    BoundaryCounts passed;
    const shoal_planned_action *actions;
    int64_t action_count;
    Instant end;
    Tree tree;
    double from, to, length; /* of the interval */
    double sums[SHOAL_MAX_STATES];
} Walk;

/* The elapsed time, after `now`, that is next to be `delay` past an occurrence of the action. */
static double next_occurrence(double t0, const shoal_planned_action *action, double delay, double now)
{
    const double passed = action->every > 0 ? floor((now + t0 - delay - action->time) / action->every) : 0;
    for (int ahead = 0; ahead < 3; ahead++) {
        const double k = fmax(passed, 0) + ahead;
        const double elapsed = (fma(k, action->every, action->time) + delay) - t0;
        if (k < action->count && !has_reached(t0, now, elapsed))
            return elapsed;
    }
    return INFINITY;
}

/* The end, or the schedule's next instant before it. */
static Instant next_limit(const Walk *walk)
{
    const double t0 = walk->timeline->t0;
    double next = INFINITY;
    for (int64_t i = 0; i < walk->action_count; i++) {
        const shoal_planned_action *action = &walk->actions[i];
        next = fmin(next, next_occurrence(t0, action, 0, walk->from));
        next = fmin(next, next_occurrence(t0, action, action->duration, walk->from));
    }
    return has_reached(t0, next, walk->end.elapsed) ? walk->end : instant_after(walk->timeline, next);
}

static void enter_interval(Walk *walk)
{
    double since = 0;
    walk->from = walk->to;
    pass_boundaries(walk->timeline, &walk->passed, walk->from, &since);
    walk->to = next_boundary(walk->timeline, &walk->passed, next_limit(walk)).elapsed;
    walk->length = walk->to - walk->from;
    if (walk->timeline->dt > 0) {
        const Segment segment = fixed_segment(walk->timeline, walk->from, walk->to, 1);
        walk->to = segment.t_end;
        walk->length = segment.step;
    }
}

static void path_value(const Walk *walk, double fraction, double *w)
{
    for (uint32_t j = 0; j < walk->tree.noises; j += 2) {
        double pair[2];
        tree_value(&walk->tree, j / 2, position_of(&walk->tree, fraction), pair);
        for (uint32_t i = j; i < j + 2 && i < walk->tree.noises; i++)
            w[i] = walk->sums[i] + sqrt(walk->length) * pair[i - j];
    }
}

shoal_code shoal_solver_get_brownian(shoal_solver *solver, int64_t trajectory, int64_t agent,
                                     const double *times, int64_t count, double *w)
{
    TRY(plan_for_agent(solver, trajectory, agent));
    const Plan *plan = &solver->plan;
    const Timeline *timeline = &plan->launch.timeline;
    TRY(check_place("the times or the values", (times && w) || count <= 0));
    if (!plan->view.noises)
        return REFUSE("the model has no noise");
    Walk walk = {.timeline = timeline, .end = instant_at_time(timeline, plan_end(plan, trajectory))};
    walk.tree = (Tree){noise_stream(plan, trajectory, agent), 0, (uint32_t)plan->view.noises,
                       timeline->dt > 0 ? FIXED_DEPTH : ADAPTIVE_DEPTH};
    arena_reset(&solver->scratch_arena);
    TRY(trajectory_actions(plan, solver->shift, trajectory, &solver->scratch_arena, &walk.actions,
                           &walk.action_count));
    enter_interval(&walk);
    for (int64_t i = 0; i < count; i++) {
        const double elapsed = times[i] - timeline->t0;
        if (!(elapsed >= 0) || !has_reached(timeline->t0, walk.end.elapsed, elapsed) ||
            (i > 0 && times[i] < times[i - 1]))
            return REFUSE("the times must ascend within the span, but one is %g", times[i]);
        for (; elapsed > walk.to && walk.to < walk.end.elapsed; walk.tree.interval++) {
            path_value(&walk, 1, walk.sums);
            enter_interval(&walk);
        }
        path_value(&walk, walk.length > 0 ? (elapsed - walk.from) / walk.length : 0,
                   w + i * plan->view.noises);
    }
    return SHOAL_OK;
}

shoal_code shoal_solver_get_game(shoal_solver *solver, int64_t trajectory, int64_t agent, int64_t sweep,
                                 shoal_random *rng)
{
    TRY(plan_for_agent(solver, trajectory, agent));
    TRY(check_place("the draws", rng));
    TRY(check_index("exchange", sweep, solver->plan.view.exchanges));
    *rng = shoal_random_open_game(noise_stream(&solver->plan, trajectory, agent), (uint32_t)sweep);
    return SHOAL_OK;
}

shoal_code shoal_solver_get_network(shoal_solver *solver, int64_t trajectory, shoal_network *network)
{
    TRY(solver_plan(solver));
    const Plan *plan = &solver->plan;
    TRY(check_place("the network", network));
    const shoal_network *own = &solver->settings.network;
    if (own->kind == SHOAL_NETWORK_NONE)
        return FAIL(SHOAL_ERROR_USAGE, "the solver has no network");
    if (trajectory < 0 || trajectory >= plan->view.trajectories)
        return FAIL(SHOAL_ERROR_USAGE, "there is no trajectory %" PRId64 "; the ensemble has %" PRId64,
                    trajectory, plan->view.trajectories);
    if (own->kind == SHOAL_NETWORK_GIVEN || own->kind == SHOAL_NETWORK_COMPLETE) {
        *network = *own;
        return SHOAL_OK;
    }
    arena_reset(&solver->network_arena);
    return agents_draw_network(plan, trajectory, &solver->network_arena, network);
}
