"""Sorts the rows under a header into data and the rest: summaries, notes and further tables."""

import re

import numpy as np

from adequa.errors import InputError, listing
from adequa.ingest.cells.column import Cells
from adequa.ingest.cells.grid import Grid
from adequa.ingest.cells.numbers import ERROR, any_quantity, is_gap
from adequa.ingest.table.header import FIGURE, ROWS_SEARCHED, Header, is_word
from adequa.ingest.table.summaries import summary_rows
from adequa.records.table import LeftOut
from adequa.stats.arrays import Ints, Mask

REMARK = re.compile(r"(?i)(?:notes?|nb|n\.b\.?|source|remarks?|key|legend) ?\d*:.*|[*†#] .*|.*:")
SENTENCE = re.compile(r"\S+ .*[^\W\d]{3}.*")
FOOT_ROWS = 50


class Sorter:
    """Takes rows out of the body of a table, and keeps the reasons."""

    def __init__(self, grid: Grid, header: Header) -> None:
        self.grid, self.header = grid, header
        self.body = grid.filled_rows()
        self.captions: list[int] = np.flatnonzero(self.body[: max(header.rows[0], 0)])[-1:].tolist()
        self.body[: header.end] = False
        self.next_table: int | None = None  # the row in which its header starts
        self.left_out: list[LeftOut] = []
        self.notes: list[str] = []

    def leave_out_text(self, is_header_declared: bool, pools: bool) -> None:
        """`pools` reads on through further tables with the same header."""
        repeats, remarks = self._repeats_of_header(), self._remarks()
        # Exports that were joined repeat the header at once. A caption or a space sets off another table.
        is_set_off = np.append(False, (remarks | ~self.body)[:-1]) & self.body & ~remarks
        starts = [] if pools else repeats[is_set_off[repeats]].tolist()
        if starts and not is_header_declared:
            raise InputError(
                f"{self.grid.place}: one table starts in row {self.header.rows[0] + 1} and another with the "
                f"same columns in row {starts[0] + 1}. Set `data.header_row` to the one to use, or list both "
                "under `data.stack`.",
                key="data.header_row",
            )
        is_set_off[repeats] = False
        if starts := starts + (self._other_headers(is_set_off) if is_header_declared else []):
            self.next_table = min(starts)
            self._leave_out("part of another table", np.arange(self.next_table, self.grid.height))
        self._leave_out("a repeat of the header", repeats)
        self.captions += np.flatnonzero(remarks & self.body).tolist()
        self._leave_out("a note or caption, not data", np.flatnonzero(remarks))

    def _other_headers(self, is_set_off: Mask) -> list[int]:
        """The first row that is set off, has no figure, and puts words over columns of figures."""
        columns = self._named_columns()
        has_figure = np.logical_or.reduce([cells.figures for cells in columns]) & self.body
        figures = np.flatnonzero(has_figure)
        for row in np.flatnonzero(is_set_off)[:ROWS_SEARCHED].tolist() if len(figures) else ():
            texts = self.grid.row(row) if figures[0] < row < figures[-1] else []
            if sum(map(is_word, texts)) > 1 and not any(map(FIGURE.fullmatch, texts)):
                above = figures[figures < row][-1]
                over = [cells.at(row) for cells in columns if cells.figures[above] and cells.filled[row]]
                if over and all(map(is_word, over)) and not all(map(any_quantity, over[:1] + texts[:1])):
                    return [row]
        return []

    def leave_out_summaries(self) -> None:
        summaries, lookalikes = summary_rows(self.grid.columns[: max(self.header.headings) + 1], self.body)
        for reason, rows in summaries.items():
            self._leave_out(reason, rows)
        self.notes += [
            f"Rows labelled '{each.label}' were kept as data, since they do not sum up the rows above them: "
            f"{listing((each.rows + self.grid.first_row).tolist())}."
            for each in lookalikes[:5]
        ]

    def _leave_out(self, reason: str, rows: Ints) -> None:
        if len(rows := rows[self.body[rows]]):
            self.body[rows] = False
            self.left_out.append(LeftOut(reason, rows + self.grid.first_row))

    def _named_columns(self) -> list[Cells]:
        return [self.grid.columns[column] for column in self.header.headings]

    def _repeats_of_header(self) -> Ints:
        repeats = np.zeros(self.grid.height, bool)
        for row in range(self.header.rows[0], self.header.end):
            worded = [cells.texts for cells in self._named_columns() if cells.typed()[row]]
            if worded and worded[0] is not None:
                names = [cells.at(row).casefold() for cells in self._named_columns()]
                for other in np.flatnonzero(self.body & (worded[0] == worded[0][row])).tolist():
                    pairs = zip(self._named_columns(), names, strict=True)
                    is_same = all(cells.at(other).casefold() == name for cells, name in pairs)
                    repeats[other] = is_same and (row == self.header.rows[0] or not all(map(is_gap, names)))
        return np.flatnonzero(repeats)

    def _remarks(self) -> Mask:
        """Rows with nothing under a heading or with one piece of text, and wordy rows at the foot."""
        columns = self._named_columns()
        filled = sum((cells.filled for cells in columns), np.zeros(self.grid.height, np.int16))
        figures = np.logical_or.reduce([cells.figures for cells in columns])
        alone = self.body.copy()
        for merge in self.grid.merges:
            alone[merge.top + 1 : merge.bottom + 1] &= merge.left < merge.right
        remarks = alone & (filled == 0)
        if len(columns) == 1 or not (self.body & figures).any():
            return remarks
        for cells in columns:
            rows = np.flatnonzero(alone & (filled == 1) & cells.filled)
            for row, text in zip(rows.tolist(), cells.take(rows).shown(), strict=True):
                remarks[row] = bool(SENTENCE.fullmatch(text)) or not figures[row]
        for row in np.flatnonzero(self.body & ~remarks)[: -FOOT_ROWS - 1 : -1].tolist():
            texts = [cells.at(row) for cells in columns if cells.filled[row]]
            is_data = figures[row] or any(is_gap(text) or ERROR.fullmatch(text) for text in texts)
            is_remark = texts and REMARK.fullmatch(texts[0]) and len(texts) < len(columns)
            if (is_data or len(texts) == len(columns)) and not is_remark:
                break
            remarks[row] = True
        return remarks
