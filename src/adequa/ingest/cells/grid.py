"""A sheet or a text file as a grid of cells, and the limits on its size."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice, zip_longest
from typing import Any, NamedTuple

import numpy as np

from adequa.errors import InputError
from adequa.ingest.cells.column import Cells
from adequa.stats.arrays import Ints, Mask

MOST_BYTES = 1 << 30  # of a file, and of a workbook once unpacked
MOST_ROWS = 5_000_000
MOST_COLUMNS = 16_384
MOST_CELLS = 100_000_000
BLOCK_ROWS = 512  # only this many rows are Python objects at one time


class Merge(NamedTuple):
    """A merged range, counted from 0, with both ends included."""

    top: int
    left: int
    bottom: int
    right: int


@dataclass(frozen=True, eq=False)
class Grid:
    """All cells of one sheet or text file."""

    source: str
    columns: list[Cells]  # from column A and row 1
    sheet: str | None = None
    merges: list[Merge] = field(default_factory=list)
    encoding: str | None = None
    separator: str | None = None
    lengths: Ints | None = None  # how many cells each line of a text file has
    percentages: dict[int, list[int]] = field(default_factory=dict)  # by column: rows formatted with %
    notes: list[str] = field(default_factory=list)
    first_row: int = 1  # the number that the user knows the first row by

    @property
    def height(self) -> int:
        return self.columns[0].size if self.columns else 0

    @property
    def place(self) -> str:
        return place(self.source, self.sheet)

    def row(self, index: int) -> list[str]:
        return [cells.at(index) for cells in self.columns]

    def filled_rows(self) -> Mask:
        filled = np.zeros(self.height, bool)
        for cells in self.columns:
            filled |= cells.filled
            if filled.all():
                break
        return filled


def place(source: str, sheet: str | None) -> str:
    """How a message names a sheet."""
    return source if sheet is None else f"{source}, sheet '{sheet}'"


def letter(column: int) -> str:
    """A, B, ..., Z, AA for 0, 1, ..., 25, 26."""
    return (letter(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def check_size(where: str, rows: int, columns: int) -> None:
    """Refuses a table that is past the limits."""
    for count, most, things in (
        (rows, MOST_ROWS, "rows"),
        (columns, MOST_COLUMNS, "columns"),
        (rows * columns, MOST_CELLS, "cells (rows × columns)"),
    ):
        if count > most:
            raise InputError(
                f"{where}: it has more than the limit of {most:,} {things}. "
                "Delete stray cells far from the table, or save the part that the study uses on its own.",
                key="data.file",
            )


def check_bytes(source: str, size: int, state: str = "") -> None:
    """Refuses a file that is past the limit."""
    if size > MOST_BYTES:
        raise InputError(
            f"{source}: it is {size / 2**30:.1f} GiB{state}, and the limit is {MOST_BYTES >> 30} GiB. "
            "Save the rows and columns that the study uses as a file of their own.",
            key="data.file",
        )


def gather(
    rows: Iterable[Sequence[Any]], to_cells: Callable[[Sequence[Any]], Cells], where: str
) -> tuple[list[Cells], Ints]:
    """Turns rows of any length into columns, and says how long each row was."""
    parts: list[list[Cells]] = []
    lengths: list[int] = []
    rows = iter(rows)
    while block := list(islice(rows, BLOCK_ROWS)):
        above = len(lengths)
        lengths += map(len, block)
        width = max(len(parts), *lengths[above:])
        check_size(where, len(lengths), width)
        parts += [[Cells(above)] if above else [] for _ in range(width - len(parts))]
        for column, values in zip_longest(parts, zip_longest(*block, fillvalue="")):
            column.append(Cells(len(block)) if values is None else to_cells(values))
    return [Cells.joined(parts.pop(0)) for _ in range(len(parts))], np.array(lengths, np.int64)
