"""Predictions for new mixes, from a file or a data frame."""

import numpy as np

from adequa.errors import InputError
from adequa.fitting.guards import refuse_negative_components
from adequa.ingest.new_rows import NewRows
from adequa.prediction.model import FittedModel
from adequa.records.details import Predictions
from adequa.records.table import Observations

PREDICTED_COLUMNS = ("predicted", "low", "high", "extrapolated")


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
