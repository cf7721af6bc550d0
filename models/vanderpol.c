/* Van der Pol's oscillator, stiff for large mu. */
#include <shoal/model.h>

SHOAL_STATES(x, v);
SHOAL_PARAMS(mu);

void defaults(Params *p) { p->mu = 1; }

void initial(const Params *p, State *s) { s->x = 2; }

void rhs(real t, const State *s, const Params *p, State *d)
{
    d->x = s->v;
    d->v = p->mu * (1 - s->x * s->x) * s->v - s->x;
}
