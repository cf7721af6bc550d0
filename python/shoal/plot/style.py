"""The look of the pictures."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm, Normalize
from matplotlib.figure import Figure

from .rows import Floats

# After Okabe and Ito's palette for colour-blind readers. Red is kept for failures.
COLORS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#333333")
FAILED = "#d7191c"
INK = "#14213d"
MISSING = "#e4e4e4"

SETTINGS: dict[Any, Any] = {
    "font.size": 9.5,
    "figure.constrained_layout.h_pad": 0.07,
    "figure.constrained_layout.w_pad": 0.07,
    "text.usetex": False,
    "axes.linewidth": 0.7,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.use_mathtext": True,
    "axes.formatter.limits": (-3, 5),
    "xtick.labelsize": 8.5,
    "ytick.labelsize": 8.5,
    "xtick.major.width": 0.7,
    "ytick.major.width": 0.7,
    "lines.linewidth": 1.3,
    "legend.fontsize": 8,
    "legend.frameon": False,
    "legend.borderpad": 0,
    "legend.borderaxespad": 0,
    "legend.columnspacing": 1.0,
    "legend.handlelength": 1.4,
    "legend.handletextpad": 0.5,
    "agg.path.chunksize": 20000,
    "pdf.fonttype": 42,  # journals refuse Type 3 fonts
    "svg.fonttype": "none",
    "svg.hashsalt": "shoal",
}


def plain(text: str) -> str:
    """Keeps matplotlib from reading a user's text as mathematics, or as a hidden label."""
    text = "".join(letter if letter.isprintable() else "?" for letter in text).replace("$", r"\$")
    return " " + text if text.startswith("_") else text


def log_tick_settings(figure: Figure) -> dict[Any, Any]:
    """Log axes get plain numbers if all those are short, and else powers of ten throughout."""
    scales = [axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis) if axis.get_scale() == "log"]
    short = all(1e-4 < end < 1e4 for axis in scales for end in axis.get_view_interval())
    return {"axes.formatter.min_exponent": 5 if short else 0}


def color_scale(values: Floats, log: bool) -> Normalize:
    usable = values[np.isfinite(values) & ((values > 0) | (not log))]
    low, high = (usable.min(), usable.max()) if len(usable) else (1, 10)
    return LogNorm(low, high) if log else Normalize(low, high)


def scatter(axes: Axes, x: Floats, y: Floats, color: str = INK) -> None:
    """Dots that get smaller and fainter as they get more, so that their density shows."""
    count = max(1, int(np.isfinite(y).sum()))
    size = float(np.clip(60 / count**0.4, 0.45, 4))
    alpha = float(np.clip((3e4 / count) ** 0.55, 0.08, 0.9))
    axes.plot(x, y, "o", ms=size, mew=0, color=color, alpha=alpha, rasterized=count > 5000)


def mark_failures(axes: Axes, x: Floats, y: Floats) -> None:
    """Crosses, which do not stretch the axes; one beyond them sits on their edge."""
    if len(x):
        limits = axes.get_xlim(), axes.get_ylim()
        x = np.clip(np.nan_to_num(x, nan=np.inf), *sorted(limits[0]))
        y = np.clip(np.nan_to_num(y, nan=np.inf), *sorted(limits[1]))
        axes.plot(x, y, "x", ms=4, mew=0.9, color=FAILED, label="failed", zorder=5, clip_on=False)
        axes.set(xlim=limits[0], ylim=limits[1])
