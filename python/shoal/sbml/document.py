"""Loads an SBML file, and refuses one that is invalid or uses what cannot be imported."""

from __future__ import annotations

import bz2
import gzip
import re
import zlib
from collections.abc import Iterator
from typing import Any

import libsbml

from .._errors import FileError, InputError
from .names import one_line

Element = Any  # a libsbml.SBase

_PACKAGE = re.compile(r"http://www\.sbml\.org/sbml/level3/version\d+/(\w+)/version\d+")
_DESCRIPTIVE_PACKAGES = ("layout", "render", "groups")

# SBML's validation rules on units, annotations, SBO terms and notes, by number. No result depends on them.
_HARMLESS = [(10311, 10313), (10401, 10599), (10701, 10899), (20401, 20499), (99401, 99799)]


def _text_of(path: str) -> str:
    try:
        with open(path, "rb") as file:
            data = file.read()
    except OSError as error:
        raise FileError(f"cannot read {path}: {error.strerror}") from None
    try:
        if data.startswith((b"\x1f\x8b", b"BZh")):
            data = bz2.decompress(data) if data.startswith(b"BZh") else gzip.decompress(data)
    except (OSError, EOFError, ValueError, zlib.error) as error:
        raise InputError(f"cannot be decompressed: {error}") from None
    if not data.strip():
        raise InputError("the file is empty")
    return data.decode("utf-8-sig", errors="replace")  # only free text can be other than ASCII


def _demand_valid(document: Element) -> None:
    for error in map(document.getError, range(document.getNumErrors())):
        serious = error.getSeverity() >= libsbml.LIBSBML_SEV_ERROR
        harmless = any(low <= error.getErrorId() <= high for low, high in _HARMLESS)
        if serious and not harmless and error.getPackage() not in _DESCRIPTIVE_PACKAGES:
            detail = re.split(r"Reference: .*\n", error.getMessage())[-1].strip()
            message = one_line(f"{error.getShortMessage().rstrip('.')}. {detail}", 400)
            raise InputError(f"line {error.getLine()}: not valid SBML: {message}")


def _packages(document: Element) -> Iterator[str]:
    spaces = document.getNamespaces()
    for uri in map(spaces.getURI, range(spaces.getLength() if spaces else 0)):
        package = _PACKAGE.fullmatch(uri)
        if package and package[1] not in _DESCRIPTIVE_PACKAGES:
            yield f"the package '{package[1]}'"


def _has_math(element: Element | None) -> bool:
    return element is not None and element.isSetMath()


def _features(model: Element) -> Iterator[str]:
    for rule in model.getListOfRules():
        if rule.isAlgebraic() and rule.isSetMath():
            yield f"an algebraic rule (line {rule.getLine()})"
    for constraint in filter(_has_math, model.getListOfConstraints()):
        yield f"a constraint (line {constraint.getLine()})"
    for reaction in model.getListOfReactions():
        if reaction.isSetFast() and reaction.getFast():
            yield f"a fast reaction (line {reaction.getLine()})"
    for event in model.getListOfEvents():
        if _has_math(event.getDelay()):
            yield f"an event with a delay (line {event.getLine()})"
        if _has_math(event.getPriority()):
            yield f"an event with a priority (line {event.getLine()})"


def _refuse(found: Iterator[str]) -> None:
    """Names the first of each kind."""
    kinds: dict[str, str] = {}
    for text in found:
        kinds.setdefault(text.partition(" (")[0], text)
    if kinds:
        raise InputError(f"not supported: {'; '.join(kinds.values())}")


def load(path: str) -> Element:
    """The document, which has a model. It owns its elements, and must outlive their use."""
    document = libsbml.readSBMLFromString(_text_of(path))
    _refuse(_packages(document))
    _demand_valid(document)
    if document.getLevel() not in (2, 3):
        raise InputError(f"not supported: SBML level {document.getLevel()}; convert it to level 2 or 3")
    if document.getModel() is None:
        raise InputError("the file holds no model")
    _refuse(_features(document.getModel()))
    for category in ("UNITS_CONSISTENCY", "SBO_CONSISTENCY", "MODELING_PRACTICE", "OVERDETERMINED_MODEL"):
        document.setConsistencyChecks(getattr(libsbml, f"LIBSBML_CAT_{category}"), False)
    document.checkConsistency()
    _demand_valid(document)
    # libsbml stops after the first group of checks that finds an error, even a harmless one.
    if document.getNumErrors(libsbml.LIBSBML_SEV_ERROR):
        document.getErrorLog().clearLog()
        document.setConsistencyChecks(libsbml.LIBSBML_CAT_IDENTIFIER_CONSISTENCY, False)
        document.checkConsistency()
        _demand_valid(document)
    return document
