/* y' = rate y^2 - decay y + a pulse on (1, 1.05). `prepare` derives the decay, so forcing must go through it.
 */
#include <shoal/model.h>

SHOAL_STATES(y);
SHOAL_PARAMS(rate, root, pulse, decay);

void prepare(Params *p) { p->decay = p->root * p->root; }

void initial(const Params *p, State *s) { s->y = 1; }

void rhs(real t, const State *s, const Params *p, State *d)
{
    d->y = p->rate * s->y * s->y - p->decay * s->y + (t > 1 && t < (real)1.05 ? p->pulse : 0);
}
