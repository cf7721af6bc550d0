/* The integrator for white noise: fixed steps along the run's own Brownian path. */
#include "reference/integrator.h"

#include <stdlib.h>

/* Points of the path are fetched a window at a time. */
enum { WINDOW = 256 };

typedef struct Stepper {
    Integrator integrator;
    System *system;
    double times[WINDOW];
    int count, at; /* the state is at times[at] */
    double y[SHOAL_MAX_STATES], before[SHOAL_MAX_STATES];
    double w[]; /* WINDOW x noise */
} Stepper;

static bool fetch(System *system, const double *times, int count, double *w)
{
    Study *study = system->study;
    double absolute[WINDOW];
    study->work += BROWNIAN_CALLS * (double)(count * study->plan->noises);
    for (int i = 0; i < count; i++)
        absolute[i] = study_absolute(study, times[i]);
    return study_check(study, shoal_solver_get_brownian(study->solver, system->trajectory->index,
                                                        system->agent, absolute, count, w));
}

/* The window holds `t`, then the multiples of the step after it, as far as the end of the segment. */
static bool open_window(Stepper *stepper, double t)
{
    System *system = stepper->system;
    const double dt = system->scheme->dt, next = floor(t / dt + 1e-6) + 1;
    stepper->times[0] = t;
    stepper->at = 0;
    for (stepper->count = 1; stepper->count < WINDOW && t < system->end; stepper->count++) {
        t = (next + stepper->count - 1) * dt;
        t = t < system->end - 1e-6 * dt ? t : system->end;
        stepper->times[stepper->count] = t;
    }
    return fetch(system, stepper->times, stepper->count, stepper->w);
}

/* Milstein's term for diagonal Ito noise, with a difference for the derivative. Its mean is zero, so it does
 * no harm where one state's noise depends on another. */
static void add_milstein_term(System *system, double t, double h, const double *y, const double *dw,
                              double *next)
{
    const int64_t n = system->study->states;
    double root[SHOAL_MAX_STATES], here[SHOAL_MAX_STATES], there[SHOAL_MAX_STATES], support[SHOAL_MAX_STATES];
    fill(root, sqrt(h), n);
    system_noise(system, t, y, root, here);
    for (int64_t i = 0; i < n; i++)
        support[i] = y[i] + here[i];
    system_noise(system, t, support, root, there);
    for (int64_t i = 0; i < n; i++)
        next[i] += (there[i] - here[i]) * (dw[i] * dw[i] / h - 1) / 2;
}

/* Euler and Maruyama's step, then, unless `crude`, the trapezoidal rule for the drift, and the noise's next
 * term. */
static void step(System *system, bool crude, double t, double h, const double *y, const double *dw,
                 double *next)
{
    const Study *study = system->study;
    const bool stratonovich = study->plan->stratonovich;
    double slope[SHOAL_MAX_STATES], restart_error[SHOAL_MAX_STATES];
    double end_slope[SHOAL_MAX_STATES], end_kick[SHOAL_MAX_STATES];
    system_slope(system, t, y, slope);
    system_noise(system, t, y, dw, restart_error);
    for (int64_t i = 0; i < study->states; i++)
        next[i] = y[i] + h * slope[i] + restart_error[i];
    if (crude || h <= 0)
        return;
    system_slope(system, t + h, next, end_slope);
    if (stratonovich)
        system_noise(system, t + h, next, dw, end_kick);
    for (int64_t i = 0; i < study->states; i++)
        next[i] +=
            h * (end_slope[i] - slope[i]) / 2 + (stratonovich ? (end_kick[i] - restart_error[i]) / 2 : 0);
    if (!stratonovich && study->hooks->diffusion)
        add_milstein_term(system, t, h, y, dw, next);
}

/* From the point before the current one, to where the path has the values `w`. */
static void step_from_before(Stepper *stepper, bool crude, double t, const double *w, double *y)
{
    const int64_t noises = stepper->system->study->plan->noises;
    const double from = stepper->times[stepper->at - 1];
    double dw[SHOAL_MAX_STATES];
    for (int64_t j = 0; j < noises; j++)
        dw[j] = w[j] - stepper->w[(stepper->at - 1) * noises + j];
    step(stepper->system, crude, from, t - from, stepper->before, dw, y);
}

static bool start(Integrator *integrator, const double *y, bool after_jump)
{
    (void)after_jump;
    Stepper *stepper = (Stepper *)integrator;
    copy(stepper->y, y, stepper->system->study->states);
    return open_window(stepper, stepper->system->begin);
}

static Advance advance(Integrator *integrator, double *t, double *y, int *crossed)
{
    Stepper *stepper = (Stepper *)integrator;
    const Study *study = stepper->system->study;
    memset(crossed, 0, (size_t)study->events * sizeof *crossed);
    if (system_exhausted(stepper->system) ||
        (stepper->at + 1 == stepper->count && !open_window(stepper, stepper->times[stepper->at])))
        return BROKE_DOWN;
    copy(stepper->before, stepper->y, study->states);
    *t = stepper->times[++stepper->at];
    step_from_before(stepper, stepper->system->scheme->stepping == STEP_MARUYAMA, *t,
                     stepper->w + stepper->at * study->plan->noises, stepper->y);
    copy(y, stepper->y, study->states);
    return ADVANCED;
}

/* Between its steps a run interpolates to first order in the noise, and so does a control run. */
static void interpolate(Integrator *integrator, double t, double *y)
{
    Stepper *stepper = (Stepper *)integrator;
    double w[SHOAL_MAX_STATES];
    if (fetch(stepper->system, &t, 1, w))
        step_from_before(stepper, stepper->system->scheme->seed != 0, t, w, y);
}

static void destroy(Integrator *integrator) { free(integrator); }

Integrator *noise_integrator(System *system)
{
    Stepper *stepper =
        calloc(1, sizeof *stepper + WINDOW * (size_t)system->study->plan->noises * sizeof(double));
    if (!stepper)
        return NULL;
    stepper->integrator = (Integrator){start, advance, interpolate, NULL, destroy};
    stepper->system = system;
    return &stepper->integrator;
}
