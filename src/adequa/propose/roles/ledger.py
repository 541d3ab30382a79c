"""The role of each column so far, and why."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from adequa.headings.meaning import ages_among
from adequa.ingest.profile import Column, codes_together
from adequa.propose.layout.results import Measured
from adequa.stats.arrays import Ints, Mask
from adequa.study.roles import Role


class Account(NamedTuple):
    role: Role
    reason: str


@dataclass
class Ledger:
    """A column without an account is open."""

    response: Measured
    rows: Mask  # that have a result
    part_size: int  # of a stack's first part, which the others repeat
    columns: list[Column] = field(default_factory=list)  # in the table's order, with each ratio as its parts
    ratios: dict[Column, list[Column]] = field(default_factory=dict)
    apart: list[Column] = field(default_factory=list)  # beyond an empty column, so perhaps another table's
    accounts: dict[Column, Account] = field(default_factory=dict)
    fixed: set[Column] = field(default_factory=set)  # whose role no answer can change
    named_groups: list[Column] | None = None  # as the user has them, outermost first
    controls: Mask | None = None  # the rows that are kept out of the fit

    def settle(self, columns: Iterable[Column], role: Role, reason: str) -> None:
        self.accounts |= dict.fromkeys(columns, Account(role, reason))

    def fix(self, columns: list[Column], role: Role, reason: str) -> None:
        self.settle(columns, role, reason)
        self.fixed.update(columns)

    def read_as(self, column: Column, read: Column) -> Column:
        """Puts another reading of a column in its place, still open."""
        self.columns[self.columns.index(column)] = read
        self.accounts.pop(column, None)
        return read

    def reopen(self, columns: Iterable[Column]) -> None:
        for column in set(columns) - self.fixed:
            del self.accounts[column]

    def with_role(self, *roles: Role) -> list[Column]:
        return [each for each in self.columns if each in self.accounts and self.accounts[each].role in roles]

    @property
    def open(self) -> list[Column]:
        return [column for column in self.columns if column not in self.accounts]

    @property
    def settings(self) -> list[Column]:
        return self.with_role(Role.PREDICTOR, Role.FACTOR)

    @property
    def ages(self) -> list[Column]:
        return ages_among({column: column.meaning for column in self.settings})

    @property
    def mix_settings(self) -> list[Column]:
        ages = self.ages
        return [column for column in self.settings if column not in ages]

    @property
    def outermost(self) -> list[Column]:
        """The group, if there is one."""
        groups = self.with_role(Role.GROUP) if self.named_groups is None else self.named_groups[:1]
        return sorted(groups, key=self.count)[:1]

    @property
    def used(self) -> list[Column]:
        """The columns of the table that the study reads, besides its results."""
        ratios = [column for column, parts in self.ratios.items() if set(parts) & set(self.settings)]
        return [*ratios, *self.settings, *self.outermost]

    @property
    def fitted(self) -> Mask:
        """The rows with a value for every setting, less the controls."""
        rows = self.rows if self.controls is None else self.rows & ~self.controls
        for column in self.settings:
            rows = rows & column.present
        return rows

    def names_each_row(self, column: Column) -> bool:
        """Whether it has a different text in every row, or in every row of a stack's first part."""
        rows = self.rows & (np.arange(len(self.rows)) < self.part_size)
        return column.labels is not None and column.levels(rows) == rows.sum() > 3

    def drop_rows_with_gaps(self) -> int:
        """Returns how many."""
        whole = np.all([self.rows, *(column.present for column in self.used)], axis=0)
        before, self.rows = self.rows, whole if whole.any() else self.rows
        return int(before.sum() - self.rows.sum())

    def codes(self, *columns: Column) -> Ints:
        """For each of the rows: equal where these columns are, and numbered from 0."""
        return codes_together(list(columns), self.rows)

    def count(self, *columns: Column) -> int:
        """How many different rows these columns make."""
        return int(self.codes(*columns).max()) + 1


def setting_role(column: Column) -> Role:
    return Role.PREDICTOR if column.labels is None else Role.FACTOR
