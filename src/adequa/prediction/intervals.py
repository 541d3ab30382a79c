"""The width of an interval: t·√(r²V + D), on the scale of the fit."""

import numpy as np
from msgspec import Struct

from adequa.families.transforms import Transform
from adequa.fitting.error_model import declared_weights
from adequa.records.table import Columns
from adequa.stats.arrays import Floats
from adequa.stats.distributions import t_critical, t_criticals
from adequa.stats.satterthwaite import Freedom


class GrowingScatter(Struct, frozen=True):
    """A second account of the errors, in which their size is a power of the prediction."""

    power: float
    floor: float
    variance: float
    covariance: Floats  # of the coefficients, in the coordinates that `Spread.root` gives


class Spread(Struct, frozen=True):
    """All that is known of a fit's errors."""

    tail: float  # the chance of a result beyond each end of the interval
    variance: float  # σ²
    ratio: float  # of the batch effect's variance to σ²
    root: Floats  # a row of coded terms times this has, as its squared length, the mean's variance over σ²
    residual_df: int
    drift: float
    vagueness: float
    slopes: Floats | None  # these three give Satterthwaite's degrees of freedom, with a batch effect
    weights: str | None
    weight_unit: float  # the declared weight of a row whose variance is σ²
    growing: GrowingScatter | None
    selection: float  # r, which pays for choosing the terms from the data

    def own_variance(self, columns: Columns) -> Floats:
        """The variance of a new row's own error, over σ²."""
        if self.weights is None:
            return np.ones(columns.size)
        return self.weight_unit / declared_weights(self.weights, columns)

    def half_widths(
        self, block: Floats, values: Floats, own: Floats | None, scale: Transform, doubt: Floats
    ) -> Floats:
        """For rows of a new group, or without `own` for their mean. `doubt` is D."""
        rows = block.T @ self.root
        is_new = own is not None
        share = np.einsum("ij,ij->i", rows, rows) + (0 if own is None else own + self.ratio)
        variance = self.variance * share
        if grows := self.growing:
            new = relative_sd(scale, values, grows.floor, grows.power) ** 2 * (1 + self.ratio) * is_new
            variance = np.fmax(
                variance, grows.variance * (new + np.sum(rows @ grows.covariance * rows, axis=1))
            )
        t: Floats | float = t_critical(self.tail, self.residual_df)
        if self.slopes is not None:
            sensitivity = (is_new + np.sum(rows @ self.slopes * rows, axis=1)) / share
            t = t_criticals(self.tail, Freedom(self.residual_df, self.drift, self.vagueness).df(sensitivity))
        return t * np.sqrt(self.selection**2 * variance + doubt)


class ControlSpread(Struct, frozen=True):
    """The error on the control mixes, in the response's unit."""

    tail: float
    df: int
    rmse: float
    leverage: float  # their mean leverage

    @property
    def reach(self) -> float:
        return t_critical(self.tail, self.df) * self.rmse

    def half_widths(self, leverage: Floats, caution: float = 0) -> Floats:
        """Wider where the model is less sure than it was at the controls, as at a lattice's corners."""
        of_mean = np.sqrt(leverage / (1 + self.leverage))
        return self.reach * (np.sqrt(np.maximum((1 + leverage) / (1 + self.leverage), 1)) + caution * of_mean)


def relative_sd(scale: Transform, values: Floats, floor: float, power: float) -> Floats:
    """On the scale of the fit, the size of an error that on the response's own is prediction^power."""
    predicted = np.fmax(scale.back(values), floor)
    return (predicted / floor) ** power * (scale.slope_at(predicted) / scale.slope_at(np.array([floor])))
