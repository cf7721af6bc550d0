/* Tests a step's error and chooses the next step size, with no division, root or power.
 *
 * Lengths and errors are held as log_lanes() gives them, so a ratio is a difference and a power is a product.
 * That is integer work: the same bits everywhere, over the whole range of exponents. */
#ifndef SHOAL_STEP_CONTROLLER_H
#define SHOAL_STEP_CONTROLLER_H

#include "state/system.h"

/* An error level counts 4096ths of an octave above the tolerance. A gain of GAIN_ONE is the power 1. */
#define LEVEL_OCTAVE 4096
#define LEVEL_SHIFT (OCTAVE_BITS - 12)
#define GAIN_ONE (1 << LEVEL_SHIFT)

/* A proportional-integral law, which damps the cycle of rejections at an explicit method's stability limit:
 *   h *= SAFETY error^-(1 / q - 0.75 b) last_error^b,   b = MEMORY / q. */
#define CONTROL_MEMORY 0.2
#define CONTROL_ORDER (ERROR_ORDER > 0 ? ERROR_ORDER : 1)
#define GAIN_NOW ((int32_t)(GAIN_ONE * (1 - 0.75 * CONTROL_MEMORY) / CONTROL_ORDER + 0.5))
#define GAIN_LAST ((int32_t)(GAIN_ONE * CONTROL_MEMORY / CONTROL_ORDER + 0.5))
#define LOG_SAFETY ((int32_t)(-0.152 * OCTAVE)) /* 0.9 */

/* Levels are held between these, so that a step grows about 8 times at most, and shrinks about as much. */
#define LEVEL_LOW ((int32_t)(-4.25 * CONTROL_ORDER * LEVEL_OCTAVE))
#define LEVEL_HIGH ((int32_t)(3 * CONTROL_ORDER * LEVEL_OCTAVE))
#define LEVEL_REMEMBERED ((int32_t)(-2.5 * CONTROL_ORDER * LEVEL_OCTAVE))
#define LEVEL_AT_START (-2 * LEVEL_OCTAVE)

/* A step this many octaves below t_offset loses bits when added to it, so t_base must move. */
#define CLOCK_HEADROOM ((SHOAL_SINGLE ? 12 : 30) * OCTAVE)

/* The log_h of a lane that has not chosen its first step. */
#define NO_LOG_H 0

TABLE char nonnegative_states[] = {SHOAL_NONNEGATIVE};

INLINE ints tolerance_of(const Arguments *arguments, lanes y, int i)
{
    return log_unsigned(
        fma_lanes(splat((real)arguments->launch.rtol), abs_lanes(y), splat(arguments->atol[i % MODEL_DIM])));
}

/* Ratios are gathered as the least headroom, log(tolerance / value), and never as the largest log(value /
 * tolerance). For a value that is a constant 0, that would be the maximum of a negation. NVIDIA's assembler
 * drops such a negation when it fuses three maxima (CUDA 12.8 to 13.3; PyTorch issue 190973). */
INLINE ints less_headroom(int i, ints least, ints tolerance, ints value)
{
    return i == 0 ? tolerance - value : vmin_int(least, tolerance - value);
}

/* The largest of values[i] / (atol + rtol |y[i]|), for values without signs. Raises `top` to the largest
 * number it saw. */
INLINE ints error_norm(const Arguments *arguments, const lanes *values, const lanes *y, ints *top)
{
    ints least = splat_int(0);
    EACH_STATE (i) {
        const ints value = log_unsigned(values[i]), tolerance = tolerance_of(arguments, y[i], i);
        least = less_headroom(i, least, tolerance, value);
        *top = higher_log(*top, higher_log(value, tolerance));
    }
    return -system_min(least);
}

#ifdef COARSE_ERROR
/* Where a state's fifth-order estimate is near its third-order one, a decayed mode is at the edge of
 * stability. The combined norm would miss it, while the interpolant's error is about 32 times the former. */
INLINE ints unstable_level(const Arguments *arguments, const Step *step)
{
    ints least = splat_int(LOG_OF_ONE);
    EACH_STATE (i) {
        const ints fine = log_unsigned(step->error[i]), coarse = log_unsigned(step->coarse_error[i]);
        const mask rivals = fine > vmax_int(coarse - splat_int(3 * OCTAVE), splat_int(0));
        least = vselect_int(rivals, vmin_int(least, tolerance_of(arguments, step->y[i], i) - fine), least);
    }
    return (-system_min(least) >> LEVEL_SHIFT) + splat_int(5 * LEVEL_OCTAVE);
}
#endif

/* --nonnegative. A step that ends too low is rejected, and about halved. */
INLINE ints level_of_sign(const Arguments *arguments, const Step *step, ints level)
{
#if SHOAL_HAS_NONNEGATIVE
    mask low = all_or_none(0);
    EACH_MODEL_STATE (i)
        if (nonnegative_states[i])
            low |= step->y[i] < splat(-arguments->atol[i]);
    level = vselect_int(low, vmax_int(level, splat_int(CONTROL_ORDER * LEVEL_OCTAVE)), level);
#endif
    (void)arguments, (void)step;
    return level;
}

INLINE void test_fixed(Step *step)
{
    step->finite = all_or_none(1);
    EACH_STATE (i)
        step->finite &= abs_lanes(step->y[i]) < splat((real)infinity());
    step->accepted = step->finite = system_all(step->finite);
    step->tiny_step = invert(step->finite);
}

/* Sets step->log_h. Taylor's method has a rule of its own. */
#ifdef TAYLOR
INLINE void choose_next_step(const LaneState *state, Step *step);
#else
INLINE void choose_next_step(const LaneState *state, Step *step)
{
    step->log_h = log_unsigned(step->length) + splat_int(LOG_SAFETY) +
                  times_int(state->control.last_error, GAIN_LAST) - times_int(step->error_level, GAIN_NOW);
}
#endif

/* The largest errors of a step. Only a blended estimate has the second and the third. */
typedef struct ErrorLevels {
    ints fine, coarse, unstable;
    mask finite;
} ErrorLevels;

INLINE ErrorLevels levels_of(const Arguments *arguments, const Step *step)
{
    ints top = splat_int(0);
    ErrorLevels levels = {error_norm(arguments, step->error, step->y, &top) >> LEVEL_SHIFT, splat_int(0),
                          splat_int(0), all_or_none(0)};
#ifdef COARSE_ERROR
    levels.coarse = error_norm(arguments, step->coarse_error, step->y, &top) >> LEVEL_SHIFT;
    levels.unstable = unstable_level(arguments, step);
#endif
    levels.finite = system_all(log_is_finite(top));
    return levels;
}

INLINE void test_levels(const Arguments *arguments, const LaneState *state, Step *step, ErrorLevels levels)
{
    ints level = levels.fine;
#ifdef COARSE_ERROR
    /* Hairer's e5^2 / sqrt(e5^2 + e3^2 / 100), with the larger term for the sum. */
    level += level - vmax_int(level, levels.coarse - splat_int((int32_t)(3.322 * LEVEL_OCTAVE)));
    /* Where e5 passes through zero that lets steps err a thousandfold. On y' = i y it is e3^2 / (40 |y|), so
     * e3^2 / (64 |y|) is a floor that seldom binds otherwise. */
    const int32_t log_rtol = (log_of((real)arguments->launch.rtol) - LOG_OF_ONE) >> LEVEL_SHIFT;
    level = vmax_int(level, levels.coarse + levels.coarse + splat_int(log_rtol - 6 * LEVEL_OCTAVE));
    level = vmax_int(level, levels.unstable);
#endif
    level = level_of_sign(arguments, step, level);
    step->finite = levels.finite;
    level = vmin_int(vmax_int(level, vselect_int(step->finite, splat_int(LEVEL_LOW), splat_int(LEVEL_HIGH))),
                     splat_int(LEVEL_HIGH));
    step->accepted = level < splat_int(0);
    step->error_level = level;

    choose_next_step(state, step);
    step->tiny_step = step->log_h < state->control.log_h_min;
    if (!SHOAL_N_WIENER)
        step->tiny_step |= step->log_h < log_lanes(state->clock.t_offset) - splat_int(CLOCK_HEADROOM);
}

INLINE void error_test(const Arguments *arguments, const LaneState *state, Step *step)
{
    if (SHOAL_ADAPTIVE)
        test_levels(arguments, state, step, levels_of(arguments, step));
    else
        test_fixed(step);
}

INLINE void update_controller(LaneState *state, const Step *step, mask accepted)
{
    state->control.log_h = step->log_h;
    state->accepted = vselect_int(accepted, state->accepted + splat_int(1), state->accepted);
#ifdef TAYLOR
    state->control.last_error = step->memory;
#else
    state->control.last_error = vselect_int(
        accepted, vmax_int(step->error_level, splat_int(LEVEL_REMEMBERED)), state->control.last_error);
#endif
}

/* An easy step that a boundary cut short does not lower the step size. */
INLINE void keep_log_h(const LaneState *state, Step *step, mask arrived)
{
    const mask easy = arrived & (step->log_h >= log_lanes(step->length));
    step->log_h = vselect_int(easy, vmax_int(step->log_h, state->control.log_h), step->log_h);
}

/* The largest state and the largest slope, as levels. */
typedef struct Pace {
    ints size, speed;
    mask finite;
} Pace;

INLINE Pace pace_of(const Arguments *arguments, const lanes *y, const lanes *slope)
{
    ints top = splat_int(0);
    lanes sizes[LOCAL_DIM], speeds[LOCAL_DIM];
    EACH_STATE (i) {
        sizes[i] = from_log(log_lanes(y[i]));
        speeds[i] = is_algebraic(i) ? splat(0) : from_log(log_lanes(slope[i]));
    }
    const ints size = error_norm(arguments, sizes, y, &top) >> LEVEL_SHIFT;
    const ints speed = error_norm(arguments, speeds, y, &top) >> LEVEL_SHIFT;
    const Pace pace = {size, speed, system_all(log_is_finite(top))};
    return pace;
}

/* The time in which the slope would change the state by its own size, shortened as the tolerance demands.
 * Only the span sets bounds, so no unit of time or state is assumed; the controller corrects the guess. */
INLINE ints first_log_h(const Arguments *arguments, const LaneState *state, Pace pace)
{
    const ints size = vmax_int(pace.size, splat_int(0));
    const ints segment = log_lanes(state->clock.t_stop) >> LEVEL_SHIFT;
    ints guess = splat_int((LOG_OF_ONE >> LEVEL_SHIFT) + LEVEL_OCTAVE) + size - pace.speed -
                 ((size * (int32_t)(64 / CONTROL_ORDER)) >> 6);
    guess = vselect_int(pace.finite, vmin_int(guess, segment - splat_int(5 * LEVEL_OCTAVE)), splat_int(0));
    guess = vmax_int(vmax_int(guess, segment - splat_int((SHOAL_N_WIENER ? 16 : 40) * LEVEL_OCTAVE)),
                     splat_int(16 * LEVEL_OCTAVE));
    return arguments->launch.dt0 > 0 ? splat_int(log_of((real)arguments->launch.dt0)) : guess << LEVEL_SHIFT;
}

#endif
