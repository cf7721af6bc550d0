/* A value may differ from the reference by a few tolerances, plus a multiple of the twins' distances from it.
 * Twins are added until they explain every difference, or there are no more. An allowance that has grown
 * along the path proves little, so the path is then judged again, piecewise. */
#include "judge.h"

#include "row.h"

/* Tolerances that are allowed without asking the twins: the last step's error, and the interpolant's. */
static const double FLOOR = 4;

/* A twin's error in one component may pass through zero. It counts as at least this part of its largest. */
static const double SHARING = 0.25;

/* A value is decided if its allowance is under LOOSE of its range, or its error under CLOSE of it. */
static const double LOOSE = 0.25, CLOSE = 0.01;

/* An allowance of more tolerances than BLUNT could hide a mistake; one of more than AMPLIFIED is unsure. */
static const double BLUNT = 50, AMPLIFIED = 1e4;

/* Twins can pass over a pulse just as the run did. An error this far beyond the careful twin's is not
 * trusted. */
static const double LEAP = 1e3;

enum { FIRST_TWINS = 3 };

typedef struct Hearing {
    Study *study;
    const Subject *subject;
    Trace reference, twin;
    Stepping stepping;
    double amplification; /* the careful twin's largest distance, in tolerances */
    int exhausted;        /* twins that ran out of work */
    double *spread;       /* the allowance above the floor; NaN until a twin has reached the value */
    double *doubt;        /* what rough twins show to be possible */
    uint8_t *verdict;     /* a pass stands, whatever later twins show */
} Hearing;

/* A value that only one side has is infinitely far off. */
static double distance(double a, double b)
{
    if (a == b || (isnan(a) && isnan(b)))
        return 0;
    return isfinite(a) && isfinite(b) ? fabs(a - b) : INFINITY;
}

static double error_at(const Hearing *hearing, int64_t i)
{
    return distance(hearing->subject->archived[i], hearing->reference.values[i]);
}

static double allowance_at(const Hearing *hearing, int64_t i)
{
    return FLOOR * hearing->reference.units[i] + fmax(0, hearing->spread[i]);
}

static shoal_verdict assess(const Hearing *hearing, int64_t i)
{
    if (!trace_knows(&hearing->reference, i))
        return SHOAL_INCONCLUSIVE;
    const double error = error_at(hearing, i), allowed = allowance_at(hearing, i);
    const double unit = hearing->reference.units[i], scale = hearing->reference.scales[i];
    if (error == 0 || error <= FLOOR * unit)
        return SHOAL_PASS;
    const bool astray = scale > 0 && hearing->spread[i] > fmax(scale, 8 * FLOOR * unit);
    if (error > allowed)
        return isnan(hearing->spread[i]) || astray || error <= hearing->doubt[i] ? SHOAL_INCONCLUSIVE
                                                                                 : SHOAL_FAIL;
    return allowed <= LOOSE * scale || error <= fmax(CLOSE * scale, 8 * FLOOR * unit) ? SHOAL_PASS
                                                                                      : SHOAL_INCONCLUSIVE;
}

/* Returns whether a further twin could change a verdict. */
static bool assess_all(Hearing *hearing)
{
    bool open = false;
    for (int64_t i = 0; i < hearing->study->layout.size; i++) {
        if (!hearing->subject->compared[i] || hearing->verdict[i] == SHOAL_PASS)
            continue;
        const shoal_verdict verdict = assess(hearing, i);
        hearing->verdict[i] = (uint8_t)verdict;
        open = open || verdict == SHOAL_FAIL ||
               (verdict != SHOAL_PASS && isnan(hearing->spread[i]) && trace_knows(&hearing->reference, i));
    }
    return open;
}

/* Takes in a twin's `width` values of one instant. */
static void hear_instant(Hearing *hearing, const Scheme *scheme, int64_t first, int64_t width)
{
    const Trace *reference = &hearing->reference, *twin = &hearing->twin;
    double largest = 0;
    for (int64_t i = first; i < first + width; i++) {
        const double tolerances = fabs(twin->values[i] - reference->values[i]) / reference->units[i];
        largest = isfinite(tolerances) ? fmax(largest, tolerances) : largest;
    }
    for (int64_t i = first; i < first + width; i++) {
        if (!trace_knows(twin, i) || !trace_knows(reference, i))
            continue;
        const double own = distance(twin->values[i], reference->values[i]);
        const double shared = fmin(SHARING * largest * reference->units[i], CLOSE * reference->scales[i]);
        if (!scheme->rough)
            hearing->spread[i] = fmax(hearing->spread[i], scheme->safety * fmax(own, shared));
        else if (own > CLOSE * reference->scales[i])
            hearing->doubt[i] = fmax(hearing->doubt[i], scheme->safety * own);
    }
}

static bool hear_twin(Hearing *hearing, const Scheme *scheme)
{
    if (!trace_run(hearing->study, hearing->subject, scheme, &hearing->twin))
        return false;
    for (int64_t i = 0; i < hearing->study->layout.size;) {
        const int64_t width = row_value(hearing->study, i).width;
        hear_instant(hearing, scheme, i, width);
        i += width;
    }
    return true;
}

/* The largest distance of a row from the reference, in tolerances. */
static double largest_distance(const Hearing *hearing, const double *row)
{
    const Trace *reference = &hearing->reference;
    double largest = 0;
    for (int64_t i = 0; i < hearing->study->layout.size; i++)
        if (hearing->subject->compared[i] && trace_knows(reference, i))
            largest = fmax(largest, distance(row[i], reference->values[i]) / reference->units[i]);
    return largest;
}

static bool hear_careful_twin(Hearing *hearing)
{
    if (!study_has_tolerance(hearing->study) || largest_distance(hearing, hearing->subject->archived) <= LEAP)
        return true;
    const Scheme scheme = scheme_careful(hearing->study, hearing->subject);
    if (!trace_run(hearing->study, hearing->subject, &scheme, &hearing->twin))
        return false;
    hearing->amplification = fmax(1, largest_distance(hearing, hearing->twin.values));
    return true;
}

static bool hear_twins(Hearing *hearing)
{
    Scheme scheme;
    const bool needed = largest_distance(hearing, hearing->subject->archived) > 1;
    for (int n = 0; needed && scheme_twin(hearing->study, hearing->subject, n, &scheme); n++) {
        if (!hear_twin(hearing, &scheme))
            return false;
        hearing->exhausted += hearing->twin.ending == EXHAUSTED;
        if (hearing->exhausted == 2 || (n + 1 >= FIRST_TWINS && !assess_all(hearing)))
            break;
    }
    assess_all(hearing);
    return true;
}

static bool hold_hearing(Study *study, Subject *subject, bool piecewise, Hearing *hearing)
{
    const int64_t size = study->layout.size;
    Pool *pool = &subject->pool;
    *hearing = (Hearing){.study = study,
                         .subject = subject,
                         .reference = {.piecewise = piecewise,
                                       .values = pool_doubles(pool, size),
                                       .units = pool_doubles(pool, size),
                                       .scales = pool_doubles(pool, size)},
                         .twin = {.piecewise = piecewise, .values = pool_doubles(pool, size)},
                         .amplification = INFINITY,
                         .spread = pool_doubles(pool, size),
                         .doubt = pool_doubles(pool, size),
                         .verdict = pool_take(pool, size, sizeof(uint8_t))};
    if (!study_check_pool(study, pool))
        return false;
    fill(hearing->spread, NAN, size);
    memset(hearing->verdict, SHOAL_INCONCLUSIVE, (size_t)size);
    Scheme scheme;
    for (int attempt = 0; scheme_reference(study, subject, attempt, &scheme); attempt++) {
        if (!trace_run(study, subject, &scheme, &hearing->reference))
            return false;
        hearing->stepping = scheme.stepping;
        if (hearing->reference.ending == FINISHED || hearing->reference.ending == AT_HORIZON)
            break;
    }
    return hear_twins(hearing) && hear_careful_twin(hearing);
}

/* Whether the archive has a whole state to take up before its end. */
static bool has_footholds(const Study *study, const Subject *subject)
{
    const shoal_plan *plan = study->plan;
    for (int64_t e = 0; e < study->events; e++)
        if (plan->events[e].records > 0 && subject->compared[row_record(study, e, 0)])
            return true;
    bool inside = false;
    for (int64_t k = 0; k < plan->time_count; k++) {
        const double t = study_elapsed(study, plan->times[k]);
        inside = inside || (t > 0 && t < subject->t_end);
    }
    int64_t states = 0;
    for (int64_t c = 0; c < plan->component_count; c++)
        states += plan->components[c] < study->states;
    return inside && states == study->states;
}

/* Whether the allowance passes so many tolerances or, in a run without any, this part of the range. */
static bool spread_exceeds(const Hearing *hearing, int64_t i, double tolerances, double part)
{
    return hearing->spread[i] > (study_has_tolerance(hearing->study)
                                     ? tolerances * hearing->reference.units[i]
                                     : part * hearing->reference.scales[i]);
}

/* How far the whole path has settled a value. */
typedef enum Standing { SETTLED, PASSED_BLUNTLY, UNSETTLED, CONVICTED } Standing;

static Standing standing_at(const Hearing *whole, int64_t i)
{
    if (whole->verdict[i] == SHOAL_INCONCLUSIVE || spread_exceeds(whole, i, AMPLIFIED, LOOSE))
        return UNSETTLED;
    if (whole->verdict[i] == SHOAL_FAIL)
        return CONVICTED;
    return spread_exceeds(whole, i, BLUNT, CLOSE) ? PASSED_BLUNTLY : SETTLED;
}

static Standing worst_standing(const Hearing *whole)
{
    Standing worst = SETTLED;
    for (int64_t i = 0; i < whole->study->layout.size; i++)
        if (whole->subject->compared[i] && standing_at(whole, i) > worst)
            worst = standing_at(whole, i);
    return worst;
}

static double share(const shoal_comparison *comparison)
{
    const double error = distance(comparison->archived, comparison->reference);
    return error == 0 ? 0 : isinf(error) ? INFINITY : error / comparison->allowed;
}

bool comparison_worse(const shoal_comparison *a, const shoal_comparison *b)
{
    return a->verdict != b->verdict ? a->verdict > b->verdict : share(a) > share(b);
}

static shoal_comparison compare(const Hearing *hearing, int64_t i)
{
    return (shoal_comparison){.archived = hearing->subject->archived[i],
                              .reference = hearing->reference.values[i],
                              .allowed = allowance_at(hearing, i),
                              .piecewise = hearing->reference.piecewise,
                              .verdict = (shoal_verdict)hearing->verdict[i]};
}

/* The pieces can convict any value, and acquit one that the whole path left unsettled. */
static const Hearing *deciding(const Hearing *whole, const Hearing *pieces, int64_t i)
{
    if (!pieces)
        return whole;
    if (pieces->verdict[i] == SHOAL_INCONCLUSIVE)
        return whole->verdict[i] == SHOAL_INCONCLUSIVE ? pieces : whole;
    return pieces->verdict[i] == SHOAL_FAIL || standing_at(whole, i) == UNSETTLED ? pieces : whole;
}

/* Whether a state's error is large beside every state, which only an absolute tolerance can allow. */
static bool swamps_solution(const Hearing *hearing, int64_t i)
{
    const Study *study = hearing->study;
    if (i >= study->layout.t_end || study->plan->noises > 0 ||
        error_at(hearing, i) <= LOOSE * hearing->reference.scales[i] ||
        row_value(study, i).component >= study->states)
        return false;
    double widest = 0;
    for (int64_t c = 0; c < study->states; c++)
        widest = fmax(widest, hearing->reference.scales[study->layout.end + c]);
    return widest > 0 && error_at(hearing, i) > LOOSE * widest;
}

/* What leaves a value undecided, even if it is within its allowance. */
static Obstacle obstacle_at(const Hearing *hearing, int64_t i)
{
    const Study *study = hearing->study;
    const Ending ending = hearing->reference.ending;
    if (!trace_knows(&hearing->reference, i))
        return ending == BROKEN ? OBSTACLE_BROKEN : ending == EXHAUSTED ? OBSTACLE_WORK : OBSTACLE_HORIZON;
    if (hearing->verdict[i] == SHOAL_FAIL)
        return OBSTACLE_NONE;
    if (error_at(hearing, i) > LEAP * hearing->amplification * hearing->reference.units[i])
        return OBSTACLE_LEAP;
    if (hearing->verdict[i] == SHOAL_INCONCLUSIVE)
        return hearing->exhausted > 0 && isnan(hearing->spread[i]) ? OBSTACLE_WORK : OBSTACLE_SENSITIVE;
    if (must_be_exact(study->plan) && i < study->layout.t_end && error_at(hearing, i) > 0)
        return OBSTACLE_ROUNDING;
    return swamps_solution(hearing, i) ? OBSTACLE_TOLERANCE : OBSTACLE_NONE;
}

static void note_inaccuracy(const Hearing *hearing, int64_t i, Inaccuracy *largest)
{
    const double scale = hearing->reference.scales[i], error = error_at(hearing, i), fraction = error / scale;
    const bool slight = error <= CLOSE * fabs(hearing->reference.values[i]);
    if (scale > 0 && !slight && fraction > fmax(CLOSE, largest->fraction)) {
        largest->fraction = fraction;
        row_describe(hearing->study, hearing->subject, i, &largest->value);
    }
}

static void rule(const Hearing *whole, const Hearing *pieces, Ruling *ruling)
{
    const Study *study = whole->study;
    int64_t worst = -1;
    for (int64_t i = 0; i < study->layout.size; i++) {
        if (!whole->subject->compared[i])
            continue;
        const Hearing *hearing = deciding(whole, pieces, i);
        const Obstacle obstacle = obstacle_at(hearing, i);
        /* Next to a failure, nothing can be decided. */
        if (obstacle != OBSTACLE_NONE && subject_failed(whole->subject))
            continue;
        shoal_comparison comparison = compare(hearing, i);
        if (obstacle != OBSTACLE_NONE)
            comparison.verdict = SHOAL_INCONCLUSIVE;
        ruling->values++;
        note_inaccuracy(hearing, i, &ruling->inaccuracy);
        if (worst < 0 || comparison_worse(&comparison, &ruling->worst)) {
            worst = i;
            ruling->worst = comparison;
            ruling->verdict = comparison.verdict;
            ruling->obstacle = obstacle;
        }
    }
    if (worst >= 0)
        row_describe(study, whole->subject, worst, &ruling->worst);
}

bool judge(Study *study, Subject *subject, Ruling *ruling)
{
    Hearing whole, pieces;
    if (!hold_hearing(study, subject, false, &whole))
        return false;
    const Standing standing = worst_standing(&whole);
    const bool again = (standing == PASSED_BLUNTLY || standing == UNSETTLED) &&
                       whole.reference.ending != EXHAUSTED && has_footholds(study, subject);
    if (again && !hold_hearing(study, subject, true, &pieces))
        return false;
    *ruling = (Ruling){.piecewise = again && standing == UNSETTLED,
                       .reference = whole.reference,
                       .stepping = whole.stepping};
    rule(&whole, again ? &pieces : NULL, ruling);
    return true;
}
