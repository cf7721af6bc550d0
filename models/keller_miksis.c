/* A gas bubble in water, driven by sound: the Keller-Miksis equation.
 *
 *   (1 - R'/c) R R'' + 3/2 (1 - R'/3c) R'^2 = (1 + R'/c + R/c d/dt) (p_wall - p_far) / density
 *   p_wall = p_gas (radius / R)^(3 gamma) + vapour - 2 tension / R - 4 viscosity R' / R
 *   p_far  = ambient + amplitude sin(2 pi frequency t)
 *
 * Time counts periods of the drive. The state r is R / radius, and v is its rate. */
#include <shoal/model.h>

SHOAL_STATES(r, v);
/* SI units. `prepare` derives the last six, which have none. */
SHOAL_PARAMS(frequency, amplitude, radius, ambient, vapour, density, sound_speed, viscosity, tension, gamma,
             k_gas, k_static, k_tension, k_viscous, k_drive, k_mach);

/* Water at 25 degrees Celsius, and an adiabatic diatomic gas. */
void defaults(Params *p)
{
    p->frequency = (real)100e3;
    p->amplitude = (real)50e3;
    p->radius = (real)10e-6;
    p->ambient = (real)1e5;
    p->vapour = (real)3166.8;
    p->density = (real)997.1;
    p->sound_speed = (real)1497.3;
    p->viscosity = (real)8.902e-4;
    p->tension = (real)0.072;
    p->gamma = (real)1.4;
}

void prepare(Params *p)
{
    const real speed = p->radius * p->frequency, pressure = p->density * speed * speed;
    p->k_static = (p->ambient - p->vapour) / pressure;
    p->k_tension = 2 * p->tension / p->radius / pressure;
    p->k_gas = p->k_static + p->k_tension;
    p->k_viscous = 4 * p->viscosity * p->frequency / pressure;
    p->k_drive = p->amplitude / pressure;
    p->k_mach = speed / p->sound_speed;
}

void initial(const Params *p, State *s) { s->r = 1; }

void rhs(real t, const State *s, const Params *p, State *d)
{
    const real phase = 2 * M_PI * t, mach = p->k_mach * s->v;
    const real gas = p->k_gas * pow(s->r, -3 * p->gamma) * (1 + (1 - 3 * p->gamma) * mach);
    const real far = (p->k_static + p->k_drive * sin(phase)) * (1 + mach) +
                     2 * M_PI * p->k_drive * p->k_mach * s->r * cos(phase);
    const real wall = (p->k_tension + p->k_viscous * s->v) / s->r;
    const real inertia = (3 - mach) * s->v * s->v / 2;
    d->r = s->v;
    d->v = (gas - far - wall - inertia) / ((1 - mach) * s->r + p->k_viscous * p->k_mach);
}
