"""Finds the compiled files that belong to this copy of the package."""

from __future__ import annotations

import sys
from pathlib import Path


def find(folder: str, pattern: str) -> Path | None:
    """A wheel has `bin` and `lib` inside the package. CMake puts the package in PREFIX/share/shoal/python."""
    roots = [Path(package).resolve() for package in sys.modules["shoal"].__path__]
    roots += [root.parents[3] for root in roots if root.parts[-4:-1] == ("share", "shoal", "python")]
    places = (folder, f"{folder}64", f"{folder}/*-linux-*")
    return next(
        (path for root in roots for place in places for path in root.glob(f"{place}/{pattern}")), None
    )
