/* The benchmark. An entry is one peer on one problem, and gives a work-precision curve. A target compares
 * entries. A workload is a file that lists both. */
#ifndef SHOAL_BENCH_BENCH_H
#define SHOAL_BENCH_BENCH_H

#include "peers/peer.h"

#include <shoal/shoal.h>
#include <stdio.h>

#define LENGTH(array) ((int)(sizeof(array) / sizeof((array)[0])))

enum { MAX_SAMPLES = 512, MAX_DIM = 128, MAX_POINTS = 16, MAX_ENTRIES = 320 };

/* ---- What workloads declare ---- */

typedef enum Layout { EVEN, LOG_SPACED, LOG_SHUFFLED } Layout;

typedef struct Problem {
    const char *name;
    const char *model;   /* a built-in model, or a file NAME.c that the build puts beside the peers */
    bool published;      /* the file is in the folder that --models names, and is skipped without it */
    const char *options; /* of `shoal run`, separated by spaces, without the ensemble and the tolerances */
    const char *network; /* if not NULL, a generator, for the Oscillators below */
    int64_t count;       /* trajectories */
    const char *param;   /* what varies; NULL if the trajectories are repeats of what `options` describe */
    double low, high;
    Layout layout;
    bool listed;    /* Shoal gets the very values that peers do, and not a sweep, which rounds differently */
    int64_t points; /* if not 0, so many values of `param` share the trajectories as repeats */

    /* For peers and the reference. Without a system or a reference_rtol, no error is measured, and times are
     * compared as they are. */
    const char *system;    /* a name in systems.h */
    double reference_rtol; /* SUNDIALS solves the model's own compiled functions, at this tolerance */
    bool stiff;            /* with CVODE's BDF, and otherwise with an explicit method of order 8 */
    int samples;           /* the members whose errors count; 0 means MAX_SAMPLES */
    double scale;          /* an error is (y - reference) / (scale + |reference|); 0 means 1 */
    double t1;
    int max_attempts; /* 0 means a million */
    double excused; /* the share of trajectories that may fail, and that the error leaves out, worst first */
    double atol_ratio; /* atol / rtol; 0 means 1 */
} Problem;

typedef struct Entry Entry;
typedef struct Curve Curve;

typedef struct Peer {
    const char *name;
    shoal_backend backend;
    void (*run)(Curve *curve); /* fills the curve, usually through `trace` */
    const char *module;        /* built from peers/ as MODULE.so; without that file the peer is skipped */
    const char *script;        /* or it is peers/SCRIPT.py */
    bool per_tolerance;        /* the script compiles for one tolerance, so each gets a process */
} Peer;

struct Entry {
    const Problem *problem;
    const Peer *peer;
    const char *variant; /* the last part of the name PROBLEM/BACKEND/PEER/VARIANT */
    const char *options; /* more options for Shoal; for another peer, its method */
    int digits[2];       /* rtol runs from 10^-digits[0] to 10^-digits[1]; {0} for no tolerance */
    double error;        /* if not 0, rtol tightens no further once this error is reached */
    bool jacobian;       /* a published model keeps its `jacobian` */
    int64_t thinning;    /* runs every so many-th trajectory; a power of two, or 0 for all */
    bool host;           /* Shoal on a GPU: times the whole call into memory, not the kernels */
    bool cpu_time;       /* the time is that for which the process ran, not that of the clock */
};

#define ENTRY(problem_, peer_, variant_, ...)                                                                \
    {                                                                                                        \
        .problem = &(problem_), .peer = &(peer_), .variant = (variant_), .options = __VA_ARGS__              \
    }

typedef enum Measure {
    SPEED_UP,     /* their time over ours, per trajectory and at equal error; the goal is a least value */
    TIME_RATIO,   /* our time over theirs; the goal is a greatest value, as for the next */
    MILLISECONDS, /* at the target's error, if it has one */
    PEAK_SHARE    /* our attempts times `instructions`, a second, over their steps a second; in percent */
} Measure;

/* `ours` and `theirs` are fnmatch patterns of entry names. Each side is represented by its fastest entry. */
typedef struct Target {
    const char *label;
    const char *ours, *theirs;
    double goal; /* 0 for a figure without a goal */
    Measure measure;
    int digits;           /* equal error is the error that they reach at rtol 10^-digits, ... */
    double error;         /* ... or this one */
    bool equal_tolerance; /* compares times at rtol 10^-digits, whatever the errors */
    double instructions;
} Target;

#define TARGET(label_, ours_, theirs_, ...)                                                                  \
    {                                                                                                        \
        .label = (label_), .ours = (ours_), .theirs = (theirs_), .goal = __VA_ARGS__                         \
    }

typedef struct Workload {
    const char *name;
    const Entry *entries;
    int entry_count;
    const Target *targets;
    int target_count;
} Workload;

/* Defines NAME_workload from the file's `entries` and `targets`. workloads/list.c lists them all. */
#define WORKLOAD(name)                                                                                       \
    const Workload name##_workload = {#name, entries, LENGTH(entries), targets, LENGTH(targets)}
extern const Workload *const workloads[]; /* ends with NULL */

extern const Peer shoal_gpu, shoal_cpu, shoal_processes, startup_gpu, startup_cpu, textbook, textbook_f32,
    diffrax, cubie, heyoka, odeint_gcc, odeint_clang, sundials, sundials_packaged;

/* ---- What is measured ---- */

typedef struct Point {
    double rtol, error; /* NaN where they have no meaning */
    double seconds;     /* the median of `runs` */
    double steps;       /* attempts of the whole ensemble, or other units of work; 0 if unknown */
    int runs;
    int64_t failures;
} Point;

typedef enum State { WAITING, MEASURED, SKIPPED, FAILED } State;

/* Curves are in memory that the worker processes share. */
struct Curve {
    const Workload *workload;
    const Entry *entry;
    char name[96];
    State state;
    char note[400]; /* why it was skipped, or failed */
    int64_t count, thinning;
    int samples;             /* every (count / samples)-th trajectory is compared with the reference */
    const double *reference; /* sample x state, or NULL */
    int dim;                 /* the states in the reference */
    Point points[MAX_POINTS];
    int point_count;
    int registers, local_bytes;
    double elapsed; /* what measuring it cost */
};

typedef struct Bench {
    bool quick;
    unsigned patience; /* the seconds that an entry may take */
    char gpu[128], cpu[128], no_gpu[400];
    int threads;
    const char *json; /* the file of results, or NULL */
    char **arguments; /* of the command, without its name */
    Curve curves[MAX_ENTRIES];
    int curve_count, printed;
    double preparation, elapsed; /* seconds */
} Bench;

/* A target's figure. */
typedef struct Verdict {
    const Curve *ours, *theirs;
    double value, error;
    bool extrapolated; /* the error lies outside a curve, by less than a factor of ten */
} Verdict;

/* measure.c */
extern Bench *bench;
double seconds_now(void);

void *allocate(int64_t count, size_t size); /* zeroed; fails the entry rather than return NULL */
/* Gives up the entry in hand. Whatever it held goes with its process. */
__attribute__((noreturn, format(printf, 1, 2))) void fail(const char *format, ...);
void fail_into(Curve *curve, bool thread_only);
void check(shoal_code code);
double rtol_of(int digits); /* NaN for 0 */
double atol_of(const Problem *problem, double rtol);
/* Times `attempt` at each of the entry's tolerances. It fills the outcome, and the job's sample. */
typedef void (*Attempt)(void *context, const Job *job, Outcome *outcome);
void trace(Curve *curve, Attempt attempt, void *context);

/* ensemble.c */
void curve_init(Curve *curve, const Workload *workload, const Entry *entry);
double member_value(const Problem *problem, int64_t index);
double *ensemble_values(const Curve *curve); /* `param` of each trajectory; the caller frees */
void attach_references(void);

/* oscillators.c */
/* The frequencies are standard normal, and the phases uniform. Each direction of a link has its own weight,
 * between 0.5 and 1.5 over the mean degree. A complete network has no arrays of links. */
typedef struct Oscillators {
    shoal_network network;
    int64_t links;
    double *weights, *omega, *theta;
} Oscillators;
Oscillators oscillators_open(const Problem *problem);
void oscillators_close(Oscillators *all);
void oscillators_give(const Problem *problem, shoal_solver *solver);
void oscillators_slope(const Oscillators *all, double gain, const double *theta, double *slope);

/* hooks.c */
void solve_oscillators(const Problem *problem, const Oscillators *all, double gain, double *theta);
/* Integrates from 0 to the problem's end, from `state` and from `params` before `prepare`. */
void solve_hooks(const Problem *problem, const shoal_model *model, double *params, double *state);

/* library.c */
typedef struct Session {
    shoal_model *model;
    shoal_solver *solver;
} Session;
Session session_open(const Curve *curve); /* the entry's problem and options, ready to run */
void session_close(Session session);
bool times_kernels(const Entry *entry);
void run_shoal(Curve *curve);
enum { REHEARSAL_COUNT = 64 };
void rehearse_shoal(const Curve *curve); /* fills the cache with the entry's kernels */

/* modules.c */
typedef struct Path {
    char text[4200];
} Path;
Path peer_path(const char *name, const char *suffix);
Path model_path(const Problem *problem); /* empty if it is published, and no folder was named */
void *module_symbol(const char *module, const char *name);
void run_module(Curve *curve); /* traces the module's peer_solve */

/* scripts.c */
void run_script(Curve *curve);
void script_start(Curve *curve);
void script_await(Curve *curve);
void script_stop(const Curve *curve);

/* schedule.c */
void set_state(Curve *curve, State state, const char *note);
bool fill_cache(void);
bool run_entries(void); /* false if it was interrupted */

/* verdict.c */
double median(double *values, int count); /* sorts them */
/* The root mean square of (y - reference) / (scale + |reference|), over sample x state. */
double sample_error(const double *y, const double *reference, int samples, int dim, double scale,
                    double excused);
double seconds_at_error(const Curve *curve, double error, bool *extrapolated); /* NaN if out of reach */
bool judge(const Target *target, const Curve *curves, int count, Verdict *verdict);
bool goal_met(const Target *target, double value);

/* report.c */
void print_heading(void);
void print_curve(const Curve *curve);
void print_targets(void);
bool write_json(void); /* what is known so far, if a file was asked for */

/* single.c */
int64_t parse_count(const char *text, int64_t most); /* 0 unless it is from 1 to `most` */
int time_one(char **words);
int start_once(const char *name);

/* processes.c */
void run_startup(Curve *curve);

#endif
