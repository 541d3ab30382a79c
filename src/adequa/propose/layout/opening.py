"""Finds every table in the files, and how each file is written."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from adequa.errors import InputError, listing
from adequa.ingest.cells.files import LabFiles
from adequa.ingest.cells.grid import Grid
from adequa.ingest.profile import Column, profile
from adequa.ingest.reshape.blocks import Reshaped
from adequa.ingest.table.header import Header, Lookup, find_header, header_between
from adequa.ingest.table.table import Table, Tables
from adequa.ingest.values.decimal_mark import decimal_mark
from adequa.propose.choices import Choices
from adequa.propose.layout.code_pages import code_page
from adequa.study.data_source import DataSource, Place

MOST_TABLES_ON_A_SHEET = 50


@dataclass(frozen=True, eq=False)
class Opened:
    """One table of a file, with the keys that find it again."""

    table: Table
    place: Place
    rules: DataSource

    @cached_property
    def columns(self) -> list[Column]:
        return profile(Reshaped.of(self.table).blocks, self.rules, lambda _: self.place.decimal or ".")

    @property
    def name(self) -> str:
        return self.table.name.removeprefix("data/")

    @cached_property
    def runs(self) -> list[list[Column]]:
        """Its columns, parted wherever an empty column stands between them."""
        runs: list[list[Column]] = []
        for column in self.columns:
            left = (column.pieces[0].column or 0) - 1
            if not runs or not (left in self.table.headings or self.table.cells(left).filled.any()):
                runs.append([])
            runs[-1].append(column)
        return runs

    @cached_property
    def titles(self) -> list[str]:
        """What may say what it holds: its caption, its sheet, the lines at the top of that, and its file."""
        grid, top = self.table.grid, self.table.header.rows[0]
        caption = [row for row in self.table.captions[:1] if row < top]
        lines = [" ".join(" ".join(grid.row(row)).split()) for row in [*caption, *range(min(top, 3))]]
        texts = [*lines[: len(caption)], grid.sheet or "", *lines[len(caption) :], Path(self.place.file).stem]
        return list(dict.fromkeys(filter(None, texts)))

    def keys(self) -> dict[str, Any]:
        """Its place as a study writes it, without what goes without saying."""
        place, grid = self.place, self.table.grid
        is_plain = place.header_row == 1 and self.table.next_table is None
        keys = {
            "file": place.file,
            "sheet": place.sheet,
            "header_row": None if is_plain else place.header_row,
            "encoding": place.encoding,
            "decimal": None if (place.decimal, grid.separator) == (".", ",") else place.decimal,
        }
        return {key: value for key, value in keys.items() if value is not None}


def open_tables(tables: Tables, choices: Choices) -> list[Opened]:
    """Those of every visible sheet of every file. A sheet that holds no table is passed over."""
    rules = DataSource(below_limit=choices.below_limit, percentages=choices.percentages)  # type: ignore[arg-type]
    found: list[Opened] = []
    faults: list[InputError] = []
    for file in tables.files.paths:
        encoding = choices.encoding or code_page(tables.files, file, choices)
        grids = tables.files.grids(Place(file, encoding=encoding))
        for grid in grids + _hidden_sheet(tables.files, file, grids, choices):
            try:
                for table, place in _tables_on(tables, grid, encoding, choices):
                    found.append(Opened(table, place, rules))
            except InputError as error:
                faults.append(error)
    if not found:
        empty = f"{listing(list(tables.files.paths))}: it is empty."
        raise InputError(
            *(own for error in faults for own in error.faults) if faults else [empty], key="TABLE"
        )
    return found


def _hidden_sheet(files: LabFiles, file: str, visible: list[Grid], choices: Choices) -> list[Grid]:
    """A hidden sheet is read only when it is named."""
    if not choices.sheet or (visible and visible[0].sheet is None) or len(files.paths) > 1:
        return []
    named = files.grids(Place(file, choices.sheet.partition(":")[0]))
    return [grid for grid in named if grid not in visible]


def _tables_on(
    tables: Tables, grid: Grid, encoding: str | None, choices: Choices
) -> Iterator[tuple[Table, Place]]:
    start: int | None = 0
    for _ in range(MOST_TABLES_ON_A_SHEET):
        if start is None or not grid.height or not (header := find_header(grid, None, [], start)):
            return
        header = header_between(grid, start, header.rows[0]) or header
        if (
            not start
            and choices.responses
            and not any(map(Lookup(header.headings).columns, choices.responses))
        ):
            header = _named_header(grid, choices.responses) or header
        table, place = _table_under(tables, grid, header, encoding, choices)
        yield table, place
        start = table.next_table


def table_from_row(tables: Tables, beside: Opened, row: int, choices: Choices) -> Opened | None:
    """The table whose header starts in a row that the user names, wherever the search took one to start."""
    grid = beside.table.grid
    header = find_header(grid, None, [], row - 1) if 0 < row <= grid.height else None
    if header and header.rows[0] != row - 1:
        header = find_header(grid, row, [])
    if header is None:
        return None
    return Opened(*_table_under(tables, grid, header, beside.place.encoding, choices), beside.rules)


def _table_under(
    tables: Tables, grid: Grid, header: Header, encoding: str | None, choices: Choices
) -> tuple[Table, Place]:
    rows = [row + 1 for row in header.rows]
    place = Place(
        grid.source, grid.sheet, rows if len(rows) > 1 else rows[0], None if grid.sheet else encoding
    )
    table = tables.under(grid, header, place)
    return table, replace(place, decimal=choices.decimal or _decimal_mark(table))


def _named_header(grid: Grid, names: list[str]) -> Header | None:
    """Rows that name a response in full, unless they are only a title."""
    header = find_header(grid, None, names[:1])
    is_named = header and Lookup(header.headings).columns(names[0]) and len(header.headings) > 1
    return header if is_named else None


def _decimal_mark(table: Table) -> str | None:
    """None also where it is in doubt: that matters only if the study turns out to use such a cell."""
    try:
        return decimal_mark(
            table, [index for index in table.headings if table.cells(index).figures.any()], []
        )
    except InputError:
        return None
