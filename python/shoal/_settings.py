"""Gives keywords to a solver: as text, and through the typed setters where they hold arrays."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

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
        self.columns: list[str] = []  # those of a table that has only changed its numbers
        self.other = False


class Table(NamedTuple):
    columns: dict[str, Any]
    ids: list[str]

    @property
    def form(self) -> object:
        """All but its numbers."""
        return [(name, len(values)) for name, values in self.columns.items()], self.ids


class Settings:
    """The setters of one solver."""

    def __init__(self, handle: ctypes.c_void_p, model: Model) -> None:
        self.handle = handle
        self.labels = dict.fromkeys((*model.params, *model.states, "t1"))
        self.table_form: object = None  # None unless the table came from arrays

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

    def unset(self, name: str | None) -> None:
        """None stands for the table."""
        check(lib.solver_unset(self.handle, encode(name)) if name else lib.solver_unset_table(self.handle))
        self.table_form = None

    def read_table(self, table: object) -> Table:
        given = self._split_arrays(_tables.columns_of(table, "table"))
        heading = next((name for name in given if name.lower() == "id"), None)
        ids = _tables.cells_of(given[heading]) if heading else []
        columns = {
            name: doubles(given[name], f"the column '{name}'") for name in given if name in self.labels
        }
        if not columns:
            raise UsageError(f"no column of the table is a parameter, a state or t1; it has {list(given)}")
        if "" in ids:
            raise UsageError(f"table: the id of row {ids.index('')} is missing")
        if ignored := [name for name in given if name not in columns and name != heading]:
            warn(f"table: ignored the columns {ignored}, which name no parameter or state")
        return Table(columns, ids)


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
        if option.name == "table" and _tables.is_table(value):
            self._add_table(self.settings.read_table(value))
            return
        if option.name != "seed" and not (name and option.name in ("set", "sweep") and is_sequence(value)):
            self.changes.other = True
        if option.name == "table" or (value is None and name and option.assigns):
            self.before.append(partial(self.settings.unset, name))
        elif value is None:
            raise UsageError(f"None cannot remove {option.keyword}; give it a value, or make a new Solver")
        if value is None:
            return
        if option.syntax is None:
            self._add_switch(option, value)
        elif not self._add_arrays(option, name, value):
            self.texts.append((option, option.text(self._with_files(option, name, value), name)))

    def _add_table(self, table: Table) -> None:
        """One of the same form is only filled again, which is allowed between windows."""
        if table.form == self.settings.table_form:
            self.changes.columns += table.columns
        else:
            self.changes.other = True
            self.before.append(partial(self.settings.unset, None))
        self.after.append(partial(self._set_table, table))

    def _add_switch(self, option: Option, value: object) -> None:
        if not isinstance(value, (bool, np.bool_)):
            raise UsageError(f"{option.keyword} takes True or False, not {value!r:.60}")
        setter = getattr(lib.library, f"shoal_solver_set_{option.keyword}")
        self.before.insert(0, lambda: check(setter(self.handle, ctypes.c_bool(bool(value)))))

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
        if name and hasattr(value, "to_series") and hasattr(value, "coords"):
            if value.ndim != 1 or value.dims[0] not in value.coords:
                raise UsageError(
                    f"the force on '{name}' needs one dimension, with the times as its coordinate"
                )
            value = value.to_series()
        if name and hasattr(value, "to_frame"):
            value = {"time": value.index, "value": value}
        parts = list(value) if isinstance(value, tuple) else [value]
        if parts and _tables.is_table(parts[0]):
            parts[0] = self.files.path_of(parts[0], f"{option.keyword}_{name}" if name else option.keyword)
        elif not (parts and isinstance(parts[0], os.PathLike)):
            return value
        return ":".join(["table"] * bool(name) + [str(part) for part in parts])

    def _set_table(self, table: Table) -> None:
        assigned = {text.partition("=")[0] for option, text in self.texts if option.assigns}
        if twice := assigned & table.columns.keys():
            raise UsageError(f"'{min(twice)}' is given twice: it is also a column of the table")
        for name, values in table.columns.items():
            check(lib.solver_set_column(self.handle, encode(name), values.ctypes.data, len(values)))
        if self.settings.table_form is None:
            check(lib.solver_set_ids(self.handle, c_texts(table.ids), len(table.ids)))
        self.settings.table_form = table.form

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
        for option, text in self.texts:
            if option.name == "time":  # ends a run in windows, which would refuse the rest
                check(lib.solver_set_option(self.handle, b"time", encode(text)))
        for step in self.before:
            step()
        if self.texts:
            names = c_texts(option.name for option, _ in self.texts)
            values = c_texts(text for _, text in self.texts)
            check(lib.solver_set_options(self.handle, names, values, len(self.texts)))
        for step in self.after:
            step()
        return self.changes
