"""Turns a command line into a picture, or into one line of error."""

from __future__ import annotations

import importlib
import os
import sys

from .request import PlotError, parse


def _demand_packages() -> None:
    for package in ("numpy", "h5py", "matplotlib"):
        try:
            importlib.import_module(package)
        except ImportError as error:
            raise PlotError(
                f"plotting needs matplotlib and h5py, and {sys.executable} cannot import "
                f"{package}; run 'python3 -m pip install matplotlib h5py' or 'apt install "
                "python3-matplotlib python3-h5py', or name another Python in SHOAL_PYTHON"
            ) from error


def main(words: list[str]) -> int:
    os.environ.setdefault("HDF5_USE_FILE_LOCKING", "FALSE")  # a run may still hold the file
    try:
        request = parse(words)
        _demand_packages()
        from .picture import draw  # only now, since it imports those packages

        kind = draw(request)
    except PlotError as error:
        print(f"shoal: error: {error}", file=sys.stderr)
        return error.status
    except KeyboardInterrupt:
        print("shoal: error: interrupted", file=sys.stderr)
        return 1
    print(f"Wrote {request.output} ({kind})")
    return 0
