"""Results in memory. The library writes them into a block that the NumPy arrays then own."""

from __future__ import annotations

import ctypes
import os
import weakref
from collections import deque
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _abi
from ._layout import Array, Ensemble, Layout, Variable, labels
from ._library import check, lib
from ._model import Model
from ._settings import Changes

ALIGNMENT = 64
Block = NDArray[np.uint8]


class Blocks:
    """Keeps the latest block that no array refers to any more, so that a loop touches no fresh pages."""

    def __init__(self) -> None:
        self._spare: deque[tuple[Block, int]] = deque(maxlen=1)

    def take(self, size: int) -> tuple[Block, int]:
        """An aligned block, and its address."""
        spare = self._spare.pop() if self._spare else None
        if not spare or len(spare[0]) != size:
            del spare
            whole = np.empty(size + ALIGNMENT, np.uint8)
            skip = -whole.ctypes.data % ALIGNMENT
            spare = (whole[skip : skip + size], whole.ctypes.data + skip)
        # Views refer to this array, and not to the one beneath it, because a memoryview lies between them.
        block = np.frombuffer(spare[0].data, np.uint8)
        weakref.finalize(block, self._spare.append, spare).atexit = False
        return block, spare[1]


class MemoryLayout(Layout):
    """A layout, with the place of each variable in a block."""

    def __init__(self, solver: ctypes.c_void_p, model: Model, results: Any, block: Block, start: int) -> None:
        pointer = ctypes.POINTER(_abi.Plan)()
        check(lib.solver_plan(solver, pointer))
        plan = pointer.contents
        arrays = [Array.of(array) for array in results.arrays[: results.array_count]]
        ensemble = _ensemble(solver, plan)
        scales = _scales(plan, model, ensemble)
        for array in filter(lambda array: array.is_scale, arrays):
            scales[array.axes[0]] = np.ndarray(array.shape, array.dtype, block, array.address - start).copy()
        super().__init__(arrays, ensemble, scales, _attributes(plan, model))
        self.size = len(block)
        varying = [*scales["input"], *scales["agent_input"]]
        self._shaping = {"t1", *varying, *(name.partition("[")[0] for name in varying)}
        self._places = {name: _place(variable, start) for name, variable in self.variables.items()}

    def follow(self, changes: Changes) -> bool:
        """Takes in changes that keep every shape, as those of a loop do. False if a new layout is needed."""
        if changes.other or not self._shaping.isdisjoint(changes.values):
            return False
        if "t1" in changes.columns or not self._shaping.issuperset(changes.columns):
            return False
        for name, values in changes.sweeps.items():
            dim = self.sweep_dims.get(name)
            if dim is None or name == "t1" or self.sizes.get(dim) != len(values):
                return False
            self.coords[dim] = values.copy()
        return True

    def views(self, block: Block) -> dict[str, NDArray[Any]]:
        return {
            name: np.ndarray(shape, dtype, block, offset, strides)
            for name, (shape, dtype, offset, strides) in self._places.items()
        }


def _place(variable: Variable, start: int) -> tuple[Any, ...]:
    """The derivatives by successive parameters lie at even distances, so they make one array."""
    first, strides = variable.arrays[0], None
    if len(variable.arrays) > 1:
        distance = variable.arrays[1].address - first.address
        assert all(array.address == first.address + i * distance for i, array in enumerate(variable.arrays))
        strides = [distance]
        step = np.dtype(first.dtype).itemsize
        for length in variable.shape[-2::-1]:
            strides.insert(0, step)
            step *= length
    return variable.shape, np.dtype(first.dtype), first.address - start, strides


def _ensemble(solver: ctypes.c_void_p, plan: Any) -> Ensemble:
    sweeps, rows = {}, plan.points
    for index, axis in enumerate(plan.sweeps[: plan.sweep_count]):
        values = sweeps[axis.name.decode()] = np.empty(axis.count)
        check(lib.solver_get_axis(solver, index, 0, axis.count, values.ctypes.data))
        rows //= axis.count
    return Ensemble(
        rows=rows if plan.table_columns else 0,
        ids=labels(plan.ids[: plan.id_count]) if plan.id_count else None,
        sweeps=sweeps,
        repeats=plan.repeats,
        shard=None if plan.count == plan.trajectories else range(plan.first, plan.first + plan.count),
    )


def _scales(plan: Any, model: Model, ensemble: Ensemble) -> dict[str, Any]:
    inputs = [name.decode() for name in plan.inputs[: plan.input_count]]
    components, slots = model.states + model.observables, model.params + model.states
    return {
        "time": np.frombuffer(ctypes.string_at(plan.times, 8 * plan.time_count)).copy(),
        "component": [components[i] for i in plan.components[: plan.component_count]],
        "state_component": list(model.states),
        "observable": list(model.observables),
        "input": inputs,
        "point_input": [*inputs[: plan.table_columns], *ensemble.sweeps],
        "agent": labels(plan.agent_labels[: plan.agents]) if plan.agent_labels else range(plan.agents),
        "agent_input": [name.decode() for name in plan.agent_inputs[: plan.agent_input_count]],
        "parameter": [slots[i] for i in plan.sensitivities[: plan.sensitivity_count]],
    }


def _attributes(plan: Any, model: Model) -> dict[str, Any]:
    return {
        "model": model.name,
        "method": os.fsdecode(plan.method.contents.name) if plan.method else "none",
        "precision": "f32" if plan.precision == _abi.F32 else "f64",
        "t0": plan.t0,
        "t1": plan.t1,
    }
