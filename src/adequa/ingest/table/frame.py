"""A pandas data frame as a table."""

from typing import Any

import numpy as np

from adequa.errors import InputError
from adequa.ingest.cells.column import Cells
from adequa.ingest.cells.grid import Grid
from adequa.ingest.table.header import Header, Heading
from adequa.ingest.table.rows import Sorter
from adequa.ingest.table.table import Table

SOURCE = "the data frame"
FIRST_ROW = 2  # as in a sheet with one header row


def frame_table(frame: Any, decimal: str | None, keeps_summaries: bool = False) -> Table:
    """A named index counts as a column."""
    named = [*frame.items()]
    named += [
        (name, frame.index.get_level_values(level))
        for level, name in enumerate(frame.index.names)
        if name is not None and name not in frame.columns
    ]
    grid = Grid(SOURCE, [_cells(values) for _, values in named], first_row=FIRST_ROW)
    headings = {
        column: Heading.of(map(str, name) if isinstance(name, tuple) else [str(name)])
        for column, (name, _) in enumerate(named)
    }
    sorter = Sorter(grid, Header([-1], None, headings))
    if not keeps_summaries and any(cells.texts is not None for cells in grid.columns):
        sorter.leave_out_summaries()
    if not sorter.body.any():
        raise InputError(f"{SOURCE}: there are no rows of data.", key="data")
    return Table(grid, sorter.header, np.flatnonzero(sorter.body), sorter.left_out, sorter.notes, decimal)


def _cells(values: Any) -> Cells:
    kind = values.dtype.kind
    if kind == "f" or (kind in "iu" and isinstance(values.dtype, np.dtype)):
        is_numpy = isinstance(values.dtype, np.dtype)
        stored = values.to_numpy() if is_numpy else values.to_numpy(np.float64, na_value=np.nan)
        if kind == "f" or not len(stored) or stored.max() < 10**15:  # longer whole numbers are labels
            return Cells(len(stored), None, stored.astype(np.float64, copy=False))
        return Cells.of_texts(list(map(str, stored.tolist())))
    objects: Any = np.where(values.isna(), None, values.astype(object).to_numpy())
    cells = Cells.of_values(objects.tolist())
    return Cells(cells.size, cells.texts, objects.astype(np.float64)) if kind == "b" else cells
