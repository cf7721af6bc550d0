/* Shoal as a peer, through its public API. */
#include "bench.h"

#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

const Peer shoal_gpu = {"shoal", SHOAL_GPU, .run = run_shoal};
const Peer shoal_cpu = {"shoal", SHOAL_CPU, .run = run_shoal};

static bool is_option(const char *word) { return !strncmp(word, "--", 2) || !strcmp(word, "-n"); }

static void apply_options(shoal_solver *solver, const char *options)
{
    char *text = allocate((int64_t)strlen(options) + 1, 1), *rest = NULL;
    memcpy(text, options, strlen(options) + 1);
    for (const char *name = strtok_r(text, " ", &rest); name;) {
        const char *next = strtok_r(NULL, " ", &rest);
        const char *value = next && !is_option(next) ? next : NULL;
        if (!is_option(name))
            fail("'%s' is not an option", name);
        check(shoal_solver_set_option(solver, name + strspn(name, "-"), value));
        name = value ? strtok_r(NULL, " ", &rest) : next;
    }
    free(text);
}

static void set_ensemble(shoal_solver *solver, const Curve *curve)
{
    const Problem *problem = curve->entry->problem;
    if (!problem->param) {
        check(shoal_solver_set_repeats(solver, curve->count));
    } else if (problem->points) {
        const int64_t points = problem->points < curve->count ? problem->points : curve->count;
        check(shoal_solver_set_sweep(solver, problem->param, problem->low, problem->high, points,
                                     SHOAL_LINEAR));
        check(shoal_solver_set_repeats(solver, curve->count / points));
    } else if (problem->layout == LOG_SHUFFLED || problem->listed) {
        double *values = ensemble_values(curve);
        check(shoal_solver_set_column(solver, problem->param, values, curve->count));
        free(values);
    } else {
        check(shoal_solver_set_sweep(solver, problem->param, problem->low,
                                     member_value(problem, (curve->count - 1) * curve->thinning),
                                     curve->count, problem->layout == EVEN ? SHOAL_LINEAR : SHOAL_LOG));
    }
}

bool times_kernels(const Entry *entry) { return entry->peer->backend == SHOAL_GPU && !entry->host; }

Session session_open(const Curve *curve)
{
    const Entry *entry = curve->entry;
    Session session = {0};
    const char *const defines[] = {"NO_EVENTS", entry->jacobian ? NULL : "NO_JACOBIAN", NULL};
    const Path model = model_path(entry->problem);
    if (!model.text[0])
        fail("%s is in no folder; see --models", entry->problem->model);
    check(shoal_model_load(model.text, entry->problem->published ? defines : NULL, &session.model));
    check(shoal_solver_create(session.model, &session.solver));
    check(shoal_solver_set_backend(session.solver, entry->peer->backend));
    if (entry->problem->t1 > 0)
        check(shoal_solver_set_time(session.solver, 0, entry->problem->t1));
    if (entry->problem->max_attempts)
        check(shoal_solver_set_max_steps(session.solver, entry->problem->max_attempts));
    if (times_kernels(entry))
        check(shoal_solver_set_batch(session.solver, curve->count));
    if (entry->problem->network)
        oscillators_give(entry->problem, session.solver);
    set_ensemble(session.solver, curve);
    apply_options(session.solver, entry->problem->options);
    if (!entry->peer->script) /* a script's options are its own */
        apply_options(session.solver, entry->options);
    return session;
}

void session_close(Session session)
{
    shoal_solver_free(session.solver);
    shoal_model_free(session.model);
}

typedef struct Running {
    const Curve *curve;
    Session session;
    const Job *job;
    double rtol; /* that the solver has */
} Running;

static int take_sample(const shoal_results *batch, void *user)
{
    const Running *running = user;
    const int64_t every = running->job->every, dim = running->curve->dim;
    if (!running->curve->reference || !batch->state_end)
        return 0;
    for (int64_t i = (batch->first + every - 1) / every;
         i < running->curve->samples && i * every < batch->first + batch->count; i++)
        memcpy(running->job->sample + i * dim, batch->state_end + (i * every - batch->first) * dim,
               (size_t)dim * sizeof(double));
    return 0;
}

static double cpu_seconds(void)
{
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return (double)used.tv_sec + 1e-9 * (double)used.tv_nsec;
}

static void attempt_shoal(void *context, const Job *job, Outcome *outcome)
{
    Running *running = context;
    shoal_solver *solver = running->session.solver;
    const shoal_results *results = NULL;
    running->job = job;
    const bool changed = !isnan(job->rtol) && job->rtol != running->rtol;
    running->rtol = job->rtol;
    if (changed)
        check(shoal_solver_set_tolerances(solver, job->rtol, job->atol));
    if (times_kernels(running->curve->entry)) {
        check(shoal_solver_stream(solver, take_sample, running, &results));
        outcome->seconds = shoal_solver_report(solver)->kernel_seconds;
    } else if (running->curve->entry->cpu_time) {
        /* The first run with new settings plans, and may load a kernel. */
        if (changed)
            check(shoal_solver_run(solver, &results));
        const double start = cpu_seconds();
        check(shoal_solver_run(solver, &results));
        outcome->seconds = cpu_seconds() - start;
        take_sample(results, running);
    } else {
        const double start = seconds_now();
        check(shoal_solver_run(solver, &results));
        outcome->seconds = seconds_now() - start - shoal_solver_report(solver)->compile_seconds;
        take_sample(results, running);
    }
    const shoal_report *report = shoal_solver_report(solver);
    outcome->failures = job->count - report->statuses[SHOAL_SUCCESS];
    if ((double)outcome->failures > running->curve->entry->problem->excused * (double)job->count)
        fail("%lld of %lld trajectories succeeded at rtol %g. %s", (long long)report->statuses[SHOAL_SUCCESS],
             (long long)job->count, job->rtol, report->advice);
    outcome->steps = (double)(report->steps_accepted + report->steps_rejected);
    outcome->registers = report->registers;
    outcome->local_bytes = report->local_bytes;
}

/* Options that `borrow_session` can undo. */
static bool only_steppers(const char *options)
{
    return !fnmatch("*(--method +([a-z0-9])|--precision f32|--fast|--warp-agreement| )", options,
                    FNM_EXTMATCH);
}

/* Consecutive entries on one ensemble share a solver: to allocate and pin its buffers takes longer than all
 * an entry's runs. */
static Session borrow_session(const Curve *curve)
{
    static Session session;
    static const Entry *owner;
    const Entry *entry = curve->entry;
    if (owner && owner->problem == entry->problem && owner->peer == entry->peer && times_kernels(owner) &&
        times_kernels(entry) && owner->thinning == entry->thinning && owner->jacobian == entry->jacobian &&
        only_steppers(owner->options)) {
        check(shoal_solver_set_method(session.solver, NULL));
        check(shoal_solver_set_precision(session.solver, SHOAL_F64));
        check(shoal_solver_set_fast(session.solver, false));
        check(shoal_solver_set_warp_agreement(session.solver, false));
        apply_options(session.solver, entry->problem->options);
        apply_options(session.solver, entry->options);
    } else {
        if (owner)
            session_close(session);
        session = session_open(curve);
    }
    owner = entry;
    return session;
}

void run_shoal(Curve *curve)
{
    Running running = {curve, borrow_session(curve), NULL, NAN};
    trace(curve, attempt_shoal, &running);
}

void rehearse_shoal(const Curve *curve)
{
    Curve small = *curve;
    const shoal_results *results = NULL;
    small.count = curve->count < REHEARSAL_COUNT ? curve->count : REHEARSAL_COUNT;
    small.thinning = curve->entry->problem->count / small.count;
    const Session session = session_open(&small);
    if (curve->entry->problem->stiff)
        check(shoal_solver_set_time(session.solver, 0, 1e-6 * curve->entry->problem->t1));
    const Entry *entry = curve->entry;
    /* A series takes its order from the tolerance, so one kernel does not serve the whole curve. */
    const int tightest = entry->digits[strstr(entry->options, "--method taylor") ? 1 : 0];
    for (int digits = entry->digits[0]; digits <= tightest; digits++) {
        if (tightest > entry->digits[0])
            check(shoal_solver_set_tolerances(session.solver, rtol_of(digits),
                                              atol_of(entry->problem, rtol_of(digits))));
        check(shoal_solver_run(session.solver, &results));
    }
    session_close(session);
}
