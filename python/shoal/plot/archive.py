"""An archive as named quantities, read for chosen trajectories."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray

from .._errors import Error
from .data import Points, same_id
from .grid import Grid
from .request import unknown
from .rows import Dataset, Floats, Indices, read_rows, spread

FORMAT = 1
PENDING, SUCCESS, STOPPED, FIRST_FAILURE, STATUSES = 0, 1, 2, 3, 7
FAILURES = ("non-finite", "step too small", "too many steps", "events accumulate")
VALUE_SCAN = 1 << 20  # rows of the observations that show what kind they are
STATUS_SCAN = 1 << 28  # statuses searched for failures; a larger archive is searched in parts


@dataclass(frozen=True)
class Source:
    dataset: Dataset
    column: int | None = None  # of the last axis

    def has(self, axis: str) -> bool:
        return any(dimension.label == axis for dimension in self.dataset.dims)

    def read(self, rows: Indices, time: int | slice = -1, agents: int = 1) -> Floats:
        """Axes: those of `rows`, the time if it is a slice, and the agent or record if any."""
        rest: list[int | slice] = []
        for dimension, length in list(zip(self.dataset.dims, self.dataset.shape))[1:]:
            step = -(-length // agents) if dimension.label == "agent" else 1
            rest.append(time if dimension.label == "time" else slice(0, length, step))
        if self.column is not None:
            rest[-1] = self.column
        return read_rows(self.dataset, rows, *rest)


@dataclass
class Quantity:
    name: str
    role: str  # component, population, summary, misfit, event, outcome, sensitivity or input
    each: Source | None = None  # for each trajectory
    mean: Source | None = None  # this and the variance: for each point
    variance: Source | None = None

    @property
    def timed(self) -> bool:
        source = self.each or self.mean
        return source is not None and source.has("time")


def _text(value: object) -> str:
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def _ids(group: h5py.Group) -> NDArray[np.str_]:
    stored = group["id"][:] if "id" in group else np.zeros(0, dtype=np.int64)
    return stored.astype(str) if stored.dtype.kind == "i" else np.array([same_id(_text(s)) for s in stored])


def open_file(path: Path) -> h5py.File:
    if not path.exists() and Path(f"{path}.partial").exists():
        raise Error(f"there is no {path} yet; {path}.partial can be drawn as far as it has come")
    try:
        path.open("rb").close()
    except OSError as error:
        raise Error(f"cannot open {path}: {error.strerror}") from error
    try:
        return h5py.File(path, "r", rdcc_nbytes=1 << 26)
    except OSError as error:
        fault = "is truncated" if "truncated" in str(error) else "is not a Shoal archive"
        raise Error(f"{path} {fault}") from error


class Archive:
    def __init__(self, file: h5py.File) -> None:
        self.file = file
        if self.attribute("format") != "shoal":
            raise Error(f"{file.filename} is not a Shoal archive")
        if int(self.attribute("format_version")) > FORMAT:
            raise Error(f"{file.filename} has a newer format than this Shoal reads")
        self.first, self.count = int(self.attribute("first")), int(self.attribute("count"))
        self.repeats = int(self.attribute("repeats"))
        self.agents = max(1, int(self.attribute("agents")))
        self.tally = [int(count) for count in file["provenance/tally"][:STATUSES]]
        if self.tally[PENDING]:  # a run writes its tally last
            self.tally = self._count_statuses()
        if not sum(self.tally[SUCCESS:]):
            raise Error(f"{file.filename} holds no finished {'trajectory' if 'status' in file else 'point'}")
        self.times: Floats = file["time"][:]
        sweeps = [(name, file["grid"][name]) for name in self.attribute("grid").split()]
        scales = [(name, scale, len(scale)) for name, scale in sweeps]
        rows = ("row", None, int(self.attribute("table_rows")))
        self.grid = Grid.of([rows, *scales, ("repeat", None, self.repeats)], self.first, self.count)
        self.quantities: dict[str, Quantity] = {}
        self._find_trajectory_quantities()
        self._find_sensitivities()
        self._find_point_quantities()

    def attribute(self, name: str) -> str:
        return _text(self.file.attrs.get(name, ""))

    def labels(self, dataset: Dataset) -> list[str]:
        """Those of a dataset's last axis."""
        return [_text(label) for label in dataset.parent[dataset.dims[dataset.ndim - 1].label][:]]

    def members(self, group: str) -> dict[str, Dataset]:
        found = self.file.get(group, {})
        return {name: item for name, item in found.items() if "CLASS" not in item.attrs}

    def _add(self, name: str, role: str, **sources: Source) -> None:
        quantity = self.quantities.setdefault(name, Quantity(name, role))
        for field, source in sources.items():
            if getattr(quantity, field) is None and quantity.role == role:
                setattr(quantity, field, source)

    def _columns(self, path: str) -> list[tuple[str, Source]]:
        if path not in self.file or not self.file[path].size:
            return []
        dataset = self.file[path]
        return [(name, Source(dataset, i)) for i, name in enumerate(self.labels(dataset))]

    def _find_trajectory_quantities(self) -> None:
        self.finals = dict(self._columns("state_end"))
        for name, source in [*self._columns("state"), *self.finals.items()]:
            self._add(name, "component", each=source)
        for role in ("population", "summary"):
            for name, dataset in self.members(role).items():
                self._add(name, role, each=Source(dataset))
        for name, group in self.members("events").items():
            self._add(f"{name}_count", "event", each=Source(group["count"]))
            if "time" in group:
                self._add(f"{name}_time", "event", each=Source(group["time"], 0))
        if "misfit" in self.file:
            self._add("misfit", "misfit", each=Source(self.file["misfit"]))
        for name in ("t_end", "steps_accepted", "steps_rejected"):
            if name in self.file:
                self._add(name, "outcome", each=Source(self.file[name]))
        self.inputs: dict[str, Quantity] = {}
        for name, source in self._columns("inputs"):
            self.inputs[name] = Quantity(name, "input", each=source)
        for name, source in self._columns("stats/inputs"):
            self.inputs.setdefault(name, Quantity(name, "input")).mean = source

    def _find_sensitivities(self) -> None:
        for by, group in self.members("sensitivity").items():
            finals = self._columns(f"{group.name}/state_end")
            scalars = [(name, Source(group[name])) for name in ("t_end", "misfit") if name in group]
            for name, source in [*self._columns(f"{group.name}/state"), *finals, *scalars]:
                self._add(f"d{name}/d{by}", "sensitivity", each=source)
            self.finals.update({f"d{name}/d{by}": source for name, source in finals})

    def _find_point_quantities(self) -> None:
        for field in ("mean", "variance"):
            for name, source in self._columns(f"stats/{field}"):
                self._add(name, "component", **{field: source})
        stats = self.members("stats")
        for name in [key[: -len("_variance")] for key in stats if key.endswith("_variance")]:
            mean, variance = Source(stats[f"{name}_mean"]), Source(stats[f"{name}_variance"])
            role = "population" if mean.has("time") else "summary"
            role = "outcome" if name == "t_end" else "event" if name.endswith("_count") else role
            role = "misfit" if name == "misfit" and "provenance/observations" in self.file else role
            self._add(name, role, mean=mean, variance=variance)

    def with_role(self, role: str) -> list[Quantity]:
        return [quantity for quantity in self.quantities.values() if quantity.role == role]

    def quantity(self, name: str) -> Quantity:
        known = {**self.inputs, **self.quantities}
        if name not in known:
            raise unknown("quantity", name, [*self.quantities, *self.inputs])
        return known[name]

    @property
    def histograms(self) -> list[str]:
        suffix = "_histogram"
        return [name[: -len(suffix)] for name in self.members("stats") if name.endswith(suffix)]

    @property
    def recorded(self) -> list[str]:
        return [name for name, group in self.members("events").items() if "state" in group]

    @cached_property
    def ids(self) -> NDArray[np.str_]:
        """One for each row of the table, or none."""
        return _ids(self.file)

    @property
    def observed(self) -> Source:
        return Source(self.file["observed/value"])

    def _observation_column(self, name: str, rows: slice) -> NDArray[Any]:
        """A column that is the same in all rows is stored as one value."""
        dataset = self.file["provenance/observations"][name]
        return np.asarray(dataset[rows] if len(dataset) > 1 else np.repeat(dataset, rows.stop - rows.start))

    @cached_property
    def _observation_groups(self) -> dict[str, int]:
        return {each: group for group, each in enumerate(_ids(self.file["provenance/observations"]))}

    def observations(self, row: int) -> Points:
        """What the run was told to observe for a row of the table, in the order of /observed."""
        stored, own_id = self.file["provenance/observations"], str(self.ids[row]) if len(self.ids) else ""
        group = self._observation_groups.get(own_id, -1) if self._observation_groups else 0
        rows = slice(bisect_left(stored["group"], group), bisect_left(stored["group"], group + 1))
        component, time, value, sigma = (
            self._observation_column(name, rows) for name in ("component", "time", "value", "sigma")
        )
        names = np.array([_text(name) for name in stored["name"][:]])
        given = len(stored["sigma"]) > 1 or stored["sigma"][0] != 1
        return Points(
            np.full(len(time), own_id), names[component], time, value, sigma * (1 if given else np.nan)
        )

    def observed_names(self) -> list[str]:
        if "provenance/observations" not in self.file:
            return []
        stored = self.file["provenance/observations"]
        return [_text(stored["name"][index]) for index in np.unique(stored["component"][:VALUE_SCAN])]

    @property
    def misfits(self) -> list[Quantity]:
        """The misfit, unless no observation has a value, which leaves it 0."""
        values = self.file.get("provenance/observations/value", [np.nan])[:VALUE_SCAN]
        return self.with_role("misfit") if np.isfinite(values).any() else []

    def read(self, source: Source, trajectories: Indices, time: int | slice = -1, agents: int = 1) -> Floats:
        """A source's values for each trajectory or its point. NaN for what has not run."""
        if source.has("point"):
            rows = trajectories // self.repeats - self.first // self.repeats
            done = read_rows(self.file["stats/status_count"], rows)[..., SUCCESS:].sum(axis=-1) > 0
        else:
            rows, done = trajectories - self.first, self.status(trajectories) >= SUCCESS
        values = source.read(rows, time, agents)
        values[~done] = np.nan
        values[np.isinf(values)] = np.nan
        return values

    def status(self, trajectories: Indices) -> Floats:
        return read_rows(self.file["status"], trajectories - self.first)

    def _status_blocks(self) -> Iterator[tuple[int, Indices]]:
        """Parts of /status, or else of the counts of each point, each with its first row."""
        kept = "status" in self.file
        dataset = self.file.get("status" if kept else "stats/status_count", ())
        block = 1 << (22 if kept else 16)
        for start in spread(0, -(-len(dataset) // block), STATUS_SCAN >> 22) * block:
            yield start, dataset[start : start + block]

    def _count_statuses(self) -> list[int]:
        tally = np.zeros(STATUSES, dtype=np.int64)
        for _, part in self._status_blocks():
            if part.ndim == 1:
                tally += np.bincount(part, minlength=STATUSES)[:STATUSES]
            else:
                tally += part.sum(axis=0)
                tally[PENDING] += min(len(part) * self.repeats, self.count) - part.sum()
        return [int(count) for count in tally]

    def failures(self, grid: Grid, most: int) -> Indices:
        """Failed trajectories in view, however rare. With statistics alone, their points."""
        found = [np.zeros(0, dtype=np.int64)]
        for start, part in self._status_blocks() if any(self.tally[FIRST_FAILURE:]) else ():
            if part.ndim == 1:
                failed = np.flatnonzero(part >= FIRST_FAILURE) + start + self.first
            else:
                rows = np.flatnonzero(part[:, FIRST_FAILURE:].any(axis=1)) + start
                failed = np.maximum((rows + self.first // self.repeats) * self.repeats, self.first)
            failed = grid.holds(failed)
            found.append(failed[spread(0, len(failed), most)])
        every = np.concatenate(found)
        return every[spread(0, len(every), most)]
