"""Reading chosen rows of a dataset without loading it."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]
Dataset = Any  # h5py has no type information

GAP_BYTES = 1 << 15  # reading across a gap this long costs about as much as a second call
BLOCK_BYTES = 1 << 24


def spread(first: int, count: int, most: int) -> Indices:
    """At most `most` evenly spaced indices of a range, with both its ends."""
    even = np.linspace(0, count - 1, min(count, max(most, 1)))
    return np.asarray(first + np.rint(even), dtype=np.int64)


def read_rows(dataset: Dataset, rows: Indices, *rest: int | slice) -> Floats:
    """dataset[rows, *rest] for rows of any shape and order; NaN for one that is not there."""
    inside = (rows >= 0) & (rows < len(dataset))
    wanted, places = np.unique(rows[inside], return_inverse=True)
    kept = [
        len(range(*part.indices(length)))
        for part, length in zip((*rest, *[slice(None)] * dataset.ndim), dataset.shape[1:])
        if isinstance(part, slice)
    ]
    found = np.empty((len(wanted), *kept))
    row_bytes = max(1, math.prod(dataset.shape[1:]) * dataset.dtype.itemsize)
    apart = np.diff(wanted) > max(1, GAP_BYTES // row_bytes)
    apart |= np.diff(wanted // max(1, BLOCK_BYTES // row_bytes)) > 0
    cuts = [0, *(np.flatnonzero(apart) + 1), len(wanted)] if len(wanted) else [0]
    for start, stop in zip(cuts, cuts[1:]):
        low, high = int(wanted[start]), int(wanted[stop - 1])
        found[start:stop] = dataset[(slice(low, high + 1), *rest)][wanted[start:stop] - low]
    values = np.full((*rows.shape, *kept), np.nan)
    values[inside] = found[places]
    return values


def is_geometric(values: Floats) -> bool:
    """Whether positive values are spread more evenly on a log axis than on a linear one."""
    values = values[np.isfinite(values)]
    if len(values) < 3 or values.min() <= 0 or values.max() < 10 * values.min():
        return False
    low, middle, high = values.min(), np.median(values), values.max()
    on_log = np.log(middle / low) / np.log(high / low)
    return bool(abs(on_log - 0.5) < abs((middle - low) / (high - low) - 0.5))
