/* What the host hands to kernels. Both sides include this file.
 *
 * Kernels keep time as `elapsed`: the distance from t0 in the direction of the run. */
#ifndef SHOAL_ABI_LAUNCH_H
#define SHOAL_ABI_LAUNCH_H

#include "coupled.h"
#include "schedule.h"

#include <shoal/random.h>

enum { LAUNCH_EVENTS = 32, LAUNCH_FORCES = 8, LAUNCH_SUMMARIES = 64, LAUNCH_STATUSES = 7 };

/* These repeat shoal_status, shoal_force_kind and shoal_statistic, which kernels cannot include. The
 * host asserts that they agree. */
enum {
    STATUS_PENDING,
    STATUS_SUCCESS,
    STATUS_STOPPED,
    STATUS_NON_FINITE,
    STATUS_STEP_TOO_SMALL,
    STATUS_TOO_MANY_STEPS,
    STATUS_EVENTS_ACCUMULATE
};
enum { FORCE_OU, FORCE_NORMAL, FORCE_UNIFORM, FORCE_TABLE };
enum {
    SUMMARY_MIN,
    SUMMARY_MAX,
    SUMMARY_MEAN,
    SUMMARY_STD,
    SUMMARY_INTEGRAL = 6,
    SUMMARY_ARGMIN,
    SUMMARY_ARGMAX,
    SUMMARY_KINDS
};

/* A trajectory that chatters stays within this many tolerances of the jump. */
enum { CHATTER_TOLERANCES = 1000 };

/* Names the random streams of trajectories and agents. */
typedef struct Streams {
    uint64_t setup_seed; /* samples and networks */
    uint64_t noise_seed; /* all else; the same, unless the run continues another */
    int64_t repeats;
    int32_t agent_bits;
    int32_t common; /* every point has the streams of point 0 */
    int64_t
        copies; /* neighbouring points that come from one of the first run, if a continued run adds sweeps */
} Streams;

SHOAL_INLINE shoal_stream stream_of(const Streams *streams, uint64_t seed, int64_t trajectory, int64_t agent)
{
    const int64_t point = trajectory / streams->repeats;
    const shoal_stream stream = {seed,
                                 (uint32_t)((streams->common ? 0 : point) << streams->agent_bits | agent),
                                 (uint32_t)(trajectory - point * streams->repeats)};
    return stream;
}

/* The stream of samples and networks, which the copies of a trajectory share. */
SHOAL_INLINE shoal_stream setup_stream(const Streams *streams, int64_t trajectory, int64_t agent)
{
    shoal_stream stream = stream_of(streams, streams->setup_seed, trajectory, agent);
    if (streams->copies > 1)
        stream.point =
            (uint32_t)((stream.point >> streams->agent_bits) / streams->copies << streams->agent_bits |
                       agent);
    return stream;
}

/* ---- Inputs ---- */

enum { INPUT_LINEAR, INPUT_LOG, INPUT_LIST, INPUT_UNIFORM, INPUT_LOGUNIFORM, INPUT_NORMAL, INPUT_LOGNORMAL };

/* One value that varies. A grid or list is indexed by (trajectory / stride) % count, or by the agent. */
typedef struct Input {
    int32_t kind;
    int32_t key; /* of a sample: which draw of the stream it takes */
    int64_t stride, count;
    double first, last;   /* the ends, which are met exactly */
    double origin, slope; /* the value, or its logarithm, is origin + slope * x */
    const double *list;
    int64_t list_first; /* the index of list[0] */
} Input;

typedef struct InputsLaunch {
    Streams streams;
    int64_t first, count, agents;
    int32_t input_count, agent_input_count;
    const Input *inputs; /* the trajectory's, then the agent's */
    double *values, *agent_values;
} InputsLaunch;

/* ---- Stepping ---- */

/* Where a parameter or an initial state comes from: a column of /inputs, or one of these. */
enum { FROM_MODEL = -1, FROM_VALUE = -2, FROM_AGENT_COLUMN_0 = 1 << 12 };

/* Where a component is saved: a column of /state, or one of these. */
enum { UNSAVED = -1, WATCHED_COLUMN_0 = 1 << 12 };

typedef struct Force {
    int32_t kind, param, scale_param; /* scale_param is -1 if `scale` applies */
    double scale, dt;
    double decay, spread; /* of a unit Ornstein-Uhlenbeck process over dt */
    int64_t count;        /* of a table, whose first point is the last one at or before t0 */
    const double *times, *values;
} Force;

/* The instants at which steps must end. */
typedef struct Timeline {
    double t0, t1, direction;
    double dt; /* the fixed step, or 0 */
    double exchange_every;
    const double *stops;
    int32_t stop_count, force_count;
    Force forces[LAUNCH_FORCES];
} Timeline;

typedef struct EventOutput {
    int32_t records, skip, stop_after;
    double *time, *state, *observables; /* the last may be NULL */
    int64_t *count;
} EventOutput;

/* The results that have a derivative by each name of --sensitivity. */
enum {
    DERIVATIVE_STATE,
    DERIVATIVE_STATE_END,
    DERIVATIVE_T_END,
    DERIVATIVE_OBSERVED,
    DERIVATIVE_MISFIT,
    DERIVATIVE_KINDS
};

/* A work item is a trajectory, or on a network one agent of it: item = row * agents + agent. */
typedef struct Launch {
    Timeline timeline;
    Streams streams;
    ScheduleRows schedule;          /* no groups if there is none */
    ObservationRows observations;   /* likewise */
    double rtol, dt0, dt_max, from; /* `from` is elapsed */
    int32_t max_attempts;
    int32_t t1_column; /* of /inputs, or -1 */
    int32_t save_count, state_width, watched_width, input_count, agent_input_count;
    int64_t agents;           /* 1 without a network */
    const double *saves;      /* elapsed */
    const double *save_times; /* the same instants, absolute */

    /* The batch. */
    int64_t first, count;
    uint64_t *next_item; /* the counter from which lanes refill */
    const volatile int32_t *cancel;
    const double *inputs, *agent_inputs;
    const double *start; /* item x state, in a run that continues another; else NULL */
    /* Reals, or on a network doubles, since games and population figures read them there. */
    void *state, *watched, *state_end;
    uint8_t *status; /* this and the next three have an entry for each item */
    double *t_end;
    int64_t *accepted, *rejected;
    EventOutput events[LAUNCH_EVENTS];
    double *summaries[LAUNCH_SUMMARIES];
    double *const *derivatives; /* sensitivity x DERIVATIVE_KINDS, each shaped like its value, or NULL */

    /* On a network, agents stop at each exchange, before that instant's saves. Their states wait in
     * `state_end`, where games change them, and their status is pending. A launch that resumes them goes on
     * from there. A model without `rhs` may be taken past many exchanges at once, but not past a save time.
     * The caller points status, t_end, accepted and rejected at arrays of its own, and sets these: */
    double pause;          /* elapsed; infinite for the launch that finishes the run */
    int32_t resuming;      /* 0 for the first launch */
    double *suspended;     /* Stepper.suspended_bytes for each item */
    double *agent_params;  /* if not NULL, gets item x parameter at the pause, forced and prepared */
    const uint8_t *failed; /* if not NULL, nonzero for each row whose agents are not to be resumed */

    /* Under --method auto, the explicit kernel suspends the items that turn stiff, and lists them here. */
    uint32_t *handed_over;
    uint64_t *handed_count;

    /* shoal_solver_advance takes a run through windows of time. Items are suspended at `until`, which is one
     * of the stops, after all that happens at that instant. The timeline has only the window's own stops.
     * From the second window on, `resuming` is set. */
    double since, until;  /* elapsed; `until` is infinite if the window ends the run */
    double until_time;    /* the same instant, absolute */
    const double *states; /* if not NULL, item x state, to go on from */

    CoupledLaunch coupled;
} Launch;

/* The stepping kernel's argument is a Launch and then these arrays, X(type, name, length), with no padding
 * between them, so wider types come first. A slot is a parameter or an initial state. */
#define ARGUMENT_ARRAYS(X, params, states, observables)                                                      \
    X(real, values, (params) + (states)) /* of each slot that all items share */                             \
    X(real, atol, states)                                                                                    \
    X(int16_t, sources, (params) + (states)) /* of each slot */                                              \
    X(int16_t, columns, (states) + (observables))

/* ---- Totals ---- */

typedef struct Tally {
    int64_t statuses[LAUNCH_STATUSES];
    int64_t accepted, rejected;
    int64_t exhausted; /* one more than the last trajectory that ran out of steps, or 0 */
} Tally;

typedef struct TallyLaunch {
    int64_t first, count;
    const uint8_t *status;
    const int64_t *accepted, *rejected;
    Tally *tally;
} TallyLaunch;

#endif
