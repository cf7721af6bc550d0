/* Each agent is a whole population of its own, and each of its games is one generation. */
#include <shoal/model.h>

typedef Random Source;
static real draw(Random *rng) { return shoal_uniform(rng); }
#include "jaya.h"

SHOAL_STATES(x[JAYA_SIZE], started);

void exchange(State *a, State *b, const Params *pa, const Params *pb, Random *rng)
{
    if (a->started == 0)
        jaya_start(a->x, rng);
    a->started = 1;
    jaya_generation(a->x, rng);
}
