/* with_cvode.c: predators and prey for five birth rates, one after another. */
#include <cvode/cvode.h>
#include <nvector/nvector_serial.h>
#include <stdio.h>
#include <sunlinsol/sunlinsol_dense.h>
#include <sunmatrix/sunmatrix_dense.h>

#if SUNDIALS_VERSION_MAJOR < 7
#define SUN_COMM_NULL NULL
#endif

static int rhs(sunrealtype t, N_Vector state, N_Vector slope, void *user)
{
    const double birth = *(double *)user, *y = N_VGetArrayPointer(state);
    double *d = N_VGetArrayPointer(slope);
    d[0] = birth * y[0] - y[0] * y[1];
    d[1] = y[0] * y[1] - 3 * y[1];
    (void)t;
    return 0;
}

static int solve(double birth, SUNContext context)
{
    N_Vector y = N_VNew_Serial(2, context);
    N_VConst(1, y);
    SUNMatrix matrix = SUNDenseMatrix(2, 2, context);
    SUNLinearSolver linear = SUNLinSol_Dense(y, matrix, context);
    void *cvode = CVodeCreate(CV_ADAMS, context);
    int failed = CVodeInit(cvode, rhs, 0, y) || CVodeSetUserData(cvode, &birth) ||
                 CVodeSStolerances(cvode, 1e-10, 1e-12) || CVodeSetLinearSolver(cvode, linear, matrix);
    for (int k = 1; k <= 4 && !failed; k++) {
        sunrealtype t = 0;
        failed = CVode(cvode, k, y, &t, CV_NORMAL) < 0;
        printf("%g %g %.12g %.12g\n", birth, t, NV_Ith_S(y, 0), NV_Ith_S(y, 1));
    }
    CVodeFree(&cvode);
    SUNLinSolFree(linear);
    SUNMatDestroy(matrix);
    N_VDestroy(y);
    return failed;
}

int main(void)
{
    SUNContext context = NULL;
    int failed = SUNContext_Create(SUN_COMM_NULL, &context);
    for (int i = 0; i < 5 && !failed; i++)
        failed = solve(1 + 0.25 * i, context);
    SUNContext_Free(&context);
    return failed;
}
