/* The system that a stepper integrates: the model's states, and then their tangents in each direction. */
#ifndef SHOAL_STATE_SYSTEM_H
#define SHOAL_STATE_SYSTEM_H

#include "state/equations.h"

#if SENSITIVITIES
TABLE int seeded_params[] = {SHOAL_SEEDS};

/* The inputs of the routines in src/graph/tangents.h. `f` has the forces and their rates, the tangents of
 * both, and then the seeds of the time and of the parameters. */
#define TIME_SEED (4 * SHOAL_N_FORCES)
typedef struct Tangent {
    lanes y[2 * MODEL_DIM], f[TIME_SEED + 1 + SHOAL_N_SEEDS];
} Tangent;

/* `sense` is the direction of the run, which only the forces' rates need. */
INLINE void load_tangent(const LaneState *state, Moment at, real sense, int d, const lanes *y,
                         Tangent *tangent)
{
    const Direction *direction = &state->directions[d];
    EACH_MODEL_STATE (i) {
        tangent->y[i] = y[i];
        tangent->y[MODEL_DIM + i] = y[TANGENT(d, i)];
    }
    forced_values(state, at, sense, tangent->f);
    EACH_INDEX (f, SHOAL_N_FORCES) {
        const lanes rate = state->forcing.unit_rate[f], scale = direction->force_scales[f];
        lanes value = scale * fma_lanes(rate, at.t_offset, state->forcing.unit_value[f]);
        EACH_INDEX (j, SHOAL_N_SEEDS)
            value = seeded_params[j] == forced_params[f] ? value + direction->seeds[j] : value;
        tangent->f[2 * SHOAL_N_FORCES + f] = value;
        tangent->f[3 * SHOAL_N_FORCES + f] = with_sign(scale * rate, sense);
    }
    tangent->f[TIME_SEED] = splat(0);
    EACH_INDEX (j, SHOAL_N_SEEDS)
        tangent->f[TIME_SEED + 1 + j] = direction->seeds[j];
}

/* Makes a tangent that of the point where the solution is, at a time that itself moves by `shift`. */
INLINE void shift_tangent(Tangent *tangent, const real *slope, real shift)
{
    EACH_MODEL_STATE (i)
        tangent->y[MODEL_DIM + i] += splat(slope[i] * shift);
    EACH_INDEX (f, SHOAL_N_FORCES)
        tangent->f[2 * SHOAL_N_FORCES + f] += tangent->f[SHOAL_N_FORCES + f] * splat(shift);
    tangent->f[TIME_SEED] = splat(shift);
}

#define CALL_TANGENT(name, state, at, tangent, ...)                                                          \
    shoal_traced_##name((at).t, (tangent).y, (state)->params, (state)->hoisted, (tangent).f, __VA_ARGS__)

INLINE void add_infused_tangents(const LaneState *state, int d, lanes *slope)
{
#if SHOAL_SCHEDULED
    EACH_INDEX (j, SHOAL_N_INFUSED)
        slope[infused_states[j]] += state->directions[d].infusions[j];
#endif
    (void)state, (void)d, (void)slope;
}

/* Each direction gives the model's slope too, with which it shares most of its work. */
PER_MODEL void derivative(const LaneState *state, Moment at, const lanes *y, lanes *slope)
{
    EACH_DIRECTION(d)
    {
        Tangent tangent;
        lanes out[2 * MODEL_DIM];
        load_tangent(state, at, 1, d, y, &tangent);
        CALL_TANGENT(tangent, state, at, tangent, splat(0), y, out, out);
        add_infused_tangents(state, d, out + MODEL_DIM);
        EACH_MODEL_STATE (i) {
            slope[i] = out[i];
            slope[TANGENT(d, i)] = out[MODEL_DIM + i];
        }
    }
    add_infusions(state, slope);
}
#else
INLINE void derivative(const LaneState *state, Moment at, const lanes *y, lanes *slope)
{
    model_slope(state, at, y, slope);
}
#endif

TABLE char algebraic_states[] = {SHOAL_ALGEBRAIC_STATES};

/* Whether a value of the system has a residual in place of a slope. */
INLINE int is_algebraic(int i) { return SHOAL_HAS_ALGEBRAIC && algebraic_states[i % MODEL_DIM]; }

#endif
