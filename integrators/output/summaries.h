/* --summary: integrals over time and extrema of components.
 *
 * A state's integral and its values at the ends of a whole step are taken in the step loop. All else needs
 * the interpolant, which is looked at through windows. */
#ifndef SHOAL_OUTPUT_SUMMARIES_H
#define SHOAL_OUTPUT_SUMMARIES_H

#include "output/window.h"

#define SUMMARIES SHOAL_N_SUMMARIES
TABLE int summary_components[] = {SHOAL_SUMMARY_COMPONENTS};
TABLE int summary_kinds[] = {SHOAL_SUMMARY_KINDS}; /* sets of 1 << SUMMARY_MIN and so on */

INLINE int wants(int summary, int kind) { return summary_kinds[summary] >> kind & 1; }

INLINE int wants_extreme(int s, real sign)
{
    return sign > 0 ? wants(s, SUMMARY_MAX) || wants(s, SUMMARY_ARGMAX)
                    : wants(s, SUMMARY_MIN) || wants(s, SUMMARY_ARGMIN);
}

INLINE int wants_integral(int s) { return wants(s, SUMMARY_MEAN) || wants(s, SUMMARY_INTEGRAL); }
INLINE int is_in_loop(int s) { return !SHOAL_N_WIENER && summary_components[s] < MODEL_DIM; }

#define EACH_SIGN(sign)                                                                                      \
    UNROLLED                                                                                                 \
    for (int sign = -1; sign <= 1; sign += 2)

INLINE void begin_summaries(LaneState *state, int l)
{
    state->summaries.duration[l] = 0;
    EACH_INDEX (s, SUMMARIES) {
        Summary *summary = &state->summaries.of[s];
        summary->integral[l] = summary->sum[l] = summary->squares[l] = 0;
        LANE(summary->jump_times.present, l) = LANE(summary->jump_times.previous, l) = 0;
        LANE(summary->lowest.value, l) = LANE(summary->highest.value, l) = -(real)infinity();
    }
}

INLINE void plan_summaries(const Launch *launch, LaneState *state, int l)
{
    if (SUMMARIES)
        LANE(state->summaries.from, l) = (real)(launch->from - state->traj[l].t_base);
}

/* Offers sign * the component at a fraction `x` of the step. */
INLINE void offer(LaneState *state, const Step *step, int s, int sign, mask open, lanes value, lanes x)
{
    Extreme *extreme = sign > 0 ? &state->summaries.of[s].highest : &state->summaries.of[s].lowest;
    const mask better = open & (value > extreme->value);
    extreme->value = vselect(better, value, extreme->value);
    if (wants(s, sign > 0 ? SUMMARY_ARGMAX : SUMMARY_ARGMIN)) {
        EACH_LANE_IN (l, better)
            extreme->at[l] = elapsed_in(state, step, l, LANE(x, l));
    }
}

INLINE lanes best_so_far(const LaneState *state, int s, int sign)
{
    return sign > 0 ? state->summaries.of[s].highest.value : state->summaries.of[s].lowest.value;
}

/* The lanes in which a whole step needs windows for summary s. A state that may turn inside the step does if
 * it could pass its record there. */
INLINE mask needs_windows(const LaneState *state, const Step *step, int s)
{
    mask needs = all_or_none(!is_in_loop(s) || wants(s, SUMMARY_STD));
#if !SHOAL_N_WIENER
    const int i = is_in_loop(s) ? summary_components[s] : 0;
    const lanes stray = stray_of(state, step, i), first = state->y[i], last = step->y[i];
    const mask turns = stray > splat((real)0.75) * abs_lanes(last - first);
    EACH_SIGN (sign) {
        const lanes top =
            fma_lanes(splat((real)0.5), stray, sign > 0 ? vmax(first, last) : -vmin(first, last));
        if (wants_extreme(s, (real)sign))
            needs |= turns & (top > best_so_far(state, s, sign));
    }
#endif
    return (void)state, (void)step, needs;
}

/* Prepares advance_summaries(), and returns the lanes that need summarise(). */
INLINE mask assess_summaries(const LaneState *state, Step *step)
{
    if (!SUMMARIES)
        return all_or_none(0);
    step->whole = state->clock.t_offset >= state->summaries.from;
    mask needs = invert(step->whole);
    EACH_INDEX (s, SUMMARIES) {
        needs |= needs_windows(state, step, s);
#if !SHOAL_N_WIENER
        if (is_in_loop(s) && wants_integral(s))
            step->means[s] = mean_of(state, step, is_in_loop(s) ? summary_components[s] : 0);
#endif
    }
    return needs & (step->end.t_offset > state->summaries.from);
}

INLINE void advance_summaries(LaneState *state, const Step *step, mask accepted)
{
    if (!SUMMARIES)
        return;
    const mask open = accepted & step->whole;
    const Spread lengths = {vselect(open, step->length, splat(0))};
    EACH_LANE (l)
        state->summaries.duration[l] += lengths.one[l];
    EACH_INDEX (s, SUMMARIES) {
        const int i = is_in_loop(s) ? summary_components[s] : 0;
        double *integral = state->summaries.of[s].integral;
        if (is_in_loop(s) && wants_integral(s)) {
            const Spread means = {vselect(open, step->means[s], splat(0))};
            EACH_LANE (l)
                integral[l] = shoal_fma_f64(lengths.one[l], means.one[l], integral[l]);
        }
        EACH_SIGN (sign) {
            if (is_in_loop(s) && wants_extreme(s, (real)sign)) {
                offer(state, step, s, sign, open, sign > 0 ? state->y[i] : -state->y[i], splat(0));
                offer(state, step, s, sign, open, sign > 0 ? step->y[i] : -step->y[i], splat(1));
            }
        }
    }
}

/* Finds the peak of sign * value by successive parabolic interpolation from the best node. Only values that
 * the interpolant takes are offered. */
INLINE void find_peak(const Launch *launch, LaneState *state, const Step *step, const Window *window, int s,
                      int sign)
{
    const lanes span = window->to - window->from;
    lanes best = splat((real)sign) * window->values[0], worst = best, at = splat(0);
    EACH_INDEX (n, NODES) {
        const lanes value = splat((real)sign) * window->values[n];
        at = vselect(value > best, splat((real)node_at[n]), at);
        best = vmax(value, best);
        worst = vmin(value, worst);
    }
    const mask promising =
        window->open & (best + splat((real)0.25) * (best - worst) > best_so_far(state, s, sign));
    offer(state, step, s, sign, window->open, best, fma_lanes(at, span, window->from));
    if (SHOAL_N_WIENER || !any_lane(promising))
        return;
    real width = (real)0.125;
    lanes left = best, middle = best, right = best;
    ROLLED
    for (int turn = 0; turn < 10; turn++) {
        if (turn % 3 == 0 && turn < 9)
            at = vmin(vmax(at, splat(width)), splat(1 - width));
        const lanes place =
            vmin(vmax(at + splat(turn < 9 ? (real)(turn % 3 - 1) * width : 0), splat(0)), splat(1));
        left = middle, middle = right,
        right = splat((real)sign) * value_in(launch, state, step, window, place, -1);
        offer(state, step, s, sign, promising, right, fma_lanes(place, span, window->from));
        if (turn % 3 == 2) {
            const lanes bend = (middle - left) + (middle - right);
            const lanes move = splat((real)0.5) * (right - left) / vselect(bend > splat(0), bend, splat(1));
            at = fma_lanes(splat(width),
                           vselect(bend > splat(0), vmin(vmax(move, splat(-2)), splat(2)), splat(0)), at);
            width *= (real)0.125;
        }
    }
}

/* `first` marks the lanes whose trajectory has had no window before. */
INLINE void take_window(const Launch *launch, LaneState *state, const Step *step, const Window *window, int s,
                        mask first)
{
    Summary *summary = &state->summaries.of[s];
    lanes sum = splat(0), squares = splat(0);
    summary->shift = vselect(first & window->open, window->values[0], summary->shift);
    EACH_INDEX (n, NODES) {
        const lanes value = window->values[n] - summary->shift,
                    weighted = splat((real)node_weight[n]) * value;
        sum += weighted;
        squares = fma_lanes(weighted, value, squares);
    }
    const lanes durations = (window->to - window->from) * step->length;
    EACH_LANE_IN (l, window->open) {
        const double duration = LANE(durations, l);
        summary->sum[l] = shoal_fma_f64(duration, LANE(sum, l), summary->sum[l]);
        summary->squares[l] = shoal_fma_f64(duration, LANE(squares, l), summary->squares[l]);
        if (!is_in_loop(s) || !LANE(step->whole, l))
            summary->integral[l] =
                shoal_fma_f64(duration, (double)LANE(summary->shift, l) + LANE(sum, l), summary->integral[l]);
    }
    EACH_SIGN (sign)
        if (wants_extreme(s, (real)sign))
            find_peak(launch, state, step, window, s, sign);
}

/* The windows in a step for a state, which is a polynomial there. */
#define STATE_WINDOWS (DENSE_DEGREE < 8 ? 1 : DENSE_DEGREE < 16 ? 2 : 4)

/* An observable can be anything, so its windows shrink where it is rough, and grow where it is not. */
INLINE void summarise_one(const Launch *launch, LaneState *state, const Step *step, Window window, int s,
                          mask first)
{
    const lanes end = window.to;
    mask unfinished = window.open;
    Subdivision division = {splat((real)1 / STATE_WINDOWS), splat(-1), splat(0),
                            state->summaries.of[s].jump_times};
    window.component = summary_components[s];
    const int divides = window.component >= MODEL_DIM && !SHOAL_N_WIENER;
    do {
        window.open = unfinished;
        if (divides || STATE_WINDOWS > 1)
            window.to =
                vselect(division.width < end - window.from, vmin(window.from + division.width, end), end);
        sample_window(launch, state, step, &window);
        if (divides)
            window.open &= test_window(launch, state, step, &window, &division);
        take_window(launch, state, step, &window, s, first);
        first &= invert(window.open);
        window.from = vselect(window.open, window.to, window.from);
        unfinished &= window.from < end;
    } while ((divides || STATE_WINDOWS > 1) && any_lane(unfinished));
    state->summaries.of[s].jump_times = division.jump_times;
}

/* Follows the events, which may have cut the step. */
INLINE void summarise(const Launch *launch, LaneState *state, Step *step, mask stepped)
{
    if (!SUMMARIES)
        return;
    step->whole &= invert(step->cut);
    Window window = {.from = splat(0), .to = step->reach};
    mask first = all_or_none(0);
    EACH_LANE_IN (l, stepped) {
        const real early = LANE(state->summaries.from, l) - LANE(state->clock.t_offset, l),
                   length = LANE(step->length, l);
        if (early > 0)
            LANE(window.from, l) = early < length ? early / length : 1;
        if (state->summaries.duration[l] == 0)
            LANE(first, l) = YES;
        if (!LANE(step->whole, l) && LANE(window.from, l) < LANE(window.to, l))
            state->summaries.duration[l] += (LANE(window.to, l) - LANE(window.from, l)) * length;
    }
    EACH_INDEX (s, SUMMARIES) {
        window.open =
            stepped & (window.from < window.to) & (invert(step->whole) | needs_windows(state, step, s));
        if (any_lane(window.open))
            summarise_one(launch, state, step, window, s, first);
    }
}

/* A trajectory that failed, never reached --from, or met a value that is not finite has no summary. */
INLINE void finish_summaries(const Launch *launch, const LaneState *state, int l)
{
    const TrajectoryState *traj = &state->traj[l];
    int output = 0;
    EACH_INDEX (s, SUMMARIES) {
        const Summary *summary = &state->summaries.of[s];
        const double duration = state->summaries.duration[l], mean = summary->integral[l] / duration;
        const double offset = summary->sum[l] / duration,
                     variance = summary->squares[l] / duration - offset * offset;
        double figures[SUMMARY_KINDS] = {-LANE(summary->lowest.value, l), LANE(summary->highest.value, l),
                                         mean, variance < 0 ? 0 : shoal_sqrt_f64(variance)};
        figures[SUMMARY_INTEGRAL] = launch->timeline.direction * summary->integral[l];
        figures[SUMMARY_ARGMIN] = instant_after(&launch->timeline, summary->lowest.at[l]).time;
        figures[SUMMARY_ARGMAX] = instant_after(&launch->timeline, summary->highest.at[l]).time;
        const int sound = traj->status <= STATUS_STOPPED && mean - mean == 0;
        EACH_INDEX (kind, SUMMARY_KINDS)
            if (wants(s, kind))
                launch->summaries[output++][traj->item] = sound ? storable(figures[kind]) : missing();
    }
    (void)launch, (void)traj, (void)output;
}

#endif
