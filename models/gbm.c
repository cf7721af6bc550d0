/* Geometric Brownian motion: dx = mu x dt + sigma x dW. */
#include <shoal/model.h>

SHOAL_STATES(x);
SHOAL_PARAMS(mu, sigma);

void defaults(Params *p)
{
    p->mu = 1;
    p->sigma = (real)0.5;
}

void initial(const Params *p, State *s) { s->x = 1; }

void rhs(real t, const State *s, const Params *p, State *d) { d->x = p->mu * s->x; }

void diffusion(real t, const State *s, const Params *p, State *g) { g->x = p->sigma * s->x; }
