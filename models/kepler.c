/* A Kepler orbit of eccentricity e and period 2 pi, from its nearest point. */
#include <shoal/model.h>

SHOAL_STATES(x, y, vx, vy);
SHOAL_PARAMS(e);

void defaults(Params *p) { p->e = (real)0.5; }

void initial(const Params *p, State *s)
{
    s->x = 1 - p->e;
    s->vy = sqrt((1 + p->e) / (1 - p->e));
}

void rhs(real t, const State *s, const Params *p, State *d)
{
    const real r2 = s->x * s->x + s->y * s->y, pull = -1 / (r2 * sqrt(r2));
    d->x = s->vx;
    d->y = s->vy;
    d->vx = pull * s->x;
    d->vy = pull * s->y;
}
