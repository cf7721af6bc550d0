/* HIRES, from the Test Set for IVP Solvers: how plants respond to light. Runs to t = 321.8122. */
#include <shoal/model.h>

SHOAL_STATES(y[8]);

void initial(const Params *p, State *s)
{
    s->y[0] = 1;
    s->y[7] = 0.0057;
}

void rhs(real t, const State *s, const Params *p, State *d)
{
    const real *y = s->y;
    const real binding = 280 * y[5] * y[7];
    d->y[0] = -1.71 * y[0] + 0.43 * y[1] + 8.32 * y[2] + 0.0007;
    d->y[1] = 1.71 * y[0] - 8.75 * y[1];
    d->y[2] = -10.03 * y[2] + 0.43 * y[3] + 0.035 * y[4];
    d->y[3] = 8.32 * y[1] + 1.71 * y[2] - 1.12 * y[3];
    d->y[4] = -1.745 * y[4] + 0.43 * y[5] + 0.43 * y[6];
    d->y[5] = -binding + 0.69 * y[3] + 1.71 * y[4] - 0.43 * y[5] + 0.69 * y[6];
    d->y[6] = binding - 1.81 * y[6];
    d->y[7] = -d->y[6];
}
