/* CVODE, ARKODE and IDA behind one set of calls. */
#ifndef SHOAL_VALIDATION_REFERENCE_SOLVER_H
#define SHOAL_VALIDATION_REFERENCE_SOLVER_H

#include "reference/integrator.h"

#include <nvector/nvector_serial.h>
#include <sundials/sundials_linearsolver.h>
#include <sundials/sundials_nonlinearsolver.h>

/* A step may be retried this often: a discontinuity at a tight tolerance takes many halvings. */
enum { SOLVER_RETRIES = 100 };

typedef struct Solver Solver;

typedef struct Package {
    bool (*create)(Solver *solver);
    /* Restarts from `solver->y`, to stop at the end of the segment. A first step of 0 is chosen
     * automatically. */
    bool (*restart)(Solver *solver, double first_step);
    /* Takes one step, or with `interpolating` as many as reach `target`. Leaves the state in `solver->y`. */
    Advance (*evolve)(Solver *solver, double target, bool interpolating, double *t, int *crossed);
    /* Where the latest step ended, and its length. */
    void (*latest_step)(Solver *solver, double *end, double *length);
    void (*interpolate)(Solver *solver, double t, N_Vector y);
    void (*destroy)(void **memory);
} Package;

extern const Package cvode_package, arkode_package, ida_package;

struct Solver {
    Integrator integrator;
    System *system;
    const Package *package;
    SUNContext context;
    void *memory;
    N_Vector y, between, atol;
    N_Vector rate;    /* IDA's alone */
    N_Vector origin;  /* ARKODE's alone: the state at the restart */
    SUNMatrix matrix; /* this and `linear` exist in implicit schemes */
    SUNLinearSolver linear;
    SUNNonlinearSolver nonlinear;
    int directions[SHOAL_MAX_EVENTS];
    double t;
    double first_step; /* since the restart; 0 if SUNDIALS chooses it */
    double spacing;    /* of the tests of sign */
    bool stepped;      /* since the restart */
    double full_step;  /* the latest that no stop cut short; 0 if there is none */
};

/* What the packages call back, with the system as the last argument. */
int solver_slope(sunrealtype t, N_Vector y, N_Vector slope, void *system);
int solver_events(sunrealtype t, N_Vector y, sunrealtype *g, void *user);

/* How many event functions the scheme watches. */
static inline int solver_event_count(const Solver *solver) { return (int)solver->system->study->events; }

#endif
