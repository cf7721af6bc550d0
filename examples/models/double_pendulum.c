/* Two equal point masses on equal rods, released from rest. Time is in units of sqrt(length / g). */
#include <shoal/model.h>

SHOAL_STATES(upper, lower, upper_rate, lower_rate); /* the angles are from straight down */
SHOAL_EVENTS(flip);

void rhs(real t, const State *s, const Params *p, State *d)
{
    const real across = sin(s->upper - s->lower), along = cos(s->upper - s->lower);
    const real on_upper = -s->lower_rate * s->lower_rate * across - 2 * sin(s->upper);
    const real on_lower = s->upper_rate * s->upper_rate * across - sin(s->lower);
    const real inertia = 2 - along * along;
    d->upper = s->upper_rate;
    d->lower = s->lower_rate;
    d->upper_rate = (on_upper - along * on_lower) / inertia;
    d->lower_rate = (2 * on_lower - along * on_upper) / inertia;
}

/* The lower rod goes over the top. */
void events(real t, const State *s, const Params *p, Events *g) { g->flip = fabs(s->lower) - M_PI; }
