/* Kuramoto's phase oscillators on a network, with the order parameter r. */
#include <shoal/model.h>

SHOAL_STATES(theta);
/* The natural frequency, and the gain. If mean_field is 1, the gain is divided by the number of agents. */
SHOAL_PARAMS(omega, K, mean_field, pull, agents, sum_cos, sum_sin);
SHOAL_COUPLING(pull);
SHOAL_TOTALS(agents, sum_cos, sum_sin);
SHOAL_OBSERVABLES(r);

void defaults(Params *p) { p->K = 1; }

void couple(real t, const State *a, const State *b, const Params *pa, const Params *pb, real weight,
            Coupling *c)
{
    c->pull = weight * sin(b->theta - a->theta);
}

void total(real t, const State *s, const Params *p, Totals *sum)
{
    sum->agents = 1;
    sum->sum_cos = cos(s->theta);
    sum->sum_sin = sin(s->theta);
}

void rhs(real t, const State *s, const Params *p, State *d)
{
    d->theta = p->omega + p->K / (p->mean_field != 0 ? p->agents : 1) * p->pull;
}

void observe(real t, const State *s, const Params *p, Observables *o)
{
    o->r = hypot(p->sum_cos, p->sum_sin) / p->agents;
}
