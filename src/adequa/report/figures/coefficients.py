"""The coefficients' confidence intervals, on one scale."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from adequa.formatting import short
from adequa.report.document import TEXT_WIDTH_MM, Figure
from adequa.report.figures.style import BLUE, GREY, make_room, name_axes, wrapped
from adequa.report.formats.measure import text_width
from adequa.report.view import ModelView

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas

MOST_TERMS = 48
MM_PER_LINE, MM_PER_EM = 3.4, 2.82  # of 8 pt type


def coefficient_intervals(shown: ModelView) -> Iterator[Figure]:
    model = shown.model
    terms = {
        name: t
        for name, each in model.coefficients.items()
        if each.role != "intercept" and (t := each.t_coded) is not None
    }
    if not terms:
        return
    labels = [wrapped(shown.term(name), 85, most_lines=2) for name in terms]
    lines = 2.6 if any("\n" in label for label in labels) else 1
    labels = labels[: int(MOST_TERMS / lines)]
    centres = np.array(list(terms.values()))[: len(labels)]
    reach = np.array([model.coefficients[name].t_coded_critical for name in terms])[: len(labels)]

    def draw(canvas: "Canvas") -> None:
        axes, places, clear = canvas.subplots(), np.arange(len(labels)), np.abs(centres) > reach
        axes.axvline(0, color=GREY, lw=0.7)
        axes.hlines(places, centres - reach, centres + reach, color=BLUE, lw=1.1)
        axes.plot(centres[clear], places[clear], "o", color=BLUE, ms=3.6)
        axes.plot(centres[~clear], places[~clear], "o", mec=BLUE, mfc="white", ms=3.6)
        name_axes(axes, "Coefficient, in its own standard errors", "", (90, 60))
        axes.set_yticks(places, labels)
        axes.tick_params(axis="y", length=0)
        axes.set_ylim(len(labels) - 0.4, -0.6)
        widest = max(text_width(line) for label in labels for line in label.splitlines())
        make_room(canvas, top=1, ticks=2 + widest * MM_PER_EM)

    confidence = short(100 * (1 - shown.view.results.levels.term_alpha), 5)
    capped = f" Only the first {len(labels)} terms are drawn." if len(labels) < len(terms) else ""
    yield Figure(
        shown.label("intervals"),
        f"The {confidence}% intervals of the deciding tests. An open point's interval includes zero.{capped}",
        "Each coefficient's confidence interval, in units of its standard error",
        (TEXT_WIDTH_MM, 15 + max(len(labels) * MM_PER_LINE * lines, min(len(labels) * 6, 36))),
        draw,
    )
