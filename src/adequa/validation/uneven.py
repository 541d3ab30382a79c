"""Scatter that grows with the result: how much, and the weights that would answer it."""

from dataclasses import dataclass

import numpy as np

from adequa.expressions.syntax import quoted
from adequa.prediction.intervals import relative_sd
from adequa.records.findings import Finding
from adequa.stats.distributions import chi2_critical
from adequa.stats.uneven_scatter import POWERS, Growth, scatter_growth
from adequa.validation.checks.f_test import STRICT_LEVEL
from adequa.validation.fit_under_test import FitUnderTest

MARKED = 4  # the largest standard deviation over the smallest


@dataclass(frozen=True)
class Uneven:
    """Scatter that grows with the response."""

    growth: Growth
    floor: float  # a prediction counts as no less than this

    @classmethod
    def of(cls, tested: FitUnderTest) -> "Uneven | None":
        """None where there is nothing to estimate it from, or the study has declared the weights."""
        floor = float(tested.observations.response.min())
        if tested.no_scatter or tested.spec.weights or floor <= 0:
            return None
        growth = scatter_growth(
            tested.plain_basis,
            tested.fit.residuals,
            tested.errors,
            lambda power: relative_sd(tested.transform, tested.fit.fitted, floor, power),
        )
        return cls(growth, floor) if np.isfinite(growth.variance) else None


def marked_growth(tested: FitUnderTest) -> Finding | None:
    """If the scatter surely grows several times over: that, with weights in one predictor if any would do."""
    response = tested.observations.response
    if tested.spec.transform or response.min() <= 0 or response.max() < MARKED * response.min():
        return None
    low, high = np.maximum(np.quantile(tested.fit.fitted, [0.05, 0.95]), response.min())
    if high < MARKED * low or not (uneven := Uneven.of(tested)):
        return None
    deviances = uneven.growth.deviances
    power = float(POWERS[deviances.argmin()])
    if (high / low) ** power < MARKED or deviances[0] - deviances.min() < chi2_critical(STRICT_LEVEL, 1):
        return None
    weights = None
    for name in tested.spec.predictors or []:
        x = tested.observations.columns.numbers[name]
        if x.min() > 0 and np.ptp(x) and abs(np.corrcoef(logs := np.log([x, response]))[0, 1]) > 0.98:
            exponent = round(4 * power * np.polyfit(logs[0], logs[1], 1)[0]) / 2
            weights = f"1 / {quoted(name)}^{exponent:g}" if exponent > 0 else f"{quoted(name)}^{-exponent:g}"
    return Finding("uneven", weights=weights)
