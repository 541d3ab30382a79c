"""Each optimum on a slice of its model, with the region that meets all limits shaded."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from adequa.formatting import short
from adequa.records.guide import Guide, Map
from adequa.report.document import TEXT_WIDTH_MM, Figure
from adequa.report.figures.style import BAND, BLUE, GREY, ORANGE, make_room, name_axes, wrapped
from adequa.report.view import lowered

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure as Canvas

HEIGHT = np.sqrt(3) / 2  # of a triangle with sides of 1
PANEL_MM, TRIANGLE_MM = 58, 50
SHORTEST_LABELLED = 14  # points of a contour
STAR: dict[str, Any] = {
    "marker": "*",
    "ms": 12,
    "mfc": ORANGE,
    "mec": "black",
    "mew": 0.5,
    "clip_on": False,
    "zorder": 5,
}


def optimum_figure(label: str, guide: Guide, titled: Callable[[str], str]) -> Figure:
    """`titled` gives a column's or a response's name with its unit."""
    maps = guide.maps
    across = 2 if len(maps) == 4 else min(len(maps), 3)
    down = -(-len(maps) // across)
    only_triangles = all(len(own.axes) == 3 for own in maps)
    width = min(95 * across, TEXT_WIDTH_MM)

    def shown(own: Map) -> str:
        return titled(own.response) if own.response else "overall desirability"

    def draw(canvas: "Canvas") -> None:
        panels, room = list(canvas.subplots(down, across, squeeze=False).flat), width / across - 20
        for axes, own in zip(panels, maps, strict=False):
            names = [f"Share of {name}" if own.is_share else titled(name) for name in own.axes]
            if len(own.axes) == 1:
                _curve(axes, own)
                name_axes(axes, names[0], shown(own), (room, PANEL_MM - 18))
            else:
                _contours(axes, own)
            if len(own.axes) == 2:
                name_axes(axes, names[0], names[1], (room, PANEL_MM - 18))
            axes.set_title(
                wrapped(own.goal, room, most_lines=1) * (len(maps) > 1),
                fontsize=9,
                loc="left" if len(own.axes) == 3 else "center",
            )
        for axes in panels[len(maps) :]:
            axes.remove()
        if only_triangles:
            canvas.subplots_adjust(0.02, 0.09 / down, 0.98, 1 - 0.09 / down, 0.1, 0.3)
        else:
            make_room(canvas, across, down, top=7, ticks=10)

    return Figure(
        label,
        _caption(maps, "lowest" if guide.seeks_lowest else "highest", shown),
        "The chosen mixes on the models' predictions",
        (width, (TRIANGLE_MM if only_triangles else PANEL_MM) * down),
        draw,
    )


def _caption(maps: Sequence[Map], side: str, shown: Callable[[Map], str]) -> str:
    text = "The mix chosen for each goal" if maps[1:] else f"The mix chosen for the goal “{maps[0].goal}”"
    text = (text if maps[0].goal else f"The mix with the {side} prediction") + ", marked by a star."
    text += " The shaded region meets every limit." * any(own.allowed is not None for own in maps)
    text += " Hatching marks what lies beyond the data." * any(own.beyond.mean() > 0.01 for own in maps)
    described: dict[str, list[str]] = {}
    for own in maps:
        held = ", ".join(
            f"{lowered(name)} = {value if isinstance(value, str) else short(value, 3)}"
            for name, value in own.held.items()
        )
        what = (
            f"the {'curve shows' if len(own.axes) == 1 else 'contours show'} {shown(own)}"
            + f", at {held}" * bool(held)
        )
        described.setdefault(what, []).append(own.goal)
    for what, goals in described.items():
        text += f" For {', '.join(goals)}, {what}." if len(described) > 1 else f" T{what[1:]}."
    return text


def _curve(axes: "Axes", own: Map) -> None:
    (x,), whole_height = own.grid, {"y1": 0, "y2": 1, "transform": axes.get_xaxis_transform(), "lw": 0}
    axes.plot(x, own.values, color=BLUE)
    if own.allowed is not None:
        axes.fill_between(x, where=list((own.allowed >= 0) & ~own.beyond), color=BAND, **whole_height)  # type: ignore[arg-type]
    if own.beyond.any():
        axes.fill_between(x, where=list(own.beyond), fc="none", hatch="////", **whole_height)  # type: ignore[arg-type]
    axes.plot(own.optimum, np.interp(own.optimum, x, own.values), **STAR)


def _contours(axes: "Axes", own: Map) -> None:
    from matplotlib.ticker import MaxNLocator
    from matplotlib.tri import Triangulation

    is_triangle = own.corners is not None
    x, y = _on_page(own.grid) if is_triangle else own.grid
    mesh = Triangulation(x, y, _triangles(len(x), is_triangle))
    mesh.set_mask(~np.isfinite(own.values)[mesh.triangles].all(axis=1))
    values = np.nan_to_num(own.values, posinf=0, neginf=0).astype(np.float32).astype(float)  # less the noise
    usual = values[~own.beyond] if (~own.beyond).sum() > 20 else values
    if (
        own.allowed is not None
        and (allowed := np.nan_to_num(own.allowed, nan=-1, posinf=1, neginf=-1)).max() > 0
    ):
        axes.tricontourf(mesh, allowed, levels=[0, allowed.max() + 1], colors=[BAND])
    if own.beyond.any():
        everywhere = Triangulation(x, y, mesh.triangles)
        axes.tricontourf(
            everywhere, own.beyond.astype(float), levels=[0.5, 1.5], colors="white", hatches=["////"]
        )
    if np.ptp(usual) > 1e-9 * np.abs(usual).max():
        levels = MaxNLocator(6).tick_values(usual.min(), usual.max())
        if not own.response:  # a desirability drops to 0 too steeply for the grid
            levels = levels[levels > 0.4 * usual.max()]
        lines = axes.tricontour(mesh, values, levels=levels, colors=BLUE, linewidths=0.6, linestyles="solid")
        # Matplotlib would label the straightest stretch, which on a straight line rounding noise decides.
        longest = (max(pieces, key=len) for pieces in lines.allsegs if pieces)
        places = [line[len(line) // 2] for line in longest if len(line) > SHORTEST_LABELLED]
        if places:
            axes.clabel(lines, fmt=lambda level: short(level), fontsize=7, inline_spacing=2, manual=places)
    axes.plot(*(_on_page(own.optimum) if is_triangle else own.optimum), **STAR)
    if own.corners is not None:
        _frame(axes, own.axes, own.corners)


def _triangles(points: int, is_triangle: bool) -> Any:
    """Of a square grid, or of a triangular one whose rows shorten by one."""
    side = round((np.sqrt(8 * points + 1) - 1) / 2 if is_triangle else np.sqrt(points))
    triangles, start = [], 0
    for row in range(side - 1):
        length = side - row * is_triangle
        here = start + np.arange(length - 1)
        triangles.append(np.column_stack([here, here + 1, here + length]))
        upper = here[: length - 1 - is_triangle]
        triangles.append(np.column_stack([upper + 1, upper + length + 1, upper + length]))
        start += length
    return np.vstack(triangles)


def _on_page(shares: Any) -> Any:
    return shares[1] + shares[2] / 2, shares[2] * HEIGHT


def _frame(axes: "Axes", names: list[str], corners: Any) -> None:
    axes.plot([0, 1, 0.5, 0], [0, 0, HEIGHT, 0], color=GREY, lw=0.8)
    for name, share, (x, y, side) in zip(
        names, corners, ((0, -0.07, "left"), (1, -0.07, "right"), (0.57, HEIGHT, "left")), strict=True
    ):
        axes.text(
            x,
            y,
            wrapped(f"{lowered(name)} = {short(share, 2)}", 24, most_lines=2),
            ha=side,
            va="top",
            fontsize=8,
        )
    axes.set(aspect="equal", xlim=(-0.03, 1.03), ylim=(-0.03, HEIGHT + 0.02))
    axes.set_axis_off()
