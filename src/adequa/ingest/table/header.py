"""Finds the rows that name a table's columns, and the row of units under them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from adequa.errors import InputError
from adequa.headings.units import BRACKETED, is_unit, split_unit, unbracketed
from adequa.ingest.cells.grid import Grid
from adequa.ingest.cells.numbers import DASHES, ERROR, any_quantity, is_gap
from adequa.ingest.table.spans import spanning
from adequa.study.columns import folded

ROWS_SEARCHED = 500  # that are not empty
MOST_HEADER_ROWS = 3
ROWS_READ_AT_ONCE = 32
ROWS_JUDGED = 12  # under a header, to see which columns hold figures
FIGURE = re.compile(r"[-+−<>≤≥]? ?[.,]?\d[\d\W]*(?:[eE][-+]?\d+)?")


@dataclass(frozen=True)
class Heading:
    """What stands over one column."""

    name: str
    unit: str = ""
    aliases: tuple[str, ...] = ()  # the name with its unit, and each line of a header of several rows
    lines: tuple[str, ...] = ()

    @classmethod
    def of(cls, lines: Iterable[str], unit: str = "") -> "Heading":
        lines = list(dict.fromkeys(" ".join(line.split()) for line in lines if line))
        name = " ".join(lines)
        with_unit = [f"{name} ({unit})", f"{name} [{unit}]", f"{name} {unit}"] if unit else []
        if len(lines) > 1 and len(lines[-1]) > 1 and is_unit(lines[-1]) and not unit:
            unit = lines[-1]
        aliases = (*with_unit, *(lines if len(lines) > 1 else ()))
        return cls(name, unit or split_unit(name)[1], aliases, tuple(lines))


@dataclass(frozen=True)
class Header:
    """The rows over a table's data, and what they say of each column."""

    rows: list[int]  # counted from 0
    units_row: int | None
    headings: dict[int, Heading]  # by column

    @property
    def end(self) -> int:
        """The first row under it."""
        return (self.rows[-1] if self.units_row is None else self.units_row) + 1


class Lookup:
    """Finds the columns that a name could mean: spelt exactly, else loosely, else by an alias."""

    def __init__(self, headings: dict[int, Heading]) -> None:
        self.exact: dict[str, list[int]] = {}
        self.loose: dict[str, list[int]] = {}
        self.aliased: dict[str, list[int]] = {}
        for column, heading in headings.items():
            self.exact.setdefault(heading.name, []).append(column)
            self.loose.setdefault(folded(heading.name), []).append(column)
            for alias in set(map(folded, heading.aliases)):
                self.aliased.setdefault(alias, []).append(column)

    def columns(self, name: str) -> list[int]:
        return self.exact.get(name) or self.loose.get(folded(name)) or self.aliased.get(folded(name), [])


def find_header(
    grid: Grid, declared: int | list[int] | None, names: list[str], start: int = 0
) -> Header | None:
    """The declared rows, else the first that hold all the names, else those that look most like a header."""
    if declared:
        rows = sorted({row - 1 for row in ([declared] if isinstance(declared, int) else declared)})
        if rows[-1] < grid.height and (header := _Top(grid, rows[0]).header(rows)).headings:
            return header
        return None
    top = _Top(grid, start)
    best: tuple[tuple[int, bool], Header] | None = None
    for header in top.candidates(names):
        lookup = Lookup(header.headings)
        merit = (sum(bool(lookup.columns(name)) for name in names), top.heads_the_data(header))
        if best is None or merit > best[0]:
            best = merit, header
        if merit == (len(names), True):
            break
    if best and not any(best[0]) and len(top.filled) > 1 and top.is_data(top.filled[0]):
        raise InputError(
            f"{grid.place}: the table has no row of column names. Add one, or set `data.header_row`.",
            key="data.header_row",
        )
    return best[1] if best else None


def header_between(grid: Grid, start: int, end: int) -> Header | None:
    """That of a table of its own in these rows. Above a wider table, a narrow one passes for a title."""
    top = _Top(grid, start, end)
    for header in top.candidates([]):
        if len(header.headings) > 1 and len(top.below(header.end - 1)) > 3 and top.heads_the_data(header):
            return header
    return None


def is_word(text: str) -> bool:
    """Whether a cell could be a name: neither a figure, nor a gap, nor an error."""
    return not (is_gap(text) or FIGURE.fullmatch(text) or ERROR.fullmatch(text))


class _Top:
    """The rows at the top of a grid, read as they are asked for."""

    def __init__(self, grid: Grid, start: int, end: int | None = None) -> None:
        self.grid = grid
        self.filled: list[int] = (
            start + np.flatnonzero(grid.filled_rows()[start:end])[:ROWS_SEARCHED]
        ).tolist()
        self._rows: dict[int, dict[int, str]] = {}

    def cells(self, row: int) -> dict[int, str]:
        if row not in self._rows:
            start = row - row % ROWS_READ_AT_ONCE
            block = [
                cells.take(slice(start, start + ROWS_READ_AT_ONCE)).shown() for cells in self.grid.columns
            ]
            for index, texts in enumerate(zip(*block, strict=True), start):
                self._rows[index] = {column: text for column, text in enumerate(texts) if text}
        return self._rows.get(row, {})

    def below(self, row: int) -> list[int]:
        return [other for other in self.filled if other > row][:ROWS_JUDGED]

    def figure_columns(self, row: int) -> set[int]:
        """The columns that hold mostly numbers under this row."""
        balance: dict[int, int] = {}
        for other in self.below(row):
            for column, text in self.cells(other).items():
                is_figure = FIGURE.fullmatch(text) or any_quantity(text)
                balance[column] = balance.get(column, 0) + (1 if is_figure else 0 if is_gap(text) else -1)
        return {column for column, count in balance.items() if count > 0}

    def is_data(self, row: int) -> bool:
        return not any(map(is_word, self.cells(row).values()))

    def is_names(self, row: int, figures: set[int]) -> bool:
        """Whether a row puts a word over each of these columns."""
        return len(figures) > 1 and all(is_word(self.cells(row).get(column, "")) for column in figures)

    def candidates(self, names: list[str]) -> Iterator[Header]:
        wanted, widest = set(map(folded, names)), 0
        for first in self.filled:
            texts = self.cells(first).values()
            words = sum(map(is_word, texts))
            follows_a_title = bool(words) and len(texts) > 2 * widest  # as 'Age, Control, 5%, 10%' may
            is_likely = not widest or follows_a_title or 2 * words >= len(texts)
            widest = max(widest, len(texts))
            if is_likely or wanted & set(map(folded, texts)):
                rows = [first]
                while len(rows) < MOST_HEADER_ROWS and self._continues(rows[-1]):
                    rows.append(rows[-1] + 1)
                yield self.header(rows)

    def heads_the_data(self, header: Header) -> bool:
        """Unlike a title or a line of particulars, it names most columns, and puts words over figures."""
        below = self.below(header.end - 1)
        figures = self.figure_columns(header.end - 1)
        widest = max((len(self.cells(row)) for row in below), default=0)
        named = [heading.name for column, heading in header.headings.items() if column in figures]
        return (
            3 * len(header.headings) >= 2 * widest
            and any(map(is_word, named))
            # A line of particulars has figures too, and the real header comes soon after it.
            and (all(map(is_word, named)) or not any(self.is_names(row, figures) for row in below[:-1]))
            and any(
                FIGURE.fullmatch(text) or any_quantity(text) or self._starts_a_series(below[0], column)
                for column, text in self.cells(below[0]).items()
            )
        )

    def header(self, rows: list[int]) -> Header:
        after = next(iter(self.below(rows[-1])), None)
        units_row = after if after is not None and self._holds_units(after) else None
        if units_row is None and len(rows) > 1 and self._holds_units(rows[-1]):
            *rows, units_row = rows
        units = {} if units_row is None else self._spread(units_row, {})
        units = {column: unbracketed(text) for column, text in units.items() if is_word(unbracketed(text))}
        lines: list[dict[int, str]] = []
        for row in reversed(rows):
            lines.insert(0, self._spread(row, lines[0] if lines else {}))
        headings = {
            column: Heading.of((line.get(column, "") for line in lines), units.get(column, ""))
            for column in sorted({column for line in lines for column in line})
        }
        return Header(rows, units_row, headings)

    def _spread(self, row: int, under: dict[int, str]) -> dict[int, str]:
        """A row with each heading repeated over the columns that it spans."""
        cells = dict(self.cells(row))
        merges = [merge for merge in self.grid.merges if merge.top <= row <= merge.bottom]
        for merge in merges:
            if text := self.cells(merge.top).get(merge.left):
                cells |= dict.fromkeys(range(merge.left, min(merge.right + 1, len(self.grid.columns))), text)
        return cells if any(merge.right > merge.left for merge in merges) else spanning(cells, under)

    def _holds_units(self, row: int) -> bool:
        cells = self.cells(row)
        if any(FIGURE.fullmatch(text) and text != "1" for text in cells.values()):
            return False
        if len(cells) > 1 and all(text[0] in DASHES and len(set(text)) == 1 for text in cells.values()):
            return True
        over = self.figure_columns(row) or set(cells)
        words = [text for column, text in cells.items() if column in over and is_word(text)]
        known = [text for text in words if BRACKETED.fullmatch(text) or is_unit(text)]
        if len(known) < len(words):  # then A and C are more likely specimens than amperes and coulombs
            known = [text for text in known if len(text) > 1 or not text.isalpha()]
        return bool(known) and 2 * len(known) >= len(words)

    def _starts_a_series(self, row: int, column: int) -> bool:
        """Whether a cell is a label like the next one under it, as M1 is over M2."""
        texts = [self.cells(own).get(column, "") for own in [row, *self.below(row)[:1]]]
        return (
            bool(re.search(r"\d", texts[0]))
            and is_word(texts[0])
            and len({re.sub(r"\d+", "#", text) for text in texts}) < len(texts)
        )

    def _continues(self, row: int) -> bool:
        """Whether the next row is a further line of this header, such as A, B, C under '28 days'."""
        if row + 1 not in self.filled or self._holds_units(row + 1):
            return False
        upper, lower = self.cells(row), self.cells(row + 1)
        spanned = {column for column in lower if column not in upper}
        spanned |= {left for left, column in pairwise(sorted(lower)) if column in spanned}
        if any(FIGURE.fullmatch(text) and column not in spanned for column, text in lower.items()):
            return False
        if any(self._starts_a_series(row + 1, column) for column in lower):
            return False
        hangs = min(upper) < min(lower)  # the first heading stands alone over both rows
        figures = self.figure_columns(row + 1)
        words = [text for column, text in lower.items() if column in figures and is_word(text)]
        if not words or all(map(any_quantity, words)):  # only numbers, such as cubes 1, 2, 3 or ages
            is_indented = hangs or any(min(self.cells(own)) < min(lower) for own in self.below(row + 1)[:1])
            return len(upper) > 1 and is_indented and set(lower) <= spanned and bool(figures & set(lower))
        if hangs or min(upper) > min(lower):
            return len(upper) > 1 or not hangs
        is_merged = any(merge.top == row and merge.right > merge.left for merge in self.grid.merges)
        repeats = len(set(lower.values())) < len(lower)
        is_wrapped = set(upper) == set(lower) and not any(map(str.isdigit, "".join(words)))
        return len(upper) > 1 and (is_merged or (repeats and bool(spanned)) or is_wrapped)
