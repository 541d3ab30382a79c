"""The Pareto chart: the terms in the order of their effects."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from adequa.errors import listing
from adequa.expressions.syntax import columns_in
from adequa.formatting import short
from adequa.report.document import Figure
from adequa.report.figures.style import BLUE, ORANGE, legend_below, make_room, name_axes, wrapped
from adequa.report.formats.measure import text_width
from adequa.report.view import ModelView

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas

FEWEST_TERMS, MOST_TERMS = 3, 30
MM_PER_BAR, MM_PER_EM = 4.2, 2.82  # of 8 pt type


def pareto_chart(shown: ModelView) -> Iterator[Figure]:
    """Of the t values that decide, which are those of the table of coefficients."""
    terms = [
        (name, t, each.t_coded_critical or np.nan)
        for name, each in shown.coefficients.items()
        if each.role != "intercept" and (t := each.t_coded) is not None
    ]
    if len(terms) < (2 if shown.detail.coded else FEWEST_TERMS):
        return
    drawn = sorted(terms, key=lambda term: -np.float32(abs(term[1])))[:MOST_TERMS]
    labels = [wrapped(name, 60, most_lines=1) for name, _, _ in drawn]
    t, critical = np.array([term[1:] for term in drawn]).T

    def draw(canvas: "Canvas") -> None:
        axes, places = canvas.subplots(), np.arange(len(labels))
        for rows, fill, label in ((t >= 0, BLUE, "Positive"), (t < 0, "white", "Negative")):
            if rows.any():
                axes.barh(places[rows], np.abs(t[rows]), 0.68, color=fill, ec=BLUE, lw=0.7, label=label)
        axes.vlines(critical, places - 0.5, places + 0.5, color=ORANGE, lw=1.3, label="Critical t")
        name_axes(axes, "Size of t", "", (80, 60))
        axes.set_yticks(places, labels)
        axes.tick_params(axis="y", length=0)
        axes.set_ylim(len(labels) - 0.4, -0.6)
        legend_below(canvas, axes)
        make_room(canvas, top=1, ticks=2 + max(map(text_width, labels)) * MM_PER_EM)

    is_centred = any(each.role == "contained" for each in shown.coefficients.values())
    units = ", in coded units" if shown.detail.coded else ", at the centre of the data" * is_centred
    codings = shown.detail.coded.codings if shown.detail.coded else []
    letters = [f"{own.letter} for {shown.sentence(columns_in(own.expression)[0][0])}" for own in codings]
    units += f": {listing(letters)}" * (0 < len(letters) <= 6)
    capped = f" Only the {len(drawn)} largest are drawn." if len(drawn) < len(terms) else ""
    yield Figure(
        shown.label("pareto"),
        f"Pareto chart of the effects{units}. A bar that passes the line is significant at α = "
        f"{short(shown.view.results.levels.term_alpha, 3)}.{capped}",
        "The size of each term's t value, the largest first",
        (130, 20 + len(labels) * MM_PER_BAR),
        draw,
    )
