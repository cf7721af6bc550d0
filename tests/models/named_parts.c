/* Has every kind of name that an option can take, as scalars and as arrays. */
#include <shoal/model.h>

#ifndef RATE
#define RATE 1
#endif

SHOAL_STATES(x, q[3]);
SHOAL_PARAMS(rate, gain, k[8], twice);
SHOAL_OBSERVABLES(energy, spectrum[20]);
SHOAL_EVENTS(low, high);

void defaults(Params *p) { p->rate = RATE; }

void prepare(Params *p) { p->twice = 2 * p->rate; }

void initial(const Params *p, State *s) { s->x = 1; }

void rhs(real t, const State *s, const Params *p, State *d) { d->x = p->gain * s->x * s->x - p->rate * s->x; }

void observe(real t, const State *s, const Params *p, Observables *o) { o->energy = s->x * s->x; }

void events(real t, const State *s, const Params *p, Events *g)
{
    g->low = 2 * s->x - 1;
    g->high = s->x - 2;
}
