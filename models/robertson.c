/* Robertson's three chemical reactions, which are very stiff. */
#include <shoal/model.h>

SHOAL_STATES(y1, y2, y3);
SHOAL_PARAMS(k1, k2, k3);

void defaults(Params *p)
{
    p->k1 = (real)0.04;
    p->k2 = (real)3e7;
    p->k3 = (real)1e4;
}

void initial(const Params *p, State *s) { s->y1 = 1; }

void rhs(real t, const State *s, const Params *p, State *d)
{
    d->y1 = p->k3 * s->y2 * s->y3 - p->k1 * s->y1;
    d->y3 = p->k2 * s->y2 * s->y2;
    d->y2 = -d->y1 - d->y3;
}

void jacobian(real t, const State *s, const Params *p, real J[][SHOAL_DIM])
{
    J[0][0] = -p->k1;
    J[0][1] = p->k3 * s->y3;
    J[0][2] = p->k3 * s->y2;
    J[2][1] = 2 * p->k2 * s->y2;
    J[1][0] = -J[0][0];
    J[1][1] = -J[0][1] - J[2][1];
    J[1][2] = -J[0][2];
}
