/* Equations that try Taylor's method. -D chooses one set. */
#include <shoal/model.h>

#if defined(SMOOTH)
/* Integrals of formulas, along u = a exp(-t) and v = (1 + sin t) / 3. */
#include "smooth_formulas.h"
SHOAL_STATES(u, y[SMOOTH_COUNT]);

void rhs(real t, const State *s, const Params *p, State *d)
{
    const real u = s->u, v = (1 + sin(t)) / 3;
    real *y = d->y;
    d->u = -u;
#define INTEGRATE(formula) *y++ = (formula);
    SMOOTH_FORMULAS(INTEGRATE)
}

#elif defined(BRANCHES)
/* Integrals of rough formulas of u = a cos t. With OF_TIME they read the time, and else the state. */
SHOAL_STATES(u, w, y[14]);
SHOAL_PARAMS(a);

void initial(const Params *p, State *s) { s->u = p->a; }

void rhs(real t, const State *s, const Params *p, State *d)
{
#ifdef OF_TIME
    const real u = p->a * cos(t);
#else
    const real u = s->u;
#endif
    static const real levels[] = {3, 1, 4, 1, 5, 9, 2};
    const real formulas[] = {u > (real)0.9999 * p->a,
                             fabs(u),
                             fmax(u, 1),
                             fmin(u * u, 2),
                             fdim(u, 1),
                             copysign(u + 1, u),
                             floor(u),
                             ceil(u / 2),
                             round(u),
                             trunc(u * 2),
                             fmod(u, (real)0.7),
                             remainder(u, (real)0.9),
                             levels[(int)(u + 3)],
                             u < 0 ? u : sqrt(u + 1)};
    d->u = s->w;
    d->w = -s->u;
    for (int i = 0; i < 14; i++)
        d->y[i] = formulas[i];
}

#elif defined(TANGENT)
SHOAL_STATES(y);
SHOAL_PARAMS(a);

void rhs(real t, const State *s, const Params *p, State *d) { d->y = p->a * (1 + s->y * s->y); }

#elif defined(TAILS)
/* Terms that are negligible, or overflow harmlessly, for most of the time. */
SHOAL_STATES(y);
SHOAL_PARAMS(a);

void rhs(real t, const State *s, const Params *p, State *d)
{
    const real late = 50 * (t - p->a), wave = sin(p->a * t), hill = pow(t / p->a, 40);
    const real slopes[] = {pow(wave, 400),       pow(wave * wave, 8),
                           1 / (1 + exp(-late)), 1 / (cosh(late) * cosh(late)),
                           exp(-exp(-late)),     hill / (1 + hill) / (1 + hill),
                           exp(-p->a / t)};
    d->y = slopes[TAILS];
}

#elif defined(SINGULAR)
/* Functions that have no series at t = 0, or at each zero of a wave. Each has the integral 1. */
SHOAL_STATES(y);
SHOAL_PARAMS(a, two);

void rhs(real t, const State *s, const Params *p, State *d)
{
    const real z = 10 * log(t / 5) / p->a;
    const real slopes[] = {p->a / 5 * pow(t / 5, p->a - 1) * exp(-pow(t / 5, p->a)),
                           exp(p->a * log(t + 1e-300) - t - lgamma(p->a + 1)),
                           t > 0 ? 10 * exp(-z * z / 2) / (t * p->a * sqrt(2 * M_PI)) : 0,
                           pow(fabs(sin(floor(p->a) * M_PI * t / 40)), p->two) / 200};
    d->y = slopes[SINGULAR];
}

#elif defined(CONTACT)
/* A ball that bounces on a Hertzian spring. */
SHOAL_STATES(x, v);
SHOAL_PARAMS(k);

void rhs(real t, const State *s, const Params *p, State *d)
{
    d->x = s->v;
    d->v = (s->x < 0 ? p->k * pow(-s->x, (real)1.5) : 0) - 10;
}

#else
SHOAL_STATES(y, v);
SHOAL_PARAMS(kind, a);

void rhs(real t, const State *s, const Params *p, State *d)
{
    const real y = s->y, v = s->v, late = (t - p->a) * 100;
    const real slopes[] = {pow(t, 20),         pow(t, 20) - y,
                           1 + y * y,          t * t + y * y,
                           pow(sin(t), 30),    exp(-late * late) - y,
                           1 / cosh(late) - y, pow(v, p->a),
                           -sqrt(fmax(y, 0)),  1 - y * sqrt(y * y + v * v)};
    for (int i = 0; i < 10; i++)
        d->y = p->kind == (real)i ? slopes[i] : d->y;
    d->v = p->kind == 7 ? t > 1 : 0;
}
#endif
