"""What every kind of picture works with: the request, the data in view, and the figure."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .._errors import Error, UsageError
from .archive import FIRST_FAILURE, STOPPED, Archive, Quantity
from .grid import Axis, Grid
from .request import Request, unknown
from .rows import Floats, Indices, is_geometric
from .style import FAILED, plain

FEW = 6  # this many points still get a curve each
VALUES = 4_000_000  # read for one panel


def _differ(values: Floats) -> bool:
    return len(np.unique(values[np.isfinite(values)])) > 1


@dataclass
class Scene:
    request: Request
    archive: Archive
    grid: Grid
    figure: Figure
    notes: list[str] = field(default_factory=list)  # the caption, in parts

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def called(self, name: str) -> str:
        return dict(self.request.label).get(name, name)

    def describe(self, axis: Axis, index: int) -> str:
        if axis.name == "row" and axis.scale is None and len(self.archive.ids):
            return f"{self.called('id')} = {self.archive.ids[index]}"
        return f"{self.input_label(axis.name)} = {axis.values(np.array([index]))[0]:.6g}"

    def hold(self, axis: Axis, index: int) -> None:
        self.grid = self.grid.held(axis, index)
        self.note(self.describe(axis, index))

    def hold_others(self, *names: str) -> None:
        """Holds each axis that the picture has no room for, at its middle."""
        for axis in self.grid.varying:
            if axis.name not in names:
                self.hold(axis, axis.first + axis.count // 2)

    def groups(self) -> list[tuple[str, Grid]]:
        """Each point with its label, if there are few; otherwise all of them together."""
        if self.grid.points > FEW:
            return [("", self.grid)]
        groups = [("", self.grid)]
        for axis in self.grid.varying:
            groups = [
                (f"{label}, {self.describe(axis, index)}".removeprefix(", "), grid.held(axis, index))
                for label, grid in groups
                for index in range(axis.first, axis.first + axis.count)
            ]
        return groups

    def budget(self, values_each: int = 1, most: int = VALUES) -> int:
        """How many trajectories to read."""
        return self.request.samples or max(1, min(most, VALUES // max(1, values_each)))

    def note_sample(self, read: int, of: int, what: str = "trajectories") -> None:
        if read < of:
            self.note(f"{read:,} of {of:,} {what}")

    def sample(self, most: int) -> Indices:
        trajectories = self.grid.sample(most)
        self.note_sample(len(trajectories), self.grid.size)
        return trajectories

    # What to show

    def shown(self, default: Callable[[], list[Quantity]]) -> list[Quantity]:
        return [self.archive.quantity(name) for name in self.request.show] or default()

    def outcomes(self) -> list[Quantity]:
        """One number for each trajectory: what the run's options suggest it was made for."""
        archive = self.archive
        asked = archive.with_role("population") + archive.with_role("summary") + archive.misfits
        if archive.tally[STOPPED] and "t_end" in archive.quantities:
            asked.append(archive.quantities["t_end"])
        if self.request.at is not None:
            asked = [quantity for quantity in asked if quantity.timed]
        elif not asked:
            probe = self.grid.sample(256)
            asked = [each for each in archive.with_role("event") if _differ(self.values(each, probe))][:1]
        found = asked or archive.with_role("component")[:1]
        if not found:
            raise UsageError("the archive holds neither states nor their statistics; run with --stats")
        return found[:3]

    def varying_inputs(self) -> list[str]:
        """The longest sweeps first, then columns and samples."""
        sweeps = [axis for axis in self.grid.varying if axis.scale is not None]
        names = [axis.name for axis in sorted(sweeps, key=lambda axis: -axis.count)]
        probe = self.grid.sample(64)
        others = [name for name in self.archive.inputs if not self.grid.sweep(name)][:16]
        return names + [name for name in others if _differ(self.input_values(name, probe))]

    def choose_input(self, asked: str | None, kind: str, taken: str | None = None) -> str:
        if asked and asked not in self.archive.inputs:
            raise unknown("input", asked, self.archive.inputs)
        if asked and asked == taken:
            raise UsageError("-x and -y must name different inputs")
        name = asked or next((name for name in self.varying_inputs() if name != taken), None)
        if name is None:
            raise UsageError(
                f"a {kind} needs {'two inputs that vary' if kind == 'map' else 'an input that varies'}"
            )
        return name

    def input_label(self, name: str) -> str:
        return f"initial {self.called(name)}" if name in self.archive.quantities else self.called(name)

    # Reading

    def time_index(self) -> int:
        times, at = self.archive.times, self.request.at
        return len(times) - 1 if at is None else int(np.argmin(np.abs(times - at)))

    def _settled(self, quantity: Quantity) -> Quantity:
        """Where trajectories end at their own times, few reach the last save: take their end states."""
        archive = self.archive
        own_ends = archive.tally[STOPPED] or "t1" in archive.inputs
        is_state = quantity.role in ("component", "sensitivity") and quantity.name in archive.finals
        if own_ends and is_state and self.request.at is None:
            return Quantity(quantity.name, quantity.role, each=archive.finals[quantity.name])
        return quantity

    def label(self, quantity: Quantity) -> str:
        quantity = self._settled(quantity)
        name = self.called(quantity.name)
        if quantity.timed:
            return f"{name} at t = {self.archive.times[self.time_index()]:.6g}"
        return (
            f"final {name}" if quantity.role == "component" or quantity.name in self.archive.finals else name
        )

    def input_values(self, name: str, trajectories: Indices) -> Floats:
        axis, quantity = self.grid.sweep(name), self.archive.inputs[name]
        source = quantity.each or quantity.mean
        if axis:
            return axis.values(axis.index_of(trajectories))
        assert source is not None
        return self.archive.read(source, trajectories)

    def values(self, quantity: Quantity, trajectories: Indices, agents: int = 1) -> Floats:
        """At the chosen time, with a last axis for agents. NaN where a trajectory failed first."""
        quantity = self._settled(quantity)
        source = quantity.each or quantity.mean
        assert source is not None
        values = self.archive.read(source, trajectories, self.time_index(), agents)
        if quantity.each and not quantity.timed and quantity.role != "input":
            values[self.archive.status(trajectories) >= FIRST_FAILURE] = np.nan
        return values.reshape(*trajectories.shape, -1)

    def moments(self, quantity: Quantity, starts: Indices) -> tuple[Floats, Floats]:
        """The mean and standard deviation at the points whose first repeats are `starts`."""
        quantity = self._settled(quantity)
        if quantity.mean and quantity.variance:
            mean = self.archive.read(quantity.mean, starts, self.time_index())
            return mean, np.sqrt(self.archive.read(quantity.variance, starts, self.time_index()))
        agents = min(self.archive.agents, max(1, VALUES // starts.size))
        repeats = min(self.grid.repeat.count, max(1, self.budget(agents) // starts.size))
        self.note_sample(repeats, self.grid.repeat.count, "repeats")
        values = self.values(quantity, starts[..., None] + np.arange(repeats), agents)
        pooled = values.reshape(*starts.shape, -1)
        return np.nanmean(pooled, axis=-1), np.nanstd(pooled, axis=-1, ddof=1)

    def demand_data(self, values: Floats, label: str) -> None:
        """An empty picture helps nobody, unless it shows where trajectories failed."""
        if not np.isfinite(values).any() and not any(self.archive.tally[FIRST_FAILURE:]):
            raise Error(f"no trajectory in view has a value for {label}")

    # Drawing

    def panels(self, count: int) -> list[Axes]:
        if count > 8:
            raise UsageError("--show takes at most 8 names")
        if not self.request.size:
            self.figure.set_figheight(max(4, 0.8 + 1.5 * count))
        return list(self.figure.subplots(count, sharex=True, squeeze=False)[:, 0])

    def name_axis(self, axes: Axes, which: str, label: str, values: Floats | None = None) -> None:
        """Labels the axis, and makes it logarithmic if it is asked for or `values` suggest it."""
        asked = self.request.xlabel if which == "x" else self.request.ylabel
        settings: dict[str, Any] = {f"{which}label": plain(label if asked is None else asked)}
        if which in self.request.log or (values is not None and is_geometric(values)):
            settings[f"{which}scale"] = "log"
        axes.set(**settings)

    def mark_failures_along(self, axes: Axes, name: str) -> None:
        """Ticks along the bottom edge, at the inputs of failed trajectories."""
        x = np.unique(self.input_values(name, self.archive.failures(self.grid, 5000)))
        if len(x):
            place = axes.get_xaxis_transform()
            axes.plot(x, np.full(len(x), 0.02), "|", color=FAILED, transform=place, label="failed")
