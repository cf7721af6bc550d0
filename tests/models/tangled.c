/* Coupled agents that show any mistake in a link, a weight, a total or a parameter. INSEPARABLE needs both
 * ends of each link, NOISY adds white noise, and GAMES an exchange. */
#include <shoal/model.h>

SHOAL_STATES(u, v);
SHOAL_PARAMS(omega, onset, drive, pull, push, field, agents, spread, mean_field);
SHOAL_COUPLING(pull, push);
SHOAL_TOTALS(field, agents, spread);
SHOAL_OBSERVABLES(felt);

void defaults(Params *p)
{
    p->onset = -1;
    p->pull = (real)0.25;
    p->agents = 1;
}

void prepare(Params *p) { p->mean_field = p->field / p->agents; }

void initial(const Params *p, State *s) { *s = (State){3 * p->omega, 1 - p->omega}; }

void total(real t, const State *s, const Params *p, Totals *sum)
{
    *sum = (Totals){cos(s->u) + p->drive, 1, s->v * s->v};
}

void couple(real t, const State *a, const State *b, const Params *pa, const Params *pb, real weight,
            Coupling *c)
{
    c->pull = weight * pb->omega * sin(b->u - 2 * a->u + t);
#ifdef INSEPARABLE
    c->push = tanh(weight * b->v * a->v - pa->mean_field);
#else
    c->push = weight * (b->v - a->v) / (1 + pa->omega * pa->omega) + pb->mean_field;
#endif
}

void rhs(real t, const State *s, const Params *p, State *d)
{
    d->u = p->omega + tanh(p->pull) + (t > p->onset ? 1 : 0) + p->drive;
    d->v = p->mean_field - s->v + p->push / sqrt(p->agents);
}

void observe(real t, const State *s, const Params *p, Observables *o)
{
    o->felt = p->pull + p->push + p->spread;
}

#ifdef NOISY
void diffusion(real t, const State *s, const Params *p, State *g)
{
    *g = (State){sin(p->pull) / 4, s->v / 8};
}
#endif

#ifdef GAMES
void exchange(State *a, State *b, const Params *pa, const Params *pb, Random *rng)
{
    const real moved = shoal_uniform(rng) * (b->v - a->v) / 4 + (pa->pull - pb->mean_field) / 64;
    a->v += moved;
    b->v -= moved;
}
#endif
