"""What a study has tested so far, in the columns of its own table."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from adequa.analysis import Outcome
from adequa.ingest.derived import Names
from adequa.ingest.mixes import coded_rows
from adequa.ingest.row_use import condition, select_rows
from adequa.planning.sheet import Row
from adequa.records.table import Columns, Labels
from adequa.stats.arrays import Mask, all_tied
from adequa.study.columns import candidate_columns, file_columns, match_name, study_needs


@dataclass(frozen=True)
class Tested:
    """One response. A new mix takes all that is not varied, such as what `where` asks, from a fitted one."""

    outcome: Outcome

    @cached_property
    def rows(self) -> Columns:
        """The fitted ones."""
        return self.outcome.extract.columns.take(select_rows(self.outcome.extract, self.outcome.study).fitted)

    @cached_property
    def results(self) -> list[str]:
        """The columns to fill in: what is measured, and any predictions that are made elsewhere."""
        study = self.outcome.study
        given = [spec.column for spec in study.models.values() if spec.column]
        return list(file_columns(study, "", [*study.measured, *study.areas, *given]).numbers)

    @cached_property
    def _inputs(self) -> list[str]:
        study = self.outcome.study
        numbers, labels = candidate_columns(study)
        needs = file_columns(study, "", study.predictors + numbers, study.factors + labels)
        names = [*needs.numbers, *(part for parts in needs.ratios.values() for part in parts), *needs.labels]
        return [name for name in dict.fromkeys(names) if name not in self.results]

    @cached_property
    def ages(self) -> list[Row]:
        """The ages at which most mixes were tested, if one batch gave several."""
        dataset = self.outcome.dataset
        columns = dataset.sampling.ages if dataset.fitted.groups else []
        name = next((column for column in self._inputs if column in columns), None)
        if name is None:
            return [{}]
        values = [_cell(self.rows, name, index) for index in range(self.rows.size)]
        ages, counts = np.unique(values, return_counts=True)
        usual = sorted(ages[2 * counts >= counts.max()].tolist(), key=lambda age: (len(str(age)), age))
        return [{name: age} for age in usual]

    @cached_property
    def settings(self) -> list[str]:
        """What tells one mix from another."""
        return [name for name in self._inputs if name not in self.ages[0]]

    @property
    def merges_repeats(self) -> bool:
        """With no column for the batch, the study takes rows with the same settings for one mix."""
        sampling, groups = self.outcome.dataset.sampling, self.outcome.dataset.fitted.groups
        return sampling.mix_by != "group" and bool(
            groups or (sampling.averages and sampling.batch_by == "setting")
        )

    @cached_property
    def mixes(self) -> Columns:
        """The settings of each mix that was cast on its own, once."""
        mixes = coded_rows(Names(self.rows, self.outcome.study), self.outcome.dataset.sampling).mixes
        rows = self.rows.take(np.unique(mixes, return_index=True)[1])
        numbers = {name: own for name, own in rows.numbers.items() if name in self.settings}
        return Columns(
            rows.size, numbers, {name: own for name, own in rows.labels.items() if name in self.settings}
        )

    @cached_property
    def usual(self) -> Row:
        """A fitted row, at the middle age, that is not of the plain mix."""
        is_plain = condition(Names(self.rows, self.outcome.study), "baseline", self.outcome.study.baseline, 0)
        index = int(np.argmin(is_plain == 1))
        row = {name: _cell(self.rows, name, index) for name in [*self.rows.labels, *self.rows.numbers]}
        return row | self.ages[len(self.ages) // 2]

    def names(self, varied: Columns) -> Names:
        """All that the study makes of these mixes."""
        numbers, labels, n = {}, {}, varied.size
        for name in self.rows.numbers:
            own = match_name(name, varied.numbers)
            numbers[name] = varied.numbers[own] if own else np.full(n, self.usual[name], float)
        for name in self.rows.labels:
            own, usual = match_name(name, varied.labels), _text(self.usual[name])
            labels[name] = varied.labels[own] if own else Labels([usual], all_tied(n))
        return Names(Columns(n, numbers, labels), self.outcome.study)

    def columns(self, varied: Columns) -> Columns:
        """What the models read."""
        fitted = self.outcome.dataset.fitted.columns
        return self.names(varied).columns(fitted.numbers, fitted.labels)

    def would_fit(self, varied: Columns) -> Mask:
        """The mixes that the study would neither leave out nor take for controls."""
        names, study = self.names(varied), self.outcome.study
        return (condition(names, "where", study.where, 1) == 1) & (
            condition(names, "control", study.control, 0) == 0
        )

    def sheet_rows(self, mix: Columns) -> list[Row]:
        """For one new mix, a row for each age; or for each specimen, if the table has them so."""
        read, needs = self.names(mix).read, study_needs(self.outcome.study)
        row: Row = {name: _cell(read, name, 0) for name in needs.labels}
        for name, parts in needs.ratios.items():
            row[name] = ":".join(_text(_cell(read, part, 0)) for part in parts)
        row |= {name: _cell(read, name, 0) for name in needs.numbers if name not in self.results}
        row = {name: "" if value != value else value for name, value in row.items()}  # a gap stays one
        specimens = max(round(self.rows.size / self.outcome.dataset.fitted.n), 1)
        return [row | age | dict.fromkeys(self.results) for age in self.ages for _ in range(specimens)]


def _cell(columns: Columns, name: str, index: int) -> float | str:
    if name in columns.numbers:
        return float(columns.numbers[name][index])
    return columns.labels[name].at(index)


def _text(value: float | str | None) -> str:
    return f"{value:.12g}" if isinstance(value, float) else value or ""
