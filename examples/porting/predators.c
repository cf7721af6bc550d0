/* predators.c */
#include <shoal/model.h>

SHOAL_STATES(prey, predators);
SHOAL_PARAMS(birth);

void initial(const Params *p, State *s) { s->prey = s->predators = 1; }

void rhs(real t, const State *s, const Params *p, State *d)
{
    d->prey = p->birth * s->prey - s->prey * s->predators;
    d->predators = s->prey * s->predators - 3 * s->predators;
}
