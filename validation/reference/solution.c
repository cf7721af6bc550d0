/* Integrates a trajectory from start to end. At one instant the order is: arrive, events, schedule, exchange,
 * save. */
#include "reference/constraints.h"
#include "reference/coupling.h"
#include "reference/driver.h"

enum { MOST_STALLS = 200 };

static bool going(const Driver *driver)
{
    return driver->solution->ending == FINISHED && !driver->stopped && driver->study->code == SHOAL_OK;
}

static void select_agent(Driver *driver, int64_t agent)
{
    system_select(&driver->system, agent);
    driver->y = driver->states + agent * driver->study->states;
}

/* An archived state was interpolated, so the run went on from one that differs by about its tolerance.
 * Without one, it differs by the error of a step: that step's share of this control run's error, and at most
 * half, so that the errors of successive restarts fade. */
static void interpolation_errors(Driver *driver, int64_t index, double *errors)
{
    const Scheme *scheme = driver->system.scheme;
    const double interval = driver->t - (driver->t_restart < driver->t ? driver->t_restart : 0);
    const double share = fmin(0.5, scheme->dt / interval);
    state_tolerances(driver, driver->t, driver->trajectory->archived + index, errors);
    for (int64_t i = 0; i < driver->study->states; i++) {
        const double own = fabs(driver->y[i] - driver->solution->reference[index + i]);
        errors[i] = scheme->restart_error * errors[i] + (isfinite(own) ? share * own : 0);
    }
}

bool restart_from_archive(Driver *driver, int64_t index)
{
    const double *archived = driver->trajectory->archived + index;
    const int64_t n = driver->study->states;
    for (int64_t i = 0; i < n; i++)
        if (!isfinite(archived[i]) || !driver->trajectory->compared[index + i])
            return false;
    double errors[SHOAL_MAX_STATES] = {0};
    if (driver->seed)
        interpolation_errors(driver, index, errors);
    for (int64_t i = 0; i < n; i++) {
        const double sign = driver->seed && next_random(&driver->seed) % 2 ? 1 : -1;
        driver->y[i] = archived[i] + (archived[i] == rint(archived[i]) ? 0 : sign * errors[i]);
    }
    if (driver->system.agent % driver->study->group == driver->study->group - 1)
        driver->t_restart = driver->t;
    return true;
}

/* Without coupling the group is the selected agent, whose parameters then need not be found again. */
static void select_member(Driver *driver, int64_t member)
{
    if (driver->study->coupled)
        select_agent(driver, member);
}

/* Stores the group's next save. With `restart`, returns whether the archive's state has replaced the
 * driver's. */
static bool save_group(Driver *driver, double t, const double *y, bool restart)
{
    const Study *study = driver->study;
    bool replaced = false;
    coupling_update(&driver->system, t, y);
    for (int64_t a = 0; a < study->group; a++) {
        select_member(driver, a);
        const int64_t index = row_save(study, driver->next_save, driver->system.agent);
        store_values(driver, index, t, y + a * study->states, true);
        replaced = (restart && restart_from_archive(driver, index)) || replaced;
    }
    select_member(driver, 0);
    driver->next_save++;
    return replaced;
}

static void update_group_weights(Driver *driver)
{
    const Study *study = driver->study;
    if (driver->solution->tolerances && study->components > study->states)
        coupling_update(&driver->system, driver->t, driver->y);
    for (int64_t a = 0; a < study->group; a++) {
        select_member(driver, a);
        error_weights_update(driver, driver->y_before + a * study->states, driver->t - driver->t_before);
    }
    select_member(driver, 0);
}

/* Infinite after the last. */
static double next_save_time(const Driver *driver)
{
    const shoal_plan *plan = driver->study->plan;
    return driver->next_save < plan->time_count ? study_elapsed(driver->study, plan->times[driver->next_save])
                                                : INFINITY;
}

/* Whether to restart from the archive at the next save. Restarts are costly, so where saves are close there
 * is only one for every two steps of the run. */
static bool restarts_at_next_save(const Driver *driver)
{
    if (!driver->solution->piecewise || driver->next_save == 0)
        return driver->solution->piecewise;
    const double t = next_save_time(driver), gap = 2 * driver->trajectory->span / driver->trajectory->steps;
    const double before = study_elapsed(driver->study, driver->study->plan->times[driver->next_save - 1]);
    return floor(t / gap) > floor(before / gap) || t - before > t / 16;
}

/* Makes the observations and saves that are due now. Returns whether the state was replaced by the archive's.
 */
static bool save_present(Driver *driver)
{
    const bool inside = driver->t > 0 && driver->t < driver->trajectory->span && !driver->stopped;
    bool replaced = false;
    observe_present(driver);
    while (next_save_time(driver) <= driver->t + study_roundoff(driver->study, driver->t)) {
        const bool restart = inside && restarts_at_next_save(driver);
        replaced = save_group(driver, driver->t, driver->y, restart) || replaced;
    }
    return replaced;
}

/* Makes the saves that the latest advance passed. If one of them is a restart, goes back to its time and
 * returns false. */
static bool save_passed(Driver *driver)
{
    double *y = driver->between;
    while (next_save_time(driver) < driver->t - study_roundoff(driver->study, driver->t)) {
        const double t = next_save_time(driver);
        driver->integrator->interpolate(driver->integrator, t, y);
        if (restarts_at_next_save(driver) && driver->trajectory->compared[row_save(driver->study, 0, 0)]) {
            driver->t = t;
            copy(driver->y, y, study_size(driver->study));
            return false;
        }
        save_group(driver, t, y, false);
    }
    return true;
}

/* These are no round numbers, at which models like to jump. */
double checkpoint_time(const SampledTrajectory *trajectory, int64_t number)
{
    const double length =
        trajectory->t_end > 0 ? fmin(trajectory->t_end, trajectory->span) : trajectory->span;
    return length * ((double)number + M_SQRT1_2) / CHECKPOINTS;
}

static void pass_checkpoints(Driver *driver)
{
    for (; driver->solution->checkpoints && driver->next_checkpoint < CHECKPOINTS;
         driver->next_checkpoint++) {
        const double t = checkpoint_time(driver->trajectory, driver->next_checkpoint);
        double *components =
            driver->solution->checkpoints + driver->next_checkpoint * driver->study->components;
        if (t > driver->t)
            return;
        driver->integrator->interpolate(driver->integrator, t, components);
        system_observe(&driver->system, t, components);
    }
}

static bool all_finite(const double *values, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        if (!isfinite(values[i]))
            return false;
    return true;
}

static void break_down(Driver *driver)
{
    driver->solution->ending = system_exhausted(&driver->system) ? EXHAUSTED : BROKEN;
}

/* Whether the equations themselves drive a state of --nonnegative below -atol, where the run cannot go. */
static bool is_driven_negative(Driver *driver)
{
    const Study *study = driver->study;
    double slope[SHOAL_MAX_STATES];
    for (int64_t i = 0; i < study->states && study->plan->nonnegative && driver->seed == 0; i++)
        if (study->plan->nonnegative[i] && driver->y[i] < -driver->trajectory->atol[i] &&
            system_slope(&driver->system, driver->t, driver->y, slope) && slope[i] < 0)
            return true;
    return false;
}

static bool before_instant(const Driver *driver, double instant)
{
    return driver->t < instant - study_roundoff(driver->study, instant);
}

/* At a discontinuity in time that is not a stop, a tight tolerance can ask for steps below the spacing of t.
 * SUNDIALS then never advances, so the time is moved just past the discontinuity. */
static bool hop_if_stalled(Driver *driver)
{
    const double from = driver->t_before, *before = driver->y_before;
    bool still = driver->t - from <= DBL_EPSILON * from;
    for (int64_t i = 0; i < study_size(driver->study) && still; i++) /* unlike a state that blows up */
        still = fabs(driver->y[i] - before[i]) <=
                1e-9 * fabs(before[i]) + driver->trajectory->atol[i % driver->study->states];
    driver->stalls = still ? driver->stalls + 1 : 0;
    if (driver->stalls < MOST_STALLS)
        return false;
    driver->stalls = 0;
    driver->t = fmin(driver->t + study_roundoff(driver->study, driver->t), driver->system.end);
    return true;
}

/* One advance, with its saves, summaries and events. Returns false if the integrator must be restarted. */
static bool advance_once(Driver *driver)
{
    const int64_t n = study_size(driver->study);
    int crossed[SHOAL_MAX_EVENTS];
    driver->t_before = driver->t;
    copy(driver->y_before, driver->y, n);
    const Advance advance = driver->integrator->advance(driver->integrator, &driver->t, driver->y, crossed);
    if (advance == BROKE_DOWN || !all_finite(driver->y, n) || is_driven_negative(driver)) {
        break_down(driver);
        return false;
    }
    update_group_weights(driver);
    bool smooth = save_passed(driver);
    observe_passed(driver);
    pass_checkpoints(driver);
    summaries_follow(driver);
    events_follow_archive(driver);
    study_keep_time(driver->study);
    if (smooth && advance == FOUND_ROOT) {
        driver->system.work++;
        smooth = !events_fire(driver, crossed);
    } else if (smooth) {
        events_rearm(driver);
    }
    /* A save at a knot sees the forcing that follows it, so it waits for the next segment. */
    if ((driver->stopped || before_instant(driver, driver->system.end)) && save_present(driver))
        smooth = false;
    return smooth && !hop_if_stalled(driver) && driver->t < driver->system.end && going(driver);
}

/* Takes the selected group to `pause`, but for the actions and saves at that instant. */
static void advance_to(Driver *driver, double pause)
{
    while (driver->integrator && driver->t < pause && going(driver)) {
        if (before_instant(driver, pause))
            schedule_follow(driver);
        system_enter(&driver->system, driver->t, schedule_limit(driver, pause));
        constraints_solve(&driver->system, driver->t, driver->y);
        if (before_instant(driver, pause))
            save_present(driver);
        /* SUNDIALS refuses a segment that is as short as the rounding error of t. */
        if (driver->system.end - driver->t <= DBL_EPSILON * 16 * driver->t) {
            driver->t = driver->system.end;
            continue;
        }
        if (!driver->integrator->start(driver->integrator, driver->y, driver->jumped))
            break_down(driver);
        driver->jumped = false;
        while (going(driver) && advance_once(driver))
            continue;
    }
    while (!driver->integrator && next_save_time(driver) < pause - study_roundoff(driver->study, pause)) {
        driver->t = next_save_time(driver);
        save_present(driver);
    }
    if (going(driver))
        driver->t = pause;
}

/* Takes every agent to `pause`. */
static void advance_all_to(Driver *driver, double pause, Games *games)
{
    const Study *study = driver->study;
    const double from = driver->t;
    const int64_t next_save = driver->next_save;
    const bool idle = !driver->integrator && from > 0 && study->plan->force_count == 0 && !study->coupled &&
                      next_save_time(driver) >= pause - study_roundoff(study, pause);
    for (int64_t a = 0; a < study->agents && going(driver) && !idle; a += study->group) {
        select_agent(driver, a);
        driver->t = from;
        driver->next_save = next_save;
        advance_to(driver, pause);
        if (games->params) {
            system_enter(&driver->system, pause, pause);
            coupling_update(&driver->system, pause, driver->y);
            copy(games->params + a * study->params, system_params(&driver->system, pause),
                 study->group * study->params);
        }
    }
    if (going(driver))
        driver->t = pause;
}

static void save_all(Driver *driver)
{
    const int64_t next_save = driver->next_save;
    const bool due = next_save_time(driver) <= driver->t + study_roundoff(driver->study, driver->t) ||
                     driver->trajectory->observing.count > 0;
    if (driver->solution->ending == FINISHED)
        schedule_follow(driver);
    for (int64_t a = 0; a < driver->study->agents && due && driver->solution->ending == FINISHED;
         a += driver->study->group) {
        select_agent(driver, a);
        system_arrive(&driver->system, driver->t);
        driver->next_save = next_save;
        save_present(driver);
    }
}

static void advance_to_end(Driver *driver, Games *games)
{
    const Study *study = driver->study;
    const double end = driver->trajectory->horizon, roundoff = study_roundoff(study, end);
    save_all(driver);
    for (int64_t k = 0; k < study->plan->exchanges && going(driver); k++) {
        const double pause = (double)(k + 1) * fabs(study->plan->exchange_every);
        if (pause > end + roundoff)
            break;
        advance_all_to(driver, pause < end - roundoff ? pause : end, games);
        if (going(driver) && games_play(driver, games, k))
            save_all(driver);
        study_keep_time(driver->study);
        if (study_out_of_work(study))
            driver->solution->ending = EXHAUSTED;
    }
    if (driver->t < end) {
        advance_all_to(driver, end, games);
        save_all(driver);
    }
    if (going(driver) && end < driver->trajectory->span)
        driver->solution->ending = AT_HORIZON;
}

static void begin(Driver *driver)
{
    const Study *study = driver->study;
    fill(driver->solution->values, NAN, study->layout.size);
    if (driver->solution->tolerances)
        fill(driver->solution->tolerances, 0, study->layout.size);
    if (driver->solution->checkpoints)
        fill(driver->solution->checkpoints, NAN, CHECKPOINTS * study->components);
    if (driver->solution->parts)
        fill(driver->solution->parts, 0, study->plan->summary_count * INTEGRAL_PARTS);
    driver->solution->ending = driver->trajectory->meaningless                            ? BROKEN
                               : driver->trajectory->overlong || study_out_of_work(study) ? EXHAUSTED
                                                                                          : FINISHED;
    fill(driver->low, INFINITY, study->components);
    fill(driver->high, -INFINITY, study->components);
    copy(driver->params, driver->trajectory->params, study->agents * study->params);
    if (study->coupled)
        round_as_run(&driver->system, driver->params, study->agents * study->params, &driver->seed);
    copy(driver->schedule.lasting, driver->params, study->params);
    copy(driver->states, driver->trajectory->start, study->agents * study->states);
    disturb(driver->states, study->agents * study->states, study->epsilon, &driver->seed);
    for (int64_t a = 0; a < study->agents; a++) {
        select_agent(driver, a);
        if (!study->algebraic) /* a guess is no part of a range */
            error_weights_update(driver, driver->y, 0);
    }
    events_begin(driver);
    summaries_begin(driver);
}

static void store_end(Driver *driver)
{
    const Study *study = driver->study;
    driver->within_a_step = driver->trajectory->status == SHOAL_STOPPED;
    coupling_update(&driver->system, driver->t, driver->states);
    for (int64_t a = 0; a < study->agents; a++) {
        select_agent(driver, a);
        store_values(driver, study->layout.end + a * study->states, driver->t, driver->y, false);
    }
    store_time(driver, study->layout.t_end, driver->t);
    driver->solution->values[study->layout.status] = driver->stopped ? SHOAL_STOPPED : SHOAL_SUCCESS;
    for (int64_t e = 0; e < study->events; e++)
        driver->solution->values[study->layout.events[e]] = (double)driver->events[e].count;
    summaries_finish(driver);
}

/* A solver keeps one network at a time, so each comes from another. */
static bool load_networks(Driver *driver, Games *games)
{
    Study *study = driver->study;
    Coupling *coupling = driver->system.coupling;
    const int64_t index = driver->trajectory->index;
    if (coupling && !study_check(study, shoal_solver_get_links(study->traced, index, &coupling->links,
                                                               &coupling->weights)))
        return false;
    return study->plan->exchanges == 0 ||
           study_check(study, shoal_solver_get_network(study->solver, index, &games->network));
}

static void run(Driver *driver, Games *games)
{
    Study *study = driver->study;
    if (!load_networks(driver, games))
        return;
    begin(driver);
    advance_to_end(driver, games);
    driver->solution->reached = driver->t;
    if (driver->solution->ending == FINISHED && !all_finite(driver->states, study->agents * study->states))
        driver->solution->ending = BROKEN;
    if (driver->solution->ending == FINISHED)
        store_end(driver);
    error_weights_finish(driver);
    population_finish(driver, driver->recent);
    study->work += (double)study->layout.size / 8;
}

bool solve(Study *study, const SampledTrajectory *trajectory, const Scheme *scheme, Solution *solution)
{
    const int64_t count = study->agents * study->states;
    Arena arena = {0};
    double *params = arena_doubles(&arena, study->agents * study->params);
    Driver driver = {
        .study = study,
        .trajectory = trajectory,
        .solution = solution,
        .system = {.study = study, .trajectory = trajectory, .scheme = scheme, .given = params},
        .params = params,
        .schedule = {.in_force = arena_take(&arena, trajectory->schedule.count, sizeof(int64_t))},
        .seed = scheme->seed,
        .states = arena_doubles(&arena, count),
        .y_before = arena_doubles(&arena, study_size(study)),
        .between = arena_doubles(&arena, study_size(study)),
        .recent = arena_doubles(&arena, count),
        .magnitudes = arena_doubles(&arena, count)};
    Games games = {.params = study->plan->exchanges > 0 ? arena_doubles(&arena, study->agents * study->params)
                                                        : NULL};
    coupling_create(&driver.system, &arena);
    constraints_create(&driver.system, &arena);
    if (scheme->stepping != STEP_NONE) {
        driver.integrator =
            study->plan->noises > 0 ? noise_integrator(&driver.system) : sundials_integrator(&driver.system);
        if (!driver.integrator)
            study_fail(study, SHOAL_ERROR_MEMORY, "the reference integrator could not be set up");
    }
    if (study_check_arena(study, &arena))
        run(&driver, &games);
    if (driver.integrator)
        driver.integrator->destroy(driver.integrator);
    arena_free(&arena);
    return study->code == SHOAL_OK;
}
