"""Shoal: ensembles of small ODE and SDE systems on GPUs and CPUs.

>>> run = shoal.run("lorenz", sweep={"rho": numpy.linspace(0, 28, 100)}, time=(0, 10), save=101)
>>> run.state.sel(rho=28, component="z").plot()

`print(shoal.options())` lists the keywords.
"""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING

from ._errors import DeviceError, Error, FailureWarning, InputError, ModelError, Notice, UsageError

# The rest is imported on first use, so that the subcommands need neither the library nor xarray.
_MODULES = {
    "Model": "._model",
    "Solver": "._solver",
    "Validation": "._validate",
    "__version__": "._library",
    "from_sbml": ".sbml",
    "open": "._archive",
    "options": "._options",
    "run": "._solver",
    "validate": "._validate",
}

# Without `open`, which would hide the built-in one.
__all__ = [
    "DeviceError",
    "Error",
    "FailureWarning",
    "InputError",
    "Model",
    "ModelError",
    "Notice",
    "Solver",
    "UsageError",
    "Validation",
    "from_sbml",
    "options",
    "run",
    "validate",
]

if TYPE_CHECKING:
    from ._archive import open as open
    from ._library import __version__ as __version__
    from ._model import Model
    from ._options import options
    from ._solver import Solver, run
    from ._validate import Validation, validate
    from .sbml import from_sbml
else:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'shoal' has no attribute '{name}'")
        globals()[name] = getattr(importlib.import_module(_MODULES[name], __name__), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*__all__, *_MODULES})
