"""Lines of a text file whose cells may have slipped into the wrong columns."""

from collections.abc import Collection

import numpy as np

from adequa.ingest.table.table import Table


def slipped_rows(table: Table, used: Collection[int]) -> dict[int, str]:
    """A message for each data row with a cell too many or too few."""
    grid = table.grid
    if grid.lengths is None:
        return {}
    lengths, width = grid.lengths[table.kept], int(grid.lengths[table.header.rows].max())
    if (lengths == width).all():
        return {}
    slipped = np.zeros(len(lengths), bool)
    for cells in grid.columns[width:]:
        slipped |= cells.filled[table.kept]
    usual = max(width, int(np.median(lengths)))
    last = grid.columns[width - 1].filled[table.kept]
    if not last[lengths <= usual].all():  # the cell too many may have pushed a blank off the end
        slipped |= (lengths > usual) & last
    if grid.separator in (" ", "  "):  # spaces leave no trace of an empty cell
        slipped |= lengths < width
    for column in set(table.headings).difference(used):  # where a used cell is lacking, the row is a gap
        has_it = lengths > column
        if 2 * has_it.sum() > len(lengths) and grid.columns[column].figures[table.kept][has_it].all():
            slipped |= ~has_it & (lengths > max(used))
    return {
        index: f"{grid.place}, row {table.kept[index] + 1}: it has {lengths[index]} cells and the header "
        f"has {width}, so its values may be in the wrong columns. Give it one cell for each column, with "
        "quotation marks around any that holds the separator, or set `data.separator`."
        for index in np.flatnonzero(slipped).tolist()
    }
