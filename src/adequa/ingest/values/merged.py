"""Keeps a measurement that is merged over several rows from counting once for each."""

import numpy as np

from adequa.ingest.reshape.matching import MEASURED_KEYS
from adequa.ingest.reshape.piece import Piece
from adequa.stats.arrays import Floats, Ints
from adequa.study.columns import Needs


def repeated_results(pieces: dict[str, Piece], numbers: dict[str, Floats], needs: Needs) -> dict[str, Ints]:
    """For each column that the response comes from, the rows where merging or joining repeats a result."""
    direct = [name for name, key in needs.numbers.items() if key in MEASURED_KEYS]
    repeats = {name: _copies(pieces[name]) for name in direct}
    # A derived response, such as load / area, is new wherever one of its columns changes.
    inputs = [name for name in needs.numbers if name in needs.measured and name not in direct]
    for name in inputs:
        rows = pieces[name].merged_copies
        rows = rows[rows > 0]
        is_same = [numbers[other][rows] == numbers[other][rows - 1] for other in inputs]
        if (
            len(rows) and len(np.unique(numbers[name])) > 1
        ):  # one value throughout is a constant, not a result
            repeats[name] = rows[np.all(is_same, axis=0)]
    return {name: rows for name, rows in repeats.items() if len(rows)}


def _copies(piece: Piece) -> Ints:
    if piece.picked is None or piece.column is None:
        return piece.merged_copies
    again = np.setdiff1d(np.arange(len(piece.picked)), np.unique(piece.picked, return_index=True)[1])
    return np.union1d(piece.merged_copies, again)
