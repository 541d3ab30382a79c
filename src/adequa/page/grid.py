"""The stretch of a sheet that is on the screen, with what is known of each row and cell."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, product
from typing import Any, NamedTuple

import numpy as np
from flask import request

from adequa.editing.reading import RowMark
from adequa.errors import MOST_FAULTS_SHOWN
from adequa.ingest.cells.grid import Grid, letter
from adequa.ingest.reshape.blocks import Block
from adequa.ingest.table.table import Table

ROWS, COLUMNS, LONGEST_TEXT = 100, 40, 120
KINDS = ("out", "control", "fitted")  # a row with several, in the parts of a stack, is shown as the last
PLACE = re.compile(r"^.*?, cell ([A-Z]+\d+) \(row \d+, (column '.*?')\):")
ADVICE = re.compile(r"(?:,? (?:give it a value|or list it|or set)|(?<=\.) (?:Set|If the column)) .*`.*")


class Row(NamedTuple):
    """One row of the window."""

    number: int
    kind: str  # one of KINDS, "header", "data", or "" for what is not read
    reasons: list[str]
    texts: list[str]


class Window:
    """At most ROWS by COLUMNS, from where the request says."""

    def __init__(self, table: Table, marks: Sequence[RowMark] = (), blocks: Sequence[Block] = ()) -> None:
        self.table, grid = table, table.grid
        first = table.header.rows[0] - 1 if table.header.rows[0] > 10 else 1
        self.top = max(1, min(request.args.get("top", first, int), grid.height))
        self.left = max(0, min(request.args.get("left", 0, int), len(grid.columns) - 1))
        self.columns = {own: letter(own) for own in range(len(grid.columns))[self.left :][:COLUMNS]}
        self.bottom, self.size = min(self.top + ROWS - 1, grid.height), (ROWS, COLUMNS)
        numbers = np.arange(self.top, self.bottom + 1)
        is_data = np.isin(numbers, table.sheet_rows)
        self.data, kinds = set(numbers[is_data].tolist()), np.where(is_data, "data", "").astype(object)
        reasons: list[list[str]] = [[] for _ in numbers]
        own = [mark for mark in marks if mark.table is table]
        own = own or [RowMark(table, "out", each.reason, each.rows) for each in table.left_out]
        for mark in sorted(own, key=lambda mark: KINDS.index(mark.kind)):
            kinds[held := np.isin(numbers, mark.rows)] = mark.kind
            for place in np.flatnonzero(held) if mark.reason else ():
                reasons[place].append(mark.reason)
        kinds[(numbers > table.header.rows[0]) & (numbers <= table.header.end)] = "header"
        cells = [grid.columns[own].take(slice(self.top - 1, self.bottom)).shown() for own in self.columns]
        texts = [[text[:LONGEST_TEXT] for text in row] for row in zip(*cells, strict=True)]
        self.rows = list(map(Row, numbers.tolist(), kinds, reasons, texts))
        filled = self._filled(block for block in blocks if block.table is table)
        self.filled = {cell: text[:LONGEST_TEXT] for cell, text in filled}

    def _filled(self, blocks: Iterable[Block]) -> Iterator[tuple[tuple[int, int], str]]:
        """What each cell that is filled down takes, by its row's number and its column."""
        for block in blocks:
            seen = np.flatnonzero((block.rows >= self.top) & (block.rows <= self.bottom))
            for piece in block.pieces():
                if piece.table is self.table and piece.column in self.columns:
                    own = seen[piece.sheet_rows[seen] != block.rows[seen]]
                    cells = ((row, piece.column) for row in block.rows[own].tolist())
                    yield from zip(cells, piece.cells.take(own).shown(), strict=True)


def _cell_in(text: str, grid: Grid) -> tuple[str, int] | None:
    """The letter and the row of the cell of this sheet that a message is about."""
    found = text.startswith(start := f"{grid.place}, cell ") and re.match(
        r"([A-Z]+)(\d+)", text[len(start) :]
    )
    return (found[1], int(found[2])) if found else None


def faulty_cells(texts: Iterable[str], grid: Grid) -> dict[tuple[str, int], str]:
    return {cell: text for text in texts if (cell := _cell_in(text, grid))}


def places_of(texts: list[str], tables: list[Table]) -> dict[str, dict[str, Any]]:
    """For the first messages that are about a cell, the arguments of an address that shows it."""
    places: dict[str, dict[str, Any]] = {}
    for text, (at, table) in product(texts[:MOST_FAULTS_SHOWN], enumerate(tables)):
        if text not in places and (cell := _cell_in(text, table.grid)) and cell[1] in table.sheet_rows:
            column = next(own for own in count() if letter(own) == cell[0])
            top, left = cell[1] - 5 if cell[1] > ROWS else 1, column - column % COLUMNS
            places[text] = {"table": at, "top": top, "left": left, "_anchor": f"cell-{cell[0]}{cell[1]}"}
    return places


def without_keys(text: str) -> str:
    """A cell's fault without its file, or advice on the study file, since a click does that here."""
    return PLACE.sub(r"Cell \1, \2:", ADVICE.sub("", text)).rstrip(".") + "."
