/* Lorenz's system, with a tangent vector u that keeps its length. The rate at which u would have grown has
 * the largest Lyapunov exponent as its mean over time. */
#include <shoal/model.h>

SHOAL_STATES(x, y, z, u[3]);
SHOAL_PARAMS(sigma, rho, beta);
SHOAL_OBSERVABLES(growth);

void defaults(Params *p)
{
    p->sigma = 10;
    p->rho = 28;
    p->beta = (real)8 / 3;
}

void initial(const Params *p, State *s) { s->x = s->u[0] = s->u[1] = s->u[2] = 1; }

/* Leaves the Jacobian times u in `pull`, and returns the rate of growth. */
static real stretch(const State *s, const Params *p, real *pull)
{
    const real *u = s->u;
    pull[0] = p->sigma * (u[1] - u[0]);
    pull[1] = (p->rho - s->z) * u[0] - u[1] - s->x * u[2];
    pull[2] = s->y * u[0] + s->x * u[1] - p->beta * u[2];
    return (u[0] * pull[0] + u[1] * pull[1] + u[2] * pull[2]) / (u[0] * u[0] + u[1] * u[1] + u[2] * u[2]);
}

void rhs(real t, const State *s, const Params *p, State *d)
{
    d->x = p->sigma * (s->y - s->x);
    d->y = s->x * (p->rho - s->z) - s->y;
    d->z = s->x * s->y - p->beta * s->z;
    const real growth = stretch(s, p, d->u);
    for (int i = 0; i < 3; i++)
        d->u[i] -= growth * s->u[i];
}

void observe(real t, const State *s, const Params *p, Observables *o)
{
    real pull[3];
    o->growth = stretch(s, p, pull);
}
