"""What each column of a table holds: numbers, ratios or labels."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from adequa.ingest.cells.numbers import ERROR, is_gap, plain
from adequa.ingest.cells.units import split_unit
from adequa.ingest.table.header import Lookup
from adequa.ingest.table.table import Table
from adequa.ingest.values.decimal_mark import ratio_mark
from adequa.ingest.values.reader import Reader
from adequa.records.table import Labels
from adequa.stats.arrays import Floats, Mask
from adequa.study.columns import folded
from adequa.study.schema import DataSource

CLOCK = re.compile(r"(?!.*ratio).*\b(?:time|hour|clock|date|duration)\b.*")
ROWS_SAMPLED = 200


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    unit: str = ""
    numbers: Floats | None = None
    parts: Floats | None = None  # of a ratio, one row for each
    labels: Labels | None = None
    blank: Mask | None = None  # unlike a dash or an unreadable cell
    unreadable: dict[str, str] = field(default_factory=dict)  # a cell's text, and the message about it
    is_named_twice: bool = False

    @cached_property
    def words(self) -> str:
        """The name without its unit or punctuation, for comparing with what such columns are called."""
        return words_of(split_unit(self.name)[0])

    @cached_property
    def present(self) -> Mask:
        if self.labels is not None:
            return ~self.labels.equal_to("")
        values = self.numbers if self.parts is None else self.parts[0]
        assert values is not None
        return ~np.isnan(values)


def words_of(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+|[#№]", folded(name)))


def profile(table: Table, mark: str) -> list[Column]:
    lookup = Lookup(table.headings)
    return [
        _column(table, index, mark, len(lookup.columns(h.name)) > 1) for index, h in table.headings.items()
    ]


def _column(table: Table, index: int, mark: str, is_named_twice: bool) -> Column:
    heading, cells = table.headings[index], table.cells(index)
    sample = cells.take(np.flatnonzero(cells.filled)[:ROWS_SAMPLED]).shown()
    sample = [text for text in sample if not is_gap(text)]
    numbers = parts = labels = None
    reader = Reader(table, index, DataSource(), mark, heading.unit)
    if (count := _ratio_parts(sample)) and not CLOCK.fullmatch(words_of(heading.name)):
        reader.mark = ratio_mark(table, index, mark)
        parts = reader.ratios(count)
        parts = parts if _is_mostly_read(parts[0], reader) else None
    elif cells.figures.any() or any(map(ERROR.fullmatch, sample)):
        numbers = reader.numbers(blank_is_zero=False)
        numbers = numbers if _is_mostly_read(numbers, reader) else None
    unreadable: dict[str, str] = {}
    if numbers is None and parts is None:
        first_fault = next(iter(reader.faults.items()), None)
        unreadable = {cells.at(first_fault[0]): first_fault[1]} if first_fault else {}
        labels = Reader(table, index, DataSource(), mark, "").labels()
    else:
        for row, message in reader.faults.items():
            unreadable.setdefault(cells.at(row), message)
    return Column(
        heading.name, reader.unit, numbers, parts, labels, ~cells.filled, unreadable, is_named_twice
    )


def _ratio_parts(sample: list[str]) -> int:
    """How many parts most of the cells have, or 0 if they are no ratios."""
    counts = Counter(plain(text).count(":") + 1 for text in sample)
    if counts and all(
        text.endswith(":00") for text in sample if text.count(":") == 2
    ):  # 1:3 taken for a time
        counts[2] += counts.pop(3, 0)
    count = counts.most_common(1)[0][0] if counts else 1
    return count if count > 1 else 0


def _is_mostly_read(values: Floats, reader: Reader) -> bool:
    return int((~np.isnan(values)).sum()) > len(reader.faults)
