/* Wealth grows as geometric Brownian motion, and agents who meet hand each other a share of it. */
#include <shoal/model.h>

SHOAL_STATES(w);
SHOAL_PARAMS(mu, sigma,
             share); /* growth rate; volatility; the share of its wealth that an agent hands over */

void defaults(Params *p)
{
    p->mu = (real)0.02;
    p->sigma = (real)0.3;
    p->share = (real)0.05;
}

void initial(const Params *p, State *s) { s->w = 1; }

void rhs(real t, const State *s, const Params *p, State *d) { d->w = p->mu * s->w; }

void diffusion(real t, const State *s, const Params *p, State *g) { g->w = p->sigma * s->w; }

void exchange(State *a, State *b, const Params *pa, const Params *pb, Random *rng)
{
    const real flow = pa->share * a->w - pb->share * b->w;
    a->w -= flow;
    b->w += flow;
}
