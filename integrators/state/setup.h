/* Gives a lane the parameters and initial state of a work item. */
#ifndef SHOAL_STATE_SETUP_H
#define SHOAL_STATE_SETUP_H

#include "state/equations.h"
#include "state/layout.h"

#define PREPARES_EACH_STAGE (SHOAL_N_FORCES || SHOAL_COUPLED_RUN)

INLINE real input_value(const Arguments *arguments, const TrajectoryState *traj, int slot)
{
    const Launch *launch = &arguments->launch;
    const int source = source_of(arguments, slot);
    if (SHOAL_NETWORK && source >= FROM_AGENT_COLUMN_0)
        return (real)launch
            ->agent_inputs[(int64_t)traj->item * launch->agent_input_count + (source - FROM_AGENT_COLUMN_0)];
    return source >= 0 ? (real)launch->inputs[row_of(launch, traj) * input_count(launch) + source]
                       : arguments->values[slot];
}

/* Leaves the prepared parameters in `p` too. `scheduled` is NULL, or the values of the schedule's targets. */
INLINE void set_params(const Arguments *arguments, LaneState *state, int l, real *p, const real *scheduled)
{
    EACH_INDEX (i, SHOAL_N_PARAMS)
        p[i] = input_value(arguments, &state->traj[l], i);
#if SHOAL_SCHEDULED
    EACH_INDEX (j, SHOAL_N_TARGET_PARAMS)
        p[target_params[j]] = scheduled ? scheduled[j] : p[target_params[j]];
#endif
    (void)scheduled;
    EACH_INDEX (i, PREPARES_EACH_STAGE ? SHOAL_N_PARAMS : 0)
        LANE(state->params[i], l) = p[i];
    prepare_params(p);
    EACH_INDEX (i, PREPARES_EACH_STAGE ? 0 : SHOAL_N_PARAMS)
        LANE(state->params[i], l) = p[i];
#if SHOAL_TRACED
    shoal_traced_hoist(state->params, state->hoisted);
#endif
}

INLINE void load_state(LaneState *state, int l, const double *stored)
{
    EACH_MODEL_STATE (i)
        LANE(state->y[i], l) = (real)stored[(int64_t)state->traj[l].item * MODEL_DIM + i];
}

INLINE void set_initial_state(const Arguments *arguments, LaneState *state, int l, const real *p)
{
    real y[MODEL_DIM];
    EACH_MODEL_STATE (i)
        y[i] = 0;
#if SHOAL_HAS_INITIAL
    initial((const Params *)p, (State *)y);
#endif
    (void)p;
    EACH_MODEL_STATE (i) {
        const int slot = SHOAL_N_PARAMS + i;
        LANE(state->y[i], l) =
            source_of(arguments, slot) == FROM_MODEL ? y[i] : input_value(arguments, &state->traj[l], slot);
    }
}

INLINE void set_stream(const Launch *launch, LaneState *state, int l)
{
    if (SHOAL_N_WIENER || SHOAL_N_FORCES) {
        const TrajectoryState *traj = &state->traj[l];
        const shoal_stream stream =
            stream_of(&launch->streams, 0, launch->first + row_of(launch, traj), agent_of(launch, traj));
        LANE(state->point, l) = (int32_t)stream.point;
        LANE(state->repeat, l) = (int32_t)stream.repeat;
    }
}

INLINE int state_is_finite(const LaneState *state, int l)
{
    int finite = 1;
    EACH_MODEL_STATE (i)
        finite &= is_finite(LANE(state->y[i], l));
    return finite;
}

#endif
