"""Predictions for new mixes, from a file or a data frame."""

from collections.abc import Callable

import numpy as np
from msgspec.structs import replace

from adequa.errors import InputError
from adequa.fitting.guards import refuse_negative_components
from adequa.ingest.derived import Names
from adequa.prediction.model import FittedModel
from adequa.records.details import Predictions
from adequa.records.table import Extract, Observations
from adequa.study.columns import Needs, file_columns, match_name
from adequa.study.schema import DataSource, Study

PREDICTED_COLUMNS = ("predicted", "low", "high", "extrapolated")


def forecast(
    model: FittedModel, study: Study, headers: list[str], read: Callable[[Needs], Extract]
) -> Predictions:
    """`read` gives the needed columns of a table with these headers."""
    study = _for_table(study, headers)
    numbers, labels = (
        needed + [name for name in useful if name not in needed and _is_there(name, study, headers)]
        for needed, useful in zip(model.needed_columns(), model.useful_columns(), strict=True)
    )
    extract = read(file_columns(study, f"the model {model.name}", numbers, labels))
    if extract.faults:
        raise InputError(*dict.fromkeys(fault.message for fault in extract.faults))
    columns = Names(extract.columns, study).columns(numbers, labels)
    try:
        model.region.refuse_unknown_levels(columns)
        if model.spec.is_mixture:
            rows = Observations(np.empty(columns.size), columns, extract.rows, None, None, extract.rows)
            refuse_negative_components(model.spec.components, rows)
    except InputError as error:
        raise InputError(f"{extract.source}: {error}", key=error.key) from None
    return model.predict(columns)


def rules_for_new_table(study: Study, file: str, headers: list[str] | None = None) -> DataSource:
    """What blanks and words mean carries over from the study's own table. Its layout does not."""
    own = study.data_source
    zeros = [name for name in own.blank_is_zero if match_name(name, headers or [])]
    return DataSource(file, missing=own.missing, blank_is_zero=zeros, below_limit=own.below_limit)


def _for_table(study: Study, headers: list[str]) -> Study:
    """New mixes may give a ratio's parts, or a derived column, in place of what those are made from."""
    ratios = {
        column: parts
        for column, parts in study.ratios.items()
        if match_name(column, headers) or not any(match_name(part, headers) for part in parts)
    }
    study = replace(study, ratios=ratios)
    given = [
        name for name in study.derived if match_name(name, headers) and not _is_there(name, study, headers)
    ]
    return replace(study, derived={name: text for name, text in study.derived.items() if name not in given})


def _is_there(name: str, study: Study, headers: list[str]) -> bool:
    needs = file_columns(study, "", [name])
    return all(match_name(column, headers) for column in (*needs.numbers, *needs.labels, *needs.ratios))
