"""Turns keywords into the text of options, by the library's own table of them."""

from __future__ import annotations

import difflib
import numbers
import os
import re
import textwrap
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import groupby
from keyword import iskeyword

import numpy as np

from ._errors import UsageError
from ._library import lib, listed


@dataclass(frozen=True)
class Option:
    name: str
    syntax: str | None  # None for a switch
    group: str
    help: str
    per_name: bool
    assigns: bool  # says where a parameter or an initial state comes from

    @property
    def keyword(self) -> str:
        return _keyword(self.name)

    def text(self, value: object, name: str | None = None) -> str:
        """A sequence is joined by the first separator of the syntax: (0, 10) gives 0:10 for T0:T1."""
        syntax, head = self.syntax or "", ""
        if name is not None:
            mark = re.search("[=:]", syntax)
            assert mark
            syntax, head = syntax[mark.end() :], name + mark[0]
        if not is_sequence(value):
            return head + self._word(value)
        assert isinstance(value, Iterable)
        separator = re.search("[:,/]", syntax)
        words = [self._word(item) for item in value]
        return head + (separator[0] if separator else ",").join(words)

    def _word(self, value: object) -> str:
        if isinstance(value, (str, os.PathLike)):
            return os.fspath(value)
        if isinstance(value, numbers.Integral) and not isinstance(value, bool):
            return str(int(value))
        if isinstance(value, numbers.Real) and not isinstance(value, bool):
            return repr(float(value))
        if getattr(value, "ndim", None) == 0 and np.asarray(value).dtype.kind in "iufU":
            return self._word(np.asarray(value).item())
        raise UsageError(f"{self.keyword} takes {self.syntax}, and {value!r:.60} does not fit")


def _keyword(name: str) -> str:
    return name.replace("-", "_") + "_" * iskeyword(name)


def is_sequence(value: object) -> bool:
    return isinstance(value, (list, tuple, range)) or getattr(value, "ndim", 0) == 1


def _read_table() -> dict[str, Option]:
    table = {}
    for index, row in enumerate(pointer.contents for pointer in listed(lib.option_get)):
        syntax = row.value.decode() if row.value else None
        name, group, about = (text.decode() for text in (row.name, row.group, row.help))
        option = Option(name, syntax, group, about, row.per_name, row.subject == b"value")
        table[option.keyword] = option
        if alias := lib.option_get_traits(index).contents.alias:
            table[_keyword(alias.decode())] = option
    return table


OPTIONS = _read_table()


def find(keyword: str) -> Option:
    if keyword in OPTIONS:
        return OPTIONS[keyword]
    hint = "".join(f"; did you mean '{near}'?" for near in difflib.get_close_matches(keyword, OPTIONS, 1))
    raise UsageError(f"unknown option '{keyword}'{hint or '; shoal.options() lists them'}")


def entries(option: Option, value: object) -> list[tuple[str | None, object]]:
    """Each use of an option, with the name that it is for. One that takes names may be used many times."""
    if not option.per_name:
        return [(None, value)]
    if isinstance(value, (list, tuple)):
        return [entry for item in value for entry in entries(option, item)]
    if isinstance(value, Mapping) or (hasattr(value, "items") and is_sequence(value)):  # or a pandas Series
        return [(str(name), item) for name, item in value.items()]
    return [(None, value)]


def options() -> str:
    """A description of each keyword of `run` and `Solver`."""
    lines = []
    for group, members in groupby(dict.fromkeys(OPTIONS.values()), lambda option: option.group):
        lines.append(f"{group}:")
        for option in members:
            lines.append(f"  {option.keyword} = {option.syntax or 'True'}")
            lines.append(textwrap.indent(textwrap.fill(option.help, 94), " " * 6))
    return "\n".join(lines)
