"""Writes the event functions, and a handler that follows SBML's rules."""

from __future__ import annotations

from .formula import Apply, apply, parts
from .statements import Body, function, statement
from .system import Event, System, inputs_of
from .triggers import TINY, Triggers

CYCLIC_ROUNDS = 32

_HELPERS = {
    TINY: "static const real tiny = (real)1e-37;",
    "excess": """\
/* a - b, or `tie` if they are equal. So an event function is never 0, and has its trigger's sign. */
static real excess(real a, real b, real tie)
{
    return a < b || a > b ? a - b : a == b ? a - b + tie : -1;
}""",
    "flatten": """\
/* An event re-arms once it is further from 0 than when it fired. So a trigger that jumps lands close to 0. */
static real flatten(real margin) { return margin > 0 ? margin * (real)1e-9 + tiny : margin; }""",
}

_CASCADE = """\
/* Events fire each other at one instant, for at most this many rounds. */
#ifndef CASCADE_ROUNDS
#define CASCADE_ROUNDS {rounds}
#endif

typedef struct Firing {{
    int holds;   /* whether the trigger was true when last tested */
    int due;     /* how often it has turned true since the assignments were last made */
    State state; /* from when it did */
}} Firing;

static void retest(Firing *event, int holds, int persistent, const State *s)
{{
    if (holds && !event->holds) {{
        event->due++;
        event->state = *s;
    }}
    if (!holds && !persistent)
        event->due = 0;
    event->holds = holds;
}}"""

_HANDLER = "int on_event(real t, State *s, const Params *p, const Events *crossed)"


class EventWriter:
    def __init__(self, system: System) -> None:
        self.system, self.events, fresh = system, system.events, system.names.fresh
        self.triggers = {event.name: fresh(f"{event.name}_trigger") for event in self.events}
        self.assigners = {event.name: fresh(f"{event.name}_assign") for event in self.events}
        sizes = [size for event in self.events for size in event.amounts.values() if size in system.rules]
        self.sizes = {size: fresh(f"{size}_size") for size in dict.fromkeys(sizes)}
        inputs = {event.name: inputs_of(event.trigger, system.rules) for event in self.events}
        # The events whose triggers each event can change.
        self.affected = {
            a.name: [b for b in self.events if inputs[b.name] & {*a.assignments, *a.diluted}]
            for a in self.events
        }
        self.functions = Triggers(system).event_functions()
        followed = {b.name for a, others in self.affected.items() for b in others if b.name != a}
        self.firings = {e.name: fresh(f"{e.name}_firing") for e in self.events if e.name in followed}

    def _count_rounds(self) -> int:
        """The length of the longest chain of events that may fire each other."""
        last = {event.name for event in self.events}
        for rounds in range(1, len(self.events) + 1):
            last = {b.name for a in last for b in self.affected[a] if b.name != a}
            if not last:
                return rounds
        return CYCLIC_ROUNDS

    def definitions(self) -> list[str]:
        if not self.events:
            return []
        blocks = self._event_functions()
        for size, name in self.sizes.items():
            head = f"static real {name}(real t, const State *s, const Params *p)"
            blocks.append(function(head, Body.at_state(self.system).returning(size)))
        for event in self.events:
            if event.name in self.firings or event.fires_at_start:
                head = f"static int {self.triggers[event.name]}(real t, const State *s, const Params *p)"
                blocks.append(function(head, Body.at_state(self.system).returning(event.trigger)))
            blocks.append(self._assigner(event))
        if self.firings:
            blocks.append(_CASCADE.format(rounds=self._count_rounds()))
        return [*blocks, self._handler()]

    def at_start(self) -> list[str]:
        """The last statements of `initial`."""
        names = [event.name for event in self.events if event.fires_at_start]
        tests = [
            line
            for name in names
            for line in statement(f"fired.{name} = {self.triggers[name]}(0, s, p) ? 1 : 0;")
        ]
        if not tests:
            return []
        about = "    /* These events fire at the start if their triggers are true. */"
        return [about, "    Events fired = {0};", *tests, "    (void)on_event(0, s, p, &fired);"]

    def _event_functions(self) -> list[str]:
        functions, body, directions = self.functions, Body.at_state(self.system), []
        body.prepare(margin for margin, _ in functions.values())
        for name, (margin, direction) in functions.items():
            body.add(f"g->{name}", margin, name)
            directions.append(f"    direction->{name} = {direction.value};")
        used = {
            part.operator if isinstance(part, Apply) else part
            for m, _ in functions.values()
            for part in parts(m)
        }
        used |= {TINY} if "flatten" in used else set()
        return [
            *(text for name, text in _HELPERS.items() if name in used),
            function("void events(real t, const State *s, const Params *p, Events *g)", body.lines),
            function("void event_directions(Events *direction)", directions),
        ]

    def _assigner(self, event: Event) -> str:
        """The values come from the state `from`. Amounts use the sizes from just before the assignments."""
        body = Body.at_state(self.system, "from.")
        body.prepare(event.assignments.values())
        for size in dict.fromkeys([*event.amounts.values(), *event.diluted.values()]):
            body.places[f"<{size}>"] = local = body.local(f"{size}_before")
            value = f"{self.sizes[size]}(t, s, p)" if size in self.sizes else f"s->{size}"
            body.lines += statement(f"const real {local} = {value};")
        for state, value_ in event.assignments.items():
            in_size = state in event.amounts
            body.add(f"s->{state}", apply("*", value_, f"<{event.amounts[state]}>") if in_size else value_)
        for state, size in event.diluted.items():
            body.lines += statement(f"s->{state} *= {body.places[f'<{size}>']} / s->{size};")
        head = f"static void {self.assigners[event.name]}(real t, State from, const Params *p, State *s)"
        return function(head, body.lines)

    def _handler(self) -> str:
        """Only an event whose trigger another can change needs to be followed from turn to turn."""
        lines = []
        if any(event.values_from_trigger and event.name not in self.firings for event in self.events):
            lines.append("    const State before = *s;")
        lines += self._cascade() if self.firings else [line for e in self.events for line in self._turn(e, 4)]
        return function(_HANDLER, [*lines, "    return SHOAL_CONTINUE;"])

    def _cascade(self) -> list[str]:
        lines = []
        for name, firing in self.firings.items():
            crossed = f"crossed->{name} != 0"
            lines += statement(
                f"Firing {firing} = {{{crossed} || {self.triggers[name]}(t, s, p), {crossed}, *s}};"
            )
        any_due = " || ".join(f"{firing}.due" for firing in self.firings.values())
        lines += statement(f"for (int i = 0; i < CASCADE_ROUNDS && (i == 0 || {any_due}); i++) {{")
        lines += [line for event in self.events for line in self._turn(event, 8)]
        lines += ["    }", *statement(f"if ({any_due})")]
        return lines + statement(
            f"s->{self.system.states[0]} = NAN;", "the events have not settled", indent=8
        )

    def _turn(self, event: Event, indent: int) -> list[str]:
        if firing := self.firings.get(event.name):
            test, source, actions = f"{firing}.due == 1", f"{firing}.state", [f"{firing}.due = 0;"]
        else:
            test, source, actions = (
                f"{'i == 0 && ' * bool(self.firings)}crossed->{event.name} != 0",
                "before",
                [],
            )
        actions.append(
            f"{self.assigners[event.name]}(t, {source if event.values_from_trigger else '*s'}, p, s);"
        )
        for other in self.affected[event.name]:
            if other.name in self.firings:
                holds = f"{self.triggers[other.name]}(t, s, p)"
                actions.append(f"retest(&{self.firings[other.name]}, {holds}, {int(other.persistent)}, s);")
        body = [line for action in actions for line in statement(action, indent=indent + 4)]
        if len(actions) == 1:
            return [*statement(f"if ({test})", indent=indent), *body]
        return [*statement(f"if ({test}) {{", indent=indent), *body, " " * indent + "}"]
