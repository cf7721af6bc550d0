/* --summary: integrals over time and extrema of components, on the interpolant. */
#ifndef SHOAL_SUMMARIES_H
#define SHOAL_SUMMARIES_H

#include "curve.h"

#define SUMMARIES SHOAL_N_SUMMARIES
TABLE int summary_components[] = {SHOAL_SUMMARY_COMPONENTS};
TABLE int summary_kinds[] = {SHOAL_SUMMARY_KINDS}; /* sets of 1 << SUMMARY_MIN and so on */

#if SHOAL_N_WIENER
/* A straight line has less variance than the path, so only the steps' ends count. */
#define NODES 2
TABLE double node_at[] = {0, 1};
TABLE double node_weight[] = {0.5, 0.5};
#else
/* Lobatto's rule of degree 11. Its nodes include the ends, which extrema need. */
#define NODES 7
TABLE double node_at[] = {
    0, 0.08488805186071653, 0.2655756032646429, 0.5, 0.7344243967353571, 0.9151119481392835, 1};
TABLE double node_weight[] = {1.0 / 42,    0.13841302368078298, 0.21587269060493132,
                              128.0 / 525, 0.21587269060493132, 0.13841302368078298,
                              1.0 / 42};
#endif

INLINE int wants(int summary, int kind) { return summary_kinds[summary] >> kind & 1; }

INLINE void begin_summaries(Pack *pack, int l)
{
    pack->course[l].summarised = 0;
    EACH_INDEX (s, SUMMARIES) {
        pack->course[l].summaries[s].sum = pack->course[l].summaries[s].squares = 0;
        LANE(pack->lowest[s], l) = (real)never();
        LANE(pack->highest[s], l) = -(real)never();
    }
}

INLINE void summarised_values(const Launch *launch, const Pack *pack, const Step *step, lanes x,
                              lanes *values)
{
    lanes components[COMPONENTS + 1];
    curve_lanes(pack, step, x, components);
    if (SHOAL_N_OBSERVABLES)
        evaluate_lanes(OBSERVED, pack, curve_moment(launch, pack, step, x), components, components,
                       components + DIM);
    EACH_INDEX (s, SUMMARIES)
        values[s] = components[summary_components[s]];
}

/* The part of a step that counts, and what its nodes showed. */
typedef struct Window {
    lanes from, to;
    mask open;
    lanes values[NODES][SLOTS(SUMMARIES)];
} Window;

/* Raises `record` to the peak of sign * value. Parabolas through ever closer points climb from the best node;
 * only values that the curve really takes are recorded. */
INLINE lanes climb(const Launch *launch, const Pack *pack, const Step *step, const Window *window, int s,
                   real sign, lanes record)
{
    lanes best = splat(sign) * window->values[0][s], worst = best, at = splat(0);
    EACH_INDEX (n, NODES) {
        const lanes value = splat(sign) * window->values[n][s];
        at = choose(value > best, splat((real)node_at[n]), at);
        best = most(value, best);
        worst = least(value, worst);
    }
    const mask promising = window->open & (best + splat((real)0.25) * (best - worst) > record);
    record = choose(window->open, most(best, record), record);
    if (SHOAL_N_WIENER || !any_lane(promising))
        return record;
    real width = (real)0.125;
    lanes left = best, middle = best, right = best;
    ROLLED
    for (int turn = 0; turn < 10; turn++) {
        if (turn % 3 == 0 && turn < 9)
            at = least(most(at, splat(width)), splat(1 - width));
        const lanes place =
            least(most(at + splat(turn < 9 ? (real)(turn % 3 - 1) * width : 0), splat(0)), splat(1));
        lanes values[SLOTS(SUMMARIES)];
        summarised_values(launch, pack, step, fma_lanes(place, window->to - window->from, window->from),
                          values);
        left = middle, middle = right, right = splat(sign) * values[s];
        record = choose(promising, most(right, record), record);
        if (turn % 3 == 2) {
            const lanes bend = (middle - left) + (middle - right);
            const lanes move = splat((real)0.5) * (right - left) / choose(bend > splat(0), bend, splat(1));
            at = fma_lanes(splat(width),
                           choose(bend > splat(0), least(most(move, splat(-2)), splat(2)), splat(0)), at);
            width *= (real)0.125;
        }
    }
    return record;
}

INLINE void integrate_window(Pack *pack, const Step *step, const Window *window)
{
    lanes sums[SLOTS(SUMMARIES)], squares[SLOTS(SUMMARIES)];
    EACH_LANE_IN (l, window->open) {
        EACH_INDEX (s, SUMMARIES)
            if (pack->course[l].summarised == 0)
                LANE(pack->shift[s], l) = LANE(window->values[0][s], l);
    }
    EACH_INDEX (s, SUMMARIES) {
        sums[s] = squares[s] = splat(0);
        EACH_INDEX (n, NODES) {
            const lanes value = window->values[n][s] - pack->shift[s],
                        weighted = splat((real)node_weight[n]) * value;
            sums[s] += weighted;
            squares[s] = fma_lanes(weighted, value, squares[s]);
        }
    }
    const lanes durations = (window->to - window->from) * step->length;
    EACH_LANE_IN (l, window->open) {
        Course *course = &pack->course[l];
        const double duration = LANE(durations, l);
        course->summarised += duration;
        EACH_INDEX (s, SUMMARIES) {
            course->summaries[s].sum = shoal_fma_f64(duration, LANE(sums[s], l), course->summaries[s].sum);
            course->summaries[s].squares =
                shoal_fma_f64(duration, LANE(squares[s], l), course->summaries[s].squares);
        }
    }
}

INLINE void summarise(const Launch *launch, Pack *pack, const Step *step, mask stepped)
{
    if (!SUMMARIES)
        return;
    Window window;
    window.from = splat(0);
    window.to = step->reach;
    EACH_LANE_IN (l, stepped) {
        const double early = launch->from - elapsed_in(pack, step, l, 0), length = LANE(step->length, l);
        if (early > 0)
            LANE(window.from, l) = early < length ? (real)(early / length) : 1;
    }
    window.open = stepped & (window.from < window.to);
    if (!any_lane(window.open))
        return;
    EACH_INDEX (n, NODES)
        summarised_values(launch, pack, step,
                          fma_lanes(splat((real)node_at[n]), window.to - window.from, window.from),
                          window.values[n]);
    integrate_window(pack, step, &window);
    EACH_INDEX (s, SUMMARIES) {
        if (wants(s, SUMMARY_MIN))
            pack->lowest[s] = -climb(launch, pack, step, &window, s, -1, -pack->lowest[s]);
        if (wants(s, SUMMARY_MAX))
            pack->highest[s] = climb(launch, pack, step, &window, s, 1, pack->highest[s]);
    }
}

/* A trajectory that failed, never reached --from, or met a value that is not finite has no summary. */
INLINE void finish_summaries(const Launch *launch, const Pack *pack, int l)
{
    const Course *course = &pack->course[l];
    int output = 0;
    EACH_INDEX (s, SUMMARIES) {
        const double mean = course->summaries[s].sum / course->summarised;
        const double variance = course->summaries[s].squares / course->summarised - mean * mean;
        const double figures[SUMMARY_KINDS] = {LANE(pack->lowest[s], l), LANE(pack->highest[s], l),
                                               LANE(pack->shift[s], l) + mean,
                                               variance < 0 ? 0 : shoal_sqrt_f64(variance)};
        const int sound = course->status <= STATUS_STOPPED && mean - mean == 0;
        EACH_INDEX (kind, SUMMARY_KINDS)
            if (wants(s, kind))
                launch->summaries[output++][course->unit] = sound ? storable(figures[kind]) : missing();
    }
    (void)launch, (void)course, (void)output;
}

#endif
