/* What one lane needs of the model between steps: the rates of its states, and algebraic states that satisfy
 * their equations. */
#ifndef SHOAL_STEP_INSTANT_H
#define SHOAL_STEP_INSTANT_H

#include "step/controller.h"
#include "step/dense_output.h"

/* What is needed in many places, but seldom, is compiled once. It gets a copy of the lane's part that the
 * model reads, since taking the address of the lane itself would take that out of a GPU's registers. */
#define AT_INSTANTS (SENSITIVITIES || SHOAL_HAS_ALGEBRAIC)

INLINE void detach(const LaneState *state, LaneState *copy)
{
    EACH_INDEX (i, SHOAL_N_PARAMS)
        copy->params[i] = state->params[i];
#if SHOAL_TRACED
    EACH_INDEX (i, SHOAL_N_HOISTED)
        copy->hoisted[i] = state->hoisted[i];
#endif
#if SHOAL_N_FORCES
    copy->forcing = state->forcing;
#endif
#if SHOAL_SCHEDULED
    EACH_INDEX (j, SHOAL_N_INFUSED)
        copy->schedule.rates[j] = state->schedule.rates[j];
#endif
    EACH_DIRECTION(d)
    copy->directions[d] = state->directions[d];
}

INLINE const Arguments *arguments_of(const Launch *launch) { return (const Arguments *)launch; }

INLINE Moment moment_of(const Sample *sample)
{
    const Moment moment = {splat((real)sample->time), splat(sample->t_offset)};
    return moment;
}

INLINE void splat_sample(const Sample *sample, lanes *y)
{
    EACH_STATE (i)
        y[i] = splat(sample->y[i]);
}

/* What solving for the algebraic states did. */
enum { UNMOVED, MOVED, UNSOLVED };

#if SHOAL_HAS_ALGEBRAIC
#include "step/constraints.h"
#else
INLINE void rates_of_states(const Launch *launch, LaneState *state, int l, const Sample *sample, real *rates)
{
    lanes y[LOCAL_DIM], slope[MODEL_DIM];
    splat_sample(sample, y);
    model_slope(state, moment_of(sample), y, slope);
    EACH_MODEL_STATE (i)
        rates[i] = LANE(slope[i], l);
    (void)launch;
}
#endif

#if AT_INSTANTS
OUTLINED void detached_rates(const Launch *launch, LaneState *state, int l, const Sample *sample, real *rates)
{
    rates_of_states(launch, state, l, sample, rates);
}
#endif

/* The derivative of each of the model's states by time, that of an algebraic one too. */
INLINE void slope_at(const Launch *launch, const LaneState *state, int l, const Sample *sample, real *slope)
{
#if AT_INSTANTS
    LaneState copy;
    const Sample own = *sample;
    real rates[MODEL_DIM];
    detach(state, &copy);
    detached_rates(launch, &copy, l, &own, rates);
    EACH_MODEL_STATE (i)
        slope[i] = rates[i];
#else
    rates_of_states(launch, (LaneState *)state, l, sample, slope);
#endif
}

/* Corrects a sample's algebraic states and their tangents, or fails the trajectory. Returns whether they have
 * jumped. */
INLINE int make_consistent(const Launch *launch, LaneState *state, int l, Sample *sample)
{
#if SHOAL_HAS_ALGEBRAIC
    LaneState copy;
    Sample own = *sample;
    detach(state, &copy);
    const int outcome = solve_constraints(launch, &copy, l, &own);
    if (outcome == UNSOLVED)
        state->traj[l].status = STATUS_NON_FINITE;
    else
        *sample = own;
    return outcome == MOVED;
#else
    return (void)launch, (void)state, (void)l, (void)sample, 0;
#endif
}

INLINE void take_sample(LaneState *state, int l, const Sample *sample)
{
    EACH_STATE (i)
        LANE(state->y[i], l) = sample->y[i];
}

/* The same for the lane as it stands. */
INLINE int make_present_consistent(const Launch *launch, LaneState *state, int l, double time)
{
    if (!SHOAL_HAS_ALGEBRAIC || state->traj[l].status != STATUS_PENDING)
        return 0;
    Sample sample;
    sample_present(state, l, time, &sample);
    const int jumped = make_consistent(launch, state, l, &sample);
    take_sample(state, l, &sample);
    return jumped;
}

#endif
