/* Shoal: ensembles of small ODE and SDE systems on GPUs and CPUs.
 *
 * Load a model, create a solver for it, describe the ensemble with the setters, and run.
 *
 * A function that can fail returns a shoal_code and leaves its reason in shoal_error_message(). A failed
 * setter leaves the solver as it was. Arguments are copied, unless a function says otherwise. The library
 * never prints, exits or installs a signal handler. A solver belongs to one thread at a time; a model may be
 * shared by any number. A NULL handle is an error, and so is changing or running a solver from its own
 * callback. Structures that the library hands out may gain members at their end. */
#ifndef SHOAL_SHOAL_H
#define SHOAL_SHOAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SHOAL_VERSION "0.2.0"

#if defined(__GNUC__)
#define SHOAL_API __attribute__((visibility("default")))
#define SHOAL_CHECKED __attribute__((visibility("default"), warn_unused_result))
#else
#define SHOAL_API
#define SHOAL_CHECKED
#endif

/* ---- Errors and limits ---- */

typedef enum shoal_code {
    SHOAL_OK = 0,
    SHOAL_ERROR_USAGE,  /* a wrong argument, a refused combination, or a size past a stated limit */
    SHOAL_ERROR_MODEL,  /* the model does not compile, load, or fit the method */
    SHOAL_ERROR_INPUT,  /* a table, network or archive has wrong content */
    SHOAL_ERROR_SYSTEM, /* a file, folder or compiler is missing or failed */
    SHOAL_ERROR_MEMORY, /* host or device memory ran out */
    SHOAL_ERROR_DEVICE, /* the GPU or its driver is missing or failed */
    SHOAL_CANCELLED     /* a callback asked to stop */
} shoal_code;

/* The cause of this thread's latest failure. Valid until this thread's next failure. */
SHOAL_API const char *shoal_error_message(void);

/* The version of the library in use, which can be newer than SHOAL_VERSION. */
SHOAL_API const char *shoal_version(void);

#define SHOAL_MAX_STATES 512 /* also noises and observables */
#define SHOAL_MAX_PARAMS 1024
#define SHOAL_MAX_EVENTS 32
#define SHOAL_MAX_INPUTS 1024   /* values that vary */
#define SHOAL_MAX_FORCES 8      /* forced parameters */
#define SHOAL_MAX_REDUCTIONS 64 /* of each kind: summaries, population figures, histograms */
#define SHOAL_MAX_SENSITIVITIES 64
#define SHOAL_MIN_ORDER 4 /* of taylor */
#define SHOAL_MAX_ORDER 32
#define SHOAL_MAX_BINS (INT64_C(1) << 20)
#define SHOAL_MAX_TIMES (INT64_C(1) << 24)  /* save times, stops, or records of one event */
#define SHOAL_MAX_STEPS INT64_C(2000000000) /* attempts of one trajectory */
#define SHOAL_MAX_POINTS (INT64_C(1) << 32) /* also repeats */
#define SHOAL_MAX_TRAJECTORIES (INT64_C(1) << 48)
#define SHOAL_MAX_AGENTS (INT64_C(1) << 27)
#define SHOAL_MAX_ROWS INT64_C(1000000000) /* of a schedule, or of observations */
#define SHOAL_MAX_SCHEDULED                                                                                  \
    32 /* parameters that a schedule changes; also those that it names for numbers                           \
        */

/* ---- Models ---- */

typedef struct shoal_model shoal_model;

typedef enum shoal_group {
    SHOAL_STATE,
    SHOAL_PARAM,
    SHOAL_NOISE,
    SHOAL_OBSERVABLE,
    SHOAL_EVENT,
    SHOAL_COUPLED, /* the members of Coupling */
    SHOAL_TOTAL    /* the members of Totals */
} shoal_group;

/* Compiles and loads the C file at `name`, or the built-in model of that name. `defines` is NULL, or a list
 * of "MACRO" or "MACRO=VALUE" that ends with NULL. Free the model after the solvers that use it. */
SHOAL_CHECKED shoal_code shoal_model_load(const char *name, const char *const *defines, shoal_model **model);
/* The same for the text of a model file, which messages and archives call `name`. */
SHOAL_CHECKED shoal_code shoal_model_load_source(const char *name, const char *source,
                                                 const char *const *defines, shoal_model **model);
SHOAL_API void shoal_model_free(shoal_model *model);

/* The name given to shoal_model_load, and the compiler's warnings ("" if none). The model owns both. */
SHOAL_API const char *shoal_model_name(const shoal_model *model);
SHOAL_API const char *shoal_model_warnings(const shoal_model *model);

/* How many reals a group holds, and the label of each, such as "x" or "q[2]"; NULL past the end. */
SHOAL_API int64_t shoal_model_count(const shoal_model *model, shoal_group group);
SHOAL_API const char *shoal_model_label(const shoal_model *model, shoal_group group, int64_t index);

/* The parameter to which a member of SHOAL_COUPLED or SHOAL_TOTAL is added; -1 if there is no such member. */
SHOAL_API int64_t shoal_model_driven(const shoal_model *model, shoal_group group, int64_t index);

/* For each state, whether SHOAL_ALGEBRAIC names it; NULL if it names none. The model owns the array. */
SHOAL_API const bool *shoal_model_algebraic(const shoal_model *model);

/* The user's functions in double precision, compiled alone. Each struct is an array of doubles here. A
 * function that the model lacks is NULL. The caller zeroes pure outputs before each call. */
struct shoal_random;
typedef struct shoal_hooks {
    void (*defaults)(double *p);
    void (*prepare)(double *p);
    void (*initial)(const double *p, double *s);
    void (*rhs)(double t, const double *s, const double *p, double *d);
    void (*jacobian)(double t, const double *s, const double *p, double *rows);
    void (*diffusion)(double t, const double *s, const double *p, double *g);
    void (*noise)(double t, const double *s, const double *p, const double *dw, double *d);
    void (*observe)(double t, const double *s, const double *p, double *o);
    void (*events)(double t, const double *s, const double *p, double *g);
    void (*event_directions)(double *direction);
    int (*on_event)(double t, double *s, const double *p, const double *crossed); /* nonzero stops */
    void (*exchange)(double *a, double *b, const double *pa, const double *pb, struct shoal_random *rng);
    void (*couple)(double t, const double *a, const double *b, const double *pa, const double *pb,
                   double weight, double *c);
    void (*total)(double t, const double *s, const double *p, double *sum);
} shoal_hooks;
SHOAL_API const shoal_hooks *shoal_model_hooks(const shoal_model *model);

/* Traces the model in double precision. If it is opaque, `obstacle` gets "FILE:LINE: cause", which the model
 * owns, and both counts are 0. If it traces, `obstacle` gets NULL; `operations` counts those of `rhs`,
 * `diffusion` and `noise`; and `entries` counts the Jacobian's entries that are not always 0, or is -1 if the
 * Jacobian is too large to derive. An opaque model is no failure. */
SHOAL_CHECKED shoal_code shoal_model_trace(const shoal_model *model, const char **obstacle,
                                           int64_t *operations, int64_t *entries);

/* What would prevent sensitivities: `obstacle` gets "FILE:LINE: cause" for the first function that they need
 * and that cannot be traced, or NULL. The model owns the text. */
SHOAL_CHECKED shoal_code shoal_model_sensitivity_obstacle(const shoal_model *model, const char **obstacle);

/* Calls X(name) for each member of shoal_hooks. */
/* clang-format off */
#define SHOAL_EACH_HOOK(X) \
    X(defaults) X(prepare) X(initial) X(rhs) X(jacobian) X(diffusion) X(noise) X(observe) X(events) \
    X(event_directions) X(on_event) X(exchange) X(couple) X(total)
/* clang-format on */

/* The built-in models, in alphabetical order; NULL past the end. */
typedef struct shoal_builtin {
    const char *name;
    const char *summary; /* one line */
    const char *source;
} shoal_builtin;
SHOAL_API const shoal_builtin *shoal_builtin_get(int64_t index);

/* ---- Methods and devices ---- */

typedef enum shoal_family { SHOAL_EXPLICIT, SHOAL_STIFF, SHOAL_STOCHASTIC } shoal_family;

typedef struct shoal_method {
    const char *name;
    const char *summary; /* one line */
    shoal_family family;
    double order;  /* the strong order, in the stochastic family. For taylor it is 0, except in a plan */
    bool adaptive; /* can choose its own steps */
} shoal_method;

/* The methods; NULL past the end. "euler" appears in two families. */
SHOAL_API const shoal_method *shoal_method_get(int64_t index);

typedef enum shoal_backend { SHOAL_AUTO, SHOAL_GPU, SHOAL_CPU } shoal_backend;

typedef struct shoal_device {
    shoal_backend backend; /* SHOAL_GPU or SHOAL_CPU */
    int index;
    char name[128];
    int units;      /* multiprocessors, or threads */
    int capability; /* 90 for compute capability 9.0; 0 for the CPU */
    int64_t memory; /* bytes */
} shoal_device;

/* Counts the usable GPUs. With none, fails with SHOAL_ERROR_DEVICE, says why, and sets `count` to 0. */
SHOAL_CHECKED shoal_code shoal_gpu_count(int *count);

/* Describes GPU `index`, or the CPU (index 0). */
SHOAL_CHECKED shoal_code shoal_device_describe(shoal_backend backend, int index, shoal_device *device);

/* ---- Solvers ---- */

typedef struct shoal_solver shoal_solver;

/* The solver borrows `model`. It keeps its kernels and buffers between runs. */
SHOAL_CHECKED shoal_code shoal_solver_create(const shoal_model *model, shoal_solver **solver);
SHOAL_API void shoal_solver_free(shoal_solver *solver);

/* Sets an option of `shoal run` from its text: ("sweep", "rho=0:21:100"), ("table", "runs.csv"), ("n", "8").
 * The name has no leading dashes. A switch takes NULL. Files are read at once. */
SHOAL_CHECKED shoal_code shoal_solver_set_option(shoal_solver *solver, const char *name, const char *value);

typedef struct shoal_option {
    const char *name;
    const char *value;   /* its syntax, such as "NAME=A:B:BINS"; NULL for a switch */
    const char *group;   /* such as "Stepping" */
    const char *help;    /* a sentence or two */
    const char *subject; /* an option replaces an earlier one with the same subject... */
    bool per_name;       /* ...and, if this is set, the same name before the first '=' or ':' */
} shoal_option;

/* The options of shoal_solver_set_option, group by group; NULL past the end. */
SHOAL_API const shoal_option *shoal_option_get(int64_t index);

typedef enum shoal_option_type {
    SHOAL_OPTION_SWITCH,
    SHOAL_OPTION_INTEGER,
    SHOAL_OPTION_REAL,
    SHOAL_OPTION_TEXT, /* in the syntax of shoal_option.value */
    SHOAL_OPTION_FILE
} shoal_option_type;

typedef struct shoal_option_traits {
    shoal_option_type type;
    const char *alias; /* a second name, or NULL */
    bool machine;      /* results do not depend on it */
    bool inherited;    /* a continued run takes it from the archive, unless the caller has set it */
} shoal_option_traits;

/* More about the option at `index`; NULL past the end. The library owns it. */
SHOAL_API const shoal_option_traits *shoal_option_get_traits(int64_t index);

/* Sets `count` options in the order that `shoal run` uses: "continue", "directed", "network", values for
 * whole arrays, "columns", tables, and then the rest as listed. If one fails, those that were set before it
 * stay. */
SHOAL_CHECKED shoal_code shoal_solver_set_options(shoal_solver *solver, const char *const *names,
                                                  const char *const *values, int64_t count);

/* What a user should be told that is no error, one line each: ignored columns, what a file held, why no GPU
 * is used. Each line is handed out once. The text is valid until the next call with this solver. */
SHOAL_API const char *shoal_solver_take_notices(shoal_solver *solver);

/* The ensemble. A `name` is a parameter, a state (its initial value) or an element such as "q[2]". Each of
 * these setters replaces whatever the name had before. Sweeps form a grid, the last fastest; table rows are
 * slower than every sweep, and repeats are fastest of all. */
typedef enum shoal_spacing { SHOAL_LINEAR, SHOAL_LOG } shoal_spacing;
typedef enum shoal_distribution {
    SHOAL_UNIFORM,    /* between a and b */
    SHOAL_LOGUNIFORM, /* between a and b */
    SHOAL_NORMAL,     /* mean a, standard deviation b */
    SHOAL_LOGNORMAL   /* a and b are those of the logarithm */
} shoal_distribution;

/* One value for all trajectories. The name of an array sets every element. */
SHOAL_CHECKED shoal_code shoal_solver_set_value(shoal_solver *solver, const char *name, double value);
SHOAL_CHECKED shoal_code shoal_solver_set_sweep(shoal_solver *solver, const char *name, double first,
                                                double last, int64_t count, shoal_spacing spacing);
SHOAL_CHECKED shoal_code shoal_solver_set_sweep_values(shoal_solver *solver, const char *name,
                                                       const double *values, int64_t count);
/* A column of the table. All columns need the same length by the time of the run. "t1" gives each row its
 * end. */
SHOAL_CHECKED shoal_code shoal_solver_set_column(shoal_solver *solver, const char *name, const double *values,
                                                 int64_t rows);
/* Names the columns of the files that the option "table" reads from now on, in place of a header or over it.
 * "id" names the rows, and "-" or NULL skips a column. A count of 0 goes back to the header. */
SHOAL_CHECKED shoal_code shoal_solver_set_column_names(shoal_solver *solver, const char *const *names,
                                                       int64_t count);
/* Names the table's rows, for schedules and observations. Rows may share an id. 0 rows remove the ids. */
SHOAL_CHECKED shoal_code shoal_solver_set_ids(shoal_solver *solver, const char *const *ids, int64_t rows);
SHOAL_CHECKED shoal_code shoal_solver_set_sample(shoal_solver *solver, const char *name,
                                                 shoal_distribution distribution, double a, double b);
/* Gives the name back to the model's own default. */
SHOAL_CHECKED shoal_code shoal_solver_unset(shoal_solver *solver, const char *name);
/* The same for every column of the table. Its ids go too. */
SHOAL_CHECKED shoal_code shoal_solver_unset_table(shoal_solver *solver);
SHOAL_CHECKED shoal_code shoal_solver_set_repeats(shoal_solver *solver, int64_t repeats);
SHOAL_CHECKED shoal_code shoal_solver_set_seed(shoal_solver *solver, uint64_t seed);
SHOAL_CHECKED shoal_code shoal_solver_set_common_noise(shoal_solver *solver, bool on);

/* Stepping. A step length of 0 restores the default: adaptive, chosen automatically, or unlimited. */
SHOAL_CHECKED shoal_code shoal_solver_set_time(shoal_solver *solver, double t0, double t1);
SHOAL_CHECKED shoal_code shoal_solver_set_method(shoal_solver *solver, const char *method);
SHOAL_CHECKED shoal_code shoal_solver_set_order(shoal_solver *solver, int order); /* 0 to choose it */
SHOAL_CHECKED shoal_code shoal_solver_set_tolerances(shoal_solver *solver, double rtol, double atol);
SHOAL_CHECKED shoal_code shoal_solver_set_state_atol(shoal_solver *solver, const char *state, double atol);
SHOAL_CHECKED shoal_code shoal_solver_set_dt(shoal_solver *solver, double dt);
SHOAL_CHECKED shoal_code shoal_solver_set_dt0(shoal_solver *solver, double dt0);
SHOAL_CHECKED shoal_code shoal_solver_set_dt_max(shoal_solver *solver, double dt_max);
SHOAL_CHECKED shoal_code shoal_solver_set_max_steps(shoal_solver *solver, int64_t attempts);
SHOAL_CHECKED shoal_code shoal_solver_set_stops(shoal_solver *solver, const double *times, int64_t count);
SHOAL_CHECKED shoal_code shoal_solver_set_warp_agreement(shoal_solver *solver, bool on);
/* Rejects a step that takes one of these states below -atol. `names` has commas between states, or is "all";
 * NULL names none. */
SHOAL_CHECKED shoal_code shoal_solver_set_nonnegative(shoal_solver *solver, const char *names);

/* Output. Each way to give save times replaces the others; the default is the end alone. */
SHOAL_CHECKED shoal_code shoal_solver_set_save_count(shoal_solver *solver, int64_t count);
SHOAL_CHECKED shoal_code shoal_solver_set_save_every(shoal_solver *solver, double interval);
SHOAL_CHECKED shoal_code shoal_solver_set_save_times(shoal_solver *solver, const double *times,
                                                     int64_t count);
/* `names` lists states and observables, separated by commas. "none" keeps nothing per trajectory; NULL, all.
 */
SHOAL_CHECKED shoal_code shoal_solver_set_keep(shoal_solver *solver, const char *names);
/* Compresses an archive, without loss, once its run is whole. For that time the disk holds both forms. */
SHOAL_CHECKED shoal_code shoal_solver_set_compress(shoal_solver *solver, bool on);

/* The machine. For threads and batch, 0 lets the library choose. */
typedef enum shoal_precision { SHOAL_F64, SHOAL_F32 } shoal_precision;
SHOAL_CHECKED shoal_code shoal_solver_set_backend(shoal_solver *solver, shoal_backend backend);
SHOAL_CHECKED shoal_code shoal_solver_set_precision(shoal_solver *solver, shoal_precision precision);
SHOAL_CHECKED shoal_code shoal_solver_set_fast(shoal_solver *solver, bool on);
/* Calls the model's compiled functions, and does not trace them. */
SHOAL_CHECKED shoal_code shoal_solver_set_opaque(shoal_solver *solver, bool on);
SHOAL_CHECKED shoal_code shoal_solver_set_threads(shoal_solver *solver, int threads);
SHOAL_CHECKED shoal_code shoal_solver_set_device(shoal_solver *solver, int index);
SHOAL_CHECKED shoal_code shoal_solver_set_batch(shoal_solver *solver, int64_t trajectories);
SHOAL_CHECKED shoal_code shoal_solver_set_shard(shoal_solver *solver, int64_t index, int64_t count);

/* Forcing: a path that is added to a parameter. */
typedef enum shoal_force_kind {
    SHOAL_FORCE_OU,      /* Ornstein-Uhlenbeck, linear between knots */
    SHOAL_FORCE_NORMAL,  /* held between knots */
    SHOAL_FORCE_UNIFORM, /* held between knots, within width / 2 of zero */
    SHOAL_FORCE_TABLE    /* linear between the given points, which must cover the span */
} shoal_force_kind;

typedef struct shoal_force {
    shoal_force_kind kind;
    double scale;            /* sigma or width */
    const char *scale_param; /* if not NULL, the parameter that gives the scale */
    double tau;              /* correlation time */
    double dt;               /* between knots; 0 means tau / 20 */
    const double *times;     /* of a table, ascending */
    const double *values;
    int64_t count;
} shoal_force;

/* NULL removes the parameter's forcing. */
SHOAL_CHECKED shoal_code shoal_solver_set_force(shoal_solver *solver, const char *param,
                                                const shoal_force *force);
SHOAL_CHECKED shoal_code shoal_solver_set_stratonovich(shoal_solver *solver, bool on);

/* Schedules and observations. A row is for the points with its `id`: see shoal_solver_set_ids. With no table,
 * the distinct ids are the points, in order of appearance. If every `id` is NULL, each row is for all points.
 * Each setter replaces the earlier rows, and a count of 0 removes them. */
typedef struct shoal_action {
    const char *id;
    const char *target; /* a state or a parameter */
    bool set;           /* the target takes the amount; otherwise the amount is added */
    double time, amount;
    double duration; /* spreads a state's amount; a parameter changes back after it. 0: instant and lasting */
    double every;    /* 0: once */
    double count;    /* times in all, with `every`. 0: until the end */
    /* Each is NULL, or a parameter whose prepared value at a trajectory's start replaces that number. */
    const char *time_param, *amount_param, *duration_param, *every_param, *count_param;
} shoal_action;

/* Actions at one instant apply in the order of the array. */
SHOAL_CHECKED shoal_code shoal_solver_set_schedule(shoal_solver *solver, const shoal_action *actions,
                                                   int64_t count);

typedef struct shoal_observation {
    const char *id;
    const char *name; /* a state or an observable */
    double time;
    double value;     /* NaN if there is none */
    double sigma;     /* 0 means 1 */
    int64_t precedes; /* 0: it follows all actions of its instant. N: only the schedule's first N - 1 rows */
} shoal_observation;

/* The results gain /observed/value, /observed/time and /misfit. Each id's rows keep their order there. */
SHOAL_CHECKED shoal_code shoal_solver_set_observations(shoal_solver *solver,
                                                       const shoal_observation *observations, int64_t count);

/* Sensitivities. `names` lists parameters and states (their initial values), separated by commas; an array's
 * name stands for all its elements, and NULL for none. For each NAME, the results gain the total derivatives
 * /sensitivity/NAME/state, state_end and t_end, and with observations also observed and misfit. */
SHOAL_CHECKED shoal_code shoal_solver_set_sensitivity(shoal_solver *solver, const char *names);

/* Events and reductions. `statistics` is a sum of shoal_statistic values. A count or sum of 0 removes the
 * entry. */
typedef enum shoal_statistic {
    SHOAL_MIN = 1,
    SHOAL_MAX = 2,
    SHOAL_MEAN = 4,
    SHOAL_STD = 8,
    SHOAL_SUM = 16,      /* population only */
    SHOAL_GINI = 32,     /* population only */
    SHOAL_INTEGRAL = 64, /* summary only, as are the next two */
    SHOAL_ARGMIN = 128,  /* the first time of the minimum */
    SHOAL_ARGMAX = 256
} shoal_statistic;

SHOAL_CHECKED shoal_code shoal_solver_set_record(shoal_solver *solver, const char *event, int64_t count,
                                                 int64_t skip);
SHOAL_CHECKED shoal_code shoal_solver_set_stop_after(shoal_solver *solver, const char *event, int64_t count);
/* `name` is a state or an observable; on a network it is a population figure, such as "r_mean". */
SHOAL_CHECKED shoal_code shoal_solver_set_summary(shoal_solver *solver, const char *name,
                                                  unsigned statistics);
SHOAL_CHECKED shoal_code shoal_solver_set_from(shoal_solver *solver, double time);
SHOAL_CHECKED shoal_code shoal_solver_set_stats(shoal_solver *solver, bool on);
/* `name` is a state, an observable, "t_end", "misfit", "EVENT_count", or a summary or population figure
 * "NAME_STAT". */
SHOAL_CHECKED shoal_code shoal_solver_set_histogram(shoal_solver *solver, const char *name, double low,
                                                    double high, int64_t bins);

/* Agents. */
typedef enum shoal_network_kind {
    SHOAL_NETWORK_NONE,
    SHOAL_NETWORK_GIVEN,    /* offsets, neighbours */
    SHOAL_NETWORK_COMPLETE, /* */
    SHOAL_NETWORK_RING,     /* degree */
    SHOAL_NETWORK_GRID,     /* width, which divides agents */
    SHOAL_NETWORK_ER,       /* degree, the mean */
    SHOAL_NETWORK_BA,       /* degree, the links that each new agent makes */
    SHOAL_NETWORK_WS        /* degree, rewiring */
} shoal_network_kind;

typedef struct shoal_network {
    shoal_network_kind kind;
    int64_t agents;
    double degree;
    double rewiring;
    int64_t width;
    const int64_t
        *offsets; /* CSR: agent i draws from neighbours[offsets[i]] to neighbours[offsets[i + 1] - 1] */
    const int32_t *neighbours;
    const char *const *labels; /* a name for each agent, or NULL */
} shoal_network;

/* NULL removes the network. */
SHOAL_CHECKED shoal_code shoal_solver_set_network(shoal_solver *solver, const shoal_network *network);
/* The same for SHOAL_NETWORK_GIVEN, with weights for `couple`. The link from agent i to neighbours[k] has
 * weights[k], so a mutual link is listed in both rows. self_weights[i], unless 0, is that of a link from
 * agent i to itself. Either array may be NULL: weights are then 1, or there are no such links. Games ignore
 * both. */
SHOAL_CHECKED shoal_code shoal_solver_set_weighted_network(shoal_solver *solver, const shoal_network *network,
                                                           const double *weights, const double *self_weights);
/* Whether the files that the option "network" reads from now on keep the direction of their links. */
SHOAL_CHECKED shoal_code shoal_solver_set_directed(shoal_solver *solver, bool on);
SHOAL_CHECKED shoal_code shoal_solver_set_exchange_every(shoal_solver *solver, double interval);
SHOAL_CHECKED shoal_code shoal_solver_set_agent_column(shoal_solver *solver, const char *name,
                                                       const double *values, int64_t agents);
SHOAL_CHECKED shoal_code shoal_solver_set_agent_sample(shoal_solver *solver, const char *name,
                                                       shoal_distribution distribution, double a, double b);
SHOAL_CHECKED shoal_code shoal_solver_set_population(shoal_solver *solver, const char *name,
                                                     unsigned statistics);

/* ---- Results ---- */

typedef enum shoal_status {
    SHOAL_PENDING,
    SHOAL_SUCCESS,
    SHOAL_STOPPED, /* by an event */
    SHOAL_NON_FINITE,
    SHOAL_STEP_TOO_SMALL,
    SHOAL_TOO_MANY_STEPS,
    SHOAL_EVENTS_ACCUMULATE
} shoal_status;
#define SHOAL_STATUSES 7

/* Such as "step too small"; NULL for a number that is no status. */
SHOAL_API const char *shoal_status_name(int status);

typedef enum shoal_type { SHOAL_DOUBLE, SHOAL_INT64, SHOAL_UINT8 } shoal_type;

#define SHOAL_MAX_RANK 4

/* A row-major array, named by its path in an archive. */
typedef struct shoal_array {
    const char *path; /* such as "/summary/x_max" */
    shoal_type type;
    int rank;
    int64_t shape[SHOAL_MAX_RANK];
    const char *axes[SHOAL_MAX_RANK]; /* such as "trajectory", "time", "component" */
    const void *data;
} shoal_array;

/* Results for `count` trajectories from global index `first`. Reals are doubles in either precision. The
 * named arrays are NULL when they are not kept. `arrays` lists these and all others. */
typedef struct shoal_results {
    int64_t first, count;
    const double *state;     /* trajectory x time x (agent x) component; NaN where never reached */
    const double *state_end; /* trajectory x (agent x) state */
    const double *inputs;    /* trajectory x input */
    const double *t_end;
    const uint8_t *status; /* shoal_status */
    const int64_t *steps_accepted, *steps_rejected;
    const shoal_array *arrays;
    int64_t array_count;
} shoal_results;

/* The array at `path`, or NULL. */
SHOAL_API const shoal_array *shoal_results_find(const shoal_results *results, const char *path);

/* ---- Running ----
 * A run succeeds even if trajectories fail: read their statuses, or the report. */

/* Runs into memory that the solver owns. The results are valid until its next run. */
SHOAL_CHECKED shoal_code shoal_solver_run(shoal_solver *solver, const shoal_results **results);

/* Takes the run on to the time `until`, within the span. The first call starts at T0, as does the first after
 * shoal_solver_set_time or a whole run. The bits are those of one run with stops at these times. Between
 * calls, only the states and the values of parameters may change. Until the run has reached its end, other
 * setters fail and change nothing, but for those of the span, the progress callback and the results' memory.
 *
 * The results are shaped like those of the whole run, with NaN for what lies ahead. A trajectory that can go
 * on is SHOAL_PENDING, and state_end has its state after all that happens at `until`. They are valid until
 * the next window or run. If `results` is NULL, they are not copied from the device. */
SHOAL_CHECKED shoal_code shoal_solver_advance(shoal_solver *solver, double until,
                                              const shoal_results **results);

/* Gives the next shoal_solver_advance the states to go on from, or to start from: `count` doubles, shaped as
 * state_end. Trajectories that have ended ignore theirs. Refused with sensitivities. */
SHOAL_CHECKED shoal_code shoal_solver_set_states(shoal_solver *solver, const double *states, int64_t count);

/* From now on, runs into memory put all their arrays' data in the caller's `memory`, where it outlives the
 * run and the solver. It must be aligned to 64 bytes; a run that needs more than `bytes` fails. NULL goes
 * back to the solver's own memory. The second function gives the bytes that the present settings need. */
SHOAL_CHECKED shoal_code shoal_solver_set_result_memory(shoal_solver *solver, void *memory, int64_t bytes);
SHOAL_CHECKED shoal_code shoal_solver_get_result_bytes(shoal_solver *solver, int64_t *bytes);

/* Hands each batch, in order, to `receive`, on the calling thread. A batch is valid during the call. A
 * nonzero return cancels the run. `statistics`, if not NULL, gets the /stats arrays, valid until the next
 * run. */
typedef int (*shoal_batch_fn)(const shoal_results *batch, void *user);
SHOAL_CHECKED shoal_code shoal_solver_stream(shoal_solver *solver, shoal_batch_fn receive, void *user,
                                             const shoal_results **statistics);

/* Runs into the archive at `path`, by way of `path`.partial. A cancelled or killed run can be resumed. */
typedef enum shoal_write_mode { SHOAL_CREATE, SHOAL_OVERWRITE, SHOAL_RESUME } shoal_write_mode;
SHOAL_CHECKED shoal_code shoal_solver_write(shoal_solver *solver, const char *path, shoal_write_mode mode);

/* `progress` is called on the running thread about ten times a second. A nonzero return cancels the run. */
typedef int (*shoal_progress_fn)(int64_t done, int64_t total, void *user);
SHOAL_CHECKED shoal_code shoal_solver_set_progress(shoal_solver *solver, shoal_progress_fn progress,
                                                   void *user);

typedef struct shoal_report {
    shoal_device device;
    int64_t trajectories; /* finished by this call */
    int64_t resumed;      /* found finished in the archive; statuses and steps include them */
    int64_t statuses[SHOAL_STATUSES];
    int64_t steps_accepted, steps_rejected;
    double seconds;         /* the whole call */
    double compile_seconds; /* compiling and loading kernels */
    double kernel_seconds;  /* the device at work */
    int registers;          /* per GPU thread of the stepping kernel; 0 on the CPU */
    int local_bytes;
    const char *advice;   /* what to try about the failures, one line each; "" if there are none */
    int64_t local_memory; /* bytes that the GPU holds for the stacks of all its threads; 0 on the CPU */
} shoal_report;

/* Describes the latest run, whole or not. Valid until the next one. */
SHOAL_API const shoal_report *shoal_solver_report(const shoal_solver *solver);

/* ---- What a run will do ----
 * For tools that check or present a run. These need no device. */

typedef struct shoal_event_plan {
    int64_t records, skip, stop_after; /* 0 if not asked for */
} shoal_event_plan;

typedef struct shoal_reduction {
    int64_t component; /* counts the states, then the observables */
    shoal_statistic statistic;
    const char *path;
} shoal_reduction;

typedef struct shoal_axis {
    const char *name;
    int64_t count;
} shoal_axis;

/* The settings, checked and with defaults filled in. */
typedef struct shoal_plan {
    const shoal_model *model;
    const shoal_method *method; /* NULL for a model that only exchanges */
    shoal_precision precision;
    bool fast, warp_agreement, stratonovich;
    double t0, t1;
    double rtol;
    const double *atol; /* for each state */
    double dt;          /* 0 if adaptive */
    double dt_max;      /* 0 if unlimited */
    double from;        /* t0 if not set */

    int64_t points, repeats, trajectories; /* of the whole ensemble */
    int64_t first, count;                  /* the trajectories of this shard */
    const shoal_axis *sweeps;
    int64_t sweep_count;
    const char *const *inputs; /* labels of the columns of /inputs */
    int64_t input_count;
    const char *const *agent_inputs; /* labels of the columns of /agent_inputs */
    int64_t agent_input_count;

    const double *times; /* save times, in the direction of the run */
    int64_t time_count;
    const double *stops; /* those inside the span, in the direction of the run */
    int64_t stop_count;
    const int64_t *components; /* those of /state; counts the states, then the observables */
    int64_t component_count;
    bool keep_none, stats;

    int64_t noises;        /* Wiener processes; 0 for an ODE */
    const int64_t *forced; /* the parameter of each force */
    int64_t force_count;
    const shoal_event_plan *events; /* for each of the model's events */
    const shoal_reduction *summaries;
    int64_t summary_count;

    int64_t agents; /* 0 without a network */
    double exchange_every;
    int64_t exchanges; /* sweep k, from 0, is at t0 + (k + 1) * exchange_every */
    const shoal_reduction *populations;
    int64_t population_count;

    const bool *nonnegative;     /* for each state; NULL if none is */
    int64_t action_count;        /* rows of the schedule, over all ids */
    bool skips_start;            /* the run that this continues has applied the actions on states at t0 */
    int64_t observation_count;   /* rows of observations, over all ids */
    int64_t observation_width;   /* the second axis of /observed: the most rows that one id has */
    const char *const *ids;      /* of the slowest axis of the points; NULL if it has none */
    int64_t id_count, id_stride; /* a trajectory has ids[trajectory / id_stride] */

    const int64_t *sensitivities; /* in the order given; each counts the parameters, then the states */
    int64_t sensitivity_count;

    int64_t table_columns;           /* how many of the first `inputs` come from the table */
    const char *const *agent_labels; /* NULL if the agents have no names */
} shoal_plan;

/* Checks the settings as a whole, as a run would. The plan is valid until a setting changes. */
SHOAL_CHECKED shoal_code shoal_solver_plan(shoal_solver *solver, const shoal_plan **plan);

/* Values `first` to `first + count - 1` of a sweep's axis. */
SHOAL_CHECKED shoal_code shoal_solver_get_axis(shoal_solver *solver, int64_t sweep, int64_t first,
                                               int64_t count, double *values);

/* How a trajectory starts, in double precision: its parameters before `prepare`, its state, and its end time.
 * `agent` is 0 without a network. An output may be NULL. */
SHOAL_CHECKED shoal_code shoal_solver_get_start(shoal_solver *solver, int64_t trajectory, int64_t agent,
                                                double *params, double *state, double *t1);

/* From now on, shoal_solver_get_start, get_schedule and get_force answer as if one value were larger by
 * `change`; with 0, as it is. `slot` counts the parameters, then the initial states. Runs take no notice. */
SHOAL_CHECKED shoal_code shoal_solver_shift_start(shoal_solver *solver, int64_t slot, double change);

/* The next switch of a trajectory: the first time after `t` at which a condition of `rhs` on the time and the
 * parameters has changed, so that the run ends a step there. It is `until` if there is none before that, or
 * if the run does not look for switches. It may be late by a few roundings. `params` are as they stand at
 * `t`, before `prepare`. */
SHOAL_CHECKED shoal_code shoal_solver_get_switch(shoal_solver *solver, const double *params, double t,
                                                 double until, double *next);

/* A row of the schedule, with a trajectory's own values in place of names. It occurs at time + k every, for
 * the whole k from 0 to below `count`; once if `every` is 0 and `count` is not. */
typedef struct shoal_planned_action {
    int64_t target; /* counts the parameters, then the states */
    bool set;
    double time, amount, duration, every, count; /* the count may be infinite */
    int64_t order; /* at one instant, actions and observations go by ascending order */
} shoal_planned_action;

typedef struct shoal_planned_observation {
    int64_t component;         /* counts the states, then the observables */
    double time, value, sigma; /* the value may be NaN */
    int64_t order;             /* never that of an action */
} shoal_planned_observation;

/* A trajectory's rows, in the order given; for observations that is the order of /observed. The solver owns
 * the array until the same function's next call. */
SHOAL_CHECKED shoal_code shoal_solver_get_schedule(shoal_solver *solver, int64_t trajectory,
                                                   const shoal_planned_action **actions, int64_t *count);
SHOAL_CHECKED shoal_code shoal_solver_get_observations(shoal_solver *solver, int64_t trajectory,
                                                       const shoal_planned_observation **observations,
                                                       int64_t *count);

/* The path that a force adds to its parameter. The solver owns the arrays until this function's next call. */
typedef struct shoal_path {
    int64_t count;
    const double *times; /* knots, in the direction of the run; they cover the span */
    const double *values;
    bool held; /* values[k] holds from times[k] to the next knot; otherwise the path is linear */
} shoal_path;
SHOAL_CHECKED shoal_code shoal_solver_get_force(shoal_solver *solver, int64_t trajectory, int64_t agent,
                                                int64_t force, shoal_path *path);

/* W(t) - W(t0) of each Wiener process at `count` ascending times, into w[time][noise]. This is the path that
 * the run follows, up to the first event whose handler changes the state. */
SHOAL_CHECKED shoal_code shoal_solver_get_brownian(shoal_solver *solver, int64_t trajectory, int64_t agent,
                                                   const double *times, int64_t count, double *w);

/* The network of a realisation, as SHOAL_NETWORK_GIVEN; a complete one stays SHOAL_NETWORK_COMPLETE. The
 * solver owns the arrays until this function's next call. */
SHOAL_CHECKED shoal_code shoal_solver_get_network(shoal_solver *solver, int64_t trajectory,
                                                  shoal_network *network);

/* The links that `couple` is summed over: row a of `incoming` lists each b with a link into a, which may be a
 * itself. `weights` gets an array like `neighbours`, or NULL if all are 1. A complete network stays
 * SHOAL_NETWORK_COMPLETE. The solver owns the arrays until the next call of this function or the last. */
SHOAL_CHECKED shoal_code shoal_solver_get_links(shoal_solver *solver, int64_t trajectory,
                                                shoal_network *incoming, const double **weights);

/* The draws of one game: the turn of `agent` in `sweep`. See shoal/random.h for how to use them. */
SHOAL_CHECKED shoal_code shoal_solver_get_game(shoal_solver *solver, int64_t trajectory, int64_t agent,
                                               int64_t sweep, struct shoal_random *rng);

/* ---- Archives ---- */

typedef struct shoal_archive shoal_archive;

/* Opens a finished or partial archive. Refuses a truncated or foreign file, or one of a newer format. */
SHOAL_CHECKED shoal_code shoal_archive_open(const char *path, shoal_archive **archive);
SHOAL_API void shoal_archive_close(shoal_archive *archive);

/* The numeric arrays, scales included, without their data; NULL past the end, or if there is none at `path`.
 */
SHOAL_API const shoal_array *shoal_archive_get(const shoal_archive *archive, int64_t index);
SHOAL_API const shoal_array *shoal_archive_find(const shoal_archive *archive, const char *path);

/* Reads `count` rows of an array's first axis, from row `first` of this file, in the array's type. */
SHOAL_CHECKED shoal_code shoal_archive_read(shoal_archive *archive, const char *path, int64_t first,
                                            int64_t count, void *data);

/* A label of a text scale such as "/component"; NULL past the end. The archive owns it. */
SHOAL_API const char *shoal_archive_label(shoal_archive *archive, const char *path, int64_t index);

/* A root attribute as text, such as "format_version", "model", "device" or "options"; NULL if there is none.
 */
SHOAL_API const char *shoal_archive_attribute(shoal_archive *archive, const char *name);

/* Loads the archive's model, with the macros it was run with. With a `file`, that file is compiled. Otherwise
 * the archived source is, if it matches a built-in model or `trust` is set. */
SHOAL_CHECKED shoal_code shoal_archive_load_model(shoal_archive *archive, const char *file, bool trust,
                                                  shoal_model **model);

/* Gives a new solver every setting on which the archive's results depend. */
SHOAL_CHECKED shoal_code shoal_archive_restore(shoal_archive *archive, shoal_solver *solver);

/* Starts from the inputs and /state_end of the archive at `path`, with noise that it has not used. */
SHOAL_CHECKED shoal_code shoal_solver_set_continue(shoal_solver *solver, const char *path);

/* Copies all the shards of a run into one archive. */
#define SHOAL_MERGE_OVERWRITE 1u
#define SHOAL_MERGE_COMPRESS 2u
SHOAL_CHECKED shoal_code shoal_archive_merge(const char *const *shards, int64_t count, const char *path,
                                             unsigned flags);

#ifdef __cplusplus
}
#endif

#endif
