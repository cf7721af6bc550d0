/* Names for tables to match. */
#include <shoal/model.h>

SHOAL_STATES(x, q[2]);
SHOAL_PARAMS(rho, sigma, K, k, Gain, GAIN, m, s);

void rhs(real t, const State *y, const Params *p, State *d) { d->x = p->rho; }
