"""The examples in Python, against closed forms. They choose their own backend."""

import runpy
import warnings

import numpy as np
import pytest
from binding import pytestmark, quick_cpu_kernels  # noqa: F401

pytest.importorskip("xarray")
pytest.importorskip("pandas")
pytest.importorskip("scipy")


def test_the_sobol_example_finds_the_exact_indices(source_dir):
    """The exposure is dose * bioavailability / cl, a product of two independent factors."""
    pytest.importorskip("SALib")
    warnings.filterwarnings("ignore", "using the CPU")
    found = runpy.run_path(source_dir / "examples" / "sobol.py")["indices"]["integral"]
    means, squares = np.array([np.log(4) / 6, 0.75]), np.array([1 / 16, 7 / 12])
    first = (squares - means**2) * means[::-1] ** 2 / (squares.prod() - means.prod() ** 2)
    assert found["S1"] == pytest.approx([0, first[0], 0, first[1]], abs=0.01)
    assert found["ST"] == pytest.approx([0, 1 - first[1], 0, 1 - first[0]], abs=0.01)


def test_the_fit_example_finds_the_optimum_of_the_closed_form(source_dir):
    from scipy.optimize import curve_fit

    def exact(t, ka, cl, vc):
        return 100 * ka / (ka * vc - cl) * (np.exp(-cl / vc * t) - np.exp(-ka * t))

    found = runpy.run_path(source_dir / "examples" / "fit.py")
    best, covariance = curve_fit(exact, found["times"], found["data"], [1, 3, 25], found["sigma"], True)
    assert found["fit"].x == pytest.approx(best, rel=1e-5)
    assert found["errors"] == pytest.approx(np.sqrt(np.diag(covariance)), rel=1e-3)
