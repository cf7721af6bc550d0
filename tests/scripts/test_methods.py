"""Every adaptive method passes `shoal validate` on standard problems, between steps too."""

import os
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import pytest

pytestmark = pytest.mark.usefixtures("validator")

ROSENBROCK = ["ros23", "rodas4", "rodas5p"]
GEOMETRIC = "--time 0:4e10 --save-at " + ",".join(f"{4 * 10 ** (k / 4):g}" for k in range(-20, 41))

PROBLEM = "stiff_problems.c --set problem={} --set stiffness={} {}"  # the same names, so the same GPU kernel

# The model with its options, and atol / rtol.
CLASSIC = {"classic": ("classic_problems.c --sweep problem=0:11:12 --time 0:15 --save 61", 1e-3)}
STIFF = {
    "robertson": (f"robertson {GEOMETRIC}", 1e-8),
    "robertson-by-differences": (PROBLEM.format(0, 0, GEOMETRIC), 1e-8),
    "van-der-pol": (PROBLEM.format(1, 1e3, "--time 0:2000 --save 41"), 1e-3),
    "van-der-pol-1e6": (PROBLEM.format(1, 1e6, "--time 0:3.3e6 --save 41"), 1e-3),
    "orego": (PROBLEM.format(2, 0, "--time 0:360 --save 41"), 1e-3),
    "e5": (PROBLEM.format(3, 0, GEOMETRIC), 1e-18),
    "hires": (PROBLEM.format(4, 0, "--time 0:321.8122 --save 41"), 1e-3),
    "prothero-robinson": (PROBLEM.format(5, 1e6, "--time 0:10 --save 41"), 1),
    "kaps": (PROBLEM.format(6, 1e6, "--time 0:5 --save 41"), 1e-3),
    "pollu": ("pollu.c --time 0:60 --save 41", 1e-6),
}


@pytest.fixture(scope="module")
def validator(module_shoal):
    if module_shoal("validate --help", status=None).returncode != 0:
        pytest.skip("built without SUNDIALS")


def check_all(shoal, methods, problems, tolerances, reference):
    def complaint(case):
        method, name, rtol = case
        options, ratio = problems[name]
        archive = f"{name}-{method}-{rtol}.h5"
        shoal(f"run {options} --method {method} --rtol {rtol} --atol {rtol * ratio} -o {archive}")
        done = shoal(f"validate {archive} --sample all --trust-model", status=None)
        return "" if done.returncode == 0 and reference in done.stdout else f"{archive}\n{done.stdout}\n"

    # One case of each kernel goes first, so that none is compiled twice.
    cases = set(product(methods, problems, tolerances))
    first = set({(case[0], problems[case[1]][0].split()[0]): case for case in cases}.values())
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        complaints = "".join(pool.map(complaint, first)) + "".join(pool.map(complaint, cases - first))
    assert not complaints, complaints


def test_twelve_classic_problems_pass(shoal):
    check_all(
        shoal,
        ["rkf45", "ck45", "dopri5", "tsit5", "dop853", "taylor"],
        CLASSIC,
        [1e-4, 1e-7, 1e-10],
        "(Adams)",
    )
    check_all(shoal, ROSENBROCK, CLASSIC, [1e-3, 1e-5, 1e-7], "(BDF)")


def test_stiff_problems_pass(shoal):
    check_all(shoal, ROSENBROCK, STIFF, [1e-4, 1e-6, 1e-8], "CVODE (BDF)")
