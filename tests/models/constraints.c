/* Systems with algebraic states. -D chooses one. */
#include <shoal/model.h>

#if defined(CROSSED) || defined(JOINT)
/* x' = -a, with a = x and b = 2 x. The equations come in the wrong order, or must be solved together. */
SHOAL_STATES(x, a, b);
SHOAL_ALGEBRAIC(a, b);

void rhs(real t, const State *s, const Params *p, State *d)
{
    d->x = -s->a;
#ifdef CROSSED
    d->a = s->b - 2 * s->x;
    d->b = s->a - s->x;
#else
    d->a = (s->x - 1) * (s->a - s->x) + s->b - 2 * s->x;
    d->b = s->a + s->b - 3 * s->x;
#endif
}

#elif defined(HIGH_INDEX)
SHOAL_STATES(x, force);
SHOAL_ALGEBRAIC(force);

void rhs(real t, const State *s, const Params *p, State *d)
{
    d->x = s->force;
    d->force = s->x - sin(t);
}

#else
SHOAL_STATES(x, z);
SHOAL_PARAMS(kind, a);
SHOAL_EVENTS(top);
SHOAL_ALGEBRAIC(z);

enum { SINE, STEEP, NO_ROOT, SAWTOOTH, SWITCHED };

void rhs(real t, const State *s, const Params *p, State *d)
{
    const real x = s->x, z = s->z;
    d->x = p->kind == SINE ? x + z : p->kind == SWITCHED ? z : 1;
    d->z = p->kind == SINE       ? x + z - sin(t)
           : p->kind == STEEP    ? atan(z - p->a) + (real)1e-3 * x
           : p->kind == NO_ROOT  ? z * z + p->a
           : p->kind == SAWTOOTH ? exp(z) - 1 - x
                                 : z - (t > p->a ? 2 : 1);
}

void events(real t, const State *s, const Params *p, Events *g)
{
    g->top = p->kind == SAWTOOTH ? s->z - p->a : 1;
}

int on_event(real t, State *s, const Params *p, const Events *crossed)
{
    s->x = 0;
    return SHOAL_CONTINUE;
}
#endif
