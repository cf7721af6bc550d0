/* What the user asked for. Setters check each value alone; the plan checks them together. */
#ifndef SHOAL_SETTINGS_SETTINGS_H
#define SHOAL_SETTINGS_SETTINGS_H

#include "base/text.h"

#include <shoal/shoal.h>

#define DEFAULT_RTOL 1e-6
#define DEFAULT_ATOL 1e-9

typedef struct Doubles {
    double *values;
    int64_t count, capacity;
} Doubles;

typedef enum Origin {
    ORIGIN_VALUE,  /* a */
    ORIGIN_LINEAR, /* a, b, count */
    ORIGIN_LOG,    /* a, b, count; a and b have one sign */
    ORIGIN_LIST,   /* list */
    ORIGIN_COLUMN, /* list */
    ORIGIN_SAMPLE, /* distribution, a, b */
    ORIGIN_AGENT_COLUMN,
    ORIGIN_AGENT_SAMPLE
} Origin;

/* A slot counts the parameters, then the states, then t1. */
typedef struct Assignment {
    int64_t slot;
    Origin origin;
    shoal_distribution distribution;
    double a, b;
    int64_t count;
    Doubles list;
} Assignment;

typedef struct Forcing {
    int64_t param;
    shoal_force_kind kind;
    double scale;
    int64_t scale_param; /* -1 if `scale` is the scale */
    double tau, dt;      /* dt has its default filled in */
    Doubles times, values;
} Forcing;

typedef struct Reducing {
    int64_t component;
    unsigned statistics;
} Reducing;

/* Statistics over the save times of one population figure. */
typedef struct FigureSummary {
    int64_t component;
    shoal_statistic figure;
    unsigned statistics;
} FigureSummary;

typedef struct Binning {
    char *name; /* resolved by the plan, since it may name a summary that is set later */
    double low, high;
    int64_t bins;
} Binning;

/* End states of an earlier run, from which this one starts. `read` gives rows of (agent x) state. */
struct Settings;
typedef struct Continuation {
    shoal_code (*read)(void *source, int64_t first, int64_t count, double *states);    /* NULL if none */
    shoal_code (*check)(void *source, const struct Settings *settings, Text *notices); /* may be NULL */
    void (*close)(void *source);
    void *source;
    int64_t first, count;    /* the trajectories that it holds */
    uint64_t setup_seed;     /* of the first run, which drew the samples and networks */
    int64_t points;          /* of its ensemble; this run's may have further sweeps, which are faster */
    int64_t setup_points;    /* of the first run's */
    const char *sample_keys; /* a line "NAME KEY" for each of its samples; see Input */
    uint64_t epoch;          /* how many runs came before this one */
    bool acted_at_end;       /* it had a schedule, which it followed up to and including the time `end` */
    double end;
} Continuation;

typedef enum SaveRule { SAVE_END, SAVE_COUNT, SAVE_EVERY, SAVE_TIMES } SaveRule;
typedef enum KeepRule { KEEP_ALL, KEEP_NAMED, KEEP_NONE } KeepRule;

typedef struct Settings {
    const shoal_model *model;
    Text *notices;  /* the solver's; append whole lines */
    bool planned;   /* the solver's plan is up to date; every setter clears this */
    bool restarted; /* since a window was last begun, the span has been set */
    bool reshaped;  /* likewise, something other than the values of parameters */
    bool under_way; /* shoal_solver_advance has stopped short of the end, and can go on */
    bool running;   /* between solver_enter and solver_leave */
    Text files;     /* those that were read; see files.h */

    /* The table's columns, the agents' columns, then the rest, each in the order given. A slot appears once.
     */
    Assignment *assignments;
    int64_t assignment_count;
    Text ids; /* of the table's rows; each ends with a zero byte */
    int64_t id_count;
    Text column_names; /* of the tables to be read; each ends with a zero byte, and is empty to skip one */
    int64_t column_name_count;
    bool column_names_unused; /* no table has been read since they were set */
    int64_t repeats;
    uint64_t seed;
    bool common_noise;
    Continuation continuation;

    bool has_time;
    double t0, t1;
    const char *method; /* a name in the list of methods, or NULL for the default */
    double rtol, atol;
    double *state_atol;     /* for each state; NaN where `atol` applies */
    int order;              /* of Taylor's method; 0 if not set */
    double dt, dt0, dt_max; /* not negative; 0 if not set */
    int64_t max_steps;
    Doubles stops; /* ascending, distinct */
    bool warp_agreement;
    bool nonnegative[SHOAL_MAX_STATES];

    struct Schedule *schedule; /* see rows.h; each is NULL if there is none */
    struct Observations *observations;

    int64_t sensitivities[SHOAL_MAX_SENSITIVITIES]; /* distinct slots, in the user's order; then zeros */
    int64_t sensitivity_count;

    SaveRule save_rule;
    int64_t save_count;
    double save_every;
    Doubles save_times; /* ascending, distinct */
    KeepRule keep_rule;
    int64_t *kept; /* distinct components, in the user's order */
    int64_t kept_count;
    bool compress;

    shoal_backend backend;
    shoal_precision precision;
    bool fast, opaque;
    int threads;
    int device; /* -1 if not set */
    int64_t batch, shard, shards;

    Forcing forcings[SHOAL_MAX_FORCES]; /* in the order given, but tables last */
    int64_t forcing_count;
    bool stratonovich;

    shoal_event_plan events[SHOAL_MAX_EVENTS];
    Reducing summaries[SHOAL_MAX_REDUCTIONS];
    int64_t summary_count;
    double from; /* NaN if not set */
    bool stats;
    Binning histograms[SHOAL_MAX_REDUCTIONS];
    int64_t histogram_count;

    shoal_network network; /* its arrays lie in network_block */
    const double *weights,
        *self_weights; /* as shoal_solver_set_weighted_network has them; in that block too */
    void *network_block;
    size_t network_capacity;
    bool directed;         /* of the files to be read */
    bool direction_unused; /* no network with links of its own has been given since that was set */
    double exchange_every; /* 0 if not set */
    Reducing populations[SHOAL_MAX_REDUCTIONS];
    int64_t population_count;
    FigureSummary figure_summaries[SHOAL_MAX_REDUCTIONS];
    int64_t figure_summary_count;

    uint8_t was_set[2048]; /* a bit for each offset in this struct; keep it last */
} Settings;

extern const Settings DEFAULT_SETTINGS;

shoal_code settings_init(Settings *settings, const shoal_model *model, Text *notices);
void settings_free(Settings *settings);

/* Whether a setter has stored a value, even the default one, in the member at `offset`. */
bool settings_was_set(const Settings *settings, size_t offset);

/* Appends a line for each setting that is likely to give less than its user expects. */
void settings_advise(const Settings *settings, Text *notices);

/* The label of a slot: a parameter's, a state's, or "t1". */
const char *settings_slot_label(const Settings *settings, int64_t slot);

/* The entry of a slot, or NULL if the model gives its value. */
Assignment *settings_find_assignment(const Settings *settings, int64_t slot);

enum {
    SHARED_STATISTICS = SHOAL_MIN | SHOAL_MAX | SHOAL_MEAN | SHOAL_STD,
    SUMMARY_STATISTICS = SHARED_STATISTICS | SHOAL_INTEGRAL | SHOAL_ARGMIN | SHOAL_ARGMAX,
    POPULATION_STATISTICS = SHARED_STATISTICS | SHOAL_SUM | SHOAL_GINI
};

/* The name of one statistic, such as "min". */
const char *statistic_name(shoal_statistic statistic);

#endif
