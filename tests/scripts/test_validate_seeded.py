"""Random models with events, switches, schedules and noise: no honest trajectory is found wrong, and none
passes with a value that is off by half its component's range."""

import re
import shutil
from pathlib import Path

import h5py
import numpy as np
import pytest
from verdicts import quickly, read  # noqa: F401

COUNT = 8
SCHEDULE = """time,target,add,duration,every
lag,drug,dose,,interval
1.5,drug,2,0.7,4.1
3,damping,0.3,2,
"""
UNIFORM = {
    "damping": "0:0.5",
    "stiffening": "0:2",
    "period": "1:4",
    "push": "-1:1",
    "wall": "0.3:1.5",
    "restitution": "0.6:1",
    "decay": "0.1:3",
    "sigma": "0.05:0.4",
    "dose": "0:5",
    "lag": "0:3",
    "interval": "1:5",
}
RUN = (
    f"validate_hybrid.c -n {COUNT} --schedule doses.csv --observe looks.csv --record impact:3"
    " --summary x:max,mean --summary energy:std "
    + " ".join(f"--sample {name}=uniform:{bounds}" for name, bounds in UNIFORM.items())
)
ODE = "--sample width=uniform:0.002:0.5"
SDE = "-D NOISY --sample width=uniform:0.2:0.5"

# The options, and for each setting the least share of honest trajectories that must pass.
CASES = {
    "tsit5": (f"{ODE} --method tsit5", {"--rtol 1e-3": 0.5, "--rtol 1e-7": 1}),
    "ros23": (f"{ODE} --method ros23", {"--rtol 1e-2": 0.5, "--rtol 1e-3": 0.5}),
    "rk4": (f"{ODE} --method rk4", {"--dt 0.2": 0.5, "--dt 0.03": 0.8}),
    "maruyama": (SDE, {"--dt 0.02": 0, "--dt 0.01 --stop-after impact:2": 0.25}),
}


def outcomes(shoal, file):
    out = shoal(f"validate {file} --trust-model --sample all", status=None).stdout
    counts = re.search(r"^Outcome +(\d+) passed, (\d+) undecided, (\d+) wrong", out, re.M)
    return *map(int, counts.groups()), out


def plant(random, ranges):
    """Moves one value of each trajectory that did not fail. Returns how many those are."""
    shutil.copy("run.h5", "planted.h5")
    with h5py.File("planted.h5", "r+") as archive:
        rows = np.flatnonzero(archive["status"][...] <= 2)
        fixed = {"observed/value": 4, "summary/x_max": 0, "summary/x_mean": 0, "summary/energy_std": 4}
        for row in rows:
            path, index, component = "", (), 0
            while not path or np.isnan(archive[path][index]) or ranges[row, component] == 0:
                path = random.choice([*fixed, "state", "state", "state_end", "events/impact/state"])
                index = (row, *random.integers(archive[path].shape[1:])) if archive[path].ndim > 1 else (row,)
                component = fixed.get(path, index[-1])
            archive[path][index] += random.choice([-0.5, 0.5]) * ranges[row, component]
    return rows.size


def check_seed(shoal, options, seed):
    """Returns the share of the honest trajectories that pass."""
    random = np.random.default_rng(seed)
    Path("doses.csv").write_text(SCHEDULE)
    Path("looks.csv").write_text("time,name\n0.9,energy\n5.2,energy\n")
    run = f"run {RUN} {options} --seed {seed} --time 0:{random.integers(6, 16)} --overwrite"
    shoal(f"{run} --save 400 -o dense.h5", status=None)
    path = read("state", "dense.h5")
    ranges = np.nanmax(path, axis=1) - np.nanmin(path, axis=1)
    shoal(f"{run} --save {random.choice([2, 5, 40])} -o run.h5", status=None)

    passed, _, wrong, out = outcomes(shoal, "run.h5")
    assert wrong == 0, out
    planted = plant(random, ranges)
    *counts, out = outcomes(shoal, "planted.h5")
    assert counts[0] == 0 and sum(counts) >= planted, out
    return passed / planted


@pytest.mark.parametrize("case", CASES)
def test_honest_runs_never_fail_and_gross_errors_never_pass(shoal, case):
    options, settings = CASES[case]
    for seed, (setting, least) in enumerate(settings.items()):
        assert check_seed(shoal, f"{options} {setting}", seed) >= least
