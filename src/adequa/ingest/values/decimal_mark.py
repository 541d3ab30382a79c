"""Decides whether a table's decimal mark is the point or the comma."""

from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np

from adequa.errors import InputError
from adequa.ingest.cells.numbers import OTHER_MARK, quantity
from adequa.ingest.cells.ratios import TIME
from adequa.ingest.table.table import Table

MARK_NAMES = {".": "point", ",": "comma"}
FIRST_ROWS = 100
MOST_VOTES = 2000  # of one column and mark; a later cell that disagrees is refused when it is read


def decimal_mark(table: Table, used: list[int], labels: list[int]) -> str | None:
    """The mark that the used columns show, else the rest of the table. None when no used cell has one."""
    votes = _votes(table, used, slice(FIRST_ROWS))
    if not votes["."] and not votes[","]:
        votes = _votes(table, used, slice(None))
    if votes["."] or votes[","]:
        return "," if votes[","] > votes["."] else "."
    if not votes["either"]:
        return None
    others = _votes(table, (index for index in table.headings if index not in used + labels), slice(None))
    if bool(others["."]) != bool(others[","]):
        return "." if others["."] else ","
    doubtful = [found for found in _marked(table, used, slice(None)) if _vote(found[2]) == "either"]
    if table.grid.separator == ",":  # a program that parts cells with commas writes decimal points
        doubtful = [found for found in doubtful if "," in found[2]]
    if not doubtful:
        return "."
    row, column, text = doubtful[0]
    readings = [found.value for mark in MARK_NAMES if (found := quantity(text, mark))]
    raise InputError(
        f"{table.cell(row, column)}: '{text}' could be {min(readings):g} or {max(readings):g}, and nothing "
        "else in the table shows which. Set `data.decimal` to '.' or ','.",
        key="data.decimal",
    )


def ratio_mark(table: Table, column: int, otherwise: str) -> str:
    """A ratio is typed as text, so its mark need not be that of the numbers beside it."""
    votes = _votes(table, [column], slice(None))
    return max((otherwise, OTHER_MARK[otherwise]), key=lambda mark: votes[mark])


def _votes(table: Table, columns: Iterable[int], rows: slice) -> Counter[str]:
    return Counter(_vote(text) for _, _, text in _marked(table, columns, rows))


def _marked(table: Table, columns: Iterable[int], rows: slice) -> Iterator[tuple[int, int, str]]:
    for column in columns:
        if (texts := table.cells(column).texts) is not None:
            for mark in MARK_NAMES:
                for row in np.flatnonzero(np.strings.find(texts[rows], mark) >= 0)[:MOST_VOTES].tolist():
                    if not TIME.fullmatch(texts[row]):
                        yield from ((row, column, part) for part in texts[row].split(":") if mark in part)


def _vote(text: str) -> str:
    possible = [mark for mark in OTHER_MARK if quantity(text, mark)]
    return "either" if len(possible) == 2 else "".join(possible)
