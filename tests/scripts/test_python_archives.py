"""Archives from Python: opening, resuming, continuing and validating, on the backend under test."""

import copy
import pickle
import tracemalloc

import h5py
import numpy as np
import pytest
from binding import ON, SOURCE, command, pytestmark, quick_cpu_kernels  # noqa: F401

import shoal

xarray = pytest.importorskip("xarray")

RANDOM = np.random.default_rng(7)


def test_an_archive_is_read_lazily_and_any_selection_is_right(command, monkeypatch):
    options = {"sweep": {"rho": np.arange(50), "x": np.arange(40)}, "time": (0, 0.1), "save": 50, **ON}
    run = shoal.run("lorenz", sensitivity="rho,beta,y", **options)
    lazy = shoal.run("lorenz", sensitivity="rho,beta,y", output="a.h5", **options)
    tracemalloc.start()
    one = shoal.open("a.h5").state.sel(rho=28, x=3).values
    assert tracemalloc.get_traced_memory()[1] < run.state.nbytes / 5
    tracemalloc.stop()
    assert (one == run.state.sel(rho=28, x=3)).all()

    monkeypatch.setattr("shoal._archive.PIECE_BYTES", 50_000)
    monkeypatch.setattr("shoal._archive.GAP_BYTES", 5_000)
    for _ in range(40):
        key = {}
        for dim, size in run.sensitivity_state.sizes.items():
            start, stop = RANDOM.integers(-size, size, 2)
            choices = [slice(None), start, slice(start, stop, RANDOM.choice([1, 3, -2]))]
            key[dim] = [*choices, RANDOM.integers(-size, size, 4)][RANDOM.integers(4)]
        xarray.testing.assert_identical(lazy.isel(key), run.isel(key))
    pairs = {dim: xarray.DataArray([3, 1, -1], dims="pair") for dim in ("rho", "time")}
    xarray.testing.assert_identical(lazy.isel(pairs), run.isel(pairs))
    lazy.close()
    xarray.testing.assert_identical(pickle.loads(pickle.dumps(copy.deepcopy(lazy))), run)


def test_an_interrupted_archive_opens_and_resumes(command):
    reports = []

    def interrupt(done, total):
        reports.append((done, total))
        if done:
            raise KeyboardInterrupt

    ends = np.repeat([1, 1e9], 256)
    options = {"table": {"t1": ends, "rho": 28}, "time": (0, 1e9), "max_steps": 2e9, "batch": 256, **ON}
    with pytest.raises(KeyboardInterrupt):
        shoal.run("lorenz", output="a.h5", progress=interrupt, **options)
    with pytest.warns(shoal.Notice, match="unfinished"), shoal.open("a.h5.partial") as partial:
        assert (partial.status == (ends == 1)).all() and (partial.t_end.notnull() == (ends == 1)).all()
    reports.clear()
    with pytest.raises(KeyboardInterrupt):
        shoal.run("lorenz", output="a.h5", resume=True, progress=interrupt, **options)
    assert reports == [(256, 512)]


def test_an_archive_is_replaced_only_on_request(command):
    old = shoal.run("lorenz", time=(0, 1), output="a.h5", **ON)
    with pytest.raises(shoal.Error, match="exists"):
        shoal.run("lorenz", time=(0, 2), output="a.h5", **ON)
    assert shoal.run("lorenz", time=(0, 2), output="a.h5", overwrite=True, **ON).t_end == 2
    assert old.t_end == 1


def test_a_run_continues_an_archive(command):
    first = shoal.run(
        "lorenz", table={"rho": [1, 2]}, sweep={"x": [1, 2, 3]}, time=(0, 1), output="a.h5", **ON
    )
    second = shoal.run("lorenz", continue_="a.h5", time=(1, 2), save=2, **ON)
    assert second.state.dims == first.state.dims
    assert (second.state.sel(time=1) == first.state.sel(time=1)).all()


def test_a_damaged_archive_is_refused(command):
    shoal.Solver("lorenz", n=4, time=(0, 1), **ON).write("a.h5")
    with h5py.File("a.h5", "r+") as file:
        del file["time"]
    with pytest.raises(shoal.InputError, match="damaged"):
        shoal.open("a.h5")


def test_validation_passes_an_honest_archive_and_fails_a_changed_one(command):
    if "without SUNDIALS" in command("validate --help", status=None).stderr:
        pytest.skip("built without SUNDIALS")
    shoal.Solver(SOURCE, defines={"SCALE": 3}, sweep={"input": [1, 2]}, time=(0, 1), **ON).write("a.h5")
    with pytest.raises(shoal.Error, match="not a built-in"):
        shoal.validate("a.h5")
    for choice in ({"model": SOURCE}, {"model": shoal.Model(SOURCE, {"SCALE": 3})}, {"trust_model": True}):
        passed = shoal.validate("a.h5", sample="all", reference="arkode", **choice)
        assert passed and passed.verdict == "pass" and passed.passed == 2
    with h5py.File("a.h5", "r+") as file:
        file["state"][1, 0, 0] = 7
    failed = shoal.validate("a.h5", trust_model=True)
    assert not failed and failed.verdict == "fail"
    assert (failed.worst[0].trajectory, failed.worst[0].archived) == (1, 7)
    assert failed.worst[0].reference == pytest.approx(6)
