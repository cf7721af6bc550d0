/* A pressure relief valve that chatters against its seat: lift, speed and chamber pressure, at flow rate q.
 */
#include <shoal/model.h>

SHOAL_STATES(lift, speed, pressure);
SHOAL_PARAMS(q);
SHOAL_EVENTS(impact, peak);

void defaults(Params *p) { p->q = (real)0.2; }
void initial(const Params *p, State *s) { s->lift = (real)0.2; }

void rhs(real t, const State *s, const Params *p, State *d)
{
    d->lift = s->speed;
    d->speed = (real)-1.25 * s->speed - (s->lift + 10) + s->pressure;
    d->pressure = 20 * (p->q - s->lift * sqrt(s->pressure));
}

void events(real t, const State *s, const Params *p, Events *g)
{
    g->impact = s->lift;
    g->peak = s->speed;
}

void event_directions(Events *direction) { direction->impact = direction->peak = -1; }

int on_event(real t, State *s, const Params *p, const Events *crossed)
{
    if (crossed->impact != 0)
        s->speed *= (real)-0.8;
    return SHOAL_CONTINUE;
}
