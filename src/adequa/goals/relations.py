"""How the columns that no model reads go with those that are read, so that a setting is a real mix."""

import numpy as np

from adequa.expressions.syntax import quoted
from adequa.records.table import Columns
from adequa.stats.arrays import Floats

MOST_ROWS = 500
TYPING = 4e-3  # of a column's range: what rounding may leave of an exact relation
LEAST_R2 = 0.3
SPARE_SETTINGS = 4  # with fewer beyond the number of columns, any relation fits


class Relations:
    """Each relation is linear, and is given as an expression."""

    def __init__(self, tested: Columns) -> None:
        rows = slice(None, None, 1 + tested.size // MOST_ROWS)
        self.columns = {name: own[rows] for name, own in tested.numbers.items() if np.ptp(own[rows]) > 0}

    def exact(self, base: list[str], others: list[str]) -> dict[str, str]:
        """Those of `others` that always follow from the rest, as the last part of a fixed total does."""
        found = {}
        for name in others:
            if (fit := self._fit(base, name)) is not None:
                (matrix, weights), values = fit, self.columns[name]
                whole = weights.round()
                whole[0] = np.median(values - matrix[:, 1:] @ whole[1:]).round(9)
                for own in (weights, whole):
                    if np.abs(matrix @ own - values).max() <= TYPING * np.ptp(values):
                        found[name] = self._expression(base, name, own)
            base = base if name in found else [*base, name]
        return found

    def usual(self, base: list[str], name: str) -> str | None:
        """What a column tends to be, if the others tell much about it."""
        if (fit := self._fit(base, name)) is None:
            return None
        (matrix, weights), values = fit, self.columns[name]
        is_telling = np.var(matrix @ weights) > LEAST_R2 * np.var(values)
        return self._expression(base, name, weights) if is_telling else None

    def _fit(self, base: list[str], name: str) -> tuple[Floats, Floats] | None:
        if name not in self.columns:
            return None
        values = self.columns[name]
        matrix = np.column_stack(
            [np.ones_like(values), *(self.columns[own] for own in base if own in self.columns)]
        )
        if len(np.unique(matrix, axis=0)) < matrix.shape[1] - 1 + SPARE_SETTINGS:
            return None
        return matrix, np.linalg.lstsq(matrix, values, rcond=1e-10)[0]

    def _expression(self, base: list[str], name: str, weights: Floats) -> str:
        terms = [
            f"{weight:.12g} * {quoted(own)}"
            for weight, own in zip(weights[1:], filter(self.columns.__contains__, base), strict=True)
            if abs(weight) * np.ptp(self.columns[own]) > 1e-9 * np.ptp(self.columns[name])
        ]
        return " + ".join([f"{weights[0]:.12g}", *terms])
