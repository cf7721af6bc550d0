/* Checks an archive against an independent integration: SUNDIALS, or for white noise a plain stepper on the
 * same Brownian path. Link with the library shoal_validate. The rules of shoal.h apply here too. */
#ifndef SHOAL_VALIDATE_H
#define SHOAL_VALIDATE_H

#include <shoal/shoal.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum shoal_reference { SHOAL_CVODE, SHOAL_ARKODE } shoal_reference;
typedef enum shoal_verdict { SHOAL_PASS, SHOAL_INCONCLUSIVE, SHOAL_FAIL } shoal_verdict;

#define SHOAL_SAMPLE_ALL INT64_MAX

/* Zero means the default, in every member. */
typedef struct shoal_validation_options {
    int64_t sample; /* trajectories drawn at random, beside the costliest; by default 100, or as many as take
                       under half a minute */
    shoal_reference reference;
    int64_t max_work;           /* calls of the model in one integration of a trajectory; 10 million */
    shoal_progress_fn progress; /* counts trajectories; called after each, and during a slow one. A nonzero
                                   return cancels */
    void *user;
} shoal_validation_options;

/* One archived value beside its reference. */
typedef struct shoal_comparison {
    int64_t trajectory; /* the global index */
    int64_t agent;      /* an index into /agent; -1 if the value belongs to none */
    char what[128];     /* such as "x", "end of x" or "bounce #2 time" */
    double time;
    double archived, reference; /* NaN where one never got there */
    double allowed;             /* the largest difference that the run's settings explain */
    bool piecewise;             /* the reference started from the archived state before this one */
    shoal_verdict verdict;
} shoal_comparison;

/* The largest error of one component or summary, against a reference that followed the whole path. */
typedef struct shoal_path_error {
    int64_t trajectory, agent;
    char what[128];
    double time;
    double error; /* in the component's own units */
    double share; /* of the range that the component covers in that trajectory */
} shoal_path_error;

/* A trajectory that the archive marks as failed. */
typedef struct shoal_failure {
    int64_t trajectory;
    shoal_status status;
    double t_end;
    bool confirmed; /* the reference breaks down too, at about the same time */
    double reference_t_end;
} shoal_failure;

/* White noise: the plain stepper with `refinement` steps for each of the run's. Distances are root mean
 * squares, as fractions of the range that each component covers. */
typedef struct shoal_convergence {
    int refinement;
    double from_archive;
    double from_coarser; /* the entry before; NaN in the first */
} shoal_convergence;

#define SHOAL_VALIDATION_CASES 5

typedef struct shoal_validation {
    shoal_verdict verdict;
    const char *reason;    /* one line */
    const char *reference; /* what was integrated against, one line */
    const char *notes;     /* what else the user should know, one line each */

    int64_t trajectories; /* in the file */
    int64_t sampled;      /* the sum of the next four */
    int64_t passed, wrong, undecided;
    int64_t failed;    /* marked as failed in the archive, and not found wrong up to then */
    int64_t confirmed; /* of those, how many the reference cannot finish either */
    int64_t piecewise; /* of the sampled, how many were checked from one archived state to the next */
    int64_t values;    /* compared */

    shoal_comparison worst[SHOAL_VALIDATION_CASES]; /* the worst first; one for each trajectory */
    int worst_count;
    shoal_failure failures[SHOAL_VALIDATION_CASES];
    int failure_count;
    shoal_convergence convergence[SHOAL_VALIDATION_CASES];
    int convergence_count;

    /* On a network, for each state: the largest change of its total over the agents, from start to end,
     * relative to the total of its magnitudes. NULL without a network. */
    const double *drift;

    /* By falling share; one for each component or summary that has a range. They say how accurate the run is,
     * and can be large in a pass. */
    shoal_path_error errors[SHOAL_VALIDATION_CASES];
    int error_count;
} shoal_validation;

/* Checks `archive`, which was made with `model` (see shoal_archive_load_model). `options` may be NULL. A
 * verdict against the archive is no error. On an error, `*validation` is NULL, and the reason is in
 * shoal_validation_error(). */
SHOAL_CHECKED shoal_code shoal_validate(shoal_archive *archive, const shoal_model *model,
                                        const shoal_validation_options *options,
                                        shoal_validation **validation);
SHOAL_API void shoal_validation_free(shoal_validation *validation);

/* The cause of this thread's latest failure in shoal_validate. */
SHOAL_API const char *shoal_validation_error(void);

#ifdef __cplusplus
}
#endif

#endif
