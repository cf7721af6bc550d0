/* Taylor steps, from the series that src/graph/series.c writes. explicit.h describes what a stepper does.
 *
 * The step arrives with the greatest length that the controller allows, and the series then shortens it. At
 * its end, the model's slope is compared with that of the polynomial. Their difference, the defect, gives the
 * next term of the series. That term is added, and is also the estimate of the error. So terms that happen to
 * vanish cannot make a step too long.
 *
 * step->k[m] is the coefficient of power m + 1, in a unit of which the step is step->span. The last row is
 * the term from the defect, at the step's end. */
#ifndef SHOAL_STEP_TAYLOR_H
#define SHOAL_STEP_TAYLOR_H

#include "state/clock.h"
#include "step/horizons.h"

/* How much longer than a step the next may be: about six times. */
#define LOG_GROWTH ((int32_t)(2.53 * OCTAVE))

/* A last term that is further above its tolerance than this would take the powers of the step out of range.
 */
#define LOG_RANGE ((SHOAL_SINGLE ? 100 : 900) * OCTAVE)

/* The controller's last_error is one of these, or counts the steps in a row that a branch has made tiny.
 */
#define AFTER_REJECTION (-1)
#define AFTER_SMOOTH_STEP 0
#define USUAL_APPROACH 8 /* such steps; one that is to cross counts as at least the next */

/* By how much a tiny step grows, since such steps keep coming. */
INLINE ints impatience_of(const LaneState *state)
{
    return vmax_int(state->control.last_error - splat_int(USUAL_APPROACH), splat_int(0)) * (2 * OCTAVE);
}

/* Stops short of a branch. Once that is so near that no state would move by its tolerance, steps across it.
 * Rounding may swallow such steps, so they grow if they keep coming. */
INLINE ints locate_branches(const LaneState *state, Step *step, const ints *tolerances, lanes *values,
                            ints log_x)
{
    lower_margins(values);
    step->branching = may_branch(values, log_x);
    if (!any_lane(step->branching))
        return log_x;
    const ints still = headroom_of(step, tolerances, 1);
    ints across = vmin_int(vmax_int(still, splat_int(-LOG_RANGE)) - splat_int(3 * OCTAVE),
                           log_x - splat_int(12 * OCTAVE));
    across = vmin_int(vmax_int(across, log_x - splat_int(60 * OCTAVE)) + impatience_of(state), log_x);
    across = vmax_int(across, splat_int(8 * OCTAVE - LOG_OF_ONE));
    const ints horizon = horizon_of_branches(values, across, log_x);
    step->crossing = step->branching & (horizon == across);
    step->creeping = step->crossing | (step->branching & (horizon < log_x - splat_int(12 * OCTAVE)));
    return vselect_int(step->branching, horizon, log_x);
}

/* Returns the lanes whose series is out of range, so that it needs a shorter unit. */
INLINE mask shorten_step(const Arguments *arguments, const LaneState *state, Step *step, lanes *values,
                         ints log_unit)
{
    ints tolerances[LOCAL_DIM];
    EACH_STATE (i)
        tolerances[i] = tolerance_of(arguments, state->y[i], i);
    ints log_x = vmin_int(horizon_of_terms(step, tolerances), splat_int(3 * OCTAVE));
    const mask out_of_range = log_x < splat_int(-LOG_RANGE / DEGREE);
    log_x = vmax_int(horizon_of_tails(values, log_x), splat_int(-LOG_RANGE));
    if (SHOAL_COMPENSATES && !SHOAL_SINGLE)
        log_x = vmin_int(log_x, horizon_of_rounding(step, tolerances));
    const mask held = (SHOAL_HOLDS ? values[NONEMPTY(HORIZON_VALUES) - 1] : splat(0)) != splat(0);
    log_x = vselect_int(held, vmin_int(log_x, impatience_of(state) - splat_int(12 * OCTAVE)), log_x);
    if (SHOAL_N_MARGINS)
        log_x = locate_branches(state, step, tolerances, values,
                                vmin_int(log_x, log_lanes(step->length) - log_unit + splat_int(1)));
    step->branching |= held;
    step->creeping |= held;

    const ints least = log_lanes(state->clock.t_offset) - splat_int((SHOAL_SINGLE ? 22 : 51) * OCTAVE);
    const ints log_length = vmax_int(vmax_int(log_x + log_unit, least), splat_int(OCTAVE));
    const lanes end = vmin(state->clock.t_offset + from_log(log_length), step->end.t_offset);
    step->length = end - state->clock.t_offset;
    frame_step(&arguments->launch, state, step, end);
    return out_of_range;
}

/* The change over the step, and its derivative by the span. */
INLINE void sum_series(const Step *step, int i, lanes *change, lanes *rate)
{
    lanes derivative = step->k[DEGREE - 1][i],
          sum = fma_lanes(derivative, step->span, step->k[DEGREE - 2][i]);
    EACH_INDEX (m, DEGREE - 2) {
        derivative = fma_lanes(derivative, step->span, sum);
        sum = fma_lanes(sum, step->span, step->k[DEGREE - 3 - m][i]);
    }
    *change = sum;
    *rate = fma_lanes(derivative, step->span, sum);
}

/* A step that follows a rejection, or crosses a branch, may not be smooth. Its defect is then taken to
 * grow linearly, and not as a high power. */
INLINE void add_last_term(const LaneState *state, Step *step, lanes unit)
{
    lanes y[LOCAL_DIM], change[LOCAL_DIM], rate[LOCAL_DIM], slope[LOCAL_DIM];
    EACH_STATE (i) {
        sum_series(step, i, &change[i], &rate[i]);
        y[i] = fma_lanes(change[i], step->span, state->y[i]);
    }
    derivative(state, step->end, y, slope);
    const mask doubted = step->crossing | (state->control.last_error == splat_int(AFTER_REJECTION));
    const lanes share = step->span * vselect(doubted, splat((real)0.5), splat((real)(1.0 / ORDER)));
    EACH_STATE (i) {
        const lanes last = step->k[DEGREE][i] = share * fma_lanes(unit, slope[i], -rate[i]);
        step->error[i] = abs_lanes(last);
        step->y[i] = y[i] + last;
        if (SHOAL_COMPENSATES) {
            const lanes increment = fma_lanes(change[i], step->span, last + state->remainder[i]);
            step->y[i] = state->y[i] + increment;
            step->remainder[i] = increment - (step->y[i] - state->y[i]);
        }
    }
}

/* The unit is a power of two, so a GPU can spare its floating-point units the product. */
INLINE lanes share_of(lanes unit, real share)
{
#if ON_GPU && !SHOAL_SINGLE
    return __hiloint2double((uint32_t)__double2hiint(unit) + (__double2hiint(share) - LOG_OF_ONE),
                            __double2loint(share));
#else
    return unit * splat(share);
#endif
}

/* The routine takes the model alone, or with one direction. */
INLINE void expand(const LaneState *state, Step *step, real sense, lanes unit, lanes inverse_unit,
                   lanes *values)
{
    enum { WIDTH = SENSITIVITIES ? 2 * MODEL_DIM : MODEL_DIM };
    lanes given[WIDTH + 1 + DEGREE];
    EACH_OF (i, WIDTH)
        given[i] = splat((real)-0.0);
    add_infusions(state, given);
    given[WIDTH] = inverse_unit;
    EACH_INDEX (k, DEGREE)
        given[WIDTH + 1 + k] = share_of(unit, (real)(1.0 / (k + 1)));
#if SENSITIVITIES
    EACH_DIRECTION(d)
    {
        Tangent tangent;
        lanes terms[DEGREE][WIDTH];
        EACH_MODEL_STATE (i)
            given[MODEL_DIM + i] = splat((real)-0.0);
        add_infused_tangents(state, d, given + MODEL_DIM);
        load_tangent(state, step->begin, sense, d, state->y, &tangent);
        CALL_TANGENT(series, state, step->begin, tangent, unit, given, values, (lanes *)terms);
        EACH_OF (m, DEGREE) {
            EACH_MODEL_STATE (i) {
                step->k[m][i] = terms[m][i];
                step->k[m][TANGENT(d, i)] = terms[m][MODEL_DIM + i];
            }
        }
    }
#else
    CALL_TRACED_WITH_RATES(series, state, step->begin, sense, state->y, unit, given, values,
                           (lanes *)step->k);
#endif
}

INLINE void attempt_step(const Arguments *arguments, LaneState *state, Step *step)
{
    const real direction = (real)arguments->launch.timeline.direction;
    const ints log_unit = vmax_int(
        (log_lanes(step->length) >> OCTAVE_BITS << OCTAVE_BITS) - splat_int(OCTAVE), splat_int(7 * OCTAVE));
    const lanes unit = with_sign(from_log(log_unit), direction);
    const lanes inverse_unit = length_of(splat_int(LOG_OF_ONE) - log_unit);
    lanes values[NONEMPTY(HORIZON_VALUES)];
    expand(state, step, direction, unit, with_sign(inverse_unit, direction), values);
    step->branching = step->creeping = step->crossing = all_or_none(0);
    const mask out_of_range =
        SHOAL_ADAPTIVE ? shorten_step(arguments, state, step, values, log_unit) : all_or_none(0);
    step->span = step->length * inverse_unit;
    add_last_term(state, step, unit);
    step->error[0] = vselect(out_of_range, splat((real)infinity()), step->error[0]);
    step->log_h = log_unit;
}

/* The bound on the next step. attempt_step() has left the logarithm of its unit in step->log_h. */
INLINE void choose_next_step(const LaneState *state, Step *step)
{
    const ints last = state->control.last_error, log_length = log_unsigned(step->length);
    const mask again = last == splat_int(AFTER_REJECTION);
    const ints grown = log_length + vselect_int(again, splat_int(OCTAVE), splat_int(LOG_GROWTH));
    const ints level = step->error_level;
    const ints cut = vselect_int(again, vmin_int(level, splat_int(12 * LEVEL_OCTAVE)) * (GAIN_ONE / 2),
                                 level * (GAIN_ONE / ORDER));
    const ints shrunk =
        vselect_int(step->finite, log_length - splat_int(OCTAVE / 4) - cut,
                    step->log_h - vselect_int(again, splat_int(6 * OCTAVE), splat_int(OCTAVE)));
    step->log_h = vselect_int(
        step->accepted, vselect_int(step->branching, vmax_int(grown, state->control.log_h), grown), shrunk);
    const ints count = vmax_int(last, vselect_int(step->crossing, splat_int(USUAL_APPROACH), splat_int(0)));
    const ints counted = vselect_int(step->creeping, vmin_int(count + splat_int(1), splat_int(40)),
                                     splat_int(AFTER_SMOOTH_STEP));
    step->memory = vselect_int(step->accepted, counted, splat_int(AFTER_REJECTION));
}

INLINE lanes stray_of(const LaneState *state, const Step *step, int i)
{
    lanes sum = splat(0);
    EACH_INDEX (m, DEGREE - 1)
        sum = fma_lanes(splat(DEGREE - 1 - m), abs_lanes(step->k[DEGREE - 1 - m][i]), sum) * step->span;
    return (void)state, fma_lanes(sum, step->span, splat(DEGREE) * abs_lanes(step->k[DEGREE][i]));
}

INLINE lanes mean_of(const LaneState *state, const Step *step, int i)
{
    lanes sum = splat(0);
    EACH_INDEX (m, DEGREE)
        sum = fma_lanes(splat((real)(1.0 / (ORDER - m))), step->k[DEGREE - 1 - m][i], sum) * step->span;
    return state->y[i] + fma_lanes(splat((real)(1.0 / (ORDER + 1))), step->k[DEGREE][i], sum);
}

INLINE void build_dense_output(const Arguments *arguments, const LaneState *state, Step *step)
{
    lanes power = splat(1);
    EACH_INDEX (m, ORDER) {
        power = m < DEGREE ? power * step->span : splat(1);
        EACH_STATE (i)
            step->dense_output[m][i] = power * step->k[m][i];
    }
    (void)arguments, (void)state;
}

#endif
