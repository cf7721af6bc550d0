/* Reference solutions of any model file: SUNDIALS on the model's own functions, as the C compiler built them.
 */
#include "bench.h"
#include "peers/sundials_versions.h"

#include <arkode/arkode_erkstep.h>
#include <cvode/cvode.h>
#include <nvector/nvector_serial.h>
#include <string.h>
#include <sunlinsol/sunlinsol_dense.h>
#include <sunmatrix/sunmatrix_dense.h>

enum { MAX_STEPS = 1000000 };

typedef struct Equations {
    const shoal_hooks *hooks;
    const double *params;
    double t1, rtol, atol;
    const Oscillators *oscillators; /* if not NULL, these are solved, and `params` is their gain */
} Equations;

static int rhs(double t, N_Vector y, N_Vector slope, void *data)
{
    const Equations *equations = data;
    memset(NV_DATA_S(slope), 0, (size_t)NV_LENGTH_S(slope) * sizeof(double));
    if (equations->oscillators)
        oscillators_slope(equations->oscillators, *equations->params, NV_DATA_S(y), NV_DATA_S(slope));
    else
        equations->hooks->rhs(t, NV_DATA_S(y), equations->params, NV_DATA_S(slope));
    return 0;
}

static bool solve_explicit(Equations *equations, N_Vector y, SUNContext context)
{
    double t = 0;
    void *memory = ERKStepCreate(rhs, 0, y, context);
    const bool failed = !memory || ERKStepSetTableNum(memory, ARKODE_FEHLBERG_13_7_8) ||
                        ARK(SStolerances)(memory, equations->rtol, equations->atol) ||
                        ARK(SetUserData)(memory, equations) || ARK(SetMaxNumSteps)(memory, MAX_STEPS) ||
                        ARK(SetStopTime)(memory, equations->t1) ||
                        ARK(Evolve)(memory, equations->t1, y, &t, ARK_NORMAL) < 0;
    ARK(Free)(&memory);
    return !failed;
}

static bool solve_stiff(Equations *equations, N_Vector y, SUNContext context)
{
    double t = 0;
    void *memory = CVodeCreate(CV_BDF, context);
    SUNMatrix matrix = SUNDenseMatrix(NV_LENGTH_S(y), NV_LENGTH_S(y), context);
    SUNLinearSolver solver = matrix ? SUNLinSol_Dense(y, matrix, context) : NULL;
    const bool failed =
        !memory || !solver || CVodeInit(memory, rhs, 0, y) ||
        CVodeSStolerances(memory, equations->rtol, equations->atol) || CVodeSetUserData(memory, equations) ||
        CVodeSetMaxNumSteps(memory, MAX_STEPS) || CVodeSetStopTime(memory, equations->t1) ||
        CVodeSetLinearSolver(memory, solver, matrix) || CVode(memory, equations->t1, y, &t, CV_NORMAL) < 0;
    CVodeFree(&memory);
    SUNLinSolFree(solver);
    SUNMatDestroy(matrix);
    return !failed;
}

static void solve(Equations *equations, bool stiff, int64_t dim, double *state)
{
    SUNContext context = NULL;
    N_Vector y = SUNContext_Create(NO_COMMUNICATOR, &context)
                     ? NULL
                     : N_VMake_Serial((sunindextype)dim, state, context);
    if (!y || !(stiff ? solve_stiff : solve_explicit)(equations, y, context))
        fail("SUNDIALS could not solve the reference");
    N_VDestroy(y);
    SUNContext_Free(&context);
}

void solve_hooks(const Problem *problem, const shoal_model *model, double *params, double *state)
{
    const double rtol = problem->reference_rtol;
    Equations equations = {shoal_model_hooks(model), params, problem->t1, rtol, rtol * problem->scale, NULL};
    if (equations.hooks->prepare)
        equations.hooks->prepare(params);
    solve(&equations, problem->stiff, shoal_model_count(model, SHOAL_STATE), state);
}

void solve_oscillators(const Problem *problem, const Oscillators *all, double gain, double *theta)
{
    Equations equations = {NULL, &gain, problem->t1, problem->reference_rtol, problem->reference_rtol, all};
    memcpy(theta, all->theta, (size_t)all->network.agents * sizeof *theta);
    solve(&equations, false, all->network.agents, theta);
}
