"""The transforms of the response, each defined once for the fit, the report and the workbook."""

from dataclasses import dataclass

import numpy as np

from adequa.expressions.evaluate import evaluate
from adequa.expressions.syntax import substituted
from adequa.stats.arrays import Floats


@dataclass(frozen=True)
class Transform:
    words: str
    power: float  # its place in Box and Cox's family
    to_fit: str  # these three are expressions in y
    from_fit: str
    slope: str  # the size of the derivative of `to_fit`

    def forward(self, y: Floats) -> Floats:
        return _apply(self.to_fit, y)

    def back(self, values: Floats) -> Floats:
        return _apply(self.from_fit, values)

    def slope_at(self, y: Floats) -> Floats:
        return _apply(self.slope, y)

    def applied_to(self, expression: str) -> str:
        return substituted(self.to_fit, {"y": expression})

    def interval_back(self, centre: Floats, half_width: Floats) -> tuple[Floats, Floats]:
        """The interval on the response's own scale. An end that lies past the pole of 1/y is NaN."""
        step = -half_width if self.power < 0 else half_width
        low, middle, high = (self.back(values) for values in (centre - step, centre, centre + step))
        return np.where(low <= middle, low, np.nan), np.where(high >= middle, high, np.nan)


def _apply(expression: str, y: Floats) -> Floats:
    return y if expression == "y" else evaluate(expression, len(y), lambda _: y, lambda *_: np.zeros(0, bool))


UNTRANSFORMED = Transform("value", 1, "y", "y", "1")
TRANSFORMS = {
    "log": Transform("natural logarithm", 0, "log(y)", "exp(y)", "1 / y"),
    "sqrt": Transform("square root", 0.5, "sqrt(y)", "(y > 0) * y^2", "0.5 / sqrt(y)"),
    "inverse": Transform("inverse", -1, "1 / y", "1 / y", "1 / y^2"),
}
