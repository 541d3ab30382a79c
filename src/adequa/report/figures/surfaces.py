"""The model over two predictors or three components: its contours, and the surface in three dimensions."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from adequa.errors import listing
from adequa.formatting import fixed
from adequa.records.details import Surface
from adequa.report.document import TEXT_WIDTH_MM, Figure
from adequa.report.figures.model_pictures import held_setting
from adequa.report.figures.style import BLUE, GREY, MOST_POINTS, make_room, name_axes, wrapped
from adequa.report.view import ModelView, View
from adequa.stats.arrays import Floats

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure as Canvas

HEIGHT = np.sqrt(3) / 2  # of a triangle with sides of 1
BEYOND = " Hatching marks where the model is beyond its data."
MESH_STEP = 4  # of the grid's points, between the lines of the surface


def surface_figures(shown: ModelView) -> Iterator[Figure]:
    """Contours for the pairs that matter, and for a response surface the strongest pair in relief."""
    picture = shown.detail.picture
    surfaces = [own for own in (picture.surfaces if picture else []) if np.ptp(_usual(own)) > 0]
    if surfaces:
        yield _contours(shown, surfaces)
    if surfaces and shown.detail.coded:
        yield _relief(shown, surfaces[0])


def contour_levels(surfaces: list[Surface]) -> Floats:
    """Round levels that span these surfaces within the data."""
    from matplotlib.ticker import MaxNLocator

    usual = np.concatenate([_usual(own) for own in surfaces])
    return np.asarray(MaxNLocator(8).tick_values(usual.min(), usual.max()))


def draw_contours(
    axes: "Axes", view: View, surface: Surface, levels: Floats, room: tuple[float, float]
) -> Any:
    """With the data as circles. Returns the filled contours, for a colour bar."""
    found = surface.predictions
    if surface.ternary:
        grid, data, fill, lines = _ternary(axes, surface)
    else:
        grid, data, fill, lines = _square(surface), surface.points, axes.contourf, axes.contour
    shape = np.shape(grid[0].x if surface.ternary else grid[0])
    values = found.predicted.reshape(shape)
    filled = fill(
        *grid, values, levels=levels, cmap="Blues", vmax=levels[-1] + 0.5 * np.ptp(levels), extend="both"
    )
    lines(*grid, values, levels=levels, colors=BLUE, linewidths=0.4, linestyles="solid")
    if found.extrapolated.any():
        beyond = found.extrapolated.reshape(shape).astype(float)
        fill(*grid, beyond, levels=[0.5, 1.5], colors="none", hatches=["////"])
    x, y = data[:, :: 1 + data.shape[1] // MOST_POINTS]
    size = 4 if len(x) <= 60 else 2
    axes.plot(x, y, "o", mec="black", mfc="white", mew=0.6, ms=size, clip_on=False, rasterized=len(x) > 500)
    if not surface.ternary:
        name_axes(axes, view.plotted(surface.columns[0]), view.plotted(surface.columns[1]), room)
    return filled


def _usual(surface: Surface) -> Floats:
    """Far beyond the data a polynomial runs away, and would take all the contour levels with it."""
    found = surface.predictions
    within = found.predicted[~found.extrapolated & np.isfinite(found.predicted)]
    every = found.predicted[np.isfinite(found.predicted)]
    return within if len(within) and np.ptp(within) > 0 else every if len(every) else np.zeros(1)


def _square(surface: Surface) -> list[Any]:
    side = round(surface.grid.shape[1] ** 0.5)
    return [axis.reshape(side, side) for axis in surface.grid]


def _contours(shown: ModelView, surfaces: list[Surface]) -> Figure:
    view, across, is_ternary = shown.view, len(surfaces), surfaces[0].ternary
    size = (130, 82) if across == 1 else (TEXT_WIDTH_MM, 72 if across == 2 else 58)
    room = ((size[0] - 22) / across - 23, size[1] - 22)

    def draw(canvas: "Canvas") -> None:
        levels, panels = contour_levels(surfaces), canvas.subplots(1, across, squeeze=False)[0]
        filled = [
            draw_contours(axes, view, own, levels, room) for axes, own in zip(panels, surfaces, strict=True)
        ]
        make_room(canvas, across, top=10 if is_ternary else 4, right=27, ticks=2 if is_ternary else 9)
        box = panels[0].get_position()
        bar = canvas.add_axes((1 - 23 / size[0], box.y0, 3 / size[0], box.height))
        canvas.colorbar(filled[0], bar).set_label(wrapped(view.plotted_axis("Predicted"), room[1], 2))

    setting = held_setting(shown, set.intersection(*(set(own.columns) for own in surfaces)))
    held = f" Where it is not on an axis, a predictor is held: {setting}." if setting else ""
    held += " Each corner is labelled with its component's share there." * is_ternary
    sampled = "a regular sample of the mixes" if view.results.n >= MOST_POINTS else "the mixes"
    beyond = any(own.predictions.extrapolated.any() for own in surfaces)
    return Figure(
        shown.label("contours"),
        f"Contours of the predicted {view.response}.{held} Circles mark {sampled} tested.{BEYOND * beyond}",
        f"Contour plot of predicted {view.response} over {listing(surfaces[0].columns)}",
        size,
        draw,
    )


def _relief(shown: ModelView, surface: Surface) -> Figure:
    view = shown.view

    def draw(canvas: "Canvas") -> None:
        from matplotlib.ticker import MaxNLocator

        axes: Any = canvas.add_axes((0.04, 0.03, 0.88, 1.03), projection="3d")
        x, y = _square(surface)
        z = surface.predictions.predicted.reshape(x.shape)
        steps = {"rstride": MESH_STEP, "cstride": MESH_STEP}
        top = np.nanmax(z) + 0.4 * (np.nanmax(z) - np.nanmin(z))
        axes.plot_surface(x, y, z, cmap="Blues", vmax=top, edgecolor=BLUE, lw=0.25, **steps)
        # From the lowest corner, so that the surface hides nothing of itself.
        corners = {-130: z[0, 0], -50: z[0, -1], 130: z[-1, 0], 50: z[-1, -1]}
        axes.view_init(24, min(corners, key=lambda angle: np.float32(np.nan_to_num(corners[angle]))))
        names = [*map(view.plotted, surface.columns), view.plotted_axis("Predicted")]
        for axis, name in zip((axes.xaxis, axes.yaxis, axes.zaxis), names, strict=True):
            axis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
            axis.set_label_text(wrapped(name, 44, 2))
            axis.set_tick_params(pad=-1)
            axis.set_pane_color((1, 1, 1, 0))
        axes.set_box_aspect((1, 1, 0.72), zoom=0.9)

    setting = held_setting(shown, surface.columns)
    beyond = " Part of it lies beyond the data: see the hatching of the contours." * bool(
        surface.predictions.extrapolated.any()
    )
    caption = f"The response surface over {listing([view.titled(name) for name in surface.columns])}"
    return Figure(
        shown.label("surface"),
        caption + f", for {setting}" * bool(setting) + "." + beyond,
        caption,
        (124, 80),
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
