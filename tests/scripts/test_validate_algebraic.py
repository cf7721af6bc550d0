"""Systems with algebraic states reach their published values, and are validated against IDA."""

from pathlib import Path

import pytest
from verdicts import check, check_planted, make, quickly, read  # noqa: F401

ROBERTSON = (
    "-D ROBERTSON --time 0:1e11 --save-at 0,1e-3,1,1e3,1e7,1e11 --rtol 1e-8 --atol 1e-14 --atol b=1e-19"
)

# The options, and the reference values of the IVP test set at the end.
PUBLISHED = {
    "robertson": (ROBERTSON, [0.2083340149701255e-7, 0.8333360770334713e-13, 0.9999999791665050]),
    "akzo": (
        "-D AKZO --time 0:180 --save 19 --rtol 1e-8 --atol 1e-12",
        [
            0.1150794920661702,
            0.1203831471567715e-2,
            0.1611562887407974,
            0.3656156421249283e-3,
            0.1708010885264404e-1,
            0.4873531310307455e-2,
        ],
    ),
    "amplifier": (
        "--time 0:0.2 --save 24 --keep node --rtol 1e-8 --atol 1e-9",
        [
            -0.5562145012262709e-2,
            3.006522471903042,
            2.849958788608128,
            2.926422536206241,
            2.704617865010554,
            2.761837778393145,
            4.770927631616772,
            1.236995868091548,
        ],
    ),
}


@pytest.mark.parametrize("problem", PUBLISHED)
def test_published_problems(shoal, problem):
    options, values = PUBLISHED[problem]
    make(shoal, f"index_one.c {options}")
    assert read("state")[0, -1] == pytest.approx(values, rel=1e-6, abs=0)
    assert "IDA (BDF)" in check(shoal, "pass")
    if problem != "amplifier":
        check_planted(shoal, "state", (0, 3, len(values) - 1), 1e-5)


def test_a_guess_that_was_saved_in_place_of_the_solution_fails(shoal):
    make(shoal, f"index_one.c {ROBERTSON}")
    check_planted(shoal, "state", (0, 0, 2), 0.5)


@pytest.mark.parametrize(
    ("options", "reference"),
    [("--rtol 1e-8", "cvode"), ("--rtol 1e-8", "arkode"), ("--dt 0.005 --set level=9", "cvode")],
)
def test_constraints_with_events_switches_forcing_and_a_schedule(shoal, options, reference):
    Path("kicks.csv").write_text("time,target,add,every\n0,x,-0.1,1\n")
    make(
        shoal,
        "hybrid.c -D ALGEBRAIC --sweep k=1.5,2.5 --time 0:4 --save 9 --schedule kicks.csv --record hit:2"
        f" --force push=normal:sigma=0.3,dt=0.75 --summary z:min,mean {options}",
    )
    check(shoal, "pass", f"--reference {reference}")
    assert " z " in check_planted(shoal, "state", (1, 4, 2), 1e-3, options=f"--reference {reference}")
