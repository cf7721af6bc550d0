#include "reference/system.h"

#include "reference/constraints.h"

static double signed_uniform(uint64_t *seed) { return (double)(next_random(seed) >> 11) * 0x1p-52 - 1; }

void disturb(double *values, int64_t count, double fraction, uint64_t *seed)
{
    for (int64_t i = 0; i < count && *seed != 0; i++)
        values[i] += values[i] == rint(values[i]) ? 0 : values[i] * fraction * signed_uniform(seed);
}

/* An implicit method also solves a dense system for each call. */
static void count_call(System *system)
{
    const Stepping stepping = system->scheme->stepping;
    const double n = is_implicit(stepping) ? (double)study_size(system->study) : 0;
    system->work++;
    system->study->work += system->study->call_cost + 2 * n * (double)system->study->states / CALL_OPERATIONS;
}

static void prepare(System *system)
{
    if (system->study->hooks->prepare)
        system->study->hooks->prepare(system->params);
}

void round_as_run(const System *system, double *params, int64_t count, uint64_t *seed)
{
    for (int64_t i = 0; i < count && system->study->plan->precision == SHOAL_F32; i++)
        if ((float)params[i] != params[i])
            disturb(&params[i], 1, system->study->epsilon, seed);
}

void system_select(System *system, int64_t agent)
{
    const Study *study = system->study;
    uint64_t seed = system->scheme->seed * (uint64_t)(2 * agent + 1);
    system->agent = agent;
    if (system->coupling)
        return;
    copy(system->raw, system->given + agent * study->params, study->params);
    round_as_run(system, system->raw, study->params, &seed);
    copy(system->params, system->raw, study->params);
    prepare(system);
}

/* How many of the times are not after `t`. Each is origin + direction * elapsed. */
static int64_t count_until(const double *times, int64_t count, double origin, double direction, double t)
{
    int64_t low = 0, high = count;
    while (low < high) {
        const int64_t middle = low + (high - low) / 2;
        if (direction * (times[middle] - origin) <= t)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static const Path *path_of(const System *system, int64_t agent, int64_t force)
{
    return &system->trajectory->paths[agent * system->study->plan->force_count + force];
}

static double path_value(const Path *path, int64_t knot, double t)
{
    if (path->held || knot + 1 >= path->count)
        return path->values[knot];
    const double fraction = (t - path->times[knot]) / (path->times[knot + 1] - path->times[knot]);
    return path->values[knot] + fraction * (path->values[knot + 1] - path->values[knot]);
}

void system_force(const System *system, int64_t agent, double t, const double *given, double *params)
{
    const shoal_plan *plan = system->study->plan;
    copy(params, given, system->study->params);
    for (int64_t f = 0; f < plan->force_count; f++)
        params[plan->forced[f]] += path_value(path_of(system, agent, f), system->knots[f], t);
}

static double next_switch_of(System *system, int64_t agent, const double *given, double t, double limit)
{
    Study *study = system->study;
    const double until = study_absolute(study, limit);
    double params[SHOAL_MAX_PARAMS], next = until;
    system_force(system, agent, t, given, params);
    study_check(study,
                shoal_solver_get_switch(study->traced, params, study_absolute(study, t), until, &next));
    system_count_samples(system, next == until ? 2 : 200);
    study_keep_time(study);
    return next == until ? limit : fmax(t + study_roundoff(study, t), study_elapsed(study, next));
}

/* The first switch of the group after `t`, or `limit`. */
static double next_switch(System *system, double t, double limit)
{
    const Study *study = system->study;
    if (t >= limit || study->plan->noises > 0 || !study->hooks->rhs)
        return limit;
    if (!system->coupling)
        return next_switch_of(system, system->agent, system->raw, t, limit);
    double *switches = system->coupling->switches;
    for (int64_t a = 0; a < study->agents; a++) {
        if (switches[a] <= t + study_roundoff(study, t) / 2)
            switches[a] =
                next_switch_of(system, a, system->given + a * study->params, t, system->trajectory->span);
        limit = fmin(limit, switches[a]);
    }
    return limit;
}

/* Shortens the segment to its first switch. A control run treats switches as the run did, to make the same
 * errors there. */
static void end_at_switch(System *system)
{
    const Study *study = system->study;
    const double limit = system->end, first = next_switch(system, system->begin, limit);
    if (first >= limit - study_roundoff(study, limit)) {
        system->latest = first;
    } else if (system->scheme->crosses_switches) {
        /* A segment ends between any two, so that no missed pulse can excuse a run that missed one. */
        const double second = next_switch(system, first, limit);
        system->latest = system->end = second == limit ? limit : first + (second - first) / 2;
    } else {
        uint64_t seed = system->scheme->seed << 56 ^ (uint64_t)system->work;
        const double delay = system->scheme->switch_delay * fabs(study_absolute(study, first));
        system->latest = first;
        system->end = fmin(limit, first + delay * fabs(signed_uniform(&seed)));
    }
}

void system_enter(System *system, double t, double limit)
{
    const Study *study = system->study;
    const shoal_plan *plan = study->plan;
    const double after = t + study_roundoff(study, t);
    const int64_t stop = count_until(plan->stops, plan->stop_count, plan->t0, study->direction, after);
    double end = stop < plan->stop_count ? study_elapsed(study, plan->stops[stop]) : limit;
    for (int64_t f = 0; f < plan->force_count; f++) {
        const Path *path = path_of(system, system->agent, f);
        const int64_t next = count_until(path->times, path->count, 0, 1, after);
        system->knots[f] = next > 0 ? next - 1 : 0;
        if (next < path->count)
            end = fmin(end, path->times[next]);
    }
    const SampledTrajectory *trajectory = system->trajectory;
    const int64_t pulse = count_until(trajectory->pulses, trajectory->pulse_count, 0, 1, after);
    if (system->scheme->stops_in_pulses && pulse < trajectory->pulse_count)
        end = fmin(end, trajectory->pulses[pulse]);
    system->begin = t;
    system->end = end < limit - study_roundoff(study, limit) ? end : limit;
    end_at_switch(system);
}

void system_arrive(System *system, double t)
{
    const double at = t < system->trajectory->span ? t : fmax(0, t - 2 * study_roundoff(system->study, t));
    system_enter(system, at, at);
}

/* The reported time of a switch is late by up to four roundings, which near 0 are those of a 65,536th of the
 * span. */
double system_time(const System *system, double t)
{
    const Study *study = system->study;
    const double first = system->begin + study_roundoff(study, system->begin) + DBL_TRUE_MIN;
    const double last =
        system->latest - study_roundoff(study, system->latest + 0x1p-16 * system->trajectory->span);
    const double hastened = t + t * system->scheme->time_error;
    return study_absolute(study, first < last ? fmin(fmax(hastened, first), last) : system->begin);
}

const double *system_params(System *system, double t)
{
    if (system->coupling)
        return system->coupling->prepared + system->agent * system->study->params;
    if (system->study->plan->force_count == 0)
        return system->params;
    system_force(system, system->agent, t, system->raw, system->params);
    prepare(system);
    return system->params;
}

/* The perturbation is drawn anew for each mean step of the run. Within the first, where a stiff run takes
 * many steps, it is drawn for each doubling of the time. A step makes no error in a state whose slope is 0,
 * such as a counter. */
static void add_perturbation(const System *system, double t, const double *y, double *slope)
{
    const double mean = system->trajectory->span / system->trajectory->steps;
    const double position = system->scheme->stepping == STEP_BDF || system->scheme->stepping == STEP_IDA
                                ? fmax(t / mean, 0x1p-50)
                                : t / mean + 1;
    const int64_t interval = position >= 1 ? (int64_t)position : ilogb(position);
    const double length = position >= 1 ? mean : ldexp(mean, (int)interval);
    uint64_t seed = system->scheme->seed << 56 ^ (uint64_t)system->agent << 32 ^ (uint64_t)interval;
    for (int64_t i = 0; i < system->study->states; i++) {
        const double size = y[i] * system->scheme->perturbation +
                            system->trajectory->atol[i] * system->scheme->atol_perturbation;
        const bool moves = slope[i] != 0 && !(system->study->algebraic && system->study->algebraic[i]);
        slope[i] += moves * size * signed_uniform(&seed) / length;
    }
}

/* Below zero, a state of --nonnegative has the equations that it has at zero. A step that ends there then
 * leaves a small error, and does not lead on to another solution. */
static const double *clipped(const System *system, const double *y, double *scratch)
{
    const bool *nonnegative = system->study->plan->nonnegative;
    for (int64_t i = 0; i < system->study->states && nonnegative; i++)
        scratch[i] = nonnegative[i] && y[i] < 0 ? 0 : y[i];
    return nonnegative ? scratch : y;
}

bool system_slope(System *system, double t, const double *y, double *slope)
{
    const Study *study = system->study;
    double scratch[SHOAL_MAX_STATES];
    count_call(system);
    fill(slope, 0, study->states);
    if (study->hooks->rhs)
        study->hooks->rhs(system_time(system, t), clipped(system, y, scratch), system_params(system, t),
                          slope);
    if (system->scheme->perturbation > 0)
        add_perturbation(system, t, y, slope);
    bool finite = true;
    for (int64_t i = 0; i < study->states; i++) {
        slope[i] = (slope[i] + system->infusions[i]) * study->direction * (1 + system->scheme->time_error);
        finite = finite && isfinite(slope[i]);
    }
    return finite;
}

void system_noise(System *system, double t, const double *y, const double *dw, double *change)
{
    const Study *study = system->study;
    count_call(system);
    fill(change, 0, study->states);
    if (study->hooks->noise) {
        study->hooks->noise(system_time(system, t), y, system_params(system, t), dw, change);
        return;
    }
    study->hooks->diffusion(system_time(system, t), y, system_params(system, t), change);
    for (int64_t i = 0; i < study->states; i++)
        change[i] *= dw[i];
}

/* Event functions see the very ends of the segment: a root may lie on a stop. */
void system_events(System *system, double t, const double *y, double *g)
{
    const Study *study = system->study;
    const double hastened = fmin(t + t * system->scheme->time_error, system->trajectory->span);
    double solved[SHOAL_MAX_STATES];
    if (system->constraints) {
        copy(solved, y, study->states);
        constraints_solve(system, t, solved);
        y = solved;
    }
    fill(g, 0, study->events);
    study->hooks->events(study_absolute(study, hastened), y, system_params(system, t), g);
    for (int64_t e = 0; e < study->events; e++)
        g[e] -= system->zeros[e];
}

void system_observe(System *system, double t, double *components)
{
    const Study *study = system->study;
    double *observables = components + study->states;
    constraints_solve(system, t, components);
    fill(observables, 0, study->components - study->states);
    if (study->hooks->observe)
        study->hooks->observe(study_absolute(study, t), components, system_params(system, t), observables);
}
