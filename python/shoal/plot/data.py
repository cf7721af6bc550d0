"""Reads the measured points of --data: a file of observations, or a NONMEM data set."""

from __future__ import annotations

import codecs
import csv
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from .._errors import Error
from .rows import Floats

SEPARATORS = "\t;,|"  # with none of them in the header, blanks separate
EMPTY = ("", ".", "na", "nan")
COMMENTS = ("#", "%", "//", "@")


@dataclass(frozen=True)
class Points:
    """An id or a name that the file does not give is "", and a sigma is NaN."""

    id: NDArray[np.str_]
    name: NDArray[np.str_]
    time: Floats
    value: Floats
    sigma: Floats

    def where(self, chosen: NDArray[np.bool_]) -> Points:
        return Points(**{field: values[chosen] for field, values in vars(self).items()})

    @staticmethod
    def joined(parts: list[Points]) -> Points:
        return Points(*(np.concatenate(field) for field in zip(*(vars(part).values() for part in parts))))


def same_id(text: str) -> str:
    """One spelling for 7, 07 and 7.0."""
    whole = re.fullmatch(r"([+-]?\d+)(\.0*)?", text)
    return str(int(whole[1])) if whole else text


def _read_lines(path: Path) -> list[str]:
    try:
        raw = path.read_bytes()
    except OSError as error:
        raise Error(f"cannot open {path}: {error.strerror}") from error
    wide = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = raw.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError:
        text = raw.decode("latin-1")
    return re.split(r"\r\n|\r|\n", text)


def _cells(line: str, separator: str) -> list[str]:
    line = line.partition(" # ")[0]
    line = " ".join(line.split()) if separator == " " else line
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]


def _rows(path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row below the header, with its line number. Headings are in lower case, and without units."""
    headings: list[str] = []
    for number, line in enumerate(_read_lines(path), 1):
        if not headings:
            separator = next((each for each in SEPARATORS if each in line), " ")
            cells = _cells(line.lstrip("#%/@ "), separator)
            found = [re.split(r"\s*[(\[]", cell)[0].lower() for cell in cells]
            headings = found if "time" in found and {"value", "dv"} & set(found) else []
            headings = ["id" if heading == "cid" else heading for heading in headings]
            comments = (*COMMENTS, "C", '"C"') if "dv" in headings else COMMENTS  # NONMEM's IGNORE=C
        elif not line.lstrip().startswith(comments) and any(cells := _cells(line, separator)):
            if headings[0] == "c" and len(cells) == len(headings) - 1:
                cells.insert(0, "")
            if len(cells) != len(headings):
                raise Error(f"{path}, line {number}: {len(cells)} cells under {len(headings)} headings")
            yield number, dict(zip(headings, cells))
    if not headings:
        raise Error(f"{path} has no header with the columns time and value, or TIME and DV")


def _number(row: dict[str, str], column: str, place: str) -> float:
    text = row.get(column, "")
    try:
        return math.nan if text.lower() in EMPTY else float(text.replace(",", "."))
    except ValueError:
        raise Error(f"{place}, column {column}: '{text}' is not a number") from None


def _measured_value(row: dict[str, str], place: str) -> float:
    """NaN for a row that has none, such as a dose."""
    if "dv" not in row:
        return _number(row, "value", place)
    flags = ("evid", "mdv") if "evid" in row else ("amt", "mdv")
    skipped = any(abs(_number(row, flag, place)) > 0 for flag in flags)
    return math.nan if skipped else _number(row, "dv", place)


def read_points(argument: str) -> Points:
    """`argument` is FILE, or FILE:NAME."""
    file, colon, name = argument.rpartition(":")
    if not colon or Path(argument).exists():
        file, name = argument, ""
    found, kinds = [], set()
    try:
        for number, row in _rows(Path(file)):
            place = f"{file}, line {number}"
            value = _measured_value(row, place)
            if math.isnan(value):
                continue
            time, sigma = _number(row, "time", place), _number(row, "sigma", place)
            if not math.isfinite(time) or not math.isfinite(value) or sigma < 0:
                raise Error(f"{place}: a point needs a finite time and value, and no negative sigma")
            measures = row.get("name") or name
            found.append((same_id(row.get("id", "")), measures, time, value, sigma))
            if not row.get("name"):
                kinds.add((same_id(row.get("cmt", "")), same_id(row.get("dvid", ""))))
    except csv.Error as error:
        raise Error(f"cannot read {file}: {error}") from error
    if not found:
        raise Error(f"{file} holds no measured value")
    if len(kinds) > 1:
        raise Error(f"the values in {file} differ in CMT or DVID; add a column 'name'")
    return Points(*map(np.array, zip(*found)))
