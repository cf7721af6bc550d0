/* ARKODE: explicit and diagonally implicit Runge-Kutta tables, with adaptive or fixed steps. */
#include "reference/solver.h"

#include <arkode/arkode_arkstep.h>

/* SUNDIALS 7.1 renamed the calls that all of ARKODE's steppers share. */
#if SUNDIALS_VERSION_MAJOR * 100 + SUNDIALS_VERSION_MINOR >= 701
#define ARK(name) ARKode##name
#else
#define ARK(name) ARKStep##name
#endif

static ARKODE_ERKTableID explicit_table(const Scheme *scheme)
{
    static const ARKODE_ERKTableID fifth[] = {ARKODE_FEHLBERG_6_4_5, ARKODE_DORMAND_PRINCE_7_4_5,
                                              ARKODE_CASH_KARP_6_4_5};
    if (scheme->order == 5)
        return fifth[scheme->variant % 3];
    if (scheme->order < 5)
        return ARKODE_ZONNEVELD_5_3_4; /* advances as the classical method does */
    return scheme->order < 8 ? ARKODE_VERNER_8_5_6 : ARKODE_FEHLBERG_13_7_8;
}

static ARKODE_DIRKTableID implicit_table(const Scheme *scheme)
{
    const bool other = scheme->variant % 2;
    if (scheme->order <= 2)
        return other ? ARKODE_SDIRK_2_1_2 : ARKODE_TRBDF2_3_3_2;
    if (scheme->order <= 4)
        return other ? ARKODE_KVAERNO_5_3_4 : ARKODE_SDIRK_5_3_4;
    return other ? ARKODE_KVAERNO_7_4_5 : ARKODE_ARK548L2SAb_DIRK_8_4_5;
}

/* It claims order two, or SUNDIALS 6 would interpolate with a constant. */
static bool attach_euler(Solver *solver)
{
    sunrealtype zero = 0, one = 1;
    ARKodeButcherTable table = ARKodeButcherTable_Create(1, 2, 0, &zero, &zero, &one, NULL);
    const bool attached = table && ARKStepSetTables(solver->memory, 2, 0, NULL, table) == 0;
    ARKodeButcherTable_Free(table);
    return attached;
}

/* Hermite interpolation calls the model, which multiplies a stiff component's error by the stiffness.
 * Lagrange's multiplies rounding errors where the steps grow fast. */
static bool attach_method(Solver *solver)
{
    const Scheme *scheme = solver->system->scheme;
    void *memory = solver->memory;
    if (scheme->stepping == STEP_IMPLICIT)
        return ARKStepSetTableNum(memory, implicit_table(scheme), ARKODE_ERK_NONE) == 0 &&
               ARK(SetLinearSolver)(memory, solver->linear, solver->matrix) == 0 &&
               ARK(SetMaxNonlinIters)(memory, scheme->dt > 0 ? 50 : 4) == 0 &&
               ARK(SetMaxConvFails)(memory, SOLVER_RETRIES) == 0 && ARK(SetMaxFirstGrowth)(memory, 4) == 0 &&
               ARK(SetMaxGrowth)(memory, 4) == 0 && ARK(SetInterpolantType)(memory, ARK_INTERP_LAGRANGE) == 0;
    if (scheme->order == 1)
        return attach_euler(solver);
    return ARKStepSetTableNum(memory, ARKODE_DIRK_NONE, explicit_table(scheme)) == 0;
}

/* By default ARKODE does not lengthen a step by less than half, and aims well below the tolerance. A control
 * run must make errors as large as the tolerance allows. */
static bool attach_controller(Solver *solver)
{
    return ARK(SetFixedStepBounds)(solver->memory, 1, 1) == 0 && ARK(SetErrorBias)(solver->memory, 1) == 0 &&
           ARK(SetMaxErrTestFails)(solver->memory, SOLVER_RETRIES) == 0;
}

static int slope(sunrealtype t, N_Vector y, N_Vector rate, void *solver)
{
    return solver_slope(t, y, rate, ((Solver *)solver)->system);
}

/* If an event function is zero at a restart, ARKODE takes its sign from a short Euler step. Given the length
 * of its first step, version 7.1 uses a slope from before the restart for that, and then finds a false root.
 * So the Euler step is taken here. */
static int events(sunrealtype t, N_Vector y, sunrealtype *g, void *user)
{
    Solver *solver = user;
    System *system = solver->system;
    long steps = 0;
    if (ARK(GetNumSteps)(solver->memory, &steps) != 0 || steps > 0 || t == system->begin)
        return solver_events(t, y, g, system);
    if (solver_slope(system->begin, solver->origin, solver->between, system) != 0)
        return -1;
    N_VLinearSum(1, solver->origin, t - system->begin, solver->between, solver->between);
    return solver_events(t, solver->between, g, system);
}

static bool attach_events(Solver *solver)
{
    return solver_event_count(solver) == 0 ||
           (ARK(RootInit)(solver->memory, solver_event_count(solver), events) == 0 &&
            ARK(SetRootDirection)(solver->memory, solver->directions) == 0 &&
            ARK(SetNoInactiveRootWarn)(solver->memory) == 0);
}

static ARKRhsFn slope_if(const Solver *solver, Stepping stepping)
{
    return solver->system->scheme->stepping == stepping ? slope : NULL;
}

static bool create(Solver *solver)
{
    const Scheme *scheme = solver->system->scheme;
    void *memory = ARKStepCreate(slope_if(solver, STEP_EXPLICIT), slope_if(solver, STEP_IMPLICIT), 0,
                                 solver->y, solver->context);
    solver->memory = memory;
    solver->origin = N_VClone(solver->y);
    if (!memory || !solver->origin)
        return false;
#if SUNDIALS_VERSION_MAJOR < 7
    ARKStepSetErrFile(memory, NULL);
#endif
    const int degree = (int)fmin(fmax(scheme->order - 1, 1), 5);
    return ARK(SetUserData)(memory, solver) == 0 &&
           ARK(SVtolerances)(memory, scheme->rtol, solver->atol) == 0 && attach_method(solver) &&
           ARK(SetInterpolantDegree)(memory, degree) == 0 &&
           ARK(SetMaxStep)(memory, scheme->dt > 0 ? 0 : scheme->dt_max) == 0 &&
           ARK(SetMaxNumSteps)(memory, -1) == 0 && ARK(SetMaxHnilWarns)(memory, -1) == 0 &&
           attach_controller(solver) && attach_events(solver);
}

static bool restart(Solver *solver, double first_step)
{
    const double dt = solver->system->scheme->dt;
    N_VScale(1, solver->y, solver->origin);
    return ARKStepReInit(solver->memory, slope_if(solver, STEP_EXPLICIT), slope_if(solver, STEP_IMPLICIT),
                         solver->t, solver->y) == 0 &&
           (dt > 0 ? ARK(SetFixedStep)(solver->memory, first_step)
                   : ARK(SetInitStep)(solver->memory, first_step)) == 0 &&
           ARK(SetStopTime)(solver->memory, solver->system->end) == 0;
}

static Advance evolve(Solver *solver, double target, bool interpolating, double *t, int *crossed)
{
    const double dt = solver->system->scheme->dt;
    if (dt > 0 && solver->stepped && ARK(SetFixedStep)(solver->memory, dt) != 0)
        return BROKE_DOWN;
    const int flag =
        ARK(Evolve)(solver->memory, target, solver->y, t, interpolating ? ARK_NORMAL : ARK_ONE_STEP);
    if (flag == ARK_ROOT_RETURN && ARK(GetRootInfo)(solver->memory, crossed) == 0)
        return FOUND_ROOT;
    return flag < 0 ? BROKE_DOWN : ADVANCED;
}

static void latest_step(Solver *solver, double *end, double *length)
{
    ARK(GetCurrentTime)(solver->memory, end);
    ARK(GetLastStep)(solver->memory, length);
}

static void interpolate(Solver *solver, double t, N_Vector y) { ARK(GetDky)(solver->memory, t, 0, y); }

const Package arkode_package = {create, restart, evolve, latest_step, interpolate, ARK(Free)};
