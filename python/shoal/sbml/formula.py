"""Formulas as trees, and their text in C."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple, Union


class Apply(NamedTuple):
    """An operator of C, "?" for its conditional, "neg" for its unary minus, or the name of a function."""

    operator: str
    operands: tuple[Formula, ...]


# A string is the name of a variable.
Formula = Union[float, str, Apply]

TIME = "<time>"
RELATIONS = ("<", "<=", ">", ">=", "==", "!=")
LOGIC = ("&&", "||", "!")

_PRECEDENCE = {"?": 1, "||": 2, "&&": 3, **dict.fromkeys(RELATIONS, 4), "+": 5, "-": 5, "*": 6, "/": 6}
_UNARY, _PRIMARY = 7, 8


def apply(operator: str, *operands: Formula) -> Apply:
    return Apply(operator, operands)


def chain(operator: str, operands: list[Formula], empty: float) -> Formula:
    """An associative operator on any number of operands."""
    return empty if not operands else operands[0] if len(operands) == 1 else apply(operator, *operands)


def fold(function: str, operands: list[Formula]) -> Formula:
    """A function of two arguments on one or more operands."""
    result = operands[0]
    for operand in operands[1:]:
        result = apply(function, result, operand)
    return result


def is_logical(formula: Formula) -> bool:
    return isinstance(formula, Apply) and formula.operator in RELATIONS + LOGIC


def parts(formula: Formula) -> Iterator[Formula]:
    """The formula and all that it holds, from left to right."""
    stack = [formula]
    while stack:
        part = stack.pop()
        yield part
        if isinstance(part, Apply):
            stack += reversed(part.operands)


def variables(formula: Formula) -> list[str]:
    return [part for part in parts(formula) if isinstance(part, str)]


def substitute(formula: Formula, values: Mapping[str, Formula]) -> Formula:
    if isinstance(formula, Apply):
        return apply(formula.operator, *(substitute(operand, values) for operand in formula.operands))
    return values.get(formula, formula) if isinstance(formula, str) else formula


class _Text(NamedTuple):
    text: str
    precedence: int
    is_int: bool = False

    def within(self, precedence: int) -> str:
        return self.text if self.precedence >= precedence else f"({self.text})"


def _number(value: float) -> _Text:
    """No literal is a double, which would slow a run in single precision."""
    if math.isnan(value):
        return _Text("NAN", _PRIMARY)
    if math.isinf(value):
        return _Text("INFINITY" if value > 0 else "-INFINITY", _UNARY)
    if value == int(value) and abs(value) <= 2**24:
        return _Text(str(int(value)), _UNARY, True)
    return _Text(f"(real){value!r}", _UNARY)


def _as_real(operand: _Text) -> _Text:
    return _Text(f"(real){operand.within(_UNARY)}", _UNARY) if operand.is_int else operand


def _infix(operator: str, operands: list[_Text]) -> _Text:
    level = _PRECEDENCE[operator]
    if operator in RELATIONS + LOGIC:
        # Compilers ask for parentheses around && in ||, and around ! in a comparison.
        inner = level + 1 if operator in RELATIONS else _PRECEDENCE["<"]
        texts = [
            f"({o.text})" if operator in RELATIONS and o.text[0] == "!" else o.within(inner) for o in operands
        ]
        return _Text(f" {operator} ".join(texts), level, True)
    first = _as_real(operands[0]) if operands[1].is_int else operands[0]  # or C would divide integers
    return _Text(
        f" {operator} ".join([first.within(level), *(o.within(level + 1) for o in operands[1:])]), level
    )


def _text(formula: Formula, place: Callable[[str], str]) -> _Text:
    if isinstance(formula, str):
        return _Text(place(formula), _PRIMARY)
    if not isinstance(formula, Apply):
        return _number(formula)
    operator, operands = formula.operator, [_text(operand, place) for operand in formula.operands]
    if operator == "?":
        test, yes, no = operands
        return _Text(f"{test.within(2)} ? {yes.within(2)} : {no.within(1)}", 1, yes.is_int and no.is_int)
    if operator == "!":
        return _Text(f"!{operands[0].within(_UNARY)}", _UNARY, True)
    if operator == "neg":
        text = operands[0].within(_UNARY)
        return _Text(f"-({text})" if text[0] == "-" else f"-{text}", _UNARY, operands[0].is_int)
    if operator in _PRECEDENCE:
        return _infix(operator, operands)
    if operator.startswith("M_"):
        return _Text(operator, _PRIMARY)
    return _Text(f"{operator}({', '.join(operand.text for operand in operands)})", _PRIMARY)


def to_c(formula: Formula, place: Callable[[str], str]) -> str:
    """`place` gives the text for a variable."""
    return _text(formula, place).text
