"""Running ensembles."""

from __future__ import annotations

import ctypes
import os
import threading
import weakref
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _abi
from ._errors import FailureWarning, UsageError, error_for, warn
from ._library import check, doubles, encode, lib
from ._memory import Blocks, MemoryLayout
from ._model import Defines, Model, ModelLike
from ._progress import Progress, ProgressMonitor
from ._settings import Settings

if TYPE_CHECKING:
    import xarray

    from ._dataset import Datasets


class Report(NamedTuple):
    """Describes a run."""

    backend: str  # "gpu" or "cpu"
    device: str
    statuses: dict[str, int]  # the trajectories with each status that occurred
    steps_accepted: int
    steps_rejected: int
    seconds: float  # the library's whole call
    compile_seconds: float
    kernel_seconds: float
    advice: str  # what to try about the failures


class _Guard:
    """Lets one call at a time use a solver."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self.closed = False

    def __enter__(self) -> None:
        if not self._lock.acquire(blocking=False):
            raise UsageError("the solver is in use; make one for each thread")
        if self.closed:
            self._lock.release()
            raise UsageError("the solver is closed")

    def __exit__(self, *exception: object) -> None:
        self._lock.release()


class Solver:
    """Keeps a model's kernels and buffers, for loops that change some values and run again.

    The arguments are those of `shoal.run`. A solver serves one thread at a time.
    """

    def __init__(
        self, model: ModelLike, *, defines: Defines | None = None, progress: Progress = None, **options: Any
    ) -> None:
        if isinstance(model, Model) and defines:
            raise UsageError("the model is compiled already; give `defines` to shoal.Model")
        self.model = model if isinstance(model, Model) else Model(model, defines)
        self._handle = ctypes.c_void_p()
        check(lib.solver_create(self.model._handle, self._handle))
        self._monitor = ProgressMonitor(progress)
        self._free = weakref.finalize(self, _free, self._handle, self.model, self._monitor)
        self._free.atexit = False
        check(lib.solver_set_progress(self._handle, self._monitor.callback, None))
        self._in_use = _Guard()
        self._settings = Settings(self._handle, self.model)
        self._report = lib.solver_report(self._handle).contents
        self._blocks = Blocks()
        self._layout: MemoryLayout | None = None
        self._datasets: Datasets | None = None
        self.set(**{keyword: value for keyword, value in options.items() if value is not None})

    def set(self, values: Mapping[str, Any] | None = None, /, **options: Any) -> None:
        """Changes options. `values` is short for `set=values`.

        None gives a name back to the model's default, and `table=None` removes the table. If an option
        fails, others of the call may have been set.
        """
        if values is not None:
            options["set"] = [options["set"], values] if "set" in options else values
        with self._in_use:
            layout, self._layout = self._layout, None
            changes = self._settings.apply(options)
            if layout and layout.follow(changes):
                self._layout = layout

    def run(
        self, output: str | os.PathLike[str] | None = None, *, overwrite: bool = False, resume: bool = False
    ) -> xarray.Dataset:
        """Runs into memory that the Dataset owns. With `output`, writes that archive and opens it."""
        if output is not None:
            from ._archive import open as open_archive

            self.write(output, overwrite=overwrite, resume=resume)
            return open_archive(output)
        if overwrite or resume:
            raise UsageError("overwrite and resume are for an archive; name it with output=")
        with self._in_use:
            return self._dataset_maker().make(*self._into_memory(lib.solver_run))

    def run_arrays(self) -> dict[str, NDArray[Any]]:
        """Runs into memory, and gives the Dataset's variables as NumPy arrays. It needs no xarray."""
        with self._in_use:
            return self._into_memory(lib.solver_run)[1]

    def advance(self, until: float) -> xarray.Dataset:
        """Takes the run on to the time `until`. Noise, step sizes and events carry on from the last call.

        The Dataset is shaped like that of the whole run, with NaN for what lies ahead. Between calls, only
        parameters and states may change, and `set` refuses the rest. Setting `time`, or a whole run, makes
        the next call start again.
        """
        with self._in_use:
            return self._dataset_maker().make(*self._into_memory(lib.solver_advance, float(until)))

    def set_states(self, states: ArrayLike) -> None:
        """Gives the next `advance` its states, shaped as `state_end`. A DataArray may be transposed."""
        with self._in_use:
            known = self._layout.variables.get("state_end") if self._layout else None
            if hasattr(states, "dims"):
                states = cast("xarray.DataArray", states).transpose(
                    *(known.dims if known else (..., "state_component"))
                )
                self._check_labels(states)
            shape, plan = np.shape(states), self._plan()
            last = (*[plan.agents] * bool(plan.agents), len(self.model.states))
            wrong = shape != known.shape if known else shape[-len(last) :] != last
            if wrong and shape != (plan.count, *last):
                expected = known.shape if known else (plan.count, *last)
                raise UsageError(f"the states need the shape of state_end, {expected}, and not {shape}")
            values = doubles(np.ravel(states), "the states")
            check(lib.solver_set_states(self._handle, values.ctypes.data, len(values)))

    def _check_labels(self, states: xarray.DataArray) -> None:
        coords = {**(self._layout.coords if self._layout else {}), "state_component": self.model.states}
        for dim, index in states.indexes.items():
            if dim in coords and not np.array_equal(index, coords[dim]):
                raise UsageError(f"the states' labels along '{dim}' must be those of state_end, in its order")

    def write(self, output: str | os.PathLike[str], *, overwrite: bool = False, resume: bool = False) -> None:
        """Runs into an archive. `resume` finishes one that was interrupted."""
        if overwrite and resume:
            raise UsageError("give either overwrite or resume")
        mode = _abi.RESUME if resume else _abi.OVERWRITE if overwrite else _abi.CREATE
        with self._in_use:
            self._perform(lib.solver_write, encode(output), mode)

    @property
    def report(self) -> Report:
        """Describes the latest run."""
        with self._in_use:
            report = self._report
            return Report(
                "gpu" if report.device.backend == _abi.GPU else "cpu",
                report.device.name.decode(errors="replace"),
                {lib.status_name(i).decode(): count for i, count in enumerate(report.statuses) if count},
                report.steps_accepted,
                report.steps_rejected,
                report.seconds,
                report.compile_seconds,
                report.kernel_seconds,
                report.advice.decode(errors="replace"),
            )

    def close(self) -> None:
        """Frees the solver's memory now, on the GPU too. Its results stay valid."""
        if not self._in_use.closed:
            with self._in_use:
                self._in_use.closed = True
                self._free()
                self._blocks, self._layout, self._datasets = Blocks(), None, None

    def __enter__(self) -> Solver:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> str:
        raise TypeError("a Solver cannot be pickled or copied; make one in each process")

    def _dataset_maker(self) -> Datasets:
        if not self._datasets:
            from ._dataset import Datasets  # only now, since it imports xarray

            self._datasets = Datasets()
        return self._datasets

    def _into_memory(self, function: Any, *arguments: object) -> tuple[MemoryLayout, dict[str, NDArray[Any]]]:
        size, results = ctypes.c_int64(), ctypes.POINTER(_abi.Results)()
        check(lib.solver_get_result_bytes(self._handle, size))
        block, address = self._blocks.take(size.value)
        check(lib.solver_set_result_memory(self._handle, address, size))
        self._perform(function, *arguments, results)
        if not self._layout or self._layout.size != size.value:
            self._layout = MemoryLayout(self._handle, self.model, results.contents, block, address)
        return self._layout, self._layout.views(block)

    def _perform(self, function: Any, *arguments: object) -> None:
        self._monitor.start(lambda: self._plan().count)
        try:
            code = function(self._handle, *arguments)
            error = error_for(code, lib.error_message()) if code else None
        finally:
            self._monitor.stop()
        self._settings.pass_on_notices()
        if error:
            raise error
        statuses = self._report.statuses[:]
        if failed := sum(statuses[_abi.NON_FINITE :]):
            advice = self._report.advice.decode(errors="replace").rstrip()
            warn(f"{failed} of {sum(statuses)} trajectories failed\n{advice}".rstrip(), FailureWarning)

    def _plan(self) -> Any:
        plan = ctypes.POINTER(_abi.Plan)()
        check(lib.solver_plan(self._handle, plan))
        return plan.contents


def _free(handle: ctypes.c_void_p, *borrowed: object) -> None:
    """What the solver has borrowed lives until this call."""
    lib.solver_free(handle)


def run(
    model: ModelLike,
    *,
    output: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
    resume: bool = False,
    defines: Defines | None = None,
    progress: Progress = None,
    **options: Any,
) -> xarray.Dataset:
    """Integrates an ensemble.

    model: a built-in name, a path, C source text, or a `Model`.
    options: those of `shoal run`, with `_` for `-`; `print(shoal.options())` lists them.
    output: an archive to write, which the Dataset then reads lazily. Without it, the results are in memory.
    overwrite, resume: replace that archive, or finish it after an interruption.
    defines: macros for the model's source.
    progress: whether to show a bar (by default in terminals and notebooks), or a function of (done, total).

    Failed trajectories are no error: they have a `status`, and give a `FailureWarning`.
    """
    with Solver(model, defines=defines, progress=progress, **options) as solver:
        return solver.run(output, overwrite=overwrite, resume=resume)
