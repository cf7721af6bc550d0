/* Classic non-stiff problems, chosen by a parameter so that they share their kernels. Those with a letter and
 * a number are from DETEST (Hull, Enright, Fellen and Sedgwick, 1972). */
#include <shoal/model.h>

SHOAL_STATES(y[4]);
SHOAL_PARAMS(problem);

enum { A2, A3, A4, B1, B2, B5, D1, D5, E2, E3, BRUSSELATOR, ARENSTORF };

void initial(const Params *p, State *s)
{
    const real starts[][4] = {
        {1},
        {1},
        {1},
        {1, 3},
        {2, 0, 1},
        {0, 1, 1},
        {0.9, 0, 0, 1.1055415967851334},
        {0.1, 0, 0, 4.358898943540674},
        {2, 0},
        {0, 0},
        {1.5, 3},
        {0.994, 0, 0, -2.0015851063790824},
    };
    for (int i = 0; i < 4; i++)
        s->y[i] = starts[(int)p->problem][i];
}

/* Adds the pull of a mass at (x, 0). */
static void attract(const real *y, real mass, real x, real *f)
{
    const real square = (y[0] - x) * (y[0] - x) + y[1] * y[1], pull = mass / (square * sqrt(square));
    f[2] -= pull * (y[0] - x);
    f[3] -= pull * y[1];
}

static void orbit(int problem, const real *y, real *f)
{
    const real moon = 0.012277471;
    f[0] = y[2];
    f[1] = y[3];
    if (problem == ARENSTORF) {
        f[2] = y[0] + 2 * y[3];
        f[3] = y[1] - 2 * y[2];
        attract(y, 1 - moon, -moon, f);
        attract(y, moon, 1 - moon, f);
    } else {
        attract(y, 1, 0, f);
    }
}

void rhs(real t, const State *s, const Params *p, State *d)
{
    const real *y = s->y;
    real *f = d->y;
    switch ((int)p->problem) {
    case A2: /* Riccati */
        f[0] = -y[0] * y[0] * y[0] / 2;
        break;
    case A3: /* oscillating growth */
        f[0] = y[0] * cos(t);
        break;
    case A4: /* logistic growth */
        f[0] = y[0] / 4 * (1 - y[0] / 20);
        break;
    case B1: /* predator and prey */
        f[0] = 2 * y[0] * (1 - y[1]);
        f[1] = y[1] * (y[0] - 1);
        break;
    case B2: /* linear reactions */
        f[0] = y[1] - y[0];
        f[2] = y[1] - y[2];
        f[1] = -f[0] - f[2];
        break;
    case B5: /* Euler's rigid body */
        f[0] = y[1] * y[2];
        f[1] = -y[0] * y[2];
        f[2] = -0.51 * y[0] * y[1];
        break;
    case E2: /* Van der Pol */
        f[0] = y[1];
        f[1] = (1 - y[0] * y[0]) * y[1] - y[0];
        break;
    case E3: /* Duffing */
        f[0] = y[1];
        f[1] = y[0] * y[0] * y[0] / 6 - y[0] + 2 * sin(2.78535 * t);
        break;
    case BRUSSELATOR:
        f[0] = 1 + y[0] * y[0] * y[1] - 4 * y[0];
        f[1] = 3 * y[0] - y[0] * y[0] * y[1];
        break;
    default:
        orbit((int)p->problem, y, f);
    }
}
