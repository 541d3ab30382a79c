"""Sorts the rows under a header into data and the rest: summaries, notes and further tables."""

import re

import numpy as np

from adequa.errors import InputError
from adequa.ingest.cells import Cells
from adequa.ingest.grid import Grid
from adequa.ingest.header import Header
from adequa.ingest.numbers import ERROR, is_gap
from adequa.ingest.summaries import summary_rows
from adequa.records.table import LeftOut
from adequa.stats.arrays import Ints, Mask

REMARK = re.compile(r"(?:notes?|nb|n\.b|source|remarks?|key|legend)\b.*|[*†#] ?\D.*|.*:", re.IGNORECASE)
SENTENCE = re.compile(r"\S+ .*[^\W\d]{3}.*")
FOOT_ROWS = 50


def sort_rows(grid: Grid, header: Header, is_declared: bool) -> tuple[Ints, list[LeftOut]]:
    """The data rows, counted from 0, and the other rows that hold something."""
    body = grid.filled_rows()
    body[: header.end] = False
    left_out: list[LeftOut] = []

    def leave(reason: str, rows: Ints) -> None:
        if len(rows := rows[body[rows]]):
            body[rows] = False
            left_out.append(LeftOut(reason, rows + 1))

    columns = grid.columns[: max(header.headings) + 1]
    repeats = _repeated_header(grid, header, body)
    notes = _notes(grid, header, body)
    if len(second := [row for row in repeats.tolist() if _has_caption(row, notes, body)]):
        if not is_declared:
            raise InputError(
                f"{grid.place}: one table starts in row {header.rows[0] + 1} and another with the same "
                f"columns in row {second[0] + 1}. Set `data.header_row` to the one to use, or join them "
                "into one table with a column that tells them apart."
            )
        leave("part of another table", np.arange(second[0], grid.height))
    leave("a repeat of the header", repeats)
    leave("a note or caption, not data", np.flatnonzero(notes))
    for reason, rows in summaries_left_out(columns, body):
        leave(reason, rows)
    return np.flatnonzero(body), left_out


def summaries_left_out(columns: list[Cells], body: Mask) -> list[tuple[str, Ints]]:
    return [
        (f"a summary of other rows ('{label}')" if label else "the mean or total of the rows above", rows)
        for label, rows in summary_rows(columns, body).items()
    ]


def _repeated_header(grid: Grid, header: Header, body: Mask) -> Ints:
    repeats = np.zeros(grid.height, bool)
    for row in [*header.rows, *([] if header.units_row is None else [header.units_row])]:
        same = np.flatnonzero(body)
        for column in header.headings:
            cells = grid.columns[column]
            if cells.texts is not None and len(same):
                same = same[
                    (cells.texts if len(same) == grid.height else cells.texts[same]) == cells.texts[row]
                ]
                same = same[cells.filled[same] == cells.filled[row]]
        if any(grid.columns[column].typed()[row] for column in header.headings):
            repeats[same] = True
    return np.flatnonzero(repeats)


def _has_caption(row: int, notes: Mask, body: Mask) -> bool:
    """Whether a note or an empty row sets a repeated header off. Exports that were joined have neither."""
    return bool(notes[row - 1] or not body[row - 1])


def _notes(grid: Grid, header: Header, body: Mask) -> Mask:
    columns = [grid.columns[column] for column in header.headings]
    filled = sum((cells.filled for cells in columns), np.zeros(grid.height, np.int16))
    figures = np.logical_or.reduce([cells.figures for cells in columns])
    notes = body & (filled == 0) & ~_merged_into(grid)
    if len(columns) == 1:
        return notes
    for row in np.flatnonzero(body & (filled == 1) & ~_merged_into(grid)).tolist():
        text = next(cells for cells in columns if cells.filled[row]).at(row)
        notes[row] = bool(SENTENCE.fullmatch(text)) or not (figures[row] or ERROR.fullmatch(text))
    if (body & figures).any():
        for row in np.flatnonzero(body & ~notes)[: -FOOT_ROWS - 1 : -1].tolist():
            texts = [cells.at(row) for cells in columns if cells.filled[row]]
            is_remark = texts and REMARK.fullmatch(texts[0]) and len(texts) < len(columns)
            if not is_remark and (
                figures[row] or any(is_gap(text) or ERROR.fullmatch(text) for text in texts)
            ):
                break
            notes[row] = True
    return notes


def _merged_into(grid: Grid) -> Mask:
    rows = np.zeros(grid.height, bool)
    for merge in grid.merges:
        if merge.left == merge.right:
            rows[merge.top + 1 : merge.bottom + 1] = True
    return rows
