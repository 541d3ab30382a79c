"""Table shapes that several sections use."""

import math
from collections.abc import Callable, Mapping

import numpy as np

from adequa.errors import listing
from adequa.formatting import BLANK, degrees, fixed, number, p_value, short
from adequa.records.experiment import Source
from adequa.records.results import Test
from adequa.records.table import Columns, Observations
from adequa.report.document import Code, Column, Paragraph, Table, Text
from adequa.report.view import View
from adequa.report.vocabulary import TESTS
from adequa.stats.arrays import Floats, Ints, Mask

MOST_ROWS_PRINTED = 40
ROWS_IN_A_SAMPLE = 20
WANTED_TO_REJECT = ("equivalence", "tracking")  # for these, rejecting is the good outcome


ANOVA_COLUMNS = [
    Column("Source", False),
    *map(Column, ("Sum of squares", "df", "Mean square", "F", "Critical F", "p")),
]


def worst_first(errors: Floats, flagged: Mask) -> Ints:
    """All rows of a short table, by the size of their error. Of a long one, the flagged and the largest."""
    sizes = np.nan_to_num(np.abs(errors), nan=np.inf)
    sizes = (
        (sizes / (np.max(sizes[np.isfinite(sizes)], initial=0) or 1)).round(6).clip(max=1.5)
    )  # ties stay ties
    rows = np.arange(len(sizes))
    if len(sizes) > MOST_ROWS_PRINTED:
        count = min(max(ROWS_IN_A_SAMPLE, int(flagged.sum()) + 1), 5 * ROWS_IN_A_SAMPLE)
        weights = sizes + 2 * flagged + 4 * (rows == sizes.argmax())
        largest = np.flatnonzero(weights >= np.partition(weights, -count)[-count])
        rows = np.sort(largest[np.argsort(-weights[largest], kind="stable")[:count]])
    return rows[np.argsort(-sizes[rows], kind="stable")]


def anova_row(name: str, line: Source, level: float | None) -> list[Text]:
    """The cells under `ANOVA_COLUMNS`."""
    tested = (
        [number(line.f), number(line.critical), p_value(line.p, level)] if line.f is not None else [""] * 3
    )
    return [name, number(line.ss, 6), f"{line.df:,}", "" if line.ms is None else number(line.ms, 6), *tested]


def setting_columns(view: View, names: list[str]) -> list[Column]:
    """For predictors and factors."""
    return [Column(view.column_title(name), name in view.results.predictors) for name in names]


def label_column(observations: Observations) -> Column:
    return Column("Label" if observations.ids else "Row", numeric=False)


def label_of(observations: Observations, index: int) -> str:
    """The shortest that tells an observation from the others."""
    ids = observations.ids
    if ids and len(np.unique(ids.codes)) == observations.n:
        return ids.at(index)
    return observations.label(index).removeprefix("row ")


def as_typed(values: Floats) -> Callable[[float], str]:
    """Writes values with the decimals that they were typed with. Computed ones get five digits."""
    decimals = next((d for d in range(5) if np.allclose(values, values.round(d), rtol=1e-12, atol=0)), None)
    return aligned(values, 5) if decimals is None else lambda value: fixed(value, decimals)


def setting_cells(columns: Columns, names: list[str]) -> Callable[[int], list[str]]:
    """Writes a row's predictors and factors, so that the digits of each column line up."""
    writers = {name: as_typed(columns.numbers[name]) for name in names if name in columns.numbers}
    return lambda index: [
        writers[name](columns.numbers[name][index]) if name in writers else columns.labels[name].at(index)
        for name in names
    ]


def with_keys(sentence: str) -> Text:
    """Sets the `study keys` in one of adequa's own sentences as code."""
    return tuple(Code(piece) if index % 2 else piece for index, piece in enumerate(sentence.split("`")))


def cap_note(shown: int, n: int, which: str, csv: str) -> Text:
    return (
        ""
        if shown == n
        else (f"Only {shown} of {n:,} rows are printed: {which}. All are in ", Code(csv), ".")
    )


def row_columns(observations: Observations) -> list[Column]:
    return [Column("Row"), *(Column(title, numeric=False) for title in observations.naming)]


def row_cells(observations: Observations, index: int) -> list[Text]:
    return [str(observations.rows[index]), *(labels.at(index) for labels in observations.naming.values())]


def aligned(values: Floats, digits: int = 4) -> Callable[[float], str]:
    """Writes values with one number of decimals, so that their digits line up in a column."""
    largest = float(np.max(np.abs(values[np.isfinite(values)]), initial=0))
    if largest and not 1e-3 <= largest < 1e8:
        return lambda value: number(value, digits)
    decimals = max(digits - 1 - math.floor(math.log10(largest or 1)), 0)
    return lambda value: fixed(value, decimals)


def tests_table(label: str, caption: str, tests: Mapping[str, Test], note: Text) -> list[Table | Paragraph]:
    """The tests that ran, each with its finding, and then why the others did not."""
    ran = {name: test for name, test in tests.items() if test.statistic is not None}
    rows: list[list[Text]] = [
        [
            TESTS[name],
            number(test.statistic, 3),
            ", ".join(map(degrees, test.df)) or BLANK,
            number(test.critical, 3),
            p_value(test.p, test.level),
            short(test.level, 3),
            test.finding or "",
        ]
        for name, test in ran.items()
    ]
    columns = [
        Column("Check", False),
        *map(Column, ("Value", "df", "Critical value", "p", "Level")),
        Column("Finding", False),
    ]
    marked = frozenset(
        index
        for index, (name, test) in enumerate(ran.items())
        if test.reject and test.matters is not False and name not in WANTED_TO_REJECT
    )
    blocks: list[Table | Paragraph] = [Table(label, caption, columns, rows, note, marked)] if rows else []
    reasons: dict[str, list[str]] = {}
    for name, test in tests.items():
        if name not in ran:
            reasons.setdefault(test.reason or "", []).append(TESTS[name])
    if reasons:
        text = " ".join(f"{listing(names, 20)}: {reason}" for reason, names in reasons.items())
        blocks.append(Paragraph(f"Some checks could not be made. {text}", "note"))
    return blocks
