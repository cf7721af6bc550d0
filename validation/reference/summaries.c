/* Extrema and integrals, from the integrator's interpolant. An observable can swing or jump within a step
 * that suits the state, so steps are cut into pieces that resolve it.
 *
 * Peaks can tie, so the archived time T of an extremum is not compared with another time. Its value in the
 * row is a shortfall: how far the component at T is from its extremum. A peak can lie at a jump, whose time
 * has an error too. So any time t may stand in for T, at a penalty of the component's range times |t - T| /
 * T. */
#include "reference/driver.h"

/* Bounds on the number of pieces in the span, apart from those that close in on something sharp. */
enum { LEAST_PIECES = 256, MOST_PIECES = 1 << 16 };

enum { MINIMA = SHOAL_MIN | SHOAL_ARGMIN, MAXIMA = SHOAL_MAX | SHOAL_ARGMAX };

/* An observable may jump at the very start of an advance, so the state there must have no rounding error. */
static void components_at(Driver *driver, double t, double *components)
{
    if (t == driver->t_before)
        copy(components, driver->y_before, driver->study->states);
    else
        driver->integrator->interpolate(driver->integrator, t, components);
    system_observe(&driver->system, t, components);
    system_count_samples(&driver->system, 1);
}

/* What a search maximises: sign * component - penalty * |t - centre|. */
typedef struct Score {
    int64_t component;
    double sign, penalty, centre;
    double negligible; /* a gain far below the run's tolerance */
} Score;

static double score_of(const Score *score, double t, double value)
{
    return score->sign * value - (score->penalty > 0 ? score->penalty * fabs(t - score->centre) : 0);
}

static double score_at(Driver *driver, const Score *score, double t)
{
    double components[MAX_COMPONENTS];
    components_at(driver, t, components);
    return score_of(score, t, components[score->component]);
}

/* The greatest score between two times that enclose one peak, by ternary search. */
static double peak_between(Driver *driver, const Score *score, double a, double b)
{
    double left = 0;
    for (int pass = 0; pass < 40; pass++) {
        const double third = (b - a) / 3;
        left = score_at(driver, score, a + third);
        if (left < score_at(driver, score, b - third))
            a += third;
        else
            b -= third;
    }
    return left;
}

/* Four Gauss-Legendre nodes. The points at and just inside the ends have no weight; they locate extrema. */
enum { POINTS = 8 };
static const double NODES[POINTS] = {
    0, 1e-5, 0.06943184420297371, 0.33000947820757187, 0.6699905217924281, 0.9305681557970262, 1 - 1e-5, 1};
static const double WEIGHTS[POINTS] = {
    0, 0, 0.17392742256872692, 0.3260725774312731, 0.3260725774312731, 0.17392742256872692, 0, 0};

/* How far a concave curve can rise above the node k, between its two neighbours. */
static double headroom(const double *scores, int k)
{
    const double ratio = (NODES[k + 1] - NODES[k]) / (NODES[k] - NODES[k - 1]);
    return fmax((scores[k] - scores[k - 1]) * ratio, (scores[k] - scores[k + 1]) / ratio);
}

/* The greatest score so far, which was `peak` before this piece, whose component has `values` at the nodes.
 * Searches are costly, and rounding makes many peaks, so only those are searched that can matter. */
static double peak_of_piece(Driver *driver, const Score *score, double peak, const double *values,
                            double from, double length)
{
    double scores[POINTS];
    for (int k = 0; k < POINTS; k++) {
        scores[k] = score_of(score, from + length * NODES[k], values[k]);
        peak = fmax(peak, scores[k]);
    }
    for (int k = 1; k < POINTS - 1; k++)
        if (scores[k] > scores[k - 1] && scores[k] >= scores[k + 1] &&
            scores[k] + 2 * headroom(scores, k) > peak + score->negligible)
            peak = fmax(peak, peak_between(driver, score, from + length * NODES[k - 1],
                                           from + length * NODES[k + 1]));
    if (score->penalty > 0 && score->centre >= from && score->centre <= from + length)
        peak = fmax(peak, score_at(driver, score, score->centre));
    return peak;
}

static bool of_observable(const Driver *driver, int64_t s)
{
    return driver->study->plan->summaries[s].component >= driver->study->states;
}

static int64_t part_at(const Driver *driver, double t)
{
    return (int64_t)fmin(t / driver->trajectory->span * INTEGRAL_PARTS, INTEGRAL_PARTS - 1);
}

/* No piece reaches past the end of a part of the span. */
static double end_of_part(const Driver *driver, double t)
{
    const int64_t next = part_at(driver, t + study_roundoff(driver->study, t)) + 1;
    return next < INTEGRAL_PARTS ? driver->trajectory->span * (double)next / INTEGRAL_PARTS : INFINITY;
}

static void add_to_summary(Driver *driver, int64_t s, const double *values, double from, double length)
{
    const shoal_reduction *summary = &driver->study->plan->summaries[s];
    SummaryTally *tally = &driver->summaries[s];
    if (driver->summarised == 0)
        *tally = (SummaryTally){
            .least = values[0], .greatest = values[0], .origin = values[0], .near_peak = -INFINITY};
    double sum = 0;
    for (int k = 0; k < POINTS; k++) {
        const double offset = values[k] - tally->origin;
        sum += length * WEIGHTS[k] * offset;
        tally->squares += length * WEIGHTS[k] * offset * offset;
        tally->least = fmin(tally->least, values[k]);
        tally->greatest = fmax(tally->greatest, values[k]);
    }
    Integrator *integrator = driver->integrator;
    if (integrator->integral && summary->statistic != SHOAL_STD && !of_observable(driver, s))
        sum = integrator->integral(integrator, s, from, from + length) - tally->origin * length;
    tally->sum += sum;
    if (driver->solution->parts)
        driver->solution->parts[s * INTEGRAL_PARTS + part_at(driver, from + length / 2)] +=
            sum + tally->origin * length;
    Score score = {.component = summary->component,
                   .sign = summary->statistic & MINIMA ? -1 : 1,
                   .negligible =
                       REFERENCE_SHARE * driver->trajectory->rtol * (tally->greatest - tally->least)};
    if (summary->statistic & MINIMA)
        tally->least = -peak_of_piece(driver, &score, -tally->least, values, from, length);
    if (summary->statistic & MAXIMA)
        tally->greatest = peak_of_piece(driver, &score, tally->greatest, values, from, length);
    if (is_peak_time(summary)) {
        score.penalty = driver->trajectory->peak_penalties[s];
        score.centre = driver->trajectory->peak_times[s];
        tally->near_peak = peak_of_piece(driver, &score, tally->near_peak, values, from, length);
    }
}

/* How far the two ends lie from the cubic through the Gauss nodes. */
static double roughness(const double *values)
{
    static const double TO_END[] = {1.5267881254572668, -0.8136324494869273, 0.4007615203116504,
                                    -0.1139171962819899};
    double first = values[0], last = values[POINTS - 1];
    for (int k = 0; k < 4; k++) {
        first -= TO_END[k] * values[2 + k];
        last -= TO_END[k] * values[5 - k];
    }
    return fmax(fabs(first), fabs(last));
}

/* The quadrature's relative error is about the square of the roughness. What is far below the tolerance may
 * be rounding noise, which no piece resolves. */
static bool resolved(Driver *driver, int64_t s, const double *values)
{
    const SummaryTally *tally = &driver->summaries[s];
    const double range = fmax(tally->greatest - tally->least, fabs(values[POINTS - 1] - values[0]));
    if (!of_observable(driver, s) || !(roughness(values) > 1e-5 * range))
        return true;
    const double tolerance = summary_tolerance(driver, driver->study->plan->summaries[s].component);
    return roughness(values) <= tolerance * fmax(1e-3, 100 * DBL_EPSILON / driver->trajectory->rtol);
}

/* An observable may be constant between jumps, so nothing warns of its next pulse. Pieces are therefore no
 * longer than the shortest gap between jumps so far. */
static void note_jump(Driver *driver, double t)
{
    const double gap = t - driver->latest_jump;
    if (driver->latest_jump > 0 && gap > 1e-9 * t)
        driver->longest_piece =
            fmin(driver->longest_piece, fmax(gap, driver->trajectory->span / MOST_PIECES));
    driver->latest_jump = t;
}

/* Adds a piece to the summaries. Returns false if it must be halved first. */
static bool take_piece(Driver *driver, double from, double length)
{
    const shoal_plan *plan = driver->study->plan;
    double components[MAX_COMPONENTS], values[SHOAL_MAX_REDUCTIONS][POINTS];
    for (int k = 0; k < POINTS; k++) {
        components_at(driver, from + length * NODES[k], components);
        for (int64_t s = 0; s < plan->summary_count; s++)
            values[s][k] = components[plan->summaries[s].component];
    }
    bool smooth = true;
    for (int64_t s = 0; s < plan->summary_count; s++)
        smooth = smooth && resolved(driver, s, values[s]);
    if (!smooth && length > 1e-13 * driver->trajectory->span)
        return false;
    if (!smooth)
        note_jump(driver, from);
    for (int64_t s = 0; s < plan->summary_count; s++)
        add_to_summary(driver, s, values[s], from, length);
    driver->summarised += length;
    return true;
}

/* Under white noise, a step is a straight line between its ends. */
static void take_noisy_step(Driver *driver, double from)
{
    const shoal_plan *plan = driver->study->plan;
    double first[MAX_COMPONENTS], last[MAX_COMPONENTS], values[POINTS];
    components_at(driver, from, first);
    copy(last, driver->y, driver->study->states);
    system_observe(&driver->system, driver->t, last);
    for (int64_t s = 0; s < plan->summary_count; s++) {
        const int64_t c = plan->summaries[s].component;
        for (int k = 0; k < POINTS; k++)
            values[k] = first[c] + NODES[k] * (last[c] - first[c]);
        add_to_summary(driver, s, values, from, driver->t - from);
    }
    driver->summarised += driver->t - from;
}

void summaries_begin(Driver *driver)
{
    driver->longest_piece = INFINITY;
    for (int64_t s = 0; s < driver->study->plan->summary_count; s++)
        if (of_observable(driver, s))
            driver->longest_piece = driver->trajectory->span / LEAST_PIECES;
}

void summaries_follow(Driver *driver)
{
    const shoal_plan *plan = driver->study->plan;
    double length = INFINITY, from = fmax(driver->t_before, study_elapsed(driver->study, plan->from));
    if (plan->summary_count > 0 && plan->noises > 0 && from < driver->t)
        take_noisy_step(driver, from);
    while (plan->summary_count > 0 && plan->noises == 0 && from < driver->t) {
        if (system_exhausted(&driver->system)) {
            driver->solution->ending = EXHAUSTED;
            return;
        }
        /* The first pieces are short, to meet the first pulses. */
        const double early = driver->summarised / 8 + driver->longest_piece / LEAST_PIECES;
        const double end = fmin(driver->t, end_of_part(driver, from));
        const double wanted = length;
        length = fmin(fmin(length, end - from), fmin(driver->longest_piece, early));
        const bool taken = take_piece(driver, from, length);
        from = !taken ? from : length < end - from ? from + length : end;
        length = !taken ? length / 2 : from == end ? wanted : 2 * length;
    }
}

static double statistic_of(const SummaryTally *tally, shoal_statistic statistic, double length,
                           double direction)
{
    const double mean = tally->sum / length;
    if (statistic == SHOAL_MIN || statistic == SHOAL_MAX)
        return statistic == SHOAL_MIN ? tally->least : tally->greatest;
    if (statistic == SHOAL_ARGMIN || statistic == SHOAL_ARGMAX)
        return (statistic == SHOAL_ARGMIN ? -tally->least : tally->greatest) - tally->near_peak;
    if (statistic == SHOAL_INTEGRAL)
        return direction * (tally->origin * length + tally->sum);
    return statistic == SHOAL_MEAN ? tally->origin + mean
                                   : sqrt(fmax(0, tally->squares / length - mean * mean));
}

void summaries_finish(Driver *driver)
{
    const shoal_plan *plan = driver->study->plan;
    for (int64_t s = 0; s < plan->summary_count && driver->summarised > 0; s++)
        driver->solution->values[driver->study->layout.summaries + s] =
            statistic_of(&driver->summaries[s], plan->summaries[s].statistic, driver->summarised,
                         driver->study->direction);
}
