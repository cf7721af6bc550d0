/* x = 2 cos t - 1 until it meets a wall at zero, at t = pi / 3, and retraces its path. */
#include <shoal/model.h>

SHOAL_STATES(x, v);
SHOAL_EVENTS(wall);

void initial(const Params *p, State *s) { s->x = 1; }
void events(real t, const State *s, const Params *p, Events *g) { g->wall = s->x; }

void rhs(real t, const State *s, const Params *p, State *d)
{
    d->x = s->v;
    d->v = -(s->x + 1);
}

int on_event(real t, State *s, const Params *p, const Events *crossed)
{
    s->v = -s->v;
    return SHOAL_CONTINUE;
}
