/* Roessler's system, which doubles its period on the way to chaos as c grows. */
#include <shoal/model.h>

SHOAL_STATES(x, y, z);
SHOAL_PARAMS(a, b, c);
SHOAL_EVENTS(peak);

void defaults(Params *p)
{
    p->a = p->b = (real)0.2;
    p->c = (real)5.7;
}

void initial(const Params *p, State *s) { s->x = 1; }

void rhs(real t, const State *s, const Params *p, State *d)
{
    d->x = -s->y - s->z;
    d->y = s->x + p->a * s->y;
    d->z = p->b + s->z * (s->x - p->c);
}

/* x has a maximum where its rate falls through zero. */
void events(real t, const State *s, const Params *p, Events *g) { g->peak = -s->y - s->z; }

void event_directions(Events *direction) { direction->peak = -1; }
