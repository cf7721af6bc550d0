/* A nonlinear spiral with a closed form. On the clock s = t + drift t^2 / 2, the angle grows by s, and
 * r^2 = 1 / (1 + 3 exp(-2 s)). -D JACOBIAN gives it a Jacobian. */
#include <shoal/model.h>

SHOAL_STATES(x, y);
SHOAL_PARAMS(drift);

void initial(const Params *p, State *s) { s->x = 0.5; }

void rhs(real t, const State *s, const Params *p, State *d)
{
    const real pace = 1 + p->drift * t, growth = 1 - s->x * s->x - s->y * s->y;
    d->x = pace * (growth * s->x - s->y);
    d->y = pace * (growth * s->y + s->x);
}

#ifdef JACOBIAN
void jacobian(real t, const State *s, const Params *p, real J[][SHOAL_DIM])
{
    const real pace = 1 + p->drift * t, growth = 1 - s->x * s->x - s->y * s->y;
    J[0][0] = pace * (growth - 2 * s->x * s->x);
    J[0][1] = pace * (-1 - 2 * s->x * s->y);
    J[1][0] = pace * (1 - 2 * s->x * s->y);
    J[1][1] = pace * (growth - 2 * s->y * s->y);
}
#endif
