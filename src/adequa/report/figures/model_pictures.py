"""Pictures of the model: a curve with its bands, and effect plots."""

from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING

import numpy as np

from adequa.formatting import short
from adequa.records.details import Picture, Trace
from adequa.report.document import TEXT_WIDTH_MM, Figure
from adequa.report.figures.style import (
    BAND,
    BLUE,
    PALE,
    legend_below,
    make_room,
    name_axes,
    points,
)
from adequa.report.view import ModelView

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure as Canvas


def effect_figures(shown: ModelView) -> Iterator[Figure]:
    """The model along each predictor, unless its contours show them all."""
    if (picture := shown.detail.picture) and picture.traces:
        yield _traces(shown, picture)


def held_setting(shown: ModelView, varied: Collection[str] = ()) -> str:
    """Where a picture holds the predictors and factors that it does not vary."""
    picture, view = shown.detail.picture, shown.view
    assert picture
    held = [
        f"{name} = {view.value(name, own, 4, named=True)}"
        for name, own in picture.held.items()
        if name not in varied
    ]
    return shown.sentence(", ".join(held + [f"{name} = {level}" for name, level in picture.levels.items()]))


def _traces(shown: ModelView, picture: Picture) -> Figure:
    view, traces = shown.view, picture.traces
    alone = len(traces) == 1
    across = 1 if alone else 4 if len(traces) in (4, 7, 8) else min(len(traces), 3)
    down = -(-len(traces) // across)
    size = (135, 76) if alone else (TEXT_WIDTH_MM, 14 + 44 * down)
    confidence = f"{short(100 * (1 - view.results.levels.diagnostic_alpha), 5)}%"

    def draw(canvas: "Canvas") -> None:
        panels = list(canvas.subplots(down, across, sharey=True, squeeze=False).flat)
        for index, (axes, trace) in enumerate(zip(panels, traces, strict=False)):
            _trace(axes, trace, confidence)
            title = view.plotted(trace.column)
            if picture.mixture:
                title = shown.term(trace.column) if shown.model.spec.vertices else f"Share of {title}"
            name_axes(
                axes,
                title,
                "" if index % across else view.plotted_response,
                ((size[0] - 20) / across - 6, 56 if alone else 32),
            )
        if alone:
            shares = shown.detail.shares
            x = shares.fitted[0] if shares else view.observations.columns.numbers[traces[0].column]
            points(panels[0], x, view.observations.response, shown.detail.rows.flagged, "Measured")
        for axes in panels[len(traces) :]:
            axes.remove()
        legend_below(canvas, panels[0])
        make_room(canvas, across, down)

    if alone:
        caption = "The fitted curve" + (
            f", drawn for {held_setting(shown)}; the points are all the data."
            if held_setting(shown)
            else " and the data."
        )
    elif picture.mixture:
        caption = (
            "Response trace: from the mean mix, one component changes while the others keep their "
            "proportions."
        )
        caption += f" Drawn for {held_setting(shown)}." if held_setting(shown) else ""
    else:
        caption = (
            f"The effect of each predictor, strongest first, with the others held at {held_setting(shown)}."
        )
    beyond = any(trace.predictions.extrapolated.any() for trace in traces)
    caption += " A dotted stretch lies beyond the data." * beyond
    return Figure(
        shown.label("effects"), caption, f"Predicted {view.response} along each predictor", size, draw
    )


def _trace(axes: "Axes", trace: Trace, confidence: str) -> None:
    found = trace.predictions
    axes.plot(
        trace.x, np.where(found.extrapolated, np.nan, found.predicted), color=BLUE, lw=1.3, label="Model"
    )
    if found.extrapolated.any():
        axes.plot(trace.x, found.predicted, color=BLUE, lw=1, ls=":")
    if not np.isnan(trace.mean_low).all():
        axes.fill_between(
            trace.x,
            trace.mean_low,
            trace.mean_high,
            color=BAND,
            lw=0,
            zorder=1.2,
            label=f"{confidence} interval of the mean",
        )
    if not np.isnan(found.low).all():
        axes.fill_between(
            trace.x,
            found.low,
            found.high,
            color=PALE,
            lw=0,
            zorder=1.1,
            label=f"{confidence} interval of a new result",
        )
