"""heyoka's batch mode on one thread, as a peer of shoal-bench. See channel.py.

The method is the size of a batch, and then "fast_math" if that is wanted. The time is the thread's CPU time.
"""

import math
import sys
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import bubble
import channel

try:
    import heyoka as hy
    import numpy as np
except ImportError as error:
    channel.skip(error)


class System(NamedTuple):
    """Pairs of a state and its slope; and from the values that vary, the first states and the parameters."""

    equations: list[tuple[Any, Any]]
    start: Callable[[Any], list[Any]]
    parameters: Callable[[Any], list[Any]]


def lorenz() -> System:
    x, y, z = hy.make_vars("x", "y", "z")
    equations = [(x, 10.0 * (y - x)), (y, x * (hy.par[0] - z) - y), (z, x * y - 8 / 3 * z)]
    return System(equations, lambda _: [1, 0, 0], lambda rho: [rho])


def pendulum() -> System:
    theta, omega = hy.make_vars("theta", "omega")
    torque = hy.sum([hy.par[0] * hy.cos(2 / 3 * hy.time), -0.5 * omega, -hy.sin(theta)])
    return System([(theta, omega), (omega, torque)], lambda _: [0, 0], lambda drive: [drive])


def kepler() -> System:
    x, y, vx, vy = hy.make_vars("x", "y", "vx", "vy")
    pull = -(hy.sum([x**2, y**2]) ** -1.5)
    equations = [(x, vx), (y, vy), (vx, pull * x), (vy, pull * y)]
    return System(equations, lambda e: [1 - e, 0, 0, np.sqrt((1 + e) / (1 - e))], lambda _: [])


def keller_miksis() -> System:
    """heyoka does not hoist work on parameters alone, so their products are parameters too."""

    def parameters(frequency: Any) -> list[Any]:
        k = bubble.coefficients(frequency)
        products = [2 * math.pi * k["k_drive"] * k["k_mach"], k["k_viscous"] * k["k_mach"]]
        return [*k.values(), *products, (1 - 3 * bubble.GAMMA) * k["k_mach"] * k["k_gas"]]

    r, v = hy.make_vars("r", "v")
    gas, static, tension, viscous, drive, k_mach, swell, viscous_mach, gas_mach = (
        hy.par[i] for i in range(9)
    )
    phase, mach = 2 * math.pi * hy.time, k_mach * v
    force = (
        r ** (-3 * bubble.GAMMA) * (gas + gas_mach * v)
        - (static + drive * hy.sin(phase)) * (1.0 + mach)
        - swell * r * hy.cos(phase)
        - (tension + viscous * v) / r
        - (1.5 - 0.5 * mach) * v**2
    )
    return System([(r, v), (v, force / ((1.0 - mach) * r + viscous_mach))], lambda _: [1, 0], parameters)


SYSTEMS = {"lorenz": lorenz, "pendulum": pendulum, "kepler": kepler, "bubble": keller_miksis}


def in_batches(rows: list[Any], count: int, size: int) -> Any:
    """As batch x row x lane."""
    table = np.array([np.broadcast_to(row, count) for row in rows], dtype=np.float64)
    return np.ascontiguousarray(table.reshape(len(rows), count // size, size).transpose(1, 0, 2))


def run_batches(integrator: Any, starts: Any, parameters: Any, t1: float) -> tuple[float, Any]:
    """Gives the seconds, and the end states."""
    ends = starts.copy()
    state, pars = integrator.state, integrator.pars
    set_time, propagate = integrator.set_time, integrator.propagate_until
    began = time.thread_time()
    for batch, values in zip(ends, parameters, strict=True):
        state[...] = batch
        pars[...] = values
        set_time(0.0)
        propagate(t1)
        batch[...] = state
    return time.thread_time() - began, ends


def idle(system: System, parameter_count: int) -> list[tuple[Any, Any]]:
    """Equations of the same shape, which one step of the lowest order solves."""
    slope = hy.sum([hy.par[i] for i in range(parameter_count)])
    return [(state, slope) for state, _ in system.equations]


def serve(system: System, method: str, count: int) -> None:
    size, fast_math = int(method.split()[0]), "fast_math" in method
    hy.set_nthreads(1)
    channel.ready(f"heyoka {hy.__version__}")
    zeros = np.zeros((len(system.equations), size))
    tolerance = math.nan
    while True:
        t1, rtol, _, every = channel.receive(4)
        values = np.asarray(channel.receive(count))
        starts = in_batches(system.start(values), count, size)
        parameters = in_batches(system.parameters(values), count, size)
        if rtol != tolerance:
            tolerance = rtol
            integrator = hy.taylor_adaptive_batch(system.equations, zeros, tol=rtol, fast_math=fast_math)
            empty = hy.taylor_adaptive_batch(idle(system, parameters.shape[1]), zeros, tol=0.5)
        seconds, ends = run_batches(integrator, starts, parameters, t1)
        # A caller in C++ would not pay for Python's loop, so the time of that loop alone is taken off.
        seconds -= run_batches(empty, starts, np.zeros_like(parameters), t1)[0]
        ends = ends.transpose(0, 2, 1).reshape(count, -1)
        failures = int(np.count_nonzero(~np.isfinite(ends).all(axis=1)))
        channel.send([seconds, 0, failures, *ends[:: int(every)].ravel()])


if __name__ == "__main__":
    serve(SYSTEMS[sys.argv[2]](), sys.argv[3], int(sys.argv[4]))
