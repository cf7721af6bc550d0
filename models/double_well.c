/* Noisy escape from a double well: dx = (x - x^3) dt + sigma dW. */
#include <shoal/model.h>

SHOAL_STATES(x);
SHOAL_PARAMS(sigma, threshold); /* the barrier is at 0 */
SHOAL_EVENTS(escape);

void defaults(Params *p) { p->sigma = (real)0.5; }

void initial(const Params *p, State *s) { s->x = -1; }

void rhs(real t, const State *s, const Params *p, State *d) { d->x = s->x - s->x * s->x * s->x; }

void diffusion(real t, const State *s, const Params *p, State *g) { g->x = p->sigma; }

void events(real t, const State *s, const Params *p, Events *g) { g->escape = s->x - p->threshold; }
