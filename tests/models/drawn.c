/* Two parameters to sample, and one step of noise: with --dt 1, w(1) is a standard normal. */
#include <shoal/model.h>

SHOAL_STATES(w);
SHOAL_PARAMS(first, second);

void rhs(real t, const State *s, const Params *p, State *d) { d->w = 0; }

void diffusion(real t, const State *s, const Params *p, State *g) { g->w = 1; }
