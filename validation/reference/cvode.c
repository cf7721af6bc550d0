/* CVODE: Adams with fixed-point iteration, and BDF with Newton's. The model's own Jacobian is not trusted. */
#include "reference/solver.h"

#include <cvodes/cvodes.h>
#include <sunnonlinsol/sunnonlinsol_fixedpoint.h>

static bool attach_iteration(Solver *solver)
{
    if (solver->linear)
        return CVodeSetLinearSolver(solver->memory, solver->linear, solver->matrix) == 0;
    solver->nonlinear = SUNNonlinSol_FixedPoint(solver->y, 0, solver->context);
    return solver->nonlinear && CVodeSetNonlinearSolver(solver->memory, solver->nonlinear) == 0;
}

static bool attach_events(Solver *solver)
{
    return solver_event_count(solver) == 0 ||
           (CVodeRootInit(solver->memory, solver_event_count(solver), solver_events) == 0 &&
            CVodeSetRootDirection(solver->memory, solver->directions) == 0 &&
            CVodeSetNoInactiveRootWarn(solver->memory) == 0);
}

static bool create(Solver *solver)
{
    const Scheme *scheme = solver->system->scheme;
    void *memory = CVodeCreate(scheme->stepping == STEP_BDF ? CV_BDF : CV_ADAMS, solver->context);
    solver->memory = memory;
    if (!memory)
        return false;
#if SUNDIALS_VERSION_MAJOR < 7
    CVodeSetErrFile(memory, NULL);
#endif
    return CVodeInit(memory, solver_slope, 0, solver->y) == 0 &&
           CVodeSetUserData(memory, solver->system) == 0 &&
           CVodeSVtolerances(memory, scheme->rtol, solver->atol) == 0 &&
           CVodeSetMaxOrd(memory, scheme->order) == 0 && CVodeSetMaxStep(memory, scheme->dt_max) == 0 &&
           CVodeSetMaxNumSteps(memory, -1) == 0 && CVodeSetMaxHnilWarns(memory, -1) == 0 &&
           CVodeSetMaxErrTestFails(memory, SOLVER_RETRIES) == 0 &&
           CVodeSetMaxConvFails(memory, SOLVER_RETRIES) == 0 && attach_iteration(solver) &&
           attach_events(solver);
}

static bool restart(Solver *solver, double first_step)
{
    return CVodeReInit(solver->memory, solver->t, solver->y) == 0 &&
           CVodeSetInitStep(solver->memory, first_step) == 0 &&
           CVodeSetStopTime(solver->memory, solver->system->end) == 0;
}

static Advance evolve(Solver *solver, double target, bool interpolating, double *t, int *crossed)
{
    const int flag = CVode(solver->memory, target, solver->y, t, interpolating ? CV_NORMAL : CV_ONE_STEP);
    if (flag == CV_ROOT_RETURN && CVodeGetRootInfo(solver->memory, crossed) == 0)
        return FOUND_ROOT;
    return flag < 0 ? BROKE_DOWN : ADVANCED;
}

static void latest_step(Solver *solver, double *end, double *length)
{
    CVodeGetCurrentTime(solver->memory, end);
    CVodeGetLastStep(solver->memory, length);
}

static void interpolate(Solver *solver, double t, N_Vector y) { CVodeGetDky(solver->memory, t, 0, y); }

const Package cvode_package = {create, restart, evolve, latest_step, interpolate, CVodeFree};
