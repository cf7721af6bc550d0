/* Lorenz's 1996 ring of N sites (-D N=32), started just off its equilibrium. */
#include <shoal/model.h>

#ifndef N
#define N 32
#endif

SHOAL_STATES(x[N]);
SHOAL_PARAMS(F);

void defaults(Params *p) { p->F = 8; }

void initial(const Params *p, State *s)
{
    for (int i = 0; i < N; i++)
        s->x[i] = p->F;
    s->x[0] += (real)0.01;
}

void rhs(real t, const State *s, const Params *p, State *d)
{
    for (int i = 0; i < N; i++)
        d->x[i] = (s->x[(i + 1) % N] - s->x[(i + 2 * N - 2) % N]) * s->x[(i + N - 1) % N] - s->x[i] + p->F;
}
