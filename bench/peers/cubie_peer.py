"""CuBIE as a peer of shoal-bench, with a process for each tolerance. See channel.py."""

import math
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import bubble
import channel

# Processes that compile side by side must not write the same generated files.
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "shoal-bench", "cubie")
os.environ["CUBIE_CACHE_DIR"] = str(CACHE / "-".join(sys.argv[2:]))

try:
    import cubie
    import numpy as np
    from cubie.batchsolving.optimize import launch_candidates
    from cubie.cuda_simsafe import cuda
except ImportError as error:
    channel.skip(error)

# A block size, and the blocks that are resident on a multiprocessor. None leaves the choice to CuBIE.
Launch = tuple[int | None, int | None]
DEFAULT_LAUNCH: Launch = (None, None)
# A kernel this long is timed once, and launches are compared on it without a solve to hide Python's time.
LONG_SECONDS = 0.04


class System(NamedTuple):
    """The states are in the order of Shoal's model. The parameters follow from the values that vary."""

    equations: list[str]
    states: dict[str, float]
    parameters: Callable[[Any], dict[str, Any]]
    first_step: float


def mass_action(reactions: list[str], species: str, start: dict[str, float], parameter: str) -> System:
    """Each reaction is "RATE: REACTANTS > PRODUCTS"."""
    rates = []
    terms: dict[str, list[str]] = {name: [] for name in species.split()}
    for number, reaction in enumerate(reactions, 1):
        rate, reactants, products = (part.split() for part in reaction.replace(">", ":").split(":"))
        rates.append(f"r{number} = {' * '.join(rate + reactants)}")
        for sign, names in (("-", reactants), ("+", products)):
            for name in names:
                terms[name].append(f"{sign} r{number}")
    slopes = [f"d{name} = {' '.join(parts)}" for name, parts in terms.items()]
    states = {name: start.get(name, 0.0) for name in terms}
    return System(rates + slopes, states, lambda values: {parameter: values}, 1e-4)


POLLU = mass_action(
    [
        *("k1: no2 > no o3p", "26.6: no o3 > no2", "1.23e4: ho2 no > no2 oh", "8.6e-4: hcho > ho2 ho2 co"),
        *("8.2e-4: hcho > co", "1.5e4: hcho oh > ho2 co", "1.3e-4: ald > meo2 ho2 co"),
        *("2.4e4: ald oh > c2o3", "1.65e4: c2o3 no > no2 meo2 co2", "9e3: c2o3 no2 > pan"),
        *("0.022: pan > c2o3 no2", "1.2e4: meo2 no > ch3o no2", "1.88: ch3o > hcho ho2"),
        *("1.63e4: no2 oh > hno3", "4.8e6: o3p > o3", "3.5e-4: o3 > o1d", "0.0175: o3 > o3p"),
        *("1e8: o1d > oh oh", "4.44e11: o1d > o3p", "1240: so2 oh > so4 ho2", "2.1: no3 > no"),
        *("5.78: no3 > no2 o3p", "0.0474: no2 o3 > no3", "1780: no3 no2 > n2o5", "3.12: n2o5 > no3 no2"),
    ],
    "no2 no o3p o3 ho2 oh hcho co ald meo2 c2o3 co2 pan ch3o hno3 o1d so2 so4 no3 n2o5",
    {"no": 0.2, "o3": 0.04, "hcho": 0.1, "co": 0.3, "ald": 0.01, "so2": 0.007},
    "k1",
)
LORENZ = System(
    ["dx = 10 * (y - x)", "dy = x * (rho - z) - y", f"dz = x * y - {8 / 3} * z"],
    {"x": 1.0, "y": 0.0, "z": 0.0},
    lambda values: {"rho": values},
    1e-2,
)
BUBBLE = System(
    [
        f"phase = {2 * math.pi} * t",
        "mach = k_mach * v",
        f"gas = k_gas * r ** ({-3 * bubble.GAMMA}) * (1 + ({1 - 3 * bubble.GAMMA}) * mach)",
        f"swell = {2 * math.pi} * k_drive * k_mach * r * cos(phase)",
        "far = (k_static + k_drive * sin(phase)) * (1 + mach) + swell",
        "wall = (k_tension + k_viscous * v) / r",
        "dr = v",
        "dv = (gas - far - wall - 0.5 * (3 - mach) * v * v) / ((1 - mach) * r + k_viscous * k_mach)",
    ],
    {"r": 1.0, "v": 0.0},
    bubble.coefficients,
    1e-2,
)


def at_rest(opening: float, closing: float) -> float:
    return opening / (opening + closing)


# Shoal's model also guards the two quotients that are 0 / 0 at one voltage. CuBIE is spared that.
NEURON = System(
    [
        *("xm = 0.1 * (v + 40)", "open_m = xm / (1 - exp(-xm))", f"close_m = 4 * exp({-1 / 18} * (v + 65))"),
        *("open_h = 0.07 * exp(-0.05 * (v + 65))", "close_h = 1 / (1 + exp(-0.1 * (v + 35)))"),
        *("xn = 0.1 * (v + 55)", "open_n = 0.1 * xn / (1 - exp(-xn))"),
        *("close_n = 0.125 * exp(-0.0125 * (v + 65))", "n2 = n * n"),
        "dv = current - 120 * m * m * m * h * (v - 50) - 36 * n2 * n2 * (v + 77) - 0.3 * (v + 54.387)",
        *(f"d{gate} = open_{gate} * (1 - {gate}) - close_{gate} * {gate}" for gate in "mhn"),
    ],
    {
        "v": -65.0,
        "m": at_rest(2.5 / math.expm1(2.5), 4),
        "h": at_rest(0.07, 1 / (1 + math.exp(3))),
        "n": at_rest(0.1 / math.expm1(1), 0.125),
    },
    lambda values: {"current": values},
    1e-2,
)
SYSTEMS = {"pollu-k1": POLLU, "lorenz": LORENZ, "bubble": BUBBLE, "neuron": NEURON}


def make_solver(system: System, method: str, rtol: float, atol: float) -> Any:
    """It keeps the end states alone. The method's name may be followed by settings, as NAME=VALUE."""
    algorithm, *words = method.split()
    settings = dict(word.split("=") for word in words)
    precision = {"f32": np.float32, "f64": np.float64}[settings.pop("precision", "f64")]
    equations = cubie.create_ODE_system(
        system.equations, precision=precision, states=system.states, parameters=system.parameters(1.0)
    )
    # The default bounds on the step, 1e-6 and 1, would hold it back.
    steps = {"rtol": rtol, "atol": atol, "dt": system.first_step, "dt_min": 1e-14, "dt_max": 1e6}
    # "silent" has it record CUDA events around its kernel.
    outputs = {"output_types": ["state"], "time_logging_level": "silent"}
    return cubie.Solver(equations, algorithm, **outputs, **steps, **settings)


def upload(solver: Any, system: System, values: Any) -> list[Any]:
    grid = solver.build_grid(system.states, system.parameters(np.asarray(values)), "verbatim")
    return [cuda.to_device(np.ascontiguousarray(part)) for part in grid]


def kernel_seconds(solver: Any, inputs: list[Any], t1: float, launch: Launch, solves: int = 2) -> float:
    """The last of the solves, with inputs and results on the card, by the events of CuBIE's own tuner.

    A second is queued while the first runs, so that the time that Python takes to launch it does not count.
    """
    block_size, solver.kernel.resident_blocks = launch
    for _ in range(solves):
        solver.solve(*inputs, duration=t1, blocksize=block_size, on_device=True)
    solver.kernel.synchronize()
    events = [event for event in solver.kernel._cuda_events if event.name.startswith("kernel_chunk")]
    return sum(event.elapsed_time_ms() for event in events) / 1e3


def fastest_launch(solver: Any, inputs: list[Any], t1: float, count: int, solves: int) -> Launch:
    """Of CuBIE's own choice, and the launches that its Solver.optimize tries."""
    launches: list[Launch] = [DEFAULT_LAUNCH, *launch_candidates(solver.kernel, runs=count)]
    return min(launches, key=lambda launch: kernel_seconds(solver, inputs, t1, launch, solves))


def serve(system: System, method: str, count: int, rtol: float, atol: float) -> None:
    solver = make_solver(system, method, rtol, atol)
    # A first solve compiles, and takes memory.
    kernel_seconds(solver, upload(solver, system, np.linspace(1, 2, count)), 1e-4, DEFAULT_LAUNCH)
    order = [solver.saved_states.index(name) for name in system.states]
    channel.ready(f"CuBIE {cubie.__version__}")
    inputs: list[Any] = []
    while True:
        t1, _, _, every = channel.receive(4)
        values = channel.receive(count)
        if not inputs:
            inputs = upload(solver, system, values)
            long = kernel_seconds(solver, inputs, t1, DEFAULT_LAUNCH, 1) > LONG_SECONDS
            launch = fastest_launch(solver, inputs, t1, count, 1 if long else 2)
        seconds = float(
            np.median([kernel_seconds(solver, inputs, t1, launch) for _ in range(1 if long else 3)])
        )
        failures = int(np.count_nonzero(solver.kernel.device_status_codes.copy_to_host()))
        ends = solver.kernel.device_state.copy_to_host()[-1, order, :: int(every)]
        channel.send([seconds, 0, failures, *ends.T.ravel()])


if __name__ == "__main__":
    serve(SYSTEMS[sys.argv[2]], sys.argv[3], int(sys.argv[4]), *map(float, sys.argv[5].split(",")))
