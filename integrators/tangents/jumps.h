/* Where the slope jumps from f- to f+, at a time that moves by `shift`, a tangent jumps by (f- - f+) shift.
 */
#ifndef SHOAL_TANGENTS_JUMPS_H
#define SHOAL_TANGENTS_JUMPS_H

#include "step/instant.h"

#if SENSITIVITIES
/* An algebraic state's tangent follows from the others afterwards. */
INLINE void move_along(Sample *sample, int d, const real *slope, real shift)
{
    EACH_MODEL_STATE (i)
        if (!is_algebraic(i) && shift != 0)
            sample->y[TANGENT(d, i)] = fused(slope[i], shift, sample->y[TANGENT(d, i)]);
}

INLINE void tangent_of_sample(const Launch *launch, const LaneState *state, const Sample *sample, int d,
                              Tangent *tangent)
{
    lanes y[LOCAL_DIM];
    splat_sample(sample, y);
    load_tangent(state, moment_of(sample), (real)launch->timeline.direction, d, y, tangent);
}
#endif

#if SHOAL_N_DECISIONS
INLINE void decide(const LaneState *state, Moment at, const lanes *y, lanes *decisions)
{
    CALL_TRACED(decisions, state, at, y, splat(0), y, decisions, decisions);
}

INLINE mask decisions_differ(const LaneState *state, Moment from, const lanes *y_from, Moment to,
                             const lanes *y_to)
{
    lanes before[SHOAL_N_DECISIONS], after[SHOAL_N_DECISIONS];
    decide(state, from, y_from, before);
    decide(state, to, y_to, after);
    mask differ = all_or_none(0);
    EACH_OF (k, SHOAL_N_DECISIONS)
        differ |= (before[k] < after[k]) | (before[k] > after[k]);
    return differ;
}

/* The slope with the first `count` decisions held, and the tangent of what makes the next one. */
OUTLINED real held_slope(const LaneState *state, int l, const Sample *sample, const Tangent *tangent,
                         const lanes *held, int count, real *slope)
{
    lanes out[MODEL_DIM + 1];
    CALL_TANGENT(held, state, moment_of(sample), *tangent, splat((real)count), held, out, out);
    add_infusions(state, out);
    EACH_MODEL_STATE (i)
        slope[i] = LANE(out[i], l);
    return LANE(out[MODEL_DIM], l);
}

/* How fast the quantity that makes decision k changes along the solution. */
INLINE real rate_of_margin(const Launch *launch, const LaneState *state, int l, const Sample *sample,
                           const lanes *held, int k, const real *slope)
{
    Tangent tangent;
    real unused[MODEL_DIM];
    tangent_of_sample(launch, state, sample, 0, &tangent);
    EACH_MODEL_STATE (i)
        tangent.y[MODEL_DIM + i] = splat(0);
    for (int j = 2 * SHOAL_N_FORCES; j <= TIME_SEED + SHOAL_N_SEEDS; j++)
        tangent.f[j] = splat(0);
    shift_tangent(&tangent, slope, 1);
    return held_slope(state, l, sample, &tangent, held, k, unused);
}

/* Lets go of the decisions of `from` one at a time, the last first, so that a jump is put down to the
 * decision that causes it. A branch that has no value at `to` is taken at `from`. */
OUTLINED void cross_decisions(const Launch *launch, LaneState *state, int l, const Sample *from, Sample *to)
{
    lanes y[LOCAL_DIM], held[SHOAL_N_DECISIONS];
    real old[MODEL_DIM], before[MODEL_DIM], after[MODEL_DIM], unused[MODEL_DIM];
    Tangent tangent;
    splat_sample(from, y);
    decide(state, moment_of(from), y, held);
    detached_rates(launch, state, l, from, old);
    tangent_of_sample(launch, state, to, 0, &tangent);
    (void)held_slope(state, l, to, &tangent, held, SHOAL_N_DECISIONS, after);
    int first = 1;
    ROLLED
    for (int k = SHOAL_N_DECISIONS - 1; k >= 0; k--) {
        int jumps = 0;
        EACH_MODEL_STATE (i)
            before[i] = after[i];
        (void)held_slope(state, l, to, &tangent, held, k, after);
        EACH_MODEL_STATE (i) {
            jumps |= before[i] != after[i] && after[i] == after[i];
            before[i] = before[i] != before[i] || (SHOAL_HAS_ALGEBRAIC && first) ? old[i] : before[i];
        }
        if (!jumps)
            continue;
        first = 0;
        const real rate = rate_of_margin(launch, state, l, to, held, k, before);
        EACH_MODEL_STATE (i)
            before[i] = after[i] == after[i] ? before[i] - after[i] : 0;
        ROLLED
        for (int d = 0; d < DIRECTIONS; d++) {
            tangent_of_sample(launch, state, to, d, &tangent);
            const real move = held_slope(state, l, to, &tangent, held, k, unused);
            move_along(to, d, before, move == 0 ? 0 : -move / rate);
        }
    }
}

/* Corrects the tangents of `to` for the jumps of the slope since `from`, which lies just before. */
INLINE void cross_jumps(const Launch *launch, const LaneState *state, int l, const Sample *from, Sample *to)
{
    lanes y_from[LOCAL_DIM], y_to[LOCAL_DIM];
    splat_sample(from, y_from);
    splat_sample(to, y_to);
    if (!LANE(decisions_differ(state, moment_of(from), y_from, moment_of(to), y_to), l))
        return;
    LaneState copy;
    Sample ends[2] = {*from, *to};
    detach(state, &copy);
    cross_decisions(launch, &copy, l, &ends[0], &ends[1]);
    *to = ends[1];
}

/* Finds the steps that cross a jump. All that such a step changes counts towards its error, so that it must
 * be short. */
INLINE void mark_jumps(const LaneState *state, Step *step)
{
    step->jumps = decisions_differ(state, step->begin, state->y, step->end, step->y);
    EACH_MODEL_STATE (i) {
        const lanes change = abs_lanes(step->y[i] - state->y[i]) * splat((real)0.125);
        if (SHOAL_ADAPTIVE && !is_algebraic(i))
            step->error[i] = vselect(step->jumps & (change > step->error[i]), change, step->error[i]);
    }
}

/* Error control has made a step across a jump so short that its end can stand for the jump. The segment ends
 * there, since the tangents' slopes are then out of date. */
INLINE void cross_jumps_in_step(const Launch *launch, const LaneState *state, Step *step, mask stepped)
{
    EACH_LANE_IN (l, stepped & step->jumps & invert(step->cut)) {
        Sample from, to;
        sample_present(state, l, LANE(step->begin.t, l), &from);
        to.time = LANE(step->end.t, l);
        to.t_offset = LANE(step->end.t_offset, l);
        EACH_STATE (i)
            to.y[i] = LANE(step->y[i], l);
        cross_jumps(launch, state, l, &from, &to);
        EACH_STATE (i)
            LANE(step->y[i], l) = to.y[i];
        LANE(step->tiny_step, l) = YES;
    }
}
#else
#define cross_jumps(launch, state, l, from, to) (void)0
#define mark_jumps(state, step) ((step)->jumps = all_or_none(0))
#define cross_jumps_in_step(launch, state, step, stepped) (void)0
#endif

/* A planned segment may begin past a switch, whose other side is the time `behind`. Returns whether algebraic
 * states jump there. */
INLINE int cross_switch(const Launch *launch, LaneState *state, int l, real behind)
{
    if (!SHOAL_N_DECISIONS && !SHOAL_HAS_ALGEBRAIC)
        return 0;
    Sample from, to;
    sample_present(state, l, behind, &from);
    sample_present(state, l, LANE(moment_at(launch, state, state->clock.t_offset).t, l), &to);
    const int jumped = make_consistent(launch, state, l, &to);
    cross_jumps(launch, state, l, &from, &to);
    if (SHOAL_N_DECISIONS)
        (void)make_consistent(launch, state, l, &to);
    take_sample(state, l, &to);
    return jumped;
}

#endif
