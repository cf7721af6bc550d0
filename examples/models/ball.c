/* A ball that bounces on a floor. */
#include <shoal/model.h>

SHOAL_STATES(h, v);
SHOAL_PARAMS(restitution, level);
SHOAL_EVENTS(floor);

void defaults(Params *p)
{
    p->restitution = (real)0.5;
    p->level = -1;
}

void initial(const Params *p, State *s) { s->v = 1; }

void rhs(real t, const State *s, const Params *p, State *d)
{
    d->h = s->v;
    d->v = (real)-9.8;
}

void events(real t, const State *s, const Params *p, Events *g) { g->floor = s->h - p->level; }
void event_directions(Events *direction) { direction->floor = -1; }

int on_event(real t, State *s, const Params *p, const Events *crossed)
{
    s->v *= -p->restitution;
    return SHOAL_CONTINUE;
}
