"""Pictures of where orbits go: a bifurcation diagram, and a phase portrait."""

from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes

from .._errors import UsageError
from .archive import Quantity, Source
from .request import unknown
from .rows import Floats, spread
from .scene import Scene
from .series import add_key, draw_lines, read_paths, thinned_times
from .style import COLORS, mark_failures, plain, scatter

DOTS = 2_000_000
ORBITS = 24
ORBIT_TIMES = 100_000


def _records(scene: Scene, wanted: int) -> list[tuple[str, Source]]:
    """The named columns of an event's records, or else the first that the event leaves free."""
    archive = scene.archive
    event = scene.request.event or archive.recorded[0]
    if event not in archive.recorded:
        raise unknown("recorded event", event, archive.recorded)
    dataset = archive.file["events"][event]["state"]
    columns = {name: Source(dataset, i) for i, name in enumerate(archive.labels(dataset))}
    for name in scene.request.show:
        if name not in columns:
            raise unknown("recorded state", name, columns)
    scene.note(f"at the event '{event}'")
    if scene.request.show:
        return [(name, columns[name]) for name in scene.request.show]
    probe = scene.grid.sample(64)
    widths = {
        name: np.nan_to_num(np.nanstd(archive.read(column, probe)))
        for name, column in list(columns.items())[:8]
    }
    free = sorted(widths, key=lambda name: bool(widths[name] <= 1e-6 * max(widths.values())))
    return [(name, columns[name]) for name in free[:wanted]]


def _saved(scene: Scene, wanted: int) -> list[Quantity]:
    components = scene.archive.with_role("component")
    quantities = scene.shown(lambda: components[:wanted])
    if not quantities or not all(quantity.each for quantity in quantities):
        raise UsageError("this picture needs each trajectory's states, which the run did not keep")
    return quantities


def draw_bifurcation(scene: Scene) -> None:
    name = scene.choose_input(scene.request.x, "bifurcation diagram")
    if scene.grid.sweep(name):  # other initial states stay, since they reveal other attractors
        scene.hold_others(name, *scene.archive.quantities)
    count = len(scene.archive.times)
    late = slice(max(count // 2, count - 1000), count)
    if scene.archive.recorded or scene.request.event:
        sources = _records(scene, 1)
    else:
        sources = [(each.name, each.each) for each in _saved(scene, 1) if each.each]
        scene.note(f"saves from t = {scene.archive.times[late][0]:.6g}")
    panels = scene.panels(len(sources))
    for axes, (label, source) in zip(panels, sources):
        each = scene.archive.read(source, scene.grid.sample(1), late).size
        chosen = scene.sample(scene.budget(most=max(1, DOTS // each)))
        y = scene.archive.read(source, chosen, late).reshape(len(chosen), -1)
        x = scene.input_values(name, chosen)
        scene.demand_data(y, label)
        scatter(axes, np.repeat(x, y.shape[1]), y.ravel())
        scene.name_axis(axes, "y", scene.called(label))
        scene.mark_failures_along(axes, name)
        axes.set_xmargin(0.005)
    scene.name_axis(panels[-1], "x", scene.input_label(name), x)


def _last_finite(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    last = np.arange(len(x)), np.maximum(np.isfinite(x + y).sum(axis=1) - 1, 0)
    return x[last], y[last]


def _draw_orbits(scene: Scene, axes: Axes, pair: list[Quantity]) -> None:
    times, groups = thinned_times(scene, ORBIT_TIMES), scene.groups()
    if len(groups) > 1:
        most = max(1, scene.budget(most=ORBITS) // len(groups))
        scene.note_sample(min(most, scene.grid.repeat.count), scene.grid.repeat.count, "repeats")
        for color, (label, grid) in zip(COLORS, groups):
            x, y = (read_paths(scene, each, grid.sample(most), times, 1)[1] for each in pair)
            axes.plot(x.T, y.T, color=color, lw=0.8)[0].set_label(plain(label))
    else:
        chosen = scene.grid.sample(100 * scene.budget(most=ORBITS))
        chosen = chosen[spread(0, len(chosen), scene.budget(most=ORBITS))]
        scene.note_sample(len(chosen), scene.grid.size)
        agents = max(1, ORBITS // len(chosen))
        (owners, x), (_, y) = (read_paths(scene, each, chosen, times, agents) for each in pair)
        add_key(scene, [axes], draw_lines(scene, axes, owners, x, y, len(owners) > ORBITS // 2))
    failed = scene.archive.failures(scene.grid, 200)
    if len(failed):
        mark_failures(axes, *_last_finite(*(read_paths(scene, each, failed, times, 1)[1] for each in pair)))


def draw_phase(scene: Scene) -> None:
    """Orbits; with --event, a section; with one save time or --at, where the ensemble is."""
    archive, request = scene.archive, scene.request
    section = request.event or (archive.recorded and len(archive.times) == 1)
    records, pair = (_records(scene, 2), []) if section else ([], _saved(scene, 2))
    names = [name for name, _ in records] + [quantity.name for quantity in pair]
    if len(names) != 2:
        raise UsageError("a phase portrait needs two quantities, as in --show x,y")
    axes = scene.panels(1)[0]
    if not request.size:
        scene.figure.set_size_inches(5.4, 4.6)
    orbits = not section and request.at is None and len(archive.times) > 1 and all(q.timed for q in pair)
    labels = (
        [*map(scene.called, names)] if section or orbits else [scene.label(quantity) for quantity in pair]
    )
    scene.name_axis(axes, "x", labels[0])
    scene.name_axis(axes, "y", labels[1])
    if orbits:
        _draw_orbits(scene, axes, pair)
        return
    if section:
        chosen = scene.sample(scene.budget(2 * records[0][1].dataset.shape[1]))
        x, y = (archive.read(source, chosen) for _, source in records)
    else:
        agents = min(archive.agents, 10_000)
        chosen = scene.sample(scene.budget(8 * agents))
        x, y = np.broadcast_arrays(*(scene.values(each, chosen, agents) for each in pair))
    scene.demand_data(x + y, " and ".join(labels))
    scatter(axes, x.ravel(), y.ravel())
