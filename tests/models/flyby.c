/* A straight flight past a circle, a square and a pair of circles, whose distances have corners. Nothing
 * limits its steps. */
#include <shoal/model.h>

SHOAL_STATES(x, y);
SHOAL_EVENTS(circle, square, pair);

void rhs(real t, const State *s, const Params *p, State *d) { d->x = 1; }

void events(real t, const State *s, const Params *p, Events *g)
{
    g->circle = hypot(s->x, s->y) - 1;
    g->square = 1 - fmax(fabs(s->x - 700), fabs(s->y));
    g->pair = fmin(hypot(s->x - 200, s->y), hypot(s->x - 220, s->y)) - 1;
}
