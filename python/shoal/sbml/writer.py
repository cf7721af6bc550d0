"""Writes a system as a model file."""

from __future__ import annotations

from .events import EventWriter
from .formula import TIME, Formula, substitute, variables
from .names import comment
from .statements import Body, declaration, function, members
from .system import Function, System


def _definition(system: System, definition: Function) -> str:
    body = Body(system, {}, {})
    arguments = {name: body.local(name) for name in definition.arguments}
    body.places.update(arguments)
    declared = ", ".join(f"real {name}" for name in arguments.values()) or "void"
    return function(f"static real {definition.name}({declared})", body.returning(definition.body))


def _declarations(system: System) -> str:
    groups = {
        "SHOAL_STATES": system.states,
        "SHOAL_PARAMS": system.params,
        "SHOAL_OBSERVABLES": system.observables,
        "SHOAL_EVENTS": [event.name for event in system.events],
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
    if not system.states:
        system.states.append(name := system.names.fresh("unused"))
        system.start[name], system.labels[name] = 0.0, "a model needs a state"
    start = {
        name: substitute(formula, {TIME: 0.0}) for name, formula in {**system.rules, **system.start}.items()
    }
    events = EventWriter(system)
    initial = _initial(system, start, events.at_start())
    equations = [_rhs(system), *_observe(system), *events.definitions()]
    blocks = [
        f"{comment(system.title)}\n{comment(f'Imported from {system.origin}.')}\n#include <shoal/model.h>",
        _declarations(system),
        *(_definition(system, definition) for definition in system.functions.values()),
        *_parameters(system, start),
        *([*equations, initial] if events.at_start() else [initial, *equations]),  # it may call the handler
    ]
    return "\n\n".join(blocks) + "\n"
