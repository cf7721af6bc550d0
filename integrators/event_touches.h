/* Events that a noisy path meets between two steps that both end on one side.
 *
 * A Brownian bridge from g0 to g1, of variance v over the step, touches zero with probability exp(-2 g0 g1 /
 * v). */
#ifndef SHOAL_EVENT_TOUCHES_H
#define SHOAL_EVENT_TOUCHES_H

#include "event_arming.h"

#define NO_TOUCH 2

typedef struct Touches {
    real at[EVENTS]; /* a fraction of the step, or NO_TOUCH */
    real variance[EVENTS];
} Touches;

#if SHOAL_N_WIENER
/* What one standard deviation of noise j does to the state, and to each event. */
INLINE void noise_response(const Pack *pack, const Step *step, int l, const Probe *probe, int j, real *kick,
                           real *response)
{
    real dw[NOISES];
    Probe moved = *probe;
    EACH_INDEX (i, NOISES)
        dw[i] = i == j ? LANE(step->root_length, l) : 0;
    kick_at_start(pack, step, l, dw, kick);
    EACH_STATE (i)
        moved.sample.y[i] += kick[i];
    evaluate_at(EVENT_VALUES, &moved.sample, moved.g);
    EACH_INDEX (e, EVENTS)
        response[e] = moved.g[e] - probe->g[e];
}

INLINE void find_touches(const Launch *launch, const Pack *pack, const Step *step, int l, const Probe *start,
                         const Probe *end, Touches *touches)
{
    EACH_INDEX (e, EVENTS)
        touches->variance[e] = 0;
    for (int j = 0; j < NOISES; j++) {
        real kick[DIM], response[EVENTS];
        noise_response(pack, step, l, start, j, kick, response);
        EACH_INDEX (e, EVENTS)
            touches->variance[e] = fused(response[e], response[e], touches->variance[e]);
    }
    EACH_INDEX (e, EVENTS) {
        const real side = LANE(pack->sides[e], l), g0 = start->g[e] * side, g1 = end->g[e] * side;
        touches->at[e] = NO_TOUCH;
        /* Beyond this, the chance is below the 2^-33 that a draw resolves. */
        if (is_wanted(e, side) && g0 > 0 && g1 > 0 && 2 * g0 * g1 < 23 * touches->variance[e]) {
            const shoal_block bits = shoal_draw(noise_stream(launch, pack, l), SHOAL_FOR_CROSSING,
                                                (uint32_t)e, (uint64_t)LANE(pack->attempts, l));
            const float exponent = -shoal_log_f32(shoal_fma_f32((float)bits.word[0], 0x1p-32F, 0x1p-33F));
            if (2 * g0 * g1 < (real)exponent * touches->variance[e])
                touches->at[e] = g0 / (g0 + g1);
        }
    }
}

/* Moves the state along the noise to where the touched event is zero. */
INLINE void move_onto_zero(const Pack *pack, const Step *step, int l, const real *touched, Probe *probe)
{
    real way[DIM], norm = 0, distance = 0;
    EACH_STATE (i)
        way[i] = 0;
    ROLLED
    for (int j = 0; j < NOISES; j++) {
        real kick[DIM], response[EVENTS], slope = 0;
        noise_response(pack, step, l, probe, j, kick, response);
        EACH_INDEX (e, EVENTS) {
            slope = touched[e] != 0 ? response[e] : slope;
            distance = touched[e] != 0 ? probe->g[e] : distance;
        }
        norm = fused(slope, slope, norm);
        EACH_STATE (i)
            way[i] = fused(slope, kick[i], way[i]);
    }
    EACH_STATE (i)
        probe->sample.y[i] -= norm > 0 ? distance / norm * way[i] : 0;
    evaluate_at(EVENT_VALUES, &probe->sample, probe->g);
}
#else
#define find_touches(launch, pack, step, l, start, end, touches) (void)0
#define move_onto_zero(pack, step, l, touched, probe) (void)0
#endif

#endif
