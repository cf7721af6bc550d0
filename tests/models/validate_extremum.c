/* Run backward from t = 10, its observable is greatest at the start, and falls steeply from there. */
#include <shoal/model.h>

SHOAL_STATES(y[4]);
SHOAL_PARAMS(a, b);
SHOAL_OBSERVABLES(o);
SHOAL_EVENTS(e);

void initial(const Params *p, State *s) { *s = (State){{0.51, 0.78, 0.66, 0.34}}; }

void rhs(real t, const State *s, const Params *p, State *d)
{
    const real *y = s->y;
    d->y[0] = 0.49 * p->a * cos(3.53 * t) - 0.14 * p->b / (1 + y[2] * y[2]) + 1.48 * sin(3.42 * t + 0.84);
    d->y[1] = -0.98 * p->a * exp(-y[0] * y[0]) + 0.64 * sin(2.49 * t + 0.46);
    d->y[2] = -0.9 * atan(y[1] - p->b) - 0.84 * p->a * exp(-y[2] * y[2]) + 0.75 * sin(1.22 * t + 0.69);
    d->y[3] = -0.68 * p->b / (1 + y[3] * y[3]) + 1.96 * sin(2.49 * t - 0.21);
}

void observe(real t, const State *s, const Params *p, Observables *o)
{
    o->o = s->y[1] * s->y[3] + p->a * sin(t);
}
void events(real t, const State *s, const Params *p, Events *g) { g->e = s->y[0] - 0.275; }
void event_directions(Events *direction) { direction->e = 1; }

int on_event(real t, State *s, const Params *p, const Events *crossed)
{
    s->y[1] += 0.05 * crossed->e;
    return SHOAL_CONTINUE;
}
