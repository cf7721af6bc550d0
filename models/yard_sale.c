/* The yard-sale economy: two agents stake the smaller of their risked shares on a fair coin. */
#include <shoal/model.h>

SHOAL_STATES(w);
SHOAL_PARAMS(risk, w_min); /* the share of wealth that an agent will stake; the wealth it needs to play */

void defaults(Params *p) { p->risk = (real)0.125; }

void initial(const Params *p, State *s) { s->w = 1; }

/* Nothing here needs a branch, which a CPU would guess wrong half the time. */
void exchange(State *a, State *b, const Params *pa, const Params *pb, Random *rng)
{
    const real coin = copysign(1, (real)0.5 - shoal_uniform(rng));
    const real mine = pa->risk * a->w, yours = pb->risk * b->w;
    const int able = (a->w > pa->w_min) & (b->w > pb->w_min);
    const real gain = (able ? coin : 0) * (mine < yours ? mine : yours);
    a->w += gain;
    b->w -= gain;
}
