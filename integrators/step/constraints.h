/* Newton's method for algebraic states, for step/instant.h. It uses the matrix of a stiff step that is too
 * short to move any other state. Every lane of the detached state computes, and lane `l` decides. */
#ifndef SHOAL_STEP_CONSTRAINTS_H
#define SHOAL_STEP_CONSTRAINTS_H

#define STILL_SHIFT (SHOAL_SINGLE ? (real)0x1p64 : (real)0x1p300)
#define NEWTON_ITERATIONS 200
#define NEWTON_HALVINGS 40

/* Differences of an opaque model take their increments from a step, so this frames a short one. */
INLINE void frame_instant(const Launch *launch, const Sample *sample, Step *step)
{
    const double span = launch->timeline.t1 - launch->timeline.t0;
    step->h = splat((real)(span != 0 ? span * 0x1p-16 : 1));
    step->length = abs_lanes(step->h);
    step->begin = step->end = moment_of(sample);
    step->end.t += step->h;
}

OUTLINED void factor_constraints(const Launch *launch, const LaneState *state, const Step *step,
                                 Matrix *matrix, lanes *slope)
{
    linearise(arguments_of(launch), state, step, splat(STILL_SHIFT), matrix, slope);
}

/* The change of the algebraic states that cancels their residuals in `b`, while each other state changes by
 * `pace` times its entry and the time by `pace`. */
OUTLINED void correct(Matrix *matrix, const LaneState *state, const Step *step, real pace, const lanes *b,
                      lanes *x)
{
    lanes scaled[MODEL_DIM];
    EACH_MODEL_STATE (i)
        scaled[i] = is_algebraic(i) ? (pace ? splat(0) : b[i]) : b[i] * splat(pace * STILL_SHIFT);
    solve_linear(matrix, state, step, pace / LANE(step->h, 0), scaled, x);
}

INLINE void rates_of_states(const Launch *launch, LaneState *state, int l, const Sample *sample, real *rates)
{
    Step step;
    Matrix matrix;
    lanes slope[MODEL_DIM], x[MODEL_DIM];
    frame_instant(launch, sample, &step);
    splat_sample(sample, state->y);
    factor_constraints(launch, state, &step, &matrix, slope);
    correct(&matrix, state, &step, 1, slope, x);
    EACH_MODEL_STATE (i)
        rates[i] = LANE(is_algebraic(i) ? x[i] : slope[i], l);
}

/* The largest correction, in tolerances at `y`. NaN if one is. */
INLINE real size_of_correction(const Launch *launch, const real *y, const lanes *x, int l)
{
    real largest = 0;
    EACH_MODEL_STATE (i) {
        const real tolerance = fused((real)launch->rtol, size_of(y[i]), arguments_of(launch)->atol[i]);
        const real size = size_of(LANE(x[i], l)) / (tolerance + (real)0x1p-60 * size_of(LANE(x[i], l)));
        largest = is_algebraic(i) && largest == largest && !(size <= largest) ? size : largest;
    }
    return largest;
}

INLINE void move_constraints(LaneState *state, const real *y, const lanes *x, int l, real share)
{
    EACH_MODEL_STATE (i)
        state->y[i] = splat(is_algebraic(i) ? fused(share, LANE(x[i], l), y[i]) : y[i]);
}

INLINE real length_of_correction(const lanes *x, int l)
{
    real sum = 0;
    EACH_MODEL_STATE (i)
        sum += is_algebraic(i) ? size_of(LANE(x[i], l)) : 0;
    return sum;
}

/* Halves a correction until the next one, by the same matrix, is shorter (Deuflhard's test). */
INLINE int damp(Matrix *matrix, LaneState *state, const Step *step, const real *y, const lanes *x, int l)
{
    LaneState trial;
    detach(state, &trial);
    real share = 1;
    ROLLED
    for (int halvings = 0; halvings < NEWTON_HALVINGS; halvings++) {
        lanes residuals[MODEL_DIM], next[MODEL_DIM];
        move_constraints(&trial, y, x, l, share);
        model_slope(state, step->begin, trial.y, residuals);
        correct(matrix, state, step, 0, residuals, next);
        if (length_of_correction(next, l) < length_of_correction(x, l)) {
            move_constraints(state, y, x, l, share);
            return 1;
        }
        share /= 2;
    }
    return 0;
}

/* If the index is above 1, some residual can be cancelled only by moving a state that is held still. */
INLINE int has_index_one(Matrix *matrix, const LaneState *state, const Step *step, int l)
{
    lanes residuals[MODEL_DIM], x[MODEL_DIM];
    int still = 1;
    EACH_MODEL_STATE (i)
        residuals[i] = splat(root_of((real)(i + 2)));
    correct(matrix, state, step, 0, residuals, x);
    EACH_MODEL_STATE (i)
        still &= is_algebraic(i) || size_of(LANE(x[i], l)) < (SHOAL_SINGLE ? (real)0x1p-24 : (real)0x1p-150);
    return still;
}

/* Their equations are linear, so one correction is exact. */
INLINE void correct_tangents(Matrix *matrix, const LaneState *state, const Step *step, int l, Sample *sample)
{
#if SENSITIVITIES
    lanes y[LOCAL_DIM], residuals[LOCAL_DIM], x[MODEL_DIM];
    splat_sample(sample, y);
    derivative(state, step->begin, y, residuals);
    EACH_DIRECTION(d)
    {
        correct(matrix, state, step, 0, residuals + TANGENT(d, 0), x);
        EACH_MODEL_STATE (i)
            sample->y[TANGENT(d, i)] += is_algebraic(i) ? LANE(x[i], l) : 0;
    }
#endif
    (void)matrix, (void)state, (void)step, (void)l, (void)sample;
}

/* After a correction within the tolerance comes one more, which leaves about its square. */
OUTLINED int solve_constraints(const Launch *launch, LaneState *state, int l, Sample *sample)
{
    Step step;
    Matrix matrix;
    int outcome = UNMOVED, close = 0;
    frame_instant(launch, sample, &step);
    splat_sample(sample, state->y);
    ROLLED
    for (int iteration = 0; iteration < NEWTON_ITERATIONS; iteration++) {
        lanes residuals[MODEL_DIM], x[MODEL_DIM];
        factor_constraints(launch, state, &step, &matrix, residuals);
        correct(&matrix, state, &step, 0, residuals, x);
        const real size = size_of_correction(launch, sample->y, x, l);
        const int done = size < 1 && (close || size < (real)0x1p-10);
        outcome = size > 16 ? MOVED : outcome;
        close = size < 1;
        if (!close && !damp(&matrix, state, &step, sample->y, x, l))
            return UNSOLVED;
        EACH_MODEL_STATE (i) {
            sample->y[i] = close && is_algebraic(i) ? sample->y[i] + LANE(x[i], l) : LANE(state->y[i], l);
            state->y[i] = done ? state->y[i] : splat(sample->y[i]);
        }
        if (done) {
            correct_tangents(&matrix, state, &step, l, sample);
            return has_index_one(&matrix, state, &step, l) ? outcome : UNSOLVED;
        }
    }
    return UNSOLVED;
}

#endif
