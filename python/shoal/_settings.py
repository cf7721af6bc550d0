"""Gives keywords to a solver: as text, and through the typed setters where they hold arrays."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from . import _abi, _networks, _options, _tables
from ._errors import Error, UsageError, warn
from ._library import c_texts, check, doubles, encode, lib
from ._model import Model
from ._options import Option, is_sequence


class Changes:
    """What one call has changed, as far as the layout of results goes."""

    def __init__(self) -> None:
        self.values: list[str] = []  # the names that were given one value
        self.sweeps: dict[str, Any] = {}
        self.table = False  # new numbers, under the same columns and ids
        self.other = False


class Settings:
    """The setters of one solver."""

    def __init__(self, handle: ctypes.c_void_p, model: Model) -> None:
        self.handle = handle
        self.labels = dict.fromkeys((*model.params, *model.states, "t1"))
        self.table: tuple[tuple[str, ...], int, list[str] | None] | None = None  # columns, rows and ids

    def apply(self, keywords: Mapping[str, object]) -> Changes:
        values = keywords.get("set") if len(keywords) == 1 else None
        if isinstance(values, dict) and all(
            n in self.labels and isinstance(v, float) for n, v in values.items()
        ):
            return self._set_values(values)
        call = _Call(self)
        try:
            for keyword, value in keywords.items():
                if keyword in self.labels and keyword not in _options.OPTIONS:
                    raise UsageError(
                        f"'{keyword}' is no option; give it a value with set={{'{keyword}': ...}}"
                    )
                option = _options.find(keyword)
                for name, item in _options.entries(option, value):
                    call.add(option, name, item)
            return call.commit()
        except Error as error:
            raise type(error)(call.files.shorten(str(error))) from None
        finally:
            call.files.close()
            self.pass_on_notices(call.files)

    def _set_values(self, values: dict[str, float]) -> Changes:
        """The short way, for the call that a fit repeats."""
        for name, value in values.items():
            check(lib.solver_set_option(self.handle, b"set", f"{name}={float(value)!r}".encode()))
        changes = Changes()
        changes.values += values
        return changes

    def pass_on_notices(self, files: _tables.Files | None = None) -> None:
        for notice in lib.solver_take_notices(self.handle).decode(errors="replace").splitlines():
            if not (files and files.is_receipt(notice)):
                warn(files.shorten(notice) if files else notice)

    def _labels_of_array(self, name: str) -> list[str]:
        return [label for label in self.labels if label.startswith(f"{name}[")]

    def _split_arrays(self, columns: dict[str, Any]) -> dict[str, Any]:
        """An array of the model takes a matrix, with a column for each element."""
        for name in [name for name in columns if name not in self.labels and self._labels_of_array(name)]:
            labels, matrix = self._labels_of_array(name), np.asanyarray(columns.pop(name))
            if matrix.shape[1:] != (len(labels),):
                raise UsageError(f"table: '{name}' needs the shape (rows, {len(labels)}), not {matrix.shape}")
            columns = {**dict(zip(labels, matrix.T)), **columns}
        return columns

    def elements(self, name: str, value: object) -> list[tuple[str, object]]:
        """An array of the model takes an array of values."""
        labels = self._labels_of_array(name)
        values = doubles(np.ravel(value), f"the value of '{name}'")  # type: ignore[call-overload]
        if not labels:
            raise UsageError(f"set takes one number for '{name}'; several are a sweep or a table")
        if len(labels) != len(values):
            raise UsageError(f"'{name}' has {len(labels)} elements, but is given {len(values)} values")
        return list(zip(labels, values.tolist()))

    def unset_table(self) -> None:
        self.table = None
        check(lib.solver_unset_table(self.handle))

    def set_table(self, table: object, assigned: set[str]) -> None:
        given = self._split_arrays(_tables.columns_of(table, "table"))
        heading = next((name for name in given if name.lower() == "id"), None)
        ids = _tables.cells_of(given[heading]) if heading else None
        columns = {
            name: doubles(given[name], f"the column '{name}'") for name in given if name in self.labels
        }
        if not columns:
            raise UsageError(f"no column of the table is a parameter, a state or t1; it has {list(given)}")
        if ids and "" in ids:
            raise UsageError(f"table: the id of row {ids.index('')} is missing")
        if twice := assigned & columns.keys():
            raise UsageError(f"'{min(twice)}' is given twice: it is also a column of the table")
        if ignored := [name for name in given if name not in columns and name != heading]:
            warn(f"table: ignored the columns {ignored}, which name no parameter or state")
        for name, values in columns.items():
            check(lib.solver_set_column(self.handle, encode(name), values.ctypes.data, len(values)))
        check(lib.solver_set_ids(self.handle, c_texts(ids or ()), len(ids or ())))
        self.table = (tuple(columns), len(values), ids)


class _Call:
    """The keywords of one call. The library puts the texts in its own order; arrays go before or after."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.handle = settings.handle
        self.files = _tables.Files()
        self.changes = Changes()
        self.before: list[Callable[[], None]] = []
        self.texts: list[tuple[Option, str]] = []
        self.after: list[Callable[[], None]] = []

    def add(self, option: Option, name: str | None, value: object) -> None:
        if option.name == "set" and name and isinstance(value, (float, int)) and not isinstance(value, bool):
            self.changes.values.append(name)
            self.texts.append((option, f"{name}={float(value)!r}"))
            return
        if option.name == "table":
            self.changes.table = True
            self.before.append(self.settings.unset_table)
        elif option.name != "seed" and not (name and option.name in ("set", "sweep") and is_sequence(value)):
            self.changes.other = True
        if value is None:
            self._add_removal(option, name)
        elif option.syntax is None:
            self._add_switch(option, value)
        elif not self._add_arrays(option, name, value):
            self.texts.append((option, option.text(self._with_files(option, name, value), name)))

    def _add_removal(self, option: Option, name: str | None) -> None:
        if name and option.assigns:
            self.before.append(lambda: check(lib.solver_unset(self.handle, encode(name))))
        elif option.name != "table":
            raise UsageError(f"None cannot remove {option.keyword}; give it a value, or make a new Solver")

    def _add_switch(self, option: Option, value: object) -> None:
        if not isinstance(value, (bool, np.bool_)):
            raise UsageError(f"{option.keyword} takes True or False, not {value!r:.60}")
        setter = getattr(lib.library, f"shoal_solver_set_{option.keyword}")
        self.before.append(lambda: check(setter(self.handle, ctypes.c_bool(bool(value)))))

    def _add_arrays(self, option: Option, name: str | None, value: object) -> bool:
        """False if the value is one for the option's text."""
        if option.name == "set" and name and (is_sequence(value) or bool(getattr(value, "ndim", None))):
            self.changes.values.append(name)
            self.texts += [
                (option, option.text(v, label)) for label, v in self.settings.elements(name, value)
            ]
        elif option.name == "sweep" and name and not isinstance(value, str):
            self.texts.append((option, f"{name}=1"))  # takes the sweep's place in the grid
            self.changes.sweeps[name] = doubles(value, f"the sweep of '{name}'")
            self.after.append(partial(self._set_sweep, name, self.changes.sweeps[name]))
        elif option.name in ("stops", "save-at") and not isinstance(value, str):
            setter = lib.solver_set_stops if option.name == "stops" else lib.solver_set_save_times
            times = doubles(value, option.keyword)
            self.after.append(lambda: check(setter(self.handle, times.ctypes.data, len(times))))
        elif option.name == "table" and _tables.is_table(value):
            self.after.append(lambda: self.settings.set_table(value, self._assigned()))
        elif option.name == "network" and _networks.is_network(value):
            self.before.append(partial(_networks.set_network, self.handle, value))
        elif (
            option.name == "force"
            and name
            and isinstance(value, (tuple, list))
            and all(map(is_sequence, value))
        ):
            self.after.append(partial(self._set_force, name, value))
        else:
            return False
        return True

    def _with_files(self, option: Option, name: str | None, value: Any) -> object:
        """Puts the path of a file in the place of a table."""
        if "FILE" not in f"{option.syntax} {option.help}":
            return value
        if name and hasattr(value, "to_frame"):
            value = {"time": value.index, "value": value}
        parts = list(value) if isinstance(value, tuple) else [value]
        if parts and _tables.is_table(parts[0]):
            parts[0] = self.files.path_of(parts[0], f"{option.keyword}_{name}" if name else option.keyword)
        elif not (parts and isinstance(parts[0], os.PathLike)):
            return value
        return ":".join(["table"] * bool(name) + [str(part) for part in parts])

    def _assigned(self) -> set[str]:
        return {text.partition("=")[0] for option, text in self.texts if option.assigns}

    def _set_sweep(self, name: str, values: Any) -> None:
        try:
            check(lib.solver_set_sweep_values(self.handle, encode(name), values.ctypes.data, len(values)))
        except Error:
            check(lib.solver_unset(self.handle, encode(name)))
            raise

    def _set_force(self, name: str, pair: Sequence[object]) -> None:
        arrays = [doubles(part, f"the force on '{name}'") for part in pair]
        if len(arrays) != 2 or len(arrays[0]) != len(arrays[1]):
            raise UsageError(f"the force on '{name}' needs (times, values), of one length")
        times, values = (array.ctypes.data for array in arrays)
        force = _abi.Force(kind=_abi.FORCE_TABLE, times=times, values=values, count=len(arrays[0]))
        check(lib.solver_set_force(self.handle, encode(name), force))

    def commit(self) -> Changes:
        table = self.settings.table
        for step in self.before:
            step()
        if self.texts:
            names = c_texts(option.name for option, _ in self.texts)
            values = c_texts(text for _, text in self.texts)
            check(lib.solver_set_options(self.handle, names, values, len(self.texts)))
        for step in self.after:
            step()
        self.changes.other |= self.changes.table and (not table or table != self.settings.table)
        return self.changes
