/* Values that are hard to average, and trajectories that end early. x stays at offset + spread * u * size.
 * y' = growth * y^2 blows up at t = 1 / growth, and the clock passes 0 once in every 1 / rate. */
#include <shoal/model.h>

SHOAL_STATES(x, y, clock);
SHOAL_PARAMS(offset, spread, u, size, growth, rate);
SHOAL_OBSERVABLES(inverse);
SHOAL_EVENTS(tick);

void defaults(Params *p) { p->spread = p->size = 1; }

void initial(const Params *p, State *s)
{
    s->x = p->offset + p->spread * p->u * p->size;
    s->y = 1;
    s->clock = -1;
}

void rhs(real t, const State *s, const Params *p, State *d)
{
    d->y = p->growth * s->y * s->y;
    d->clock = p->rate;
}

void observe(real t, const State *s, const Params *p, Observables *o) { o->inverse = 1 / s->x; }
void events(real t, const State *s, const Params *p, Events *g) { g->tick = s->clock; }

int on_event(real t, State *s, const Params *p, const Events *crossed)
{
    s->clock = -1;
    return SHOAL_CONTINUE;
}
