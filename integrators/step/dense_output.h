/* The solution inside a step, at a fraction x of it:
 *
 *   y(x) = y + x (d[0] + (1 - x) (d[1] + x (d[2] + (1 - x) (d[3] + ...))))
 *
 * d is step->dense_output. This basis, which is Hairer's, keeps the coefficients small and is exact at both
 * ends. Taylor's method has x in place of each 1 - x. */
#ifndef SHOAL_STEP_DENSE_OUTPUT_H
#define SHOAL_STEP_DENSE_OUTPUT_H

#include "state/clock.h"
#include "state/system.h"

/* One lane's trajectory at one time. */
typedef struct Sample {
    double time;
    real t_offset;
    real y[LOCAL_DIM], p[NONEMPTY(SHOAL_N_PARAMS)];
} Sample;

/* Whether d[DENSE_DEGREE - 1 - m] is multiplied by 1 - x. */
#ifdef TAYLOR
#define TAKES_REST(m) 0
#else
#define TAKES_REST(m) ((DENSE_DEGREE - (m)) % 2 == 0)
#endif

INLINE void interpolate(const LaneState *state, const Step *step, lanes x, lanes *y)
{
    const lanes rest = splat(1) - x;
    EACH_STATE (i) {
        lanes sum = step->dense_output[DENSE_DEGREE - 1][i];
        EACH_INDEX (m, DENSE_DEGREE - 1)
            sum = fma_lanes(TAKES_REST(m) ? rest : x, sum, step->dense_output[DENSE_DEGREE - 2 - m][i]);
        y[i] = fma_lanes(x, sum, state->y[i]);
    }
}

INLINE Moment moment_at_fraction(const Launch *launch, const LaneState *state, const Step *step, lanes x)
{
    return moment_at(launch, state, fma_lanes(x, step->length, state->clock.t_offset));
}

INLINE void sample_step(const Launch *launch, const LaneState *state, const Step *step, int l, real x,
                        Sample *sample)
{
    EACH_STATE (i) {
        real sum = LANE(step->dense_output[DENSE_DEGREE - 1][i], l);
        EACH_INDEX (m, DENSE_DEGREE - 1)
            sum = fused(TAKES_REST(m) ? 1 - x : x, sum, LANE(step->dense_output[DENSE_DEGREE - 2 - m][i], l));
        sample->y[i] = fused(x, sum, LANE(state->y[i], l));
    }
    const Instant end = end_of(launch, &state->traj[l]);
    const double elapsed = elapsed_in(state, step, l, x);
    sample->time = elapsed < end.elapsed ? instant_after(&launch->timeline, elapsed).time : end.time;
    sample->t_offset = fused(x, LANE(step->length, l), LANE(state->clock.t_offset, l));
    params_of(state, l, sample->t_offset, sample->p);
}

/* The lane as it stands, between steps. */
INLINE void sample_present(const LaneState *state, int l, double time, Sample *sample)
{
    sample->time = time;
    EACH_STATE (i)
        sample->y[i] = LANE(state->y[i], l);
    sample->t_offset = LANE(state->clock.t_offset, l);
    params_of(state, l, sample->t_offset, sample->p);
}

INLINE void evaluate_at(Equation equation, const Sample *sample, real *out)
{
    evaluate(equation, (real)sample->time, sample->y, sample->p, sample->y, out);
}

#endif
