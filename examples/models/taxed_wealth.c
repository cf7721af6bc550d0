/* The yard-sale economy with a tax on wealth, whose revenue all agents share equally. */
#include <shoal/model.h>

SHOAL_STATES(w);
SHOAL_PARAMS(risk, tax, revenue, agents); /* the tax is a share of wealth in each unit of time */
SHOAL_TOTALS(revenue, agents);

void defaults(Params *p) { p->risk = (real)0.125; }

void initial(const Params *p, State *s) { s->w = 1; }

void total(real t, const State *s, const Params *p, Totals *sum)
{
    sum->revenue = p->tax * s->w;
    sum->agents = 1;
}

void rhs(real t, const State *s, const Params *p, State *d) { d->w = p->revenue / p->agents - p->tax * s->w; }

void exchange(State *a, State *b, const Params *pa, const Params *pb, Random *rng)
{
    const real stake = fmin(pa->risk * a->w, pb->risk * b->w);
    const real gain = shoal_uniform(rng) < (real)0.5 ? stake : -stake;
    a->w += gain;
    b->w -= gain;
}
