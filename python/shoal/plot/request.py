"""What the user asked for. This module needs nothing beyond Python, so --help always works."""

from __future__ import annotations

import argparse
import difflib
import math
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from .._command_line import Parser
from .._errors import UsageError

KINDS = ("trajectories", "response", "map", "bifurcation", "histogram", "population", "phase", "observed")
FORMATS = (".png", ".svg", ".pdf")

EXAMPLES = """\
Examples:
  shoal plot lorenz.h5 -o lorenz.png
  shoal plot lorenz.h5 --kind phase --show x,z --where rho=28 -o attractor.pdf
  shoal plot grid.h5 --kind map --show x_max --log color -o map.svg
"""


def unknown(what: str, name: str, known: Iterable[str]) -> UsageError:
    names = list(known)
    folded = {candidate.lower(): candidate for candidate in names}
    nearest = difflib.get_close_matches(name.lower(), folded, n=1, cutoff=0.5)
    if nearest:
        return UsageError(f"unknown {what} '{name}'; did you mean '{folded[nearest[0]]}'?")
    listed = ", ".join(names[:12]) + (", ..." if len(names) > 12 else "")
    return UsageError(f"unknown {what} '{name}'; there is {listed or 'none'}")


@dataclass(frozen=True)
class Request:
    file: Path
    output: Path
    kind: str | None
    show: list[str]
    x: str | None
    y: str | None
    at: float | None
    where: list[tuple[str, float | str]]
    data: str | None
    event: str | None
    samples: int | None
    log: list[str]
    range: tuple[float, float] | None
    title: str | None
    xlabel: str | None
    ylabel: str | None
    label: list[tuple[str, str]]
    colormap: str
    size: tuple[float, float] | None
    dpi: int


def _number(text: str) -> float:
    try:
        if math.isfinite(float(text)):
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"'{text}' is not a finite number")


def _within(text: str, least: float, most: float) -> float:
    if not least <= _number(text) <= most:
        raise argparse.ArgumentTypeError(f"'{text}' is not between {least:g} and {most:g}")
    return float(text)


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]


def _choice(what: str, text: str, choices: Iterable[str]) -> str:
    if text not in choices:
        raise argparse.ArgumentTypeError(str(unknown(what, text, choices)))
    return text


def _named(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError("expected a name, '=' and a value")
    return name, value


def _pin(text: str) -> tuple[str, float | str]:
    name, value = _named(text)
    return name, value if name == "id" else _number(value)


def _range(text: str) -> tuple[float, float]:
    low, colon, high = text.partition(":")
    if not colon or _number(low) >= _number(high):
        raise argparse.ArgumentTypeError("expected A:B, with A below B")
    return float(low), float(high)


def _size(text: str) -> tuple[float, float]:
    width, cross, height = text.partition("x")
    if not cross:
        raise argparse.ArgumentTypeError("expected WxH in inches, such as 6.4x4")
    return _within(width, 1.5, 20), _within(height, 1.5, 20)


def _add_content(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("What to draw").add_argument
    add("--kind", type=lambda text: _choice("kind", text, KINDS), help=", ".join(KINDS))
    add(
        "--show",
        metavar="NAMES",
        type=_names,
        action="extend",
        default=[],
        help="states, observables, inputs, NAME_STAT, EVENT_count, EVENT_time, t_end, "
        "misfit, steps_accepted, steps_rejected, or a sensitivity such as dx/drho",
    )
    add("-x", metavar="NAME", help="the input on the horizontal axis")
    add("-y", metavar="NAME", help="the input on a map's vertical axis")
    add("--at", metavar="T", type=_number, help="use the nearest save time (default: the last)")
    add(
        "--where",
        metavar="NAME=V",
        type=_pin,
        action="append",
        default=[],
        help="hold a sweep at its nearest value; 'row' is the table's row, from 0, and 'id' its id",
    )
    add(
        "--data",
        metavar="FILE[:NAME]",
        help="measured points to draw against time: observations, or a NONMEM data set",
    )
    add("--event", metavar="NAME", help="the records to use; a phase portrait becomes a section")
    add(
        "--samples",
        metavar="N",
        type=lambda text: int(_within(text, 1, 1e8)),
        help="read at most about N trajectories",
    )


def _add_looks(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("How it looks").add_argument
    add(
        "--log",
        metavar="AXES",
        type=lambda text: [_choice("axis", name, ("x", "y", "color")) for name in _names(text)],
        action="extend",
        default=[],
        help="any of x,y,color; log-spaced inputs and times need no asking",
    )
    add("--range", metavar="A:B", type=_range, help="of the quantity's axis, or of a map's colours")
    add("--title", metavar="TEXT", help="default: the model's name; '' for none")
    add("--xlabel", metavar="TEXT", help="default: the name of what the axis shows")
    add("--ylabel", metavar="TEXT", help="likewise")
    add(
        "--label",
        metavar="NAME=TEXT",
        type=_named,
        action="append",
        default=[],
        help="what to call a quantity, an input or t, on axes, keys and captions",
    )
    add("--colormap", metavar="NAME", default="viridis", help="one of matplotlib's")
    add("--size", metavar="WxH", type=_size, help="in inches (default 6.4x4)")
    add("--dpi", metavar="N", type=lambda t: int(_within(t, 20, 1200)), default=200, help="default 200")


def _join_negative_values(words: list[str]) -> list[str]:
    """argparse would take the value in "--range -1:1" for an option."""
    joined: list[str] = []
    for word in words:
        if joined and joined[-1] in ("--at", "--range") and word.startswith("-"):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


def parse(words: list[str]) -> Request:
    description = "Draws the picture that fits an archive, or the one that --kind names."
    parser = Parser("plot", "FILE.h5 -o OUT.png [options]", description, EXAMPLES)
    parser.add_argument("file", metavar="FILE.h5", type=Path, help="a finished or partial archive")
    parser.add_argument(
        "-o", "--output", metavar="OUT", type=Path, required=True, help="a .png, .svg or .pdf file"
    )
    _add_content(parser)
    _add_looks(parser)
    request = Request(**vars(parser.parse_args(_join_negative_values(words))))
    if request.output.suffix.lower() not in FORMATS:
        raise UsageError(f"the name '{request.output}' must end in .png, .svg or .pdf")
    return request
