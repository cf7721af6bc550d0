"""A least-squares fit with SciPy. One run gives the residuals and, by sensitivities, their Jacobian."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import least_squares

import shoal

# Synthetic data: the exact concentrations in one compartment after a tablet of 100 mg, with errors of 3%.
TRUTH = {"ka": 1.3, "cl": 3.0, "vc": 25.0}
ka, cl, vc = TRUTH.values()
times = np.array([0.25, 0.5, 1, 1.5, 2, 3, 4, 6, 8, 12, 18, 24])
exact = 100 * ka / (ka * vc - cl) * (np.exp(-cl / vc * times) - np.exp(-ka * times))
sigma = 0.03 * exact
data = np.random.default_rng(1).normal(exact, sigma)

solver = shoal.Solver(
    "pharmacokinetics",
    set={"depot": 100, "q": 0},
    time=(0, 24),
    observe={"time": times, "name": "concentration"},
    sensitivity=list(TRUTH),
    rtol=1e-9,
    backend="cpu",  # one trajectory leaves a GPU idle
)


@lru_cache(maxsize=1)
def evaluate(*values: float) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    solver.set(dict(zip(TRUTH, values)))
    run = solver.run()
    return (run.observed_value.values - data) / sigma, run.sensitivity_observed.values / sigma[:, None]


fit = least_squares(lambda x: evaluate(*x)[0], [3, 10, 50], lambda x: evaluate(*x)[1], bounds=(0, np.inf))
errors = np.sqrt(np.diag(np.linalg.inv(fit.jac.T @ fit.jac)))
for (name, truth), value, error in zip(TRUTH.items(), fit.x, errors):
    print(f"{name} = {value:.3f} +- {error:.3f} (truly {truth})")
