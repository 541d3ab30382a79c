"""Box and Cox's likelihood against the power of the response."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from adequa.formatting import fixed
from adequa.report.document import Figure
from adequa.report.figures.style import BLUE, GREY, ORANGE, legend_below, make_room, name_axes
from adequa.report.view import ModelView
from adequa.stats.box_cox import CHI2_95

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas

HIGHEST_SHOWN = 16


def box_cox_plot(shown: ModelView) -> Iterator[Figure]:
    """Only where the scale is in question: the model has a transform, or the data speak against none."""
    found, curve, own = shown.model.box_cox, shown.detail.box_cox, shown.model.spec.scale.power
    if not (found and curve) or (own == 1 and found.allows(own)):
        return

    def draw(canvas: "Canvas") -> None:
        axes, near = canvas.subplots(), curve.x[curve.y <= HIGHEST_SHOWN]
        axes.plot(curve.x, curve.y, color=BLUE)
        axes.axhline(CHI2_95, color=GREY, lw=0.7, ls="--", label="95% limit")
        axes.axvline(own, color=ORANGE, lw=1.5, label="This model")
        low, high = min(near.min(), own), max(near.max(), own)
        margin = max(0.1 * (high - low), 0.05)
        axes.set(xlim=(low - margin, high + margin), ylim=(0, HIGHEST_SHOWN))
        name_axes(axes, "Power of the response", "Loss of fit (−2 ln L)", (90, 34))
        legend_below(canvas, axes)
        make_room(canvas)

    yield Figure(
        shown.label("box-cox"),
        f"Box–Cox plot. The response fits best when raised to the power {fixed(found.power, 2)}, and any "
        "power below the dashed line fits about as well. A power of 1 means no transform, 0.5 the square "
        "root, 0 the logarithm and −1 the inverse.",
        "The loss of likelihood against the power of the response",
        (110, 56),
        draw,
    )
