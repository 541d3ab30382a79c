"""Where a model may be used: within the ranges, the levels and the reach of its data."""

import numpy as np
from msgspec import Struct

from adequa.errors import InputError, listing
from adequa.records.table import Columns
from adequa.stats.arrays import Floats, Mask
from adequa.study.columns import folded

SLACK = 1e-9  # a fitted row must not fall outside the data by rounding


class Range(Struct, frozen=True):
    """What was tested of one predictor, or of one share of a mixture."""

    low: float
    high: float
    ends_only: bool  # nothing between the two was tested
    rounding: float  # what typing a mix to a few decimals may add

    @property
    def slack(self) -> float:
        return SLACK * (self.high - self.low) + self.rounding

    def excludes(self, values: Floats) -> Mask:
        slack = self.slack
        outside = (values < self.low - slack) | (values > self.high + slack)
        return outside | (self.ends_only & (values > self.low + slack) & (values < self.high - slack))


class Region(Struct, frozen=True):
    """Where the data support a prediction."""

    ranges: dict[str, Range]  # of each predictor, or of a mixture's shares
    levels: dict[str, list[str]]  # of each factor that the model uses
    root: Floats  # a row of coded terms, times this, has its leverage as its squared length
    most_leverage: float

    @property
    def leverage_limit(self) -> float:
        rounding = max((own.rounding for own in self.ranges.values()), default=0.0)
        return self.most_leverage * (1 + 1e-6 + 8 * rounding)  # a quadratic term moves 4 times as far

    def excludes(self, coordinates: dict[str, Floats], leverage: Floats) -> Mask:
        outside = leverage > self.leverage_limit
        for name, values in coordinates.items():
            outside |= self.ranges[name].excludes(values)
        return outside

    def lacks_a_level(self, columns: Columns) -> Mask:
        """The rows with a gap in a factor."""
        gaps = [columns.has_text(name, "") for name in self.levels]
        return np.any(gaps, axis=0) if gaps else np.zeros(columns.size, bool)

    def refuse_unknown_levels(self, columns: Columns) -> None:
        for name, known in self.levels.items():
            allowed = {"", *map(folded, known)}
            if unknown := [level for level in columns.labels[name].present() if folded(level) not in allowed]:
                raise InputError(
                    f"column '{name}': the model was not fitted to {listing(list(map(repr, unknown)))}, so "
                    f"it cannot predict that. It knows {listing(known, 20)}.",
                    key="factors",
                )
