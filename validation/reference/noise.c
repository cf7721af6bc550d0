/* The integrator for white noise: fixed steps along the run's own Brownian path. */
#include "reference/coupling.h"
#include "reference/integrator.h"

#include <stdlib.h>

/* Points of the path are fetched a window at a time. */
enum { WINDOW = 256, SPARES = 4 };

typedef struct Stepper {
    Integrator integrator;
    System *system;
    double times[WINDOW];
    int count, at;  /* the state is at times[at] */
    int64_t noises; /* of the group */
    Arena arena;
    double *w;                                         /* WINDOW x noise */
    double *fetched, *dw, *between;                    /* one agent's window; two rows of noise */
    double *y, *before, *slope, *kick, *spare[SPARES]; /* each has the group's states */
} Stepper;

static bool fetch(Stepper *stepper, const double *times, int count, double *w)
{
    const System *system = stepper->system;
    Study *study = system->study;
    const int64_t noises = study->plan->noises;
    double absolute[WINDOW];
    study->work += BROWNIAN_CALLS * (double)(count * stepper->noises);
    for (int i = 0; i < count; i++)
        absolute[i] = study_absolute(study, times[i]);
    for (int64_t a = 0; a < study->group; a++) {
        if (!study_check(study,
                         shoal_solver_get_brownian(study->solver, system->trajectory->index,
                                                   system->agent + a, absolute, count, stepper->fetched)))
            return false;
        for (int i = 0; i < count; i++)
            copy(w + i * stepper->noises + a * noises, stepper->fetched + i * noises, noises);
    }
    return true;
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
    return fetch(stepper, stepper->times, stepper->count, stepper->w);
}

/* Milstein's term for diagonal Ito noise, with a difference for the derivative. Its mean is zero, so it does
 * no harm where one state's noise depends on another. */
static void add_milstein_term(Stepper *stepper, double t, double h, double *next)
{
    System *system = stepper->system;
    const int64_t n = study_size(system->study);
    const double *y = stepper->before, *dw = stepper->dw;
    double *root = stepper->spare[0], *here = stepper->spare[1], *there = stepper->spare[2],
           *support = stepper->spare[3];
    fill(root, sqrt(h), n);
    group_noise(system, t, y, root, here);
    for (int64_t i = 0; i < n; i++)
        support[i] = y[i] + here[i];
    group_noise(system, t, support, root, there);
    for (int64_t i = 0; i < n; i++)
        next[i] += (there[i] - here[i]) * (dw[i] * dw[i] / h - 1) / 2;
}

/* Euler and Maruyama's step, then, unless `crude`, the trapezoidal rule for the drift, and the noise's next
 * term. */
static void step(Stepper *stepper, bool crude, double t, double h, double *next)
{
    System *system = stepper->system;
    const Study *study = system->study;
    const bool stratonovich = study->plan->stratonovich;
    const double *y = stepper->before, *dw = stepper->dw;
    double *slope = stepper->slope, *kick = stepper->kick, *end_slope = stepper->spare[0],
           *end_kick = stepper->spare[1];
    group_slope(system, t, y, slope);
    group_noise(system, t, y, dw, kick);
    for (int64_t i = 0; i < study_size(study); i++)
        next[i] = y[i] + h * slope[i] + kick[i];
    if (crude || h <= 0)
        return;
    group_slope(system, t + h, next, end_slope);
    if (stratonovich)
        group_noise(system, t + h, next, dw, end_kick);
    for (int64_t i = 0; i < study_size(study); i++)
        next[i] += h * (end_slope[i] - slope[i]) / 2 + (stratonovich ? (end_kick[i] - kick[i]) / 2 : 0);
    if (!stratonovich && study->hooks->diffusion)
        add_milstein_term(stepper, t, h, next);
}

/* From the point before the current one, to where the path has the values `w`. */
static void step_from_before(Stepper *stepper, bool crude, double t, const double *w, double *y)
{
    const int64_t noises = stepper->noises;
    const double from = stepper->times[stepper->at - 1];
    for (int64_t j = 0; j < noises; j++)
        stepper->dw[j] = w[j] - stepper->w[(stepper->at - 1) * noises + j];
    step(stepper, crude, from, t - from, y);
}

static bool start(Integrator *integrator, const double *y, bool after_jump)
{
    (void)after_jump;
    Stepper *stepper = (Stepper *)integrator;
    copy(stepper->y, y, study_size(stepper->system->study));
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
    copy(stepper->before, stepper->y, study_size(study));
    *t = stepper->times[++stepper->at];
    step_from_before(stepper, stepper->system->scheme->stepping == STEP_MARUYAMA, *t,
                     stepper->w + stepper->at * stepper->noises, stepper->y);
    copy(y, stepper->y, study_size(study));
    return ADVANCED;
}

/* Between its steps a run interpolates to first order in the noise, and so does a control run. */
static void interpolate(Integrator *integrator, double t, double *y)
{
    Stepper *stepper = (Stepper *)integrator;
    if (fetch(stepper, &t, 1, stepper->between))
        step_from_before(stepper, stepper->system->scheme->seed != 0, t, stepper->between, y);
}

static void destroy(Integrator *integrator)
{
    arena_free(&((Stepper *)integrator)->arena);
    free(integrator);
}

Integrator *noise_integrator(System *system)
{
    const Study *study = system->study;
    Stepper *stepper = calloc(1, sizeof *stepper);
    if (!stepper)
        return NULL;
    Arena *arena = &stepper->arena;
    stepper->integrator = (Integrator){start, advance, interpolate, NULL, destroy};
    stepper->system = system;
    stepper->noises = study->group * study->plan->noises;
    stepper->w = arena_doubles(arena, WINDOW * stepper->noises);
    stepper->fetched = arena_doubles(arena, WINDOW * study->plan->noises);
    stepper->dw = arena_doubles(arena, stepper->noises);
    stepper->between = arena_doubles(arena, stepper->noises);
    stepper->y = arena_doubles(arena, study_size(study));
    stepper->before = arena_doubles(arena, study_size(study));
    stepper->slope = arena_doubles(arena, study_size(study));
    stepper->kick = arena_doubles(arena, study_size(study));
    for (int k = 0; k < SPARES; k++)
        stepper->spare[k] = arena_doubles(arena, study_size(study));
    if (!arena->failed)
        return &stepper->integrator;
    destroy(&stepper->integrator);
    return NULL;
}
