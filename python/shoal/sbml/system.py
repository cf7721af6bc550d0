"""A model as plain equations, between SBML and C. Every name here is already safe in C."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from .._errors import InputError
from .formula import Formula, variables
from .names import Names

# The limits of <shoal/shoal.h>. Importing does not load the library.
MAX_STATES, MAX_PARAMS, MAX_EVENTS = 512, 1024, 32


@dataclass
class Function:
    name: str
    arguments: list[str]
    body: Formula


@dataclass
class Event:
    name: str
    trigger: Formula
    fires_at_start: bool  # if its trigger is true then
    persistent: bool  # or else it is cancelled if its trigger turns false before its turn
    values_from_trigger: bool  # or else from the state at its turn
    assignments: dict[str, Formula] = field(default_factory=dict)
    # States that hold an amount but are assigned a concentration, each with its compartment.
    amounts: dict[str, str] = field(default_factory=dict)
    # States that hold a concentration, each with its compartment, which the event resizes.
    diluted: dict[str, str] = field(default_factory=dict)


@dataclass
class System:
    title: str
    origin: str
    names: Names
    params: list[str] = field(default_factory=list)
    states: list[str] = field(default_factory=list)
    # The value at time 0 of each parameter and state. For a name in `rules`, it replaces the rule then.
    start: dict[str, Formula] = field(default_factory=dict)
    rules: dict[str, Formula] = field(default_factory=dict)  # what holds at all times
    observables: list[str] = field(default_factory=list)  # among the rules
    derivatives: dict[str, Formula] = field(default_factory=dict)
    functions: dict[str, Function] = field(default_factory=dict)  # each after those that it calls
    events: list[Event] = field(default_factory=list)
    given_names: dict[str, str] = field(default_factory=dict)  # by id, or by the name that was wanted
    labels: dict[str, str] = field(default_factory=dict)  # free text about a name
    notices: list[str] = field(default_factory=list)


def in_order(wanted: Iterable[str], definitions: Mapping[str, Formula]) -> list[str]:
    """The defined names that `wanted` holds or depends on, each after those that it uses."""
    done: dict[str, None] = {}
    path: dict[str, None] = {}
    pending = [iter(wanted)]
    while pending:
        name = next(pending[-1], None)
        if name is None:
            pending.pop()
            if path:
                done[path.popitem()[0]] = None
        elif name in path:
            raise InputError(f"'{name}' is defined in terms of itself")
        elif name in definitions and name not in done:
            path[name] = None
            pending.append(iter(variables(definitions[name])))
    return list(done)


def inputs_of(formula: Formula, rules: Mapping[str, Formula]) -> set[str]:
    """The variables that a formula reads, directly or through rules."""
    direct = variables(formula)
    return {*direct, *(name for rule in in_order(direct, rules) for name in variables(rules[rule]))}
