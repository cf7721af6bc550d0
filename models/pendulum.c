/* A damped pendulum under a periodic drive and a further torque. */
#include <shoal/model.h>

SHOAL_STATES(theta, omega);
SHOAL_PARAMS(damping, amplitude, frequency, torque); /* the frequency is angular */

void defaults(Params *p)
{
    p->damping = (real)0.5;
    p->amplitude = (real)0.9;
    p->frequency = (real)2 / 3;
}

void rhs(real t, const State *s, const Params *p, State *d)
{
    d->theta = s->omega;
    d->omega = p->amplitude * cos(p->frequency * t) + p->torque - p->damping * s->omega - sin(s->theta);
}
