/* --method auto: tells from the stages of tsit5 whether a fast, decayed mode limits the step.
 *
 * The last two stages lie at one time. So the difference of their slopes, over that of their states,
 * estimates the largest eigenvalue (Hairer and Wanner, II, section IV.2). */
#ifndef SHOAL_STEP_STIFFNESS_H
#define SHOAL_STEP_STIFFNESS_H

#include "step/controller.h"

#if SHOAL_HANDS_OVER
/* Every fourth attempt is looked at, which the threads of a warp reach together. This many accepted ones in a
 * row must look stiff. */
#define STIFF_STRIKES 4

/* The step times the eigenvalue must be above 1/2, and 16 times the share by which the slope changes in the
 * step. Near rest that change is the fast mode's own noise. The product must then be above 2, which is near
 * the end of stability, and the path must bend by under 64 tolerances. Logarithms are halved, to fit. */
INLINE mask looks_stiff(const Arguments *arguments, const Step *step)
{
    ints slopes = splat_int(0), states = slopes, bend = slopes, speed = slopes; /* the headroom of each */
    EACH_MODEL_STATE (i) {
        const ints tolerance = tolerance_of(arguments, step->y[i], i);
        lanes gap = splat((real)rk_a[STAGES][STAGES - 1]) * step->k[STAGES - 1][i];
        EACH_INDEX (j, STAGES - 1)
            gap = fma_lanes(splat((real)(rk_a[STAGES][j] - rk_a[STAGES - 1][j])), step->k[j][i], gap);
        states = less_headroom(i, states, tolerance, log_lanes(gap));
        slopes = less_headroom(i, slopes, tolerance, log_lanes(step->k[STAGES][i] - step->k[STAGES - 1][i]));
        bend = less_headroom(i, bend, tolerance, log_lanes(step->k[STAGES][i] - step->k[0][i]));
        speed = less_headroom(i, speed, tolerance, log_lanes(step->k[STAGES][i]));
    }
    const ints product = (states >> 1) - (slopes >> 1), own = (speed >> 1) - (bend >> 1);
    const mask at_rest =
        ((log_lanes(step->length) - splat_int(LOG_OF_ONE)) >> 1) - (bend >> 1) < splat_int(3 * OCTAVE);
    return ((product > splat_int(-OCTAVE / 2)) & (own < product - splat_int(2 * OCTAVE))) |
           ((product > splat_int(OCTAVE / 2)) & at_rest);
}

/* `attempts` have been made since the lanes' own counts were brought up to date. */
INLINE void watch_stiffness(const Arguments *arguments, LaneState *state, Step *step, int32_t attempts)
{
    const ints count = state->attempts + splat_int(attempts);
    const mask watched = state->live & step->accepted & ((count >> 2 << 2) + splat_int(3) == count);
    if (!any_lane(watched))
        return;
    const ints strikes =
        vselect_int(looks_stiff(arguments, step), state->control.strikes + splat_int(1), splat_int(0));
    state->control.strikes = vselect_int(watched, strikes, state->control.strikes);
    step->tiny_step |= watched & (strikes >= splat_int(STIFF_STRIKES));
}

INLINE int has_turned_stiff(const LaneState *state, int l)
{
    return LANE(state->control.strikes, l) >= STIFF_STRIKES;
}
#else
#define watch_stiffness(arguments, state, step, attempts) (void)(attempts)
#define has_turned_stiff(state, l) 0
#endif

#endif
