/* Lorenz's convection model, chaotic at its defaults. */
#include <shoal/model.h>

SHOAL_STATES(x, y, z);
SHOAL_PARAMS(sigma, rho, beta);

void defaults(Params *p)
{
    p->sigma = 10;
    p->rho = 28;
    p->beta = (real)8 / 3;
}

void initial(const Params *p, State *s) { s->x = 1; }

void rhs(real t, const State *s, const Params *p, State *d)
{
    d->x = p->sigma * (s->y - s->x);
    d->y = s->x * (p->rho - s->z) - s->y;
    d->z = s->x * s->y - p->beta * s->z;
}
