/* Looks for brief pulses in time, by calling the compiled `rhs` on a fine grid with the state held still.
 *
 * The run ends its steps at the switches that it finds in the model's graph, and the reference is told of the
 * same ones. This search shares nothing with that one, so it finds what that one misses, and also the pulses
 * of opaque models and smooth ones. Every pulse has a turning point at the end of an abrupt rise or fall. The
 * reference ends a step there, and its error test does the rest. */
#include "reference/pulses.h"

/* The stretch over which one slope has only risen, or only fallen. */
typedef struct Stretch {
    int64_t first, last; /* points of the grid; `last` is where the slope last moved */
    double first_value, last_value;
    double steepest; /* the largest change between two points */
} Stretch;

static void end_stretch(Stretch *stretch, bool *marks)
{
    const double change = fabs(stretch->last_value - stretch->first_value);
    if (stretch->steepest * (double)(stretch->last - stretch->first) > ABRUPT * change)
        marks[stretch->first] = marks[stretch->last] = true;
    *stretch = (Stretch){stretch->last, stretch->last, stretch->last_value, stretch->last_value, 0};
}

static void follow(Stretch *stretch, int64_t point, double value, bool *marks)
{
    const double change = value - stretch->last_value;
    if (!(fabs(change) > RESOLVED_RTOL * fabs(value)))
        return;
    if (change * (stretch->last_value - stretch->first_value) < 0)
        end_stretch(stretch, marks);
    stretch->last = point;
    stretch->last_value = value;
    stretch->steepest = fabs(change) > stretch->steepest ? fabs(change) : stretch->steepest;
}

/* A pulse may multiply a state, so this one is on the scale of the trajectory, and nowhere 0. */
static void typical_state(const Study *study, const SampledTrajectory *trajectory, double *y)
{
    const double *end = trajectory->archived + study->layout.end;
    for (int64_t i = 0; i < study->states; i++) {
        const bool known = isfinite(end[i]) && !trajectory_failed(trajectory);
        y[i] = known ? (trajectory->start[i] + end[i]) / 2 : trajectory->start[i];
        y[i] = y[i] != 0 ? y[i] : trajectory->atol[i];
    }
}

static void mark_turns(const Study *study, const SampledTrajectory *trajectory, double offset, double spacing,
                       int64_t points, bool *marks)
{
    double params[SHOAL_MAX_PARAMS], y[SHOAL_MAX_STATES], slope[SHOAL_MAX_STATES];
    Stretch stretches[SHOAL_MAX_STATES];
    copy(params, trajectory->params, study->params);
    if (study->hooks->prepare)
        study->hooks->prepare(params);
    typical_state(study, trajectory, y);
    const double deadline = study_clock() + TOTAL_SECONDS / 8; /* for a very slow model */
    for (int64_t k = 0; k < points; k++) {
        if (k % 1024 == 1023 && study_clock() > deadline)
            return;
        fill(slope, 0, study->states);
        study->hooks->rhs(study_absolute(study, (offset + (double)k) * spacing), y, params, slope);
        for (int64_t i = 0; i < study->states; i++) {
            if (k == 0)
                stretches[i] = (Stretch){0, 0, slope[i], slope[i], 0};
            follow(&stretches[i], k, slope[i], marks);
        }
    }
    for (int64_t i = 0; i < study->states; i++)
        end_stretch(&stretches[i], marks);
}

bool pulses_find(Study *study, SampledTrajectory *trajectory, int64_t sample_size)
{
    if (!study->hooks->rhs || study->plan->noises > 0)
        return true;
    const double share = PULSE_CALLS / (study->call_cost * study->call_cost * (double)sample_size);
    const int64_t points = (int64_t)fmin(fmax(share, LEAST_STEPS), MOST_PULSE_CALLS);
    const bool stopped = trajectory->status == SHOAL_STOPPED && trajectory->t_end > 0;
    const double spacing = fmin(trajectory->span, stopped ? trajectory->t_end : INFINITY) / (double)points;
    /* Each trajectory has a grid of its own, so a sample covers more than one does. */
    uint64_t seed = (uint64_t)trajectory->index;
    const double offset = (double)(next_random(&seed) >> 11) * 0x1p-53;
    bool *marks = arena_take(&trajectory->arena, points, sizeof *marks);
    if (!study_check_arena(study, &trajectory->arena))
        return false;
    mark_turns(study, trajectory, offset, spacing, points, marks);
    int64_t count = 0;
    for (int64_t k = 1; k < points; k++)
        count += marks[k];
    trajectory->pulses = arena_doubles(&trajectory->arena, count);
    for (int64_t k = 1; k < points && !trajectory->arena.failed; k++)
        if (marks[k])
            trajectory->pulses[trajectory->pulse_count++] = (offset + (double)k) * spacing;
    return study_check_arena(study, &trajectory->arena);
}
