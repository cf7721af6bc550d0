/* A receptor that binds an inhibitor, of which there is none. So `bound` is exactly 0, but the linear algebra
 * of an implicit method leaves rounding errors in it. */
#include <shoal/model.h>

SHOAL_STATES(bound, receptor, signal);

void initial(const Params *p, State *s) { s->receptor = 4; }

void rhs(real t, const State *s, const Params *p, State *d)
{
    d->bound = -0.3 * s->bound * s->signal;
    d->receptor = 0.7 - s->receptor * (0.1 + s->signal) / (1 + 300 * s->bound);
    d->signal = s->receptor / (1 + 700 * s->bound) - 2 * s->signal;
}
