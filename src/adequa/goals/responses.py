"""A response as a search sees it: its data, and its recommended model if there is one."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from adequa.ingest.derived import Names
from adequa.ingest.row_use import select_rows
from adequa.prediction.model import FittedModel
from adequa.records.results import Results
from adequa.records.table import Columns, Dataset, Extract
from adequa.study.columns import file_columns, match_name
from adequa.study.schema import Study


@dataclass(frozen=True, eq=False)
class Modelled:
    name: str  # as goals call it
    study: Study
    extract: Extract
    dataset: Dataset
    results: Results
    recommended: FittedModel | None

    @property
    def has_equation(self) -> bool:
        """Predictions that were made elsewhere cannot be searched."""
        return self.recommended is not None and not self.recommended.spec.column

    @property
    def model(self) -> FittedModel:
        assert self.recommended
        return self.recommended

    def unit(self, column: str) -> str:
        declared = self.study.units.get(match_name(column, self.study.units) or "")
        return self.dataset.units.get(column) or declared or self.extract.units.get(column, "")

    def tested(self, numbers: list[str], labels: list[str]) -> Columns:
        """The fitted rows' values of those of these names that the response's table has."""
        own = self.dataset.fitted.columns
        found = {name: own.numbers[name] for name in numbers if name in own.numbers}
        behind = {name: spelt for name in numbers if name not in found and (spelt := self._spelling(name))}
        if not behind:
            return Columns(own.size, found, {name: own.labels[name] for name in labels if name in own.labels})
        names = self._rows
        return Columns(
            names.read.size,
            {name: names.numbers(behind.get(name, name)) for name in numbers if name in found | behind},
            {name: names.labels(name) for name in labels if name in own.labels},
        )

    def _spelling(self, name: str) -> str | None:
        read = self.extract.columns.numbers
        needs = file_columns(self.study, "", [name])
        sources = [*needs.numbers, *(part for parts in needs.ratios.values() for part in parts)]
        is_read = set(sources) <= set(read) and set(needs.labels) <= set(self.extract.columns.labels)
        return name if is_read else match_name(name, read)

    @cached_property
    def _rows(self) -> Names:
        with np.errstate(all="ignore"):
            return Names(self.extract.columns.take(select_rows(self.extract, self.study).fitted), self.study)
