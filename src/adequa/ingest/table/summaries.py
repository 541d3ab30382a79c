"""Finds the rows that sum up other rows: totals, means, standard deviations and the like.

A word alone is seldom enough, since 'Max', 'SD' or 'Average' can name a mix or a level of a factor.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from adequa.ingest.cells.column import Cells
from adequa.ingest.cells.numbers import any_quantity
from adequa.stats.arrays import Floats, Ints, Mask

Statistic = Callable[[Floats], Any]
MEANS = r"means?|avg|mittelwert|durchschnitt|promedio|平均值?"
TOTALS = r"(?:sub|grand|overall)[- ]?totals?|sum|summe|somme|suma|итого|всего|сумма|合计|Σ"
SPREADS = r"st(?:an)?d(?:ard)?\.? ?dev(?:iation)?|stdev|standardabweichung|[eé]cart[- ]type"
MEANS_OR_LEVELS = r"averages?|ave|mittel|moyenne|m[eé]dia|среднее"
TOTALS_OR_LEVELS = r"totals?|totale|gesamt"
STATISTICS: dict[str, Statistic] = {
    f"{MEANS}|{MEANS_OR_LEVELS}": np.mean,
    f"{TOTALS}|{TOTALS_OR_LEVELS}": np.sum,
    rf"{SPREADS}|s\.?d|std": lambda values: np.std(values, ddof=1),
    "median": np.median,
    "min(?:imum)?": np.min,
    "max(?:imum)?": np.max,
    "range": np.ptp,
    "count|^n$": len,
    "variance": lambda values: np.var(values, ddof=1),
    r"c\.?o?\.?v|coefficient of variation": lambda values: (
        100 * np.std(values, ddof=1) / (values.mean() or 1)
    ),
}
WORD = re.compile(rf"(?i)(?<![^\W_])(?:{'|'.join(f'({words})' for words in STATISTICS)})(?![^\W_])")
_PHRASE = r"(?i)(?:overall |grand )?(?:{})(?: values?| of .*| ?\(.*\))?[.:]?"
CERTAIN = re.compile(_PHRASE.format(f"{MEANS}|{TOTALS}|{SPREADS}"))
LIKELY = re.compile(_PHRASE.format(f"{MEANS}|{TOTALS}|{SPREADS}|{MEANS_OR_LEVELS}|{TOTALS_OR_LEVELS}|median"))
LONGEST_LABEL = 40
ROWS_CHECKED = 20  # of those with one label


@dataclass(frozen=True)
class Labelled:
    column: int
    label: str
    rows: Ints


def summary_rows(columns: list[Cells], body: Mask) -> tuple[dict[str, Ints], list[Labelled]]:
    """The summaries among the `body` rows under a reason for each kind, and the lookalikes that are data."""
    doubtful = _labelled_rows(columns, body)
    judge = _Judge(columns, body, doubtful)
    verdicts = [judge.are_summaries(each) for each in doubtful]
    found: list[Labelled] = []
    while any(verdicts):
        found += [each for each, verdict in zip(doubtful, verdicts, strict=True) if verdict]
        doubtful = [each for each, verdict in zip(doubtful, verdicts, strict=True) if not verdict]
        verdicts = _follow(doubtful, found, body)
    by_word: dict[str, list[Ints]] = {}
    for each in found:
        word = next(WORD.finditer(each.label))[0]
        by_word.setdefault(f"a summary of other rows ('{word}')", []).append(each.rows)
    reasons = {reason: np.unique(np.concatenate(rows)) for reason, rows in by_word.items()}
    if not found and (last := judge.unlabelled_summary()) is not None:
        reasons["the mean or total of the rows above"] = np.array([last])
    return reasons, [each for each in doubtful if LIKELY.fullmatch(each.label)]


def _labelled_rows(columns: list[Cells], body: Mask) -> list[Labelled]:
    found: dict[tuple[int, str], list[int]] = {}
    for column, cells in enumerate(columns):
        if cells.texts is not None and len(rows := np.flatnonzero(body & cells.filled & ~cells.figures)):
            texts = cells.texts[rows].tolist()
            labels = {text for text in set(texts) if len(text) <= LONGEST_LABEL and _names_a_statistic(text)}
            for row, text in zip(rows.tolist(), texts, strict=True) if labels else ():
                if text in labels:
                    found.setdefault((column, text), []).append(row)
    return [Labelled(column, label, np.array(rows)) for (column, label), rows in found.items()]


def _names_a_statistic(text: str) -> bool:
    """'M1 mean' does, and 'SD-10' is a mix with sawdust."""
    word = WORD.search(text)
    return bool(word and (LIKELY.fullmatch(word[0]) or not any(map(str.isdigit, text))))


def _follow(doubtful: list[Labelled], found: list[Labelled], body: Mask) -> list[bool]:
    """Whether each label, such as SD, always comes straight after a summary in the same column."""
    order = np.cumsum(body)
    after = {(each.column, place + 1) for each in found for place in order[each.rows].tolist()}
    return [all((each.column, place) in after for place in order[each.rows].tolist()) for each in doubtful]


class _Judge:
    def __init__(self, columns: list[Cells], body: Mask, labelled: list[Labelled]) -> None:
        self.columns = columns
        is_labelled = np.zeros(len(body), bool)
        for each in labelled:
            is_labelled[each.rows] = True
        self.breaks = np.flatnonzero(is_labelled)
        self.rows = np.flatnonzero(body & ~is_labelled)  # the ordinary ones
        self._values: dict[int, Floats] = {}

    @cached_property
    def full(self) -> list[Cells]:
        """The columns that every ordinary row fills, the last aside."""
        return [cells for cells in self.columns if cells.filled[self.rows[:-1]].all()]

    @cached_property
    def numeric(self) -> list[bool]:
        return [2 * int(cells.figures[self.rows].sum()) > len(self.rows) for cells in self.columns]

    def are_summaries(self, labelled: Labelled) -> bool:
        column, label, rows = labelled.column, labelled.label, labelled.rows
        if not len(self.rows):
            return False
        is_first = not any(cells.filled[rows[0]] for cells in self.columns[:column])
        is_likely = bool(LIKELY.fullmatch(label))
        if is_first and (CERTAIN.fullmatch(label) or (is_likely and len(rows) == 1)):
            return True
        word = next(WORD.finditer(label))
        statistic = list(STATISTICS.values())[(word.lastindex or 0) - 1]
        is_alone = is_likely or word[0] == label.rstrip(".:")
        signs = [
            (is_alone and self.numeric[column] and any(c.figures[row] for c in self.columns[column + 1 :]))
            or ((is_likely or row > self.rows[-1]) and self._is_sparse(row))
            or self._adds_up(row, statistic)
            for row in rows[:ROWS_CHECKED].tolist()
        ]
        return 2 * sum(signs) > len(signs)

    def unlabelled_summary(self) -> int | None:
        """The last row, if it stands apart and each figure in it is its column's mean or total."""
        if len(self.rows) < 4:
            return None
        last, above = int(self.rows[-1]), self.rows[:-1]
        is_spaced = last - above[-1] > np.diff(above).max()
        labels = [self.columns[0].at(row) for row in (last, above[0], above[-1])]
        is_odd = [any(map(str.isdigit, label)) for label in labels] == [False, True, True]
        if (is_spaced or is_odd or self._is_sparse(last)) and len(held := self._held(last)) > 1:
            for statistic in (np.mean, np.sum):
                if all(self._matches(column, last, above, statistic) for column in held):
                    return last
        return None

    def _held(self, row: int) -> list[int]:
        return [column for column, cells in enumerate(self.columns) if cells.figures[row]]

    def _is_sparse(self, row: int) -> bool:
        return not all(cells.filled[row] for cells in self.full)

    def _adds_up(self, row: int, statistic: Statistic) -> bool:
        """Whether the row's figures are the statistic of the run of rows above it, or of the whole table."""
        held, end = self._held(row), int(np.searchsorted(self.rows, row))
        if not held or end < 2:
            return False
        is_foot = end == len(self.rows)
        if statistic in (np.min, np.max):  # an ordinary row often holds the extreme of one column
            return (
                is_foot and len(held) > 1 and all(self._matches(c, row, self.rows, statistic) for c in held)
            )
        before = int(np.searchsorted(self.breaks, self.rows[end - 1]))
        start = int(np.searchsorted(self.rows, self.breaks[before - 1])) if before else 0
        for run in [self.rows[start:end], *([self.rows] if is_foot else [])]:
            agree = [self._matches(column, row, run, statistic) for column in held]
            if agree[-1] or sum(agree) > max(len(agree) / 2, 2):
                return True
        return False

    @np.errstate(over="ignore", invalid="ignore")
    def _matches(self, column: int, row: int, above: Ints, statistic: Statistic) -> bool:
        """Whether a cell is the statistic of values above it that differ, as far as its digits go."""
        if column not in self._values:
            found = map(any_quantity, self.columns[column].shown())
            self._values[column] = np.array([each.value if each else np.nan for each in found])
        stated, values = self._values[column][row], self._values[column][above]
        values = values[~np.isnan(values)]
        if len(values) < 2 or not np.ptp(values):
            return False
        decimals = re.search(r"[.,](\d+)$|$", self.columns[column].at(row))
        rounding = min(0.501 * 10.0 ** -len((decimals and decimals[1]) or ""), 0.02 * abs(stated))
        return bool(abs(statistic(values) - stated) <= rounding + 1e-12 * abs(stated))
