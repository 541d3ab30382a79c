"""The look that all figures share. Shape and line style carry the meaning, so greyscale loses nothing."""

import textwrap
from typing import TYPE_CHECKING, Any

import numpy as np

from adequa.stats.arrays import Floats, Mask

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure as Canvas

BLUE, ORANGE, GREY, PALE, BAND = "#14507d", "#d55e00", "#666666", "#e4e4e4", "#b4cde1"
MOST_VECTOR_POINTS = 500
MOST_POINTS = 5000
MM_PER_INCH, MM_PER_CHARACTER, MM_PER_DIGIT, MM_PER_LINE = 25.4, 1.55, 1.4, 4.9

SETTINGS: dict[str, Any] = {
    "font.family": ["STIXGeneral", "DejaVu Sans"],
    "font.size": 9,
    "text.parse_math": False,  # a $ in a header is a dollar
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "axes.formatter.limits": (-3, 6),
    "axes.formatter.offset_threshold": 5,
    "xtick.labelsize": 8,
    "ytick.labelsize": 8,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "lines.linewidth": 1.1,
    "legend.frameon": False,
    "legend.fontsize": 8,
    "legend.handlelength": 1.8,
    "legend.columnspacing": 1.2,
    "hatch.linewidth": 0.4,
    "hatch.color": GREY,
    "svg.hashsalt": "adequa",
    "pdf.fonttype": 42,
}


def wrapped(text: str, room_mm: float, most_lines: int = 3) -> str:
    return textwrap.fill(text, int(room_mm / MM_PER_CHARACTER), max_lines=most_lines, placeholder="…")


def name_axes(axes: "Axes", x: str, y: str, room_mm: tuple[float, float]) -> None:
    from matplotlib.ticker import MaxNLocator

    axes.set_xlabel(wrapped(x, room_mm[0]))
    axes.set_ylabel(wrapped(y, room_mm[1], most_lines=4))
    for axis, room in zip((axes.xaxis, axes.yaxis), room_mm, strict=True):
        if isinstance(locator := axis.get_major_locator(), MaxNLocator):
            locator.set_params(nbins=max(5, min(7, int(room / 10))), steps=[1, 2, 5, 10], min_n_ticks=3)
    if isinstance(locator := axes.xaxis.get_major_locator(), MaxNLocator):
        low, high = sorted(axes.get_xlim())
        ticks = [tick for tick in locator.tick_values(low, high) if low <= tick <= high]
        needed_mm = 1.5 + MM_PER_DIGIT * max((len(f"{tick:g}") for tick in ticks), default=0)
        if len(ticks) > 1 and needed_mm > 0.9 * room_mm[0] * (ticks[1] - ticks[0]) / (high - low):
            locator.set_params(nbins=max(int(0.9 * room_mm[0] / needed_mm), 2), min_n_ticks=2)


def legend_below(canvas: "Canvas", axes: "Axes") -> None:
    canvas.legend(
        *axes.get_legend_handles_labels(), loc="lower center", ncols=4, borderaxespad=0.1, borderpad=0
    )


def make_room(
    canvas: "Canvas", across: int = 1, down: int = 1, top: float = 4, right: float = 4, ticks: float = 11
) -> None:
    """Sets margins, in mm, that hold the labels. Matplotlib's layout engines take twice as long."""
    width, height = canvas.get_size_inches() * MM_PER_INCH
    x_lines = max(len(axes.get_xlabel().splitlines()) for axes in canvas.axes)
    y_lines = [len(axes.get_ylabel().splitlines()) for axes in canvas.axes]
    left, below = ticks + 1 + MM_PER_LINE * max(y_lines), 6.5 + MM_PER_LINE * x_lines
    bottom = below + 5 * len(canvas.legends)
    gap_across, gap_down = left + 3 if all(y_lines) else 7, below + 4
    panel_width = (width - left - right - gap_across * (across - 1)) / across
    panel_height = (height - top - bottom - gap_down * (down - 1)) / down
    canvas.subplots_adjust(
        left / width,
        bottom / height,
        1 - right / width,
        1 - top / height,
        gap_across / panel_width,
        gap_down / panel_height,
    )


def points(axes: "Axes", x: Floats, y: Floats, flagged: Mask | None = None, label: str | None = None) -> None:
    """The observations, with any flagged ones ringed."""
    n = len(x)
    size, opacity = (3.6, 1.0) if n <= 60 else (2.6, 0.7) if n <= 300 else (1.8, 0.5)
    shown = _distinguishable(x, y) if n > MOST_POINTS else slice(None)
    axes.plot(
        x[shown],
        y[shown],
        "o",
        color=BLUE,
        ms=size,
        mew=0,
        alpha=opacity,
        rasterized=n > MOST_VECTOR_POINTS,
        label=label,
        zorder=3,
    )
    if flagged is not None and flagged.any():
        ringed = np.flatnonzero(flagged)[:MOST_VECTOR_POINTS]
        axes.plot(x[ringed], y[ringed], "o", mec=ORANGE, mfc="none", ms=7.5, mew=1, zorder=4)


def _distinguishable(x: Floats, y: Floats, cells: int = 250) -> Any:
    """One point from each occupied cell of a fine grid: the cloud keeps its shape and every stray point."""
    usable = np.flatnonzero(np.isfinite(x) & np.isfinite(y))
    if not len(usable):
        return usable
    place = [
        ((v[usable] - v[usable].min()) * ((cells - 1) / (np.ptp(v[usable]) or 1))).astype(np.int64)
        for v in (x, y)
    ]
    chosen = np.full(cells * cells, -1)
    chosen[place[0] * cells + place[1]] = usable
    return chosen[chosen >= 0]
