"""Which columns of a table hold a response, and which only restate it."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from adequa.ingest.table.summaries import WORD as STATISTIC_WORD
from adequa.propose import names
from adequa.propose.names import tokens_of, words_of
from adequa.propose.profile import Column
from adequa.stats.arrays import Floats
from adequa.study.columns import folded, match_name

MARKER = re.compile(r"(?<![\d.,])\d\d?(?![\d%]|[.,]\d| %)|\b(?:[a-h]|i{1,3}|iv|v)\b")
ORDINAL = re.compile(r"(?<=\d)(?:st|nd|rd|th)\b")
SERIES = ([str(count) for count in range(1, 100)], list("abcdefgh"), ["i", "ii", "iii", "iv", "v"])
COUNT = re.compile(r"(?:#|n|no|number)(?: of)? (?:measurement|specimen|cube|sample|test|replicate)s?")
FILLER = re.compile(r"no|at|of|age|curing|th|st|nd|rd")
NEAR_COPY = 0.99  # correlation
# How surely some columns are the response that was asked for.
NAMED, TITLED, UNSAID, ONLY_A_MEAN = range(4)


@dataclass(frozen=True, eq=False)
class Measured:
    """One result: a column, or the columns of its specimens."""

    name: str  # without the unit, or what tells the specimens apart
    columns: list[Column]

    @property
    def grid(self) -> Floats:
        return np.array([column.values for column in self.columns])

    @cached_property
    def means(self) -> Floats:
        counts = (~np.isnan(self.grid)).sum(axis=0)
        return np.nansum(self.grid, axis=0) / np.where(counts, counts, np.nan)

    @cached_property
    def quantity(self) -> tuple[str, ...]:
        """The words of its name that say what was measured, not when or on which specimen."""
        return quantity_in(self.name)


def quantity_in(name: str) -> tuple[str, ...]:
    """The words of a name apart from numbers, ages and specimens."""
    unsaid = (names.NUMBER, names.TIME_WORD, names.SPECIMEN, names.PLAIN_MIX, FILLER)
    return tuple(token for token in tokens_of(name) if not any(own.fullmatch(token) for own in unsaid))


def find_results(columns: list[Column], asked: str, titles: list[str]) -> tuple[int, list[Measured]]:
    """The results that answer to a name, and how surely."""
    for spelling in ("full_name", "name", "words"):
        by_name = {getattr(column, spelling): column for column in reversed(columns)}
        name = match_name(words_of(asked) if spelling == "words" else asked, by_name)
        if name and (spelling != "words" or by_name[name].numbers is not None):
            return NAMED, [Measured(by_name[name].bare_name, [by_name[name]])]
    families = specimen_families(columns)
    in_family = {column for family in families for column in family.columns}
    singles = [Measured(c.bare_name, [c]) for c in columns if c.numbers is not None and c not in in_family]
    results = sorted(families + singles, key=lambda each: columns.index(each.columns[0]))
    wanted = set(tokens_of(Column(asked).bare_name))
    if exact := [each for each in results if set(tokens_of(each.name)) == wanted]:
        return NAMED, exact[:1]
    named = [each for each in results if wanted and wanted <= set(tokens_of(each.name))]
    if own := _without_summaries([each for each in named if not _is_called_summary(each, asked)]):
        return NAMED, own
    numbers = set(filter(names.NUMBER.fullmatch, wanted))
    said = {token for title in titles for token in tokens_of(title)}
    unnamed = _unnamed(_without_summaries([each for each in results if not _is_called_summary(each, "")]))
    if own := [each for each in unnamed if wanted <= said | set(tokens_of(each.name))]:
        return TITLED, [each for each in own if numbers <= set(tokens_of(each.name))] or own
    if own := [each for each in unnamed if numbers <= set(tokens_of(each.name))]:
        return UNSAID, own
    return ONLY_A_MEAN, _without_summaries(named)


def _is_called_summary(result: Measured, asked: str) -> bool:
    found = STATISTIC_WORD.search(words_of(result.name))
    return bool(found and found[0] not in words_of(asked).split())


def _without_summaries(results: list[Measured]) -> list[Measured]:
    return [
        each
        for each in results
        if len(each.columns) > 1
        or not any(other is not each and _sums_up(each.columns[0], other) for other in results[:60])
    ]


def _unnamed(results: list[Measured]) -> list[Measured]:
    """Specimens or ages whose headings leave the quantity unsaid, but for one word in any language."""
    groups: dict[tuple[str, ...], list[Measured]] = {}
    for each in results:
        is_dosed = names.NUMBER.search(each.name) and any(map(names.ADDITION.fullmatch, each.quantity))
        is_setting = names.names_a_setting(each.name) and not ("%" in each.name or is_dosed)  # RHA10 is a mix
        is_other = any(names.RESULT.fullmatch(word) for word in each.quantity) or is_setting
        has_level = names.NUMBER.search(each.name) or names.PLAIN_MIX.fullmatch(words_of(each.name))
        if not is_other and (are_alike(each.grid) if len(each.columns) > 1 else has_level):
            groups.setdefault(each.quantity, []).append(each)
    groups = {words: own for words, own in groups.items() if len(own) > 1 or len(own[0].columns) > 1}
    fewest = min(map(len, groups), default=0)
    nearest = [own for words, own in groups.items() if len(words) == fewest <= 2]
    if len(nearest) != 1:
        return []
    plain = [each for each in results if not each.quantity and names.PLAIN_MIX.fullmatch(words_of(each.name))]
    return list(dict.fromkeys(plain + nearest[0]))  # Control, beside RHA 5% and RHA 10%


def specimen_families(columns: list[Column]) -> list[Measured]:
    """Columns whose names differ only by A, B, C or 1, 2, 3. The last such mark in a name counts."""
    by_frame: dict[tuple[str, str, str], dict[str, Column]] = {}
    for column in columns:
        name = ORDINAL.sub("", folded(column.bare_name))
        for found in MARKER.finditer(name) if column.numbers is not None else ():
            before, after = name[: found.start()], name[found.end() :]
            if names.age_in(name) == names.age_in(f"{before}_{after}"):  # the 1 of '1 day' is no specimen
                by_frame.setdefault((before, after, folded(column.unit)), {})[found[0]] = column
    families: list[Measured] = []
    taken: set[Column] = set()
    for (before, after, _), members in sorted(by_frame.items(), key=lambda each: len(each[0][1])):
        is_series = any(set(members) == set(series[: len(members)]) for series in SERIES)
        if len(members) > 1 and is_series and taken.isdisjoint(members.values()):
            families.append(Measured(" ".join(f"{before} {after}".split()), list(members.values())))
            taken.update(members.values())
    return families


def restates(column: Column, response: Measured) -> bool:
    """Whether a column is a mean, spread or count of the response, by its name or by its values."""
    if COUNT.fullmatch(column.words):
        return True
    is_statistic = (
        STATISTIC_WORD.search(column.words) and column.words != "n" and not names.ID.fullmatch(column.words)
    )
    if is_statistic and set(quantity_in(STATISTIC_WORD.sub("", column.words))) <= set(response.quantity):
        return True
    return column.numbers is not None and _sums_up(column, response)


def _sums_up(column: Column, response: Measured) -> bool:
    """Across the specimens in one row, or down those of a block that has the figure once."""
    if len(response.columns) == 1:
        rows = np.flatnonzero(column.present)
        if len(rows) < 3:
            return False
        starts = rows[np.append(True, (np.diff(column.values[rows]) != 0) | (np.diff(rows) > 1))]
        size = int(np.median(np.diff(starts))) if len(starts) > 2 else 0
        if size < 2:
            return False
        first = np.clip(starts - starts[0] % size, 0, max(len(response.means) - size, 0))
        grid, values = response.means[first + np.arange(size)[:, None]], column.values[starts]
    else:
        grid, values = response.grid, column.values
    whole = ~np.isnan(grid).any(axis=0) & ~np.isnan(values)
    grid, values = grid[:, whole], values[whole]
    spread, mean = grid.std(axis=0), grid.mean(axis=0)
    spreads = (spread, spread**2, spread / np.where(mean, mean, 1), np.ptp(grid, axis=0))
    return any(len(values) > 4 and correlation(values, own) > NEAR_COPY for own in spreads) or any(
        is_multiple(values, own) and abs(values.mean() / own.mean() - 1) < 0.01
        for own in (mean, grid.min(axis=0), grid.max(axis=0))
    )


def is_multiple(values: Floats, other: Floats) -> bool:
    """Whether one is the other in another unit, as a cube's load is its strength."""
    rows = ~np.isnan(values + other) & (other != 0)
    if rows.sum() < 3 or not np.ptp(other[rows]):
        return False
    quotients = values[rows] / other[rows]
    middle = np.median(quotients)
    is_steady = np.quantile(np.abs(quotients - middle), 0.9) <= 0.005 * abs(middle)
    return bool(is_steady and abs(correlation(values, other)) > NEAR_COPY)


def correlation(first: Floats, second: Floats) -> float:
    """Over the rows that have both. 0 where there are too few to tell."""
    rows = ~np.isnan(first + second)
    first, second = first[rows], second[rows]
    if len(first) < 3 or not np.ptp(first) or not np.ptp(second):
        return 0.0
    return float(np.corrcoef(first, second)[0, 1])


def are_alike(grid: Floats) -> bool:
    """Specimens of one batch lie close together, and about one level."""
    grid = grid[:, ~np.isnan(grid).any(axis=0)]
    if grid.shape[1] < 2:
        return False
    within = np.median(grid.std(axis=0, ddof=1))
    is_noise = np.abs(grid - grid.mean(axis=0)).mean() < 0.08 * np.abs(grid).mean()
    repeats = any(2 * len(np.unique(own)) <= len(own) for own in grid)
    is_steady = within < grid.mean(axis=0).std(ddof=1) or (is_noise and not repeats)
    return bool(within < 0.2 * np.abs(grid).mean() and is_steady)
