"""`shoal validate` checks sensitivities against differences of its reference."""

import re
from pathlib import Path

import numpy as np
import pytest
from verdicts import check, check_planted, make, quickly, read  # noqa: F401

HYBRID = (
    "hybrid.c --time 0:5 --save 7 --set deadline=3.3 --schedule kicks.csv --observe looks.csv --rtol 1e-9"
    " --force push=ou:sigma=gain,tau=1,dt=0.7 --sensitivity k,onset,period,level,wall,push,lag,length,gain,x"
)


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
    assert "differences for the sensitivities" in check(shoal, "pass")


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
    check(shoal, "pass")
    check_planted(shoal, "sensitivity/k2/state", (0, 1, 1), 0.01 * read("sensitivity/k2/state")[0, 1, 1])


def test_derivatives_in_chaos_are_undecided(shoal):
    make(shoal, "lorenz --time 0:35 --save 71 --sensitivity rho")
    assert "cannot tell a derivative" in check(shoal, "inconclusive")
