"""An open archive. Reading it through the library hides what an unfinished run has not committed."""

from __future__ import annotations

import ctypes
import os
import weakref
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import InputError
from ._layout import Array
from ._library import check, encode, lib, listed


class Reader:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = path
        self.handle = ctypes.c_void_p()
        check(lib.archive_open(encode(path), self.handle))
        self.close = weakref.finalize(self, lib.archive_close, self.handle)
        arrays = (Array.of(pointer.contents) for pointer in listed(lib.archive_get, self.handle))
        self.arrays = {array.path: array for array in arrays}

    def attribute(self, name: str) -> str:
        text = lib.archive_attribute(self.handle, name.encode())
        if text is None:
            raise InputError(f"{self.path} is damaged: it has no attribute '{name}'")
        return os.fsdecode(text)

    def texts(self, path: str) -> list[bytes]:
        return list(listed(lib.archive_label, self.handle, path.encode()))

    def read(self, array: Array, first: int = 0, count: int | None = None) -> NDArray[Any]:
        """Rows of the first axis."""
        if self.arrays.get(array.path) != array:
            raise InputError(f"{self.path} has been replaced since it was opened")
        rows = np.empty((array.shape[0] if count is None else count, *array.shape[1:]), array.dtype)
        check(lib.archive_read(self.handle, array.path.encode(), first, len(rows), rows.ctypes.data))
        return rows
