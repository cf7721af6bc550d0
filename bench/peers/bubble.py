"""What `prepare` derives in models/keller_miksis.c, for peers that are given it as parameters."""

from typing import Any

RADIUS, DENSITY, SOUND_SPEED, VISCOSITY, TENSION = 10e-6, 997.1, 1497.3, 8.902e-4, 0.072
AMBIENT, VAPOUR, AMPLITUDE, GAMMA = 1e5, 3166.8, 50e3, 1.4


def coefficients(frequency: Any) -> dict[str, Any]:
    speed = RADIUS * frequency
    pressure = DENSITY * speed * speed
    static, tension = (AMBIENT - VAPOUR) / pressure, 2 * TENSION / RADIUS / pressure
    return {
        "k_gas": static + tension,
        "k_static": static,
        "k_tension": tension,
        "k_viscous": 4 * VISCOSITY * frequency / pressure,
        "k_drive": AMPLITUDE / pressure,
        "k_mach": speed / SOUND_SPEED,
    }
