"""Makes Datasets of arrays in memory."""

from __future__ import annotations

from typing import Any

import numpy as np
import xarray

from ._layout import Layout, attributes_of


def coordinate_values(values: Any) -> Any:
    return np.arange(values.start, values.stop) if isinstance(values, range) else np.asarray(values)


def _same(a: Any, b: Any) -> bool:
    if a is b or type(a) is not type(b):
        return a is b
    return a.dtype == b.dtype and a.tobytes() == b.tobytes() if isinstance(a, np.ndarray) else bool(a == b)


class Datasets:
    """Keeps the indexes of one Dataset for the next, since making them takes longer than a small run."""

    def __init__(self) -> None:
        self._indexed: dict[str, tuple[Any, xarray.Variable, Any]] = {}

    def _index(self, dim: str, values: Any) -> tuple[Any, xarray.Variable, Any]:
        if dim in self._indexed and _same(self._indexed[dim][0], values):
            return (values, *self._indexed[dim][1:])
        plain = xarray.Variable((dim,), coordinate_values(values), fastpath=True)
        index = xarray.indexes.PandasIndex.from_variables({dim: plain}, options={})
        return values, index.create_variables()[dim], index

    def make(self, layout: Layout, arrays: dict[str, Any]) -> xarray.Dataset:
        self._indexed = {dim: self._index(dim, values) for dim, values in layout.coords.items()}
        variables = {
            name: xarray.Variable(layout.variables[name].dims, data, attributes_of(name), fastpath=True)
            for name, data in arrays.items()
        }
        coords = {dim: variable.copy(deep=False) for dim, (_, variable, _) in self._indexed.items()}
        indexes = {dim: index for dim, (_, _, index) in self._indexed.items()}
        # The public constructor aligns and merges for most of a millisecond, and here would change nothing.
        return xarray.Dataset._construct_direct(
            {**variables, **coords}, set(coords), attrs=dict(layout.attrs), indexes=indexes
        )
