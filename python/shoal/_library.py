"""Loads the C library. ctypes releases the GIL during each call."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Callable, Iterable, Iterator
from itertools import count, takewhile
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _abi, _places
from ._errors import UsageError, error_for


def load(name: str, functions: dict[str, tuple[Any, ...]]) -> SimpleNamespace | None:
    """The functions of a library, without their prefix; None if it is not there."""
    path = _places.find("lib", f"lib{name}.so.?")
    if not path:
        return None
    library = ctypes.CDLL(os.fspath(path))
    bound = SimpleNamespace(library=library)
    for short, (result, *arguments) in functions.items():
        function = library[f"shoal_{short}"]
        function.restype, function.argtypes = result, arguments
        setattr(bound, short, function)
    return bound


def _load_core() -> SimpleNamespace:
    if core := load("shoal", _abi.FUNCTIONS):
        return core
    raise ImportError(
        f"the package in {os.path.dirname(__file__)} has no libshoal: install it with pip, or put a CMake "
        "build's share/shoal/python in PYTHONPATH"
    )


lib = _load_core()
__version__: str = lib.version().decode()


def check(code: int) -> None:
    if code:
        raise error_for(code, lib.error_message())


def encode(text: str | os.PathLike[str]) -> bytes:
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise UsageError(f"{text!r:.80} holds a zero byte")
    return encoded


def c_texts(texts: Iterable[str | None]) -> Any:
    encoded = [None if text is None else encode(text) for text in texts]
    return (ctypes.c_char_p * len(encoded))(*encoded)


def listed(get: Callable[..., Any], *arguments: object) -> Iterator[Any]:
    """The items of a function that takes an index last, and gives NULL past the end."""
    items = (get(*arguments, index) for index in count())
    return takewhile(lambda item: isinstance(item, bytes) or bool(item), items)


def doubles(values: object, what: str) -> NDArray[np.float64]:
    """A contiguous list of real numbers. Masked values are NaN."""
    if type(values) is np.ndarray and values.dtype == np.float64 and values.ndim == 1:
        return np.ascontiguousarray(values)
    try:
        array = np.asanyarray(values)
        if array.dtype.kind not in "biufO":
            raise TypeError(f"it has the type {array.dtype}")
        array = np.ascontiguousarray(np.ma.filled(array.astype(np.float64, copy=False), np.nan))
    except (TypeError, ValueError) as error:
        raise UsageError(f"{what} must hold real numbers: {error}") from None
    if array.ndim != 1:
        raise UsageError(f"{what} must have one dimension, not the shape {array.shape}")
    return array
