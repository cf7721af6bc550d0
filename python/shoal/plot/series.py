"""Pictures against time: trajectories, and population figures."""

from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from .._errors import UsageError
from .archive import FIRST_FAILURE, Quantity
from .data import Points
from .grid import Grid
from .observed import demand_some, draw_points, names_of, points_in_view
from .rows import Floats, Indices, is_geometric, spread
from .scene import FEW, Scene
from .style import COLORS, INK, color_scale, mark_failures, plain

TIMES = 4000  # more than a picture has pixels
BANDED = 20  # fewer paths than this have no meaningful quantiles
LINES = 24


def thinned_times(scene: Scene, most: int) -> slice:
    """Every kth save time, with the last."""
    count = len(scene.archive.times)
    step = -(-count // most)
    scene.note_sample(-(-count // step), count, "save times")
    return slice((count - 1) % step, count, step)


def read_paths(
    scene: Scene, quantity: Quantity, trajectories: Indices, times: slice, agents: int
) -> tuple[Indices, Floats]:
    """A row for each trajectory, or for each of its agents; and the trajectory of each row."""
    assert quantity.each is not None
    values = scene.archive.read(quantity.each, trajectories, times, agents)
    if values.ndim == 3:
        scene.note_sample(values.shape[2], scene.archive.agents, "agents")
        trajectories = np.repeat(trajectories, values.shape[2])
        values = values.transpose(0, 2, 1).reshape(len(trajectories), -1)
    return trajectories, values


def draw_lines(
    scene: Scene, axes: Axes, owners: Indices, x: Floats, y: Floats, faint: bool
) -> LineCollection | None:
    """Colours the lines by the input that varies most, if any does, and then returns them."""
    lines = LineCollection(
        list(np.stack(np.broadcast_arrays(x, y), axis=-1)),
        linewidths=0.5 if faint or y.shape[1] > TIMES else 1.0,
        alpha=0.6 if faint else 0.9,
        rasterized=y.size > 200_000,
    )
    inputs = scene.varying_inputs()
    if inputs:
        values = scene.input_values(inputs[0], owners)
        lines.set_array(values)
        lines.set_cmap(scene.request.colormap)
        lines.set_norm(color_scale(values, "color" in scene.request.log or is_geometric(values)))
        lines.set_label("_" + inputs[0])
    else:
        lines.set_color(COLORS[0])
    axes.add_collection(lines)
    axes.autoscale_view()
    return lines if inputs else None


def add_key(scene: Scene, panels: list[Axes], lines: LineCollection | None) -> None:
    if lines is not None:
        label = plain(scene.input_label(scene.varying_inputs()[0]))
        bar = scene.figure.colorbar(lines, ax=panels, label=label, aspect=30, pad=0.02)
        bar.solids.set(alpha=1)  # type: ignore[union-attr]


def _draw_bands(axes: Axes, t: Floats, paths: Floats, color: str, label: str) -> None:
    low, lower, median, upper, high = np.nanquantile(paths, [0.05, 0.25, 0.5, 0.75, 0.95], axis=0)
    labels = (None, None) if label else ("25\u201375%", "5\u201395%")
    axes.plot(t, median, color=color if label else INK, label=plain(label or "median"), zorder=3)
    axes.fill_between(t, lower, upper, color=color, alpha=0.25, lw=0, label=labels[0])
    axes.fill_between(t, low, high, color=color, alpha=0.14, lw=0, label=labels[1])


def _draw_moments(scene: Scene, axes: Axes, quantity: Quantity, times: slice) -> LineCollection | None:
    assert quantity.mean is not None
    assert quantity.variance is not None
    t = scene.archive.times[times]
    if scene.grid.points > FEW:
        starts = scene.grid.sample_points(2 * LINES)
        scene.note("mean of each point")
        scene.note_sample(len(starts), scene.grid.points, "points")
        return draw_lines(scene, axes, starts, t, scene.archive.read(quantity.mean, starts, times), False)
    scene.note("mean \u00b1 standard deviation")
    for color, (label, grid) in zip(COLORS, scene.groups()):
        start = grid.sample_points(1)
        mean = scene.archive.read(quantity.mean, start, times)[0]
        deviation = np.sqrt(scene.archive.read(quantity.variance, start, times)[0])
        axes.plot(t, mean, color=color, label=plain(label), marker="o" if len(t) == 1 else "")
        axes.fill_between(t, mean - deviation, mean + deviation, color=color, alpha=0.2, lw=0)
    return None


def _sample_paths(scene: Scene, quantity: Quantity, grid: Grid, times: slice) -> tuple[Indices, Floats]:
    count = len(scene.archive.times[times])
    on_agents = quantity.each is not None and quantity.each.has("agent")
    agents = min(scene.archive.agents, 500) if on_agents else 1
    trajectories = grid.sample(scene.budget(count * agents, most=20_000))
    groups = scene.grid.size // grid.size
    scene.note_sample(len(trajectories) * groups, scene.grid.size)
    owners, paths = read_paths(scene, quantity, trajectories, times, agents)
    drawable = np.isfinite(paths).any(axis=1)
    return (owners[drawable], paths[drawable]) if drawable.any() else (owners, paths)


def _frame_sound_paths(scene: Scene, axes: Axes, quantity: Quantity, times: slice) -> None:
    """One path that blows up would flatten all the others."""
    owners, paths = _sample_paths(scene, quantity, scene.grid, times)
    sound = paths[scene.archive.status(owners) < FIRST_FAILURE]
    if np.isfinite(sound).any() and axes.get_yscale() == "linear":
        low, high = np.nanmin(sound), np.nanmax(sound)
        bottom, top = axes.get_ylim()
        if high > low:
            axes.set_ylim(max(bottom, low - 0.2 * (high - low)), min(top, high + 0.2 * (high - low)))


def _draw_paths(scene: Scene, axes: Axes, quantity: Quantity, times: slice) -> LineCollection | None:
    t, groups, key = scene.archive.times[times], scene.groups(), None
    for color, (label, grid) in zip(COLORS, groups):
        owners, paths = _sample_paths(scene, quantity, grid, times)
        scene.demand_data(paths, quantity.name)
        if len(t) == 1 or (len(paths) < BANDED and grid.points == 1):
            lines = axes.plot(t, paths.T, color=color, lw=1, marker="o" if len(t) == 1 else "")
            lines[0].set_label(plain(label))
        elif len(groups) > 1:
            scene.note("median, 25\u201375% and 5\u201395%")
            _draw_bands(axes, t, paths, color, label)
        else:
            banded, chosen = len(paths) >= BANDED, spread(0, len(paths), LINES)
            colored = scene.varying_inputs() and not scene.request.data
            if banded:
                _draw_bands(axes, t, paths, COLORS[-1] if colored else color, "")
            if not (banded and scene.request.data):  # lines would hide the points
                key = draw_lines(scene, axes, owners[chosen], t, paths[chosen], banded)
    return key


def _mark_ends(scene: Scene, axes: Axes, quantity: Quantity, times: slice) -> None:
    """A cross at the time of each failure, level with the last value that was saved."""
    if quantity.each:
        failed = scene.archive.failures(scene.grid, 200)
        if len(failed):
            _frame_sound_paths(scene, axes, quantity, times)
            _, paths = read_paths(scene, quantity, failed, times, 1)
            last = np.maximum(np.isfinite(paths).sum(axis=1) - 1, 0)
            ends = scene.archive.quantities["t_end"].each
            assert ends is not None
            mark_failures(axes, scene.archive.read(ends, failed), paths[np.arange(len(paths)), last])


def _draw(scene: Scene, quantities: list[Quantity], points: Points | None = None) -> None:
    for quantity in quantities:
        if not quantity.timed:
            raise UsageError(f"'{quantity.name}' is not saved against time")
    if points:
        demand_some(scene, points, [quantity.name for quantity in quantities])
    panels, times, key = scene.panels(len(quantities)), thinned_times(scene, TIMES), None
    t = scene.archive.times[times]
    for axes, quantity in zip(panels, quantities):
        scene.name_axis(axes, "y", scene.called(quantity.name))
        key = (_draw_paths if quantity.each else _draw_moments)(scene, axes, quantity, times)
        if points:
            draw_points(scene, axes, points, quantity.name)
        axes.update_datalim(np.column_stack([t, t]), updatey=False)  # the whole span, if all end early
        axes.margins(x=0)
    scene.name_axis(panels[-1], "x", scene.called("t"), t[t != 0])
    for axes, quantity in zip(panels, quantities):
        _mark_ends(scene, axes, quantity, times)
    add_key(scene, panels, key)


def draw_trajectories(scene: Scene) -> None:
    saved = [quantity for quantity in scene.archive.with_role("component") if quantity.timed]
    if not saved and not scene.request.show:
        raise UsageError("the archive holds no state against time; run with --stats or --keep")
    points = points_in_view(scene)
    if points and not scene.request.show:
        saved = [scene.archive.quantity(name) for name in names_of(points)]
    _draw(scene, scene.shown(lambda: saved if len(saved) <= 4 else saved[:3]), points)


def draw_population(scene: Scene) -> None:
    figures = scene.archive.with_role("population")
    if not figures:
        raise UsageError("the archive holds no population figure; run with --population")
    _draw(scene, scene.shown(lambda: figures[:4]))
