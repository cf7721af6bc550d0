/* SRA1: strong order 1.5 for noise that does not depend on the state. */
#include "stochastic/roessler.h"

INLINE void propose(const Arguments *arguments, Pack *pack, Step *step)
{
    lanes mean[NOISES], slope[DIM], early[DIM], late[DIM], kick[DIM];
    draw_noise(&arguments->launch, pack, step, 1);
    EACH_INDEX (j, NOISES)
        mean[j] = mean_displacement(step, j);
    derivative(pack, step->begin, pack->y, slope);
    noise_product(pack, step->begin, pack->y, mean, early);
    noise_product(pack, step->end, pack->y, mean, late);
    noise_product(pack, step->end, pack->y, step->dw, kick);
    two_stage_drift(pack, step, slope, late);
    EACH_STATE (i) {
        step->y[i] += kick[i] + (early[i] - late[i]);
        step->error[i] = abs_lanes(step->error[i]) + abs_lanes(early[i] - late[i]);
    }
}
