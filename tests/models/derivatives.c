/* Problems whose derivatives have closed forms. A parameter chooses one. */
#include <shoal/model.h>

SHOAL_STATES(s, y);
SHOAL_PARAMS(kind, p, k);
SHOAL_EVENTS(full);

enum { SOURCE, AT_REST, RESET, FRICTION };

void initial(const Params *p, State *s) { s->s = p->kind == SOURCE ? p->p : 0; }

void rhs(real t, const State *s, const Params *p, State *d)
{
    d->y = p->kind == RESET ? 1 : p->kind == FRICTION ? (s->y < p->p ? 1 : p->k) : s->s - p->k * s->y;
}

void events(real t, const State *s, const Params *p, Events *g)
{
    g->full = p->kind == RESET ? s->y - p->p : 1;
}

int on_event(real t, State *s, const Params *p, const Events *crossed)
{
    s->y = 0;
    return SHOAL_CONTINUE;
}
