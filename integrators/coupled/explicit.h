/* An explicit Runge-Kutta step of a whole realisation. Each kind of step has these three functions:
 * - restart_steps() begins a segment.
 * - attempt_realisation() leaves the new state in the rows of the stage, and tests it.
 * - interpolant_at() gives the state at a fraction of an accepted step. `first` tells the step's first call.
 * END_OF_STEP gives the new state again. */
#ifndef SHOAL_COUPLED_EXPLICIT_H
#define SHOAL_COUPLED_EXPLICIT_H

#include "coupled/field.h"
#include "state/clock.h"
#include "step/controller.h"

#define INTERPOLANT_WEIGHTS DENSE_STAGES

INLINE Combination stage_combination(const Step *step, int stage)
{
    const Combination combination = {0, stage, step->h, 1};
    return combination;
}

#define END_OF_STEP(step) stage_combination(step, STAGES)

REUSED void take_stages(Realisation *r, const Step *step, int first, int end)
{
    ROLLED
    for (int stage = first; stage < end; stage++) {
        const Moment at = moment_in(step, rk_c[stage]);
        prepare_field(r, FOR_STAGE, stage_combination(step, stage), at);
        EACH_TASK(task, &r->team, count_tasks(r))
        {
            Agents agents;
            lanes slope[MODEL_DIM];
            take_agents(r, task, at, &agents);
            CALL_COUPLED(rhs, at, agents.y, agents.drives, splat(0), agents.y, slope, slope);
            store_slope(r, &agents, stage, slope);
        }
        wait_for_team(&r->team);
    }
}

/* The level of a value that is not finite. */
#define BEYOND_LEVELS (1 << 28)

INLINE ints raise_level(const Realisation *r, int32_t v, ints largest, ints level, mask finite)
{
    return vselect_int(are_agents(r, v),
                       vmax_int(largest, vselect_int(finite, level, splat_int(BEYOND_LEVELS))), largest);
}

INLINE void restart_steps(Realisation *r, Step *step)
{
    LaneState *state = &r->state;
    const int beginning = SHOAL_ADAPTIVE && LANE(state->control.log_h, 0) == NO_LOG_H;
    if (!FSAL && !beginning)
        return;
    step->begin = step->end = moment_at(&r->arguments->launch, state, state->clock.t_offset);
    step->h = step->length = splat(0);
    take_stages(r, step, 0, 1);
    if (!beginning)
        return;
    ints levels[2] = {splat_int(-BEYOND_LEVELS), splat_int(-BEYOND_LEVELS)};
    EACH_AGENTS(v, r)
    {
        lanes y[MODEL_DIM], slope[MODEL_DIM];
        load_rows(r, STATE_ROW(0), v, y);
        load_rows(r, SLOPE_ROW(0, 0), v, slope);
        const Pace own = pace_of(r->arguments, y, slope);
        levels[0] = raise_level(r, v, levels[0], own.size, own.finite);
        levels[1] = raise_level(r, v, levels[1], own.speed, own.finite);
    }
    agree_on_largest(&r->team, levels, 2);
    const mask finite = levels[0] < splat_int(BEYOND_LEVELS);
    const Pace pace = {vselect_int(finite, levels[0], splat_int(0)), levels[1], finite};
    state->control.log_h = first_log_h(r->arguments, state, pace);
}

INLINE void estimate_errors(const Realisation *r, int32_t v, const double *weights, lanes length,
                            lanes *errors)
{
    sum_known_slopes(r, v, weights, SHOAL_ADAPTIVE ? STAGES + FSAL : 0, errors);
    EACH_MODEL_STATE (i)
        errors[i] = abs_lanes(errors[i] * length);
}

INLINE void attempt_realisation(Realisation *r, Step *step)
{
#ifdef COARSE_ERROR
    enum { LEVELS = SHOAL_ADAPTIVE ? 3 : 1 };
#else
    enum { LEVELS = 1 };
#endif
    ints levels[3] = {splat_int(-BEYOND_LEVELS), splat_int(-BEYOND_LEVELS), splat_int(-BEYOND_LEVELS)};
    take_stages(r, step, FSAL, STAGES + FSAL);
    EACH_AGENTS(v, r)
    {
        if (FSAL)
            load_rows(r, STAGE_ROW(0), v, step->y);
        else
            combine_rows(r, v, END_OF_STEP(step), step->y);
        estimate_errors(r, v, rk_e, step->length, step->error);
#ifdef COARSE_ERROR
        estimate_errors(r, v, rk_e_coarse, step->length, step->coarse_error);
#endif
        const ErrorLevels own = levels_of(r->arguments, step);
        EACH_INDEX (k, LEVELS)
            levels[k] = raise_level(r, v, levels[k],
                                    k == 0   ? own.fine
                                    : k == 1 ? own.coarse
                                             : own.unstable,
                                    own.finite);
    }
    agree_on_largest(&r->team, levels, LEVELS);
    const ErrorLevels all = {levels[0], levels[1], levels[2], levels[0] < splat_int(BEYOND_LEVELS)};
    if (SHOAL_ADAPTIVE)
        test_levels(r->arguments, &r->state, step, all);
    else
        step->accepted = step->finite = all.finite;
}

INLINE Combination interpolant_at(Realisation *r, const Step *step, double x, int first, double *weights)
{
    if (first)
        take_stages(r, step, STAGES + FSAL, DENSE_STAGES);
    EACH_INDEX (j, DENSE_STAGES) {
        weights[j] = 0;
        EACH_INDEX (m, DENSE_DEGREE)
            weights[j] =
                (weights[j] + rk_dense[DENSE_DEGREE - 1 - m][j]) * ((DENSE_DEGREE - m) % 2 ? x : 1 - x);
    }
    const Combination combination = {weights, DENSE_STAGES, step->h, 0};
    return combination;
}

#endif
