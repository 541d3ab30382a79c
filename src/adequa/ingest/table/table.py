"""A grid with its header and its data rows found."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from adequa.errors import InputError, listing
from adequa.ingest.cells.column import Cells
from adequa.ingest.cells.files import LabFiles
from adequa.ingest.cells.grid import Grid, letter
from adequa.ingest.table.header import Header, Heading, Lookup, find_header
from adequa.ingest.table.rows import Sorter
from adequa.records.table import LeftOut
from adequa.stats.arrays import Ints, Mask
from adequa.study.data_source import Place


@dataclass(frozen=True, eq=False)
class Table:
    """The rows of a grid that are data, under their header."""

    grid: Grid
    header: Header
    kept: Ints  # the grid's data rows, counted from 0
    left_out: list[LeftOut]
    notes: list[str]
    decimal: str | None = None  # as declared
    captions: list[int] = field(default_factory=list)  # the grid's rows of text above and among the data
    next_table: int | None = None  # the grid's row in which another table starts
    _cells: dict[int, Cells] = field(default_factory=dict)

    @property
    def headings(self) -> dict[int, Heading]:
        return self.header.headings

    @property
    def name(self) -> str:
        """What tells it from the other tables of a study."""
        return self.grid.sheet or self.grid.source

    @cached_property
    def sheet_rows(self) -> Ints:
        """The data rows as the spreadsheet numbers them."""
        return self.kept + self.grid.first_row

    def cell(self, index: int, column: int) -> str:
        """Where a value is, for a message."""
        row, name = self.sheet_rows[index], self.headings[column].name
        return f"{self.grid.place}, cell {letter(column)}{row} (row {row}, column '{name}')"

    def sections(self) -> dict[str, Ints]:
        """The data rows under each caption, up to the next. Those before the first are under ""."""
        starts = [0, *np.searchsorted(self.kept, self.captions).tolist(), len(self.kept)]
        texts = ["", *(" ".join(" ".join(self.grid.row(row)).split()) for row in self.captions)]
        found: dict[str, list[Ints]] = {}
        for text, start, end in zip(texts, starts, starts[1:], strict=False):
            if end > start:
                found.setdefault(text, []).append(np.arange(start, end))
        return {text: np.concatenate(rows) for text, rows in found.items()}

    def cells(self, column: int) -> Cells:
        """A column's data rows, with each merged range filled from its first cell."""
        if column not in self._cells:
            first, last = int(self.kept[0]), int(self.kept[-1])
            rows = slice(first, last + 1) if last - first + 1 == len(self.kept) else self.kept
            cells = self.unmerged(column).take(rows)
            if cells.stored is not None and cells.texts is not None and not (cells.texts != "").any():
                cells = Cells(cells.size, None, cells.stored)  # only the header was text
            self._cells[column] = cells
        return self._cells[column]

    def merged_copies(self, column: int) -> Mask:
        """The data rows whose cell in this column only continues a merged range."""
        copies = np.zeros(self.grid.height, bool)
        for top, left, bottom, _ in self._merges(column):
            copies[top + (left == column) : bottom + 1] = True
        return (copies & ~self.grid.columns[column].filled)[self.kept]

    def percentages(self, column: int) -> Mask:
        """The data rows whose cell stores a fraction and shows it as a percentage."""
        shown = np.zeros(self.grid.height, bool)
        rows = np.array(self.grid.percentages.get(column, []), np.int64)
        shown[rows[rows < len(shown)]] = True
        for top, left, bottom, _ in self._merges(column):
            shown[top : bottom + 1] = shown[top] and left == column
        return shown[self.kept] & ~np.isnan(self.cells(column).numbers())

    def _merges(self, column: int) -> list[tuple[int, int, int, int]]:
        return [
            merge
            for merge in self.grid.merges
            if merge.left <= column <= merge.right and self.header.end <= merge.top < self.grid.height
        ]

    def unmerged(self, column: int) -> Cells:
        """A whole column of the grid, with each merged range under the header filled."""
        cells = self.grid.columns[column]
        if not (merges := self._merges(column)):
            return cells
        texts, stored = cells.typed().copy(), cells.numbers().copy()
        for top, left, bottom, _ in merges:
            first = self.grid.columns[left].take(slice(top, top + 1))
            texts[top : bottom + 1], stored[top : bottom + 1] = first.typed()[0], first.numbers()[0]
        return Cells(cells.size, texts, stored)


class Tables:
    """The tables in a study's files. Each is sorted into header and data once."""

    def __init__(self, files: LabFiles) -> None:
        self.files = files
        self._found: dict[tuple[object, ...], Table] = {}

    def find(self, place: Place, names: list[str], pools: bool = False) -> Table:
        """The table at this place that has these columns."""
        return self.under(*choose_header(self.files.grids(place), place, names), place, pools)

    def under(self, grid: Grid, header: Header, place: Place, pools: bool = False) -> Table:
        """The table under a header that is already found."""
        key = (grid, *header.rows, place.header_row is None, place.decimal, pools)
        if key not in self._found:
            self._found[key] = table_under(grid, header, place, pools)
        return self._found[key]


def choose_header(grids: list[Grid], source: Place, names: list[str]) -> tuple[Grid, Header]:
    """The one sheet that has all the names. Where none does, the nearest, so that its faults can be told."""
    found = [(grid, header) for grid in grids if (header := find_header(grid, source.header_row, names))]
    if not found:
        if source.header_row and any(grid.height for grid in grids):
            raise InputError(
                f"{source.file}: the row that `data.header_row` names is empty. Correct it.",
                key="data.header_row",
            )
        raise InputError(f"{source.file}: it is empty. Check that the table was saved.", key="data.file")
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
            f"{source.file}: the sheets {sheets} each have the study's columns. Name one with `data.sheet`.",
            key="data.sheet",
        )
    return complete[0] if complete else found[counts.index(max(counts))]


def table_under(
    grid: Grid, header: Header, source: Place, pools: bool = False, keeps_summaries: bool = False
) -> Table:
    """`pools` reads on through further tables with the same header."""
    sorter = Sorter(grid, header)
    sorter.leave_out_text(source.header_row is not None, pools)
    if not keeps_summaries:
        sorter.leave_out_summaries()
    rows = [row + 1 for row in header.rows]
    if not sorter.body.any():
        raise InputError(
            f"{grid.place}: there are no rows of data under the header in row {rows[-1]}.",
            key="data.header_row",
        )
    above = ", and what stands above was not read" * bool(grid.filled_rows()[: header.rows[0]].any())
    notes = [*grid.notes, f"The column names are in row{'s' * (len(rows) > 1)} {listing(rows)}{above}."]
    if header.units_row is not None:
        notes.append(f"Row {header.units_row + 1} gives the units.")
    return Table(
        grid,
        header,
        np.flatnonzero(sorter.body),
        sorter.left_out,
        notes + sorter.notes,
        source.decimal,
        sorter.captions,
        sorter.next_table,
    )
