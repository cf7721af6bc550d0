"""`shoal validate` checks sensitivities against CVODES, or against differences of its reference."""

import re
from pathlib import Path

import numpy as np
import pytest
from verdicts import check, check_planted, make, quickly, read  # noqa: F401

HYBRID = (
    "hybrid.c --time 0:5 --save 7 --set deadline=3.3 --schedule kicks.csv --observe looks.csv --rtol 1e-9"
    " --force push=ou:sigma=gain,tau=1,dt=0.7 --sensitivity k,onset,period,level,wall,push,lag,length,gain,x"
)
SPRING = "validate_spring.c --sweep root=1,2 --time 0:4 --save 5 --rtol 1e-9 --sensitivity root,drive,x,v"
BY_CVODES, BY_DIFFERENCES = "and CVODES for the sensitivities", "and its differences for the sensitivities"


@pytest.fixture
def files(shoal):
    Path("kicks.csv").write_text("time,target,add,duration,every\nlag,v,dose,length,period\n")
    Path("looks.csv").write_text("time,name,value\n0.9,energy,1\n2.2,x,0.3\n")


@pytest.mark.parametrize(
    ("name", "field", "index"),
    [
        ("k", "state", (0, 0, 0)),
        ("onset", "state", (0, 2, 3)),
        ("lag", "state_end", (0, 1)),
        ("gain", "t_end", 0),
        ("x", "observed", (0, 1)),
        ("level", "misfit", 0),
    ],
)
def test_every_kind_of_derivative_is_checked(shoal, files, name, field, index):
    make(shoal, HYBRID)
    path = f"sensitivity/{name}/{field}"
    assert read("status")[0] == 2 and read(path)[index] != 0
    assert re.search(f" / d {name} .*WRONG", check_planted(shoal, path, index, 1e-3))


def test_derivatives_of_algebraic_states(shoal):
    make(shoal, "index_one.c -D AKZO --time 0:20 --save 5 --sensitivity binding,flb")
    assert "IDA (BDF), and its differences" in check(shoal, "pass")
    assert "d flb_zhu / d binding" in check_planted(shoal, "sensitivity/binding/state", (0, 0, 5), 1e-4)


def test_honest_derivatives_pass_through_every_kind_of_jump(shoal, files):
    make(shoal, HYBRID)
    assert BY_DIFFERENCES in check(shoal, "pass")


@pytest.mark.parametrize("stepping", ["", "--method rk4 --dt 0.05", "--precision f32 --rtol 1e-5"])
def test_a_state_at_rest_and_a_parameter_of_zero(shoal, stepping):
    """The states have no error, so they say nothing of the derivative's."""
    make(
        shoal,
        f"validate_growth.c --set y=0 --set root=1 --time 0:3 --save 4 --sensitivity y,pulse {stepping}",
    )
    assert read("sensitivity/y/state")[0, :, 0] == pytest.approx(np.exp(-np.arange(4)), 1e-4)
    check(shoal, "pass")
    check_planted(shoal, "sensitivity/y/state", (0, 2, 0), 0.01)
    check_planted(shoal, "sensitivity/pulse/state_end", (0, 0), 0.001)


def test_stiff_derivatives_of_many_sizes(shoal):
    make(
        shoal,
        "robertson --method rodas5p --time 0:4e5 --save-at 0.4,40,4e3 --atol 1e-12 --sensitivity k1,k2,k3",
    )
    assert BY_CVODES in check(shoal, "pass")
    check_planted(shoal, "sensitivity/k2/state", (0, 1, 1), 0.01 * read("sensitivity/k2/state")[0, 1, 1])


@pytest.mark.parametrize("method", ["tsit5", "rodas5p", "taylor"])
def test_smooth_runs_are_checked_against_cvodes(shoal, method):
    """`root` acts through `prepare` and `initial`, and `drive` is 0."""
    Path("looks.csv").write_text("time,name,value\n0,energy,1\n2.2,x,0.3\n")
    make(shoal, f"{SPRING} --method {method} --observe looks.csv")
    assert BY_CVODES in check(shoal, "pass")
    for name, field, index in [
        ("root", "state", (0, 0, 2)),
        ("root", "state", (1, 3, 0)),
        ("drive", "state_end", (0, 1)),
        ("x", "observed", (1, 1)),
        ("v", "state", (0, 4, 2)),
    ]:
        out = check_planted(shoal, f"sensitivity/{name}/{field}", index, 1e-4)
        assert BY_CVODES in out and re.search(f" / d {name} .*WRONG", out)


def test_cvodes_gives_the_closed_form_backwards_in_time(shoal):
    """The output shows the reference beside a wrong value. Here x = x0 cos(root t) + sin(root t)."""
    make(shoal, SPRING.replace("0:4", "0:-4") + " --method tsit5")
    out = check_planted(shoal, "sensitivity/root/state", (1, 4, 0), 1)
    t, root = -4, 2
    reference = float(re.search(r"d x / d root +-4 +\S+ +(\S+) .*WRONG", out)[1])
    assert BY_CVODES in out
    assert reference == pytest.approx(t * (np.cos(root * t) - np.sin(root * t)), abs=2e-8)
    assert BY_DIFFERENCES in check(shoal, "pass", "--reference arkode")


def test_a_run_that_left_out_a_jump_on_the_state_fails(shoal):
    """The planted derivative is that of the sensitivity equations, without the jump's term."""
    make(shoal, f"{SPRING} --method tsit5 --set step=0.5")
    assert "differences for the sensitivities" in check(shoal, "pass")
    wrong = -2 * np.sin(2 * 4) - read("sensitivity/x/state_end")[1, 1]
    assert abs(wrong) > 1e-3
    assert "d end of v / d x" in check_planted(shoal, "sensitivity/x/state_end", (1, 1), wrong)


def test_either_side_of_a_kink_passes(shoal):
    make(shoal, f"{SPRING} --method tsit5".replace("root,drive,x,v", "drive,kink"))
    assert "CVODES or differences for the sensitivities" in check(shoal, "pass")
    slope = read("sensitivity/kink/state_end")[0, 0]
    assert slope != 0
    check_planted(shoal, "sensitivity/kink/state_end", (0, 0), -2 * slope, "pass")
    check_planted(shoal, "sensitivity/kink/state_end", (0, 0), slope)


def test_an_error_left_by_a_sharp_peak_is_not_wrong(shoal):
    """dx/dmu reaches 1,000 in each fast jump, and is 0.001 between them."""
    relaxation = "vanderpol --method rodas5p --set mu=1000 --time 0:2000 --save 11 --sensitivity mu"
    make(shoal, relaxation)
    assert "after a sharp peak" in check(shoal, "inconclusive")
    make(shoal, f"{relaxation} --rtol 1e-9")
    check(shoal, "pass")
    check_planted(shoal, "sensitivity/mu/state", (0, 6, 0), 1e-4)


def test_cvodes_is_kept_where_differences_are_the_less_exact(shoal):
    """Errors grow by 10^4 on this path, so differences of BDF solutions are off by 1e-4 or more."""
    tight = "--method rodas5p --rtol 1e-12 --atol 1e-12"
    make(shoal, f"lorenz --set rho=40 --time 0:5 --save 11 --sensitivity rho {tight}")
    assert BY_CVODES in check(shoal, "pass")


def test_derivatives_in_chaos_are_undecided(shoal):
    make(shoal, "lorenz --time 0:35 --save 71 --sensitivity rho")
    assert "cannot tell a derivative" in check(shoal, "inconclusive")
