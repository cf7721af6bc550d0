"""A compiled model."""

from __future__ import annotations

import ctypes
import os
import weakref
from collections.abc import Mapping
from typing import Union

from . import _abi
from ._errors import warn
from ._library import c_texts, check, encode, lib, listed

Defines = Mapping[str, object]
SOURCE_NAME = "model.c"  # what messages and archives call a model that was given as text


def is_source(model: object) -> bool:
    return isinstance(model, str) and ("\n" in model or "SHOAL_STATES" in model)


def _macro(name: str, value: object) -> str:
    return name if value is None else f"{name}={int(value) if isinstance(value, bool) else value}"


class Model:
    """A built-in name, the path of a C file, or C source text, compiled once for any number of solvers.

    `defines` gives macros, as `-D` does; None defines one without a value.
    """

    def __init__(self, model: str | os.PathLike[str], defines: Defines | None = None) -> None:
        macros = c_texts([*(_macro(*item) for item in (defines or {}).items()), None])
        self._handle = ctypes.c_void_p()
        if is_source(model):
            check(lib.model_load_source(encode(SOURCE_NAME), encode(model), macros, self._handle))
        else:
            check(lib.model_load(encode(model), macros, self._handle))
        weakref.finalize(self, lib.model_free, self._handle).atexit = False
        self.name: str = os.fsdecode(lib.model_name(self._handle))
        self.states = self._labels(_abi.STATE)
        self.params = self._labels(_abi.PARAM)
        self.noises = self._labels(_abi.NOISE)
        self.observables = self._labels(_abi.OBSERVABLE)
        self.events = self._labels(_abi.EVENT)
        if warnings := lib.model_warnings(self._handle):
            warn(warnings.decode(errors="replace").rstrip())

    def _labels(self, group: int) -> tuple[str, ...]:
        return tuple(label.decode() for label in listed(lib.model_label, self._handle, group))

    def __repr__(self) -> str:
        return f"<shoal.Model {self.name}: states {self.states}, params {self.params}>"


ModelLike = Union[Model, str, "os.PathLike[str]"]
