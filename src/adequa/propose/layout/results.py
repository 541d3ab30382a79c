"""The results in a table: single columns, and columns that are the specimens of one batch."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from adequa.headings.marks import can_count, count_from_the_start
from adequa.headings.meaning import Meaning, meaning_of, titled_unit
from adequa.ingest.profile import Column
from adequa.stats.arrays import Floats


@dataclass(frozen=True, eq=False)
class Measured:
    """One result: a column, or the columns of its specimens."""

    columns: list[Column]
    meaning: Meaning  # of its full heading, without the specimen's mark

    @property
    def grid(self) -> Floats:
        return np.array([column.values for column in self.columns])

    @cached_property
    def means(self) -> Floats:
        counts = (~np.isnan(self.grid)).sum(axis=0)
        return np.nansum(self.grid, axis=0) / np.where(counts, counts, np.nan)

    @cached_property
    def are_alike(self) -> bool:
        """Specimens lie close together, unlike three settings that are called A, B and C."""
        grid = self.grid[:, ~np.isnan(self.grid).any(axis=0)]
        if len(self.columns) < 2 or grid.shape[1] < 2:
            return False
        is_close = np.median(grid.std(axis=0, ddof=1)) < 0.2 * np.abs(grid).mean()
        return bool(is_close and all(2 * len(np.unique(values)) > min(len(values), 12) for values in grid))


def single(column: Column) -> Measured:
    return Measured([column], meaning_of(column.full_name, column.unit))


def as_titled(result: Measured, titles: list[str]) -> Measured:
    """Cubes without a unit are loads if a title says so."""
    cells = replace(result.meaning, unit=result.meaning.unit or titled_unit(titles))
    says_load = cells.is_load or any("load" in meaning_of(title).quantity for title in titles)
    if result.meaning.unit or result.meaning.quantity or cells.is_stress or not says_load:
        return result
    return replace(result, meaning=replace(cells, phrases=cells.phrases + meaning_of("load").phrases))


def results_in(columns: list[Column]) -> list[Measured]:
    """Headings that differ only by A, B, C or 1, 2, 3 are one result. The last such mark counts."""
    numbers = [single(column) for column in columns if column.numbers is not None and not column.obstacle]
    found: dict[Column, Measured] = {}
    for place in (-1, -2, -3):
        families: dict[Meaning, list[tuple[str, Column]]] = {}
        for result in numbers:
            marks, (column,) = list(result.meaning.marks), result.columns
            if len(marks) >= -place and column not in found and can_count(marks[place]):
                mark = marks.pop(place)
                families.setdefault(replace(result.meaning, marks=tuple(marks)), []).append((mark, column))
        for meaning, members in families.items():
            if count_from_the_start([mark for mark, _ in members]):
                family = Measured([column for _, column in members], meaning)
                found |= dict.fromkeys(family.columns, family)
    return list(dict.fromkeys(found.get(result.columns[0], result) for result in numbers))
