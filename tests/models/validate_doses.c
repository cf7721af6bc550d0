/* Three doses at given times, by an event and a counter. */
#include <shoal/model.h>

SHOAL_STATES(a, given, k);
SHOAL_PARAMS(when[3]);
SHOAL_EVENTS(dose);

void rhs(real t, const State *s, const Params *p, State *d) { d->a = -0.2 * s->a; }

void events(real t, const State *s, const Params *p, Events *g)
{
    g->dose = s->k < 3 ? t - p->when[(int)s->k] : -1;
}

int on_event(real t, State *s, const Params *p, const Events *crossed)
{
    s->a += 100;
    s->given += 100;
    s->k += 1;
    return SHOAL_CONTINUE;
}
