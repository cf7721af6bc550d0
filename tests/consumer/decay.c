/* Exponential decay from 1. */
#include <shoal/model.h>

SHOAL_STATES(x);
SHOAL_PARAMS(rate);

void initial(const Params *p, State *s) { s->x = 1; }

void rhs(real t, const State *s, const Params *p, State *d) { d->x = -p->rate * s->x; }
