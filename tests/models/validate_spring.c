/* x'' = -root^2 x + drive cos(3 t) + |kink|, less a force that jumps where x passes 0. */
#include <shoal/model.h>

SHOAL_STATES(x, v);
SHOAL_PARAMS(root, drive, kink, step, stiffness);
SHOAL_OBSERVABLES(energy);

void prepare(Params *p) { p->stiffness = p->root * p->root; }

void initial(const Params *p, State *s)
{
    s->x = 1;
    s->v = p->root;
}

void rhs(real t, const State *s, const Params *p, State *d)
{
    d->x = s->v;
    d->v = p->drive * cos(3 * t) + fabs(p->kink) - p->stiffness * s->x - (s->x < 0 ? p->step : 0);
}

void observe(real t, const State *s, const Params *p, Observables *o)
{
    o->energy = (s->v * s->v + p->stiffness * s->x * s->x) / 2;
}
