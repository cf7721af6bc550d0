"""Models from SBML.

A file passes through `document` (libsbml, and what is refused), `reader` (its meaning, as a `System`) and
`writer` (C text).
"""

from __future__ import annotations

import importlib
import os
import sys

from .._errors import Error, InputError, warn
from .system import System
from .writer import write


def read(path: str | os.PathLike[str]) -> System:
    """The equations of an SBML file. The errors do not name the file."""
    try:
        importlib.import_module("libsbml")
    except ImportError as error:
        raise Error(
            f"importing SBML needs libsbml, and {sys.executable} cannot import it; run "
            "'python3 -m pip install python-libsbml', or name another Python in SHOAL_PYTHON"
        ) from error
    from .document import load
    from .reader import Reader

    document = load(os.fspath(path))
    return Reader(document.getModel(), os.path.basename(path)).read()


def translate(path: str | os.PathLike[str]) -> tuple[str, list[str]]:
    """The text of the model file, and the notices about it."""
    try:
        system = read(path)
        return write(system), system.notices
    except InputError as error:
        raise InputError(f"{os.fspath(path)}: {error}") from None
    except RecursionError:
        raise InputError(f"{os.fspath(path)}: a formula is nested too deeply") from None


def from_sbml(path: str | os.PathLike[str]) -> str:
    """The text of a model file for an SBML file of level 2 or 3. `shoal.run` and `shoal.Model` take it.

    Raises InputError for a file that is invalid or uses what is not supported, and names the cause. Warns
    with a Notice of each id that is renamed, and of missing values.
    """
    text, notices = translate(path)
    for notice in notices:
        warn(notice)
    return text
