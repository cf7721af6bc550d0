"""DataFrames and dictionaries of columns."""

from __future__ import annotations

import csv
import os
import tempfile
from collections.abc import Mapping, Set
from typing import Any

import numpy as np

from ._errors import UsageError


def is_table(value: object) -> bool:
    return isinstance(value, Mapping) or hasattr(value, "columns")


def columns_of(table: Any, what: str) -> dict[str, Any]:
    """The columns by name, a DataFrame's named indexes first. A single value serves every row."""
    if isinstance(table, Mapping):
        pairs = list(table.items())
    else:
        levels = [name for name in getattr(getattr(table, "index", None), "names", ()) if name is not None]
        pairs = [(name, table.index.get_level_values(name)) for name in levels if name not in table.columns]
        pairs += [(name, table[name]) for name in table.columns]
    columns = {str(name): column for name, column in pairs}
    if len(columns) < len(pairs):
        raise UsageError(f"two columns of {what} have the same name")
    for name, column in columns.items():
        if isinstance(column, (Mapping, Set)):
            raise UsageError(
                f"the column '{name}' of {what} must be a sequence, not a {type(column).__name__}"
            )
    single = [name for name, column in columns.items() if isinstance(column, str) or not _has_length(column)]
    lengths = {name: len(column) for name, column in columns.items() if name not in single}
    if len(set(lengths.values())) > 1:
        raise UsageError(f"the columns of {what} differ in length: {lengths}")
    first, *others = _indexes(columns) or [None]
    if isinstance(table, Mapping) and not all(index.equals(first) for index in others):
        raise UsageError(
            f"the Series in {what} have different indexes; pair them by label in a DataFrame, "
            "or by position as arrays"
        )
    rows = max(lengths.values(), default=1)
    return {**columns, **{name: [columns[name]] * rows for name in single}}


def _indexes(columns: Mapping[str, Any]) -> list[Any]:
    """Those of the columns that are pandas Series."""
    return [column.index for column in columns.values() if hasattr(getattr(column, "index", None), "equals")]


def _holds_labels(index: Any) -> bool:
    return bool(index.nlevels == 1) and list(index) != list(range(len(index)))


def _has_length(value: object) -> bool:
    return hasattr(value, "__len__") and getattr(value, "ndim", 1) > 0


def _cell(value: Any) -> str:
    if isinstance(value, np.generic):
        value = str(value) if value.dtype.kind in "mM" else value.item()
    if value is None or type(value).__name__ in ("NAType", "NaTType") or value != value:
        return ""
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return str(int(value) if isinstance(value, bool) else value)


def cells_of(column: Any) -> list[str]:
    """The shortest texts that give the same numbers back. Missing values are empty."""
    plain = hasattr(column, "tolist") and getattr(getattr(column, "dtype", None), "kind", "") not in (
        "m",
        "M",
    )
    return [_cell(value) for value in (column.tolist() if plain else column)]


class Files:
    """Writes tables as CSV, for the library's readers, which know every kind of column."""

    def __init__(self) -> None:
        self._folder: tempfile.TemporaryDirectory[str] | None = None
        self._written: list[tuple[object, str]] = []

    def path_of(self, table: object, name: str) -> str:
        """One object gives one file, so it can be both the schedule and the observations."""
        for earlier, path in self._written:
            if earlier is table:
                return path
        self._folder = self._folder or tempfile.TemporaryDirectory(prefix="shoal-")
        path = os.path.join(self._folder.name, name)
        columns = columns_of(table, name)
        index = next(iter(_indexes(columns)), None) if name == "agent_table" else None
        if index is not None and _holds_labels(index) and str(index.name) not in columns:
            columns = {"": index, **columns}  # it may hold the agents' ids, which the reader can tell
        with open(path, "w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file, lineterminator="\n")
            writer.writerow(columns)
            writer.writerows(zip(*map(cells_of, columns.values())))
        self._written.append((table, path))
        return path

    def is_receipt(self, notice: str) -> bool:
        """Whether a notice only says that one of these files was read."""
        return any(notice.startswith(f"{path}: read ") and "; " not in notice for _, path in self._written)

    def shorten(self, message: str) -> str:
        return message.replace(self._folder.name + os.sep, "") if self._folder else message

    def close(self) -> None:
        if self._folder:
            self._folder.cleanup()
