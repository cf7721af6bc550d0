/* The settings, checked together and turned into what kernels and sinks need. */
#ifndef SHOAL_PLAN_PLAN_H
#define SHOAL_PLAN_PLAN_H

#include "base/arena.h"
#include "graph/trace.h"
#include "integrators/abi/launch.h"
#include "settings/settings.h"

/* Per-trajectory arrays. These come first, in this order; events, summaries, population figures, their
 * summaries and derivatives follow. */
enum {
    FIELD_STATE,
    FIELD_STATE_END,
    FIELD_INPUTS,
    FIELD_AGENT_INPUTS,
    FIELD_STATUS,
    FIELD_T_END,
    FIELD_ACCEPTED,
    FIELD_REJECTED,
    FIELD_WATCHED, /* shaped like /state: components that a reduction needs and /state lacks */
    FIELD_OBSERVED_VALUE,
    FIELD_OBSERVED_TIME,
    FIELD_MISFIT,
    FIXED_FIELDS
};
enum { EVENT_FIELD_TIME, EVENT_FIELD_STATE, EVENT_FIELD_OBSERVABLES, EVENT_FIELD_COUNT, EVENT_FIELDS };
enum {
    MAX_FIELDS = FIXED_FIELDS + EVENT_FIELDS * SHOAL_MAX_EVENTS + 2 * SHOAL_MAX_REDUCTIONS +
                 DERIVATIVE_KINDS * SHOAL_MAX_SENSITIVITIES
};

/* Axes are named trajectory, time, agent, component, state_component, observable, input, agent_input, record
 * and observation. */
typedef struct Field {
    shoal_array array; /* shape[0] counts the shard's trajectories; there is no data */
    int64_t row_bytes; /* 0 if the run does not make this field */
    bool kept;         /* goes to the sink; other fields stay on the device */
    bool floats;       /* the device holds it as floats, which the host widens for the sink */
} Field;

static inline int64_t device_row_bytes(const Field *field)
{
    return field->row_bytes / (field->floats ? 2 : 1);
}

/* Where a component's saved values are: `column` of the last axis of `field`, which is `width` long. */
typedef struct Place {
    int field;
    int64_t column, width;
} Place;

/* Row a lists each b that has a link into a, in ascending order. A given network may have links from an agent
 * to itself, and several between two agents. */
typedef struct Incoming {
    const int64_t *offsets; /* NULL for a generator */
    const uint32_t *sources;
    const double *weights; /* NULL if all are 1 */
} Incoming;

/* See shoal_solver_shift_start. */
typedef struct Shift {
    int64_t slot;
    double change;
} Shift;

typedef struct Plan {
    shoal_plan view;
    const Settings *settings; /* the solver's, or a copy whose table is completed from its other rows */
    const Trace *trace;       /* NULL if the model runs opaque */
    Arena arena;              /* owns everything that the plan points to */

    Field fields[MAX_FIELDS];
    int field_count;
    int event_fields;          /* those of event e begin at event_fields + EVENT_FIELDS * e */
    int summary_fields;        /* one for each of view.summaries */
    int population_fields;     /* one for each of view.populations */
    int figure_summary_fields; /* one for each statistic of each of the settings' figure_summaries */
    int derivative_fields;     /* DERIVATIVE_KINDS for each of view.sensitivities */
    Place *places;             /* for each component; width 0 if it is not saved */

    int64_t batch_alignment; /* batches and shards begin at multiples of this */

    /* Kernel arguments, with host pointers, and without a batch's own members. */
    Launch launch;
    InputsLaunch inputs;
    double *values;   /* of each parameter and initial state that all trajectories share */
    int16_t *sources; /* of each parameter and initial state: see launch.h */
    int16_t *columns; /* of each component: see launch.h */
    ScheduleLayout schedule;
    bool compensates;        /* the sums of the state */
    const bool *nonnegative; /* for each state; NULL if none is */
    double reach;            /* elapsed time at the farthest end */
    bool in_windows;         /* shoal_solver_advance runs it; set after plan_build */
    int64_t segments;        /* at most this many stops, knots, actions and exchanges */

    IndexList coupled, totals; /* the parameter of each member of Coupling, and of Totals */
    int64_t first_summarised;  /* the first save time that summaries of population figures see */
    Incoming incoming;         /* of a coupled run */
} Plan;

static inline bool plan_is_coupled(const Plan *plan)
{
    return plan->view.agents > 0 && plan->coupled.count + plan->totals.count > 0;
}

/* Reuses the plan's memory. */
shoal_code plan_build(Plan *plan, const Settings *settings, Text *notices);
void plan_free(Plan *plan);

/* The trajectories of shard `index` of `shards`. */
void plan_shard(const Plan *plan, int64_t index, int64_t shards, int64_t *first, int64_t *count);

/* The points that a range of trajectories touches. */
static inline int64_t plan_first_point(const Plan *plan, int64_t first) { return first / plan->view.repeats; }
static inline int64_t plan_point_count(const Plan *plan, int64_t first, int64_t count)
{
    return count > 0 ? (first + count - 1) / plan->view.repeats - first / plan->view.repeats + 1 : 0;
}

/* The field of a population figure, or -1 if the run does not make it. */
int plan_figure_field(const Plan *plan, int64_t component, shoal_statistic figure);

/* Lists the incoming links of the settings' network, which is SHOAL_NETWORK_GIVEN. */
shoal_code transpose_links(const Settings *settings, Arena *arena, Incoming *incoming);

/* In a continued run: the earlier run's trajectories that a range of this one's needs, and its first states.
 */
void plan_earlier_range(const Plan *plan, int64_t first, int64_t count, int64_t *earlier_first,
                        int64_t *earlier_count);
shoal_code plan_read_starts(const Plan *plan, int64_t first, int64_t count, double *states);

/* A trajectory's row of /inputs, computed on the host. */
void plan_inputs(const Plan *plan, int64_t trajectory, double *row);

#endif
