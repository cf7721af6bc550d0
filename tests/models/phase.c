/* A phase that grows evenly, so that steps are far longer than the swings of what depends on it. */
#include <shoal/model.h>

SHOAL_STATES(phase, kicks);
SHOAL_PARAMS(rate, kick);
SHOAL_EVENTS(half_turn, fading);
SHOAL_OBSERVABLES(wave, high, rounding);

/* A triangle wave between -1 and 1, zero at whole numbers. It has the same bits on every back end. */
static real triangle(real x) { return fabs(2 * (x - 0.5F) - 4 * floor((x - 0.5F) / 2) - 2) - 1; }

void defaults(Params *p) { p->rate = 1; }
void rhs(real t, const State *s, const Params *p, State *d) { d->phase = p->rate; }

void events(real t, const State *s, const Params *p, Events *g)
{
    g->half_turn = triangle(s->phase);
    g->fading = sqrt(700 - s->phase) - 0.125F; /* NaN soon after its root */
}

int on_event(real t, State *s, const Params *p, const Events *crossed)
{
    s->kicks += p->kick;
    return SHOAL_CONTINUE;
}

void observe(real t, const State *s, const Params *p, Observables *o)
{
    o->wave = triangle(s->phase) * triangle(s->phase);
    o->high = triangle(s->phase) > 0.95F;
    o->rounding = s->phase - p->rate * t;
}
