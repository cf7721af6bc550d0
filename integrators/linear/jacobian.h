/* The derivatives of the right-hand side where a step begins, by the state and by time.
 *
 * Differences step by powers of two, which add without rounding and divide by a multiplication. */
#ifndef SHOAL_LINEAR_JACOBIAN_H
#define SHOAL_LINEAR_JACOBIAN_H

#include "linear/lu.h"

#define PRECISION_OCTAVES (SHOAL_SINGLE ? 23 : 52)

INLINE ints whole_octaves(ints logarithm) { return logarithm >> OCTAVE_BITS << OCTAVE_BITS; }
INLINE lanes reciprocal_from_log(ints octaves) { return from_log(splat_int(2 * LOG_OF_ONE) - octaves); }

#if SHOAL_HAS_JACOBIAN
typedef union SpreadMatrix {
    lanes all[MODEL_DIM][MODEL_DIM];
    real one[MODEL_DIM][MODEL_DIM][LANES];
} SpreadMatrix;

INLINE void jacobian_lane(const Operands *operands, int l, SpreadMatrix *out)
{
    real y[MODEL_DIM], p[NONEMPTY(SHOAL_N_PARAMS)], rows[MODEL_DIM][MODEL_DIM];
    lane_operands(operands, l, y, p);
    EACH_ROW (i) {
        EACH_ROW (j)
            rows[i][j] = 0;
    }
    jacobian(operands->t.one[l], (const State *)y, (const Params *)p, rows);
    EACH_ROW (i) {
        EACH_ROW (j)
            out->one[i][j][l] = rows[i][j];
    }
}

INLINE void state_jacobian(const Arguments *arguments, const LaneState *state, const Step *step,
                           const lanes *slope, Matrix *matrix)
{
    Operands operands;
    SpreadMatrix out;
    spread_operands(state, step->begin, state->y, &operands);
#if SMALL_MATRIX
    SIMD_LANES (l)
#else
    EACH_LANE (l)
#endif
        jacobian_lane(&operands, l, &out);
    EACH_ROW (i) {
        EACH_ROW (j)
            matrix->at[i][j] = out.all[i][j];
    }
    (void)arguments, (void)slope;
}
#else
/* A state this many octaves below its change counts as zero. A fixed step cannot shrink when the increment
 * is lost to rounding, as just after a bounce, so its threshold is lower. */
#define ZERO_OCTAVES (SHOAL_ADAPTIVE ? PRECISION_OCTAVES : PRECISION_OCTAVES / 2)

/* The logarithm of the increment to a state `y` that an Euler step would change by `change`.
 *
 * It follows the state's own size however small, since a trace species can set the slow rates. It follows the
 * change only a little, since stiffness inflates that, unless the state is zero beside it. A state at rest at
 * zero has only its tolerance to go by. */
INLINE ints state_increment(lanes y, lanes change, real atol)
{
    const ints size = log_lanes(y), reach = log_lanes(change);
    const ints root_epsilon = splat_int(PRECISION_OCTAVES / 2 * OCTAVE),
               min_increment = splat_int(2 * OCTAVE);
    const mask zero = size < vmax_int(reach - splat_int(ZERO_OCTAVES * OCTAVE), root_epsilon + min_increment);
    const ints near = vmax_int(size, vmin_int(reach - splat_int(4 * OCTAVE), size) + splat_int(4 * OCTAVE));
    const ints fd_increment = vselect_int(zero, reach, near) - root_epsilon;
    const int atol_tells = log_of(atol) > 32 * OCTAVE && atol < 1;
    const ints at_rest = atol_tells ? splat_int(log_of(atol)) : splat_int(LOG_OF_ONE) - root_epsilon;
    return whole_octaves(vselect_int(fd_increment < min_increment, at_rest, fd_increment));
}

/* Each state is perturbed in the direction of its slope, or against it if that leaves the model's domain. */
INLINE void state_jacobian(const Arguments *arguments, const LaneState *state, const Step *step,
                           const lanes *slope, Matrix *matrix)
{
    lanes y[MODEL_DIM], changes[MODEL_DIM];
    EACH_MODEL_STATE (i) {
        y[i] = state->y[i];
        changes[i] = step->h * slope[i];
    }
    EACH_ROW (j) {
        const lanes start = y[j];
        /* An algebraic state passes through zero, or is solved to it, with no change to go by. */
        const ints least =
            splat_int(is_algebraic(j) && arguments->atol[j] < 1 ? log_of(arguments->atol[j]) : 0);
        const ints fd_increment =
            vmax_int(state_increment(start, changes[j], arguments->atol[j]), whole_octaves(least));
        lanes perturbed[MODEL_DIM], way = vselect(changes[j] < splat(0), splat(-1), splat(1));
        ROLLED
        for (int reversed = 0; reversed < 2; reversed++) {
            y[j] = fma_lanes(way, from_log(fd_increment), start);
            model_slope(state, step->begin, y, perturbed);
            const mask outside = nan_unless_finite(perturbed) != splat(0);
            if (reversed || !is_needed(outside))
                break;
            way = vselect(outside, -way, way);
        }
        y[j] = start;
        EACH_MODEL_STATE (i)
            matrix->at[i][j] = (perturbed[i] - slope[i]) * (way * reciprocal_from_log(fd_increment));
    }
}
#endif

/* The logarithm of the increment in time: at most a quarter of the step, and a larger part of it where the
 * time itself is coarse. The power 3/16 balances rounding against the truncation of a second-order
 * difference. */
INLINE ints time_increment(const Step *step)
{
    const ints length = log_lanes(step->length);
    const ints rounding =
        vmax_int(log_lanes(step->begin.t), length) - length - splat_int(PRECISION_OCTAVES * OCTAVE);
    const ints part = vmin_int((rounding >> 4) * 3, splat_int(-2 * OCTAVE));
    return whole_octaves(vmax_int(length + part, splat_int(0)));
}

INLINE Moment moment_after(const Launch *launch, const Step *step, lanes delay)
{
    const real direction = (real)launch->timeline.direction;
    const lanes t = vmin(with_sign(step->begin.t, direction) + delay, with_sign(step->end.t, direction));
    const Moment moment = {with_sign(t, direction), step->begin.t_offset + delay};
    return moment;
}

/* Sets `h_dfdt` to h df/dt, forcing included, and returns where it is not zero. For a model that ignores time
 * the compiler sees that it is nowhere, and drops all this. The difference has second order because the
 * interpolant feels its rounding however short the step, which rules out a tiny increment. */
INLINE mask time_derivative(const Launch *launch, const LaneState *state, const Step *step,
                            const lanes *slope, lanes *h_dfdt)
{
    const ints fd_increment = time_increment(step);
    const lanes delay = from_log(fd_increment), scale = step->length * reciprocal_from_log(fd_increment);
    lanes near[MODEL_DIM], far[MODEL_DIM];
    model_slope(state, moment_after(launch, step, delay), state->y, near);
    model_slope(state, moment_after(launch, step, delay + delay), state->y, far);
    mask varies = all_or_none(0);
    EACH_MODEL_STATE (i) {
        varies |= (far[i] < slope[i]) | (far[i] > slope[i]);
        h_dfdt[i] = scale * fma_lanes(splat(2), near[i] - slope[i], splat((real)0.5) * (slope[i] - far[i]));
    }
    return varies;
}

#endif
