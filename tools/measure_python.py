#!/usr/bin/env python3
"""Measures what the Python package adds to the library's own time, when a solver is used again."""

from __future__ import annotations

import argparse
import statistics
import time
from collections.abc import Callable
from typing import Any

import numpy as np

import shoal

RANDOM = np.random.default_rng(0)
MANY = {"sweep": {"rho": "0:28:10000"}, "save": 100}

# The first options, and the change before each run.
CASES: dict[str, tuple[dict[str, Any], Callable[[], dict[str, Any]]]] = {
    "no change": ({}, dict),
    "three values": ({}, lambda: {"set": dict(zip(("rho", "sigma", "beta"), RANDOM.random(3)))}),
    "a value, with 6 sensitivities": ({"sensitivity": "rho,sigma,beta,x,y,z"}, lambda: {"set": {"rho": 2}}),
    "a value, with 24 MB of results": (MANY, lambda: {"set": {"sigma": RANDOM.random()}}),
    "a table of 1,000 rows": ({}, lambda: {"table": {"rho": RANDOM.random(1000), "x": RANDOM.random(1000)}}),
    "a sweep of 100 values": ({}, lambda: {"sweep": {"rho": RANDOM.random(100)}}),
    "other save times": ({}, lambda: {"save_at": np.sort(RANDOM.random(10)) / 10}),
}


def added_seconds(solver: shoal.Solver, change: dict[str, Any], arrays: bool) -> float:
    start = time.perf_counter()
    if change:
        solver.set(**change)
    _ = solver.run_arrays() if arrays else solver.run()
    return time.perf_counter() - start - solver.report.seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--backend", default="cpu")
    parser.add_argument("--calls", type=int, default=300)
    parser.add_argument("--arrays", action="store_true", help="time run_arrays, which needs no xarray")
    arguments = parser.parse_args()
    for name, (options, change) in CASES.items():
        with shoal.Solver("lorenz", time=(0, 0.1), backend=arguments.backend, **options) as solver:
            added = [added_seconds(solver, change(), arguments.arrays) for _ in range(arguments.calls)]
            print(f"{name:32} {1e3 * statistics.median(added):.3f} ms (median) on {solver.report.device}")


if __name__ == "__main__":
    main()
