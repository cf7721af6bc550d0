"""Checks an archive against an independent integration."""

from __future__ import annotations

import ctypes
import operator
import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

from . import _abi
from ._errors import Error, UsageError, error_for
from ._library import check, encode, lib, load
from ._model import SOURCE_NAME, Model, ModelLike, is_source
from ._progress import Progress, ProgressMonitor
from ._reader import Reader

Verdict = Literal["pass", "inconclusive", "fail"]
VERDICTS: tuple[Verdict, ...] = ("pass", "inconclusive", "fail")
REFERENCES = ("cvode", "arkode")


class Comparison(NamedTuple):
    """An archived value beside its reference."""

    trajectory: int
    agent: int  # -1 if the value belongs to none
    what: str
    time: float
    archived: float
    reference: float
    allowed: float  # the largest difference that the run's settings explain
    verdict: Verdict


@dataclass(frozen=True)
class Validation:
    """True only for a pass. The counts are of trajectories."""

    verdict: Verdict
    reason: str
    reference: str
    notes: list[str]
    sampled: int
    passed: int
    wrong: int
    undecided: int
    failed: int  # marked so in the archive
    worst: list[Comparison]

    def __bool__(self) -> bool:
        return self.verdict == "pass"

    def __str__(self) -> str:
        return f"{self.verdict}. {self.reason}"


def validate(
    path: str | os.PathLike[str],
    *,
    model: ModelLike | None = None,
    trust_model: bool = False,
    sample: int | Literal["all"] | None = None,
    reference: Literal["cvode", "arkode"] = "cvode",
    max_work: int | None = None,
    progress: Progress = None,
) -> Validation:
    """Integrates a sample of an archive again with SUNDIALS. The keywords are those of `shoal validate`."""
    validator = load("shoal_validate", _abi.VALIDATION_FUNCTIONS)
    if not validator:
        raise Error("Shoal was built without SUNDIALS, which validation needs; install it and build again")
    if reference not in REFERENCES:
        raise UsageError(f"reference takes 'cvode' or 'arkode', not {reference!r}")
    monitor = ProgressMonitor(progress)
    options = _abi.ValidationOptions(
        sample=_abi.SAMPLE_ALL if sample == "all" else _count("sample", sample),
        reference=REFERENCES.index(reference),
        max_work=_count("max_work", max_work),
        progress=monitor.callback,
    )
    found = ctypes.POINTER(_abi.Validation)()
    with ExitStack() as stack:
        reader = Reader(path)
        stack.callback(reader.close)
        handle = stack.enter_context(_loaded(reader, model, trust_model))
        stack.callback(validator.validation_free, found)
        monitor.start(lambda: 0)
        try:
            code = validator.validate(reader.handle, handle, options, found)
        finally:
            monitor.stop()
        if code:
            raise error_for(code, validator.validation_error())
        return _describe(found.contents)


def _count(keyword: str, value: Any) -> int:
    """0 asks for the default."""
    if value is None:
        return 0
    if isinstance(value, str) or not 1 <= value <= 2**62 or value != int(value):
        raise UsageError(f"{keyword} takes a positive whole number, not {value!r}")
    return int(value)


@contextmanager
def _loaded(reader: Reader, model: ModelLike | None, trust: bool) -> Iterator[ctypes.c_void_p]:
    """The library gives a file the macros of the archive."""
    if isinstance(model, Model):
        yield model._handle
        return
    handle = ctypes.c_void_p()
    with tempfile.TemporaryDirectory(prefix="shoal-") as folder:
        if is_source(model):
            text, model = str(model), Path(folder, SOURCE_NAME)
            model.write_bytes(encode(text))
        check(lib.archive_load_model(reader.handle, None if model is None else encode(model), trust, handle))
        try:
            yield handle
        finally:
            lib.model_free(handle)


def _describe(found: Any) -> Validation:
    numbers = operator.attrgetter("time", "archived", "reference", "allowed")
    return Validation(
        VERDICTS[found.verdict],
        found.reason.decode(errors="replace"),
        found.reference.decode(errors="replace"),
        found.notes.decode(errors="replace").splitlines(),
        found.sampled,
        found.passed,
        found.wrong,
        found.undecided,
        found.failed,
        [
            Comparison._make((c.trajectory, c.agent, c.what.decode(), *numbers(c), VERDICTS[c.verdict]))
            for c in found.worst[: found.worst_count]
        ],
    )
