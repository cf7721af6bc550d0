"""What happens beside a long call: the progress bar, and signals such as Ctrl-C."""

from __future__ import annotations

import importlib.util
import sys
import time
from collections.abc import Callable, Generator
from typing import Any, Union

from . import _abi

Progress = Union[bool, Callable[[int, int], object], None]
QUIET_SECONDS = 0.5  # a short run needs no bar


class ProgressMonitor:
    """A callback for the library, and a context for each call that uses it.

    Python runs signal handlers when the callback returns to the interpreter. In a function, their exception
    would come before the first line, and ctypes would print and drop it. So the callback resumes a generator,
    which waits inside a `try`. That takes one argument, the count done; the others are not read.
    """

    def __init__(self, progress: Progress) -> None:
        self._state = _State(progress)
        generator = _report_progress(self._state)
        next(generator)
        self.callback = _abi.ProgressFunction(generator.send)

    def start(self, total: Callable[[], int]) -> None:
        """`total` gives 0 if it is not known."""
        self._state.total, self._state.started, self._state.raised = total, time.monotonic(), None

    def stop(self) -> None:
        """Raises what cancelled the call, if anything did."""
        state = self._state
        raised, bar = state.raised, state.bar
        state.raised = state.bar = None
        state.total = int
        if bar is not None:
            bar.close()
        if raised:
            raise raised


class _State:
    def __init__(self, progress: Progress) -> None:
        self.progress = progress
        self.total: Callable[[], int] = int
        self.started = 0.0
        self.raised: BaseException | None = None
        self.bar: Any = None

    def show(self, done: int) -> None:
        if callable(self.progress):
            self.progress(done, self.total())
        elif self.bar is not None:
            self.bar.update(done - self.bar.n)
        elif time.monotonic() - self.started > QUIET_SECONDS and self._wants_bar():
            self.bar = _new_bar(done, self.total())

    def _wants_bar(self) -> bool:
        if self.progress is not None:
            return bool(self.progress)
        watched = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
        return watched and importlib.util.find_spec("tqdm") is not None


def _report_progress(state: _State) -> Generator[int, int, None]:
    while True:
        try:
            while True:
                done = yield state.raised is not None
                if state.raised is None:
                    state.show(done)
        except GeneratorExit:
            return
        except BaseException as error:
            state.raised = error


def _new_bar(done: int, total: int) -> Any:
    module = importlib.import_module("tqdm.auto" if importlib.util.find_spec("ipywidgets") else "tqdm")
    return module.tqdm(
        total=total or None,
        initial=done,
        unit=" trajectories",
        unit_scale=total > 9999,
        miniters=0,
        leave=False,
    )
