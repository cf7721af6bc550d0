#include "reference/cvodes.h"

#include "reference/driver.h"
#include "reference/solver.h"

#include <cvodes/cvodes.h>
#include <sunnonlinsol/sunnonlinsol_fixedpoint.h>

/* CVODES' own quotients move the state by one tolerance, so at the reference's they are mostly rounding
 * noise. These are forward differences of order three. */
enum { POINTS = 4 };

typedef struct Variation {
    System system; /* first, since it is the user data of every callback */
    int64_t slot;
    double increment; /* the largest */
    const double *magnitudes;
    double params[SHOAL_MAX_PARAMS]; /* the system's `given` */
    Solver *solver;
    N_Vector derivative;
    SUNNonlinearSolver iteration; /* for Adams' method */
    Tangent *tangent;
    int64_t next_save, next_observation, next_checkpoint;
} Variation;

bool cvodes_applies(Study *study, const SampledTrajectory *trajectory, const Scheme *scheme)
{
    const shoal_plan *plan = study->plan;
    if ((scheme->stepping != STEP_ADAMS && scheme->stepping != STEP_BDF) || study->events > 0 ||
        study->algebraic || plan->nonnegative || plan->force_count > 0 || plan->action_count > 0 ||
        trajectory_failed(trajectory))
        return false;
    System system = {.study = study, .trajectory = trajectory, .scheme = scheme, .given = trajectory->params};
    system_select(&system, 0);
    system_enter(&system, 0, trajectory->span);
    return system.end == trajectory->span;
}

/* Where nothing moves, this gives an exact 0. */
static void take_quotients(double (*values)[MAX_COMPONENTS], int64_t count, double increment,
                           double *quotients)
{
    for (int64_t i = 0; i < count; i++) {
        const double origin = values[0][i];
        quotients[i] =
            (18 * (values[1][i] - origin) - 9 * (values[2][i] - origin) + 2 * (values[3][i] - origin)) /
            (6 * increment);
    }
}

/* It shrinks as the derivative grows. With a power of two, the moved parameter is exact but for a carry. */
static double increment_along(const Variation *variation, const double *derivative)
{
    double increment = variation->increment;
    for (int64_t i = 0; i < variation->system.study->states; i++)
        if (variation->magnitudes[i] > 0)
            increment = fmin(increment, DIFFERENCE_SHARE * variation->magnitudes[i] / fabs(derivative[i]));
    return exp2(floor(log2(increment)));
}

/* Changes the name's value, and moves the state `y` along the derivative to match. */
static void move(Variation *variation, double change, const double *y, const double *derivative,
                 double *moved)
{
    const Study *study = variation->system.study;
    for (int64_t i = 0; i < study->states; i++)
        moved[i] = y[i] + change * derivative[i];
    if (variation->slot < study->params) {
        variation->params[variation->slot] = variation->system.trajectory->params[variation->slot] + change;
        system_select(&variation->system, 0);
    }
}

static int derivative_slope(__attribute__((unused)) int count, sunrealtype t, N_Vector y,
                            __attribute__((unused)) N_Vector rate, __attribute__((unused)) int which,
                            N_Vector derivative, N_Vector slope, void *user,
                            __attribute__((unused)) N_Vector scratch1,
                            __attribute__((unused)) N_Vector scratch2)
{
    Variation *variation = user;
    double moved[SHOAL_MAX_STATES], slopes[POINTS][MAX_COMPONENTS];
    const double increment = increment_along(variation, NV_DATA_S(derivative));
    bool finite = true;
    if (system_exhausted(&variation->system))
        return -1;
    for (int k = POINTS - 1; k >= 0; k--) { /* the last leaves the parameters as they were */
        move(variation, k * increment, NV_DATA_S(y), NV_DATA_S(derivative), moved);
        finite = system_slope(&variation->system, t, moved, slopes[k]) && finite;
    }
    take_quotients(slopes, variation->system.study->states, increment, NV_DATA_S(slope));
    return finite ? 0 : 1;
}

/* The initial state may depend on a parameter. */
static bool differentiate_start(Variation *variation)
{
    Study *study = variation->system.study;
    double starts[POINTS][MAX_COMPONENTS];
    for (int k = POINTS - 1; k >= 0; k--)
        if (!study_check(
                study, shoal_solver_shift_start(study->solver, variation->slot, k * variation->increment)) ||
            !study_check(study, shoal_solver_get_start(study->solver, variation->system.trajectory->index, 0,
                                                       NULL, starts[k], NULL)))
            return false;
    take_quotients(starts, study->states, variation->increment, NV_DATA_S(variation->derivative));
    return true;
}

/* The tolerances lie just above the rounding noise of the quotients. */
static bool attach_derivative(Variation *variation)
{
    const System *system = &variation->system;
    Solver *solver = variation->solver;
    const double rtol = DERIVATIVE_RTOL;
    for (int64_t i = 0; i < system->study->states; i++)
        NV_Ith_S(solver->between, i) = rtol * DIFFERENCE_SHARE *
                                       fmax(variation->magnitudes[i], system->trajectory->atol[i]) /
                                       variation->increment;
    if (CVodeSensInit1(solver->memory, 1, CV_STAGGERED1, derivative_slope, &variation->derivative) != 0 ||
        CVodeSensSVtolerances(solver->memory, rtol, &solver->between) != 0 ||
        CVodeSetSensErrCon(solver->memory, SUNTRUE) != 0)
        return false;
    if (is_implicit(system->scheme->stepping))
        return true;
    variation->iteration = SUNNonlinSol_FixedPoint(solver->y, 0, solver->context);
    return variation->iteration && CVodeSetNonlinearSolverSensStg1(solver->memory, variation->iteration) == 0;
}

/* Stores the derivatives of the first `count` components at the time `t`, if the latest step has reached it.
 */
static bool store(Variation *variation, double t, int64_t count, double *to)
{
    const Study *study = variation->system.study;
    Solver *solver = variation->solver;
    double y[SHOAL_MAX_STATES], components[POINTS][MAX_COMPONENTS];
    const double *derivative = NV_DATA_S(variation->derivative);
    if (t > solver->t + study_roundoff(study, solver->t))
        return false;
    t = fmin(fmax(t, 0), solver->t);
    if (CVodeGetSensDky1(solver->memory, t, 0, 0, variation->derivative) != 0)
        N_VConst(NAN, variation->derivative);
    if (count > study->states) {
        const double increment = increment_along(variation, derivative);
        solver->integrator.interpolate(&solver->integrator, t, y);
        for (int k = POINTS - 1; k >= 0; k--) {
            move(variation, k * increment, y, derivative, components[k]);
            system_observe(&variation->system, t, components[k]);
        }
        take_quotients(components, count, increment, to);
    }
    copy(to, derivative, study->states);
    return true;
}

static void store_passed(Variation *variation)
{
    const Study *study = variation->system.study;
    const SampledTrajectory *trajectory = variation->system.trajectory;
    const int64_t count = study->components;
    double *row = variation->tangent->row, latest[MAX_COMPONENTS];
    for (int64_t *k = &variation->next_save; *k < study->plan->time_count; ++*k)
        if (!store(variation, study_elapsed(study, study->plan->times[*k]), count,
                   row + row_save(study, *k, 0)))
            break;
    for (int64_t *k = &variation->next_observation; *k < trajectory->observing.count; ++*k) {
        const Occurrence *next = &trajectory->observing.occurrences[*k];
        if (!store(variation, next->time, count, row + row_observation(study, next->row)))
            break;
    }
    for (int64_t *k = &variation->next_checkpoint; *k < CHECKPOINTS; ++*k) {
        const double t = checkpoint_time(trajectory, *k);
        double *components = variation->tangent->checkpoints + *k * count;
        if (!store(variation, t, count, row + study->layout.size + *k * count))
            break;
        variation->solver->integrator.interpolate(&variation->solver->integrator, t, components);
        system_observe(&variation->system, t, components);
    }
    if (store(variation, trajectory->span, study->states, row + study->layout.end))
        row[study->layout.t_end] = 0;
    store(variation, variation->solver->t, count, latest);
    for (int64_t c = 0; c < count; c++)
        variation->tangent->peaks[c] = fmax(variation->tangent->peaks[c], fabs(latest[c]));
}

static void integrate(Variation *variation)
{
    System *system = &variation->system;
    Integrator *integrator = &variation->solver->integrator;
    double t = 0, y[SHOAL_MAX_STATES];
    if (!differentiate_start(variation) || !integrator->start(integrator, system->trajectory->start, false))
        return;
    if (!attach_derivative(variation))
        study_fail(system->study, SHOAL_ERROR_MEMORY, "CVODES could not be set up");
    while (t < system->end && system->study->code == SHOAL_OK &&
           integrator->advance(integrator, &t, y, NULL) == ADVANCED) {
        store_passed(variation);
        study_keep_time(system->study);
    }
}

bool cvodes_differentiate(Study *study, const SampledTrajectory *trajectory, const Scheme *scheme,
                          int64_t slot, double increment, const double *magnitudes, Tangent *tangent)
{
    Variation variation = {
        .system = {.study = study, .trajectory = trajectory, .scheme = scheme, .given = variation.params},
        .slot = slot,
        .increment = exp2(floor(log2(increment))),
        .magnitudes = magnitudes,
        .tangent = tangent};
    fill(tangent->row, NAN, study->layout.extended);
    fill(tangent->checkpoints, NAN, CHECKPOINTS * study->components);
    fill(tangent->peaks, 0, study->components);
    copy(variation.params, trajectory->params, study->params);
    system_select(&variation.system, 0);
    system_enter(&variation.system, 0, trajectory->span);
    Integrator *integrator = sundials_integrator(&variation.system);
    variation.solver = (Solver *)integrator;
    variation.derivative = integrator ? N_VClone(variation.solver->y) : NULL;
    if (variation.derivative)
        integrate(&variation);
    else
        study_fail(study, SHOAL_ERROR_MEMORY, "out of memory");
    N_VDestroy(variation.derivative);
    SUNNonlinSolFree(variation.iteration);
    if (integrator)
        integrator->destroy(integrator);
    return study->code == SHOAL_OK;
}
