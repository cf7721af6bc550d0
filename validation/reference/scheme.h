/* Settings for integrating a trajectory again. The reference is as accurate as SUNDIALS can make it. A
 * control run has the archived run's tolerance or step, so its error shows how large an error those settings
 * cause on this problem. */
#ifndef SHOAL_VALIDATION_REFERENCE_SCHEME_H
#define SHOAL_VALIDATION_REFERENCE_SCHEME_H

#include "study.h"

typedef enum Stepping {
    STEP_NONE, /* a model that only exchanges */
    STEP_ADAMS,
    STEP_BDF,
    STEP_EXPLICIT, /* ARKODE */
    STEP_IMPLICIT,
    STEP_IDA, /* BDF with algebraic states; the other schemes solve for those in each call */
    STEP_MARUYAMA,
    STEP_MILSTEIN /* Heun's scheme, for Stratonovich noise */
} Stepping;

static inline bool is_implicit(Stepping stepping)
{
    return stepping == STEP_BDF || stepping == STEP_IMPLICIT || stepping == STEP_IDA;
}

typedef struct Scheme {
    Stepping stepping;
    int order;
    int variant; /* chooses among the tables of that order */
    double rtol;
    double tightest_rtol; /* of a reference */
    double atol_factor;   /* multiplies the trajectory's atol */
    double dt, dt_max;    /* 0 if adaptive; 0 if unlimited */
    int64_t max_work;
    bool stops_in_pulses; /* a step ends at each of the trajectory's `pulses` */

    /* Control runs only. */
    uint64_t seed;            /* of the perturbations; 0 for none */
    double restart_error;     /* added to a state at a restart, in tolerances */
    double perturbation;      /* relative size of a random change to each state in each step */
    double atol_perturbation; /* likewise, as a multiple of the state's atol */
    double time_error;        /* relative error in the rate at which time passes */
    double switch_delay;      /* a switch acts late by up to this fraction of its time */
    double safety;            /* the run may have this multiple of the control run's error */
    bool crosses_switches;    /* as the run did; otherwise each switch ends a segment */
    bool coarse;              /* less accurate than the run: can make a value undecided, but not pass it */
} Scheme;

/* Each returns false past its last. A later reference is tried if the one before breaks down. */
bool scheme_reference(const Study *study, const SampledTrajectory *trajectory, int attempt, Scheme *scheme);
bool scheme_control_run(const Study *study, const SampledTrajectory *trajectory, int number, Scheme *scheme);

/* A control run with steps as short as the reference's, so that it misses no pulse, and with an error of one
 * tolerance added for each step of the archived run. It shows how much the problem amplifies errors. */
Scheme scheme_amplification(const Study *study, const SampledTrajectory *trajectory);

/* A reference as tight as its method allows, since differences magnify its error. */
Scheme scheme_for_differences(const Scheme *reference);

/* Nearly as tight, with the reference's own method. */
Scheme scheme_for_cvodes(const Scheme *reference);

/* The mean step of the run. */
double scheme_run_step(const Study *study, const SampledTrajectory *trajectory);

/* For white noise: the reference's stepper with `refinement` steps for each of the run's. */
Scheme scheme_refined(const Study *study, const SampledTrajectory *trajectory, int refinement);
double scheme_refined_work(const Study *study, const SampledTrajectory *trajectory, int refinement);

#endif
