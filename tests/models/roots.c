/* y' = 3 t^2 + 12 t - 4, whose solution from y(-8) = -120 is (t + 6) (t + 2) (t - 2), and two clocks. The
 * state `calls` counts the handler's calls, if `counting` is set, and `y` jumps by `jump` at the first clock.
 */
#include <shoal/model.h>

SHOAL_STATES(y, calls);
SHOAL_PARAMS(early, late, counting, jump, quit);
SHOAL_EVENTS(zero, rising, first, second);
SHOAL_OBSERVABLES(twice);

void defaults(Params *p) { p->early = p->late = 100; }
void initial(const Params *p, State *s) { s->y = -120; }
void rhs(real t, const State *s, const Params *p, State *d) { d->y = 3 * t * t + 12 * t - 4; }
void observe(real t, const State *s, const Params *p, Observables *o) { o->twice = 2 * s->y; }
void event_directions(Events *direction) { direction->rising = 1; }

void events(real t, const State *s, const Params *p, Events *g)
{
    g->zero = g->rising = s->y;
    g->first = t - p->early;
    g->second = p->late - t;
}

int on_event(real t, State *s, const Params *p, const Events *crossed)
{
    s->calls += p->counting;
    s->y += crossed->first * p->jump;
    return crossed->second < 0 && p->quit != 0 ? SHOAL_STOP : SHOAL_CONTINUE;
}
