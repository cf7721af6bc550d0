/* Agents whose goods grow logistically, and who hand each other a random share of their money. */
#include <shoal/model.h>

SHOAL_STATES(money, goods);
SHOAL_PARAMS(growth, share);

void defaults(Params *p)
{
    p->growth = 1;
    p->share = (real)0.25;
}

void initial(const Params *p, State *s) { s->money = s->goods = 1; }

void rhs(real t, const State *s, const Params *p, State *d)
{
    d->goods = p->growth * s->goods * (s->money - s->goods);
}

void exchange(State *a, State *b, const Params *pa, const Params *pb, Random *rng)
{
    const real flow = pa->share * a->money * shoal_uniform(rng) - pb->share * b->money / 2;
    a->money -= flow;
    b->money += flow;
}
