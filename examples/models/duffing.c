/* models/duffing.c */
#include <shoal/model.h>

SHOAL_STATES(x, v);
SHOAL_PARAMS(damping, drive, frequency);

void defaults(Params *p)
{
    p->damping = 0.2;
    p->drive = 0.3;
    p->frequency = 1;
}

void initial(const Params *p, State *s) { s->x = 1; }

void rhs(real t, const State *s, const Params *p, State *d)
{
    d->x = s->v;
    d->v = p->drive * cos(p->frequency * t) - p->damping * s->v - s->x - pow(s->x, 3);
}
