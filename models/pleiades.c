/* The Pleiades problem: seven stars in a plane, with close encounters before t = 3. */
#include <shoal/model.h>

enum { STARS = 7 };

SHOAL_STATES(x[STARS], y[STARS], vx[STARS], vy[STARS]);
SHOAL_PARAMS(m[STARS]);

void defaults(Params *p)
{
    for (int i = 0; i < STARS; i++)
        p->m[i] = (real)(i + 1);
}

void initial(const Params *p, State *s)
{
    const State start = {{3, 3, -1, -3, 2, -2, 2},
                         {3, -3, 2, 0, 0, -4, 4},
                         {0, 0, 0, 0, 0, 1.75F, -1.5F},
                         {0, 0, 0, -1.25F, 1, 0, 0}};
    *s = start;
}

void rhs(real t, const State *s, const Params *p, State *d)
{
    for (int i = 0; i < STARS; i++) {
        d->x[i] = s->vx[i];
        d->y[i] = s->vy[i];
        /* Each pair once. Constant bounds let compilers unroll both loops. */
        for (int j = 0; j < STARS; j++) {
            if (j <= i)
                continue;
            const real dx = s->x[j] - s->x[i], dy = s->y[j] - s->y[i];
            const real r2 = dx * dx + dy * dy, pull = 1 / (r2 * sqrt(r2));
            const real ax = pull * dx, ay = pull * dy;
            d->vx[i] += p->m[j] * ax;
            d->vy[i] += p->m[j] * ay;
            d->vx[j] -= p->m[i] * ax;
            d->vy[j] -= p->m[i] * ay;
        }
    }
}
