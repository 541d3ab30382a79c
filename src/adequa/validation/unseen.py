"""What these data could not have detected. It decides nothing."""

import math

import numpy as np

from adequa.families.forms import coordinates
from adequa.records.findings import Finding
from adequa.records.results import Model, Unseen
from adequa.stats.arrays import Floats
from adequa.stats.distributions import t_critical
from adequa.validation.added_terms import added_terms
from adequa.validation.checks.shape import without_a_square
from adequa.validation.fit_under_test import FitUnderTest


def unseen(tested: FitUnderTest, model: Model, unit: str | None) -> Unseen:
    """The largest bow that the data do not exclude, or why there is no such bound."""
    if tested.no_scatter or tested.is_given:
        if model.control and model.control.rmse_bound:
            return Unseen(
                Finding("unseen.control", bound=model.control.rmse_bound, n=model.control.n, unit=unit)
            )
        return Unseen(Finding("unseen.anything"))
    columns = tested.observations.columns
    lacking = (
        without_a_square(tested) if tested.is_polynomial else coordinates(tested.form, tested.spec, columns)
    )
    bows: dict[str, float] = {}
    blind = []
    for name, values in lacking.items():
        low, high = values.min(), values.max()
        bow = _bow(tested, (2 * values - low - high) / (high - low)) if high > low else None
        if bow is not None and not math.isnan(bow):
            bows[name] = bow
        elif (
            bow is not None or tested.is_polynomial or (not tested.components and len(np.unique(values)) == 2)
        ):
            blind.append(name)
    if blind or not bows:
        return Unseen(Finding("unseen.blind", names=blind) if blind else Finding("unseen.between"))
    along = max(bows, key=lambda name: np.float32(bows[name]))
    bow = bows[along] / float(
        tested.transform.slope_at(tested.transform.back(tested.y.mean(keepdims=True)))[0]
    )
    return Unseen(Finding("unseen.bow", bow=bow, along=along, unit=unit), bow, along)


def _bow(tested: FitUnderTest, coded: Floats) -> float | None:
    """|b| + t·se of the square's coefficient. None if the model spans it, and NaN if it cannot be tested."""
    found = added_terms(tested, coded[None] ** 2)
    if not found.rank:
        return None
    return (found.f**0.5 + t_critical(tested.study.diagnostic_alpha / 2, found.df2)) * found.error
