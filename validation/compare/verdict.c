/* Compares over the whole time span first. Where errors grow, so does the allowed error, and a pass then
 * proves little. The trajectory is then compared again piecewise, from each archived state to the next. */
#include "compare/verdict.h"

#include "compare/comparison.h"
#include "row.h"

bool keeps_whole_state(const Study *study)
{
    int64_t states = 0;
    for (int64_t c = 0; c < study->plan->component_count; c++)
        states += study->plan->components[c] < study->states;
    return states == study->states;
}

/* Whether the archive holds a complete state before the end, from which the reference could restart. */
static bool has_restart_points(const Study *study, const SampledTrajectory *trajectory)
{
    const shoal_plan *plan = study->plan;
    for (int64_t e = 0; e < study->events && plan->noises == 0; e++)
        if (plan->events[e].records > 0 && trajectory->compared[row_record(study, e, 0)])
            return true;
    bool inside = false;
    for (int64_t k = 0; k < plan->time_count; k++) {
        const double t = study_elapsed(study, plan->times[k]);
        inside = inside || (t > 0 && t < trajectory->t_end);
    }
    return inside && keeps_whole_state(study);
}

/* What the comparison over the whole span says about a value. */
typedef enum Decision { PASSED, PASSED_LOOSELY, UNDECIDED, FAILED } Decision;

static Decision decision_at(const Comparison *whole, int64_t i)
{
    const double range = whole->reference.scales[i];
    if (whole->verdict[i] == SHOAL_FAIL) /* where errors have grown much, the pieces have the last word */
        return range > 0 && whole->spread[i] > SLIGHT * range ? UNDECIDED : FAILED;
    if (whole->verdict[i] == SHOAL_INCONCLUSIVE)
        return UNDECIDED;
    const double loose =
        study_has_tolerance(whole->study) ? PIECEWISE_ABOVE * whole->reference.tolerances[i] : SLIGHT * range;
    return whole->spread[i] > loose ? PASSED_LOOSELY : PASSED;
}

static Decision worst_decision(const Comparison *whole)
{
    Decision worst = PASSED;
    for (int64_t i = 0; i < whole->study->layout.size; i++)
        if (whole->trajectory->compared[i] && decision_at(whole, i) > worst)
            worst = decision_at(whole, i);
    return worst;
}

static double share(const shoal_comparison *result)
{
    const double error = distance(result->archived, result->reference);
    return error == 0 ? 0 : isinf(error) ? INFINITY : error / result->allowed;
}

bool result_worse(const shoal_comparison *a, const shoal_comparison *b)
{
    return a->verdict != b->verdict ? a->verdict > b->verdict : share(a) > share(b);
}

static shoal_comparison result_at(const Comparison *comparison, int64_t i)
{
    return (shoal_comparison){.archived = comparison->trajectory->archived[i],
                              .reference = comparison->reference.values[i],
                              .allowed = allowance_at(comparison, i),
                              .piecewise = comparison->reference.piecewise,
                              .verdict = (shoal_verdict)comparison->verdict[i]};
}

/* Chooses the comparison that decides a value. A failure in the piecewise one always counts. A pass in it
 * counts only if the comparison over the whole span left the value undecided, or passed it loosely. */
static const Comparison *deciding(const Comparison *whole, const Comparison *pieces, int64_t i)
{
    if (!pieces)
        return whole;
    const Decision decision = decision_at(whole, i);
    if (pieces->verdict[i] == SHOAL_INCONCLUSIVE)
        return whole->verdict[i] == SHOAL_INCONCLUSIVE ? pieces : whole;
    return pieces->verdict[i] == SHOAL_FAIL || (decision != PASSED && decision != FAILED) ? pieces : whole;
}

/* What leaves a value undecided, even if it is within its allowance. */
static Obstacle obstacle_at(const Comparison *comparison, int64_t i)
{
    const Study *study = comparison->study;
    const Ending ending = comparison->reference.ending;
    if (!has_value(&comparison->reference, i))
        return ending == BROKEN ? OBSTACLE_BROKEN : ending == EXHAUSTED ? OBSTACLE_WORK : OBSTACLE_HORIZON;
    if (comparison->verdict[i] == SHOAL_FAIL)
        return OBSTACLE_NONE;
    if (error_at(comparison, i) >
        MISSED_PULSE * comparison->amplification * comparison->reference.tolerances[i])
        return OBSTACLE_PULSE;
    if (comparison->verdict[i] == SHOAL_PASS)
        return must_be_exact(study) && i < study->layout.t_end && error_at(comparison, i) > 0
                   ? OBSTACLE_ROUNDING
                   : OBSTACLE_NONE;
    if (error_at(comparison, i) <= FREE_TOLERANCES * comparison->reference.tolerances[i])
        return OBSTACLE_TOLERANCE;
    const bool unfinished =
        study_out_of_work(study) || (comparison->exhausted > 0 && isnan(comparison->spread[i]));
    return unfinished ? OBSTACLE_WORK : OBSTACLE_SENSITIVE;
}

static bool is_far_off(const Comparison *comparison, int64_t i)
{
    const double range = comparison->reference.scales[i];
    return has_value(&comparison->reference, i) && range > 0 && error_at(comparison, i) > WIDE * range;
}

static void give_verdict(const Comparison *whole, const Comparison *pieces, Verdict *verdict)
{
    const Study *study = whole->study;
    int64_t worst = -1;
    for (int64_t i = 0; i < study->layout.size; i++) {
        if (!whole->trajectory->compared[i])
            continue;
        const Comparison *comparison = deciding(whole, pieces, i);
        const Obstacle obstacle = obstacle_at(comparison, i);
        /* Next to a failure little can be decided, so only a large error stands in the way. */
        if (obstacle != OBSTACLE_NONE && trajectory_failed(whole->trajectory) && !is_far_off(comparison, i))
            continue;
        shoal_comparison result = result_at(comparison, i);
        if (obstacle != OBSTACLE_NONE)
            result.verdict = SHOAL_INCONCLUSIVE;
        verdict->values++;
        if (worst < 0 || result_worse(&result, &verdict->worst)) {
            worst = i;
            verdict->worst = result;
            verdict->outcome = result.verdict;
            verdict->obstacle = obstacle;
        }
    }
    if (worst >= 0)
        row_describe(study, whole->trajectory, worst, &verdict->worst);
}

bool check_trajectory(Study *study, SampledTrajectory *trajectory, Verdict *verdict)
{
    Comparison whole, pieces;
    if (!compare_trajectory(study, trajectory, false, &whole))
        return false;
    const Decision decision = worst_decision(&whole);
    const bool again = (decision == PASSED_LOOSELY || decision == UNDECIDED) &&
                       whole.reference.ending != EXHAUSTED && !study_out_of_work(study) &&
                       has_restart_points(study, trajectory);
    if (again && !compare_trajectory(study, trajectory, true, &pieces))
        return false;
    *verdict = (Verdict){
        .piecewise = again && decision == UNDECIDED, .reference = whole.reference, .scheme = whole.scheme};
    give_verdict(&whole, again ? &pieces : NULL, verdict);
    return true;
}
