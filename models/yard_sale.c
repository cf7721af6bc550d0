/* The yard-sale economy: two agents stake the smaller of their risked shares on a fair coin. */
#include <shoal/model.h>

SHOAL_STATES(w);
SHOAL_PARAMS(risk, w_min); /* the share of wealth that an agent will stake; the wealth it needs to play */

void defaults(Params *p) { p->risk = (real)0.125; }

void initial(const Params *p, State *s) { s->w = 1; }

void exchange(State *a, State *b, const Params *pa, const Params *pb, Random *rng)
{
    if (a->w > pa->w_min && b->w > pb->w_min) {
        const real stake = fmin(pa->risk * a->w, pb->risk * b->w);
        const real gain = shoal_uniform(rng) < (real)0.5 ? stake : -stake;
        a->w += gain;
        b->w -= gain;
    }
}
