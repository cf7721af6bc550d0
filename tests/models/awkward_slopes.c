/* A correct Jacobian that differences find hard: kinks, cancellation, a domain's edge and sharp features. */
#include <shoal/model.h>

SHOAL_STATES(u, v, w);

void rhs(real t, const State *s, const Params *p, State *d)
{
    d->u = 1 - cos(s->v) - fabs(s->u) + ((s->w + 1e6) - 1e6);
    d->v = sqrt(s->v) + tanh(1e5 * s->u) - fmax(s->w, 0);
    d->w = 1e12 + s->u * t + s->w / (1e-9 + fabs(s->w));
}

void jacobian(real t, const State *s, const Params *p, real J[][SHOAL_DIM])
{
    J[0][0] = (s->u < 0) - (s->u > 0);
    J[0][1] = sin(s->v);
    J[0][2] = 1;
    J[1][0] = 1e5 * (1 - tanh(1e5 * s->u) * tanh(1e5 * s->u));
    J[1][1] = 0.5 / sqrt(s->v);
    J[1][2] = -(s->w > 0);
    J[2][0] = t;
    J[2][2] = 1e-9 / ((1e-9 + fabs(s->w)) * (1e-9 + fabs(s->w)));
}
