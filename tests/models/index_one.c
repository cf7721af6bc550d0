/* Three systems of index 1 from the IVP test set of Mazzia and Magherini, chosen by -D. The algebraic states
 * start from guesses. */
#include <shoal/model.h>

#if defined(ROBERTSON)
/* The conservation of mass stands for the third equation. */
SHOAL_STATES(a, b, c);
SHOAL_PARAMS(k1, k2, k3);
SHOAL_ALGEBRAIC(c);

void defaults(Params *p) { *p = (Params){0.04, 3e7, 1e4}; }
void initial(const Params *p, State *s) { *s = (State){1, 0, 0.5}; }

void rhs(real t, const State *s, const Params *p, State *d)
{
    d->a = p->k3 * s->b * s->c - p->k1 * s->a;
    d->b = -d->a - p->k2 * s->b * s->b;
    d->c = s->a + s->b + s->c - 1;
}

#elif defined(AKZO)
/* Akzo Nobel's reactor, into which carbon dioxide flows. The complex is in equilibrium. */
SHOAL_STATES(flb, co2, flbt, zhu, zla, flb_zhu);
SHOAL_PARAMS(transfer, binding);
SHOAL_ALGEBRAIC(flb_zhu);

void defaults(Params *p) { *p = (Params){3.3, 115.83}; }
void initial(const Params *p, State *s) { *s = (State){.flb = 0.444, .co2 = 0.00123, .zhu = 0.007}; }

void rhs(real t, const State *s, const Params *p, State *d)
{
    const real r1 = 18.7 * pow(s->flb, 4) * sqrt(s->co2), r2 = 0.58 * s->flbt * s->zhu;
    const real r3 = 0.58 / 34.4 * s->flb * s->zla, r4 = 0.09 * s->flb * s->zhu * s->zhu;
    const real r5 = 0.42 * s->flb_zhu * s->flb_zhu * sqrt(s->co2);
    d->flb = -2 * r1 + r2 - r3 - r4;
    d->co2 = p->transfer * (0.9 / 737 - s->co2) - r1 / 2 - r4 - r5 / 2;
    d->flbt = r1 - r2 + r3;
    d->zhu = r3 - r2 - 2 * r4;
    d->zla = r2 - r3 + r5;
    d->flb_zhu = p->binding * s->flb * s->zhu - s->flb_zhu;
}

#else
/* An amplifier with two transistors. The differential states are the voltages across its five capacitors.
 * Three of those join two nodes, whose currents must cancel; that gives the potential of the first node. */
SHOAL_STATES(across[5], first[3]);
SHOAL_PARAMS(amplitude);
SHOAL_OBSERVABLES(node[8]);
SHOAL_ALGEBRAIC(first);

void defaults(Params *p) { p->amplitude = 0.1; }
void initial(const Params *p, State *s) { *s = (State){{3, 3, -3, 3, -6}, {0.01, 5.9, 5.9}}; }

void observe(real t, const State *s, const Params *p, Observables *o)
{
    const real *u = s->across, *v = s->first;
    *o = (Observables){{v[0], v[0] + u[0], u[1], v[1], v[1] + u[2], u[3], v[2], v[2] + u[4]}};
}

void rhs(real t, const State *s, const Params *p, State *d)
{
    Observables o;
    observe(t, s, p, &o);
    const real *y = o.node, supply = 6, r = 9000, gain = 0.99;
    const real one = 1e-6 * expm1((y[1] - y[2]) / 0.026), two = 1e-6 * expm1((y[4] - y[5]) / 0.026);
    const real leaving[8] = {(y[0] - p->amplitude * sin(200 * M_PI * t)) / 1000,
                             (2 * y[1] - supply) / r + (1 - gain) * one,
                             y[2] / r - one,
                             (y[3] - supply) / r + gain * one,
                             (2 * y[4] - supply) / r + (1 - gain) * two,
                             y[5] / r - two,
                             (y[6] - supply) / r + gain * two,
                             y[7] / r};
    *d = (State){
        {-leaving[1] / 1e-6, -leaving[2] / 2e-6, -leaving[4] / 3e-6, -leaving[5] / 4e-6, -leaving[7] / 5e-6},
        {leaving[0] + leaving[1], leaving[3] + leaving[4], leaving[6] + leaving[7]}};
}
#endif
