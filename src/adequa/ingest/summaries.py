"""Finds the rows that sum up other rows: totals, means, standard deviations and the like.

A word alone is not enough, since 'Max', 'SD' or 'Average' can name a mix or a level of a factor.
"""

import re
from collections.abc import Callable
from functools import cached_property

import numpy as np

from adequa.ingest.cells import Cells
from adequa.ingest.numbers import any_quantity
from adequa.stats.arrays import Floats, Ints, Mask

Statistic = Callable[[Floats], float]
MEANS = (
    r"means?|averages?|avg|ave|mittel(?:wert)?|durchschnitt|moyenne|m[eé]dia|promedio|средн[еяи][еяй]|平均值?"
)
TOTALS = r"(?:sub|grand )?-?totals?|totale|sum|summe|gesamt|somme|suma|итого|всего|сумма|合计|Σ"
SPREADS = r"s\.?d|st(?:an)?d(?:ard)?\.? ?dev(?:iation)?|std|stdev|standardabweichung|[eé]cart[- ]type"
STATISTICS: dict[str, Statistic] = {
    MEANS: np.mean,
    TOTALS: np.sum,
    SPREADS: lambda values: np.std(values, ddof=1),
    "median": lambda values: float(np.median(values)),
    "min(?:imum)?": np.min,
    "max(?:imum)?": np.max,
    "range": np.ptp,
    "count|^n$": len,
    "variance": lambda values: np.var(values, ddof=1),
    r"c\.?o?\.?v|coefficient of variation": lambda values: (
        100 * np.std(values, ddof=1) / (values.mean() or 1)
    ),
}
SUMMARY_WORD = re.compile(
    rf"(?<![^\W_])(?:{'|'.join(f'({w})' for w in STATISTICS)})(?![^\W_])", re.IGNORECASE
)
PLAIN_SUMMARY = re.compile(
    rf"(?:overall |grand )?(?:{MEANS}|{TOTALS}|median|st\w*\.? ?dev\w*)(?: values?| of .*| ?\(.*\))?[.:]?",
    re.IGNORECASE,
)
ROWS_CHECKED = 20  # of those with one label
MOST_ADDED = 100_000  # rows that are added up to check one summary


def summary_rows(columns: list[Cells], body: Mask) -> dict[str, Ints]:
    """Those of the `body` rows that are summaries, by their label."""
    labelled = _labelled_rows(columns, body)
    ordinary = body.copy()
    for rows in labelled.values():
        ordinary[rows] = False
    judge = _Judge(columns, body, ordinary)
    found = {key: rows for key, rows in labelled.items() if judge.are_summaries(*key, rows)}
    while companions := _companions(labelled, found, body):
        found |= companions
    by_label = {label: rows for (_, label), rows in found.items()}
    if not found and (last := judge.unlabelled_summary()) is not None:
        by_label[""] = np.array([last])
    return by_label


def _labelled_rows(columns: list[Cells], body: Mask) -> dict[tuple[int, str], Ints]:
    found: dict[tuple[int, str], list[int]] = {}
    for column, cells in enumerate(columns):
        if cells.texts is not None and len(rows := np.flatnonzero(body & cells.filled & ~cells.figures)):
            texts = cells.texts[rows].tolist()
            labels = {text for text in set(texts) if len(text) <= 40 and SUMMARY_WORD.search(text)}
            for row, text in zip(rows.tolist(), texts, strict=True) if labels else ():
                if text in labels:
                    found.setdefault((column, text), []).append(row)
    return {key: np.array(rows) for key, rows in found.items()}


def _companions(
    labelled: dict[tuple[int, str], Ints], found: dict[tuple[int, str], Ints], body: Mask
) -> dict[tuple[int, str], Ints]:
    """Labels such as SD that always come straight after a summary in the same column."""
    if not found:
        return {}
    order = np.cumsum(body)
    after = {(column, place + 1) for (column, _), rows in found.items() for place in order[rows].tolist()}
    return {
        key: rows
        for key, rows in labelled.items()
        if key not in found and all((key[0], place) in after for place in order[rows].tolist())
    }


class _Judge:
    def __init__(self, columns: list[Cells], body: Mask, ordinary: Mask) -> None:
        self.columns, self.body, self.ordinary = columns, body, ordinary

    @cached_property
    def rows(self) -> Ints:
        return np.flatnonzero(self.ordinary)

    @cached_property
    def full(self) -> list[Cells]:
        """The columns that every ordinary row fills, the last aside."""
        return [cells for cells in self.columns if len(self.rows) and cells.filled[self.rows[:-1]].all()]

    @cached_property
    def numeric(self) -> list[bool]:
        return [2 * int(cells.figures[self.rows].sum()) > len(self.rows) for cells in self.columns]

    def are_summaries(self, column: int, label: str, rows: Ints) -> bool:
        if not len(self.rows):
            return False
        is_first = not any(cells.filled[rows[0]] for cells in self.columns[:column])
        is_plain = PLAIN_SUMMARY.fullmatch(label)
        if is_plain and is_first and (len(rows) == 1 or self.numeric[column]):
            return True
        word = SUMMARY_WORD.search(label)
        assert word and word.lastindex
        statistic = list(STATISTICS.values())[word.lastindex - 1]
        is_alone = is_plain or word[0] == label.rstrip(".:")
        signs = [
            (is_alone and self.numeric[column] and self._has_figure_after(row, column))
            or ((is_alone or row > self.rows[-1]) and self._is_sparse(row))
            or self._adds_up(row, statistic)
            for row in rows[:ROWS_CHECKED].tolist()
        ]
        return 2 * sum(signs) > len(signs)

    def unlabelled_summary(self) -> int | None:
        """The last row, if it stands apart and each figure in it is its column's mean or total."""
        if not 3 < len(self.rows) <= MOST_ADDED:
            return None
        last, above = int(self.rows[-1]), self.rows[:-1]
        is_spaced = last - above[-1] > np.diff(above).max()
        if not (is_spaced or self._is_sparse(last) or self._has_odd_label(last, above)):
            return None
        held = [cells for cells in self.columns if cells.figures[last]]
        for statistic in (np.mean, np.sum):
            if len(held) > 1 and all(_matches(cells, last, above, statistic) for cells in held):
                return last
        return None

    def _has_odd_label(self, row: int, above: Ints) -> bool:
        first = self.columns[0]
        labels = (
            [first.at(int(index)) for index in (row, above[0], above[-1])] if first.texts is not None else []
        )
        return [any(map(str.isdigit, label)) for label in labels] == [False, True, True]

    def _has_figure_after(self, row: int, column: int) -> bool:
        return any(cells.figures[row] for cells in self.columns[column + 1 :])

    def _is_sparse(self, row: int) -> bool:
        return not all(cells.filled[row] for cells in self.full)

    def _adds_up(self, row: int, statistic: Statistic) -> bool:
        """Whether each figure that should is the statistic of all rows above, or of the run just above."""
        count = int(np.searchsorted(self.rows, row))
        above = self.rows[max(count - MOST_ADDED, 0) : count]
        if len(above) < 2:
            return False
        breaks = np.flatnonzero(self.body[: above[-1]] & ~self.ordinary[: above[-1]])
        runs = [above[above > breaks[-1]], above] if len(breaks) else [above]
        held = [cells for cells in self.columns if cells.figures[row]]
        if statistic in (np.min, np.max):  # an ordinary row often holds one column's extreme
            return (
                len(held) > 1
                and row > self.rows[-1]
                and all(_matches(c, row, above, statistic) for c in held)
            )
        return any(
            len(run) > 1 and _matches(cells, row, run, statistic) for run in runs for cells in held[-1:]
        )


def _matches(cells: Cells, row: int, above: Ints, statistic: Statistic) -> bool:
    """Whether a cell is the statistic of those above, as far as its digits go."""
    text = cells.at(row)
    values = np.array([found.value for found in map(any_quantity, cells.take(above).shown()) if found])
    if len(values) < 2 or not (stated := any_quantity(text)):
        return False
    decimals = len(found[1]) if (found := re.search(r"[.,](\d+)$", text)) else 0
    rounding = min(0.501 * 10.0**-decimals, 0.02 * abs(stated.value))
    return abs(statistic(values) - stated.value) <= rounding + 1e-12 * abs(stated.value)
