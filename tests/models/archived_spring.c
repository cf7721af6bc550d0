/* A damped spring with an event and an observable. With `blow` above zero it fails. */
#include <shoal/model.h>

#ifndef DRAG
#define DRAG 0.125
#endif

SHOAL_STATES(x, v);
SHOAL_PARAMS(k, push, blow);
SHOAL_OBSERVABLES(energy);
SHOAL_EVENTS(centre);

void defaults(Params *p) { p->k = 4; }

void initial(const Params *p, State *s) { s->x = 1; }

void rhs(real t, const State *s, const Params *p, State *d)
{
    d->x = s->v + p->blow * s->x * s->x;
    d->v = p->push - p->k * s->x - (real)DRAG * s->v;
}

void observe(real t, const State *s, const Params *p, Observables *o)
{
    o->energy = (s->v * s->v + p->k * s->x * s->x) / 2;
}

void events(real t, const State *s, const Params *p, Events *g) { g->centre = s->x; }
