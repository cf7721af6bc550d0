/* Agents that blow up at t = 1 / rate, or in the game that is their `limit`th. Without FLOWING, only that. */
#include <shoal/model.h>

SHOAL_STATES(y, games);
SHOAL_PARAMS(rate, limit);

void initial(const Params *p, State *s) { s->y = 1; }

#ifdef FLOWING
void rhs(real t, const State *s, const Params *p, State *d) { d->y = p->rate * s->y * s->y; }
#endif

void exchange(State *a, State *b, const Params *pa, const Params *pb, Random *rng)
{
    a->games += 1;
    if (a->games == pa->limit)
        b->y = (b->y - b->y) / (a->y - a->y);
}
