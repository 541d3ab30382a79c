"""Measured against predicted values, for the fitted and the control rows."""

from typing import TYPE_CHECKING

import numpy as np

from adequa.report.document import TEXT_WIDTH_MM, Figure
from adequa.report.figures.style import (
    BLUE,
    GREY,
    MOST_VECTOR_POINTS,
    ORANGE,
    legend_below,
    make_room,
    name_axes,
    points,
)
from adequa.report.fonts import lacking
from adequa.report.view import ModelView
from adequa.stats.arrays import Ints

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas


def measured_against_predicted(shown: ModelView, size: tuple[float, float] = (100, 78)) -> Figure:
    view, rows, table = shown.view, shown.detail.rows, shown.detail.control
    control = view.part.dataset.control

    def draw(canvas: "Canvas") -> None:
        axes = canvas.subplots()
        points(axes, rows.predicted, view.observations.response, rows.flagged, "Fitted")
        if control and table:
            axes.plot(
                table.predictions.predicted,
                control.response,
                "^",
                mec=ORANGE,
                mfc="none",
                ms=4.5,
                mew=0.9,
                label="Control",
                zorder=4,
                rasterized=control.n > MOST_VECTOR_POINTS,
            )
            axes.legend(loc="upper left", handletextpad=0.1, borderpad=0)
        limits = (*axes.get_xlim(), *axes.get_ylim())
        span = min(limits), max(limits)
        axes.plot(span, span, color=GREY, lw=0.7)
        axes.set(xlim=span, ylim=span)
        name_axes(
            axes, view.plotted_axis("Predicted"), view.plotted_axis("Measured"), (size[0] - 22, size[1] - 18)
        )
        make_room(canvas)

    ringed = " Ringed points are outliers or steer the fit." if rows.flagged.any() else ""
    return Figure(
        shown.label("agreement"),
        f"Measured against predicted. The line marks perfect agreement.{ringed}",
        f"Scatter plot of measured against predicted {view.response} for the model {shown.name}",
        size,
        draw,
    )


def control_intervals(shown: ModelView, indices: Ints) -> Figure:
    view, table, control = shown.view, shown.detail.control, shown.view.part.dataset.control
    assert table and control

    def draw(canvas: "Canvas") -> None:
        axes, found, places = canvas.subplots(), table.predictions, np.arange(len(indices))
        axes.vlines(
            places, found.low[indices], found.high[indices], color=BLUE, lw=1, label="Prediction interval"
        )
        axes.plot(places, found.predicted[indices], "_", color=BLUE, ms=7, label="Predicted")
        axes.plot(places, control.response[indices], "^", mec=ORANGE, mfc="white", ms=4.5, label="Measured")
        ids = [control.ids.at(index) for index in indices] if control.ids else []
        has_ids = bool(ids) and max(map(len, ids)) <= 8 and not lacking("".join(ids))
        labels = ids if has_ids else [str(row) for row in control.rows[indices]]
        name_axes(axes, f"{'Mix' if has_ids else 'Row'}, the worst first", view.plotted_response, (150, 38))
        step = 1 + len(indices) * (1 + max(map(len, labels))) // 80
        axes.set_xticks(places[::step], labels[::step])
        legend_below(canvas, axes)
        make_room(canvas)

    return Figure(
        shown.label("control-plot"),
        "The control mixes against their prediction intervals.",
        f"Observed {view.response} of each control mix beside its prediction interval",
        (TEXT_WIDTH_MM, 56),
        draw,
    )
