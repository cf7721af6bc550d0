"""Pictures against the inputs: a response curve, and a map."""

from __future__ import annotations

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap

from .._errors import UsageError
from .archive import Quantity
from .grid import Axis
from .rows import Floats, Indices
from .scene import FEW, Scene
from .style import COLORS, FAILED, MISSING, color_scale, mark_failures, plain, scatter

CURVE_POINTS = 4000
MAP_SIDE = 1024
CLOUD = 100_000


def _ascending(axis: Axis, most: int) -> tuple[Indices, Floats]:
    """Indices and values; a list may have been given in any order, and with repeats."""
    indices = axis.spread(most)
    values, order = np.unique(axis.values(indices), return_index=True)
    finite = np.isfinite(values)
    return indices[order][finite], values[finite]


def _cloud(scene: Scene, quantity: Quantity) -> Indices:
    if quantity.each:
        return scene.sample(scene.budget(most=CLOUD))
    starts = scene.grid.sample_points(scene.budget(most=CLOUD))
    scene.note("mean of each point")
    scene.note_sample(len(starts), scene.grid.points, "points")
    return starts


def _draw_curves(scene: Scene, axes: Axes, quantity: Quantity, axis: Axis) -> Floats:
    indices, x = _ascending(axis, scene.budget(most=CURVE_POINTS))
    scene.note_sample(
        min(axis.count, scene.budget(most=CURVE_POINTS)), axis.count, f"values of {scene.called(axis.name)}"
    )
    whole, scene.grid = scene.grid, scene.grid.held(axis, 0)
    groups, scene.grid = scene.groups(), whole
    for color, (label, grid) in zip(COLORS, groups):
        mean, deviation = scene.moments(quantity, grid.corner() + indices * axis.stride)
        scene.demand_data(mean, scene.label(quantity))
        # A jagged curve, as under chaos, is ink from edge to edge; dots show its structure.
        jagged = np.nansum(np.abs(np.diff(mean))) > 60 * (np.nanmax(mean) - np.nanmin(mean))
        look = "." if jagged else "o-" if len(x) <= 40 else "-"
        axes.plot(x, mean, look, ms=2 if jagged else 3.5, color=color, label=plain(label))
        if np.isfinite(deviation).any():
            scene.note("mean \u00b1 standard deviation")
            axes.fill_between(x, mean - deviation, mean + deviation, color=color, alpha=0.2, lw=0)
    return x


def draw_response(scene: Scene) -> None:
    name = scene.choose_input(scene.request.x, "response curve")
    axis, quantities = scene.grid.sweep(name), scene.shown(scene.outcomes)
    if axis and scene.grid.points > FEW * axis.count:
        scene.hold_others(
            name,
            *[other.name for other in scene.grid.varying if other.count <= FEW and other is not axis][:1],
        )
    panels = scene.panels(len(quantities))
    for axes, quantity in zip(panels, quantities):
        if axis:
            x = _draw_curves(scene, axes, quantity, axis)
        else:
            chosen = _cloud(scene, quantity)
            x, y = scene.input_values(name, chosen), np.nanmean(scene.values(quantity, chosen, 16), axis=-1)
            scene.demand_data(y, scene.label(quantity))
            scatter(axes, x, y, COLORS[0])
        scene.name_axis(axes, "y", scene.label(quantity))
        scene.mark_failures_along(axes, name)
    scene.name_axis(panels[-1], "x", scene.input_label(name), x)


def _edges(centres: Floats, log: bool) -> Floats:
    if log and centres[0] > 0:
        return np.exp(_edges(np.log(centres), False))
    if len(centres) == 1:
        return centres + np.array([-0.5, 0.5])
    middles = (centres[1:] + centres[:-1]) / 2
    return np.concatenate([[2 * centres[0] - middles[0]], middles, [2 * centres[-1] - middles[-1]]])


def _draw_cells(scene: Scene, axes: Axes, quantity: Quantity, across: Axis, up: Axis) -> ScalarMappable:
    scene.hold_others(across.name, up.name)
    side = max(2, int(scene.budget(most=MAP_SIDE**2) ** 0.5))
    (columns, x), (rows, y) = _ascending(across, side), _ascending(up, side)
    scene.note_sample(min(across.count, side) * min(up.count, side), scene.grid.points, "points")
    starts = scene.grid.corner(across, up) + rows[:, None] * up.stride + columns * across.stride
    mean, deviation = scene.moments(quantity, starts)
    scene.demand_data(mean, scene.label(quantity))
    if np.isfinite(deviation).any():
        scene.note("mean of each point")
    scene.name_axis(axes, "x", scene.input_label(across.name), x)
    scene.name_axis(axes, "y", scene.input_label(up.name), y)
    edges = _edges(x, axes.get_xscale() == "log"), _edges(y, axes.get_yscale() == "log")
    axes.set_facecolor(MISSING)
    norm = color_scale(mean, "color" in scene.request.log)
    mesh = axes.pcolormesh(*edges, mean, cmap=scene.request.colormap, norm=norm, rasterized=True)

    failed = scene.archive.failures(scene.grid, 4 * MAP_SIDE**2)
    if len(failed):
        places = [scene.input_values(axis.name, failed) for axis in (across, up)]
        hit = np.histogram2d(places[0], places[1], bins=edges)[0].T > 0
        # A failed cell is filled. One that also holds a value is tinted, so that both show.
        shades = np.where(hit, np.isnan(mean), np.nan)
        tints = ListedColormap([FAILED + "70", FAILED])
        axes.pcolormesh(*edges, shades, cmap=tints, vmin=0, vmax=1, rasterized=True)
        for shade, label in enumerate(("some failed", "failed")):
            if (shades == shade).any():
                axes.plot([], [], "s", color=tints(shade), mew=0, label=label)
    return mesh


def _draw_dots(scene: Scene, axes: Axes, quantity: Quantity, across: str, up: str) -> ScalarMappable:
    chosen = _cloud(scene, quantity)
    x, y = scene.input_values(across, chosen), scene.input_values(up, chosen)
    values = np.nanmean(scene.values(quantity, chosen, 16), axis=-1)
    scene.demand_data(values, scene.label(quantity))
    scene.name_axis(axes, "x", scene.input_label(across), x)
    scene.name_axis(axes, "y", scene.input_label(up), y)
    norm = color_scale(values, "color" in scene.request.log)
    area = float(np.clip(1e5 / len(x), 1, 25))
    colors = colormaps[scene.request.colormap].with_extremes(bad=MISSING)
    dots = axes.scatter(
        x, y, area, values, cmap=colors, norm=norm, lw=0, plotnonfinite=True, rasterized=len(x) > 5000
    )
    axes.margins(0.01)
    failed = scene.archive.failures(scene.grid, 1000)
    mark_failures(axes, scene.input_values(across, failed), scene.input_values(up, failed))
    return dots


def draw_map(scene: Scene) -> None:
    request = scene.request
    across = scene.choose_input(request.x, "map", request.y)
    up = scene.choose_input(request.y, "map", across)
    if not request.x and not request.y:
        across, up = sorted((across, up), key=list(scene.archive.inputs).index)
    if len(request.show) > 1:
        raise UsageError("a map shows one quantity")
    quantity, axes = scene.shown(scene.outcomes)[0], scene.panels(1)[0]
    if not request.size:
        scene.figure.set_size_inches(5.8, 4.6)
    first, second = scene.grid.sweep(across), scene.grid.sweep(up)
    if first and second:
        colored = _draw_cells(scene, axes, quantity, first, second)
    else:
        colored = _draw_dots(scene, axes, quantity, across, up)
    axes.spines[:].set_visible(True)
    scene.figure.colorbar(colored, ax=axes, label=plain(scene.label(quantity)), aspect=30, pad=0.02)
