"""What a workbook says about a sheet and the library that reads its values leaves out."""

from dataclasses import dataclass, field

from adequa.errors import InputError
from adequa.ingest.cells.grid import Merge, check_size, letter

MOST_EMPTY_CELLS = 2_000_000  # beyond these, the rectangle must be at least a twentieth full
LEAST_SHARE_FILLED = 0.05


@dataclass
class SheetFacts:
    """Rows and columns are counted from 0, but hidden rows as the user sees them."""

    filled: int = 0
    lowest: tuple[int, int] = (0, 0)  # the row and column of a filled cell in the last row
    rightmost: tuple[int, int] = (0, 0)
    errors: dict[int, list[tuple[int, str]]] = field(default_factory=dict)  # by row: column and text
    merges: list[Merge] | None = None  # None where the library gives them
    hidden_rows: list[int] = field(default_factory=list)
    percentages: dict[int, list[int]] = field(default_factory=dict)  # by column: rows

    def reach(self, row: int, column: int, count: int = 1) -> None:
        """Counts filled cells, the farthest of which is this one."""
        self.filled += count
        self.lowest = max(self.lowest, (row, column))
        if column > self.rightmost[1]:
            self.rightmost = row, column

    def check_extent(self, where: str) -> None:
        """The library sets aside memory for the whole rectangle up to the farthest cell."""
        rows, columns = self.lowest[0] + 1, self.rightmost[1] + 1
        if rows * columns > max(MOST_EMPTY_CELLS, self.filled / LEAST_SHARE_FILLED):
            ends = dict.fromkeys(
                f"{letter(column)}{row + 1}" for row, column in (self.lowest, self.rightmost)
            )
            raise InputError(
                f"{where}: it holds {self.filled:,} values, yet reaches cell {' and cell '.join(ends)}. "
                "Delete stray cells far from the table, and save it again.",
                key="data.file",
            )
        check_size(where, rows, columns)


def is_percent_format(code: str) -> bool:
    """Whether a number format multiplies by 100. A sign in quotes or after a backslash is only text."""
    return "%" in "".join(code.replace("\\%", "").split('"')[::2])
