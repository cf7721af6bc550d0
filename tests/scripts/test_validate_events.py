"""`shoal validate` on forced runs, events, observables and summaries, from the backend under test."""

import re

import numpy as np
import pytest
from verdicts import check, check_planted, make, read

PENDULUM = "pendulum -n 6 --time 0:10 --save 21 --rtol 1e-8 --atol 1e-8"
HOPPER = (
    "validate_hopper.c --sweep restitution=0.9:1:3 --time 0:6 --save 13 --rtol 1e-8"
    " --record bounce:8 --record apex:3:skip=1 --record halfway:4"
    " --summary h:min,max,mean,std --summary energy:mean"
)


@pytest.mark.parametrize("force", ["ou:sigma=0.3,tau=1", "normal:sigma=0.5,dt=0.25", "table:torque.csv"])
def test_a_forced_pendulum_agrees_path_by_path(shoal, tmp_path, force):
    (tmp_path / "torque.csv").write_text("t,torque\n-1,0\n3.3,0.4\n4,-0.2\n11,0.1\n")
    make(shoal, f"{PENDULUM} --force torque={force}")
    assert "same forcing path" in check(shoal, "pass")
    assert len(set(read("state_end")[:, 0])) == (1 if "table" in force else 6)
    check_planted(shoal, "state", (4, 15, 1), 1e-5)


def test_forcing_goes_through_prepare(shoal):
    make(shoal, "validate_growth.c --time 0:2 --save 9 --set root=1 --force root=uniform:width=1,dt=0.3 -n 3")
    check(shoal, "pass")


@pytest.mark.parametrize("reference", ["cvode", "arkode"])
@pytest.mark.parametrize("options", ["", "--from 1.5 --stop-after bounce:3"])
def test_events_agree_with_sundials_root_finding(shoal, reference, options):
    make(shoal, f"{HOPPER} {options}")
    assert read("events/bounce/count").min() >= 3
    options = f"--reference {reference}"
    check(shoal, "pass", options)
    assert "bounce #2 time" in check_planted(shoal, "events/bounce/time", (1, 2), 2e-5, options=options)
    assert "apex #0 h" in check_planted(shoal, "events/apex/state", (0, 0, 0), 2e-5, options=options)
    assert "halfway count" in check_planted(shoal, "events/halfway/count", 2, 1, options=options)


@pytest.mark.parametrize("reference", ["cvode", "arkode"])
@pytest.mark.parametrize("stepping", ["--method rk4 --dt 0.01", "--rtol 1e-8"])
def test_a_start_on_an_event_surface_is_no_root(shoal, reference, stepping):
    """With v = 0, the event function stays within rounding of zero for many of the reference's steps."""
    make(shoal, f"validate_hopper.c --set h=0.5 --sweep v=-1,0,1e-9,1 --time 0:2 --save 5 {stepping}")
    check(shoal, "pass", f"--reference {reference}")


def test_accumulating_bounces_are_confirmed(shoal):
    make(shoal, HOPPER.replace("0.9:1:3", "0.5,1"), status=3)
    assert re.search("events accumulate.*breaks down", check(shoal, "pass"))


def test_observables_kept_subsets_and_summaries(shoal):
    make(shoal, f"{HOPPER} --keep energy,v --from 1")
    check(shoal, "pass")
    assert " energy " in check_planted(shoal, "state", (1, 4, 0), 1e-4)
    for name in "h_max", "h_std", "energy_mean":
        assert name in check_planted(shoal, f"summary/{name}", 1, 1e-4)


def reference_of(name, out):
    return float(re.search(rf" {name} +\S+ +\S+ +(\S+) .*WRONG", out)[1])


def test_what_swings_within_a_step_is_resolved(shoal):
    make(shoal, "validate_clock.c --time 0:100.5 --sweep jump=0,1 --summary square:mean --summary above:mean")
    assert read("steps_accepted")[0] < 20
    check(shoal, "pass")
    assert re.search(r"tick count .* 99 +100 ", check_planted(shoal, "events/tick/count", 0, -1))
    for name, exactly in ("square_mean", 0.5 - np.sin(201) / 402), ("above_mean", 16 * np.pi / 100.5):
        assert reference_of(name, check_planted(shoal, f"summary/{name}", 0, 1e-4)) == pytest.approx(
            exactly, 1e-9
        )


def test_narrow_pulses_of_an_indicator_are_found(shoal):
    make(shoal, "validate_clock.c --time 0:1000 --set level=0.99 --summary square:mean --summary above:mean")
    found = reference_of("above_mean", check_planted(shoal, "summary/above_mean", 0, 1e-4))
    assert found == pytest.approx(159 * 2 * np.arccos(0.99) / 1000, 1e-9)


def test_recorded_observables_and_integrals(shoal):
    make(shoal, f"{HOPPER},integral --summary v:integral --from 1")
    check(shoal, "pass")
    assert "bounce #1 energy" in check_planted(shoal, "events/bounce/observables", (1, 1, 0), 1e-4)
    for name in "energy_integral", "v_integral":
        assert name in check_planted(shoal, f"summary/{name}", 1, 1e-4)


@pytest.mark.parametrize("tolerance", ["1e-4", "1e-8"])
def test_any_of_equal_peaks_is_a_time_of_the_extremum(shoal, tolerance):
    """An orbit's period is 2 pi. It is farthest out, at the least x, after each odd half of that."""
    make(shoal, f"kepler --sweep e=0.1:0.5:5 --time 0:20 --summary x:argmin --rtol {tolerance} --atol 1e-9")
    check(shoal, "pass")
    found = read("summary/x_argmin")[0]
    check_planted(shoal, "summary/x_argmin", 0, (3 if found > 13 else 5) * np.pi - found, "pass")
    for change in -1, 30, np.nan:
        assert "x_argmin shortfall" in check_planted(shoal, "summary/x_argmin", 0, change)


def test_summaries_of_a_backward_run_and_of_a_jump_at_the_start(shoal):
    make(shoal, "kepler --time 1:-8 --summary x:argmin,integral")
    assert read("summary/x_integral")[0] > 0 > read("summary/x_argmin")[0]
    check(shoal, "pass")
    make(shoal, "validate_clock.c --time 0:10 --summary above:argmin,argmax")
    check(shoal, "pass")


def test_the_time_of_a_peak_at_a_jump(shoal):
    """The speed is extreme just before and just after a bounce."""
    make(shoal, f"{HOPPER} --summary v:argmin,argmax")
    check(shoal, "pass")
    for name, change in ("v_argmin", 1e-4), ("v_argmin", -1e-4), ("v_argmax", -1e-4):
        assert f"{name} shortfall" in check_planted(shoal, f"summary/{name}", 0, change)
