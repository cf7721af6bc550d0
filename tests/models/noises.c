/* Noise that is not a built-in model's. With KIND 0, three states share two noises through a constant matrix,
 * and x has a drift; with 1, the noise is diagonal but depends on another state; with 2, it is not linear in
 * dw. */
#include <shoal/model.h>

SHOAL_STATES(x, a, b);
SHOAL_PARAMS(drift, pull, scale);

void defaults(Params *p) { p->scale = 1; }
void rhs(real t, const State *s, const Params *p, State *d) { d->x = p->drift - p->pull * sin(s->x); }

#if defined(KIND) && KIND == 1
void diffusion(real t, const State *s, const Params *p, State *g) { g->x = s->a; }
#else
SHOAL_NOISES(first, second);

void noise(real t, const State *s, const Params *p, const Noises *dw, State *d)
{
    d->x = p->scale * dw->first;
    d->a = (real)0.6 * dw->first + (real)0.8 * dw->second;
#if defined(KIND) && KIND == 2
    d->b = dw->second * dw->second;
#else
    d->b = dw->second;
#endif
}
#endif
