"""Which columns a heading stands over, where no merged cell says so."""

from collections.abc import Iterator

from adequa.headings.marks import frame_of, marks_in


def spanning(headings: dict[int, str], under: dict[int, str]) -> dict[int, str]:
    """The headings, each repeated over the cells of the next line that belong to it."""
    cells = dict(headings)
    for run in _runs(under):  # typed over the middle one of Cube 1, Cube 2 and Cube 3
        if len(over := [headings[column] for column in run if column in headings]) == 1:
            cells |= dict.fromkeys(run, over[0])
    for column in sorted(under):  # saved as text, a merged heading leaves blanks
        if column not in cells and column - 1 in cells and column - 1 in under:
            cells[column] = cells[column - 1]
    return cells


def _runs(line: dict[int, str]) -> Iterator[list[int]]:
    """Neighbours that differ only in a count that rises, as A, B, C or 7 days, 28 days."""
    runs: list[list[int]] = []
    for column in sorted(line):
        if column - 1 in line and _follows(line[column - 1], line[column]):
            runs[-1].append(column)
        else:
            runs.append([column])
    return (run for run in runs if line[run[0]] != line[run[-1]])


def _follows(before: str, text: str) -> bool:
    return frame_of(before) == frame_of(text) and marks_in(before) <= marks_in(text)
