"""Distributions: the histograms that a run counted, or one of its trajectories' values."""

from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes

from .._errors import UsageError
from .archive import Quantity, Source
from .rows import Floats
from .scene import VALUES, Scene
from .style import COLORS, plain

AGENTS = 100_000


def _draw_bars(axes: Axes, edges: Floats, counts: Floats, total: float, color: str, label: str) -> None:
    density = counts / max(total, 1) / np.diff(edges)
    axes.stairs(density, edges, fill=True, color=color, alpha=0.22, lw=0)
    axes.stairs(density, edges, color=color, lw=1.1, label=plain(label))


def _draw_counted(scene: Scene, axes: Axes, name: str) -> str:
    """Returns the label of the horizontal axis."""
    stats, time = scene.archive.file["stats"], scene.time_index()
    sources = [Source(stats[f"{name}_{part}"]) for part in ("histogram", "below", "above")]
    edges = stats[f"{name}_edges"][:]
    outside, everything = np.zeros(2), 0.0
    for color, (label, grid) in zip(COLORS, scene.groups()):
        starts = grid.sample_points(scene.budget(len(edges)))
        if grid.points > 1:
            scene.note(f"{len(starts):,} of {grid.points:,} points pooled")
        counts, below, above = (np.nansum(scene.archive.read(s, starts, time), axis=0) for s in sources)
        total = float(np.sum(counts.sum() + below + above))
        _draw_bars(axes, edges, counts, total, color, label)
        outside, everything = outside + np.array([below, above]), everything + total
    for side, count in zip(("below", "above"), outside):
        if count:
            scene.note(f"{100 * count / everything:.2g}% {side} the range")
    return scene.label(Quantity(name, "counted", each=sources[0]))


def _choose_edges(values: Floats, log: bool) -> Floats:
    if log and (values > 0).any():
        return np.exp(_choose_edges(np.log(values[values > 0]), False))
    if not len(values):
        return np.array([0.0, 1.0])
    low, high = values.min(), values.max()
    count = int(np.clip(2 * len(values) ** (1 / 3), 8, 120))
    if np.array_equal(values, np.rint(values)) and max(-low, high) < 1e12:
        width = max(1, round((high - low) / count))  # each bin holds equally many integers
        return np.asarray(np.arange(low - 0.5, high + width, width))
    inner_low, inner_high = np.quantile(values, [0.002, 0.998])
    if high - low > 2 * (inner_high - inner_low) > 0:  # a long tail would squeeze all the rest
        low, high = inner_low, inner_high
    margin = 0 if high - low > 1e-12 * abs(high) else 0.01 * (abs(high) or 1)
    return np.linspace(low - margin, high + margin, count + 1)


def _draw_sampled(scene: Scene, axes: Axes, quantity: Quantity) -> str:
    if not quantity.each:
        raise UsageError(
            f"the archive holds no histogram of '{quantity.name}', nor its values; run with --histogram"
        )
    agents = min(scene.archive.agents, AGENTS) if quantity.each.has("agent") else 1
    groups = scene.groups()
    most = max(1, scene.budget(agents, most=VALUES // 8) // len(groups))
    scene.note_sample(min(most, groups[0][1].size) * len(groups), scene.grid.size)
    if scene.grid.points > len(groups):
        scene.note("all points pooled")
    samples = [scene.values(quantity, grid.sample(most), agents).ravel() for _, grid in groups]
    samples = [values[np.isfinite(values)] for values in samples]
    pooled = np.concatenate(samples)
    scene.demand_data(pooled, scene.label(quantity))
    low, high = scene.request.range or (-np.inf, np.inf)
    edges = _choose_edges(pooled[(pooled >= low) & (pooled <= high)], "x" in scene.request.log)
    for color, (label, _), values in zip(COLORS, groups, samples):
        _draw_bars(axes, edges, np.histogram(values, edges)[0].astype(float), len(values), color, label)
    outside = np.mean((pooled < edges[0]) | (pooled > edges[-1]))
    if outside > 1e-4:
        scene.note(f"{100 * outside:.2g}% outside the range")
    return scene.label(quantity)


def draw_histogram(scene: Scene) -> None:
    counted = scene.archive.histograms
    if len(scene.request.show) > 1:
        raise UsageError("a histogram shows one quantity")
    name = (scene.request.show or counted or [scene.outcomes()[0].name])[0]
    axes = scene.panels(1)[0]
    if name in counted:
        label = _draw_counted(scene, axes, name)
    else:
        label = _draw_sampled(scene, axes, scene.archive.quantity(name))
    scene.name_axis(axes, "x", label)
    scene.name_axis(axes, "y", "probability density")
    axes.set_xmargin(0.01)
