/* White noise: gives each step its part of the lane's Brownian path.
 *
 * A fixed step is a whole interval. An adaptive step is a node of its segment's tree, so a rejected step
 * refines the same path, and nothing is stored. */
#ifndef SHOAL_NOISE_NOISE_H
#define SHOAL_NOISE_NOISE_H

#include "abi/brownian.h"
#include "state/clock.h"
#include "state/system.h"

#define NOISES SHOAL_N_WIENER
#define NOISE_PAIRS ((NOISES + 1) / 2)
#define NOISE_BLOCKS ((NOISES + 3) / 4)
#define INTERVALS ((int)INTERVALS_PER_BLOCK(NOISES))
#define TREE_DEPTH (SHOAL_ADAPTIVE ? ADAPTIVE_DEPTH : FIXED_DEPTH)
#define FINEST_LEVEL (SHOAL_SINGLE ? 23 : ADAPTIVE_DEPTH - 1) /* the clock must tell steps apart */
#define AREA_DEVIATION 0.28867513459481287                    /* of H over unit time: sqrt(1 / 12) */

INLINE Tree tree_of(const Launch *launch, const LaneState *state, int l)
{
    const Tree tree = {noise_stream(launch, state, l), (uint32_t)LANE(state->noise.interval, l), NOISES,
                       TREE_DEPTH};
    return tree;
}

INLINE void begin_noise(LaneState *state, int l)
{
    LANE(state->noise.interval, l) = LANE(state->noise.drawn_until, l) = 0;
}

INLINE void plan_noise(LaneState *state, int l)
{
    if (SHOAL_ADAPTIVE) {
        const int32_t log_h_min = log_of(LANE(state->clock.t_stop, l)) - FINEST_LEVEL * OCTAVE;
        LANE(state->noise.position, l) = 0;
        LANE(state->control.log_h_min, l) = log_h_min > 8 * OCTAVE ? log_h_min : 8 * OCTAVE;
    } else {
        LANE(state->clock.root_step, l) = root_of(LANE(state->clock.fixed_step, l));
    }
}

INLINE void leave_noise(LaneState *state, int l) { LANE(state->noise.interval, l) += SHOAL_ADAPTIVE; }

INLINE int noise_is_spent(const LaneState *state, int l)
{
    return SHOAL_ADAPTIVE && LANE(state->noise.interval, l) >= ADAPTIVE_INTERVALS;
}

/* Where the lane stands on its path. */
INLINE ints *noise_place(LaneState *state)
{
    return SHOAL_ADAPTIVE ? &state->noise.position : &state->noise.interval;
}

INLINE void hold_noise(LaneState *state, Step *step) { step->next_noise = *noise_place(state); }

INLINE void advance_noise(LaneState *state, const Step *step, mask accepted)
{
    *noise_place(state) = vselect_int(accepted, step->next_noise, *noise_place(state));
}

/* ---- Fixed steps ---- */

INLINE void draw_lane(const Launch *launch, const uint32_t *words, shoal_purpose purpose, uint32_t block,
                      Spread *z, int l)
{
    const shoal_stream stream = {launch->streams.noise_seed, words[l], words[LANES + l]};
    const Normals normals = four_normals(stream, purpose, block, words[2 * LANES + l] / INTERVALS);
    EACH_INDEX (j, 4)
        z[j].one[l] = normals.z[j];
}

INLINE void draw_intervals(const Launch *launch, const LaneState *state, shoal_purpose purpose,
                           lanes *normals)
{
    uint32_t words[3 * LANES];
    SIMD_LANES (l) {
        words[l] = (uint32_t)LANE(state->point, l);
        words[LANES + l] = (uint32_t)LANE(state->repeat, l);
        words[2 * LANES + l] = (uint32_t)LANE(state->noise.interval, l);
    }
#if NOISE_BLOCKS <= (ON_GPU ? 8 : 1)
    UNROLLED
#endif
    for (int block = 0; block < NOISE_BLOCKS; block++) {
        Spread z[4];
        SIMD_LANES (l)
            draw_lane(launch, words, purpose, (uint32_t)block, z, l);
        EACH_INDEX (j, 4)
            normals[4 * block + j] = z[j].all;
    }
}

INLINE lanes this_interval(ints interval, const lanes *normals, int j)
{
    const mask odd = (interval & splat_int(1)) != splat_int(0),
               late = (interval & splat_int(2)) != splat_int(0);
    if (INTERVALS == 4)
        return vselect(late, vselect(odd, normals[3], normals[2]), vselect(odd, normals[1], normals[0]));
    return INTERVALS == 2 ? vselect(odd, normals[2 + j % 2], normals[j % 2]) : normals[j];
}

INLINE void draw_fixed(const Launch *launch, LaneState *state, Step *step, int with_area)
{
    const int known = step->phase != ANY_PHASE;
    const ints interval = known ? splat_int(step->phase) : state->noise.interval;
    if (INTERVALS == 1 ||
        (known ? step->phase == 0 : any_lane(state->noise.interval >= state->noise.drawn_until))) {
        draw_intervals(launch, state, SHOAL_FOR_INCREMENT, state->noise.normals);
        if (with_area)
            draw_intervals(launch, state, SHOAL_FOR_AREA, state->noise.areas);
        state->noise.drawn_until = (state->noise.interval | splat_int(INTERVALS - 1)) + splat_int(1);
    }
    step->next_noise = state->noise.interval + splat_int(1);
    step->root_length = state->clock.root_step;
    EACH_INDEX (j, NOISES) {
        step->dw[j] = step->root_length * this_interval(interval, state->noise.normals, j);
        if (with_area)
            step->area[j] = step->root_length * splat((real)AREA_DEVIATION) *
                            this_interval(interval, state->noise.areas, j);
    }
}

/* ---- Adaptive steps ---- */

/* step_end() for an adaptive step: the largest node that begins here and is no longer than log_h
 * allows. */
INLINE lanes node_end(const Launch *launch, const LaneState *state, Step *step)
{
    const ints wanted =
        (log_lanes(state->clock.t_stop) - bounded_log_h(launch, state) + splat_int(OCTAVE - 1)) >>
        OCTAVE_BITS;
    lanes end = splat(0);
    step->length = splat(0);
    step->level = step->next_noise = splat_int(0);
    EACH_LANE_IN (l, state->live) {
        const uint32_t position = (uint32_t)LANE(state->noise.position, l);
        const int level =
            LARGER(level_of(position), LANE(wanted, l) < FINEST_LEVEL ? (int)LANE(wanted, l) : FINEST_LEVEL);
        const uint32_t width = 1U << (POSITION_BITS - level);
        LANE(step->level, l) = level;
        LANE(step->next_noise, l) = (int32_t)(position + width);
        LANE(step->length, l) = (real)width * (real)0x1p-31 * LANE(state->clock.t_stop, l);
        LANE(end, l) = (real)(position + width) * (real)0x1p-31 * LANE(state->clock.t_stop, l);
    }
    return end;
}

INLINE void draw_adaptive(const Launch *launch, const LaneState *state, Step *step)
{
    step->root_length = splat(1);
    EACH_INDEX (j, NOISES)
        step->dw[j] = step->area[j] = splat(0);
    EACH_LANE_IN (l, state->live) {
        const Tree tree = tree_of(launch, state, l);
        const real root = root_of(LANE(step->length, l));
        LANE(step->root_length, l) = root;
        ROLLED
        for (int pair = 0; pair < NOISE_PAIRS; pair++) {
            const TreeNode node = tree_node(&tree, (uint32_t)pair, (uint32_t)LANE(state->noise.position, l),
                                            (int)LANE(step->level, l));
            EACH_INDEX (j, NOISES) {
                if (j / 2 == pair) {
                    LANE(step->dw[j], l) = root * node.w[j % 2];
                    LANE(step->area[j], l) = root * (real)AREA_DEVIATION * node.area[j % 2];
                }
            }
        }
    }
}

/* Fills step->dw and step->root_length, and step->area (H) if asked. */
INLINE void draw_noise(const Launch *launch, LaneState *state, Step *step, int with_area)
{
    if (SHOAL_ADAPTIVE)
        draw_adaptive(launch, state, step);
    else
        draw_fixed(launch, state, step, with_area);
}

/* ---- Between steps ---- */

/* G dw, with G at the start of one lane's step. */
INLINE void noise_at_start(const LaneState *state, const Step *step, int l, const real *dw, real *noise_term)
{
    real y[MODEL_DIM], p[NONEMPTY(SHOAL_N_PARAMS)];
    EACH_MODEL_STATE (i)
        y[i] = LANE(state->y[i], l);
    params_of(state, l, LANE(state->clock.t_offset, l), p);
    evaluate(NOISE_PRODUCT, LANE(step->begin.t, l), y, p, dw, noise_term);
}

/* Adds to the straight line what the Brownian path does at a fraction `x` of the step. */
INLINE void add_bridge(const Launch *launch, const LaneState *state, const Step *step, int l, double x,
                       real *y)
{
    const double rounding = SHOAL_SINGLE && !SHOAL_ADAPTIVE ? 0x1p-11 : 0x1p-21;
    if (x < rounding || x > 1 - rounding)
        return;
    const Tree tree = tree_of(launch, state, l);
    const uint32_t from = SHOAL_ADAPTIVE ? (uint32_t)LANE(state->noise.position, l) : 0;
    const uint32_t to =
        position_of(&tree, SHOAL_ADAPTIVE ? (LANE(state->clock.t_offset, l) + x * LANE(step->length, l)) /
                                                LANE(state->clock.t_stop, l)
                                          : x);
    const real root = SHOAL_ADAPTIVE ? root_of(LANE(state->clock.t_stop, l)) : LANE(step->root_length, l);
    real dw[NOISES], noise_term[MODEL_DIM];
    EACH_INDEX (j, NOISES)
        dw[j] = -(real)x * LANE(step->dw[j], l);
    ROLLED
    for (int turn = 0; turn < (1 + SHOAL_ADAPTIVE) * NOISE_PAIRS; turn++) {
        const int pair = turn % NOISE_PAIRS, ending = turn < NOISE_PAIRS;
        real w[2];
        tree_value(&tree, (uint32_t)pair, ending ? to : from, w);
        EACH_INDEX (j, NOISES)
            dw[j] += j / 2 != pair ? 0 : ending ? root * w[j % 2] : -root * w[j % 2];
    }
    noise_at_start(state, step, l, dw, noise_term);
    EACH_MODEL_STATE (i)
        y[i] += noise_term[i];
}

/* The stepper's build_dense_output(): a straight line. */
INLINE void build_dense_output(const Arguments *arguments, const LaneState *state, Step *step)
{
    EACH_STATE (i)
        step->dense_output[0][i] = step->y[i] - state->y[i];
    (void)arguments;
}

PER_MODEL void noise_product(const LaneState *state, Moment at, const lanes *y, const lanes *dw,
                             lanes *noise_term)
{
    evaluate_lanes(NOISE_PRODUCT, state, at, y, dw, noise_term);
}

#endif
