"""The `shoal` command of an installation by pip, and `python -m shoal`."""

import os
import signal
import sys

from . import _places


def main() -> None:
    program = _places.find("bin", "shoal")
    if not program:
        sys.exit("shoal: error: this copy of the package has no compiled command")
    os.environ.setdefault("SHOAL_PYTHON", sys.executable)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, which the command would inherit
    os.execv(program, ["shoal", *sys.argv[1:]])


if __name__ == "__main__":
    main()
