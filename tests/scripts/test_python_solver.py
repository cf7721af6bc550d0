"""A Solver that is reused or advanced in windows, on the backend under test."""

import gc
import pickle

import numpy as np
import pytest
from binding import DECAY, ON, pytestmark, quick_cpu_kernels  # noqa: F401

import shoal

xarray = pytest.importorskip("xarray")


def test_a_reused_solver_gives_what_a_new_one_does():
    model = shoal.Model(DECAY)
    options = {"time": (0, 1), "save_every": 0.25, "set": {}, "sweep": {"x": [1, 2]}, **ON}
    solver = shoal.Solver(model, **options)
    changes = [
        ({}, {}),
        ({"set": {"rate": 2}}, {}),
        ({"sweep": {"x": [3, 4]}}, {}),
        ({"sweep": {"x": [3, 4, 5]}}, {}),
        ({"sweep": {"x": "1:2:3"}}, {}),
        ({"set": {"q": [1, 2, 3]}}, {"set": {"rate": 2, "q": [1, 2, 3]}}),
        ({"set": {"q": None}}, {"set": {"rate": 2}}),
        ({"table": {"gain": [0, -1]}}, {}),
        ({"table": {"gain": [-2, -3]}}, {}),
        ({"table": {"q[0]": [1, 2]}}, {}),
        ({"table": {"q[0]": [1, 2], "id": ["a", "b"]}}, {}),
        ({"table": {"q[0]": [1, 2], "id": ["c", "b"]}}, {}),
        ({"set": {"rate": 0.1}}, {}),
        ({"set": {"rate": 2.0}}, {}),
        ({"set": {"x": 3.0}}, {"sweep": None, "set": {"x": 3, "rate": 2}}),
        ({"set": {"x": None}}, {"set": {"rate": 2}}),
        ({"set": {"t1": 0.9}}, {"set": {"rate": 2, "t1": 0.9}}),
        ({"table": None, "save_every": 0.3}, {}),
    ]
    pairs = []
    for change, leaving in changes:
        solver.set(**change)
        options.update({**change, **leaving})
        pairs.append((solver.run(), shoal.run(model, **options)))
    solver.close()
    del solver, model
    gc.collect()
    for reused, new in pairs:
        xarray.testing.assert_identical(reused, new)


def test_each_dataset_and_array_is_its_own():
    solver = shoal.Solver("lorenz", sweep={"rho": [1, 2]}, time=(0, 1), **ON)
    first = solver.run()
    expected = first.copy(deep=True)
    first.state_end[:] = 0
    first.rho.attrs["units"] = first.attrs["model"] = first.status.attrs["flag_meanings"] = "changed"
    assert (first.state == expected.state).all()
    xarray.testing.assert_identical(solver.run(), expected)
    xarray.testing.assert_identical(pickle.loads(pickle.dumps(expected)), expected)
    plain = xarray.Dataset.from_dict(expected.to_dict(data="array"))
    assert plain.identical(expected) and plain.sizes == expected.sizes
    assert all(plain.indexes[dim].identical(expected.indexes[dim]) for dim in plain.dims)


def test_windows_give_the_bits_of_one_run_with_stops():
    options = {"sweep": {"mu": [0, 1, 2]}, "n": 50, "dt": 0.1, "time": (0, 1), "save": 5, "stats": True, **ON}
    whole = shoal.run("gbm", stops=[0.25, 0.6], **options)
    solver = shoal.Solver("gbm", **options)
    first, _, last = map(solver.advance, [0.25, 0.6, 1])
    xarray.testing.assert_identical(last, whole)
    xarray.testing.assert_identical(first.state, whole.state.where(whole.time <= 0.25))
    assert (first.t_end == 0.25).all()


def test_states_and_values_change_between_windows():
    solver = shoal.Solver(DECAY, table={"rate": [1, 2, 3, 4]}, n=4, time=(0, 3), **ON)
    solver.set_states(np.tile([0.4, 1, 2, 3], (16, 1)))
    first = solver.advance(1).state_end
    with pytest.raises(shoal.UsageError, match="shape of state_end"):
        solver.set_states(first.values.reshape(4, 16))
    for dim in "repeat", "state_component":
        with pytest.raises(shoal.UsageError, match=f"labels along '{dim}'"):
            solver.set_states(first.isel({dim: slice(None, None, -1)}))
    solver.set_states((first / (1 + first.repeat)).T)
    solver.set(table={"rate": [4, 3, 2, 1]})
    second = solver.advance(2).state_end
    assert abs(second * (1 + second.repeat) / [0.4 * np.exp(-5), 1, 2, 3] - 1).max() < 1e-4
    for change in {"method": "rk4", "dt": 0.1}, {"table": {"rate": [1, 2]}}, {"stats": True}:
        with pytest.raises(shoal.UsageError, match="between windows"):
            solver.set(**change)
    solver.set(table={"rate": [4, 3, 2, 1]})
    third = solver.advance(2.5).state_end
    assert third.shape == second.shape and (third != second).any()
    solver.set(table={"rate": [1, 2]}, stats=True, time=(0, 3))
    assert solver.advance(1).state_end.size == second.size // 2
