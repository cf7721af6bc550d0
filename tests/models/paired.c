/* A damped spring that can have any feature: -D NOISY, -D BRAKED (an event) and -D SOCIAL (an exchange). */
#include <shoal/model.h>

SHOAL_STATES(x, v);
SHOAL_PARAMS(k, push, brake);

void initial(const Params *p, State *s) { s->x = 1; }

void rhs(real t, const State *s, const Params *p, State *d)
{
    d->x = s->v;
    d->v = p->push - p->k * s->x - s->v / 8;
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
