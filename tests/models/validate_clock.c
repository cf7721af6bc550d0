/* A state so plain that steps grow without limit, while what is watched swings many times in each. */
#include <shoal/model.h>

SHOAL_STATES(x, ticks);
SHOAL_PARAMS(level, jump);
SHOAL_OBSERVABLES(square, above);
SHOAL_EVENTS(tick);

void rhs(real t, const State *s, const Params *p, State *d) { d->x = 1; }

void observe(real t, const State *s, const Params *p, Observables *o)
{
    o->square = sin(s->x) * sin(s->x);
    o->above = sin(s->x) > p->level;
}

void events(real t, const State *s, const Params *p, Events *g) { g->tick = sin(M_PI * t); }

int on_event(real t, State *s, const Params *p, const Events *crossed)
{
    s->ticks += p->jump;
    return SHOAL_CONTINUE;
}
