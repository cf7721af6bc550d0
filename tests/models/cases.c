/* Small equations with known solutions, chosen by `kind`. */
#include <shoal/model.h>

SHOAL_STATES(y, v);
SHOAL_PARAMS(kind, p, low, high);

enum { LINEAR, CONSTANT, INVERSE, ROOT, SQUARE, OSCILLATOR, PULSE, FENCED };

void defaults(Params *p) { p->p = 1; }
void initial(const Params *p, State *s) { s->y = 1; }

void rhs(real t, const State *s, const Params *p, State *d)
{
    const int kind = (int)p->kind;
    if (kind == LINEAR)
        d->y = p->p * s->y;
    if (kind == CONSTANT)
        d->y = p->p;
    if (kind == INVERSE)
        d->y = p->p / s->y;
    if (kind == ROOT)
        d->y = sqrt(s->y - 2);
    if (kind == SQUARE)
        d->y = p->p * s->y * s->y;
    if (kind == OSCILLATOR) {
        d->y = p->p * s->v;
        d->v = -p->p * s->y;
    }
    if (kind == PULSE)
        d->y = (t >= p->low && t <= p->high ? 20 : 0) - s->y;
    if (kind == FENCED)
        d->y = t >= p->low && t <= p->high ? t : NAN;
}
