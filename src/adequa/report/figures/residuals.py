"""The four plots of the residuals."""

from typing import TYPE_CHECKING

import numpy as np

from adequa.formatting import raised
from adequa.report.document import TEXT_WIDTH_MM, Figure
from adequa.report.figures.style import GREY, make_room, name_axes, points
from adequa.report.view import ModelView

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure as Canvas


def residual_plots(shown: ModelView) -> Figure:
    rows, model, unit = shown.detail.rows, shown.model, shown.view.results.response.unit
    residual = f"Residual ({raised(unit)})" if unit and not model.spec.transform else "Residual"

    grid, room, height = ((1, 3), (38, 36), 54) if rows.cook is None else ((2, 2), (64, 32), 90)

    def draw(canvas: "Canvas") -> None:
        by_fit, quantiles, by_row, *more = canvas.subplots(*grid).flat
        points(by_fit, rows.fitted, rows.whitened, rows.flagged)
        name_axes(
            by_fit,
            f"(a) Fitted {model.spec.scale.words}"
            if model.spec.transform
            else shown.view.plotted_axis("(a) Fitted"),
            residual,
            room,
        )
        order = np.argsort(rows.whitened, kind="stable")
        points(quantiles, rows.normal_quantiles, rows.whitened[order], rows.flagged[order])
        ends = rows.normal_quantiles[[0, -1]]
        quantiles.plot(ends, ends * rows.whitened.std() + rows.whitened.mean(), color=GREY, lw=0.7)
        name_axes(quantiles, "(b) Normal quantile", residual, room)
        points(by_row, shown.view.observations.rows.astype(float), rows.whitened, rows.flagged)
        name_axes(by_row, "(c) Row in the file", residual, room)
        by_row.locator_params(axis="x", integer=True)
        for axes in (by_fit, by_row):
            axes.axhline(0, color=GREY, lw=0.7)
        for axes in more:
            _influence(axes, shown, room)
        make_room(canvas, grid[1], grid[0])

    influence = " Points high up in (d) steer the fit." if rows.cook is not None else ""
    adjusted = " The residuals are those that are tested: weighted, and less any batch effect." * bool(
        model.textbook
    )
    if model.spec.transform:
        adjusted += f" They are on the scale of the fit, the {model.spec.scale.words} of the result."
    return Figure(
        shown.label("residual-plots"),
        "Residual plots. A sound model shows no pattern in (a) or (c), and follows the line in "
        f"(b).{influence}{adjusted}",
        "Residuals against the fitted values, normal quantiles and row order, and Cook's distance against "
        "leverage",
        (TEXT_WIDTH_MM, height),
        draw,
    )


def _influence(axes: "Axes", shown: ModelView, room: tuple[float, float]) -> None:
    rows, model = shown.detail.rows, shown.model
    assert rows.leverage is not None and rows.cook is not None
    points(axes, rows.leverage, rows.cook, rows.flagged)
    for place in np.unique(rows.leverage[np.isnan(rows.cook)].round(6)):
        axes.axvline(place, color=GREY, lw=0.7, ls=":")
    if (limit := model.tests["cook"].critical) and (model.tests["cook"].statistic or 0) > limit / 2:
        axes.axhline(limit, color=GREY, lw=0.7, ls="--")
    axes.update_datalim([(0, 0)])
    name_axes(axes, "(d) Leverage", "Cook's distance", room)
