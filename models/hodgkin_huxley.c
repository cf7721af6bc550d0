/* Hodgkin and Huxley's squid axon under an injected current, with an event at each spike. */
#include <shoal/model.h>

/* Units are mV, ms, uA/cm^2, mS/cm^2 and uF/cm^2. The membrane rests at -65 mV. */
SHOAL_STATES(v, m, h, n);
SHOAL_PARAMS(current, capacitance, g_na, g_k, g_leak, e_na, e_k, e_leak, threshold);
SHOAL_EVENTS(spike);

void defaults(Params *p)
{
    p->current = 10;
    p->capacitance = 1;
    p->g_na = 120;
    p->g_k = 36;
    p->g_leak = (real)0.3;
    p->e_na = 50;
    p->e_k = -77;
    p->e_leak = (real)-54.387;
}

/* x / (1 - exp(-x)). Its series stands in near 0, where the quotient is 0 / 0 or loses digits. */
static real ramp(real x)
{
    const real x2 = x * x, quotient = x / (1 - exp(-x));
    const real tail = (real)(1.0 / 720) - x2 * ((real)(1.0 / 30240) - x2 * (real)(1.0 / 1209600));
    return fabs(x) < (real)0.125 ? 1 + x / 2 + x2 * ((real)(1.0 / 12) - x2 * tail) : quotient;
}

/* The rates at which each gate opens and closes. */
typedef struct Rates {
    real open_m, close_m, open_h, close_h, open_n, close_n;
} Rates;

static Rates rates_at(real v)
{
    const Rates rates = {.open_m = ramp((v + 40) / 10),
                         .close_m = 4 * exp(-(v + 65) / 18),
                         .open_h = (real)0.07 * exp(-(v + 65) / 20),
                         .close_h = 1 / (1 + exp(-(v + 35) / 10)),
                         .open_n = (real)0.1 * ramp((v + 55) / 10),
                         .close_n = (real)0.125 * exp(-(v + 65) / 80)};
    return rates;
}

void initial(const Params *p, State *s)
{
    s->v = -65;
    const Rates r = rates_at(s->v);
    s->m = r.open_m / (r.open_m + r.close_m);
    s->h = r.open_h / (r.open_h + r.close_h);
    s->n = r.open_n / (r.open_n + r.close_n);
}

void rhs(real t, const State *s, const Params *p, State *d)
{
    const Rates r = rates_at(s->v);
    const real sodium = p->g_na * pow(s->m, 3) * s->h * (s->v - p->e_na);
    const real potassium = p->g_k * pow(s->n, 4) * (s->v - p->e_k);
    d->v = (p->current - sodium - potassium - p->g_leak * (s->v - p->e_leak)) / p->capacitance;
    d->m = r.open_m * (1 - s->m) - r.close_m * s->m;
    d->h = r.open_h * (1 - s->h) - r.close_h * s->h;
    d->n = r.open_n * (1 - s->n) - r.close_n * s->n;
}

void events(real t, const State *s, const Params *p, Events *g) { g->spike = s->v - p->threshold; }

void event_directions(Events *direction) { direction->spike = 1; }
