/* The mean-field model of Bouchaud and Mezard: dw = J (mean - w) dt + sqrt(2) sigma w dW. */
#include <shoal/model.h>

SHOAL_STATES(w);
SHOAL_PARAMS(J, sigma, wealth, agents);
SHOAL_TOTALS(wealth, agents);

void initial(const Params *p, State *s) { s->w = 1; }

void total(real t, const State *s, const Params *p, Totals *sum)
{
    sum->wealth = s->w;
    sum->agents = 1;
}

void rhs(real t, const State *s, const Params *p, State *d) { d->w = p->J * (p->wealth / p->agents - s->w); }

void diffusion(real t, const State *s, const Params *p, State *g) { g->w = sqrt((real)2) * p->sigma * s->w; }
