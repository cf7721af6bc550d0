/* Two agents pool their wealth and divide it at random, which leads to the exponential law. */
#include <shoal/model.h>

SHOAL_STATES(w);

void initial(const Params *p, State *s) { s->w = 1; }

void exchange(State *a, State *b, const Params *pa, const Params *pb, Random *rng)
{
    const real pool = a->w + b->w;
    a->w = shoal_uniform(rng) * pool;
    b->w = pool - a->w;
}
