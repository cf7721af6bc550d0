"""Writes small SBML models for the tests. Formulas are in libsbml's infix notation."""

from xml.sax.saxutils import quoteattr

import libsbml

LISTS = {
    "functionDefinition": "FunctionDefinitions",
    "compartment": "Compartments",
    "species": "Species",
    "parameter": "Parameters",
    "initialAssignment": "InitialAssignments",
    "assignmentRule": "Rules",
    "rateRule": "Rules",
    "algebraicRule": "Rules",
    "constraint": "Constraints",
    "reaction": "Reactions",
    "event": "Events",
}


def tag(kind, content="", /, **attributes):
    texts = {
        key: str(v).lower() if isinstance(v, bool) else str(v)
        for key, v in attributes.items()
        if v is not None
    }
    return (
        f"<{kind}{''.join(f' {key}={quoteattr(text)}' for key, text in texts.items())}>{content}</{kind}>\n"
    )


def listed(kind, elements):
    return tag(f"listOf{kind}", "".join(elements)) if elements else ""


def math(formula):
    if str(formula).startswith("<"):
        return tag("math", formula, xmlns="http://www.w3.org/1998/Math/MathML")
    return libsbml.writeMathMLToString(libsbml.parseL3Formula(str(formula))).partition("?>")[2]


def function(id, formula):
    return tag("functionDefinition", math(f"lambda({formula})"), id=id)


def compartment(id, size=None, constant=True, **more):
    return tag("compartment", id=id, size=size, constant=constant, **more)


def species(id, compartment, **more):
    flags = {"hasOnlySubstanceUnits": False, "boundaryCondition": False, "constant": False}
    return tag("species", id=id, compartment=compartment, **{**flags, **more})


def constant(id, value=None, **more):
    return tag("parameter", id=id, value=value, constant=True, **more)


def variable(id, value=None):
    return tag("parameter", id=id, value=value, constant=False)


def initially(id, formula):
    return tag("initialAssignment", math(formula), symbol=id)


def rule(id, formula):
    return tag("assignmentRule", math(formula), variable=id)


def rate(id, formula):
    return tag("rateRule", math(formula), variable=id)


def reference(species, stoichiometry=1, id=None):
    return tag("speciesReference", species=species, stoichiometry=stoichiometry, id=id, constant=id is None)


def reaction(id, reactants, products, law, local=None, **more):
    own = [tag("localParameter", id=name, value=value) for name, value in (local or {}).items()]
    kinetics = tag("kineticLaw", math(law) + listed("LocalParameters", own))
    content = listed("Reactants", reactants) + listed("Products", products) + kinetics
    return tag("reaction", content, id=id, reversible=False, **more)


def event(id, trigger, assignments, *, at_start=False, persistent=True, from_trigger=True, extra=""):
    content = tag("trigger", math(trigger), initialValue=not at_start, persistent=persistent) + extra
    content += listed(
        "EventAssignments", [tag("eventAssignment", math(f), variable=v) for v, f in assignments.items()]
    )
    return tag("event", content, id=id, useValuesFromTriggerTime=from_trigger)


def document(*elements, level=3, version=2, notes="", root=None, **attributes):
    groups = {name: [] for name in LISTS.values()}
    for element in elements:
        groups[LISTS[element[1:].replace(">", " ").split()[0]]].append(element)
    model = tag("model", notes + "".join(listed(*group) for group in groups.items()), **attributes)
    space = f"http://www.sbml.org/sbml/level{level}/version{version}{'/core' if level == 3 else ''}"
    text = tag("sbml", model, xmlns=space, level=level, version=version, **(root or {}))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}'
