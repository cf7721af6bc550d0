/* A leaky integrate-and-fire neuron: dv = (current - v) dt + sigma dW. At v = 1 it fires, and starts again
 * from 0. Time counts the membrane's time constants. */
#include <shoal/model.h>

SHOAL_STATES(v);
SHOAL_PARAMS(current, sigma);
SHOAL_EVENTS(spike);

void rhs(real t, const State *s, const Params *p, State *d) { d->v = p->current - s->v; }

void diffusion(real t, const State *s, const Params *p, State *g) { g->v = p->sigma; }

void events(real t, const State *s, const Params *p, Events *g) { g->spike = s->v - 1; }

int on_event(real t, State *s, const Params *p, const Events *crossed)
{
    s->v = 0;
    return SHOAL_CONTINUE;
}
