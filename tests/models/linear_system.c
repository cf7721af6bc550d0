/* y' = A y + push, with any matrix. -D SIZE=n sets its size. */
#include <shoal/model.h>

#ifndef SIZE
#define SIZE 3
#endif

SHOAL_STATES(y[SIZE]);
SHOAL_PARAMS(a[SIZE * SIZE], push);

void rhs(real t, const State *s, const Params *p, State *d)
{
    for (int i = 0; i < SIZE; i++) {
        d->y[i] = p->push;
        for (int j = 0; j < SIZE; j++)
            d->y[i] += p->a[i * SIZE + j] * s->y[j];
    }
}

void jacobian(real t, const State *s, const Params *p, real J[][SHOAL_DIM])
{
    for (int i = 0; i < SIZE; i++)
        for (int j = 0; j < SIZE; j++)
            J[i][j] = p->a[i * SIZE + j];
}
