"""Takes the rows that `where` removes out of an extract for good, so that no delivered file can hold them."""

import hashlib

import msgspec
import numpy as np
from msgspec.structs import replace

from adequa.errors import InputError
from adequa.ingest.derived import Names
from adequa.ingest.row_use import select_rows
from adequa.records.table import Columns, Extract, Filtered, Labels, Origin
from adequa.stats.arrays import Ints
from adequa.study.schema import Study


def filtered(extract: Extract, study: Study) -> Extract:
    """Only the count, the condition and a hash are left of them."""
    if extract.filtered and extract.filtered.condition != study.where:
        raise InputError(
            f"where: a bundle holds only the rows that meet {extract.filtered.condition}. Keep that "
            "condition, or point `data` at the full table.",
            key="where",
        )
    if extract.filtered or not study.where:
        return extract
    select_rows(extract, study)  # its refusals need all the rows
    meets = Names(extract.columns, study).evaluate(study.where)
    kept, removed = np.flatnonzero(meets == 1), np.flatnonzero(meets != 1)
    if not len(removed):
        return extract
    values = msgspec.json.encode(_columns(extract.columns, removed), enc_hook=lambda array: array.tolist())
    undecided = extract.by_part(f"lacks a value for the condition {study.where}", np.isnan(meets))
    return replace(
        extract,
        rows=extract.rows[kept],
        columns=_columns(extract.columns, kept),
        left_out=[*extract.left_out, *(own for own in undecided if len(own.rows))],
        faults=extract.faults_in(meets == 1),
        origins={
            name: Origin(own.columns, own.which[kept], own.rows[kept])
            for name, own in extract.origins.items()
        },
        parts=extract.parts and _labels(extract.parts, kept),
        filtered=Filtered(
            study.where, len(removed), int(np.sum(meets == 0)), hashlib.sha256(values).hexdigest()
        ),
    )


def _columns(columns: Columns, rows: Ints) -> Columns:
    numbers = {name: values[rows] for name, values in columns.numbers.items()}
    return Columns(len(rows), numbers, {name: _labels(own, rows) for name, own in columns.labels.items()})


def _labels(labels: Labels, rows: Ints) -> Labels:
    """Without the levels of other rows, which `Labels.take` keeps."""
    used, codes = np.unique(labels.codes[rows], return_inverse=True)
    return Labels([labels.levels[code] for code in used.tolist()], codes.astype(np.int64))
