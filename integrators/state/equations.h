/* Calls the model's functions: for one trajectory, or for all lanes at once. */
#ifndef SHOAL_STATE_EQUATIONS_H
#define SHOAL_STATE_EQUATIONS_H

#include "state/lane_state.h"

typedef enum Equation { RHS, DIFFUSION, NOISE_PRODUCT, EVENT_VALUES, OBSERVED } Equation;

#define LARGER(a, b) ((a) > (b) ? (a) : (b))
#define MAX_OUTPUTS LARGER(MODEL_DIM, LARGER(SHOAL_N_EVENTS, SHOAL_N_OBSERVABLES))

INLINE int outputs_of(Equation equation)
{
    return equation == EVENT_VALUES ? SHOAL_N_EVENTS : equation == OBSERVED ? SHOAL_N_OBSERVABLES : MODEL_DIM;
}

TABLE int forced_params[] = {SHOAL_FORCED_PARAMS};

INLINE void prepare_params(real *p)
{
#if SHOAL_HAS_PREPARE
    prepare((Params *)p);
#endif
    (void)p;
}

/* One lane's parameters when its clock reads `t_offset`. */
INLINE void params_of(const LaneState *state, int l, real t_offset, real *p)
{
    EACH_INDEX (i, SHOAL_N_PARAMS)
        p[i] = LANE(state->params[i], l);
    EACH_INDEX (f, SHOAL_N_FORCES)
        p[forced_params[f]] +=
            fused(LANE(state->forcing.rate[f], l), t_offset, LANE(state->forcing.value[f], l));
    if (SHOAL_N_FORCES)
        prepare_params(p);
}

INLINE int is_traced(Equation equation)
{
    return equation == EVENT_VALUES ? SHOAL_TRACED_EVENTS
           : equation == OBSERVED   ? SHOAL_TRACED_OBSERVE
                                    : SHOAL_TRACED;
}

/* Calls the model's compiled function. Only NOISE_PRODUCT reads `dw`. */
INLINE void call_model(Equation equation, real t, const real *y, const real *p, const real *dw, real *out)
{
    EACH_INDEX (i, outputs_of(equation))
        out[i] = 0;
#if SHOAL_HAS_RHS
    if (equation == RHS)
        rhs(t, (const State *)y, (const Params *)p, (State *)out);
#endif
#if SHOAL_HAS_DIFFUSION
    if (equation == DIFFUSION || equation == NOISE_PRODUCT)
        diffusion(t, (const State *)y, (const Params *)p, (State *)out);
    if (equation == NOISE_PRODUCT) {
        EACH_INDEX (i, MODEL_DIM)
            out[i] *= dw[i];
    }
#endif
#if SHOAL_HAS_NOISE
    if (equation == NOISE_PRODUCT)
        noise(t, (const State *)y, (const Params *)p, (const Noises *)dw, (State *)out);
#endif
#if SHOAL_HAS_EVENTS
    if (equation == EVENT_VALUES)
        events(t, (const State *)y, (const Params *)p, (Events *)out);
#endif
#if SHOAL_HAS_OBSERVE
    if (equation == OBSERVED)
        observe(t, (const State *)y, (const Params *)p, (Observables *)out);
#endif
    (void)t, (void)y, (void)p, (void)dw;
}

/* A compiled function may turn a state into an index, so it never sees one that is not finite. */
INLINE void evaluate(Equation equation, real t, const real *y, const real *p, const real *dw, real *out)
{
    int finite = 1;
    EACH_MODEL_STATE (i)
        finite &= is_finite(y[i]);
    if (finite) {
        call_model(equation, t, y, p, dw, out);
    } else {
        EACH_INDEX (i, outputs_of(equation))
            out[i] = (real)missing();
    }
}

typedef struct Operands {
    Spread t, y[MODEL_DIM], p[NONEMPTY(SHOAL_N_PARAMS)], dw[NONEMPTY(SHOAL_N_WIENER)], out[MAX_OUTPUTS];
} Operands;

INLINE void spread_operands(const LaneState *state, Moment at, const lanes *y, Operands *operands)
{
    operands->t.all = at.t;
    EACH_MODEL_STATE (i)
        operands->y[i].all = y[i];
    EACH_INDEX (i, SHOAL_N_PARAMS)
        operands->p[i].all = state->params[i];
    EACH_INDEX (f, SHOAL_N_FORCES)
        operands->p[forced_params[f]].all +=
            fma_lanes(state->forcing.rate[f], at.t_offset, state->forcing.value[f]);
}

INLINE void lane_operands(const Operands *operands, int l, real *y, real *p)
{
    EACH_INDEX (i, MODEL_DIM)
        y[i] = operands->y[i].one[l];
    EACH_INDEX (i, SHOAL_N_PARAMS)
        p[i] = operands->p[i].one[l];
    if (SHOAL_N_FORCES)
        prepare_params(p);
}

/* The scalars live in a function of their own: in the body of an `omp simd` loop, gcc would keep them in
 * memory. */
INLINE void evaluate_lane(Equation equation, Operands *operands, int l)
{
    real y[MODEL_DIM], p[NONEMPTY(SHOAL_N_PARAMS)], dw[NONEMPTY(SHOAL_N_WIENER)], out[MAX_OUTPUTS];
    lane_operands(operands, l, y, p);
    EACH_INDEX (j, equation == NOISE_PRODUCT ? SHOAL_N_WIENER : 0)
        dw[j] = operands->dw[j].one[l];
    if (LANES == 1)
        evaluate(equation, operands->t.one[l], y, p, dw, out);
    else
        call_model(equation, operands->t.one[l], y, p, dw, out);
    EACH_INDEX (i, outputs_of(equation))
        operands->out[i].one[l] = out[i];
}

#if SHOAL_TRACED
INLINE void forced_values(const LaneState *state, Moment at, real direction, lanes *forces)
{
    EACH_INDEX (f, SHOAL_N_FORCES) {
        const lanes rate = state->forcing.rate[f];
        forces[f] = state->params[forced_params[f]] + fma_lanes(rate, at.t_offset, state->forcing.value[f]);
        forces[SHOAL_N_FORCES + f] = with_sign(rate, direction);
    }
    (void)state, (void)at, (void)direction, (void)forces;
}

/* See traced.h. Only a routine that takes a derivative by time needs the direction of the run. */
#define CALL_TRACED(name, state, at, ...) CALL_TRACED_WITH_RATES(name, state, at, 1, __VA_ARGS__)
#define CALL_TRACED_WITH_RATES(name, state, at, direction, y, ...)                                           \
    do {                                                                                                     \
        lanes forces[2 * SHOAL_N_FORCES + 1];                                                                \
        forces[2 * SHOAL_N_FORCES] = splat(0);                                                               \
        forced_values(state, at, (real)(direction), forces);                                                 \
        shoal_traced_##name((at).t, y, (state)->params, (state)->hoisted, forces, __VA_ARGS__);              \
    } while (0)

INLINE void evaluate_traced(Equation equation, const LaneState *state, Moment at, const lanes *y,
                            const lanes *dw, lanes *out)
{
    if (equation == RHS)
        CALL_TRACED(rhs, state, at, y, splat(0), dw, out, out);
    else if (equation == EVENT_VALUES)
        CALL_TRACED(events, state, at, y, splat(0), dw, out, out);
    else if (equation == OBSERVED)
        CALL_TRACED(observe, state, at, y, splat(0), dw, out, out);
    else if (SHOAL_HAS_NOISE)
        CALL_TRACED(noise, state, at, y, splat(0), dw, out, out);
    else
        CALL_TRACED(diffusion, state, at, y, splat(0), dw, out, out);
    if (SHOAL_HAS_DIFFUSION && equation == NOISE_PRODUCT) {
        EACH_MODEL_STATE (i)
            out[i] *= dw[i];
    }
}
#endif

/* 0 if all the values, one for each state, are finite. */
INLINE lanes nan_unless_finite(const lanes *values)
{
    lanes sum = splat(0);
    EACH_MODEL_STATE (i)
        sum = fma_lanes(values[i], splat(0), sum);
    return sum;
}

/* `out` must not overlap `y`. */
INLINE void evaluate_lanes(Equation equation, const LaneState *state, Moment at, const lanes *y,
                           const lanes *dw, lanes *out)
{
#if SHOAL_TRACED
    if (is_traced(equation)) {
        evaluate_traced(equation, state, at, y, dw, out);
        return;
    }
#endif
    Operands operands;
    spread_operands(state, at, y, &operands);
    EACH_INDEX (j, equation == NOISE_PRODUCT ? SHOAL_N_WIENER : 0)
        operands.dw[j].all = dw[j];
    /* The test in evaluate() would keep the lanes from being vectorised. */
    const mask unsafe = nan_unless_finite(y) != splat(0);
    const int any_unsafe = LANES > 1 && __builtin_expect(lane_set(unsafe), 0);
    if (any_unsafe) {
        EACH_MODEL_STATE (i)
            operands.y[i].all = vselect(abs_lanes(y[i]) < splat((real)infinity()), y[i], splat(0));
    }
    SIMD_LANES (l)
        evaluate_lane(equation, &operands, l);
    EACH_INDEX (i, outputs_of(equation))
        out[i] = operands.out[i].all;
    if (any_unsafe) {
        EACH_INDEX (i, outputs_of(equation))
            out[i] = vselect(unsafe, splat((real)missing()), out[i]);
    }
}

/* A large model is compiled once on the CPU, not once for each stage. Traced code sees to that itself. */
#if !ON_GPU && (SHOAL_TRACED ? SENSITIVITIES && LOCAL_DIM > 12 : MODEL_DIM > 6)
#define PER_MODEL OUTLINED
#else
#define PER_MODEL INLINE
#endif

INLINE void add_infusions(const LaneState *state, lanes *slope)
{
#if SHOAL_SCHEDULED
    EACH_INDEX (j, SHOAL_N_INFUSED)
        slope[infused_states[j]] += state->schedule.rates[j];
#endif
    (void)state, (void)slope;
}

PER_MODEL void model_slope(const LaneState *state, Moment at, const lanes *y, lanes *slope)
{
    evaluate_lanes(RHS, state, at, y, y, slope);
    add_infusions(state, slope);
}

/* The moment a fraction `c` of the way through a step. */
INLINE Moment moment_in(const Step *step, double c)
{
    if (c == 0 || c == 1)
        return c == 0 ? step->begin : step->end;
    const Moment moment = {fma_lanes(splat((real)c), step->end.t - step->begin.t, step->begin.t),
                           fma_lanes(splat((real)c), step->length, step->begin.t_offset)};
    return moment;
}

#endif
