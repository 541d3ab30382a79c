"""The conditions that every kind of fit must meet."""

import numpy as np

from adequa.errors import InputError, listing
from adequa.families.forms import MOST_TERMS
from adequa.fitting.records import NotEstimable
from adequa.records.table import Observations
from adequa.stats.arrays import Floats
from adequa.stats.least_squares import EXACT_FIT
from adequa.study.schema import ModelSpec

LARGEST = 1e150  # its square must be a float
MOST_CELLS = 500_000_000  # observations × coefficients: 4 GB


def require_enough_rows(p: int, n: int) -> None:
    if p > n:
        raise NotEstimable("too_few_rows", p=p, n=n)
    if not p:
        raise NotEstimable("no_terms")
    if p > MOST_TERMS + 1 or n * p > MOST_CELLS:
        raise NotEstimable("too_large", p=p, n=n, most_terms=MOST_TERMS, most_cells=MOST_CELLS)


def require_defined(values: Floats, observations: Observations, code: str, **about: str) -> None:
    """Ends the candidate with the finding `code`, and the rows, unless all values are numbers."""
    if not -LARGEST < values.min() <= values.max() < LARGEST:
        raise NotEstimable(
            code, rows=observations.listing(np.flatnonzero(~(np.abs(values) < LARGEST))), **about
        )


def refuse_negative_components(components: list[str], observations: Observations) -> None:
    for name in components:
        if len(negative := np.flatnonzero(observations.columns.numbers[name] < 0)):
            rows = observations.listing(negative)
            raise InputError(
                f"the mixture component '{name}' is negative in {rows}. Correct or exclude the row.",
                key="predictors",
            )


def refuse_undeclared_process(spec: ModelSpec, observations: Observations) -> None:
    """Dividing a temperature by the total of a mix gives a model that means nothing, yet may fit."""
    if spec.vertices or spec.process == []:
        return
    amounts = {name: observations.columns.numbers[name] for name in spec.components}
    varying = {name: values for name, values in amounts.items() if np.ptp(values)}
    if len(varying) < 3 or has_constant_sum(list(varying.values())):
        return
    for name in varying:
        others = [other for other in varying if other != name]
        if has_constant_sum([varying[other] for other in others]):
            raise InputError(
                f"{listing(others)} have a constant sum already, so '{name}' seems to be no component. Add "
                f"`process: [{name}]` to the model; or if it is a component after all, `process: []`.",
                key="process",
            )


def has_constant_sum(parts: list[Floats]) -> bool:
    """True for shares or percentages, even rounded ones: the total varies far less than its parts."""
    total = sum(parts[1:], parts[0])
    return bool(np.ptp(total) <= 0.02 * min(abs(total.mean()), 5 * min(np.ptp(part) for part in parts)))


def settled(residuals: Floats, y: Floats, saturated: bool = False) -> Floats:
    """Residuals that are nothing but rounding are zero: no test may be run on them."""
    return np.zeros_like(y) if saturated or residuals @ residuals <= EXACT_FIT * (y @ y) else residuals
