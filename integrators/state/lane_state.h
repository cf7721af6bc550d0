/* What a worker holds: a trajectory in each lane, and the step that they are attempting.
 *
 * Each feature declares its own state. The compiler drops the state of a feature that is off. */
#ifndef SHOAL_STATE_LANE_STATE_H
#define SHOAL_STATE_LANE_STATE_H

#include "abi/boundaries.h"
#include "state/clock_state.h"
#include "state/controller_state.h"
#include "state/event_state.h"
#include "state/forcing_state.h"
#include "state/noise_state.h"
#include "state/schedule_state.h"
#include "state/stage_storage.h"
#include "state/summary_state.h"
#include "state/switch_state.h"
#include "state/tangent_state.h"

#if SHOAL_TRACED
#include "state/traced.h"
#endif

/* The kernel's argument. On a GPU it lies in constant memory. */
#define DECLARE_ARRAY(type, name, length) type name[length];
typedef struct Arguments {
    Launch launch;
    ARGUMENT_ARRAYS(DECLARE_ARRAY, SHOAL_N_PARAMS, MODEL_DIM, SHOAL_N_OBSERVABLES)
} Arguments;

/* See driver/review.h. */
typedef struct ReviewState {
    double elapsed;  /* at the last review */
    int32_t strikes; /* reviews in a row that found chattering */
    int32_t verdict; /* while time stands still, the status if no event comes; else pending */
} ReviewState;

/* See driver/windows.h. A lane that enters a window has already handled its boundary, in the window before.
 */
enum { BY_STEPS, UNCHANGED, CHANGED };

#if ON_GPU
/* The last saved values, if they are still to be written: see output/rows.h. */
typedef struct Unpaired {
    real kept, watched;
    int waiting;
} Unpaired;
#endif

/* What is needed only between segments and at saves, and so is handled one lane at a time. */
typedef struct TrajectoryState {
    uint32_t item; /* see Launch */
    int32_t status;
    int32_t save;               /* the next one */
    double t_base, segment_end; /* elapsed: where t_offset is zero, and where the segment ends */
    double t_boundary;          /* the absolute time of the last boundary */
    real t_behind;              /* at a boundary, its time on the side of the last segment */
    int32_t arrival;            /* BY_STEPS, unless it has just entered a window */
    BoundaryCounts passed;
    SwitchState switches;
    ReviewState review;
#if ON_GPU
    Unpaired unpaired;
#endif
} TrajectoryState;

typedef struct LaneState {
    lanes y[LOCAL_DIM];
    lanes slope[LOCAL_DIM];                 /* f(t, y), for methods that reuse their last stage */
    lanes remainder[LOCAL_DIM];             /* what rounding has left out of y, if sums are compensated */
    lanes params[NONEMPTY(SHOAL_N_PARAMS)]; /* prepared, unless the run is forced */
#if SHOAL_TRACED
    Value hoisted[NONEMPTY(SHOAL_N_HOISTED)];
#endif
    mask live;
    mask at_boundary; /* waits for handle_boundary() */
    mask stale_slope;

    ClockState clock;
    ControllerState control;
    ints attempts, allowed, review_at, accepted; /* steps */
    ForcingState forcing;
    ints point, repeat; /* of the random stream that noise and forcing draw from */
    NoiseState noise;
    EventState events;
    SummaryState summaries;
    ScheduleState schedule;
    Direction directions[NONEMPTY(DIRECTIONS)];
    ObservationState observations;
    TrajectoryState traj[LANES];
} LaneState;

/* An instant at which the model is evaluated. */
typedef struct Moment {
    lanes t, t_offset;
} Moment;

#define ANY_PHASE (-1)

typedef struct Step {
    lanes h; /* signed, in the direction of the run */
    lanes length;
    Moment begin, end; /* on this step's side of any boundary */
    lanes number;      /* of a fixed step in its segment, from 1 */
    ints level;        /* of an adaptive stochastic step in its tree */
    ints next_noise;   /* the interval, or if adaptive the position, that follows it */
    int phase;         /* the place of its interval in a block of normals, if that is known when compiling */

    Stages k;
    lanes root_length, dw[NONEMPTY(SHOAL_N_WIENER)], area[NONEMPTY(SHOAL_N_WIENER)];
    lanes y[LOCAL_DIM], error[LOCAL_DIM], coarse_error[LOCAL_DIM];
    lanes remainder[LOCAL_DIM];

    /* See step/taylor.h. */
    lanes span;
    mask branching, creeping, crossing; /* a branch has shortened the step; to next to nothing; to cross it */
    ints memory;                        /* the controller's next last_error */

    mask finite, accepted;
    mask tiny_step;          /* the next step is below log_h_min, or too small to add to t_offset */
    ints log_h, error_level; /* a negative level accepts an adaptive step */

    lanes dense_output[DENSE_DEGREE][LOCAL_DIM]; /* see step/dense_output.h */
    mask near_event;                             /* the cheap bound has not cleared the step */
    mask jumps;                                  /* sensitivities must be taken across a jump of the slope */
    mask wanted;                                 /* events or summaries need the interpolant */
    mask whole;                                  /* summaries take all of it, without the interpolant */
    lanes means[NONEMPTY(SHOAL_N_SUMMARIES)];    /* the mean of each summarised state over it */
    lanes reach;                                 /* the fraction of the step that stands, after events */
    mask cut;                                    /* an event ended the step at `reach` */
} Step;

INLINE int64_t row_of(const Launch *launch, const TrajectoryState *traj)
{
    return SHOAL_NETWORK ? traj->item / (uint32_t)launch->agents : traj->item;
}

INLINE int64_t agent_of(const Launch *launch, const TrajectoryState *traj)
{
    return SHOAL_NETWORK ? traj->item % (uint32_t)launch->agents : 0;
}

INLINE shoal_stream noise_stream(const Launch *launch, const LaneState *state, int l)
{
    const shoal_stream stream = {launch->streams.noise_seed, (uint32_t)LANE(state->point, l),
                                 (uint32_t)LANE(state->repeat, l)};
    return stream;
}

#endif
