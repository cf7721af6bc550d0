/* IDA: BDF for a model with algebraic states. Those take no part in its error test, since every value that is
 * used is solved for anew. */
#include "reference/solver.h"

#include <ida/ida.h>

static int residual(sunrealtype t, N_Vector y, N_Vector rate, N_Vector result, void *system)
{
    const Study *study = ((System *)system)->study;
    if (system_exhausted(system))
        return -1;
    const bool finite = system_slope(system, t, NV_DATA_S(y), NV_DATA_S(result));
    for (int64_t i = 0; i < study->states; i++)
        NV_DATA_S(result)[i] -= study->algebraic[i] ? 0 : NV_DATA_S(rate)[i];
    return finite ? 0 : 1;
}

static int events(sunrealtype t, N_Vector y, __attribute__((unused)) N_Vector rate, sunrealtype *g,
                  void *system)
{
    return solver_events(t, y, g, system);
}

static bool attach_events(Solver *solver)
{
    return solver_event_count(solver) == 0 ||
           (IDARootInit(solver->memory, solver_event_count(solver), events) == 0 &&
            IDASetRootDirection(solver->memory, solver->directions) == 0 &&
            IDASetNoInactiveRootWarn(solver->memory) == 0);
}

/* The algebraic states' atol only ends Newton's iteration, and sizes its differences. A constraint can cancel
 * large terms, so it stays the run's own. */
static bool attach_states(Solver *solver)
{
    const System *system = solver->system;
    for (int64_t i = 0; i < system->study->states; i++) {
        NV_DATA_S(solver->between)[i] = !system->study->algebraic[i];
        if (system->study->algebraic[i])
            NV_DATA_S(solver->atol)[i] = system->trajectory->atol[i];
    }
    return IDASetId(solver->memory, solver->between) == 0 &&
           IDASetSuppressAlg(solver->memory, SUNTRUE) == 0 &&
           IDASVtolerances(solver->memory, system->scheme->rtol, solver->atol) == 0;
}

static bool create(Solver *solver)
{
    const Scheme *scheme = solver->system->scheme;
    void *memory = IDACreate(solver->context);
    solver->memory = memory;
    solver->rate = N_VClone(solver->y);
    if (!memory || !solver->rate)
        return false;
#if SUNDIALS_VERSION_MAJOR < 7
    IDASetErrFile(memory, NULL);
#endif
    return IDAInit(memory, residual, 0, solver->y, solver->y) == 0 &&
           IDASetUserData(memory, solver->system) == 0 && attach_states(solver) &&
           IDASetLinearSolver(memory, solver->linear, solver->matrix) == 0 &&
           IDASetMaxOrd(memory, scheme->order) == 0 && IDASetMaxStep(memory, scheme->dt_max) == 0 &&
           IDASetMaxNumSteps(memory, -1) == 0 && IDASetMaxErrTestFails(memory, SOLVER_RETRIES) == 0 &&
           IDASetMaxConvFails(memory, SOLVER_RETRIES) == 0 && attach_events(solver);
}

/* IDA's own first step changes the state by half a tolerance, which can be below the spacing of t. */
static bool restart(Solver *solver, __attribute__((unused)) double first_step)
{
    System *system = solver->system;
    if (!system_slope(system, solver->t, NV_DATA_S(solver->y), NV_DATA_S(solver->rate)))
        return false;
    for (int64_t i = 0; i < system->study->states; i++)
        NV_DATA_S(solver->rate)[i] *= !system->study->algebraic[i];
    return IDAReInit(solver->memory, solver->t, solver->y, solver->rate) == 0 &&
           IDASetInitStep(solver->memory,
                          fmin(1e3 * DBL_EPSILON * solver->t, (system->end - solver->t) / 2)) == 0 &&
           IDASetStopTime(solver->memory, system->end) == 0;
}

static Advance evolve(Solver *solver, double target, bool interpolating, double *t, int *crossed)
{
    const int flag = IDASolve(solver->memory, target, t, solver->y, solver->rate,
                              interpolating ? IDA_NORMAL : IDA_ONE_STEP);
    if (flag == IDA_ROOT_RETURN && IDAGetRootInfo(solver->memory, crossed) == 0)
        return FOUND_ROOT;
    return flag < 0 ? BROKE_DOWN : ADVANCED;
}

static void latest_step(Solver *solver, double *end, double *length)
{
    IDAGetCurrentTime(solver->memory, end);
    IDAGetLastStep(solver->memory, length);
}

static void interpolate(Solver *solver, double t, N_Vector y) { IDAGetDky(solver->memory, t, 0, y); }

const Package ida_package = {create, restart, evolve, latest_step, interpolate, IDAFree};
