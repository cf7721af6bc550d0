/* Rosenbrock steps, from a tableau in methods/. explicit.h describes what a stepper does. */
#ifndef SHOAL_STEP_ROSENBROCK_H
#define SHOAL_STEP_ROSENBROCK_H

#define FSAL 0
#define DENSE_STAGES STAGES

#include "linear/linear.h"

/* Stands for the step of an idle lane, which has no length. */
#define IDLE_STEP (SHOAL_SINGLE ? (real)0x1p-60 : (real)0x1p-300)

/* The interpolant's error is tested too, since a stiff component can be accurate at the step's end but not
 * inside it. Its estimate is then the sum that follows the last stage. */
#define TESTS_INTERPOLANT (rk_e_dense[0] != 0)

INLINE const double *coupling_after(int stage)
{
    return stage + 1 < STAGES ? rk_coupling[stage + 1] : TESTS_INTERPOLANT ? rk_e_dense : rk_e;
}

/* The next state, and the next sum of couplings, in one pass over the stages. `k` is the newest of them. */
INLINE void combine_stages(const LaneState *state, const Step *step, int stage, const lanes *k, lanes *y,
                           lanes *sum)
{
    const double *a = rk_a[stage + 1], *c = coupling_after(stage);
    const int first = OLDEST_STAGE_FIRST ? 0 : stage;
    EACH_STATE (i) {
        const lanes term = OLDEST_STAGE_FIRST ? step->k[0][i] : k[i];
        y[i] = splat((real)a[first]) * term;
        sum[i] = splat((real)c[first]) * term;
    }
    EACH_STAGE (other, stage) {
        const int j = other + OLDEST_STAGE_FIRST;
        const lanes weight = splat((real)a[j]), coupling = splat((real)c[j]);
        EACH_STATE (i) {
            y[i] = fma_lanes(weight, step->k[j][i], y[i]);
            sum[i] = fma_lanes(coupling, step->k[j][i], sum[i]);
        }
    }
    EACH_STATE (i)
        y[i] += state->y[i];
}

/* `k` is the last stage, and `sum` follows it. */
INLINE void estimate_error(Step *step, const lanes *k, const lanes *sum)
{
    EACH_STATE (i) {
        lanes at_end = splat((real)rk_e[STAGES - 1]) * k[i];
        EACH_INDEX (j, STAGES - 1)
            if (TESTS_INTERPOLANT && rk_e[j] != 0)
                at_end = fma_lanes(splat((real)rk_e[j]), step->k[j][i], at_end);
        const mask larger = all_or_none(TESTS_INTERPOLANT) &
                            (all_or_none(is_algebraic(i)) | (log_lanes(at_end) > log_lanes(sum[i])));
        step->error[i] = abs_lanes(vselect(larger, at_end, sum[i]));
    }
}

#if SHOAL_TRACED
TABLE char singular_states[] = {SHOAL_SINGULAR_STATES};
#define MAY_BE_SINGULAR(i) singular_states[i]
#else
#define MAY_BE_SINGULAR(i) 1
#endif

/* The matrix damps the error estimate as it damps the step. That misleads where J is huge at the start alone,
 * as for y / (y + 1e-30) at 0: the state stays frozen, and its error looks small. Such a state grows, but has
 * hardly a digit right by its own estimate. It is then charged with its last residual `b`, undamped. */
INLINE void distrust_damping(const LaneState *state, Step *step, const lanes *b)
{
    const lanes scale = step->length * splat((real)GAMMA);
    EACH_MODEL_STATE (i) {
        if (!MAY_BE_SINGULAR(i) || is_algebraic(i))
            continue;
        const ints size = log_lanes(step->y[i]), error = log_unsigned(step->error[i]);
        const mask grew = size > log_lanes(state->y[i]), unsettled = error > size - splat_int(6 * OCTAVE);
        const lanes undamped = scale * from_log(log_lanes(b[i]));
        const mask larger = log_unsigned(undamped) > error;
        step->error[i] = vselect(grew & unsettled & larger, undamped, step->error[i]);
    }
}

/* The system's Jacobian is block triangular, with the model's on its diagonal. So one factorisation serves
 * every direction, once the model's own stage `k` has been carried over to the right-hand side. */
INLINE void solve_tangents(const Arguments *arguments, const LaneState *state, const Step *step,
                           Matrix *matrix, real weight, const lanes *b, lanes *k)
{
#if SENSITIVITIES
    EACH_DIRECTION(d)
    {
        Tangent tangent;
        lanes sum[MODEL_DIM];
        load_tangent(state, step->begin, (real)arguments->launch.timeline.direction, d, state->y, &tangent);
        CALL_TANGENT(coupling, state, step->begin, tangent, splat(weight) * step->h, k, sum, sum);
        EACH_MODEL_STATE (i)
            sum[i] += b[TANGENT(d, i)];
        solve_linear(matrix, state, step, 0, sum, k + TANGENT(d, 0));
    }
#endif
    (void)arguments, (void)state, (void)step, (void)matrix, (void)weight, (void)b, (void)k;
}

INLINE lanes coefficient_of(const Step *step, int m, int i)
{
    lanes sum = splat((real)rk_dense[m][0]) * step->k[0][i];
    EACH_INDEX (j, KEPT_STAGES - 1)
        sum = fma_lanes(splat((real)rk_dense[m][j + 1]), step->k[j + 1][i], sum);
    return sum;
}

/* The interpolant's error in an algebraic state is the correction that its residual calls for. That error is
 * 0 at both ends of the step, and often in the middle. */
INLINE void test_constraints(const Arguments *arguments, const LaneState *state, Step *step, Matrix *matrix)
{
    ROLLED
    for (int turn = 0; turn < 2; turn++) {
        const double x = turn ? 0.75 : 0.25;
        lanes y[LOCAL_DIM], b[LOCAL_DIM], k[LOCAL_DIM];
        EACH_STATE (i) {
            lanes sum = splat(0);
            EACH_INDEX (m, DENSE_DEGREE)
                sum = (coefficient_of(step, DENSE_DEGREE - 1 - m, i) + sum) *
                      splat((real)((DENSE_DEGREE - m) % 2 ? x : 1 - x));
            y[i] = state->y[i] + sum;
        }
        derivative(state, moment_in(step, x), y, b);
        EACH_STATE (i)
            b[i] = is_algebraic(i) ? b[i] : splat(0);
        solve_linear(matrix, state, step, 0, b, k);
        solve_tangents(arguments, state, step, matrix, 0, b, k);
        EACH_STATE (i) {
            const mask larger = all_or_none(is_algebraic(i)) & (log_lanes(k[i]) > log_lanes(step->error[i]));
            step->error[i] = vselect(larger, abs_lanes(k[i]), step->error[i]);
        }
    }
}

INLINE void attempt_step(const Arguments *arguments, LaneState *state, Step *step)
{
    const lanes inverse_h = splat(1) / vselect(step->length > splat(0), step->h, splat(IDLE_STEP));
    lanes b[LOCAL_DIM], k[LOCAL_DIM], y[LOCAL_DIM], sum[LOCAL_DIM];
    Matrix matrix;
    if (SENSITIVITIES)
        derivative(state, step->begin, state->y, b);
    linearise(arguments, state, step, inverse_h * splat((real)(1 / GAMMA)), &matrix, b);
    EACH_STAGE (stage, STAGES) {
        solve_linear(&matrix, state, step, (real)rk_d[stage], b, k);
        solve_tangents(arguments, state, step, &matrix, (real)rk_d[stage], b, k);
        if (stage < KEPT_STAGES) {
            EACH_STATE (i)
                step->k[stage][i] = k[i];
        }
        combine_stages(state, step, stage, k, y, sum);
        if (stage + 1 == STAGES)
            break;
        derivative(state, moment_in(step, rk_c[stage + 1]), y, b);
        EACH_STATE (i)
            b[i] = is_algebraic(i) ? b[i] : fma_lanes(inverse_h, sum[i], b[i]);
    }
    EACH_STATE (i)
        step->y[i] = y[i];
    if (SHOAL_ADAPTIVE) {
        estimate_error(step, k, sum);
        distrust_damping(state, step, b);
        if (SHOAL_HAS_ALGEBRAIC)
            test_constraints(arguments, state, step, &matrix);
        /* No stage lies at the new state, so without this the next step could start where there is no slope.
         */
        step->error[0] += domain_error(state, step);
    }
}

INLINE lanes stray_of(const LaneState *state, const Step *step, int i)
{
    lanes stray = splat(0);
    EACH_INDEX (m, DENSE_DEGREE - 1)
        stray += abs_lanes(coefficient_of(step, m + 1, i));
    return (void)state, stray;
}

/* The means of the polynomials of dense_output.h. */
TABLE double basis_means[] = {1.0 / 2, 1.0 / 6, 1.0 / 12, 1.0 / 30};

INLINE lanes mean_of(const LaneState *state, const Step *step, int i)
{
    lanes sum = splat(0);
    EACH_INDEX (m, DENSE_DEGREE)
        sum = fma_lanes(splat((real)basis_means[m]), coefficient_of(step, m, i), sum);
    return state->y[i] + sum;
}

INLINE void build_dense_output(const Arguments *arguments, const LaneState *state, Step *step)
{
    EACH_INDEX (m, DENSE_DEGREE) {
        EACH_STATE (i)
            step->dense_output[m][i] = coefficient_of(step, m, i);
    }
    (void)arguments, (void)state;
}

#endif
