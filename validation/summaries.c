/* Extrema and time averages, from the engine's interpolant. */
#include "walk.h"

static void components_at(Walk *walk, double t, double *components)
{
    walk->engine->interpolate(walk->engine, t, components);
    system_observe(&walk->system, t, components);
}

/* The greatest value of sign * component between two times that enclose one peak, by ternary search. */
static double peak_between(Walk *walk, int64_t component, double sign, double a, double b)
{
    double left[MAX_COMPONENTS], right[MAX_COMPONENTS];
    for (int pass = 0; pass < 40; pass++) {
        const double third = (b - a) / 3;
        components_at(walk, a + third, left);
        components_at(walk, b - third, right);
        if (sign * left[component] < sign * right[component])
            a += third;
        else
            b -= third;
    }
    return left[component];
}

/* Gauss-Legendre nodes, between points at and just inside the ends, which weigh nothing and give the slopes.
 */
enum { POINTS = 8 };
static const double NODES[POINTS] = {
    0, 1e-5, 0.06943184420297371, 0.33000947820757187, 0.6699905217924281, 0.9305681557970262, 1 - 1e-5, 1};
static const double WEIGHTS[POINTS] = {
    0, 0, 0.17392742256872692, 0.3260725774312731, 0.3260725774312731, 0.17392742256872692, 0, 0};

static void take_in(Walk *walk, int64_t s, const double *values, double from, double length)
{
    const shoal_reduction *summary = &walk->study->plan->summaries[s];
    SummaryTally *tally = &walk->summaries[s];
    const double sign = summary->statistic == SHOAL_MAX ? 1 : summary->statistic == SHOAL_MIN ? -1 : 0;
    if (walk->summarised == 0)
        *tally = (SummaryTally){.least = values[0], .greatest = values[0], .origin = values[0]};
    for (int k = 0; k < POINTS; k++) {
        const double offset = values[k] - tally->origin;
        tally->sum += length * WEIGHTS[k] * offset;
        tally->squares += length * WEIGHTS[k] * offset * offset;
        double value = values[k];
        if (k > 0 && k < POINTS - 1 && sign * (value - values[k - 1]) > 0 &&
            sign * (value - values[k + 1]) >= 0)
            value = peak_between(walk, summary->component, sign, from + length * NODES[k - 1],
                                 from + length * NODES[k + 1]);
        tally->least = fmin(tally->least, value);
        tally->greatest = fmax(tally->greatest, value);
    }
}

void summaries_follow(Walk *walk, double from)
{
    const shoal_plan *plan = walk->study->plan;
    from = fmax(from, study_elapsed(walk->study, plan->from));
    const double length = walk->t - from;
    if (plan->summary_count == 0 || plan->noises > 0 || length <= 0)
        return;
    double components[MAX_COMPONENTS], values[SHOAL_MAX_REDUCTIONS][POINTS];
    for (int k = 0; k < POINTS; k++) {
        components_at(walk, from + length * NODES[k], components);
        for (int64_t s = 0; s < plan->summary_count; s++)
            values[s][k] = components[plan->summaries[s].component];
    }
    for (int64_t s = 0; s < plan->summary_count; s++)
        take_in(walk, s, values[s], from, length);
    walk->summarised += length;
}

static double statistic_of(const SummaryTally *tally, shoal_statistic statistic, double length)
{
    const double mean = tally->sum / length;
    if (statistic == SHOAL_MIN || statistic == SHOAL_MAX)
        return statistic == SHOAL_MIN ? tally->least : tally->greatest;
    return statistic == SHOAL_MEAN ? tally->origin + mean
                                   : sqrt(fmax(0, tally->squares / length - mean * mean));
}

void summaries_finish(Walk *walk)
{
    const shoal_plan *plan = walk->study->plan;
    for (int64_t s = 0; s < plan->summary_count && walk->summarised > 0; s++)
        walk->trace->values[walk->study->layout.summaries + s] =
            statistic_of(&walk->summaries[s], plan->summaries[s].statistic, walk->summarised);
}
