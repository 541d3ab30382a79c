"""Pictures of the model: a curve with its bands, effect plots, contours and ternary contours."""

from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from adequa.formatting import fixed, number, short
from adequa.records.details import Picture, Surface, Trace
from adequa.report.document import TEXT_WIDTH_MM, Figure
from adequa.report.figures.style import (
    BAND,
    BLUE,
    GREY,
    MOST_POINTS,
    PALE,
    legend_below,
    make_room,
    name_axes,
    points,
    wrapped,
)
from adequa.report.view import ModelView
from adequa.stats.arrays import Floats

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure as Canvas

HEIGHT = np.sqrt(3) / 2  # of a triangle with sides of 1
BEYOND = " Hatching marks where the model is beyond its data."


def model_pictures(shown: ModelView) -> Iterator[Figure]:
    picture = shown.detail.picture
    if picture and picture.traces:
        yield _traces(shown, picture)
    if picture and picture.surface and np.ptp(np.nan_to_num(picture.surface.predictions.predicted)) > 0:
        yield _surface(shown, picture, picture.surface)


def _held(picture: Picture, varied: Collection[str] = ()) -> str:
    means = [f"{name} = {number(mean)}" for name, mean in picture.held.items() if name not in varied]
    return ", ".join(means + [f"{name} = {level}" for name, level in picture.levels.items()])


def _traces(shown: ModelView, picture: Picture) -> Figure:
    view, traces = shown.view, picture.traces
    alone = len(traces) == 1
    across = 1 if alone else 4 if len(traces) in (4, 7, 8) else min(len(traces), 3)
    down = -(-len(traces) // across)
    size = (125, 76) if alone else (TEXT_WIDTH_MM, 14 + 44 * down)
    confidence = f"{short(100 * (1 - view.results.levels.diagnostic_alpha), 5)}%"

    def draw(canvas: "Canvas") -> None:
        panels = list(canvas.subplots(down, across, sharey=True, squeeze=False).flat)
        for index, (axes, trace) in enumerate(zip(panels, traces, strict=False)):
            _trace(axes, trace, confidence)
            title = view.titled(trace.column)
            if picture.mixture:
                title = trace.column if shown.model.spec.vertices else f"Share of {trace.column}"
            name_axes(
                axes,
                title,
                "" if index % across else view.response,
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
            f", drawn for {_held(picture)}; the points are all the data."
            if _held(picture)
            else " and the data."
        )
    elif picture.mixture:
        caption = (
            "Response trace: from the mean mix, one component changes while the others keep their "
            "proportions."
        )
        caption += f" Drawn for {_held(picture)}." if _held(picture) else ""
    else:
        caption = f"The effect of each predictor, strongest first, with the others held at {_held(picture)}."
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
    if not np.isnan(found.low).all():
        axes.fill_between(
            trace.x,
            trace.mean_low,
            trace.mean_high,
            color=BAND,
            lw=0,
            zorder=1.2,
            label=f"{confidence} confidence",
        )
        axes.fill_between(
            trace.x, found.low, found.high, color=PALE, lw=0, zorder=1.1, label=f"{confidence} prediction"
        )


def _surface(shown: ModelView, picture: Picture, surface: Surface) -> Figure:
    view, found = shown.view, surface.predictions
    # Far beyond the data a polynomial runs away, and would take all the contour levels with it.
    within = found.predicted[~found.extrapolated & np.isfinite(found.predicted)]
    usual = within if len(within) and np.ptp(within) > 0 else found.predicted[np.isfinite(found.predicted)]

    def draw(canvas: "Canvas") -> None:
        from matplotlib.ticker import MaxNLocator

        axes = canvas.subplots()
        levels = MaxNLocator(8).tick_values(usual.min(), usual.max())
        if surface.ternary:
            grid, data, fill, lines = _ternary(axes, surface)
        else:
            side = round(surface.grid.shape[1] ** 0.5)
            grid, data = [axis.reshape(side, side) for axis in surface.grid], surface.points
            fill, lines = axes.contourf, axes.contour
            name_axes(axes, view.titled(surface.columns[0]), view.titled(surface.columns[1]), (90, 66))
        shape = np.shape(grid[0].x if surface.ternary else grid[0])
        values = found.predicted.reshape(shape)
        filled = fill(
            *grid, values, levels=levels, cmap="Blues", vmax=levels[-1] + 0.5 * np.ptp(levels), extend="both"
        )
        lines(*grid, values, levels=levels, colors=BLUE, linewidths=0.4, linestyles="solid")
        if found.extrapolated.any():
            fill(
                *grid,
                found.extrapolated.reshape(shape).astype(float),
                levels=[0.5, 1.5],
                colors="none",
                hatches=["////"],
            )
        x, y = data[:, :: 1 + data.shape[1] // MOST_POINTS]
        axes.plot(
            x,
            y,
            "o",
            mec="black",
            mfc="white",
            mew=0.6,
            ms=4 if len(x) <= 60 else 2,
            clip_on=False,
            rasterized=len(x) > 500,
        )
        make_room(canvas, top=10 if surface.ternary else 4, right=10, ticks=2 if surface.ternary else 11)
        canvas.colorbar(filled, shrink=0.85).set_label(wrapped(f"Predicted {view.response}", 62))

    held = f", for {setting}" if (setting := _held(picture, surface.columns)) else ""
    held += ". Each corner is labelled with its component's share there" * surface.ternary
    sampled = "a regular sample of the data" if view.results.n >= MOST_POINTS else "the data"
    return Figure(
        shown.label("contours"),
        f"Contours of the model{held}. Circles mark {sampled}." + BEYOND * bool(found.extrapolated.any()),
        f"Contour plot of predicted {view.response} over {', '.join(surface.columns)}",
        (140, 90),
        draw,
    )


def _ternary(axes: "Axes", surface: Surface) -> tuple[list[Any], Floats, Any, Any]:
    from matplotlib.tri import Triangulation

    floor, top = surface.grid.min(1, keepdims=True), surface.grid.max(1)

    def on_page(shares: Floats) -> Floats:
        _, second, third = (shares - floor) / (1 - floor.sum())
        return np.array([second + third / 2, third * HEIGHT])

    corners = np.array([[0, 1, 0.5, 0], [0, 0, HEIGHT, 0]])
    axes.plot(*corners, color=GREY, lw=0.8)
    for index, name in enumerate(surface.columns):
        text = wrapped(f"{fixed(top[index], 2)} {name}", 90 if index == 2 else 36, most_lines=2)
        x, y = corners[:, index]
        axes.text(
            x,
            y + (0.04 if index == 2 else -0.04),
            text,
            ha=("left", "right", "center")[index],
            va="bottom" if index == 2 else "top",
        )
    axes.set(aspect="equal", xlim=(-0.03, 1.03), ylim=(-0.08, HEIGHT + 0.03))
    axes.set_axis_off()
    mesh = Triangulation(*on_page(surface.grid))
    mesh.set_mask(~np.isfinite(surface.predictions.predicted)[mesh.triangles].all(1) | _slivers(mesh))
    return [mesh], on_page(surface.points), axes.tricontourf, axes.tricontour


def _slivers(mesh: Any) -> Any:
    """Rounding leaves triangles without area along the edges of the lattice."""
    x, y = mesh.x[mesh.triangles].T, mesh.y[mesh.triangles].T
    return np.abs((x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0])) < 1e-9
