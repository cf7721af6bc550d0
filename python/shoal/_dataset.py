"""Makes Datasets of arrays in memory."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas
import xarray
from xarray.indexes import PandasIndex

from ._layout import ATTRIBUTES, Layout


def coordinate_values(values: Any) -> Any:
    return np.arange(values.start, values.stop) if isinstance(values, range) else np.asarray(values)


def _same(a: Any, b: Any) -> bool:
    if type(a) is not type(b):
        return False
    return a.dtype == b.dtype and a.tobytes() == b.tobytes() if isinstance(a, np.ndarray) else bool(a == b)


class Datasets:
    """Keeps the indexes of one Dataset for the next, since making them takes longer than a small run."""

    def __init__(self) -> None:
        self._values: dict[str, Any] = {}
        self._indexes: dict[Any, Any] = {}
        self._coords: dict[Any, Any] = {}

    def _index(self, dim: str, values: Any) -> None:
        if not _same(self._values.get(dim), values):
            array = coordinate_values(values)
            index = array if array.dtype.kind == "U" else pandas.Index(array, name=dim)
            self._indexes[dim] = PandasIndex(index, dim, array.dtype)
            self._coords.update(self._indexes[dim].create_variables())
        self._values[dim] = values

    def make(self, layout: Layout, arrays: dict[str, Any]) -> xarray.Dataset:
        variables, indexes = {}, {}
        for name, data in arrays.items():
            variables[name] = xarray.Variable(
                layout.variables[name].dims, data, ATTRIBUTES.get(name), fastpath=True
            )
        for dim, values in layout.coords.items():
            if self._values.get(dim) is not values:
                self._index(dim, values)
            variables[dim], indexes[dim] = self._coords[dim].copy(deep=False), self._indexes[dim]
        # The public constructor aligns and merges for most of a millisecond, and here would change nothing.
        return xarray.Dataset._construct_direct(
            variables, set(indexes), dict(layout.sizes), dict(layout.attrs), indexes
        )
