"""Writes a system as a model file."""

from __future__ import annotations

import re

from .._errors import InputError
from .events import EventWriter
from .formula import TIME, Formula, substitute, variables
from .names import comment
from .statements import Body, declaration, function, members
from .system import MAX_EVENTS, MAX_PARAMS, MAX_STATES, Function, System

_CALL = re.compile(r"(\w+)\(")


def _definition(system: System, definition: Function) -> str:
    body = Body(system, {}, {})
    arguments = {name: body.local(name) for name in definition.arguments}
    body.places.update(arguments)
    declared = ", ".join(f"real {name}" for name in arguments.values()) or "void"
    return function(f"static real {definition.name}({declared})", body.returning(definition.body))


def _definitions(system: System, users: list[str]) -> list[str]:
    """Those that the code calls. One that only a trigger uses may have been inlined."""
    texts: list[str] = []
    called = set(_CALL.findall("".join(users)))
    for definition in reversed(system.functions.values()):
        if definition.name in called:
            texts.insert(0, _definition(system, definition))
            called.update(_CALL.findall(texts[0]))
    return texts


def _declarations(system: System, events: list[str]) -> str:
    for what, names, limit in (
        ("states", system.states, MAX_STATES),
        ("parameters", system.params, MAX_PARAMS),
        ("events", events, MAX_EVENTS),
    ):
        if len(names) > limit:
            raise InputError(f"not supported: {len(names)} {what}; the limit is {limit}")
    groups = {
        "SHOAL_STATES": system.states,
        "SHOAL_PARAMS": system.params,
        "SHOAL_OBSERVABLES": system.observables,
        "SHOAL_EVENTS": events,
    }
    return "\n".join(declaration(macro, names) for macro, names in groups.items() if names)


def _parameters(system: System, start: dict[str, Formula]) -> list[str]:
    """A parameter whose initial assignment reads a variable is derived. The others have defaults."""
    free = members("p->", (name for name in system.params if not variables(start[name])))
    derived = members("p->", (name for name in system.params if name not in free))
    defaults, prepare = Body(system, {}, start), Body(system, free, start)
    defaults.compute(free, free)
    prepare.compute(derived, derived)
    bodies = {"defaults": defaults, "prepare": prepare}
    return [function(f"void {name}(Params *p)", body.lines) for name, body in bodies.items() if body.lines]


def _initial(system: System, start: dict[str, Formula], last: list[str]) -> str:
    body = Body(system, members("p->", system.params), start)
    body.compute(system.states, members("s->", system.states))
    return function("void initial(const Params *p, State *s)", body.lines + last)


def _rhs(system: System) -> str:
    body = Body.at_state(system)
    needed = {name for formula in system.derivatives.values() for name in variables(formula)}
    body.compute(name for name in system.rules if name in needed)
    if body.lines:
        body.lines.append("")
    for name in system.states:
        if name in system.derivatives:
            body.add(f"d->{name}", system.derivatives[name])
    return function("void rhs(real t, const State *s, const Params *p, State *d)", body.lines)


def _observe(system: System) -> list[str]:
    body = Body.at_state(system)
    body.compute(system.observables, members("o->", system.observables))
    head = "void observe(real t, const State *s, const Params *p, Observables *o)"
    return [function(head, body.lines)] if body.lines else []


def write(system: System) -> str:
    """Adds to the system the states and notices that the file needs."""
    events = EventWriter(system)
    if not system.states:
        system.states.append(name := system.names.fresh("unused"))
        system.start[name], system.labels[name] = 0.0, "a model needs a state"
    start = {
        name: substitute(formula, {TIME: 0.0}) for name, formula in {**system.rules, **system.start}.items()
    }
    initial = _initial(system, start, events.at_start())
    equations = [_rhs(system), *_observe(system), *events.definitions()]
    hooks = _parameters(system, start)
    hooks += [*equations, initial] if events.at_start() else [initial, *equations]  # it may call the handler
    head = f"{comment(system.title)}\n{comment(f'Imported from {system.origin}.')}\n#include <shoal/model.h>"
    declarations = _declarations(system, list(events.functions))
    return "\n\n".join([head, declarations, *_definitions(system, hooks), *hooks]) + "\n"
