"""The ensemble as a grid: the table's row, each sweep, then the repeat."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from .rows import Dataset, Floats, Indices, read_rows, spread


@dataclass(frozen=True)
class Axis:
    name: str
    scale: Dataset | None  # None where the value is the index itself
    length: int
    stride: int  # trajectories from one index to the next
    first: int  # this and `count`: the indices in view
    count: int

    def values(self, indices: Indices) -> Floats:
        return indices.astype(np.float64) if self.scale is None else read_rows(self.scale, indices)

    def spread(self, most: int) -> Indices:
        return spread(self.first, self.count, most)

    def index_of(self, trajectories: Indices) -> Indices:
        return trajectories // self.stride % self.length

    def nearest(self, value: float) -> int:
        """Searches ever finer samples, since an axis may hold billions of values."""
        first, count = self.first, self.count
        while True:
            indices = spread(first, count, 1 << 20)
            best = int(np.argmin(np.abs(self.values(indices) - value)))
            if len(indices) == count:
                return int(indices[best])
            first = int(indices[max(best - 1, 0)])
            count = int(indices[min(best + 1, len(indices) - 1)]) - first + 1


@dataclass(frozen=True)
class Grid:
    """A box of the ensemble. Trajectories are named by their global index."""

    axes: tuple[Axis, ...]

    @staticmethod
    def of(scales: list[tuple[str, Dataset | None, int]], first: int, count: int) -> Grid:
        """The smallest box around `count` trajectories from `first`."""
        axes = []
        stride = math.prod(length for _, _, length in scales)
        for name, scale, length in scales:
            inside_one = first // stride == (first + count - 1) // stride
            stride //= length
            low, high = first // stride % length, (first + count - 1) // stride % length
            view = (low, high - low + 1) if inside_one else (0, length)
            axes.append(Axis(name, scale, length, stride, *view))
        return Grid(tuple(axes))

    @property
    def repeat(self) -> Axis:
        return self.axes[-1]

    @property
    def varying(self) -> list[Axis]:
        """The axes along which the points in view differ."""
        return [axis for axis in self.axes[:-1] if axis.count > 1]

    @property
    def points(self) -> int:
        return math.prod(axis.count for axis in self.varying)

    @property
    def size(self) -> int:
        return self.points * self.repeat.count

    def sweep(self, name: str) -> Axis | None:
        return next((a for a in self.axes if a.name == name and a.scale is not None), None)

    def held(self, axis: Axis, index: int) -> Grid:
        narrow = replace(axis, first=index, count=1)
        return Grid(tuple(narrow if other is axis else other for other in self.axes))

    def corner(self, *without: Axis) -> int:
        """The first trajectory in view, less the part that these axes add to its index."""
        return sum(a.first * a.stride for a in self.axes if not any(a is b for b in without))

    def holds(self, trajectories: Indices) -> Indices:
        """Those that are in view."""
        for axis in self.axes[:-1]:
            index = axis.index_of(trajectories) - axis.first
            trajectories = trajectories[(index >= 0) & (index < axis.count)]
        return trajectories

    def sample(self, most: int) -> Indices:
        """All in view, or a fixed random choice: even spacing would lock on to the grid."""
        if self.size <= most:
            places = np.arange(self.size)
        else:
            places = np.sort(np.random.default_rng(0).choice(self.size, most, replace=False))
        trajectories = np.zeros(len(places), dtype=np.int64)
        for axis in reversed(self.axes):
            trajectories += (axis.first + places % axis.count) * axis.stride
            places = places // axis.count
        return trajectories

    def sample_points(self, most: int) -> Indices:
        """The first repeat in view of each of at most `most` points."""
        return self.held(self.repeat, self.repeat.first).sample(most)
