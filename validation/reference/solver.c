/* The Integrator that calls SUNDIALS. */
#include "reference/solver.h"

#include "reference/constraints.h"
#include "reference/coupling.h"

#include <stdlib.h>
#include <sunlinsol/sunlinsol_dense.h>
#include <sunmatrix/sunmatrix_dense.h>
#if SUNDIALS_VERSION_MAJOR >= 7
#include <sundials/sundials_logger.h>
#endif

/* Signs of the event functions are tested at least and at most this often in each step. */
enum { LEAST_PROBES = 2, MOST_PROBES = 4096 };

const char *sundials_version(void) { return SUNDIALS_VERSION; }

/* These follow the states in SUNDIALS' vector, one for each summary. */
static int64_t integral_count(const System *system)
{
    const bool by_stages = system->scheme->stepping == STEP_EXPLICIT && system->scheme->dt > 0;
    return by_stages ? system->study->plan->summary_count : 0;
}

/* Copies the state out of one of SUNDIALS' vectors. In those, only IDA moves the algebraic states. */
static void take_state(const System *system, N_Vector from, double *y)
{
    copy(y, NV_DATA_S(from), study_size(system->study));
    if (system->scheme->stepping != STEP_IDA)
        constraints_recall(system, y);
}

/* The slope of the differential states, as an ODE. */
static bool reduced_slope(System *system, double t, N_Vector from, double *slope)
{
    double y[SHOAL_MAX_STATES];
    take_state(system, from, y);
    constraints_solve(system, t, y);
    const bool finite = system_slope(system, t, y, slope);
    for (int64_t i = 0; i < system->study->states; i++)
        slope[i] *= !system->study->algebraic[i];
    return finite;
}

/* A positive return asks for a shorter step; a negative one ends the integration. */
int solver_slope(sunrealtype t, N_Vector y, N_Vector slope, void *system)
{
    if (system_exhausted(system))
        return -1;
    const Study *study = ((System *)system)->study;
    for (int64_t s = 0; s < integral_count(system); s++) {
        const int64_t component = study->plan->summaries[s].component;
        NV_DATA_S(slope)[study->states + s] = component < study->states ? NV_DATA_S(y)[component] : 0;
    }
    if (study->algebraic)
        return reduced_slope(system, t, y, NV_DATA_S(slope)) ? 0 : 1;
    return group_slope(system, t, NV_DATA_S(y), NV_DATA_S(slope)) ? 0 : 1;
}

/* A function that starts at zero and leaves it slowly has signs of rounding noise at first, which SUNDIALS
 * would take for roots. So it stays zero until it has once left its dead band. */
int solver_events(sunrealtype t, N_Vector y, sunrealtype *g, void *user)
{
    System *system = user;
    double state[SHOAL_MAX_STATES];
    take_state(system, y, state);
    system_events(system, t, state, g);
    for (int64_t e = 0; e < system->study->events; e++) {
        if (fabs(g[e]) <= system->dead_bands[e])
            g[e] = 0;
        else
            system->dead_bands[e] = 0;
    }
    return 0;
}

/* For each event function that is zero at `y`: by how much the rounding errors of an interpolant move it. */
static void set_dead_bands(System *system, const double *y)
{
    const Study *study = system->study;
    double g[SHOAL_MAX_EVENTS], moved[SHOAL_MAX_EVENTS], state[SHOAL_MAX_STATES];
    bool any = false;
    system_events(system, system->begin, y, g);
    for (int64_t e = 0; e < study->events; e++) {
        system->dead_bands[e] = 0;
        any = any || g[e] == 0;
    }
    for (int64_t i = 0; i < study->states && any; i++) {
        copy(state, y, study->states);
        state[i] += INTERPOLANT_ROUNDINGS * DBL_EPSILON * y[i];
        system_events(system, system->begin, state, moved);
        for (int64_t e = 0; e < study->events; e++)
            system->dead_bands[e] += g[e] == 0 && isfinite(moved[e]) ? fabs(moved[e]) : 0;
    }
}

static bool start(Integrator *integrator, const double *y, bool after_jump)
{
    Solver *solver = (Solver *)integrator;
    const System *system = solver->system;
    N_VConst(0, solver->y);
    copy(NV_DATA_S(solver->y), y, study_size(system->study));
    solver->t = system->begin;
    solver->stepped = false;
    if (solver_event_count(solver) > 0)
        set_dead_bands(solver->system, y);
    /* A control run with a one-step method keeps its step size across a restart, as the run does. */
    const bool keeps_step = system->scheme->stepping == STEP_EXPLICIT;
    const double first_step = keeps_step ? fmin(solver->full_step, system->end - system->begin) : 0;
    solver->first_step = after_jump ? 1e-4 * first_step : first_step;
    /* Fixed steps end at the multiples of their length, as the run's do. */
    const double dt = system->scheme->dt;
    if (dt > 0)
        solver->first_step = (floor(system->begin / dt + 1e-6) + 1) * dt - system->begin;
    return solver->package->restart(solver, solver->first_step);
}

static void interpolate(Integrator *integrator, double t, double *y)
{
    Solver *solver = (Solver *)integrator;
    /* If the steps are shorter than the spacing of t, SUNDIALS refuses, and the latest state stands. */
    N_VScale(1, solver->y, solver->between);
    /* ARKODE calls the model here, which must not use up the work that is meant for steps. */
    const int64_t work = solver->system->work;
    solver->package->interpolate(solver, t, solver->between);
    solver->system->work = work;
    take_state(solver->system, solver->between, y);
}

static double integral(Integrator *integrator, int64_t summary, double from, double to)
{
    Solver *solver = (Solver *)integrator;
    const double *found = NV_DATA_S(solver->between) + solver->system->study->states + summary;
    double y[SHOAL_MAX_STATES];
    interpolate(integrator, from, y);
    const double before = *found;
    interpolate(integrator, to, y);
    return *found - before;
}

static void sample_events(Solver *solver, double t, double *g)
{
    double y[SHOAL_MAX_STATES];
    interpolate(&solver->integrator, t, y);
    system_events(solver->system, t, y, g);
    system_count_samples(solver->system, 1);
}

/* Whether every event function keeps close to its chord over the next `width`, so that no roots hide. */
static bool events_are_resolved(Solver *solver, double width)
{
    static const double INSIDE[] = {0.29, 0.62};
    double first[SHOAL_MAX_EVENTS], last[SHOAL_MAX_EVENTS], g[SHOAL_MAX_EVENTS];
    solver_events(solver->t, solver->y, first, solver->system);
    sample_events(solver, solver->t + width, last);
    for (int k = 0; k < 2; k++) {
        sample_events(solver, solver->t + INSIDE[k] * width, g);
        for (int e = 0; e < solver_event_count(solver); e++) {
            const double chord = first[e] + INSIDE[k] * (last[e] - first[e]);
            if (fabs(g[e] - chord) > 0.1 * fmax(fabs(first[e]), fabs(last[e])))
                return false;
        }
    }
    return true;
}

/* SUNDIALS tests signs at each time that it is asked for. The spacing of those times follows the event
 * functions, which can swing many times within a step that suits the state. */
static double next_probe(Solver *solver)
{
    const System *system = solver->system;
    double end = 0, length = 0;
    if (!solver->stepped)
        return solver->t + 1e-6 * (system->end - system->begin) +
               100 * study_roundoff(system->study, solver->t);
    solver->package->latest_step(solver, &end, &length);
    if (solver->t >= end)
        return solver->t + 1e-6 * length;
    const double finest = length / MOST_PROBES;
    solver->spacing = fmax(finest, fmin(2 * solver->spacing, length / LEAST_PROBES));
    while (solver->spacing > finest && !events_are_resolved(solver, fmin(solver->spacing, end - solver->t)))
        solver->spacing /= 2;
    return fmin(solver->t + solver->spacing, end);
}

static bool all_crossed(const Solver *solver, const int *crossed, const double *g)
{
    for (int e = 0; e < solver_event_count(solver); e++)
        if (crossed[e] * g[e] < 0)
            return false;
    return true;
}

/* SUNDIALS reports a root up to 100 roundings late, which adds up over many events. This narrows it to one,
 * and leaves the state there in `y`. */
static double narrow_root(Solver *solver, double earliest, double length, const int *crossed, double *y)
{
    double late = solver->t, early = fmax(earliest, late - 100 * DBL_EPSILON * (late + 2 * length));
    double g[SHOAL_MAX_EVENTS], after[SHOAL_MAX_EVENTS];
    for (int halving = 0; halving < 12 && nextafter(early, late) < late; halving++) {
        const double middle = early + (late - early) / 2;
        sample_events(solver, middle, g);
        *(all_crossed(solver, crossed, g) ? &late : &early) = middle;
    }
    sample_events(solver, early, g);
    sample_events(solver, late, after);
    for (int e = 0; e < solver_event_count(solver); e++)
        solver->system->grains[e] = fabs(after[e] - g[e]);
    interpolate(&solver->integrator, late, y);
    return late;
}

static Advance advance(Integrator *integrator, double *t, double *y, int *crossed)
{
    Solver *solver = (Solver *)integrator;
    const System *system = solver->system;
    const bool probing = solver_event_count(solver) > 0;
    const double wanted = probing ? fmax(next_probe(solver), nextafter(solver->t, INFINITY)) : INFINITY;
    /* SUNDIALS can interpolate only in its latest step, so an advance must not take several. */
    const double from = solver->t;
    const bool inside_step = probing && (solver->stepped || from + solver->first_step >= wanted);
    const Advance result =
        solver->package->evolve(solver, fmin(wanted, system->end), inside_step, &solver->t, crossed);
    if (result == BROKE_DOWN)
        return result;
    double end = 0, length = 0;
    solver->package->latest_step(solver, &end, &length);
    if (end < system->end || length > solver->full_step)
        solver->full_step = length;
    else if (!solver->stepped)
        solver->full_step = fmax(solver->full_step, 2 * length);
    solver->stepped = true;
    *t = solver->t;
    take_state(system, solver->y, y);
    if (result == FOUND_ROOT)
        *t = narrow_root(solver, from, length, crossed, y);
    constraints_solve(solver->system, *t, y);
    return result;
}

static void destroy(Integrator *integrator)
{
    Solver *solver = (Solver *)integrator;
    if (solver->memory)
        solver->package->destroy(&solver->memory);
    SUNNonlinSolFree(solver->nonlinear);
    SUNLinSolFree(solver->linear);
    SUNMatDestroy(solver->matrix);
    N_VDestroy(solver->y);
    N_VDestroy(solver->between);
    N_VDestroy(solver->atol);
    N_VDestroy(solver->rate);
    N_VDestroy(solver->origin);
    if (solver->context)
        SUNContext_Free(&solver->context);
    free(solver);
}

static bool create_context(Solver *solver)
{
#if SUNDIALS_VERSION_MAJOR >= 7
    SUNLogger logger = NULL;
    return SUNContext_Create(SUN_COMM_NULL, &solver->context) == 0 &&
           SUNContext_ClearErrHandlers(solver->context) == 0 &&
           SUNContext_GetLogger(solver->context, &logger) == 0 &&
           SUNLogger_SetWarningFilename(logger, "/dev/null") == 0;
#else
    return SUNContext_Create(NULL, &solver->context) == 0;
#endif
}

/* SUNDIALS makes a pass over the vector for each term, which for a few states takes half of all the time. */
static int combine(int terms, sunrealtype *weights, N_Vector *vectors, N_Vector result)
{
    for (sunindextype i = 0; i < NV_LENGTH_S(result); i++) {
        double sum = 0;
        for (int k = 0; k < terms; k++)
            sum += weights[k] * NV_DATA_S(vectors[k])[i];
        NV_DATA_S(result)[i] = sum;
    }
    return 0;
}

static bool create_algebra(Solver *solver)
{
    const System *system = solver->system;
    const sunindextype n = (sunindextype)(study_size(system->study) + integral_count(system));
    solver->y = N_VNew_Serial(n, solver->context);
    solver->between = N_VNew_Serial(n, solver->context);
    solver->atol = N_VNew_Serial(n, solver->context);
    if (!solver->y || !solver->between || !solver->atol)
        return false;
    solver->y->ops->nvlinearcombination = solver->between->ops->nvlinearcombination = combine;
    N_VConst(0, solver->y);
    N_VConst(1, solver->atol);
    for (int64_t i = 0; i < study_size(system->study); i++)
        NV_DATA_S(solver->atol)
    [i] = system->scheme->atol_factor * system->trajectory->atol[i % system->study->states];
    if (!is_implicit(system->scheme->stepping))
        return true;
    solver->matrix = SUNDenseMatrix(n, n, solver->context);
    solver->linear = solver->matrix ? SUNLinSol_Dense(solver->y, solver->matrix, solver->context) : NULL;
    return solver->linear != NULL;
}

static void set_directions(Solver *solver)
{
    const Study *study = solver->system->study;
    double directions[SHOAL_MAX_EVENTS] = {0};
    if (study->hooks->event_directions)
        study->hooks->event_directions(directions);
    for (int64_t e = 0; e < study->events; e++)
        solver->directions[e] = (directions[e] > 0) - (directions[e] < 0);
}

Integrator *sundials_integrator(System *system)
{
    Solver *solver = calloc(1, sizeof *solver);
    if (!solver)
        return NULL;
    const Stepping stepping = system->scheme->stepping;
    solver->integrator =
        (Integrator){start, advance, interpolate, integral_count(system) > 0 ? integral : NULL, destroy};
    solver->system = system;
    solver->package = stepping == STEP_IDA                             ? &ida_package
                      : stepping == STEP_ADAMS || stepping == STEP_BDF ? &cvode_package
                                                                       : &arkode_package;
    set_directions(solver);
    if (create_context(solver) && create_algebra(solver) && solver->package->create(solver))
        return &solver->integrator;
    destroy(&solver->integrator);
    return NULL;
}
