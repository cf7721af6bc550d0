"""Chooses the kind of picture, has it drawn, captions it and saves it."""

from __future__ import annotations

import io
import os
import textwrap
import warnings
from pathlib import Path

import matplotlib as mpl
import numpy as np
from matplotlib.figure import Figure
from matplotlib.transforms import ScaledTranslation

from .._errors import Error, UsageError
from .archive import FAILURES, FIRST_FAILURE, PENDING, SUCCESS, Archive, open_file
from .data import same_id
from .histogram import draw_histogram
from .observed import draw_observed
from .orbits import draw_bifurcation, draw_phase
from .request import Request, unknown
from .response import draw_map, draw_response
from .scene import FEW, Scene
from .series import draw_population, draw_trajectories
from .style import SETTINGS, log_tick_settings, plain

# Each kind, with the options that only some kinds take.
KINDS = {
    "trajectories": (draw_trajectories, ("data",)),
    "observed": (draw_observed, ("data",)),
    "population": (draw_population, ()),
    "response": (draw_response, ("x", "at")),
    "map": (draw_map, ("x", "y", "at")),
    "bifurcation": (draw_bifurcation, ("x", "event")),
    "histogram": (draw_histogram, ("at",)),
    "phase": (draw_phase, ("at", "event")),
}


def choose_kind(scene: Scene) -> str:
    """The first rule that holds: what the request implies, then what the run was made for."""
    archive, request = scene.archive, scene.request
    counted = [name for name in archive.histograms if name in (request.show or [name])]
    observed = "observed" in archive.file and request.at is None and not request.x and not request.y
    observed = observed and set(request.show) <= set(archive.observed_names())
    if request.data:
        return "observed" if observed and len(archive.times) == 1 else "trajectories"
    if observed and not set(request.show) <= set(archive.quantities):
        return "observed"
    shown = [] if counted else [archive.quantity(name) for name in request.show]
    inputs = scene.varying_inputs()
    long_sweeps = [axis for axis in scene.grid.varying if axis.scale is not None and axis.count > FEW]
    timed = len(archive.times) > 1 and request.at is None and not request.x
    timed = timed and all(quantity.timed for quantity in shown)
    recorded = (request.event or archive.recorded) and request.at is None
    recorded = recorded and all(quantity.role == "component" for quantity in shown)
    fitted = archive.misfits and not (len(archive.ids) and scene.grid.axes[0].count > 1)  # one id's
    summarised = not shown and (archive.with_role("summary") or fitted)
    rules = [
        ("map", request.y),
        ("histogram", counted and not request.x and not request.event and len(request.show) < 2),
        (
            "population",
            timed and archive.with_role("population") and all(q.role == "population" for q in shown),
        ),
        ("map", len(long_sweeps) > 1 and len(shown) < 2 and not request.x and not request.event),
        ("bifurcation", recorded and (request.x or (inputs and scene.grid.points > FEW))),
        ("phase", request.event),
        ("response", summarised and inputs and (long_sweeps or not timed)),
        ("trajectories", timed),
        ("observed", observed and not recorded),
        ("phase", recorded and len(archive.with_role("component")) > 1 and len(shown) != 1),
        ("response", request.x or inputs),
        ("histogram", scene.grid.size * archive.agents > 1 or not all(q.timed for q in shown)),
        ("trajectories", True),
    ]
    return next(kind for kind, holds in rules if holds)


def _hold_id(scene: Scene, text: str) -> None:
    axis = scene.grid.axes[0]
    ids = scene.archive.ids[axis.first : axis.first + axis.count]
    rows = np.flatnonzero(ids == same_id(text))
    if not len(rows):
        raise unknown("id", text, ids[:1000].tolist())
    scene.hold(axis, axis.first + int(rows[0]))


def _apply_where(scene: Scene) -> None:
    for name, value in scene.request.where:
        if name == "id" and len(scene.archive.ids) and not scene.grid.sweep("id"):
            _hold_id(scene, str(value))
            continue
        axes = {a.name: a for a in scene.grid.axes[:-1] if a.length > 1 or a.scale is not None}
        if name not in axes:
            raise unknown("sweep", name, axes)
        scene.hold(axes[name], axes[name].nearest(float(value)))


def _note_statuses(scene: Scene) -> None:
    tally = scene.archive.tally
    causes = [cause for cause, count in zip(FAILURES, tally[FIRST_FAILURE:]) if count]
    if causes:
        scene.note(f"{sum(tally[FIRST_FAILURE:]):,} of {sum(tally[SUCCESS:]):,} failed ({', '.join(causes)})")
    if tally[PENDING]:
        scene.note(f"unfinished: {100 * sum(tally[SUCCESS:]) // sum(tally)}% done")
    if int(scene.archive.attribute("shards")) > 1:
        scene.note(f"shard {scene.archive.attribute('shard')}/{scene.archive.attribute('shards')}")


def _add_legend(figure: Figure, title: str, above: float) -> float:
    """Above the axes, where it hides no data: beside the title if it fits. Returns the title's height."""
    top = figure.axes[0]
    labels = top.get_legend_handles_labels()[1]
    if not labels:
        return above
    room = 72 * (figure.get_figwidth() - (1.3 if figure.axes[-1].get_label() == "<colorbar>" else 0.6))
    widths = [4.6 * len(label) + 24 for label in labels]  # in points
    beside = sum(widths) + 7.5 * len(title) + 10 <= room
    columns = len(labels) if sum(widths) <= room else max(1, int(room // max(widths)))
    top.legend(
        loc="lower right" if beside else "lower left",
        bbox_to_anchor=(float(beside), 1),
        bbox_transform=top.transAxes + ScaledTranslation(0, above / 72, figure.dpi_scale_trans),
        ncol=columns,
    )
    return above if beside else above + 12 * -(-len(labels) // columns)


def _caption(scene: Scene) -> None:
    top, title = scene.figure.axes[0], scene.request.title
    if title is None:
        title = Path(scene.archive.attribute("model")).stem
    _note_statuses(scene)
    lines = textwrap.wrap("; ".join(scene.notes), int(17 * (scene.figure.get_figwidth() - 1)))
    top.set_title("\n".join(map(plain, lines)), loc="left", fontsize=7.5, color="#555555")
    above = _add_legend(scene.figure, title, 6 + 10.5 * len(lines))
    if title:
        looks = {"size": 10.5, "weight": "bold", "va": "bottom"}
        top.annotate(plain(title), (0, 1), (0, above), "axes fraction", "offset points", **looks)


def _save(figure: Figure, request: Request) -> None:
    """A picture under its final name is whole, and has the same bytes each time."""
    kind = request.output.suffix.lower()[1:]
    undated = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}[kind]
    picture = io.BytesIO()
    with mpl.rc_context(log_tick_settings(figure)):
        figure.savefig(picture, format=kind, dpi=request.dpi, metadata=undated)
    partial = request.output.with_name(f"{request.output.name}.{os.getpid()}.partial")
    try:
        try:
            partial.write_bytes(picture.getvalue())
            partial.replace(request.output)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise Error(f"cannot write {request.output}: {error.strerror}") from error


def _apply_range(scene: Scene, kind: str, low: float, high: float) -> None:
    panels = [axes for axes in scene.figure.axes if axes.get_label() != "<colorbar>"]
    if low <= 0 and {"map": "color", "histogram": "x"}.get(kind, "y") in scene.request.log:
        raise UsageError("--range must be positive on a log scale")
    for axes in panels:
        if kind == "map":
            axes.collections[0].set_clim(low, high)
        elif kind == "histogram":
            axes.set_xlim(low, high)
        else:
            axes.set_ylim(low, high)


def compose(request: Request, archive: Archive) -> tuple[str, Figure]:
    if request.colormap not in mpl.colormaps:
        raise unknown("colormap", request.colormap, mpl.colormaps)
    names = [
        "t",
        "row",
        "id",
        *archive.observed_names(),
        *archive.quantities,
        *archive.inputs,
        *archive.histograms,
    ]
    for name, _ in request.label:
        if name not in names:
            raise unknown("name", name, names)
    figure = Figure(figsize=request.size or (6.4, 4), layout="constrained")
    scene = Scene(request, archive, archive.grid, figure)
    _apply_where(scene)
    kind = request.kind or choose_kind(scene)
    draw_kind, options = KINDS[kind]
    for option in ("x", "y", "at", "event", "data"):
        if getattr(request, option) is not None and option not in options:
            dashes = "-" if len(option) == 1 else "--"
            raise UsageError(f"{dashes}{option} does not apply to --kind {kind}")
    draw_kind(scene)
    if request.range:
        _apply_range(scene, kind, *request.range)
    _caption(scene)
    figure.align_ylabels()
    return kind, figure


def draw(request: Request) -> str:
    """Writes the picture, and returns its kind."""
    with warnings.catch_warnings(), mpl.rc_context(SETTINGS), open_file(request.file) as file:
        warnings.simplefilter("ignore", RuntimeWarning)  # means of nothing are NaN, as intended
        warnings.simplefilter("ignore", UserWarning)
        try:
            kind, figure = compose(request, Archive(file))
            _save(figure, request)
        except UsageError:  # it is a ValueError too
            raise
        except (KeyError, OSError, ValueError, OverflowError) as error:
            raise Error(f"cannot draw {request.file}: {error}") from error
    return kind
