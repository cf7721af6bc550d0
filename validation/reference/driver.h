/* The state of an integration in progress, which the files named below share. */
#ifndef SHOAL_VALIDATION_REFERENCE_DRIVER_H
#define SHOAL_VALIDATION_REFERENCE_DRIVER_H

#include "reference/integrator.h"
#include "reference/solution.h"
#include "row.h"

enum { MAX_COMPONENTS = 2 * SHOAL_MAX_STATES };

typedef struct EventTally {
    int64_t count;
    double latest, gap; /* when it last fired, and how long after the time before; NaN until then */
    double first_gap;   /* of the present run of shrinking gaps */
    int shrinking;      /* the length of that run */
    bool moved_away;    /* by the handler, from the latest root */
} EventTally;

typedef struct SummaryTally {
    double least, greatest;
    double origin, sum, squares; /* integrals of the distance from `origin` */
    double near_peak;            /* for argmin and argmax, the greatest score: see summaries.c */
} SummaryTally;

typedef struct ScheduleTally {
    int64_t next;
    double lasting[SHOAL_MAX_PARAMS];
    int64_t *in_force, count; /* a row for each occurrence that has begun and not ended, the oldest first */
} ScheduleTally;

typedef struct Driver {
    Study *study;
    const SampledTrajectory *trajectory;
    Solution *solution;
    System system;
    Integrator *integrator; /* NULL for a model that only exchanges */
    uint64_t seed;
    double *params; /* agent x parameter, as the schedule has left them, before forcing and `prepare` */

    /* Each is agent x state. `recent` is the largest |y| over about the last step of the run. `magnitudes`
     * also covers the change in one such step, and is what rtol multiplies. */
    double *states, *recent, *magnitudes;
    double low[MAX_COMPONENTS], high[MAX_COMPONENTS], sensitivity[MAX_COMPONENTS];

    /* The selected agent, which is the first of its group except in a loop over that. */
    double t, *y;
    double t_before, *y_before; /* where the latest advance began */
    double *between;            /* room for the group's states */
    double t_restart;           /* the latest from the archive */
    int64_t next_save, next_observation, next_checkpoint;
    int stalls;  /* advances in a row that moved nothing */
    bool jumped; /* a handler has just changed the state */
    bool stopped;

    /* Under white noise, the run knows the values being stored only to within the noise of one step: those at
     * an event, which it puts on the event's surface, and extrema. */
    bool within_a_step;

    ScheduleTally schedule;
    EventTally events[SHOAL_MAX_EVENTS];
    SummaryTally summaries[SHOAL_MAX_REDUCTIONS];
    double summarised; /* the length of time covered so far */
    double longest_piece, latest_jump;
} Driver;

/* ---- error_weights.c ---- */

/* Updates the magnitudes and ranges after the selected agent has moved from `before` in `interval`. */
void error_weights_update(Driver *driver, const double *before, double interval);

/* The run's tolerance for each state of the selected agent, at a time in the latest advance. */
void state_tolerances(Driver *driver, double t, const double *y, double *tolerances);

/* The tolerance of a component at its largest so far. */
double summary_tolerance(Driver *driver, int64_t component);

/* Stores a state, or with `observed` all components, at `index` of the row. */
void store_values(Driver *driver, int64_t index, double t, const double *y, bool observed);

void store_time(Driver *driver, int64_t index, double t);
void error_weights_finish(Driver *driver);

/* Replaces the selected agent's state by the archived one at `index`, if all of that was kept. */
bool restart_from_archive(Driver *driver, int64_t index);

/* ---- events.c ---- */

void events_begin(Driver *driver);

/* Counts, records and handles the events that fire now. Returns whether the integrator must start anew. */
bool events_fire(Driver *driver, const int *crossed);

/* Call this after an advance that found no root. */
void events_rearm(Driver *driver);

/* Under white noise: stores the state at the time of each archived record that the latest advance passed. */
void events_follow_archive(Driver *driver);

/* Call these around the actions of one instant. The first fills `g` for the second. */
void events_before_action(Driver *driver, double *g);
void events_after_action(Driver *driver, const double *g);

/* ---- actions.c ---- */

/* Applies the actions that are due, and makes the observations that go before any of them. */
void schedule_follow(Driver *driver);

/* The schedule's next instant, or `limit` if that is no later. */
double schedule_limit(const Driver *driver, double limit);

/* Make the observations that the latest advance passed, and those that are due now. */
void observe_passed(Driver *driver);
void observe_present(Driver *driver);

/* ---- summaries.c ---- */

void summaries_begin(Driver *driver);

/* Adds the integrator's latest advance to the summaries. */
void summaries_follow(Driver *driver);
void summaries_finish(Driver *driver);

/* ---- population.c ---- */

/* Follows error_weights_finish. `scratch` has room for a value of each agent. */
void population_finish(Driver *driver, double *scratch);

/* ---- games.c ---- */

typedef struct Games {
    shoal_network network;
    double *params; /* agent x parameter, as they are at the exchange */
} Games;

bool games_play(Driver *driver, const Games *games, int64_t number);

#endif
