/* Shows a forced parameter: `seen` is its value, `doubled` follows from it, and x is the integral of it. */
#include <shoal/model.h>

SHOAL_STATES(x, y);
SHOAL_PARAMS(u, twice, size, rate);
SHOAL_OBSERVABLES(seen, doubled);

void prepare(Params *p) { p->twice = 2 * p->u; }
void initial(const Params *p, State *s) { s->y = p->twice; }

void rhs(real t, const State *s, const Params *p, State *d)
{
    d->x = p->twice / 2;
    d->y = p->rate * (p->u - sin(s->y));
}

void observe(real t, const State *s, const Params *p, Observables *o)
{
    o->seen = p->u;
    o->doubled = p->twice;
}
