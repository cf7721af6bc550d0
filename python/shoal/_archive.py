"""Opens an archive as a Dataset that reads only what is asked of it."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import xarray
from numpy.typing import NDArray
from xarray.backends import BackendArray, BackendEntrypoint, CachingFileManager
from xarray.core import indexing

from ._dataset import coordinate_values
from ._errors import InputError, warn
from ._layout import ATTRIBUTES, Array, Ensemble, Layout, Variable, labels
from ._reader import Reader

PIECE_BYTES = 16 << 20  # read at once, when only a part of it is kept
GAP_BYTES = 256 << 10  # reading past so many takes about as long as another call
TEXT_SCALES = ("component", "state_component", "observable", "input", "agent_input", "stats/point_input")


def open(path: str | os.PathLike[str], **options: Any) -> xarray.Dataset:
    """An archive's Dataset, as `run` gives it. Keywords, such as `chunks`, go to `xarray.open_dataset`."""
    return xarray.open_dataset(os.path.abspath(path), engine=Backend, **options)


class Backend(BackendEntrypoint):
    def open_dataset(self, filename_or_obj: Any, *, drop_variables: Any = None) -> xarray.Dataset:
        manager = CachingFileManager(_open_reader, filename_or_obj, mode="r")
        with manager.acquire_context() as reader:
            layout = _layout(reader)
            if reader.attribute("complete") != "yes":
                warn(f"{filename_or_obj} is unfinished; what is missing reads as NaN, or 0 for integers")
        variables = {
            name: (
                variable.dims,
                indexing.LazilyIndexedArray(LazyArray(manager, variable)),
                ATTRIBUTES.get(name),
            )
            for name, variable in layout.variables.items()
        }
        coords = {dim: coordinate_values(values) for dim, values in layout.coords.items()}
        dataset = xarray.Dataset(variables, coords, layout.attrs).drop_vars(drop_variables or ())
        dataset.set_close(manager.close)
        return dataset


def _open_reader(path: str, mode: str) -> Reader:
    return Reader(path)


def _layout(reader: Reader) -> Layout:
    arrays = [
        array for path, array in reader.arrays.items() if not path.startswith(("/provenance/", "/grid/"))
    ]
    try:
        attrs: dict[str, Any] = {name: reader.attribute(name) for name in ("model", "method", "precision")}
        attrs.update({name: float(reader.attribute(name)) for name in ("t0", "t1")})
        layout = Layout(arrays, _ensemble(reader), _scales(reader, arrays), attrs)
    except (KeyError, ValueError, ZeroDivisionError) as error:
        raise InputError(f"{reader.path} is damaged: {error}") from None
    for name, variable in layout.variables.items():
        if any(array.shape[0] != math.prod(variable.shape[: variable.leading]) for array in variable.arrays):
            raise InputError(f"{reader.path} is damaged: {name} does not have the rows of its ensemble")
    return layout


def _named(reader: Reader, path: str) -> NDArray[Any] | None:
    """A scale that holds either numbers or names."""
    if path in reader.arrays:
        return reader.read(reader.arrays[path])
    texts = reader.texts(path)
    return labels(texts) if texts else None


def _ensemble(reader: Reader) -> Ensemble:
    rows, repeats, first, count, trajectories = (
        int(reader.attribute(name)) for name in ("table_rows", "repeats", "first", "count", "trajectories")
    )
    has_table = any(path.startswith("/provenance/table/") for path in reader.arrays)
    return Ensemble(
        rows=rows if has_table else 0,
        ids=_named(reader, "/id"),
        sweeps={
            name: reader.read(reader.arrays[f"/grid/{name}"]) for name in reader.attribute("grid").split()
        },
        repeats=repeats,
        shard=None if count == trajectories else range(first, first + count),
    )


def _scales(reader: Reader, arrays: list[Array]) -> dict[str, Any]:
    scales: dict[str, Any] = {"time": reader.read(reader.arrays["/time"])}
    for path in TEXT_SCALES:
        scales[path.rpartition("/")[2]] = [text.decode() for text in reader.texts(f"/{path}")]
    agents = reader.texts("/agent")
    scales["agent"] = labels(agents) if agents else range(int(reader.attribute("agents")))
    names = re.search(r"^sensitivity (.*)", reader.attribute("options"), re.MULTILINE)
    scales["parameter"] = names[1].split(",") if names else []
    for array in arrays:
        if array.is_scale and array.path.startswith("/stats/") and array.axes[0] not in ("point", "time"):
            scales[array.axes[0]] = reader.read(array)
    return scales


class LazyArray(BackendArray):
    def __init__(self, manager: CachingFileManager, variable: Variable) -> None:
        self.manager, self.variable = manager, variable
        self.shape, self.dtype = variable.shape, np.dtype(variable.arrays[0].dtype)

    def __getitem__(self, key: indexing.ExplicitIndexer) -> Any:
        if not isinstance(key, indexing.VectorizedIndexer):
            return self._read(key.tuple)
        return indexing.explicit_indexing_adapter(key, self.shape, indexing.IndexingSupport.OUTER, self._read)

    def _read(self, key: tuple[Any, ...]) -> NDArray[Any]:
        """Each part of the key is an index, a slice, or an array of indexes along its own dimension."""
        picks = [_indexes(part, length) for part, length in zip(key, self.shape)]
        shape = [len(pick) for pick, part in zip(picks, key) if isinstance(part, slice) or np.ndim(part)]
        variable = self.variable
        rows = np.zeros(1, np.int64)
        for pick, length in zip(picks[: variable.leading], self.shape):
            rows = np.add.outer(rows * length, pick).ravel()
        arrays = [variable.arrays[i] for i in picks.pop()] if variable.stacked else variable.arrays
        later = picks[variable.leading :]
        with self.manager.acquire_context() as reader:
            if len(arrays) == 1:
                return _gather(reader, arrays[0], rows, later).reshape(shape)
            values = np.empty((len(rows), *map(len, later), len(arrays)), self.dtype)
            for i, array in enumerate(arrays):
                values[..., i] = _gather(reader, array, rows, later)
            return values.reshape(shape)


def _indexes(part: Any, length: int) -> NDArray[np.int64]:
    if isinstance(part, slice):
        return np.arange(*part.indices(length))
    picks = np.atleast_1d(part).astype(np.int64)
    if ((picks < -length) | (picks >= length)).any():
        raise IndexError(f"an index is out of bounds for a dimension of size {length}")
    return picks % max(length, 1)


def _gather(reader: Reader, array: Array, rows: NDArray[np.int64], later: list[Any]) -> NDArray[Any]:
    whole = all(np.array_equal(pick, np.arange(length)) for pick, length in zip(later, array.shape[1:]))
    if whole and len(rows) and (np.diff(rows) == 1).all():
        return reader.read(array, int(rows[0]), len(rows))
    values = np.empty((len(rows), *map(len, later)), array.dtype)
    order = np.argsort(rows, kind="stable")
    for piece in _pieces(rows[order], values.itemsize * math.prod(array.shape[1:])):
        wanted = rows[order[piece]]
        span = reader.read(array, int(wanted[0]), int(wanted[-1] - wanted[0]) + 1)
        values[order[piece]] = span[np.ix_(wanted - wanted[0], *later)]
    return values


def _pieces(rows: NDArray[np.int64], row_bytes: int) -> Iterator[slice]:
    """Cuts ascending rows into runs that are each worth one read."""
    apart = (np.diff(rows) > 1 + GAP_BYTES // row_bytes) | (
        np.diff(rows // max(PIECE_BYTES // row_bytes, 1)) > 0
    )
    cuts = [0, *(np.flatnonzero(apart) + 1), len(rows)] if len(rows) else []
    return map(slice, cuts, cuts[1:])
