"""Turns libsbml's trees of MathML into formulas."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import Any

import libsbml

from .._errors import InputError
from .formula import TIME, Apply, Formula, apply, chain, fold, is_logical
from .system import Function

Node = Any  # a libsbml.ASTNode
Operands = list[Formula]
Builder = Callable[[Operands], Formula]


def truth(formula: Formula) -> Formula:
    """Where a number stands for a condition, any but 0 is true."""
    return formula if is_logical(formula) else apply("!=", formula, 0.0)


def _call(function: str) -> Builder:
    return lambda x: apply(function, *x)


def _reciprocal_of(function: str) -> Builder:
    return lambda x: apply("/", 1.0, apply(function, *x))


def _of_reciprocal(function: str) -> Builder:
    return lambda x: apply(function, apply("/", 1.0, *x))


def _relation(operator: str) -> Builder:
    return lambda x: chain("&&", [apply(operator, a, b) for a, b in zip(x, x[1:])], 1.0)


def _root(x: Operands) -> Formula:
    degree, radicand = x if len(x) == 2 else (2.0, x[0])
    if degree in (2, 3):
        return apply("sqrt" if degree == 2 else "cbrt", radicand)
    if isinstance(degree, float) and degree % 2 == 1:
        return apply("copysign", apply("pow", apply("fabs", radicand), apply("/", 1.0, degree)), radicand)
    return apply("pow", radicand, apply("/", 1.0, degree))


def _log(x: Operands) -> Formula:
    base, argument = x if len(x) == 2 else (10.0, x[0])
    if base in (2, 10):
        return apply("log2" if base == 2 else "log10", argument)
    return apply("/", apply("log", argument), apply("log", base))


def _piecewise(x: Operands) -> Formula:
    result = x[-1] if len(x) % 2 else math.nan
    for value, condition in reversed(list(zip(x[::2], x[1::2]))):
        result = apply("?", truth(condition), value, result)
    return result


_PLAIN = ("exp", "floor", "sin", "cos", "tan", "sinh", "cosh", "tanh")
_RECIPROCALS = {"sec": "cos", "csc": "sin", "cot": "tan", "sech": "cosh", "csch": "sinh", "coth": "tanh"}
_ANY = (0, math.inf)

# By libsbml's name for the type of node: the least and most operands, and the formula.
_ROWS: dict[str, tuple[float, float, Builder]] = {
    "NAME_TIME": (0, 0, lambda x: TIME),
    "NAME_AVOGADRO": (0, 0, lambda x: 6.02214179e23),  # the value that SBML prescribes
    "CONSTANT_E": (0, 0, _call("M_E")),
    "CONSTANT_PI": (0, 0, _call("M_PI")),
    "CONSTANT_TRUE": (0, 0, lambda x: 1.0),
    "CONSTANT_FALSE": (0, 0, lambda x: 0.0),
    "PLUS": (*_ANY, lambda x: chain("+", x, 0.0)),
    "TIMES": (*_ANY, lambda x: chain("*", x, 1.0)),
    "MINUS": (1, 2, lambda x: apply("-" if len(x) == 2 else "neg", *x)),
    "DIVIDE": (2, 2, _call("/")),
    "POWER": (2, 2, _call("pow")),
    "FUNCTION_POWER": (2, 2, _call("pow")),
    "FUNCTION_ROOT": (1, 2, _root),
    "FUNCTION_LOG": (1, 2, _log),
    "FUNCTION_LN": (1, 1, _call("log")),
    "FUNCTION_ABS": (1, 1, _call("fabs")),
    "FUNCTION_CEILING": (1, 1, _call("ceil")),
    "FUNCTION_FACTORIAL": (1, 1, lambda x: apply("tgamma", apply("+", x[0], 1.0))),
    "FUNCTION_QUOTIENT": (2, 2, lambda x: apply("trunc", apply("/", *x))),
    "FUNCTION_REM": (2, 2, _call("fmod")),
    "FUNCTION_MIN": (1, math.inf, lambda x: fold("fmin", x)),
    "FUNCTION_MAX": (1, math.inf, lambda x: fold("fmax", x)),
    "FUNCTION_PIECEWISE": (*_ANY, _piecewise),
    **{f"FUNCTION_{name.upper()}": (1, 1, _call(name)) for name in _PLAIN},
    **{f"FUNCTION_ARC{name.upper()}": (1, 1, _call(f"a{name}")) for name in _RECIPROCALS.values()},
    **{f"FUNCTION_{name.upper()}": (1, 1, _reciprocal_of(of)) for name, of in _RECIPROCALS.items()},
    **{f"FUNCTION_ARC{name.upper()}": (1, 1, _of_reciprocal(f"a{of}")) for name, of in _RECIPROCALS.items()},
    "LOGICAL_AND": (*_ANY, lambda x: chain("&&", [*map(truth, x)], 1.0)),
    "LOGICAL_OR": (*_ANY, lambda x: chain("||", [*map(truth, x)], 0.0)),
    "LOGICAL_XOR": (*_ANY, lambda x: fold("!=", [*map(truth, x)] or [0.0])),
    "LOGICAL_NOT": (1, 1, lambda x: apply("!", truth(x[0]))),
    "LOGICAL_IMPLIES": (2, 2, lambda x: apply("||", apply("!", truth(x[0])), truth(x[1]))),
    "RELATIONAL_NEQ": (2, 2, _call("!=")),
    "RELATIONAL_EQ": (*_ANY, _relation("==")),
    "RELATIONAL_LT": (*_ANY, _relation("<")),
    "RELATIONAL_LEQ": (*_ANY, _relation("<=")),
    "RELATIONAL_GT": (*_ANY, _relation(">")),
    "RELATIONAL_GEQ": (*_ANY, _relation(">=")),
}
_BY_TYPE = {getattr(libsbml, f"AST_{name}"): row for name, row in _ROWS.items()}
_UNSUPPORTED = {libsbml.AST_FUNCTION_DELAY: "delay", libsbml.AST_FUNCTION_RATE_OF: "rateOf"}


def _number(node: Node) -> Formula:
    if node.getType() == libsbml.AST_RATIONAL:
        return apply("/", float(node.getNumerator()), float(node.getDenominator()))
    if node.getType() == libsbml.AST_REAL_E and abs(node.getExponent()) < 1000:
        return float(Decimal(repr(node.getMantissa())).scaleb(node.getExponent()))  # libsbml rounds twice
    return float(node.getValue())


def _children(node: Node) -> list[Node]:
    """libsbml nests a long sum or product to the left. This undoes that, without recursion."""
    kind, backward = node.getType(), []
    while True:
        backward += [node.getChild(i) for i in reversed(range(node.getNumChildren()))]
        nests = kind in (libsbml.AST_PLUS, libsbml.AST_TIMES) and node.getNumChildren() > 0
        if not nests or backward[-1].getType() != kind:
            return backward[::-1]
        node = backward.pop()


def convert(
    node: Node, scope: Mapping[str, str], functions: Callable[[str], Function], where: str
) -> Formula:
    """`scope` gives the variable for an id, and `where` names the formula's owner in errors."""
    kind, name = node.getType(), node.getName() or node.getOperatorName()
    if node.isNumber():
        return _number(node)
    if kind == libsbml.AST_NAME:
        if name not in scope:
            raise InputError(f"{where} uses '{name}', which has no value there")
        return scope[name]
    operands = [convert(child, scope, functions, where) for child in _children(node)]
    if kind == libsbml.AST_FUNCTION:
        function = functions(name)
        count = len(function.arguments)
        least, most, build = count * 1.0, count * 1.0, _call(function.name)
    elif kind in _BY_TYPE:
        least, most, build = _BY_TYPE[kind]
    else:
        raise InputError(f"not supported: {_UNSUPPORTED.get(kind, name)}, in {where}")
    if not least <= len(operands) <= most:
        raise InputError(f"{where} gives '{name}' the wrong number of arguments")
    result = build(operands)
    if isinstance(result, Apply) and result.operator == "neg" and isinstance(operands[0], float):
        return -operands[0]
    return result
