"""What the tests of `shoal validate` share. They work on run.h5, in the test's own folder."""

import os
import re
import shutil
from pathlib import Path

import h5py
import pytest

MADE = {}


@pytest.fixture(autouse=True)
def quickly(source_dir, monkeypatch):
    """Import this where kernels are large and no other test shares them: they then compile at -O1."""
    monkeypatch.setenv("SHOAL_CC", f"{source_dir}/tests/support/quickly {os.environ.get('SHOAL_CC', 'cc')}")


def make(shoal, options, status=0):
    """Runs each set of options once, since starting a GPU costs more than validating."""
    if options not in MADE:
        shoal(f"run {options} -o run.h5 --overwrite", status=status)
        MADE[options] = Path("run.h5").read_bytes()
    Path("run.h5").write_bytes(MADE[options])


def check(shoal, verdict, options="", file="run.h5"):
    out = shoal(f"validate {file} --trust-model {options}", status=0 if verdict == "pass" else 3)
    assert re.search(rf"\nVerdict: ({verdict})\.", out.stdout), out.stdout
    assert out.stderr == ""
    return out.stdout


def read(path, file="run.h5"):
    with h5py.File(file) as archive:
        return archive[path][...]


def check_planted(shoal, path, index, change, verdict="fail", options=""):
    """Validates a copy of run.h5 in which one value has been changed."""
    shutil.copy("run.h5", "planted.h5")
    with h5py.File("planted.h5", "r+") as archive:
        archive[path][index] = archive[path][index] + change
    return check(shoal, verdict, options, "planted.h5")


def write_changed(source, old, new):
    text = source.read_text()
    assert old in text
    with open("changed.c", "w") as file:
        file.write(text.replace(old, new))
