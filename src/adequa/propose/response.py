"""Which columns hold the response, and which only restate it."""

import re
from dataclasses import dataclass

import numpy as np

from adequa.ingest.table.summaries import WORD as STATISTIC_WORD
from adequa.propose.profile import Column, words_of
from adequa.stats.arrays import Floats
from adequa.study.columns import folded, match_name

MARKER = re.compile(r"(?<!\d)\d\d?(?!\d)|\b(?:[a-h]|i{1,3}|iv|v)\b")
SERIES = ([str(count) for count in range(1, 100)], list("abcdefgh"), ["i", "ii", "iii", "iv", "v"])
AGE_BEFORE = re.compile(r"\b(?:day|age|week) ?$")
AGE_AFTER = re.compile(r" ?(?:d|h|days?|hours?|weeks?)\b")
# What specimen columns are called when their names leave the quantity unsaid.
UNSAID = re.compile(
    r"(?:\b(?:cube|cylinder|specimen|sample|test|trial|rep|replicate|result|reading|no|day|age|at)s?\b"
    r"|\d+ ?(?:d|days?)?\b|[ #])*"
)
COUNT = re.compile(r"(?:#|n|no|number)(?: of)? (?:measurement|specimen|cube|sample|test|replicate)s?")


@dataclass(frozen=True)
class Measured:
    """One result: a column, or the columns of its specimens."""

    words: str
    columns: list[Column]

    @property
    def grid(self) -> Floats:
        return np.array([column.numbers for column in self.columns])

    @property
    def means(self) -> Floats:
        counts = (~np.isnan(self.grid)).sum(axis=0)
        return np.nansum(self.grid, axis=0) / np.where(counts, counts, np.nan)


def find_response(columns: list[Column], asked: str) -> list[Measured]:
    """The column of that name, else its specimens, else each result whose name holds those words."""
    words = words_of(asked)
    if name := match_name(asked, dict.fromkeys(column.name for column in columns)):
        return [Measured(words, [next(column for column in columns if column.name == name)])]
    families = specimen_families(columns)
    in_family = {column for family in families for column in family.columns}
    singles = [Measured(c.words, [c]) for c in columns if c.numbers is not None and c not in in_family]
    bare = Column(asked).words
    if exact := [each for each in families + singles if each.words == bare]:
        return exact[:1]
    results = families + [each for each in singles if not STATISTIC_WORD.search(each.words)]
    if named := [each for each in results if bare and set(bare.split()) <= set(each.words.split())]:
        return named
    return [family for family in families if UNSAID.fullmatch(family.words) and _are_alike(family.grid)]


def specimen_families(columns: list[Column]) -> list[Measured]:
    """Columns whose names differ only by A, B, C or 1, 2, 3."""
    by_frame: dict[tuple[str, str, str], dict[str, Column]] = {}
    for column in columns:
        for found in MARKER.finditer(column.words) if column.numbers is not None else ():
            before, after = column.words[: found.start()], column.words[found.end() :]
            if not (found[0].isdigit() and (AGE_BEFORE.search(before) or AGE_AFTER.match(after))):
                by_frame.setdefault((before, after, folded(column.unit)), {})[found[0]] = column
    return [
        Measured(words_of(f"{before} {after}"), list(members.values()))
        for (before, after, _), members in by_frame.items()
        if len(members) > 1 and any(set(members) == set(series[: len(members)]) for series in SERIES)
    ]


def other_specimens(columns: list[Column], measured: list[Column]) -> set[Column]:
    """Columns that are repeat measurements of anything, and so not settings of the experiment."""
    families = specimen_families(columns + measured)
    return {
        column
        for family in families
        if family.words != "x"
        and (_are_alike(family.grid) or (family.words and set(family.columns) & set(measured)))
        for column in family.columns
    }


def restates(column: Column, response: Measured) -> bool:
    """Whether a column is a mean, spread or count of the response, by its name or by its values."""
    if COUNT.fullmatch(column.words):
        return True
    if STATISTIC_WORD.search(column.words) and column.words != "n":
        rest = STATISTIC_WORD.sub("", column.words).split()
        if set(rest) <= {*response.words.split(), "of"} or UNSAID.fullmatch(" ".join(rest)):
            return True
    if column.numbers is None or len(response.columns) == 1:
        return False
    rows = column.present & ~np.isnan(response.grid).any(axis=0)
    grid, values = response.grid[:, rows], column.numbers[rows]
    spread, mean = grid.std(axis=0), grid.mean(axis=0)
    summaries = (mean, spread, spread**2, spread / np.where(mean, mean, 1), np.ptp(grid, axis=0))
    return any(correlation(values, summary) > 0.99 for summary in summaries[1:]) or any(
        is_multiple(values, summary) for summary in (mean, grid.min(axis=0), grid.max(axis=0))
    )


def is_multiple(values: Floats, other: Floats) -> bool:
    """Whether one is the other in another unit, as a cube's load is its strength."""
    rows = ~np.isnan(values + other) & (other != 0)
    if rows.sum() < 3 or not np.ptp(other[rows]):
        return False
    quotients = values[rows] / other[rows]
    middle = np.median(quotients)
    is_steady = np.quantile(np.abs(quotients - middle), 0.9) <= 0.005 * abs(middle)
    return bool(is_steady and abs(correlation(values[rows], other[rows])) > 0.99)


def correlation(first: Floats, second: Floats) -> float:
    if len(first) < 4 or not np.ptp(first) or not np.ptp(second):
        return 0.0
    return float(np.corrcoef(first, second)[0, 1])


def _are_alike(grid: Floats) -> bool:
    """Specimens of one batch lie close together, and differ more between batches than within them."""
    grid = grid[:, ~np.isnan(grid).any(axis=0)]
    if grid.shape[1] < 2:
        return False
    within = np.median(grid.std(axis=0, ddof=1))
    return bool(within < 0.2 * np.abs(grid).mean() and within < grid.mean(axis=0).std(ddof=1))
