"""Turns rows into observations: the specimens of a batch are averaged, or each value stands alone."""

import numpy as np

from adequa.ingest.derived import Names
from adequa.ingest.row_use import condition
from adequa.records.table import Columns, Extract, Labels, Measured, Observations, Specimens
from adequa.stats.arrays import Ints, all_tied, row_ranks
from adequa.study.columns import candidate_columns
from adequa.study.schema import Study


def averages_batches(study: Study) -> bool:
    return study.replicates == "specimens" or (
        study.replicates is None and bool(study.specimens or study.group)
    )


def observations(extract: Extract, study: Study, rows: Ints) -> tuple[Observations, Specimens | None]:
    names = Names(extract.columns.take(rows), study)
    numbers, labels = candidate_columns(study)
    columns = names.columns(dict.fromkeys(study.predictors + numbers), dict.fromkeys(study.factors + labels))
    settings = _settings(columns, study)
    groups = names.labels(study.group) if study.group else None

    measured = study.specimens or [study.response]
    grid = np.column_stack([names.numbers(name) for name in measured])
    present = ~np.column_stack([np.any(list(names.gaps([name]).values()), 0) for name in measured])
    row_of, column_of = np.nonzero(present)
    values = grid[present]
    if groups:
        batches = row_ranks([groups.codes, settings], all_tied(len(rows)))[row_of]
    else:
        batches = row_of if study.specimens else settings[row_of]

    response, first, averaged = values, row_of, None
    if averages_batches(study):
        _, starts, counts = np.unique(batches, return_index=True, return_counts=True)
        in_file_order = np.argsort(starts)
        response, first = (
            (np.bincount(batches, values) / counts)[in_file_order],
            row_of[starts[in_file_order]],
        )
        averaged = Measured(values, np.argsort(in_file_order)[batches])

    found = Observations(
        response,
        columns.take(first),
        extract.rows[rows[first]],
        names.labels(study.id).take(first) if study.id else groups and groups.take(first),
        groups and groups.take(first),
        settings[first],
        parts=extract.parts and extract.parts.take(rows[first]),
        measured=averaged,
        baseline=(condition(names, "baseline", study.baseline, 0) == 1)[first] if study.baseline else None,
    )
    for repeats in (batches, settings[row_of]):
        if repeats.max() + 1 < len(values):
            return found, Specimens(
                values,
                repeats,
                extract.rows[rows[row_of]],
                Labels.of(measured).take(column_of),
                extract.parts and extract.parts.take(rows[row_of]),
            )
    return found, None


def _settings(columns: Columns, study: Study) -> Ints:
    others = [values for name, values in columns.numbers.items() if name not in study.predictors]
    return row_ranks(
        [
            *(columns.numbers[name] for name in study.predictors),
            *(labels.codes for labels in columns.labels.values()),
            *others,
        ],
        all_tied(columns.size),
    )
