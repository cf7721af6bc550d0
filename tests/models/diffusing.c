/* Linear coupling: x_a' is the sum of weight (x_b - keep x_a). With keep = 1 it is diffusion. */
#include <shoal/model.h>

SHOAL_STATES(x);
SHOAL_PARAMS(keep, flow);
SHOAL_COUPLING(flow);

void defaults(Params *p) { p->keep = 1; }

void couple(real t, const State *a, const State *b, const Params *pa, const Params *pb, real weight,
            Coupling *c)
{
    c->flow = weight * (b->x - pa->keep * a->x);
}

void rhs(real t, const State *s, const Params *p, State *d) { d->x = p->flow; }
