"""Lines and functions of C."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Mapping

from .formula import TIME, Formula, to_c, variables
from .names import Names, comment
from .system import System, in_order
from .triggers import TINY

WIDTH = 110

# What a local variable must not hide: the written functions' arguments, and the helpers of events.
OWN_NAMES = ("t", "s", "p", "d", "o", "g", "from", "fired", "excess", "flatten", "tiny", "on_event")


def _break_at(line: str) -> int | None:
    """The best space at which to end a long line: after an operator, late, and in few parentheses."""
    depth, spaces = 0, []
    for i, character in enumerate(line[: WIDTH + 1]):
        depth += (character == "(") - (character == ")")
        if character == " " and i > WIDTH // 3 and line[i - 1] in "+-*/,?:&|=":
            spaces.append((depth, line[i - 1] in "*/", -i))
    return -min(spaces)[2] if spaces else None


def wrapped(line: str, indent: int) -> list[str]:
    lines = [" " * indent + line]
    while len(lines[-1]) > WIDTH and (at := _break_at(lines[-1])):
        lines[-1:] = [lines[-1][:at], " " * (indent + 4) + lines[-1][at + 1 :]]
    return lines


def statement(text: str, label: str | None = None, indent: int = 4) -> list[str]:
    lines = wrapped(text, indent)
    if label and len(lines) == 1 and len(lines[0]) + len(comment(label)) < WIDTH:
        return [f"{lines[0]} {comment(label)}"]
    return [" " * indent + comment(label), *lines] if label else lines


def function(head: str, body: list[str]) -> str:
    line = f"{head} {{ {body[0].strip()} }}" if len(body) == 1 else "" if body else f"{head} {{}}"
    if line and len(line) <= WIDTH and "/*" not in line:
        return line
    return "\n".join([*wrapped(head, 0), "{", *body, "}"])


def declaration(macro: str, names: list[str]) -> str:
    text = f"{macro}({', '.join(names)});"
    return textwrap.fill(text, WIDTH, subsequent_indent=" " * (len(macro) + 1), break_long_words=False)


class Body:
    """Writes one function's statements. A variable that has no place is computed into a local one."""

    def __init__(self, system: System, places: Mapping[str, str], definitions: Mapping[str, Formula]) -> None:
        self.system, self.definitions = system, definitions
        self.places = {TIME: "t", TINY: "tiny", **places}
        self.lines: list[str] = []
        self._locals = Names([*OWN_NAMES, *system.functions])

    @classmethod
    def at_state(cls, system: System, prefix: str = "s->") -> Body:
        places = {**members("p->", system.params), **members(prefix, system.states)}
        return cls(system, places, system.rules)

    def local(self, wanted: str) -> str:
        return self._locals.fresh(wanted)

    def compute(self, names: Iterable[str], targets: Mapping[str, str] | None = None) -> None:
        """Defines these variables and what they need. `targets` has the members that take some of them."""
        missing = {name: formula for name, formula in self.definitions.items() if name not in self.places}
        for name in in_order(names, missing):
            is_member = targets is not None and name in targets
            place = targets[name] if targets and is_member else self.local(name)
            self.add(place if is_member else f"const real {place}", missing[name], name)
            self.places[name] = place

    def prepare(self, formulas: Iterable[Formula]) -> None:
        self.compute(name for formula in formulas for name in variables(formula))

    def text(self, formula: Formula) -> str:
        return to_c(formula, self.places.__getitem__)

    def add(self, target: str, formula: Formula, about: str = "") -> None:
        self.lines += statement(f"{target} = {self.text(formula)};", self.system.labels.get(about))

    def returning(self, formula: Formula) -> list[str]:
        self.prepare([formula])
        return [*self.lines, *statement(f"return {self.text(formula)};")]


def members(prefix: str, names: Iterable[str]) -> dict[str, str]:
    return {name: prefix + name for name in names}
