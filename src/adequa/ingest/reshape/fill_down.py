"""Gives the rows of a block the label or the mix that was typed on its first row only."""

import numpy as np

from adequa.ingest.cells.column import Cells
from adequa.stats.arrays import Ints, Mask

DITTO_MARKS = ['"', "''", "“", "”", "„", "〃", ",,", '-"-', "-//-"]


def has_own_value(cells: Cells) -> Mask:
    """False for a blank and for a ditto mark."""
    if cells.texts is None:
        return cells.filled
    return cells.filled & ~np.logical_or.reduce([cells.texts == mark for mark in DITTO_MARKS])


def filled_from(columns: list[Cells]) -> list[Ints]:
    """For each column, the row that each row takes its value from.

    The first column starts the blocks. A blank on a block's first row stays blank: it may mean none, and
    must not take the amount of the mix above.
    """
    own = [has_own_value(cells) for cells in columns]
    return [np.maximum.accumulate(np.arange(len(rows)) * (rows | own[0])) for rows in own]
