"""A grid with its header and its data rows found."""

from dataclasses import dataclass, field

import numpy as np

from adequa.errors import InputError, listing
from adequa.ingest.cells.column import Cells
from adequa.ingest.cells.grid import Grid, letter
from adequa.ingest.table.header import Header, Heading, Lookup, find_header
from adequa.ingest.table.rows import Sorter
from adequa.records.table import LeftOut
from adequa.stats.arrays import Ints
from adequa.study.schema import DataSource


@dataclass(frozen=True)
class Table:
    grid: Grid
    header: Header
    kept: Ints  # the grid's data rows, counted from 0
    left_out: list[LeftOut]
    notes: list[str]
    _cells: dict[int, Cells] = field(default_factory=dict)

    @property
    def headings(self) -> dict[int, Heading]:
        return self.header.headings

    def cell(self, index: int, column: int) -> str:
        """Where a value is, for a message."""
        row, name = self.kept[index] + self.grid.first_row, self.headings[column].name
        return f"{self.grid.place}, cell {letter(column)}{row} (row {row}, column '{name}')"

    def cells(self, column: int) -> Cells:
        """A column's data rows, with each merged range filled from its first cell."""
        if column not in self._cells:
            first, last = int(self.kept[0]), int(self.kept[-1])
            rows = slice(first, last + 1) if last - first + 1 == len(self.kept) else self.kept
            cells = self._unmerged(column).take(rows)
            if cells.stored is not None and cells.texts is not None and not (cells.texts != "").any():
                cells = Cells(cells.size, None, cells.stored)  # only the header was text
            self._cells[column] = cells
        return self._cells[column]

    def merged_copies(self, column: int) -> Ints:
        """The data rows whose cell in this column only continues a merged range."""
        if not self.grid.merges:
            return np.zeros(0, np.int64)
        copies = np.zeros(self.grid.height, bool)
        for top, left, bottom, _ in self._merges(column):
            copies[top + (left == column) : bottom + 1] = True
        return np.flatnonzero((copies & ~self.grid.columns[column].filled)[self.kept])

    def shows_percentages(self, column: int) -> bool:
        """Only data rows count: a coefficient of variation under a column does not change its unit."""
        rows = self.grid.percentages.get(column)
        return bool(rows and np.isin(rows, self.kept).any())

    def _merges(self, column: int) -> list[tuple[int, int, int, int]]:
        return [
            merge
            for merge in self.grid.merges
            if merge.left <= column <= merge.right and self.header.end <= merge.top < self.grid.height
        ]

    def _unmerged(self, column: int) -> Cells:
        cells = self.grid.columns[column]
        if not (merges := self._merges(column)):
            return cells
        texts, stored = cells.typed().copy(), cells.numbers().copy()
        for top, left, bottom, _ in merges:
            first = self.grid.columns[left].take(slice(top, top + 1))
            texts[top : bottom + 1], stored[top : bottom + 1] = first.typed()[0], first.numbers()[0]
        return Cells(cells.size, texts, stored)


def choose_header(grids: list[Grid], source: DataSource, names: list[str]) -> tuple[Grid, Header]:
    """The one sheet that has all the names. Where none does, the nearest, so that its faults can be told."""
    found = [(grid, header) for grid in grids if (header := find_header(grid, source.header_row, names))]
    if not found:
        if source.header_row and any(grid.height for grid in grids):
            raise InputError(f"{source.file}: the row that `data.header_row` names is empty. Correct it.")
        raise InputError(f"{source.file}: it is empty. Check that the table was saved.")
    lookups = [Lookup(header.headings) for _, header in found]
    counts = [sum(bool(lookup.columns(name)) for name in names) for lookup in lookups]
    complete = [
        (grid, header)
        for (grid, header), count in zip(found, counts, strict=True)
        if count == len(names) and grid.filled_rows()[header.end :].any()
    ]
    if len(complete) > 1:
        sheets = listing([f"'{grid.sheet}'" for grid, _ in complete])
        raise InputError(
            f"{source.file}: the sheets {sheets} each have the study's columns. Name one with `data.sheet`."
        )
    return complete[0] if complete else found[counts.index(max(counts))]


def table_under(grid: Grid, header: Header, source: DataSource) -> Table:
    sorter = Sorter(grid, header)
    sorter.leave_out_text(source.header_row is not None)
    sorter.leave_out_summaries()
    rows = [row + 1 for row in header.rows]
    if not sorter.body.any():
        raise InputError(f"{grid.place}: there are no rows of data under the header in row {rows[-1]}.")
    above = ", and what stands above was not read" * bool(grid.filled_rows()[: header.rows[0]].any())
    notes = [*grid.notes, f"The column names are in row{'s' * (len(rows) > 1)} {listing(rows)}{above}."]
    if header.units_row is not None:
        notes.append(f"Row {header.units_row + 1} gives the units.")
    return Table(grid, header, np.flatnonzero(sorter.body), sorter.left_out, notes + sorter.notes)
