/* The model's equations for one agent, in elapsed time, on a segment: a stretch without stops, knots, actions
 * or switches. */
#ifndef SHOAL_VALIDATION_REFERENCE_SYSTEM_H
#define SHOAL_VALIDATION_REFERENCE_SYSTEM_H

#include "reference/scheme.h"

typedef struct Constraints Constraints;

/* See coupling.h. */
typedef struct Coupling {
    shoal_network links; /* into each agent */
    const double *weights;
    double *raw, *prepared; /* agent x parameter */
    double *switches;       /* each agent's next, once it is known */
} Coupling;

typedef struct System {
    Study *study;
    const SampledTrajectory *trajectory;
    const Scheme *scheme;
    const double *given;      /* agent x parameter, which system_select reads */
    Constraints *constraints; /* NULL without algebraic states */
    Coupling *coupling;       /* NULL without coupled agents */
    int64_t agent;
    double begin, end; /* of the segment */
    double latest;     /* the model sees no later time: the end, or the switch that it lies behind */
    int64_t knots[SHOAL_MAX_FORCES]; /* of each path, the one at which the segment's piece begins */
    double raw[SHOAL_MAX_PARAMS], params[SHOAL_MAX_PARAMS];
    double infusions[SHOAL_MAX_STATES]; /* added to the slopes */
    double zeros[SHOAL_MAX_EVENTS];     /* subtracted from the event functions */
    double grains[SHOAL_MAX_EVENTS];    /* by how much each changed across its latest root, in one rounding */
    double dead_bands[SHOAL_MAX_EVENTS]; /* see solver_events */
    int64_t work, samples;               /* calls of the equations; and looks at the interpolant */
} System;

void system_select(System *system, int64_t agent);

/* Begins a segment at `t`. It ends at the next stop, knot or switch, or at `limit`. */
void system_enter(System *system, double t, double limit);

/* For what happens at the instant `t`. A knot there is passed, unless the trajectory ends there. */
void system_arrive(System *system, double t);

/* The absolute time that the model sees: just inside the segment. */
double system_time(const System *system, double t);

/* Adds an agent's forcing to the parameters `given`. */
void system_force(const System *system, int64_t agent, double t, const double *given, double *params);

/* Forced and prepared; if coupled, as coupling_update left them. Valid until the next call with this system.
 */
const double *system_params(System *system, double t);

/* False if a slope is not finite. An algebraic state's is its residual. */
bool system_slope(System *system, double t, const double *y, double *slope);

/* The change of state that the increments `dw` cause. */
void system_noise(System *system, double t, const double *y, const double *dw, double *change);

/* This and the next solve for the algebraic states first. */
void system_events(System *system, double t, const double *y, double *g);

/* Appends the observables to the state at the start of `components`. */
void system_observe(System *system, double t, double *components);

/* Counts work that is not a call of the equations, in looks at the interpolant. Two cost about one call. */
static inline void system_count_samples(System *system, int64_t count)
{
    system->samples += count;
    system->study->work += (double)count * system->study->call_cost / 2;
}

static inline bool system_exhausted(const System *system)
{
    return system->work > system->scheme->max_work || system->samples / 8 > system->study->options.max_work ||
           study_out_of_work(system->study);
}

/* Disturbs the parameters that single precision rounds, if the run has that. */
void round_as_run(const System *system, double *params, int64_t count, uint64_t *seed);

/* Moves each value by up to `fraction` of itself. Does nothing in the reference, whose seed is 0, nor to
 * whole numbers, which have no rounding error and may count something. */
void disturb(double *values, int64_t count, double fraction, uint64_t *seed);

#endif
