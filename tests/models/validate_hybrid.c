/* A Duffing oscillator that is paced by pulses, and pushed by a drug that a schedule gives. It strikes a
 * wall, and counts the impacts. With -D NOISY it is shaken too, and the wall is only a mark that it passes.
 */
#include <shoal/model.h>

SHOAL_STATES(x, v, drug, impacts);
SHOAL_PARAMS(damping, stiffening, period, width, push, wall, restitution, decay, sigma, dose, lag, interval);
SHOAL_OBSERVABLES(energy);
SHOAL_EVENTS(impact);

void initial(const Params *p, State *s) { s->v = 1; }

void rhs(real t, const State *s, const Params *p, State *d)
{
    const real pulse = fmod(t, p->period) < p->width ? p->push / p->width : 0;
    d->x = s->v;
    d->v = pulse - s->drug / 8 - p->damping * s->v - s->x * (1 + p->stiffening * s->x * s->x);
    d->drug = -p->decay * s->drug;
}

void observe(real t, const State *s, const Params *p, Observables *o)
{
    o->energy = (s->x * s->x + s->v * s->v) / 2;
}

void events(real t, const State *s, const Params *p, Events *g) { g->impact = s->x - p->wall; }
void event_directions(Events *direction) { direction->impact = 1; }

#ifdef NOISY
void diffusion(real t, const State *s, const Params *p, State *g)
{
    g->v = p->sigma;
    g->drug = p->sigma * s->drug;
}
#else
int on_event(real t, State *s, const Params *p, const Events *crossed)
{
    s->v *= -p->restitution;
    s->impacts += 1;
    return SHOAL_CONTINUE;
}
#endif
