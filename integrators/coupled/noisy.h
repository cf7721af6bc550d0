/* A fixed step of Euler and Maruyama, or of Heun, for a whole realisation: see coupled/explicit.h. Its stages
 * are increments. Each agent has the Brownian path that it has without coupling. */
#ifndef SHOAL_COUPLED_NOISY_H
#define SHOAL_COUPLED_NOISY_H

#include "coupled/field.h"
#include "noise/noise.h"
#include "state/clock.h"
#include "step/controller.h"

#define INCREMENTS (SHOAL_STRATONOVICH ? 2 : 1)
#define INTERPOLANT_WEIGHTS (INCREMENTS + 1)

TABLE double first_increment[] = {1};
TABLE double mean_increment[] = {1.0 / INCREMENTS, 1.0 / INCREMENTS};

INLINE Combination increments(const double *weights, int count)
{
    const Combination combination = {weights, count, splat(1), 0};
    return combination;
}

#define END_OF_STEP(step) increments(mean_increment, INCREMENTS)

/* The increment of each Wiener process over the step; or, for x below 1, how far it strays from a line there.
 */
INLINE void draw_for_agents(const Realisation *r, int32_t v, double x, lanes *dw)
{
    const LaneState *state = &r->state;
    const real root = root_of(LANE(state->clock.fixed_step, 0));
    Spread normals[NOISES + 1];
    SIMD_LANES (l) {
        Tree tree = tree_of(&r->arguments->launch, state, 0);
        tree.stream.point += (uint32_t)(v * LANES + l);
        EACH_INDEX (pair, NOISE_PAIRS) {
            real whole[2], part[2] = {0, 0};
            root_pair(&tree, SHOAL_FOR_INCREMENT, (uint32_t)pair, whole);
            if (x < 1)
                tree_value(&tree, (uint32_t)pair, position_of(&tree, x), part);
            EACH_INDEX (j, 2)
                normals[2 * pair + j].one[l] = x < 1 ? part[j] - (real)x * whole[j] : whole[j];
        }
    }
    EACH_INDEX (j, NOISES)
        dw[j] = splat(root) * normals[j].all;
}

/* Stores f h + G dw as a stage. */
REUSED void take_increment(Realisation *r, Combination from, Moment at, lanes h, double x, int stage)
{
    prepare_field(r, FOR_STAGE, from, at);
    EACH_TASK(task, &r->team, count_tasks(r))
    {
        Agents agents;
        lanes slope[MODEL_DIM], dw[NOISES], change[MODEL_DIM];
        take_agents(r, task, at, &agents);
        draw_for_agents(r, agents.v, x, dw);
        CALL_COUPLED(rhs, at, agents.y, agents.drives, splat(0), dw, slope, slope);
        if (SHOAL_HAS_NOISE)
            CALL_COUPLED(noise, at, agents.y, agents.drives, splat(0), dw, change, change);
        else
            CALL_COUPLED(diffusion, at, agents.y, agents.drives, splat(0), dw, change, change);
        EACH_MODEL_STATE (i)
            change[i] = fma_lanes(h, slope[i], SHOAL_HAS_NOISE ? change[i] : change[i] * dw[i % NOISES]);
        store_slope(r, &agents, stage, change);
    }
    wait_for_team(&r->team);
}

#define restart_steps(r, step) (void)0

INLINE void attempt_realisation(Realisation *r, Step *step)
{
    ints failed = splat_int(0);
    ROLLED
    for (int stage = 0; stage < INCREMENTS; stage++)
        take_increment(r, increments(first_increment, stage), stage ? step->end : step->begin, step->h, 1,
                       stage);
    EACH_AGENTS(v, r)
    {
        combine_rows(r, v, END_OF_STEP(step), step->y);
        failed =
            vselect_int(are_agents(r, v) & (nan_unless_finite(step->y) != splat(0)), splat_int(1), failed);
    }
    agree_on_largest(&r->team, &failed, 1);
    step->accepted = step->finite = failed == splat_int(0);
}

/* A straight line, and what the Brownian path does beside it. */
INLINE Combination interpolant_at(Realisation *r, const Step *step, double x, int first, double *weights)
{
    const double rounding = SHOAL_SINGLE ? 0x1p-11 : 0x1p-21;
    const int inside = x >= rounding && x <= 1 - rounding;
    if (inside)
        take_increment(r, increments(first_increment, 0), step->begin, splat(0), x, INCREMENTS);
    EACH_INDEX (j, INCREMENTS)
        weights[j] = x / INCREMENTS;
    weights[INCREMENTS] = 1;
    return (void)first, increments(weights, INCREMENTS + inside);
}

#endif
