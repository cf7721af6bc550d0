"""The script that the `shoal` command starts for a subcommand written in Python.

Usage: _subcommand.py PACKAGE [WORD ...]. It calls `main(words)` of shoal.PACKAGE.command, from this copy of
the package, whether or not the Python that runs it has one installed.
"""

import importlib.util
import os
import sys


def main() -> int:
    here = os.path.dirname(os.path.realpath(__file__))
    sys.path[:] = [folder for folder in sys.path if os.path.realpath(folder) != here]
    spec = importlib.util.spec_from_file_location("shoal", os.path.join(here, "__init__.py"))
    assert spec and spec.loader
    sys.modules["shoal"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules["shoal"])
    return int(importlib.import_module(f"shoal.{sys.argv[1]}.command").main(sys.argv[2:]))


if __name__ == "__main__":
    sys.exit(main())
