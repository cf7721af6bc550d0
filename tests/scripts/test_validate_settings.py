"""`shoal validate` follows a run's settings, and its failures, on the backend under test."""

import re

import h5py
import numpy as np
import pytest
from verdicts import check, check_planted, make, read

GROWTH = "validate_growth.c --time 0:2 --save 9"


@pytest.mark.parametrize(
    "options",
    [
        "--set root=1 --set pulse=20 --stops 1,1.05 --time 0:2",
        "--set root=1 --set pulse=20 --dt-max 0.02 --time 0:2",
        "--set root=1 --set pulse=20 --stops 1,1.05 --time 2:0",
        "--set root=1 --time 1e6:1000002 --atol 0",
        "--set root=1 --time 3:3",
    ],
)
def test_stops_largest_steps_and_spans_are_followed(shoal, options):
    make(shoal, f"validate_growth.c {options} {'' if '3:3' in options else '--save 9'}")
    check(shoal, "pass")
    check_planted(shoal, "state_end", (0, 0), 1e-2)


@pytest.mark.parametrize("rate", [0, -0.01])
def test_a_run_that_steps_over_a_pulse_is_no_pass(shoal, rate):
    make(shoal, f"validate_growth.c --set rate={rate} --set pulse=0.2 --time=-20:20 --opaque")
    assert read("state_end")[0, 0] == pytest.approx(1 / (1 - 40 * rate), 1e-5)
    assert "use --stops or --dt-max" in shoal("validate run.h5 --trust-model", status=3).stdout


def test_each_row_has_its_own_end(shoal, tmp_path):
    (tmp_path / "rows.csv").write_text("rho,t1\n5,0.35\n10,1\n15,0.6\n")
    make(shoal, "lorenz --table rows.csv --time 0:1 --save 11")
    assert np.isnan(read("state")[0, 4, 0])
    check(shoal, "pass")
    with h5py.File("run.h5", "r+") as archive:
        archive["state"][0, 4, 0] = 1
    check(shoal, "fail")


def test_shards_and_continued_runs(shoal):
    make(shoal, "lorenz --sweep rho=0:21:12 --time 0:1 --save 11 --shard 2/3")
    assert re.search(r"^ +9 .*WRONG", check_planted(shoal, "state", (1, 5, 0), 1e-3), re.M)
    make(shoal, "lorenz --sweep rho=1:20:3 --sample y=normal:0:1 --time 0:1")
    shoal("run lorenz --continue run.h5 --time 1:2 --save 5 -o next.h5")
    check(shoal, "pass", file="next.h5")


@pytest.mark.parametrize(
    ("options", "change"),
    [
        ("--precision f32 --rtol 1e-6", 1e-2),
        ("--method rk4 --dt 0.004", 1e-3),
        ("--method euler --dt 1e-4", 0.5),
    ],
)
def test_single_precision_and_fixed_steps(shoal, options, change):
    make(shoal, f"lorenz --sweep rho=1:21:3 --time 0:1 --save 8 {options}")
    check(shoal, "pass")
    check_planted(shoal, "state", (2, 7, 0), change)


def test_a_pass_at_coarse_settings_says_how_far_off_it_is(shoal):
    make(shoal, "lorenz --sweep rho=19:21:3 --time 0:1 --save 8 --method euler --dt 1e-3")
    assert re.search(r"whole path, . is off by [1-9]% of its range", check(shoal, "pass"))


def test_steps_too_coarse_to_mean_anything_do_not_pass(shoal):
    make(shoal, "lorenz --sweep rho=27:28:2 --time 0:5 --save 2 --method euler --dt 0.02")
    check(shoal, "inconclusive")


@pytest.mark.parametrize("reference", ["cvode", "arkode"])
def test_a_stiff_run_has_an_implicit_reference(shoal, reference):
    make(shoal, "robertson --method rodas4 --time 0:4e5 --save-at 0.4,40,4e3,4e5 --atol 1e-12")
    assert re.search("BDF|implicit", check(shoal, "pass", f"--reference {reference}"))
    check_planted(shoal, "state", (0, 2, 1), 1e-9)


def test_failed_trajectories_are_reported_apart(shoal):
    make(shoal, f"{GROWTH} --sweep rate=-1,0.25,0.9,0.4", status=3)
    out = check(shoal, "pass")
    assert "3 of 4 trajectories" in out
    assert re.search(r"^ +2 .* at t = 1\.111.*reference breaks down at t = 1\.111", out, re.M), out
    check_planted(shoal, "state", (2, 2, 0), 1e-2)


def test_a_failure_that_the_reference_does_not_share_is_no_pass(shoal):
    make(shoal, f"{GROWTH} --sweep root=1,1000 --max-steps 200", status=3)
    assert "too many steps" in check(shoal, "inconclusive")
    make(shoal, f"{GROWTH} --set rate=2", status=3)
    assert "no trajectory" in check(shoal, "inconclusive")


def test_a_failure_long_before_the_reference_breaks_down_is_no_pass(shoal):
    make(shoal, f"{GROWTH} --sweep rate=-1,0.25,0.9,0.4", status=3)
    assert "does not break down there" in check_planted(shoal, "t_end", 2, -0.5, "inconclusive")


def test_a_tolerance_as_large_as_the_solution_is_no_pass(shoal):
    make(shoal, "validate_growth.c --set y=1e-10 --set root=3 --time 0:100 --save 51")
    assert "lower --atol" in check(shoal, "inconclusive")


def test_a_jump_in_time_does_not_stall_the_reference(shoal):
    make(shoal, f"{GROWTH} --set y=0 --set pulse=20 --dt-max 0.02 --atol 1e-13")
    check(shoal, "pass", "--max-work 1e5")
