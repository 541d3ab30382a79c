"""Gives the values of any name in a study: a column of the file, a ratio's part or a derived column."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from adequa.expressions.evaluate import evaluate
from adequa.records.table import Columns, Labels
from adequa.stats.arrays import Floats, Mask
from adequa.study.columns import derived_name, file_columns, ratio_part
from adequa.study.schema import Study


@dataclass(frozen=True)
class Names:
    """The columns as read, and all that the study makes of them."""

    read: Columns
    study: Study
    within: tuple[str, ...] = ()

    def numbers(self, name: str) -> Floats:
        if derived := derived_name(name, self.study, self.within):
            return Names(self.read, self.study, (*self.within, derived)).evaluate(self.study.derived[derived])
        part = ratio_part(name, self.study)
        return self.read.numbers[part[1] if part else name]

    def labels(self, name: str) -> Labels:
        if not (derived_name(name, self.study, self.within) or ratio_part(name, self.study)):
            return self.read.labels[name]
        values, codes = np.unique(self.numbers(name), return_inverse=True)
        return Labels.of(f"{value:z.12g}" if np.isfinite(value) else "" for value in values).take(codes)

    def evaluate(self, text: str) -> Floats:
        return evaluate(
            text, self.read.size, self.numbers, lambda name, level: self.labels(name).equal_to(level)
        )

    def columns(self, numbers: Iterable[str], labels: Iterable[str]) -> Columns:
        return Columns(
            self.read.size,
            {name: self.numbers(name) for name in numbers},
            {name: self.labels(name) for name in labels},
        )

    def gaps(self, numbers: Iterable[str], labels: Iterable[str] = ()) -> dict[str, Mask]:
        """For each column of the file behind these names, the rows where it has no value."""
        needs = file_columns(self.study, "", numbers, labels)
        return {
            **{name: self.read.labels[name].equal_to("") for name in needs.labels},
            **{name: np.isnan(self.read.numbers[name]) for name in needs.numbers},
            **{name: np.isnan(self.read.numbers[parts[0]]) for name, parts in needs.ratios.items()},
        }
