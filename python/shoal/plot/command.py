"""Turns a command line into a picture, or into one line of error."""

from __future__ import annotations

import importlib
import os
import sys

from .._command_line import exit_status
from .._errors import Error
from .request import parse


def _demand_packages() -> None:
    for package in ("numpy", "h5py", "matplotlib"):
        try:
            importlib.import_module(package)
        except ImportError as error:
            raise Error(
                f"plotting needs matplotlib and h5py, and {sys.executable} cannot import "
                f"{package}; run 'python3 -m pip install matplotlib h5py' or 'apt install "
                "python3-matplotlib python3-h5py', or name another Python in SHOAL_PYTHON"
            ) from error


def _plot(words: list[str]) -> None:
    request = parse(words)
    _demand_packages()
    from .picture import draw  # only now, since it imports those packages

    kind = draw(request)
    print(f"Wrote {request.output} ({kind})")


def main(words: list[str]) -> int:
    os.environ.setdefault("HDF5_USE_FILE_LOCKING", "FALSE")  # a run may still hold the file
    return exit_status(lambda: _plot(words))
