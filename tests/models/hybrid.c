/* Every way in which a result can depend on a name: through `prepare`, `initial`, jumps of the slope on the
 * time and on the state, an event and its handler, and an observable. With ALGEBRAIC, z = x / (1 + x^2)
 * is a constraint. */
#include <shoal/model.h>

SHOAL_STATES(x, v, z);
SHOAL_PARAMS(k, onset, period, level, wall, bounce, push, lag, dose, length, gain, stiffness, deadline);
SHOAL_OBSERVABLES(energy);
SHOAL_EVENTS(hit, late);
#ifdef ALGEBRAIC
SHOAL_ALGEBRAIC(z);
#endif

void defaults(Params *p)
{
    *p = (Params){.k = 2,
                  .onset = (real)0.7,
                  .period = (real)1.3,
                  .level = (real)0.4,
                  .wall = (real)-0.5,
                  .bounce = (real)0.8,
                  .lag = (real)0.35,
                  .dose = (real)0.3,
                  .length = (real)0.45,
                  .gain = (real)0.2,
                  .deadline = 100};
}

void prepare(Params *p) { p->stiffness = p->k * p->k; }

void initial(const Params *p, State *s) { s->x = 2 / p->k; }

void rhs(real t, const State *s, const Params *p, State *d)
{
    const real pulses = (t > p->onset) + (fmod(t, p->period) < (real)0.5),
               step = s->x > p->level ? (real)0.3 : 0;
#ifdef ALGEBRAIC
    const real z = s->z;
    d->z = z * (1 + s->x * s->x) - s->x;
#else
    const real z = s->x / (1 + s->x * s->x);
#endif
    d->x = s->v;
    d->v = p->push + (real)0.2 * pulses - step - p->stiffness * s->x - (real)0.1 * z;
}

void observe(real t, const State *s, const Params *p, Observables *o)
{
    o->energy = s->v * s->v + p->stiffness * s->x * s->x;
}

void events(real t, const State *s, const Params *p, Events *g)
{
    g->hit = s->x - p->wall;
    g->late = t + s->x - p->deadline;
}

int on_event(real t, State *s, const Params *p, const Events *crossed)
{
    if (crossed->hit)
        s->v *= -p->bounce * (1 + t / 100);
    return crossed->late ? SHOAL_STOP : SHOAL_CONTINUE;
}
