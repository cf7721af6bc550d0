"""What the subcommands share: how they read their words, and how they end."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable
from typing import NoReturn

from ._errors import Error, UsageError


class Parser(argparse.ArgumentParser):
    """Raises UsageError for wrong words."""

    def __init__(self, name: str, usage: str, description: str, examples: str) -> None:
        super().__init__(
            prog=f"shoal {name}",
            usage=f"shoal {name} {usage}",
            description=description,
            epilog=examples,
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; see '{self.prog} --help'")


def exit_status(work: Callable[[], None]) -> int:
    """Does the work. A failure gives one line of error, and the same status as in the command."""
    try:
        work()
    except (Error, OSError) as error:
        print(f"shoal: error: {error}", file=sys.stderr)
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        print("shoal: error: interrupted", file=sys.stderr)
        return 1
    return 0
