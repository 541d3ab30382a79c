"""The F distribution with its critical values, and the two kinds of error against α."""

import math
from typing import TYPE_CHECKING

from adequa.formatting import degrees, number, short
from adequa.report.document import TEXT_WIDTH_MM, Figure
from adequa.report.figures.style import BAND, BLUE, GREY, ORANGE, make_room, name_axes
from adequa.report.view import ModelView

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure as Canvas

RUNG_STYLES = ("--", "-.", ":")


def significance_figure(shown: ModelView) -> Figure:
    def draw(canvas: "Canvas") -> None:
        left, right = canvas.subplots(1, 2)
        _f_distribution(left, shown)
        _errors(right, shown)
        for axes in (left, right):
            axes.legend(
                loc="lower left",
                bbox_to_anchor=(0, 1),
                ncols=2,
                borderaxespad=0.2,
                borderpad=0,
                labelspacing=0.2,
            )
        make_room(canvas, across=2, top=13)

    return Figure(
        shown.label("significance-plot"),
        "(a) How F is distributed when a model explains nothing; the shaded tail is α. (b) A smaller α "
        "gives fewer false passes and more misses.",
        "The F distribution with the critical values and the observed F, and the type I and type II "
        "errors against α",
        (TEXT_WIDTH_MM, 68),
        draw,
    )


def _f_distribution(axes: "Axes", shown: ModelView) -> None:
    density, overall, found = (
        shown.detail.f_density,
        shown.model.tests["overall_f"],
        shown.model.significance,
    )
    assert density and found and overall.critical and overall.statistic is not None
    axes.plot(density.x, density.y, color=BLUE)
    axes.fill_between(
        density.x, density.y, where=list(density.x >= overall.critical * (1 - 1e-9)), color=BAND, lw=0
    )
    if short(overall.level) not in found.ladder:
        axes.axvline(
            overall.critical,
            color=BLUE,
            lw=0.8,
            label=f"α = {short(overall.level, 3)}: {number(overall.critical, 3)}",
        )
    for (level, rung), style in zip(found.ladder.items(), RUNG_STYLES, strict=True):
        axes.axvline(
            rung.critical or 0, color=GREY, lw=0.8, ls=style, label=f"α = {level}: {number(rung.critical, 3)}"
        )
    axes.axvline(
        max(overall.statistic, density.x[0]),
        color=ORANGE,
        lw=2,
        label=f"Observed: {number(overall.statistic, 3)}",
    )
    axes.set_ylim(bottom=0)
    _log_axis(axes, density.x[0], density.x[-1])
    name_axes(
        axes,
        f"(a) F({overall.df[0]}, {degrees(overall.df[1])}), logarithmic scale",
        "Density of ln F",
        (70, 40),
    )


def _errors(axes: "Axes", shown: ModelView) -> None:
    curve, found = shown.detail.beta_by_alpha, shown.model.significance
    assert curve and found and shown.model.alpha
    axes.plot(curve.x, curve.x, color=GREY, ls="--", label="Type I error")
    axes.plot(curve.x, curve.y, color=BLUE, label=f"Type II error at R² = {short(found.power_r2, 3)}")
    axes.axvline(shown.model.alpha, color=ORANGE, lw=2, label=f"α used: {short(shown.model.alpha, 3)}")
    _log_axis(axes, curve.x[0], curve.x[-1])
    name_axes(axes, "(b) Significance level α, logarithmic scale", "Chance of the error", (70, 40))


def _log_axis(axes: "Axes", low: float, high: float) -> None:
    """With plain numbers at few ticks: matplotlib's own labels need its slow maths parser."""
    axes.set_xscale("log")
    axes.minorticks_off()
    first, last = math.floor(math.log10(low)), math.ceil(math.log10(high))
    multiples = (1, 2, 5) if high / low < 200 else (1,)
    ticks = [
        tick
        for power in range(first, last + 1)
        for m in multiples
        if low <= (tick := m * 10.0**power) <= high
    ]
    ticks = ticks[:: 1 + len(ticks) // 7]
    axes.set_xticks(ticks, [short(tick) for tick in ticks])
    axes.set_xlim(low / 1.05, high)
