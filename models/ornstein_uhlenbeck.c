/* The Ornstein-Uhlenbeck process: dx = theta (mu - x) dt + sigma dW. */
#include <shoal/model.h>

SHOAL_STATES(x);
SHOAL_PARAMS(theta, mu, sigma);

void defaults(Params *p)
{
    p->theta = 1;
    p->sigma = 1;
}

void rhs(real t, const State *s, const Params *p, State *d) { d->x = p->theta * (p->mu - s->x); }

void diffusion(real t, const State *s, const Params *p, State *g) { g->x = p->sigma; }
