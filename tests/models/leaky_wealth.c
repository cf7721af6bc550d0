/* Wealth relaxes towards an income between games, which split it at random. */
#include <shoal/model.h>

SHOAL_STATES(w);
SHOAL_PARAMS(rate, income);

void defaults(Params *p) { p->rate = 1; }

void initial(const Params *p, State *s) { s->w = 1; }

void rhs(real t, const State *s, const Params *p, State *d) { d->w = p->income - p->rate * s->w; }

void exchange(State *a, State *b, const Params *pa, const Params *pb, Random *rng)
{
    const real pool = a->w + b->w;
    a->w = shoal_uniform(rng) * pool;
    b->w = pool - a->w;
}
