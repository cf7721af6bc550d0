/* The archive under validation, and the trajectory of it that is being checked.
 *
 * Times are elapsed, the distance from t0 in the direction of the run, unless they are called absolute. */
#ifndef SHOAL_VALIDATION_STUDY_H
#define SHOAL_VALIDATION_STUDY_H

#include "base/arena.h"
#include "constants.h"

#include <float.h>
#include <math.h>
#include <shoal/validate.h>
#include <string.h>

static inline double *arena_doubles(Arena *arena, int64_t count)
{
    return arena_take(arena, count, sizeof(double));
}

static inline void copy(double *to, const double *from, int64_t count)
{
    memmove(to, from, (size_t)count * sizeof *to);
}

static inline void fill(double *to, double value, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        to[i] = value;
}

/* Where each result of one trajectory lies in a flat row of doubles. */
typedef struct Layout {
    int64_t saves;        /* time x agent x component, with every component, kept or not */
    int64_t observations; /* observation x component, likewise */
    int64_t end;          /* agent x state */
    int64_t t_end, status;
    int64_t populations; /* figure x time */
    int64_t summaries;
    int64_t events[SHOAL_MAX_EVENTS]; /* the count; then for each record, its time and its components */
    int64_t size;
    int64_t extended; /* the size with checkpoint x component after it, for differences */
} Layout;

typedef struct Study {
    shoal_archive *archive;
    shoal_solver *solver;
    shoal_solver *traced;  /* the same but in f64 and never opaque, so that it knows the switches */
    bool ignored_switches; /* the run did not end its steps at them */
    const char *obstacle;  /* why the model cannot be traced; NULL if it can */
    const shoal_plan *plan;
    const shoal_hooks *hooks;
    const bool *algebraic; /* for each state; NULL if none is */
    shoal_validation_options options;
    int64_t states, params, components, events;
    int64_t agents; /* 1 without a network */
    bool coupled;
    int64_t group; /* the agents that are integrated together: all if they are coupled, and otherwise 1 */
    double direction;
    double epsilon; /* the rounding error of the run's precision */
    Layout layout;
    shoal_code code; /* the first error */

    /* Work is counted in calls of a small model. One call of this one counts as `call_cost`. */
    double work, work_limit, call_cost;
    double checked_work;                /* when the clock was last read */
    double started, reported, deadline; /* by study_clock */
    int64_t done, expected;             /* trajectories */
} Study;

/* These keep the first error and its message, and return whether there has been none. */
__attribute__((format(printf, 3, 4))) bool study_fail(Study *study, shoal_code code, const char *format, ...);
bool study_check(Study *study, shoal_code library_result);
bool study_check_arena(Study *study, const Arena *arena);

/* Tells the caller, who may cancel. */
void study_report_progress(Study *study);

/* Seconds that this thread has computed. */
double study_clock(void);

/* Call this often. It reports progress ten times a second, and ends the work at the deadline. */
void study_keep_time(Study *study);

static inline bool study_out_of_work(const Study *study) { return study->work > study->work_limit; }

/* The states that are integrated together. */
static inline int64_t study_size(const Study *study) { return study->group * study->states; }

/* Whether the run chose its steps by a tolerance that SUNDIALS can be given too. */
static inline bool study_has_tolerance(const Study *study)
{
    return study->plan->method && study->plan->dt == 0 && study->plan->noises == 0;
}

static inline double study_elapsed(const Study *study, double absolute)
{
    return study->direction * (absolute - study->plan->t0);
}

static inline double study_absolute(const Study *study, double elapsed)
{
    return study->plan->t0 + study->direction * elapsed;
}

/* Instants closer to `t` than this differ by rounding alone. */
static inline double study_roundoff(const Study *study, double t)
{
    return 8 * DBL_EPSILON * (fabs(study->plan->t0) + t);
}

typedef struct Path {
    int64_t count;
    double *times, *values;
    bool held;
} Path;

/* One beginning or end of a row of the schedule, or one observation. */
typedef struct Occurrence {
    double time;
    int64_t order, row;
    bool ends;
} Occurrence;

/* Sorted by time, and then by order. */
typedef struct Agenda {
    Occurrence *occurrences;
    int64_t count;
} Agenda;

typedef struct SampledTrajectory {
    Arena arena;
    int64_t row, index; /* in the file, and in the ensemble */
    double span;
    double horizon; /* the reference can be compared up to this time */
    double *params; /* agent x parameter, before `prepare` */
    double *start;  /* agent x state */
    Path *paths;    /* agent x force */
    double *pulses; /* times inside brief pulses of `rhs`, in order */
    int64_t pulse_count;

    shoal_planned_action *actions;
    const shoal_planned_observation *observations; /* the solver owns them */
    int64_t observation_count;
    Agenda schedule, observing;
    bool meaningless; /* a name has put an impossible number in the schedule */
    bool overlong;    /* the schedule acts too often to be followed */

    shoal_status status;
    double t_end;
    int64_t attempts; /* of all agents */
    double steps;     /* of one agent; at least 1 */

    /* The run's tolerance, widened by its rounding errors. Fixed steps have only the latter. */
    double rtol, *atol;

    double *archived; /* a row */
    bool *compared;   /* for each value of the row */
    double *observed_values, *observed_times, misfit;

    /* For each argmin and argmax: the archived time, and the rate of summaries.c's penalty. */
    double peak_times[SHOAL_MAX_REDUCTIONS], peak_penalties[SHOAL_MAX_REDUCTIONS];
} SampledTrajectory;

static inline bool trajectory_failed(const SampledTrajectory *trajectory)
{
    return trajectory->status > SHOAL_STOPPED;
}

/* Free the trajectory's arena afterwards, even on failure. */
bool trajectory_load(Study *study, int64_t row, SampledTrajectory *trajectory);

/* The same trajectory with one parameter or initial state changed. It borrows from the first, and has an
 * arena of its own, to be freed even on failure. */
bool trajectory_shift(Study *study, const SampledTrajectory *trajectory, int64_t slot, double change,
                      SampledTrajectory *shifted);

/* Whether the archive's inputs are those that its settings give. If not, `wrong` tells which differs. */
bool trajectory_inputs_agree(Study *study, SampledTrajectory *trajectory, shoal_comparison *wrong);

/* These two need the trajectory's span. */
bool schedule_load(Study *study, SampledTrajectory *trajectory);
bool observations_load(Study *study, SampledTrajectory *trajectory);

/* Adds /observed to the archived row. Needs the trajectory's observations and its end. */
bool observed_read(Study *study, SampledTrajectory *trajectory);

/* Whether the times of /observed, its gaps and the misfit are right. If not, `wrong` tells which is not. */
bool observed_agrees(const Study *study, const SampledTrajectory *trajectory, shoal_comparison *wrong);

/* Likewise for the summaries of population figures. */
bool figure_summaries_agree(Study *study, SampledTrajectory *trajectory, shoal_comparison *wrong);

static inline bool is_peak_time(const shoal_reduction *summary)
{
    return summary->statistic == SHOAL_ARGMIN || summary->statistic == SHOAL_ARGMAX;
}

static inline bool is_integral(const shoal_reduction *summary)
{
    return summary->statistic & (SHOAL_INTEGRAL | SHOAL_MEAN | SHOAL_STD);
}

/* The rows to check. The costliest and some failed ones are among the first. */
typedef struct Sample {
    int64_t *rows; /* NULL for every row in order */
    int64_t count;
    int64_t pending; /* rows of the file that were never run */
} Sample;

bool sample_choose(Study *study, Arena *arena, Sample *sample);

/* SplitMix64 (Steele, Lea and Flood, OOPSLA 2014). Seeds are fixed, so a verdict repeats. */
static inline uint64_t next_random(uint64_t *seed)
{
    uint64_t z = *seed += 0x9E3779B97F4A7C15ULL;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9ULL;
    z = (z ^ z >> 27) * 0x94D049BB133111EBULL;
    return z ^ z >> 31;
}

#endif
