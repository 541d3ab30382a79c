"""Finds the rows that sum up other rows: means, totals, standard deviations and the like.

Such a row breaks the pattern of the table, and its figures follow from the rows above it. That holds in any
language. A word decides only where the arithmetic cannot, as under a table that was edited afterwards.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from adequa.headings.marks import frame_of
from adequa.ingest.cells.column import Cells
from adequa.ingest.cells.numbers import any_quantity
from adequa.stats.arrays import Floats, Ints, Mask

Statistic = Callable[[Floats], Any]
# Those that no ordinary row holds but by chance, and those that one often does.
TELLING: dict[str, Statistic] = {
    "mean": np.mean,
    "total": np.sum,
    "standard deviation": lambda values: np.std(values, ddof=1),
}
OTHERS: list[Statistic] = [
    *(np.min, np.max, np.median, np.ptp, np.std, len),
    lambda values: np.var(values, ddof=1),
    lambda values: np.std(values, ddof=1) / len(values) ** 0.5,
    lambda values: np.std(values, ddof=1) / values.mean(),
    lambda values: np.std(values, ddof=1) / values.mean() * 100,
]
_CERTAIN = r"means?|avg|sum|(?:sub|grand)[- ]?totals?|st(?:an)?d(?:ard)?\.? ?dev(?:iation)?"
_LIKELY = rf"{_CERTAIN}|averages?|ave|totals?|median"  # some can also name a mix or a level
_PHRASE = r"(?i)(?:overall |grand )?(?:{})(?: values?| of .*| ?\(.*\))?[.:]?"
CERTAIN, LIKELY = re.compile(_PHRASE.format(_CERTAIN)), re.compile(_PHRASE.format(_LIKELY))
WORD = re.compile(rf"(?i)(?<![^\W_])(?:{_LIKELY}|s\.?d|std|min|max|range|count|variance|co?v|^n$)(?![^\W_])")
FOOT_ROWS = 8
ROWS_CHECKED = 20  # of one kind
MOST_KINDS = 12  # in one column, above the foot
MOST_ROWS_IN_A_SUMMARY = 4  # such as the mean, SD and CoV under each batch
LONGEST_BATCH = 1000


@dataclass(frozen=True)
class Odd:
    """Rows that stand out in the same way: by a label, or by an empty cell, in one column."""

    label: str
    rows: Ints
    is_misfit: bool  # no row of data looks like this: it lacks a value, or has text among numbers
    is_leading: bool  # nothing stands to the left of the label


def summary_rows(columns: list[Cells], body: Mask) -> tuple[dict[str, Ints], list[Odd]]:
    """The summaries among the `body` rows under a reason for each kind, and the lookalikes that are data."""
    doubtful = list(_odd_rows(columns, np.flatnonzero(body)))
    judge = _Judge(columns, body, doubtful)
    reasons: dict[str, Ints] = {}
    count = None
    while count != len(doubtful):  # one summary may show that the row under it is another
        count = len(doubtful)
        for odd in sorted(doubtful, key=lambda odd: (odd.rows[0], not odd.label)):
            if not judge.is_data[odd.rows].any() or (reason := judge.reason(odd)):
                if len(rows := odd.rows[judge.is_data[odd.rows]]):
                    reasons[reason] = np.union1d(reasons.get(reason, rows), rows)
                judge.is_data[odd.rows] = False
                doubtful = [other for other in doubtful if other is not odd]
    return reasons, [odd for odd in doubtful if LIKELY.fullmatch(odd.label)]


def _odd_rows(columns: list[Cells], rows: Ints) -> Iterator[Odd]:
    if len(rows) < 2:
        return
    is_leading = np.ones(len(rows), bool)
    for cells in columns:
        filled = cells.filled[rows]
        is_numeric = 2 * int(cells.figures[rows].sum()) > int(filled.sum())
        kinds = {"": np.flatnonzero(~filled), **_labelled(cells, rows, filled)}
        minor = {
            label: own for label, own in kinds.items() if len(own) and own[0] and 2 * len(own) <= len(rows)
        }
        repeated = sorted(minor, key=lambda label: (not WORD.search(label), -len(minor[label])))[:MOST_KINDS]
        for label, own in minor.items():
            is_at_foot = own[0] >= len(rows) - FOOT_ROWS
            if not label and is_at_foot and len(own) > 1:
                yield from (Odd("", rows[[place]], True, False) for place in own)
            if is_at_foot or label in repeated:
                yield Odd(label, rows[own], is_numeric or not label, bool(is_leading[own[0]]))
        is_leading &= ~filled
    if len(rows) > 3 and rows[-1] - rows[-2] > np.diff(rows[:-1]).max():
        yield Odd("", rows[-1:], False, False)


def _labelled(cells: Cells, rows: Ints, filled: Mask) -> dict[str, Ints]:
    """The places of each series of labels, under its first."""
    if cells.texts is None or not len(places := np.flatnonzero(filled & ~cells.figures[rows])):
        return {}
    texts = cells.texts[rows[places]].tolist()
    frames = {text: text if text == "n" else frame_of(text) for text in set(texts)}
    found: dict[str, tuple[str, list[int]]] = {}
    for place, text in zip(places.tolist(), texts, strict=True):
        found.setdefault(frames[text], (text, []))[1].append(place)
    return {label: np.array(own) for label, own in found.values()}


class _Test(NamedTuple):
    statistic: Statistic
    least_hits: int
    allows_misses: bool  # as many as hits


class _Judge:
    def __init__(self, columns: list[Cells], body: Mask, doubtful: list[Odd]) -> None:
        self.columns, self.rows = columns, np.flatnonzero(body)
        self.is_data = body.copy()
        self.stands_alone = {int(odd.rows[0]) for odd in doubtful if len(odd.rows) == 1}
        self.misfits = [odd.rows for odd in doubtful if odd.is_misfit]
        self._read: dict[tuple[int, int, int, int], Floats] = {}

    def reason(self, odd: Odd) -> str:
        """Why these rows are summaries, or nothing."""
        rows = odd.rows[:ROWS_CHECKED]
        above = self.rows[np.searchsorted(self.rows, rows) - 1]
        follows = not self.is_data[above].any()
        is_misfit = any(np.isin(rows, own).all() for own in self.misfits)
        is_at_foot = rows[0] >= self.rows[-FOOT_ROWS:][0]
        if word := WORD.search(odd.label):
            is_plain = word[0] == odd.label.rstrip(".:") or LIKELY.fullmatch(odd.label)
            is_sure = CERTAIN.fullmatch(odd.label) or (LIKELY.fullmatch(odd.label) and len(rows) == 1)
            is_named = LIKELY.fullmatch(word[0]) or (is_at_foot and not any(map(str.isdigit, odd.label)))
            if (
                (is_sure and odd.is_leading)
                or (is_plain and follows)
                or ((is_plain or is_named) and is_misfit)
            ):
                return f"a summary of other rows ('{word[0]}')"
        if len(rows) > 1 and np.isin(above, rows).any():
            return ""
        has_place = follows or (is_misfit and bool(odd.label))
        may_be_any = follows or (is_at_foot and bool(odd.label))
        for name, statistic in [*TELLING.items(), *(("summary", own) for own in OTHERS if may_be_any)]:
            # One figure may agree by chance, unless it does so in every batch or its place is telling.
            is_enough = follows or (name in TELLING and (len(rows) > 2 or (is_at_foot and has_place)))
            test = _Test(statistic, 1 if is_enough else 2, has_place and (follows or name in TELLING))
            failures = (
                not any(self._adds_up(row, run, test) for run in self._runs(row, odd)) for row in rows
            )
            if next(islice(filter(None, failures), len(rows) // 4, None), None) is None:
                return f"the {name} of the rows above" + f" ('{odd.label}')" * bool(odd.label)
        return ""

    def _runs(self, row: int, odd: Odd) -> Iterator[Ints]:
        """The stretches of data that this row might sum up: its own batch, or all that stands above."""
        end = int(np.searchsorted(self.rows, row))
        near = self.rows[max(end - LONGEST_BATCH, 0) : end]
        is_break = ~self.is_data[near] | np.isin(near, odd.rows)
        last = len(near) - int(np.argmin(is_break[::-1]))
        first = int(np.flatnonzero(is_break[:last]).max(initial=-1)) + 1
        runs = [near[first + skipped : last] for skipped in range(MOST_ROWS_IN_A_SUMMARY if first else 1)]
        if end >= len(self.rows) - FOOT_ROWS and (first or end > LONGEST_BATCH):
            runs.append(self.rows[:end][self.is_data[self.rows[:end]]])
        for run in runs:
            yield run
            while len(run) and run[-1] in self.stands_alone:  # a summary that is not yet known as one
                yield (run := run[:-1])

    @np.errstate(all="ignore")
    def _adds_up(self, row: int, run: Ints, test: _Test) -> bool:
        """The last figure must agree, as it is the likeliest to be a result."""
        hits = misses = held = 0
        for column in reversed(range(len(self.columns)) if len(run) > 1 else ()):
            text = self.columns[column].at(row) if self.columns[column].figures[row] else ""
            if not text or not (stated := any_quantity(text)):
                continue
            held, values = held + 1, self._values(column, run)
            if len(values) < 2 or not np.ptp(values):
                continue
            # A spreadsheet's mean may skip the zeros of specimens that were never tested.
            options = (
                [values, values[values != 0]] if 2 <= np.count_nonzero(values) < len(values) else [values]
            )
            if any(_rounds_to(test.statistic(own), stated.value, text, values) for own in options):
                hits += 1
            elif not hits or not test.allows_misses:
                return False
            else:
                misses += 1
        is_lone_mean = (
            hits == held == 1 and test.statistic is np.mean and len(values) > 3 and row == self.rows[-1]
        )
        return hits >= max(1 if is_lone_mean else test.least_hits, misses)

    def _values(self, column: int, run: Ints) -> Floats:
        if (key := (column, int(run[0]), int(run[-1]), len(run))) not in self._read:
            cells = self.columns[column].take(run)
            values = cells.numbers().copy()
            typed = np.flatnonzero(cells.figures & np.isnan(values))
            try:
                values[typed] = cells.typed()[typed].astype(np.float64)
            except ValueError:
                found = map(any_quantity, cells.typed()[typed].tolist())
                values[typed] = [each.value if each else np.nan for each in found]
            self._read[key] = values[np.isfinite(values)]
        return self._read[key]


def _rounds_to(exact: float, stated: float, text: str, values: Floats) -> bool:
    """As far as its digits go. With fewer digits than the values, zeros may have been dropped."""
    found = re.search(r"[.,](\d+)\D*$", text)
    decimals = len(found[1]) if found else 0
    rounding = 0.501 * 10.0**-decimals
    if not np.allclose(values[:100], values[:100].round(decimals), rtol=0, atol=1e-9) or not decimals:
        rounding = min(rounding, 0.02 * abs(stated))
    return bool(abs(exact - stated) <= rounding + 1e-12 * abs(stated))
