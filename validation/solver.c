/* The engine that is SUNDIALS. */
#include "solver.h"

#include <stdlib.h>
#include <sunlinsol/sunlinsol_dense.h>
#include <sunmatrix/sunmatrix_dense.h>
#if SUNDIALS_VERSION_MAJOR >= 7
#include <sundials/sundials_logger.h>
#endif

/* Signs of the event functions are tested this often in each step. The reference's steps are short already.
 */
enum { PROBES = 2, TWIN_PROBES = 8 };

const char *sundials_version(void) { return SUNDIALS_VERSION; }

/* A positive return asks for a shorter step; a negative one ends the integration. */
int solver_slope(sunrealtype t, N_Vector y, N_Vector slope, void *system)
{
    if (system_exhausted(system))
        return -1;
    return system_slope(system, t, NV_DATA_S(y), NV_DATA_S(slope)) ? 0 : 1;
}

int solver_events(sunrealtype t, N_Vector y, sunrealtype *g, void *system)
{
    system_events(system, t, NV_DATA_S(y), g);
    return 0;
}

static bool start(Engine *engine, const double *y, bool gently)
{
    Solver *solver = (Solver *)engine;
    const System *system = solver->system;
    copy(NV_DATA_S(solver->y), y, system->study->states);
    solver->t = system->begin;
    solver->stepped = false;
    /* A twin of a one-step method keeps its stride, as the run does. */
    const bool strides = system->scheme->stepping == STEP_EXPLICIT;
    const double stride = strides ? fmin(solver->full_step, system->end - system->begin) : 0;
    return solver->package->restart(solver, gently ? 1e-4 * stride : stride);
}

/* SUNDIALS tests signs at each time that it is asked for, so asking for several in a step finds close roots.
 */
static double next_probe(Solver *solver)
{
    double end = 0, length = 0;
    solver->package->latest_step(solver, &end, &length);
    const int probes = solver->system->scheme->seed != 0 ? TWIN_PROBES : PROBES;
    const double probe =
        solver->t >= end ? solver->t + 1e-6 * length : fmin(solver->t + length / probes, end);
    return fmin(fmax(probe, nextafter(solver->t, INFINITY)), solver->system->end);
}

static Advance advance(Engine *engine, double *t, double *y, int *crossed)
{
    Solver *solver = (Solver *)engine;
    const System *system = solver->system;
    const bool probing = solver->stepped && solver_event_count(solver) > 0;
    const double target = probing ? next_probe(solver) : system->end;
    const Advance result = solver->package->evolve(solver, target, probing, &solver->t, crossed);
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
    copy(y, NV_DATA_S(solver->y), system->study->states);
    return result;
}

static void interpolate(Engine *engine, double t, double *y)
{
    Solver *solver = (Solver *)engine;
    /* If the steps are shorter than the spacing of t, SUNDIALS refuses, and the latest state stands. */
    N_VScale(1, solver->y, solver->between);
    solver->package->interpolate(solver, t, solver->between);
    copy(y, NV_DATA_S(solver->between), solver->system->study->states);
}

static void destroy(Engine *engine)
{
    Solver *solver = (Solver *)engine;
    if (solver->memory)
        solver->package->destroy(&solver->memory);
    SUNNonlinSolFree(solver->nonlinear);
    SUNLinSolFree(solver->linear);
    SUNMatDestroy(solver->matrix);
    N_VDestroy(solver->y);
    N_VDestroy(solver->between);
    N_VDestroy(solver->atol);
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

static bool create_algebra(Solver *solver)
{
    const System *system = solver->system;
    const sunindextype n = (sunindextype)system->study->states;
    solver->y = N_VNew_Serial(n, solver->context);
    solver->between = N_VNew_Serial(n, solver->context);
    solver->atol = N_VNew_Serial(n, solver->context);
    if (!solver->y || !solver->between || !solver->atol)
        return false;
    N_VConst(0, solver->y);
    for (sunindextype i = 0; i < n; i++)
        NV_DATA_S(solver->atol)[i] = system->scheme->atol_factor * system->subject->atol[i];
    if (system->scheme->stepping != STEP_BDF && system->scheme->stepping != STEP_IMPLICIT)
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

Engine *sundials_engine(System *system)
{
    Solver *solver = calloc(1, sizeof *solver);
    if (!solver)
        return NULL;
    const Stepping stepping = system->scheme->stepping;
    solver->engine = (Engine){start, advance, interpolate, destroy};
    solver->system = system;
    solver->package = stepping == STEP_ADAMS || stepping == STEP_BDF ? &cvode_package : &arkode_package;
    set_directions(solver);
    if (create_context(solver) && create_algebra(solver) && solver->package->create(solver))
        return &solver->engine;
    destroy(&solver->engine);
    return NULL;
}
