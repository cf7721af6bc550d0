/* The tangents that a trajectory starts with, and those of its parameters. */
#ifndef SHOAL_TANGENTS_SEEDS_H
#define SHOAL_TANGENTS_SEEDS_H

#include "noise/forcing.h"
#include "state/setup.h"
#include "state/system.h"

#if SENSITIVITIES
TABLE int sensitivity_slots[] = {SHOAL_SENSITIVITIES};

/* A thread's last directions may lie past the last name. They repeat it, which changes no step. */
INLINE int slot_of(int d)
{
    return sensitivity_slots[name_of(d) < SENSITIVITIES ? name_of(d) : SENSITIVITIES - 1];
}

/* Sets a direction's seeds, and leaves the tangents of all the prepared parameters in `dp`. `scheduled` is
 * NULL, or the values of the schedule's targets, whose tangents are then in `scheduled_tangents`. */
INLINE void seed_params(const Arguments *arguments, LaneState *state, int l, int d, const real *scheduled,
                        const real *scheduled_tangents, real *dp)
{
    Direction *direction = &state->directions[d];
    lanes given[NONEMPTY(SHOAL_N_PARAMS)], f[TIME_SEED + 1 + SHOAL_N_SEEDS], out[NONEMPTY(SHOAL_N_SEEDS)];
    EACH_INDEX (i, SHOAL_N_PARAMS) {
        given[i] = splat(input_value(arguments, &state->traj[l], i));
        dp[i] = i == slot_of(d) ? LANE(direction->scale, l) : 0;
    }
#if SHOAL_SCHEDULED
    EACH_INDEX (j, scheduled ? SHOAL_N_TARGET_PARAMS : 0) {
        given[target_params[j]] = splat(scheduled[j]);
        dp[target_params[j]] = scheduled_tangents[j];
    }
#endif
    (void)scheduled, (void)scheduled_tangents;
    EACH_INDEX (j, SHOAL_N_SEEDS)
        f[TIME_SEED + 1 + j] = splat(dp[seeded_params[j]]);
    shoal_traced_prepare_tangent(splat(0), given, given, state->hoisted, f, splat(0), given, out, out);
    EACH_INDEX (j, SHOAL_N_SEEDS) {
        LANE(direction->seeds[j], l) = SHOAL_N_FORCES ? dp[seeded_params[j]] : LANE(out[j], l);
        dp[seeded_params[j]] = LANE(out[j], l);
    }
}

/* The size of a direction's name. A state is as large as its tolerances make it at least. */
INLINE real scale_of(const Arguments *arguments, const LaneState *state, int l, int slot)
{
    real size = 0;
    EACH_INDEX (j, SHOAL_N_SEEDS)
        size = slot == seeded_params[j] ? size_of(input_value(arguments, &state->traj[l], seeded_params[j]))
                                        : size;
    EACH_MODEL_STATE (i) {
        const real own = size_of(LANE(state->y[i], l)),
                   least = arguments->atol[i] / (real)arguments->launch.rtol;
        size = slot != SHOAL_N_PARAMS + i ? size : own > least ? own : least;
    }
    const int32_t octaves = log_of(size) >> OCTAVE_BITS << OCTAVE_BITS,
                  range = (SHOAL_SINGLE ? 100 : 900) * OCTAVE;
    return octaves > LOG_OF_ONE - range && octaves < LOG_OF_ONE + range
               ? LANE(from_log(splat_int(octaves)), 0)
               : 1;
}

INLINE void seed_states(const Arguments *arguments, LaneState *state, int l, int d, const real *p,
                        const real *dp)
{
    lanes prepared[NONEMPTY(SHOAL_N_PARAMS)], f[TIME_SEED + 1 + SHOAL_N_SEEDS], out[MODEL_DIM];
    EACH_INDEX (i, SHOAL_N_PARAMS)
        prepared[i] = splat(p[i]);
    EACH_INDEX (j, SHOAL_N_SEEDS)
        f[TIME_SEED + 1 + j] = splat(dp[seeded_params[j]]);
    shoal_traced_initial_tangent(splat(0), prepared, prepared, state->hoisted, f, splat(0), prepared, out,
                                 out);
    EACH_MODEL_STATE (i) {
        const int slot = SHOAL_N_PARAMS + i;
        LANE(state->y[TANGENT(d, i)], l) = slot == slot_of(d) ? LANE(state->directions[d].scale, l)
                                           : source_of(arguments, slot) == FROM_MODEL ? LANE(out[i], l)
                                                                                      : 0;
    }
}

/* Follows the initial state. `p` are the prepared parameters. */
INLINE void begin_tangents(const Arguments *arguments, LaneState *state, int l, const real *p)
{
    EACH_DIRECTION(d)
    {
        Direction *direction = &state->directions[d];
        real dp[NONEMPTY(SHOAL_N_PARAMS)];
        LANE(direction->scale, l) = scale_of(arguments, state, l, slot_of(d));
        LANE(direction->t_end, l) = 0;
        direction->misfit[l] = 0;
        seed_params(arguments, state, l, d, 0, 0, dp);
        seed_states(arguments, state, l, d, p, dp);
        EACH_INDEX (f, SHOAL_N_FORCES) {
            const int param = force_scale_params[f];
            LANE(direction->force_scales[f], l) = param < 0 ? 0 : dp[param < 0 ? 0 : param];
        }
#if SHOAL_SCHEDULED
        EACH_INDEX (j, SHOAL_N_OPERANDS)
            LANE(direction->operands[j], l) = dp[operand_params[j]];
        EACH_INDEX (j, SHOAL_N_TARGET_PARAMS)
            LANE(direction->lasting[j], l) = target_params[j] == slot_of(d) ? LANE(direction->scale, l) : 0;
        EACH_INDEX (j, SHOAL_N_INFUSED)
            LANE(direction->infusions[j], l) = 0;
#endif
    }
}
#else
#define begin_tangents(arguments, state, l, p) (void)0
#endif

#endif
