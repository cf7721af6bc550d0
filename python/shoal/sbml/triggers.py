"""Turns a trigger into an event function, which is positive exactly where the trigger is true.

Comparisons become differences, so that Shoal can locate their roots and differentiate their times.
"""

from __future__ import annotations

from enum import IntEnum
from typing import NamedTuple

from .._errors import InputError
from .formula import (
    LOGIC,
    RELATIONS,
    TIME,
    Apply,
    Formula,
    apply,
    chain,
    fold,
    is_logical,
    substitute,
    variables,
)
from .system import MAX_EVENTS, Event, System, in_order, inputs_of

TINY = "<tiny>"
_STEPS = ("floor", "ceil", "trunc", *RELATIONS, *LOGIC)
_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}


class Motion(NamedTuple):
    """How a value can change between events."""

    drifts: bool = False
    jumps: bool = False


class Direction(IntEnum):
    BOTH = 0
    RISING = 1


class Triggers:
    def __init__(self, system: System) -> None:
        self.system = system
        self.compared: list[Apply] = []  # the comparisons in one trigger that can change between events
        self.motions = dict.fromkeys([TIME, *system.derivatives], Motion(drifts=True))
        read = [name for event in system.events for name in variables(event.trigger)]
        for name in in_order(read, system.rules):
            self.motions[name] = self._motion(system.rules[name])

    def event_functions(self) -> dict[str, tuple[Formula, Direction]]:
        """Those of the events, and then those that keep a step from passing over a short-lived trigger."""
        functions, bounds, periodic = {}, {}, []
        for event in self.system.events:
            self.compared = []
            functions[event.name] = self._event_function(event)
            smooth = [apply("-", *c.operands) for c in self.compared if self._is_smooth(c)]
            bounds[event.name] = [*dict.fromkeys(smooth)] if len(self.compared) > 1 else []
            periodic += [c for c in self.compared if not self._is_smooth(c) and self._reads_no_state(c)]
        self._end_steps_at(periodic)
        for name, differences in bounds.items():
            if len(functions) + len(differences) > MAX_EVENTS:
                self.system.notices.append(f"'{name}' can be missed if its trigger is brief; give --dt-max")
                continue
            for i, difference in enumerate(differences):
                functions[part := self.system.names.fresh(f"{name}_part{i + 1}")] = difference, Direction.BOTH
                self.system.labels[part] = "has no effect, but the trigger is tested there"
        return functions

    def _is_smooth(self, comparison: Apply) -> bool:
        return not self._motion(apply("-", *comparison.operands)).jumps

    def _reads_no_state(self, formula: Formula) -> bool:
        return inputs_of(formula, self.system.rules).isdisjoint(self.system.states)

    def _end_steps_at(self, conditions: list[Apply]) -> None:
        """Shoal finds every switch of a condition on the time in `rhs`, however brief."""
        if conditions:
            system = self.system
            system.states.append(name := system.names.fresh("trigger_clock"))
            system.start[name], system.derivatives[name] = 0.0, chain("+", [*dict.fromkeys(conditions)], 0.0)
            system.labels[name] = "makes steps end where a trigger changes"

    def _event_function(self, event: Event) -> tuple[Formula, Direction]:
        trigger = self._unwrapped(event.trigger)
        if isinstance(trigger, Apply) and trigger.operator == "==":
            difference = apply("-", *trigger.operands)
            if self._motion(difference) == Motion(drifts=True):
                return difference, Direction.BOTH  # true for an instant
        try:
            margin = self._margin(trigger, True)
        except InputError as error:
            raise InputError(f"not supported: {error}, in the trigger of '{event.name}'") from None
        return apply("flatten", margin) if self._motion(margin).jumps else margin, Direction.RISING

    def _expanded(self, call: Apply) -> Formula:
        function = self.system.functions[call.operator]
        return substitute(function.body, dict(zip(function.arguments, call.operands)))

    def _motion(self, formula: Formula) -> Motion:
        if not isinstance(formula, Apply):
            return self.motions.get(formula, Motion()) if isinstance(formula, str) else Motion()
        if formula.operator in self.system.functions:
            return self._motion(self._expanded(formula))
        motions = [self._motion(operand) for operand in formula.operands]
        drifts, jumps = any(m.drifts for m in motions), any(m.jumps for m in motions)
        if formula.operator in _STEPS:
            return Motion(jumps=drifts or jumps)
        return Motion(drifts, jumps or (drifts and formula.operator in ("fmod", "tan")))

    def _unwrapped(self, formula: Formula) -> Formula:
        """Looks through calls and rules for the condition that a formula stands for."""
        if isinstance(formula, str) and formula in self.system.rules:
            return self._unwrapped(self.system.rules[formula])
        if not isinstance(formula, Apply):
            return formula
        if formula.operator in self.system.functions:
            return self._unwrapped(self._expanded(formula))
        if formula.operator == "!=" and formula.operands[1] == 0:
            inner = self._unwrapped(formula.operands[0])
            if is_logical(inner) or (isinstance(inner, Apply) and inner.operator == "?"):
                return inner
        return formula

    def _margin(self, condition: Formula, wanted: bool) -> Formula:
        """Positive where the truth of `condition` is `wanted`, and negative elsewhere."""
        condition = self._unwrapped(condition)
        if isinstance(condition, float):
            return 1.0 if (condition != 0) == wanted else -1.0
        if not isinstance(condition, Apply) or not (is_logical(condition) or condition.operator == "?"):
            return self._comparison("!=" if wanted else "==", condition, 0.0)
        operator, x = condition
        if operator == "!":
            return self._margin(x[0], not wanted)
        if operator in ("&&", "||"):
            return fold(
                "fmin" if (operator == "&&") == wanted else "fmax", [self._margin(c, wanted) for c in x]
            )
        if operator == "?":
            return self._choice(x[0], self._margin(x[1], wanted), self._margin(x[2], wanted))
        if operator in ("==", "!=") and all(is_logical(self._unwrapped(side)) for side in x):
            same = (operator == "==") == wanted
            return self._choice(x[0], self._margin(x[1], same), self._margin(x[1], not same))
        return self._comparison(operator if wanted else _OPPOSITE[operator], *x)

    def _choice(self, test: Formula, yes: Formula, no: Formula) -> Formula:
        return apply(
            "fmax", apply("fmin", self._margin(test, True), yes), apply("fmin", self._margin(test, False), no)
        )

    def _comparison(self, operator: str, a: Formula, b: Formula) -> Formula:
        drifts, jumps = self._motion(apply("-", a, b))
        if drifts or jumps:
            self.compared.append(apply(operator, a, b))
        if operator in ("==", "!="):
            if drifts:
                raise InputError("a test for equality of values that change continuously")
            if operator == "!=":
                return apply("?", apply("!=", a, b), 1.0, -1.0)
            return apply("excess", 0.0, apply("fabs", apply("-", a, b)), 1.0)
        tie: Formula = -1.0 if operator in ("<", ">") else TINY if drifts else 1.0
        return apply("excess", a, b, tie) if operator[0] == ">" else apply("excess", b, a, tie)
