"""`shoal validate`: honest archives pass, tampered ones fail, and undecidable ones say so."""

import re
import subprocess

import h5py
import numpy as np
import pytest
from scipy.integrate import solve_ivp
from verdicts import check, check_planted, make, read, write_changed

LORENZ = "lorenz --sweep rho=0:21:12 --time 0:1 --save 11 --rtol 1e-8 --atol 1e-8"
CHAOS = "lorenz --sweep rho=28:29:2 --time 0:50 --rtol 1e-8 --atol 1e-8"


def lorenz_exactly(rho):
    def rhs(t, y):
        return 10 * (y[1] - y[0]), y[0] * (rho - y[2]) - y[1], y[0] * y[1] - 8 / 3 * y[2]

    return solve_ivp(rhs, (0, 1), (1, 0, 0), "DOP853", np.linspace(0, 1, 11), rtol=1e-13, atol=1e-13).y.T


@pytest.mark.parametrize("reference", ["cvode", "arkode"])
def test_an_honest_run_passes_and_a_modest_multiple_of_its_error_fails(shoal, reference):
    make(shoal, LORENZ)
    options = f"--reference {reference}"
    assert reference.upper() in check(shoal, "pass", options)
    for row, save, component in (11, 10, 0), (7, 4, 2), (3, 6, 1):
        error = np.abs(read("state")[row] - lorenz_exactly(read("inputs")[row, 0])).max()
        out = check_planted(shoal, "state", (row, save, component), 100 * error, options=options)
        assert re.search(rf"^ +{row} +{'xyz'[component]} +{save / 10:g} .*WRONG$", out, re.M), out
        assert out.count("WRONG") == 1


@pytest.mark.parametrize("span", [1, 15])
def test_a_hundred_tolerances_in_one_save_are_found_in_every_trajectory(shoal, span):
    make(shoal, f"lorenz --sweep rho=1:28:12 --time 0:{span} --save {10 * span + 1} --rtol 1e-8 --atol 1e-8")
    check(shoal, "pass")
    random = np.random.default_rng(1)
    with h5py.File("run.h5", "r+") as archive:
        for row in range(12):
            at = row, random.integers(1, 10 * span + 1), random.integers(3)
            archive["state"][at] += 100 * 1e-8 * (1 + abs(archive["state"][at]))
    assert "12 of 12 trajectories differ" in check(shoal, "fail")


@pytest.mark.parametrize(
    ("path", "index", "change", "named"),
    [
        ("state", (5, 3, 1), np.nan, "y"),
        ("state", (5, 0, 0), 1e-5, "x"),
        ("state_end", (2, 2), 1e-4, "end of z"),
        ("t_end", 4, -1e-5, "t_end"),
        ("status", 4, 1, "status"),
        ("inputs", (9, 0), 1e-13, "input rho"),
    ],
)
def test_every_kind_of_value_is_checked(shoal, path, index, change, named):
    make(shoal, LORENZ)
    assert re.search(f" {named} .*WRONG", check_planted(shoal, path, index, change))


@pytest.mark.parametrize("run", [LORENZ, f"{CHAOS} --save 101", LORENZ.replace("1e-8", "1e-3")])
def test_a_model_with_one_sign_changed_fails(shoal, source_dir, run):
    make(shoal, run)
    write_changed(source_dir / "models" / "lorenz.c", "s->z) - s->y", "s->z) + s->y")
    check(shoal, "fail", "--model changed.c --sample 2")


@pytest.mark.parametrize("run", [LORENZ, LORENZ.replace("1e-8", "1e-6"), f"{CHAOS} --save 101"])
def test_a_parameter_off_by_a_ten_thousandth_fails(shoal, source_dir, run):
    make(shoal, run)
    write_changed(source_dir / "models" / "lorenz.c", "p->sigma = 10", "p->sigma = 10.001")
    check(shoal, "fail", "--model changed.c --sample 2")


def test_the_sample_always_has_the_costliest_trajectory(shoal):
    make(shoal, LORENZ.replace("21:12", "21:500"))
    costliest = np.argmax(read("steps_accepted") + read("steps_rejected"))
    check_planted(shoal, "state", (costliest, 5, 0), 1e-3, options="--sample 1")
    assert re.search(r"Sample +(2[0-4]) of 500 ", check(shoal, "pass", "--sample 20"))
    assert "1 of 500 trajectories differ" in check_planted(
        shoal, "state", (77, 5, 0), 1e-3, options="--sample all"
    )


def test_chaos_is_checked_from_each_save_to_the_next(shoal):
    make(shoal, f"{CHAOS} --save 101")
    assert "from each saved state to the next" in check(shoal, "pass")
    assert "WRONG  (piecewise)" in check_planted(shoal, "state", (1, 95, 0), 1e-3)


def test_close_saves_do_not_use_up_the_work(shoal):
    make(shoal, "lorenz --sweep rho=28:29:2 --time 0:30 --save 20001")
    check(shoal, "pass", "--max-work 3e5")


@pytest.mark.parametrize("options", ["", "--save 2", "--save 101 --keep x,y"])
def test_chaos_without_whole_saves_is_inconclusive(shoal, options):
    make(shoal, f"{CHAOS} {options}")
    assert "cannot be decided" in check(shoal, "inconclusive")


def test_chaos_with_only_its_end_never_passes_a_wrong_model(shoal, source_dir):
    make(shoal, CHAOS)
    write_changed(source_dir / "models" / "lorenz.c", "p->sigma = 10", "p->sigma = 10.001")
    check(shoal, "inconclusive", "--model changed.c")


def test_work_is_bounded(shoal):
    make(shoal, LORENZ)
    assert "limit of work" in check(shoal, "inconclusive", "--max-work 50")


def test_an_archive_that_keeps_nothing_is_inconclusive(shoal):
    make(shoal, "lorenz --sweep rho=0:21:12 --time 0:1 --keep none --stats")
    assert "keeps no trajectories" in check(shoal, "inconclusive")


def test_wrong_usage_and_untrusted_source_are_refused(shoal):
    make(shoal, "validate_growth.c --time 0:2 --save 9")
    shoal.refuses("validate run.h5", saying="--trust-model")
    shoal.refuses("validate absent.h5", saying="absent.h5", status=1)
    for option in "--sample 0", "--sample 2.5", "--sample many", "--reference lsoda", "--max-work -1":
        shoal.refuses(f"validate run.h5 {option}", saying=option.split()[0], status=2)


def test_the_ported_program_prints_what_the_cvode_one_does(backend, bin_dir, source_dir):
    folder = source_dir / "examples" / "porting"
    cvode, ported = (
        np.loadtxt(subprocess.check_output(bin_dir / f"porting_with_{name}", cwd=folder).splitlines())
        for name in ("cvode", "shoal")
    )
    assert cvode.shape == (20, 4)
    np.testing.assert_allclose(ported, cvode, rtol=1e-7)
    page = (source_dir / "docs" / "porting-cvode.md").read_text()
    for source in folder.glob("*.c"):
        assert source.read_text() in page
