/* An SIR epidemic in towns. A link's weight is the number of people who go from one town to the other each
 * day, and return. They bring infection to the town that they visit. */
#include <shoal/model.h>

SHOAL_STATES(S, I, R);                                            /* people */
SHOAL_PARAMS(people, first_cases, beta, gamma, travel, visitors); /* `travel` scales every link */
SHOAL_COUPLING(visitors);
SHOAL_OBSERVABLES(prevalence);

void defaults(Params *p)
{
    p->people = 1000;
    p->beta = (real)0.4;
    p->gamma = (real)0.2;
    p->travel = 1;
}

void initial(const Params *p, State *s)
{
    s->S = p->people - p->first_cases;
    s->I = p->first_cases;
}

/* The infectious visitors from b in a. */
void couple(real t, const State *a, const State *b, const Params *pa, const Params *pb, real weight,
            Coupling *c)
{
    c->visitors = pa->travel * weight * b->I / pb->people;
}

void rhs(real t, const State *s, const Params *p, State *d)
{
    const real infections = p->beta * s->S * (s->I + p->visitors) / p->people;
    d->S = -infections;
    d->I = infections - p->gamma * s->I;
    d->R = p->gamma * s->I;
}

void observe(real t, const State *s, const Params *p, Observables *o) { o->prevalence = s->I / p->people; }
