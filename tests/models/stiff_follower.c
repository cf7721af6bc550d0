/* y' = rate (target - y), where the target is level + ramp t, and `pulse` more between t = 1 and 2. Outside
 * the times from `first` to `last`, the slope is not a number. */
#include <shoal/model.h>

SHOAL_STATES(y);
SHOAL_PARAMS(rate, level, ramp, pulse, first, last, threshold);
SHOAL_EVENTS(crossing);

void defaults(Params *p)
{
    p->rate = (real)1e6;
    p->first = -INFINITY;
    p->last = INFINITY;
    p->threshold = 100;
}

void rhs(real t, const State *s, const Params *p, State *d)
{
    const real target = p->level + p->ramp * t + (t > 1 && t < 2 ? p->pulse : 0);
    d->y = t >= p->first && t <= p->last ? p->rate * (target - s->y) : NAN;
}

void events(real t, const State *s, const Params *p, Events *g) { g->crossing = s->y - p->threshold; }
