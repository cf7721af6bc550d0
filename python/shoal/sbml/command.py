"""`shoal import`."""

from __future__ import annotations

import argparse
import os
import sys

from .._command_line import Parser, exit_status
from .._errors import FileError, UsageError
from . import translate

EXAMPLES = """Examples:
  shoal import BIOMD0000000012.xml -o repressilator.c
  shoal run repressilator.c --time 0:1000 --save 501 --method rodas5p -o repressilator.h5
"""


def _parse(words: list[str]) -> argparse.Namespace:
    usage = "MODEL.xml [-o MODEL.c] [--overwrite]"
    parser = Parser("import", usage, "Writes a model file from SBML of level 2 or 3.", EXAMPLES)
    parser.add_argument("file", metavar="MODEL.xml", help="the SBML file")
    parser.add_argument("-o", "--output", metavar="FILE", help="the model file (default: standard output)")
    parser.add_argument("--overwrite", action="store_true", help="replace that file if it exists")
    return parser.parse_args(words)


def _save(text: str, request: argparse.Namespace) -> None:
    path = request.output
    if os.path.exists(path) and os.path.samefile(path, request.file):
        raise UsageError(f"{path} is the SBML file itself; choose another output")
    try:
        with open(path, "w" if request.overwrite else "x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise FileError(f"{path} exists; give --overwrite to replace it") from None
    except OSError as error:
        raise FileError(f"cannot write {path}: {error.strerror}") from None


def _import(request: argparse.Namespace) -> None:
    text, notices = translate(request.file)
    for notice in notices:
        print(f"shoal: {notice}", file=sys.stderr)
    if request.output is None:
        sys.stdout.buffer.write(text.encode())
        sys.stdout.buffer.flush()
    else:
        _save(text, request)
        print(f"Wrote {request.output}")


def main(words: list[str]) -> int:
    return exit_status(lambda: _import(_parse(words)))
