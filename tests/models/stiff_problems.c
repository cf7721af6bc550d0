/* Small stiff problems without a Jacobian, chosen by a parameter so that they share their kernels. All but
 * the last two are from the Test Set for IVP Solvers. */
#include <shoal/model.h>

SHOAL_STATES(y[8]);
SHOAL_PARAMS(problem, stiffness);

enum { ROBERTSON, VAN_DER_POL, OREGO, E5, HIRES, PROTHERO_ROBINSON, KAPS };

void defaults(Params *p) { p->stiffness = 1e6; }

void initial(const Params *p, State *s)
{
    const real starts[][3] = {{1, 0, 0}, {2, 0, 0}, {1, 2, 3}, {1.76e-3}, {1, 0, 0}, {0, 0, 0}, {1, 1, 0}};
    for (int i = 0; i < 3; i++)
        s->y[i] = starts[(int)p->problem][i];
    s->y[7] = p->problem == HIRES ? 0.0057 : 0;
}

static void hires(const real *y, real *f)
{
    const real binding = 280 * y[5] * y[7];
    f[0] = -1.71 * y[0] + 0.43 * y[1] + 8.32 * y[2] + 0.0007;
    f[1] = 1.71 * y[0] - 8.75 * y[1];
    f[2] = -10.03 * y[2] + 0.43 * y[3] + 0.035 * y[4];
    f[3] = 8.32 * y[1] + 1.71 * y[2] - 1.12 * y[3];
    f[4] = -1.745 * y[4] + 0.43 * y[5] + 0.43 * y[6];
    f[5] = -binding + 0.69 * y[3] + 1.71 * y[4] - 0.43 * y[5] + 0.69 * y[6];
    f[6] = binding - 1.81 * y[6];
    f[7] = -f[6];
}

void rhs(real t, const State *s, const Params *p, State *d)
{
    const real *y = s->y;
    real *f = d->y;
    if (p->problem == ROBERTSON) {
        f[0] = 1e4 * y[1] * y[2] - 0.04 * y[0];
        f[2] = 3e7 * y[1] * y[1];
        f[1] = -f[0] - f[2];
    } else if (p->problem == VAN_DER_POL) {
        f[0] = y[1];
        f[1] = p->stiffness * (1 - y[0] * y[0]) * y[1] - y[0];
    } else if (p->problem == OREGO) {
        f[0] = 77.27 * (y[1] + y[0] * (1 - 8.375e-6 * y[0] - y[1]));
        f[1] = (y[2] - (1 + y[0]) * y[1]) / 77.27;
        f[2] = 0.161 * (y[0] - y[2]);
    } else if (p->problem == E5) {
        f[0] = -7.89e-10 * y[0] - 1.1e7 * y[0] * y[2];
        f[1] = 7.89e-10 * y[0] - 1.13e9 * y[1] * y[2];
        f[3] = 1.1e7 * y[0] * y[2] - 1.13e3 * y[3];
        f[2] = f[1] - f[3];
    } else if (p->problem == HIRES) {
        hires(y, f);
    } else if (p->problem == PROTHERO_ROBINSON) { /* y = sin t */
        f[0] = cos(t) - p->stiffness * (y[0] - sin(t));
    } else { /* y = (exp(-2 t), exp(-t)) */
        f[0] = p->stiffness * (y[1] * y[1] - y[0]) - 2 * y[0];
        f[1] = y[0] - y[1] * (1 + y[1]);
    }
}
