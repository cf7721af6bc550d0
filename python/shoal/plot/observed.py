"""Measured points over other pictures, and the picture of /observed."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes

from .._errors import Error, UsageError
from .data import Points, read_points
from .grid import Grid
from .request import unknown
from .rows import spread
from .scene import FEW, VALUES, Scene
from .style import COLORS, INK, plain

POINTS = 20_000
ERROR_BARS = 200  # more would hide the picture
IDS = 400


def _name_for_unnamed(scene: Scene) -> str:
    archive = scene.archive
    saved = [quantity.name for quantity in archive.with_role("component") if quantity.timed]
    observables = [name for name in saved if name not in archive.finals]
    for names in (archive.observed_names(), scene.request.show, observables, saved):
        if len(names) == 1:
            return names[0]
    raise UsageError(f"say what the values measure, with --data {scene.request.data}:NAME")


def points_in_view(scene: Scene) -> Points | None:
    """Those of --data, each with a name. Where only some ids are in view, only theirs."""
    if scene.request.data is None:
        return None
    points = read_points(scene.request.data)
    if (points.name == "").any():
        points = replace(points, name=np.where(points.name == "", _name_for_unnamed(scene), points.name))
    rows, ids = scene.grid.axes[0], scene.archive.ids
    if len(ids) and rows.count < rows.length and (points.id != "").any():
        points = points.where(np.isin(points.id, ids[rows.first : rows.first + rows.count]))
        if not len(points.time):
            raise Error(f"{scene.request.data} has no value for an id in view")
    return points


def names_of(points: Points) -> list[str]:
    return list(dict.fromkeys(points.name.tolist()))


def demand_some(scene: Scene, points: Points, shown: list[str]) -> None:
    if not set(shown) & set(names_of(points)):
        raise UsageError(
            f"{scene.request.data} measures {', '.join(names_of(points)[:8])}, which is not shown"
        )


def _colors_of_ids(scene: Scene) -> dict[str, str]:
    """If each of a few ids has a curve, its points take that curve's colour."""
    rows, ids = scene.grid.axes[0], scene.archive.ids
    if not len(ids) or not 1 < rows.count == scene.grid.points <= FEW:
        return {}
    return dict(zip(ids[rows.first : rows.first + rows.count], COLORS))


def draw_points(scene: Scene, axes: Axes, points: Points, name: str) -> None:
    points = points.where(points.name == name)
    count = len(points.time)
    if not count:
        return
    scene.note_sample(POINTS, count, "measured points")
    points = points.where(np.isin(np.arange(count), spread(0, count, POINTS)))
    colors = _colors_of_ids(scene)
    edges = [colors.get(each, INK) for each in points.id]
    area = float(np.clip(150 / count**0.5, 1, 18))
    axes.scatter(
        points.time,
        points.value,
        area,
        facecolors="white" if area > 4 else edges,
        edgecolors=edges,
        linewidths=0.7 if area > 4 else 0,
        label="data",
        zorder=6,
        rasterized=count > 5000,
    )
    if count <= ERROR_BARS and np.isfinite(points.sigma).any():
        scene.note("data \u00b1 sigma")
        low, high = points.value - points.sigma, points.value + points.sigma
        axes.vlines(points.time, low, high, colors=edges, lw=0.7, zorder=5)


def _model_at(scene: Scene, grid: Grid, count: int, most: int) -> np.ndarray:
    """The 5%, 50% and 95% quantiles of the first `count` observations, over a box of the ensemble."""
    scene.note_sample(
        most, grid.size, "trajectories of each id" if len(scene.archive.ids) else "trajectories"
    )
    values = scene.archive.read(scene.archive.observed, grid.sample(most))[:, :count]
    if len(values) > 1:
        scene.note("median and 5\u201395% of the model")
    return np.asarray(np.nanquantile(values, [0.05, 0.5, 0.95], axis=0))


def _gather(scene: Scene) -> tuple[Points, np.ndarray]:
    """The archive's observations for the ids in view, and the model's quantiles at each."""
    archive, rows = scene.archive, scene.grid.axes[0]
    boxes = [(0, scene.grid)]
    if len(archive.ids):
        scene.note_sample(IDS, rows.count, "ids")
        boxes = [(row, scene.grid.held(rows, row)) for row in rows.spread(IDS).tolist()]
    most = max(1, scene.budget(archive.observed.dataset.shape[1], most=VALUES // 100) // len(boxes))
    listed = [(archive.observations(row), grid) for row, grid in boxes]
    listed = [(points, grid) for points, grid in listed if len(points.time)]
    if not listed:
        raise Error("no id in view has an observation")
    quantiles = [_model_at(scene, grid, len(points.time), most) for points, grid in listed]
    return Points.joined([points for points, _ in listed]), np.concatenate(quantiles, axis=1)


def draw_observed(scene: Scene) -> None:
    if "observed" not in scene.archive.file:
        raise UsageError("the archive holds no /observed; run with --observe, and without --keep none")
    rows, (low, median, high) = _gather(scene)
    names = scene.request.show or names_of(rows)[:4]
    for name in names:
        if name not in names_of(rows):
            raise unknown("observed quantity", name, names_of(rows))
    measured = points_in_view(scene)
    if measured:
        demand_some(scene, measured, names)
    panels, colors = scene.panels(len(names)), _colors_of_ids(scene)
    for axes, name in zip(panels, names):
        scene.name_axis(axes, "y", scene.called(name))
        scene.demand_data(median[rows.name == name], name)
        for each, color in (colors or {"": COLORS[0]}).items():
            chosen = (rows.name == name) & ((rows.id == each) | (not colors))
            t, size = rows.time[chosen], float(np.clip(30 / max(1, chosen.sum()) ** 0.4, 1, 4))
            label = plain(f"id = {each}" if colors else "model")
            axes.vlines(t, low[chosen], high[chosen], colors=color, alpha=0.35, lw=1)
            axes.plot(t, median[chosen], "o", ms=size, mew=0, color=color, label=label)
        draw_points(scene, axes, measured or rows.where(np.isfinite(rows.value)), name)
    scene.name_axis(panels[-1], "x", scene.called("t"))
