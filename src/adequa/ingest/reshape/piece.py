"""A stretch of a reshaped column, which knows the cell that each of its values comes from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from adequa.ingest.cells.column import TEXT, Cells
from adequa.ingest.cells.grid import letter
from adequa.ingest.table.header import Heading
from adequa.ingest.table.table import Table
from adequa.records.table import SourceColumn
from adequa.stats.arrays import Ints, Mask

NO_ROW = -1


@dataclass(frozen=True, eq=False)
class Piece:
    """Some rows of one column of a table, in any order and any number of times."""

    table: Table
    column: int | None  # None for what no cell holds: the name of a stack's part, or a specimen that it lacks
    heading: Heading
    picked: Ints | None = None  # among the table's data rows, or NO_ROW; None for all of them
    text: str = ""  # in every row, where there is no column

    @property
    def rows(self) -> Ints:
        return np.arange(len(self.table.kept)) if self.picked is None else self.picked

    @cached_property
    def cells(self) -> Cells:
        if self.column is None:
            return Cells(len(self.rows), np.full(len(self.rows), self.text, TEXT))
        cells = self.table.cells(self.column)
        if self.picked is None:
            return cells
        return Cells.joined([cells, Cells(1)]).take(self.picked)  # NO_ROW picks the empty cell at the end

    @cached_property
    def sheet_rows(self) -> Ints:
        """As the spreadsheet numbers them, and 0 where no cell holds the value."""
        if self.picked is None and self.column is not None:
            return self.table.sheet_rows
        return self.table.sheet_rows[self.rows] * (self.rows != NO_ROW) * (self.column is not None)

    @property
    def source(self) -> SourceColumn:
        grid = self.table.grid
        return SourceColumn(grid.source, grid.sheet, "" if self.column is None else letter(self.column))

    @property
    def percentages(self) -> Mask:
        """The cells that store a fraction and show it as a percentage."""
        if self.column not in self.table.grid.percentages:
            return np.zeros(self.cells.size, bool)
        return self.table.percentages(self.column)[self.rows] & (self.rows != NO_ROW)

    @property
    def merged_copies(self) -> Ints:
        """The places whose cell only continues a merged range."""
        if self.column is None or not self.table.grid.merges:
            return np.zeros(0, np.int64)
        return np.flatnonzero(self.table.merged_copies(self.column)[self.rows] & (self.rows != NO_ROW))

    def cell(self, index: int) -> str:
        """Where a value is, for a message."""
        if self.column is None:
            return f"data.stack, column '{self.heading.name}'"
        return self.table.cell(index if self.picked is None else self.picked[index], self.column)
