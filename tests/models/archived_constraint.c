/* x' = x + z, 0 = x + z - a sin t. So x = x(0) + a (1 - cos t). `prepare` derives `twice`. */
#include <shoal/model.h>

SHOAL_STATES(x, z);
SHOAL_ALGEBRAIC(z);
SHOAL_PARAMS(a, twice);

void defaults(Params *p) { p->a = 1; }

void prepare(Params *p) { p->twice = 2 * p->a; }

void initial(const Params *p, State *s) { *s = (State){1, 2}; }

void rhs(real t, const State *s, const Params *p, State *d)
{
    d->x = s->x + s->z;
    d->z = s->x + s->z - p->twice / 2 * sin(t);
}
