"""Exceptions and warnings."""

from __future__ import annotations

import os
import sys
import warnings


class Error(Exception):
    """A call failed. The message is the library's."""


class UsageError(Error, ValueError):
    """A wrong argument, a refused combination, or a size past a stated limit."""


class ModelError(Error):
    """The model does not compile, load, or fit the method."""


class InputError(Error, ValueError):
    """A table, network or archive has wrong content."""


class DeviceError(Error):
    """The GPU or its driver is missing or failed."""


class FileError(Error, OSError):
    """A file, folder or compiler is missing or failed."""


class OutOfMemoryError(Error, MemoryError):
    """Host or device memory ran out."""


class Notice(UserWarning):
    """What the command would print beside a run: ignored columns, what a file held, why no GPU is used."""


class FailureWarning(RuntimeWarning):
    """Some trajectories failed. `status` says which."""


_BY_CODE = dict(enumerate([UsageError, ModelError, InputError, FileError, OutOfMemoryError, DeviceError], 1))


def error_for(code: int, message: bytes) -> Error:
    """The exception for a shoal_code."""
    return _BY_CODE.get(code, Error)(message.decode(errors="replace"))


def warn(message: str, category: type[Warning] = Notice) -> None:
    """Warns at the line that called this package."""
    level, frame, package = 1, sys._getframe(), os.path.dirname(__file__) + os.sep
    while frame.f_back and frame.f_code.co_filename.startswith(package):
        level, frame = level + 1, frame.f_back
    warnings.warn(message, category, stacklevel=level)
