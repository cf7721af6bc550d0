"""What an SBML model means, as a system of equations."""

from __future__ import annotations

import math
from collections import ChainMap, defaultdict
from collections.abc import Mapping

from .._errors import InputError
from . import mathml
from .document import Element
from .formula import TIME, Apply, Formula, apply, chain, variables
from .names import Names, is_id
from .system import MAX_PARAMS, MAX_STATES, Event, Function, System, inputs_of

Terms = list[tuple[str, Formula]]  # each with its sign, "+" or "-"


def _sum(terms: Terms) -> Formula:
    """What is produced less what is consumed, as a flat tree."""
    gains, losses = ([term for sign, term in terms if sign == wanted] for wanted in "+-")
    first = chain("+", gains, 0.0) if gains else apply("neg", losses.pop(0))
    return chain("-", [first, *losses], 0.0)


def _listed(names: list[str]) -> str:
    return ", ".join(names[:8]) + (f" and {len(names) - 8} more" if len(names) > 8 else "")


def _with_math(elements: Element) -> list[Element]:
    """SBML ignores a rule or an assignment that has no formula."""
    return [element for element in elements if element.isSetMath()]


def _references(reaction: Element) -> list[tuple[str, Element]]:
    reactants, products = reaction.getListOfReactants(), reaction.getListOfProducts()
    return [*(("-", reference) for reference in reactants), *(("+", reference) for reference in products)]


class Reader:
    def __init__(self, model: Element, file_name: str) -> None:
        self.model = model
        self.events = [e for e in model.getListOfEvents() if e.isSetTrigger() and e.getTrigger().isSetMath()]
        rules = _with_math(model.getListOfRules())
        self.assignment_rules = {rule.getVariable(): rule for rule in rules if rule.isAssignment()}
        self.rate_rules = {rule.getVariable(): rule for rule in rules if rule.isRate()}
        self.initial_assignments = {a.getSymbol(): a for a in _with_math(model.getListOfInitialAssignments())}
        assignments = [a for event in self.events for a in _with_math(event.getListOfEventAssignments())]
        self.changed = {*self.assignment_rules, *self.rate_rules, *(a.getVariable() for a in assignments)}

        origin = f"{file_name}, SBML level {model.getLevel()} version {model.getVersion()}"
        self.system = System(model.getName() or model.getId() or "A model", origin, Names([]))
        self.notes: dict[str, list[str]] = defaultdict(list)  # the names that each kind of notice is about
        self.scope: dict[str, str] = {}  # the name of each id that has a value
        self.event_names: dict[str, str] = {}
        self.functions: dict[str, Function | None] = {}
        self.amounts: dict[str, str] = {}  # the state of each species that is integrated as an amount
        self.terms: dict[str, Terms] = defaultdict(list)  # of each species' rate of change
        self.forms: list[str] = []  # the observables for amounts and concentrations

    def read(self) -> System:
        model, system = self.model, self.system
        self._name_elements()
        for compartment in model.getListOfCompartments():
            self._add_compartment(compartment)
        for parameter in model.getListOfParameters():
            self._add_variable(parameter.getId(), parameter.getValue() if parameter.isSetValue() else None)
        rates = [self._add_reaction(reaction) for reaction in model.getListOfReactions()]
        others, system.states = system.states, []
        for species in model.getListOfSpecies():
            self._add_species(species)
        system.states += others
        self._add_initial_parameters()
        system.events = [self._event(event, i + 1) for i, event in enumerate(self.events)]
        self._choose_observables(rates)
        system.notices = [f"{what}: {_listed(names)}" for what, names in self.notes.items()]
        return system

    def _name_elements(self) -> None:
        model = self.model
        references = [r for reaction in model.getListOfReactions() for _, r in _references(reaction)]
        valued = [*model.getListOfCompartments(), *model.getListOfSpecies(), *model.getListOfParameters()]
        valued += [*model.getListOfReactions(), *(r for r in references if r.isSetId())]
        events = [event for event in self.events if event.isSetId()]
        self.system.names = Names(element.getId() for element in valued + events)
        for elements, names in ((valued, self.scope), (events, self.event_names)):
            for element in elements:
                sbml_id = element.getId()
                if not is_id(sbml_id) or sbml_id in names:
                    raise InputError(f"line {element.getLine()}: the id is not valid, or not unique")
                names[sbml_id] = name = self.system.names.for_id(sbml_id)
                self._note_renaming(sbml_id, name)
                if element.getName() not in ("", sbml_id):
                    self.system.labels[name] = element.getName()
        for target in sorted({*self.changed, *self.initial_assignments} - self.scope.keys()):
            raise InputError(f"'{target}' is assigned, but is not defined")

    def _note_renaming(self, wanted: str, name: str) -> None:
        self.system.given_names.setdefault(wanted, name)
        if name != wanted:
            self.notes["renamed, because the name is taken"].append(f"{wanted} to {name}")

    def _fresh(self, wanted: str) -> str:
        if not is_id(wanted):
            raise InputError(f"{wanted!r} is not a valid id")
        name = self.system.names.fresh(wanted)
        self._note_renaming(wanted, name)
        return name

    def _name(self, sbml_id: str) -> str:
        if sbml_id not in self.scope:
            raise InputError(f"{sbml_id!r} is used, but is not defined")
        return self.scope[sbml_id]

    def _formula(self, element: Element, where: str, scope: Mapping[str, str] | None = None) -> Formula:
        return mathml.convert(element.getMath(), scope or self.scope, self._function, where)

    def _function(self, sbml_id: str) -> Function:
        """Only the functions that are called are converted."""
        if sbml_id not in self.functions:
            self.functions[sbml_id] = None
            definition, where = self.model.getFunctionDefinition(sbml_id), f"the function '{sbml_id}'"
            if not is_id(sbml_id) or definition is None or definition.getBody() is None:
                raise InputError(f"{where} is called, but has no definition")
            ids = [definition.getArgument(i).getName() for i in range(definition.getNumArguments())]
            if not all(map(is_id, ids)) or len(set(ids)) < len(ids):
                raise InputError(f"{where} has an argument whose name is not valid, or not unique")
            body = mathml.convert(definition.getBody(), {id_: id_ for id_ in ids}, self._function, where)
            if TIME in variables(body):
                raise InputError(f"not supported: the time, in {where}; pass it as an argument")
            name = self.system.names.fresh(f"fn_{sbml_id}")
            self.functions[sbml_id] = self.system.functions[name] = Function(name, ids, body)
        function = self.functions[sbml_id]
        if function is None:
            raise InputError(f"the function '{sbml_id}' calls itself")
        return function

    def _is_assigned_at_start(self, sbml_id: str) -> bool:
        return sbml_id in self.initial_assignments or sbml_id in self.assignment_rules

    def _start(self, sbml_id: str, value: Formula | None) -> Formula:
        if sbml_id in self.initial_assignments:
            return self._formula(self.initial_assignments[sbml_id], f"the initial assignment to '{sbml_id}'")
        if value is None:
            self.notes["without a value, and so NaN until you set one"].append(self.scope[sbml_id])
        return math.nan if value is None else value

    def _add_variable(self, sbml_id: str, value: Formula | None, is_state: bool = False) -> None:
        system, name = self.system, self.scope[sbml_id]
        if sbml_id in self.assignment_rules:
            system.rules[name] = self._formula(self.assignment_rules[sbml_id], f"the rule for '{sbml_id}'")
            return
        (system.states if is_state or sbml_id in self.changed else system.params).append(name)
        system.start[name] = self._start(sbml_id, value)
        if sbml_id in self.rate_rules:
            system.derivatives[name] = self._formula(self.rate_rules[sbml_id], f"the rule for '{sbml_id}'")

    def _add_compartment(self, compartment: Element) -> None:
        sbml_id, is_point = compartment.getId(), compartment.getSpatialDimensionsAsDouble() == 0
        if not (compartment.isSetSize() or is_point or self._is_assigned_at_start(sbml_id)):
            self.notes["without a size, which is taken as 1"].append(self.scope[sbml_id])
        self._add_variable(sbml_id, compartment.getSize() if compartment.isSetSize() else 1.0)

    def _add_reaction(self, reaction: Element) -> str:
        """Returns the name of its rate."""
        name = self.scope[reaction.getId()]
        self.system.rules[name] = self._rate(reaction)
        for sign, reference in _references(reaction):
            if self.model.getSpecies(reference.getSpecies()) is None:
                raise InputError(f"the reaction '{reaction.getId()}' has a species that is not defined")
            factor = self._stoichiometry(reference, reaction.getId())
            self.terms[reference.getSpecies()].append(
                (sign, name if factor == 1 else apply("*", factor, name))
            )
        return name

    def _rate(self, reaction: Element) -> Formula:
        law, sbml_id = reaction.getKineticLaw(), reaction.getId()
        if law is None or not law.isSetMath():
            self.notes["without a kinetic law, and so at the rate 0"].append(self.scope[sbml_id])
            return 0.0
        own = {}
        for parameter in law.getListOfLocalParameters() if law.getLevel() > 2 else law.getListOfParameters():
            own[parameter.getId()] = name = self._fresh(f"{sbml_id}_{parameter.getId()}")
            self.system.params.append(name)
            self.system.start[name] = parameter.getValue() if parameter.isSetValue() else math.nan
            if not parameter.isSetValue():
                self.notes["without a value, and so NaN until you set one"].append(name)
        return self._formula(law, f"the kinetic law of '{sbml_id}'", ChainMap(own, self.scope))

    def _stoichiometry(self, reference: Element, reaction: str) -> Formula:
        if reference.getDenominator() == 0:
            raise InputError(f"a stoichiometry of '{reaction}' has the denominator 0")
        # In level 2, libsbml turns a formula that is one rational number into these two attributes.
        sbml_id, value = reference.getId(), reference.getStoichiometry() / reference.getDenominator()
        if reference.isSetStoichiometryMath() and reference.getStoichiometryMath().isSetMath():
            formula = self._formula(reference.getStoichiometryMath(), f"a stoichiometry of '{reaction}'")
            if sbml_id:
                self.system.rules[self.scope[sbml_id]] = formula
            return self.scope[sbml_id] if sbml_id else formula
        if math.isnan(value) and not self._is_assigned_at_start(sbml_id):
            self.notes["without a stoichiometry, which is taken as 1"].append(
                f"{reference.getSpecies()} in {reaction}"
            )
            value = 1.0
        if sbml_id:
            self._add_variable(sbml_id, value)
        return self.scope[sbml_id] if sbml_id else float(value)

    def _means_amount(self, species: Element) -> bool:
        """Whether its id stands for an amount in formulas, or else for a concentration."""
        compartment = self.model.getCompartment(species.getCompartment())
        if compartment is None:
            raise InputError(f"the compartment of '{species.getId()}' is not defined")
        is_point = compartment.getSpatialDimensionsAsDouble() == 0 and not compartment.isSetSize()
        return bool(species.getHasOnlySubstanceUnits() or is_point)

    def _add_species(self, species: Element) -> None:
        system, sbml_id = self.system, species.getId()
        is_amount, name, size = (
            self._means_amount(species),
            self.scope[sbml_id],
            self._name(species.getCompartment()),
        )
        amount, concentration = self._fresh(f"{sbml_id}_amount"), self._fresh(f"{sbml_id}_concentration")
        value: Formula | None = None
        if species.isSetInitialAmount():
            value = species.getInitialAmount()
            value = value if is_amount or value == 0 else apply("/", species.getInitialAmount(), size)
        elif species.isSetInitialConcentration():
            value = species.getInitialConcentration()
            value = apply("*", species.getInitialConcentration(), size) if is_amount and value != 0 else value
        has_rule = sbml_id in self.assignment_rules or sbml_id in self.rate_rules
        if is_amount or has_rule or species.getCompartment() not in self.changed:
            self._add_variable(sbml_id, value, is_state=True)
            system.rules[amount] = name if is_amount else apply("*", name, size)
            self.forms.append(amount)
        else:
            self._add_as_amount(species, amount, value)
        system.rules[concentration] = apply("/", name, size) if is_amount else name
        self.forms.append(concentration)
        if self.terms[sbml_id] and not species.getBoundaryCondition():
            if has_rule or species.getConstant():
                raise InputError(f"reactions change '{sbml_id}', but it is constant or has a rule")
            flow = self._flow(species)
            holds_amount = is_amount or sbml_id in self.amounts
            system.derivatives[self.amounts.get(sbml_id, name)] = (
                flow if holds_amount else apply("/", flow, size)
            )

    def _add_as_amount(self, species: Element, amount: str, concentration: Formula | None) -> None:
        """Where the compartment changes, the amount is what stays."""
        system, sbml_id = self.system, species.getId()
        name, size = self.scope[sbml_id], self.scope[species.getCompartment()]
        self.amounts[sbml_id] = amount
        system.states.append(amount)
        system.rules[name] = apply("/", amount, size)
        if species.isSetInitialAmount() and sbml_id not in self.initial_assignments:
            system.start[amount] = species.getInitialAmount()
        else:
            system.start[name] = self._start(sbml_id, concentration)
            system.start[amount] = apply("*", name, size)

    def _add_initial_parameters(self) -> None:
        """A state that other starting values read takes its own from a parameter, through which they follow.

        The library knows the suffix, and tells a user who sets the state instead.
        """
        system = self.system
        definitions = {**system.rules, **system.start}
        starts = [system.start[name] for name in system.params + system.states]
        read = inputs_of(Apply("+", tuple(starts)), definitions)
        for state in system.states:
            wanted = f"{state}_initial"
            if state in read and system.start[state] != wanted and len(system.params) < MAX_PARAMS:
                system.params.append(name := self._fresh(wanted))
                system.start[name], system.start[state] = system.start[state], name

    def _flow(self, species: Element) -> Formula:
        """The rate at which reactions change its amount."""
        factor = species.getConversionFactor() or self.model.getConversionFactor()
        flow = _sum(self.terms[species.getId()])
        return apply("*", self._name(factor), flow) if factor else flow

    def _event(self, element: Element, number: int) -> Event:
        name = self.event_names.get(element.getId()) or self._fresh(f"event_{number}")
        trigger, where = element.getTrigger(), f"the event '{element.getId() or name}'"
        event = Event(
            name,
            mathml.truth(self._formula(trigger, where)),
            fires_at_start=not trigger.getInitialValue(),
            persistent=trigger.getPersistent(),
            values_from_trigger=element.getUseValuesFromTriggerTime(),
        )
        for assignment in _with_math(element.getListOfEventAssignments()):
            target = assignment.getVariable()
            state = self.amounts.get(target, self.scope[target])
            if state not in self.system.states:
                raise InputError(f"{where} assigns '{target}', which a rule or a kinetic law defines")
            event.assignments[state] = self._formula(assignment, where)
            if target in self.amounts:
                event.amounts[state] = self.scope[self.model.getSpecies(target).getCompartment()]
        for species in self.model.getListOfSpecies():
            size = self.scope[species.getCompartment()]
            if (
                size in event.assignments
                and species.getId() in self.rate_rules
                and not self._means_amount(species)
            ):
                event.diluted[self.scope[species.getId()]] = size
        return event

    def _choose_observables(self, rates: list[str]) -> None:
        """All that fit, by groups."""
        system, later = self.system, {*self.forms, *rates}
        groups = {
            "variables with assignment rules": [name for name in system.rules if name not in later],
            "amounts and concentrations": self.forms,
            "rates of reactions": rates,
        }
        for what, names in groups.items():
            if len(system.observables) + len(names) <= MAX_STATES:
                system.observables += names
            else:
                self.notes[f"left out of the observables, of which a model may have {MAX_STATES}"].append(
                    what
                )
