/* Drift and diffusion between two walls. Any step of the state is exact, however long. */
#include <shoal/model.h>

SHOAL_STATES(x);
SHOAL_PARAMS(drift);
SHOAL_EVENTS(wall);

void rhs(real t, const State *s, const Params *p, State *d) { d->x = p->drift; }
void diffusion(real t, const State *s, const Params *p, State *g) { g->x = 1; }
void events(real t, const State *s, const Params *p, Events *g) { g->wall = 1 - s->x * s->x; }
