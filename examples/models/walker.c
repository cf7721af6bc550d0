/* A random walk in the plane. It ends where it first leaves the unit disc. */
#include <shoal/model.h>

SHOAL_STATES(x, y);
SHOAL_EVENTS(rim);

void diffusion(real t, const State *s, const Params *p, State *g) { g->x = g->y = 1; }

void events(real t, const State *s, const Params *p, Events *g)
{
    g->rim = sqrt(s->x * s->x + s->y * s->y) - 1;
}

int on_event(real t, State *s, const Params *p, const Events *crossed) { return SHOAL_STOP; }
