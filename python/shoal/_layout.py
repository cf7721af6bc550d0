"""The names, dimensions and coordinates of results. They are the same from memory and from an archive."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _abi
from ._library import lib, listed

_STATUS_NAMES = [name.decode().replace(" ", "_") for name in listed(lib.status_name)]
_RESERVED = ("trajectory", "point", "id", "row", "repeat")
_SENSITIVITY = re.compile(r"/sensitivity/(.+)/(\w+)")
ATTRIBUTES = {
    "status": {
        "flag_values": np.frombuffer(bytes(range(len(_STATUS_NAMES))), np.uint8),
        "flag_meanings": " ".join(_STATUS_NAMES),
    }
}


class Array(NamedTuple):
    """A shoal_array."""

    path: str
    dtype: str
    shape: tuple[int, ...]
    axes: tuple[str, ...]
    address: int

    @classmethod
    def of(cls, array: Any) -> Array:
        axes = tuple(axis.decode() for axis in array.axes[: array.rank])
        return cls(
            array.path.decode(), _abi.DTYPES[array.type], tuple(array.shape[: array.rank]), axes, array.data
        )

    @property
    def is_result(self) -> bool:
        return self.axes[0] in ("trajectory", "point") and not self.is_scale and all(self.shape[1:])

    @property
    def is_scale(self) -> bool:
        return self.axes == (self.path.rpartition("/")[2],)


@dataclass
class Ensemble:
    """What the first axis of the arrays runs over."""

    rows: int  # 0 without a table or ids
    ids: NDArray[Any] | None
    sweeps: dict[str, NDArray[np.float64]]
    repeats: int
    shard: range | None  # its trajectories, unless they are all


class Variable(NamedTuple):
    dims: tuple[str, ...]
    shape: tuple[int, ...]
    leading: int  # how many dimensions stand for the arrays' first axis
    arrays: list[Array]  # one, or one for each index of the last dimension, `parameter`
    stacked: bool


def labels(texts: Sequence[bytes]) -> NDArray[Any]:
    """As integers if every label is a whole number, and else as text."""
    if texts and all(re.fullmatch(rb"0|-?[1-9]\d{0,17}", text) for text in texts):
        return np.array([int(text) for text in texts], np.int64)
    return np.array([text.decode(errors="replace") for text in texts], str)


class Layout:
    """`scales` has the coordinates of the arrays' later axes, and the names of the sensitivities."""

    def __init__(
        self, arrays: Sequence[Array], ensemble: Ensemble, scales: Mapping[str, Any], attrs: dict[str, Any]
    ) -> None:
        self.attrs = attrs
        self.coords: dict[str, Any] = {}
        self.variables: dict[str, Variable] = {}
        self.sweep_dims: dict[str, str] = {}
        groups = _group(arrays, list(scales.get("parameter", ())))
        taken = {*groups, *scales, *_RESERVED, *(axis for array in arrays for axis in array.axes)}
        leading = self._lay_out_ensemble(ensemble, taken)
        for name, members in groups.items():
            first, stacked = members[0], name.startswith("sensitivity_")
            sizes = {**leading[first.axes[0]], **dict(zip(_later_axes(first), first.shape[1:]))}
            if stacked:
                sizes["parameter"] = len(members)
            count = len(leading[first.axes[0]])
            self.variables[name] = Variable(tuple(sizes), tuple(sizes.values()), count, members, stacked)
        self.sizes = {dim: size for v in self.variables.values() for dim, size in zip(v.dims, v.shape)}
        self.sizes.update({dim: len(values) for dim, values in scales.items() if dim.endswith("_edges")})
        self.coords = {dim: values for dim, values in {**self.coords, **scales}.items() if dim in self.sizes}

    def _lay_out_ensemble(self, ensemble: Ensemble, taken: set[str]) -> dict[str, dict[str, int]]:
        """The dimensions, with their sizes, that take the place of `trajectory` and of `point`."""
        if ensemble.shard is not None:
            shard, repeats = ensemble.shard, ensemble.repeats
            points = range(shard.start // repeats, (shard.stop - 1) // repeats + 1) if shard else shard
            self.coords["point"] = points
            self.coords["trajectory"] = shard
            return {"trajectory": {"trajectory": len(shard)}, "point": {"point": len(points)}}
        point = {}
        if ensemble.ids is not None:
            point["id"], self.coords["id"] = len(ensemble.ids), ensemble.ids
        elif ensemble.rows:
            point["row"], self.coords["row"] = ensemble.rows, range(ensemble.rows)
        for name, values in ensemble.sweeps.items():
            dim = name
            while dim in taken or dim in point:
                dim += "_"
            self.sweep_dims[name], point[dim], self.coords[dim] = dim, len(values), values
        self.coords["repeat"] = range(ensemble.repeats)
        return {
            "trajectory": {**point, "repeat": ensemble.repeats} if ensemble.repeats > 1 else point,
            "point": point,
        }


def _later_axes(array: Array) -> list[str]:
    """Each event has its own number of records."""
    event = array.path.split("/")[-2]
    return [f"{event}_record" if axis == "record" else axis for axis in array.axes[1:]]


def _group(arrays: Sequence[Array], parameters: list[str]) -> dict[str, list[Array]]:
    """Names each result by its path. The derivatives of one result go together, in the parameters' order."""
    groups: dict[str, list[Array]] = {}
    derivatives = []
    for array in arrays:
        if match := _SENSITIVITY.fullmatch(array.path) if array.is_result else None:
            derivatives.append((parameters.index(match[1]), f"sensitivity_{match[2]}", array))
        elif array.is_result:
            groups[array.path[1:].replace("/", "_")] = [array]
    for _, name, array in sorted(derivatives):
        groups.setdefault(name, []).append(array)
    return dict(sorted(groups.items(), key=lambda item: (item[0] not in ("state", "state_end"), item[0])))
