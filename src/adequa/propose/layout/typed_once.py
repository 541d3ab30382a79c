"""Finds the columns that are typed once for each block of rows: labels, and whole regular blocks."""

import numpy as np

from adequa.headings.words import Kind
from adequa.ingest.profile import Column, is_constant_within
from adequa.ingest.reshape.fill_down import block_starts, has_own_value
from adequa.propose.layout.stacks import Source
from adequa.stats.arrays import Mask

MEASURED = (Kind.RESULT, Kind.STATISTIC, Kind.REMARK, Kind.PREDICTION)


def typed_once(source: Source, said_to_be: list[Column]) -> list[str]:
    """The outermost comes first. `said_to_be` are those whose blanks the user has called ditto marks."""
    columns = [column for column in source.opened.columns if not column.obstacle]
    typed = {column: block_starts(has_own_value(column.pieces[0].cells)) for column in columns}
    sparse = [
        column
        for column in columns
        if column not in source.result.columns and column.meaning.kind not in MEASURED
        if typed[column].any() and not typed[column].all()
    ]
    heads = [column for column in sparse if column in said_to_be]
    for column in sparse:
        to_the_left = [other for other in columns[: columns.index(column)] if other not in heads]
        if column not in heads and _starts_blocks(column, typed, to_the_left):
            heads.append(column)
    heads.sort(key=lambda column: typed[column].sum())
    starts = np.any([typed[column] for column in heads], axis=0)
    beside = [
        column for column in sparse if heads and column not in heads and not (typed[column] & ~starts).any()
    ]
    return [column.name for column in heads + beside]


def _starts_blocks(column: Column, typed: dict[Column, Mask], to_the_left: list[Column]) -> bool:
    starts = np.setdiff1d(np.flatnonzero(typed[column]), column.pieces[0].merged_copies)
    sizes = np.diff(np.append(starts, len(typed[column])))
    if starts[0] or len(starts) < 2 or np.mean(sizes > 1) < 0.7:
        return False
    if column.meaning.kind in (Kind.LABEL, Kind.SOURCE) or (column.labels is not None and not to_the_left):
        return True
    # A sparse measurement stands beside columns that change from row to row. A block's setting does not.
    blocks = np.cumsum(typed[column], dtype=np.int64)
    is_regular = np.mean(sizes == np.median(sizes)) >= 0.75
    return bool(is_regular) and all(
        not (typed[other] & ~typed[column]).any()
        or is_constant_within(other.codes, blocks)
        or (column.meaning.is_setting and other.meaning.kind in (Kind.LABEL, Kind.SPECIMEN))
        for other in to_the_left
    )
