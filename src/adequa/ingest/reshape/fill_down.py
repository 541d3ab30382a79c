"""Gives the rows of a block the label or the mix that was typed on one of its rows only."""

import numpy as np

from adequa.ingest.cells.column import Cells
from adequa.stats.arrays import Ints, Mask

DITTO_MARKS = ['"', "''", "“", "”", "„", "〃", ",,", '-"-', "-//-"]


def has_own_value(cells: Cells) -> Mask:
    """False for a blank and for a ditto mark."""
    if cells.texts is None:
        return cells.filled
    return cells.filled & ~np.logical_or.reduce([cells.texts == mark for mark in DITTO_MARKS])


def block_starts(typed: Mask) -> Mask:
    """The typed rows, or the first rows of the blocks that they stand in the middle of."""
    return np.roll(typed, -_rows_above(typed))


def filled_from(columns: list[Cells]) -> list[Ints]:
    """For each column, the row that each row takes its value from.

    The first column starts the blocks. A blank on its row stays blank: it may mean none, and must not take
    the amount of the mix above.
    """
    own = [has_own_value(cells) for cells in columns]
    first_starts, sources = block_starts(own[0]), []
    for typed in own:
        marks = typed if (typed & ~own[0]).any() else own[0]  # typed beside the first, it shares its blocks
        above = _rows_above(marks)
        starts = np.roll(marks, -above) if above else marks | first_starts
        sources.append(np.maximum.accumulate(np.arange(len(typed)) * starts) + above)
    return sources


def _rows_above(typed: Mask) -> int:
    """0, unless the rows part into blocks of one size that each have their value in the middle."""
    rows = np.flatnonzero(typed)
    size, rest = divmod(len(typed), max(len(rows), 1))
    is_regular = len(rows) > 1 and size > 2 and not rest and np.all(np.diff(rows) == size)
    return int(rows[0]) if is_regular and rows[0] in ((size - 1) // 2, size // 2) else 0
