#include "reference/scheme.h"

/* A failed trajectory often cannot be finished at all, so it gets less work. */
static int64_t most_work(const Study *study, const SampledTrajectory *trajectory)
{
    return study->options.max_work / (trajectory_failed(trajectory) ? 10 : 1);
}

/* For a method that can stall where the run did not. A step of a high order is worth many of SUNDIALS'. */
static int64_t usual_work(const Study *study, const SampledTrajectory *trajectory)
{
    const double games = (double)study->plan->exchanges * (double)study->agents;
    const double steps = LEAST_STEPS / 2 * (double)study->group +
                         (double)(trajectory->attempts + trajectory->pulse_count) + games;
    const bool long_steps = study->plan->method && study->plan->method->order > 5;
    return (int64_t)fmin(CALLS_FOR_A_STEP * (long_steps ? 10 : 1) * steps,
                         (double)most_work(study, trajectory));
}

double scheme_run_step(const Study *study, const SampledTrajectory *trajectory)
{
    if (study->plan->dt > 0)
        return study->plan->dt;
    return (trajectory->t_end > 0 ? fmin(trajectory->t_end, trajectory->span) : trajectory->span) /
           trajectory->steps;
}

Scheme scheme_refined(const Study *study, const SampledTrajectory *trajectory, int refinement)
{
    return (Scheme){.stepping = STEP_MILSTEIN,
                    .dt = scheme_run_step(study, trajectory) / refinement,
                    .max_work = study->options.max_work};
}

double scheme_refined_work(const Study *study, const SampledTrajectory *trajectory, int refinement)
{
    const double step = BROWNIAN_CALLS * (double)study->plan->noises + 4 * study->call_cost;
    return step * refinement * trajectory->steps * (double)study->agents;
}

static Scheme noisy_reference(const Study *study, const SampledTrajectory *trajectory)
{
    const bool slow =
        scheme_refined_work(study, trajectory, NOISE_REFINEMENT) > (double)study->options.max_work;
    return scheme_refined(study, trajectory, NOISE_REFINEMENT / (slow ? 4 : 1));
}

/* So as not to miss a pulse, the reference's steps are no longer than the run's mean step, nor than a
 * thousandth of the span. On a network the thousand steps are divided among the agents. */
static double reference_dt_max(const Study *study, const SampledTrajectory *trajectory)
{
    const double least = fmax(16, LEAST_STEPS / (double)study->agents);
    const double limit =
        trajectory->span / (trajectory_failed(trajectory) ? least : fmax(least, trajectory->steps));
    return study->plan->dt_max > 0 ? fmin(limit, study->plan->dt_max) : limit;
}

bool scheme_reference(const Study *study, const SampledTrajectory *trajectory, int attempt, Scheme *scheme)
{
    const shoal_plan *plan = study->plan;
    if (!plan->method || plan->noises > 0) {
        *scheme = plan->method ? noisy_reference(study, trajectory) : (Scheme){.stepping = STEP_NONE};
        return attempt == 0;
    }
    /* Level 0 is for non-stiff problems, 1 for stiff ones, and 2 for those where roundoff makes 1 fail. */
    const int level = attempt + (plan->method->family == SHOAL_STIFF ||
                                 (trajectory->status == SHOAL_TOO_MANY_STEPS && !study->coupled));
    const bool cvode = study->options.reference == SHOAL_CVODE;
    const double tightest = TIGHTEST_RTOL * (level == 0 ? 1 : cvode ? 10 : 100);
    const double wanted = plan->dt > 0 ? 0 : fmin(REFERENCE_SHARE * trajectory->rtol, LOOSEST_RTOL);
    const double rtol = fmax(wanted, tightest) * (level == 2 ? 100 : 1);
    *scheme = (Scheme){.stepping = level == 0 ? (cvode ? STEP_ADAMS : STEP_EXPLICIT)
                                              : (cvode ? STEP_BDF : STEP_IMPLICIT),
                       .order = level > 0 ? 5
                                : cvode   ? 12
                                          : 6,
                       .rtol = rtol,
                       .atol_factor = fmax(1e-5, fmin(rtol / trajectory->rtol, level == 2 ? 0.1 : 1e-3)),
                       .dt_max = reference_dt_max(study, trajectory),
                       .max_work = level == 0 ? usual_work(study, trajectory) : most_work(study, trajectory),
                       .stops_in_pulses = true};
    scheme->tightest_rtol = tightest * (level == 2 ? 100 : 1);
    if (study->algebraic && cvode && attempt == 0)
        scheme->stepping = STEP_IDA;
    return level == 0 || (level <= 2 && study_size(study) <= SHOAL_MAX_STATES); /* the matrix is dense */
}

static Scheme tightened(const Scheme *reference)
{
    Scheme scheme = *reference;
    scheme.atol_factor = fmax(1e-5, scheme.atol_factor * scheme.tightest_rtol / scheme.rtol);
    scheme.rtol = scheme.tightest_rtol;
    return scheme;
}

/* With the tolerance of the differences, it would repeat their steps and their errors. */
Scheme scheme_for_cvodes(const Scheme *reference)
{
    Scheme scheme = tightened(reference);
    scheme.rtol *= 2;
    scheme.atol_factor *= 2;
    return scheme;
}

Scheme scheme_for_differences(const Scheme *reference)
{
    Scheme scheme = tightened(reference);
    scheme.max_work *= 2;
    /* Where the slope jumps, Adams' method errs by up to a million times its estimate. */
    if (scheme.stepping == STEP_ADAMS) {
        scheme.stepping = STEP_EXPLICIT;
        scheme.order = 5;
    }
    return scheme;
}

/* One sequence of steps can have a small error by luck, so each control run scales the tolerance or the step
 * by another factor between 1 and 2. */
static double jitter(int number) { return exp2(fmod(0.618034 * number, 1)); }

/* See SAFETY_UNLIKE. */
static bool is_unlike_sundials(const shoal_plan *plan)
{
    const shoal_method *method = plan->method;
    return (plan->dt > 0 && method->family == SHOAL_STIFF) || method->order > 5 ||
           strcmp(method->name, "taylor") == 0;
}

static void adaptive_control(const Study *study, const SampledTrajectory *trajectory, int number,
                             Scheme *scheme)
{
    const shoal_method *method = study->plan->method;
    const bool stiff = method->family == SHOAL_STIFF;
    const double looseness = scheme->coarse ? COARSENING * jitter(number) : jitter(number);
    scheme->stepping = study->algebraic ? STEP_IDA : stiff ? STEP_BDF : STEP_EXPLICIT;
    scheme->order = (int)fmin(method->order, 5);
    scheme->rtol = fmin(looseness * trajectory->rtol, 0.1);
    scheme->atol_factor = looseness;
    scheme->perturbation += number % 4 == 3 ? study->plan->rtol / 8 : 0;
    const double safety = SAFETY_ADAPTIVE * (is_unlike_sundials(study->plan) ? SAFETY_UNLIKE : 1);
    scheme->safety = (method->order < 3 ? SAFETY_ROS23 : safety) / looseness;
}

static void fixed_control(const Study *study, int number, Scheme *scheme)
{
    const shoal_method *method = study->plan->method;
    const bool stiff = method->family == SHOAL_STIFF;
    const double looseness = scheme->coarse ? COARSENING : number < 3 ? 1 : jitter(number);
    scheme->stepping = stiff ? STEP_IMPLICIT : STEP_EXPLICIT;
    scheme->order = (int)method->order;
    scheme->dt = study->plan->dt * pow(looseness, 1 / method->order);
    scheme->rtol = LOOSEST_RTOL; /* for Newton's iteration */
    scheme->atol_factor = 100;
    const double unlike = SAFETY_FIXED * SAFETY_UNLIKE,
                 like = method->order == 5 ? SAFETY_FIXED : SAFETY_SAME;
    scheme->safety = (is_unlike_sundials(study->plan) ? unlike : like) / looseness;
}

/* The error on one Brownian path is random, so steps of other lengths give new samples of it. */
static void noisy_control(const Study *study, const SampledTrajectory *trajectory, int number, Scheme *scheme)
{
    const bool euler = strcmp(study->plan->method->name, "euler") == 0;
    scheme->stepping = euler ? STEP_MARUYAMA : STEP_MILSTEIN;
    scheme->dt = scheme_run_step(study, trajectory) * jitter(number) * (scheme->coarse ? COARSENING / 2 : 1);
}

bool scheme_control_run(const Study *study, const SampledTrajectory *trajectory, int number, Scheme *scheme)
{
    const shoal_plan *plan = study->plan;
    const bool coarse = number >= CONTROL_RUNS;
    *scheme = (Scheme){.variant = number,
                       .dt_max = plan->dt_max,
                       .max_work = usual_work(study, trajectory),
                       .seed = (uint64_t)number + 1,
                       .restart_error = coarse && plan->noises == 0 ? COARSENING : 1,
                       .perturbation = plan->precision == SHOAL_F32 ? study->epsilon : 0,
                       .time_error =
                           (number % 2 ? 1 : -1) * (coarse ? COARSENING * trajectory->rtol : study->epsilon),
                       .switch_delay = plan->precision == SHOAL_F32 ? 4 * study->epsilon : 0,
                       .safety = coarse ? 1 : SAFETY_SAME,
                       .crosses_switches = study->ignored_switches,
                       .coarse = coarse};
    if (!plan->method)
        scheme->stepping = STEP_NONE;
    else if (plan->noises > 0)
        noisy_control(study, trajectory, number, scheme);
    else if (plan->dt > 0)
        fixed_control(study, number, scheme);
    else
        adaptive_control(study, trajectory, number, scheme);
    if (coarse)
        scheme->safety = fmax(2, scheme->safety);
    return number < CONTROL_RUNS + COARSE_RUNS;
}

Scheme scheme_amplification(const Study *study, const SampledTrajectory *trajectory)
{
    Scheme scheme;
    scheme_control_run(study, trajectory, 0, &scheme);
    scheme.dt_max = reference_dt_max(study, trajectory);
    scheme.perturbation = scheme.time_error = trajectory->rtol;
    scheme.atol_perturbation = 1;
    scheme.crosses_switches = false;
    scheme.stops_in_pulses = true;
    scheme.rtol = fmax(SLIGHT * trajectory->rtol, 10 * TIGHTEST_RTOL);
    scheme.atol_factor = SLIGHT;
    return scheme;
}
