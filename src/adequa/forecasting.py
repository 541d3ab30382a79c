"""Predictions for new mixes, from a file or a data frame."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from adequa.errors import InputError
from adequa.fitting.guards import refuse_negative_components
from adequa.ingest.new_rows import NewRows
from adequa.ingest.pseudo_components import with_real_amounts
from adequa.prediction.model import FittedModel, FittedModels
from adequa.records.details import Predictions
from adequa.records.table import Observations
from adequa.stats.arrays import Floats

PREDICTED_COLUMNS = ("predicted", "low", "high", "extrapolated")


@dataclass(frozen=True)
class Forecast:
    """One response's predictions for a table."""

    model: FittedModel
    new: NewRows
    predictions: Predictions


@dataclass(frozen=True)
class Forecasts:
    amounts: dict[str, Floats]  # the real components, where the table gives pseudo components
    parts: dict[str, Forecast]
    passed_over: list[str]  # why, for each response that lacks the model

    def titles(self, part: str) -> list[str]:
        """`predicted`, `low`, ..., led by the response's name if several were asked for."""
        is_alone = len(self.parts) + len(self.passed_over) == 1
        return [title if is_alone else f"{part} {title}" for title in PREDICTED_COLUMNS]


def forecasts(parts: Mapping[str, tuple[FittedModels, NewRows]], model: str | None) -> Forecasts:
    """For each response that has the named model, or else a recommended one."""
    amounts: dict[str, Floats] = {}
    found, errors = {}, []
    for part, (models, given) in parts.items():
        try:
            chosen = models.choose(model)
        except InputError as error:
            errors.append(error)
            continue
        new, real = with_real_amounts(given, chosen.spec)
        amounts |= real
        found[part] = Forecast(chosen, new, forecast(chosen, new))
    if not found:
        raise InputError(*(fault for error in errors for fault in error.faults))
    return Forecasts(amounts, found, list(map(str, errors)))


def forecast(model: FittedModel, new: NewRows) -> Predictions:
    """A row that the study's `where` would have left out is flagged, and gets no number."""
    numbers, labels = (
        needed + [name for name in useful if name not in needed and new.has(name)]
        for needed, useful in zip(model.needed_columns(), model.useful_columns(), strict=True)
    )
    rows, columns = new.read(f"the model {model.name}", numbers, labels)
    try:
        model.region.refuse_unknown_levels(columns)
        if model.spec.is_mixture:
            mixes = Observations(np.empty(columns.size), columns, rows, None, None, rows)
            refuse_negative_components(model.spec.components, mixes)
    except InputError as error:
        raise InputError(f"{new.table.grid.source}: {error}", key=error.key) from None
    found, is_other = model.predict(columns), new.fails_where()
    predicted, low, high = np.where(is_other, np.nan, [found.predicted, found.low, found.high])
    return Predictions(predicted, low, high, found.extrapolated | is_other)
