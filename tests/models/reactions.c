/* Robertson's reactions with a Jacobian whose entry `wrong` (3 i + j) is multiplied by `factor`. */
#include <shoal/model.h>

SHOAL_STATES(a, b, c);
SHOAL_PARAMS(wrong, factor);

void defaults(Params *p) { p->factor = 1; }
void initial(const Params *p, State *s) { s->a = 1; }

void rhs(real t, const State *s, const Params *p, State *d)
{
    d->a = 1e4 * s->b * s->c - 0.04 * s->a;
    d->c = 3e7 * s->b * s->b;
    d->b = -d->a - d->c;
}

void jacobian(real t, const State *s, const Params *p, real J[][SHOAL_DIM])
{
    const real top[] = {-0.04, 1e4 * s->c, 1e4 * s->b}, bottom[] = {0, 6e7 * s->b, 0};
    for (int j = 0; j < 3; j++) {
        J[0][j] = top[j];
        J[1][j] = -top[j] - bottom[j];
        J[2][j] = bottom[j];
    }
    J[(int)p->wrong / 3][(int)p->wrong % 3] *= p->factor;
}
