/* A mass on a damped spring that bounces off a floor, with events in each direction and an observable. */
#include <shoal/model.h>

SHOAL_STATES(h, v);
SHOAL_PARAMS(gravity, spring, drag, restitution, shaking, ground);
SHOAL_OBSERVABLES(energy);
SHOAL_EVENTS(bounce, apex, halfway);

void defaults(Params *p)
{
    p->gravity = 8;
    p->spring = 2;
    p->drag = (real)0.0625;
    p->restitution = (real)0.9375;
}

void initial(const Params *p, State *s) { s->h = 1; }

void rhs(real t, const State *s, const Params *p, State *d)
{
    d->h = s->v;
    d->v = p->shaking - p->gravity - p->spring * s->h - p->drag * s->v;
}

void observe(real t, const State *s, const Params *p, Observables *o)
{
    o->energy = (s->v * s->v + p->spring * s->h * s->h) / 2 + p->gravity * s->h;
}

void events(real t, const State *s, const Params *p, Events *g)
{
    g->bounce = s->h - p->ground;
    g->apex = s->v;
    g->halfway = s->h - (real)0.5;
}

void event_directions(Events *direction) { direction->apex = -1; }

int on_event(real t, State *s, const Params *p, const Events *crossed)
{
    if (crossed->bounce != 0)
        s->v *= -p->restitution;
    return SHOAL_CONTINUE;
}
