"""What `shoal validate` tells first, and what it leaves undecided."""

import os
import pty
import re
from pathlib import Path

import h5py
import numpy as np
import pytest
from scipy.optimize import newton
from verdicts import check, check_planted, make, read, write_changed

DOSES = "validate_doses.c --table doses.csv --time 0:48 --save-every 12 --keep a"


def largest_errors(out):
    """The table that the output begins with: each value's error, and its share of the range."""
    assert out.startswith("Largest errors along the whole path\n")
    rows = re.findall(r"^  (\S.*?) +(\S+) +(\S+)% ", out.partition("\n\n")[0], re.M)
    return {name: (float(error), float(percent) / 100) for name, error, percent in rows}


def test_the_error_along_the_whole_path_comes_first(shoal):
    """Ten orbits, against Kepler's equation. Each interval meets the tolerance, and the path is not."""
    e = 0.9
    make(shoal, f"kepler --set e={e} --time 0:{20 * np.pi} --rtol 1e-5 --atol 1e-5 --save 201")
    t = np.linspace(0, 20 * np.pi, 201)
    anomaly = newton(lambda a: a - e * np.sin(a) - t, t + e * np.sin(t), maxiter=200)
    rate, minor = 1 / (1 - e * np.cos(anomaly)), np.sqrt(1 - e**2)
    exact = [
        np.cos(anomaly) - e,
        minor * np.sin(anomaly),
        -np.sin(anomaly) * rate,
        minor * np.cos(anomaly) * rate,
    ]
    errors = np.abs(read("state")[0, :, :4] - np.transpose(exact)).max(axis=0)
    shares = errors / [2, 2 * minor, 2 / minor, 2 / minor]
    assert shares.max() > 0.5

    out = check(shoal, "pass")
    found = largest_errors(out)
    for name, error, share in zip(["x", "y", "vx", "vy"], errors, shares, strict=True):
        assert found[name] == pytest.approx((error, share), rel=0.03)
    assert [share for _, share in found.values()] == sorted(
        (share for _, share in found.values()), reverse=True
    )
    assert re.search(rf"whole path, v. is off by {100 * shares.max():.0f}% of its range\n$", out)


def test_a_state_that_is_exactly_zero_has_no_error_to_tell(shoal):
    make(shoal, "validate_idle.c --method rodas5p --time 0:50 --save 25")
    assert not read("state")[0, :, 0].any()
    out = check(shoal, "pass")
    assert set(largest_errors(out)) == {"receptor", "signal"}
    assert "off by" not in out
    check_planted(shoal, "state", (0, 9, 0), 1e-6)


def test_a_dose_that_is_ten_times_too_large_never_passes(shoal):
    rows = "1,12,24", "0,12,24", "12,12,24", "1,12,48", "1,12,12.000000000001"
    Path("doses.csv").write_text("\n".join(["when[0],when[1],when[2]", *rows, ""]))
    make(shoal, DOSES)
    check(shoal, "pass")
    saves = read("state")
    assert saves[3, 3, 0] == pytest.approx(0.914, abs=1e-3)
    for index in (3, 3, 0), (0, 4, 0), (2, 4, 0), (4, 4, 0):
        check_planted(shoal, "state", index, 9 * saves[index], "fail|inconclusive")


def test_an_allowance_too_wide_to_show_an_error_passes_nothing(shoal):
    """At this tolerance the path is lost before t = 25. The end is replaced by that of a far tighter run."""
    make(shoal, "lorenz --time 0:25 --method dop853 --rtol 1e-13 --atol 1e-13")
    true = read("state_end")
    make(shoal, "lorenz --time 0:25 --method dop853 --rtol 1e-6 --atol 1e-6")
    with h5py.File("run.h5", "r+") as archive:
        archive["state_end"][...] = archive["state"][:, 0] = true
    check(shoal, "pass")
    out = check_planted(shoal, "state_end", (0, 0), 1, "inconclusive")
    error, allowed = re.search(r"end of x .* (\S+) +(\S+)  undecided", out).groups()
    assert float(error) < float(allowed)


def test_a_small_state_under_a_large_atol_is_undecided(shoal):
    make(shoal, "robertson --method rodas4 --time 0:40 --save 5 --atol 1e-5")
    check(shoal, "pass")
    assert "lower --atol" in check_planted(shoal, "state", (0, 2, 1), 2e-5, "inconclusive")


@pytest.mark.parametrize(
    "run",
    [
        "rossler.c --set c=5.7 --time 0:300 --from 200 --record peak:8",
        "lyapunov.c --time 0:30 --from 5 --summary growth:mean --keep x",
    ],
)
def test_chaos_is_told_what_to_save_and_then_gets_a_verdict(shoal, source_dir, run):
    run = f"{source_dir}/examples/models/{run}"
    make(shoal, run)
    advice = re.search(r"with (--save-every \S+)( and without --keep)?\n", check(shoal, "inconclusive"))
    assert bool(advice[2]) == ("--keep" in run)
    make(shoal, f"{run.replace('--keep x', '')} {advice[1]}")
    assert largest_errors(check(shoal, "pass")).popitem()[1][1] > 0.01


def test_slow_trajectories_get_a_smaller_sample_and_a_progress_bar(shoal):
    make(shoal, "lorenz --sweep rho=24:30:1000 --time 0:40 --save 201")
    ours, theirs = pty.openpty()
    out = shoal("validate run.h5 --max-work 3e6", stderr=theirs, env={"TERM": "xterm"}).stdout
    os.close(theirs)
    drawn = os.read(ours, 1 << 16).decode()
    os.close(ours)
    assert re.search(r"\r\[#+\.*\] +\d+%", drawn) and drawn.endswith("\r\033[K")
    assert 1 < int(re.search(r"Sample +(\d+) of 1,000", out)[1]) < 100
    assert "--sample sets its size" in out


def test_an_extremum_at_the_start(shoal):
    make(
        shoal,
        "validate_extremum.c --set a=-0.98 --set b=0.82 --time 10:6.777 --method rodas4 --rtol 1e-9"
        " --atol 1e-10 --save 9 --record e:3 --stop-after e:2 --summary o:min,max,mean,std",
    )
    assert read("summary/o_max")[0] == pytest.approx(0.78 * 0.34 - 0.98 * np.sin(10), abs=1e-14)
    for reference in "cvode", "arkode":
        check(shoal, "pass", f"--reference {reference}")
    check_planted(shoal, "summary/o_max", 0, 1e-6)


@pytest.mark.parametrize(("restitution", "end", "accuracy"), [(0.99, 30, 1e-10), (1, 200, 1e-8)])
def test_the_reference_keeps_up_with_exact_bounces(shoal, source_dir, restitution, end, accuracy):
    """rk4 follows a parabola without error, so all the difference is the reference's."""
    write_changed(source_dir / "examples/models/ball.c", "(real)-9.8", "-9.81")
    make(
        shoal,
        f"changed.c --set restitution={restitution} --set level=0.3 --set h=1.0769230769230769 --set v=0"
        f" --method rk4 --dt 0.01 --time 0:{end}",
    )
    assert max(error for error, _ in largest_errors(check(shoal, "pass")).values()) < accuracy


@pytest.mark.parametrize("smooth", [0, 1])
def test_a_pulse_that_the_search_for_switches_misses_is_found(shoal, smooth):
    """It is a hundredth of the reference's longest step."""
    make(shoal, f"validate_hidden_pulse.c --set smooth={smooth} --set onset=3.3333 --time 0:10")
    assert read("state_end")[0, 0] == pytest.approx(np.exp(-1), rel=1e-5)
    out = check(shoal, "fail|inconclusive")
    assert largest_errors(out)["x"][0] == pytest.approx(np.exp(-0.66667), rel=0.01)
    assert "use --stops or --dt-max" in out
    make(
        shoal,
        f"validate_hidden_pulse.c --set smooth={smooth} --set onset=3.3333 --time 0:10 --stops 3.3333,3.3334",
    )
    check(shoal, "pass")


@pytest.mark.parametrize("stepping", ["--method rk4 --dt 0.07", "--method euler --dt 0.01"])
def test_integrals_over_fixed_steps_have_the_error_of_their_stages(shoal, stepping):
    """Soon after a dose, the errors of a quadrature of the interpolant cancel. The stages' do not."""
    Path("late.csv").write_text("time,target,add\nlag,depot,60\n")
    make(
        shoal,
        f"pharmacokinetics --schedule late.csv --sweep lag=0:0.75:16 --time 0:1 {stepping}"
        " --summary central:mean,integral --summary depot:mean --summary concentration:mean",
    )
    check(shoal, "pass")
    check_planted(shoal, "summary/central_mean", 5, 1.5 if "euler" in stepping else 1e-3)


def test_summaries_and_recorded_states_under_white_noise(shoal):
    make(
        shoal,
        "double_well -n 4 --set sigma=1 --time 0:2 --dt 0.01 --record escape:2 --summary x:max,mean,std",
    )
    check(shoal, "pass")
    row = np.flatnonzero(read("events/escape/count"))[0]
    for path, index, change in (
        ("summary/x_mean", 1, 0.2),
        ("summary/x_max", 2, 1),
        ("events/escape/state", (row, 0, 0), 1),
    ):
        check_planted(shoal, path, index, change)


@pytest.mark.parametrize("tolerance", [1e-4, 1e-9, 1e-15])
def test_taylors_long_steps_and_tightest_tolerances(shoal, tolerance):
    make(
        shoal,
        f"kepler --sweep e=0.1:0.7:3 --time 0:20 --save 21 --method taylor"
        f" --rtol {tolerance} --atol {tolerance}",
    )
    assert read("steps_accepted").max() < 200
    assert ("the errors may be its own" in check(shoal, "pass")) == (tolerance < 1e-12)
    check_planted(shoal, "state", (1, 13, 0), max(1000 * tolerance, 1e-10))
