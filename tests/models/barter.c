/* A game that shows any change of order, of partner, of parameters or of draws. */
#include <shoal/model.h>

SHOAL_STATES(goods, memory[6]);
SHOAL_PARAMS(greed, fee, appetite);
SHOAL_OBSERVABLES(worth);

void defaults(Params *p)
{
    p->greed = (real)0.25;
    p->fee = (real)0.125;
}

void prepare(Params *p) { p->appetite = p->greed * p->greed + p->fee; }

void initial(const Params *p, State *s) { s->goods = 1 + p->greed; }

void observe(real t, const State *s, const Params *p, Observables *o) { o->worth = s->goods - s->memory[5]; }

void exchange(State *a, State *b, const Params *pa, const Params *pb, Random *rng)
{
    real offer = shoal_uniform(rng);
    while (offer > (real)0.7)
        offer = shoal_uniform(rng);
    const real moved = offer * (pa->appetite * b->goods - pb->greed * a->goods);
    a->goods += moved;
    b->goods -= moved;
    a->memory[0] = a->memory[0] / 2 + b->memory[5] / 4 + pb->fee;
    b->memory[5] = b->memory[5] / 2 - a->memory[0] / 4 + shoal_normal(rng);
}
