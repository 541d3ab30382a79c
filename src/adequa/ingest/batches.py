"""Turns rows into observations: the specimens of a batch are averaged, or each value stands alone."""

import numpy as np

from adequa.ingest.derived import Names
from adequa.ingest.loads import load_unit, strengths
from adequa.ingest.mixes import coded_rows
from adequa.ingest.row_use import condition, lacking_values
from adequa.records.table import Extract, Labels, Loads, Measured, Observations, Specimens
from adequa.stats.arrays import Ints
from adequa.study.sampling import Sampling
from adequa.study.schema import Study


def observations(
    extract: Extract, study: Study, sampling: Sampling, rows: Ints
) -> tuple[Observations, Specimens | None]:
    names = Names(extract.columns.take(rows), study)
    coded = coded_rows(names, sampling)
    present = ~lacking_values(names)
    row_of, column_of = np.nonzero(present)
    values = typed = np.column_stack([names.numbers(name) for name in study.measured])[present]
    if test := study.load_test:
        values = strengths(extract, study, test, typed, rows[row_of])
    batches = coded.batches[row_of]

    response, first, averaged = values, row_of, None
    if sampling.averages:
        _, starts, counts = np.unique(batches, return_index=True, return_counts=True)
        in_file_order = np.argsort(starts)
        response = (np.bincount(batches, values) / counts)[in_file_order]
        first = row_of[starts[in_file_order]]
        averaged = Measured(values, np.argsort(in_file_order)[batches])

    loads = None
    if test:
        owners = averaged.owners if averaged else np.arange(len(values))
        loads = Loads(test, load_unit(extract, study), typed, values, extract.rows[rows[row_of]], owners)

    label = study.id or study.group
    found = Observations(
        response,
        coded.columns.take(first),
        extract.rows[rows[first]],
        names.labels(label).take(first) if label else None,
        coded.groups and coded.groups.take(first),
        coded.settings[first],
        parts=extract.parts and extract.parts.take(rows[first]),
        measured=averaged,
        baseline=(condition(names, "baseline", study.baseline, 0) == 1)[first] if study.baseline else None,
        group_kind=coded.group_kind,
        loads=loads,
    )
    for repeats in (batches, coded.settings[row_of]):
        if repeats.max() + 1 < len(values):
            return found, Specimens(
                values,
                repeats,
                extract.rows[rows[row_of]],
                Labels.of(study.measured).take(column_of),
                extract.parts and extract.parts.take(rows[row_of]),
            )
    return found, None
