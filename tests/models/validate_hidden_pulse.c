/* A decay that gets a pulse of area 1 at `onset`, where the run's search for switches does not find it: the
 * pulse is smooth, or it follows more close switches than the search will look at. */
#include <shoal/model.h>

SHOAL_STATES(x);
SHOAL_PARAMS(onset, smooth);

void initial(const Params *p, State *s) { s->x = 1; }

void rhs(real t, const State *s, const Params *p, State *d)
{
    const real width = 1e-4, since = (t - p->onset) / width;
    const real stairs = 1e-30 * floor(fmin(fmax(1e4 * (since + 50), 0), 40));
    const real square = since > 0 && since < 1 ? 1 : stairs;
    d->x = (p->smooth != 0 ? exp(-M_PI * since * since) : square) / width - s->x / 10;
}
