"""The results as measured: against each quantity that was varied, and against age."""

from collections.abc import Iterator
from itertools import cycle
from typing import TYPE_CHECKING

import numpy as np

from adequa.formatting import short
from adequa.records.experiment import Experiment
from adequa.report.document import TEXT_WIDTH_MM, Figure
from adequa.report.figures.style import BAND, BLUE, GREY, ORANGE, make_room, name_axes, points, wrapped
from adequa.report.view import View, cell_text
from adequa.stats.arrays import Floats, Ints

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure as Canvas

COLOURS = (BLUE, ORANGE, "#1b7a55", "#8a3f9e", "#b58900", GREY, "#2b9bd6")
MARKERS = "os^Dv<>ph*"
MOST_LINES, MOST_PANELS, MOST_BARS, MOST_TICKS = len(MARKERS), 8, 150, 7
LEGEND_MM = 32

Series = dict[str, Ints]  # the cells of each line, under its name


def measurement_figures(view: View, found: Experiment) -> Iterator[Figure]:
    """A single quantity without repeats or ages gets none: the figure of the fitted curve shows it."""
    has_bars = bool(found.cells.count.max() > 1) and len(found.mixes) <= MOST_BARS
    which = "Bars" if found.cells.count.min() > 1 else "Where a mix has repeats, bars"
    bars = f" {which} reach one standard deviation to each side of a mean." * has_bars
    factors = [name for name in found.varied if name in found.settings.labels]
    lined, series = _series(found, [found.age] if found.age else [], factors)
    panels = [name for name in found.varied if name not in lined][:MOST_PANELS] or found.varied[:1]
    if panels[:1] and panels[0] in lined:
        lined, series = _series(found, [found.age] if found.age else [], [])
    if len(panels) > 1 or (panels and (has_bars or lined)):
        against = view.titled(panels[0]) if len(panels) == 1 else "each quantity that was varied"
        others = " The other quantities differ from point to point." * (len(panels) > 1)
        if any(_has_means(found, name, series) for name in panels):
            others += " A line joins the means of all results at each level."
        caption = f"{view.axis('Measured')} against {against}.{others}{bars}"
        yield _figure(view, found, "measured", caption, panels, lined, series)
    if found.age:
        lined, series = _series(found, found.varied, [])
        each = ", with a line for each mix" if found.varied and len(found.mixes) <= MOST_BARS else ""
        caption = f"{view.axis('Measured')} against {view.titled(found.age)}{each}.{bars}"
        yield _figure(view, found, "by-age", caption, [found.age], lined, series)


def _series(found: Experiment, columns: list[str], further: list[str]) -> tuple[list[str], Series]:
    """One for each combination of the columns, and of the further ones too if that is not too many."""
    settings = found.settings
    for names in ([*further, *columns], columns) if settings.size <= MOST_BARS else ():
        keys = [
            settings.numbers[name] if name in settings.numbers else settings.labels[name].codes
            for name in names
        ]
        cells: dict[str, list[int]] = {}
        for cell in np.lexsort(keys[::-1]).tolist() if keys else ():
            cells.setdefault(", ".join(cell_text(settings, name, cell) for name in names), []).append(cell)
        if 1 < len(cells) <= MOST_LINES:
            return names, {name: np.array(own) for name, own in cells.items()}
    return [], {"": np.arange(settings.size)}


def _figure(
    view: View,
    found: Experiment,
    label: str,
    caption: str,
    panels: list[str],
    lined: list[str],
    series: Series,
) -> Figure:
    across = len(panels) if len(panels) <= (3 if lined else 5) else 3 if lined or len(panels) < 7 else 4
    down, legend = -(-len(panels) // across), LEGEND_MM * bool(lined)
    size = (112 + legend, 66) if len(panels) == 1 else (TEXT_WIDTH_MM, max(50 * down, 62 * bool(lined)))
    room = ((size[0] - 20 - legend) / across - 6, 48 if len(panels) == 1 else 34)

    def draw(canvas: "Canvas") -> None:
        every = list(canvas.subplots(down, across, sharey=True, squeeze=False).flat)
        for index, (axes, name) in enumerate(zip(every, panels, strict=False)):
            _panel(axes, found, name, series, room[0])
            name_axes(axes, view.plotted(name), "" if index % across else view.plotted_response, room)
        for axes in every[len(panels) :]:
            axes.remove()
        if lined:
            title = wrapped(", ".join(map(view.plotted, lined)), LEGEND_MM - 4)
            every[across - 1].legend(
                title=title, title_fontsize=8, loc="upper left", bbox_to_anchor=(1, 1), labelspacing=0.25
            )
        make_room(canvas, across, down, right=4 + legend)

    return Figure(view.label(label), caption, caption.partition(". ")[0], size, draw)


def _panel(axes: "Axes", found: Experiment, name: str, series: Series, room: float) -> None:
    settings, cells = found.settings, found.cells
    if name in settings.labels:
        codes, places = np.unique(settings.labels[name].codes, return_inverse=True)
        step, x = 1 + len(codes) // MOST_TICKS, places.astype(float)
        texts = [settings.labels[name].levels[code] for code in codes[::step]]
        axes.set_xticks(
            range(0, len(codes), step), [wrapped(own, max(room / len(texts), 4), 1) for own in texts]
        )
        axes.set_xlim(-0.5, len(codes) - 0.5)
    else:
        x = settings.numbers[name]
        levels = np.unique(x)
        # The tested values make the best ticks, where their labels have room.
        needed = 1.5 * (1 + max(len(short(level, 4)) for level in levels[:MOST_TICKS]))
        if len(levels) <= MOST_TICKS and np.diff(levels).min() / np.ptp(levels) * room * 0.9 > needed:
            axes.set_xticks(levels, [short(level, 4) for level in levels])
    if len(x) > MOST_BARS:
        points(axes, x, cells.mean)
        return
    if name == found.age and found.varied and len(series) == 1:  # too many mixes for a legend
        for mix in np.unique(found.mixes):
            axes.plot(x[found.mixes == mix], cells.mean[found.mixes == mix], color=BAND, lw=0.6)
    for (label, own), colour, marker in zip(series.items(), cycle(COLOURS), MARKERS):
        own = own[np.argsort(x[own], kind="stable")]
        if _has_means(found, name, series):
            axes.plot(x[own], found.level_means[name][own], color=colour if len(series) > 1 else ORANGE, lw=1)
        look = "-" if _is_a_path(found, name, own) else "none"
        label = wrapped(label, LEGEND_MM - 11, 1)
        axes.plot(x[own], cells.mean[own], marker=marker, ls=look, lw=0.9, ms=3.4, color=colour, label=label)
        _bars(axes, x[own], cells.mean[own], cells.sd[own], colour)


def _is_a_path(found: Experiment, name: str, cells: Ints) -> bool:
    """Whether a line may join these cells: no other quantity goes up and down along it."""
    numbers = found.settings.numbers
    if name not in numbers or len(np.unique(numbers[name][cells])) < len(cells):
        return False
    ordered = cells[np.argsort(numbers[name][cells])]
    steps = [np.diff(numbers[own][ordered]) for own in found.varied if own in numbers]
    return all(np.all(own >= 0) or np.all(own <= 0) for own in steps)


def _has_means(found: Experiment, name: str, series: Series) -> bool:
    """Whether lines run through the mean at each level, as none can join the points themselves."""
    if name not in found.level_means or len(found.mixes) > MOST_BARS:
        return False
    is_by_age = len(series) == (len(np.unique(found.settings.numbers[found.age])) if found.age else 1)
    return is_by_age and not any(_is_a_path(found, name, cells) for cells in series.values())


def _bars(axes: "Axes", x: Floats, mean: Floats, sd: Floats, colour: str) -> None:
    if np.isfinite(sd).any():
        # One line with gaps, whose markers are the caps: a tenth of the time of `errorbar`.
        ends = np.column_stack([mean - sd, mean + sd, np.full(len(x), np.nan)]).ravel()
        axes.plot(np.repeat(x, 3), ends, marker="_", ms=4, mew=0.6, lw=0.6, color=colour)
