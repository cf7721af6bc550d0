/* A damped spring that can have any feature: -D NOISY, -D BRAKED (an event), -D SOCIAL (an exchange), -D
 * COUPLED and -D ALGEBRAIC. */
#include <shoal/model.h>

#ifdef ALGEBRAIC
SHOAL_STATES(x, v, drag);
SHOAL_ALGEBRAIC(drag);
#else
SHOAL_STATES(x, v);
#endif
SHOAL_PARAMS(k, push, brake, pull);

void initial(const Params *p, State *s) { s->x = 1; }

void rhs(real t, const State *s, const Params *p, State *d)
{
    d->x = s->v;
    d->v = p->push + p->pull - p->k * s->x;
#ifdef ALGEBRAIC
    d->v -= s->drag;
    d->drag = s->v - 8 * s->drag;
#else
    d->v -= s->v / 8;
#endif
}

#ifdef NOISY
void diffusion(real t, const State *s, const Params *p, State *g) { g->v = (real)0.125; }
#endif

#ifdef BRAKED
SHOAL_EVENTS(centre);

void events(real t, const State *s, const Params *p, Events *g) { g->centre = s->x; }

int on_event(real t, State *s, const Params *p, const Events *crossed)
{
    s->v -= p->brake * s->v;
    return SHOAL_CONTINUE;
}
#endif

#ifdef SOCIAL
void exchange(State *a, State *b, const Params *pa, const Params *pb, Random *rng)
{
    const real impulse = (b->x - a->x) * shoal_uniform(rng);
    a->v += impulse;
    b->v -= impulse;
}
#endif

#ifdef COUPLED
SHOAL_COUPLING(pull);

void couple(real t, const State *a, const State *b, const Params *pa, const Params *pb, real weight,
            Coupling *c)
{
    c->pull = (b->x - a->x) / 4;
}
#endif
